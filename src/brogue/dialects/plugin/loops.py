"""The natural loops of a function, found from its branches, so that they are right after any edit."""

from __future__ import annotations

from brogue.analysis.dominance import DominatorTree
from brogue.dialects.plugin.functions import Function, Loop
from brogue.dialects.plugin.terminators import Branch, FallThrough
from brogue.ir.core import Block, Value


class NaturalLoop:
    """`blocks` starts with the `header`, and lists each block after its dominators, those of `children` included.

    `latches` branch back to the header. `parent` is the loop around this one, or None.
    """

    def __init__(self, header: Block, latches: list[Block], blocks: list[Block]) -> None:
        self.header = header
        self.latches = latches
        self.blocks = blocks
        self.parent: NaturalLoop | None = None
        self.children: list[NaturalLoop] = []
        self._members = set(blocks)

    def __contains__(self, block: object) -> bool:
        return block in self._members

    def defines(self, value: Value) -> bool:
        return value.parent_block in self._members

    @property
    def latch(self) -> Block | None:
        """The latch, if there is only one."""
        return self.latches[0] if len(self.latches) == 1 else None

    @property
    def exits(self) -> list[tuple[Block, Block]]:
        """Each edge that leaves the loop, as its source and its target."""
        return [(block, to) for block in self.blocks for to in dict.fromkeys(block.successors) if to not in self]

    @property
    def depth(self) -> int:
        """1 for an outermost loop."""
        return 1 if self.parent is None else self.parent.depth + 1

    @property
    def op(self) -> Loop | None:
        """GCC's record of this loop, if it has one."""
        return next((op for op in self.header.ops if isinstance(op, Loop)), None)

    def make_preheader(self) -> Block | None:
        """The only block outside the loop that leads to its header, and to nowhere else; it is made if need be.

        None if a special edge enters the loop.
        """
        header, region = self.header, self.header.parent_region
        entries = [(op, index) for op, index in header.edges if op.parent_block not in self]
        normal = [(op, i) for op, i in entries if isinstance(op, Branch) and i < len(op.normal_successors)]
        if len(normal) != len(entries) or region is None:
            return None
        if len(normal) == 1 and isinstance(normal[0][0], FallThrough) and len(normal[0][0].successors) == 1:
            return normal[0][0].parent_block
        preheader = region.insert(Block(header.argument_types), header)
        for branch, index in normal:
            branch.set_successor(index, preheader)
        preheader.append(FallThrough(header, preheader.arguments))
        outer = self.parent
        while outer is not None:
            outer.blocks.insert(outer.blocks.index(header), preheader)
            outer._members.add(preheader)
            outer = outer.parent
        return preheader


def find_loops(function: Function) -> list[NaturalLoop]:
    """All loops, each before those inside it. A cycle that can be entered at two blocks is no loop."""
    tree = DominatorTree(function.body)
    order = {block: number for number, block in enumerate(tree.blocks)}
    innermost: dict[Block, NaturalLoop] = {}
    loops = []
    for header in tree.blocks:
        sources = dict.fromkeys(header.predecessors)
        latches = [block for block in sources if block in order and tree.dominates(header, block)]
        if not latches:
            continue
        members, pending = {header}, list(latches)
        while pending:
            block = pending.pop()
            if block not in members and block in order:
                members.add(block)
                pending += block.predecessors
        loop = NaturalLoop(header, latches, sorted(members, key=order.__getitem__))
        loop.parent = innermost.get(header)
        if loop.parent is not None:
            loop.parent.children.append(loop)
        innermost.update(dict.fromkeys(members, loop))
        loops.append(loop)
    return loops
