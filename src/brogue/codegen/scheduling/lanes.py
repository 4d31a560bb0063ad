"""Picks the loop that vectors run along, by a rough count of the instructions that each choice would take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from brogue.codegen.indices import stride
from brogue.codegen.nodes import Node, bytes_of, cost, has_partial, is_constant, loads_in, points
from brogue.codegen.options import Machine
from brogue.codegen.scheduling.merging import merging_of
from brogue.codegen.scheduling.work import Work, coalesced, largest_load, outermost_first, pieces_of, without_divisions
from brogue.ir.types import F64

NEAR: Final = 4  # elements up to this far apart are loaded together, and shuffled
_MERGE_COST: Final = 10

IsInvariant = Callable[[Node], bool]


def ceil_div(count: int, size: int) -> int:
    return -(-count // size)


def is_small(access: Node) -> bool:
    """Whether a loop that reads it on each trip finds it in the cache. If not, its order matters little."""
    return points(access.vars) * bytes_of(access.type) <= 1 << 20


def most_lanes(work: Work, machine: Machine) -> int:
    is_wide = any(bytes_of(each.type) == 8 for each in work.updates or work.values)
    is_wide |= any(each.type is F64 for each in loads_in(work.roots))
    return max(machine.lanes // 2, 1) if is_wide else machine.lanes


def _access_cost(access: Node, lane: Node, width: int, work: Work) -> float:
    step = stride(access.operands[0], lane)
    if step in (0, 1):
        return 1
    if step is not None and abs(step) <= NEAR:
        return 1 + abs(step)
    can_transpose = not work.updates and any(stride(access.operands[0], each) == 1 for each in work.parallel)
    if step is None:
        return 2 * width
    if can_transpose:
        return min(6, width)
    return 1 + abs(step) if abs(step) <= width // 2 else 2 * width


def _store_cost(step: int | None, width: int) -> int:
    if step == 1:
        return 1
    return 3 * step if step is not None and 1 < step <= NEAR else 3 * width


def _term_cost(access: Node, lane: Node, width: int, work: Work, is_invariant: IsInvariant) -> float:
    """A load that several results need is shared within a tile, and can be packed."""
    plain, reuse = _access_cost(access, lane, width, work), work.trips // points(access.vars)
    share = 0.25 if reuse > 1 else 1
    if lane in access.vars and points(access.vars) > 2 * access.detail.size:  # windows, which straddle cache lines
        share *= 1.25
    if plain == 1 or lane in work.reduced or has_partial(access):
        return plain * share
    if is_constant(access) or (is_invariant(access) and (reuse > 1 or is_small(access))):
        return share
    return min(plain * share, share + min(plain, 8) * 2 / reuse)


def _model(work: Work) -> Node | None:
    """The LOAD whose layout a new tensor should follow, if one runs along all its axes."""
    return largest_load([each for each in loads_in(work.roots) if each.vars >= set(work.parallel)])


def best_lane(work: Work, machine: Machine, is_invariant: IsInvariant) -> Node | None:
    """One of the reduced loops, if the lanes are to be merged at the end."""
    lanes, terms, others = most_lanes(work, machine), loads_in(work.updates), loads_in(work.firsts + work.values)
    step_cost, end_cost = max(cost(work.updates) - 1, 1), cost(work.values)

    def instructions(lane: Node) -> float:
        width = min(lanes, lane.size)
        share = ceil_div(lane.size, width) / lane.size
        step = step_cost + sum(_term_cost(each, lane, width, work, is_invariant) for each in terms)
        looping = step * share * points(work.reduced) if work.updates else 0
        if lane in work.reduced:
            return looping + _MERGE_COST + end_cost + len(others) + 1
        stores = sum(_store_cost(stride(each.operands[0], lane), width) for each in work.places)
        loads = sum(_access_cost(each, lane, width, work) for each in others)
        return looping + (end_cost + loads + (stores or 1)) * share

    candidates = outermost_first(work.parallel, work.places[0] if work.places else _model(work))[::-1]
    if work.reduced and merging_of(work) is not None:
        candidates += work.reduced[::-1]
    return min(candidates, key=instructions, default=None)


def best_order(work: Work, rank: int, machine: Machine, is_invariant: IsInvariant) -> list[int]:
    """The axes of a new tensor, outermost first. The work has no places yet, and its loops are the tensor's axes."""

    def axis_of(counter: Node) -> int:
        return int(counter.name[1:].partition(".")[0])

    work = max(pieces_of(without_divisions(work)), key=lambda piece: piece.trips)
    counters = outermost_first(work.parallel, _model(work))
    lane = best_lane(coalesced(work), machine, is_invariant) if work.updates else None
    if lane is not None and lane.name.startswith("a"):
        counters.append(lane)
    elif not work.updates and len(counters) > 1 and counters[-1].size <= NEAR and counters[-2].size >= machine.lanes:
        counters.insert(0, counters.pop())  # as for points in space: a plane for each coordinate fills the vectors
    last_places = {axis_of(each): at for at, each in enumerate(counters)}
    return sorted(range(rank), key=lambda axis: last_places.get(axis, -1))
