"""Reductions over axes and over windows. A window that covers all earlier elements becomes a scan, which is linear."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

from brogue.conversions.complex_to_standard.reals import choose
from brogue.conversions.stablehlo_to_linalg.elements import convert, holds, number, working_type
from brogue.conversions.stablehlo_to_linalg.elementwise import converted
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import as_index, pad, reshape
from brogue.conversions.stablehlo_to_linalg.scalars import compute
from brogue.conversions.tensor_loops import filled, scan, scatter, structured
from brogue.conversions.tensor_loops.loops import V, read
from brogue.conversions.tensor_loops.structured import Access, counters, empty
from brogue.dialects import arith, stablehlo
from brogue.ir.affine_expr import AffineExpr, dim
from brogue.ir.types import F32, F64, I32, I64
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_LONG_SCAN: Final = 1 << 14
_SIMPLE: Final = (stablehlo.Add, stablehlo.Multiply, stablehlo.Maximum, stablehlo.Minimum)


class _Reducer:
    """The body of a reduction. If it is one simple op on small floats, they stay `f32` until the end.

    A sum that `is_long`, and must be made in order, is made in `f64`, since its terms would vanish beside the total.
    """

    def __init__(self, op: stablehlo.Reduce | stablehlo.ReduceWindow, lowering: TensorLowering, is_long: bool) -> None:
        self._op, self._lowering = op, lowering
        block = op.body.entry
        first = block.ops[0]
        is_simple = isinstance(first, _SIMPLE) and list(block.terminator.operands) == list(first.results)
        is_simple = is_simple and len(block.ops) == 2 and set(first.operands) == set(block.arguments)
        self._simple = first.name.partition(".")[2] if is_simple else None
        self._elements = [working_type(element_of(each)) if is_simple else element_of(each) for each in op.results]
        if is_long and self._simple == "add" and self._elements == [F32]:
            self._elements = [F64]
        self.inputs = self._widened(op.inputs, lowering.tensors(op.inputs))
        self.initial = self._widened(op.init_values, lowering.get_all(op.init_values))

    def _widened(self, old: Sequence[V], new: Sequence[V]) -> list[V]:
        return list(map(converted, new, map(element_of, old), self._elements))

    def combine(self, totals: list[V], elements: list[V]) -> list[V]:
        if self._simple:
            return [compute(self._simple, self._elements[0], totals[0], elements[0])]
        return self._lowering.inline(self._op.body, totals + elements)

    def reduce(self, loops: int, inputs: Sequence[Access], kept: Sequence[int]) -> tuple[V, ...]:
        count = len(self.initial)
        totals = [filled(self._op.results[0].type.shape, each) for each in self.initial]
        if 0 not in inputs[0][0].type.shape:
            outputs = [(each, kept) for each in totals]
            totals = structured(loops, inputs, outputs, lambda *all: self.combine([*all[-count:]], [*all[:count]]))
        return self.finish(totals)

    def finish(self, totals: Sequence[V]) -> tuple[V, ...]:
        return tuple(map(converted, totals, self._elements, map(element_of, self._op.results)))


@lowers(RULES, stablehlo.Reduce)
def _reduce(op: stablehlo.Reduce, lowering: TensorLowering) -> tuple[V, ...]:
    reducer, axes = _Reducer(op, lowering, False), range(op.inputs[0].type.rank)
    kept = [axis for axis in axes if axis not in op.dimensions]
    return reducer.reduce(len(axes), [(each, axes) for each in reducer.inputs], kept)


class _Window:
    """The loops are the result's axes, and then those along which the window has more than one element."""

    def __init__(self, op: stablehlo.ReduceWindow | stablehlo.SelectAndScatter) -> None:
        self.rank = rank = op.operands[0].type.rank
        ones = [1] * rank
        self.sizes = list(op.window_dimensions or ones)
        self.strides = list(op.window_strides or ones)
        self.dilations = list(getattr(op, "window_dilations", None) or ones)
        self.spread = list(getattr(op, "base_dilations", None) or ones)
        self.edges = [tuple(edge) for edge in op.padding or [(0, 0)] * rank]
        self.long_axes = [axis for axis in range(rank) if self.sizes[axis] > 1]
        self.loops = rank + len(self.long_axes)

    def indices(self) -> list[AffineExpr]:
        found = [dim(axis) * stride for axis, stride in enumerate(self.strides)]
        for loop, axis in enumerate(self.long_axes, self.rank):
            found[axis] += dim(loop) * self.dilations[axis]
        return found

    def accesses(self, inputs: Sequence[V], fillers: Sequence[V]) -> list[Access]:
        """The padded inputs, and a tensor that only gives the window's loops their ranges."""
        padded = [pad(each, filler, self.edges, self.spread) for each, filler in zip(inputs, fillers, strict=True)]
        extent = empty([self.sizes[axis] for axis in self.long_axes], element_of(inputs[0]))
        ranges = [(extent, range(self.rank, self.loops))] if self.long_axes else []
        return [*((each, self.indices()) for each in padded), *ranges]

    def scanned_axis(self, shape: Sequence[int]) -> int | None:
        if len(self.long_axes) != 1 or {*self.strides, *self.dilations, *self.spread} != {1}:
            return None
        axis = self.long_axes[0]
        reach = self.sizes[axis] - 1
        is_flush = all(edge == (0, 0) for at, edge in enumerate(self.edges) if at != axis)
        return axis if is_flush and reach >= shape[axis] - 1 and self.edges[axis] in ((reach, 0), (0, reach)) else None


@lowers(RULES, stablehlo.ReduceWindow)
def _reduce_window(op: stablehlo.ReduceWindow, lowering: TensorLowering) -> tuple[V, ...]:
    window, shape = _Window(op), op.inputs[0].type.shape
    axis = window.scanned_axis(shape)
    reducer = _Reducer(op, lowering, axis is not None and shape[axis] > _LONG_SCAN)
    if axis is None:
        return reducer.reduce(window.loops, window.accesses(reducer.inputs, reducer.initial), range(window.rank))
    is_backward = window.edges[axis][0] == 0

    def combine(totals: list[V], elements: list[V]) -> list[V]:
        return reducer.combine(elements, totals) if is_backward else reducer.combine(totals, elements)

    return reducer.finish(scan(reducer.inputs, axis, combine, reverse=is_backward, initial=reducer.initial))


def _selected_places(op: stablehlo.SelectAndScatter, lowering: TensorLowering) -> V:
    """For each window, the row-major number of the element that it selects, or -1 if it has only padding."""
    window, operand = _Window(op), lowering.tensor(op.operand)
    shape, zero = operand.type.shape, number(0, element_of(op.operand))
    counter = I32 if prod(shape) < 1 << 31 else I64

    def choose_better(element: V, *rest: V) -> list[V]:
        (best, best_place), loops = rest[-2:], counters(window.loops)
        offsets = dict(zip(window.long_axes, loops[window.rank :], strict=True))
        place, is_taken = number(0, counter), lowering.inline(op.select, [best, element])[0] ^ 1
        is_taken |= holds("slt", best_place, 0)
        for axis, size in enumerate(shape):
            at = loops[axis] * window.strides[axis] + offsets.get(axis, 0) - window.edges[axis][0]
            if max(window.edges[axis]) > 0:
                is_taken &= holds("ult", at, size)
            place = place * size + arith.IndexCast.build(at, counter)
        return [choose(is_taken, element, best), choose(is_taken, place, best_place)]

    outputs = [(filled(op.source.type.shape, each), range(window.rank)) for each in (zero, number(-1, counter))]
    return structured(window.loops, window.accesses([operand], [zero]), outputs, choose_better)[1]


@lowers(RULES, stablehlo.SelectAndScatter)
def _select_and_scatter(op: stablehlo.SelectAndScatter, lowering: TensorLowering) -> V:
    shape, element = op.result.type.shape, element_of(op.result)
    totals = filled([prod(shape)], convert(lowering.get(op.init_value), element_of(op.init_value), element))
    if 0 not in op.source.type.shape:
        places = _selected_places(op, lowering)
        source = converted(lowering.tensor(op.source), element_of(op.source), element)
        (totals,) = scatter(
            [totals],
            [source],
            {},
            lambda which: [as_index(read(places, which), element_of(places))],
            lambda old, new: lowering.inline(op.scatter, old + new),
        )
    return reshape(totals, shape)
