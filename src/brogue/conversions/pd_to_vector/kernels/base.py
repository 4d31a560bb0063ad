"""What kernels share: reading and writing views a vector at a time, and storing a formula."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from brogue.conversions.pd_to_vector.code import ELEMENT_TYPES, Code, Index, Num, digits_of, least
from brogue.conversions.pd_to_vector.formulas import Apply, Formula, Produced, with_views
from brogue.conversions.pd_to_vector.functions import FUNCTIONS
from brogue.conversions.pd_to_vector.layouts import Buffer, View, Walk, step_of
from brogue.dialects import memref, vector
from brogue.ir.core import Block, Value
from brogue.ir.types import VectorType


class Machine(NamedTuple):
    """What the kernels are shaped for. The code is right on any CPU."""

    lanes: int = 8  # of f32 in a vector register
    registers: int = 16


class Kernel(Protocol):
    """A named tuple of views and numbers. Its items of work are independent, so threads may share them."""

    @property
    def items(self) -> int: ...

    def write(self, code: KernelCode, item: Index) -> None: ...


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


class KernelCode(Code):
    def __init__(self, entry: Block, memrefs: Mapping[Buffer, Value[Any]]) -> None:
        super().__init__(entry)
        self._memrefs = memrefs

    def _place(self, view: View, offset: Index) -> tuple[Value[Any], list[Value[Any]]]:
        return self._memrefs[view.buffer], [self.index(view.offset + offset)]

    def splat(self, number: float, dtype: Any, width: int) -> Num:
        return self.constant(number, VectorType([width], ELEMENT_TYPES[dtype]))

    def load_scalar(self, view: View, offset: Index) -> Num:
        return self.emit(memref.Load(*self._place(view, offset), result_types=[ELEMENT_TYPES[view.dtype]]))

    def load_vector(self, view: View, offset: Index, width: int) -> Num:
        type = VectorType([width], ELEMENT_TYPES[view.dtype])
        return self.emit(vector.Load(*self._place(view, offset), result_types=[type]))

    def store_scalar(self, value: Num, view: View, offset: Index) -> None:
        self.do(memref.Store(value.value, *self._place(view, offset)))

    def store_vector(self, value: Num, view: View, offset: Index) -> None:
        self.do(vector.Store(value.value, *self._place(view, offset)))

    def reader(self, view: View, walk: Walk, lanes: Lanes) -> Callable[[Index], Num]:
        """Loads these lanes of a walk, from whatever offset the walk starts at."""
        if not any(stride for _, stride in walk):
            return lambda base: self.load_scalar(view, base).spread(lanes.width)
        if _is_contiguous(walk, lanes):
            first = offset_of(walk, lanes.start)
            return lambda base: self.load_vector(view, first + base, lanes.width)
        offsets = [offset_of(walk, lanes.start + at) for at in range(lanes.width)]
        type = VectorType([lanes.width], ELEMENT_TYPES[view.dtype])
        return lambda base: self.emit(
            vector.FromElements([self.load_scalar(view, each + base).value for each in offsets], result_types=[type])
        )

    def writer(self, view: View, walk: Walk, lanes: Lanes) -> Callable[[Num, Index], None]:
        if _is_contiguous(walk, lanes):
            first = offset_of(walk, lanes.start)
            return lambda value, base: self.store_vector(value, view, first + base)
        offsets = [offset_of(walk, lanes.start + at) for at in range(lanes.width)]

        def scatter(value: Num, base: Index) -> None:
            for at, each in enumerate(offsets):
                self.store_scalar(value.lane(at), view, each + base)

        return scatter

    def evaluate(self, formula: Any, read: Callable[[View], Num], produced: Num | None = None) -> Any:
        match formula:
            case Apply(function, operands):
                return FUNCTIONS[function](*(self.evaluate(each, read, produced) for each in operands))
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


def store_tile(code: KernelCode, store: Store, rows: list[Row], lanes: Lanes, produced: list[Num | None]) -> None:
    """Finishes one vector of columns in each of the rows."""
    readers: dict[View, Callable[[Index], Num]] = {}
    shared: dict[View, Num] = {}

    def read(row: Row, view: View) -> Num:
        if view in shared:
            return shared[view]
        if view not in readers:
            readers[view] = code.reader(view, view.axes[-1], lanes)
        value = readers[view](row.offset(view))
        if not any(stride for walk in view.axes[:-1] for _, stride in walk):
            shared[view] = value  # a bias: LLVM would load it again after each store
        return value

    write = code.writer(store.target, store.target.axes[-1], lanes)
    for row, value in zip(rows, produced, strict=True):
        result = code.evaluate(store.formula, partial(read, row), value)
        write(result, row.offset(store.target))
