"""Builds structured ops and reshapes on tensors of static shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import TYPE_CHECKING, Any

from brogue.dialects import arith, linalg, tensor
from brogue.dialects.pd.constants import elements
from brogue.ir.affine import AffineExpr, AffineMap, constant, dim
from brogue.ir.affine_expr import DIM
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type

if TYPE_CHECKING:
    from numpy.typing import NDArray

Shape = Sequence[int]
Access = tuple[Value, Sequence[AffineExpr]]  # a tensor, and its indices in terms of the loops
Payload = Callable[..., Any]


def loops(count: int, first: int = 0) -> list[AffineExpr]:
    return [dim(at) for at in range(first, first + count)]


def replaced(items: Sequence[Any], at: int, *new: Any) -> list[Any]:
    """`items` with `new` in place of one of them."""
    return [*items[:at], *new, *items[at + 1 :]]


def table(array: NDArray[Any]) -> Value:
    value = elements(array, "table")
    return arith.Constant(value, result_types=[value.type]).result


def empty(shape: Shape, type: Type) -> Value:
    return tensor.Empty.build(shape, type).result


def filled(shape: Shape, type: Type, number: float) -> Value:
    return linalg.Fill.build(as_value(number, type), empty(shape, type)).result


def nest(inputs: Sequence[Access], outputs: Sequence[Access], payload: Payload) -> list[Value]:
    """A `linalg.generic`, which reduces along the loops that index no output. `payload` gets an element of each."""
    used = {at for _, indices in (*inputs, *outputs) for index in indices for at in index.positions(DIM)}
    kept = {at for index in outputs[0][1] for at in index.positions(DIM)}
    maps = [AffineMap(len(used), 0, indices) for _, indices in (*inputs, *outputs)]
    iterators = ["parallel" if at in kept else "reduction" for at in range(len(used))]
    op = linalg.Generic([value for value, _ in inputs], [value for value, _ in outputs], maps, iterators)
    with op as arguments:
        made = payload(*arguments)
        linalg.Yield(made if isinstance(made, list) else [made])
    return list(op.results)


def computed(shape: Shape, type: Type, inputs: Sequence[Access], payload: Payload) -> Value:
    """A new tensor, with a loop for each of its dimensions. `payload` gets an element of each input."""
    return nest(inputs, [(empty(shape, type), loops(len(shape)))], lambda *all: payload(*all[:-1]))[0]


def generated(shape: Shape, type: Type, element: Callable[[list[Value]], ValueLike]) -> Value:
    """A new tensor, each of whose elements follows from its indices."""
    return computed(shape, type, [], lambda: element(counters(len(shape))))


def counters(count: int) -> list[Value]:
    return [linalg.Index(at).result for at in range(count)]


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

    def element(indices: list[Value]) -> ValueLike:
        return tensor.Extract(x, [shape[at] - 1 - index if at in axes else index for at, index in enumerate(indices)])

    return generated(shape, x.type.element_type, element) if any(shape[axis] > 1 for axis in axes) else x


def padded(x: Value, before: Shape, after: Shape, number: float = 0) -> Value:
    """The last dimensions get these borders. A negative one cuts elements off."""
    low, high = ([0] * (x.type.rank - len(side)) + list(side) for side in (before, after))
    if max(low + high, default=0) > 0:
        x = tensor.Pad.build(x, [max(count, 0) for count in low], [max(count, 0) for count in high], number).result
    sizes = [size + min(first, 0) + min(last, 0) for size, first, last in zip(x.type.shape, low, high, strict=True)]
    return part(x, [max(-count, 0) for count in low], sizes)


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
    merged, split = ([list(range(a[side], b[side])) for a, b in zip(ends, ends[1:], strict=False)] for side in (0, 1))
    return merged, split
