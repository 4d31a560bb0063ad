"""Where the writes of a region's blocks meet, and which block's value reaches another."""

from __future__ import annotations

from bisect import bisect_right
from typing import final

from brogue.analysis.dominance import DominatorTree
from brogue.ir.core import Block, Region


@final
class Frontiers:
    """The dominators of a region's reachable blocks, and their frontiers."""

    def __init__(self, region: Region) -> None:
        self.tree = tree = DominatorTree(region)
        self.of: dict[Block, list[Block]] = {block: [] for block in tree.blocks}
        for block in tree.blocks:
            if len(block._edges) > 1:
                self._add_join(block)
        # The blocks that one dominates have the numbers from its `start` up to its `end`.
        self.start: dict[Block, int] = {}
        self.end: dict[Block, int] = {}
        visited: list[Block] = []
        pending = tree.blocks[:1]
        while pending:
            block = pending.pop()
            self.start[block] = len(visited)
            visited.append(block)
            pending += tree.children(block)
        for block in reversed(visited):
            children = tree.children(block)
            self.end[block] = self.end[children[0]] if children else self.start[block] + 1

    def _add_join(self, join: Block) -> None:
        top = self.tree.immediate_dominator(join)
        for branch, _ in join._edges:
            runner = branch._parent
            while runner is not None and runner is not top:
                frontier = self.of.get(runner)
                if frontier is None or (frontier and frontier[-1] is join):
                    break
                frontier.append(join)
                runner = self.tree.immediate_dominator(runner)

    def iterated(self, blocks: set[Block], top: Block) -> set[Block]:
        """The iterated frontier of `blocks`, as far as it lies strictly below `top`."""
        joins: set[Block] = set()
        pending = list(blocks)
        while pending:
            for block in self.of[pending.pop()]:
                if block not in joins and block is not top and self.tree.dominates(top, block):
                    joins.add(block)
                    pending.append(block)
        return joins


@final
class Marked:
    """Some blocks of a region. Finds the nearest of them that dominates a block, without climbing the tree."""

    def __init__(self, frontiers: Frontiers, blocks: list[Block]) -> None:
        self._frontiers = frontiers
        self._bounds = [0]  # from each of these numbers on, the answer is the block at the same place in `_answers`
        self._answers: list[Block | None] = [None]
        self._enclosing: list[Block] = []
        start = frontiers.start
        by_number = {start[block]: block for block in blocks if block in start}
        for number in sorted(by_number):
            self._close_up_to(number)
            self._enclosing.append(by_number[number])
            self._bounds.append(number)
            self._answers.append(by_number[number])
        self._close_up_to(len(start))

    def _close_up_to(self, number: int) -> None:
        enclosing, end = self._enclosing, self._frontiers.end
        while enclosing and end[enclosing[-1]] <= number:
            self._bounds.append(end[enclosing.pop()])
            self._answers.append(enclosing[-1] if enclosing else None)

    def at_or_above(self, block: Block | None) -> Block | None:
        number = None if block is None else self._frontiers.start.get(block)
        return None if number is None else self._answers[bisect_right(self._bounds, number) - 1]

    def above(self, block: Block) -> Block | None:
        return self.at_or_above(self._frontiers.tree.immediate_dominator(block))
