"""Exponentials, logarithms and the functions of angles, with the values that C gives at infinities, NaNs and zeros."""

from __future__ import annotations

from math import log

from brogue.conversions.complex_to_standard.algebraic import divide, multiply, root, scaled_length
from brogue.conversions.complex_to_standard.reals import (
    Parts,
    Scale,
    V,
    call,
    choose,
    choose_parts,
    compare,
    infinity,
    is_infinite,
    is_nan,
    is_not_finite,
    is_zero,
    largest,
    size,
    with_sign,
)
from brogue.dialects import arith
from brogue.dialects.arith.folding import format_of


def _times_huge(factor: V, quarter: V, share: float = 1.0) -> V:
    """`factor * quarter**4 * share`, which may be finite although the power is not."""
    return factor * quarter * share * quarter * quarter * quarter


def exponential(z: Parts) -> Parts:
    a, b = z
    radius, quarter, cosine, sine = call("exp", a), call("exp", a * 0.25), call("cos", b), call("sin", b)
    huge = _times_huge(cosine, quarter), _times_huge(sine, quarter)
    real, imaginary = choose_parts(is_infinite(radius), huge, (radius * cosine, radius * sine))
    has_no_angle = is_infinite(a) & is_not_finite(b)
    real = choose(has_no_angle, radius, real)
    imaginary = choose(has_no_angle & is_zero(radius), 0.0, imaginary)
    return real, choose(is_zero(b), b, imaginary)


def exponential_minus_one(z: Parts) -> Parts:
    a, b = z
    real, imaginary = exponential(z)
    half_sine = call("sin", b * 0.5)
    near_zero = call("expm1", a) * call("cos", b) - half_sine * half_sine * 2.0
    return choose(compare("olt", size(a), 1.0), near_zero, real - 1.0), imaginary


def _log_of_length(z: Parts) -> V:
    scale, _, scaled = scaled_length(z)
    shift = scale.exponent * log(2)
    usual = call("log", scaled) + scale.pick(shift, -shift, 0.0)
    # Near the unit circle, the length itself has lost the digits that its logarithm needs.
    most, least = largest(*z), arith.MinimumF(size(z[0]), size(z[1])).result
    near_one = call("log1p", (most - 1.0) * (most + 1.0) + least * least) * 0.5
    return choose(compare("ogt", most, 0.5) & compare("olt", most, 2.0), near_one, usual)


def angle(z: Parts) -> V:
    return call("atan2", z[1], z[0])


def logarithm(z: Parts) -> Parts:
    return _log_of_length(z), angle(z)


def logarithm_of_one_plus(z: Parts) -> Parts:
    a, b = z
    real, imaginary = logarithm((a + 1.0, b))
    near_zero = call("log1p", a * (a + 2.0) + b * b) * 0.5
    return choose(compare("olt", largest(a, b), 0.5), near_zero, real), imaginary


def _hyperbolic(z: Parts, is_sine: bool) -> Parts:
    """`sinh(z)` or `cosh(z)`."""
    x, y = z
    quarter, unit = call("exp", size(x) * 0.25), with_sign(1.0, x)

    def times(factor: V, is_odd: bool) -> V:
        growth, signed = (call("sinh", x), factor * unit) if is_odd else (call("cosh", x), factor)
        product = choose(is_infinite(growth), _times_huge(signed, quarter, 0.5), growth * factor)
        product = choose(is_zero(factor), signed, product)
        return choose(is_zero(growth) & is_nan(factor), growth, product)

    real = choose(is_infinite(x) & is_not_finite(y), infinity(x), times(call("cos", y), is_sine))
    return real, times(call("sin", y), not is_sine)


def hyperbolic_tangent(z: Parts) -> Parts:
    """By Kahan's formula."""
    x, y = z
    tangent, sinh = call("tan", y), call("sinh", x)
    secant_squared = tangent * tangent + 1.0
    divisor = secant_squared * sinh * sinh + 1.0
    usual = secant_squared * call("cosh", x) * sinh / divisor, tangent / divisor
    decay = call("exp", -size(x))
    remainder = choose(is_infinite(x) & is_not_finite(y), 0.0, tangent / secant_squared * 4.0 * decay * decay)
    is_saturated = compare("ogt", size(x), format_of(x).precision * log(2) / 2 + 2)
    is_saturated &= is_infinite(x) | compare("ord", tangent, tangent)
    real, imaginary = choose_parts(is_saturated, (with_sign(1.0, x), remainder), usual)
    return choose(is_zero(x), x, real), choose(is_zero(y), y, imaginary)


def _times_i(z: Parts) -> Parts:
    return -z[1], z[0]


def _over_i(z: Parts) -> Parts:
    return z[1], -z[0]


def sine(z: Parts) -> Parts:
    return _over_i(_hyperbolic(_times_i(z), is_sine=True))


def cosine(z: Parts) -> Parts:
    return _hyperbolic(_times_i(z), is_sine=False)


def tangent(z: Parts) -> Parts:
    return _over_i(hyperbolic_tangent(_times_i(z)))


def power(z: Parts, w: Parts) -> Parts:
    """In `w * log(z)` a zero outweighs an infinity or a NaN, so `z**0` and `1**w` are 1, and `0**2` is 0."""

    def times(x: V, y: V) -> V:
        product = x * y
        return choose(is_nan(product) & (is_zero(x) | is_zero(y)), 0.0, product)

    (a, b), (c, d) = logarithm(z), w
    return exponential((times(a, c) - times(b, d), times(b, c) + times(a, d)))


def arctangent(y: Parts, x: Parts) -> Parts:
    on_real_line = angle((x[0], y[0])), 0.0
    is_real = is_zero(x[1]) & is_zero(y[1])
    scale = Scale(largest(*x, *y))
    x, y = scale.applied(x), scale.applied(y)
    (a, b), (c, d) = multiply(x, x), multiply(y, y)
    turned = divide((x[0] - y[1], x[1] + y[0]), root((a + c, b + d)))
    return choose_parts(is_real, on_real_line, _over_i(logarithm(turned)))
