"""The formats of `gpu.printf`, which are checked when a kernel is compiled and filled in on the host."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

_DIRECTIVE: Final = re.compile(r"%%|%([-+ #0]*\d{0,4}(?:\.\d{0,4})?)(?:hh|h|ll|l|z|j|t)?(.?)", re.DOTALL)
_FOR_INTEGERS, _FOR_FLOATS = tuple("diuxXoc"), tuple("fFeEgG")


def fault_of(format: str, widths: Sequence[int]) -> str | None:
    """Why a format cannot print arguments of these widths, of which 0 stands for a float."""
    directives = [found for found in _DIRECTIVE.finditer(format) if found[0] != "%%"]
    if len(directives) != len(widths):
        return f"its format takes {len(directives)} argument(s), but it has {len(widths)}"
    for found, width in zip(directives, widths, strict=True):
        if found[2] not in (_FOR_INTEGERS if width else _FOR_FLOATS):
            return f"'{found[0]}' cannot print {'an integer' if width else 'a float'}"
    return None


def fill(format: str, numbers: Sequence[float], widths: Sequence[int]) -> str:
    """The integers among the numbers are signed."""
    arguments = zip(numbers, widths, strict=True)

    def spell(found: re.Match[str]) -> str:
        if found[0] == "%%":
            return "%"
        (number, width), letter = next(arguments), found[2]
        if letter in "uxXoc":
            number %= 1 << (8 if letter == "c" else width)
        return f"%{found[1]}{letter}" % number

    return _DIRECTIVE.sub(spell, format)
