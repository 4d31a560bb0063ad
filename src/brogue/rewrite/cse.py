"""Common subexpression elimination.

The walk follows the dominator tree of each region, with a table of the effect-free ops that dominate the current one.
An op that is in the table already gives its uses to the earlier one. Ops that only read have a table for each block,
which an op that may write empties. Nothing is erased until the walk is over.
"""

from __future__ import annotations

from typing import final

from brogue.analysis.dominance import DominatorTree, is_graph_region
from brogue.ir.core import Block, Operation, Region, destroy_op, op_error, parent_of, result_at, results_of
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.traits import WRAPS_AN_OP
from brogue.rewrite.behaviour import behaviour_of
from brogue.rewrite.dead_code import Keepers
from brogue.rewrite.equivalence import key_of, regions_key
from brogue.rewrite.summaries import MAY_WRITE, READS, EffectSummaries
from brogue.rewrite.tracing import note_heir, trails
from brogue.support.limits import RoomToRecurse, is_too_deep, nesting_message


def eliminate_and_report(root: Operation) -> set[Operation]:
    """Inside `root`, erase unused ops and those that repeat an earlier one.

    Returns the isolated ops directly in `root` that it changed, and `root` for other places.
    """
    doomed: list[Operation] = []
    relieved: list[Operation] = []
    with RoomToRecurse():
        _Scope(doomed, relieved, Keepers(), EffectSummaries()).regions(root, 0)
    changed: set[Operation] = set()
    passed: set[Operation] = set()
    for op in doomed + relieved if doomed else doomed:
        inner, outer = op, parent_of(op)
        while outer is not None and outer is not root and outer not in passed:
            passed.add(outer)
            inner, outer = outer, parent_of(outer)
        if outer is root:
            changed.add(inner if inner is not op and inner._spec.is_isolated else root)
    for op in doomed:
        if not op._erased:
            destroy_op(op)
    return changed


@final
class _Scope:
    """The effect-free ops that dominate the op being visited, within one isolated op."""

    def __init__(
        self, doomed: list[Operation], relieved: list[Operation], keepers: Keepers, summaries: EffectSummaries
    ) -> None:
        self.doomed = doomed
        self.relieved = relieved  # these stay, but may have lost uses
        self.keepers = keepers
        self.summaries = summaries
        # In order of insertion, so that leaving a block pops its own.
        self.known: dict[object, Operation] = {}

    def forget_after(self, count: int) -> None:
        while len(self.known) > count:
            self.known.popitem()

    def regions(self, op: Operation, depth: int) -> None:
        if is_too_deep(depth):
            raise op_error(op, nesting_message(), False)
        count = len(self.known)
        for region in op._parts.regions:
            if region._count > 1:
                self.blocks(region, depth)
            elif region._first is not None:
                self.block(region._first, is_graph_region(region), depth)
            self.forget_after(count)

    def blocks(self, region: Region, depth: int) -> None:
        tree = DominatorTree(region)
        pending = [(region.entry, len(self.known))]
        while pending:
            block, count = pending.pop()
            self.forget_after(count)
            self.block(block, False, depth)
            pending += [(child, len(self.known)) for child in tree.children(block)]

    def block(self, block: Block, is_graph: bool, depth: int) -> None:
        reads: dict[object, Operation] = {}  # those since the last op that might write
        op = block._first
        while op is not None:
            if op._parts.regions:
                self.scope_inside(op).regions(op, depth + 1)
            if op._spec.is_terminator:
                pass
            elif self.keepers.is_dead(op):
                self.doomed.append(op)
            elif behaviour_of(op._spec).is_effect_free:
                self.share(op, self.known, is_graph)
            else:
                self.effectful(op, reads, is_graph)
            op = op._next

    def scope_inside(self, op: Operation) -> _Scope:
        if op._spec.is_isolated or not op._spec.registered or op.has_trait(WRAPS_AN_OP):
            return _Scope(self.doomed, self.relieved, self.keepers, self.summaries)
        return self

    def effectful(self, op: Operation, reads: dict[object, Operation], is_graph: bool) -> None:
        effects = self.summaries.of(op)
        if effects == 0:
            self.share(op, self.known, is_graph)
        elif effects & MAY_WRITE:
            reads.clear()
        elif effects == READS and behaviour_of(op._spec).states_effects:
            self.share(op, reads, is_graph)

    def first_like(self, op: Operation, table: dict[object, Operation]) -> Operation:
        """The op in the table that computes the same as `op`; `op` itself, now in the table, if there is none."""
        key = key_of(op)
        first = table.setdefault(key, op)
        if first is op or not op._parts.regions:
            return first
        # Describing regions costs their size, so it waits until two ops agree in all else.
        if (key, "described") not in table:
            table[key, "described"] = table[key, regions_key(first)] = first
        return table.setdefault((key, regions_key(op)), op)

    def share(self, op: Operation, table: dict[object, Operation], is_graph: bool) -> None:
        for region in op._parts.regions:
            if region._count > 1:
                return
        earlier = self.first_like(op, table)
        if earlier is op:
            return
        unused = True
        for result in results_of(op):
            if trails:
                note_heir(result, result_at(earlier, result.index))
            for use in result.uses:
                # In a graph, a user may be in the table already, under a key that names this result.
                if is_graph and key_of(use.op) in self.known:
                    unused = False
                else:
                    use.set(result_at(earlier, result.index))
        if unused:
            self.doomed.append(op)
        else:
            self.relieved.append(op)
        if earlier._where is UNKNOWN_LOCATION:
            earlier._where, earlier._offset = op._where, op._offset
