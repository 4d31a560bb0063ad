"""Moves facts forward from value to value, and finds what can run as it goes.

At first only the root's entry is reachable, and no value has a fact. An op is visited when its block is reached, and
again when the fact of an operand grows. Once all its operands have facts, an ordinary op is given to `transfer`, and
one that directs control opens the edges that its constant operands allow. Facts flow along those edges, and are joined.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from brogue.analysis.dominance import is_graph_region
from brogue.dataflow.control import ControlFlow, Edge, unseen_entries
from brogue.dataflow.solver import Fact, Solver, check_count
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Attribute


class SameAs:
    """What `transfer` gives for a result that is a copy of `value`, which need not be an operand."""

    def __init__(self, value: Value) -> None:
        self.value = value


class SparseSolver(Solver[Value, Fact]):
    def __init__(self, root: Operation) -> None:
        super().__init__(root)
        self._control = ControlFlow(root)
        self._reached: dict[Block, None] = {}
        self._copiers: dict[Value, dict[Operation, None]] = {}  # the ops that gave `SameAs` for a value
        self._follow(unseen_entries(root.regions))
        self._solve()
        # In a graph region, ops may wait on one another for ever.
        for block in list(self._reached):
            if block.parent_region is not None and is_graph_region(block.parent_region):
                self._give_up([value for op in block for value in op.results if value not in self._facts])
        self._solve()

    @abstractmethod
    def unknown(self, value: Value) -> Fact:
        """The worst case: what holds of `value` wherever it comes from."""

    @abstractmethod
    def transfer(self, op: Operation, operands: Sequence[Fact]) -> Sequence[Fact | SameAs] | None:
        """A list with a fact for each result of `op`, given those of its operands; None for the worst case."""

    @property
    def facts(self) -> Mapping[Value, Fact]:
        """The fact of each value that the program can compute."""
        return self._facts

    def __getitem__(self, value: Value) -> Fact:
        """The fact of a value; the worst case for one that is never computed."""
        return self._facts[value] if value in self._facts else self.unknown(value)

    def is_reachable(self, place: Block | Operation) -> bool:
        """Whether control may enter a block, or the block of an op."""
        return (place if isinstance(place, Block) else place.parent_block) in self._reached

    @abstractmethod
    def _constant(self, value: Value, fact: Fact) -> Attribute | None: ...

    def _has_transfer(self, op: Operation) -> bool:
        return True

    def _worst(self, key: Value) -> Fact:
        return self.unknown(key)

    def _changed(self, key: Value) -> None:
        for op in (*key.users, *self._copiers.get(key, ())):
            if op.parent_block in self._reached:
                self._schedule(op)

    def _visit(self, op: Operation) -> None:
        operands = self._operand_facts(op)
        if self._control.ends_by_edges(op):
            if isinstance(op, RegionBranchLike):
                self._give_up(set(op.results).difference(op.target_inputs(None)))
        elif not self._has_transfer(op):
            self._give_up(op.results)
        elif op.results and operands is not None:
            self._transfer(op, operands)
        constants = None
        if operands is not None and self._control.chooses(op):
            constants = list(map(self._constant, op.operands, operands))
        self._follow(self._control.edges_from(op, constants))

    def _operand_facts(self, op: Operation) -> list[Fact] | None:
        """None while an operand is still to be computed."""
        facts = []
        for value in op.operands:
            if value not in self._facts:
                if self._is_inside(value):
                    return None
                self._facts[value] = self.unknown(value)
            facts.append(self._facts[value])
        return facts

    def _is_inside(self, value: Value) -> bool:
        block = value.parent_block
        owner = None if block is None else block.parent_op
        return owner is not None and self._control.root.is_ancestor_of(owner)

    def _transfer(self, op: Operation, operands: list[Fact]) -> None:
        facts = self.transfer(op, operands)
        if facts is None:
            self._give_up(op.results)
            return
        check_count(op, facts, op.results, "result")
        for result, fact in zip(op.results, facts, strict=True):
            if not isinstance(fact, SameAs):
                self._merge(result, fact)
            elif fact.value is result or not self._is_inside(fact.value):
                self._give_up([result])
            else:
                self._copiers.setdefault(fact.value, {})[op] = None
                self._copy(fact.value, result)

    def _copy(self, source: Value, receiver: Value) -> None:
        if source in self._facts:
            self._merge(receiver, self._facts[source])

    def _follow(self, edges: Iterable[Edge]) -> None:
        for edge in edges:
            self._take(edge)

    def _take(self, edge: Edge) -> None:
        self._give_up(edge.produced)
        for source, receiver in edge.passed:
            self._copy(source, receiver)
        if isinstance(edge.target, Block) and edge.target not in self._reached:
            self._reached[edge.target] = None
            for op in edge.target:
                self._schedule(op)
            self._follow(self._control.edges_past_unknown_end(edge.target))
