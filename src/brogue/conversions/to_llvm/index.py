"""The index dialect."""

from __future__ import annotations

from typing import Final

from brogue.conversions.to_llvm import elementwise, make
from brogue.conversions.to_llvm.elementwise import one_to_one
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import convert, index_type
from brogue.dialects import index, llvm
from brogue.ir.attributes import IntegerAttr
from brogue.rewrite import RuleSet

RULES: Final = RuleSet() + elementwise.RULES

one_to_one(RULES, "index", "add sub mul and or xor shl shrs=ashr shru=lshr divs=sdiv divu=udiv rems=srem remu=urem")
one_to_one(RULES, "index", "maxs=intr.smax maxu=intr.umax mins=intr.smin minu=intr.umin")


@RULES.lower("index.cmp")
def _compare(op: index.Cmp, lowering: LLVMLowering) -> V:
    return make.compare(op.pred, lowering.get(op.lhs), lowering.get(op.rhs))


@RULES.lower("index.constant", "index.bool.constant", "index.sizeof")
def _constant(op: index.Constant | index.BoolConstant | index.SizeOf, lowering: LLVMLowering) -> V:
    type = convert(op.result.type)
    return llvm.Constant(IntegerAttr(int(getattr(op, "value", index_type().width)), type), result_types=[type]).result
