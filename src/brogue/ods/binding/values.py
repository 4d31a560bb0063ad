"""Between values as C++ holds them, and as the parameters of a term and the arguments of a hook are in Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.cpp.deduction import range_of
from brogue.cpp.library.numbers import APInt, ap_int
from brogue.cpp.scopes import Class
from brogue.cpp.types import Enum, Native, Type, same
from brogue.ir.attributes import FloatAttr
from brogue.ir.term import Term

_LEAVES = (Term, int, str, Type, type(None))  # a struct holds its class


def held_by(type: Type) -> Type | None:
    """What an optional holds."""
    return (
        type.arguments[0]
        if isinstance(type, Class) and type.name.startswith(("std::optional<", "llvm::FailureOr<"))
        else None
    )


def _elements(type: Type) -> tuple[Type, Native] | None:
    is_text = type.name in ("llvm::StringRef", "std::string")
    return None if type.layout.is_handle or is_text or "family" in getattr(type, "options", ()) else range_of(type)


def _once_for_each_type(make: Callable[[Type], Native]) -> Callable[[Type], Native]:
    """The type keeps the answer, so that both go away together."""
    key = make.__name__
    return lambda type: vars(type).get(key) or vars(type).setdefault(key, make(type))


@_once_for_each_type
def to_python(type: Type) -> Native:
    """Ranges are tuples, an empty optional is None, and numbers of any kind are Python's."""
    if (held := held_by(type)) is not None:
        inner = to_python(held)
        return lambda box: inner(box[0]) if box else None
    if (found := _elements(type)) is not None:
        each, items = to_python(found[0].plain), found[1]
        return lambda value: tuple(map(each, items(value)))
    if type.name in ("llvm::APInt", "llvm::APSInt"):
        return lambda number: number.bits if number.width == 1 else number.value
    if type.name.endswith("::Builder") and type.name != "mlir::Builder":
        return lambda box: box[0]
    return (lambda number: number.value) if type.name == "llvm::APFloat" else same


@_once_for_each_type
def from_python(type: Type) -> Native:
    if (held := held_by(type)) is not None:
        inner = from_python(held)
        return lambda value: None if value is None else [inner(value)]
    if (found := _elements(type)) is not None:
        each = from_python(found[0].plain)
        return lambda values: [*map(each, values or ())]
    zero = type.layout.zero
    if isinstance(type, Enum) and hasattr(type, "described"):
        return lambda value: 0 if value is None else type.described.from_python(value)
    if type.name == "llvm::APInt":
        return lambda value: (
            value if isinstance(value, APInt) else ap_int(max(64, (value or 0).bit_length() + 1), value or 0)
        )
    if type.name == "llvm::APFloat":
        return lambda value: value if isinstance(value, FloatAttr) else FloatAttr(value or 0.0)
    return same if type.layout.is_handle else lambda value: zero() if value is None else value


def snapshot(value: Any) -> Any:
    """A copy that shares no list or struct with the C++ that made it."""
    if isinstance(value, _LEAVES):
        return value
    kind = type(value)
    if kind is dict:
        return {key: each if isinstance(each, _LEAVES) else snapshot(each) for key, each in value.items()}
    is_listed = isinstance(value, list) or kind is range or kind is tuple or kind.__name__ == "_OneElement"
    return [*map(snapshot, value)] if is_listed else value
