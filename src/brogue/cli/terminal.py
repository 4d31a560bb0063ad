"""Shows diagnostics on standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

from brogue.support.diagnostics import Diagnostic
from brogue.support.output import encode


def report(diagnostics: Iterable[Diagnostic]) -> None:
    colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    sys.stderr.flush()
    for diagnostic in diagnostics:
        program = "brogue: " if diagnostic.position is None else ""
        sys.stderr.buffer.write(encode(f"{program}{diagnostic.render(colour)}\n"))
    sys.stderr.buffer.flush()
