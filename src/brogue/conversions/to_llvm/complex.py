"""The complex dialect. A number is a struct of its parts, and all arithmetic first becomes that of the parts."""

from __future__ import annotations

from typing import Final

from brogue.conversions import complex_to_standard
from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.arith import scalar_attribute
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import convert
from brogue.dialects import complex, llvm
from brogue.ir.term import Type
from brogue.ir.types import ComplexType, IntegerType, bit_width
from brogue.rewrite import RuleSet

RULES: Final = RuleSet() + complex_to_standard.RULES


@RULES.lower(complex.Constant)
def _constant(op: complex.Constant, lowering: LLVMLowering) -> V:
    element = convert(op.complex.type.element_type)
    parts = [llvm.Constant(scalar_attribute(part, element), result_types=[element]).result for part in op.value]
    return make.aggregate(convert(op.complex.type), parts)


@RULES.lower(complex.Create)
def _create(op: complex.Create, lowering: LLVMLowering) -> V:
    return make.aggregate(convert(op.complex.type), [lowering.get(part) for part in op.operands])


@RULES.lower(complex.Re, complex.Im)
def _part(op: complex.Re | complex.Im, lowering: LLVMLowering) -> V:
    return make.member(lowering.get(op.complex), int(isinstance(op, complex.Im)))


def _as_type(value: V, type: Type) -> V:
    return value if value.type is type else llvm.Bitcast.build(value, type).result


@RULES.lower(complex.Bitcast)
def _bitcast(op: complex.Bitcast, lowering: LLVMLowering) -> V:
    value: V = lowering.get(op.operand)
    source, target = op.operand.type, op.result.type
    if source is target:
        return value
    width = bit_width(target if isinstance(source, ComplexType) else source)
    whole, half = IntegerType(width), IntegerType(width // 2)
    if not isinstance(target, ComplexType):
        low, high = (make.resize(_as_type(make.member(value, at), half), whole, False) for at in range(2))
        return _as_type(low | high << half.width, convert(target))
    bits = _as_type(value, whole)
    halves = [make.resize(each, half, False) for each in (bits, llvm.LShr(bits, half.width).result)]
    return make.aggregate(convert(target), [_as_type(each, convert(target.element_type)) for each in halves])
