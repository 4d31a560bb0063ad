"""Poison, and places that are never reached."""

from __future__ import annotations

from brogue.conversions.to_llvm.descriptors import Lowered, new_unranked
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert
from brogue.ir.core import Operation
from brogue.ir.types import UnrankedMemRefType


@lowers("ub.poison")
def _poison(op: Operation, b: Lowering) -> Lowered:
    if isinstance(op.result.type, UnrankedMemRefType):
        return new_unranked(b, 0)  # a branch copies the descriptor
    return b.unpack(b.emit("mlir.poison", [], convert(op.result.type)), op.result.type)


@lowers("ub.unreachable")
def _unreachable(op: Operation, b: Lowering) -> None:
    b.do("unreachable")
