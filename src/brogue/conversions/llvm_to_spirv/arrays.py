"""Ops on the types that become arrays: the vectors that SPIR-V lacks, and wide integers. These rules go first."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv import wide
from brogue.conversions.llvm_to_spirv.called_intrinsics import is_saturating
from brogue.conversions.llvm_to_spirv.lowering import ON_DEMAND, OpenCLLowering
from brogue.conversions.llvm_to_spirv.rules import RULES
from brogue.conversions.llvm_to_spirv.types import convert_type, is_split, is_wide, lanes, scalar
from brogue.dialects import llvm
from brogue.dialects.spirv import make
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import VectorType
from brogue.support.interning import memoized

_OF_ANY_TYPE: Final = (
    *[spec.cls for spec in ON_DEMAND],
    *(llvm.Call, llvm.Load, llvm.Store, llvm.Bitcast, llvm.Freeze, llvm.ExtractValue, llvm.InsertValue),
    *(llvm.ExtractElement, llvm.InsertElement, llvm.ShuffleVector),
)


@memoized
def _is_array(type: Type) -> bool:
    return is_split(type) or is_wide(type)


@RULES.lower(benefit=2)
def _on_arrays(op: Operation, lowering: OpenCLLowering) -> object:
    types = list(filter(_is_array, (*op.operand_types, *op.result_types)))
    if not types or isinstance(op, _OF_ANY_TYPE) or op.spec.is_terminator:
        return NotImplemented
    if any(map(is_split, types)) and op.results and isinstance(op.results[0].type, VectorType):
        return _by_element(op, lowering)
    if any(map(is_wide, types)) and not isinstance(op, llvm.Select | llvm.GEP) and not is_saturating(op):
        return wide.convert_wide(op, lowering.get)
    return NotImplemented


def _by_element(op: Operation, lowering: OpenCLLowering) -> Value:
    """Lowers the op's scalar form once for each element."""
    type = op.result.type
    arguments = Block([scalar(each) for each in op.operand_types]).arguments
    single = create_op(op.spec, arguments, [scalar(type)], {**op.properties, **op.attributes}, location=op.location)

    def column(operand: Value) -> list[Value]:
        lowered = lowering.get(operand)
        return make.elements(lowered) if isinstance(operand.type, VectorType) else [lowered] * lanes(type)

    results = []
    for row in zip(*map(column, op.operands), strict=True):
        for argument, element in zip(arguments, row, strict=True):
            lowering.bind(argument, element)
        lowering.lower_op(single)
        results.append(lowering.get(single.result))
    return make.assemble(convert_type(type), results)
