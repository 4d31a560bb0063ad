"""Tells a person at a terminal what a slow step is doing."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

QUIET_SECONDS = 2.0


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Show a line on standard error while the step runs, and then erase it."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    line = f"brogue: {doing}..."
    print(line, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)


@contextmanager
def stages(title: str, count: int, is_shown: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function to call as each stage starts. A line goes to standard error every few seconds."""
    threading = import_module("threading")  # slow to import
    started, is_over = time.monotonic(), threading.Event()
    reached: list[str] = []

    def report() -> None:
        while not is_over.wait(QUIET_SECONDS):
            seconds = time.monotonic() - started
            print(f"{title}: [{len(reached)}/{count}] {''.join(reached[-1:])} ({seconds:.0f} s)", file=sys.stderr)

    reporter = threading.Thread(target=report, daemon=True)
    if is_shown:
        reporter.start()
    try:
        yield reached.append
    finally:
        is_over.set()
        if is_shown:
            reporter.join()
