"""Padding: a structured op works on larger tensors, and slices of its results go into the old destinations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from brogue.dialects import arith, tensor
from brogue.dialects.affine.composing import folded_apply, folded_max
from brogue.dialects.linalg import Structured, size_of
from brogue.dialects.linalg.decomposing import in_destination
from brogue.dialects.linalg.structured import sizes_of
from brogue.interfaces.index_lists import Index, statics_of
from brogue.ir.affine import AffineMap, symbol
from brogue.ir.affine_expr import DIM
from brogue.ir.core import Operation, Value
from brogue.ir.term import TypedAttr
from brogue.schedule.editing import Edit, editing
from brogue.schedule.fillers import fillers_for
from brogue.schedule.slices import extent, part_of, range_bounds, ranges_of
from brogue.schedule.tileable_ops import on_operands, tileable

_GREATER = AffineMap(0, 2, [symbol(0), symbol(1)])


class Padded(NamedTuple):
    """The op on the padded tensors; the pads that make those; and what stands for the old results."""

    op: Operation
    pads: list[tensor.Pad]
    results: list[Value]


def on_tensors(edit: Edit) -> Structured:
    op = edit.structured()
    if not op.is_on_tensors:
        raise edit.refusal("it does not work on tensors")
    return op


def pad(op: Operation, multiples: Sequence[int], *, values: Sequence[int | float | None] = ()) -> Padded:
    """Round the range of each loop of a structured op up to a multiple; 0 leaves a loop alone.

    A range with a known bound, such as that of a tile, becomes static. `values` has the number to pad each operand
    with. Where it has None or ends, one is chosen that does not change the result.
    """
    with editing(op, "padded") as edit:
        old = on_tensors(edit)
        ranges = ranges_of(old)
        steps = edit.sizes_for(len(ranges), multiples)
        sizes = [_rounded(*parts) for parts in zip(ranges, range_bounds(old), steps, strict=True)]
        loops = {loop for loop, size in enumerate(sizes) if size != ranges[loop]}
        if not loops:
            return Padded(old, [], list(old.results))
        edit.refuse_if(tileable(edit).tiling_obstacle(loops))
        maps = old.maps()
        grown = [at for at, map in enumerate(maps) if not loops.issubset(map.unused_dims())]
        fillers = fillers_for(edit, old, loops, grown, values)
        pads = {at: _padded(old.operands[at], maps[at], loops, sizes, fillers[at]) for at in grown}
        operands = [pads[at].result if at in pads else value for at, value in enumerate(old.operands)]
        new = on_operands(old, operands, old.destination_indices())
        results = [
            in_destination(part_of(value, [0] * value.type.rank, sizes_of(whole)), whole)
            for value, whole in zip(new.results, old.outs, strict=True)
        ]
        edit.replace(old, results)
        return Padded(new, list(pads.values()), results)


def _rounded(size: Index, bound: int | None, multiple: int) -> Index:
    if not multiple:
        return size
    return folded_apply(symbol(0).ceildiv(multiple) * multiple, [size if bound is None else bound])


def _padded(array: Value, map: AffineMap, loops: set[int], sizes: Sequence[Index], filler: TypedAttr) -> tensor.Pad:
    shape, high = list(array.type.shape), list[Index]([0] * len(map.results))
    for axis, expr in enumerate(map.results):
        if not loops.isdisjoint(expr.positions(DIM)):
            old = size_of(array, axis)
            new = sizes[expr.value] if expr.kind == DIM else folded_max(_GREATER, [extent(expr, sizes), old])
            high[axis], (shape[axis],) = folded_apply(symbol(0) - symbol(1), [new, old]), statics_of([new])
    padded = tensor.Pad.build(array, [0] * len(high), high, arith.Constant(filler))
    padded.result.set_type(array.type.clone(shape))
    return padded
