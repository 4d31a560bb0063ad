"""Constants, vectors, arrays and structs."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.llvm_to_spirv.arithmetic import cleared
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.rules import RULES, rule
from brogue.conversions.llvm_to_spirv.types import convert_type, is_wide, lanes, scalar, width
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.dialects.spirv.make import number
from brogue.dialects.spirv.types import member_count, member_type
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, float_from_bits
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr, dense_from_bits
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I8, I32, IntegerType, RankedTensorType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.output import encode


def constant(value: Attribute, type: Type) -> Value:
    """`type` is the converted one."""
    if isinstance(value, IntegerAttr) and is_wide(value.type):
        return _from_bits(_limbs([value.unsigned], value.type), type)
    if isinstance(value, IntegerAttr | FloatAttr) and spirv.types.is_scalar(type):
        return _from_bits([value.unsigned if isinstance(value, IntegerAttr) else value.bits], type)
    if isinstance(value, StringAttr):
        return _from_bits(list(encode(value.value)), type)
    if isinstance(value, DenseElementsAttr):
        if not any(value.stored_patterns()):
            return make.null(type)
        return _from_bits(_limbs(value.bit_patterns(), scalar(value.type)), type)
    if isinstance(value, ArrayAttr):
        return make.construct(type, [constant(each, member_type(type, at)) for at, each in enumerate(value.elements)])
    raise Error(f"the constant {value} has no counterpart in SPIR-V")


def _limbs(patterns: Sequence[int], type: Type) -> Sequence[int]:
    if not is_wide(type):
        return patterns
    return [(bits >> shift) % (1 << 64) for bits in patterns for shift in range(0, width(type), 64)]


def _from_bits(patterns: Sequence[int], type: Type) -> Value:
    if isinstance(type, VectorType):
        return make.attribute(dense_from_bits(type, patterns), type)
    if not isinstance(type, spirv.ArrayType):
        bits = patterns[0]
        return (
            make.constant(bits, type)
            if isinstance(type, IntegerType)
            else make.attribute(float_from_bits(bits, type), type)
        )
    if spirv.types.is_scalar(type.element_type):
        return make.attribute(dense_from_bits(RankedTensorType([type.size], type.element_type), patterns), type)
    step = len(patterns) // type.size
    rows = [_from_bits(patterns[at : at + step], type.element_type) for at in range(0, len(patterns), step)]
    return make.construct(type, rows)


@rule("mlir.constant")
def _constant(op: llvm.Constant, lowering: OpenCLLowering) -> Value:
    return constant(op.value, convert_type(op.result.type))


@rule("mlir.zero")
def _zero(op: Operation, lowering: OpenCLLowering) -> Value:
    return make.null(convert_type(op.result.type))


@rule("mlir.undef mlir.poison")
def _undefined(op: Operation, lowering: OpenCLLowering) -> Value:
    return make.undef(convert_type(op.result.type))


def _inserted_at(op: Operation | None) -> int | None:
    """The member that an op sets, if it sets one directly."""
    if isinstance(op, llvm.InsertValue) and len(op.position) == 1:
        return op.position[0]
    if isinstance(op, llvm.InsertElement) and isinstance(op.position.op, llvm.Constant):
        index, count = op.position.op.value, lanes(op.result.type)
        return index.unsigned if isinstance(index, IntegerAttr) and index.unsigned < count and count > 1 else None
    return None


@RULES.lower(llvm.InsertValue, llvm.InsertElement, benefit=2)
def _fill(op: Operation, lowering: OpenCLLowering) -> object:
    """A chain of insertions into an undefined value becomes one composite, as an initializer needs.

    Up to the last link, the members so far stand for the result.
    """
    index, container = _inserted_at(op), op.operands[0]
    if index is None:
        return NotImplemented
    members: object = {} if isinstance(container.op, llvm.Undef | llvm.Poison) else None
    if _inserted_at(container.op) is not None:
        members = lowering.get(container)
    if not isinstance(members, dict):
        return NotImplemented
    type = convert_type(op.result.type)
    members[index] = make.coerce(lowering.get(op.operands[1]), member_type(type, index))
    uses = op.result.uses
    if len(uses) == 1 and uses[0].index == 0 and _inserted_at(uses[0].op) is not None:
        return members
    indices = range(member_count(type) or 0)
    return make.construct(type, [members[at] if at in members else make.undef(member_type(type, at)) for at in indices])


@rule("extractvalue")
def _extract_value(op: llvm.ExtractValue, lowering: OpenCLLowering, container: Value) -> Value:
    return cleared(make.extract(container, *op.position), op.result.type) if op.position else container


@rule("insertvalue")
def _insert_value(op: llvm.InsertValue, lowering: OpenCLLowering, container: Value, value: Value) -> Value:
    member = make.coerce(value, convert_type(op.value.type))
    return (
        make.instruction("CompositeInsert", container.type, member, container, *op.position).result
        if op.position
        else member
    )


def _index(position: Value) -> Value:
    return make.resize(position, I32) if position.type.width < 32 else position


def _if_at(position: Value, index: int, yes: Value, no: Value) -> Value:
    if number(position) is not None:
        return yes if number(position) == index else no
    return make.select(spirv.IEqual(_index(position), index).result, yes, no)


@rule("extractelement")
def _extract_element(op: Operation, lowering: OpenCLLowering, vector: Value, position: Value) -> Value:
    index, count = number(position), lanes(vector.type)
    if isinstance(vector.type, spirv.ArrayType):
        elements = make.elements(vector)
        chosen = elements[0]
        for at in range(1, len(elements)):
            chosen = _if_at(position, at, elements[at], chosen)
        return chosen
    if count == 1:
        return vector
    if index is None:
        return spirv.VectorExtractDynamic(vector, _index(position), result_types=[scalar(vector.type)]).result
    return make.extract(vector, index) if index < count else make.undef(scalar(vector.type))


@rule("insertelement")
def _insert_element(op: Operation, lowering: OpenCLLowering, vector: Value, value: Value, position: Value) -> Value:
    index, count = number(position), lanes(vector.type)
    if isinstance(vector.type, spirv.ArrayType):
        elements = [_if_at(position, at, value, old) for at, old in enumerate(make.elements(vector))]
        return make.assemble(vector.type, elements)
    if count == 1:
        return value
    if index is None:
        return spirv.VectorInsertDynamic(vector, value, _index(position), result_types=[vector.type]).result
    return (
        make.instruction("CompositeInsert", vector.type, value, vector, index).result
        if index < count
        else make.undef(vector.type)
    )


@rule("shufflevector")
def _shuffle(op: llvm.ShuffleVector, lowering: OpenCLLowering, first: Value, second: Value) -> Value:
    type = convert_type(op.result.type)
    if isinstance(type, VectorType) and isinstance(first.type, VectorType):
        return make.instruction("VectorShuffle", type, first, second, *op.mask).result
    elements = make.elements(first) + make.elements(second)
    return make.assemble(type, [elements[max(index, 0)] for index in op.mask])


def bytes_constant(byte: int, count: int) -> Value:
    type = spirv.ArrayType(I8, count)
    return _from_bits([byte] * count, type) if byte else make.null(type)
