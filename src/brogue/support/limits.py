"""Bounds that keep hostile input from exhausting the stack or the memory.

Code that recurses over input counts its depth, and asks `is_too_deep` at each level. Ordinary input is shallow, and
changes nothing. Once deep input has been seen, Python's recursion limit is raised by as much as that needs, but only
while some thread is inside `RoomToRecurse`.
"""

from __future__ import annotations

import sys
from _thread import RLock, _local
from typing import Any, Final, final

from brogue.support.stack import stack_size

MAX_NESTING: Final = 2000
"""How deep regions, types, attributes and expressions may nest, all counted together."""

MAX_INTEGER_WIDTH: Final = 16777215

_SHALLOW: Final = 24  # levels for which any thread has the stack, and Python's default limit the frames
_FRAMES_PER_LEVEL: Final = 16
_STACK_PER_LEVEL: Final = 4000  # bytes; compiled code overflows the stack with no RecursionError

_thread: Final[Any] = _local()


def nesting_limit() -> int:
    """`MAX_NESTING`, or less on a thread with a small stack."""
    limit: int = getattr(_thread, "limit", 0)
    if not limit:
        limit = _thread.limit = max(_SHALLOW, min(MAX_NESTING, stack_size() // _STACK_PER_LEVEL))
    return limit


def nesting_message() -> str:
    limit = nesting_limit()
    reason = "" if limit == MAX_NESTING else ", which is what this thread's stack has room for"
    return f"nesting is deeper than the limit of {limit} levels{reason}"


def is_too_deep(depth: int) -> bool:
    """Whether recursion must stop at this depth, with `nesting_message()`. If not, it has the room to go on."""
    if depth <= _SHALLOW:
        return False
    if depth > nesting_limit():
        return True
    if depth > _recursion.levels:
        _recursion.deepen(depth + _SHALLOW)
    return False


@final
class _RecursionLimit:
    """Python has one limit for all threads, so the first to enter raises it and the last to leave puts it back."""

    def __init__(self) -> None:
        self.lock = RLock()
        self.entered = 0
        self.levels = 0  # the deepest nesting that has been seen, if that was not shallow
        self.found = 0
        self.raised = 0  # the limit as this class set it, or 0

    def deepen(self, levels: int) -> None:
        with self.lock:
            self.levels = max(self.levels, levels)
            self._adjust()

    def enter(self, count: int) -> None:
        with self.lock:
            self.entered += count
            if self.levels:
                self._adjust()

    def _adjust(self) -> None:
        current = sys.getrecursionlimit()
        if current != self.raised:
            self.found = current
        wanted = self.found + (self.levels * _FRAMES_PER_LEVEL if self.entered else 0)
        if wanted != current:
            sys.setrecursionlimit(wanted)
        self.raised = wanted if self.entered else 0


_recursion: Final = _RecursionLimit()


@final
class RoomToRecurse:
    """Within `with`, Python's recursion limit is high enough for whatever depth `is_too_deep` has allowed."""

    def __enter__(self) -> None:
        _recursion.enter(1)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        _recursion.enter(-1)
