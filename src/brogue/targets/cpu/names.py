"""Keeps what a module defines apart from the C library, whatever it is called.

LLVM takes a function named `sinf` for the sine, and calls `tanh` or `memcpy` by name for an intrinsic. So each
definition of an llvmlite module gets a suffix before it is optimised. A name that is marked as verbatim is brogue's
own, and just loses the mark.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any, Final

from brogue.conversions.to_llvm.library import VERBATIM

_SUFFIX: Final = ".brogue"
_ASSEMBLY: Final = re.compile(r' asm [a-z ]*"([^"]*)"')


def _symbols(module: Any) -> list[Any]:
    return [*module.functions, *module.global_variables]


def in_object(name: str) -> str:
    return name.removeprefix(VERBATIM)


def set_apart(module: Any, text: str, supplied: Collection[str]) -> None:
    """The `supplied` declarations are the user's too. A name that inline assembly in `text` spells must stay."""
    spelled = set(re.findall(r"[\w.$]+", re.sub(r"\\[0-9A-F]{2}", " ", " ".join(_ASSEMBLY.findall(text)))))
    taken, marked = set(), []
    for symbol in _symbols(module):
        name = symbol.name
        is_own = not symbol.is_declaration and symbol.linkage.name != "available_externally"
        if name.startswith(VERBATIM):
            marked.append(symbol)
        elif (is_own or name in supplied) and name and not name.startswith("llvm.") and name not in spelled:
            symbol.name = name + _SUFFIX
        else:
            taken.add(name)
    for symbol in marked:
        if in_object(symbol.name) not in taken:
            symbol.name = in_object(symbol.name)


def original(name: str) -> str:
    return name.removesuffix(_SUFFIX)


def exported(module: Any) -> dict[str, Any]:
    """The symbols that `set_apart` renamed and that a linker will see, by the names that they had."""
    renamed = [each for each in _symbols(module) if each.name.endswith(_SUFFIX)]
    return {original(each.name): each for each in renamed if each.linkage.name not in ("internal", "private")}


def restore(module: Any, hidden: Collection[str]) -> None:
    """Give an optimised module's symbols their names for a linker, but for the `hidden` ones, which become local."""
    for name, symbol in exported(module).items():
        if name in hidden:
            symbol.linkage = "internal"
        else:
            symbol.name = name


def is_mentioned(name: str, assembly: str) -> bool:
    """Whether an instruction names the symbol; directives and comments do not count."""
    return re.search(rf"(?m)^\t\w+\t[^#\n]*?(?<![\w.%$])_?{re.escape(name)}(?![\w.$])", assembly) is not None
