"""The index dialect."""

from __future__ import annotations

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.elementwise import one_to_one
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert, index_type
from brogue.dialects import index
from brogue.ir.attributes import IntegerAttr

one_to_one("index", "add sub mul and or xor shl shrs=ashr shru=lshr divs=sdiv divu=udiv rems=srem remu=urem")
one_to_one("index", "maxs=intr.smax maxu=intr.umax mins=intr.smin minu=intr.umin")


@lowers("index.cmp")
def _compare(op: index.Cmp, b: Lowering) -> V:
    return b.compare(op.pred, b.get(op.lhs), b.get(op.rhs))


@lowers("index.constant", "index.bool.constant", "index.sizeof")
def _constant(op: index.Constant | index.BoolConstant | index.SizeOf, b: Lowering) -> V:
    type = convert(op.result.type)
    return b.emit("mlir.constant", [], type, value=IntegerAttr(int(getattr(op, "value", index_type().width)), type))
