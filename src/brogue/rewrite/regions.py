"""Removes unreachable blocks, and ops and block arguments that only dead code uses."""

from __future__ import annotations

from typing import Any, final

from brogue.analysis.dominance import reverse_post_order
from brogue.interfaces.branches import BranchLike
from brogue.ir.core import Operation, Region, Value
from brogue.rewrite.behaviour import would_be_dead
from brogue.rewrite.merging import drop_redundant_arguments, merge_identical_blocks
from brogue.rewrite.rewriter import Rewriter


def regions_within(top: Region) -> list[Region]:
    """`top`, and all regions inside it, outermost first."""
    regions = [top]
    at = 0
    while at < len(regions):
        for block in regions[at].blocks:
            op = block._first
            while op is not None:
                if op._regions:
                    regions += op._regions
                op = op._next
        at += 1
    return regions


def erase_unreachable_blocks(rewriter: Rewriter, regions: list[Region]) -> bool:
    changed = False
    for region in regions:
        if region._count > 1:
            reachable = set(reverse_post_order(region))
            for block in region.blocks:
                if block not in reachable:
                    rewriter.erase_block(block)
                    changed = True
    return changed


@final
class _Liveness:
    """Marks from the ops that must stay, so that cycles of dead values are found dead."""

    def __init__(self) -> None:
        self.ops: set[Operation] = set()
        self.arguments: set[Value[Any]] = set()
        self._pending: list[Value[Any]] = []

    def keep(self, op: Operation) -> None:
        self.ops.add(op)
        if op._successors and isinstance(op, BranchLike):
            self._keep_branch(op)
        else:
            for block in op._successors:
                self._pending += block._arguments
            for use in op._uses:
                self._pending.append(use.value)

    def _keep_branch(self, op: Any) -> None:
        """What it passes on is live only if the argument that receives it is."""
        own = list(op.operands)
        for index, block in enumerate(op.successors):
            self._pending += block.arguments[: op.produced_operand_count(index)]
            for value in op.successor_operands(index):
                own.remove(value)
        self._pending += own

    def spread(self) -> None:
        while self._pending:
            value = self._pending.pop()
            if value._op is not None:
                if value._op not in self.ops:
                    self.keep(value._op)
            elif value._block is not None and value._block._edges and value not in self.arguments:
                self.arguments.add(value)
                for branch, index in value._block._edges:
                    if isinstance(branch, BranchLike):
                        at = value.index - branch.produced_operand_count(index)
                        if at >= 0:
                            self._pending.append(branch.successor_operands(index)[at])


def erase_dead_code(rewriter: Rewriter, regions: list[Region]) -> bool:
    live = _Liveness()
    ops = [op for region in regions for block in region.blocks for op in block.ops]
    for op in ops:
        if op not in live.ops and not would_be_dead(op):
            live.keep(op)
    live.spread()
    changed = False
    for region in regions:
        if region._count > 1:
            changed |= _drop_dead_arguments(region, live)
    for op in ops[::-1]:
        if op not in live.ops and not op._erased:
            rewriter.discard(op)
            changed = True
    for region in regions:
        for block in region.blocks[1:] if region._count > 1 else []:
            for argument in block._arguments[::-1]:
                if argument not in live.arguments and block._edges:
                    block.erase_argument(argument.index)
    return changed


def _drop_dead_arguments(region: Region, live: _Liveness) -> bool:
    changed = False
    for block in region.blocks[1:]:
        if all(argument in live.arguments for argument in block._arguments):
            continue
        for branch, index in block.edges:
            if isinstance(branch, BranchLike):
                receivers = block._arguments[branch.produced_operand_count(index) :]
                passed = zip(receivers, branch.successor_operands(index), strict=True)
                branch.set_successor_operands(index, [value for to, value in passed if to in live.arguments])
                changed = True
    return changed


def simplify_regions(rewriter: Rewriter, top: Region, merge_blocks: bool) -> bool:
    """Returns whether anything changed."""
    regions = regions_within(top)
    changed = erase_unreachable_blocks(rewriter, regions)
    changed |= erase_dead_code(rewriter, regions_within(top) if changed else regions)
    for region in regions_within(top) if merge_blocks else []:
        if region._count > 1:
            changed |= merge_identical_blocks(rewriter, region)
            changed |= drop_redundant_arguments(region)
    return changed
