"""Constraints on properties, with ODS's summaries. Most let an op give and take a plain Python value."""

from __future__ import annotations

from operator import attrgetter

from brogue.declare.constraint_tests import Arrays, Numbers
from brogue.declare.type_constraints import ConstraintLike, as_constraint, exactly, instance_of
from brogue.ir.attributes import (
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
    bool_attr,
)
from brogue.ir.constraints import Constraint
from brogue.ir.elements import DenseArrayAttr, ElementsAttr
from brogue.ir.enums import Enum
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.types import F32, F64, I1, I32, I64, INDEX, NONE, FloatType, IntegerType
from brogue.text.parsing.elements_parser import parse_stripped_array
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

_value = attrgetter("value")


class SymbolNameSyntax:
    """A string, written `@name`."""

    def parse(self, p: TermParser) -> Attribute:
        return StringAttr(p.parse_symbol_name())

    def accept(self, p: TermParser) -> Attribute | None:
        name = p.accept_symbol_name()
        return None if name is None else StringAttr(name)

    def print(self, p: TermPrinter, attribute: StringAttr) -> None:
        p.symbol_name(attribute.value)


class DenseArraySyntax:
    """A dense array, written `[1, 2]`."""

    def __init__(self, element_type: Type) -> None:
        self.element_type = element_type

    def parse(self, p: TermParser) -> Attribute:
        return p.parse_attribute() if p.spelling.startswith("#") else parse_stripped_array(p, self.element_type)

    def accept(self, p: TermParser) -> Attribute | None:
        return self.parse(p) if p.spelling == "[" or p.spelling.startswith("#") else None

    def print(self, p: TermPrinter, attribute: Attribute) -> None:
        p.stripped(attribute)


def integer_attr(type: Type) -> Constraint:
    """An `int`."""
    return Constraint(
        f"{exactly(type).summary} attribute",
        Numbers(type).has_integer,
        storage=IntegerAttr,
        value_type=type,
        to_python=_value,
        from_python=lambda value: IntegerAttr(value, type),
    )


def float_attr(type: FloatType) -> Constraint:
    """A `float`."""
    return Constraint(
        f"{exactly(type).summary} attribute",
        lambda attribute: isinstance(attribute, FloatAttr) and attribute.type is type,
        storage=FloatAttr,
        value_type=type,
        to_python=_value,
        from_python=lambda value: FloatAttr(value, type),
    )


def enum_attr(enum: Enum, width: int = 64, summary: str = "") -> Constraint:
    """An integer attribute that a format writes, and Python sees, as a keyword of `enum`."""
    type = IntegerType(width)
    allowed = f"allowed {width}-bit signless integer cases: {', '.join(map(str, enum.cases.values()))}"
    return integer_attr(type).replace(
        summary=summary or enum.summary or allowed,
        test=lambda found: isinstance(found, IntegerAttr) and found.type is type and enum.is_valid(found.unsigned),
        enum=enum,
        to_python=lambda attribute: enum.to_python(attribute.unsigned),
        from_python=lambda value: IntegerAttr(enum.from_python(value), type),
    )


def dense_array_attr(element_type: Type) -> Constraint:
    """A tuple of numbers."""
    test = Numbers(element_type).has_array
    name = element_type.name if isinstance(element_type, FloatType) else f"i{getattr(element_type, 'width', '')}"
    return Constraint(
        f"{name} dense array attribute",
        test,
        storage=DenseArrayAttr,
        kind=test,
        syntax=DenseArraySyntax(element_type),
        to_python=attrgetter("values"),
        from_python=lambda values: DenseArrayAttr(element_type, values),
    )


def array_attr(element: ConstraintLike, summary: str) -> Constraint:
    """A tuple of what `element` gives."""
    arrays = Arrays(as_constraint(element))
    return Constraint(
        summary,
        arrays.has,
        storage=ArrayAttr,
        value_type=NONE,
        to_python=arrays.to_python,
        from_python=arrays.from_python,
    )


def type_attr(type: ConstraintLike = Type, summary: str = "") -> Constraint:
    """A `Type`."""
    held = as_constraint(type)
    return Constraint(
        summary or f"type attribute of {held.summary}",
        lambda attribute: isinstance(attribute, TypeAttr) and held.accepts(attribute.value),
        storage=TypeAttr,
        value_type=NONE,
        to_python=_value,
        from_python=TypeAttr,
    )


def _is_bool(attribute: Attribute) -> bool:
    return isinstance(attribute, IntegerAttr) and attribute.type is I1


def _is_flat(attribute: Attribute) -> bool:
    return isinstance(attribute, SymbolRefAttr) and not attribute.nested


ANY_ATTR = instance_of(Attribute)
TYPED_ATTR = instance_of(TypedAttr, "TypedAttr instance")
ELEMENTS_ATTR = instance_of(ElementsAttr, "constant vector/tensor attribute")
DICTIONARY_ATTR = instance_of(DictionaryAttr, "dictionary of named attribute values").replace(
    value_type=NONE, from_python=DictionaryAttr
)
SYMBOL_REF_ATTR = instance_of(SymbolRefAttr, "symbol reference attribute").replace(
    value_type=NONE, from_python=SymbolRefAttr
)
FLAT_SYMBOL_REF_ATTR = SYMBOL_REF_ATTR.replace(
    summary="flat symbol reference attribute", test=_is_flat, kind=_is_flat, to_python=attrgetter("root")
)
UNIT_ATTR = instance_of(UnitAttr, "unit attribute").replace(
    value_type=NONE, to_python=lambda attribute: True, from_python=lambda present: UNIT if present else None
)
BOOL_ATTR = integer_attr(I1).replace(
    summary="bool attribute", kind=_is_bool, to_python=lambda attribute: attribute.value != 0, from_python=bool_attr
)
STRING_ATTR = instance_of(StringAttr, "string attribute").replace(
    value_type=NONE, to_python=_value, from_python=StringAttr
)
SYMBOL_NAME_ATTR = STRING_ATTR.replace(syntax=SymbolNameSyntax())
AFFINE_MAP_ATTR = instance_of(AffineMapAttr, "AffineMap attribute").replace(
    value_type=INDEX, to_python=attrgetter("map"), from_python=AffineMapAttr
)
TYPE_ATTR = type_attr(summary="any type attribute")
I32_ATTR = integer_attr(I32)
I64_ATTR = integer_attr(I64)
INDEX_ATTR = integer_attr(INDEX)
F32_ATTR = float_attr(F32)
F64_ATTR = float_attr(F64)
ARRAY_ATTR = array_attr(ANY_ATTR, "array attribute")
I64_ARRAY_ATTR = array_attr(I64_ATTR, "64-bit integer array attribute")
STRING_ARRAY_ATTR = array_attr(STRING_ATTR, "string array attribute")
DICTIONARY_ARRAY_ATTR = array_attr(DICTIONARY_ATTR, "Array of dictionary attributes")
DENSE_BOOL_ARRAY_ATTR = dense_array_attr(I1)
DENSE_I32_ARRAY_ATTR = dense_array_attr(I32)
DENSE_I64_ARRAY_ATTR = dense_array_attr(I64)
