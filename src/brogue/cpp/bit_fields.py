"""Bit-fields. One wraps as it is read, so it does not matter which initializer or assignment gave it its value."""

from __future__ import annotations

from typing import Any

from brogue.cpp.conversions import as_number
from brogue.cpp.errors import Unknown
from brogue.cpp.types import BOOL, INT, UNSIGNED, Closure, Enum, Expr, Integer, Native, Type


class _Wrapping:
    """A struct, as the container in the place of one of its bit-fields."""

    def __init__(self, struct: dict[Any, Any], wrap: Native) -> None:
        self.struct = struct
        self.wrap = wrap

    def __getitem__(self, key: object) -> Any:
        return self.wrap(self.struct[key])

    def __setitem__(self, key: object, number: int) -> None:
        self.struct[key] = self.wrap(number)


def bit_field(struct: Closure, key: object, type: Type, width: int) -> Expr:
    base = type.base if isinstance(type, Enum) else type
    if not isinstance(base, Integer) or width < 1:
        raise Unknown(f"a bit-field of '{type}'")
    is_signed = base.is_signed
    if isinstance(type, Enum) and not type.has_fixed_base:
        is_signed = min(type.cases.values(), default=0) < 0
    width = min(width, base.width)
    wrap: Native = bool if base is BOOL else Integer("", width, is_signed).wrap
    made = Expr(type, lambda f: wrap(struct(f)[key]), lambda f: (_Wrapping(struct(f), wrap), key))
    made.bits = width
    return made


def in_arithmetic(operand: Expr) -> Expr:
    """A bit-field whose values all fit an `int` counts as one, whatever its type."""
    type = operand.type
    if not isinstance(type, Integer) or not 0 < operand.bits <= INT.width:
        return operand
    return as_number(operand, INT if operand.bits < INT.width or type.is_signed else UNSIGNED)
