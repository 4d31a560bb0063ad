"""What all interfaces share: an op's class can derive from one, or be given one from outside."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from brogue.ir.core import Operation
from brogue.ir.spec import Trait
from brogue.support.diagnostics import Error

Implementation = TypeVar("Implementation", bound=type)


class Interface(Operation):
    """Derive from this to define an interface: methods that passes may call on any op that `isinstance` accepts.

    `TRAITS` are added to those of each op that has the interface.
    """

    @classmethod
    def implement(cls, *ops: type[Operation]) -> Callable[[Implementation], Implementation]:
        """A decorator that gives ops this interface, with the methods of the decorated class.

        In those methods, `self` is the op. From then on, the ops are like those that derive from the interface, so
        passes need no second way to ask for it. Ops that exist already have it too.
        """

        def attach(methods: Implementation) -> Implementation:
            bases: tuple[type, ...] = (methods,) if issubclass(methods, cls) else (methods, cls)
            implementation = type(methods.__name__, bases, {"__module__": methods.__module__})
            for op in ops:
                _check(op, cls, implementation)
            for op in ops:
                _attach(op, implementation)
            return methods

        return attach


def _check(op: object, interface: type, implementation: type) -> None:
    if not (isinstance(op, type) and issubclass(op, Operation) and "SPEC" in vars(op)):
        raise Error(f"an interface can be implemented for the class of an op, but not for {op!r}")
    name = vars(op)["SPEC"].name
    if issubclass(op, interface):
        raise Error(f"'{name}' has the interface {interface.__name__} already")
    for base in implementation.__mro__:
        if not issubclass(op, base):
            for member in vars(base):
                if not member.startswith("__") and member != "TRAITS" and hasattr(op, member):
                    raise Error(f"'{name}' cannot be given {interface.__name__}: it has its own '{member}' already")


def _attach(op: Any, implementation: type) -> None:
    added = [base for base in implementation.__mro__ if not issubclass(op, base)]
    # An interface that the new one extends is reached through it.
    op.__bases__ = (*[base for base in op.__bases__ if not issubclass(implementation, base)], implementation)
    traits: list[Trait] = [trait for base in added for trait in vars(base).get("TRAITS", ())]
    op.SPEC.add_traits(traits)
