"""Says what a long compile is doing."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2.0


@contextmanager
def stages(title: str, count: int, is_shown: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function to call as each stage starts. A line goes to standard error every few seconds."""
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
