"""What the rules ask about the edges between blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.dialects.cf.ops import Branch
from brogue.ir.core import Block, Operation, Value

Edge = tuple[Block, Sequence[Value[Any]]]


def only_branch_to(block: Block | None) -> Operation | None:
    """The terminator with the only edge to a block."""
    edges = [] if block is None else block.edges
    return edges[0][0] if len(edges) == 1 else None


def _never_leaves(block: Block) -> bool:
    """Whether following unconditional branches from a block goes round for ever."""
    seen = set()
    while block not in seen:
        seen.add(block)
        last = block.last_op
        if not isinstance(last, Branch):
            return False
        block = last.dest
    return True


def shortcut(block: Block, values: Sequence[Value[Any]]) -> Edge:
    """The edge past a block that does nothing but branch on; the edge as given for any other block."""
    onward = block.first_op
    if not isinstance(onward, Branch):
        return block, values
    if any(user is not onward for argument in block.arguments for user in argument.users) or _never_leaves(block):
        return block, values
    passed = dict(zip(block.arguments, values, strict=True))
    return onward.dest, [passed.get(value, value) for value in onward.operands]
