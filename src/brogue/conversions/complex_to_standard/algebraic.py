"""Products, quotients, magnitudes and roots, which do not overflow or underflow unless their results do."""

from __future__ import annotations

from brogue.conversions.complex_to_standard.reals import (
    Parts,
    Scale,
    V,
    call,
    choose,
    choose_parts,
    compare,
    direction,
    greatest_exponent,
    infinity,
    is_finite,
    is_infinite,
    is_nan,
    is_zero,
    largest,
    power_of_two,
    size,
    with_sign,
)
from brogue.dialects.arith.folding import format_of
from brogue.ir.operands import as_value


def multiply(z: Parts, w: Parts) -> Parts:
    (a, b), (c, d) = z, w
    return a * c - b * d, b * c + a * d


def _times_conjugate(z: Parts, w: Parts) -> Parts:
    (a, b), (c, d) = z, w
    return a * c + b * d, b * c - a * d


def divide_naively(z: Parts, w: Parts) -> Parts:
    real, imaginary = _times_conjugate(z, w)
    norm = w[0] * w[0] + w[1] * w[1]
    return real / norm, imaginary / norm


def _headroom(z: Parts) -> V:
    """A factor that keeps the sum of the parts finite, and their fractions normal."""
    top, digits, most = greatest_exponent(z[0]), format_of(z[0]).precision, largest(*z)
    is_tiny = compare("olt", most, power_of_two(digits - top, most))
    unless_huge = choose(is_tiny, power_of_two(2 * digits, most), as_value(1.0, most.type))
    return choose(compare("ogt", most, power_of_two(top - 1, most)), 0.25, unless_huge)


def _smith(z: Parts, w: Parts) -> Parts:
    """Smith's method, which divides through by the divisor's larger part."""
    is_tall = compare("olt", size(w[0]), size(w[1]))
    a, b = choose_parts(is_tall, (z[1], -z[0]), z)
    c, d = choose_parts(is_tall, (w[1], -w[0]), w)
    ratio = d / c
    divisor = c + d * ratio
    # A ratio that has underflowed may still matter beside a large part of the dividend.
    is_lost = compare("olt", size(ratio), power_of_two(1 - greatest_exponent(ratio), ratio)) & compare(
        "ogt", size(c), 1.0
    )
    a_share, b_share = choose_parts(is_lost, (d * (a / c), d * (b / c)), (a * ratio, b * ratio))
    return (a + b_share) / divisor, (b - a_share) / divisor


def divide(z: Parts, w: Parts) -> Parts:
    """As in C, a division by zero or of an infinity is infinite, and one by an infinity is zero."""
    above, below = _headroom(z), _headroom(w)
    real, imaginary = _smith((z[0] * above, z[1] * above), (w[0] * below, w[1] * below))
    quotient = real * (below / above), imaginary * (below / above)
    endless = infinity(real)
    pole = with_sign(endless, w[0])
    mended = choose_parts(is_zero(w[0]) & is_zero(w[1]), (pole * z[0], pole * z[1]), quotient)
    for unbounded, bounded, factor, (x, y) in (
        (z, w, endless, _times_conjugate(direction(z), w)),
        (w, z, 0.0, _times_conjugate((z[0] * above, z[1] * above), direction(w))),
    ):
        applies = is_infinite(largest(*unbounded)) & is_finite(bounded[0]) & is_finite(bounded[1])
        mended = choose_parts(applies & compare("ogt", largest(*w), 0.0), (x * factor, y * factor), mended)
    return choose_parts(is_nan(real) & is_nan(imaginary), mended, quotient)


def scaled_length(z: Parts) -> tuple[Scale, Parts, V]:
    """A scale, the number times it, and the length of that. An infinite part outweighs a NaN."""
    most = largest(*z)
    scale = Scale(most)
    a, b = scale.applied(z)
    return scale, (a, b), choose(is_infinite(most), most, call("sqrt", a * a + b * b))


def length(z: Parts) -> V:
    scale, _, scaled = scaled_length(z)
    return scaled * scale.factor(-1)


def sign(z: Parts) -> Parts:
    _, (a, b), scaled = scaled_length(choose_parts(is_infinite(largest(*z)), direction(z), z))
    return choose_parts(is_zero(scaled), z, (a / scaled, b / scaled))


def root(z: Parts) -> Parts:
    a, b = z
    scale, (scaled_real, _), scaled = scaled_length(z)
    larger = call("sqrt", (size(scaled_real) + scaled) * 0.5) * scale.factor(-0.5)
    smaller = choose(is_zero(larger), 0.0, size(b) / (larger * 2.0))
    real, imaginary = choose_parts(compare("olt", a, 0.0), (smaller, larger), (larger, smaller))
    return choose_parts(is_infinite(b), (size(b), b), (real, with_sign(imaginary, b)))


def reciprocal_root(z: Parts) -> Parts:
    a, b = root(z)
    radius = length((a, b))
    usual = choose(is_zero(radius), infinity(a), a / radius / radius), -b / radius / radius
    return choose_parts(is_infinite(radius), (0.0, with_sign(0.0, -b)), usual)
