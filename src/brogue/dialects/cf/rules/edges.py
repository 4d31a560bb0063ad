"""What the rules ask about the edges between blocks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from brogue.dialects.cf.ops import Branch
from brogue.ir.core import Block, Operation, Value
from brogue.rewrite import Rewriter

Edge = tuple[Block, Sequence[Value]]


_SHORT_CHAIN = 32  # of blocks that jump to each other: following one costs little, however many edges lead into it


def only_branch_to(block: Block | None) -> Operation | None:
    """The terminator with the only edge to a block."""
    return block.edges[0][0] if block is not None and block.edge_count == 1 else None


def shortcut(block: Block, values: Sequence[Value], rewriter: Rewriter) -> Edge:
    """The edge past a block that does nothing but branch on; the edge as given for any other block."""
    chain: dict[Block, Branch] = {}
    end = block
    while end not in chain and (onward := _only_jump(end)) is not None:
        chain[end] = onward
        end = onward.dest
    if not chain or end in chain or _never_leaves(end):
        return block, values
    jumps = list(chain.values())
    if len(jumps) > _SHORT_CHAIN:
        # Each block now jumps straight to the end, so that no other edge has to follow the chain.
        for jump, following in reversed(list(pairwise(jumps))):
            jump.dest, jump.dest_operands = following.dest, _passed_on(following, jump.operands)
            rewriter.modified(jump)
    return jumps[0].dest, _passed_on(jumps[0], values)


def _only_jump(block: Block) -> Branch | None:
    """The branch of a block that has no other op, and whose arguments nothing else uses."""
    jump = block.first_op
    if not isinstance(jump, Branch):
        return None
    return jump if all(user is jump for argument in block.arguments for user in argument.users) else None


def _passed_on(jump: Branch, received: Sequence[Value]) -> list[Value]:
    """What a block's only op passes, when the block's arguments are `received`."""
    block = jump.parent_block
    return [
        received[value.index] if value.op is None and value.parent_block is block else value for value in jump.operands
    ]


def _never_leaves(block: Block) -> bool:
    """Whether unconditional branches from a block soon go round in a cycle. MLIR leaves edges into one alone."""
    seen = set()
    while block not in seen:
        seen.add(block)
        last = block.last_op
        if not isinstance(last, Branch) or len(seen) > _SHORT_CHAIN:
            return False
        block = last.dest
    return True
