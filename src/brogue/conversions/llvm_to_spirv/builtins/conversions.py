"""Conversions of numbers, with rounding and saturation, and of generic pointers."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.builtins.math import ROUNDINGS
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.decorations import decorate
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.memory import cast_pointer
from brogue.conversions.llvm_to_spirv.types import is_integer, shaped_like, width
from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import F16, I32

_MODIFIERS: Final = f"(_sat)?(?:_{one_of(ROUNDINGS)})?"
_SPACES: Final = {"global": "CrossWorkgroup", "local": "Workgroup", "private": "Function"}
_INSTRUCTIONS: Final = "ConvertFToS ConvertFToU ConvertSToF ConvertUToF SConvert UConvert FConvert"


def _convert(name: str, type: Type, value: Value, saturates: bool, rounding: str) -> Value:
    if value.type is type and not name.startswith("Sat"):
        return value
    converted = make.instruction(name, type, value).result
    if saturates:
        decorate(converted.op, ("SaturatedConversion",))
    if rounding and "F" in name:
        decorate(converted.op, ("FPRoundingMode", ROUNDINGS[rounding]))
    return converted


def _saturate(value: Value, type: Type, from_signed: bool, to_signed: bool) -> Value:
    """Clamps in the source's type, which every consumer gets right."""
    source, target = width(value.type) - from_signed, width(type) - to_signed
    if from_signed and (not to_signed or target < source):
        value = spirv.CLSMax(value, -(1 << target) if to_signed else 0).result
    if target < source:
        value = make.same("CL.s_min" if from_signed else "CL.u_min", value, (1 << target) - 1)
    return make.resize(value, type, from_signed)


@builtin(rf"convert_(u?)(?:char|short|int|long|half|float|double)\d*{_MODIFIERS}")
def _by_types(lowering: OpenCLLowering, call: Call, value: Value) -> Value:
    unsigned, saturates, rounding = call.words
    if is_integer(value.type) and is_integer(call.type):
        if saturates:
            return _saturate(value, call.type, not call.is_unsigned, not unsigned)
        return make.resize(value, call.type, not call.is_unsigned)
    if is_integer(value.type):
        name = "ConvertUToF" if call.is_unsigned else "ConvertSToF"
    else:
        name = "FConvert" if not is_integer(call.type) else "ConvertFToU" if unsigned else "ConvertFToS"
    return _convert(name, call.type, value, bool(saturates), rounding)


@builtin(rf"__spirv_{one_of(_INSTRUCTIONS + ' SatConvertSToU SatConvertUToS')}(?:_R[a-z]+\d*)?{_MODIFIERS}")
def _by_name(lowering: OpenCLLowering, call: Call, value: Value) -> Value:
    name, saturates, rounding = call.words
    return _convert(name, call.type, value, bool(saturates) and not name.startswith("Sat"), rounding)


@builtin(r"intel_convert_(as_)?bfloat16\d*_(?:as_ushort|float)\d*")
def _bfloat16(lowering: OpenCLLowering, call: Call, value: Value) -> Value:
    return make.instruction(
        "INTEL.ConvertBF16ToF" if call.words[0] else "INTEL.ConvertFToBF16", call.type, value
    ).result


@builtin(r"intel_round_(?:as_)?tensor_float32\d*_(?:as_)?float\d*")
def _tensor_float(lowering: OpenCLLowering, call: Call, value: Value) -> Value:
    return make.instruction("INTEL.RoundFToTF32", call.type, value).result


@builtin("__spirv_QuantizeToF16")
def _quantize(lowering: OpenCLLowering, call: Call, value: Value) -> Value:
    """The instruction is for shaders alone. It flushes what is too small for a normal half."""
    rounded = spirv.FConvert(
        spirv.FConvert(value, result_types=[shaped_like(value.type, F16)]), result_types=[value.type]
    ).result
    is_tiny = spirv.FOrdLessThan(spirv.CLFabs(rounded), 2.0**-14).result
    return make.select(is_tiny, rounded * 0.0, rounded)


@builtin(f"(?:__)?to_{one_of(_SPACES)}")
@builtin("__spirv_GenericCastToPtrExplicit_To(Global|Local|Private)")
def _checked_cast(lowering: OpenCLLowering, call: Call, pointer: Value, storage: Value | None = None) -> Value:
    pointer = cast_pointer(pointer, "Generic")
    type = spirv.PointerType(pointer.type.pointee, _SPACES[call.words[0].lower()])
    return spirv.GenericCastToPtrExplicit(pointer, result_types=[type]).result


@builtin("__spirv_GenericCastToPtr_To(Global|Local|Private)")
def _cast(lowering: OpenCLLowering, call: Call, pointer: Value, storage: Value | None = None) -> Value:
    return cast_pointer(pointer, _SPACES[call.words[0].lower()])


@builtin("get_fence")
def _fence_of(lowering: OpenCLLowering, call: Call, pointer: Value) -> Value:
    return spirv.ShiftRightLogical(
        spirv.GenericPtrMemSemantics(cast_pointer(pointer, "Generic"), result_types=[I32]), 8
    ).result
