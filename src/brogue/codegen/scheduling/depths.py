"""Keeps a tile's walk along a long reduction within reach of the caches.

A walk with a great stride touches a new page at each step, and has lost each line by the time that the next tile wants
the rest of it. Such an operand is transposed first if it is used often. Otherwise the reduction is cut into chunks: all
tiles do one chunk before the next, and keep their running values in memory in between. What is read or written in
order, but for the jumps within a slab, is prefetched.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.codegen.indices import Substitution, bounds, flat, number, shifted, stride, total
from brogue.codegen.nodes import Buffer, Node, bytes_of, has_partial, is_constant, load, loads_in, points, var
from brogue.codegen.scheduling.merging import merging_of, partials
from brogue.codegen.scheduling.packing import LEAST_REUSE
from brogue.codegen.scheduling.work import Work, distance
from brogue.codegen.steps import Nodes

_REACH: Final = 1 << 20  # bytes that stay in the second cache
_FAR: Final = 1 << 10  # bytes of a stride that the prefetchers follow badly
_STREAMS: Final = 16  # rows that they follow at once
_CHUNK_BYTES: Final = 128 << 10
_LINE_BYTES: Final = 64
_MOST_PREFETCHES: Final = 40  # for one tile and one buffer
CHANGING: Final = 1 << 30  # a depth at which no loop takes a buffer for invariant


def scratch(like: Node, counters: Sequence[Node]) -> Node:
    """A LOAD from a new buffer, with an element for each trip of the loops."""
    return load(Buffer(like.type, points(counters), CHANGING), flat(counters, [each.size for each in counters]))


def _is_far(access: Node, work: Work) -> bool:
    step = min((distance(access, each) for each in work.reduced if each in access.vars), default=0)
    step *= bytes_of(access.type)
    is_plain = not is_constant(access) and access.operands[0].height < 2 and not has_partial(access)
    is_long = points(access.vars & set(work.reduced)) > 2 * _STREAMS
    return is_plain and is_long and step >= _FAR and points(access.vars) * bytes_of(access.type) > _REACH


def with_near_rows(work: Work, lane: Node, columns: int) -> tuple[Work, list[Work]]:
    """Also gives the copies to make first, of operands from which each panel of `columns` takes numbers."""
    places = {}
    for access in loads_in(work.updates) if lane.size > 2 * columns else ():
        if lane not in access.vars and _is_far(access, work) and points(access.vars) <= access.detail.size:
            places[access] = scratch(access, _loops_of(access, work))
    copies = [Work.of(_loops_of(access, work), [place], [access]) for access, place in places.items()]
    return work._replace(updates=tuple(map(Substitution(places), work.updates))), copies


def _loops_of(access: Node, work: Work) -> list[Node]:
    return [each for each in work.parallel + work.reduced if each in access.vars]


def chunk_length(work: Work, lane: Node, columns: int) -> int:
    """In trips of the outermost reduced loop; 0 if the reduction is best done whole."""
    depth, wanted = points(work.reduced), []
    for access in loads_in(work.updates):
        reuse, width = work.trips // points(access.vars), columns * bytes_of(access.type)
        if lane in access.vars and reuse >= LEAST_REUSE and depth * width > _REACH:
            wanted.append(_CHUNK_BYTES // width)
        elif lane in access.vars and reuse < LEAST_REUSE and lane.size > 2 * columns and _is_far(access, work):
            wanted.append(_STREAMS)
    if not wanted:
        return 0
    size = work.reduced[0].size
    length = max(min(wanted) * size // depth, 1)
    length = next((each for each in range(length, length // 2, -1) if size % each == 0), length)
    return length if 2 * length <= size else 0


def in_chunks(work: Work, length: int, running: Nodes) -> list[tuple[Work, Node]]:
    """Work that updates the `running` values, with the loop over its chunks, which is among its parallel ones."""
    merging, first = merging_of(work), work.reduced[0]
    if merging is not None and merging.is_in_any_order:  # each chunk has a total of its own, which is more accurate
        merged = tuple(map(Substitution(dict(zip(partials(work, 1), running, strict=True))), merging.merges))
        work = work._replace(firsts=merging.neutrals, places=running, values=merged)
    else:
        work = work._replace(firsts=running, places=running, values=tuple(partials(work)))
    found = []
    whole, rest = divmod(first.size, length)
    for count, size, start in ((whole, length, 0), (1, rest, whole * length)):
        if size:
            chunk, step = var("chunk", count), var(first.name, size)
            part = work.with_loops(first, [chunk, step], total([(chunk, size), (step, 1)], start))
            reduced = tuple(each for each in part.reduced if each is not chunk)
            found.append((part._replace(parallel=(chunk, *part.parallel), reduced=reduced), chunk))
    return found


def next_slabs(work: Work, loops: Nodes) -> Nodes:
    """What each tile should prefetch: its share of what the next trip of the outermost loop adds of each large buffer.

    Within a trip the tiles jump about, which hides from the processor that the buffer is read or written in order.
    """
    found: list[Node] = []
    for access in loads_in(work.updates + work.places) if len(loops) > 1 else ():
        offset, line = access.operands[0], _LINE_BYTES // bytes_of(access.type)
        step = stride(offset, loops[0]) or 0
        start = Substitution({each: number(0) for each in offset.vars if each is not loops[0]})(offset)
        span = bounds(total([(offset, 1), (start, -1)]))
        count = -(-step // (line * points(loops[1:])))
        if access.detail.bytes > _REACH and span is not None and 0 < count <= _MOST_PREFETCHES:
            if step <= 2 * span[1] and span[1] * bytes_of(access.type) <= _CHUNK_BYTES + _CHUNK_BYTES // 2:
                share = flat(loops[1:], [each.size for each in loops[1:]])
                first = total([(start, 1), (share, count * line)], span[1] + 1)
                found += [load(access.detail, shifted(first, at * line)) for at in range(count)]
    return tuple(found)
