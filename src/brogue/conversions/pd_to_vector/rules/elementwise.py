"""Ops that only add to a formula."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Final

import numpy as np

from brogue.conversions.pd_to_vector.formulas import Apply, Formula, apply
from brogue.conversions.pd_to_vector.layouts import View, weight
from brogue.conversions.pd_to_vector.planner import FLOAT, Pending, Planner, Tensor, dtype_for, lowers
from brogue.dialects import pd
from brogue.dialects.pd.constants import array_of
from brogue.dialects.pd.fusion import activation_of
from brogue.dialects.pd.sizes import lined_up

_BINARY: Final = {
    **{f"elementwise_{name}": name for name in ("add", "sub", "mul", "div", "floordiv", "max", "min")},
    "equal": "equal",
    "not_equal": "not_equal",
}


def unary(planner: Planner, x: Tensor, function: str, parameters: Sequence[Any] = ()) -> Pending:
    return planner.combine(x.shape, x.dtype, lambda x: apply(function, x, *parameters), x)


def along(vector: View, axis: int, rank: int) -> View:
    """A vector that runs along one axis of a tensor."""
    return vector.with_axes(vector.axes + ((),) * (rank - 1 - axis))


@lowers("relu", "relu6", "sigmoid", "tanh", "swish", "hard_swish", "hard_sigmoid", "leaky_relu", "gelu")
@lowers("exp", "log", "sqrt", "abs")
def _function(op: Any, planner: Planner) -> Tensor:
    return unary(planner, planner.tensors[op.x], *(activation_of(op) or (op.name.removeprefix("pd."), [])))


@lowers("scale")
def _scale(op: pd.Scale, planner: Planner) -> Tensor:
    return unary(planner, planner.tensors[op.x], "scale", (op.scale, op.bias))


@lowers("dropout")
def _dropout(op: pd.Dropout, planner: Planner) -> Tensor:
    x = planner.tensors[op.x]
    return x if op.dropout_implementation == "upscale_in_train" else unary(planner, x, "mul", [1 - op.dropout_prob])


@lowers("cast")
def _cast(op: pd.Cast, planner: Planner) -> Tensor:
    dtype = dtype_for(op.result, op)
    return unary(planner, planner.tensors[op.x], "cast", [dtype])._replace(dtype=dtype)


@lowers(*_BINARY)
def _binary(op: Any, planner: Planner) -> Tensor:
    if isinstance(op, pd.ElementwiseFloordiv) and ((divisor := array_of(op.y)) is None or (divisor <= 0).any()):
        raise op.error("cannot be compiled: the divisor must be a positive constant")  # the CPU would trap on 0
    shape, operands = op.result.type.shape, []
    for value in (op.x, op.y):
        tensor = planner.tensors[value]
        if len(tensor.shape) < len(shape):
            tensor = planner.reshaped(planner.stored(tensor), lined_up(tensor.shape, len(shape), op.axis))
        operands.append(tensor)
    function = partial(apply, _BINARY[op.name.removeprefix("pd.")])
    return planner.combine(shape, dtype_for(op.result, op), function, *operands)


@lowers("batch_norm")
def _batch_norm(op: pd.BatchNorm, planner: Planner) -> Tensor:
    def divided(scale: Formula, variance: Formula) -> Apply:
        return apply("div", scale, apply("sqrt", apply("add", variance, op.epsilon)))

    x, scale, variance = planner.tensors[op.x], array_of(op.scale), array_of(op.variance)
    factor: Tensor
    if scale is None or variance is None:
        factor = planner.combine(op.scale.type.shape, FLOAT, divided, planner.view(op.scale), planner.view(op.variance))
    else:
        with np.errstate(all="ignore"):
            factor = weight(scale / np.sqrt(variance + np.float32(op.epsilon)))
    vectors = [
        along(planner.stored(each), 1, len(x.shape)) for each in (planner.view(op.mean), factor, planner.view(op.bias))
    ]
    return planner.combine(
        x.shape, FLOAT, lambda x, mean, *rest: apply("fma", apply("sub", x, mean), *rest), x, *vectors
    )
