"""Atomics and barriers."""

from __future__ import annotations

from typing import Any

from brogue.declare import Constraint, Trait, operand, prop, result, types_match_with
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.enums import MemorySemanticsAttr, ScopeAttr

_ORDERINGS = frozenset(("Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"))


def _verify_ordering(op: Any) -> None:
    semantics = op.get_attribute("semantics") or op.get_attribute("memory_semantics")
    if len(semantics.value & _ORDERINGS) > 1:
        message = "expected at most one of these four memory constraints to be set"
        raise op.error(f"{message}: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`", named=False)


def _atomic(
    names: str,
    constraint: Constraint,
    like_pointee: str,
    *traits: Trait,
    semantics: str = "semantics",
    checks_ordering: bool = True,
) -> None:
    """`like_pointee` names the result and the operands of its type, in the order in which MLIR checks them."""
    members = {"pointer": operand(c.POINTER), "memory_scope": prop(ScopeAttr)}
    members |= {name: prop(MemorySemanticsAttr) for name in semantics.split()}
    for name in like_pointee.split():
        members[name] = result(constraint) if name == "result" else operand(constraint)
        summary = f"`{name}` type matches pointee type of `pointer`"
        traits += (types_match_with(summary, "pointer", name, lambda type: getattr(type, "pointee", type)),)
    if checks_ordering:
        members["verify_signature"] = _verify_ordering
    syntax = f"$memory_scope ${' $'.join(semantics.split())} operands attr-dict `:` type($pointer)"
    family(names, SpirvOp, *traits, syntax=syntax, **members)


_atomic("AtomicAnd AtomicIAdd AtomicISub AtomicOr AtomicSMax AtomicSMin AtomicXor", c.INTEGER, "value result")
_atomic("AtomicUMax AtomicUMin", c.INTEGER, "value result", c.UNSIGNED_OP)
_atomic("AtomicIDecrement AtomicIIncrement", c.INTEGER, "result")
_atomic("EXT.AtomicFAdd", c.FLOAT, "result value")
_atomic("AtomicExchange", c.NUMBER, "value result", checks_ordering=False)
_atomic(
    "AtomicCompareExchange AtomicCompareExchangeWeak",
    c.INTEGER,
    "result value comparator",
    semantics="equal_semantics unequal_semantics",
    checks_ordering=False,
)

_MEMORY: dict[str, Any] = {"memory_scope": prop(ScopeAttr), "memory_semantics": prop(MemorySemanticsAttr)}
_CONTROL: dict[str, Any] = {"execution_scope": prop(ScopeAttr)} | _MEMORY
_SYNTAX = "$memory_scope `,` $memory_semantics attr-dict"
family("MemoryBarrier", syntax=_SYNTAX, verify_signature=_verify_ordering, **_MEMORY)
family("ControlBarrier", syntax=f"$execution_scope `,` {_SYNTAX}", verify_signature=_verify_ordering, **_CONTROL)
family(
    "INTEL.ControlBarrierArrive INTEL.ControlBarrierWait",
    syntax="$execution_scope $memory_scope $memory_semantics attr-dict",
    **_CONTROL,
)
