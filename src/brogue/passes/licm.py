"""`--loop-invariant-code-motion`.

One walk visits each op after those inside it and those that define its operands. Regions are numbered by their depth.
An op must stay at least as deep as the values that it and its regions use. It may leave only loops, and only if it has
no effects and cannot trap. It moves once, straight to the outermost place that all this allows.
"""

from __future__ import annotations

from brogue.analysis.dominance import reverse_post_order
from brogue.interfaces.loops import LoopLike
from brogue.ir.core import Block, Operation, Region
from brogue.passes.registry import define_pass
from brogue.rewrite.behaviour import is_speculatable
from brogue.rewrite.summaries import EffectSummaries
from brogue.support.limits import RoomToRecurse, is_too_deep, nesting_message


@define_pass("loop-invariant-code-motion")
def loop_invariant_code_motion(op: Operation) -> bool:
    """Move pure ops out of the loops in which their operands do not change."""
    hoister = _Hoister()
    with RoomToRecurse():
        hoister.visit_regions(op, 0)
    return hoister.has_moved


class _Hoister:
    """A set of depths is held as an integer, with a bit for each."""

    def __init__(self) -> None:
        self.has_moved = False
        self.owners: list[Operation] = []  # of the regions around the current op, by their depth
        self.used: list[int] = []  # for each of the owners, the depths of the values that are used inside it
        self.depths: dict[Region | None, int] = {}
        self.effects = EffectSummaries()
        self.may_trap: set[Operation] = set()

    def visit_regions(self, owner: Operation, outermost: int) -> int:
        """Returns the depths of the outer values that the regions still use.

        `outermost` is the least depth that `owner` could reach by leaving loops.
        """
        depth = len(self.owners)
        if is_too_deep(depth):
            raise owner.error(nesting_message(), named=False)
        can_leave = depth > 0 and not owner.spec.is_isolated
        bodies = owner.loop_regions() if can_leave and isinstance(owner, LoopLike) else ()
        self.owners.append(owner)
        self.used.append(0)
        for region in owner.regions:
            self.depths[region] = depth
            for block in _definitions_first(region):
                for op in block:
                    self.visit(op, depth, outermost if region in bodies else depth)
        self.owners.pop()
        return self.used.pop() & ((1 << depth) - 1)

    def visit(self, op: Operation, depth: int, outermost: int) -> None:
        used = self.visit_regions(op, outermost) if op.regions else 0
        for value in op.operands:
            block = value.parent_block
            used |= 1 << self.depths.get(None if block is None else block.parent_region, 0)
        target = max(outermost, used.bit_length() - 1)
        if target < depth and self.can_move(op):
            op.move_before(self.owners[target + 1])
            self.has_moved = True
            for moved in op.walk() if op.regions else [op]:
                if (hook := moved.spec.hook("on_hoisted")) is not None:  # the loop might have had no trips
                    hook(moved)
            depth = target
        self.used[depth] |= used

    def can_move(self, op: Operation) -> bool:
        if op.has_trait("HasParent") or op.has_trait("HasUnknownParent"):  # it is valid only where it is
            return False
        if op.spec.is_terminator or self.effects.of(op):
            return False
        if not is_speculatable(op, self.may_trap):
            self.may_trap.add(op)
        return op not in self.may_trap


def _definitions_first(region: Region) -> list[Block]:
    if len(region) < 2:
        return region.blocks
    return list(dict.fromkeys([*reverse_post_order(region), *region.blocks]))
