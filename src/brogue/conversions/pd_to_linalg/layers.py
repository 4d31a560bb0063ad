"""Products and convolutions: a sum of products into zeros, and then the bias and the activation as a nest apart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import ACTIVATIONS
from brogue.conversions.pd_to_linalg.tensors import (
    Access,
    Shape,
    broadcasting,
    computed,
    each,
    loops,
    padded,
    reshaped,
    summed_products,
)
from brogue.dialects import pd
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


@lowers("conv2d")
def _convolution(op: Any, x: Value, filter: Value, bias: Value | None = None) -> Value:
    x = padded(x, op.paddings[::2], op.paddings[1::2])
    sums = _correlated(x, filter, op.result.type.shape[2:], op.strides, op.dilations, op.groups)
    return _finished(op, sums, bias, 1)
