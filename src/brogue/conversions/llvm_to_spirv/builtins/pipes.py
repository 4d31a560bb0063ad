"""Pipes. clang adds the size and the alignment of a packet to the arguments, as the instructions want them."""

from __future__ import annotations

from typing import Any

from brogue.conversions.llvm_to_spirv.atomics import SUBGROUP, WORKGROUP
from brogue.conversions.llvm_to_spirv.builder import Builder, V
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.ir.types import I1


@builtin("__(read|write)_pipe_([24])")
def _transfer(b: Builder, call: Call, *arguments: V) -> Any:
    direction, count = call.words
    return b.op(f"{'Reserved' * (count == '4')}{direction.title()}Pipe", call.type, *arguments)


@builtin("__(?:(work|sub)_group_)?(reserve|commit)_(read|write)_pipe")
def _reservation(b: Builder, call: Call, *arguments: V) -> Any:
    group, action, direction = call.words
    name = f"{action.title()}{direction.title()}Pipe{'Packets' * (action == 'reserve')}"
    if group:
        return b.op(f"Group{name}", call.type, WORKGROUP if group == "work" else SUBGROUP, *arguments)
    return b.op(name, call.type, *arguments)


@builtin("__get_pipe_(num|max)_packets_[rw]o")
def _count(b: Builder, call: Call, *arguments: V) -> Any:
    return b.op(f"Get{call.words[0].title()}PipePackets", call.type, *arguments)


@builtin("is_valid_reserve_id")
def _is_valid(b: Builder, call: Call, reservation: V) -> V:
    return b.resize(b.op("IsValidReserveId", I1, reservation), call.type)
