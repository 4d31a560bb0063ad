"""Bit fields and clocks."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.atomics import DEVICE, SUBGROUP, WORKGROUP
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.dialects.spirv import make
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike

_BITS: Final = {
    "bitfield_insert": "BitFieldInsert",
    "bitfield_extract_signed": "BitFieldSExtract",
    "bitfield_extract_unsigned": "BitFieldUExtract",
    "bit_reverse": "BitReverse",
}
_CLOCKS: Final = {"device": DEVICE, "work_group": WORKGROUP, "sub_group": SUBGROUP}


@builtin(one_of(_BITS))
def _bits(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    return make.instruction(_BITS[call.name], call.type, *arguments)


@builtin(f"clock_read_(?:hilo_)?{one_of(_CLOCKS)}")
def _clock(lowering: OpenCLLowering, call: Call) -> ValueLike:
    return make.instruction("KHR.ReadClock", call.type, _CLOCKS[call.words[0]])
