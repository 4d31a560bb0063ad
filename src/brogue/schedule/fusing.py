"""Fusion: a loop computes the slices of a tensor that it needs, instead of taking them from the whole.

Each slice of the producer's result becomes a tile of the producer. If the result is a tensor that the loop carries and
writes into, that needs the slices to cover the tensor without overlap, so that each element is still made exactly once.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from brogue.dialects import affine, scf, tensor
from brogue.dialects.linalg.rules.shapes import cast_to
from brogue.interfaces.index_lists import Index, constant_index, same_index
from brogue.interfaces.tiling import Tileable
from brogue.ir.affine import symbol
from brogue.ir.affine_expr import constant
from brogue.ir.affine_simplify import simplify
from brogue.ir.core import Operation, Use, Value
from brogue.ir.types import RankedTensorType
from brogue.rewrite import is_dead, is_effect_free
from brogue.schedule.editing import Edit, check_is_current, editing
from brogue.schedule.legality import reduction_loops
from brogue.schedule.slices import part_of
from brogue.schedule.tileable_ops import tileable
from brogue.schedule.tiling import result_part


class _Demand(NamedTuple):
    """A slice of one of the producer's results. With `start`, it is of a tensor that the loop carries from there."""

    slice: tensor.ExtractSlice
    result: int
    start: Use | None


def fuse(producer: Operation, loop: Operation) -> list[Operation]:
    """Compute, inside `loop`, each slice that it takes of the results of `producer`. Returns the op for each slice.

    The producer is erased if nothing else uses it.
    """
    check_is_current(loop, "fused into")
    with editing(producer, "fused into the loop") as edit:
        op = tileable(edit)
        if not op.results or not is_effect_free(op):
            raise edit.refusal("only an op on tensors that has no effects can be computed in another place")
        if loop.is_ancestor_of(op):
            raise edit.refusal("it is inside the loop already")
        demands = _demands(edit, loop)
        destinations, ranges = op.tile_destinations(), op.tile_ranges()
        if 0 in ranges:
            raise edit.refusal(f"loop {list(ranges).index(0)} has no trips")
        tiles = [_tile_for(edit, op, demand, destinations, ranges) for demand in demands]
        edit.focus(op)
        wholes = [cast_to(whole, type) for whole, type in zip(destinations, op.result_types, strict=True)]
        made = set(edit.made)
        for demand, (_, value) in zip(demands, tiles, strict=True):
            edit.replace_uses(demand.slice.result, value, lambda use: use.op not in made)
            if demand.start is None:
                edit.erase(demand.slice)
            else:
                demand.start.set(wholes[demand.result])
        for result, whole in zip(op.results, wholes, strict=True):
            edit.replace_uses(result, whole, lambda use: isinstance(use.op, tensor.Dim))
        if is_dead(op):
            edit.erase(op)
        edit.handed_out.update(tile for tile, _ in tiles)
        return [tile for tile, _ in tiles]


def _demands(edit: Edit, loop: Operation) -> list[_Demand]:
    demands = []
    for result in edit.op.results:
        for use in result.uses[::-1]:
            if isinstance(use.op, tensor.ExtractSlice) and loop.is_ancestor_of(use.op):
                demands.append(_Demand(use.op, result.index, None))
            elif use.op is loop and (covering := _covering_slice(use)) is not None:
                demands.append(_Demand(covering, result.index, use))
            elif use.op is loop:
                raise edit.refusal("the loop writes into its result, and is not known to visit each element once")
    if not demands:
        raise edit.refusal("the loop takes no slice of its results")
    return demands


def _tile_for(
    edit: Edit, op: Tileable, demand: _Demand, destinations: Sequence[Value], ranges: Sequence[Index]
) -> tuple[Operation, Value]:
    """The producer's tile, and what stands for the slice. Axes along which it cannot be cut are computed whole."""
    wanted, loops, shared = demand.slice.slice, op.result_loops(demand.result), reduction_loops(op)
    offsets, sizes, left = list[Index]([0] * len(ranges)), list(ranges), list(wanted.offsets)
    for axis, loop in enumerate(loops):
        if loop is None or loop in shared or list(loops).count(loop) > 1 or not same_index(wanted.strides[axis], 1):
            continue
        if op.tiling_obstacle([loop]) is None:
            offsets[loop], sizes[loop], left[axis] = wanted.offsets[axis], wanted.sizes[axis], 0
    edit.point_after(demand.slice)
    places = [result_part(op, index, whole, offsets, sizes) for index, whole in enumerate(destinations)]
    parts = [part_of(whole, *place) for whole, place in zip(destinations, places, strict=True)]
    lengths = places[demand.result][1]
    is_exact = not demand.slice.dropped_dims() and all(
        same_index(offset, 0) and same_index(stride, 1) and same_index(size, length)
        for offset, stride, size, length in zip(left, wanted.strides, wanted.sizes, lengths, strict=True)
    )
    if is_exact and demand.start is not None:
        parts[demand.result] = cast_to(demand.slice.result, parts[demand.result].type)
    tile = op.make_tile(offsets, sizes, parts)
    value = tile.results[demand.result]
    if not is_exact:
        dropped = sorted(demand.slice.dropped_dims())
        value = tensor.ExtractSlice.build(value, left, wanted.sizes, wanted.strides, dropped).result
    return tile, cast_to(value, demand.slice.result.type)


def _covering_slice(start: Use) -> tensor.ExtractSlice | None:
    """The slice by which a nest of loops replaces each part of a tensor that it carries once, if it does so."""
    counters: dict[Value, Sequence[Index]] = {}
    use, yielded = start, None
    while isinstance(loop := use.op, scf.For | scf.Forall):
        at = use.index - (len(loop.operands) - len(loop.results))
        if yielded is not None and loop.results[at] is not yielded:
            return None
        counters.update(zip(loop.induction_variables(), loop.loop_ranges(), strict=True))
        carried = loop.carried_arguments()[at]
        yielded = loop.body.terminator.operands[at] if isinstance(loop, scf.For) else None
        if yielded is not None and not yielded.has_one_use:
            return None  # it would be seen while parts of it are still missing
        uses = [each for each in carried.uses if not isinstance(each.op, tensor.Dim)]
        if len(uses) != 1 or yielded is None:
            break
        use = uses[0]
    else:
        return None
    reads = [each.op for each in uses if isinstance(each.op, tensor.ExtractSlice)]
    writes = [each.op for each in uses if each.index == 1]
    if len(uses) != 2 or len(reads) != 1 or len(writes) != 1 or reads[0].parent_op is not loop:
        return None
    read, write = reads[0], writes[0]
    if not isinstance(write, tensor.InsertSlice | tensor.ParallelInsertSlice) or not write.slice.is_same(read.slice):
        return None
    is_passed_on = write.parent_op is loop.body.terminator if yielded is None else write.results == (yielded,)
    return read if is_passed_on and _covers(read, counters, start.value) else None


def _covers(read: tensor.ExtractSlice, counters: dict[Value, Sequence[Index]], whole: Value) -> bool:
    part, unused = read.slice, dict(counters)
    for axis, (offset, size, stride) in enumerate(zip(part.offsets, part.sizes, part.strides, strict=True)):
        if not same_index(stride, 1):
            return False
        if isinstance(offset, Value) and offset in unused:
            lower, upper, step = unused.pop(offset)
            if not (same_index(lower, 0) and _is_size(upper, whole, axis) and _is_step(size, offset, upper, step)):
                return False
        elif not same_index(offset, 0) or not _is_size(size, whole, axis):
            return False
    return not unused


def _is_size(size: Index, whole: Value[RankedTensorType], axis: int) -> bool:
    query = size.op if isinstance(size, Value) else None
    if isinstance(query, tensor.Dim):
        return query.source is whole and constant_index(query.index) == axis
    return constant_index(size) == whole.type.shape[axis]


def _is_step(size: Index, counter: Value, upper: Index, step: Index) -> bool:
    """Whether `size` is the step, or what is left of the range if that is less."""
    is_one_trip = 0 < (constant_index(upper) or 0) <= (constant_index(step) or 0)
    if same_index(size, upper if is_one_trip else step):
        return True
    least = size.op if isinstance(size, Value) else None
    if not isinstance(least, affine.Min):
        return False
    names = {value: symbol(at) for at, value in enumerate(dict.fromkeys([counter, upper, step, *least.operands]))}
    exprs = {
        each: name if (number := constant_index(each)) is None else constant(number) for each, name in names.items()
    }
    inputs = [exprs[value] for value in least.operands]
    dims, symbols = inputs[: least.map.num_dims], inputs[least.map.num_dims :]
    found = {simplify(expr.replace(dims, symbols)) for expr in least.map.results}
    return found == {simplify(exprs[step]), simplify(exprs[upper] - exprs[counter])}
