"""Which values are constant on every path that can run, and so which paths those are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from brogue.dataflow.control import Edge
from brogue.dataflow.sparse import SameAs, SparseSolver
from brogue.interfaces.calls import CallLike
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute
from brogue.rewrite.behaviour import constant_of, fold_without_changing


class Constant(NamedTuple):
    attribute: Attribute
    origin: Operation
    """The op that folded to it, whose dialect can make an op for it."""


class ConstantAnalysis(SparseSolver[Constant | None]):
    """Folds ops on what their operands are supposed to be. A fact is None for a value that varies."""

    def constant(self, value: Value) -> Attribute | None:
        """What the value always is, if that is known."""
        return self._constant(value, self[value])

    def unknown(self, value: Value) -> None:
        return None

    def join(self, first: Constant | None, second: Constant | None) -> Constant | None:
        return first if first and second and first.attribute is second.attribute else None

    def transfer(self, op: Operation, operands: Sequence[Constant | None]) -> list[Constant | SameAs | None] | None:
        folded: Sequence[Attribute | Value | None] | None
        if all(self._facts.get(result, ()) is None for result in op.results):
            return None
        if op.spec.is_constant and len(op.results) == 1:
            folded = [constant_of(op.results[0])]
        else:
            folded = fold_without_changing(op, [each.attribute if each else None for each in operands])
        return [_fact(entry, op) for entry in folded] if folded else None

    def _constant(self, value: Value, fact: Constant | None) -> Attribute | None:
        return fact.attribute if fact else None

    def _has_transfer(self, op: Operation) -> bool:
        # Folding an op with regions may change them, which could not be undone.
        return not op.regions and not isinstance(op, CallLike)


def _fact(folded: Attribute | Value | None, origin: Operation) -> Constant | SameAs | None:
    if isinstance(folded, Value):
        return SameAs(folded)
    return None if folded is None else Constant(folded, origin)


class Reachable(ConstantAnalysis):
    """What can run: the `ops`, in the order of the text, and the `edges` that can be taken."""

    def __init__(self, root: Operation) -> None:
        self._edges: dict[tuple[object, ...], Edge] = {}
        super().__init__(root)
        self.control = self._control
        self.edges = list(self._edges.values())
        self.ops = [op for op in root.walk() if self.is_reachable(op)]

    def _take(self, edge: Edge) -> None:
        self._edges[edge.source, edge.target, *edge.passed, *edge.lost] = edge
        super()._take(edge)
