"""The intrinsics that the `llvm` dialect has no op for, and the constrained conversions."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import metadata, wide
from brogue.conversions.llvm_to_spirv.arithmetic import FLOAT_OPS, compare_floats, narrow, widen
from brogue.conversions.llvm_to_spirv.builder import Builder, V, decorate, number
from brogue.conversions.llvm_to_spirv.rules import rule
from brogue.conversions.llvm_to_spirv.types import convert_type, is_bool, is_integer, is_wide, shaped_like, width
from brogue.dialects import llvm
from brogue.ir.term import Type
from brogue.ir.types import I8
from brogue.support.diagnostics import Error

_NAME: Final = re.compile(r"llvm\.(experimental\.constrained\.)?(arithmetic\.fence|\w+)")
_CASTS: Final = {"fptosi": "ConvertFToS", "fptoui": "ConvertFToU", "sitofp": "ConvertSToF", "uitofp": "ConvertUToF"} | {
    "fptrunc": "FConvert",
    "fpext": "FConvert",
}
_CONSTRAINED: Final = FLOAT_OPS | {"fma": "CL.fma", "fmuladd": "CL.fma", "sqrt": "CL.sqrt"}
_ROUNDINGS: Final = {"tonearest": 0, "towardzero": 1, "upward": 2, "downward": 3}


def _cast(b: Builder, name: str, op: Any, value: V, rounding: str = "dynamic") -> V:
    source, target = op.operands[0].type, op.result.type
    if is_integer(source):
        value = widen(b, value, width(source), name == "sitofp")
    if is_integer(target):
        return narrow(b, b.op(_CASTS[name], _container(target), value), target)
    converted: V = b.op(_CASTS[name], convert_type(target), value)
    if rounding in _ROUNDINGS:
        decorate(converted.op, ("FPRoundingMode", _ROUNDINGS[rounding]))
    elif rounding != "dynamic":
        raise Error(f"SPIR-V has no rounding mode '{rounding}'")
    return converted


def _container(type: Type) -> Type:
    """The integers that a conversion to LLVM's `type` can give."""
    return shaped_like(type, I8) if is_bool(type) else convert_type(type)


def saturate(b: Builder, op: llvm.CallIntrinsic, value: V) -> V:
    """`llvm.fptosi.sat` and `llvm.fptoui.sat`: the nearest integer of the type, or 0 for a NaN."""
    type, is_signed = op.result.type, op.intrin.startswith("llvm.fptosi")
    if is_wide(type):
        return wide.saturate(b, value, type, is_signed)
    converted = b.op("ConvertFToS" if is_signed else "ConvertFToU", _container(type), value)
    decorate(converted.op, ("SaturatedConversion",))
    most = (1 << width(type) - is_signed) - 1
    if width(converted.type) != width(type):
        converted = b.same("CL.s_clamp", converted, ~most, most) if is_signed else b.same("CL.u_min", converted, most)
    return narrow(b, b.select(b.test("Unordered", value, value), b.constant(0, converted.type), converted), type)


@rule("uitofp sitofp fptrunc fpext", "intr.experimental.constrained.")
def _rounded_cast(b: Builder, op: Any, value: V) -> Any:
    return _cast(b, op.name.rpartition(".")[2], op, value, getattr(op, "roundingmode", "dynamic"))


def convert_call(b: Builder, op: llvm.CallIntrinsic, converted: Callable[[V], V]) -> Any:
    found = _NAME.match(op.intrin)
    is_constrained, name = found.groups() if found else ("", "")
    words = {each: metadata.node(each.op, "value") for each in op.args if each.op is not None}
    options = [word for word in words.values() if isinstance(word, str)]
    values = [converted(each) for each in op.args if not isinstance(words.get(each), str)]
    if is_constrained and name in ("fcmp", "fcmps") and options:
        return compare_floats(b, options[0], *values)
    rounding = options[0].removeprefix("round.") if options else ""
    if is_constrained and name in _CONSTRAINED and rounding in ("dynamic", *_ROUNDINGS):
        if _ROUNDINGS.get(rounding):
            raise Error(f"OpenCL's arithmetic always rounds to nearest, so it cannot follow 'round.{rounding}'")
        return b.same(_CONSTRAINED[name], *values)
    if op.intrin.startswith("llvm.fptrunc.round.") and rounding in _ROUNDINGS:
        return _cast(b, "fptrunc", op, values[0], rounding)
    if name == "objectsize":  # unknown
        return b.constant(0 if number(values[1]) else (1 << width(op.result.type)) - 1, convert_type(op.result.type))
    if name == "allow":
        return b.constant(True, convert_type(op.result.type))
    if is_constrained and name in ("fptosi", "fptoui"):
        return _cast(b, name, op, values[0])
    if name == "arithmetic.fence":
        return values[0]
    if name == "canonicalize":
        return b.same("FMul", values[0], 1.0)
    if name in ("minimumnum", "maximumnum"):
        return b.same(f"CL.f{name[:3]}", *values)
    if name == "modf":
        whole = b.variable(values[0].type)
        parts = [b.same("CL.modf", values[0], whole), b.load(whole, values[0].type)]
        return b.construct(convert_type(op.result.type), parts)
    raise Error(f"'{op.intrin}'{' with this rounding' * (name in _CONSTRAINED)} cannot be converted to SPIR-V")
