"""Pooling: a reduction over each window, and for a mean, a division by the number of its elements."""

from __future__ import annotations

from functools import reduce
from math import inf
from typing import Any

import numpy as np

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import compare, select
from brogue.conversions.pd_to_linalg.tensors import (
    Payload,
    Shape,
    each,
    filled,
    loops,
    nest,
    padded,
    reduced,
    reshaped,
    table,
)
from brogue.conversions.tensor_loops.loops import replaced
from brogue.conversions.tensor_loops.structured import counters, empty
from brogue.dialects import arith, tensor
from brogue.ir.arrays import dtype_of
from brogue.ir.core import Value


@lowers("pool2d", "pool3d")
def _pool(op: Any, x: Value) -> Value:
    is_max, shape = op.pooling_type == "max", op.result.type.shape
    start, combine = (-inf, arith.MaximumF) if is_max else (0, arith.AddF)
    spans = list(zip(x.type.shape[2:], shape[2:], strict=True))
    if not op.adaptive:
        totals = _slid(x, shape, op.ksize, op.strides, op.paddings[::2], start, combine)
        counts = [_window_sizes(op, at, *span) for at, span in enumerate(spans)]
    else:
        totals = _adapted(x, shape, start, combine)
        counts = [[-(-(at + 1) * size // count) - at * size // count for at in range(count)] for size, count in spans]
    if is_max:
        return totals
    areas = reduce(np.multiply.outer, map(np.array, counts)).astype(dtype_of(x.type.element_type))
    if areas.min() == areas.max():
        return each(lambda total: total / areas.max(), totals)
    return each(arith.DivF, totals, table(areas))


def _window_sizes(op: Any, axis: int, size: int, count: int) -> list[int]:
    extent, before = op.ksize[axis], op.paddings[2 * axis]
    starts = [at * op.strides[axis] - before for at in range(count)]
    if op.exclusive:
        return [min(start + extent, size) - max(start, 0) for start in starts]
    return [min(start + extent, size + before) - start for start in starts]


def _slid(
    x: Value, shape: Shape, window: Shape, strides: Shape, before: Shape, start: float, combine: Payload
) -> Value:
    spans = zip(shape[2:], strides, window, before, x.type.shape[2:], strict=True)
    after = [max((count - 1) * stride + extent - low - size, 0) for count, stride, extent, low, size in spans]
    type, kept, taps = x.type.element_type, loops(len(shape)), loops(len(window), len(shape))
    indices = kept[:2] + [at * stride + tap for at, stride, tap in zip(kept[2:], strides, taps, strict=True)]
    inputs = [(padded(x, before, after, start), indices), (empty(window, type), taps)]
    return nest(inputs, [(filled(shape, type, start), kept)], lambda element, _, total: combine(total, element))[0]


def _adapted(x: Value, shape: Shape, start: float, combine: Payload) -> Value:
    spans = list(zip(x.type.shape[2:], shape[2:], strict=True))
    if all(count == 1 for _, count in spans):
        return reshaped(reduced(x, range(2, len(shape)), start, lambda element, total: combine(total, element)), shape)
    if all(size % count == 0 for size, count in spans):
        window = [size // count for size, count in spans]
        return _slid(x, shape, window, window, [0] * len(window), start, combine)
    for axis in range(2, len(shape)):
        x = _adapted_along(x, axis, shape[axis], start, combine)
    return x


def _adapted_along(x: Value, axis: int, count: int, start: float, combine: Payload) -> Value:
    """The windows differ in length, so the loop is as long as any can be, and skips what lies past a window's end."""
    rank, size, type = x.type.rank, x.type.shape[axis], x.type.element_type

    def step(_: Value, total: Value) -> Value:
        *indices, tap = counters(rank + 1)
        at = indices[axis] * size // count + tap
        element = tensor.Extract(x, replaced(indices, axis, arith.MinSI(at, size - 1)))
        return select(compare("lt", at * count, (indices[axis] + 1) * size), combine(total, element), total)

    totals = filled(replaced(x.type.shape, axis, count), type, start)
    return nest([(empty([size // count + 2], type), loops(1, rank))], [(totals, loops(rank))], step)[0]
