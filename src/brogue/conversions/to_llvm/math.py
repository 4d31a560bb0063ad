"""The math dialect: intrinsics where LLVM has them, and otherwise calls of the C library."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.elementwise import by_rows, flags_of, one_to_one
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.dialects import llvm
from brogue.dialects.llvm.types import scalar_of, shaped_like
from brogue.ir.core import Operation
from brogue.ir.types import F32, I1, I32, VectorType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_SAME_NAME = (
    "ceil floor round roundeven trunc sqrt exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh atan2"
    " copysign fma ctpop"
)
one_to_one(
    RULES, "math", " ".join(f"{name}=intr.{name}" for name in _SAME_NAME.split()) + " absf=intr.fabs powf=intr.pow"
)
one_to_one(RULES, "math", "ctlz=intr.ctlz cttz=intr.cttz", is_zero_poison=False)
one_to_one(RULES, "math", "absi=intr.abs", is_int_min_poison=False)

# The bits of `llvm.is.fpclass`.
_CLASSES: Final = {"math.isnan": 0x003, "math.isinf": 0x204, "math.isnormal": 0x108, "math.isfinite": 0x1F8}
_C_SUFFIXES: Final = {"f32": "f", "f64": "", "f80": "l", "f128": "f128"}

# Squares and multiplies. A negative power is 0, but for the bases 1 and -1.
_INTEGER_POWER: Final = """(%base: T, %power: T) -> T {
  %zero = llvm.mlir.constant(0 : T) : T
  %one = llvm.mlir.constant(1 : T) : T
  %negative = llvm.icmp "slt" %power, %zero : T
  %size = "llvm.intr.abs"(%base) <{is_int_min_poison = false}> : (T) -> T
  %unit = llvm.icmp "eq" %size, %one : T
  %kept = llvm.select %unit, %one, %zero : i1, T
  %start = llvm.select %negative, %kept, %one : i1, T
  llvm.br ^loop(%start, %base, %power : T, T, T)
^loop(%total: T, %factor: T, %left: T):
  %bit = llvm.and %left, %one : T
  %odd = llvm.icmp "ne" %bit, %zero : T
  %more = llvm.mul %total, %factor : T
  %next = llvm.select %odd, %more, %total : i1, T
  %square = llvm.mul %factor, %factor : T
  %done = llvm.icmp "ule" %left, %one : T
  %half = llvm.lshr %left, %one : T
  llvm.cond_br %done, ^end, ^loop(%next, %square, %half : T, T, T)
^end:
  llvm.return %next : T
}"""


def _by_lanes(op: Operation, function: Callable[..., V], *rows: V) -> V:
    type = rows[0].type
    if not isinstance(type, VectorType):
        return function(*rows)
    if type.is_scalable:
        raise op.error("cannot be lowered on a scalable vector")
    return make.row(type, [function(*[make.lane(row, at) for row in rows]) for at in range(type.shape[0])])


@by_rows(RULES, *[f"math.{name}" for name in "cbrt expm1 log1p asinh acosh atanh erf erfc".split()])
def _library_call(op: Operation, lowering: LLVMLowering, row: V) -> V:
    def call(value: V) -> V:
        if value.type.name not in _C_SUFFIXES:
            return llvm.FPTrunc.build(call(llvm.FPExt.build(value, F32).result), value.type).result
        return lowering.call(op.name.removeprefix("math.") + _C_SUFFIXES[value.type.name], [value], value.type)[0]

    return _by_lanes(op, call, row)


@by_rows(RULES, *_CLASSES)
def _classify(op: Operation, lowering: LLVMLowering, row: V) -> V:
    return make.intrinsic("is.fpclass", row, type=shaped_like(row.type, I1), bit=_CLASSES[op.name])


@by_rows(RULES, "math.rsqrt")
def _reciprocal_root(op: Operation, lowering: LLVMLowering, row: V) -> V:
    return llvm.FDiv(make.constant(1.0, row.type), make.intrinsic("sqrt", row, **flags_of(op)), **flags_of(op)).result


@by_rows(RULES, "math.sincos")
def _sine_and_cosine(op: Operation, lowering: LLVMLowering, row: V) -> tuple[V, V]:
    return make.intrinsic("sin", row, **flags_of(op)), make.intrinsic("cos", row, **flags_of(op))


@by_rows(RULES, "math.clampf")
def _clamp(op: Operation, lowering: LLVMLowering, row: V, least: V, most: V) -> V:
    return make.intrinsic("maximum", make.intrinsic("minimum", row, most, **flags_of(op)), least, **flags_of(op))


@by_rows(RULES, "math.ipowi")
def _integer_power(op: Operation, lowering: LLVMLowering, bases: V, powers: V) -> V:
    type = str(scalar_of(bases.type))
    text = _INTEGER_POWER.replace("T", type)
    return _by_lanes(op, lambda *pair: lowering.library.call_helper(f"ipowi_{type}", text, pair)[0], bases, powers)


@by_rows(RULES, "math.fpowi")
def _float_power(op: Operation, lowering: LLVMLowering, bases: V, powers: V) -> V:
    exponent: Any = scalar_of(powers.type)
    if exponent.width <= I32.width:

        def power(base: V, times: V) -> V:
            return make.intrinsic("powi", base, make.resize(times, I32, True), **flags_of(op))

        return _by_lanes(op, power, bases, powers)
    # `powi` takes a C `int`. As a float, a large exponent forgets whether it is odd.
    size = make.intrinsic(
        "pow", make.intrinsic("fabs", bases), llvm.SIToFP.build(powers, bases.type).result, **flags_of(op)
    )
    odd = llvm.Trunc.build(powers, shaped_like(powers.type, I1)).result
    return make.select(odd, make.intrinsic("copysign", size, bases), size)
