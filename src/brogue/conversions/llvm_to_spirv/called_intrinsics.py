"""The intrinsics that the `llvm` dialect has no op for, and the constrained conversions."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import metadata
from brogue.conversions.llvm_to_spirv.arithmetic import FLOAT_OPS, compare_floats
from brogue.conversions.llvm_to_spirv.builder import Builder, V, decorate, number
from brogue.conversions.llvm_to_spirv.rules import rule
from brogue.conversions.llvm_to_spirv.types import convert_type, width
from brogue.dialects import llvm
from brogue.support.diagnostics import Error

_NAME: Final = re.compile(r"llvm\.(experimental\.constrained\.)?(fpto[su]i\.sat|arithmetic\.fence|\w+)")
_CASTS: Final = {"fptosi": "ConvertFToS", "fptoui": "ConvertFToU", "sitofp": "ConvertSToF", "uitofp": "ConvertUToF"} | {
    "fptrunc": "FConvert",
    "fpext": "FConvert",
}
_CONSTRAINED: Final = FLOAT_OPS | {"fma": "CL.fma", "fmuladd": "CL.fma", "sqrt": "CL.sqrt"}
_ROUNDINGS: Final = {"tonearest": 0, "towardzero": 1, "upward": 2, "downward": 3}


def _cast(b: Builder, name: str, op: Any, value: V) -> Any:
    if not {width(op.result.type), width(op.operands[0].type)} <= {8, 16, 32, 64}:
        raise Error(f"SPIR-V has no such '{name}' for integers of an odd width")
    return b.op(_CASTS[name], convert_type(op.result.type), value)


@rule("uitofp sitofp fptrunc fpext", "intr.experimental.constrained.")
def _rounded_cast(b: Builder, op: Any, value: V) -> Any:
    converted, mode = _cast(b, op.name.rpartition(".")[2], op, value), getattr(op, "roundingmode", "dynamic")
    if mode in _ROUNDINGS:
        decorate(converted.op, ("FPRoundingMode", _ROUNDINGS[mode]))
    elif mode != "dynamic":
        raise Error(f"SPIR-V has no rounding mode '{mode}'")
    return converted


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
        computed = b.same(_CONSTRAINED[name], *values)
        if _ROUNDINGS.get(rounding):
            op.warn(f"OpenCL's arithmetic rounds to nearest, so a device may ignore 'round.{rounding}'")
            decorate(computed.op, ("FPRoundingMode", _ROUNDINGS[rounding]))
        return computed
    if op.intrin.startswith("llvm.fptrunc.round.") and rounding in _ROUNDINGS:
        rounded = _cast(b, "fptrunc", op, *values)
        decorate(rounded.op, ("FPRoundingMode", _ROUNDINGS[rounding]))
        return rounded
    if name == "objectsize":  # unknown
        return b.constant(0 if number(values[1]) else -1, convert_type(op.result.type))
    if name == "allow":
        return b.constant(True, convert_type(op.result.type))
    if is_constrained and name in ("fptosi", "fptoui"):
        return _cast(b, name, op, *values)
    if name.endswith(".sat"):
        saturated = _cast(b, name.removesuffix(".sat"), op, *values)
        decorate(saturated.op, ("SaturatedConversion",))
        return saturated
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
