"""Ops that the invocations of a workgroup or a subgroup carry out together."""

from __future__ import annotations

from typing import Any, Final

from brogue.declare import (
    PURE,
    Constraint,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    Trait,
    all_types_match,
    operand,
    predicate_trait,
    prop,
    result,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.attributes import target_env_of
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.constants import Constant, ReferenceOf, integer_constant
from brogue.dialects.spirv.enums import GroupOperationAttr, ScopeAttr, StorageClassAttr, parse_quoted
from brogue.dialects.spirv.needs import capability
from brogue.dialects.spirv.types import PointerType
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import VectorType

_SAME_VALUE: Final = all_types_match("value", "result")
_IN_SUBGROUP: Final = predicate_trait(
    "execution_scope must be Scope of value Subgroup", lambda op: op.execution_scope == "Subgroup"
)
_DATA: Final = c.FLOATS | c.INTEGERS | c.BOOLS
_BALLOT: Final = c.vector(c.UNSIGNED, [4])


class _Group(SpirvOp):
    execution_scope: str = prop(ScopeAttr)

    def verify_signature(self) -> None:
        if self.execution_scope not in ("Workgroup", "Subgroup"):
            raise self.error("execution scope must be 'Workgroup' or 'Subgroup'")


def _row(names: str, syntax: str, outcome: Constraint, *traits: Trait, **members: Any) -> None:
    """Each of `members` that is a constraint stands for an operand."""
    members = {key: operand(each) if isinstance(each, Constraint) else each for key, each in members.items()}
    family(names, _Group, *traits, syntax=f"$execution_scope {syntax}", result=result(outcome), **members)


def _verify_cluster(op: Any) -> None:
    if op.cluster_size is None:
        if getattr(op, "group_operation", None) == "ClusteredReduce":
            raise op.error("cluster size operand must be provided for 'ClusteredReduce' group operation")
        return
    size = integer_constant(op.cluster_size)
    if size is None:
        raise op.error("cluster size operand must come from a constant op")
    if (size % (1 << 32)).bit_count() != 1:
        raise op.error("cluster size operand must be a power of two")


def _reduction(names: str, constraint: Constraint) -> None:
    syntax = "$group_operation operands attr-dict `:` type($x)"
    same = all_types_match("x", "result")
    _row(names, syntax, constraint, PURE, same, group_operation=prop(GroupOperationAttr), x=constraint)


def _non_uniform_reduction(names: str, constraint: Constraint, *traits: Trait) -> None:
    _row(
        " ".join(f"GroupNonUniform{name}" for name in names.split()),
        "$group_operation $value (`cluster_size``(` $cluster_size^ `)`)? attr-dict `:` type($value)"
        " (`,` type($cluster_size)^)? `->` type(results)",
        constraint,
        *traits,
        group_operation=prop(GroupOperationAttr),
        value=constraint,
        cluster_size=operand(c.INTEGER, default=None),
        verify=_verify_cluster,
    )


_reduction("GroupFAdd GroupFMax GroupFMin KHR.GroupFMul", c.FLOATS)
_reduction("GroupIAdd KHR.GroupIMul GroupSMax GroupSMin GroupUMax GroupUMin", c.INTEGERS)
_non_uniform_reduction("BitwiseAnd BitwiseOr BitwiseXor IAdd IMul", c.INTEGERS)
_non_uniform_reduction("SMax SMin", c.INTEGERS, c.SIGNED_OP)
_non_uniform_reduction("UMax UMin", c.INTEGERS, c.UNSIGNED_OP)
_non_uniform_reduction("FAdd FMax FMin FMul", c.FLOATS)
_non_uniform_reduction("LogicalAnd LogicalOr LogicalXor", c.BOOLS)


def _verify_local_id(op: Any) -> None:
    type = op.localid.type
    if isinstance(type, VectorType) and type.num_elements not in (2, 3):
        message = "localid is a vector and can be with only  2 or 3 components"
        raise op.error(f"{message}, actual number is {type.num_elements}")


def _verify_constant_id(op: Any) -> None:
    target = target_env_of(op)
    if (target is None or target.vce.version < "v1.5") and not isinstance(op.id.op, Constant | ReferenceOf):
        raise op.error("id must be the result of a constant op")


def _verify_shuffle(op: Operation) -> None:
    if op.operands[1].type.signedness == "signed":
        raise op.error("second operand must be a singless/unsigned integer")


def _exchange(names: str, value: Constraint, field: str, source: Constraint, outcome: Constraint, verify: Any) -> None:
    syntax = f"operands attr-dict `:` type($value) `,` type(${field})"
    _row(names, syntax, outcome, PURE, _SAME_VALUE, value=value, **{field: source}, verify=verify)


_SHUFFLED: Final = c.SCALAR | c.VECTOR
_exchange("GroupBroadcast", c.ANY, "localid", c.INTEGERS, c.ANY, _verify_local_id)
_exchange("GroupNonUniformBroadcast", c.ANY, "id", c.INTEGER, c.ANY, _verify_constant_id)
_exchange("GroupNonUniformShuffle", _SHUFFLED, "id", c.INTEGER, _SHUFFLED, _verify_shuffle)
_exchange("GroupNonUniformShuffleXor", _SHUFFLED, "mask", c.INTEGER, c.ANY, _verify_shuffle)
_exchange("GroupNonUniformShuffleDown GroupNonUniformShuffleUp", _SHUFFLED, "delta", c.INTEGER, c.ANY, _verify_shuffle)

_VOTE: Final = "$predicate attr-dict `:` type($result)"
_QUERY: Final = "$value attr-dict `:` type($value) `,` type($result)"
_row("GroupNonUniformElect", "attr-dict `:` type($result)", c.BOOL)
_row("GroupNonUniformAll GroupNonUniformAny", _VOTE, c.BOOL, _IN_SUBGROUP, predicate=c.BOOL)
_row("GroupNonUniformAllEqual", _QUERY, c.BOOL, _IN_SUBGROUP, value=_DATA)
_row("GroupNonUniformBallot", _VOTE, _BALLOT, predicate=c.BOOL)
_row("GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB", _QUERY, c.UNSIGNED, value=_BALLOT)
_row(
    "GroupNonUniformBallotBitCount",
    "$group_operation $value attr-dict `:` type($value) `->` type($result)",
    c.UNSIGNED,
    _IN_SUBGROUP,
    group_operation=prop(GroupOperationAttr),
    value=c.vector(c.UNSIGNED32, [4]),
)
_row(
    "GroupNonUniformQuadSwap",
    "$value $direction attr-dict `:` type($value) `,` type($direction)",
    _DATA,
    _IN_SUBGROUP,
    _SAME_VALUE,
    value=_DATA,
    direction=c.UNSIGNED,
)
_row(
    "GroupNonUniformRotateKHR",
    "$value `,` $delta (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict `:` type($value) `,` type($delta)"
    " (`,` type($cluster_size)^)? `->` type(results)",
    _DATA,
    PURE,
    _SAME_VALUE,
    value=_DATA,
    delta=c.UNSIGNED,
    cluster_size=operand(c.UNSIGNED, default=None),
    verify=_verify_cluster,
    NEEDS=capability("GroupNonUniformRotateKHR", version="v1.3"),
)
family("KHR.SubgroupBallot", syntax=_VOTE, predicate=operand(c.BOOL), result=result(c.vector(c.ANY_INT32, [4])))


def _component(type: Type) -> Type:
    return type.element_type if isinstance(type, VectorType) else type


class _BlockAccess(SpirvOp):
    ptr: Operand[PointerType] = operand(c.POINTER)

    def verify_signature(self) -> None:
        if _component([*self.operand_types, *self.result_types][1]) is not self.ptr.type.pointee:
            raise self.error("mismatch in result type and pointer type")


family(
    "INTEL.SubgroupBlockRead",
    _BlockAccess,
    syntax="$ptr attr-dict `:` type($ptr) `->` type($value)",
    result=result(c.ANY, name="value"),
)


class INTELSubgroupBlockWrite(_BlockAccess, name="spirv.INTEL.SubgroupBlockWrite"):
    """Stores each invocation's value in one block of memory."""

    value: Operand[Type] = operand(c.ANY)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        start = p.start
        # MLIR prints no storage class, though it wants one.
        storage_class = "" if p.spelling.startswith("%") else parse_quoted(p, StorageClassAttr).value
        names = p.parse_operands()
        type = p.parse_colon_type()
        storage_class = storage_class or getattr(p.known_type(names[0]), "storage_class", "")
        if not storage_class:
            raise p.error("expected a storage class, or a pointer that is defined before this", start)
        state.operands = p.resolve_all(names, [PointerType(_component(type), storage_class), type], start)

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operands(self.operands)
        p.write(" : ")
        p.type(self.value.type)
