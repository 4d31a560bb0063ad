"""Vectorisation: a structured op becomes reads of vectors, its payload on those, and writes.

Each loop gets a number of lanes. A loop whose range may exceed that is first tiled, and one whose range may fall short
is masked. Each value of the payload has an axis only for the loops that it varies with. A destination that lacks a loop
is reduced along it, with `vector.contract` for a sum of products and else with `vector.multi_reduction`.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from operator import add, floordiv, mod, mul
from typing import NamedTuple

from brogue.dialects import affine, arith, linalg, vector
from brogue.dialects.linalg import PARALLEL, REDUCTION, Structured
from brogue.dialects.linalg.from_elementwise import maps_over, on_other_values
from brogue.dialects.linalg.structured import element_of
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import ADD, CEILDIV, CONSTANT, DIM, FLOORDIV, MOD, MUL, AffineExpr
from brogue.ir.attributes import AffineMapAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, FloatType, IntegerType, MemRefType, TensorType, VectorType
from brogue.schedule.editing import Edit, editing
from brogue.schedule.fillers import DIVISIONS, may_trap
from brogue.schedule.lanes import Axis, Lanes, Space, loops_of
from brogue.schedule.legality import check_memory
from brogue.schedule.reductions import Accumulation, accumulation
from brogue.schedule.slices import factors_of, range_bounds, ranges_of, static_ranges
from brogue.schedule.tileable_ops import tileable
from brogue.schedule.tiling import tile_with

_MOST_LANES = 1 << 16
_OPERATORS = {ADD: add, MUL: mul, MOD: mod, FLOORDIV: floordiv, CEILDIV: lambda *both: arith.CeilDivSI(*both).result}


class Vectorized(NamedTuple):
    """The loops that were made for ranges longer than a vector, outermost first; and what stands for the results."""

    loops: list[Operation]
    results: list[Value]


def vectorize(op: Operation, sizes: Sequence[int] = (), *, assume_independent: bool = False) -> Vectorized:
    """Replace a structured op with ops on vectors, which have `sizes` lanes for each of its loops.

    A size of 0, or none, stands for the loop's range, which must then be static or have a known bound.
    """
    with editing(op, "vectorized") as edit:
        old = edit.structured()
        bounds, ranges = range_bounds(old), static_ranges(old)
        counts = _lane_counts(edit, edit.sizes_for(len(bounds), sizes), bounds)
        steps = [
            count if bound is None or count < bound or (count == 1 and size != 1) else 0
            for count, bound, size in zip(counts, bounds, ranges, strict=True)
        ]
        lanes = {loop: count for loop, count in enumerate(counts) if count > 1}
        is_masked = any(ranges[loop] < 0 or ranges[loop] % count for loop, count in lanes.items())
        axes = [_axes(edit, old, at, lanes) for at in range(len(old.operands))]
        _check_payload(edit, old, axes, lanes, is_masked)
        check_memory(edit, tileable(edit), assume_independent)
        tile, loops, results = tile_with(edit, steps, None, "for", (), assume_independent)
        assert isinstance(tile, Structured)
        edit.focus(tile)
        real = ranges_of(tile)
        space = Space(lanes, {loop: real[loop] for loop, count in lanes.items() if real[loop] != count})
        values = _Vectorizer(edit, tile, space).run(axes)
        edit.replace(tile, values)
        return Vectorized(loops, results if loops else values)


def _lane_counts(edit: Edit, sizes: Sequence[int], bounds: Sequence[int | None]) -> list[int]:
    counts = []
    for loop, (size, bound) in enumerate(zip(sizes, bounds, strict=True)):
        if bound is not None and bound <= 0:
            raise edit.refusal(f"loop {loop} has no trips")
        if not (size or bound):
            raise edit.refusal(f"the range of loop {loop} has no known bound, so it needs a size")
        counts.append(size or bound or 0)
    if prod(counts) > _MOST_LANES:
        raise edit.refusal(f"its vectors would have {prod(counts)} lanes; give sizes whose product is at most 65536")
    return counts


def _is_number(type: Type) -> bool:
    return isinstance(type, FloatType) or type is INDEX or (isinstance(type, IntegerType) and type.is_signless)


def _axes(edit: Edit, op: Structured, at: int, lanes: dict[int, int]) -> list[Axis]:
    map, axes = op.maps()[at], list[Axis]()
    if not _is_number(element_of(op.operand_types[at])):
        raise edit.refusal(f"the elements of operand #{at} are not signless integers, indices or floats")
    for expr in map.results:
        factors = factors_of(expr, map.num_dims)
        moving = [] if factors is None else [loop for loop in lanes if factors[loop]]
        if factors is None or len(moving) > 1 or not set(moving).isdisjoint(loops_of(axes)):
            advice = "" if factors is None else "; give all but one of its loops the size 1"
            raise edit.refusal(f"the index '{expr}' of operand #{at} does not make a box of elements{advice}")
        axes.append(Axis(factors[-1], moving[0], factors[moving[0]]) if moving else Axis(factors[-1]))
        if axes[-1].stride > 1 and at in op.destination_indices():
            raise edit.refusal(f"the index '{expr}' of a destination leaves gaps")
    return axes


def _check_payload(
    edit: Edit, op: Structured, axes: Sequence[Sequence[Axis]], lanes: dict[int, int], masks: bool
) -> None:
    for number, at in enumerate(op.destination_indices()):
        if len(loops_of(axes[at])) < len(lanes) and accumulation(op, at) is None:
            advice = "give the loops that it lacks the size 1"
            raise edit.refusal(f"destination #{number} is not accumulated with one commutative op of 'arith'; {advice}")
        if any(expr.kind != DIM and not expr.positions(DIM).isdisjoint(lanes) for expr in op.maps()[at].results):
            edit.refuse_if(tileable(edit).reordering_obstacle())
    for inner in op.payload.ops[:-1]:
        if isinstance(inner, linalg.Index | affine.Apply) or inner.spec.is_constant:
            continue
        types = [*inner.operand_types, *inner.result_types]
        if not all(map(_is_number, types)) or not maps_over(inner, lambda type: VectorType([2], type)):
            raise edit.refusal(f"'{inner.name}' in its payload has no form on vectors")
        if masks and may_trap(inner) and inner.name not in DIVISIONS:
            raise edit.refusal(f"'{inner.name}' may fail in a lane that is masked off")


class _Vectorizer:
    def __init__(self, edit: Edit, op: Structured, space: Space) -> None:
        self.edit = edit
        self.op = op
        self.space = space
        self.known: dict[Value, Lanes] = {}

    def lanes(self, value: Value) -> Lanes:
        return self.known.get(value) or Lanes(value)

    def run(self, axes: Sequence[Sequence[Axis]]) -> list[Value]:
        op, space = self.op, self.space
        for argument, value in zip(op.payload.arguments, op.operands, strict=True):
            if argument.is_used:
                is_array = isinstance(value.type, TensorType | MemRefType)
                self.known[argument] = space.read(value, axes[argument.index]) if is_array else Lanes(value)
        for inner in op.payload.ops[:-1]:  # what a reduction then does in another way is dead, and is erased
            self.translate(inner)
        results: list[Value] = []
        for at, yielded in zip(op.destination_indices(), op.payload.terminator.operands, strict=True):
            total = accumulation(op, at) if len(loops_of(axes[at])) < len(space.sizes) else None
            new = self.lanes(yielded) if total is None else self.reduced(total, self.known[op.payload.arguments[at]])
            results += space.write(new, op.operands[at], axes[at])
        return results

    def translate(self, op: Operation) -> None:
        space, operands = self.space, [self.lanes(value) for value in op.operands]
        if isinstance(op, linalg.Index):
            loops: tuple[int, ...] = (op.dim,) if op.dim in space.sizes else ()
            made = vector.Step(result_types=[space.type(loops, INDEX)]) if loops else arith.constant(0, INDEX)
            self.known[op.result] = Lanes(made.result, loops)
            return
        if op.name in DIVISIONS and may_trap(op):
            operands[1] = space.masked(operands[1], list(space.sizes), 1)
        loops = _common_loops(operands)
        values = [space.spread(each, loops) for each in operands]
        if isinstance(op, affine.Apply):
            results = [_evaluated(op.map.results[0], op.map.num_dims, values, space.type(loops, INDEX))]
        else:
            types = [space.type(loops, type) for type in op.result_types]
            results = list(self.edit.insert(on_other_values(op, values, types)).results)
        self.known.update((old, Lanes(new, loops)) for old, new in zip(op.results, results, strict=True))

    def reduced(self, total: Accumulation, start: Lanes) -> Lanes:
        space = self.space
        summed = [loop for loop in space.sizes if loop not in start.loops]
        order, term = [*summed, *start.loops], total.term.op
        if total.kind == "add" and term is not None and term.name in ("arith.mulf", "arith.muli"):
            left, right = (self.lanes(value) for value in term.operands)
            is_shared = set(summed) <= set(left.loops) & set(right.loops)
            if is_shared and {*left.loops, *right.loops} == set(order) and total.term.type is not INDEX:
                factors = space.masked(left, summed, total.neutrals[0]), space.masked(right, summed, 0)
                maps = [AffineMap.of_dims(len(order), list(map(order.index, each.loops))) for each in (*factors, start)]
                stored = [AffineMapAttr(each) for each in maps]
                kinds = [REDUCTION if loop in summed else PARALLEL for loop in order]
                product = vector.Contract.build(factors[0].value, factors[1].value, start.value, stored, kinds)
                return Lanes(product.result, start.loops)
        terms = space.spread(space.masked(self.lanes(total.term), summed, total.neutrals[0]), order)
        made = vector.MultiReduction(total.kind, terms, start.value, range(len(summed)))
        return Lanes(made.result, start.loops)


def _common_loops(operands: Sequence[Lanes]) -> tuple[int, ...]:
    """In the order of an operand that has them all, if one does, which saves a transposition."""
    loops = {loop for each in operands for loop in each.loops}
    return next((each.loops for each in operands if len(each.loops) == len(loops)), tuple(sorted(loops)))


def _evaluated(expr: AffineExpr, num_dims: int, inputs: Sequence[Value], type: Type) -> Value:
    if expr.kind == CONSTANT:
        return arith.constant(expr.value, type).result
    if not expr.operands:
        return inputs[expr.value if expr.kind == DIM else num_dims + expr.value]
    value: Value = _OPERATORS[expr.kind](*(_evaluated(each, num_dims, inputs, type) for each in expr.operands))
    return value
