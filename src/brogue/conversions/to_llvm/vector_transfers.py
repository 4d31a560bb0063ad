"""Transfers, row by row. What may be out of bounds is masked, so no branches are needed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import address, positions
from brogue.conversions.to_llvm.lanes import (
    Gatherer,
    first_lanes,
    gives_rows,
    lanes_of,
    require_fixed,
    row_positions,
    steps,
)
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import convert, row_type
from brogue.conversions.to_llvm.vector_rows import Rows, alignments_of
from brogue.dialects import vector
from brogue.ir.affine_expr import DIM
from brogue.ir.types import VectorType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


class _Transfer:
    """Where each row of a transfer lies, and which of its lanes take part."""

    def __init__(self, op: Any, lowering: LLVMLowering) -> None:
        if isinstance(op.base.type.element_type, VectorType):
            raise op.error("cannot be lowered on a memref of vectors")
        self.op, self.lowering = op, lowering
        self.base, self.indices = lowering.memref(op.base), lowering.indices(op.indices)
        self.shape = op.vector.type.shape
        self.element = convert(op.base.type.element_type)
        # The dimension of the memref that each one of the vector follows; None for a broadcast.
        self.dimensions = [each.value if each.kind == DIM else None for each in op.permutation_map.results]
        self.last = self.dimensions[-1] if self.dimensions else None
        # A row that is a broadcast has one lane in memory.
        self.type = VectorType([1], self.element) if self.last is None else row_type(op.vector.type)
        self.memory = Rows(self.type, 1 if self.last is None else self.base.strides[self.last])
        self.tail = None if self.last is None or op.in_bounds[-1] else self._lanes_inside(self.last)
        is_plain = (
            self.memory.is_contiguous and self.last is not None and all(op.in_bounds) and not (op.mask or lowering.mask)
        )
        if self.element is not row_type(op.vector.type).element_type and not is_plain:
            raise op.error("cannot be lowered: it changes the type of the elements, and may not cover whole rows")

    def _lanes_inside(self, dimension: int) -> V | None:
        start, size = self.indices[dimension], self.base.sizes[dimension]
        if isinstance(start, int) and start >= 0:
            room = size + -start
            fits = isinstance(room, int) and room >= self.type.shape[0] and not self.type.is_scalable
            return None if fits else first_lanes(room, self.type)
        # Unsigned, so that an index before the start is out of bounds too.
        indices = steps(self.type) + make.splat(make.value(start), self.type)
        return make.compare("ult", indices, size if isinstance(size, int) else make.splat(size, self.type))

    def given_masks(self, mask: V) -> list[V]:
        """The mask's dimensions are in the order of the memref's, and it has none for a broadcast."""
        followed = [at for at, dimension in enumerate(self.dimensions) if dimension is not None]
        order = sorted(followed, key=lambda at: self.dimensions[at] or 0)
        if order == list(range(len(self.shape))):
            return self.lowering.rows(mask)
        require_fixed(self.op)
        lanes, gather = lanes_of(self.lowering, mask), Gatherer()
        only = next(iter(lanes))
        return [
            gather([lanes[tuple(place[at] for at in order) or only] for place in places[: self.type.shape[0]]])
            for places in row_positions(self.shape)
        ]

    def rows(self) -> Iterator[tuple[V, V | None]]:
        lowering = self.lowering
        given = [self.given_masks(mask) for mask in (self.op.mask, lowering.mask) if mask is not None]
        for number, place in enumerate(positions(self.shape[:-1])):
            masks = [rows[number] for rows in given] + ([self.tail] if self.tail else [])
            moved = list(self.indices)
            for dimension, by, inside in zip(self.dimensions, place, self.op.in_bounds, strict=False):
                if dimension is not None:
                    moved[dimension] = moved[dimension] + by
                    if not inside:
                        masks.append(
                            make.splat(make.compare("ult", moved[dimension], self.base.sizes[dimension]), self.type)
                        )
            while len(masks) > 1:
                masks.append(masks.pop() & masks.pop())
            yield address(self.base, self.op.base.type, moved, inside=not masks), masks[0] if masks else None


@RULES.lower("vector.transfer_read")
@gives_rows
def _read(op: vector.TransferRead, lowering: LLVMLowering) -> list[V]:
    transfer, wanted, rows = _Transfer(op, lowering), row_type(op.vector.type), []
    for start, mask in transfer.rows():
        padding = mask and make.splat(lowering.get(op.padding), transfer.type)
        row = transfer.memory.read(start, mask, padding, alignments_of(op))
        rows.append(row if row.type is wanted else make.splat(make.lane(row, 0), wanted))
    return rows


@RULES.lower("vector.transfer_write")
def _write(op: vector.TransferWrite, lowering: LLVMLowering) -> None:
    transfer = _Transfer(op, lowering)
    for row, (start, mask) in zip(lowering.rows(op.vector), transfer.rows(), strict=True):
        transfer.memory.write(row, start, mask, alignments_of(op))
