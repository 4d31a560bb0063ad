"""Removes unreachable blocks, and ops and block arguments that only dead code uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, final

from brogue.analysis.dominance import reverse_post_order
from brogue.interfaces.branches import BranchLike, EdgeEdits
from brogue.ir.core import Operation, Region, Value
from brogue.rewrite.dead_code import Keepers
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
                if op._parts.regions:
                    regions += op._parts.regions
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
        self.arguments: set[Value] = set()
        self._pending: list[Value] = []
        self._passed: dict[tuple[Operation, int], Sequence[Value]] = {}

    def keep(self, op: Operation) -> None:
        self.ops.add(op)
        if op._parts.successors and isinstance(op, BranchLike):
            self._keep_branch(op)
        else:
            for block in op._parts.successors:
                self._pending += block._arguments
            for use in op._uses:
                self._pending.append(use.value)

    def _keep_branch(self, op: Any) -> None:
        """What it passes on is live only if the argument that receives it is."""
        own = Counter(op.operands)
        for index, block in enumerate(op.successors):
            self._pending += block._arguments[: op.produced_operand_count(index)]
            passed = op.successor_operands(index)
            self._passed[op, index] = passed
            own.subtract(passed)
        self._pending += [value for value, count in own.items() if count > 0]

    def spread(self) -> None:
        while self._pending:
            value = self._pending.pop()
            site = value._site
            if value._op is not None:
                if value._op not in self.ops:
                    self.keep(value._op)
            elif site is not None and site.block._edges and value not in self.arguments:
                self.arguments.add(value)
                for branch, index in site.block._edges:
                    if isinstance(branch, BranchLike):
                        at = value.index - branch.produced_operand_count(index)
                        if at >= 0:
                            self._pending.append(self._passed[branch, index][at])


def erase_dead_code(rewriter: Rewriter, regions: list[Region]) -> bool:
    live = _Liveness()
    blocks = [block for region in regions for block in region.blocks]
    ops = [op for block in blocks for op in block.ops]
    keepers = Keepers()
    for op in ops:
        if op not in live.ops and not keepers.would_be_dead(op):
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
            if block._edges and block._arguments:
                block.erase_arguments([argument for argument in block._arguments if argument not in live.arguments])
    return changed


def _drop_dead_arguments(region: Region, live: _Liveness) -> bool:
    changed = False
    edits = EdgeEdits()
    for block in region.blocks[1:]:
        if all(argument in live.arguments for argument in block._arguments):
            continue
        for branch, index in block.edges:
            if isinstance(branch, BranchLike):
                receivers = block._arguments[branch.produced_operand_count(index) :]
                passed = edits.operands(branch, index)
                passed[:] = [value for to, value in zip(receivers, passed, strict=True) if to in live.arguments]
                changed = True
    edits.apply()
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
