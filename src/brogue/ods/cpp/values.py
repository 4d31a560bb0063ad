"""What C++ values are in Python, and the two ways in which an evaluation can end without one.

Numbers, strings, types, attributes, values and ops stand for themselves. A range is a tuple, a case of an enum is its
number, and anything null or empty (`nullptr`, `std::nullopt`, `Type()`) is None.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.ir.attributes import ArrayAttr, StringAttr
from brogue.ir.core import Block, Region
from brogue.ir.elements import DenseArrayAttr, ElementsAttr
from brogue.ir.term import Type
from brogue.support.integers import to_signed, to_unsigned

Function = Callable[..., Any]


class Unknown(Exception):
    """brogue cannot tell what the C++ would give. The argument names what it does not know."""


class Invalid(Exception):
    """The C++ would fail an assertion, as with a cast to the wrong class. A predicate is then false."""


class Builder:
    """Stands for `$_builder` and for any `MLIRContext`, which brogue's constructors do not need."""


BUILDER: Final = Builder()


class Stream:
    """A `raw_ostream`."""

    text = ""

    def __lshift__(self, piece: object) -> Stream:
        self.text += str(getattr(piece, "value", piece))
        return self


class APInt(int):
    """An integer that knows its width."""

    width: int

    def __new__(cls, value: int, width: int) -> APInt:
        self = super().__new__(cls, to_signed(value, width) if width > 1 else value & 1)
        self.width = width
        return self

    @property
    def unsigned(self) -> int:
        return to_unsigned(int(self), self.width)


class CppClass:
    """`test` is `isa`; `storage` is the Python class of all instances, if there is one; `get` makes an instance."""

    is_certain = True  # `test` has an answer for every term

    def __init__(self, test: Callable[[Any], object], storage: Any = None, get: Function | None = None) -> None:
        self.test = test
        self.storage = storage
        self.get = get


def truth(value: object) -> bool:
    return value != 0 if isinstance(value, int | float) else value is not None


def items(value: Any) -> Sequence[Any]:
    """The elements of anything that C++ iterates over."""
    if isinstance(value, tuple | list | str):
        return value
    if value is None:
        return ()
    if isinstance(value, ArrayAttr | DenseArrayAttr | Region | Block):
        return tuple(value)
    if isinstance(value, ElementsAttr):
        return value.values()
    if isinstance(value, int | float | Type):  # `ArrayRef` takes one element for a range
        return (value,)
    raise Unknown(f"the elements of a {type(value).__name__}")


def equal(left: Any, right: Any) -> bool:
    if isinstance(left, tuple) or isinstance(right, tuple):
        ours, theirs = items(left), items(right)
        return len(ours) == len(theirs) and all(map(equal, ours, theirs))
    if isinstance(left, str) or isinstance(right, str):
        left, right = (side.value if isinstance(side, StringAttr) else side for side in (left, right))
    if isinstance(left, APInt) and isinstance(right, int) and right >= 0:
        return left.unsigned == right
    return bool(left == right)


def integer_layout(name: str) -> tuple[int, bool] | None:
    """The width of a C++ integer type, and whether it is signed."""
    name = name.removeprefix("::").removeprefix("std::").replace(" ", "")
    if name.endswith("_t") and name.removeprefix("u").startswith("int") and name.strip("uint_").isdigit():
        return int(name.strip("uint_")), not name.startswith("u")
    if name in ("unsigned", "size_t"):
        return (32 if name == "unsigned" else 64), False
    width = {"char": 8, "short": 16, "int": 32, "long": 64, "longlong": 64}.get(name.removeprefix("unsigned"))
    return None if width is None else (width, not name.startswith("unsigned"))


def converted(name: str, value: Any) -> Any:
    """`static_cast<name>(value)`."""
    layout = integer_layout(name)
    if layout is not None:
        return (to_signed if layout[1] else to_unsigned)(int(value), layout[0])
    return truth(value) if name == "bool" else float(value) if name in ("float", "double") else value
