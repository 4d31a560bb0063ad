"""Writes the elementwise ops that take the place of one op."""

from __future__ import annotations

from typing import Any

from brogue.dialects.arith.casts import Bitcast, Cast, ExtF, TruncF
from brogue.dialects.arith.constants import Constant
from brogue.dialects.arith.folding import width_of
from brogue.dialects.arith.typing_rules import with_element_type
from brogue.ir.core import Operation, Value
from brogue.ir.numbers import number_attr
from brogue.ir.term import Type
from brogue.ir.types import F32, IntegerType, ShapedType, bit_width, element_type_or_self
from brogue.rewrite import Rewriter


class Emitter:
    """Calling it inserts an op before the one being replaced, and gives its result."""

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.rewriter = Rewriter(op)

    def __call__(self, op: Operation) -> Value[Any]:
        return self.rewriter.insert(op).result

    def number(self, number: int, element: Type) -> Value[Any]:
        """A constant in the shape of the op's result."""
        type = with_element_type(self.op.result.type, element)
        if isinstance(type, ShapedType) and not type.has_static_shape:
            raise self.op.error(
                f"cannot be expanded: that needs a constant of type '{type}', whose shape is not static"
            )
        return self(Constant(number_attr(number, type)))

    def like(self, value: Value[Any], number: int) -> Value[Any]:
        return self.number(number, element_type_or_self(value.type))

    def cast(self, kind: type[Cast], value: Value[Any], element: Type) -> Value[Any]:
        return self(kind(value, result_types=[with_element_type(value.type, element)]))

    def bits_of(self, value: Value[Any]) -> Value[Any]:
        return self.cast(Bitcast, value, IntegerType(width_of(value)))

    def convert_float(self, value: Value[Any], element: Type, fastmath: frozenset[str] | None) -> Value[Any]:
        """Extend or truncate, whichever it takes."""
        if element_type_or_self(value.type) is element:
            return value
        if width_of(value) == bit_width(element):
            value = self.convert_float(value, F32, fastmath)
        kind = ExtF if width_of(value) < bit_width(element) else TruncF
        return self(kind(value, fastmath=fastmath, result_types=[with_element_type(value.type, element)]))
