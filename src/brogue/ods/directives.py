"""The `custom<>` directives that MLIR itself provides, which any loaded format may use without a hook."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from brogue.interfaces import index_lists
from brogue.text.formats.slots import SHARED_DIRECTIVES, snake_case
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

__all__ = ["index_lists", "missing"]  # importing `index_lists` registers its directive


def _parse_dimensions(p: TermParser) -> Sequence[int]:
    if p.accept("["):
        p.require("]", "Failed parsing dimension list.")
        return ()
    start = p.start
    shape = p.parse_dimensions(True, False)
    if not shape:
        raise p.error('Failed parsing dimension list. Did you mean an empty list? It must be denoted by "[]".', start)
    return tuple(shape)


def _print_dimensions(p: TermPrinter, owner: Any, shape: Sequence[int]) -> None:
    if shape:
        p.dimensions(shape)
    else:
        p.write("[]")


SHARED_DIRECTIVES.setdefault("DimensionList", (_parse_dimensions, _print_dimensions))


def used_in(syntax: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"custom\s*<\s*(\w+)\s*>", syntax))) if "custom" in syntax else []


def stands_alone(name: str, syntax: str) -> bool:
    """Whether a format has the variable `name` other than as the argument of a custom directive."""
    outside = re.sub(r"custom\s*<\s*\w+\s*>\s*\((?:[^()]|\([^()]*\))*\)", "", syntax)
    return re.search(rf"\${name}\b", outside) is not None


def missing(syntax: str, has_hook: Callable[[str], bool]) -> list[str]:
    """The directives of a format that neither a hook nor brogue provides."""
    hooked = {
        name for name in used_in(syntax) if all(has_hook(f"{verb}_{snake_case(name)}") for verb in ("parse", "print"))
    }
    return [name for name in used_in(syntax) if name not in hooked and name not in SHARED_DIRECTIVES]
