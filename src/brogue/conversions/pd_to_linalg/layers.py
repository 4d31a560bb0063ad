"""Products and convolutions: a sum of products into zeros, and then the bias and the activation as a nest apart."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import ACTIVATIONS
from brogue.conversions.pd_to_linalg.tensors import (
    Access,
    Shape,
    broadcasting,
    computed,
    each,
    filled,
    flipped,
    loops,
    padded,
    part,
    reshaped,
    summed_products,
    transposed,
)
from brogue.dialects import pd, tensor
from brogue.ir.affine import AffineExpr, constant, dim
from brogue.ir.core import Value


def _finished(op: Any, sums: Value, bias: Value | None, axis: int) -> Value:
    shape, type = sums.type.shape, sums.type.element_type
    if bias is not None:
        sums = computed(shape, type, [broadcasting(sums, shape), (bias, [dim(axis)])], lambda x, y: x + y)
    return each(lambda x: ACTIVATIONS[op.activation](x, *op.activation_parameters), sums) if op.activation else sums


def times_matrix(x: Value, matrix: Value, is_transposed: bool = False) -> Value:
    """Each row of `x`, which has any rank, times one matrix."""
    *rows, column, depth = loops(x.type.rank + 1)
    right = (matrix, [column, depth] if is_transposed else [depth, column])
    return summed_products((x, [*rows, depth]), right, [*x.type.shape[:-1], matrix.type.shape[not is_transposed]])


@lowers("fc")
def _fc(op: pd.Fc, x: Value, w: Value, bias: Value | None = None) -> Value:
    kept = op.in_num_col_dims
    return _finished(op, times_matrix(reshaped(x, [*x.type.shape[:kept], w.type.shape[0]]), w), bias, kept)


@lowers("matmul")
def _matmul(op: pd.Matmul, x: Value, y: Value) -> Value:
    shape = op.result.type.shape
    row, column, depth = loops(3, len(shape) - 2)

    def batched(operand: Value, matrix: list[AffineExpr], is_transposed: bool) -> Access:
        sizes = enumerate(operand.type.shape[:-2], len(shape) - operand.type.rank)
        batch = [dim(at) if size == shape[at] else constant(0) for at, size in sizes]
        return operand, batch + (matrix[::-1] if is_transposed else matrix)

    left, right = batched(x, [row, depth], op.transpose_x), batched(y, [depth, column], op.transpose_y)
    product = summed_products(left, right, shape)
    return product if op.alpha == 1 else each(lambda element: element * op.alpha, product)


def _correlated(x: Value, filter: Value, sizes: Shape, strides: Shape, dilations: Shape, groups: int) -> Value:
    """Of an input that is padded already. `sizes` are the result's, after its batch and its channels."""
    batch, channels, *area = x.type.shape
    filters, depth, *kernel = filter.type.shape
    # A group with one channel needs no loop over its channels, and one group needs no loop over groups.
    outer = [groups] if groups > 1 else []
    made = [] if outer and filters == groups else [filters // groups]
    read = [] if outer and depth == 1 else [depth]
    shape = [batch, *outer, *made, *sizes]
    image, group, output, pixel, input, tap = _runs([[batch], outer, made, sizes, read, kernel])
    window = [at * stride + step * gap for at, stride, step, gap in zip(pixel, strides, tap, dilations, strict=True)]
    left = reshaped(x, [batch, *outer, *read, *area]), image + group + input + window
    right = reshaped(filter, [*outer, *made, *read, *kernel]), group + output + input + tap
    return reshaped(summed_products(left, right, shape), [batch, filters, *sizes])


def _runs(groups: Sequence[Shape]) -> list[list[AffineExpr]]:
    """A loop for each size, in the same groups."""
    counters = iter(loops(sum(map(len, groups))))
    return [[next(counters) for _ in group] for group in groups]


@lowers("conv2d", "conv3d")
def _convolution(op: Any, x: Value, filter: Value, bias: Value | None = None) -> Value:
    x = padded(x, op.paddings[::2], op.paddings[1::2])
    sums = _correlated(x, filter, op.result.type.shape[2:], op.strides, op.dilations, op.groups)
    return _finished(op, sums, bias, 1)


@lowers("conv2d_transpose", "conv3d_transpose")
def _transposed_convolution(op: Any, x: Value, filter: Value, *_: Value) -> Value:
    """An ordinary convolution with an output channel for each phase of the strides, whose results are interleaved.

    So it multiplies no zeros between the input's elements, as a convolution of a dilated input would.
    """
    (batch, filters, *sizes), strides, cut = op.result.type.shape, op.strides, op.paddings[::2]
    count, ones = len(sizes), [1] * len(sizes)
    filter = _by_phases(_dilated(filter, op.dilations), strides, op.groups)
    steps = [-(-(size + first) // stride) for size, first, stride in zip(sizes, cut, strides, strict=True)]
    before = [taps - 1 for taps in filter.type.shape[2:]]
    after = [step - size for step, size in zip(steps, x.type.shape[2:], strict=True)]
    phases = _correlated(padded(x, before, after), filter, steps, ones, ones, op.groups)
    order = [0, 1, *(axis for at in range(2, 2 + count) for axis in (at + count, at))]
    whole = [step * stride for step, stride in zip(steps, strides, strict=True)]
    woven = reshaped(transposed(reshaped(phases, [batch, filters, *strides, *steps]), order), [batch, filters, *whole])
    return part(woven, [0, 0, *cut], op.result.type.shape)


def _dilated(filter: Value, dilations: Shape) -> Value:
    """With zeros between its taps."""
    if max(dilations) == 1:
        return filter
    shape, steps = filter.type.shape, [1, 1, *dilations]
    zeros = filled(
        [(size - 1) * step + 1 for size, step in zip(shape, steps, strict=True)], filter.type.element_type, 0
    )
    return tensor.InsertSlice.build(filter, zeros, [0] * len(shape), shape, steps).result


def _by_phases(filter: Value, strides: Shape, groups: int) -> Value:
    """Tap `j * stride + r` becomes the `j`th from the end of the filter for phase `r`."""
    channels, filters, *kernel = filter.type.shape
    count, spare = len(kernel), [-size % stride for size, stride in zip(kernel, strides, strict=True)]
    taps = [-(-size // stride) for size, stride in zip(kernel, strides, strict=True)]
    fine = [groups, channels // groups, filters, *(size for pair in zip(taps, strides, strict=True) for size in pair)]
    order = [0, 2, *range(4, len(fine), 2), 1, *range(3, len(fine), 2)]
    turned = transposed(reshaped(padded(filter, [0] * count, spare), fine), order)
    return flipped(reshaped(turned, [groups * filters * prod(strides), channels // groups, *taps]), range(2, 2 + count))
