"""Which blocks, ops and values come before which on every path."""

from __future__ import annotations

from typing import final

from brogue.ir.core import Block, Operation, Region, Value, comes_before, home_of


def is_graph_region(region: Region) -> bool:
    """Whether values in `region` may be used before their definition."""
    op = region._parent
    if op is None or region._count > 1:
        return False
    traits = op._spec.trait_by_name
    return not op._spec.registered or "HasOnlyGraphRegion" in traits or "HasUnknownRegionKind" in traits


def reverse_post_order(region: Region, keep_order: bool = False) -> list[Block]:
    """The blocks that can be reached from the entry, each before its successors but for back edges.

    A branch's last successor comes first, or with `keep_order` its first.
    """
    if region._first is None:
        return []
    order = []
    seen = {region._first}
    path = [region._first]
    taken = [0]  # of the successors of each block on the path
    while path:
        last, count = path[-1]._last, taken[-1]
        if last is None or count >= len(last._parts.successors):
            order.append(path.pop())
            taken.pop()
            continue
        taken[-1] = count + 1
        successor = last._parts.successors[-1 - count if keep_order else count]
        if successor not in seen and successor._parent is region:
            seen.add(successor)
            path.append(successor)
            taken.append(0)
    order.reverse()
    return order


@final
class DominatorTree:
    """The dominators of one region's reachable blocks, by the method of Cooper, Harvey and Kennedy."""

    def __init__(self, region: Region) -> None:
        self.blocks = reverse_post_order(region)
        self._number = {block: number for number, block in enumerate(self.blocks)}
        self._parent = self._immediate_dominators()
        # A subtree is an interval of pre-order numbers.
        self._size = [1] * len(self.blocks)
        for number in range(len(self.blocks) - 1, 0, -1):
            self._size[self._parent[number]] += self._size[number]
        self._start = [0] * len(self.blocks)
        self._children: dict[Block, list[Block]] | None = None
        free = [1] * len(self.blocks)
        for number in range(1, len(self.blocks)):
            parent = self._parent[number]
            self._start[number] = free[parent]
            free[parent] += self._size[number]
            free[number] = self._start[number] + 1

    def _immediate_dominators(self) -> list[int]:
        # Each block has a chain of its edges, latest source first: meeting then climbs each stretch of the tree once.
        first_edge = [-1] * len(self.blocks)
        next_edge: list[int] = []
        sources: list[int] = []
        has_cycle = False
        for number, block in enumerate(self.blocks):
            if block._last is not None:
                for successor in block._last._parts.successors:
                    target = self._number.get(successor)
                    if target is not None:
                        has_cycle = has_cycle or target <= number
                        next_edge.append(first_edge[target])
                        first_edge[target] = len(sources)
                        sources.append(number)
        parent = [0] + [-1] * (len(self.blocks) - 1)
        changed = True
        while changed:
            changed = False
            for number in range(1, len(self.blocks)):
                best, edge = -1, first_edge[number]
                while edge >= 0:
                    other, edge = sources[edge], next_edge[edge]
                    if parent[other] < 0:
                        continue
                    while best >= 0 and other != best:
                        if other > best:
                            other = parent[other]
                        else:
                            best = parent[best]
                    best = other
                if parent[number] != best:
                    parent[number] = best
                    changed = has_cycle
        return parent

    def is_reachable(self, block: Block) -> bool:
        return block in self._number

    def immediate_dominator(self, block: Block) -> Block | None:
        number = self._number.get(block, 0)
        return self.blocks[self._parent[number]] if number else None

    def children(self, block: Block) -> list[Block]:
        if self._children is None:
            children: dict[Block, list[Block]] = {each: [] for each in self.blocks}
            for number in range(1, len(self.blocks)):
                children[self.blocks[self._parent[number]]].append(self.blocks[number])
            self._children = children
        return self._children[block]

    def dominates(self, above: Block, below: Block) -> bool:
        """As in LLVM, every block dominates one that cannot be reached."""
        low = self._number.get(below, -1)
        high = self._number.get(above, -1)
        return low < 0 or (high >= 0 and 0 <= self._start[low] - self._start[high] < self._size[high])


@final
class Dominance:
    """Answers questions of dominance, and remembers each region's tree: make a new one after changing branches."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        tree = self._trees.get(region)
        if tree is None:
            tree = self._trees[region] = DominatorTree(region)
        return tree

    def is_reachable(self, block: Block) -> bool:
        region = block._parent
        return region is None or region._first is block or self.tree(region).is_reachable(block)

    def block_dominates(self, above: Block, below: Block) -> bool:
        """Whether `above` is `below`, holds it, or comes before it on every path."""
        region = above._parent
        inner: Block | None = below
        while inner is not None and inner._parent is not region:
            owner = inner.parent_op
            inner = None if owner is None else owner._parent
        if inner is above:
            return True
        return inner is not None and region is not None and self.tree(region).dominates(above, inner)

    def op_dominates(self, above: Operation, below: Operation) -> bool:
        """Whether `above` is `below`, holds it, or comes before it on every path."""
        return above.is_ancestor_of(below) or self._precedes(above, below)

    def value_dominates(self, value: Value, user: Operation) -> bool:
        """Whether `user` may use `value`."""
        if value._op is not None:
            return self._precedes(value._op, user)
        home, block = home_of(value), user._parent
        return home is block or (home is not None and block is not None and self.block_dominates(home, block))

    def _precedes(self, above: Operation, below: Operation) -> bool:
        home = above._parent
        if home is None:
            return False
        region = home._parent
        block = below._parent
        while block is not None and block is not home and block._parent is not region:
            owner = block.parent_op
            if owner is None:
                return False
            below, block = owner, owner._parent
        if block is home:
            if comes_before(above, below, home):
                return True
            return region is not None and is_graph_region(region)
        return block is not None and region is not None and self.tree(region).dominates(home, block)
