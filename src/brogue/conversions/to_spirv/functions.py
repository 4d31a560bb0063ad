"""The transcendental functions of math. Vulkan has them for `f32` at most, and as accurate as the device makes them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Final

from brogue.conversions.to_spirv.floats import INFINITY, NAN, copy_sign, has_sign
from brogue.conversions.to_spirv.lowering import VulkanLowering
from brogue.conversions.to_spirv.rules import F, by_lanes
from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.types import F16, F32, F64

# Where a difference would cancel, a Taylor series takes over: these many terms reach the precision of `f32`.
_TERMS: Final = range(12)


def _in_f32(name: str) -> Callable[[F], F]:
    def register(rule: F) -> F:
        @by_lanes(f"math.{name}")
        def widened(lowering: VulkanLowering, *values: Value) -> Value | tuple[Value, ...]:
            if values[0].type is F64:
                raise lowering.refuse("Vulkan has this function for 'f32' and 'f16' only")
            if values[0].type is F32:
                return rule(lowering, *values)
            found = rule(lowering, *[spirv.FConvert(value, result_types=[F32]).result for value in values])
            if isinstance(found, tuple):
                return tuple(spirv.FConvert(each, result_types=[F16]).result for each in found)
            return spirv.FConvert(found, result_types=[F16]).result

        return rule

    return register


for _name in "Sin Cos Tan Asin Acos Atan Cosh Acosh Exp Exp2 Log Log2".split():
    _in_f32(_name.lower())(lambda lowering, x, name=_name: make.same(f"GL.{name}", x))
_in_f32("sincos")(lambda lowering, x: (spirv.GLSin(x).result, spirv.GLCos(x).result))
_in_f32("log10")(lambda lowering, x: spirv.GLLog2(x) * math.log10(2))


def _polynomial(x: Value, factors: Sequence[float]) -> Value:
    total = make.constant(factors[-1], F32)
    for factor in reversed(factors[:-1]):
        total = total * x + factor
    return total


def _near_zero(x: Value, bound: float, power: Value, factors: Sequence[float], otherwise: Value) -> Value:
    """Below `bound`, `x` times a polynomial in `power`."""
    series = x * _polynomial(power, factors)
    return spirv.Select(spirv.FOrdLessThan(spirv.GLFAbs(x), bound), series, otherwise).result


@_in_f32("expm1")
def _expm1(lowering: VulkanLowering, x: Value) -> Value:
    factors = [1 / math.factorial(n + 1) for n in _TERMS]
    return _near_zero(x, 1, x, factors, spirv.GLExp(x) - 1)


@_in_f32("log1p")
def _log1p(lowering: VulkanLowering, x: Value) -> Value:
    factors = [(-1) ** n / (n + 1) for n in _TERMS]
    return _near_zero(x, 0.25, x, factors, spirv.GLLog(x + 1).result)


@_in_f32("sinh")
def _sinh(lowering: VulkanLowering, x: Value) -> Value:
    factors = [1 / math.factorial(2 * n + 1) for n in _TERMS[:6]]
    return _near_zero(x, 1, x * x, factors, spirv.GLSinh(x).result)


@_in_f32("tanh")
def _tanh(lowering: VulkanLowering, x: Value) -> Value:
    shrunk = _expm1(lowering, spirv.GLFAbs(x) * -2)
    return copy_sign(shrunk / (shrunk + 2), x)


@_in_f32("asinh")
def _asinh(lowering: VulkanLowering, x: Value) -> Value:
    size, factors = spirv.GLFAbs(x).result, [(-0.25) ** n * math.comb(2 * n, n) / (2 * n + 1) for n in _TERMS]
    large = spirv.GLLog(size) + math.log(2)  # its square would overflow
    found = spirv.Select(spirv.FOrdLessThan(size, 1e9), spirv.GLAsinh(size), large).result
    return _near_zero(x, 0.5, x * x, factors, copy_sign(found, x))


@_in_f32("atanh")
def _atanh(lowering: VulkanLowering, x: Value) -> Value:
    return _near_zero(x, 0.5, x * x, [1 / (2 * n + 1) for n in _TERMS], spirv.GLAtanh(x).result)


def _tail(x: Value) -> Value:
    """`erfc(|x|)`, within 1.5e-7: formula 7.1.26 of Abramowitz and Stegun."""
    t = 1 / (spirv.GLFAbs(x) * 0.3275911 + 1)
    scale = _polynomial(t, [0, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429])
    return scale * spirv.GLExp(-(x * x))


@_in_f32("erf")
def _erf(lowering: VulkanLowering, x: Value) -> Value:
    factors = [2 / math.sqrt(math.pi) * (-1) ** n / (math.factorial(n) * (2 * n + 1)) for n in _TERMS]
    return _near_zero(x, 1, x * x, factors, copy_sign(1 - _tail(x), x))


@_in_f32("erfc")
def _erfc(lowering: VulkanLowering, x: Value) -> Value:
    tail = _tail(x)
    return spirv.Select(has_sign(x), 2 - tail, tail).result


def _positive_power(size: Value, power: Value | float) -> Value:
    """`GL.Pow` is undefined at 0, and need not know infinity."""
    power = as_value(power, F32)
    is_zero, is_positive = spirv.FOrdEqual(size, 0).result, spirv.FOrdGreaterThan(power, 0).result
    limit = spirv.Select(spirv.LogicalEqual(is_zero, is_positive), make.constant(0, F32), INFINITY).result
    found = spirv.Select(is_zero | spirv.IsInf(size), limit, spirv.GLPow(size, power)).result
    return spirv.Select(spirv.IsNan(size) | spirv.IsNan(power), NAN, found).result


@_in_f32("cbrt")
def _cube_root(lowering: VulkanLowering, x: Value) -> Value:
    return copy_sign(_positive_power(spirv.GLFAbs(x).result, 1 / 3), x)


@_in_f32("powf")
def _power(lowering: VulkanLowering, x: Value, y: Value) -> Value:
    def is_fraction(value: Value) -> Value:
        return spirv.FUnordNotEqual(spirv.GLFloor(value), value).result

    size = spirv.GLFAbs(x).result
    is_one = spirv.FOrdEqual(size, 1) | spirv.FOrdEqual(y, 0)
    found = spirv.Select(is_one, 1, _positive_power(size, y)).result
    signed = spirv.Select(is_fraction(y * 0.5), copy_sign(found, x), found).result
    is_negative = spirv.FOrdLessThan(x, 0) & spirv.FOrdGreaterThan(x, -INFINITY)
    return spirv.Select(is_fraction(y), spirv.Select(is_negative, NAN, found), signed).result


@_in_f32("atan2")
def _angle(lowering: VulkanLowering, y: Value, x: Value) -> Value:
    height, width = spirv.GLFAbs(y).result, spirv.GLFAbs(x).result
    angle = spirv.GLAtan(height / width).result
    diagonal = spirv.Select(spirv.FOrdEqual(width, 0), width, math.pi / 4).result
    angle = spirv.Select(spirv.FOrdEqual(height, width), diagonal, angle).result
    angle = copy_sign(spirv.Select(has_sign(x), math.pi - angle, angle).result, y)
    return spirv.Select(spirv.IsNan(x) | spirv.IsNan(y), NAN, angle).result
