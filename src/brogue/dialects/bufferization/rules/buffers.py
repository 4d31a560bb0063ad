"""Clones that need not be made, and the parts of a `bufferization.dealloc` that do nothing."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import arith, memref
from brogue.dialects.bufferization import Clone, Dealloc
from brogue.dialects.memref.buffers import base_buffer, is_allocation
from brogue.dialects.memref.rules.casts import skip_casts
from brogue.interfaces.index_lists import constant_index
from brogue.ir.core import Operation, Value
from brogue.ir.effects import ALLOCATE, FREE, own_effects
from brogue.ir.types import I1
from brogue.rewrite import Rewriter, RuleSet, effects_of

RULES = RuleSet(mirror=False)

RULES.fold(Clone)(skip_casts)


def _freeing_users(buffer: Value) -> list[Operation]:
    return [
        user
        for user in buffer.users
        if any(effect.kind == FREE and effect.value is buffer for effect in own_effects(user) or ())
    ]


def _is_next_to_free(start: Operation, end: Operation) -> bool:
    """Whether `end` follows `start` in its block, and nothing between them is known to free memory."""
    op = start.next_op
    while op is not None and op is not end:
        if isinstance(op, Dealloc) or any(effect.kind == FREE for effect in effects_of(op) or ()):
            return False
        op = op.next_op
    return op is end


@RULES.on(Clone)
def share_instead_of_cloning(op: Clone, rewriter: Rewriter) -> Operation | Value | bool:
    """If just one of the two buffers is freed in this block, the other takes its place."""
    if not op.output.is_used:
        rewriter.erase(op)
        return True
    source, type = op.input, op.output.type
    if source.type is not type and not memref.Cast.can_cast([source.type], [type]):
        return False
    own, other = _freeing_users(op.output), _freeing_users(base_buffer(source))
    if len(own) > 1 or len(other) > 1 or any(isinstance(user, memref.Realloc) for user in own + other):
        return False
    here = [user for user in own + other if user.parent_block is op.parent_block]
    if len(here) != 1 or not _is_next_to_free(op, here[0]):
        return False
    if own and other and own[0].parent_block is other[0].parent_block:
        return False
    rewriter.erase(here[0])
    return source if source.type is type else memref.Cast(source, result_types=[type])


def free_only(op: Dealloc, entries: Sequence[tuple[Value, Value]], rewriter: Rewriter) -> bool:
    """Gives `op` these buffers and conditions. Returns whether that is a change."""
    if list(entries) == list(zip(op.memrefs, op.conditions, strict=True)):
        return False
    op.memrefs = [buffer for buffer, _ in entries]
    op.conditions = [condition for _, condition in entries]
    rewriter.modified(op)
    return True


@RULES.on(Dealloc)
def list_each_buffer_once(op: Dealloc, rewriter: Rewriter) -> bool:
    conditions: dict[Value, Value] = {}
    for buffer, condition in zip(op.memrefs, op.conditions, strict=True):
        earlier = conditions.setdefault(buffer, condition)
        if earlier is not condition:
            conditions[buffer] = rewriter.insert(arith.OrI(earlier, condition)).result
    return free_only(op, list(conditions.items()), rewriter)


@RULES.on(Dealloc)
def retain_each_buffer_once(op: Dealloc, rewriter: Rewriter) -> list[Value] | None:
    distinct = list(dict.fromkeys(op.retained))
    if len(distinct) == len(op.retained):
        return None
    results = dict(zip(distinct, rewriter.insert(Dealloc(op.memrefs, op.conditions, distinct)).results, strict=True))
    return [results[buffer] for buffer in op.retained]


@RULES.on(Dealloc)
def erase_empty_dealloc(op: Dealloc, rewriter: Rewriter) -> bool:
    if op.memrefs:
        return False
    never = [rewriter.insert(arith.constant(0, I1)).result] if op.results else []
    rewriter.replace(op, never * len(op.results))
    return True


@RULES.on(Dealloc)
def drop_buffers_never_freed(op: Dealloc, rewriter: Rewriter) -> bool:
    entries = zip(op.memrefs, op.conditions, strict=True)
    return free_only(op, [entry for entry in entries if constant_index(entry[1]) != 0], rewriter)


def _allocation_behind(buffer: Value) -> Value:
    parts = buffer.op
    return parts.source if isinstance(parts, memref.ExtractStridedMetadata) and is_allocation(parts.source) else buffer


@RULES.on(Dealloc)
def free_allocations_directly(op: Dealloc, rewriter: Rewriter) -> bool:
    """An allocation is its own base buffer."""
    return free_only(op, list(zip(map(_allocation_behind, op.memrefs), op.conditions, strict=True)), rewriter)


def _is_only_allocated(buffer: Value) -> bool:
    if buffer.op is None or not buffer.has_one_use or len(buffer.op.results) != 1:
        return False
    return [effect.kind for effect in own_effects(buffer.op) or ()] == [ALLOCATE]


@RULES.on(Dealloc)
def erase_unused_allocations(op: Dealloc, rewriter: Rewriter) -> bool:
    unused = {buffer: buffer.op for buffer in op.memrefs if buffer.op is not None and _is_only_allocated(buffer)}
    free_only(op, [entry for entry in zip(op.memrefs, op.conditions, strict=True) if entry[0] not in unused], rewriter)
    for allocation in unused.values():
        rewriter.erase(allocation)
    return bool(unused)
