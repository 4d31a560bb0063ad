"""Constants that an attribute can hold."""

from __future__ import annotations

from brogue.dialects.llvm.types import ArrayType
from brogue.frontends.llvm_ir.lexer import Name
from brogue.frontends.llvm_ir.syntax import Operand
from brogue.ir.attributes import IntegerAttr, StringAttr, float_from_bits
from brogue.ir.elements import dense_from_bits, dense_splat
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I8, FloatType, IntegerType, RankedTensorType, VectorType
from brogue.support.integers import to_signed
from brogue.support.output import encode


def symbol_name(name: Name) -> str:
    return name if isinstance(name, str) else f"mlir.llvm.nameless_global_{name}"


def _number(bits: int, type: Type) -> Attribute:
    if isinstance(type, IntegerType):
        return IntegerAttr(to_signed(bits, type.width), type)
    return float_from_bits(bits, type)


def number_attr(constant: Operand) -> Attribute:
    return _number(constant.value, constant.type)


def constant_attr(constant: Operand) -> Attribute | None:
    """None for a constant that takes ops to build."""
    kind = constant.kind
    if kind == "number":
        return number_attr(constant)
    if kind == "string":
        return StringAttr(constant.value)
    shaped = _shaped_type(constant.type) if kind in ("zero", "splat", "aggregate") else None
    if shaped is None:
        return None
    if kind == "zero":
        return dense_splat(shaped, _number(0, shaped.element_type))
    if kind == "splat":
        return dense_splat(shaped, number_attr(constant.value)) if constant.value.kind == "number" else None
    patterns: list[int] = []
    if not _flatten(constant, patterns):
        return None
    if isinstance(constant.type, ArrayType) and constant.type.element_type is I8:
        return StringAttr(bytes(patterns).decode("utf-8", "surrogateescape"))
    return dense_from_bits(shaped, patterns)


def _shaped_type(type: Type) -> VectorType | RankedTensorType | None:
    """The builtin type with the shape of nested arrays and vectors of numbers."""
    shape = []
    while isinstance(type, ArrayType):
        shape.append(type.size)
        type = type.element_type
    if not all(0 < size < 1 << 62 for size in shape):
        return None
    if isinstance(type, VectorType):
        if not isinstance(type.element_type, IntegerType | FloatType) or (shape and type.is_scalable):
            return None
        return VectorType([*shape, *type.shape], type.element_type) if shape else type
    return RankedTensorType(shape, type) if shape and isinstance(type, IntegerType | FloatType) else None


def _flatten(constant: Operand, patterns: list[int]) -> bool:
    if constant.kind == "number":
        patterns.append(constant.value)
    elif constant.kind == "string":
        patterns += encode(constant.value)
    else:
        return constant.kind == "aggregate" and all(_flatten(part, patterns) for part in constant.value)
    return True
