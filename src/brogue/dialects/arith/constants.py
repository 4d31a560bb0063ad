"""`arith.constant`, and ways to make one."""

from __future__ import annotations

from brogue.declare import CONSTANT_LIKE, PURE, TYPED_ATTR, Op, all_types_match, prop, result
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr, DenseStringElementsAttr, ElementsAttr
from brogue.ir.numbers import exact_number_attr
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.types import INDEX, IntegerType, VectorType
from brogue.support.hints import Any
from brogue.support.integers import format_decimal
from brogue.support.interning import remember

_names: dict[Attribute, str] = {}


def _name_for(value: Attribute) -> str:
    if not isinstance(value, IntegerAttr):
        return "cst"
    if value.width == 1:
        return "true" if value.value else "false"
    suffix = f"_{value.type}" if isinstance(value.type, IntegerType) else ""
    return f"c{format_decimal(value.signed)}{suffix}"


class Constant(
    Op,
    name="arith.constant",
    traits=(CONSTANT_LIKE, PURE, all_types_match("value", "result")),
    syntax="attr-dict $value",
):
    """An integer, a float, or a vector or tensor of them."""

    value: TypedAttr = prop(TYPED_ATTR)
    result: Value[Type] = result()

    def result_names(self) -> str:
        value = self.value
        return _names.get(value) or remember(_names, value, _name_for(value))

    def verify_signature(self) -> None:
        value = self.value
        if isinstance(value, FloatAttr):
            return
        type = value.type
        if isinstance(type, IntegerType) and not type.is_signless:
            raise self.error("integer return type must be signless")
        if not isinstance(value, (IntegerAttr, ElementsAttr)):
            raise self.error("value must be an integer, float, or elements attribute")
        if isinstance(type, VectorType) and type.is_scalable:
            if not (isinstance(value, (DenseElementsAttr, DenseStringElementsAttr)) and value.is_splat):
                raise self.error(  # spelled as in MLIR
                    "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
                )


def constant(value: int | float, type: Type, **keywords: Any) -> Constant:
    """A constant op. For a shaped type, every element is `value`. A number that the type cannot hold is an error."""
    return Constant(exact_number_attr(value, type), result_types=[type], **keywords)


def as_index_value(index: int | Value) -> Value:
    """The value itself, or a new constant for a number."""
    return constant(index, INDEX).result if isinstance(index, int) else index


def make_constant(value: Attribute, type: Type) -> Operation | None:
    """The op that gives a folded value, if `arith.constant` or `ub.poison` can."""
    if isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)):
        if value.type is type and (not isinstance(type, IntegerType) or type.is_signless):
            return Constant(value, result_types=[type])
        return None
    from brogue.dialects.ub import Poison, PoisonAttr  # most programs have no poison

    return Poison(value, result_types=[type]) if isinstance(value, PoisonAttr) else None
