"""Finds the values that are constant on every path that can run, across branches, regions and calls."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from brogue.analysis.dominance import is_graph_region
from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import NEVER_RETURNS, copies_arguments, is_opaque
from brogue.interfaces.regions import RegionBranchLike, is_region_terminator
from brogue.interfaces.symbol_uses import callee_of, hidden_symbols, referred_to
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Attribute
from brogue.ir.traits import RETURN_LIKE
from brogue.rewrite.behaviour import constant_of, fold_without_changing

Fact = tuple[Attribute, Operation] | None
"""A constant, with the op that folded to it, whose dialect can make an op for it; None for a value that varies."""


class ConstantFlow:
    """`facts` lacks the values that nothing which runs defines. A value's fact changes at most twice."""

    def __init__(self, root: Operation) -> None:
        self.facts: dict[Value[Any], Fact] = {}
        self._root = root
        self._live: set[Block] = set()
        self._pending: deque[Operation] = deque()
        self._queued: set[Operation] = set()
        self._watchers: dict[Value[Any], dict[Operation, None]] = {}  # ops that fold to a value which they do not use
        self._tables = SymbolTables()
        self._callers: dict[Operation, dict[Operation, None]] = {}
        self._returns: dict[Operation, dict[Operation, None]] = {}
        self._transparent = {op for op in root.walk(FunctionLike) if not (is_opaque(op) or copies_arguments(op))}
        self._only_called = self._functions_only_called()
        self._enter_blindly(root.regions)
        self._drain()
        # In a graph region, ops may wait on one another for ever.
        for block in list(self._live):
            if block.parent_region is not None and is_graph_region(block.parent_region):
                self._vary([value for op in block for value in op.results if value not in self.facts])
        self._drain()

    def _drain(self) -> None:
        while self._pending:
            op = self._pending.popleft()
            self._queued.remove(op)
            self._visit(op)

    def _functions_only_called(self) -> set[Operation]:
        """Those whose every caller is in sight."""
        functions = {op for op in hidden_symbols(self._root) if op in self._transparent}
        escaping: set[Operation] = set()
        for op in self._root.walk() if functions else ():
            used = list(referred_to(op, self._tables))
            callee = callee_of(op, self._tables) if isinstance(op, CallLike) else None
            if callee is not None and callee in used:
                used.remove(callee)
            escaping.update(used)
        return {function for function in functions if function not in escaping}

    def _schedule(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            if op not in self._queued and op.parent_block in self._live:
                self._queued.add(op)
                self._pending.append(op)

    def _reach(self, block: Block) -> None:
        if block not in self._live:
            self._live.add(block)
            self._schedule(block)
            owner = block.parent_op
            if isinstance(owner, RegionBranchLike) and owner is not self._root and not _has_known_end(block):
                for target in owner.region_targets(block.parent_region):
                    self._enter(owner, target, ())

    def _join(self, value: Value[Any], fact: Fact) -> None:
        if value in self.facts:
            known = self.facts[value]
            if known is None or (fact is not None and fact[0] is known[0]):
                return
            fact = None
        self.facts[value] = fact
        self._schedule([*value.users, *self._watchers.get(value, ())])

    def _vary(self, values: Iterable[Value[Any]]) -> None:
        for value in values:
            self._join(value, None)

    def _pass(self, sources: Sequence[Value[Any]], receivers: Sequence[Value[Any]]) -> None:
        if len(sources) != len(receivers):
            self._vary(receivers)
            return
        for source, receiver in zip(sources, receivers, strict=True):
            if source in self.facts:
                self._join(receiver, self.facts[source] if source.type is receiver.type else None)

    def _enter_blindly(self, regions: Iterable[Region]) -> None:
        for region in regions:
            if not region.is_empty:
                self._vary(region.arguments)
                self._reach(region.entry)

    def _enter(self, op: RegionBranchLike, target: Region | None, forwarded: Sequence[Value[Any]]) -> None:
        if target is not None and target.is_empty:
            self._vary(op.results)
            return
        inputs = op.target_inputs(target)
        self._pass(forwarded, inputs)
        self._vary(set(op.results if target is None else target.arguments).difference(inputs))
        if target is not None:
            self._reach(target.entry)

    def _constants(self, op: Operation) -> list[Attribute | None] | None:
        """What is known of the operands; None while any of them is still to be defined."""
        constants = []
        for value in op.operands:
            if value not in self.facts:
                if self._is_inside(value):
                    return None
                self.facts[value] = None
            fact = self.facts[value]
            constants.append(None if fact is None else fact[0])
        return constants

    def _is_inside(self, value: Value[Any]) -> bool:
        block = value.parent_block
        owner = None if block is None else block.parent_op
        return owner is not None and self._root.is_ancestor_of(owner)

    def _visit(self, op: Operation) -> None:
        constants = self._constants(op)
        if isinstance(op, CallLike):
            self._visit_call(op)
        elif isinstance(op, RegionBranchLike) and op.regions:
            self._vary(set(op.results).difference(op.target_inputs(None)))
            if constants is not None:
                self._follow(op, None, constants)
        elif op.regions:
            self._vary(op.results)
        elif op.results and constants is not None:
            self._visit_plain(op, constants)
        if op.regions and not isinstance(op, RegionBranchLike) and op not in self._only_called:
            self._enter_blindly(op.regions)
        if op.successors:
            self._visit_branch(op, constants)
        elif op.next_op is None:
            self._visit_exit(op, constants)

    def _visit_plain(self, op: Operation, constants: list[Attribute | None]) -> None:
        if all(self.facts.get(result, ()) is None for result in op.results):
            return
        folded: Sequence[Attribute | Value[Any] | None] | None
        is_constant = op.spec.is_constant and len(op.results) == 1
        folded = [constant_of(op.results[0])] if is_constant else fold_without_changing(op, constants)
        for result, entry in zip(op.results, folded or [None] * len(op.results), strict=True):
            if isinstance(entry, Value) and entry is not result and self._is_inside(entry):
                self._watchers.setdefault(entry, {})[op] = None
                self._pass([entry], [result])
            else:
                self._join(result, (entry, op) if isinstance(entry, Attribute) else None)

    def _visit_branch(self, op: Operation, constants: list[Attribute | None] | None) -> None:
        if not isinstance(op, BranchLike):
            for block in op.successors:
                self._vary(block.arguments)
                self._reach(block)
        elif constants is not None:
            taken = op.successor_for(constants)
            for index, block in enumerate(op.successors):
                if taken is None or taken is block:
                    produced = op.produced_operand_count(index)
                    self._vary(block.arguments[:produced])
                    self._pass(op.successor_operands(index), block.arguments[produced:])
                    self._reach(block)

    def _follow(self, op: RegionBranchLike, source: Operation | None, constants: list[Attribute | None]) -> None:
        for target in op.targets_from(source, constants):
            self._enter(op, target, op.edge_operands(source, target))

    def _visit_exit(self, op: Operation, constants: list[Attribute | None] | None) -> None:
        owner = op.parent_op
        if isinstance(owner, FunctionLike) and not op.has_trait(NEVER_RETURNS):
            self._returns.setdefault(owner, {})[op] = None
            for call in self._callers.get(owner, ()):
                self._return(op, call)
        elif isinstance(owner, RegionBranchLike) and owner is not self._root and is_region_terminator(op):
            if constants is not None:
                self._follow(owner, op, constants)

    def _return(self, end: Operation, call: Operation) -> None:
        self._pass(end.operands if end.has_trait(RETURN_LIKE) else (), call.results)

    def _visit_call(self, call: CallLike) -> None:
        callee = callee_of(call, self._tables)
        if callee is None or callee not in self._transparent:
            self._vary(call.results)
            return
        self._callers.setdefault(callee, {})[call] = None
        if callee in self._only_called:
            self._pass(call.call_arguments(), callee.function_body.arguments)
            self._reach(callee.function_body.entry)
        else:
            self._enter_blindly([callee.function_body])
        for end in self._returns.get(callee, ()):
            self._return(end, call)


def _has_known_end(block: Block) -> bool:
    end = block.last_op
    return end is not None and (bool(end.successors) or is_region_terminator(end) or end.has_trait(NEVER_RETURNS))
