"""Where control can go, and which values go with it: branches, regions and calls, all as edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import NEVER_RETURNS, copies_arguments, is_opaque
from brogue.interfaces.regions import RegionBranchLike, is_region_terminator
from brogue.interfaces.symbol_uses import callee_of, hidden_symbols, referred_to
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Attribute
from brogue.ir.traits import RETURN_LIKE

Values = Sequence[Value]
Constants = Sequence[Attribute | None]


class Edge(NamedTuple):
    """From an op, or from code that is out of sight (None), to the start of a block or to the end of an op."""

    source: Operation | None
    target: Block | Operation
    passed: Sequence[tuple[Value, Value]] = ()
    """Operands of the source, each with the value that it becomes."""
    lost: Values = ()
    """Operands that go along the edge, but become nothing that is known."""
    produced: Values = ()
    """Values of the target that come from nothing that is known."""


def _edge(source: Operation | None, target: Block | Operation, given: Values, receivers: Values) -> Edge:
    pairs = zip(given, receivers, strict=True) if len(given) == len(receivers) else ()
    passed = [(value, receiver) for value, receiver in pairs if value.type is receiver.type]
    defined = target.arguments if isinstance(target, Block) else target.results
    if len(passed) == len(given) == len(defined):
        return Edge(source, target, passed)
    received = {receiver for _, receiver in passed}
    lost = given if len(passed) < len(given) else ()
    return Edge(source, target, passed, lost, [value for value in defined if value not in received])


def unseen_entries(regions: Iterable[Region]) -> list[Edge]:
    return [_edge(None, region.entry, (), ()) for region in regions if not region.is_empty]


class ControlFlow:
    """The edges inside `root`. Calls and returns are paired up as `edges_from` is asked about them."""

    def __init__(self, root: Operation) -> None:
        self.root = root
        self._tables = SymbolTables()
        self._calls: dict[Operation, dict[Operation, None]] = {}
        self._returns: dict[Operation, dict[Operation, None]] = {}
        self._transparent = {op for op in root.walk(FunctionLike) if not (is_opaque(op) or copies_arguments(op))}
        self._only_called = self._functions_only_called()

    def _functions_only_called(self) -> set[Operation]:
        """Those whose every caller is in sight."""
        functions = {op for op in hidden_symbols(self.root) if op in self._transparent}
        escaping: set[Operation] = set()
        for op in self.root.walk() if functions else ():
            used = list(referred_to(op, self._tables))
            callee = callee_of(op, self._tables) if isinstance(op, CallLike) else None
            if callee is not None and callee in used:
                used.remove(callee)
            escaping.update(used)
        return {function for function in functions if function not in escaping}

    def callee(self, op: Operation) -> FunctionLike | None:
        """The function whose body `op` runs, if it is a call and that is known."""
        callee = callee_of(op, self._tables) if isinstance(op, CallLike) else None
        return callee if callee in self._transparent else None

    def ends_by_edges(self, op: Operation) -> bool:
        """Whether edges lead to the end of `op` and bring its results."""
        return (isinstance(op, RegionBranchLike) and bool(op.regions)) or self.callee(op) is not None

    def region_owner(self, op: Operation) -> RegionBranchLike | None:
        """The op that `op` hands control back to, if it ends one of that op's regions."""
        if op.next_op is not None or op.successors:
            return None
        owner = op.parent_op
        if isinstance(owner, RegionBranchLike) and owner is not self.root and is_region_terminator(op):
            return owner
        return None

    def chooses(self, op: Operation) -> bool:
        """Whether the edges from `op` may depend on its operands."""
        return isinstance(op, BranchLike | RegionBranchLike) or self.region_owner(op) is not None

    def edges_from(self, op: Operation, constants: Constants | None) -> Iterator[Edge]:
        """Those that open up once `op` runs. Without `constants` for its operands, it makes no choice yet."""
        if (callee := self.callee(op)) is not None:
            assert isinstance(op, CallLike)
            self._calls.setdefault(callee, {})[op] = None
            body = callee.function_body
            yield from unseen_entries([] if callee in self._only_called else [body])
            yield _edge(op, body.entry, op.call_arguments(), body.arguments)
            yield from (_return_edge(end, op) for end in self._returns.get(callee, ()))
        elif isinstance(op, RegionBranchLike) and op.regions and constants is not None:
            yield from _region_edges(op, None, constants)
        if op.regions and not isinstance(op, RegionBranchLike) and op not in self._only_called:
            yield from unseen_entries(op.regions)
        if op.successors:
            yield from _branch_edges(op, constants)
        elif op.next_op is None:
            if isinstance(function := op.parent_op, FunctionLike) and not op.has_trait(NEVER_RETURNS):
                self._returns.setdefault(function, {})[op] = None
                yield from (_return_edge(op, call) for call in self._calls.get(function, ()))
            elif (owner := self.region_owner(op)) is not None and constants is not None:
                yield from _region_edges(owner, op, constants)

    def edges_past_unknown_end(self, block: Block) -> Iterator[Edge]:
        """A terminator that says nothing of itself may go wherever its region can."""
        owner, end = block.parent_op, block.last_op
        is_known = end is not None and (end.successors or is_region_terminator(end) or end.has_trait(NEVER_RETURNS))
        if isinstance(owner, RegionBranchLike) and owner is not self.root and not is_known:
            for target in owner.region_targets(block.parent_region):
                yield _region_edge(owner, None, target, ())

    def consumed_operands(self, op: Operation) -> Values | None:
        """The operands that `op` does more with than pass along its edges. None if it directs no control."""
        forwarded: list[Value] = []
        if isinstance(op, CallLike) and self.callee(op) is not None:
            forwarded += op.call_arguments()
        elif isinstance(op, BranchLike):
            forwarded += [value for at in range(len(op.successors)) for value in op.successor_operands(at)]
        elif isinstance(op, RegionBranchLike) and op.regions:
            forwarded += _forwarded(op, None)
        elif (owner := self.region_owner(op)) is not None:
            forwarded += _forwarded(owner, op)
        elif op.has_trait(RETURN_LIKE) and op.parent_op in self._only_called:
            forwarded += op.operands
        elif not (op.regions or op.successors or op.spec.is_terminator):
            return None
        return list(Counter(op.operands) - Counter(forwarded))


def _branch_edges(op: Operation, constants: Constants | None) -> Iterator[Edge]:
    if not isinstance(op, BranchLike):
        yield from (_edge(op, block, (), ()) for block in op.successors)
    elif constants is not None:
        taken = op.successor_for(constants)
        for index, block in enumerate(op.successors):
            if taken is None or taken is block:
                receivers = block.arguments[op.produced_operand_count(index) :]
                yield _edge(op, block, op.successor_operands(index), receivers)


def _region_edges(owner: RegionBranchLike, end: Operation | None, constants: Constants) -> Iterator[Edge]:
    for target in owner.targets_from(end, constants):
        yield _region_edge(owner, owner if end is None else end, target, owner.edge_operands(end, target))


def _region_edge(owner: RegionBranchLike, source: Operation | None, target: Region | None, given: Values) -> Edge:
    if target is not None and target.is_empty:
        return _edge(source, owner, given, ())
    return _edge(source, owner if target is None else target.entry, given, owner.target_inputs(target))


def _return_edge(end: Operation, call: Operation) -> Edge:
    return _edge(end, call, end.operands if end.has_trait(RETURN_LIKE) else (), call.results)


def _forwarded(owner: RegionBranchLike, end: Operation | None) -> Values:
    operands = (owner if end is None else end).operands
    return [operands[at] for at in {at for target in owner.targets_from(end) for at in owner.edge_indices(end, target)}]
