"""Frees each buffer right after the last op of its block that uses it, or that uses any buffer of its class."""

from __future__ import annotations

from brogue.conversions.deallocate.aliases import Aliases
from brogue.dialects import memref
from brogue.dialects.memref.buffers import is_buffer
from brogue.ir.core import Block, Operation, Value

# After one of these, the memory may be used through something that is not a buffer.
_ESCAPES = frozenset(["builtin.unrealized_conversion_cast", "memref.dma_start", "affine.dma_start"])


def _lets_escape(op: Operation, buffer: Value) -> bool:
    if isinstance(op, memref.ExtractAlignedPointerAsIndex):
        return any(user.name != "arith.cmpi" for user in op.result.users)
    if isinstance(op, memref.Store):
        return op.value is buffer
    return op.name in _ESCAPES or not op.spec.registered or op.name.startswith(("gpu.", "async."))


def free_early(function: Operation) -> None:
    aliases = Aliases(function, lambda call: False)
    escaped = {
        aliases.class_of(buffer)
        for op in function.walk()
        for buffer in filter(is_buffer, op.operands)
        if _lets_escape(op, buffer)
    }
    for block in dict.fromkeys(op.parent_block for op in function.walk(memref.Dealloc)):
        assert block is not None
        _free_early_in(block, aliases, escaped)


def _free_early_in(block: Block, aliases: Aliases, escaped: set[Value]) -> None:
    last_users: dict[Value, Operation] = {}
    for op in block:
        if isinstance(op, memref.Dealloc):
            buffer = op.memref
            if isinstance(buffer.op, memref.Alloc) and buffer.parent_block is block:
                kind = aliases.class_of(buffer)
                if kind not in escaped:
                    op.move_after(last_users[kind])
            continue
        for inner in op.walk():
            for buffer in filter(is_buffer, (*inner.operands, *inner.results)):
                last_users[aliases.class_of(buffer)] = op
