"""`--convert-parallel-loops-to-gpu` and `--convert-forall-to-gpu`: mapped loops become launches.

An outermost mapped loop, with the loops that are perfectly nested in it, becomes a `gpu.launch`. A processor takes the
trips whose number is its id modulo the size of its axis, so any size gives the right result; where the size is enough,
that loop is an `if`, or nothing.

If that nest leaves the threads unused, its body stands for a whole block, and the loops in it that are mapped to
threads share them. All threads run the rest of that body, so it is made safe: its buffers move to workgroup memory, one
thread does its writes, and barriers keep the steps in order. Where that is not possible, the block has one thread.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from brogue.dialects import arith, gpu, memref, scf
from brogue.dialects.gpu.attributions import WORKGROUP_COUNT
from brogue.dialects.gpu.nests import BLOCKS, THREADS, Axis, MappedLoop, most_trips, nest_at, spread, total_trips
from brogue.dialects.memref.layouts import has_identity_layout
from brogue.interfaces.index_lists import Index
from brogue.ir.attributes import IntegerAttr
from brogue.ir.builder import building_after, building_before, located
from brogue.ir.core import Operation, Value, inner_ops
from brogue.ir.effects import READ, RECURSIVE_MEMORY_EFFECTS
from brogue.ir.types import I64, MemRefType
from brogue.passes import define_pass
from brogue.rewrite import effects_of

_MOST_THREADS = (1024, 1024, 64)  # along each axis; the first is also the most in a block
_SOME_THREADS = {1: 256, 2: 16, 3: 8}  # along an axis whose trips are not known, by the number of axes in use
_SOME_BLOCKS = 64
_WORKGROUP = gpu.AddressSpaceAttr("workgroup")


@define_pass("convert-parallel-loops-to-gpu", title="ConvertParallelLoopToGpuPass")
def convert_parallel_loops(op: Operation) -> None:
    """Turn each outermost scf.parallel that has a `mapping` and no results into a gpu.launch."""
    _convert(op, scf.Parallel)


@define_pass("convert-forall-to-gpu")
def convert_forall(op: Operation) -> None:
    """Turn each outermost scf.forall that is mapped to blocks or threads into a gpu.launch."""
    _convert(op, scf.Forall)


def _convert(root: Operation, kind: type[Operation]) -> None:
    pending = inner_ops(root)
    while pending:
        op = pending.pop()
        if isinstance(op, kind) and (nest := nest_at(op, BLOCKS + THREADS)):
            _launch(nest)
        elif isinstance(op, scf.Forall) and kind is scf.Forall and op.mapping and op.results:
            raise op.error("works on tensors, so it cannot become a launch; run 'one-shot-bufferize' first")
        elif not isinstance(op, gpu.Launch | gpu.Module):
            pending += inner_ops(op)


class _BlockBody:
    """The ops that stand for a whole block, sorted by what the threads must do about them."""

    def __init__(self, loop: Operation) -> None:
        self.steps: dict[Operation, list[MappedLoop]] = {}  # those that write: a nest for all threads, or an op for one
        self.buffers: list[memref.Alloc | memref.Alloca] = []
        self.reads = False
        self.obstacle: Operation | None = None
        self._holders: set[Operation] = set()  # the ops that have a nest inside
        for op in loop.walk(post_order=True):
            if op.parent_op is not None and (op in self._holders or nest_at(op, THREADS)):
                self._holders.add(op.parent_op)
        if loop in self._holders:
            self._sort(loop)

    def _sort(self, parent: Operation) -> None:
        for op in inner_ops(parent):
            if nest := nest_at(op, THREADS):
                self.steps[op] = nest
            elif op in self._holders and op.has_trait(RECURSIVE_MEMORY_EFFECTS):
                self._sort(op)
            elif isinstance(op, memref.Alloc | memref.Alloca) and _can_be_shared(op.memref.type):
                self.buffers.append(op)
            elif (effects := effects_of(op)) is not None and all(each.kind == READ for each in effects):
                self.reads |= bool(effects)
            elif op.results or op.spec.is_terminator:
                self.obstacle = op
            elif not (isinstance(op, memref.Dealloc) and op.memref.op in self.buffers):
                self.steps[op] = []


def _can_be_shared(type: MemRefType) -> bool:
    return type.has_static_shape and has_identity_layout(type)


def _launch(nest: list[MappedLoop]) -> None:
    top, body = nest[0].op, None
    if not any(axis in THREADS for loop in nest for axis in loop.dimensions):
        body = _BlockBody(nest[-1].op)
        if body.obstacle is not None:
            body.obstacle.warn("keeps the loops around it from using threads, since it has both results and effects")
            body = None
    inner = [loop for step in body.steps.values() for loop in step] if body else []
    with building_before(top), located(top.location):
        grid = _grid(nest)
        sizes: list[Index] = [grid.get(axis, _SOME_BLOCKS if _uses(nest, axis) else 1) for axis in BLOCKS]
        sizes += _block_size(nest + inner)
        launch = gpu.Launch.build(sizes[:3], sizes[3:])
    top.move_before(launch.body.entry.append(gpu.Terminator(location=top.location)))
    values = launch.body.arguments
    axes = {name: Axis(values[at], values[at + 6], sizes[at]) for at, name in enumerate(BLOCKS + THREADS)}
    if body is not None:
        for buffer in body.buffers:
            _share_buffer(buffer, launch)
        _order_steps(body, nest[-1].op, axes)
    for loop in reversed(nest + inner):
        spread(loop, axes, grid)


def _uses(loops: Sequence[MappedLoop], axis: str) -> bool:
    return any(axis in loop.dimensions for loop in loops)


def _grid(nest: Sequence[MappedLoop]) -> dict[str, Index]:
    """The number of trips along each axis of the grid for which the host can work it out."""

    def is_outside(index: Index) -> bool:
        return isinstance(index, int) or nest[0].op.is_defined_outside(index)

    ranges = {axis: loop.ranges(axis) for loop in nest for axis in loop.dimensions if axis in BLOCKS}
    return {
        axis: total_trips(listed)
        for axis, listed in ranges.items()
        if all(is_outside(index) for each in listed for index in each)
    }


def _block_size(loops: Sequence[MappedLoop]) -> list[int]:
    used = sum(_uses(loops, axis) for axis in THREADS)
    sizes = []
    for axis, most in zip(THREADS, _MOST_THREADS, strict=True):
        bounds = [most_trips(loop.ranges(axis)) for loop in loops if axis in loop.dimensions]
        sizes.append(min(max([1, *(_SOME_THREADS[used] if each is None else each for each in bounds)]), most))
    while prod(sizes) > _MOST_THREADS[0]:
        sizes[sizes.index(max(sizes))] = (max(sizes) + 1) // 2
    return sizes


def _share_buffer(op: memref.Alloc | memref.Alloca, launch: gpu.Launch) -> None:
    type = op.memref.type
    shared = launch.body.entry.add_argument(MemRefType(type.shape, type.element_type, memory_space=_WORKGROUP))
    launch.set_attribute(WORKGROUP_COUNT, IntegerAttr(launch.workgroup_count + 1, I64))
    for user in op.memref.users:
        if isinstance(user, memref.Dealloc):
            user.erase()
    if shared.type is not type:
        with building_before(op), located(op.location):
            shared = memref.MemorySpaceCast(shared, result_types=[type]).result
    op.replace_uses_with([shared])
    op.erase()


def _order_steps(body: _BlockBody, loop: Operation, axes: dict[str, Axis]) -> None:
    for op, nest in body.steps.items():
        ends_block = op is next(reversed(body.steps)) and op.parent_op is loop and not body.buffers
        if body.reads and not isinstance(op.previous_op, gpu.Barrier):
            with building_before(op):
                gpu.Barrier(location=op.location)
        if body.reads or not ends_block:
            with building_after(op):
                gpu.Barrier(location=op.location)
        _run_once(op, [axes[name].id for name in THREADS if axes[name].wanted != 1 and not _uses(nest, name)])


def _run_once(op: Operation, ids: Sequence[Value]) -> None:
    """Only in the threads that are the first along these axes."""
    if ids:
        with building_before(op), located(op.location):
            is_first = arith.CmpI("eq", sum(ids[1:], ids[0]), 0)
            op.move_before(scf.If.build(is_first).then_region.entry.terminator)
