"""What types and attributes share: they are immutable and interned, so `is` compares them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, Generic, Self, TypeVar, final

from mypy_extensions import mypyc_attr

# The printer's knowledge of a term (`Term._state`).
UNSEEN: Final = 0
PLAIN: Final = 1  # always prints as `_text`
CONTEXTUAL: Final = 2  # holds something whose text depends on the file: an alias, an id, a flag

F = TypeVar("F")


@final
class Upcall(Generic[F]):
    """A function of the type `F` that terms or ops need from a module above them, which sets `call` on its import."""

    call: F


render_term: Final[Upcall[Callable[[Term], str]]] = Upcall()  # from `text.printing.term_printer`


@mypyc_attr(allow_interpreted_subclasses=True)
class Term:
    """A type or an attribute. Subclasses intern their instances in `__new__`."""

    _state: int = UNSEEN
    _text: str = ""
    _stripped: str = ""  # the text without `#dialect.mnemonic`, once printed that way

    def children(self) -> tuple[Term, ...]:
        """The types and attributes directly inside this one."""
        return ()

    def with_children(self, children: tuple[Term, ...]) -> Term:
        """A term like this one, with `children` in the places of `self.children()`."""
        return self

    def __str__(self) -> str:
        return self._text or render_term.call(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    def __reduce__(self) -> tuple[object, ...]:
        """A builtin term's constructor takes what a `match` binds."""
        return type(self), tuple([getattr(self, name) for name in getattr(type(self), "__match_args__", ())])

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


@mypyc_attr(allow_interpreted_subclasses=True)
class Type(Term):
    """The type of a value."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Attribute(Term):
    """Constant data on an op."""


@mypyc_attr(allow_interpreted_subclasses=True)
class TypedAttr(Attribute):
    """An attribute that has a type, and so can be the value of a constant."""

    type: Type


def has_been_spelled(term: Term) -> bool:
    return term._state != UNSEEN


def forget_spelling(term: Term) -> None:
    """For a term whose syntax has changed."""
    term._state, term._text, term._stripped = UNSEEN, "", ""
