"""What two names can share: the variable behind a constant reference, and the captures of a mutable lambda.

A `const &` or `&&` to a value that is no object is passed as the value, which is all that the library needs. A call of
a project's function passes the place instead where there is one, and the function refers to whichever it was given.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.types import Closure, Expr, Frame, Layout, Native, Reference, Type, freeze, load, same


def borrows_a_value(type: Type) -> bool:
    return isinstance(type, Reference) and type.kind == "const &" and not type.target.layout.is_object


def is_lent(argument: Expr, parameter: Type) -> bool:
    """Whether the parameter refers to a variable that something else could change. A bit-field is copied."""
    return argument.place is not None and not argument.bits and borrows_a_value(parameter)


def slot_of_place(slot: int) -> int:
    """Where a caller puts a parameter's place. Slots from -1 up are taken."""
    return -slot - 1


def with_places(body: Closure, slots: Sequence[int]) -> Closure:
    """A function's body, for which these parameters hold places."""
    pairs = [(slot, slot_of_place(slot)) for slot in slots]

    def run(f: Frame) -> Any:
        for slot, other in pairs:
            f[slot] = f[other] if other in f else ([f[slot]], 0)
        return body(f)

    return run if pairs else body


def with_copies(positions: Sequence[int]) -> Native:
    """Calls a function object. At `positions` it is given places, and can pass on only their values."""

    def call(function: Native, *given: Any) -> Any:
        values = [load(each) if at in positions else each for at, each in enumerate(given)]
        result = function(*values)
        if [load(given[at]) for at in positions] != [values[at] for at in positions]:
            raise Unknown("(aliased argument)", "a variable changes while a function object has a reference to it")
        return result

    return call


class Captures:
    """The types of what a mutable lambda has copied, by slot."""

    def __init__(self, types: dict[int, Type]) -> None:
        self._types = types
        self._copiers = {slot: type.layout.copy or same for slot, type in types.items()}
        self.layout = Layout(copy=self._copy, key=self.state)

    def _copy(self, frame: Frame) -> Frame:
        return frame | {slot: copy(frame[slot]) for slot, copy in self._copiers.items()}

    def state(self, frame: Frame) -> list[Any]:
        """What a call could change."""
        return [
            freeze(frame[slot]) if type.layout.is_object else type.layout.key(frame[slot])
            for slot, type in self._types.items()
        ]


class MutableFunction:
    """A mutable lambda in a `std::function`, which would copy it, or in a `function_ref`, which would not.

    The library has one class for both, so a lambda that is known by two names must leave its captures as they are.
    """

    def __init__(self, call: Native, frame: Frame, captures: Captures, is_shared: bool) -> None:
        self._call = call
        self._frame = frame
        self._captures = captures
        self.is_shared = is_shared

    def __call__(self, *arguments: Any) -> Any:
        before = self._captures.state(self._frame) if self.is_shared else None
        result = self._call(self._frame, *arguments)
        if before is not None and before != self._captures.state(self._frame):
            raise Unknown("(mutable lambda)", "a mutable lambda changes captures that a function object may share")
        return result


def shared(function: Any) -> Any:
    """Copies a function object."""
    if type(function) is MutableFunction:
        function.is_shared = True
    return function
