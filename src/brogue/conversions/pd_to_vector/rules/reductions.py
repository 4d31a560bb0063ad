"""Reductions, and the normalisations that are made of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any

from brogue.conversions.pd_to_vector.formulas import Apply, Formula, apply, with_views
from brogue.conversions.pd_to_vector.kernels.base import Store
from brogue.conversions.pd_to_vector.kernels.reductions import Reduce
from brogue.conversions.pd_to_vector.planner import FLOAT, Pending, Planner, Tensor, lowers
from brogue.conversions.pd_to_vector.rules.elementwise import unary
from brogue.dialects import pd


def _reduced(planner: Planner, function: str, x: Tensor, axes: Sequence[int], keeps_axes: bool = True) -> Pending:
    terms = x.formula if isinstance(x, Pending) and x.producer is None else planner.stored(x)
    others, count = [at for at in range(len(x.shape)) if at not in axes], prod(x.shape[at] for at in axes)
    terms = with_views(terms, lambda view: view.grouped(others, axes))
    shape = tuple(1 if at in axes else size for at, size in enumerate(x.shape) if keeps_axes or at not in axes)

    def produce(store: Store) -> Reduce:
        kind = "add" if function == "mean" else function
        return Reduce(kind, terms, x.dtype, count, planner.width(count), store.grouped(range(len(shape)), []))

    total = Pending(shape, x.dtype, producer=produce)
    return unary(planner, total, "div", [count]) if function == "mean" else total


@lowers("reduce_sum", "reduce_max", "reduce_min", "reduce_mean")
def _reduce(op: Any, planner: Planner) -> Tensor:
    function = op.name.removeprefix("pd.reduce_").replace("sum", "add")
    return _reduced(planner, function, planner.tensors[op.x], op.dim, op.keep_dim)


@lowers("softmax", "log_softmax")
def _softmax(op: pd.Softmax | pd.LogSoftmax, planner: Planner) -> Tensor:
    x = planner.view(op.x)
    largest = planner.stored(_reduced(planner, "max", x, [op.axis]))
    shifted = planner.combine(x.shape, FLOAT, partial(apply, "sub"), x, largest)
    powers: Tensor = unary(planner, shifted, "exp")
    if isinstance(op, pd.LogSoftmax):
        logarithm = unary(planner, _reduced(planner, "add", powers, [op.axis]), "log")
        return planner.combine(x.shape, FLOAT, partial(apply, "sub"), shifted, logarithm)
    powers = planner.stored(powers)
    return planner.combine(x.shape, FLOAT, partial(apply, "div"), powers, _reduced(planner, "add", powers, [op.axis]))


@lowers("layer_norm")
def _layer_norm(op: pd.LayerNorm, planner: Planner) -> Tensor:
    x = planner.view(op.x)
    axes = range(op.begin_norm_axis, len(x.shape))
    centred = planner.combine(
        x.shape, FLOAT, partial(apply, "sub"), x, planner.stored(_reduced(planner, "mean", x, axes))
    )
    variance = _reduced(planner, "mean", unary(planner, centred, "square"), axes)
    factor = unary(planner, unary(planner, variance, "add", [op.epsilon]), "rsqrt")
    vectors = [planner.reshaped(planner.view(each), x.shape[axes.start :]) for each in (op.scale, op.bias)]

    def normalised(centred: Formula, factor: Formula, scale: Formula, bias: Formula) -> Apply:
        return apply("fma", apply("mul", centred, factor), scale, bias)

    return planner.combine(x.shape, FLOAT, normalised, centred, factor, *vectors)
