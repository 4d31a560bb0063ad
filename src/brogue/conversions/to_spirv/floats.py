"""Float ops of arith and math that have exact results, on scalars."""

from __future__ import annotations

from functools import partial
from typing import Final

from brogue.conversions.to_spirv.builder import V
from brogue.conversions.to_spirv.integers import repeated_product
from brogue.conversions.to_spirv.lowering import Lowering, by_lanes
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
    by_lanes(_name)(lambda b, *values, name=_op: b.emit(name, *values))
by_lanes("math.fma", "vector.fma")(lambda b, *values: b.emit("GL.Fma", *values))
by_lanes("math.isnan")(lambda b, x: b.test("IsNan", x))
by_lanes("math.isinf")(lambda b, x: b.test("IsInf", x))
by_lanes("arith.bitcast")(lambda b, x: b.bitcast(x, b.result_type))


@by_lanes("math.isfinite")
def _is_finite(b: Lowering, x: V) -> V:
    return b.test("FOrdLessThan", b.emit("GL.FAbs", x), INFINITY)


@by_lanes("math.isnormal")
def _is_normal(b: Lowering, x: V) -> V:
    is_large = b.test("FOrdGreaterThanEqual", b.emit("GL.FAbs", x), _SMALLEST_NORMAL[x.type.width])
    return b.emit("LogicalAnd", is_large, _is_finite(b, x))


def _either_is_nan(b: Lowering, x: V, y: V) -> V:
    return b.emit("LogicalOr", b.test("IsNan", x), b.test("IsNan", y))


@by_lanes("arith.cmpf")
def _compare(b: Lowering, x: V, y: V) -> V:
    predicate = b.op.predicate
    if predicate in ("true", "false"):
        return b.constant(predicate == "true", I1)
    if predicate == "uno":
        return _either_is_nan(b, x, y)
    if predicate == "ord":
        return b.emit("LogicalNot", _either_is_nan(b, x, y))
    return b.test(("FOrd" if predicate[0] == "o" else "FUnord") + _RELATIONS[predicate[1:]], x, y)


def _bits(b: Lowering, x: V) -> V:
    return b.bitcast(x, IntegerType(x.type.width))


def _extreme(is_maximum: bool, keeps_nan: bool, b: Lowering, x: V, y: V) -> V:
    """`GL.FMin` and `GL.FMax` leave NaNs and the signs of zeros to the device."""
    chosen = b.select(b.test("FUnordGreaterThan" if is_maximum else "FUnordLessThan", x, y), x, y)
    if keeps_nan:
        tie = b.emit("BitwiseAnd" if is_maximum else "BitwiseOr", _bits(b, x), _bits(b, y))
        chosen = b.select(b.test("FOrdEqual", x, y), b.bitcast(tie, x.type), chosen)
    return b.select(b.test("IsNan", y if keeps_nan else x), y, chosen)


_maximum = by_lanes("arith.maximumf")(partial(_extreme, True, True))
_minimum = by_lanes("arith.minimumf")(partial(_extreme, False, True))
by_lanes("arith.maxnumf")(partial(_extreme, True, False))
by_lanes("arith.minnumf")(partial(_extreme, False, False))
by_lanes("math.clampf")(lambda b, x, least, most: _maximum(b, _minimum(b, x, most), least))


def has_sign(b: Lowering, x: V) -> V:
    return b.test("SLessThan", _bits(b, x), 0)


@by_lanes("math.copysign")
def copy_sign(b: Lowering, x: V, y: V) -> V:
    sign = -1 << x.type.width - 1
    merged = b.emit("BitwiseOr", b.emit("BitwiseAnd", _bits(b, x), ~sign), b.emit("BitwiseAnd", _bits(b, y), sign))
    return b.bitcast(merged, x.type)


@by_lanes("math.trunc")
def _truncate(b: Lowering, x: V) -> V:
    return copy_sign(b, b.emit("GL.Floor", b.emit("GL.FAbs", x)), x)


@by_lanes("math.round", "math.roundeven")
def _round(b: Lowering, x: V) -> V:
    size = b.emit("GL.FAbs", x)
    whole = b.emit("GL.Floor", size)
    rest = b.emit("FSub", size, whole)
    goes_up = b.test("FOrdGreaterThanEqual", rest, 0.5)
    if b.op.name == "math.roundeven":  # lavapipe's `GL.RoundEven` is wrong for `f64`
        half = b.emit("FMul", whole, 0.5)
        is_odd = b.test("FOrdNotEqual", b.emit("GL.Floor", half), half)
        goes_up = b.select(b.test("FOrdEqual", rest, 0.5), is_odd, goes_up)
    return copy_sign(b, b.select(goes_up, b.emit("FAdd", whole, 1), whole), x)


@by_lanes("arith.remf")
def _remainder(b: Lowering, x: V, y: V) -> V:
    """Long division, in which no step rounds. `FRem` goes through the quotient, and loses all digits to a large one."""
    size, unit = b.emit("GL.FAbs", x), b.emit("GL.FAbs", y)
    is_defined = b.emit("LogicalAnd", _is_finite(b, x), b.test("FOrdGreaterThan", unit, 0))

    def while_defined(relation: str, first: V, second: V) -> V:
        return b.emit("LogicalAnd", is_defined, b.test(relation, first, second))

    def subtract(rest: V, step: V) -> list[V]:
        rest = b.select(b.test("FOrdGreaterThanEqual", rest, step), b.emit("FSub", rest, step), rest)
        return [rest, b.emit("FMul", step, 0.5)]

    [largest] = b.iterate(
        [unit],
        lambda step: while_defined("FOrdLessThanEqual", b.emit("FAdd", step, step), size),
        lambda step: [b.emit("FAdd", step, step)],
    )
    rest, _ = b.iterate([size, largest], lambda rest, _: while_defined("FOrdGreaterThanEqual", rest, unit), subtract)
    return b.select(is_defined, copy_sign(b, rest, x), NAN)


@by_lanes("math.fpowi")
def _power(b: Lowering, base: V, times: V) -> V:
    times = b.resize(times, I32, is_signed=True) if times.type.width < 32 else times
    product = repeated_product(b, "FMul", base, b.emit("GL.SAbs", times))
    return b.select(b.test("SLessThan", times, 0), b.emit("FDiv", 1, product), product)


@by_lanes("arith.extf", "arith.truncf")
def _convert(b: Lowering, x: V) -> V:
    if getattr(b.op, "roundingmode", None) not in (None, "to_nearest_even"):
        raise b.refuse(f"Vulkan does not round a single conversion '{b.op.roundingmode}'")
    return b.emit("FConvert", x, type=b.result_type)


@by_lanes("arith.sitofp", "arith.uitofp")
def _to_float(b: Lowering, x: V) -> V:
    is_signed = b.op.name == "arith.sitofp"
    x = b.resize(x, I32, is_signed) if x.type is I1 else x
    return b.emit("ConvertSToF" if is_signed else "ConvertUToF", x, type=b.result_type)


@by_lanes("arith.fptosi", "arith.fptoui")
def _to_integer(b: Lowering, x: V) -> V:
    name, type = "ConvertFToS" if b.op.name == "arith.fptosi" else "ConvertFToU", b.result_type
    return b.resize(b.emit(name, x, type=I32 if type is I1 else type), type)
