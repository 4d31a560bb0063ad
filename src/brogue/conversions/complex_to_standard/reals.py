"""Short ways to make the tests and choices on floats that the formulas need."""

from __future__ import annotations

from typing import Any

from brogue.dialects import arith, math
from brogue.dialects.arith.folding import format_of
from brogue.ir.attributes import float_from_bits
from brogue.ir.core import Value
from brogue.ir.operands import as_value

V = Value[Any]
Parts = tuple[V, V]
"""The real and the imaginary part of a number."""


def call(name: str, *operands: V) -> V:
    """The result of `math.NAME`."""
    kind: Any = math.DIALECT.op(f"math.{name}")
    return as_value(kind(*operands))


def compare(predicate: str, lhs: V, rhs: V | float) -> V:
    return arith.CmpF(predicate, lhs, rhs).result


def choose(condition: V, chosen: V | float, otherwise: V) -> V:
    return arith.Select(condition, as_value(chosen, otherwise.type), otherwise).result


def choose_parts(condition: V, chosen: tuple[V | float, V | float], otherwise: Parts) -> Parts:
    return choose(condition, chosen[0], otherwise[0]), choose(condition, chosen[1], otherwise[1])


def size(value: V) -> V:
    return call("absf", value)


def with_sign(magnitude: V | float, sign: V) -> V:
    return call("copysign", as_value(magnitude, sign.type), sign)


def _from_bits(bits: int, like: V) -> V:
    return arith.Constant(float_from_bits(bits, like.type), result_types=[like.type]).result


def infinity(like: V) -> V:
    return _from_bits(format_of(like).inf(), like)


def power_of_two(exponent: int, like: V) -> V:
    """It may lie beyond the range of a Python float."""
    return _from_bits(format_of(like).round(False, 1, exponent)[0], like)


def greatest_exponent(like: V) -> int:
    return 1 - format_of(like).min_exponent


def is_zero(value: V) -> V:
    return compare("oeq", value, 0.0)


def is_nan(value: V) -> V:
    return compare("uno", value, value)


def is_infinite(value: V) -> V:
    return compare("oeq", size(value), infinity(value))


def is_finite(value: V) -> V:
    return compare("olt", size(value), infinity(value))


def is_not_finite(value: V) -> V:
    return compare("ueq", size(value), infinity(value))


def largest(*values: V) -> V:
    """The greatest magnitude. A NaN counts only if all are."""
    found = size(values[0])
    for value in values[1:]:
        found = arith.MaxNumF(found, size(value)).result
    return found


def direction(z: Parts) -> Parts:
    """1 for each infinite part and 0 for each other one, with their signs."""
    real, imaginary = (with_sign(choose(is_infinite(part), 1.0, as_value(0.0, part.type)), part) for part in z)
    return real, imaginary


class Scale:
    """A power of two that brings a very large or very small magnitude to where it can be squared, and is else 1."""

    def __init__(self, magnitude: V) -> None:
        top = greatest_exponent(magnitude)
        self.exponent = top * 7 // 20 * 2  # even, so that the factor has an exact root
        self._like = magnitude
        self._is_large = compare("ogt", magnitude, power_of_two(top * 2 // 5, magnitude))
        self._is_small = compare("olt", magnitude, power_of_two(-(top * 2 // 5), magnitude))

    def pick(self, if_large: V | float, if_small: V | float, otherwise: float) -> V:
        usual = as_value(otherwise, self._like.type)
        return choose(self._is_large, if_large, choose(self._is_small, if_small, usual))

    def factor(self, power: float = 1) -> V:
        """The scale to a power."""
        exponent = int(self.exponent * power)
        return self.pick(power_of_two(-exponent, self._like), power_of_two(exponent, self._like), 1.0)

    def applied(self, z: Parts) -> Parts:
        factor = self.factor()
        return z[0] * factor, z[1] * factor
