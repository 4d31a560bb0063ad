"""The table of builtins, by patterns of their demangled names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Final, NamedTuple, TypeVar

from brogue.conversions.llvm_to_spirv.builtins.mangling import Parameter
from brogue.dialects import llvm
from brogue.support.interning import memoized

Row = Callable[..., Any]
"""Takes the `OpenCLLowering`, the `Call` and its converted arguments. Gives the result, or the op that has it."""

R = TypeVar("R", bound=Row)
_START: Final = re.compile(r"([\w|]+)(?=[(\[]|$)|\((?:\?:)?([\w|]+)\)(?:(\?)|(?!\*))")
_ROWS: Final[list[tuple[str, Row]]] = []
_FALLBACKS: Final[list[tuple[str, Row]]] = []


class Call(NamedTuple):
    name: str
    words: Sequence[str]  # what the pattern's groups matched; "" for one that did not
    parameters: Sequence[Parameter]
    type: Any  # of the result, converted; None for void
    op: llvm.Call

    @property
    def is_unsigned(self) -> bool:
        """Of the first parameter, or of what it points to. LLVM's types do not tell."""
        return bool(self.parameters) and self.parameters[0].is_unsigned


def builtin(pattern: str, *, fallback: bool = False) -> Callable[[R], R]:
    """Adds a row. A `|` stands within parentheses, or between whole names. A `fallback` is tried after all others."""

    def register(row: R) -> R:
        (_FALLBACKS if fallback else _ROWS).append((pattern, row))
        return row

    return register


def one_of(names: Iterable[str]) -> str:
    """A group that matches each key of a table, or each word of a text."""
    return f"({'|'.join(names.split() if isinstance(names, str) else names)})"


@cache
def _starts(pattern: str) -> tuple[str, ...]:
    """Each name that matches starts with one of these. Compiling all the patterns would take longer than a kernel."""
    start = _START.match(pattern)
    if start is None:
        return ("",)
    words = tuple((start[1] or start[2]).split("|"))
    return words + _starts(pattern[start.end() :]) if start[3] else words


def _groups(pattern: str, name: str) -> Sequence[str] | None:
    """None if the name does not match. A pattern that only lists names is not compiled either."""
    listed = _START.fullmatch(pattern)
    if listed and "?" not in pattern:
        return (name,) * pattern.count("(") if name in _starts(pattern) else None
    match = re.fullmatch(pattern, name)
    return None if match is None else match.groups("")


@memoized
def find(name: str) -> tuple[Row, Sequence[str]] | None:
    for pattern, row in (*_ROWS, *_FALLBACKS):
        if name.startswith(_starts(pattern)) and (groups := _groups(pattern, name)) is not None:
            return row, groups
    return None
