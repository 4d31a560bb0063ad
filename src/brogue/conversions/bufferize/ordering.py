"""What control flow tells about the order in which two ops run."""

from __future__ import annotations

from typing import final

from brogue.analysis.dominance import Dominance
from brogue.conversions.bufferize.graph import Place, Scope, Tensor
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.core import Block, Region


def _outer(place: Place) -> Place:
    owner = place.scope.owner
    assert owner is not None
    return owner


def _siblings(first: Place, second: Place) -> tuple[Place, Place]:
    """The two ops, or ops around them, that stand in the same op. They are one op if one holds the other."""
    while first.depth > second.depth:
        first = _outer(first)
    while second.depth > first.depth:
        second = _outer(second)
    while first.scope.owner is not second.scope.owner:
        first, second = _outer(first), _outer(second)
    return first, second


def _block_in(scope: Scope, region: Region | None) -> Block | None:
    """The block of `region` that is this one, or is around it."""
    while scope.block.parent_region is not region:
        if scope.owner is None:
            return None
        scope = scope.owner.scope
    return scope.block


@final
class Ordering:
    def __init__(self) -> None:
        self._dominance = Dominance()
        self._reached: dict[tuple[Block, Block | None], set[Block]] = {}

    def comes_first(self, first: Place, second: Place) -> bool:
        """Whether `first` is over before `second` starts, if no loop runs either again."""
        first, second = _siblings(first, second)
        if first.scope is second.scope:
            return first.start < second.start
        above, below = first.scope.block, second.scope.block
        return above.parent_region is below.parent_region and self._dominance.block_dominates(above, below)

    def exclude_each_other(self, first: Place, second: Place) -> bool:
        """Whether they are in regions of one op, of which at most one runs."""
        first, second = _siblings(first, second)
        one, other = first.scope.block.parent_region, second.scope.block.parent_region
        if one is other:
            return False
        op = _outer(first).op
        return isinstance(op, RegionBranchLike) and not op.leads_to(one, other) and not op.leads_to(other, one)

    def share_a_cycle(self, first: Place, second: Place, origin: Tensor) -> bool:
        """Whether branches lead from each op to the other, without making `origin` anew."""
        place = _siblings(first, second)[0]
        while place.scope.tangle is not None:
            region = place.scope.block.parent_region
            one, other = _block_in(first.scope, region), _block_in(second.scope, region)
            avoided = _block_in(origin.scope, region)
            if one is not None and other is not None:
                if other in self._reached_from(one, avoided) and one in self._reached_from(other, avoided):
                    return True
            if avoided is not None:
                break
            place = _outer(place)
        return False

    def may_run_between(self, argument: Tensor, write: Place, read: Place) -> bool:
        """Whether `write` may run after a block gets an argument, and before `read` uses that."""
        scope = argument.scope
        if scope.owner is None or scope.start <= write.start <= scope.end:
            return True
        region = scope.block.parent_region
        writing, reading = _block_in(write.scope, region), _block_in(read.scope, region)
        if writing is None or writing not in self._reached_from(scope.block, scope.block):
            return False
        return writing is reading or reading in self._reached_from(writing, scope.block)

    def _reached_from(self, start: Block, avoided: Block | None) -> set[Block]:
        """The blocks that one or more branches lead to, without entering `avoided`."""
        reached = self._reached.get((start, avoided))
        if reached is None:
            reached = self._reached[start, avoided] = set()
            pending = [start]
            while pending:
                for block in pending.pop().successors:
                    if block is not avoided and block not in reached:
                        reached.add(block)
                        pending.append(block)
        return reached
