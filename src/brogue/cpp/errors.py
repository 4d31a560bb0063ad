"""The ways in which running C++ can end without a value."""

from __future__ import annotations


class Unknown(Exception):
    """brogue cannot tell what the C++ would do. `name` is short, and is what a report ranks gaps by."""

    def __init__(self, name: str, reason: str = "") -> None:
        super().__init__(name)
        self.name = name
        self.reason = reason or f"'{name}' is not known"
        self.place = ""  # the file and line of the C++

    def at(self, place: str) -> Unknown:
        """Give it a place, if it has none yet."""
        self.place = self.place or place
        return self

    def again(self) -> Unknown:
        """A copy to raise. Raising one object many times would make its traceback grow."""
        copy = Unknown(self.name, self.reason).at(self.place)
        copy.__cause__ = self.__cause__
        return copy

    @property
    def sentence(self) -> str:
        return f"{self.reason} ({self.place})" if self.place else self.reason


class Mismatch(Unknown):
    """Substituting a template's arguments has failed, which only takes a candidate out of an overload set."""


class Invalid(Exception):
    """The C++ would fail an assertion, as with a cast to the wrong class."""

    place = ""


class Exhausted(Exception):
    """The C++ has gone past a limit. The argument names the limit."""

    function = ""  # the outermost function of the project's that was running, with its place
    innermost = ""

    def leave(self, function: str) -> None:
        self.function, self.innermost = function, self.innermost or function

    @property
    def sentence(self) -> str:
        subject = f"the C++ function {self.function}" if self.function else "the C++ of a .td file"
        return f"{subject} went past {self}" + (f", in {self.innermost}" if self.innermost != self.function else "")


# What Python raises where C++ would follow a null pointer or index past the end, or where the library has a fault.
FAULTS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    StopIteration,
    RuntimeError,
    AssertionError,
)


def from_fault(fault: BaseException) -> Unknown:
    if isinstance(fault, RecursionError):
        return Unknown("code that nests too deeply", "the C++ nests too deeply")
    unknown = Unknown(f"({type(fault).__name__})", f"an operation has no defined result ({fault})")
    unknown.__cause__ = fault
    return unknown
