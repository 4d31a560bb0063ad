"""Tiling: an op becomes loops around a smaller op of its kind.

There is a loop for each of the op's own that has a size. Its counter is the offset of the tile, and the last tile is
cut short where the size does not divide the range. On tensors, the loops carry the destinations. A destination's part
is taken out as soon as its place is known, so that the loops of a reduction carry only that part.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from brogue.analysis.dominance import Dominance
from brogue.dialects import scf, tensor
from brogue.dialects.affine.composing import folded_min
from brogue.dialects.linalg import size_of
from brogue.dialects.linalg.rules.shapes import cast_to
from brogue.interfaces.index_lists import Index, IndexLike, with_constants
from brogue.interfaces.tiling import Tileable
from brogue.ir.affine import AffineMap, dim, symbol
from brogue.ir.attributes import ArrayAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute
from brogue.ir.types import INDEX
from brogue.schedule.editing import Edit, editing
from brogue.schedule.legality import check_memory, check_order, reduction_loops
from brogue.schedule.slices import part_of
from brogue.schedule.tileable_ops import tileable

_PROCESSORS = ("block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z")
_WHAT_IS_LEFT = AffineMap(1, 2, [symbol(0), symbol(1) - dim(0)])


class Tiled(NamedTuple):
    """The op that computes one tile; the loops around it, outermost first; and what stands for the old results."""

    op: Operation
    loops: list[Operation]
    results: list[Value]


def tile(
    op: Operation,
    sizes: Sequence[IndexLike],
    *,
    order: Sequence[int] | None = None,
    loop: Literal["for", "forall", "parallel"] = "for",
    mapping: Sequence[str | Attribute] = (),
    assume_independent: bool = False,
) -> Tiled:
    """Replace an op with loops over tiles that have `sizes` trips of each of its loops. A size of 0 makes no loop.

    `order` is a permutation of the op's loops, and says how the new ones nest. `loop` names the op of `scf` to make;
    a "forall" or a "parallel" stands for all the new loops, and `mapping` gives each a processor, such as "block_x".
    """
    with editing(op, "tiled") as edit:
        return tile_with(edit, sizes, order, loop, mapping, assume_independent)


def tile_with(
    edit: Edit,
    sizes: Sequence[IndexLike],
    order: Sequence[int] | None,
    kind: str,
    mapping: Sequence[str | Attribute],
    assume_independent: bool,
) -> Tiled:
    op = tileable(edit)
    count = len(op.tile_iterators())
    order = range(count) if order is None else order
    edit.check_permutation(count, order)
    tiler = _Tiler(edit, op, _steps(edit, count, sizes), order)
    if kind not in ("for", "forall", "parallel"):
        raise edit.refusal(f"`loop` must be 'for', 'forall' or 'parallel', but is {kind!r}")
    if mapping and (kind == "for" or len(mapping) != len(tiler.order) or len(set(mapping)) != len(mapping)):
        raise edit.refusal("a mapping needs a parallel loop, and a different processor for each size other than 0")
    if not tiler.order:
        return Tiled(op, [], list(op.results))
    tiler.check(kind, assume_independent)
    values = tiler.sequential(0, tiler.destinations, False) if kind == "for" else tiler.concurrent(kind, mapping)
    results = [cast_to(value, type) for value, type in zip(values, op.result_types, strict=True)]
    edit.replace(op, results)
    return Tiled(tiler.tile, tiler.loops, results)


def _steps(edit: Edit, count: int, sizes: Sequence[IndexLike]) -> list[Index]:
    given = [size.result if isinstance(size, Operation) else size for size in sizes]
    for size in given:
        if isinstance(size, Value) and (size.type is not INDEX or not Dominance().value_dominates(size, edit.op)):
            raise edit.refusal("a size that is a value must be an index that is defined before the op")
    given = [with_constants([size])[0] if isinstance(size, Value) else size for size in given]
    steps: list[Index] = [*edit.sizes_for(count, [0 if isinstance(size, Value) else size for size in given])]
    for at, size in enumerate(given):
        if isinstance(size, Value):
            steps[at] = size
    return steps


def result_part(
    op: Tileable, index: int, whole: Value, offsets: Sequence[Index], sizes: Sequence[Index]
) -> tuple[list[Index], list[Index]]:
    """The offsets and the sizes of a tile's part of a result, whose destination is `whole`."""
    loops = op.result_loops(index)
    lengths = [size_of(whole, axis) if loop is None else sizes[loop] for axis, loop in enumerate(loops)]
    return [0 if loop is None else offsets[loop] for loop in loops], lengths


class _Tiler:
    def __init__(self, edit: Edit, op: Tileable, steps: Sequence[Index], order: Sequence[int]) -> None:
        self.edit = edit
        self.op = op
        self.steps = steps
        self.order = [loop for loop in order if steps[loop] != 0]
        self.destinations = list(op.tile_destinations())
        self.ranges = list(op.tile_ranges())
        placing: set[int | None] = set()
        for index, whole in enumerate(self.destinations):
            placing.update(op.result_loops(index))
            # That the bounds are sizes of the destination shows `fuse` that the tiles cover it.
            for axis, loop in enumerate(op.result_loops(index)):
                if loop is not None and not isinstance(self.ranges[loop], int):
                    self.ranges[loop] = size_of(whole, axis)
        self.placing_depth = max((depth + 1 for depth, loop in enumerate(self.order) if loop in placing), default=0)
        self.offsets: list[Index] = [0] * len(steps)
        self.sizes = list(self.ranges)
        self.loops: list[Operation] = []
        self.tile: Operation = op

    def is_cut(self, loop: int) -> bool:
        step, whole = self.steps[loop], self.ranges[loop]
        return step != 0 and not (isinstance(step, int) and isinstance(whole, int) and whole <= step)

    def check(self, kind: str, assume_independent: bool) -> None:
        edit, op = self.edit, self.op
        if 0 in self.ranges:
            raise edit.refusal(f"loop {self.ranges.index(0)} has no trips")
        edit.refuse_if(op.tiling_obstacle(self.order))
        shared = [loop for loop in reduction_loops(op) if loop in self.order]
        if kind != "for" and shared:
            raise edit.refusal(f"loop {shared[0]} is a reduction, so its tiles cannot run in parallel")
        if kind == "parallel" and op.results:
            raise edit.refusal("an 'scf.parallel' cannot fill tensors; use loop='forall'")
        inner = [loop for loop, step in enumerate(self.steps) if step != 1 and self.ranges[loop] != 1]
        check_order(edit, op, [*filter(self.is_cut, self.order), *inner])
        check_memory(edit, op, assume_independent)

    def enter(self, loop: int, counter: Value) -> None:
        step, whole = self.steps[loop], self.ranges[loop]
        self.offsets[loop] = counter
        if step == 1 or (isinstance(step, int) and isinstance(whole, int) and whole % step == 0):
            self.sizes[loop] = step
        elif self.is_cut(loop):
            self.sizes[loop] = folded_min(_WHAT_IS_LEFT, [counter, step, whole])

    def places(self) -> list[tuple[list[Index], list[Index]]]:
        wholes = enumerate(self.destinations)
        return [result_part(self.op, index, whole, self.offsets, self.sizes) for index, whole in wholes]

    def compute(self, parts: Sequence[Value]) -> list[Value]:
        self.tile = self.op.make_tile(self.offsets, self.sizes, parts)
        if len(self.tile.results) != len(parts):
            raise self.edit.refusal(f"its `make_tile` gave an op with {len(self.tile.results)} results")
        return [cast_to(value, part.type) for value, part in zip(self.tile.results, parts, strict=True)]

    def sequential(self, depth: int, carried: Sequence[Value], are_parts: bool) -> list[Value]:
        """Make the loops from `depth` inward; returns the new values of the tensors `carried`."""
        if depth == self.placing_depth and not are_parts:
            if not depth:
                return self.sequential(depth, carried, True)
            places = list(zip(carried, self.places(), strict=True))
            parts = self.sequential(depth, [part_of(whole, *place) for whole, place in places], True)
            return [
                tensor.InsertSlice.build(part, whole, *place).result
                for part, (whole, place) in zip(parts, places, strict=True)
            ]
        if depth == len(self.order):
            return self.compute(carried)
        loop = self.order[depth]
        made = scf.For.build(0, self.ranges[loop], self.steps[loop], carried)
        self.loops.append(made)
        with made as (counter, *arguments):
            self.enter(loop, counter)
            scf.Yield(self.sequential(depth + 1, arguments, are_parts))
        return list(made.results)

    def concurrent(self, kind: str, mapping: Sequence[str | Attribute]) -> list[Value]:
        ranges = [(0, self.ranges[loop], self.steps[loop]) for loop in self.order]
        made: Operation
        if kind == "forall":
            made = scf.Forall.build(ranges, self.destinations)
        else:
            made = scf.Parallel.build(*[[bounds[at] for bounds in ranges] for at in range(3)])
        if mapping:
            made.set_attribute("mapping", ArrayAttr([_processor(self.edit, kind, each) for each in mapping]))
        self.loops.append(made)
        with made as arguments:
            for loop, counter in zip(self.order, arguments, strict=False):
                self.enter(loop, counter)
            places = list(zip(arguments[len(ranges) :], self.places(), strict=True))
            parts = self.compute([part_of(whole, *place) for whole, place in places])
        for part, (whole, place) in zip(parts, places, strict=True):
            with made.regions[0].entry.terminator:
                tensor.ParallelInsertSlice.build(part, whole, *place)
        return list(made.results)


def _processor(edit: Edit, kind: str, given: str | Attribute) -> Attribute:
    from brogue.dialects import gpu  # slow to import, and only needed for a mapping

    if isinstance(given, gpu.LoopDimMappingAttr) if kind == "parallel" else hasattr(given, "is_device_mapping"):
        assert isinstance(given, Attribute)
        return given
    if not isinstance(given, str) or given not in _PROCESSORS:
        raise edit.refusal(f"a processor must be one of {', '.join(_PROCESSORS)}, but one is '{given}'")
    if kind == "parallel":
        return gpu.LoopDimMappingAttr(given, AffineMap.identity(1), AffineMap.identity(1))
    level, _, axis = given.partition("_")
    return gpu.BlockMappingAttr(axis) if level == "block" else gpu.ThreadMappingAttr(axis)
