"""Constants, vectors, arrays and structs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.conversions.llvm_to_spirv.arithmetic import cleared
from brogue.conversions.llvm_to_spirv.builder import Builder, V, number
from brogue.conversions.llvm_to_spirv.rules import rule
from brogue.conversions.llvm_to_spirv.types import convert_type, is_wide, lanes, scalar, width
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv.types import member_type
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, float_from_bits
from brogue.ir.elements import DenseElementsAttr, dense_from_bits
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I8, I32, IntegerType, RankedTensorType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.output import encode


def constant(b: Builder, value: Attribute, type: Type) -> V:
    """`type` is the converted one."""
    if isinstance(value, IntegerAttr) and is_wide(value.type):
        return _from_bits(b, _limbs([value.unsigned], value.type), type)
    if isinstance(value, IntegerAttr | FloatAttr) and spirv.types.is_scalar(type):
        return _from_bits(b, [value.unsigned if isinstance(value, IntegerAttr) else value.bits], type)
    if isinstance(value, StringAttr):
        return _from_bits(b, list(encode(value.value)), type)
    if isinstance(value, DenseElementsAttr):
        if not any(value.stored_patterns()):
            return b.null(type)
        return _from_bits(b, _limbs(value.bit_patterns(), scalar(value.type)), type)
    if isinstance(value, ArrayAttr):
        return b.construct(type, [constant(b, each, member_type(type, at)) for at, each in enumerate(value.elements)])
    raise Error(f"the constant {value} has no counterpart in SPIR-V")


def _limbs(patterns: Sequence[int], type: Type) -> Sequence[int]:
    if not is_wide(type):
        return patterns
    return [(bits >> shift) % (1 << 64) for bits in patterns for shift in range(0, width(type), 64)]


def _from_bits(b: Builder, patterns: Sequence[int], type: Type) -> V:
    if isinstance(type, VectorType):
        return b.attribute(dense_from_bits(type, patterns), type)
    if not isinstance(type, spirv.ArrayType):
        bits = patterns[0]
        return (
            b.constant(bits, type) if isinstance(type, IntegerType) else b.attribute(float_from_bits(bits, type), type)
        )
    if spirv.types.is_scalar(type.element_type):
        return b.attribute(dense_from_bits(RankedTensorType([type.size], type.element_type), patterns), type)
    step = len(patterns) // type.size
    rows = [_from_bits(b, patterns[at : at + step], type.element_type) for at in range(0, len(patterns), step)]
    return b.construct(type, rows)


@rule("mlir.constant")
def _constant(b: Builder, op: llvm.Constant) -> V:
    return constant(b, op.value, convert_type(op.result.type))


@rule("mlir.zero")
def _zero(b: Builder, op: Any) -> V:
    return b.null(convert_type(op.result.type))


@rule("mlir.undef mlir.poison")
def _undefined(b: Builder, op: Any) -> V:
    return b.undef(convert_type(op.result.type))


@rule("extractvalue")
def _extract_value(b: Builder, op: llvm.ExtractValue, container: V) -> V:
    return cleared(b, b.extract(container, *op.position), op.result.type) if op.position else container


@rule("insertvalue")
def _insert_value(b: Builder, op: llvm.InsertValue, container: V, value: V) -> Any:
    member = b.coerce(value, convert_type(op.value.type))
    return b.op("CompositeInsert", container.type, member, container, *op.position) if op.position else member


def _index(b: Builder, position: V) -> V:
    return b.resize(position, I32) if position.type.width < 32 else position


def _if_at(b: Builder, position: V, index: int, yes: V, no: V) -> V:
    if number(position) is not None:
        return yes if number(position) == index else no
    return b.select(b.test("IEqual", _index(b, position), index), yes, no)


@rule("extractelement")
def _extract_element(b: Builder, op: Any, vector: V, position: V) -> Any:
    index, count = number(position), lanes(vector.type)
    if isinstance(vector.type, spirv.ArrayType):
        elements = b.elements(vector)
        chosen = elements[0]
        for at in range(1, len(elements)):
            chosen = _if_at(b, position, at, elements[at], chosen)
        return chosen
    if count == 1:
        return vector
    if index is None:
        return b.op("VectorExtractDynamic", scalar(vector.type), vector, _index(b, position))
    return b.extract(vector, index) if index < count else b.undef(scalar(vector.type))


@rule("insertelement")
def _insert_element(b: Builder, op: Any, vector: V, value: V, position: V) -> Any:
    index, count = number(position), lanes(vector.type)
    if isinstance(vector.type, spirv.ArrayType):
        elements = [_if_at(b, position, at, value, old) for at, old in enumerate(b.elements(vector))]
        return b.assemble(vector.type, elements)
    if count == 1:
        return value
    if index is None:
        return b.op("VectorInsertDynamic", vector.type, vector, value, _index(b, position))
    return b.op("CompositeInsert", vector.type, value, vector, index) if index < count else b.undef(vector.type)


@rule("shufflevector")
def _shuffle(b: Builder, op: llvm.ShuffleVector, first: V, second: V) -> Any:
    type = convert_type(op.result.type)
    if isinstance(type, VectorType) and isinstance(first.type, VectorType):
        return b.op("VectorShuffle", type, first, second, *op.mask)
    elements = b.elements(first) + b.elements(second)
    return b.assemble(type, [elements[max(index, 0)] for index in op.mask])


def bytes_constant(b: Builder, byte: int, count: int) -> V:
    type = spirv.ArrayType(I8, count)
    return _from_bits(b, [byte] * count, type) if byte else b.null(type)
