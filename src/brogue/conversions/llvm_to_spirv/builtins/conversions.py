"""Conversions of numbers, with rounding and saturation, and of generic pointers."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, decorate
from brogue.conversions.llvm_to_spirv.builtins.math import ROUNDINGS
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.memory import cast_pointer
from brogue.conversions.llvm_to_spirv.types import is_integer, shaped_like, width
from brogue.dialects import spirv
from brogue.ir.types import F16, I32

_MODIFIERS: Final = f"(_sat)?(?:_{one_of(ROUNDINGS)})?"
_SPACES: Final = {"global": "CrossWorkgroup", "local": "Workgroup", "private": "Function"}
_INSTRUCTIONS: Final = "ConvertFToS ConvertFToU ConvertSToF ConvertUToF SConvert UConvert FConvert"


def _convert(b: Builder, name: str, type: Any, value: V, saturates: bool, rounding: str) -> Any:
    if value.type is type and not name.startswith("Sat"):
        return value
    converted = b.op(name, type, value)
    if saturates:
        decorate(converted.op, ("SaturatedConversion",))
    if rounding and "F" in name:
        decorate(converted.op, ("FPRoundingMode", ROUNDINGS[rounding]))
    return converted


def _saturate(b: Builder, value: V, type: Any, from_signed: bool, to_signed: bool) -> V:
    """Clamps in the source's type, which every consumer gets right."""
    source, target = width(value.type) - from_signed, width(type) - to_signed
    if from_signed and (not to_signed or target < source):
        value = b.same("CL.s_max", value, -(1 << target) if to_signed else 0)
    if target < source:
        value = b.same("CL.s_min" if from_signed else "CL.u_min", value, (1 << target) - 1)
    return b.resize(value, type, from_signed)


@builtin(rf"convert_(u?)(?:char|short|int|long|half|float|double)\d*{_MODIFIERS}")
def _by_types(b: Builder, call: Call, value: V) -> Any:
    unsigned, saturates, rounding = call.words
    if is_integer(value.type) and is_integer(call.type):
        if saturates:
            return _saturate(b, value, call.type, not call.is_unsigned, not unsigned)
        return b.resize(value, call.type, not call.is_unsigned)
    if is_integer(value.type):
        name = "ConvertUToF" if call.is_unsigned else "ConvertSToF"
    else:
        name = "FConvert" if not is_integer(call.type) else "ConvertFToU" if unsigned else "ConvertFToS"
    return _convert(b, name, call.type, value, bool(saturates), rounding)


@builtin(rf"__spirv_{one_of(_INSTRUCTIONS + ' SatConvertSToU SatConvertUToS')}(?:_R[a-z]+\d*)?{_MODIFIERS}")
def _by_name(b: Builder, call: Call, value: V) -> Any:
    name, saturates, rounding = call.words
    return _convert(b, name, call.type, value, bool(saturates) and not name.startswith("Sat"), rounding)


@builtin("__spirv_QuantizeToF16")
def _quantize(b: Builder, call: Call, value: V) -> V:
    """The instruction is for shaders alone. It flushes what is too small for a normal half."""
    rounded = b.op("FConvert", value.type, b.op("FConvert", shaped_like(value.type, F16), value))
    is_tiny = b.test("FOrdLessThan", b.same("CL.fabs", rounded), 2.0**-14)
    return b.select(is_tiny, b.same("FMul", rounded, 0.0), rounded)


@builtin(f"(?:__)?to_{one_of(_SPACES)}")
@builtin("__spirv_GenericCastToPtrExplicit_To(Global|Local|Private)")
def _checked_cast(b: Builder, call: Call, pointer: V, storage: V | None = None) -> Any:
    pointer = cast_pointer(b, pointer, "Generic")
    type = spirv.PointerType(pointer.type.pointee, _SPACES[call.words[0].lower()])
    return b.add(spirv.GenericCastToPtrExplicit(pointer, result_types=[type]))


@builtin("__spirv_GenericCastToPtr_To(Global|Local|Private)")
def _cast(b: Builder, call: Call, pointer: V, storage: V | None = None) -> Any:
    return cast_pointer(b, pointer, _SPACES[call.words[0].lower()])


@builtin("get_fence")
def _fence_of(b: Builder, call: Call, pointer: V) -> V:
    return b.same("ShiftRightLogical", b.op("GenericPtrMemSemantics", I32, cast_pointer(b, pointer, "Generic")), 8)
