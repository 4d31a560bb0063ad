"""Ops that work element by element."""

from __future__ import annotations

from functools import partial, reduce
from math import inf
from typing import Any

from brogue.dialects import pd
from brogue.dialects.pd.constants import array_of
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts, same
from brogue.ir.attributes import FloatAttr
from brogue.ir.types import F16, F32, F64, I1, I64, FloatType, IntegerType, bit_width


def _is_float(x: Tensor) -> bool:
    return isinstance(x.type.element_type, FloatType)


def _as_floats(c: Call, x: Tensor) -> Tensor:
    return x if _is_float(x) else c.cast(x, F32)


def _clip(c: Call, low: str, high: str) -> Tensor:
    x, type = c["X"], c["X"].type.element_type
    return c.emit(pd.ElementwiseMin, c.emit(pd.ElementwiseMax, x, c.scalar(low, type)), c.scalar(high, type))


def _reciprocal(c: Call, x: Tensor) -> Tensor:
    return c.emit(pd.ElementwiseDiv, c.like(x, 1), x)


def _magnitude(c: Call) -> Tensor:
    return c.emit(pd.Abs, _as_floats(c, c["X"]))


CONVERTERS.update(
    {
        "assign": lambda c: c["X"],
        "atan2": lambda c: c.emit(pd.Atan2, c["X1"], c["X2"]),
        "brelu": lambda c: _clip(c, "t_min", "t_max"),
        "cast": lambda c: c.cast(c["X"], c.dtype("out_dtype")),
        "clip": lambda c: _clip(c, "min", "max"),
        "gelu": lambda c: c.emit(pd.Gelu, c["X"], c.get("approximate", bool, False)),
        "hard_sigmoid": lambda c: c.emit(pd.HardSigmoid, c["X"], c.get("slope", float), c.get("offset", float)),
        "isfinite_v2": lambda c: c.pair(pd.LessThan, _magnitude(c), inf),
        "isinf_v2": lambda c: c.pair(pd.Equal, _magnitude(c), inf),
        "isnan_v2": lambda c: c.emit(pd.NotEqual, c["X"], c["X"]),
        "leaky_relu": lambda c: c.emit(pd.LeakyRelu, c["X"], c.get("alpha", float)),
        "logical_not": lambda c: c.pair(pd.Equal, c["X"], 0),
        "masked_fill": lambda c: c.emit(pd.Where, c["Mask"], c.cast(c["Value"], c["X"].type.element_type), c["X"]),
        "reciprocal": lambda c: _reciprocal(c, _as_floats(c, c["X"])),
        "rsqrt": lambda c: _reciprocal(c, c.emit(pd.Sqrt, _as_floats(c, c["X"]))),
        "silu": lambda c: c.emit(pd.Swish, c["X"]),
        "softsign": lambda c: c.emit(pd.ElementwiseDiv, c["X"], c.emit(pd.Scale, _magnitude(c), 1.0, 1.0)),
        "square": lambda c: c.emit(pd.ElementwiseMul, c["X"], c["X"]),
        "stanh": lambda c: c.emit(
            pd.Scale, c.emit(pd.Tanh, c.emit(pd.Scale, c["X"], c.get("scale_a", float))), c.get("scale_b", float)
        ),
        "sum": lambda c: reduce(partial(c.emit, pd.ElementwiseAdd), c.tensors("X")),
        "tanh_shrink": lambda c: c.emit(pd.ElementwiseSub, c["X"], c.emit(pd.Tanh, c["X"])),
        "where": lambda c: c.emit(pd.Where, c["Condition"], c["X"], c["Y"]),
    }
)

_FIXED_PARAMETERS = {"relu6": {"threshold": 6.0}, "hard_swish": {"threshold": 6.0, "scale": 6.0, "offset": 3.0}}


@converts("abs exp hard_swish log relu relu6 sigmoid sqrt swish tanh erf expm1 log1p log2 log10")
@converts("sin cos tan asin acos atan sinh cosh asinh acosh atanh erfinv lgamma digamma")
def _unary(c: Call) -> Tensor:
    for name, value in _FIXED_PARAMETERS.get(c.kind, {}).items():
        if c.get(name, float, value) != value:
            raise c.unsupported(name)
    if c.kind == "swish" and c.get("beta", float, 1.0) != 1:
        raise c.unsupported("beta")
    return c.emit(same(c), c["X"] if c.kind == "abs" else _as_floats(c, c["X"]))


@converts("floor ceil trunc round")
def _rounding(c: Call) -> Tensor:
    x, decimals = c["X"], c.get("decimals", int, 0)
    if not decimals:
        return c.emit(same(c), x) if _is_float(x) else x
    if abs(decimals) > 30:
        raise c.unsupported("decimals")
    there, back = (pd.ElementwiseMul, pd.ElementwiseDiv)[:: 1 if decimals > 0 else -1]
    return c.pair(back, c.emit(pd.Round, c.pair(there, x, 10.0 ** abs(decimals))), 10.0 ** abs(decimals))


@converts("equal not_equal less_than less_equal greater_than greater_equal bitwise_and bitwise_or bitwise_xor copysign")
@converts(" ".join(f"elementwise_{each}" for each in "add sub mul div floordiv mod max min".split()))
def _binary(c: Call) -> Tensor:
    x, y = c["X"], c["Y"]
    if c.kind == "elementwise_div":
        x, y = _as_floats(c, x), _as_floats(c, y)
    axis = c.get("axis", int, -1)
    return c.emit(same(c), x, y, -1 if x.type.rank == y.type.rank else axis)


@converts("logical_and logical_or logical_xor")
def _logical(c: Call) -> Tensor:
    c.ignore("axis")
    cls: Any = pd.DIALECT.op(f"pd.{c.kind.replace('logical', 'bitwise')}")
    return c.emit(cls, c.cast(c["X"], I1), c.cast(c["Y"], I1))


@converts("bitwise_left_shift bitwise_right_shift")
def _shift(c: Call) -> Tensor:
    type = c["X"].type.element_type
    bits = type if c.get("is_arithmetic", bool, True) else IntegerType(bit_width(type), "unsigned")
    return c.cast(c.emit(same(c), c.cast(c["X"], bits), c.cast(c["Y"], bits)), type)


def _tolerance(c: Call, slot: str) -> Tensor:
    """An operand, or else the text of a number."""
    text = c.get(slot.lower(), str, "")
    try:
        return c.scalar(slot, F64) if c.has(slot) else c.constant(float(text), F64)
    except ValueError:
        raise c.unsupported(slot.lower()) from None


@converts("isclose")
def _is_close(c: Call) -> Tensor:
    x, y = c.cast(c["Input"], F64), c.cast(c["Other"], F64)
    relative, absolute = (_tolerance(c, name) for name in ("Rtol", "Atol"))
    limit = c.emit(pd.ElementwiseAdd, c.emit(pd.ElementwiseMul, c.emit(pd.Abs, y), relative), absolute)
    distance = c.emit(pd.Abs, c.emit(pd.ElementwiseSub, x, y))
    is_near = c.emit(pd.BitwiseAnd, c.emit(pd.LessEqual, distance, limit), c.pair(pd.LessThan, distance, inf))
    is_same = c.emit(pd.Equal, x, y)
    if c.get("equal_nan", bool, False):
        both = c.emit(pd.BitwiseAnd, c.emit(pd.NotEqual, x, x), c.emit(pd.NotEqual, y, y))
        is_same = c.emit(pd.BitwiseOr, is_same, both)
    return c.emit(pd.BitwiseOr, is_near, is_same)


@converts("bitwise_not")
def _invert(c: Call) -> Tensor:
    x = c["X"]
    return c.pair(pd.BitwiseXor, x, c.cast(c.constant(-1, I64), x.type.element_type))


@converts("elementwise_fmax elementwise_fmin")
def _extreme_number(c: Call) -> Tensor:
    """A NaN loses to a number."""
    x, y = c["X"], c["Y"]
    c.ignore("axis")
    wins = c.emit(pd.GreaterThan if c.kind.endswith("max") else pd.LessThan, x, y)
    return c.emit(pd.Where, c.emit(pd.BitwiseOr, wins, c.emit(pd.NotEqual, y, y)), x, y)


@converts("pow elementwise_pow")
def _power(c: Call) -> Tensor:
    x = c["X"]
    y = c.scalar("factor", x.type.element_type) if c.kind == "pow" else c["Y"]
    known, axis = array_of(y), c.get("axis", int, -1)
    exponent = known.item() if known is not None and known.size == 1 and known.ndim <= x.type.rank else 0
    if abs(exponent) not in (0.5, 1, 2, 3, 4) or (exponent < 0 and not _is_float(x)):
        return c.emit(pd.ElementwisePow, x, y, -1 if x.type.rank == y.type.rank else axis)
    x = c.emit(pd.Abs, c.emit(pd.Sqrt, x)) if abs(exponent) == 0.5 else x  # the root of -0 has a sign
    result = x = x if exponent > 0 else _reciprocal(c, x)  # first, or the power might overflow on its way
    for _ in range(int(abs(exponent)) - 1):
        result = c.emit(pd.ElementwiseMul, result, x)
    return result


@converts("logit")
def _logit(c: Call) -> Tensor:
    x, margin = c["X"], c.get("eps", float, 0.0)
    if margin:
        x = c.pair(pd.ElementwiseMin, c.pair(pd.ElementwiseMax, x, margin), 1 - margin)
    return c.emit(pd.Log, c.emit(pd.ElementwiseDiv, x, c.emit(pd.Scale, x, -1.0, 1.0)))


@converts("sign")
def _sign(c: Call) -> Tensor:
    x = c["X"]
    above, below = (c.cast(c.pair(cls, x, 0), x.type.element_type) for cls in (pd.GreaterThan, pd.LessThan))
    return c.emit(pd.ElementwiseSub, above, below)


@converts("elementwise_heaviside")
def _heaviside(c: Call) -> Tensor:
    x = c["X"]
    c.ignore("axis")
    return c.emit(pd.Where, c.pair(pd.Equal, x, 0), c["Y"], c.cast(c.pair(pd.GreaterThan, x, 0), x.type.element_type))


@converts("lerp")
def _lerp(c: Call) -> Tensor:
    step = c.emit(pd.ElementwiseMul, c["Weight"], c.emit(pd.ElementwiseSub, c["Y"], c["X"]))
    return c.emit(pd.ElementwiseAdd, c["X"], step)


@converts("scale")
def _scale(c: Call) -> Tensor:
    x, type = c["X"], c["X"].type.element_type
    steps = [("scale", pd.ElementwiseMul), ("bias", pd.ElementwiseAdd)][
        :: 1 if c.get("bias_after_scale", bool, True) else -1
    ]
    if c.is_known("scale") and c.is_known("bias"):
        scale, bias = c.get("scale", float, 1.0), c.get("bias", float, 0.0)
        fits = all(FloatAttr(each, F32).value == each and (_is_float(x) or each % 1 == 0) for each in (scale, bias))
        if fits or type in (F16, F32):
            if steps[0][0] == "bias":
                x, bias = c.emit(pd.Scale, x, 1.0, bias), 0.0
            return c.emit(pd.Scale, x, scale, bias)
    for name, cls in steps:
        x = c.emit(cls, x, c.scalar(name, type)) if c.has(name) else x
    return x


@converts("dropout")
def _dropout(c: Call) -> Tensor:
    c.require_inference()
    mode = c.get("dropout_implementation", str, "downgrade_in_infer")
    return c.emit(pd.Dropout, c["X"], c.get("dropout_prob", float), mode)
