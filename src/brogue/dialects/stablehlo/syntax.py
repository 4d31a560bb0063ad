"""The custom directives that several ops share."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import REPEATABLE_SYNTAX, Op, OperandName, OpParser, OpPrinter
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import FunctionType

SIGNATURE = "attr-dict `:` functional-type(operands, results)"


def signature_types(p: OpParser, type: Type, operands: int) -> tuple[Type, ...]:
    """The types of the operands and of the one result, from a function type or from the type that all have."""
    if not isinstance(type, FunctionType):
        return (type,) * (operands + 1)
    if len(type.inputs) != operands or len(type.results) != 1:
        raise p.error(f"expected {operands} operand types and one result type")
    return (*type.inputs, *type.results)


def print_shared_type(p: OpPrinter, op: Operation, *types: Type) -> None:
    if len(set(types)) == 1:
        p.type(types[0])
    else:
        p.signature(op)


def parse_signature(p: OpParser) -> FunctionType:
    start, type = p.start, p.parse_colon_type()
    if not isinstance(type, FunctionType):
        raise p.error("expected a function type", start)
    return type


class Directives(Op, traits=[REPEATABLE_SYNTAX]):
    """Gives the formats of its subclasses these directives."""

    @staticmethod
    def parse_unary_types(p: OpParser) -> tuple[Type, ...]:
        return signature_types(p, p.parse_type(), 1)

    @staticmethod
    def parse_binary_types(p: OpParser) -> tuple[Type, ...]:
        return signature_types(p, p.parse_type(), 2)

    @staticmethod
    def parse_ternary_types(p: OpParser) -> tuple[Type, ...]:
        return signature_types(p, p.parse_type(), 3)

    print_unary_types = print_binary_types = print_ternary_types = staticmethod(print_shared_type)

    @staticmethod
    def parse_operands_and_comma(p: OpParser) -> list[OperandName]:
        names = []
        while (name := p.accept_operand()) is not None:
            names.append(name)
            p.expect(",")
        return names

    @staticmethod
    def print_operands_and_comma(p: OpPrinter, op: Operation, values: Sequence[Value]) -> None:
        p.operands(values)
        p.write("," if values else "")
