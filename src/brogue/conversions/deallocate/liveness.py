"""Which buffers of a region are still needed where each of its blocks starts."""

from __future__ import annotations

from brogue.dialects.memref.buffers import is_buffer
from brogue.ir.core import Block, Operation, Region, Value


def _block_in(region: Region, op: Operation) -> Block:
    """The block of `region` that holds `op`, at any depth."""
    block = op.parent_block
    while block is not None and block.parent_region is not region:
        block = None if block.parent_op is None else block.parent_op.parent_block
    assert block is not None
    return block


def live_buffers(region: Region) -> dict[Block, list[Value]]:
    """For each block, the buffers that other blocks of the region define, and that it or a later block uses."""
    live: dict[Block, list[Value]] = {block: [] for block in region.blocks}
    for home in region.blocks if len(region) > 1 else ():
        for buffer in filter(is_buffer, (*home.arguments, *(result for op in home for result in op.results))):
            seen = {home}
            pending = [_block_in(region, user) for user in buffer.users]
            while pending:
                block = pending.pop()
                if block not in seen:
                    seen.add(block)
                    live[block].append(buffer)
                    pending += block.predecessors
    return live
