"""What all interfaces share: an op's class can derive from one, or be given one from outside."""

from __future__ import annotations

import sys
from collections.abc import Callable
from weakref import WeakKeyDictionary

from brogue.ir.core import Operation
from brogue.ir.spec import Trait
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, TypeVar

Implementation = TypeVar("Implementation", bound=type)

# The class statement of each implementation, and the name of its interface.
_origins: WeakKeyDictionary[type, tuple[str, str, str]] = WeakKeyDictionary()


class Interface(Operation):
    """Derive from this to define an interface: methods that passes may call on any op that `isinstance` accepts.

    `TRAITS` are added to those of each op that has the interface.
    """

    @classmethod
    def implement(cls, *ops: type[Operation]) -> Callable[[Implementation], Implementation]:
        """A decorator that gives ops this interface, with the methods of the decorated class.

        In those methods, `self` is the op. From then on, the ops are like those that derive from the interface, so
        passes need no second way to ask for it. Ops that exist already have it too. If the same class statement
        is run again, as when its file is loaded again, its new methods take the place of the old ones.
        """

        def attach(methods: Implementation) -> Implementation:
            bases: tuple[type, ...] = (methods,) if issubclass(methods, cls) else (methods, cls)
            implementation = type(methods.__name__, bases, {"__module__": methods.__module__})
            _origins[implementation] = (_file_of(methods), methods.__qualname__, cls.__qualname__)
            for op in ops:
                _check(op, cls, implementation)
            for op in ops:
                _attach(op, implementation)
            return methods

        return attach


def _file_of(cls: type) -> str:
    return getattr(sys.modules.get(cls.__module__), "__file__", None) or cls.__module__


def _earlier_runs(op: type, implementation: type) -> list[type]:
    """The bases of `op` that came from the same class statement, when that was run before."""
    same = [base for base in op.__bases__ if _origins.get(base) == _origins[implementation]]
    return [base for base in same if base.__bases__[0] is not implementation.__bases__[0]]


def _check(op: object, interface: type, implementation: type) -> None:
    if not (isinstance(op, type) and issubclass(op, Operation) and "SPEC" in vars(op)):
        raise Error(f"an interface can be implemented for the class of an op, but not for {op!r}")
    name = vars(op)["SPEC"].name
    if _earlier_runs(op, implementation):
        return
    if issubclass(op, interface):
        raise Error(f"'{name}' has the interface {interface.__name__} already")
    for base in implementation.__mro__:
        if not issubclass(op, base):
            for member in vars(base):
                if not member.startswith("__") and member != "TRAITS" and hasattr(op, member):
                    raise Error(f"'{name}' cannot be given {interface.__name__}: it has its own '{member}' already")


def _attach(op: Any, implementation: type) -> None:
    added = [base for base in implementation.__mro__ if not issubclass(op, base)]
    earlier = _earlier_runs(op, implementation)
    # If the interface was defined anew too, another context may still ask for the old one.
    displaced = [interface for base in earlier for interface in base.__bases__[1:]]
    at = op.__bases__.index(earlier[0]) if earlier else len(op.__bases__)
    bases = [*op.__bases__[:at], implementation, *displaced, *op.__bases__[at + 1 :]]
    # An interface that the new one extends is reached through it.
    op.__bases__ = tuple(base for base in bases if base not in implementation.__mro__[1:])
    traits: list[Trait] = [trait for base in added for trait in vars(base).get("TRAITS", ())]
    op.SPEC.add_traits(traits)
