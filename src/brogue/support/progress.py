"""Tells a person at a terminal what a slow step is doing."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager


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
