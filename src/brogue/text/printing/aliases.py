"""Which types and attributes get a name at the top of a file, which name, and in what order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from brogue.ir.attributes import UNIT, AffineMapAttr, DistinctAttr, IntegerSetAttr
from brogue.ir.basic_types import TupleType
from brogue.ir.locations import Location
from brogue.ir.term import Term, Type
from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep, nesting_message
from brogue.support.output import encode

# How a term was visited.
DEFERRABLE: Final = 1  # its definition may follow the ops
SKIP_TYPE: Final = 2  # its `: type` is not written

_UNCOUNTED: Final = 8  # the parser does not count the innermost levels, such as a number's type
_LONGEST_INLINE_TUPLE: Final = 16


def check_depth(depth: int) -> None:
    if is_too_deep(depth - _UNCOUNTED):
        raise Error(nesting_message())


def alias_stem(term: Term) -> str:
    """The name that `term` asks for, or nothing."""
    if isinstance(term, Location):
        return "loc"
    if isinstance(term, AffineMapAttr):
        return "map"
    if isinstance(term, IntegerSetAttr):
        return "set"
    if isinstance(term, DistinctAttr):
        return "" if term.referenced is UNIT else "distinct"
    if isinstance(term, TupleType):
        return "tuple" if len(term.types) > _LONGEST_INLINE_TUPLE else ""
    hook = getattr(term, "alias", None)
    return "" if hook is None else sanitize(hook() or "", "$_-")


def sanitize(name: str, punctuation: str) -> str:
    """`name` as an identifier that holds only letters, digits and `punctuation`."""
    parts = ["_"] if "0" <= name[:1] <= "9" else []
    for byte in encode(name):
        character = chr(byte)
        allowed = (byte < 128 and character.isalnum()) or character in punctuation
        if allowed:
            parts.append(character)
        else:
            parts.append("_" if character == " " else f"{byte:X}")
    return "".join(parts)


class Alias:
    """A visited term. It gets a `name` if it has a `stem`."""

    def __init__(self, term: Term, deferred: bool) -> None:
        self.term = term
        self.deferred = deferred
        self.stem = alias_stem(term)
        self.name = ""
        self.depth = 1 if self.stem else 0  # an alias is defined after the shallower ones that it may use
        self.children: list[Alias] = []


def _order(alias: Alias) -> tuple[int, bool, str]:
    return alias.depth, not isinstance(alias.term, Type), alias.stem


class AliasCollector:
    """`inside(term, skip_type)` gives the visits that writing `term` makes."""

    def __init__(self, inside: Callable[[Term, bool], dict[Term, int]]) -> None:
        self.inside = inside
        self.visited: dict[Term, Alias] = {}

    def visit(self, term: Term, flags: int, depth: int = 0) -> Alias:
        alias = self.visited.get(term)
        if alias is not None:
            if not flags & DEFERRABLE:
                _define_early(alias)
            return alias
        check_depth(depth)
        alias = self.visited[term] = Alias(term, flags & DEFERRABLE != 0)
        deepest = 0
        for inner, inner_flags in self.inside(term, flags & SKIP_TYPE != 0).items():
            child = self.visit(inner, inner_flags & SKIP_TYPE | flags & DEFERRABLE, depth + 1)
            alias.children.append(child)
            deepest = max(deepest, child.depth)
        if deepest:
            alias.depth = deepest + 1
        return alias

    def named(self) -> list[Alias]:
        """The aliases, in the order of their definitions."""
        aliases = sorted([alias for alias in self.visited.values() if alias.stem], key=_order)
        used: set[str] = set()
        counts: dict[str, int] = {}
        for alias in aliases:
            name = alias.stem
            prefix = name + "_" if name[-1].isdigit() else name
            while name in used:
                count = counts[prefix] = counts.get(prefix, 0) + 1
                name = f"{prefix}{count}"
            used.add(name)
            alias.name = ("!" if isinstance(alias.term, Type) else "#") + name
        return aliases


def _define_early(alias: Alias) -> None:
    pending = [alias]
    while pending:
        alias = pending.pop()
        if alias.deferred:
            alias.deferred = False
            pending.extend(alias.children)
