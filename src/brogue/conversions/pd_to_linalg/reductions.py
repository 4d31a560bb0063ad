"""Reductions, and the normalisations that are made of them."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, prod
from typing import Any

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import limits, maximum, minimum
from brogue.conversions.pd_to_linalg.tensors import (
    Access,
    Payload,
    broadcasting,
    computed,
    each,
    loops,
    reduced,
    reshaped,
)
from brogue.dialects import arith, math, pd
from brogue.ir.affine import dim
from brogue.ir.core import Value


def _sum(x: Value, axes: Sequence[int]) -> Value:
    return reduced(x, axes, 0, lambda element, total: total + element)


def _mean(x: Value, axes: Sequence[int]) -> Value:
    return each(lambda total: total / prod(x.type.shape[axis] for axis in axes), _sum(x, axes))


@lowers("reduce_sum", "reduce_mean")
def _sum_or_mean(op: Any, x: Value) -> Value:
    return reshaped((_sum if isinstance(op, pd.ReduceSum) else _mean)(x, op.dim), op.result.type.shape)


@lowers("reduce_prod")
def _product(op: pd.ReduceProd, x: Value) -> Value:
    return reshaped(reduced(x, op.dim, 1, lambda element, total: total * element), op.result.type.shape)


@lowers("reduce_max", "reduce_min")
def _extreme(op: Any, x: Value) -> Value:
    type, is_max = op.x.type.element_type, isinstance(op, pd.ReduceMax)
    choose, start = (maximum, limits(type)[0]) if is_max else (minimum, limits(type)[1])
    return reshaped(reduced(x, op.dim, start, lambda element, best: choose(best, element, type)), op.result.type.shape)


def _beside(x: Value, totals: Value, axes: Sequence[int], payload: Payload) -> Value:
    """`payload(element, total)`, where `totals` lacks the dimensions `axes`."""
    others: Access = totals, [dim(at) for at in range(x.type.rank) if at not in axes]
    return computed(x.type.shape, x.type.element_type, [(x, loops(x.type.rank)), others], payload)


@lowers("softmax", "log_softmax")
def _softmax(op: pd.Softmax | pd.LogSoftmax, x: Value) -> Value:
    axes = [op.axis]
    shifted = _beside(x, reduced(x, axes, -inf, lambda element, most: arith.MaximumF(most, element)), axes, arith.SubF)
    powers = each(math.Exp, shifted)
    if isinstance(op, pd.LogSoftmax):
        return _beside(shifted, each(math.Log, _sum(powers, axes)), axes, arith.SubF)
    return _beside(powers, _sum(powers, axes), axes, arith.DivF)


def _standardised(x: Value, first: int, epsilon: float) -> Value:
    """With a mean of 0 and a variance of 1 over the dimensions from `first` on."""
    axes = range(first, x.type.rank)
    centred = _beside(x, _mean(x, axes), axes, arith.SubF)
    variance = _mean(each(lambda element: element * element, centred), axes)
    return _beside(centred, each(lambda spread: 1 / math.Sqrt(spread + epsilon).result, variance), axes, arith.MulF)


@lowers("layer_norm")
def _layer_norm(op: pd.LayerNorm, x: Value, *vectors: Value) -> Value:
    scale, bias = (reshaped(vector, x.type.shape[op.begin_norm_axis :]) for vector in vectors)
    normal = _standardised(x, op.begin_norm_axis, op.epsilon)
    return each(lambda element, factor, shift: element * factor + shift, normal, scale, bias)


@lowers("group_norm")
def _group_norm(op: pd.GroupNorm, x: Value, *vectors: Value) -> Value:
    batch, channels, *area = x.type.shape
    shape = [batch, op.groups, channels // op.groups, *area]
    normal = _standardised(reshaped(x, shape), 2, op.epsilon)
    inputs = [broadcasting(normal, shape), *(broadcasting(reshaped(each, shape[1:3]), shape, 1) for each in vectors)]
    scaled = computed(shape, x.type.element_type, inputs, lambda element, factor, shift: element * factor + shift)
    return reshaped(scaled, x.type.shape)


@lowers("batch_norm")
def _batch_norm(op: pd.BatchNorm, x: Value, scale: Value, bias: Value, mean: Value, variance: Value) -> Value:
    factors = each(lambda factor, spread: factor / math.Sqrt(spread + op.epsilon).result, scale, variance)
    shape = x.type.shape
    inputs = [broadcasting(x, shape), *(broadcasting(vector, shape, 1) for vector in (mean, factors, bias))]
    return computed(shape, x.type.element_type, inputs, lambda x, centre, factor, shift: (x - centre) * factor + shift)
