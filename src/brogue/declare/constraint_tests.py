"""The tests behind the commonest constraints. They are compiled, since they run for each new type and attribute."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, final

from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.constraints import Constraint
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import ShapedType


@final
class Instances:
    def __init__(self, cls: Any) -> None:
        self.cls = cls

    def has(self, term: object) -> bool:
        return isinstance(term, self.cls)


@final
class Choices:
    def __init__(self, allowed: list[Constraint]) -> None:
        self.allowed = allowed

    def has(self, term: object) -> bool:
        return any(choice.accepts(term) for choice in self.allowed)


@final
class Containers:
    """Shaped types of one class, which pass `test` if there is one."""

    def __init__(self, cls: Any, test: Callable[[Any], object] | None, element: Constraint) -> None:
        self.cls = cls
        self.test = test
        self.element = element

    def has(self, term: object) -> bool:
        if not isinstance(term, ShapedType) or not isinstance(term, self.cls):
            return False
        return (self.test is None or bool(self.test(term))) and self.element.accepts(term.element_type)


@final
class Numbers:
    """Attributes that hold integers or dense arrays of one type."""

    def __init__(self, type: Type) -> None:
        self.type = type

    def has_integer(self, term: object) -> bool:
        return isinstance(term, IntegerAttr) and term.type is self.type

    def has_array(self, term: object) -> bool:
        return isinstance(term, DenseArrayAttr) and term.element_type is self.type


@final
class Arrays:
    def __init__(self, element: Constraint) -> None:
        self.element = element

    def has(self, term: object) -> bool:
        return isinstance(term, ArrayAttr) and all(self.element.accepts(each) for each in term.elements)

    def to_python(self, array: ArrayAttr) -> tuple[Any, ...]:
        return tuple([self.element.unwrap(each) for each in array.elements])

    def from_python(self, values: Iterable[object]) -> Attribute:
        elements: list[Any] = [self.element.wrap(value) for value in values]
        return ArrayAttr(elements)
