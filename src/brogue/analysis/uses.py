"""Finds the uses of a value in one part of the IR."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.core import Block, Operation, Use, Value


def uses_inside(value: Value, blocks: Sequence[Block], *, nested: bool = True) -> list[Use]:
    """The uses of a value by the ops of some blocks, and if `nested` by the ops inside those; newest first.

    A value may have very many uses, and blocks very many ops. Both are searched, a step at a time, so that to find
    nothing costs only as much as the shorter search.
    """
    wanted = set(blocks)
    pending = [block._first for block in blocks if block._first is not None]
    is_used_inside = False
    found: list[Use] = []
    use = value._first_use
    around = None if use is None else use.op._parent  # the block that the climb from `use` has reached
    while use is not None:
        if around in wanted:
            found.append(use)
        owner = None if around is None or around in wanted or not nested else around.parent_op
        if owner is None:
            use = use._next
            owner = None if use is None else use.op
        around = None if owner is None else owner._parent
        if not is_used_inside:
            if not pending:
                return []
            is_used_inside = _step(pending, value, nested)
    return found


def _step(pending: list[Operation], value: Value, nested: bool) -> bool:
    """Take the next op of a search, and tell whether it uses the value."""
    op = pending.pop()
    if op._next is not None:
        pending.append(op._next)
    if nested:
        for region in op._parts.regions:
            pending += [block._first for block in region.blocks if block._first is not None]
    return any(use.value is value for use in op._uses)
