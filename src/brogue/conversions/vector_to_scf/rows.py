"""Going through the outermost dimension of a vector, in a loop or unrolled.

A loop's counter cannot index a vector of several dimensions, so such a vector passes through a buffer on the stack.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from brogue.dialects import memref, scf, ub, vector
from brogue.interfaces.index_lists import Index
from brogue.ir.builder import building_at_start
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type
from brogue.ir.traits import AUTOMATIC_ALLOCATION_SCOPE
from brogue.ir.types import MemRefType, VectorType

V = Value[Any]


def row_type(type: VectorType) -> Type:
    """Without its outermost dimension."""
    return VectorType(type.shape[1:], type.element_type, type.scalable[1:]) if type.rank > 1 else type.element_type


def _scope_entry(op: Operation) -> Block | None:
    """Where a buffer for `op` is allocated only once, but is shared with no other thread."""
    region = op.parent_region
    while region is not None and region.parent_op is not None:
        if region.parent_op.has_trait(AUTOMATIC_ALLOCATION_SCOPE) and not isinstance(region.parent_op, scf.For):
            return region.entry
        region = None if region.parent_op.spec.is_isolated else region.parent_op.parent_region
    return None


class Rows:
    """Builds what is to stand for `op`. Where there is no place for a buffer, it unrolls although it was not asked."""

    def __init__(self, op: Operation, unroll: bool) -> None:
        self._entry = None if unroll else _scope_entry(op)

    def repeat(
        self, count: int, body: Callable[[Index, Sequence[V]], Sequence[V]], carried: Sequence[V]
    ) -> Sequence[V]:
        """`body(index, carried)` gives what the next trip carries."""
        if self._entry is None:
            for index in range(count):
                carried = body(index, carried)
            return carried
        loop = scf.For.build(0, count, 1, carried)
        with loop as (counter, *arguments):
            yielded = body(counter, arguments)
            if carried:
                scf.Yield(yielded)
        return loop.results

    def _buffer(self, type: VectorType) -> tuple[V, V]:
        """Room for a vector, and a view of its rows."""
        assert self._entry is not None
        with building_at_start(self._entry):
            whole = memref.Alloca.build([], type).memref
        return whole, vector.TypeCast.build(whole, MemRefType(type.shape[:1], row_type(type))).result

    def reader(self, value: V) -> Callable[[Index], V]:
        """A function that gives a row. Ask for it outside of the loop."""
        if self._entry is None or value.type.rank == 1:
            return lambda index: vector.Extract.build(value, [index]).result
        whole, rows = self._buffer(value.type)
        memref.Store(value, whole, [])
        return lambda index: memref.Load(rows, [index]).result

    def collect(self, type: VectorType, make_row: Callable[[Index], V]) -> V:
        """The vector with these rows."""
        if self._entry is None or type.rank == 1:

            def insert(index: Index, so_far: Sequence[V]) -> list[V]:
                return [vector.Insert.build(make_row(index), so_far[0], [index]).result]

            return self.repeat(type.shape[0], insert, [ub.Poison(result_types=[type]).result])[0]
        whole, rows = self._buffer(type)
        self.repeat(type.shape[0], lambda index, _: memref.Store(make_row(index), rows, [index]).results, [])
        return memref.Load(whole, []).result
