"""Pipes. clang adds the size and the alignment of a packet to the arguments, as the instructions want them."""

from __future__ import annotations

from brogue.conversions.llvm_to_spirv.atomics import SUBGROUP, WORKGROUP
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import I1


@builtin("__(read|write)_pipe_([24])")
def _transfer(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    direction, count = call.words
    return make.instruction(f"{'Reserved' * (count == '4')}{direction.title()}Pipe", call.type, *arguments)


@builtin("__(?:(work|sub)_group_)?(reserve|commit)_(read|write)_pipe")
def _reservation(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    group, action, direction = call.words
    name = f"{action.title()}{direction.title()}Pipe{'Packets' * (action == 'reserve')}"
    if group:
        return make.instruction(f"Group{name}", call.type, WORKGROUP if group == "work" else SUBGROUP, *arguments)
    return make.instruction(name, call.type, *arguments)


@builtin("__get_pipe_(num|max)_packets_[rw]o")
def _count(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    return make.instruction(f"Get{call.words[0].title()}PipePackets", call.type, *arguments)


@builtin("is_valid_reserve_id")
def _is_valid(lowering: OpenCLLowering, call: Call, reservation: Value) -> Value:
    return make.resize(spirv.IsValidReserveId(reservation, result_types=[I1]).result, call.type)
