"""Products, convolutions and pooling."""

from __future__ import annotations

from functools import partial
from math import prod

from brogue.conversions.pd_to_vector.formulas import apply
from brogue.conversions.pd_to_vector.kernels.base import Store
from brogue.conversions.pd_to_vector.kernels.product import Product, best_tile, pack
from brogue.conversions.pd_to_vector.kernels.windows import Depthwise, Pool, Span
from brogue.conversions.pd_to_vector.layouts import View, Walk, joined, length, split, step_of, weight
from brogue.conversions.pd_to_vector.planner import FLOAT, Pending, Planner, Tensor, is_depthwise, lowers
from brogue.conversions.pd_to_vector.rules.elementwise import along, unary
from brogue.dialects import pd


def _product(planner: Planner, left: View, right: View, rows: range | tuple[int, ...], column: int) -> Pending:
    """Of [batch, row, depth] and [batch, depth, column]; the shape is left to fill in.

    The depth is summed in the order in which the left side lies in memory.
    """
    batch_walk, row_walk, depth_walk = left.axes
    (batches, _, columns), digits = right.shape, range(len(depth_walk))
    order = sorted(digits, key=lambda at: -depth_walk[at][1])
    left = left.with_axes([batch_walk, row_walk, joined(depth_walk[at] for at in order)])
    right = planner.reshaped(right, [batches, *(size for size, _ in depth_walk), columns])
    right = right.transposed([0, *(1 + at for at in order), -1])
    tile = best_tile(length(row_walk), columns, planner.machine)
    if right.buffer.contents is not None:
        right = pack(right.to_array(), tile)
    else:
        groups = [0], [1 + at for at in digits], [-1]
        _, depth, across = right.grouped(*groups).axes
        if len(depth) > 1 or across != joined([(columns, 1)]):
            right = planner.copy(right)
        right = right.grouped(*groups)
    return Pending((), FLOAT, producer=lambda store: Product(left, right, columns, tile, store.grouped(rows, [column])))


def _finish(op: pd.Fc | pd.Conv2d, planner: Planner, layer: Pending, axis: int) -> Pending:
    shape = op.result.type.shape
    layer = layer._replace(shape=shape, is_image=isinstance(op, pd.Conv2d))
    if op.bias is not None:
        layer = planner.combine(
            shape, FLOAT, partial(apply, "add"), layer, along(planner.view(op.bias), axis, len(shape))
        )
    return unary(planner, layer, op.activation, op.activation_parameters) if op.activation else layer


@lowers("fc")
def _fc(op: pd.Fc, planner: Planner) -> Tensor:
    x, kept = planner.view(op.input), op.in_num_col_dims
    left = x.grouped([], range(kept), range(kept, len(x.axes)))
    return _finish(
        op, planner, _product(planner, left, planner.view(op.w).grouped([], [0], [1]), range(kept), -1), kept
    )


@lowers("matmul")
def _matmul(op: pd.Matmul, planner: Planner) -> Tensor:
    shape, x, y = op.result.type.shape, planner.view(op.x), planner.view(op.y)
    outer = range(len(shape) - 2)
    (row, depth), (inner, column) = ((-1, -2) if flag else (-2, -1) for flag in (op.transpose_x, op.transpose_y))
    left = x.broadcast(shape[:-2] + x.shape[-2:])
    if prod(y.shape[:-2]) == 1:  # one right side serves all batches, which are then just more rows
        left, right = left.grouped([], [*outer, row], [depth]), y.grouped([], [inner], [column])
    else:
        right = y.broadcast(shape[:-2] + y.shape[-2:]).grouped(outer, [inner], [column])
        left = left.grouped(outer, [row], [depth])
    product = _product(planner, left, right, range(len(shape) - 1), -1)._replace(shape=shape)
    return product if op.alpha == 1 else unary(planner, product, "mul", [op.alpha])


def _block_of(image: View) -> int:
    return image.axes[1][-1][0] if image.axes[1] else 1


@lowers("conv2d")
def _convolution(op: pd.Conv2d, planner: Planner) -> Tensor:
    image, taps = planner.image(op.input, op.paddings, op.groups), planner.view(op.filter)
    steps, (top, _, left, _), (_, _, height, width) = [*map(step_of, image.axes[2:])], op.paddings, op.result.type.shape
    corner = image.with_axes(image.axes, -top * steps[0] - left * steps[1])
    if is_depthwise(op):
        taps = taps.grouped([2], [3], [0, 1])
        taps = planner.copy(taps) if taps.buffer.contents is None else weight(taps.to_array())
        block, (down, across), (tall, wide) = _block_of(image), op.strides, op.dilations

        def produce(store: Store) -> Depthwise:
            store = store.grouped([0], [2], [3], [1])
            return Depthwise(
                corner, taps, (height, width), (down, across), (tall, wide), block, planner.width(block), store
            )

        return _finish(op, planner, Pending((), FLOAT, producer=produce), 1)

    def walk(sizes: tuple[int, ...], factors: tuple[int, ...]) -> Walk:
        return tuple(
            (size, factor * step) for size, factor, step in zip(sizes, factors, steps, strict=True) if size > 1
        )

    groups, channels = split(image.axes[1], [op.groups, taps.shape[1]]) or ()
    pixels = joined(image.axes[0], walk((height, width), tuple(op.strides)))
    windows = corner.with_axes([groups, pixels, channels + walk(taps.shape[2:], tuple(op.dilations))])
    taps = planner.reshaped(taps, [op.groups, taps.shape[0] // op.groups, *taps.shape[1:]]).grouped([0], [2, 3, 4], [1])
    return _finish(op, planner, _product(planner, windows, taps, (0, 2, 3), 1), 1)


@lowers("pool2d")
def _pool(op: pd.Pool2d, planner: Planner) -> Tensor:
    image, shape = planner.image(op.x), op.result.type.shape
    down, across = (
        Span(shape[2 + at]) if op.adaptive else Span(shape[2 + at], op.ksize[at], op.strides[at], op.paddings[2 * at])
        for at in (0, 1)
    )

    def produce(store: Store) -> Pool:
        block, store = _block_of(image), store.grouped([0], [2], [3], [1])
        return Pool(
            image, (down, across), op.pooling_type == "max", not op.exclusive, block, planner.width(block), store
        )

    return Pending(shape, FLOAT, producer=produce, is_image=True)
