"""Builds structured ops and reshapes on tensors of static shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING, Any

from brogue.conversions import tensor_loops
from brogue.conversions.tensor_loops.loops import read, replaced
from brogue.conversions.tensor_loops.structured import counters, empty
from brogue.dialects import arith, linalg, tensor
from brogue.dialects.pd.constants import elements
from brogue.ir.affine import AffineExpr, constant, dim
from brogue.ir.affine_expr import DIM
from brogue.ir.arrays import to_numpy
from brogue.ir.core import Value
from brogue.ir.elements import ElementsAttr
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import INDEX
from brogue.rewrite.behaviour import constant_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

Shape = Sequence[int]
Access = tuple[Value, Sequence[AffineExpr]]  # a tensor, and its indices in terms of the loops
Payload = Callable[..., Any]


def loops(count: int, first: int = 0) -> list[AffineExpr]:
    return [dim(at) for at in range(first, first + count)]


def table(array: NDArray[Any]) -> Value:
    value = elements(array, "table")
    return arith.Constant(value, result_types=[value.type]).result


def known(x: Value) -> NDArray[Any] | None:
    """The elements of a constant."""
    held = constant_of(x)
    return to_numpy(held) if isinstance(held, ElementsAttr) else None


def filled(shape: Shape, type: Type, number: float) -> Value:
    return tensor_loops.filled(shape, as_value(number, type))


def nest(inputs: Sequence[Access], outputs: Sequence[Access], payload: Payload) -> list[Value]:
    """A `linalg.generic`, which reduces along the loops that index no output. `payload` gets an element of each."""
    used = {at for _, indices in (*inputs, *outputs) for index in indices for at in index.positions(DIM)}
    return tensor_loops.structured(len(used), inputs, outputs, lambda *elements: _as_list(payload(*elements)))


def _as_list(made: Any) -> list[Value]:
    return made if isinstance(made, list) else [as_value(made)]


def computed(shape: Shape, type: Type, inputs: Sequence[Access], payload: Payload) -> Value:
    """A new tensor, with a loop for each of its dimensions. `payload` gets an element of each input."""
    return nest(inputs, [(empty(shape, type), loops(len(shape)))], lambda *all: payload(*all[:-1]))[0]


def broadcasting(x: Value, shape: Shape, first: int | None = None) -> Access:
    """Reads `x` as if it had `shape`. Its dimensions start at `first`, or else end with the last one."""
    start = len(shape) - x.type.rank if first is None else first
    return x, [dim(at) if size == shape[at] else constant(0) for at, size in enumerate(x.type.shape, start)]


def each(payload: Payload, *operands: Value, type: Type | None = None, shape: Shape | None = None) -> Value:
    """Element by element. The result has the type and the shape of the first operand, unless they are given."""
    first = operands[0].type
    shape = first.shape if shape is None else shape
    return computed(shape, type or first.element_type, [broadcasting(x, shape) for x in operands], payload)


def reduced(x: Value, axes: Sequence[int], start: float, combine: Payload, type: Type | None = None) -> Value:
    """`combine(element, total)` along `axes`, which are dropped."""
    kept = [at for at in range(x.type.rank) if at not in axes]
    totals = filled([x.type.shape[at] for at in kept], type or x.type.element_type, start)
    return nest([(x, loops(x.type.rank))], [(totals, [dim(at) for at in kept])], combine)[0]


def summed_products(left: Access, right: Access, shape: Shape) -> Value:
    """The first loops are those of the result, and the sum runs over the others."""
    zeros = filled(shape, left[0].type.element_type, 0)
    return nest([left, right], [(zeros, loops(len(shape)))], lambda x, y, total: total + x * y)[0]


def transposed(x: Value, order: Sequence[int]) -> Value:
    if list(order) == sorted(order):
        return x
    result = empty([x.type.shape[axis] for axis in order], x.type.element_type)
    return linalg.Transpose(x, result, list(order)).results[0]


def flipped(x: Value, axes: Sequence[int]) -> Value:
    shape = x.type.shape

    def element(indices: list[Value]) -> Value:
        return read(x, [shape[at] - 1 - index if at in axes else index for at, index in enumerate(indices)])

    return tensor_loops.generate(shape, x.type.element_type, element) if any(shape[axis] > 1 for axis in axes) else x


def padded(x: Value, before: Shape, after: Shape, number: float = 0) -> Value:
    """The last dimensions get these borders. A negative one cuts elements off."""
    low, high = ([0] * (x.type.rank - len(side)) + list(side) for side in (before, after))
    if max(low + high, default=0) > 0:
        x = tensor.Pad.build(x, [max(count, 0) for count in low], [max(count, 0) for count in high], number).result
    sizes = [size + min(first, 0) + min(last, 0) for size, first, last in zip(x.type.shape, low, high, strict=True)]
    return part(x, [max(-count, 0) for count in low], sizes)


def taken(x: Value, axis: int, places: NDArray[Any]) -> Value:
    """The slices along `axis` at these places."""
    shape, type = replaced(x.type.shape, axis, len(places)), x.type.element_type

    def element(place: Value) -> Value:
        return read(x, replaced(counters(len(shape)), axis, as_index(place)))

    return computed(shape, type, [(table(places.astype("int64")), [dim(axis)])], element)


def as_index(number: Value) -> Value:
    return arith.IndexCast.build(number, INDEX).result


def part(x: Value, offsets: Shape, sizes: Shape, strides: Shape | None = None) -> Value:
    return x if tuple(sizes) == x.type.shape else tensor.ExtractSlice.build(x, offsets, sizes, strides).result


def reshaped(x: Value, shape: Shape) -> Value:
    """Collapses to the finest shape that both the old and the new one divide, and expands from there."""
    old, new = x.type.shape, tuple(shape)
    if old == new:
        return x
    merged, split = _common_groups(old, new)
    if len(merged) < len(old):
        x = tensor.CollapseShape.build(x, merged).result
    return tensor.ExpandShape.build(x, split, new).result if len(split) < len(new) else x


def _common_groups(old: Shape, new: Shape) -> tuple[list[list[int]], list[list[int]]]:
    """As many runs of each shape's dimensions as can be, such that the nth of both has the same number of elements."""
    if not old or not new:
        return [], []
    ends = [(0, 0)]
    for first in range(1, len(old)):
        fitting = (second for second in range(ends[-1][1] + 1, len(new)) if prod(new[:second]) == prod(old[:first]))
        if (second := next(fitting, None)) is not None:
            ends.append((first, second))
    ends.append((len(old), len(new)))
    merged, split = ([list(range(a[side], b[side])) for a, b in pairwise(ends)] for side in (0, 1))
    return merged, split
