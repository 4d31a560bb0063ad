"""Tells whoever asks which rule applied where."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from brogue.ir.core import Operation, location_of
from brogue.ir.locations import Location

Tracer = Callable[[str, str, Location], None]

tracers: Final[list[Tracer]] = []


@final
class _Tracing:
    def __init__(self, tracer: Tracer | None) -> None:
        self.tracer = tracer

    def __enter__(self) -> None:
        if self.tracer is not None:
            tracers.append(self.tracer)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self.tracer is not None:
            tracers.pop()


def traced(tracer: Tracer | None) -> _Tracing:
    """Within `with`, `tracer(rule, op_name, location)` is called for each rewrite that any driver makes."""
    return _Tracing(tracer)


def trace(rule: str, op: Operation) -> None:
    for tracer in tracers:
        tracer(rule, op._spec.name, location_of(op))
