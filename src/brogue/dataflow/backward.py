"""Moves facts from results to operands, and against the edges that can be taken.

Every value starts as `unused`. Each op that can run is visited, the last first, and again when the fact of one of its
results, or of a value that it passes an operand to, grows.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence

from brogue.dataflow.constants import Reachable
from brogue.dataflow.solver import Fact, Solver, check_count
from brogue.ir.core import Operation, Value


class BackwardAnalysis(Solver[Value, Fact]):
    """A fact for each value inside `root`: the join of what its uses ask of it.

    Define `unused`, `unknown`, `join` and `transfer`. Uses that cannot run ask nothing.
    """

    def __init__(self, root: Operation) -> None:
        super().__init__(root)
        reachable = Reachable(root)
        self._control = reachable.control
        self._order = {op: -number for number, op in enumerate(reachable.ops)}
        self._passed: dict[Operation, list[tuple[Value, Value]]] = {}
        self._senders: dict[Value, list[Operation]] = {}
        for edge in reachable.edges:
            self._give_up(edge.lost)
            if edge.source is not None:
                self._passed.setdefault(edge.source, []).extend(edge.passed)
                for _, receiver in edge.passed:
                    self._senders.setdefault(receiver, []).append(edge.source)
        for op in reachable.ops:
            self._schedule(op)
        self._solve()

    @abstractmethod
    def unused(self, value: Value) -> Fact:
        """The best case: the fact of a value that nothing uses."""

    @abstractmethod
    def unknown(self, value: Value) -> Fact:
        """The worst case: the fact of a value that may be used in any way."""

    @abstractmethod
    def transfer(self, op: Operation, results: Sequence[Fact]) -> Sequence[Fact] | None:
        """A list with a fact for each operand of `op`, given those of its results; None for the worst case."""

    def __getitem__(self, value: Value) -> Fact:
        """The fact of a value."""
        return self._facts[value] if value in self._facts else self.unused(value)

    def _worst(self, key: Value) -> Fact:
        return self.unknown(key)

    def _rank(self, op: Operation) -> int:
        return self._order[op]

    def _changed(self, key: Value) -> None:
        for op in (key.op, *self._senders.get(key, ())):
            if op is not None and op in self._order:
                self._schedule(op)

    def _visit(self, op: Operation) -> None:
        for operand, receiver in self._passed.get(op, ()):
            self._merge(operand, self[receiver])
        consumed = self._control.consumed_operands(op)
        if consumed is not None:
            self._give_up(consumed)
        elif op.operands:
            facts = self.transfer(op, [self[result] for result in op.results])
            if facts is None:
                self._give_up(op.operands)
                return
            check_count(op, facts, op.operands, "operand")
            for operand, fact in zip(op.operands, facts, strict=True):
                self._merge(operand, fact)
