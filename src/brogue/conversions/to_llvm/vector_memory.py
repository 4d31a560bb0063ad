"""Vectors to and from memrefs, row by row. What may be out of bounds is masked, so no branches are needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Final, NamedTuple

from brogue.conversions.to_llvm.builder import Index, V
from brogue.conversions.to_llvm.descriptors import Descriptor, Lowered, address, positions, row_major
from brogue.conversions.to_llvm.lanes import Gatherer, first_lanes, lanes_of, require_fixed, row_positions, steps
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert, index_type, row_type
from brogue.dialects import vector
from brogue.dialects.llvm.types import shaped_like
from brogue.ir.affine_expr import DIM
from brogue.ir.term import Type
from brogue.ir.types import I1, VectorType

# The ops that read or write one whole element, with the number of their memref operand.
_ACCESSES: Final = {"memref.load": 0, "vector.load": 0, "memref.store": 1, "vector.store": 1}


class Alignments(NamedTuple):
    row: int
    lane: int


def _element_alignment(element: Type) -> int:
    size = (getattr(row_type(element), "width", 8) + 7) // 8
    return min(size & -size, 16)


def _alignments(op: Any, row: int = 0) -> Alignments:
    """That of one element, unless the op promises more for the start of its first row."""
    lane = _element_alignment(op.base.type.element_type)
    promised = getattr(op, "alignment", None) or lane
    return Alignments(promised if row == 0 else min(promised, lane), min(promised, lane))


def _is_packed(element: Type) -> bool:
    """Whether an array of these is laid out like a vector, which has no padding between `i1`s or `i24`s."""
    width = getattr(element, "width", 8)
    return width >= 8 and width & width - 1 == 0


class _Rows:
    """Reads and writes rows of one type, whose lanes are `stride` elements apart."""

    def __init__(self, b: Lowering, type: VectorType, stride: Index) -> None:
        self.b, self.type, self.stride = b, type, stride
        is_single = type.shape == (1,) and not type.is_scalable
        self.is_contiguous = (stride == 1 or is_single) and _is_packed(type.element_type)

    def pointers(self, start: V, numbers: V) -> V:
        """The address of the element of each number."""
        b = self.b
        if self.stride != 1:
            wide = b.resize(numbers, shaped_like(numbers.type, index_type()), True)
            numbers = b.emit("mul", [wide, b.splat(b.value(self.stride), numbers.type)])
        return b.advance(start, self.type.element_type, numbers)

    def _spread(self, start: V, mask: V | None) -> tuple[V, V]:
        return self.pointers(start, steps(self.b, self.type)), mask or self.b.constant(1, shaped_like(self.type, I1))

    def read(self, start: V, mask: V | None, otherwise: V | None, alignments: Alignments, **hints: Any) -> V:
        b, type = self.b, self.type
        if not self.is_contiguous:
            operands = [*self._spread(start, mask), otherwise or b.poison(type)]
            return b.emit("intr.masked.gather", operands, type, alignment=alignments.lane)
        if mask is None:
            return b.emit("load", [start], type, alignment=alignments.row, **hints)
        return b.emit("intr.masked.load", [start, mask, otherwise or b.poison(type)], type, alignment=alignments.row)

    def write(self, row: V, start: V, mask: V | None, alignments: Alignments, **hints: Any) -> None:
        if not self.is_contiguous:
            self.b.do("intr.masked.scatter", [row, *self._spread(start, mask)], alignment=alignments.lane)
        elif mask is None:
            self.b.do("store", [row, start], alignment=alignments.row, **hints)
        else:
            self.b.do("intr.masked.store", [row, start, mask], alignment=alignments.row)


def _rows_of(op: Any, b: Lowering, type: VectorType) -> _Rows:
    strides = b.memref(op.base).strides
    return _Rows(b, row_type(type), strides[-1] if strides else 1)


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
        rows.read(start, None, None, _alignments(op, at), nontemporal=op.nontemporal)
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
        rows.write(row, start, None, _alignments(op, at), nontemporal=op.nontemporal)


@lowers("vector.maskedload")
def _masked_load(op: vector.MaskedLoad, b: Lowering) -> list[V]:
    rows = _rows_of(op, b, op.result.type)
    parts = zip(_starts(op, b, op.result.type), b.rows(op.mask), b.rows(op.pass_thru), strict=True)
    return [rows.read(*part, _alignments(op, at)) for at, part in enumerate(parts)]


@lowers("vector.maskedstore")
def _masked_store(op: vector.MaskedStore, b: Lowering) -> None:
    value = op.value_to_store
    rows = _rows_of(op, b, value.type)
    for at, part in enumerate(zip(b.rows(value), _starts(op, b, value.type), b.rows(op.mask), strict=True)):
        rows.write(*part, _alignments(op, at))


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
        load, store, options = "gather", "scatter", {"alignment": _alignments(op).lane}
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
    return [b.emit("intr.masked.gather", row, row[2].type, alignment=_alignments(op).lane) for row in rows]


@lowers("vector.scatter")
def _scatter(op: vector.Scatter, b: Lowering) -> None:
    value = op.value_to_store
    for row in zip(b.rows(value), _pointer_rows(op, b, value.type), b.rows(op.mask), strict=True):
        b.do("intr.masked.scatter", row, alignment=_alignments(op).lane)


class _Transfer:
    """Where each row of a transfer lies, and which of its lanes take part."""

    def __init__(self, op: Any, b: Lowering) -> None:
        if isinstance(op.base.type.element_type, VectorType):
            raise op.error("cannot be lowered on a memref of vectors")
        self.op, self.b = op, b
        self.base, self.indices = b.memref(op.base), b.indices(op.indices)
        self.shape = op.vector.type.shape
        self.element = convert(op.base.type.element_type)
        # The dimension of the memref that each one of the vector follows; None for a broadcast.
        self.dimensions = [each.value if each.kind == DIM else None for each in op.permutation_map.results]
        self.last = self.dimensions[-1] if self.dimensions else None
        # A row that is a broadcast has one lane in memory.
        self.type = VectorType([1], self.element) if self.last is None else row_type(op.vector.type)
        self.memory = _Rows(b, self.type, 1 if self.last is None else self.base.strides[self.last])
        self.tail = None if self.last is None or op.in_bounds[-1] else self._lanes_inside(self.last)
        is_plain = self.memory.is_contiguous and self.last is not None and all(op.in_bounds) and not (op.mask or b.mask)
        if self.element is not row_type(op.vector.type).element_type and not is_plain:
            raise op.error("cannot be lowered: it changes the type of the elements, and may not cover whole rows")

    def _lanes_inside(self, dimension: int) -> V | None:
        b, start, size = self.b, self.indices[dimension], self.base.sizes[dimension]
        if isinstance(start, int) and start >= 0:
            room = b.subtract(size, start)
            fits = isinstance(room, int) and room >= self.type.shape[0] and not self.type.is_scalable
            return None if fits else first_lanes(b, room, self.type)
        # Unsigned, so that an index before the start is out of bounds too.
        indices = b.emit("add", [steps(b, self.type), b.splat(b.value(start), self.type)])
        return b.compare("ult", indices, size if isinstance(size, int) else b.splat(size, self.type))

    def given_masks(self, mask: V) -> list[V]:
        """The mask's dimensions are in the order of the memref's, and it has none for a broadcast."""
        followed = [at for at, dimension in enumerate(self.dimensions) if dimension is not None]
        order = sorted(followed, key=lambda at: self.dimensions[at] or 0)
        if order == list(range(len(self.shape))):
            return self.b.rows(mask)
        require_fixed(self.op)
        lanes, gather = lanes_of(self.b, mask), Gatherer(self.b)
        only = next(iter(lanes))
        return [
            gather([lanes[tuple(place[at] for at in order) or only] for place in places[: self.type.shape[0]]])
            for places in row_positions(self.shape)
        ]

    def rows(self) -> Iterator[tuple[V, V | None]]:
        b = self.b
        given = [self.given_masks(mask) for mask in (self.op.mask, b.mask) if mask is not None]
        for number, place in enumerate(positions(self.shape[:-1])):
            masks = [rows[number] for rows in given] + ([self.tail] if self.tail else [])
            moved = list(self.indices)
            for dimension, by, inside in zip(self.dimensions, place, self.op.in_bounds, strict=False):
                if dimension is not None:
                    moved[dimension] = b.add(moved[dimension], by)
                    if not inside:
                        masks.append(b.splat(b.compare("ult", moved[dimension], self.base.sizes[dimension]), self.type))
            while len(masks) > 1:
                masks.append(b.emit("and", [masks.pop(), masks.pop()]))
            yield address(b, self.base, self.op.base.type, moved, inside=not masks), masks[0] if masks else None


@lowers("vector.transfer_read")
def _read(op: vector.TransferRead, b: Lowering) -> list[V]:
    transfer, wanted, rows = _Transfer(op, b), row_type(op.vector.type), []
    for start, mask in transfer.rows():
        padding = mask and b.splat(b.get(op.padding), transfer.type)
        row = transfer.memory.read(start, mask, padding, _alignments(op))
        rows.append(row if row.type is wanted else b.splat(b.lane(row, 0), wanted))
    return rows


@lowers("vector.transfer_write")
def _write(op: vector.TransferWrite, b: Lowering) -> None:
    transfer = _Transfer(op, b)
    for row, (start, mask) in zip(b.rows(op.vector), transfer.rows(), strict=True):
        transfer.memory.write(row, start, mask, _alignments(op))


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
    return _is_packed(row.element_type) and row.shape[0] & row.shape[0] - 1 == 0


def _access_through_cast(cast: vector.TypeCast, op: Any, b: Lowering) -> list[V] | None:
    type: Any = cast.result.type.element_type
    starts = _row_addresses(b, cast.memref, b.indices(op.indices) + [0] * type.rank, type, True)
    rows, alignment = _Rows(b, row_type(type), 1), _element_alignment(type.element_type)
    if op.results:
        return [rows.read(start, None, None, Alignments(alignment, alignment)) for start in starts]
    for row, start in zip(b.rows(op.operands[0]), starts, strict=True):
        rows.write(row, start, None, Alignments(alignment, alignment))
    return None
