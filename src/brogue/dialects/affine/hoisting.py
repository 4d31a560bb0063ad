"""`--affine-loop-invariant-code-motion`.

Inner loops come first. An op of a loop's body moves before the loop if no value that it or its regions use is defined
in the loop, and if running it once does the same as running it in each iteration:

- Its only effects are affine loads and stores. Nothing else in the loop writes memory that may overlap with theirs, and
  nothing else reads what they store.
- If it stores or may trap, the loop is certain to run, and no op before it has effects that are not known, as an
  assertion does that guards it. A load cannot trap if it is within its memref, or if its value is not used.
"""

from __future__ import annotations

from functools import cache

from brogue.dialects.affine.access import Access
from brogue.dialects.affine.control import For, If
from brogue.dialects.affine.dependences import is_inert
from brogue.dialects.affine.iterations import Run, Space, may_fall_short
from brogue.dialects.affine.parallel import Parallel
from brogue.dialects.memref.aliases import Aliases, MemoryUse, uses_in
from brogue.dialects.memref.buffers import base_buffer
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC
from brogue.passes import define_pass
from brogue.rewrite.behaviour import is_effect_free, is_speculatable


@define_pass("affine-loop-invariant-code-motion", anchor="func.func", title="AffineLoopInvariantCodeMotion")
def affine_loop_invariant_code_motion(function: Operation, *, assume_independent: bool = False) -> None:
    """Move ops, with loads and stores among them, out of the affine loops in which they always do the same."""
    aliases = Aliases(assume_independent)
    for loop in list(function.walk(For, post_order=True)):
        _hoist_from(loop, aliases)


class _Traffic:
    """The uses of memory in a loop, by the private buffer that they are of, if any."""

    def __init__(self, uses: list[MemoryUse], aliases: Aliases) -> None:
        self._aliases = aliases
        self._groups: dict[tuple[Value | None, bool], list[MemoryUse]] = {}
        self._anywhere = {use.is_write for use in uses if use.memref is None and not aliases.assume_distinct}
        for use in uses:
            if use.memref is not None:
                self._groups.setdefault((aliases.private_buffer(use.memref), use.is_write), []).append(use)

    def disturbs(self, use: MemoryUse) -> bool:
        assert use.memref is not None
        buffer = self._aliases.private_buffer(use.memref)
        for is_write in (True, False) if use.is_write else (True,):
            others = (other for other in self._groups.get((buffer, is_write), ()) if other.op is not use.op)
            if is_write in self._anywhere or any(self._aliases.may_overlap(use.memref, each.memref) for each in others):
                return True
        return False


def _uses_values_of(loop: For, op: Operation) -> bool:
    return any(value.parent_block is loop.body for inner in op.walk() for value in inner.operands)


def _is_in_bounds(load: Access, loop: For) -> bool:
    """Whether a load that does not depend on `loop` would be safe before it."""
    base, shape = base_buffer(load.memref), load.memref.type.shape
    if load.is_vector or load.parent_op is not loop or DYNAMIC in shape or base is not load.memref:
        return False
    if not all(isinstance(user, Access) for user in base.users):  # another might free it
        return False
    space = Space()
    ranges = [space.points.bounds(expr) for expr in Run(space, loop).results(load.subscripts)]
    return all(
        first is not None and last is not None and first >= 0 and last < size
        for (first, last), size in zip(ranges, shape, strict=True)
    )


def _is_harmless(root: Operation, loop: For) -> bool:
    """Whether it may run even if the loop would not have run it."""
    for op in root.walk():
        if isinstance(op, Access):
            if not (op.results and (is_inert(op) or _is_in_bounds(op, loop))):
                return False
        elif not isinstance(op, For | If | Parallel) and not is_speculatable(op):
            return False
    return True


def _hoist_from(loop: For, aliases: Aliases) -> None:
    uses = {op: uses_in(op) for op in loop.body.ops[:-1]}
    traffic = _Traffic([use for each in uses.values() for use in each], aliases)
    is_guarded = False
    is_entered = cache(lambda: not may_fall_short(loop, 1))
    for op, own in uses.items():
        if any(use.memref is None for use in own):
            is_guarded = True
        elif (
            not _uses_values_of(loop, op)
            and not op.has_trait("HasParent")
            and all(isinstance(inner, Access | For | If | Parallel) or is_effect_free(inner) for inner in op.walk())
            and not any(map(traffic.disturbs, own))
            and ((not is_guarded and is_entered()) or _is_harmless(op, loop))
        ):
            op.move_before(loop)
