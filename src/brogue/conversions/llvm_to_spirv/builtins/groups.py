"""What the work-items of a workgroup or a subgroup do together."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.atomics import SUBGROUP, WORKGROUP
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import is_integer
from brogue.dialects.spirv import make
from brogue.dialects.spirv.make import number
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import I1

_SCOPES: Final = {"work": WORKGROUP, "sub": SUBGROUP}
_OPERATIONS: Final = {"reduce": 0, "scan_inclusive": 1, "scan_exclusive": 2, "clustered_reduce": 3}
_BIT_COUNTS: Final = {"bit_count": 0, "inclusive_scan": 1, "exclusive_scan": 2}
_PLAIN: Final = {
    "broadcast_first": "BroadcastFirst",
    "ballot_find_lsb": "BallotFindLSB",
    "ballot_find_msb": "BallotFindMSB",
    "shuffle": "Shuffle",
    "shuffle_xor": "ShuffleXor",
    "shuffle_up": "ShuffleUp",
    "shuffle_down": "ShuffleDown",
    "rotate": "RotateKHR",
    "clustered_rotate": "RotateKHR",
}
_TESTS: Final = {
    "elect": "Elect",
    "non_uniform_all_equal": "AllEqual",
    "inverse_ballot": "InverseBallot",
    "ballot_bit_extract": "BallotBitExtract",
}


def _combiner(call: Call, name: str, value: Value) -> str:
    if name in ("and", "or", "xor"):
        return f"Bitwise{name.title()}"
    kind = "F" if not is_integer(value.type) else "I" if name in ("add", "mul") else "U" if call.is_unsigned else "S"
    return kind + name.title()


@builtin("(work|sub)_group_(reduce|scan_inclusive|scan_exclusive)_(logical_)?(add|mul|min|max|and|or|xor)")
def _uniform(lowering: OpenCLLowering, call: Call, value: Value) -> ValueLike:
    group, operation, is_logical, name = call.words
    combiner = f"Logical{name.title()}" if is_logical else _combiner(call, name, value)
    value = make.truth(value) if is_logical else value
    vendor = "" if name in ("add", "min", "max") else "KHR."
    combined = make.instruction(f"{vendor}Group{combiner}", value.type, _SCOPES[group], _OPERATIONS[operation], value)
    return make.resize(combined.result, call.type)


@builtin(f"sub_group_(?:non_uniform_|(?=clustered)){one_of(_OPERATIONS)}_(logical_)?(add|mul|min|max|and|or|xor)")
def _non_uniform(lowering: OpenCLLowering, call: Call, value: Value, *cluster: Value) -> Value:
    operation, is_logical, name = call.words
    combiner = f"Logical{name.title()}" if is_logical else _combiner(call, name, value)
    value = make.truth(value) if is_logical else value
    combined = make.instruction(
        f"GroupNonUniform{combiner}", value.type, SUBGROUP, _OPERATIONS[operation], value, *cluster
    ).result
    return make.resize(combined, call.type)


@builtin("(work|sub)_group_(non_uniform_)?(all|any)")
def _vote(lowering: OpenCLLowering, call: Call, predicate: Value) -> Value:
    group, non_uniform, name = call.words
    instruction = f"Group{'NonUniform' * bool(non_uniform)}{name.title()}"
    return make.resize(make.instruction(instruction, I1, _SCOPES[group], make.truth(predicate)).result, call.type)


@builtin("(work|sub)_group_broadcast")
def _broadcast(lowering: OpenCLLowering, call: Call, value: Value, *source: Value) -> ValueLike:
    return make.instruction("GroupBroadcast", call.type, _SCOPES[call.words[0]], value, make.gather(source))


@builtin("sub_group_non_uniform_broadcast|__spirv_GroupNonUniformBroadcast")
def _broadcast_from(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    *scope, value, source = arguments
    # Before SPIR-V 1.5, only a shuffle takes an id that is not constant.
    name = "GroupNonUniformShuffle" if number(source) is None else "GroupNonUniformBroadcast"
    return make.instruction(name, call.type, scope[0] if scope else SUBGROUP, value, source)


@builtin(f"sub_group_{one_of(_PLAIN)}")
def _plain(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    return make.instruction(f"GroupNonUniform{_PLAIN[call.words[0]]}", call.type, SUBGROUP, *arguments)


@builtin(f"sub_group_{one_of(_TESTS)}")
def _test(lowering: OpenCLLowering, call: Call, *arguments: Value) -> Value:
    return make.resize(
        make.instruction(f"GroupNonUniform{_TESTS[call.words[0]]}", I1, SUBGROUP, *arguments).result, call.type
    )


@builtin("sub_group_ballot")
def _ballot(lowering: OpenCLLowering, call: Call, predicate: Value) -> ValueLike:
    return make.instruction("GroupNonUniformBallot", call.type, SUBGROUP, make.truth(predicate))


@builtin(f"sub_group_ballot_{one_of(_BIT_COUNTS)}")
def _count(lowering: OpenCLLowering, call: Call, ballot: Value) -> ValueLike:
    return make.instruction("GroupNonUniformBallotBitCount", call.type, SUBGROUP, _BIT_COUNTS[call.words[0]], ballot)
