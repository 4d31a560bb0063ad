"""Elementwise functions on vectors. Those that the C library would do one lane at a time are polynomials here."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import partial
from math import factorial, log, pi, sqrt
from typing import Any, Final

import numpy as np

from brogue.conversions.pd_to_vector.arithmetic import (
    ELEMENT_TYPES,
    at_least,
    at_most,
    clamp,
    compare,
    fma,
    is_float,
)
from brogue.dialects import arith, math
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.types import F32, I8, I32, bit_width

_ROUNDER: Final = 1.5 * 2**23  # adding it leaves the nearest integer in the low bits
_LOG_2_HIGH: Final = 355 / 512  # so few bits that its multiples are exact
# Abramowitz and Stegun, formula 7.1.26; the error is below 1.5e-7.
_ERFC_SCALE: Final = 0.3275911
_ERFC_SERIES: Final = (0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429)
_TANH_SERIES: Final = (1, -1 / 3, 2 / 15, -17 / 315, 62 / 2835)


def _polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    total = as_value(coefficients[-1], x.type)
    for coefficient in reversed(coefficients[:-1]):
        total = fma(total, x, coefficient)
    return total


def _scaled_exp(x: Value, scale: Value | int) -> Value:
    """2^(n + scale) e^r, with a small r. The result must not be far below the least normal number."""
    shifted = fma(x, 1 / log(2), _ROUNDER)
    n = shifted - _ROUNDER
    r = fma(n, _LOG_2_HIGH - log(2), fma(n, -_LOG_2_HIGH, x))
    # 2^128 is no float, so this is half of the power and the series is doubled.
    half = arith.Bitcast.build((arith.Bitcast.build(shifted, I32) + (scale + 126)) << 23, F32)
    return _polynomial(r, [2 / factorial(degree) for degree in range(8)]) * half


def _exp(x: Value) -> Value:
    """Down to the least denormal number. Underflow is slow, so what gives zero, as a mask does, is not computed."""
    vanishes, is_negative = compare("lt", x, -150 * log(2)), compare("lt", x, 0)
    scale = arith.ExtUI.build(is_negative, I32) * 64
    power = _scaled_exp(at_most(arith.Select(vanishes, 0, x).result, 89.0), scale)
    return arith.Select(vanishes, 0, power * arith.Select(is_negative, 2.0**-64, 1, result_types=[x.type])).result


def _one_plus_exp(x: Value) -> Value:
    return 1 + _scaled_exp(clamp(x, -80.0, 89.0), 0)


def _sigmoid(x: Value) -> Value:
    return 1 / _one_plus_exp(-x)


def _tanh(x: Value) -> Value:
    near_zero = x * _polynomial(x * x, _TANH_SERIES)  # where the other form would cancel
    return arith.Select(arith.CmpF("olt", math.AbsF(x), 0.3), near_zero, 1 - 2 / _one_plus_exp(x + x)).result


def _gelu(x: Value) -> Value:
    size = math.AbsF(x) * sqrt(0.5)
    t = 1 / fma(size, _ERFC_SCALE, 1)
    tail = t * _polynomial(t, [each / 2 for each in _ERFC_SERIES]) * _exp(-size * size)
    return x * arith.Select(compare("lt", x, 0), tail, 1 - tail)


def _approximate_gelu(x: Value) -> Value:
    return x * _sigmoid(x * fma(x * x, 0.044715, 1) * (2 * sqrt(2 / pi)))


def _scale(x: Value, factor: float, bias: float) -> Value:
    if not is_float(x):
        return x * int(factor) + int(bias)
    scaled = x if factor == 1 else x * factor
    return scaled + bias if bias else scaled


def _compare(predicate: str, x: Value, y: Value | float) -> ValueLike:
    return arith.ExtUI.build(compare(predicate, x, y), I8)


def _cast(x: Value, dtype: np.dtype[Any]) -> ValueLike:
    if dtype.kind == "b":
        return _compare("ne", x, 0)
    old, new = x.type.element_type, ELEMENT_TYPES[dtype]
    if old is new:
        return x
    if is_float(x) and bit_width(new) < 32:  # as in Paddle, 200.0 wraps to the i8 -56
        return arith.TruncI.build(arith.FPToSI.build(x, I32), new)
    if is_float(x) or new is F32:
        return (arith.FPToSI if is_float(x) else arith.SIToFP).build(x, new)
    return (arith.ExtSI if bit_width(new) > bit_width(old) else arith.TruncI).build(x, new)


FUNCTIONS: Final[dict[str, Callable[..., ValueLike]]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "fma": fma,
    "max": lambda x, y: arith.MaximumF(x, y) if is_float(x) else arith.MaxSI(x, y),
    "min": lambda x, y: arith.MinimumF(x, y) if is_float(x) else arith.MinSI(x, y),
    "floordiv": operator.floordiv,
    "scale": _scale,
    "square": lambda x: x * x,
    "abs": math.AbsF,
    "relu6": lambda x: clamp(x, 0, 6),
    "relu": lambda x: at_least(x, 0),
    "leaky_relu": lambda x, slope: arith.Select(compare("lt", x, 0), x * slope, x),
    "hard_sigmoid": lambda x, slope, offset: clamp(fma(x, slope, offset), 0, 1),
    "hard_swish": lambda x: x * clamp(fma(x, 1 / 6, 0.5), 0, 1),
    "swish": lambda x: x / _one_plus_exp(-x),
    "sigmoid": _sigmoid,
    "tanh": _tanh,
    "gelu": _gelu,
    "gelu_tanh": _approximate_gelu,
    "exp": _exp,
    "log": math.Log,
    "sqrt": math.Sqrt,
    "rsqrt": math.Rsqrt,
    "cast": _cast,
    "equal": partial(_compare, "eq"),
    "not_equal": partial(_compare, "ne"),
}
