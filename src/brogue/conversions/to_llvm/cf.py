"""Branches and assertions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.dialects import cf, llvm
from brogue.dialects.llvm.types import PTR
from brogue.ir.core import Block, Operation
from brogue.ir.types import I32
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


def _passed(op: Operation, lowering: LLVMLowering, *groups: Sequence[V]) -> list[list[V]]:
    """What a branch passes to each successor, whose arguments get LLVM types."""
    assert op.parent_region is not None
    lowering.convert_blocks(op.parent_region, op.successors)
    return list(map(lowering.all_whole, groups))


@RULES.lower("cf.br")
def _branch(op: cf.Branch, lowering: LLVMLowering) -> None:
    (passed,) = _passed(op, lowering, op.operands)
    llvm.Br(op.dest, passed, attributes=op.attributes)


@RULES.lower("cf.cond_br")
def _conditional(op: cf.CondBranch, lowering: LLVMLowering) -> None:
    if_true, if_false = _passed(op, lowering, op.true_operands, op.false_operands)
    condition = lowering.get(op.condition)
    llvm.CondBr(condition, op.true_dest, op.false_dest, if_true, if_false, op.branch_weights, attributes=op.attributes)


@RULES.lower("cf.switch")
def _switch(op: cf.Switch, lowering: LLVMLowering) -> None:
    given = op.cases
    *passed, otherwise = _passed(op, lowering, *[operands for _, _, operands in given], op.default_operands)
    cases: list[Any] = [(number, block, values) for (number, block, _), values in zip(given, passed, strict=True)]
    llvm.Switch.build(lowering.get(op.flag), op.default_dest, otherwise, cases)


@RULES.lower("cf.assert")
def _assert(op: cf.Assert, lowering: LLVMLowering) -> None:
    failure, rest = Block(), Block()
    llvm.CondBr(lowering.get(op.arg), rest, failure)
    lowering.rewriter.continue_in(failure)
    lowering.call("puts", [lowering.library.string(op.msg)], I32)
    lowering.call("fflush", [make.zero(PTR)], I32)  # `abort` would lose the message, if the output is a pipe
    lowering.call("abort", [])
    llvm.Unreachable()
    lowering.rewriter.continue_in(rest)
