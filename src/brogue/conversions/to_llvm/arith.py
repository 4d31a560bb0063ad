"""The arith dialect."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.descriptors import Lowered
from brogue.conversions.to_llvm.elementwise import by_rows, flags_of, one_to_one
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import convert, has_rows, row_type
from brogue.dialects import arith
from brogue.dialects.llvm.types import scalar_of, shaped_like
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.elements import DenseElementsAttr, ElementsAttr, dense_from_bits, dense_splat
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, I64, INDEX, BaseMemRefType, IntegerType

one_to_one("arith", "addi=add subi=sub muli=mul divui=udiv divsi=sdiv remui=urem remsi=srem")
one_to_one("arith", "andi=and ori=or xori=xor shli=shl shrui=lshr shrsi=ashr")
one_to_one("arith", "maxsi=intr.smax maxui=intr.umax minsi=intr.smin minui=intr.umin")
one_to_one("arith", "negf=fneg addf=fadd subf=fsub mulf=fmul divf=fdiv remf=frem")
one_to_one("arith", "maximumf=intr.maximum minimumf=intr.minimum maxnumf=intr.maxnum minnumf=intr.minnum")
one_to_one("arith", "extui=zext extsi=sext trunci=trunc uitofp sitofp fptoui fptosi")

_ROUNDING: Final = {
    "to_nearest_even": "tonearest",
    "to_nearest_away": "tonearestaway",
    "toward_zero": "towardzero",
    "upward": "upward",
    "downward": "downward",
}


def _bits(number: Attribute) -> int:
    assert isinstance(number, IntegerAttr | FloatAttr)
    return number.unsigned if isinstance(number, IntegerAttr) else number.bits


def scalar_attribute(number: Attribute, type: Type) -> Attribute:
    """A number, as one of the type that its own converts to."""
    return number if getattr(number, "type", None) is type else IntegerAttr(_bits(number), type)


@lowers("arith.constant")
def _constant(op: arith.Constant, b: Lowering) -> Lowered:
    value, type = op.value, row_type(op.result.type)
    if not isinstance(value, ElementsAttr):
        return b.emit(
            "mlir.constant",
            [],
            type,
            value=value if value.type is INDEX and type is I64 else scalar_attribute(value, type),
        )
    count, width = value.num_elements, type.shape[0]
    if value.is_splat:
        splat = dense_splat(type, scalar_attribute(value.element(0), type.element_type))
        return [b.emit("mlir.constant", [], type, value=splat)] * (count // width)
    is_dense = isinstance(value, DenseElementsAttr)
    bits = value.bit_patterns() if is_dense else [_bits(value.element(at)) for at in range(count)]  # type: ignore[attr-defined]
    return [
        b.emit("mlir.constant", [], type, value=dense_from_bits(type, bits[at : at + width]))
        for at in range(0, count, width)
    ]


@by_rows("arith.cmpi")
def _compare_integers(op: arith.CmpI, b: Lowering, lhs: V, rhs: V) -> V:
    return b.compare(op.predicate, lhs, rhs)


@by_rows("arith.cmpf")
def _compare_floats(op: arith.CmpF, b: Lowering, lhs: V, rhs: V) -> V:
    predicate = f"_{op.predicate}" if op.predicate in ("true", "false") else op.predicate
    return b.emit("fcmp", [lhs, rhs], shaped_like(lhs.type, I1), predicate=predicate, **flags_of(op))


@lowers("arith.select")
def _select(op: arith.Select, b: Lowering) -> Lowered:
    if not has_rows(op.result.type):
        return b.unpack(b.select(*map(b.whole, op.operands)), op.result.type)
    conditions, first, second = map(b.rows, op.operands)
    return [b.select(conditions[at % len(conditions)], first[at], second[at]) for at in range(len(first))]


@lowers("arith.bitcast")
def _bitcast(op: arith.Bitcast, b: Lowering) -> Any:
    if isinstance(op.out.type, BaseMemRefType) or convert(op.out.type) is convert(op.in_.type):
        return b.get(op.in_)
    return [b.emit("bitcast", [row], row_type(op.out.type)) for row in b.rows(op.in_)]


@by_rows("arith.extf")
def _extend(op: arith.ExtF, b: Lowering, value: V) -> V:
    return b.emit("fpext", [value], row_type(op.out.type))


@by_rows("arith.truncf")
def _truncate(op: arith.TruncF, b: Lowering, value: V) -> V:
    type = row_type(op.out.type)
    if op.roundingmode is None:
        return b.emit("fptrunc", [value], type)
    mode = _ROUNDING[op.roundingmode]
    name = "intr.experimental.constrained.fptrunc"
    return b.emit(name, [value], type, roundingmode=mode, fpExceptionBehavior="ignore")


@by_rows("arith.addui_extended")
def _add_with_carry(op: arith.AddUIExtended, b: Lowering, lhs: V, rhs: V) -> tuple[V, V]:
    total = b.emit("add", [lhs, rhs])
    return total, b.compare("ult", total, lhs)


@by_rows("arith.mulsi_extended", "arith.mului_extended")
def _wide_product(op: arith.MulSIExtended | arith.MulUIExtended, b: Lowering, lhs: V, rhs: V) -> tuple[V, V]:
    element = scalar_of(lhs.type)
    assert isinstance(element, IntegerType)
    wide = shaped_like(lhs.type, IntegerType(2 * element.width))
    product = b.emit("mul", [b.resize(each, wide, isinstance(op, arith.MulSIExtended)) for each in (lhs, rhs)])
    high = b.emit("lshr", [product, b.constant(element.width, wide)])
    return b.emit("trunc", [product], lhs.type), b.emit("trunc", [high], lhs.type)
