"""Numbers and other values that are known before the program runs."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from brogue.declare import ANY_ATTR, CONSTANT_LIKE, PURE, Op, prop, result
from brogue.dialects.llvm.attributes import PoisonAttr, UndefAttr, ZeroAttr
from brogue.dialects.llvm.constraints import ANY, TOKEN
from brogue.dialects.llvm.types import ArrayType, PPCFP128Type, StructType, TargetType
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from brogue.ir.core import Value
from brogue.ir.elements import DenseElementsAttr, ElementsAttr, dense_splat
from brogue.ir.numbers import exact_number_attr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I8, INDEX, FloatType, IntegerType, VectorType
from brogue.support.output import encode

_STAND_INS = (ZeroAttr, UndefAttr)
_NOT_NESTED = "must be a zero, or undef, or array attribute"


class Filler(Op, traits=(PURE, CONSTANT_LIKE), syntax="attr-dict `:` type($res)"):
    """A constant that its type alone describes."""

    constant_value: ClassVar[Attribute]
    result: Value[Type] = result(ANY, name="res")

    @classmethod
    def build(cls, type: Type, **keywords: Any) -> Self:
        return cls(result_types=[type], **keywords)


class Undef(Filler, name="llvm.mlir.undef"):
    """An arbitrary value, perhaps another at each use."""

    constant_value: ClassVar[Attribute] = UndefAttr()


class Poison(Filler, name="llvm.mlir.poison"):
    """A value that spoils all that depends on it."""

    constant_value: ClassVar[Attribute] = PoisonAttr()


class Zero(Filler, name="llvm.mlir.zero"):
    """Zero, the null pointer, or an aggregate of them."""

    constant_value: ClassVar[Attribute] = ZeroAttr()

    def verify_signature(self) -> None:
        type = self.result.type
        if isinstance(type, TargetType) and not type.can_be_global:
            raise self.error("target extension type does not support zero-initializer")


class NoneToken(Op, name="llvm.mlir.none", traits=(PURE,), syntax="attr-dict `:` type($res)"):
    """The empty token."""

    result: Value[Type] = result(TOKEN, name="res")


def string_type(text: str) -> ArrayType:
    return ArrayType(len(encode(text)), I8)


def leaves_of(type: Type) -> tuple[Type, int, bool]:
    """Of nested arrays and vectors: the innermost element, their number, and whether that is scaled."""
    count = 1
    while isinstance(type, ArrayType):
        count, type = count * type.size, type.element_type
    if isinstance(type, VectorType):
        return type.element_type, count * type.num_elements, type.is_scalable
    return type, count, False


class Constant(
    Op, name="llvm.mlir.constant", traits=(PURE, CONSTANT_LIKE), syntax="`(` $value `)` attr-dict `:` type($res)"
):
    """A number, a string, or a vector, an array or a struct of numbers."""

    value: Attribute = prop(ANY_ATTR)
    result: Value[Type] = result(ANY, name="res")

    def verify_signature(self) -> None:
        value, type = self.value, self.result.type
        if isinstance(value, StringAttr):
            wanted = string_type(value.value)
            if type is not wanted:
                raise self.error(f"expected array type of {wanted.size} i8 elements for the string constant")
        elif isinstance(type, StructType):
            self._verify_struct(value, type)
        elif isinstance(type, TargetType):
            raise self.error("does not support target extension type.")
        elif isinstance(value, IntegerAttr):
            if not isinstance(type, IntegerType):
                raise self.error("expected integer type")
        elif isinstance(value, FloatAttr):
            self._verify_float(value.type, type)
        elif isinstance(value, ElementsAttr):
            self._verify_elements(value, type)
        elif not isinstance(value, ArrayAttr):
            raise self.error("only supports integer, float, string or elements attributes")
        elif not isinstance(type, ArrayType):
            raise self.error("expected array or struct type for array attribute")
        else:
            self._verify_structs(value, type, 0)

    def _verify_struct(self, value: Attribute, type: StructType) -> None:
        if not isinstance(value, ArrayAttr):
            raise self.error("expected array attribute for struct type")
        if len(value) != len(type.body):
            raise self.error(f"expected array attribute of size {len(type.body)}")
        for index, (number, member) in enumerate(zip(value, type.body, strict=True)):
            if not (getattr(member, "is_signless", False) or isinstance(member, FloatType) or member is INDEX):
                raise self.error("expected struct element types to be floating point type or integer type")
            if not isinstance(number, IntegerAttr | FloatAttr):
                raise self.error("expected element of array attribute to be floating point or integer")
            if number.type is not member:
                raise self.error(f"struct element at index {index} is of wrong type")

    def _verify_float(self, given: Any, wanted: Type) -> None:
        if isinstance(wanted, FloatType | PPCFP128Type) and given is not wanted:
            raise self.error("attribute and type have different float semantics")
        if isinstance(wanted, IntegerType) and wanted.width != given.width:
            raise self.error(f"expected integer type of width {given.width}")

    def _verify_elements(self, value: ElementsAttr, type: Type) -> None:
        element, count, scalable = leaves_of(type)
        if scalable:
            if not (isinstance(value, DenseElementsAttr) and value.is_splat):
                raise self.error("scalable vector type requires a splat attribute")
        elif not isinstance(type, VectorType | ArrayType):
            raise self.error("expected vector or array type")
        elif count != value.num_elements:
            raise self.error(
                f"type and attribute have a different number of elements: {count} vs. {value.num_elements}"
            )
        elif isinstance(value.element_type, FloatType):
            self._verify_float(value.element_type, element)
        elif isinstance(value.element_type, IntegerType) and not isinstance(element, IntegerType):
            raise self.error("expected integer element type for integer elements attribute")

    def _verify_structs(self, value: ArrayAttr, type: ArrayType, dimension: int) -> None:
        if len(value) != type.size:
            message = f"array attribute size does not match array type size in dimension {dimension}"
            raise self.error(f"{message}: {len(value)} vs. {type.size}")
        element = type.element_type
        if not isinstance(element, ArrayType | StructType):
            raise self.error("for array with an array attribute must have a struct element type")
        for index, inner in enumerate(value):
            if isinstance(inner, _STAND_INS):
                continue
            if not isinstance(inner, ArrayAttr):
                part = f"sub-array in dimension {dimension}" if isinstance(element, ArrayType) else "struct element"
                raise self.error(f"nested attribute for {part} at index {index} {_NOT_NESTED}")
            if isinstance(element, ArrayType):
                self._verify_structs(inner, element, dimension + 1)
            elif len(inner) != len(element.body):
                message = f"nested array attribute size for struct element at index {index} must match struct size"
                raise self.error(f"{message}: {len(inner)} vs. {len(element.body)}")


def constant_attr(value: int | float, type: Type) -> Attribute:
    element = type.element_type if isinstance(type, VectorType) else type
    if not isinstance(element, FloatType) and not isinstance(value, int):
        raise TypeError(f"a constant of type '{type}' needs an int, not {value!r}")
    number = FloatAttr(value, element) if isinstance(element, FloatType) else IntegerAttr(int(value), element)
    return number if element is type else dense_splat(type, number)


def constant(value: int | float, type: Type, **keywords: Any) -> Constant:
    """A constant op. For a vector type, every element is `value`. A number that the type cannot hold is an error."""
    return Constant(exact_number_attr(value, type), result_types=[type], **keywords)
