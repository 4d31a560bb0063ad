"""Taking apart and putting together vectors, arrays and structs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from brogue.declare import (
    DENSE_I32_ARRAY_ATTR,
    DENSE_I64_ARRAY_ATTR,
    PURE,
    REPEATABLE_SYNTAX,
    SIGNLESS_INTEGER,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    all_types_match,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.llvm.constraints import AGGREGATE, ANY, PRIMITIVE, VECTOR
from brogue.dialects.llvm.types import is_vector, member_type
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import I64, IntegerType, VectorType
from brogue.support.diagnostics import Error

_element = attrgetter("element_type")
_ELEMENT = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"
_MEMBER = """$container `` $position attr-dict `:` type($container)
    custom<Member>(type(${}), ref(type($container)), ref($position))"""


class ExtractElement(
    Op,
    name="llvm.extractelement",
    traits=(PURE, types_match_with("result type matches vector element type", "vector", "res", _element)),
    syntax=_ELEMENT,
):
    """One element of a vector."""

    vector: Operand[VectorType] = operand(VECTOR)
    position: Operand[IntegerType] = operand(SIGNLESS_INTEGER)
    result: Value[Type] = result(ANY, name="res")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"position": I64}


class InsertElement(
    Op,
    name="llvm.insertelement",
    traits=(
        PURE,
        types_match_with("argument type matches vector element type", "vector", "value", _element),
        all_types_match("res", "vector"),
    ),
    syntax=f"$value `,` {_ELEMENT}",
):
    """A vector with one element replaced."""

    vector: Operand[VectorType] = operand(VECTOR)
    value: Operand[Type] = operand(PRIMITIVE)
    position: Operand[IntegerType] = operand(SIGNLESS_INTEGER)
    result: Value[VectorType] = result(VECTOR, name="res")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"position": I64}


class ShuffleVector(
    Op,
    name="llvm.shufflevector",
    traits=(PURE, all_types_match("v1", "v2")),
    syntax="$v1 `,` $v2 $mask attr-dict `:` type($v1) custom<Shuffled>(ref(type($v1)), type($res), ref($mask))",
):
    """Picks elements from two vectors laid end to end; -1 picks poison."""

    v1: Operand[VectorType] = operand(VECTOR)
    v2: Operand[VectorType] = operand(VECTOR)
    mask: Sequence[int] = prop(DENSE_I32_ARRAY_ATTR)
    result: Value[VectorType] = result(VECTOR, name="res")

    @classmethod
    def build(cls, v1: ValueLike, v2: ValueLike, mask: Sequence[int], **keywords: Any) -> ShuffleVector:
        return cls(v1, v2, mask, result_types=[_shuffled(as_value(v1).type, mask)], **keywords)

    @staticmethod
    def parse_shuffled(p: OpParser, type: VectorType, mask: Sequence[int]) -> Type:
        if not is_vector(type):
            raise p.error("expected an LLVM compatible vector type")
        return _shuffled(type, mask)

    @staticmethod
    def print_shuffled(p: OpPrinter, op: Op, *parts: object) -> None:
        pass

    def verify_signature(self) -> None:
        if self.v1.type.is_scalable and any(self.mask):
            raise self.error("expected a splat operation for scalable vectors")


def _shuffled(type: VectorType, mask: Sequence[int]) -> VectorType:
    return VectorType([len(mask)], type.element_type, type.scalable)


class MemberOp(Op, traits=(PURE, REPEATABLE_SYNTAX)):
    container: Operand[Type] = operand(AGGREGATE)

    @staticmethod
    def parse_member(p: OpParser, container: Type, position: Sequence[int]) -> Type:
        try:
            return member_type(container, position)
        except Error as error:
            raise p.error(error.message) from None

    @staticmethod
    def print_member(p: OpPrinter, op: Op, *parts: object) -> None:
        pass

    def _member_type(self, position: Sequence[int]) -> Type:
        try:
            return member_type(self.container.type, position)
        except Error as error:
            raise self.error(error.message) from None


class ExtractValue(MemberOp, name="llvm.extractvalue", syntax=_MEMBER.format("res")):
    """One member of an array or a struct."""

    position: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: Value[Type] = result(ANY, name="res")

    @classmethod
    def build(cls, container: ValueLike, position: Sequence[int], **keywords: Any) -> ExtractValue:
        return cls(container, position, result_types=[member_type(as_value(container).type, position)], **keywords)

    def verify_signature(self) -> None:
        member = self._member_type(self.position)
        if member is not self.result.type:
            message = f"Type mismatch: extracting from '{self.container.type}' should produce '{member}'"
            raise self.error(f"{message} but this op returns '{self.result.type}'")


class InsertValue(
    MemberOp,
    name="llvm.insertvalue",
    traits=(all_types_match("container", "res"),),
    syntax="$value `,` " + _MEMBER.format("value"),
):
    """An array or a struct with one member replaced."""

    value: Operand[Type] = operand(PRIMITIVE)
    position: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: Value[Type] = result(AGGREGATE, name="res")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"value": member_type(known["container"], self.position)}

    def verify_signature(self) -> None:
        if self._member_type(self.position) is not self.value.type:
            raise self.error(f"Type mismatch: cannot insert '{self.value.type}' into '{self.container.type}'")
