"""Poison values and unreachable code."""

from __future__ import annotations

from brogue.declare import CONSTANT_LIKE, PURE, TERMINATOR, DialectAttr, Op, instance_of, prop, result
from brogue.interfaces.inlining import NEVER_RETURNS
from brogue.ir.core import Value
from brogue.ir.term import Attribute, Type


class PoisonLike:
    """A base class for attributes that stand for a value that is wholly or partly poison."""


class PoisonAttr(DialectAttr, PoisonLike, name="ub.poison"):
    """A value that is wholly poison."""


POISON = PoisonAttr()


class Poison(
    Op, name="ub.poison", traits=(CONSTANT_LIKE, PURE), syntax="attr-dict (`<` $value^ `>`)? `:` type($result)"
):
    """The result of undefined behaviour that has had no effect yet."""

    value: Attribute = prop(instance_of(PoisonLike, "PoisonAttrInterface instance"), default=POISON)
    result: Value[Type] = result()


class Unreachable(Op, name="ub.unreachable", traits=(TERMINATOR, NEVER_RETURNS), syntax="attr-dict"):
    """Ends a block that must never run."""
