"""Common subexpression elimination, along the dominator tree of each region."""

from __future__ import annotations

from typing import final

from brogue.analysis.dominance import DominatorTree, is_graph_region
from brogue.ir.core import Block, Operation, Region, destroy_op
from brogue.ir.effects import READ, WRITE
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.rewrite.behaviour import behaviour_of, effects_of, is_dead
from brogue.rewrite.equivalence import key_of
from brogue.support.limits import allow_deep_recursion


def eliminate_common_subexpressions(op: Operation) -> bool:
    """Inside `op`, erase unused ops and those that repeat an earlier one; returns whether there were any."""
    allow_deep_recursion()
    doomed: list[Operation] = []
    _Scope(doomed).regions(op)
    for each in doomed:
        if not each._erased:
            destroy_op(each)
    return len(doomed) > 0


@final
class _Scope:
    """The effect-free ops that dominate the op being visited, within one isolated op."""

    def __init__(self, doomed: list[Operation]) -> None:
        self.doomed = doomed
        # In order of insertion, so that leaving a block pops its own.
        self.known: dict[object, Operation] = {}

    def forget_after(self, count: int) -> None:
        while len(self.known) > count:
            self.known.popitem()

    def regions(self, op: Operation) -> None:
        count = len(self.known)
        for region in op._regions:
            if region._count > 1:
                self.blocks(region)
            elif region._first is not None:
                self.block(region._first, is_graph_region(region))
            self.forget_after(count)

    def blocks(self, region: Region) -> None:
        tree = DominatorTree(region)
        pending = [(region.entry, len(self.known))]
        while pending:
            block, count = pending.pop()
            self.forget_after(count)
            self.block(block, False)
            pending += [(child, len(self.known)) for child in tree.children(block)]

    def block(self, block: Block, is_graph: bool) -> None:
        reads: dict[object, Operation] = {}  # those since the last op that might write
        op = block._first
        while op is not None:
            if op._regions:
                (_Scope(self.doomed) if op._spec.is_isolated or not op._spec.registered else self).regions(op)
            if op._spec.is_terminator:
                pass
            elif is_dead(op):
                self.doomed.append(op)
            elif behaviour_of(op._spec).is_effect_free:
                self.share(op, self.known, is_graph)
            else:
                self.effectful(op, reads, is_graph)
            op = op._next

    def effectful(self, op: Operation, reads: dict[object, Operation], is_graph: bool) -> None:
        behaviour = behaviour_of(op._spec)
        if behaviour.only_reads:
            self.share(op, reads, is_graph)
            return
        effects = None if behaviour.writes else effects_of(op)
        if effects is None:
            reads.clear()
        elif not effects:
            self.share(op, self.known, is_graph)
        else:
            kinds = [effect.kind for effect in effects]
            if WRITE in kinds:
                reads.clear()
            elif kinds.count(READ) == len(kinds) and behaviour.states_effects:
                self.share(op, reads, is_graph)

    def share(self, op: Operation, table: dict[object, Operation], is_graph: bool) -> None:
        for region in op._regions:
            if region._count > 1:
                return
        earlier = table.setdefault(key_of(op), op)
        if earlier is op:
            return
        unused = True
        for result in op._results:
            for use in result.uses:
                # In a graph, a user may be in the table already, under a key that names this result.
                if is_graph and key_of(use.op) in self.known:
                    unused = False
                else:
                    use.set(earlier._results[result.index])
        if unused:
            self.doomed.append(op)
        if earlier._where is UNKNOWN_LOCATION:
            earlier._where, earlier._offset = op._where, op._offset
