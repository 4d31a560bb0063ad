"""`--mem2reg`: turns slots into values, with block arguments where their writes meet."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any

from brogue.analysis.dominance import DominatorTree, is_graph_region
from brogue.interfaces.branches import BranchLike, EdgeEdits
from brogue.interfaces.slots import Slot, SlotAccess, SlotBystander, SlotOwner
from brogue.ir.core import Block, Operation, Region, Value
from brogue.passes.registry import define_pass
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


class _Promotion:
    def __init__(self, owner: SlotOwner, slot: Slot, flow: _Flow) -> None:
        self.owner = owner
        self.slot = slot
        self.flow = flow
        self.accesses: dict[Block, list[SlotAccess]] = {}
        self.bystanders: dict[SlotBystander, None] = {}
        self.observers: list[SlotBystander] = []  # the bystanders that want to hear of each value
        self.at_end: dict[Block, Value[Any]] = {}
        self.merged: dict[Block, Value[Any]] = {}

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
        for block in sorted(self.accesses, key=lambda block: self.flow.order.get(block, -1)):
            self.promote_block(block, initial)
        edits = EdgeEdits()
        for block in merges:
            rewriter.point_at_start(block)
            self.note_value(self.merged[block], rewriter)
            for branch, index in block.edges:
                assert isinstance(branch, BranchLike) and branch.parent_block is not None
                held = self.held_after(branch.parent_block, initial, home)
                edits.operands(branch, index).append(held)
        edits.apply()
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
        slot, home = self.slot, self.owner.parent_block
        writing = {block for block, ops in self.accesses.items() if any(op.writes_slot(slot) for op in ops)}
        pending = [block for block, ops in self.accesses.items() if ops[0].reads_slot(slot) and block is not home]
        live = set(pending)
        while pending:
            for source in pending.pop().predecessors:
                if source not in live and source not in writing and source is not home:
                    live.add(source)
                    pending.append(source)
        merges: set[Block] = set()
        pending = list(writing)
        while pending:
            for block in self.flow.frontier.get(pending.pop(), ()):
                if block not in merges:
                    merges.add(block)
                    pending.append(block)
        return sorted(merges & live, key=self.flow.order.__getitem__)

    def note_value(self, value: Value[Any], rewriter: Rewriter) -> None:
        for op in self.observers:
            note = op.note_value(value)
            if note is not None:
                rewriter.insert(note)

    def held_after(self, start: Block | None, initial: Value[Any], home: Block | None) -> Value[Any]:
        """What the slot holds at the end of a block whose dominators have all been promoted."""
        climbed = []
        block = start
        while block is not None and block not in self.at_end and block not in self.merged and block is not home:
            climbed.append(block)
            block = self.flow.tree.immediate_dominator(block)
        held = initial if block is None else self.at_end.get(block) or self.merged.get(block) or initial
        self.at_end.update(dict.fromkeys(climbed, held))
        return held

    def promote_block(self, block: Block, initial: Value[Any]) -> None:
        held = self.held_after(block, initial, self.owner.parent_block)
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
