"""The worklist under every analysis.

Each *key* (a value, or a point of the program) has a fact, which only ever grows, by `join`. When it grows, the ops
that read it are visited again. A key whose fact keeps growing is widened, and in the end gets the worst case, so every
analysis stops.
"""

from __future__ import annotations

import heapq
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Final, Generic, TypeVar

from brogue.ir.core import Operation
from brogue.support.diagnostics import Error

Key = TypeVar("Key")
Fact = TypeVar("Fact")

_WIDENINGS: Final = 16


class Solver(ABC, Generic[Key, Fact]):
    """Facts are values that `==` compares, and that nothing changes in place."""

    patience: ClassVar[int] = 64
    """How often one fact may grow before it is widened."""

    def __init__(self, root: Operation) -> None:
        if not isinstance(root, Operation):
            raise Error(f"an analysis runs on an op, such as a module or a function, not on {root!r:.60}")
        self._facts: dict[Key, Fact] = {}
        self._changes: dict[Key, int] = {}
        self._given_up: set[Key] = set()
        self._pending: list[tuple[int, Operation]] = []
        self._queued: set[Operation] = set()
        self._scheduled = 0

    @abstractmethod
    def join(self, first: Fact, second: Fact) -> Fact:
        """The most precise fact that is true wherever either of the two is."""

    def widen(self, old: Fact, new: Fact) -> Fact:
        """A fact that includes `new` and will soon stop growing. If it does not, the worst case takes its place."""
        return new

    @abstractmethod
    def _worst(self, key: Key) -> Fact: ...

    @abstractmethod
    def _changed(self, key: Key) -> None:
        """Schedule whatever reads the key's fact."""

    @abstractmethod
    def _visit(self, op: Operation) -> None: ...

    def _rank(self, op: Operation) -> int:
        """The waiting op of lowest rank is visited next; no two may have the same. By default, the oldest."""
        self._scheduled += 1
        return self._scheduled

    def _merge(self, key: Key, fact: Fact) -> None:
        if key in self._given_up:
            return
        if key in self._facts:
            old = self._facts[key]
            fact = self.join(old, fact)
            if fact is old or fact == old:
                return
            changes = self._changes[key] = self._changes.get(key, 0) + 1
            if changes > self.patience + _WIDENINGS:
                self._give_up([key])
                return
            if changes > self.patience:
                fact = self.widen(old, fact)
        self._facts[key] = fact
        self._changed(key)

    def _give_up(self, keys: Iterable[Key]) -> None:
        """The keys get the worst case, for good."""
        for key in keys:
            if key not in self._given_up:
                self._given_up.add(key)
                worst = self._worst(key)
                if key not in self._facts or self._facts[key] != worst:
                    self._facts[key] = worst
                    self._changed(key)

    def _schedule(self, op: Operation) -> None:
        if op not in self._queued:
            self._queued.add(op)
            heapq.heappush(self._pending, (self._rank(op), op))

    def _solve(self) -> None:
        while self._pending:
            op = heapq.heappop(self._pending)[1]
            self._queued.remove(op)
            self._visit(op)


def check_count(op: Operation, facts: Any, values: Sequence[object], kind: str) -> None:
    if not isinstance(facts, list) or len(facts) != len(values):
        wanted = f"a list with a fact for each {kind}, of which there are {len(values)}, or None"
        raise op.error(f"needs {wanted}, but `transfer` returned {facts!r:.60}")
