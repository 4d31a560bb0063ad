"""`--loop-invariant-code-motion`."""

from __future__ import annotations

from collections import deque

from brogue.interfaces.loops import LoopLike
from brogue.ir.core import Operation, Region
from brogue.passes.registry import define_pass
from brogue.rewrite.behaviour import is_effect_free, is_speculatable


@define_pass("loop-invariant-code-motion")
def loop_invariant_code_motion(op: Operation) -> bool:
    """Move pure ops out of the loops in which their operands do not change."""
    loops = [loop for loop in op.walk(LoopLike, post_order=True) if loop is not op and not loop.spec.is_isolated]
    return sum(_hoist(loop, region) for loop in loops for region in loop.loop_regions()) > 0


def _hoist(loop: LoopLike, region: Region) -> int:
    moved = 0
    pending = deque(op for block in region for op in block)
    while pending:
        op = pending.popleft()
        if op.parent_region is region and _is_invariant(op, loop) and is_effect_free(op) and is_speculatable(op):
            op.move_before(loop)
            moved += 1
            pending += [user for result in op.results for user in result.users]
    return moved


def _is_invariant(op: Operation, loop: LoopLike) -> bool:
    if op.spec.is_terminator:
        return False
    for inner in op.walk():
        for value in inner.operands:
            block = value.parent_block
            owner = None if block is None else block.parent_op
            if not loop.is_defined_outside(value) and (owner is None or not op.is_ancestor_of(owner)):
                return False
    return True
