"""Runs neighbouring kernels a stripe at a time, so that what one writes is still in the cache when the next reads it.

The kernels of a softmax all go through their buffers row by row, and those of attention head by head. Such kernels get
one loop around them all, and a buffer that only they use shrinks to one stripe.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Final, NamedTuple

from brogue.codegen.indices import bounds, stride, terms_of, total
from brogue.codegen.nodes import Buffer, Node, bytes_of, load, loads_in, new_scalar, var
from brogue.codegen.scheduling.kernels import schedule
from brogue.codegen.scheduling.packing import Surroundings
from brogue.codegen.scheduling.siblings import buffers_in, with_siblings_joined
from brogue.codegen.scheduling.work import Work, outermost_first, without_divisions
from brogue.codegen.steps import Control, Nodes, Step, repeated
from brogue.ir.types import I64

_STRIPE_BYTES: Final = 256 << 10
_LEAST_BYTES: Final = 8 << 10  # of a stripe
_CACHED_BYTES: Final = 768 << 10  # so few stay in the second cache anyway
_SMALL_BYTES: Final = 16 << 10  # of an operand that each stripe may read, and pack, again


class _Member(NamedTuple):
    """`strides` has how far each trip of `counter` moves through each buffer; 0 unless trips keep apart."""

    work: Work
    counter: Node
    strides: dict[Buffer, int]


def schedule_all(
    items: Sequence[Work | Step], kept: Collection[Buffer], around: Surroundings, outer: Nodes = ()
) -> list[Step]:
    """The buffers in `kept` are needed after these steps. `outer` has the counters of the stripes around them."""
    items = with_siblings_joined(items, kept)
    uses = Counter(buffer for each in items for buffer in buffers_in(each))
    steps: list[Step] = []
    at = 0
    while at < len(items):
        item, group = items[at], _group(items, at, outer) if around.machine.threads == 1 else []
        if rows := _rows_per_stripe(group):
            inside = Counter(buffer for each in group for buffer in each.strides)
            own = {buffer for buffer, count in inside.items() if count == uses[buffer] and buffer not in kept}
            steps.append(_striped(group, rows, own, around, outer))
            at += len(group)
        else:
            steps += schedule(item, around) if isinstance(item, Work) else [item]
            at += 1
    return steps


def _member(item: Work | Step, outer: Collection[Node]) -> _Member | None:
    if not isinstance(item, Work) or not item.parallel:
        return None
    work = without_divisions(item)
    counter = outermost_first(work.parallel, work.places[0])[0]
    if any(counter not in each.vars and each.detail.bytes > _SMALL_BYTES for each in loads_in(work.updates)):
        return None
    strides: dict[Buffer, int] = {}
    for access in loads_in(work.roots):
        step = stride(access.operands[0], counter) or 0
        span = bounds(total([(access.operands[0], 1), (counter, -step), *_outer_terms(access, outer)]))
        is_apart = span is not None and span[0] >= 0 and span[1] < step
        strides[access.detail] = step if is_apart and strides.get(access.detail, step) == step else 0
    return _Member(work, counter, strides)


def _outer_terms(access: Node, outer: Collection[Node]) -> list[tuple[Node, int]]:
    """What takes the start of an outer stripe off an offset. That start is the same in all accesses to a buffer."""
    return [(atom, -factor) for atom, factor in terms_of(access.operands[0])[0].items() if atom in outer]


def _group(items: Sequence[Work | Step], start: int, outer: Collection[Node]) -> list[_Member]:
    """Each trip of all members' counters keeps to one part of every buffer that any of them writes."""
    group: list[_Member] = []
    strides: dict[Buffer, int] = {}
    written: set[Buffer] = set()
    for at in range(start, min(start + 32, len(items))):
        new = _member(items[at], outer)
        if new is None or (group and new.counter.size != group[0].counter.size):
            break
        written.update(each.detail for each in new.work.places)
        steps = {buffer: step if strides.get(buffer, step) == step else 0 for buffer, step in new.strides.items()}
        is_related = not group or any(step and buffer in strides for buffer, step in steps.items())
        if not is_related or any(not step and buffer in written for buffer, step in steps.items()):
            break
        strides.update(steps)
        group.append(new)
    return group


def _rows_per_stripe(group: Sequence[_Member]) -> int:
    """Or 0, if stripes would not pay."""
    if len(group) < 2:
        return 0
    count, strides = group[0].counter.size, {buffer: step for each in group for buffer, step in each.strides.items()}
    row = sum(step * bytes_of(buffer.type) for buffer, step in strides.items())
    if row * count <= _CACHED_BYTES:
        return 0
    rows = next(each for each in range(max(_STRIPE_BYTES // row, 1), 0, -1) if count % each == 0)
    return rows if rows * row >= _LEAST_BYTES else 0


def _striped(
    group: Sequence[_Member], rows: int, own: Collection[Buffer], around: Surroundings, outer: Nodes
) -> Control:
    stripe, works = new_scalar(I64), []
    written = {place.detail: each.strides[place.detail] for each in group for place in each.work.places}
    shrunk = {old: Buffer(old.type, step * rows, old.depth) for old, step in written.items() if old in own}
    for work, counter, _ in group:
        row, moved = var(counter.name, rows), {}
        work = work.with_loops(counter, [row], total([(stripe, rows), (row, 1)]))
        for access in loads_in(work.roots):
            if access.detail in shrunk:
                offset = total([(access.operands[0], 1), *_outer_terms(access, [stripe])])
                moved[access] = load(shrunk[access.detail], offset)
        works.append(work.replaced(moved))
    kept = tuple(each for each in written if each not in own)
    if rows == 1:  # the next axis may be cut too
        steps = schedule_all(works, kept, around, (*outer, stripe))
    else:
        steps = [step for work in works for step in schedule(work, around)]
    return repeated(stripe, group[0].counter.size // rows, steps, kept)
