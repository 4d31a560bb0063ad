"""Turns slots into values; `passes/mem2reg.py` gives the algorithm.

Finding the merges and finding the value that reaches a read both jump from one block that writes or merges to the next,
so a slot costs no time for the other blocks. Most slots are written only in their owner's block, and need neither.
"""

from __future__ import annotations

from typing import Any, final

from brogue.analysis.dominance import is_graph_region, reverse_post_order
from brogue.interfaces.branches import BranchLike, EdgeEdits
from brogue.interfaces.slots import SlotAccess, SlotBystander, SlotOwner
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    adopt_argument,
    comes_before,
    destroy_op,
    inner_ops,
    nested_ops,
    results_of,
)
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.rewrite.casts import make_cast
from brogue.rewrite.frontiers import Frontiers, Marked
from brogue.rewrite.rewriter import Rewriter


def promote_slots(root: Operation) -> bool:
    """Promote the slots inside `root`; returns whether there were any."""
    run = _Run()
    shared: list[Operation] = []
    for top in inner_ops(root):
        owners = [op for op in nested_ops(top, True) if run.roles_of(op).is_owner]
        # A function is finished while it is in the processor's cache.
        if top._spec.is_isolated and not run.roles_of(top).is_owner:
            run.promote(owners)
        else:
            shared += owners
    run.promote(shared)
    return run.changed


@final
class _Roles:
    """Which interfaces the ops of one kind have."""

    def __init__(self, cls: Any) -> None:
        self.is_owner = issubclass(cls, SlotOwner)
        self.is_access = issubclass(cls, SlotAccess)
        self.is_bystander = issubclass(cls, SlotBystander)
        self.is_observer = self.is_bystander and cls.note_value is not SlotBystander.note_value
        self.is_plain: dict[object, bool] = {}  # by properties


@final
class _Run:
    def __init__(self) -> None:
        self.changed = False
        self._roles: dict[OpSpec, _Roles] = {}

    def roles_of(self, op: Operation) -> _Roles:
        roles = self._roles.get(op._spec)
        if roles is None:
            roles = self._roles[op._spec] = _Roles(type(op))
        return roles

    def promote(self, owners: list[Operation]) -> None:
        flows: dict[Region, _Flow] = {}
        # Promoting a slot that held another's pointer may free that one.
        while owners:
            progress = False
            for owner in owners:
                region = None if owner._parent is None else owner._parent._parent
                if region is None or is_graph_region(region):
                    continue
                flow = flows.get(region)
                if flow is None:
                    flow = flows[region] = _Flow(region)
                progress |= self._promote_all(owner, flow)
            if not progress:
                return
            self.changed = True
            for flow in flows.values():
                flow.pass_merged_values()
            owners = [owner for owner in owners if not owner._erased]

    def _promote_all(self, owner: Operation, flow: _Flow) -> bool:
        asked: Any = owner
        promoted = False
        for slot in asked.promotable_slots():
            pointer: Value = slot.pointer
            if pointer._first_use is not None and self._has_only_known_users(pointer):
                promoted |= _Promotion(self, owner, slot, flow).promote()
        if promoted and not any(result._first_use is not None for result in results_of(owner)):
            owner.erase()
        return promoted

    def _has_only_known_users(self, pointer: Value) -> bool:
        use = pointer._first_use
        while use is not None:
            roles = self.roles_of(use.op)
            if not (roles.is_access or roles.is_bystander):
                return False
            use = use._next
        return True


@final
class _Flow:
    """What the slots of one region share. Each part is worked out when a slot first needs it."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self._numbers: dict[Block, int] | None = None
        self._frontiers: Frontiers | None = None
        self._waiting: list[tuple[list[tuple[Any, int]], Operation]] = []

    def number_of(self, block: Block) -> int:
        """Its place in reverse post-order; -1 if it cannot be reached."""
        if block is self.region._first:
            return 0
        if self._numbers is None:
            self._numbers = {each: number for number, each in enumerate(reverse_post_order(self.region))}
        return self._numbers.get(block, -1)

    def in_order(self, blocks: list[Block]) -> list[Block]:
        """The unreachable ones, and then the others, each after its dominators."""
        if len(blocks) < 2:
            return blocks
        by_number = {self.number_of(block): block for block in blocks}
        unreachable = [block for block in blocks if self.number_of(block) < 0] if -1 in by_number else []
        return unreachable + [by_number[number] for number in sorted(by_number) if number >= 0]

    def frontiers(self) -> Frontiers:
        if self._frontiers is None:
            self._frontiers = Frontiers(self.region)
        return self._frontiers

    def pass_later(self, edges: list[tuple[Any, int]], values: list[Value]) -> None:
        """Rebuilding a branch for each slot would be quadratic. Meanwhile, a loose op stands in as the values' user."""
        self._waiting.append((edges, make_cast(values, [])))

    def pass_merged_values(self) -> None:
        if not self._waiting:
            return
        edits = EdgeEdits()
        for edges, user in self._waiting:
            for at, (branch, index) in enumerate(edges):
                edits.operands(branch, index).append(user._uses[at].value)
            user.erase()
        edits.apply()
        self._waiting.clear()


@final
class _Access:
    def __init__(self, op: Operation, is_plain: bool, reads: bool, writes: bool) -> None:
        self.op = op
        self.is_plain = is_plain  # if not, its methods must be asked
        self.reads = reads
        self.writes = writes


def _position(access: _Access) -> int:
    return access.op._order


def _sort(accesses: list[_Access], block: Block) -> None:
    accesses.reverse()  # uses are listed newest first, so that is usually enough
    for at in range(1, len(accesses)):
        if not comes_before(accesses[at - 1].op, accesses[at].op, block):
            accesses.sort(key=_position)
            return


@final
class _Promotion:
    """Promotes one slot. Where a value is None, the slot holds what it did at first."""

    def __init__(self, run: _Run, owner: Operation, slot: Any, flow: _Flow) -> None:
        assert owner._parent is not None
        self.run = run
        self.owner = owner
        self.home = owner._parent
        self.slot = slot
        self.pointer: Value = slot.pointer
        self.type: Type = slot.type
        self.flow = flow
        self.accesses: dict[Block, list[_Access]] = {}
        self.bystanders: dict[Operation, None] = {}
        self.observers: list[Any] = []  # the bystanders that want to hear of each value
        self.is_written_elsewhere = False  # than in the owner's block
        self.initial: Value | None = None

    def promote(self) -> bool:
        if not self.collect_users():
            return False
        if self.is_written_elsewhere:
            merges = self.merge_points()
            if not all(isinstance(branch, BranchLike) for block in merges for branch, _ in block._edges):
                return False
            self.promote_with_merges(merges)
        else:
            self.promote_from_home()
        if self.bystanders:
            self.drop_bystanders()
        if self.initial is not None and self.initial._first_use is None and self.initial._op is not None:
            self.initial._op.erase()
        return True

    def collect_users(self) -> bool:
        asked: set[Operation] = set()  # these may use the pointer twice
        for use in self.pointer.uses:
            op = use.op
            block = op._parent
            if block is None or block._parent is not self.flow.region:
                return False
            access = self.plain_access(op)
            if access is None:
                if op in asked:
                    continue
                asked.add(op)
                access = self.other_access(op)
            if access is None:
                if not self.add_bystander(op):
                    return False
                continue
            self.is_written_elsewhere |= access.writes and block is not self.home
            others = self.accesses.get(block)
            if others is None:
                self.accesses[block] = [access]
            else:
                others.append(access)
        for block, accesses in self.accesses.items():
            _sort(accesses, block)
        return True

    def plain_access(self, op: Operation) -> _Access | None:
        roles, uses, result = self.run.roles_of(op), op._uses, op._result
        if not roles.is_access:
            return None
        is_plain = roles.is_plain.get(op._properties)
        if is_plain is None:
            asked: Any = op
            is_plain = roles.is_plain[op._properties] = bool(asked.is_plain_access())
        if not is_plain:
            return None
        if result is not None:
            return _Access(op, True, True, False) if result._type is self.type else None
        stored = uses[0].value
        return _Access(op, True, False, True) if stored._type is self.type and stored is not self.pointer else None

    def other_access(self, op: Operation) -> _Access | None:
        asked: Any = op
        if not (self.run.roles_of(op).is_access and asked.can_promote(self.slot)):
            return None
        return _Access(op, False, bool(asked.reads_slot(self.slot)), bool(asked.writes_slot(self.slot)))

    def add_bystander(self, first: Operation) -> bool:
        pending = [first]
        while pending:
            op = pending.pop()
            asked: Any = op
            roles = self.run.roles_of(op)
            if not (roles.is_bystander and asked.can_drop()):
                return False
            if op not in self.bystanders:
                self.bystanders[op] = None
                if roles.is_observer and self.pointer in op.operands:
                    self.observers.append(op)
                for result in results_of(op):
                    pending += result.users
        return True

    def drop_bystanders(self) -> None:
        for op in self.bystanders:
            asked: Any = op
            successor = asked.left_behind()
            if successor is not None:
                Rewriter(op).insert(successor)
        for op in self.bystanders:
            destroy_op(op)

    def merge_points(self) -> list[Block]:
        """The iterated dominance frontier of the writes, but only where the slot is read before it is written."""
        top = self.home
        blocks = [block for block in self.accesses if self.flow.number_of(block) >= 0]
        writing = {block for block in blocks if any(access.writes for access in self.accesses[block])}
        live = {block for block in blocks if self.accesses[block][0].reads and block is not top}
        if not live:
            return []
        frontiers = self.flow.frontiers()
        # What the slot holds matters only below its owner, or below a write that comes before all other accesses.
        first = blocks[0]
        for block in blocks:
            if frontiers.start[block] < frontiers.start[first]:
                first = block
        if first in writing and first not in live and all(frontiers.tree.dominates(first, each) for each in blocks):
            top = first
        merges = frontiers.iterated(writing, top)
        if not merges:
            return []
        marked = Marked(frontiers, [top, *writing, *merges])
        pending = list(live)
        while pending:
            block = pending.pop()
            if block in merges:
                sources = [marked.at_or_above(branch._parent) for branch, _ in block._edges]
            else:
                sources = [marked.above(block)]
            for source in sources:
                if source is not None and source not in live and source not in writing and source is not top:
                    live.add(source)
                    pending.append(source)
        return self.flow.in_order([block for block in merges if block in live])

    def promote_from_home(self) -> None:
        held: Value | None = None
        for block in self.flow.in_order(list(self.accesses)):
            if block is self.home:
                held = self.promote_block(block, None)
            else:
                self.promote_block(block, held if self.flow.number_of(block) >= 0 else None)

    def promote_with_merges(self, merges: list[Block]) -> None:
        merged = [self.add_argument(block) for block in merges]
        marked = Marked(self.flow.frontiers(), [self.home, *merges, *self.accesses])
        at_end: dict[Block | None, Value | None] = {None: None, self.home: None}  # None is any unreachable block
        for at, block in enumerate(merges):
            at_end[block] = merged[at]
        for block in self.flow.in_order(list(self.accesses)):  # its dominators have all been promoted
            at_end[block] = self.promote_block(block, at_end[block if block in at_end else marked.above(block)])
        edges: list[tuple[Any, int]] = []
        values: list[Value] = []
        for at, block in enumerate(merges):
            if self.observers:
                self.note_value(merged[at], self.at_start(block))
            for branch, index in block.edges:
                edges.append((branch, index))
                values.append(self.value_of(at_end[marked.at_or_above(branch._parent)]))
        if edges:
            self.flow.pass_later(edges, values)

    def add_argument(self, block: Block) -> Value:
        source = self.pointer._op
        if source is None:
            return block.add_argument(self.type, self.pointer.location)
        return adopt_argument(block, Value(self.type, None, None, 0), source._where, source._offset)

    def at_start(self, block: Block) -> Rewriter:
        rewriter = Rewriter(self.owner)
        rewriter.point_at_start(block)
        return rewriter

    def value_of(self, held: Value | None) -> Value:
        if held is not None:
            return held
        if self.initial is None:
            asked: Any = self.owner
            made: Operation = asked.initial_value(self.slot)
            self.initial = self.at_start(self.home).insert(made).results[0]
        return self.initial

    def note_value(self, value: Value, rewriter: Rewriter) -> None:
        for op in self.observers:
            note = op.note_value(value)
            if note is not None:
                rewriter.insert(note)

    def promote_block(self, block: Block, held: Value | None) -> Value | None:
        """Returns what the slot holds at its end."""
        is_reachable = self.flow.number_of(block) >= 0
        for access in self.accesses[block]:
            op = access.op
            if not access.is_plain:
                held = self.promote_other(op, self.value_of(held), access.writes and is_reachable)
            elif op._result is not None:
                op._result.replace_uses_with(self.value_of(held))
                destroy_op(op)
            else:
                if is_reachable:
                    held = op._uses[0].value
                    if self.observers:
                        self.note_value(held, Rewriter(op))
                destroy_op(op)
        return held

    def promote_other(self, op: Operation, held: Value, writes: bool) -> Value:
        asked: Any = op
        rewriter = Rewriter(op)
        loaded = asked.loaded_values(self.slot, held)
        if writes:
            held = asked.stored_value(self.slot, held)
            if held._op is not None and held._op._parent is None:
                rewriter.insert(held._op)
            self.note_value(held, rewriter)
        rewriter.replace(op, loaded)
        return held
