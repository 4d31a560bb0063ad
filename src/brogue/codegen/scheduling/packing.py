"""Copies an operand of a reduction into the order in which the kernel reads it.

A constant is packed at compile time. What the loops around the kernel do not change is packed before them. Anything
else is packed just before it is used, a panel at a time if it is large, so that the copy is still in the cache.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple, Protocol

import numpy as np

from brogue.codegen.folding import can_fold, fold
from brogue.codegen.indices import Substitution, digits, divide, flat, number, shifted, stride
from brogue.codegen.nodes import (
    LOAD,
    Buffer,
    Node,
    bytes_of,
    has_partial,
    load,
    loads_in,
    new_scalar,
    points,
    reads_memory,
)
from brogue.codegen.options import Machine
from brogue.codegen.scheduling.lanes import IsInvariant, is_small
from brogue.codegen.scheduling.work import Work, largest_load
from brogue.codegen.steps import Nodes, Step
from brogue.ir.types import I64

LEAST_REUSE: Final = 32  # for a copy of what could be loaded as it is
_SECOND_CACHE: Final = 128 << 10  # bytes of an operand that stay there while all rows pass it
_FIRST_CACHE: Final = 16 << 10  # bytes that stay there however they lie


class Surroundings(Protocol):
    """The place in the program that a kernel is for."""

    machine: Machine

    def is_invariant(self, value: Node) -> bool:
        """Whether it is in a loop that does not change the value."""

    def hoist(self, value: Node, steps: list[Step]) -> None:
        """Puts the steps before the loops that do not change the value."""


class Tiling(NamedTuple):
    """The loops over tiles, outermost first, and those within one. `panel`, `vectors` and `lanes` were one loop."""

    loops: list[Node]
    unrolled: Nodes
    panel: Node
    vectors: Node
    lanes: Node
    sequential: int = 0  # so many of the loops must run in order

    @property
    def vector(self) -> Node | None:
        return self.lanes if self.lanes.size > 1 else None


class Packed(NamedTuple):
    """The loops that have left the `work` go around both it and the `copies`, and `trip` counts them."""

    work: Work
    copies: list[Work]
    hoisted: list[tuple[Node, Work]]
    trip: Node


class Pack(NamedTuple):
    """`value`, for each trip of `counters`, in row-major order."""

    value: Node
    counters: list[Node]

    def place(self) -> Node:
        """In a new buffer, which is filled if the value is a constant."""
        contents = np.ascontiguousarray(fold(self.value, self.counters)).reshape(-1) if can_fold(self.value) else None
        buffer = Buffer(self.value.type, points(self.counters), -1, contents)
        return load(buffer, flat(self.counters, [each.size for each in self.counters]))


def ordered_for_cache(work: Work, loops: list[Node], panel: Node, lanes: Node) -> list[Node]:
    """The operand that is read in vectors stays in the cache, whole or a panel at a time, while the rows pass it."""
    shared = largest_load([each for each in loads_in(work.updates) if lanes in each.vars])
    if shared is None or panel not in loops:
        return sorted(loops, key=lambda each: shared is not None and each not in shared.vars)
    batches = [each for each in loops if each in shared.vars and each is not panel]
    rows = [each for each in loops if each not in shared.vars and each is not panel]
    if points(shared.vars - set(batches)) * bytes_of(shared.type) <= _SECOND_CACHE:
        return [*batches, *rows, panel]
    return [*batches, panel, *rows]


def with_packed_operands(work: Work, tiling: Tiling, around: Surroundings) -> Packed:
    packs = _packs(
        work, tiling.lanes, [*tiling.loops, *work.reduced, *tiling.unrolled, tiling.lanes], around.is_invariant
    )
    late = [each for each in packs if not can_fold(each.value) and not around.is_invariant(each.value)]
    outer = tiling.loops[: tiling.sequential]
    for counter in tiling.loops[tiling.sequential :]:
        size = sum(points(set(pack.counters) - set(outer)) * bytes_of(pack.value.type) for pack in late)
        if size <= _SECOND_CACHE or any(counter not in pack.counters for pack in late):
            break
        outer.append(counter)
    trip, sizes = new_scalar(I64), [each.size for each in outer]
    now, following = (dict(zip(outer, digits(shifted(trip, by), sizes), strict=True)) for by in (0, 1))
    places, copies, hoisted, ahead = {}, [], [], []
    for pack in packs:
        counters = [each for each in pack.counters if pack not in late or each not in outer]
        places[pack.value] = place = Pack(pack.value, counters).place()
        if pack in late:
            copies.append(Work.of(counters, [place], [Substitution(now)(pack.value)]))
            ahead += _ahead(loads_in([pack.value])[0], following, work, tiling) if outer else []
        elif place.detail.contents is None:
            hoisted.append((pack.value, Work.of(counters, [place], [pack.value])))
        elif place.detail.bytes > _SECOND_CACHE and tiling.panel in counters:
            ahead += _ahead(place, {tiling.panel: shifted(tiling.panel, 1)}, work, tiling)
    parallel = tuple(each for each in work.parallel if each not in outer)
    work = work._replace(parallel=parallel, updates=tuple(map(Substitution(places), work.updates)), ahead=tuple(ahead))
    return Packed(work.replaced(now), copies, hoisted, trip)


def _ahead(access: Node, following: Mapping[Node, Node], work: Work, tiling: Tiling) -> list[Node]:
    """While the rows pass one panel, each step fetches a line of the next. Each row fetches for one of the vectors."""
    rows = [each for each in tiling.loops[tiling.sequential :] if each not in access.vars]
    if not rows or not work.reduced or reads_memory(access.operands[0]):
        return []
    which = divide(flat(rows, [each.size for each in rows]), tiling.vectors.size)[1]
    is_across = stride(access.operands[0], tiling.lanes) != 1
    lane = divide(work.reduced[-1], tiling.lanes.size)[1] if is_across else number(0)
    inside = {**dict.fromkeys(tiling.unrolled, number(0)), tiling.vectors: which, tiling.lanes: lane}
    return [Substitution({**following, **inside})(access)]


def _packs(work: Work, lane: Node, order: Sequence[Node], is_invariant: IsInvariant) -> list[Pack]:
    """`order` has all the loops of the tiled work, outermost first."""
    found: dict[Node, Pack] = {}
    seen: set[Node] = set()

    def visit(each: Node) -> None:
        if each in seen or lane not in each.vars or not reads_memory(each):
            return
        seen.add(each)
        pack = Pack(each, [counter for counter in order if counter in each.vars])
        if not has_partial(each) and _is_worthwhile(pack, work, lane, is_invariant):
            found[each] = pack
        elif each.kind != LOAD:
            for operand in each.operands:
                visit(operand)

    for update in work.updates:
        visit(update)
    return list(found.values())


def _is_worthwhile(pack: Pack, work: Work, lane: Node, is_invariant: IsInvariant) -> bool:
    value, count, loads = pack.value, points(pack.counters), loads_in([pack.value])
    reuse = work.trips // count
    is_scattered = any(stride(each.operands[0], lane) not in (0, 1) for each in loads)
    if count > 2 * max(each.detail.size for each in loads):  # windows that overlap
        return is_scattered and reuse > 1
    if can_fold(value) or (is_invariant(value) and len(loads) == 1 and (reuse > 1 or is_small(loads[0]))):
        return True
    if is_scattered:
        return reuse > 1
    is_in_order = loads[0].operands[0] is flat(pack.counters, [each.size for each in pack.counters])
    is_aligned = loads[0].detail.depth >= 0
    return reuse >= LEAST_REUSE and not (is_aligned and (is_in_order or loads[0].detail.bytes <= _FIRST_CACHE))
