"""Spells out the nest of loops that a structured op on memrefs stands for.

There is a loop for each of the op's own. The innermost loads the elements that the payload reads, runs the payload's
ops, and stores what they yield. The nest is made apart and inserted whole, without any op that would be dead.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Final

from brogue.dialects import affine, arith, memref, scf
from brogue.dialects.affine.scopes import is_dimension, scope_of
from brogue.dialects.linalg.structured import PARALLEL, Structured
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import DIM, AffineExpr
from brogue.ir.attributes import AffineMapAttr, IntegerAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, INDEX, MemRefType
from brogue.rewrite.rewriter import Rewriter

# The kinds of loop
SEQUENTIAL: Final = 0
AFFINE: Final = 1
CONCURRENT: Final = 2  # `scf.parallel` for the parallel loops, and `scf.for` for the others


class _Nest:
    def __init__(self, op: Structured, rewriter: Rewriter) -> None:
        self.op = op
        self.rewriter = rewriter
        self.constants: dict[int, Value] = {}
        self.counters: list[Value] = []
        self.is_affine = False
        self.outermost = Block()
        self.block = self.outermost
        self.end: Operation | None = None  # the terminator of `block`

    def add(self, op: Operation) -> Operation:
        return self.block.insert(op, self.end)

    def value_of(self, index: int | Value) -> Value:
        if isinstance(index, Value):
            return index
        known = self.constants.get(index)
        if known is None:
            made = create_op(arith.Constant.SPEC, (), [INDEX], {"value": IntegerAttr(index, INDEX)})
            known = self.constants[index] = self.rewriter.insert(made).result
        return known

    def ranges(self) -> list[int | Value]:
        sources, operands = self.op.loop_sources(), self.op.operands
        sizes: dict[tuple[int, int], int | Value] = {}
        for at, axis in sorted(sources):
            size: int = operands[at].type.shape[axis]
            if size == DYNAMIC:
                query = create_op(memref.Dim.SPEC, [operands[at], self.value_of(axis)], [INDEX])
                sizes[at, axis] = self.rewriter.insert(query).result
            else:
                sizes[at, axis] = size
        return [sizes[source] for source in sources]

    def enter(self, loop: Operation) -> None:
        self.add(loop)
        self.block = loop.regions[0].entry
        self.end = self.block.last_op
        self.counters += self.block.arguments

    def enter_for(self, bounds: Sequence[Value]) -> None:
        body = Block([INDEX])
        body.append(create_op(scf.Yield.SPEC))
        self.enter(create_op(scf.For.SPEC, bounds, (), None, [Region([body])]))

    def open_loops(self, kind: int) -> None:
        ranges = self.ranges()
        if kind == AFFINE and self.allows_affine(ranges):
            self.is_affine = True
            for size in ranges:
                self.enter(affine.For.build(0, size))
            return
        bounds = [[self.value_of(0), self.value_of(size), self.value_of(1)] for size in ranges]
        if kind != CONCURRENT:
            for each in bounds:
                self.enter_for(each)
            return
        for iterator, run in groupby(self.op.iterators()):
            group = bounds[len(self.counters) :][: len(list(run))]
            if iterator == PARALLEL:
                lower, upper, steps = [[each[part] for each in group] for part in range(3)]
                self.enter(scf.Parallel.build(lower, upper, steps))
            else:
                for each in group:
                    self.enter_for(each)

    def allows_affine(self, ranges: Sequence[int | Value]) -> bool:
        """The size of a memref that changes within the affine scope cannot bound an affine loop."""
        scope = scope_of(self.op)
        return scope is not None and all(isinstance(size, int) or is_dimension(size, scope) for size in ranges)

    def index(self, expr: AffineExpr) -> Value:
        if expr.kind == DIM:
            return self.counters[expr.value]
        whole = AffineMap(len(self.counters), 0, [expr])
        used = [self.counters[at] for at in sorted(expr.positions(DIM))]
        properties: dict[str, Attribute] = {"map": AffineMapAttr(whole.without_unused_dims())}
        return self.add(create_op(affine.Apply.SPEC, used, [INDEX], properties)).result

    def place(self, array: Value, map: AffineMap) -> list[Value]:
        return [array] + [self.index(expr) for expr in map.results]

    def load(self, place: list[Value]) -> Value:
        types = [place[0].type.element_type]
        if self.is_affine:
            return self.add(create_op(affine.Load.SPEC, place, types, _identity(len(place) - 1))).result
        return self.add(create_op(memref.Load.SPEC, place, types)).result

    def store(self, value: Value, place: list[Value]) -> None:
        if self.is_affine:
            self.add(create_op(affine.Store.SPEC, [value, *place], (), _identity(len(place) - 1)))
        else:
            self.add(create_op(memref.Store.SPEC, [value, *place]))

    def fill(self) -> None:
        op = self.op
        operands, maps, payload = op.operands, op.maps(), op.payload
        for argument in payload.arguments:
            if argument.is_used:
                given = operands[argument.index]
                is_array = isinstance(given.type, MemRefType)
                argument.replace_uses_with(self.load(self.place(given, maps[argument.index])) if is_array else given)
        places = [self.place(operands[at], maps[at]) for at in op.destination_indices()]
        ops = payload.ops
        for inner in ops[:-1]:
            if inner.name == "linalg.index":
                inner.result.replace_uses_with(self.counters[getattr(inner, "dim")])  # noqa: B009
            else:
                inner.detach()
                self.add(inner)
        for value, place in zip(ops[-1].operands, places, strict=True):
            self.store(value, place)


def _identity(rank: int) -> dict[str, Attribute]:
    return {"map": AffineMapAttr(AffineMap.identity(rank))}


def replace_with_loops(op: Structured, kind: int, rewriter: Rewriter) -> None:
    """Call it in a rule, where constructors insert nothing, and with `rewriter` before `op`."""
    nest = _Nest(op, rewriter)
    nest.open_loops(kind)
    nest.fill()
    for made in nest.outermost.ops:
        made.detach()
        rewriter.insert(made)
    rewriter.erase(op)
