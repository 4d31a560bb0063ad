"""Writes the loops of a kernel. The trips of a tile are unrolled by substitution, so they share what they can."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import product
from typing import Final

from brogue.codegen.indices import Substitution, flat, number, stride
from brogue.codegen.nodes import PARTIAL, Node, cost, has_partial, loads_in, node, points
from brogue.codegen.scheduling.lanes import NEAR
from brogue.codegen.steps import Kernel, Nodes, Reduction, Sweep
from brogue.codegen.writing import accesses
from brogue.codegen.writing.accesses import width_of
from brogue.codegen.writing.values import Values
from brogue.dialects import llvm, scf, vector
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.types import I64

_UNROLLED_ENDING: Final = 160  # instructions; a longer one is a loop over the tile

Point = dict[Node, Node]
State = list[list[Value]]
"""The running values of a reduction, for each point of a tile."""


def _points(counters: Sequence[Node]) -> list[Point]:
    trips = product(*(range(each.size) for each in counters))
    return [dict(zip(counters, map(number, trip), strict=True)) for trip in trips]


def counting(count: int, carried: Sequence[Value] = ()) -> scf.For:
    return scf.For.build(as_value(0, I64), as_value(count, I64), as_value(1, I64), carried)


@contextmanager
def _loops(counters: Sequence[Node], values: Values) -> Iterator[Values]:
    with ExitStack() as stack:
        yield values.inner({each: stack.enter_context(counting(each.size))[0] for each in counters})


def _bound(roots: Nodes, point: Point, running: Sequence[Value], values: Values) -> list[Node]:
    """The nodes at one point, with these values for their PARTIALs."""
    replacements = dict(point)
    for at, value in enumerate(running):
        type = getattr(value.type, "element_type", value.type)
        replacements[node(PARTIAL, type, at)] = own = node(PARTIAL, type, value)
        values.known[own] = value
    return list(map(Substitution(replacements), roots))


def _merged(reduction: Reduction, left: Sequence[Value], right: Sequence[Value], values: Values) -> list[Value]:
    return [values[each] for each in _bound(reduction.merges, {}, [*left, *right], values)]


def _folded(counters: Nodes, state: State, values: Values, body: Callable[[State, Values], State]) -> State:
    if not counters:
        return body(state, values)
    count = len(state[0])

    def grouped(flat_state: Sequence[Value]) -> State:
        return [list(flat_state[at : at + count]) for at in range(0, len(flat_state), count)]

    loop = counting(counters[0].size, [value for each in state for value in each])
    with loop as (counter, *carried):
        updated = _folded(counters[1:], grouped(carried), values.inner({counters[0]: counter}), body)
        scf.Yield([value for each in updated for value in each])
    return grouped(loop.results)


def _at_points(roots: Nodes, tile: list[Point], values: Values) -> State:
    return [[values.vector(each) for each in map(Substitution(point), roots)] for point in tile]


def _swept(reduction: Reduction, sweep: Sweep, tile: list[Point], taps: Nodes, state: State, values: Values) -> State:
    def update(state: State, values: Values) -> State:
        for access in sweep.ahead:
            accesses.prefetch(values.pointer(access.detail, access.operands[0]))
        for tap in _points(taps):
            nodes = [_bound(sweep.updates, point | tap, each, values) for point, each in zip(tile, state, strict=True)]
            state = [[values.update(each) for each in updates] for updates in nodes]
        return state

    def add_run(state: State, values: Values) -> State:
        run = _folded(sweep.loops[1:], _at_points(reduction.neutrals, tile, values), values, update)
        return [_merged(reduction, *pair, values) for pair in zip(state, run, strict=True)]

    if reduction.restarts and len(sweep.loops) > 1:
        return _folded(sweep.loops[:1], state, values, add_run)
    return _folded(sweep.loops, state, values, update)


def _reduced_in_lanes(reduction: Reduction, tile: list[Point], values: Values) -> State:
    """Each sweep fills vectors of its own. All are merged into one vector, and then its halves into one number."""
    width = 1 << (max(sweep.lane.size for sweep in reduction.sweeps if sweep.lane) - 1).bit_length()
    totals: State = [[] for _ in tile]
    for sweep in reduction.sweeps:
        assert sweep.lane is not None
        inner = values.inner({}, sweep.lane if sweep.lane.size > 1 else None)
        parts = _points(sweep.unrolled)
        wide_tile = [point | part for point in tile for part in parts]
        starts = _at_points(reduction.neutrals, wide_tile, inner)
        for at, ends in enumerate(_swept(reduction, sweep, wide_tile, (), starts, inner)):
            ends = [_widened(*pair, width) for pair in zip(ends, starts[at], strict=True)]
            so_far = totals[at // len(parts)]
            so_far[:] = _merged(reduction, so_far, ends, values) if so_far else ends
    results = []
    for total, firsts in zip(totals, _at_points(reduction.firsts, tile, values), strict=True):
        for half in (width >> shift for shift in range(1, width.bit_length())):
            low, high = ([accesses.shuffle(each, each, range(at, at + half)) for each in total] for at in (0, half))
            total = _merged(reduction, low, high, values)
        results.append(_merged(reduction, firsts, [vector.Extract.build(each, [0]).result for each in total], values))
    return results


def _widened(value: Value, neutral: Value, width: int) -> Value:
    if width_of(value) is None:
        value, neutral = accesses.spread(value, 1), accesses.spread(neutral, 1)
    count = width_of(value) or 1
    return value if count == width else accesses.shuffle(value, neutral, [min(at, count) for at in range(width)])


def _transpose_loads(kernel: Kernel, tile: list[Point], values: Values) -> None:
    if len(kernel.tile) != 1 or values.width is None or values.width & (values.width - 1):
        return
    (row,) = kernel.tile
    for access in loads_in(kernel.values) if values.width % row.size == 0 else ():
        step = values.step_of(access)
        if step is not None and abs(step) > NEAR and stride(access.operands[0], row) == 1 and not has_partial(access):
            rows = [Substitution(point)(access) for point in tile]
            loaded = accesses.load_transposed(values.first_lane(rows[0]), access.type, values.width, step, row.size)
            values.known.update(zip(rows, loaded, strict=True))


def _finish(kernel: Kernel, point: Point, results: Sequence[Value], values: Values) -> None:
    stored = [values.vector(each) for each in _bound(kernel.values, point, results, values)]
    for place, value in zip(map(Substitution(point), kernel.places), stored, strict=True):
        values.store(place, value)


def write_kernel(kernel: Kernel, values: Values) -> None:
    """`values` knows the kernel's buffers and scalars."""
    values, tile, reduction = values.inner({}, kernel.lane), _points(kernel.tile), kernel.reduction
    ending = cost(kernel.values) + len(loads_in(kernel.values))
    spills = []
    if reduction is not None and len(tile) > 1 and len(tile) * ending > _UNROLLED_ENDING:
        count = as_value(points(kernel.tile) * (values.width or 1), I64)
        spills = [
            llvm.Alloca.build(count, accesses.in_memory(each.type), alignment=64).result for each in reduction.firsts
        ]
    with _loops(kernel.loops, values) as values:
        for access in kernel.ahead:
            accesses.prefetch(values.pointer(access.detail, access.operands[0]))
        if reduction is None:
            state: State = [[] for _ in tile]
            _transpose_loads(kernel, tile, values)
        elif reduction.sweeps[0].lane is not None:
            state = _reduced_in_lanes(reduction, tile, values)
        else:
            state = _at_points(reduction.firsts, tile, values)
            for sweep in reduction.sweeps:
                state = _swept(reduction, sweep, tile, sweep.unrolled, state, values)
        if reduction is not None and spills:
            _finish_from_stack(kernel, reduction, state, spills, values)
        else:
            for point, results in zip(tile, state, strict=True):
                _finish(kernel, point, results, values)


def _finish_from_stack(kernel: Kernel, reduction: Reduction, state: State, spills: list[Value], values: Values) -> None:
    types, width = [each.type for each in reduction.firsts], values.width
    for at, results in enumerate(state):
        for spill, type, value in zip(spills, types, results, strict=True):
            accesses.store(value, accesses.advance(spill, type, at * (width or 1)))
    with _loops(kernel.tile, values) as inner:
        offset = inner[flat(kernel.tile, [each.size for each in kernel.tile])] * (width or 1)
        pointers = [accesses.advance(spill, type, offset) for spill, type in zip(spills, types, strict=True)]
        _finish(kernel, {}, [accesses.load(*pair, width) for pair in zip(pointers, types, strict=True)], inner)
