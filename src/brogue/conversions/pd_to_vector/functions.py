"""Elementwise functions on vectors. Those that the C library would do one lane at a time are polynomials here."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import partial
from math import factorial, log, pi, sqrt
from typing import Any, Final

import numpy as np

from brogue.conversions.pd_to_vector.code import ELEMENT_TYPES, Num
from brogue.dialects import arith, math
from brogue.ir.types import F32, I8, I32, bit_width

_ROUNDER: Final = 1.5 * 2**23  # adding it leaves the nearest integer in the low bits
_LOG_2_HIGH: Final = 355 / 512  # so few bits that its multiples are exact
# Abramowitz and Stegun, formula 7.1.26; the error is below 1.5e-7.
_ERFC_SCALE: Final = 0.3275911
_ERFC_SERIES: Final = (0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429)
_TANH_SERIES: Final = (1, -1 / 3, 2 / 15, -17 / 315, 62 / 2835)


def _polynomial(x: Num, coefficients: Sequence[float]) -> Num:
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total.fma(x, coefficient)
    return total


def _scaled_exp(x: Num, scale: Num | int) -> Num:
    """2^(n + scale) e^r, with a small r. The result must not be far below the least normal number."""
    shifted = x.fma(1 / log(2), _ROUNDER)
    n = shifted - _ROUNDER
    r = n.fma(_LOG_2_HIGH - log(2), n.fma(-_LOG_2_HIGH, x))
    # 2^128 is no float, so this is half of the power and the series is doubled.
    half = (shifted.cast(arith.Bitcast, I32) + (scale + 126)).apply(arith.ShLI, 23).cast(arith.Bitcast, F32)
    return _polynomial(r, [2 / factorial(degree) for degree in range(8)]) * half


def _exp(x: Num) -> Num:
    """Down to the least denormal number. Underflow is slow, so what gives zero, as a mask does, is not computed."""
    vanishes, is_negative = x.compare("lt", -150 * log(2)), x.compare("lt", 0)
    scale = is_negative.cast(arith.ExtUI, I32) * 64
    power = _scaled_exp(vanishes.choose(x.like(0), x).at_most(89.0), scale)
    return vanishes.choose(x.like(0), power * is_negative.choose(x.like(2.0**-64), 1))


def _one_plus_exp(x: Num) -> Num:
    return 1 + _scaled_exp(x.at_least(-80.0).at_most(89.0), 0)


def _sigmoid(x: Num) -> Num:
    return 1 / _one_plus_exp(-x)


def _tanh(x: Num) -> Num:
    near_zero = x * _polynomial(x * x, _TANH_SERIES)  # where the other form would cancel
    return x.apply(math.AbsF).compare("lt", 0.3).choose(near_zero, 1 - 2 / _one_plus_exp(x + x))


def _gelu(x: Num) -> Num:
    size = x.apply(math.AbsF) * sqrt(0.5)
    t = 1 / size.fma(_ERFC_SCALE, 1)
    tail = t * _polynomial(t, [each / 2 for each in _ERFC_SERIES]) * _exp(-size * size)
    return x * x.compare("lt", 0).choose(tail, 1 - tail)


def _approximate_gelu(x: Num) -> Num:
    return x * _sigmoid(x * (x * x).fma(0.044715, 1) * (2 * sqrt(2 / pi)))


def _compare(predicate: str, x: Num, y: Num) -> Num:
    return x.compare(predicate, y).cast(arith.ExtUI, I8)


def _cast(x: Num, dtype: np.dtype[Any]) -> Num:
    if dtype.kind == "b":
        return _compare("ne", x, x.like(0))
    old, new = x.type.element_type, ELEMENT_TYPES[dtype]
    if old is new:
        return x
    if x.is_float and bit_width(new) < 32:  # as in Paddle, 200.0 wraps to the i8 -56
        return x.cast(arith.FPToSI, I32).cast(arith.TruncI, new)
    if x.is_float or new is F32:
        return x.cast(arith.FPToSI if x.is_float else arith.SIToFP, new)
    return x.cast(arith.ExtSI if bit_width(new) > bit_width(old) else arith.TruncI, new)


FUNCTIONS: Final[dict[str, Callable[..., Num]]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "fma": Num.fma,
    "max": lambda x, y: x.apply(arith.MaximumF if x.is_float else arith.MaxSI, y),
    "min": lambda x, y: x.apply(arith.MinimumF if x.is_float else arith.MinSI, y),
    "floordiv": lambda x, y: x.apply(arith.FloorDivSI, y),
    "scale": lambda x, factor, bias: x * factor + bias,
    "square": lambda x: x * x,
    "abs": lambda x: x.apply(math.AbsF),
    "relu6": lambda x: x.at_least(0).at_most(6),
    "relu": lambda x: x.at_least(0),
    "leaky_relu": lambda x, slope: x.compare("lt", 0).choose(x * slope, x),
    "hard_sigmoid": lambda x, slope, offset: x.fma(slope, offset).at_least(0).at_most(1),
    "hard_swish": lambda x: x * x.fma(1 / 6, 0.5).at_least(0).at_most(1),
    "swish": lambda x: x / _one_plus_exp(-x),
    "sigmoid": _sigmoid,
    "tanh": _tanh,
    "gelu": _gelu,
    "gelu_tanh": _approximate_gelu,
    "exp": _exp,
    "log": lambda x: x.apply(math.Log),
    "sqrt": lambda x: x.apply(math.Sqrt),
    "rsqrt": lambda x: x.apply(math.Rsqrt),
    "cast": _cast,
    "equal": partial(_compare, "eq"),
    "not_equal": partial(_compare, "ne"),
}
