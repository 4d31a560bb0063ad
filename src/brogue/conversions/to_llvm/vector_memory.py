"""Vectors to and from memrefs, row by row."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Final

from brogue.conversions.to_llvm.builder import Index, V
from brogue.conversions.to_llvm.descriptors import Descriptor, Lowered, address, positions, row_major
from brogue.conversions.to_llvm.lanes import require_fixed
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert, index_type, row_type
from brogue.conversions.to_llvm.vector_rows import Alignments, Rows, alignments_of, element_alignment, is_packed
from brogue.dialects import vector
from brogue.dialects.llvm.types import shaped_like
from brogue.ir.term import Type
from brogue.ir.types import VectorType

# The ops that read or write one whole element, with the number of their memref operand.
_ACCESSES: Final = {"memref.load": 0, "vector.load": 0, "memref.store": 1, "vector.store": 1}


def _rows_of(op: Any, b: Lowering, type: VectorType) -> Rows:
    strides = b.memref(op.base).strides
    return Rows(b, row_type(type), strides[-1] if strides else 1)


def _row_addresses(b: Lowering, base: V, indices: Sequence[Index], type: VectorType, inside: bool) -> list[V]:
    """The dimensions of the vector are the last ones of the memref."""
    found = []
    for place in positions(type.shape[:-1]):
        moved = list(indices)
        for at, by in enumerate(place, len(indices) - type.rank):
            moved[at] = b.add(moved[at], by)
        found.append(address(b, b.memref(base), base.type, moved, inside))
    return found


def _starts(op: Any, b: Lowering, type: VectorType) -> list[V]:
    if type.rank > max(len(op.indices), 1):
        raise op.error("cannot be lowered: the vector has more dimensions than the memref")
    # The lanes that a mask turns off may lie outside the buffer.
    return _row_addresses(b, op.base, b.indices(op.indices), type, inside=not hasattr(op, "mask"))


@lowers("vector.load")
def _load(op: vector.Load, b: Lowering) -> Lowered:
    type = op.result.type
    if op.base.type.element_type is type:
        place = address(b, b.memref(op.base), op.base.type, b.indices(op.indices))
        return b.unpack(b.emit("load", [place], convert(type), alignment=op.alignment), type)
    rows = _rows_of(op, b, type)
    return [
        rows.read(start, None, None, alignments_of(op, at), nontemporal=op.nontemporal)
        for at, start in enumerate(_starts(op, b, type))
    ]


@lowers("vector.store")
def _store(op: vector.Store, b: Lowering) -> None:
    value = op.value_to_store
    if op.base.type.element_type is value.type:
        place = address(b, b.memref(op.base), op.base.type, b.indices(op.indices))
        b.do("store", [b.whole(value), place], alignment=op.alignment)
        return
    rows = _rows_of(op, b, value.type)
    for at, (row, start) in enumerate(zip(b.rows(value), _starts(op, b, value.type), strict=True)):
        rows.write(row, start, None, alignments_of(op, at), nontemporal=op.nontemporal)


@lowers("vector.maskedload")
def _masked_load(op: vector.MaskedLoad, b: Lowering) -> list[V]:
    rows = _rows_of(op, b, op.result.type)
    parts = zip(_starts(op, b, op.result.type), b.rows(op.mask), b.rows(op.pass_thru), strict=True)
    return [rows.read(*part, alignments_of(op, at)) for at, part in enumerate(parts)]


@lowers("vector.maskedstore")
def _masked_store(op: vector.MaskedStore, b: Lowering) -> None:
    value = op.value_to_store
    rows = _rows_of(op, b, value.type)
    for at, part in enumerate(zip(b.rows(value), _starts(op, b, value.type), b.rows(op.mask), strict=True)):
        rows.write(*part, alignments_of(op, at))


def _set_lanes_before(b: Lowering, mask: V) -> V:
    """For each lane, how many of those before it are set."""
    counts: list[Index] = [0]
    for at in range(mask.type.shape[0] - 1):
        counts.append(b.add(counts[-1], b.resize(b.lane(mask, at), index_type(), False)))
    return b.row(shaped_like(mask.type, index_type()), [b.value(count) for count in counts])


@lowers("vector.expandload", "vector.compressstore")
def _compressed(op: vector.ExpandLoad | vector.CompressStore, b: Lowering) -> V | None:
    if op.mask.type.rank > 1:
        raise op.error("cannot be lowered on a vector of several dimensions")
    value = op.pass_thru if isinstance(op, vector.ExpandLoad) else op.value_to_store
    rows, row = _rows_of(op, b, value.type), b.get(value)
    place, mask = _starts(op, b, value.type)[0], b.get(op.mask)
    if rows.is_contiguous:
        load, store, options = "expandload", "compressstore", {}
    else:
        require_fixed(op)
        load, store, options = "gather", "scatter", {"alignment": alignments_of(op).lane}
        place = rows.pointers(place, _set_lanes_before(b, mask))
    if isinstance(op, vector.ExpandLoad):
        return b.emit(f"intr.masked.{load}", [place, mask, row], row.type, **options)
    b.do(f"intr.masked.{store}", [row, place, mask], **options)
    return None


def _pointer_rows(op: vector.Gather | vector.Scatter, b: Lowering, type: VectorType) -> list[V]:
    base: Any = op.base
    start, rows = address(b, b.memref(base), base.type, b.indices(op.offsets), inside=False), _rows_of(op, b, type)
    return [rows.pointers(start, numbers) for numbers in b.rows(op.indices)]


@lowers("vector.gather")
def _gather(op: vector.Gather, b: Lowering) -> list[V]:
    masks = b.rows(op.mask)
    if b.mask is not None:
        masks = [b.emit("and", pair) for pair in zip(masks, b.rows(b.mask), strict=True)]
    rows = zip(_pointer_rows(op, b, op.result.type), masks, b.rows(op.pass_thru), strict=True)
    return [b.emit("intr.masked.gather", row, row[2].type, alignment=alignments_of(op).lane) for row in rows]


@lowers("vector.scatter")
def _scatter(op: vector.Scatter, b: Lowering) -> None:
    value = op.value_to_store
    for row in zip(b.rows(value), _pointer_rows(op, b, value.type), b.rows(op.mask), strict=True):
        b.do("intr.masked.scatter", row, alignment=alignments_of(op).lane)


@lowers("vector.type_cast")
def _type_cast(op: vector.TypeCast, b: Lowering) -> Descriptor:
    """The source lacks the padding and alignment that LLVM gives vectors, so loads and stores go row by row."""
    source, type = op.memref.type.element_type, op.result.type
    element, uses = type.element_type, op.result.uses
    if isinstance(element, VectorType) and not isinstance(source, VectorType):
        accesses = [use.op for use in uses if _ACCESSES.get(use.op.name) == use.index]
        b.special_rules.update(dict.fromkeys(accesses, partial(_access_through_cast, op)))
        uses = [use for use in uses if use.op not in b.special_rules]
    if uses and element is not source and not (_has_no_padding(source) and _has_no_padding(element)):
        raise op.error(
            f"cannot be lowered: '{element}' is padded in memory, so the result can only be loaded and stored"
        )
    return b.memref(op.memref).view(0, type.shape, row_major(b, type.shape))


def _has_no_padding(element: Type) -> bool:
    if not isinstance(element, VectorType):
        return True
    row = row_type(element)
    return is_packed(row.element_type) and row.shape[0] & row.shape[0] - 1 == 0


def _access_through_cast(cast: vector.TypeCast, op: Any, b: Lowering) -> list[V] | None:
    type: Any = cast.result.type.element_type
    starts = _row_addresses(b, cast.memref, b.indices(op.indices) + [0] * type.rank, type, True)
    rows, alignment = Rows(b, row_type(type), 1), element_alignment(type.element_type)
    if op.results:
        return [rows.read(start, None, None, Alignments(alignment, alignment)) for start in starts]
    for row, start in zip(b.rows(op.operands[0]), starts, strict=True):
        rows.write(row, start, None, Alignments(alignment, alignment))
    return None
