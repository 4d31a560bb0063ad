"""Decides the loops of a kernel.

A loop is tiled by substituting `min(outer * size, last start) + inner` for its counter. So a tile that would pass the
end of an axis is moved back to overlap its neighbour, and no mask is needed. Only work that is done in place cannot
compute an element twice, and there the rest of an axis gets a kernel of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt
from typing import Final, Protocol

from brogue.codegen.indices import Substitution, at_most, digits, number, total
from brogue.codegen.nodes import Node, bytes_of, cost, is_constant, loads_in, new_scalar, points, var
from brogue.codegen.options import Machine
from brogue.codegen.scheduling.lanes import best_lane, ceil_div, most_lanes
from brogue.codegen.scheduling.merging import merging_of
from brogue.codegen.scheduling.packing import Pack, packs_for
from brogue.codegen.scheduling.tiles import is_product, reduction_tile, transposing_tile
from brogue.codegen.scheduling.work import Work, coalesced, largest_load, outermost_first, without_divisions
from brogue.codegen.steps import Body, Control, Kernel, Let, Nodes, Reduction, Step, Sweep
from brogue.ir.types import I64

_SECOND_CACHE: Final = 128 << 10  # bytes of an operand that stay there while all rows pass it
_LONGEST_RUN: Final = 2048  # of terms that are added to one total
_UNROLLED_UPDATES: Final = 80
_PARTS: Final = 4  # running vectors for each result, to hide the latency of an update


class Surroundings(Protocol):
    """The place in the program that a kernel is for."""

    machine: Machine

    def is_invariant(self, value: Node) -> bool:
        """Whether it is in a loop that does not change the value."""

    def hoist(self, value: Node, steps: list[Step]) -> None:
        """Puts the steps before the loops that do not change the value."""


def schedule(work: Work, around: Surroundings) -> list[Step]:
    work = without_divisions(work)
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
    merging, multiplies = merging_of(work), is_product(work)
    if work.updates:
        tile = reduction_tile(work, lane, width, around.machine)
    else:
        tile = transposing_tile(work, lane, width)
    loops = outermost_first(work.parallel, work.places[0])
    work, panel, vectors, lanes = _tiled(work, lane, tile.vectors, width)
    loops = [*(each for each in loops if each is not lane), panel]
    unrolled = [vectors]
    if tile.row is not None:
        work, stripe, rows, _ = _tiled(work, tile.row, tile.rows)
        loops[loops.index(tile.row)] = stripe
        unrolled.insert(0, rows)
    loops, in_tile = list(_present(*loops)), _present(*unrolled)
    vector = lanes if width > 1 else None
    if not work.updates:
        return [Kernel(tuple(loops), in_tile, vector, None, work.places, work.values)]
    if multiplies:
        loops = _ordered_for_cache(work, loops, panel, lanes)
    packs = packs_for(work, lanes, [*loops, *work.reduced, *in_tile, lanes], around.is_invariant)
    work, steps, outer = _packed(work, packs, loops, around)
    if merging is not None and _is_long_sum(work, points(work.reduced) // (4 if multiplies else 1)):
        sweeps = tuple(Sweep(each.reduced, (), each.updates) for each in _in_runs(work))
        reduction = Reduction(work.firsts, sweeps, merging.neutrals, merging.merges, True)
    else:
        cut = len(work.reduced) - (0 if multiplies else _unrolled_loops(work, points(in_tile)))
        reduction = Reduction(work.firsts, (Sweep(work.reduced[:cut], work.reduced[cut:], work.updates),))
    inner = tuple(each for each in loops if each in work.parallel)
    steps.append(Kernel(inner, in_tile, vector, reduction, work.places, work.values))
    if outer is None:
        return steps
    trips = number(points(each for each in loops if each not in inner))
    return [Control("scf.for", (number(0), trips, number(1)), (Body((outer,), steps, ()),))]


def _ordered_for_cache(work: Work, loops: list[Node], panel: Node, lanes: Node) -> list[Node]:
    """The operand that is read in vectors stays in the cache, whole or a panel at a time, while the rows pass it."""
    shared = largest_load([each for each in loads_in(work.updates) if lanes in each.vars])
    if shared is None:
        return loops
    batches = [each for each in loops if each in shared.vars and each is not panel]
    rows = [each for each in loops if each not in shared.vars and each is not panel]
    if points(shared.vars - set(batches)) * bytes_of(shared.type) <= _SECOND_CACHE:
        return [*batches, *rows, *_present(panel)]
    return [*batches, *_present(panel), *rows]


def _packed(
    work: Work, packs: list[Pack], loops: Sequence[Node], around: Surroundings
) -> tuple[Work, list[Step], Node | None]:
    """The work on packed operands, and the steps that pack them.

    If those are to be repeated with the kernel, the loops around both leave the work, and this gives their counter.
    """
    late = []
    for pack in packs:
        if not is_constant(pack.value) and not around.is_invariant(pack.value):
            late.append(pack)
            continue
        place = pack.place()
        if place.detail.contents is None and around.is_invariant(pack.value):
            around.hoist(pack.value, schedule(Work.of(pack.counters, [place], [pack.value]), around))
        elif place.detail.contents is None:
            late.append(pack)
            continue
        work = work._replace(updates=tuple(map(Substitution({pack.value: place}), work.updates)))
    outer: list[Node] = []
    for counter in loops:
        size = sum(points(set(pack.counters) - set(outer)) * bytes_of(pack.value.type) for pack in late)
        if size <= _SECOND_CACHE or any(counter not in pack.counters for pack in late):
            break
        outer.append(counter)
    trip = new_scalar(I64)
    fixed = dict(zip(outer, digits(trip, [each.size for each in outer]), strict=True))
    steps: list[Step] = []
    for pack in late:
        counters = [each for each in pack.counters if each not in outer]
        place = Pack(pack.value, counters).place()
        steps += schedule(Work.of(counters, [place], [Substitution(fixed)(pack.value)]), around)
        work = work._replace(updates=tuple(map(Substitution({pack.value: place}), work.updates)))
    work = work.replaced(fixed)._replace(parallel=tuple(each for each in work.parallel if each not in outer))
    return work, steps, trip if outer else None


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
    loads, tile = loads_in(work.updates), []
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
