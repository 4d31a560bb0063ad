"""Packing: a structured op works on copies of its operands in which each tile is contiguous.

A packed loop counts the tiles, and a new innermost loop runs within one. Each operand that it indexes goes through a
`linalg.pack`, and each such result through a `linalg.unpack`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from brogue.dialects import arith, linalg, tensor
from brogue.dialects.affine.composing import folded_apply
from brogue.dialects.linalg.structured import sizes_of
from brogue.ir.affine import AffineMap, dim, symbol
from brogue.ir.affine_expr import DIM
from brogue.ir.builder import building_after
from brogue.ir.core import Operation, Value
from brogue.ir.term import TypedAttr
from brogue.ir.types import DYNAMIC
from brogue.schedule.editing import Edit, editing
from brogue.schedule.fillers import fillers_for
from brogue.schedule.legality import check_memory, check_order
from brogue.schedule.padding import on_tensors
from brogue.schedule.slices import static_ranges
from brogue.schedule.tileable_ops import tileable


class Packed(NamedTuple):
    """The op on the packed tensors; the packs that make those; and what stands for the old results."""

    op: linalg.Generic
    packs: list[linalg.Pack]
    results: list[Value]


def pack(op: Operation, sizes: Sequence[int], *, values: Sequence[int | float | None] = ()) -> Packed:
    """Lay the operands of a structured op out in tiles that have `sizes` trips of each loop; 0 leaves a loop alone.

    The new op has the old loops, and then one for each size other than 0. `values` is as for `pad`.
    """
    with editing(op, "packed") as edit:
        old = on_tensors(edit)
        ranges, maps, kinds = static_ranges(old), old.maps(), old.iterators()
        tiles = {loop: size for loop, size in enumerate(edit.sizes_for(len(ranges), sizes)) if size}
        axes = [_packed_axes(edit, at, map, tiles) for at, map in enumerate(maps)]
        outer = [loop for loop, size in enumerate(ranges) if not 0 < size <= tiles.get(loop, 1)]
        check_order(edit, tileable(edit), outer + [loop for loop, size in tiles.items() if size > 1])
        check_memory(edit, tileable(edit), False)
        uneven = {loop for loop, size in tiles.items() if size > 1 and (ranges[loop] == DYNAMIC or ranges[loop] % size)}
        padded = [at for at, each in enumerate(axes) if not uneven.isdisjoint(each)]
        fillers = fillers_for(edit, old, uneven, padded, values)
        packs = {at: _packed(old.operands[at], each, tiles, fillers.get(at)) for at, each in enumerate(axes) if each}
        operands = [packs[at].result if at in packs else value for at, value in enumerate(old.operands)]
        inner = {loop: len(ranges) + at for at, loop in enumerate(tiles)}
        new_maps = [
            AffineMap(len(ranges) + len(tiles), 0, [*map.results, *(dim(inner[loop]) for loop in each)])
            for map, each in zip(maps, axes, strict=True)
        ]
        count, iterators = len(old.ins), [*kinds, *(kinds[loop] for loop in tiles)]
        new = linalg.Generic(operands[:count], operands[count:], new_maps, iterators, regions=[old.regions[0].clone()])
        _join_counters(new, tiles, inner)
        results = list(new.results)
        for index, at in enumerate(old.destination_indices()):
            if at in packs:
                layout = packs[at].inner_dims_pos, packs[at].tiles
                results[index] = linalg.UnPack.build(results[index], old.operands[at], *layout).result
        edit.replace(old, results)
        return Packed(new, list(packs.values()), results)


def _packed_axes(edit: Edit, at: int, map: AffineMap, tiles: dict[int, int]) -> dict[int, int]:
    """The axis of an operand for each packed loop that indexes it, in the order of the loops."""
    axes: dict[int, int] = {}
    for loop in tiles:
        for axis, expr in enumerate(map.results):
            if loop in expr.positions(DIM):
                if expr.kind != DIM or loop in axes:
                    raise edit.refusal(f"loop {loop} is not by itself the index of just one axis of operand #{at}")
                axes[loop] = axis
    return axes


def _packed(array: Value, axes: dict[int, int], tiles: dict[int, int], filler: TypedAttr | None) -> linalg.Pack:
    sizes, inner = sizes_of(array), [tiles[loop] for loop in axes]
    for loop, axis in axes.items():
        sizes[axis] = folded_apply(symbol(0).ceildiv(tiles[loop]), [sizes[axis]])
    room = tensor.Empty.build(sizes + inner, array.type.element_type)
    padding = None if filler is None else arith.Constant(filler)
    return linalg.Pack.build(array, room, list(axes.values()), inner, padding_value=padding)


def _join_counters(op: linalg.Generic, tiles: dict[int, int], inner: dict[int, int]) -> None:
    for index in [each for each in op.payload if isinstance(each, linalg.Index) and each.dim in tiles]:
        uses = set(index.result.uses)
        with building_after(index):
            whole = index.result * tiles[index.dim] + linalg.Index(inner[index.dim])
        index.result.replace_uses_with(whole, uses.__contains__)
