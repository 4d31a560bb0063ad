"""Allocations, and the scopes of those on the stack."""

from __future__ import annotations

from brogue.dialects.memref import Alloc, Alloca, AllocaScope, Dealloc, Realloc, Store
from brogue.dialects.memref.rules.casts import cast_like
from brogue.dialects.shaped_rules import settled_sizes
from brogue.interfaces.index_lists import statics_of, values_of
from brogue.ir.core import Operation, Region, Value, inner_ops
from brogue.ir.effects import ALLOCATE, RECURSIVE_MEMORY_EFFECTS, own_effects
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.stack import is_scope

RULES = RuleSet(mirror=False)

_MANUAL = "bufferization.manual_deallocation"


@RULES.on(Alloc, Alloca)
def allocate_constant_sizes(op: Alloc | Alloca, rewriter: Rewriter) -> Operation | None:
    sizes = settled_sizes(op.memref.type, op.dynamic_sizes)
    if sizes is None:
        return None
    settled = op.memref.type.clone(statics_of(sizes))
    new = type(op)(values_of(sizes), op.symbol_operands, op.alignment, result_types=[settled])
    new.set_attribute(_MANUAL, op.get_attribute(_MANUAL))  # without it, the buffer would be freed twice
    return cast_like(op, new)


@RULES.on(Alloc, Alloca, Realloc)
def erase_unread_buffer(op: Operation, rewriter: Rewriter) -> bool:
    buffer = op.result
    users = buffer.users
    if not all(isinstance(user, Dealloc) or (isinstance(user, Store) and user.value is not buffer) for user in users):
        return False
    for each in (*users, op):
        rewriter.erase(each)
    return True


def _ends_its_region(op: Operation) -> bool:
    """Whether only a terminator follows, so that what the op allocates would live no longer outside it."""
    region, following = op.parent_region, op.next_op
    if region is None or len(region) != 1 or following is None:
        return False
    return following.next_op is None and (following.spec.is_terminator or not following.spec.registered)


def _may_use_stack(op: Operation) -> bool:
    """Leaving aside what its regions do."""
    if isinstance(op, Alloc | Realloc):
        return False
    effects = own_effects(op)
    if effects is None:
        return not op.has_trait(RECURSIVE_MEMORY_EFFECTS)
    return any(effect.kind == ALLOCATE for effect in effects)


def _may_free_anything(scope: AllocaScope) -> bool:
    pending = scope.body.entry.ops
    while pending:
        op = pending.pop()
        if _may_use_stack(op):
            return True
        if not is_scope(op):
            pending += inner_ops(op)
    return False


@RULES.on(AllocaScope)
def inline_scope(op: AllocaScope, rewriter: Rewriter) -> bool:
    if not (is_scope(op.parent_op) and _ends_its_region(op)) and _may_free_anything(op):
        return False
    end = op.body.entry.terminator
    rewriter.inline_block(op.body.entry, op)
    rewriter.replace(op, end.operands)
    rewriter.erase(end)
    return True


def _is_inside(value: Value, region: Region) -> bool:
    block = value.parent_block
    return block is not None and region.is_ancestor_of(block.parent_region)


@RULES.on(AllocaScope)
def hoist_to_outer_scope(op: AllocaScope, rewriter: Rewriter) -> bool:
    """Only out of unregistered ops, as in MLIR. Out of a branch or a loop, it would take stack where none was taken."""
    top: Operation = op
    region = None
    while not is_scope(top.parent_op):
        if top.parent_op is None or top.parent_op.spec.registered or not _ends_its_region(top):
            return False
        top, region = top.parent_op, top.parent_region
    if region is None or not _ends_its_region(top):
        return False
    own = [each for each in op.body.entry if isinstance(each, Alloca)]  # a nested one may run several times, or never
    allocations = [each for each in own if not any(_is_inside(size, region) for size in each.operands)]
    rewriter.point_before(top)
    for each in allocations:
        rewriter.replace(each, rewriter.clone(each))
    return bool(allocations)
