"""Vectors to and from memrefs, row by row. What may be out of bounds is masked, so no branches are needed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from brogue.conversions.to_llvm.builder import Index, V
from brogue.conversions.to_llvm.descriptors import Lowered, address, positions
from brogue.conversions.to_llvm.lanes import Gatherer, first_lanes, lanes_of, require_fixed, row_positions, steps
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert, row_type
from brogue.dialects import vector
from brogue.dialects.llvm.types import shaped_like
from brogue.ir.affine_expr import DIM
from brogue.ir.types import I1, I64, VectorType


def _alignment(op: Any, row: int = 0) -> int:
    """That of one element, unless the op promises more for its first row."""
    size = (getattr(row_type(op.base.type.element_type), "width", 8) + 7) // 8
    return (row == 0 and getattr(op, "alignment", None)) or size & -size


def _row_addresses(op: Any, b: Lowering, type: VectorType) -> list[V]:
    """The dimensions of the vector are the last ones of the memref."""
    base, indices = b.memref(op.base), b.indices(op.indices)
    first = len(indices) - type.rank
    if first < 0 and type.rank > 1:
        raise op.error("cannot be lowered: the vector has more dimensions than the memref")
    found = []
    for place in positions(type.shape[:-1]):
        moved = list(indices)
        for at, by in enumerate(place, first):
            moved[at] = b.add(moved[at], by)
        # The lanes that a mask turns off may lie outside the buffer.
        found.append(address(b, base, op.base.type, moved, inside=not hasattr(op, "mask")))
    return found


@lowers("vector.load")
def _load(op: vector.Load, b: Lowering) -> Lowered:
    type = op.result.type
    if op.base.type.element_type is type:
        place = address(b, b.memref(op.base), op.base.type, b.indices(op.indices))
        return b.unpack(b.emit("load", [place], convert(type), alignment=op.alignment), type)
    return [
        b.emit("load", [place], row_type(type), alignment=_alignment(op, at), nontemporal=op.nontemporal)
        for at, place in enumerate(_row_addresses(op, b, type))
    ]


@lowers("vector.store")
def _store(op: vector.Store, b: Lowering) -> None:
    value = op.value_to_store
    if op.base.type.element_type is value.type:
        place = address(b, b.memref(op.base), op.base.type, b.indices(op.indices))
        b.do("store", [b.whole(value), place], alignment=op.alignment)
        return
    for at, pair in enumerate(zip(b.rows(value), _row_addresses(op, b, value.type), strict=True)):
        b.do("store", pair, alignment=_alignment(op, at), nontemporal=op.nontemporal)


@lowers("vector.maskedload")
def _masked_load(op: vector.MaskedLoad, b: Lowering) -> list[V]:
    rows = zip(_row_addresses(op, b, op.result.type), b.rows(op.mask), b.rows(op.pass_thru), strict=True)
    return [b.emit("intr.masked.load", row, row[2].type, alignment=_alignment(op, at)) for at, row in enumerate(rows)]


@lowers("vector.maskedstore")
def _masked_store(op: vector.MaskedStore, b: Lowering) -> None:
    value = op.value_to_store
    for at, row in enumerate(zip(b.rows(value), _row_addresses(op, b, value.type), b.rows(op.mask), strict=True)):
        b.do("intr.masked.store", row, alignment=_alignment(op, at))


@lowers("vector.expandload", "vector.compressstore")
def _packed(op: vector.ExpandLoad | vector.CompressStore, b: Lowering) -> V | None:
    if op.mask.type.rank > 1:
        raise op.error("cannot be lowered on a vector of several dimensions")
    place, mask = _row_addresses(op, b, op.mask.type)[0], b.get(op.mask)
    if isinstance(op, vector.ExpandLoad):
        return b.emit("intr.masked.expandload", [place, mask, b.get(op.pass_thru)], convert(op.result.type))
    b.do("intr.masked.compressstore", [b.get(op.value_to_store), place, mask])
    return None


def _pointer_rows(op: vector.Gather | vector.Scatter, b: Lowering) -> list[V]:
    type: Any = op.base.type
    base = b.memref(op.base)
    start, stride = address(b, base, type, b.indices(op.offsets), inside=False), base.strides[-1] if type.rank else 1
    pointers = []
    for row in b.rows(op.indices):
        if stride != 1:
            row = b.emit("mul", [b.resize(row, shaped_like(row.type, I64), True), b.splat(b.value(stride), row.type)])
        pointers.append(b.advance(start, convert(type.element_type), row))
    return pointers


@lowers("vector.gather")
def _gather(op: vector.Gather, b: Lowering) -> list[V]:
    masks = b.rows(op.mask)
    if b.mask is not None:
        masks = [b.emit("and", pair) for pair in zip(masks, b.rows(b.mask), strict=True)]
    rows = zip(_pointer_rows(op, b), masks, b.rows(op.pass_thru), strict=True)
    return [b.emit("intr.masked.gather", row, row[2].type, alignment=_alignment(op)) for row in rows]


@lowers("vector.scatter")
def _scatter(op: vector.Scatter, b: Lowering) -> None:
    for row in zip(b.rows(op.value_to_store), _pointer_rows(op, b), b.rows(op.mask), strict=True):
        b.do("intr.masked.scatter", row, alignment=_alignment(op))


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
        self.stride: Index = 1 if self.last is None or self.type.shape == (1,) else self.base.strides[self.last]
        self.tail = None
        if self.last is not None and not op.in_bounds[-1]:
            room = b.subtract(self.base.sizes[self.last], self.indices[self.last])
            if not isinstance(room, int) or room < self.type.shape[0] or self.type.is_scalable:
                self.tail = first_lanes(b, room, self.type)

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
                        masks.append(b.splat(b.compare("slt", moved[dimension], self.base.sizes[dimension]), self.type))
            while len(masks) > 1:
                masks.append(b.emit("and", [masks.pop(), masks.pop()]))
            yield address(b, self.base, self.op.base.type, moved, inside=not masks), masks[0] if masks else None

    def spread(self, start: V, mask: V | None) -> tuple[V, V]:
        """The address of each lane of a row that has gaps, and its mask."""
        b = self.b
        distances = b.emit("mul", [steps(b, self.type), b.splat(b.value(self.stride), self.type)])
        return b.advance(start, self.element, distances), mask or b.constant(1, shaped_like(self.type, I1))

    @property
    def is_contiguous(self) -> bool:
        # In memory each `i1` has a byte, but the lanes of a vector are packed.
        return self.stride == 1 and getattr(self.element, "width", 8) % 8 == 0


@lowers("vector.transfer_read")
def _read(op: vector.TransferRead, b: Lowering) -> list[V]:
    transfer, alignment, rows = _Transfer(op, b), _alignment(op), []
    for start, mask in transfer.rows():
        if mask is None and transfer.is_contiguous:
            row = b.emit("load", [start], transfer.type, alignment=alignment)
        else:
            name = "intr.masked.load" if transfer.is_contiguous else "intr.masked.gather"
            source = (start, mask) if mask and transfer.is_contiguous else transfer.spread(start, mask)
            row = b.emit(name, [*source, b.splat(b.get(op.padding), transfer.type)], transfer.type, alignment=alignment)
        wanted = row_type(op.vector.type)
        rows.append(row if row.type is wanted else b.splat(b.lane(row, 0), wanted))
    return rows


@lowers("vector.transfer_write")
def _write(op: vector.TransferWrite, b: Lowering) -> None:
    transfer, alignment = _Transfer(op, b), _alignment(op)
    for row, (start, mask) in zip(b.rows(op.vector), transfer.rows(), strict=True):
        if not transfer.is_contiguous:
            b.do("intr.masked.scatter", [row, *transfer.spread(start, mask)], alignment=alignment)
        elif mask is None:
            b.do("store", [row, start], alignment=alignment)
        else:
            b.do("intr.masked.store", [row, start, mask], alignment=alignment)
