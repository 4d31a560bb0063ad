"""Runs neighbouring kernels a stripe at a time, so that what one writes is still in the cache when the next reads it.

The kernels of a softmax all go through their buffers row by row, and those of attention head by head. Such kernels get
one loop around them all, and a buffer that only they use shrinks to one stripe.

Threads share whole kernels instead. Results must not depend on their number, so stripes are given up where they would
change the order of a sum.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import Final, NamedTuple

from brogue.codegen.indices import bounds, stride, terms_of, total
from brogue.codegen.nodes import Buffer, Node, bytes_of, load, loads_in, new_scalar, points, var
from brogue.codegen.scheduling.depths import CHANGING
from brogue.codegen.scheduling.kernels import schedule
from brogue.codegen.scheduling.packing import Surroundings
from brogue.codegen.scheduling.siblings import buffers_in, with_siblings_joined
from brogue.codegen.scheduling.work import Work, outermost_first, without_divisions
from brogue.codegen.steps import Nodes, Step, kernels_in, repeated
from brogue.ir.types import I64

_STRIPE_BYTES: Final = 256 << 10
_LEAST_BYTES: Final = 8 << 10  # of a stripe
_CACHED_BYTES: Final = 768 << 10  # so few stay in the second cache anyway
_HUGE_BYTES: Final = 8 << 20
_MOST_SHARED: Final = 1 << 20
_LEAST_ROWS: Final = 32  # for a product
_SMALL_BYTES: Final = 16 << 10  # of an operand that each stripe may read, and pack, again


class _Member(NamedTuple):
    """`strides` has how far each trip of `counter` moves through each buffer; 0 unless trips keep apart."""

    work: Work
    counter: Node
    strides: dict[Buffer, int]
    shared_bytes: int  # of the operands that each stripe reads whole


class _InStripes:
    """The surroundings inside a loop over stripes, in which the buffers and scalars in `changing` change."""

    def __init__(self, outside: Surroundings, changing: set[Buffer | Node]) -> None:
        self.machine = outside.machine
        self.hoisted: list[Step] = []
        self._outside, self._changing = outside, changing

    def is_invariant(self, value: Node) -> bool:
        is_scratch = any(isinstance(each, Buffer) and each.depth == CHANGING for each in value.inputs)
        return not is_scratch and self._changing.isdisjoint(value.inputs)

    def hoist(self, value: Node, steps: list[Step]) -> None:
        if self._outside.is_invariant(value):
            self._outside.hoist(value, steps)
        else:
            self.hoisted += steps


class _Trial:
    """Surroundings that hold back what is hoisted, for steps that may be thrown away."""

    def __init__(self, outside: Surroundings) -> None:
        self.machine = outside.machine
        self.hoisted: list[tuple[Node, list[Step]]] = []
        self._outside = outside

    def is_invariant(self, value: Node) -> bool:
        return self._outside.is_invariant(value)

    def hoist(self, value: Node, steps: list[Step]) -> None:
        self.hoisted.append((value, steps))


def schedule_all(
    items: Sequence[Work | Step], kept: Collection[Buffer], around: Surroundings, outer: Nodes = ()
) -> list[Step]:
    """The buffers in `kept` are needed after these steps. `outer` has the counters of the stripes around them."""
    items = with_siblings_joined(items, kept)
    uses = Counter(buffer for each in items for buffer in buffers_in(each))
    steps: list[Step] = []
    at = 0
    while at < len(items):
        item, (group, rows) = items[at], _best_group(items, at, outer) if around.machine.threads == 1 else ([], 0)
        if rows:
            inside = Counter(buffer for each in group for buffer in each.strides)
            own = {buffer for buffer, count in inside.items() if count == uses[buffer] and buffer not in kept}
            steps += _striped_if_alike(group, rows, own, around, outer)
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
    whole = [points(each.vars) * bytes_of(each.type) for each in loads_in(work.updates) if counter not in each.vars]
    strides: dict[Buffer, int] = {}
    for access in loads_in(work.roots):
        step = stride(access.operands[0], counter) or 0
        span = bounds(total([(access.operands[0], 1), (counter, -step), *_outer_terms(access, outer)]))
        is_apart = span is not None and span[0] >= 0 and span[1] < step
        strides[access.detail] = step if is_apart and strides.get(access.detail, step) == step else 0
    return _Member(work, counter, strides, sum(whole))


def _outer_terms(access: Node, outer: Collection[Node]) -> list[tuple[Node, int]]:
    """What takes the start of an outer stripe off an offset. That start is the same in all accesses to a buffer."""
    return [(atom, -factor) for atom, factor in terms_of(access.operands[0])[0].items() if atom in outer]


def _best_group(items: Sequence[Work | Step], start: int, outer: Collection[Node]) -> tuple[list[_Member], int]:
    """With its rows for each stripe. A product reads its weights again for each, which pays only for huge results."""
    group = _group(items, start, outer)
    written = sum(points(each.work.parallel) * bytes_of(each.work.places[0].type) for each in group[:-1])
    plain = list(takewhile(lambda each: each.shared_bytes <= _SMALL_BYTES, group))
    if len(plain) < len(group) and written > _HUGE_BYTES:
        rows = _rows_per_stripe(group, _LEAST_ROWS)
        if 2 * rows > _LEAST_ROWS:
            return group, rows
    return plain, _rows_per_stripe(plain, 1)


def _group(items: Sequence[Work | Step], start: int, outer: Collection[Node]) -> list[_Member]:
    """Each trip of all members' counters keeps to one part of every buffer that any of them writes."""
    group: list[_Member] = []
    strides: dict[Buffer, int] = {}
    written: set[Buffer] = set()
    for at in range(start, min(start + 32, len(items))):
        new = _member(items[at], outer)
        if new is None or new.shared_bytes > _MOST_SHARED or (group and new.counter.size != group[0].counter.size):
            break
        written.update(each.detail for each in new.work.places)
        steps = {buffer: step if strides.get(buffer, step) == step else 0 for buffer, step in new.strides.items()}
        is_related = not group or any(step and buffer in strides for buffer, step in steps.items())
        if not is_related or any(not step and buffer in written for buffer, step in steps.items()):
            break
        strides.update(steps)
        group.append(new)
    return group


def _rows_per_stripe(group: Sequence[_Member], wanted: int) -> int:
    """Or 0, if stripes would not pay."""
    if len(group) < 2:
        return 0
    count, strides = group[0].counter.size, {buffer: step for each in group for buffer, step in each.strides.items()}
    row = sum(step * bytes_of(buffer.type) for buffer, step in strides.items())
    if row * count <= _CACHED_BYTES:
        return 0
    rows = next(each for each in range(max(_STRIPE_BYTES // row, wanted), 0, -1) if count % each == 0)
    return rows if rows < count and rows * row >= _LEAST_BYTES else 0


def _striped_if_alike(
    group: Sequence[_Member], rows: int, own: Collection[Buffer], around: Surroundings, outer: Nodes
) -> list[Step]:
    chosen, other = _Trial(around), _Trial(around)
    steps = _striped(group, rows, own, chosen, outer)
    if orders := _orders_of_sums(steps):
        whole = [step for each in group for step in schedule(each.work, other)]
        if _orders_of_sums(whole) != orders:
            steps, chosen = whole, other
    for value, hoisted in chosen.hoisted:
        around.hoist(value, hoisted)
    return steps


def _orders_of_sums(steps: Sequence[Step]) -> set[object]:
    """What decides the rounding of each reduction of floats: its loops, and how it is dealt among lanes and runs."""
    orders: set[object] = set()
    for kernel in kernels_in(steps):
        reduction = kernel.reduction
        if reduction and any(each.name in ("arith.addf", "arith.mulf") for each in reduction.sweeps[0].updates):
            sweeps = [(each.loops + each.unrolled, each.lane) for each in reduction.sweeps]
            orders.add((*sweeps, reduction.restarts))
    return orders


def _striped(
    group: Sequence[_Member], rows: int, own: Collection[Buffer], around: Surroundings, outer: Nodes
) -> list[Step]:
    stripe, works = new_scalar(I64), []
    written = {place.detail: each.strides[place.detail] for each in group for place in each.work.places}
    shrunk = {old: Buffer(old.type, step * rows, old.depth) for old, step in written.items() if old in own}
    for work, counter, *_ in group:
        row, moved = var(counter.name, rows), {}
        work = work.with_loops(counter, [row], total([(stripe, rows), (row, 1)]))
        for access in loads_in(work.roots):
            if access.detail in shrunk:
                offset = total([(access.operands[0], 1), *_outer_terms(access, [stripe])])
                moved[access] = load(shrunk[access.detail], offset)
        works.append(work.replaced(moved))
    kept = tuple(each for each in written if each not in own)
    around = _InStripes(around, {stripe, *written, *shrunk.values()})
    if rows == 1:  # the next axis may be cut too
        steps = schedule_all(works, kept, around, (*outer, stripe))
    else:
        steps = [step for work in works for step in schedule(work, around)]
    return [*around.hoisted, repeated(stripe, group[0].counter.size // rows, steps, kept)]
