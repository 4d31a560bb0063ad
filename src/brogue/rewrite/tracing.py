"""Tells whoever asks which rule applied where, and what took the place of each value."""

from __future__ import annotations

from _thread import get_ident
from collections.abc import Callable
from contextvars import ContextVar
from typing import Final, final

from brogue.ir.core import Operation, Value, location_of
from brogue.ir.locations import Location
from brogue.support.scoped import Scoped

Tracer = Callable[[str, str, Location], None]

_tracers: Final[ContextVar[tuple[Tracer, ...]]] = ContextVar("tracers", default=())


@final
class Trail:
    """Within `with`, a record of this thread's rewrites. It holds the ops and values themselves, erased or not."""

    def __init__(self) -> None:
        self.rules: list[tuple[str, Operation]] = []
        self.heirs: dict[Value, object] = {}  # a value, a sequence of them, or whatever a lowering lets stand for one
        self.inlined: list[tuple[Operation, list[Operation]]] = []  # each call, with the ops that it brought
        self._outer: Trail | None = None

    def __enter__(self) -> None:
        self._outer = trails.get(get_ident())
        trails[get_ident()] = self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._outer is None:
            del trails[get_ident()]
        else:
            trails[get_ident()] = self._outer


# By thread, and not in a context variable, so that an ordinary run pays only for `if trails:`.
trails: Final[dict[int, Trail]] = {}


def note_heir(old: Value, new: object) -> None:
    trail = trails.get(get_ident())
    if trail is not None:
        trail.heirs[old] = new


def note_inlined(call: Operation, brought: list[Operation]) -> None:
    trail = trails.get(get_ident())
    if trail is not None:
        trail.inlined.append((call, brought))


def traced(tracer: Tracer | None) -> Scoped[tuple[Tracer, ...]]:
    """Within `with`, `tracer(rule, op_name, location)` is called for each rewrite that this thread makes."""
    return Scoped(_tracers, _tracers.get() if tracer is None else (*_tracers.get(), tracer))


def is_tracing() -> bool:
    return len(_tracers.get()) > 0 or get_ident() in trails


def trace(rule: str, op: Operation) -> None:
    for tracer in _tracers.get():
        tracer(rule, op._spec.name, location_of(op))
    trail = trails.get(get_ident())
    if trail is not None:
        trail.rules.append((rule, op))
