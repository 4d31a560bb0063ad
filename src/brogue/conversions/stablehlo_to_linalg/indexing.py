"""Gathers and scatters. A gather moves a slice that is out of bounds back in, and a scatter leaves it out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.conversions.stablehlo_to_linalg.elements import number
from brogue.conversions.stablehlo_to_linalg.elementwise import apply, converted
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import as_index, clamped, cut, known_integers, paste, reshape
from brogue.conversions.tensor_loops import filled, generate, scatter
from brogue.conversions.tensor_loops.loops import Index, V, read
from brogue.dialects import stablehlo
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


class _Starts:
    """Reads from a tensor of indices where each slice of an operand starts."""

    def __init__(
        self, indices: V, vector_axis: int, targets: Sequence[int], batches: dict[int, int], lowering: TensorLowering
    ) -> None:
        """`targets` has the operand's axis for each entry of a vector; `batches` maps others to axes of `indices`."""
        self._indices, self._element = lowering.tensor(indices), element_of(indices)
        self._vector_axis, self._targets, self._batches = vector_axis, targets, batches
        known = known_integers(indices)
        self._only = known if known is not None and len(known) == len(targets) else None

    def of(self, which: Sequence[Index], rank: int) -> list[Index]:
        start: list[Index] = [0] * rank
        axis = self._vector_axis
        for entry, target in enumerate(self._targets):
            place = which if axis == self._indices.type.rank else [*which[:axis], entry, *which[axis:]]
            start[target] = self._only[entry] if self._only else as_index(read(self._indices, place), self._element)
        for target, source in self._batches.items():
            start[target] = which[source - (source > axis)]
        return start


@lowers(RULES, stablehlo.Gather, stablehlo.DynamicGather)
def _gather(op: stablehlo.Gather | stablehlo.DynamicGather, lowering: TensorLowering) -> V:
    axes, operand, shape = op.dimension_numbers, lowering.tensor(op.operand), op.result.type.shape
    bounds = operand.type.shape
    if 0 in bounds:
        return filled(shape, number(0, element_of(op.result)))
    batches = dict(zip(axes.operand_batching_dims, axes.start_indices_batching_dims, strict=True))
    starts = _Starts(op.start_indices, axes.index_vector_dim, axes.start_index_map, batches, lowering)
    spanned = [axis for axis in range(len(bounds)) if axis not in (*axes.collapsed_slice_dims, *batches)]
    window = dict(zip(spanned, axes.offset_dims, strict=True))
    if any(shape[own] > bounds[axis] for axis, own in window.items()):
        raise lowering.refuse("its slices are larger than its operand")

    def fetch(place: list[V]) -> V:
        found = starts.of([at for axis, at in enumerate(place) if axis not in axes.offset_dims], len(bounds))
        for axis in axes.start_index_map:
            found[axis] = clamped(found[axis], bounds[axis] - (shape[window[axis]] if axis in window else 1))
        for axis, own in window.items():
            found[axis] += place[own]
        return read(operand, found)

    return generate(shape, element_of(operand), fetch)


@lowers(RULES, stablehlo.Scatter)
def _scatter(op: stablehlo.Scatter, lowering: TensorLowering) -> tuple[V, ...]:
    axes, elements = op.scatter_dimension_numbers, [element_of(each) for each in op.results]
    inputs, updates = (
        list(map(converted, lowering.tensors(side), map(element_of, side), elements))
        for side in (op.inputs, op.updates)
    )
    bounds, shape = inputs[0].type.shape, updates[0].type.shape
    batches = dict(zip(axes.input_batching_dims, axes.scatter_indices_batching_dims, strict=True))
    starts = _Starts(op.scatter_indices, axes.index_vector_dim, axes.scatter_dims_to_operand_dims, batches, lowering)
    spanned = [axis for axis in range(len(bounds)) if axis not in (*axes.inserted_window_dims, *batches)]
    window = dict(zip(axes.update_window_dims, spanned, strict=True))

    def combine(old: list[V], new: list[V]) -> list[V]:
        return lowering.inline(op.update_computation, old + new)

    if len(window) == len(shape) and len(inputs) == 1:  # one window, as in `x.at[1:-1].set(y)`
        start, extents = starts.of([], len(bounds)), dict(zip(spanned, shape, strict=True))
        sizes = [extents.get(axis, 1) for axis in range(len(bounds))]
        sides = zip(start, sizes, bounds, strict=True)
        if 0 not in sizes and all(isinstance(at, int) and 0 <= at <= bound - size for at, size, bound in sides):
            part, body = reshape(updates[0], sizes), op.update_computation.entry
            if body.terminator.operands[0] is not body.arguments[1]:
                part = apply(lambda old, new: combine([old], [new])[0], [cut(inputs[0], start, sizes), part], *elements)
            return (paste(part, inputs[0], start),)
    return tuple(scatter(inputs, updates, window, lambda which: starts.of(which, len(bounds)), combine))
