"""The functions of `chlo` that `math` and `complex` lack. Those that lose digits on the way are computed in `f64`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import comb, factorial, inf, log, nan, pi, prod, sqrt
from typing import Final

from brogue.conversions.complex_to_standard.reals import (
    Parts,
    call,
    choose,
    compare,
    is_infinite,
    is_zero,
    size,
    with_sign,
)
from brogue.conversions.complex_to_standard.transcendental import cosine, logarithm, sine
from brogue.conversions.stablehlo_to_linalg.elements import joined, narrow, parts
from brogue.conversions.tensor_loops.loops import V, count_up
from brogue.dialects import arith, complex
from brogue.ir.operands import as_value
from brogue.ir.types import F64, I64, INDEX

# Lanczos's approximation of the gamma function, for g = 7.
_LANCZOS: Final = (
    0.99999999999980993,
    676.5203681218851,
    -1259.1392167224028,
    771.32342877765313,
    -176.61502916214059,
    12.507343278686905,
    -0.13857109526572012,
    9.9843695780195716e-6,
    1.5056327351493116e-7,
)
# From M. Giles, "Approximating the erfinv function": for the middle and for the tails, in single precision.
_ERF_INV_MIDDLE: Final = (
    *(1.50140941, 0.246640727, -0.00417768164, -0.00125372503, 0.00021858087),
    *(-4.39150654e-06, -3.5233877e-06, 3.43273939e-07, 2.81022636e-08),
)
_ERF_INV_TAILS: Final = (
    *(2.83297682, 1.00167406, 0.00943887047, -0.0076224613, 0.00573950773),
    *(-0.00367342844, 0.00134934322, 0.000100950558, -0.000200214257),
)
_SHIFT: Final = 10  # terms that are summed before an asymptotic series takes over
_MOST_TERMS: Final = float(1 << 20)


def _even_bernoulli(count: int) -> list[float]:
    """B2, B4 and so on."""
    found = [Fraction(1)]
    for n in range(1, 2 * count + 1):
        found.append(-sum(comb(n + 1, k) * found[k] for k in range(n)) / Fraction(n + 1))
    return [float(each) for each in found[2::2]]


def _polynomial(x: V, coefficients: Sequence[float]) -> V:
    """The constant term comes first."""
    total = as_value(coefficients[-1], x.type)
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _is_whole(x: V) -> V:
    return compare("oeq", x, call("floor", x))


def _is_odd(x: V) -> V:
    return compare("oeq", size(arith.RemF(x, 2.0).result), 1.0)


def _log_gamma(x: V) -> V:
    """In the type of `x`, as in XLA: JAX's `igamma` magnifies any difference from that."""
    is_reflected = compare("olt", x, 0.5)
    z = choose(is_reflected, -x, x - 1.0)
    series = as_value(_LANCZOS[0], x.type)
    for k, coefficient in enumerate(_LANCZOS[1:], 1):
        series += coefficient / (z + float(k))
    t = z + 7.5
    log_t = call("log1p", z / 7.5) + log(7.5)
    direct = (z + 0.5 - t / log_t) * log_t + log(2 * pi) / 2 + call("log", series)
    reflected = log(pi) - call("log", size(call("sin", (x - call("roundeven", x)) * pi))) - direct
    return choose(is_infinite(x), inf, choose(is_reflected, reflected, direct))


def _digamma(x: V) -> V:
    is_reflected = compare("ole", x, 0.0)
    z = choose(is_reflected, 1.0 - x, x)
    far = z + float(_SHIFT)
    tail = [0.0, *(number / (2 * k) for k, number in enumerate(_even_bernoulli(8), 1))]
    direct = call("log", far) - 0.5 / far - _polynomial(1.0 / (far * far), tail)
    for k in reversed(range(_SHIFT)):
        direct -= 1.0 / (z + float(k))
    reflected = direct - pi / call("tan", (x - call("roundeven", x)) * pi)
    return choose(is_reflected, choose(_is_whole(x), nan, reflected), direct)


def _zeta(x: V, q: V) -> V:
    """Hurwitz's, by the Euler-Maclaurin formula. A negative `q` takes a term more for each step to zero."""
    extra = choose(compare("olt", q, 0.0) & compare("ogt", q, -_MOST_TERMS), call("ceil", -q), as_value(0.0, F64))
    count = arith.IndexCast.build(arith.FPToSI.build(extra, I64), INDEX) + _SHIFT

    def add_term(k: V, carried: list[V]) -> list[V]:
        return [carried[0] + call("powf", q + arith.SIToFP.build(arith.IndexCast.build(k, I64), F64), -x)]

    head, far = count_up(0, count, [as_value(0.0, F64)], add_term)[0], q + extra + float(_SHIFT)
    power = call("powf", far, -x)
    tail, factor = far / (x - 1.0) + 0.5, x / far
    for k, number in enumerate(_even_bernoulli(12), 1):
        tail += factor * (number / factorial(2 * k))
        factor *= (x + (2.0 * k - 1)) * (x + 2.0 * k) / (far * far)
    total = choose(is_zero(power), head, head + power * tail)
    at_pole = choose(_is_odd(x), nan, as_value(inf, F64))
    below_zero = choose(_is_whole(q), at_pole, choose(compare("ole", q, -_MOST_TERMS), nan, total))
    total = choose(compare("ole", q, 0.0), choose(_is_whole(x), below_zero, as_value(nan, F64)), total)
    return choose(compare("oeq", x, 1.0), inf, choose(compare("olt", x, 1.0), nan, total))


def _polygamma(n: V, x: V) -> V:
    magnitude = call("exp", _log_gamma(n + 1.0)) * _zeta(n + 1.0, x)
    found = choose(is_zero(n), _digamma(x), choose(_is_odd(n), magnitude, -magnitude))
    return choose(_is_whole(n) & compare("oge", n, 0.0), found, as_value(nan, F64))


def _bessel_i1e(x: V) -> V:
    """By the power series up to 20, and by the asymptotic one beyond."""
    a = size(x)
    rising = [1 / (factorial(k) * factorial(k + 1)) for k in range(38)]
    near = _polynomial(a * a * 0.25, rising) * a * 0.5 * call("exp", -a)
    falling = [prod(((2 * j - 1) ** 2 - 4) / (8 * j) for j in range(1, k + 1)) for k in range(28)]
    far = _polynomial(1.0 / a, [float(each) for each in falling]) / (call("sqrt", a) * sqrt(2 * pi))
    return with_sign(choose(compare("ole", a, 20.0), near, far), x)


def _erf_inv(x: V) -> V:
    a = size(x)
    w = -call("log", (1.0 - a) * (a + 1.0))
    middle, tails = _polynomial(w - 2.5, _ERF_INV_MIDDLE), _polynomial(call("sqrt", w) - 3.0, _ERF_INV_TAILS)
    y = choose(compare("olt", w, 5.0), middle, tails) * a
    if x.type is F64:
        y = choose(compare("ogt", w, 16.0), call("sqrt", w + log(2) - call("log", w * pi) * 0.5), y)
        for _ in range(3):  # Halley's steps
            error = choose(compare("olt", a, 0.5), call("erf", y) - a, (1.0 - a) - call("erfc", y))
            step = error * call("exp", y * y) * (sqrt(pi) / 2)
            y -= step / (y * step + 1.0)
    return with_sign(choose(compare("oeq", a, 1.0), inf, y), x)


def _in_double(function: Callable[..., V], *operands: V) -> V:
    return narrow(function(*[narrow(each, F64) for each in operands]), operands[0].type)


def _root(real: V, imaginary: V) -> Parts:
    return parts(complex.Sqrt(joined(real, imaginary)).result)


# The inverse functions follow W. Kahan, "Branch cuts for complex elementary functions".


def _arcsine(z: Parts) -> Parts:
    (a, b), (c, d) = _root(1.0 - z[0], -z[1]), _root(z[0] + 1.0, z[1])
    return call("atan2", z[0], a * c - b * d), call("asinh", a * d - b * c)


def _arccosine(z: Parts) -> Parts:
    (a, b), (c, d) = _root(1.0 - z[0], -z[1]), _root(z[0] + 1.0, z[1])
    return call("atan2", a, c) * 2.0, call("asinh", c * b - d * a)


def _inverse_cosh(z: Parts) -> Parts:
    (a, b), (c, d) = _root(z[0] - 1.0, z[1]), _root(z[0] + 1.0, z[1])
    return call("asinh", a * c + b * d), call("atan2", b, c) * 2.0


def _inverse_tanh(z: Parts) -> Parts:
    x, y = size(z[0]), z[1]
    distance = complex.Abs(joined(1.0 - x, y)).result
    ratio = x / distance / distance * 4.0
    near_pole = (logarithm((x + 1.0, y))[0] - call("log", distance)) * 0.5
    real = choose(is_infinite(ratio), near_pole, call("log1p", ratio) * 0.25)
    imaginary = call("atan2", y, ((1.0 - x) * (x + 1.0) - y * y) * 0.5) * 0.5
    is_far = is_infinite(distance)
    return with_sign(choose(is_far, 0.0, real), z[0]), choose(is_far, with_sign(pi / 2, y), imaginary)


def _turned(function: Callable[[Parts], Parts], z: Parts) -> Parts:
    """`function(iz) / i`, which leads from a circular function to its hyperbolic one, or back."""
    real, imaginary = function((-z[1], z[0]))
    return imaginary, -real


def _on_parts(function: Callable[[Parts], Parts], number: V) -> V:
    return joined(*function(parts(number)))


REAL: Final[dict[str, Callable[..., V]]] = {
    "bessel_i1e": partial(_in_double, _bessel_i1e),
    "digamma": partial(_in_double, _digamma),
    "erf_inv": _erf_inv,
    "lgamma": _log_gamma,
    "polygamma": partial(_in_double, _polygamma),
    "zeta": partial(_in_double, _zeta),
}
COMPLEX: Final[dict[str, Callable[..., V]]] = {
    "acos": partial(_on_parts, _arccosine),
    "acosh": partial(_on_parts, _inverse_cosh),
    "asin": partial(_on_parts, _arcsine),
    "asinh": partial(_on_parts, partial(_turned, _arcsine)),
    "atan": partial(_on_parts, partial(_turned, _inverse_tanh)),
    "atanh": partial(_on_parts, _inverse_tanh),
    "cosh": partial(_on_parts, lambda z: cosine((-z[1], z[0]))),
    "sinh": partial(_on_parts, partial(_turned, sine)),
}
