"""Picks the block of results that a kernel keeps in registers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from brogue.codegen.indices import stride
from brogue.codegen.nodes import Node, cost, loads_in, points
from brogue.codegen.options import Machine
from brogue.codegen.scheduling.lanes import NEAR, ceil_div
from brogue.codegen.scheduling.work import Work, largest_load, outermost_first

_MOST_ROWS: Final = 8  # more would evict each other from the first cache, if they lie a power of two apart
_MOST_VECTORS: Final = 8
_LATENCY: Final = 4  # cycles of a multiply-add, of which two start in each cycle
_MOST_INSTRUCTIONS: Final = 96  # in one trip of the innermost loop


class Tile(NamedTuple):
    """So many trips of the loop `row`, by so many vectors."""

    row: Node | None
    rows: int
    vectors: int


def is_product(work: Work) -> bool:
    """Whether each of its loads serves several results, so that the size of the tile decides the speed."""
    loads = loads_in(work.updates)
    return len(loads) > 1 and all(points(each.vars) < work.trips for each in loads)


def _tiles(work: Work, lane: Node, width: int) -> Iterator[Tile]:
    others = [each for each in outermost_first(work.parallel, largest_load(work.updates))[::-1] if each is not lane]
    most = min(ceil_div(lane.size, width), _MOST_VECTORS)
    may_overlap = not work.is_in_place
    for vectors in range(1, most + 1):
        if may_overlap or lane.size % (vectors * width) == 0:
            yield Tile(None, 1, vectors)
            for row in others:
                counts = range(2, min(row.size, _MOST_ROWS) + 1)
                yield from (Tile(row, rows, vectors) for rows in counts if may_overlap or row.size % rows == 0)


def reduction_tile(work: Work, lane: Node, width: int, machine: Machine) -> Tile:
    """That with the fewest cycles, counting the work that tiles at the edges repeat."""
    loads, step_cost = loads_in(work.updates), max(cost(work.updates) - 1, 1)
    most = machine.registers if is_product(work) else _MOST_VECTORS

    def fits(tile: Tile) -> bool:
        sums = tile.rows * tile.vectors
        held = sum(tile.vectors for each in loads if lane in each.vars and tile.row not in each.vars)
        has_room = sums * len(work.updates) + (held if tile.row else 0) < machine.registers
        return sums == 1 or (has_room and sums <= most and sums * step_cost <= _MOST_INSTRUCTIONS)

    def cycles(tile: Tile) -> float:
        reads = 0
        for each in loads:  # vectors come from further away than numbers
            reads += (tile.rows if tile.row in each.vars else 1) * (2 * tile.vectors if lane in each.vars else 1)
        step = max(tile.rows * tile.vectors * step_cost / 2, reads / 2, _LATENCY) + reads / 16
        stripes = ceil_div(tile.row.size, tile.rows) / tile.row.size if tile.row else 1
        return stripes * ceil_div(lane.size, tile.vectors * width) * step

    return min(filter(fits, _tiles(work, lane, width)), key=lambda tile: round(cycles(tile), 6))


def transposing_tile(work: Work, lane: Node, width: int) -> Tile:
    """Where a load runs across the lanes, the tile takes several rows, and the load is transposed in registers."""
    for access in loads_in(work.values) if width & (width - 1) == 0 else ():
        step = stride(access.operands[0], lane)
        row = next((each for each in work.parallel if stride(access.operands[0], each) == 1), None)
        if step is not None and abs(step) > NEAR and row is not None:
            rows = min(width, 1 << (row.size.bit_length() - 1), 4 if cost(work.values) > 8 else width)
            if not work.is_in_place or row.size % rows == 0:
                return Tile(row, rows, 1)
    return Tile(None, 1, 1)
