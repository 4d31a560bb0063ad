"""Decides the loops of a kernel.

A loop is tiled by substituting `min(outer * size, last start) + inner` for its counter. So a tile that would pass the
end of an axis is moved back to overlap its neighbour, and no mask is needed. Only work that is done in place cannot
compute an element twice, and there the rest of an axis gets a kernel of its own.
"""

from __future__ import annotations

from math import isqrt
from typing import Final

from brogue.codegen.indices import Substitution, at_most, total
from brogue.codegen.nodes import Node, cost, is_constant, loads_in, points, var
from brogue.codegen.scheduling.depths import chunk_length, in_chunks, next_slabs, scratch, with_near_rows
from brogue.codegen.scheduling.lanes import best_lane, ceil_div, most_lanes
from brogue.codegen.scheduling.merging import merging_of, partials
from brogue.codegen.scheduling.packing import Surroundings, Tiling, ordered_for_cache, with_packed_operands
from brogue.codegen.scheduling.tiles import Tile, is_product, reduction_tile, transposing_tile
from brogue.codegen.scheduling.work import Work, coalesced, largest_load, outermost_first, pieces_of, without_divisions
from brogue.codegen.steps import Kernel, Let, Nodes, Reduction, Step, Sweep, repeated

_LONGEST_RUN: Final = 2048  # of terms that are added to one total
_UNROLLED_UPDATES: Final = 80
_PARTS: Final = 4  # running vectors for each result, to hide the latency of an update


def schedule(work: Work, around: Surroundings) -> list[Step]:
    return [step for piece in pieces_of(without_divisions(work)) for step in _schedule_piece(piece, around)]


def _schedule_piece(work: Work, around: Surroundings) -> list[Step]:
    merging = merging_of(work)
    if merging is not None and merging.is_in_any_order:
        varying = [each for each in work.updates for each in loads_in([each]) if not is_constant(each)]
        work = work._replace(reduced=tuple(outermost_first(work.reduced, largest_load(varying or work.updates))))
    work = coalesced(work)
    if not work.parallel and not work.updates:
        return [Let(place, value) for place, value in zip(work.places, work.values, strict=True)]
    lane = best_lane(work, around.machine, around.is_invariant)
    if lane is None:
        reduction = Reduction(work.firsts, (Sweep(work.reduced, (), work.updates),))
        return [Kernel((), (), None, reduction, work.places, work.values)]
    width = min(most_lanes(work, around.machine), lane.size)
    if lane in work.reduced:
        return [_along_reduction(work, lane, width)]
    rest = lane.size % width
    if rest and work.is_in_place:
        parts = work.part(lane, 0, lane.size - rest), work.part(lane, lane.size - rest, rest)
        return [step for part in parts for step in schedule(part, around)]
    return _across_results(work, lane, width, around)


def _present(*counters: Node) -> Nodes:
    return tuple(each for each in counters if each.size > 1)


def _tiled(work: Work, old: Node, count: int, width: int = 1) -> tuple[Work, Node, Node, Node]:
    """Also gives the loops over the tiles, over the `count` vectors of a tile, and over the lanes."""
    size = min(count * width, old.size)
    outer, middle = var(f"{old.name}.o", ceil_div(old.size, size)), var(f"{old.name}.m", count)
    inner = var(f"{old.name}.i", width)
    starts = at_most(total([(outer, size)]), old.size - size), at_most(total([(middle, width)]), size - width)
    index = total((each, 1) for each in (*starts, inner))
    return work.with_loops(old, [outer, middle, inner], index), outer, middle, inner


def _across_results(work: Work, lane: Node, width: int, around: Surroundings) -> list[Step]:
    """Each lane has a result of its own."""
    if not work.updates:
        work, tiling = _with_tile(work, lane, width, transposing_tile(work, lane, width))
        return [Kernel(tuple(tiling.loops), tiling.unrolled, tiling.vector, None, work.places, work.values)]
    tile = reduction_tile(work, lane, width, around.machine)
    work, copies = with_near_rows(work, lane, tile.vectors * width)
    steps = [step for each in copies for step in schedule(each, around)]
    multiplies, length = is_product(work), chunk_length(work, lane, tile.vectors * width)
    work, tiling = _with_tile(work, lane, width, tile)
    if multiplies:
        tiling = tiling._replace(loops=ordered_for_cache(work, tiling.loops, tiling.panel, tiling.lanes))
    if not length:
        return steps + _reduced(work, tiling, multiplies, around)
    loops = (*tiling.loops, *tiling.unrolled)
    running = tuple(scratch(each, [*loops, *_present(tiling.lanes)]) for each in work.firsts)
    steps.append(Kernel(loops, (), tiling.vector, None, running, work.firsts))
    for part, chunk in in_chunks(work, length, running):
        in_order = tiling._replace(loops=[*_present(chunk), *tiling.loops], sequential=int(chunk.size > 1))
        steps += _reduced(part, in_order, multiplies, around)
    values = tuple(map(Substitution(dict(zip(partials(work), running, strict=True))), work.values))
    return [*steps, Kernel(loops, (), tiling.vector, None, work.places, values)]


def _with_tile(work: Work, lane: Node, width: int, tile: Tile) -> tuple[Work, Tiling]:
    loops = outermost_first(work.parallel, work.places[0])
    work, panel, vectors, lanes = _tiled(work, lane, tile.vectors, width)
    loops = [*(each for each in loops if each is not lane), panel]
    unrolled = [vectors]
    if tile.row is not None:
        work, stripe, rows, _ = _tiled(work, tile.row, tile.rows)
        loops[loops.index(tile.row)] = stripe
        unrolled.insert(0, rows)
    return work, Tiling(list(_present(*loops)), _present(*unrolled), panel, vectors, lanes)


def _reduced(work: Work, tiling: Tiling, multiplies: bool, around: Surroundings) -> list[Step]:
    """The steps for a tiled reduction: any copies of its operands, and its kernel."""
    merging, packed = merging_of(work), with_packed_operands(work, tiling, around)
    work, steps = packed.work, [step for each in packed.copies for step in schedule(each, around)]
    for value, copy in packed.hoisted:
        around.hoist(value, schedule(copy, around))
    if merging is not None and _is_long_sum(work, points(work.reduced) // (4 if multiplies else 1)):
        sweeps = tuple(Sweep(each.reduced, (), each.updates, None, each.ahead) for each in _in_runs(work))
        reduction = Reduction(work.firsts, sweeps, merging.neutrals, merging.merges, True)
    else:
        cut = len(work.reduced) - (0 if multiplies else _unrolled_loops(work, points(tiling.unrolled)))
        ahead = () if cut < len(work.reduced) else work.ahead
        reduction = Reduction(work.firsts, (Sweep(work.reduced[:cut], work.reduced[cut:], work.updates, None, ahead),))
    inner = tuple(each for each in tiling.loops if each in work.parallel)
    steps.append(
        Kernel(inner, tiling.unrolled, tiling.vector, reduction, work.places, work.values, next_slabs(work, inner))
    )
    trips = points(each for each in tiling.loops if each not in inner)
    return [repeated(packed.trip, trips, steps)] if trips > 1 else steps


def _unrolled_loops(work: Work, sums: int) -> int:
    """How many of the innermost loops of a small window to unroll, so that neighbours share their loads."""
    count, size = 0, sums * max(cost(work.updates) - 1, 1)
    for counter in reversed(work.reduced):
        size *= counter.size
        if size > _UNROLLED_UPDATES or counter.size > 7:
            break
        count += 1
    return count


def _is_long_sum(work: Work, length: int) -> bool:
    """A total that has grown large rounds away much of each term."""
    return length > _LONGEST_RUN and any(each.name == "arith.addf" for each in work.updates)


def _in_runs(work: Work) -> list[Work]:
    """The outermost reduced loop is split, so that there are about as many runs as a run has terms."""
    if not work.reduced:
        return [work]
    first = work.reduced[0]
    length = first.size // isqrt(points(work.reduced))
    if length < 2:
        return [work]
    length = next((each for each in range(length, length // 2, -1) if first.size % each == 0), length)
    rest = first.size % length
    runs = work.part(first, 0, first.size - rest)
    return [runs.split(runs.reduced[0], length), *([work.part(first, first.size - rest, rest)] if rest else [])]


def _along_reduction(work: Work, lane: Node, width: int) -> Kernel:
    """The lanes share one result. A few rows go together if they share a load."""
    merging, step_cost = merging_of(work), cost(work.updates)
    assert merging is not None
    loops = outermost_first(work.parallel, largest_load(work.updates))
    loads, tile = loads_in(work.updates), list[Node]()
    for row in reversed(loops):
        is_shared = any(row not in each.vars and lane in each.vars for each in loads)
        rows = min(row.size, _PARTS)
        if is_shared and step_cost * points(tile) <= 8 and (not work.is_in_place or row.size % rows == 0):
            work, loops[loops.index(row)], unrolled, _ = _tiled(work, row, rows)
            tile.append(unrolled)
        if len(tile) == 2:
            break
    width = 1 << (width.bit_length() - 1) if width < lane.size else width
    parts = max(min(_PARTS // points(tile), lane.size // width, _UNROLLED_UPDATES // (2 * step_cost + 1)), 1)
    restarts = not tile and _is_long_sum(work, points(work.reduced) // (parts * width))
    sweeps, start = [], 0
    for count, lanes in ((parts, width), (1, width), (1, lane.size % width)):
        trips = (lane.size - start) // (count * lanes) if lanes else 0
        if trips:
            counters = var("trip", trips), var("part", count), var("lane", lanes)
            index = total(zip(counters, (count * lanes, lanes, 1), strict=True), start)
            piece = work.with_loops(lane, counters, index)
            piece = piece._replace(reduced=tuple(each for each in piece.reduced if each not in counters[1:]))
            for each in _in_runs(piece) if restarts else [piece]:
                sweeps.append(Sweep(each.reduced, _present(counters[1]), each.updates, counters[2]))
            start += trips * count * lanes
    reduction = Reduction(work.firsts, tuple(sweeps), merging.neutrals, merging.merges, restarts)
    return Kernel(_present(*loops), tuple(tile), None, reduction, work.places, work.values)
