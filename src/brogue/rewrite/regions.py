"""Removes unreachable blocks, and ops and block arguments that only dead code uses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, final

from brogue.analysis.dominance import is_graph_region
from brogue.interfaces.branches import BranchLike, EdgeEdits
from brogue.ir.core import Block, Operation, Region, Value, results_of
from brogue.rewrite.dead_code import Keepers
from brogue.rewrite.merging import drop_redundant_arguments, merge_identical_blocks
from brogue.rewrite.rewriter import Rewriter

_LONGEST_SEARCH: Final = 32


def regions_within(top: Region) -> list[Region]:
    """`top`, and all regions inside it, outermost first."""
    regions = [top]
    at = 0
    while at < len(regions):
        block = regions[at]._first
        while block is not None:
            op = block._first
            while op is not None:
                if op._parts.regions:
                    regions += op._parts.regions
                op = op._next
            block = block._next
        at += 1
    return regions


def erase_unreachable_blocks(rewriter: Rewriter, regions: list[Region]) -> bool:
    changed = False
    for region in regions:
        if region._count > 1:
            reachable = _reachable(region)
            if len(reachable) == region._count:
                continue
            for block in region.blocks:
                if block not in reachable:
                    rewriter.erase_block(block)
                    changed = True
    return changed


def _reachable(region: Region) -> set[Block]:
    reached = {region.entry}
    pending = [region.entry]
    while pending:
        last = pending.pop()._last
        if last is not None:
            for successor in last._parts.successors:
                if successor not in reached and successor._parent is region:
                    reached.add(successor)
                    pending.append(successor)
    return reached


@final
class _Liveness:
    """Marks from the ops that must stay, so that cycles of dead values are found dead."""

    def __init__(self, ops: list[Operation], keepers: Keepers) -> None:
        self.dead: set[Operation] = set()
        self.arguments: set[Value] = set()  # the live ones
        self._pending: list[Value] = []
        self._passed: dict[tuple[Operation, int], Sequence[Value]] = {}
        for op in ops:
            if keepers.would_be_dead(op):
                self.dead.add(op)
            else:
                self._keep(op)
        self._spread()

    def _keep(self, op: Operation) -> None:
        if _leads_to_arguments(op) and isinstance(op, BranchLike):
            self._keep_branch(op)
        else:
            for block in op._parts.successors:
                self._pending += block._arguments
            for use in op._uses:
                self._pending.append(use.value)

    def _keep_branch(self, op: Operation) -> None:
        """What it passes on is live only if the argument that receives it is."""
        branch: Any = op
        passes: dict[Value, int] = {}
        for index, block in enumerate(op._parts.successors):
            if block._arguments:
                self._pending += block._arguments[: branch.produced_operand_count(index)]
                passed: Sequence[Value] = branch.successor_operands(index)
                self._passed[op, index] = passed
                for value in passed:
                    passes[value] = passes.get(value, 0) + 1
        for use in op._uses:
            count = passes.get(use.value, 0)
            if count:
                passes[use.value] = count - 1
            else:
                self._pending.append(use.value)

    def _spread(self) -> None:
        while self._pending:
            value = self._pending.pop()
            source, site = value._op, value._site
            if source is not None:
                if source in self.dead:
                    self.dead.remove(source)
                    self._keep(source)
            elif site is not None and site.block._edges and value not in self.arguments:
                self.arguments.add(value)
                for branch, index in site.block._edges:
                    if isinstance(branch, BranchLike):
                        at = value.index - branch.produced_operand_count(index)
                        if at >= 0:
                            self._pending.append(self._passed[branch, index][at])


def _leads_to_arguments(op: Operation) -> bool:
    for block in op._parts.successors:
        if block._arguments:
            return True
    return False


def _is_clearly_live(start: Value, keepers: Keepers) -> bool:
    """Whether a short search along its uses finds an op that must stay and needs it."""
    values = [start]
    steps = 0
    for value in values:
        use = value._first_use
        while use is not None:
            steps += 1
            if steps > _LONGEST_SEARCH:
                return False
            op = use.op
            if keepers.would_be_dead(op):
                values += results_of(op)
            elif not (_leads_to_arguments(op) and isinstance(op, BranchLike)):
                return True
            elif len(op._uses) + len(op._parts.successors) <= _LONGEST_SEARCH:
                receivers = _receivers(op, value)
                if not receivers:
                    return True
                values += receivers
            use = use._next
    return False


def _receivers(op: Operation, value: Value) -> list[Value]:
    """The block arguments to which a branch passes a value."""
    branch: Any = op
    found: list[Value] = []
    for index, block in enumerate(op._parts.successors):
        if block._arguments:
            passed: Sequence[Value] = branch.successor_operands(index)
            first = len(block._arguments) - len(passed)
            found += [block._arguments[first + at] for at, each in enumerate(passed) if each is value]
    return found


def _may_have_dead_code(regions: list[Region], keepers: Keepers) -> bool:
    """Outside graphs, each chain of dead values leads to an unused op or to a dead argument of a block."""
    for region in regions:
        if is_graph_region(region):
            return True
        block = region._first
        while block is not None:
            if block._arguments and block._edges:
                for argument in block._arguments:
                    if not _is_clearly_live(argument, keepers):
                        return True
            op = block._first
            while op is not None:
                if keepers.is_dead(op):
                    return True
                op = op._next
            block = block._next
    return False


def erase_dead_code(rewriter: Rewriter, regions: list[Region]) -> bool:
    """The regions must have no unreachable blocks."""
    keepers = Keepers()
    if not _may_have_dead_code(regions, keepers):
        return False
    ops = [op for region in regions for block in region.blocks for op in block.ops]
    live = _Liveness(ops, keepers)
    changed = False
    for region in regions:
        if region._count > 1:
            changed |= _drop_dead_arguments(region, live)
    if live.dead:
        for op in reversed(ops):
            if op in live.dead and not op._erased:
                rewriter.discard(op)
                changed = True
    for region in regions:
        for block in region.blocks:
            if block._arguments and block._edges and block is not region._first:
                unused = [argument for argument in block._arguments if argument not in live.arguments]
                if unused:
                    block.erase_arguments(unused)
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


def simplify_regions(rewriter: Rewriter, top: Region, regions: list[Region] | None, merge_blocks: bool) -> bool:
    """Returns whether anything changed. `regions` are those within `top`, if all their blocks are known reachable."""
    changed = False
    if regions is None:
        regions = regions_within(top)
        changed = erase_unreachable_blocks(rewriter, regions)
    changed |= erase_dead_code(rewriter, regions_within(top) if changed else regions)
    if not merge_blocks:
        return changed
    for region in regions_within(top):
        if region._count > 1:
            changed |= merge_identical_blocks(rewriter, region)
            changed |= drop_redundant_arguments(region)
    return changed
