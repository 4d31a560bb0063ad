"""Activations that have no op of their own in `pd`."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor, lined_up
from brogue.frontends.paddle.call import Call
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts, has_channels_last


def _rectified(c: Call, below: Callable[[Tensor], Tensor]) -> Tensor:
    """`x` where it is positive, else `below(x)`, which must be 0 at 0."""
    x = c["X"]
    return c.emit(pd.ElementwiseAdd, c.emit(pd.Relu, x), below(c.emit(pd.ElementwiseMin, x, c.like(x, 0))))


def _negated(c: Call, x: Tensor) -> Tensor:
    return c.emit(pd.Scale, x, -1.0)


@converts("elu")
def _elu(c: Call) -> Tensor:
    alpha = c.get("alpha", float, 1.0)
    return _rectified(c, lambda x: c.emit(pd.Scale, c.emit(pd.Exp, x), alpha, -alpha))


@converts("rrelu")
def _random_leak(c: Call) -> Tensor:
    c.require_inference()
    return c.emit(pd.LeakyRelu, c["X"], (c.get("lower", float) + c.get("upper", float)) / 2)


@converts("celu")
def _celu(c: Call) -> Tensor:
    alpha = c.get("alpha", float, 1.0)
    return _rectified(c, lambda x: c.emit(pd.Scale, c.emit(pd.Expm1, c.pair(pd.ElementwiseDiv, x, alpha)), alpha))


@converts("selu")
def _selu(c: Call) -> Tensor:
    alpha = c.get("alpha", float)
    return c.emit(
        pd.Scale, _rectified(c, lambda x: c.emit(pd.Scale, c.emit(pd.Expm1, x), alpha)), c.get("scale", float)
    )


@converts("prelu")
def _prelu(c: Call) -> Tensor:
    mode, rank, alpha = c.get("mode", str), c["X"].type.rank, c["Alpha"]
    if mode not in ("all", "channel", "element"):
        raise c.unsupported("mode")
    axis = -1 if has_channels_last(c, "data_format") else 1
    if mode != "element":
        alpha = c.emit(pd.Reshape2, alpha, shape=lined_up((-1,), rank, axis) if rank else [])
    return _rectified(c, lambda x: c.emit(pd.ElementwiseMul, x, alpha))


def _softplus(c: Call, x: Tensor, beta: float = 1, threshold: float = inf) -> Tensor:
    """`log(1 + exp(y))` is `max(y, 0) + log1p(exp(-abs(y)))`, which cannot overflow."""
    y = c.pair(pd.ElementwiseMul, x, beta)
    rest = c.emit(pd.Log1p, c.emit(pd.Exp, c.emit(pd.Scale, c.emit(pd.Abs, y), -1.0)))
    smooth = c.pair(pd.ElementwiseDiv, c.emit(pd.ElementwiseAdd, c.emit(pd.Relu, y), rest), beta)
    return c.emit(pd.Where, c.pair(pd.GreaterThan, y, threshold), x, smooth)


@converts("mish")
def _mish(c: Call) -> Tensor:
    smooth = _softplus(c, c["X"], 1, c.get("threshold", float, 20.0))
    return c.emit(pd.ElementwiseMul, c["X"], c.emit(pd.Tanh, smooth))


@converts("hard_shrink")
def _hard_shrink(c: Call) -> Tensor:
    x = c["X"]
    return c.emit(pd.Where, c.pair(pd.LessEqual, c.emit(pd.Abs, x), c.get("threshold", float)), c.like(x, 0), x)


@converts("softshrink")
def _soft_shrink(c: Call) -> Tensor:
    x, limit = c["X"], c.get("lambda", float)
    return c.emit(pd.ElementwiseSub, x, c.pair(pd.ElementwiseMin, c.pair(pd.ElementwiseMax, x, -limit), limit))


@converts("thresholded_relu")
def _thresholded(c: Call) -> Tensor:
    x = c["X"]
    is_kept = c.pair(pd.GreaterThan, x, c.get("threshold", float))
    return c.emit(pd.Where, is_kept, x, c.like(x, c.get("value", float, 0.0)))


CONVERTERS.update(
    {
        "logsigmoid": lambda c: _negated(c, _softplus(c, _negated(c, c["X"]))),
        "softplus": lambda c: _softplus(c, c["X"], c.get("beta", float, 1.0), c.get("threshold", float, 20.0)),
    }
)
