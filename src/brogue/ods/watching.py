"""Lets a report learn of each call of a project's C++."""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from brogue.cpp.errors import Unknown

Watcher = Callable[[Any, Sequence[Any], Unknown | None], None]


class _Watching(_local):
    watcher: Watcher | None = None


watching = _Watching()


@contextmanager
def watching_routines(watcher: Watcher) -> Iterator[None]:
    """Tell `watcher` of each call on this thread: the routine, its arguments, and what stopped it if anything did."""
    outer, watching.watcher = watching.watcher, watcher
    try:
        yield
    finally:
        watching.watcher = outer


def watching_only_gaps() -> AbstractContextManager[None]:
    """For calls that brogue makes only to try something out."""
    watcher = watching.watcher
    if watcher is None:
        return nullcontext()
    return watching_routines(lambda routine, given, gap: None if gap is None else watcher(routine, given, gap))
