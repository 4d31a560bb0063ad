"""Bounds that keep hostile input from exhausting the stack or the memory."""

from __future__ import annotations

import sys
from typing import Final

MAX_NESTING: Final = 2000
"""How deep regions, types, attributes and expressions may nest, all counted together."""

MAX_INTEGER_WIDTH: Final = 16777215

NESTING_MESSAGE: Final = f"nesting is deeper than the limit of {MAX_NESTING} levels"

_FRAMES_PER_LEVEL: Final = 16


def allow_deep_recursion() -> None:
    """Raise Python's recursion limit so that input nested `MAX_NESTING` deep fits under it."""
    needed = MAX_NESTING * _FRAMES_PER_LEVEL
    if sys.getrecursionlimit() < needed:
        sys.setrecursionlimit(needed)
