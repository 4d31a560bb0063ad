"""Branches and assertions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.dialects import cf, llvm
from brogue.dialects.llvm.types import PTR, VOID
from brogue.ir.types import I32


def _passed(b: Lowering, operands: Sequence[V]) -> list[V]:
    return [b.whole(operand) for operand in operands]


@lowers("cf.br")
def _branch(op: cf.Branch, b: Lowering) -> None:
    b.append(llvm.Br(op.dest, _passed(b, op.operands), attributes=dict(op.attributes)))


@lowers("cf.cond_br")
def _conditional(op: cf.CondBranch, b: Lowering) -> None:
    sides = _passed(b, op.true_operands), _passed(b, op.false_operands)
    condition = b.get(op.condition)
    b.append(
        llvm.CondBr(condition, op.true_dest, op.false_dest, *sides, op.branch_weights, attributes=dict(op.attributes))
    )


@lowers("cf.switch")
def _switch(op: cf.Switch, b: Lowering) -> None:
    cases: list[Any] = [(number, block, _passed(b, operands)) for number, block, operands in op.cases]
    b.append(llvm.Switch.build(b.get(op.flag), op.default_dest, _passed(b, op.default_operands), cases))


@lowers("cf.assert")
def _assert(op: cf.Assert, b: Lowering) -> None:
    condition = b.get(op.arg)
    rest, failure = b.new_block(), b.new_block()
    b.append(llvm.CondBr(condition, rest, failure))
    b.block = failure
    b.library.call(b, "puts", [b.library.string(b, op.msg)], I32)
    b.library.call(b, "fflush", [b.zero(PTR)], I32)  # `abort` would lose the message, if the output is a pipe
    b.library.call(b, "abort", [], VOID)
    b.do("unreachable")
    b.block = rest
