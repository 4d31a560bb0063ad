"""`--mem2reg`: turns slots into values, with block arguments where their writes meet.

For each slot, writes meet at the iterated dominance frontier of the blocks that write. Walking back from the reads
shows which of those meetings matter, and each gets an argument. A read then takes the value of the nearest dominator
that writes or merges. Both steps jump from one such block to the next, so a slot costs no time for the other blocks.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from functools import cmp_to_key

from brogue.analysis.dominance import DominatorTree, is_graph_region
from brogue.interfaces.branches import BranchLike, EdgeEdits
from brogue.interfaces.slots import Slot, SlotAccess, SlotBystander, SlotOwner
from brogue.ir.core import Block, Operation, Region, Value
from brogue.passes.registry import define_pass
from brogue.rewrite.casts import make_cast
from brogue.rewrite.rewriter import Rewriter


@define_pass("mem2reg", title="Mem2Reg")
def mem2reg(op: Operation, *, region_simplify: bool = True) -> bool:
    """Replace memory that holds one value, and whose address stays put, with that value."""
    flows: dict[Region, _Flow] = {}
    owners = [owner for owner in op.walk(SlotOwner, post_order=True) if owner is not op]
    changed = False
    # Promoting a slot that held another's pointer may free that one.
    while sum(_promote_all(owner, flows) for owner in owners if not owner.is_erased):
        changed = True
        for flow in flows.values():
            flow.pass_merged_values()
    return changed


def _promote_all(owner: SlotOwner, flows: dict[Region, _Flow]) -> bool:
    region = owner.parent_region
    if region is None or is_graph_region(region):
        return False
    if region not in flows:
        flows[region] = _Flow(region)
    slots = [slot for slot in owner.promotable_slots() if slot.pointer.is_used]
    promoted = sum(_Promotion(owner, slot, flows[region]).run() for slot in slots) > 0
    if promoted and not any(result.is_used for result in owner.results):
        owner.erase()
    return promoted


class _Flow:
    """The dominators of a region's blocks, and their frontiers."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.tree = DominatorTree(region)
        self.order = {block: number for number, block in enumerate(self.tree.blocks)}
        self.frontier: dict[Block, set[Block]] = {block: set() for block in self.tree.blocks}
        for block in self.tree.blocks:
            top = self.tree.immediate_dominator(block)
            for source in block.predecessors:
                runner: Block | None = source
                while runner is not top and runner in self.frontier and block not in self.frontier[runner]:
                    self.frontier[runner].add(block)
                    runner = self.tree.immediate_dominator(runner)
        # The blocks that one dominates have the numbers from its `start` up to its `end`.
        self.start: dict[Block, int] = {}
        self.end: dict[Block, int] = {}
        pending = self.tree.blocks[:1]
        while pending:
            block = pending.pop()
            self.start[block] = len(self.start)
            pending += self.tree.children(block)
        for block in reversed(self.start):
            self.end[block] = max(map(self.end.__getitem__, self.tree.children(block)), default=self.start[block] + 1)
        self.waiting: list[tuple[list[tuple[BranchLike, int]], Operation]] = []

    def strictly_dominates(self, above: Block, below: Block) -> bool:
        return above is not below and self.tree.dominates(above, below)

    def pass_later(self, edges: list[tuple[BranchLike, int]], values: list[Value]) -> None:
        """Rebuilding a branch for each slot would be quadratic. Meanwhile, a loose op stands in as the values' user."""
        if edges:
            self.waiting.append((edges, make_cast(values, [])))

    def pass_merged_values(self) -> None:
        edits = EdgeEdits()
        for edges, user in self.waiting:
            for (branch, index), value in zip(edges, user.operands, strict=True):
                edits.operands(branch, index).append(value)
            user.erase()
        edits.apply()
        self.waiting.clear()


class _Marked:
    """Some blocks of a region. Finds the nearest of them that dominates a block, without climbing the tree."""

    def __init__(self, flow: _Flow, blocks: Iterable[Block]) -> None:
        self.flow = flow
        self.bounds = [0]  # from each of these numbers on, the answer is the block at the same place in `answers`
        self.answers: list[Block | None] = [None]
        self.enclosing: list[Block] = []
        for block in sorted({block for block in blocks if block in flow.start}, key=flow.start.__getitem__):
            self.close_up_to(flow.start[block])
            self.enclosing.append(block)
            self.bounds.append(flow.start[block])
            self.answers.append(block)
        self.close_up_to(len(flow.start))

    def close_up_to(self, number: int) -> None:
        while self.enclosing and self.flow.end[self.enclosing[-1]] <= number:
            self.bounds.append(self.flow.end[self.enclosing.pop()])
            self.answers.append(self.enclosing[-1] if self.enclosing else None)

    def at_or_above(self, block: Block | None) -> Block | None:
        if block is None or block not in self.flow.start:
            return None
        return self.answers[bisect_right(self.bounds, self.flow.start[block]) - 1]

    def above(self, block: Block) -> Block | None:
        return self.at_or_above(self.flow.tree.immediate_dominator(block))


class _Promotion:
    def __init__(self, owner: SlotOwner, slot: Slot, flow: _Flow) -> None:
        self.owner = owner
        self.slot = slot
        self.flow = flow
        self.accesses: dict[Block, list[SlotAccess]] = {}
        self.bystanders: dict[SlotBystander, None] = {}
        self.observers: list[SlotBystander] = []  # the bystanders that want to hear of each value
        self.at_end: dict[Block | None, Value] = {}
        self.merged: dict[Block, Value] = {}

    def run(self) -> bool:
        if not self.collect_users():
            return False
        merges = self.merge_points()
        if not all(isinstance(branch, BranchLike) for block in merges for branch, _ in block.edges):
            return False
        rewriter = Rewriter(self.owner)
        home = self.owner.parent_block
        assert home is not None
        rewriter.point_at_start(home)
        initial = rewriter.insert(self.owner.initial_value(self.slot)).results[0]
        self.merged = {block: block.add_argument(self.slot.type, self.slot.pointer.location) for block in merges}
        marked = _Marked(self.flow, [home, *merges, *self.accesses])
        self.at_end = {None: initial, home: initial}  # None stands for the blocks that cannot be reached
        self.at_end.update(self.merged.items())
        for block in sorted(self.accesses, key=lambda block: self.flow.order.get(block, -1)):
            # The block's dominators have all been promoted.
            self.promote_block(block, self.at_end[block if block in self.at_end else marked.above(block)])
        edges: list[tuple[BranchLike, int]] = []
        values = []
        for block in merges:
            rewriter.point_at_start(block)
            self.note_value(self.merged[block], rewriter)
            for branch, index in block.edges:
                assert isinstance(branch, BranchLike)
                edges.append((branch, index))
                values.append(self.at_end[marked.at_or_above(branch.parent_block)])
        self.flow.pass_later(edges, values)
        for op in self.bystanders:
            if (successor := op.left_behind()) is not None:
                Rewriter(op).insert(successor)
        for op in self.bystanders:
            rewriter.discard(op)
        if not initial.is_used and initial.op is not None:
            initial.op.erase()
        return True

    def collect_users(self) -> bool:
        pending = list(dict.fromkeys(self.slot.pointer.users))
        for op in pending:
            block = op.parent_block
            if block is None or block.parent_region is not self.flow.region:
                return False
            if isinstance(op, SlotAccess) and op.can_promote(self.slot):
                self.accesses.setdefault(block, []).append(op)
            elif not self.add_bystander(op):
                return False
        for accesses in self.accesses.values():
            if len(accesses) > 1:
                accesses.sort(key=cmp_to_key(lambda first, second: -1 if first.is_before(second) else 1))
        return True

    def add_bystander(self, first: Operation) -> bool:
        pending = [first]
        while pending:
            op = pending.pop()
            if not (isinstance(op, SlotBystander) and op.can_drop()):
                return False
            if op not in self.bystanders:
                self.bystanders[op] = None
                if type(op).note_value is not SlotBystander.note_value and self.slot.pointer in op.operands:
                    self.observers.append(op)
                pending += [user for result in op.results for user in result.users]
        return True

    def merge_points(self) -> list[Block]:
        """The iterated dominance frontier of the writes, but only where the slot is read before it is written."""
        flow, slot, top = self.flow, self.slot, self.owner.parent_block
        assert top is not None
        accesses = {block: ops for block, ops in self.accesses.items() if block in flow.start}
        writing = {block for block, ops in accesses.items() if any(op.writes_slot(slot) for op in ops)}
        reading = {block for block, ops in accesses.items() if ops[0].reads_slot(slot) and block is not top}
        if not reading:
            return []
        # What the slot holds matters only below its owner, or below a write that comes before all other accesses.
        first = min(accesses, key=flow.start.__getitem__)
        if first in writing - reading and all(flow.tree.dominates(first, block) for block in accesses):
            top = first
        merges: set[Block] = set()
        pending = list(writing)
        while pending:
            for block in flow.frontier[pending.pop()]:
                if block not in merges and flow.strictly_dominates(top, block):
                    merges.add(block)
                    pending.append(block)
        marked = _Marked(flow, [top, *writing, *merges])
        live, pending = set(reading), list(reading)
        while pending:
            block = pending.pop()
            sources = map(marked.at_or_above, block.predecessors) if block in merges else [marked.above(block)]
            for source in sources:
                if source is not None and source not in live and source not in writing and source is not top:
                    live.add(source)
                    pending.append(source)
        return sorted(merges & live, key=flow.order.__getitem__)

    def note_value(self, value: Value, rewriter: Rewriter) -> None:
        for op in self.observers:
            note = op.note_value(value)
            if note is not None:
                rewriter.insert(note)

    def promote_block(self, block: Block, held: Value) -> None:
        for op in self.accesses[block]:
            rewriter = Rewriter(op)
            loaded = op.loaded_values(self.slot, held)
            if op.writes_slot(self.slot) and block in self.flow.order:
                held = op.stored_value(self.slot, held)
                if held.op is not None and held.parent_block is None:
                    rewriter.insert(held.op)
                self.note_value(held, rewriter)
            rewriter.replace(op, loaded)
        self.at_end[block] = held
