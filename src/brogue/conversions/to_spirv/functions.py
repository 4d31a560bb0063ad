"""The transcendental functions of math. Vulkan has them for `f32` at most, and as accurate as the device makes them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.conversions.to_spirv.builder import V
from brogue.conversions.to_spirv.floats import INFINITY, NAN, copy_sign, has_sign
from brogue.conversions.to_spirv.lowering import Lowering, by_lanes
from brogue.ir.types import F16, F32, F64

_Rule = Callable[..., Any]
# Where a difference would cancel, a Taylor series takes over: these many terms reach the precision of `f32`.
_TERMS: Final = range(12)


def _in_f32(name: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        @by_lanes(f"math.{name}")
        def widened(b: Lowering, *values: V) -> Any:
            if values[0].type is F64:
                raise b.refuse("Vulkan has this function for 'f32' and 'f16' only")
            if values[0].type is F32:
                return rule(b, *values)
            found = rule(b, *[b.emit("FConvert", value, type=F32) for value in values])
            if isinstance(found, tuple):
                return tuple(b.emit("FConvert", each, type=F16) for each in found)
            return b.emit("FConvert", found, type=F16)

        return rule

    return register


for _name in "Sin Cos Tan Asin Acos Atan Cosh Acosh Exp Exp2 Log Log2".split():
    _in_f32(_name.lower())(lambda b, x, name=_name: b.emit(f"GL.{name}", x))
_in_f32("sincos")(lambda b, x: (b.emit("GL.Sin", x), b.emit("GL.Cos", x)))
_in_f32("log10")(lambda b, x: b.emit("FMul", b.emit("GL.Log2", x), math.log10(2)))


def _polynomial(b: Lowering, x: V, factors: Sequence[float]) -> V:
    total = b.constant(factors[-1], F32)
    for factor in reversed(factors[:-1]):
        total = b.emit("FAdd", b.emit("FMul", total, x), factor)
    return total


def _near_zero(b: Lowering, x: V, bound: float, power: V, factors: Sequence[float], otherwise: V) -> V:
    """Below `bound`, `x` times a polynomial in `power`."""
    series = b.emit("FMul", x, _polynomial(b, power, factors))
    return b.select(b.test("FOrdLessThan", b.emit("GL.FAbs", x), bound), series, otherwise)


@_in_f32("expm1")
def _expm1(b: Lowering, x: V) -> V:
    factors = [1 / math.factorial(n + 1) for n in _TERMS]
    return _near_zero(b, x, 1, x, factors, b.emit("FSub", b.emit("GL.Exp", x), 1))


@_in_f32("log1p")
def _log1p(b: Lowering, x: V) -> V:
    factors = [(-1) ** n / (n + 1) for n in _TERMS]
    return _near_zero(b, x, 0.25, x, factors, b.emit("GL.Log", b.emit("FAdd", x, 1)))


@_in_f32("sinh")
def _sinh(b: Lowering, x: V) -> V:
    factors = [1 / math.factorial(2 * n + 1) for n in _TERMS[:6]]
    return _near_zero(b, x, 1, b.emit("FMul", x, x), factors, b.emit("GL.Sinh", x))


@_in_f32("tanh")
def _tanh(b: Lowering, x: V) -> V:
    shrunk = _expm1(b, b.emit("FMul", b.emit("GL.FAbs", x), -2))
    return copy_sign(b, b.emit("FDiv", shrunk, b.emit("FAdd", shrunk, 2)), x)


@_in_f32("asinh")
def _asinh(b: Lowering, x: V) -> V:
    size, factors = b.emit("GL.FAbs", x), [(-0.25) ** n * math.comb(2 * n, n) / (2 * n + 1) for n in _TERMS]
    large = b.emit("FAdd", b.emit("GL.Log", size), math.log(2))  # its square would overflow
    found = b.select(b.test("FOrdLessThan", size, 1e9), b.emit("GL.Asinh", size), large)
    return _near_zero(b, x, 0.5, b.emit("FMul", x, x), factors, copy_sign(b, found, x))


@_in_f32("atanh")
def _atanh(b: Lowering, x: V) -> V:
    return _near_zero(b, x, 0.5, b.emit("FMul", x, x), [1 / (2 * n + 1) for n in _TERMS], b.emit("GL.Atanh", x))


def _tail(b: Lowering, x: V) -> V:
    """`erfc(|x|)`, within 1.5e-7: formula 7.1.26 of Abramowitz and Stegun."""
    t = b.emit("FDiv", 1, b.emit("FAdd", b.emit("FMul", b.emit("GL.FAbs", x), 0.3275911), 1))
    scale = _polynomial(b, t, [0, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429])
    return b.emit("FMul", scale, b.emit("GL.Exp", b.emit("FNegate", b.emit("FMul", x, x))))


@_in_f32("erf")
def _erf(b: Lowering, x: V) -> V:
    factors = [2 / math.sqrt(math.pi) * (-1) ** n / (math.factorial(n) * (2 * n + 1)) for n in _TERMS]
    return _near_zero(b, x, 1, b.emit("FMul", x, x), factors, copy_sign(b, b.emit("FSub", 1, _tail(b, x)), x))


@_in_f32("erfc")
def _erfc(b: Lowering, x: V) -> V:
    tail = _tail(b, x)
    return b.select(has_sign(b, x), b.emit("FSub", 2, tail), tail)


def _positive_power(b: Lowering, size: V, power: V | float) -> V:
    """`GL.Pow` is undefined at 0, and need not know infinity."""
    power = b.constant(power, F32) if isinstance(power, float) else power
    is_zero, is_positive = b.test("FOrdEqual", size, 0), b.test("FOrdGreaterThan", power, 0)
    limit = b.select(b.emit("LogicalEqual", is_zero, is_positive), b.constant(0, F32), INFINITY)
    found = b.select(b.emit("LogicalOr", is_zero, b.test("IsInf", size)), limit, b.emit("GL.Pow", size, power))
    return b.select(b.emit("LogicalOr", b.test("IsNan", size), b.test("IsNan", power)), NAN, found)


@_in_f32("cbrt")
def _cube_root(b: Lowering, x: V) -> V:
    return copy_sign(b, _positive_power(b, b.emit("GL.FAbs", x), 1 / 3), x)


@_in_f32("powf")
def _power(b: Lowering, x: V, y: V) -> V:
    def is_fraction(value: V) -> V:
        return b.test("FUnordNotEqual", b.emit("GL.Floor", value), value)

    size = b.emit("GL.FAbs", x)
    is_one = b.emit("LogicalOr", b.test("FOrdEqual", size, 1), b.test("FOrdEqual", y, 0))
    found = b.select(is_one, 1, _positive_power(b, size, y))
    signed = b.select(is_fraction(b.emit("FMul", y, 0.5)), copy_sign(b, found, x), found)
    is_negative = b.emit("LogicalAnd", b.test("FOrdLessThan", x, 0), b.test("FOrdGreaterThan", x, -INFINITY))
    return b.select(is_fraction(y), b.select(is_negative, NAN, found), signed)


@_in_f32("atan2")
def _angle(b: Lowering, y: V, x: V) -> V:
    height, width = b.emit("GL.FAbs", y), b.emit("GL.FAbs", x)
    angle = b.emit("GL.Atan", b.emit("FDiv", height, width))
    diagonal = b.select(b.test("FOrdEqual", width, 0), width, math.pi / 4)
    angle = b.select(b.test("FOrdEqual", height, width), diagonal, angle)
    angle = copy_sign(b, b.select(has_sign(b, x), b.emit("FSub", math.pi, angle), angle), y)
    return b.select(b.emit("LogicalOr", b.test("IsNan", x), b.test("IsNan", y)), NAN, angle)
