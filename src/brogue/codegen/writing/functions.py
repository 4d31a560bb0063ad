"""The special functions, as polynomials that work on vectors. The C library would do them one lane at a time.

Each is within a few units in the last place, and right at zeros, infinities and NaN. `f16` and `bf16` go through `f32`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import erf, erfc, exp, expm1, factorial, inf, log, nan, pi, sqrt
from typing import Final, NamedTuple

import numpy as np

from brogue.dialects import arith, math, scf, vector
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, I32, I64, VectorType, element_type_or_self

_CONTRACT: Final = frozenset({"contract"})


class _Format(NamedTuple):
    integer: Type
    fraction_bits: int
    bias: int
    log_2: tuple[float, float]  # the first part has so few bits that its multiples are exact
    exp_degree: int
    log_terms: int

    @property
    def rounder(self) -> float:
        """Adding it leaves the nearest integer in the low bits."""
        return 1.5 * 2.0**self.fraction_bits


_FORMATS: Final[dict[Type, _Format]] = {
    F32: _Format(I32, 23, 127, (355 / 512, log(2) - 355 / 512), 7, 4),
    F64: _Format(I64, 52, 1023, (2977044471 / 2**32, 1.9082149292705877e-10), 13, 10),
}


def _format(x: Value) -> _Format:
    return _FORMATS[element_type_or_self(x.type)]


def _fma(x: Value, factor: ValueLike, addend: ValueLike) -> Value:
    """LLVM fuses these where the CPU can, and calls no library where it cannot."""
    return arith.AddF(arith.MulF(x, factor, _CONTRACT), addend, _CONTRACT).result


def _where(predicate: str, x: Value, bound: ValueLike, chosen: ValueLike, other: Value) -> Value:
    return arith.Select(arith.CmpF(predicate, x, bound), chosen, other).result


def _clamp(x: Value, low: float, high: float) -> Value:
    """It keeps a NaN."""
    x = _where("olt", x, low, low, x)
    return _where("ogt", x, high, high, x)


def _polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    total = as_value(coefficients[-1], x.type)
    for coefficient in reversed(coefficients[:-1]):
        total = _fma(total, x, coefficient)
    return total


def _bits(x: Value) -> Value:
    return arith.Bitcast.build(x, _format(x).integer).result


def _remainder(x: Value, n: Value) -> Value:
    """`x - n log 2`"""
    high, low = _format(x).log_2
    return _fma(n, -low, _fma(n, -high, x))


def _taylor(format: _Format) -> list[float]:
    """The series of `e^r`, from its third term."""
    return [1 / factorial(degree) for degree in range(2, format.exp_degree + 1)]


def _exp_series(r: float) -> float:
    return (expm1(r) - r) / (r * r) if r else 0.5


def _exp(x: Value) -> Value:
    """`2^n e^r`. Since `2^n` may be no normal float, a part of it is applied last.

    Underflow is slow, so what gives zero, as a mask does, is not computed.
    """
    format, type = _format(x), element_type_or_self(x.type)
    vanishes = arith.CmpF("olt", x, -(format.bias + format.fraction_bits) * log(2))
    is_negative = arith.CmpF("olt", x, 0)
    x = arith.Select(
        vanishes, 0, _where("ogt", x, (format.bias + 1.2) * log(2), (format.bias + 1.2) * log(2), x)
    ).result

    def by_sign(negative: float, positive: float) -> Value:
        return arith.Select(is_negative, negative, positive, result_types=[x.type]).result

    rounder = by_sign(format.rounder + format.bias + 64, format.rounder + format.bias - 1)
    shifted = _fma(x, 1 / log(2), rounder)
    r = _remainder(x, shifted - rounder)
    series = _fit(_exp_series, -0.35, 0.35, 4) if type is F32 else _taylor(format)
    power = arith.Bitcast.build(_bits(shifted) << format.fraction_bits, type)
    return arith.Select(vanishes, 0, _polynomial(r, [1, 1, *series]) * power * by_sign(2.0**-64, 2)).result


def _small_expm1(x: Value) -> Value:
    format = _format(x)
    shifted = _fma(x, 1 / log(2), format.rounder + format.bias)
    r = _remainder(x, shifted - (format.rounder + format.bias))
    power = arith.Bitcast.build(_bits(shifted) << format.fraction_bits, element_type_or_self(x.type)).result
    return _fma(power, _fma(r * r, _polynomial(r, _taylor(format)), r), power - 1)


def _expm1(x: Value) -> Value:
    return _where("oeq", x, 0, x, _where("ogt", x, 40, _exp(x), _small_expm1(_clamp(x, -40, 40))))


def _tanh(x: Value) -> Value:
    size = math.AbsF(x).result
    grown = _small_expm1(_where("ogt", size, 20, 20, size) * 2)
    return math.CopySign(grown / (grown + 2), x).result


def _log(x: Value, terms: int = 0) -> Value:
    """`x` is `2^n (1 + f)` with `1 + f` near 1, and the logarithm of that is `2 atanh(f / (2 + f))`."""
    format, type = _format(x), element_type_or_self(x.type)
    least, digits = 2.0 ** (1 - format.bias), format.fraction_bits
    bits = _bits(_where("olt", x, least, x * 2.0**digits, x))
    exponent = (bits - _bits(as_value(sqrt(0.5), x.type))) >> digits
    f = arith.Bitcast.build(bits - (exponent << digits), type) - 1
    n = arith.SIToFP.build(exponent if type is F32 else arith.TruncI.build(exponent, I32), type).result
    n = _where("olt", x, least, n - digits, n)
    s = f / (f + 2)
    series = _polynomial(s * s, [2 / (2 * at + 3) for at in range(terms or format.log_terms)]) * (s * s)
    result = _fma(n, format.log_2[0], _fma(n, format.log_2[1], _fma(s, series - f, f)))
    return _where("ult", x, 0, nan, _where("oeq", x, 0, -inf, _where("oeq", x, inf, inf, result)))


def _log1p(x: Value) -> Value:
    """The quotient makes up for the rounding of `1 + x`."""
    whole = x + 1
    return _where("oeq", whole, 1, x, _where("oeq", x, inf, x, _log(whole) * (x / (whole - 1))))


def _in_f64(function: Callable[..., Value], *operands: Value) -> Value:
    return arith.TruncF.build(function(*(arith.ExtF.build(each, F64).result for each in operands)), F32).result


def _exp_of(exponent: Callable[..., Value], *operands: Value) -> Value:
    """The exponent needs more digits than the result, so it is computed in `f64`."""
    wide = _clamp(exponent(*(arith.ExtF.build(each, F64).result for each in operands)), -200, 200)
    high = arith.TruncF.build(wide, F32).result
    return _exp(high) * (arith.TruncF.build(wide - arith.ExtF.build(high, F64), F32) + 1)


def _power(x: Value, y: Value) -> Value:
    size = math.AbsF(x).result
    result = _where("oeq", y, 0, 1, _where("oeq", size, 1, 1, _exp_of(lambda x, y: y * _log(x, 6), size, y)))
    is_whole = arith.CmpF("oeq", math.Floor(y), y)
    is_odd = is_whole & arith.CmpF("one", math.Floor(y * 0.5) * 2, y)
    is_defined = is_whole | arith.CmpF("uge", x, 0) | arith.CmpF("oeq", x, -inf)
    signed = arith.Select(is_odd, math.CopySign(result, x), result)
    return arith.Select(is_defined, _where("uno", y, y, _where("oeq", x, 1, 1, y), signed.result), nan).result


@cache
def _fit(function: Callable[[float], float], low: float, high: float, degree: int) -> list[float]:
    """The polynomial that meets the function at Chebyshev's points, which is nearly the best."""
    series = np.polynomial.Chebyshev.interpolate(np.vectorize(function), degree, [low, high])
    return [float(each) for each in series.convert(kind=np.polynomial.Polynomial).coef]


def _erf_over_x(square: float) -> float:
    return erf(sqrt(square)) / sqrt(square)


def _scaled_erfc(t: float) -> float:
    """Of the `x` for which `t + 1/2` is `2 / (2 + x)`. It is smooth all the way to infinity."""
    x = 2 / (t + 0.5) - 2
    return erfc(x) * exp(x * x) / (t + 0.5)


def _tail(size: Value) -> Value:
    """`erfc` of a number that is not negative. The square is taken in two parts, of which the first is exact."""
    size = _where("ogt", size, 10.5, 10.5, size)
    high = arith.Bitcast.build(_bits(size) & -4096, F32).result
    low = (high - size) * (high + size)
    t = 2 / (size + 2)
    scaled = _polynomial(t - 0.5, _fit(_scaled_erfc, -0.34, 0.5, 10)) * t
    return scaled * _polynomial(low, [1, 1, 1 / 2, 1 / 6, 1 / 24]) * _exp(-(high * high))


def _erf(x: Value) -> Value:
    size = math.AbsF(x).result
    far = _where("ogt", size, 4, 4, size)
    t = 2 / (far + 2)
    tail = _polynomial(t - 0.5, _fit(_scaled_erfc, -0.17, 0.17, 5)) * t * (_small_expm1(-(far * far)) + 1)
    return _where("olt", size, 1, x * _polynomial(x * x, _fit(_erf_over_x, 0, 1, 6)), math.CopySign(1 - tail, x).result)


def _erfc(x: Value) -> Value:
    tail = _tail(math.AbsF(x).result)
    return _where("olt", x, 0, 2 - tail, tail)


def _sine(quarters: int, x: Value) -> Value:
    """Of `x` plus so many quarters of a turn. It is reduced in `f64`; a huge one needs the C library's many digits."""
    is_huge = arith.CmpF("ogt", math.AbsF(x), 2.0**20).result
    branch = scf.If.build(
        vector.Reduction.build("or", is_huge) if isinstance(x.type, VectorType) else is_huge, [x.type]
    )
    with branch.then_region:
        scf.Yield([math.Cos(x) if quarters else math.Sin(x)])
    with branch.else_region:
        rounder = _FORMATS[F32].rounder
        shifted = _fma(x, 2 / pi, rounder)
        n, wide = (arith.ExtF.build(each, F64).result for each in (shifted - rounder, x))
        high = 1686629713 / 2**30  # of pi / 2
        r = arith.TruncF.build(_fma(n, -6.077100506506192e-11, _fma(n, -high, wide)), F32).result
        square, turn = r * r, _bits(shifted) + quarters
        sine = r * _polynomial(square, [(-1) ** at / factorial(2 * at + 1) for at in range(6)])
        cosine = _polynomial(square, [(-1) ** at / factorial(2 * at) for at in range(6)])
        value = arith.Select(arith.CmpI("eq", turn & 1, 0), sine, cosine).result
        result = arith.Bitcast.build(_bits(value) ^ ((turn & 2) << 30), F32).result
        scf.Yield([result if quarters else _where("oeq", x, 0, x, result)])
    return branch.result


def _atan_over_x(square: float) -> float:
    return float(np.arctan(sqrt(square))) / sqrt(square)


def _atan2(y: Value, x: Value) -> Value:
    across, up = math.AbsF(x).result, math.AbsF(y).result
    ratio = _where("ogt", up, across, across, up) / _where("ogt", up, across, up, across)
    ratio = _where("oeq", up, across, _where("oeq", up, 0, 0, as_value(1, x.type)), ratio)
    angle = ratio * _polynomial(ratio * ratio, _fit(_atan_over_x, 0, 1, 9))
    angle = _where("ogt", up, across, pi / 2 - angle, angle)
    return math.CopySign(arith.Select(arith.CmpI("slt", _bits(x), 0), pi - angle, angle), y).result


def _minimum(x: Value, y: Value) -> Value:
    """Each choice is one instruction on x86. They differ only for a NaN or two zeros, and `or` keeps NaN and -0."""
    either = _bits(_where("olt", x, y, x, y)) | _bits(_where("olt", y, x, y, x))
    return arith.Bitcast.build(either, element_type_or_self(x.type)).result


EXTREMES: Final[dict[str, Callable[..., Value]]] = {
    "arith.minimumf": _minimum,
    "arith.maximumf": lambda x, y: -_minimum(-x, -y),
}
_FOR_ALL: Final[dict[str, Callable[..., Value]]] = {
    "math.exp": _exp,
    "math.expm1": _expm1,
    "math.tanh": _tanh,
    "math.log": _log,
    "math.log1p": _log1p,
}
FUNCTIONS: Final[dict[str, Callable[..., Value]]] = {
    **_FOR_ALL,
    "math.exp2": partial(_in_f64, lambda x: _exp(x * log(2))),
    "math.log2": partial(_in_f64, lambda x: _log(x) * (1 / log(2))),
    "math.log10": partial(_in_f64, lambda x: _log(x) * (1 / log(10))),
    "math.cbrt": partial(_in_f64, lambda x: math.CopySign(_exp(_log(math.AbsF(x).result) * (1 / 3)), x).result),
    "math.powf": _power,
    "math.erf": _erf,
    "math.erfc": _erfc,
    "math.sin": partial(_sine, 0),
    "math.cos": partial(_sine, 1),
    "math.tan": lambda x: _sine(0, x) / _sine(1, x),
    "math.atan": lambda x: _atan2(x, as_value(1, x.type)),
    "math.atan2": _atan2,
}


def special_function(name: str, type: Type) -> Callable[..., Value] | None:
    if name in EXTREMES:
        return EXTREMES[name] if type in _FORMATS else None
    if name not in FUNCTIONS:
        return None
    if type is F64:
        return _FOR_ALL.get(name)
    if type is F32:
        return FUNCTIONS[name]

    def through_f32(*operands: Value) -> Value:
        return arith.TruncF.build(FUNCTIONS[name](*(arith.ExtF.build(x, F32).result for x in operands)), type).result

    return through_f32
