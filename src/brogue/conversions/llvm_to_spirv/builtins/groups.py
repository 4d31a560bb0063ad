"""What the work-items of a workgroup or a subgroup do together."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.llvm_to_spirv.atomics import SUBGROUP, WORKGROUP
from brogue.conversions.llvm_to_spirv.builder import Builder, V, number
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.types import is_integer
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


def _combiner(call: Call, name: str, value: V) -> str:
    if name in ("and", "or", "xor"):
        return f"Bitwise{name.title()}"
    kind = "F" if not is_integer(value.type) else "I" if name in ("add", "mul") else "U" if call.is_unsigned else "S"
    return kind + name.title()


@builtin("(work|sub)_group_(reduce|scan_inclusive|scan_exclusive)_(add|min|max)")
def _uniform(b: Builder, call: Call, value: V) -> Any:
    group, operation, name = call.words
    return b.op(f"Group{_combiner(call, name, value)}", call.type, _SCOPES[group], _OPERATIONS[operation], value)


@builtin(f"sub_group_(?:non_uniform_|(?=clustered)){one_of(_OPERATIONS)}_(logical_)?(add|mul|min|max|and|or|xor)")
def _non_uniform(b: Builder, call: Call, value: V, *cluster: V) -> V:
    operation, is_logical, name = call.words
    combiner = f"Logical{name.title()}" if is_logical else _combiner(call, name, value)
    value = b.truth(value) if is_logical else value
    combined = b.op(f"GroupNonUniform{combiner}", value.type, SUBGROUP, _OPERATIONS[operation], value, *cluster)
    return b.resize(combined, call.type)


@builtin("(work|sub)_group_(non_uniform_)?(all|any)")
def _vote(b: Builder, call: Call, predicate: V) -> V:
    group, non_uniform, name = call.words
    instruction = f"Group{'NonUniform' * bool(non_uniform)}{name.title()}"
    return b.resize(b.op(instruction, I1, _SCOPES[group], b.truth(predicate)), call.type)


@builtin("(work|sub)_group_broadcast")
def _broadcast(b: Builder, call: Call, value: V, *source: V) -> Any:
    return b.op("GroupBroadcast", call.type, _SCOPES[call.words[0]], value, b.gather(source))


@builtin("sub_group_non_uniform_broadcast|__spirv_GroupNonUniformBroadcast")
def _broadcast_from(b: Builder, call: Call, *arguments: V) -> Any:
    *scope, value, source = arguments
    # Before SPIR-V 1.5, only a shuffle takes an id that is not constant.
    name = "GroupNonUniformShuffle" if number(source) is None else "GroupNonUniformBroadcast"
    return b.op(name, call.type, scope[0] if scope else SUBGROUP, value, source)


@builtin(f"sub_group_{one_of(_PLAIN)}")
def _plain(b: Builder, call: Call, *arguments: V) -> Any:
    return b.op(f"GroupNonUniform{_PLAIN[call.words[0]]}", call.type, SUBGROUP, *arguments)


@builtin(f"sub_group_{one_of(_TESTS)}")
def _test(b: Builder, call: Call, *arguments: V) -> V:
    return b.resize(b.op(f"GroupNonUniform{_TESTS[call.words[0]]}", I1, SUBGROUP, *arguments), call.type)


@builtin("sub_group_ballot")
def _ballot(b: Builder, call: Call, predicate: V) -> Any:
    return b.op("GroupNonUniformBallot", call.type, SUBGROUP, b.truth(predicate))


@builtin(f"sub_group_ballot_{one_of(_BIT_COUNTS)}")
def _count(b: Builder, call: Call, ballot: V) -> Any:
    return b.op("GroupNonUniformBallotBitCount", call.type, SUBGROUP, _BIT_COUNTS[call.words[0]], ballot)
