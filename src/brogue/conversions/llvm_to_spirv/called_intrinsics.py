"""The intrinsics that the `llvm` dialect has no op for, and the constrained conversions."""

from __future__ import annotations

import re
from typing import Final

from brogue.conversions.llvm_to_spirv import metadata, wide
from brogue.conversions.llvm_to_spirv.arithmetic import FLOAT_OPS, compare_floats, narrow, widen
from brogue.conversions.llvm_to_spirv.decorations import decorate, linkage
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.rules import RULES, rule
from brogue.conversions.llvm_to_spirv.types import convert_type, is_bool, is_integer, is_wide, shaped_like, width
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.dialects.spirv.make import number
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import I8, FunctionType
from brogue.support.diagnostics import Error

_NAME: Final = re.compile(r"llvm\.(experimental\.constrained\.)?(arithmetic\.fence|\w+)")
_CASTS: Final = {"fptosi": "ConvertFToS", "fptoui": "ConvertFToU", "sitofp": "ConvertSToF", "uitofp": "ConvertUToF"} | {
    "fptrunc": "FConvert",
    "fpext": "FConvert",
}
_CONSTRAINED: Final = FLOAT_OPS | {"fma": "CL.fma", "fmuladd": "CL.fma", "sqrt": "CL.sqrt"}
_ROUNDINGS: Final = {"tonearest": 0, "towardzero": 1, "upward": 2, "downward": 3}


def _cast(name: str, op: Operation, value: Value, rounding: str = "dynamic") -> Value:
    source, target = op.operands[0].type, op.result.type
    if is_integer(source):
        value = widen(value, width(source), name == "sitofp")
    if is_integer(target):
        return narrow(make.instruction(_CASTS[name], _container(target), value).result, target)
    converted = make.instruction(_CASTS[name], convert_type(target), value).result
    if rounding in _ROUNDINGS:
        decorate(converted.op, ("FPRoundingMode", _ROUNDINGS[rounding]))
    elif rounding != "dynamic":
        raise Error(f"SPIR-V has no rounding mode '{rounding}'")
    return converted


def _container(type: Type) -> Type:
    """The integers that a conversion to LLVM's `type` can give."""
    return shaped_like(type, I8) if is_bool(type) else convert_type(type)


def is_saturating(op: Operation) -> bool:
    return isinstance(op, llvm.CallIntrinsic) and op.intrin.startswith(("llvm.fptosi.sat.", "llvm.fptoui.sat."))


def _saturate(op: llvm.CallIntrinsic, value: Value) -> Value:
    """`llvm.fptosi.sat` and `llvm.fptoui.sat`: the nearest integer of the type, or 0 for a NaN."""
    type, is_signed = op.result.type, op.intrin.startswith("llvm.fptosi")
    if is_wide(type):
        return wide.saturate(value, type, is_signed)
    converted = make.instruction("ConvertFToS" if is_signed else "ConvertFToU", _container(type), value).result
    decorate(converted.op, ("SaturatedConversion",))
    most = (1 << (width(type) - is_signed)) - 1
    if width(converted.type) != width(type):
        converted = (
            make.same("CL.s_clamp", converted, ~most, most) if is_signed else spirv.CLUMin(converted, most).result
        )
    return narrow(make.select(spirv.Unordered(value, value).result, make.constant(0, converted.type), converted), type)


@rule("uitofp sitofp fptrunc fpext", "intr.experimental.constrained.")
def _rounded_cast(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    return _cast(op.name.rpartition(".")[2], op, value, getattr(op, "roundingmode", "dynamic"))


def _call_import(op: llvm.CallIntrinsic, lowering: OpenCLLowering) -> Value | None:
    type = FunctionType([convert_type(each.type) for each in op.args], [*map(convert_type, op.result_types)])

    def declare() -> spirv.Func:
        name, imported = lowering.fresh_name(op.intrin), linkage(op.intrin, "Import")
        with lowering.functions:
            return spirv.Func(name, type, frozenset(), linkage_attributes=imported, regions=[Region()])

    return make.call(lowering.once((op.intrin, type), declare), [lowering.get(each) for each in op.args])


@RULES.lower(llvm.CallIntrinsic)
def _call(op: llvm.CallIntrinsic, lowering: OpenCLLowering) -> Value | None:
    if op.intrin.startswith("llvm.genx."):  # Intel's drivers define these
        return _call_import(op, lowering)
    if is_saturating(op):
        return _saturate(op, lowering.get(op.args[0]))
    found = _NAME.match(op.intrin)
    is_constrained, name = found.groups() if found else ("", "")
    options = [word for word in metadata.arguments(op) if isinstance(word, str)]
    values = [lowering.get(each) for each in op.args if not isinstance(each.type, llvm.MetadataType)]
    if is_constrained and name in ("fcmp", "fcmps") and options:
        return compare_floats(options[0], *values)
    rounding = options[0].removeprefix("round.") if options else ""
    if is_constrained and name in _CONSTRAINED and rounding in ("dynamic", *_ROUNDINGS):
        if _ROUNDINGS.get(rounding):
            raise Error(f"OpenCL's arithmetic always rounds to nearest, so it cannot follow 'round.{rounding}'")
        return make.same(_CONSTRAINED[name], *values)
    if op.intrin.startswith("llvm.fptrunc.round.") and rounding in _ROUNDINGS:
        return _cast("fptrunc", op, values[0], rounding)
    if name == "objectsize":  # unknown
        return make.constant(0 if number(values[1]) else (1 << width(op.result.type)) - 1, convert_type(op.result.type))
    if name == "allow":
        return make.constant(True, convert_type(op.result.type))
    if is_constrained and name in ("fptosi", "fptoui"):
        return _cast(name, op, values[0])
    if name == "arithmetic.fence":
        return values[0]
    if name == "canonicalize":
        return values[0] * 1.0
    if name in ("minimumnum", "maximumnum"):
        return make.same(f"CL.f{name[:3]}", *values)
    if name == "modf":
        whole = make.variable(values[0].type)
        parts = [make.same("CL.modf", values[0], whole), make.load(whole, values[0].type)]
        return make.construct(convert_type(op.result.type), parts)
    how = " with this rounding" if name in _CONSTRAINED else ""
    raise Error(f"'{op.intrin}'{how} cannot be converted to SPIR-V")
