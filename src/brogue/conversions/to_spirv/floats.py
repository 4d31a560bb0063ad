"""Float ops of arith and math that have exact results, on scalars."""

from __future__ import annotations

from functools import partial
from typing import Final, cast

from brogue.conversions.to_spirv.integers import repeated_product
from brogue.conversions.to_spirv.lowering import VulkanLowering
from brogue.conversions.to_spirv.rules import by_lanes
from brogue.dialects import arith, spirv
from brogue.dialects.spirv import make, structured
from brogue.ir.core import Value
from brogue.ir.types import I1, I32, IntegerType

_RELATIONS: Final = {
    "eq": "Equal",
    "ne": "NotEqual",
    "lt": "LessThan",
    "le": "LessThanEqual",
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
}
_SMALLEST_NORMAL: Final = {16: 2.0**-14, 32: 2.0**-126, 64: 2.0**-1022}
INFINITY: Final = float("inf")
NAN: Final = float("nan")

for _name, _op in {
    "arith.addf": "FAdd",
    "arith.subf": "FSub",
    "arith.mulf": "FMul",
    "arith.divf": "FDiv",
    "arith.negf": "FNegate",
    "math.absf": "GL.FAbs",
    "math.ceil": "GL.Ceil",
    "math.floor": "GL.Floor",
    "math.sqrt": "GL.Sqrt",
    "math.rsqrt": "GL.InverseSqrt",
}.items():
    by_lanes(_name)(lambda lowering, *values, name=_op: make.same(name, *values))
by_lanes("math.fma", "vector.fma")(lambda lowering, *values: make.same("GL.Fma", *values))
by_lanes("math.isnan")(lambda lowering, x: spirv.IsNan(x).result)
by_lanes("math.isinf")(lambda lowering, x: spirv.IsInf(x).result)
by_lanes("arith.bitcast")(lambda lowering, x: make.bitcast(x, lowering.result_type))


@by_lanes("math.isfinite")
def _is_finite(lowering: VulkanLowering, x: Value) -> Value:
    return spirv.FOrdLessThan(spirv.GLFAbs(x), INFINITY).result


@by_lanes("math.isnormal")
def _is_normal(lowering: VulkanLowering, x: Value) -> Value:
    is_large = spirv.FOrdGreaterThanEqual(spirv.GLFAbs(x), _SMALLEST_NORMAL[x.type.width]).result
    return is_large & _is_finite(lowering, x)


def _either_is_nan(x: Value, y: Value) -> Value:
    return spirv.IsNan(x) | spirv.IsNan(y)


@by_lanes("arith.cmpf")
def _compare(lowering: VulkanLowering, x: Value, y: Value) -> Value:
    predicate = cast(arith.CmpF, lowering.op).predicate
    if predicate in ("true", "false"):
        return make.constant(predicate == "true", I1)
    if predicate == "uno":
        return _either_is_nan(x, y)
    if predicate == "ord":
        return spirv.LogicalNot(_either_is_nan(x, y)).result
    return make.test(("FOrd" if predicate[0] == "o" else "FUnord") + _RELATIONS[predicate[1:]], x, y)


def _bits(x: Value) -> Value:
    return make.bitcast(x, IntegerType(x.type.width))


def _extreme(is_maximum: bool, keeps_nan: bool, lowering: VulkanLowering, x: Value, y: Value) -> Value:
    """`GL.FMin` and `GL.FMax` leave NaNs and the signs of zeros to the device."""
    wins = spirv.FUnordGreaterThan if is_maximum else spirv.FUnordLessThan
    chosen = spirv.Select(wins(x, y), x, y).result
    if keeps_nan:
        tie = _bits(x) & _bits(y) if is_maximum else _bits(x) | _bits(y)
        chosen = spirv.Select(spirv.FOrdEqual(x, y), make.bitcast(tie, x.type), chosen).result
    return spirv.Select(spirv.IsNan(y if keeps_nan else x), y, chosen).result


_maximum = by_lanes("arith.maximumf")(partial(_extreme, True, True))
_minimum = by_lanes("arith.minimumf")(partial(_extreme, False, True))
by_lanes("arith.maxnumf")(partial(_extreme, True, False))
by_lanes("arith.minnumf")(partial(_extreme, False, False))
by_lanes("math.clampf")(lambda lowering, x, least, most: _maximum(lowering, _minimum(lowering, x, most), least))


def has_sign(x: Value) -> Value:
    return spirv.SLessThan(_bits(x), 0).result


def copy_sign(x: Value, y: Value) -> Value:
    sign = -1 << (x.type.width - 1)
    merged = (_bits(x) & ~sign) | (_bits(y) & sign)
    return make.bitcast(merged, x.type)


by_lanes("math.copysign")(lambda lowering, x, y: copy_sign(x, y))


@by_lanes("math.trunc")
def _truncate(lowering: VulkanLowering, x: Value) -> Value:
    return copy_sign(spirv.GLFloor(spirv.GLFAbs(x)).result, x)


@by_lanes("math.round", "math.roundeven")
def _round(lowering: VulkanLowering, x: Value) -> Value:
    size = spirv.GLFAbs(x).result
    whole = spirv.GLFloor(size).result
    rest = size - whole
    goes_up = spirv.FOrdGreaterThanEqual(rest, 0.5).result
    if lowering.op.name == "math.roundeven":  # lavapipe's `GL.RoundEven` is wrong for `f64`
        half = whole * 0.5
        is_odd = spirv.FOrdNotEqual(spirv.GLFloor(half), half).result
        goes_up = spirv.Select(spirv.FOrdEqual(rest, 0.5), is_odd, goes_up).result
    return copy_sign(spirv.Select(goes_up, whole + 1, whole).result, x)


@by_lanes("arith.remf")
def _remainder(lowering: VulkanLowering, x: Value, y: Value) -> Value:
    """Long division, in which no step rounds. `FRem` goes through the quotient, and loses all digits to a large one."""
    size, unit = spirv.GLFAbs(x).result, spirv.GLFAbs(y).result
    is_defined = _is_finite(lowering, x) & spirv.FOrdGreaterThan(unit, 0)

    def subtract(rest: Value, step: Value) -> list[Value]:
        rest = spirv.Select(spirv.FOrdGreaterThanEqual(rest, step), rest - step, rest).result
        return [rest, step * 0.5]

    [largest] = structured.iterate(
        [unit], lambda step: is_defined & spirv.FOrdLessThanEqual(step + step, size), lambda step: [step + step]
    )
    rest, _ = structured.iterate(
        [size, largest], lambda rest, _: is_defined & spirv.FOrdGreaterThanEqual(rest, unit), subtract
    )
    return spirv.Select(is_defined, copy_sign(rest, x), NAN).result


@by_lanes("math.fpowi")
def _power(lowering: VulkanLowering, base: Value, times: Value) -> Value:
    times = make.resize(times, I32, is_signed=True) if times.type.width < 32 else times
    product = repeated_product(base, spirv.GLSAbs(times).result)
    return spirv.Select(spirv.SLessThan(times, 0), 1 / product, product).result


@by_lanes("arith.extf", "arith.truncf")
def _convert(lowering: VulkanLowering, x: Value) -> Value:
    rounding = getattr(lowering.op, "roundingmode", None)
    if rounding not in (None, "to_nearest_even"):
        raise lowering.refuse(f"Vulkan does not round a single conversion '{rounding}'")
    return spirv.FConvert(x, result_types=[lowering.result_type]).result


@by_lanes("arith.sitofp", "arith.uitofp")
def _to_float(lowering: VulkanLowering, x: Value) -> Value:
    is_signed = lowering.op.name == "arith.sitofp"
    x = make.resize(x, I32, is_signed) if x.type is I1 else x
    convert = spirv.ConvertSToF if is_signed else spirv.ConvertUToF
    return convert(x, result_types=[lowering.result_type]).result


@by_lanes("arith.fptosi", "arith.fptoui")
def _to_integer(lowering: VulkanLowering, x: Value) -> Value:
    convert = spirv.ConvertFToS if lowering.op.name == "arith.fptosi" else spirv.ConvertFToU
    type = lowering.result_type
    return make.resize(convert(x, result_types=[I32 if type is I1 else type]).result, type)
