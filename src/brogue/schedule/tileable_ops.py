"""`Tileable` for structured ops, softmax, pack, unpack and `tensor.pad`, attached from outside on first use."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from threading import Lock
from typing import TYPE_CHECKING

from brogue.dialects import arith, linalg, tensor
from brogue.dialects.affine.composing import folded_apply, folded_max, folded_min
from brogue.dialects.linalg import PARALLEL, REDUCTION, size_of
from brogue.dialects.linalg.structured import sizes_of
from brogue.interfaces.index_lists import Index, constant_index, same_index, statics_of, values_of
from brogue.interfaces.tiling import Tileable
from brogue.ir.affine import AffineMap, constant, dim, symbol
from brogue.ir.affine_expr import DIM, AffineExpr
from brogue.ir.builder import active_builder, building_after, building_at_start
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value
from brogue.ir.types import TensorType
from brogue.schedule import reductions
from brogue.schedule.editing import Edit
from brogue.schedule.slices import extent, factors_of, part_of, ranges_of

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.linalg import Pack, Softmax, Structured, UnPack
    from brogue.dialects.tensor import Pad
else:
    Pack = Pad = Softmax = Structured = UnPack = Operation

_attaching = Lock()


def on_operands(op: Operation, operands: Sequence[Value], destinations: Sequence[int]) -> Operation:
    """Insert a copy of an op that has other operands. Its results have the types of those at `destinations`."""
    types = [operands[at].type for at in destinations if isinstance(operands[at].type, TensorType)]
    regions = [region.clone() for region in op.regions]
    builder = active_builder()
    assert builder is not None
    return builder.insert(create_op(op.spec, operands, types, {**op.properties, **op.attributes}, regions))


def _shift(counter: Value, offset: Index) -> None:
    """Let the users of a counter see it with `offset` added."""
    if counter.is_used and constant_index(offset) != 0:
        uses = set(counter.uses)
        shifted = arith.AddI(counter, offset)
        counter.replace_uses_with(shifted.result, uses.__contains__)


def _span(array: Value, axis: int, expr: AffineExpr, offsets: Sequence[Index], sizes: Sequence[Index]) -> list[Index]:
    """The offset and the size of the part of an axis that a tile needs. The map still adds its constant term."""
    if expr.kind == DIM:
        return [offsets[expr.value], sizes[expr.value]]
    factors = factors_of(expr, len(sizes))
    if factors is None or all(constant_index(offsets[loop]) == 0 for loop in expr.positions(DIM)):
        return [0, size_of(array, axis)]
    return [folded_apply(AffineMap(len(sizes), 0, [expr - factors[-1]]), offsets), extent(expr, sizes)]


class _Structured(Tileable, Structured):
    def tile_iterators(self) -> Sequence[str]:
        """A loop that is missing from a destination counts as a reduction, whatever the op calls it."""
        shared = {loop for at in self.destination_indices() for loop in reductions.missing_loops(self, at)}
        return [REDUCTION if loop in shared else kind for loop, kind in enumerate(self.iterators())]

    def tile_ranges(self) -> Sequence[Index]:
        return ranges_of(self)

    def result_loops(self, index: int) -> Sequence[int | None]:
        map = self.maps()[self.destination_indices()[index]]
        return [expr.value if expr.kind == DIM else None for expr in map.results]

    def tiling_obstacle(self, loops: Collection[int]) -> str | None:
        for at, map in enumerate(self.maps()):
            is_result = bool(self.results) and at in self.destination_indices()
            for expr in map.results:
                if expr.kind == DIM or expr.positions(DIM).isdisjoint(loops):
                    continue
                if is_result:
                    return f"the index '{expr}' of a result is not a single loop"
                if factors_of(expr, map.num_dims) is None:
                    return f"the index '{expr}' of operand #{at} is not a sum of loops with positive factors"
        return None

    def reordering_obstacle(self) -> str | None:
        return reductions.reordering_obstacle(self)

    def works_in_place(self, memref: Value) -> bool:
        maps = {map for value, map in zip(self.operands, self.maps(), strict=True) if value is memref}
        return len(maps) == 1 and maps.pop().is_permutation

    def make_tile(self, offsets: Sequence[Index], sizes: Sequence[Index], destinations: Sequence[Value]) -> Operation:
        operands = list(zip(self.operands, self.maps(), strict=True))[: len(self.operands) - len(destinations)]
        parts: dict[tuple[Value, AffineMap], Value] = {}
        for value, map in dict.fromkeys(operands):
            spans = [_span(value, axis, expr, offsets, sizes) for axis, expr in enumerate(map.results)]
            parts[value, map] = part_of(value, [span[0] for span in spans], [span[1] for span in spans])
        tile = on_operands(self, [*(parts[pair] for pair in operands), *destinations], self.destination_indices())
        for index in [op for op in tile.regions[0].entry if isinstance(op, linalg.Index)]:
            with building_after(index):
                _shift(index.result, offsets[index.dim])
        return tile


class _OverResult(Tileable):
    """An op with a loop for each axis of what it computes."""

    def tile_iterators(self) -> Sequence[str]:
        return [PARALLEL] * self.result.type.rank

    def tile_ranges(self) -> Sequence[Index]:
        return sizes_of(self.operands[1])

    def result_loops(self, index: int) -> Sequence[int | None]:
        return range(self.result.type.rank)


class _Softmax(_OverResult, Softmax):
    def tile_iterators(self) -> Sequence[str]:
        return [REDUCTION if axis == self.dimension else PARALLEL for axis in range(self.input.type.rank)]

    def tiling_obstacle(self, loops: Collection[int]) -> str | None:
        return f"each element needs all of axis {self.dimension}" if self.dimension in loops else None

    def works_in_place(self, memref: Value) -> bool:
        return True  # a tile has whole rows, and touches no others

    def make_tile(self, offsets: Sequence[Index], sizes: Sequence[Index], destinations: Sequence[Value]) -> Operation:
        parts = {value: part_of(value, offsets, sizes) for value in dict.fromkeys(self.operands)}
        return on_operands(self, [parts[self.input], *(destinations or [parts[self.output]])], [1])


def _least(exprs: Sequence[AffineExpr], *operands: Index) -> Index:
    return folded_min(AffineMap(0, len(operands), exprs), operands)


def _clamped(expr: AffineExpr, operands: Sequence[Index], limit: Index) -> Index:
    """`expr`, but at least 0 and at most `limit`."""
    return _least([symbol(0), symbol(1)], folded_max(AffineMap(0, len(operands), [expr, constant(0)]), operands), limit)


class _Pack(_OverResult, Pack):
    """Its loops are the outer axes of the packed tensor."""

    def tile_iterators(self) -> Sequence[str]:
        return [PARALLEL] * self.source.type.rank

    def tile_ranges(self) -> Sequence[Index]:
        return sizes_of(self.dest)[: self.source.type.rank]

    def result_loops(self, index: int) -> Sequence[int | None]:
        return [*range(self.source.type.rank), *[None] * len(self.inner_dims_pos)]

    def make_tile(self, offsets: Sequence[Index], sizes: Sequence[Index], destinations: Sequence[Value]) -> Operation:
        outer = [self.outer_axis(axis) for axis in range(len(sizes))]
        starts, lengths = [offsets[loop] for loop in outer], [sizes[loop] for loop in outer]
        start, length, tile, whole = map(symbol, range(4))
        for axis, size in zip(self.inner_dims_pos, self.tiles, strict=True):
            operands = starts[axis], lengths[axis], size, size_of(self.source, axis)
            ends = [length * tile] if self.padding_value is None else [length * tile, whole - start * tile]
            starts[axis], lengths[axis] = folded_apply(start * tile, operands), _least(ends, *operands)
        return on_operands(self, [part_of(self.source, starts, lengths), *destinations, *self.operands[2:]], [1])


class _UnPack(_OverResult, UnPack):
    """A tile unpacks the packed tiles that it touches, and then takes its part of those."""

    def make_tile(self, offsets: Sequence[Index], sizes: Sequence[Index], destinations: Sequence[Value]) -> Operation:
        rank = len(sizes)
        firsts, counts, skipped, unpacked = list(offsets), list(sizes), list[Index]([0] * rank), list(sizes)
        offset, size, tile = map(symbol, range(3))
        for axis, length in zip(self.inner_dims_pos, self.tiles, strict=True):
            operands = offsets[axis], sizes[axis], length
            firsts[axis], skipped[axis] = folded_apply(offset // tile, operands), folded_apply(offset % tile, operands)
            unpacked[axis] = folded_apply(dim(0) + dim(1), [skipped[axis], sizes[axis]])
            counts[axis] = folded_apply(symbol(0).ceildiv(symbol(1)), [unpacked[axis], length])
        order = self.outer_dims_perm or range(rank)
        starts = [firsts[axis] for axis in order] + [0] * len(self.tiles)
        source = part_of(self.source, starts, [counts[axis] for axis in order] + sizes_of(self.source)[rank:])
        if all(constant_index(each) == 0 for each in skipped):
            return on_operands(self, [source, *destinations, *self.operands[2:]], [1])
        room = tensor.Empty.build(unpacked, self.dest.type.element_type).result
        return tensor.ExtractSlice.build(on_operands(self, [source, room, *self.operands[2:]], [1]), skipped, sizes)


class _Pad(_OverResult, Pad):
    """A tile pads the part of the source that it holds, which may be empty."""

    def tile_ranges(self) -> Sequence[Index]:
        parts = zip(sizes_of(self.source), self.low_sizes, self.high_sizes, strict=True)
        sums = [folded_apply(symbol(0) + symbol(1) + symbol(2), sizes) for sizes in parts]
        return [stated if stated >= 0 else total for stated, total in zip(self.result.type.shape, sums, strict=True)]

    def tile_destinations(self) -> Sequence[Value]:
        sizes = self.tile_ranges()
        return [tensor.Empty(values_of(sizes), result_types=[self.result.type.clone(statics_of(sizes))]).result]

    def make_tile(self, offsets: Sequence[Index], sizes: Sequence[Index], destinations: Sequence[Value]) -> Operation:
        first, second, third = map(symbol, range(3))
        starts, lengths, lows, highs = list(offsets), list(sizes), self.low_sizes, self.high_sizes
        for axis, (offset, size, whole) in enumerate(zip(offsets, sizes, sizes_of(self.source), strict=True)):
            low = lows[axis]
            if same_index(low, 0) and same_index(highs[axis], 0):
                continue
            start = _clamped(first - second, [offset, low], whole)
            end = _clamped(first + second - third, [offset, size, low], whole)
            lengths[axis] = folded_apply(first - second, [end, start])
            starts[axis] = 0 if same_index(lengths[axis], 0) else start
            lows[axis] = _clamped(first - second, [low, offset], size)
            highs[axis] = folded_apply(first - second - third, [size, lows[axis], lengths[axis]])
        source = part_of(self.source, starts, lengths)
        tile = tensor.Pad.build(source, lows, highs, nofold=self.nofold, regions=[self.body.clone()])
        tile.result.set_type(self.result.type.clone(list(map(max, tile.result.type.shape, statics_of(sizes)))))
        with building_at_start(tile.body.entry):
            for counter, offset in zip(tile.body.arguments, offsets, strict=True):
                _shift(counter, offset)
        return tile


_BY_NAME: dict[str, type] = {
    "linalg.softmax": _Softmax,
    "linalg.pack": _Pack,
    "linalg.unpack": _UnPack,
    "tensor.pad": _Pad,
}


def tileable(edit: Edit) -> Tileable:
    """The op that is being edited, with the interface."""
    op = edit.op
    methods = _Structured if isinstance(op, linalg.Structured) else _BY_NAME.get(op.name)
    with _attaching:
        if methods is not None and not isinstance(op, Tileable):
            Tileable.implement(type(op))(methods)
    if not isinstance(op, Tileable):
        raise edit.refusal("it does not have the interface Tileable")
    return op
