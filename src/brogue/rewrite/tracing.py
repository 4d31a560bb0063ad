"""Tells whoever asks which rule applied where."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Final

from brogue.ir.core import Operation, location_of
from brogue.ir.locations import Location
from brogue.support.scoped import Scoped

Tracer = Callable[[str, str, Location], None]

_tracers: Final[ContextVar[tuple[Tracer, ...]]] = ContextVar("tracers", default=())


def traced(tracer: Tracer | None) -> Scoped[tuple[Tracer, ...]]:
    """Within `with`, `tracer(rule, op_name, location)` is called for each rewrite that this thread makes."""
    return Scoped(_tracers, _tracers.get() if tracer is None else (*_tracers.get(), tracer))


def is_tracing() -> bool:
    return len(_tracers.get()) > 0


def trace(rule: str, op: Operation) -> None:
    for tracer in _tracers.get():
        tracer(rule, op._spec.name, location_of(op))
