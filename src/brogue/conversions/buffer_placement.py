"""Passes that make allocations cheaper, for a program whose buffers are not freed yet.

One walk finds the buffers that are freed, returned, stored or given to a call. They are traced back through views and
regions to their allocations, which stay as they are. Each other allocation is then moved by itself.
"""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from brogue.conversions.deallocate.aliases import passes_buffers_on
from brogue.dialects import memref
from brogue.dialects.memref.aliases import keeps_no_address
from brogue.dialects.memref.buffers import element_bytes, is_buffer, viewed_buffer
from brogue.interfaces.index_lists import constant_index
from brogue.interfaces.loops import LoopLike
from brogue.interfaces.regions import RegionBranchLike, is_region_terminator
from brogue.ir.core import Operation, Value
from brogue.ir.effects import FREE, own_effects
from brogue.ir.traits import AUTOMATIC_ALLOCATION_SCOPE
from brogue.ir.types import DYNAMIC
from brogue.passes import define_pass
from brogue.rewrite import Rewriter

_Allocation = memref.Alloc | memref.Alloca


class _Fates:
    """Which buffers of a function are `passed_on` into or out of a region, and which are `lost` from sight."""

    def __init__(self, function: Operation) -> None:
        self._sources: dict[Value, list[Value]] = {}
        passed_on, lost = [], []
        for op in function.walk():
            if isinstance(op, RegionBranchLike) and passes_buffers_on(op):
                for source, target in op.region_edges():
                    for given, receiver in zip(op.edge_operands(source, target), op.target_inputs(target), strict=True):
                        self._sources.setdefault(receiver, []).append(given)
            for result in op.results:
                if (viewed := viewed_buffer(result)) is not None:
                    self._sources[result] = [viewed]
            for buffer in filter(is_buffer, op.operands):
                owner = op.parent_op if is_region_terminator(op) else op
                if owner is not None and passes_buffers_on(owner):
                    passed_on.append(buffer)
                elif _loses(op, buffer):
                    lost.append(buffer)
        self.passed_on, self.lost = self._with_sources(passed_on), self._with_sources(lost)

    def _with_sources(self, pending: list[Value]) -> set[Value]:
        found = set()
        while pending:
            buffer = pending.pop()
            if buffer not in found:
                found.add(buffer)
                pending += self._sources.get(buffer, ())
        return found

    def stays_in_block(self, buffer: Value) -> bool:
        return buffer not in self.lost and buffer not in self.passed_on


def _loses(user: Operation, buffer: Value) -> bool:
    if any(viewed_buffer(result) is buffer for result in user.results):
        return False
    return not keeps_no_address(user, buffer) or any(effect.kind == FREE for effect in own_effects(user) or ())


def _hoist(op: _Allocation, may_leave: Callable[[Operation, bool], bool]) -> None:
    """Move it out of each op around it that `may_leave` accepts, given that op and whether it repeats the region."""
    while isinstance(owner := op.parent_op, RegionBranchLike) and passes_buffers_on(owner):
        region = op.parent_region
        assert region is not None
        if len(region) > 1 or not may_leave(owner, owner.is_repetitive(region)):
            return
        if not all(_holds_before(size, owner) for size in op.operands):
            return
        if isinstance(op, memref.Alloca) and not _runs_once_per_scope(owner):
            return
        op.move_before(owner)


def _holds_before(size: Value, owner: Operation) -> bool:
    """Whether it is a size before `owner` too. Where the region does not run, a computed one may be negative."""
    if size.parent_block is not None and size.parent_block.parent_op is owner:
        return False
    is_entered = isinstance(owner, LoopLike) and bool(owner.trip_count())
    is_measured = size.op is not None and size.op.name in ("memref.dim", "tensor.dim")
    return is_entered or is_measured or (constant_index(size) or 0) > 0


@define_pass("buffer-loop-hoisting", anchor="func.func")
def buffer_loop_hoisting(function: Operation) -> None:
    """Allocate before a sequential loop the buffers that each of its trips uses only by itself."""
    fates = _Fates(function)
    for op in list(function.walk()):
        if isinstance(op, _Allocation) and fates.stays_in_block(op.memref):
            _hoist(op, lambda owner, repeats: repeats)


@define_pass("buffer-hoisting", anchor="func.func")
def buffer_hoisting(function: Operation) -> None:
    """Allocate before a branch the buffers that it yields, so that their owner is known."""
    fates = _Fates(function)
    for op in list(function.walk(memref.Alloc)):
        if op.memref in fates.passed_on and op.memref not in fates.lost:
            _hoist(op, lambda owner, repeats: not repeats and any(map(is_buffer, owner.results)))


@define_pass("promote-buffers-to-stack", anchor="func.func")
def promote_buffers_to_stack(
    function: Operation, *, max_alloc_size_in_bytes: int = 1024, max_rank_of_allocated_memref: int = 1
) -> None:
    """Turn each small `memref.alloc` whose buffer does not leave its block into a `memref.alloca`."""
    fates = _Fates(function)
    for op in list(function.walk(memref.Alloc)):
        type = op.memref.type
        if DYNAMIC in type.shape:  # a shape is as long as a rank, which is small
            is_shape = all(size.op is not None and size.op.name == "memref.rank" for size in op.dynamic_sizes)
            is_small = is_shape and type.rank <= max_rank_of_allocated_memref
        else:
            size = element_bytes(type.element_type)
            is_small = size is not None and prod(type.shape) * size <= max_alloc_size_in_bytes
        if is_small and type.layout is None and fates.stays_in_block(op.memref) and _runs_once_per_scope(op):
            on_stack = memref.Alloca(op.dynamic_sizes, alignment=op.alignment, result_types=[type])
            Rewriter(op).replace(op, on_stack)


def _runs_once_per_scope(op: Operation) -> bool:
    """Whether the stack is sure to be freed before the op runs again."""
    while (block := op.parent_block) is not None and block.is_entry and (owner := op.parent_op) is not None:
        if owner.has_trait(AUTOMATIC_ALLOCATION_SCOPE):
            return True
        if not isinstance(owner, RegionBranchLike) or any(map(owner.is_repetitive, owner.regions)):
            return False
        op = owner
    return False
