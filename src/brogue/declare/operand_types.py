"""Annotations for operand fields. A field reads as a `Value`, while the constructor also takes an op or a number.

They matter only to type checkers, which learn both types from a descriptor. The `operand(...)` on the right of the
field is what counts when the program runs.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.core import Operation, Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.support.hints import TYPE_CHECKING, Generic, TypeVar

T_co = TypeVar("T_co", bound=Type, covariant=True)


class Operand(Generic[T_co]):
    """One value."""

    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Value[T_co]: ...
        def __set__(self, op: object, given: ValueLike) -> None: ...


class OptionalOperand(Generic[T_co]):
    """A value, or None."""

    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Value[T_co] | None: ...
        def __set__(self, op: object, given: ValueLike | None) -> None: ...


class VariadicOperand(Generic[T_co]):
    """A sequence of values. An op that is given in place of the sequence stands for all its results."""

    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Sequence[Value[T_co]]: ...
        def __set__(self, op: object, given: Sequence[ValueLike] | Value[Type] | Operation) -> None: ...
