"""Shows diagnostics on standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

from brogue.ir.core import Operation, render_op_in_message
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, Location
from brogue.ir.term import Term
from brogue.support.diagnostics import Diagnostic, Position
from brogue.support.output import encode
from brogue.support.source import Source

_MOST_CALLERS = 10


def report(diagnostics: Iterable[Diagnostic], show_op: bool = False, source: Source | None = None) -> None:
    """With `show_op`, a message about an op is followed by that op. Places in `source` show their line."""
    colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    sys.stderr.flush()
    for diagnostic in diagnostics:
        if isinstance(diagnostic.subject, Operation):
            _describe_subject(diagnostic, diagnostic.subject, show_op)
        if source is not None:
            for each in [diagnostic, *diagnostic.notes]:
                source.quote(each.position)
        program = "brogue: " if diagnostic.position is None else ""
        sys.stderr.buffer.write(encode(f"{program}{diagnostic.render(colour)}\n"))
    sys.stderr.buffer.flush()


def _describe_subject(diagnostic: Diagnostic, op: Operation, show_op: bool) -> None:
    if diagnostic.position is None:
        diagnostic.position = Position("<unknown>:0")
        if op.location is not UNKNOWN_LOCATION:
            diagnostic.message = f"{op.location}: {diagnostic.message}"
    notes = [Diagnostic("note", "called from", caller) for caller in _callers(op.location)]
    if show_op and not op.is_erased:
        notes.append(Diagnostic("note", f"see current operation: {render_op_in_message.call(op)}", diagnostic.position))
    diagnostic.notes[:0] = notes


def _callers(location: Location) -> list[Position]:
    callers = []
    site = _call_site(location)
    for _ in range(_MOST_CALLERS):
        if site is None:
            break
        callers.append(site.caller.position())
        site = _call_site(site.caller)
    return [caller for caller in callers if caller is not None]


def _call_site(location: Location) -> CallSiteLoc | None:
    pending: list[Term] = [location]
    while pending:
        found = pending.pop()
        if isinstance(found, CallSiteLoc):
            return found
        pending += [child for child in reversed(found.children()) if isinstance(child, Location)]
    return None
