"""Python's numbers as attributes."""

from __future__ import annotations

from math import isfinite

from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.basic_types import FloatType
from brogue.ir.elements import dense_splat
from brogue.ir.shaped_types import ShapedType
from brogue.ir.term import Type, TypedAttr
from brogue.support.diagnostics import Error


def number_attr(value: int | float, type: Type) -> TypedAttr:
    """A number as an attribute of an integer, index or float type, or as a splat of a shaped one. It may wrap."""
    if isinstance(type, ShapedType):
        return dense_splat(type, number_attr(value, type.element_type))
    if isinstance(type, FloatType):
        return FloatAttr(float(value), type)
    if not isinstance(value, int):
        raise TypeError(f"a constant of type '{type}' needs an int, not {value!r}")
    return IntegerAttr(value, type)


def exact_number_attr(value: int | float, type: Type) -> TypedAttr:
    """Like `number_attr`, but a number out of range is an error. A signless integer may be read either way."""
    if isinstance(type, ShapedType) and not type.has_static_shape:
        raise Error(f"{value!r} cannot be a constant of type '{type}', whose shape is not static")
    element = type.element_type if isinstance(type, ShapedType) else type
    attribute = number_attr(value, element)
    check_fits(value, attribute)
    return dense_splat(type, attribute) if isinstance(type, ShapedType) else attribute


def check_fits(value: int | float, attribute: TypedAttr) -> None:
    """Raise if `value` wrapped or overflowed when it became `attribute`."""
    if not _holds(attribute, value):
        raise Error(f"{value!r} does not fit in '{attribute.type}'")


def _holds(attribute: TypedAttr, value: int | float) -> bool:
    if isinstance(attribute, FloatAttr):
        return isfinite(attribute.value) or not isfinite(value)
    assert isinstance(attribute, IntegerAttr)
    is_signless = getattr(attribute.type, "is_signless", True)
    return value == attribute.value or (is_signless and value in (attribute.signed, attribute.unsigned))
