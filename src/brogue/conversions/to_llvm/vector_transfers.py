"""Transfers, row by row. What may be out of bounds is masked, so no branches are needed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.descriptors import address, positions
from brogue.conversions.to_llvm.lanes import Gatherer, first_lanes, lanes_of, require_fixed, row_positions, steps
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert, row_type
from brogue.conversions.to_llvm.vector_rows import Rows, alignments_of
from brogue.dialects import vector
from brogue.ir.affine_expr import DIM
from brogue.ir.types import VectorType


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
        self.memory = Rows(b, self.type, 1 if self.last is None else self.base.strides[self.last])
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
        row = transfer.memory.read(start, mask, padding, alignments_of(op))
        rows.append(row if row.type is wanted else b.splat(b.lane(row, 0), wanted))
    return rows


@lowers("vector.transfer_write")
def _write(op: vector.TransferWrite, b: Lowering) -> None:
    transfer = _Transfer(op, b)
    for row, (start, mask) in zip(b.rows(op.vector), transfer.rows(), strict=True):
        transfer.memory.write(row, start, mask, alignments_of(op))
