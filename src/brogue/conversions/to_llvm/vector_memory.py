"""Vectors to and from memrefs, row by row."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import Descriptor, Lowered, address, positions, row_major
from brogue.conversions.to_llvm.lanes import gives_rows, require_fixed
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import Index, V
from brogue.conversions.to_llvm.types import convert, index_type, row_type
from brogue.conversions.to_llvm.vector_rows import Alignments, Rows, alignments_of, element_alignment, is_packed
from brogue.dialects import llvm, vector
from brogue.dialects.llvm.types import shaped_like
from brogue.ir.term import Type
from brogue.ir.types import VectorType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

# The ops that read or write one whole element, with the number of their memref operand.
_ACCESSES: Final = {"memref.load": 0, "vector.load": 0, "memref.store": 1, "vector.store": 1}


def _rows_of(op: Any, lowering: LLVMLowering, type: VectorType) -> Rows:
    strides = lowering.memref(op.base).strides
    return Rows(row_type(type), strides[-1] if strides else 1)


def _row_addresses(
    lowering: LLVMLowering, base: V, indices: Sequence[Index], type: VectorType, inside: bool
) -> list[V]:
    """The dimensions of the vector are the last ones of the memref."""
    found = []
    for place in positions(type.shape[:-1]):
        moved = list(indices)
        for at, by in enumerate(place, len(indices) - type.rank):
            moved[at] = moved[at] + by
        found.append(address(lowering.memref(base), base.type, moved, inside))
    return found


def _starts(op: Any, lowering: LLVMLowering, type: VectorType) -> list[V]:
    if type.rank > max(len(op.indices), 1):
        raise op.error("cannot be lowered: the vector has more dimensions than the memref")
    # The lanes that a mask turns off may lie outside the buffer.
    return _row_addresses(lowering, op.base, lowering.indices(op.indices), type, inside=not hasattr(op, "mask"))


@RULES.lower("vector.load")
@gives_rows
def _load(op: vector.Load, lowering: LLVMLowering) -> Lowered:
    type = op.result.type
    if op.base.type.element_type is type:
        place = address(lowering.memref(op.base), op.base.type, lowering.indices(op.indices))
        return lowering.split(llvm.Load.build(place, convert(type), alignment=op.alignment).result, type)
    rows = _rows_of(op, lowering, type)
    return [
        rows.read(start, None, None, alignments_of(op, at), nontemporal=op.nontemporal)
        for at, start in enumerate(_starts(op, lowering, type))
    ]


@RULES.lower("vector.store")
def _store(op: vector.Store, lowering: LLVMLowering) -> None:
    value = op.value_to_store
    if op.base.type.element_type is value.type:
        place = address(lowering.memref(op.base), op.base.type, lowering.indices(op.indices))
        llvm.Store(lowering.whole(value), place, alignment=op.alignment)
        return
    rows = _rows_of(op, lowering, value.type)
    for at, (row, start) in enumerate(zip(lowering.rows(value), _starts(op, lowering, value.type), strict=True)):
        rows.write(row, start, None, alignments_of(op, at), nontemporal=op.nontemporal)


@RULES.lower("vector.maskedload")
@gives_rows
def _masked_load(op: vector.MaskedLoad, lowering: LLVMLowering) -> list[V]:
    rows = _rows_of(op, lowering, op.result.type)
    parts = zip(_starts(op, lowering, op.result.type), lowering.rows(op.mask), lowering.rows(op.pass_thru), strict=True)
    return [rows.read(*part, alignments_of(op, at)) for at, part in enumerate(parts)]


@RULES.lower("vector.maskedstore")
def _masked_store(op: vector.MaskedStore, lowering: LLVMLowering) -> None:
    value = op.value_to_store
    rows = _rows_of(op, lowering, value.type)
    for at, part in enumerate(
        zip(lowering.rows(value), _starts(op, lowering, value.type), lowering.rows(op.mask), strict=True)
    ):
        rows.write(*part, alignments_of(op, at))


def _set_lanes_before(mask: V) -> V:
    """For each lane, how many of those before it are set."""
    counts: list[Index] = [0]
    for at in range(mask.type.shape[0] - 1):
        counts.append(counts[-1] + make.resize(make.lane(mask, at), index_type(), False))
    return make.row(shaped_like(mask.type, index_type()), [make.value(count) for count in counts])


@RULES.lower("vector.expandload", "vector.compressstore")
def _compressed(op: vector.ExpandLoad | vector.CompressStore, lowering: LLVMLowering) -> V | None:
    if op.mask.type.rank > 1:
        raise op.error("cannot be lowered on a vector of several dimensions")
    value = op.pass_thru if isinstance(op, vector.ExpandLoad) else op.value_to_store
    rows, row = _rows_of(op, lowering, value.type), lowering.get(value)
    place, mask = _starts(op, lowering, value.type)[0], lowering.get(op.mask)
    if rows.is_contiguous:
        load, store, options = "expandload", "compressstore", {}
    else:
        require_fixed(op)
        load, store, options = "gather", "scatter", {"alignment": alignments_of(op).lane}
        place = rows.pointers(place, _set_lanes_before(mask))
    if isinstance(op, vector.ExpandLoad):
        return make.intrinsic(f"masked.{load}", place, mask, row, type=row.type, **options)
    llvm.intrinsic(f"masked.{store}")(row, place, mask, **options)
    return None


def _pointer_rows(op: vector.Gather | vector.Scatter, lowering: LLVMLowering, type: VectorType) -> list[V]:
    base: Any = op.base
    start, rows = (
        address(lowering.memref(base), base.type, lowering.indices(op.offsets), inside=False),
        _rows_of(op, lowering, type),
    )
    return [rows.pointers(start, numbers) for numbers in lowering.rows(op.indices)]


@RULES.lower("vector.gather")
@gives_rows
def _gather(op: vector.Gather, lowering: LLVMLowering) -> list[V]:
    masks = lowering.rows(op.mask)
    if lowering.mask is not None:
        masks = [llvm.And(*pair).result for pair in zip(masks, lowering.rows(lowering.mask), strict=True)]
    rows = zip(_pointer_rows(op, lowering, op.result.type), masks, lowering.rows(op.pass_thru), strict=True)
    return [make.intrinsic("masked.gather", *row, type=row[2].type, alignment=alignments_of(op).lane) for row in rows]


@RULES.lower("vector.scatter")
def _scatter(op: vector.Scatter, lowering: LLVMLowering) -> None:
    value = op.value_to_store
    for row in zip(lowering.rows(value), _pointer_rows(op, lowering, value.type), lowering.rows(op.mask), strict=True):
        llvm.intrinsic("masked.scatter")(*row, alignment=alignments_of(op).lane)


@RULES.lower("vector.type_cast")
def _type_cast(op: vector.TypeCast, lowering: LLVMLowering) -> Descriptor:
    """The source lacks the padding and alignment that LLVM gives vectors, so loads and stores go row by row."""
    source, type = op.memref.type.element_type, op.result.type
    element, uses = type.element_type, op.result.uses
    if isinstance(element, VectorType) and not isinstance(source, VectorType):
        lowering.type_casts.add(op)
        uses = [use for use in uses if _ACCESSES.get(use.op.name) != use.index]
    has_same_rows = row_type(element) is row_type(source)
    if uses and not has_same_rows and not (_has_no_padding(source) and _has_no_padding(element)):
        raise op.error(
            f"cannot be lowered: '{element}' is padded in memory, so the result can only be loaded and stored"
        )
    return lowering.memref(op.memref).view(0, type.shape, row_major(type.shape))


def _has_no_padding(element: Type) -> bool:
    if not isinstance(element, VectorType):
        return True
    row = row_type(element)
    return is_packed(row.element_type) and row.shape[0] & row.shape[0] - 1 == 0


@RULES.lower(*_ACCESSES, benefit=2)
@gives_rows
def _access_through_cast(op: Any, lowering: LLVMLowering) -> Any:
    cast = op.operands[_ACCESSES[op.name]].op
    if cast not in lowering.type_casts:
        return NotImplemented
    type: Any = cast.result.type.element_type
    starts = _row_addresses(lowering, cast.memref, lowering.indices(op.indices) + [0] * type.rank, type, True)
    rows, alignment = Rows(row_type(type), 1), element_alignment(type.element_type)
    if op.results:
        return [rows.read(start, None, None, Alignments(alignment, alignment)) for start in starts]
    for row, start in zip(lowering.rows(op.operands[0]), starts, strict=True):
        rows.write(row, start, None, Alignments(alignment, alignment))
    return None
