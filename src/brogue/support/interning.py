"""The tables that make equal terms one object, and the memos about terms. Both give their memory back.

Each entry of a table is logged, oldest first. A sweep empties the memos, and then goes through the log backwards and
drops each entry that nothing else refers to. A term is always newer than its parts, so one sweep frees a whole tree.
There is a sweep after each full run of Python's collector, and whenever new entries outweigh those that survived the
last sweep. This costs less than a weak reference for each term, which compiled classes cannot have anyway.
"""

from __future__ import annotations

import gc
import os
from _thread import RLock
from collections.abc import Callable
from sys import getrefcount
from typing import Any, Final, TypeVar, cast, final

K = TypeVar("K")
T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., object])

_ENTRY_BYTES: Final = 256  # about what a small term takes, with its key
_LEAST_BYTES: Final = 1 << 22  # below this, a sweep is not worth its time
_PATIENCE: Final = 4  # after a sweep that freed little: the memos of one large module would never stay filled
_FULL_COLLECTION: Final = 2


@final
class _Log:
    def __init__(self) -> None:
        self.lock = RLock()  # tables are read without it, but changed only with it
        self.tables: list[dict[Any, Any]] = []
        self.keys: list[object] = []
        self.terms: list[object] = []
        self.memos: list[Any] = []  # those that have been filled since the last sweep
        self.clearers: list[Callable[[], None]] = []
        self.allowance = _LEAST_BYTES  # how much may be added before the next sweep
        self.is_busy = False


_log: Final = _Log()


def intern(table: dict[K, T], key: K, term: T, size: int = 0) -> T:
    """Enter a new term, unless another thread has just done so; returns the one to use.

    `size` is the number of bytes that the term holds, if that can be large.
    """
    log = _log
    log.lock.acquire()
    try:
        known = table.setdefault(key, term)
        if known is term:
            log.tables.append(table)
            log.keys.append(key)
            log.terms.append(term)
    finally:
        log.lock.release()
    count_new_bytes(size)
    return known


def remember(memo: dict[K, T], key: K, answer: T) -> T:
    """Put an answer in a dictionary that the next sweep empties; returns the answer."""
    was_empty = not memo
    memo[key] = answer
    if was_empty:  # only now, or another thread's sweep could come between, and leave the memo filled for good
        _log.memos.append(memo)
    count_new_bytes(0)
    return answer


def forget_at_each_sweep(clear: Callable[[], None]) -> None:
    """For a memo that lives as long as the process."""
    _log.clearers.append(clear)


def memoized(function: Function) -> Function:
    """Like `functools.cache`, for a function of a module that takes or gives terms. Each sweep empties it."""
    from functools import cache  # slow to import, and the core has no use for it

    cached = cache(function)
    forget_at_each_sweep(cached.cache_clear)
    return cast(Function, cached)


def all_interned() -> list[object]:
    """What all tables hold."""
    with _log.lock:
        return list(_log.terms)


def count_new_bytes(size: int) -> None:
    """Bring the next sweep nearer, for something new that a table or a memo may come to hold."""
    _log.allowance -= _ENTRY_BYTES + size
    if _log.allowance < 0:
        sweep()


def sweep() -> None:
    """Free the terms that only tables and memos hold."""
    log = _log
    if not log.lock.acquire(False):
        return
    try:
        if not log.is_busy:  # the collector can start a sweep within a sweep
            _sweep(log)
    finally:
        log.lock.release()


def _sweep(log: _Log) -> None:
    log.is_busy = True
    is_due = log.allowance < 0
    try:
        while log.memos:
            log.memos.pop().clear()
        for clear in log.clearers:
            clear()
        count = len(log.terms)
        _drop_unused(log)
        log.allowance = max(_LEAST_BYTES, _ENTRY_BYTES * len(log.terms))
        if is_due and 8 * len(log.terms) > 7 * count:
            log.allowance *= _PATIENCE
    finally:
        log.is_busy = False


def _drop_unused(log: _Log) -> None:
    tables, keys, terms = log.tables, log.keys, log.terms
    for at in range(len(terms) - 1, -1, -1):
        if _references(terms, at) == _LOG_ONLY + 1 and terms[at] is not None:
            del tables[at][keys[at]]
            if _references(terms, at) == _LOG_ONLY:
                terms[at] = keys[at] = None
            else:  # another thread looked it up just now
                tables[at][keys[at]] = terms[at]
    kept = [at for at in range(len(terms)) if terms[at] is not None]
    if len(kept) < len(terms):
        log.tables, log.keys, log.terms = (
            [tables[at] for at in kept],
            [keys[at] for at in kept],
            [terms[at] for at in kept],
        )


def _references(terms: list[object], at: int) -> int:
    return getrefcount(terms[at])


_LOG_ONLY: Final = _references([object()], 0)


def _on_collection(phase: str, details: dict[str, int]) -> None:
    """Before, memos let go of dialects that were dropped. After, the ops that held terms are gone."""
    if details["generation"] == _FULL_COLLECTION:
        sweep()


def _after_fork() -> None:
    _log.lock = RLock()  # the thread that held it does not exist in the child
    _log.is_busy = False


gc.callbacks.append(_on_collection)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
