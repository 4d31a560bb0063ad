"""Moves one state forward through the program, from op to op and along the edges that can be taken.

A state is kept for the start of each block and for the end of each op. An op is visited when the state before it grows,
in the order of the text, so that the paths into a point are mostly known by the time it is left.
"""

from __future__ import annotations

from abc import abstractmethod

from brogue.analysis.dominance import is_graph_region
from brogue.dataflow.constants import Reachable
from brogue.dataflow.solver import Fact, Solver
from brogue.interfaces.calls import FunctionLike
from brogue.ir.core import Block, Operation
from brogue.rewrite.behaviour import behaviour_of, is_effect_free

Point = Block | Operation


class DenseAnalysis(Solver[Point, Fact]):
    """A state, such as what memory holds, before and after each op inside `root`.

    Define `unknown`, `join` and `transfer`.
    """

    def __init__(self, root: Operation) -> None:
        super().__init__(root)
        reachable = Reachable(root)
        self._control = reachable.control
        self._order = {op: number for number, op in enumerate(reachable.ops)}
        self._targets: dict[Operation, list[Point]] = {}
        for edge in reachable.edges:
            if edge.source is not None:
                self._targets.setdefault(edge.source, []).append(edge.target)
            elif isinstance(edge.target, Block) and isinstance(function := edge.target.parent_op, FunctionLike):
                self._merge(edge.target, self.on_entry(function))
            else:
                self._give_up([edge.target])
        self._solve()

    @abstractmethod
    def unknown(self) -> Fact:
        """The worst case: a state that holds whatever has happened."""

    def on_entry(self, function: FunctionLike) -> Fact:
        """The state in which code that is out of sight calls `function`."""
        return self.unknown()

    @abstractmethod
    def transfer(self, op: Operation, before: Fact) -> Fact | None:
        """The state after what `op` itself does, which leaves out the regions and callees that are followed.

        With None, an op that has no effect of its own keeps the state, and any other gives the worst case.
        """

    def before(self, op: Operation) -> Fact:
        """The state in which `op` starts; the worst case if it never does."""
        return self._state_at(_point_before(op))

    def after(self, op: Operation) -> Fact:
        """The state in which `op` ends, its regions or its callee included; the worst case if it never does."""
        return self._state_at(op)

    def _state_at(self, point: Point | None) -> Fact:
        return self._facts[point] if point is not None and point in self._facts else self.unknown()

    def _worst(self, key: Point) -> Fact:
        return self.unknown()

    def _rank(self, op: Operation) -> int:
        return self._order[op]

    def _changed(self, key: Point) -> None:
        following = key.first_op if isinstance(key, Block) else key.next_op
        if following is not None:
            self._schedule(following)

    def _visit(self, op: Operation) -> None:
        is_followed = self._control.ends_by_edges(op)
        before = self.before(op)
        state = self.transfer(op, before)
        if state is None:
            state = before if self._does_nothing_itself(op, is_followed) else self.unknown()
        # A callee may leave by a successor half way through, and the ops of a graph have no order.
        if (is_followed and op.successors) or (op.parent_region is not None and is_graph_region(op.parent_region)):
            state = self.unknown()
        for target in self._targets.get(op, ()):
            self._merge(target, state)
        if not is_followed:
            self._merge(op, state)

    def _does_nothing_itself(self, op: Operation, is_followed: bool) -> bool:
        behaviour = behaviour_of(op.spec)
        if is_followed and (not op.regions or (behaviour.is_recursive and not behaviour.states_effects)):
            return True
        return is_effect_free(op)


def _point_before(op: Operation) -> Point | None:
    return op.parent_block if op.previous_op is None else op.previous_op
