"""The math dialect: intrinsics where LLVM has them, and otherwise calls of the C library."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.elementwise import by_rows, flags_of, one_to_one
from brogue.conversions.to_llvm.lowering import Lowering
from brogue.dialects.llvm.types import scalar_of, shaped_like
from brogue.ir.core import Operation
from brogue.ir.types import F32, I1, I32, VectorType

_SAME_NAME = (
    "ceil floor round roundeven trunc sqrt exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh atan2"
    " copysign fma ctpop"
)
one_to_one("math", " ".join(f"{name}=intr.{name}" for name in _SAME_NAME.split()) + " absf=intr.fabs powf=intr.pow")
one_to_one("math", "ctlz=intr.ctlz cttz=intr.cttz", is_zero_poison=False)
one_to_one("math", "absi=intr.abs", is_int_min_poison=False)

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


def _by_lanes(op: Operation, b: Lowering, function: Callable[..., V], *rows: V) -> V:
    type = rows[0].type
    if not isinstance(type, VectorType):
        return function(*rows)
    if type.is_scalable:
        raise op.error("cannot be lowered on a scalable vector")
    return b.row(type, [function(*[b.lane(row, at) for row in rows]) for at in range(type.shape[0])])


@by_rows(*[f"math.{name}" for name in "cbrt expm1 log1p asinh acosh atanh erf erfc".split()])
def _library_call(op: Operation, b: Lowering, row: V) -> V:
    def call(value: V) -> V:
        if value.type.name not in _C_SUFFIXES:
            return b.emit("fptrunc", [call(b.emit("fpext", [value], F32))], value.type)
        return b.library.call(b, op.name.removeprefix("math.") + _C_SUFFIXES[value.type.name], [value], value.type)[0]

    return _by_lanes(op, b, call, row)


@by_rows(*_CLASSES)
def _classify(op: Operation, b: Lowering, row: V) -> V:
    return b.emit("intr.is.fpclass", [row], shaped_like(row.type, I1), bit=_CLASSES[op.name])


@by_rows("math.rsqrt")
def _reciprocal_root(op: Operation, b: Lowering, row: V) -> V:
    return b.emit("fdiv", [b.constant(1.0, row.type), b.emit("intr.sqrt", [row], **flags_of(op))], **flags_of(op))


@by_rows("math.sincos")
def _sine_and_cosine(op: Operation, b: Lowering, row: V) -> tuple[V, V]:
    return b.emit("intr.sin", [row], **flags_of(op)), b.emit("intr.cos", [row], **flags_of(op))


@by_rows("math.clampf")
def _clamp(op: Operation, b: Lowering, row: V, least: V, most: V) -> V:
    return b.emit("intr.maximum", [b.emit("intr.minimum", [row, most], **flags_of(op)), least], **flags_of(op))


@by_rows("math.ipowi")
def _integer_power(op: Operation, b: Lowering, bases: V, powers: V) -> V:
    type = str(scalar_of(bases.type))
    text = _INTEGER_POWER.replace("T", type)
    return _by_lanes(op, b, lambda *pair: b.library.call_helper(b, f"ipowi_{type}", text, pair)[0], bases, powers)


@by_rows("math.fpowi")
def _float_power(op: Operation, b: Lowering, bases: V, powers: V) -> V:
    exponent: Any = scalar_of(powers.type)
    if exponent.width <= I32.width:

        def power(base: V, times: V) -> V:
            return b.emit("intr.powi", [base, b.resize(times, I32, True)], **flags_of(op))

        return _by_lanes(op, b, power, bases, powers)
    # `powi` takes a C `int`. As a float, a large exponent forgets whether it is odd.
    size = b.emit("intr.pow", [b.emit("intr.fabs", [bases]), b.emit("sitofp", [powers], bases.type)], **flags_of(op))
    odd = b.emit("trunc", [powers], shaped_like(powers.type, I1))
    return b.select(odd, b.emit("intr.copysign", [size, bases]), size)
