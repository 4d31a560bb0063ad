"""The arith dialect."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.to_llvm import elementwise, make
from brogue.conversions.to_llvm.descriptors import Lowered, from_rows, is_split
from brogue.conversions.to_llvm.elementwise import by_rows, counterpart, flags_of, one_to_one
from brogue.conversions.to_llvm.lanes import gives_rows
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import convert, has_rows, row_type
from brogue.dialects import arith, llvm
from brogue.dialects.llvm.types import scalar_of, shaped_like
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.elements import DenseElementsAttr, ElementsAttr, dense_from_bits, dense_splat
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I64, INDEX, BaseMemRefType, IntegerType, VectorType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet() + elementwise.RULES

one_to_one(RULES, "arith", "addi=add subi=sub muli=mul divui=udiv divsi=sdiv remui=urem remsi=srem")
one_to_one(RULES, "arith", "andi=and ori=or xori=xor shli=shl shrui=lshr shrsi=ashr")
one_to_one(RULES, "arith", "maxsi=intr.smax maxui=intr.umax minsi=intr.smin minui=intr.umin")
one_to_one(RULES, "arith", "negf=fneg addf=fadd subf=fsub mulf=fmul divf=fdiv remf=frem")
one_to_one(RULES, "arith", "maximumf=intr.maximum minimumf=intr.minimum maxnumf=intr.maxnum minnumf=intr.minnum")
one_to_one(RULES, "arith", "extui=zext extsi=sext trunci=trunc uitofp sitofp fptoui fptosi")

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


@RULES.lower("arith.constant")
def _constant(op: arith.Constant, lowering: LLVMLowering) -> Lowered:
    value, type = op.value, row_type(op.result.type)
    if isinstance(value, ElementsAttr):
        return from_rows(_constant_rows(value, type), op.result.type)
    number = value if value.type is INDEX and type is I64 else scalar_attribute(value, type)
    return make.own_constant(number, type)


def _constant_rows(value: ElementsAttr, type: VectorType) -> list[V]:
    count, width = value.num_elements, type.shape[0]
    if value.is_splat:
        splat = dense_splat(type, scalar_attribute(value.element(0), type.element_type))
        return [llvm.Constant(splat, result_types=[type]).result] * (count // width)
    bits = (
        value.bit_patterns()
        if isinstance(value, DenseElementsAttr)
        else [_bits(value.element(at)) for at in range(count)]
    )
    rows = [dense_from_bits(type, bits[at : at + width]) for at in range(0, count, width)]
    return [llvm.Constant(row, result_types=[type]).result for row in rows]


def _float_comparison(op: arith.CmpF) -> dict[str, Any]:
    return {"predicate": f"_{op.predicate}" if op.predicate in ("true", "false") else op.predicate, **flags_of(op)}


counterpart(RULES, "arith.cmpi", "icmp", lambda op: {"predicate": op.predicate})
counterpart(RULES, "arith.cmpf", "fcmp", _float_comparison)


@RULES.lower("arith.select")
def _select(op: arith.Select, lowering: LLVMLowering) -> Lowered:
    if not is_split(op.result.type):
        return make.select(*lowering.get_all(op.operands))
    if not has_rows(op.result.type):
        return lowering.split(make.select(*map(lowering.whole, op.operands)), op.result.type)
    conditions, first, second = map(lowering.rows, op.operands)
    return [make.select(conditions[at % len(conditions)], first[at], second[at]) for at in range(len(first))]


@RULES.lower("arith.bitcast")
@gives_rows
def _bitcast(op: arith.Bitcast, lowering: LLVMLowering) -> Any:
    if isinstance(op.out.type, BaseMemRefType) or convert(op.out.type) is convert(op.in_.type):
        return lowering.get(op.in_)
    return [llvm.Bitcast.build(row, row_type(op.out.type)).result for row in lowering.rows(op.in_)]


@by_rows(RULES, "arith.extf")
def _extend(op: arith.ExtF, lowering: LLVMLowering, value: V) -> V:
    return llvm.FPExt.build(value, row_type(op.out.type)).result


@by_rows(RULES, "arith.truncf")
def _truncate(op: arith.TruncF, lowering: LLVMLowering, value: V) -> V:
    type = row_type(op.out.type)
    if op.roundingmode is None:
        return llvm.FPTrunc.build(value, type).result
    mode = _ROUNDING[op.roundingmode]
    name = "experimental.constrained.fptrunc"
    return make.intrinsic(name, value, type=type, roundingmode=mode, fp_exception_behavior="ignore")


@by_rows(RULES, "arith.addui_extended")
def _add_with_carry(op: arith.AddUIExtended, lowering: LLVMLowering, lhs: V, rhs: V) -> tuple[V, V]:
    total = lhs + rhs
    return total, make.compare("ult", total, lhs)


@by_rows(RULES, "arith.mulsi_extended", "arith.mului_extended")
def _wide_product(op: arith.MulSIExtended | arith.MulUIExtended, lowering: LLVMLowering, lhs: V, rhs: V) -> tuple[V, V]:
    element = scalar_of(lhs.type)
    assert isinstance(element, IntegerType)
    wide = shaped_like(lhs.type, IntegerType(2 * element.width))
    is_signed = isinstance(op, arith.MulSIExtended)
    product = make.resize(lhs, wide, is_signed) * make.resize(rhs, wide, is_signed)
    high = llvm.LShr(product, element.width).result
    return llvm.Trunc.build(product, lhs.type).result, llvm.Trunc.build(high, lhs.type).result
