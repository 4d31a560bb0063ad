"""One transfer as transfers of fewer dimensions, or as accesses to single elements."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from brogue.conversions.vector_to_scf.rows import Rows, V, row_type
from brogue.dialects import arith, memref, scf, tensor, vector
from brogue.interfaces.index_lists import Index
from brogue.ir.affine_expr import DIM
from brogue.ir.term import Type
from brogue.ir.types import I1, MemRefType, VectorType


class _Place(NamedTuple):
    """What is left of the transfer once its first `depth` dimensions are fixed."""

    depth: int
    indices: list[V]
    mask: V | None


class Splitter:
    """Fixes the first `depth` dimensions of a transfer, one at a time."""

    def __init__(self, op: vector.TransferRead | vector.TransferWrite, depth: int, rows: Rows) -> None:
        self.op, self.depth, self.rows = op, depth, rows
        self.accesses: Any = memref if isinstance(op.base.type, MemRefType) else tensor
        # The dimension of the buffer that each one of the vector follows; None for a broadcast.
        self.followed = [each.value if each.kind == DIM else None for each in op.permutation_map.results]

    def start(self) -> _Place:
        """A mask's dimensions are in the buffer's order. Here those that are to be fixed come first."""
        mask = self.op.mask
        in_memory = sorted(each for each in self.followed if each is not None)
        fixed = [each for each in self.followed[: self.depth] if each is not None]
        order = [in_memory.index(each) for each in (*fixed, *(each for each in in_memory if each not in fixed))]
        if mask is not None and order != sorted(order):
            mask = vector.Transpose.build(mask, order).result
        return _Place(0, list(self.op.indices), mask)

    def stepper(self, place: _Place) -> Callable[[Index], tuple[_Place, V | None]]:
        """A function from an index of the next dimension to its place, and to whether that takes part."""
        dimension, mask = self.followed[place.depth], place.mask
        if dimension is None:
            is_only_lane = mask is not None and place.depth == len(self.followed) - 1
            only = vector.Extract.build(mask, [0]).result if mask is not None and is_only_lane else None
            return lambda index: (place._replace(depth=place.depth + 1), only)
        mask_row = None if mask is None else self.rows.reader(mask)
        size = None if self.op.in_bounds[place.depth] else self.accesses.Dim(self.op.base, dimension)

        def step(index: Index) -> tuple[_Place, V | None]:
            indices = list(place.indices)
            indices[dimension] += index
            # Unsigned, so that an index before the start is out of bounds too.
            condition = None if size is None else arith.CmpI("ult", indices[dimension], size).result
            rest = None if mask_row is None else mask_row(index)
            if rest is not None and rest.type is I1:
                condition, rest = rest if condition is None else condition & rest, None
            return _Place(place.depth + 1, indices, rest), condition

        return step

    def _rest(self, place: _Place) -> dict[str, Any]:
        map = self.op.permutation_map
        rest = map.with_results(map.results[self.depth :])
        return {"permutation_map": rest, "in_bounds": self.op.in_bounds[self.depth :], "mask": place.mask}

    def read(self, place: _Place, type: Type, padding: V) -> V:
        base = self.op.base
        if not isinstance(type, VectorType):
            element: V = (memref.Load if self.accesses is memref else tensor.Extract)(base, place.indices).result
            return element
        if place.depth == self.depth:
            return vector.TransferRead.build(base, place.indices, type, padding, **self._rest(place)).vector
        step, inner = self.stepper(place), row_type(type)

        def padded() -> list[V]:
            return [vector.Broadcast.build(padding, inner).vector if isinstance(inner, VectorType) else padding]

        def read_row(index: Index) -> V:
            row, condition = step(index)
            return _where(condition, [inner], lambda: [self.read(row, inner, padding)], padded)[0]

        return self.rows.collect(type, read_row)

    def write(self, place: _Place, value: V, tensors: Sequence[V]) -> Sequence[V]:
        """`tensors` holds the tensor so far, or nothing for a buffer. So does the result."""
        base = tensors[0] if tensors else self.op.base
        if not isinstance(value.type, VectorType):
            return (tensor.Insert if tensors else memref.Store)(value, base, place.indices).results
        if place.depth == self.depth:
            return vector.TransferWrite.build(value, base, place.indices, **self._rest(place)).results
        step, value_row = self.stepper(place), self.rows.reader(value)

        def write_row(index: Index, so_far: Sequence[V]) -> Sequence[V]:
            row, condition = step(index)
            types = [each.type for each in so_far]
            return _where(condition, types, lambda: self.write(row, value_row(index), so_far), lambda: so_far)

        return self.rows.repeat(value.type.shape[0], write_row, tensors)


def _where(
    condition: V | None, types: Sequence[Type], then: Callable[[], Sequence[V]], otherwise: Callable[[], Sequence[V]]
) -> Sequence[V]:
    if condition is None:
        return then()
    branch = scf.If.build(condition, types)
    with branch.then_region:
        yielded = then()
        if types:
            scf.Yield(yielded)
    if types:
        with branch.else_region:
            scf.Yield(otherwise())
    return branch.results
