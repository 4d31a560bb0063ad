"""Poison, and places that are never reached."""

from __future__ import annotations

from typing import Final

from brogue.conversions.to_llvm.descriptors import Lowered, new_unranked
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.types import convert
from brogue.dialects import llvm
from brogue.ir.core import Operation
from brogue.ir.types import UnrankedMemRefType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


@RULES.lower("ub.poison")
def _poison(op: Operation, lowering: LLVMLowering) -> Lowered:
    if isinstance(op.result.type, UnrankedMemRefType):
        return new_unranked(0)  # a branch copies the descriptor
    return lowering.split(llvm.Poison.build(convert(op.result.type)).result, op.result.type)


@RULES.lower("ub.unreachable")
def _unreachable(op: Operation, lowering: LLVMLowering) -> None:
    llvm.Unreachable()
