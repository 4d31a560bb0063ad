"""What kernels share: reading and writing views a vector at a time, and storing a formula."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from brogue.conversions.pd_to_vector.arithmetic import (
    digits_of,
    least,
    spread,
)
from brogue.conversions.pd_to_vector.formulas import Apply, Formula, Produced, with_views
from brogue.conversions.pd_to_vector.functions import FUNCTIONS
from brogue.conversions.pd_to_vector.layouts import Buffer, View, Walk, step_of
from brogue.dialects import memref, vector
from brogue.interfaces.index_lists import Index
from brogue.ir.core import Value
from brogue.ir.operands import as_value

Memrefs = Mapping[Buffer, Value]
"""The argument of a kernel's function for each of its buffers."""


class Machine(NamedTuple):
    """What the kernels are shaped for. The code is right on any CPU."""

    lanes: int = 8  # of f32 in a vector register
    registers: int = 16


class Kernel(Protocol):
    """A named tuple of views and numbers. Its items of work are independent, so threads may share them."""

    @property
    def items(self) -> int: ...

    def write(self, memrefs: Memrefs, item: Index) -> None: ...


def ceil_div(count: int, size: int) -> int:
    return -(-count // size)


class Lanes(NamedTuple):
    """Neighbouring indices along one axis. If `is_aligned`, the first is a multiple of their number."""

    start: Index
    width: int
    is_aligned: bool


def kept_inside(start: Index, count: int, size: int, step: int = 0) -> Index:
    """What would pass the end of an axis is moved back to overlap its neighbour, so that no mask is needed.

    The loop over the axis takes `step` indices at a time, by default `count`.
    """
    return least(start, size - count) if size % (step or count) else start


def lanes_at(start: Index, width: int, size: int, origin: Index = 0, step: int = 0) -> Lanes:
    return Lanes(origin + kept_inside(start, width, size, step), width, size % width == 0)


def offset_of(walk: Walk, index: Index) -> Index:
    digits = digits_of(index, [size for size, _ in walk])
    return sum((digit * stride for digit, (_, stride) in zip(digits, walk, strict=True) if stride), 0)


class Store(NamedTuple):
    """The end of a kernel: the value of a formula goes to the target. All of its views have one shape."""

    target: View
    formula: Formula

    def grouped(self, *groups: Sequence[int]) -> Store:
        return Store(self.target.grouped(*groups), with_views(self.formula, lambda view: view.grouped(*groups)))


def load_scalar(memrefs: Memrefs, view: View, offset: Index) -> Value:
    return memref.Load(memrefs[view.buffer], [view.offset + offset]).result


def load_vector(memrefs: Memrefs, view: View, offset: Index, width: int) -> Value:
    return vector.Load.build(memrefs[view.buffer], [view.offset + offset], [width]).result


def store_vector(memrefs: Memrefs, value: Value, view: View, offset: Index) -> None:
    vector.Store(value, memrefs[view.buffer], [view.offset + offset])


def reader(memrefs: Memrefs, view: View, walk: Walk, lanes: Lanes) -> Callable[[Index], Value]:
    """Loads these lanes of a walk, from whatever offset the walk starts at."""
    if not any(stride for _, stride in walk):
        return lambda base: spread(load_scalar(memrefs, view, base), lanes.width)
    if _is_contiguous(walk, lanes):
        first = offset_of(walk, lanes.start)
        return lambda base: load_vector(memrefs, view, first + base, lanes.width)
    offsets = [offset_of(walk, lanes.start + at) for at in range(lanes.width)]
    return lambda base: vector.FromElements.build([load_scalar(memrefs, view, each + base) for each in offsets]).result


def writer(memrefs: Memrefs, view: View, walk: Walk, lanes: Lanes) -> Callable[[Value, Index], None]:
    if _is_contiguous(walk, lanes):
        first = offset_of(walk, lanes.start)
        return lambda value, base: store_vector(memrefs, value, view, first + base)
    offsets = [offset_of(walk, lanes.start + at) for at in range(lanes.width)]

    def scatter(value: Value, base: Index) -> None:
        for at, each in enumerate(offsets):
            memref.Store(vector.Extract.build(value, [at]), memrefs[view.buffer], [view.offset + (each + base)])

    return scatter


def evaluate(formula: object, read: Callable[[View], Value], produced: Value | None = None) -> Any:
    match formula:
        case Apply(function, operands):
            return as_value(FUNCTIONS[function](*(evaluate(each, read, produced) for each in operands)))
        case Produced():
            return produced
    return read(formula) if isinstance(formula, View) else formula


def _is_contiguous(walk: Walk, lanes: Lanes) -> bool:
    if lanes.width == 1:
        return True
    return step_of(walk) == 1 and (len(walk) == 1 or (lanes.is_aligned and walk[-1][0] % lanes.width == 0))


class Row:
    """An index along each axis but the last. It works out each offset once, so keep it to one block."""

    def __init__(self, *indices: Index) -> None:
        self._indices = indices
        self._offsets: dict[tuple[Walk, ...], Index] = {}

    def offset(self, view: View) -> Index:
        walks = view.axes[:-1]
        if walks not in self._offsets:
            self._offsets[walks] = sum(map(offset_of, walks, self._indices), 0)
        return self._offsets[walks]


def store_tile(memrefs: Memrefs, store: Store, rows: list[Row], lanes: Lanes, produced: list[Value | None]) -> None:
    """Finishes one vector of columns in each of the rows."""
    readers: dict[View, Callable[[Index], Value]] = {}
    shared: dict[View, Value] = {}

    def read(row: Row, view: View) -> Value:
        if view in shared:
            return shared[view]
        if view not in readers:
            readers[view] = reader(memrefs, view, view.axes[-1], lanes)
        value = readers[view](row.offset(view))
        if not any(stride for walk in view.axes[:-1] for _, stride in walk):
            shared[view] = value  # a bias: LLVM would load it again after each store
        return value

    write = writer(memrefs, store.target, store.target.axes[-1], lanes)
    for row, value in zip(rows, produced, strict=True):
        result = evaluate(store.formula, partial(read, row), value)
        write(result, row.offset(store.target))
