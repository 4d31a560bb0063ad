"""Sums and maxima of rows, and rows picked from a table."""

from __future__ import annotations

from math import inf, isqrt
from typing import Any, Final, NamedTuple

import numpy as np

from brogue.conversions.pd_to_vector.code import Index, Num
from brogue.conversions.pd_to_vector.formulas import Formula
from brogue.conversions.pd_to_vector.functions import FUNCTIONS
from brogue.conversions.pd_to_vector.kernels.base import KernelCode, Lanes, Row, Store, lanes_at, offset_of, store_tile
from brogue.conversions.pd_to_vector.layouts import View
from brogue.dialects import arith, vector
from brogue.ir.types import INDEX

_FLOAT_KINDS: Final = {"add": "add", "max": "maximumf", "min": "minimumf"}
_INTEGER_KINDS: Final = {"add": "add", "max": "maxsi", "min": "minsi"}
_LONGEST_RUN: Final = 256


class Reduce(NamedTuple):
    """The views of `terms` are [row, term], and those of `store` are [row, 1]."""

    function: str
    terms: Formula
    dtype: np.dtype[Any]
    length: int
    width: int
    store: Store

    @property
    def items(self) -> int:
        return self.store.target.shape[0]

    def write(self, code: KernelCode, item: Index) -> None:
        is_float = self.dtype.kind == "f"
        lowest, highest = (-inf, inf) if is_float else (np.iinfo(self.dtype).min, np.iinfo(self.dtype).max)
        neutral, combine = {"add": 0, "max": lowest, "min": highest}[self.function], FUNCTIONS[self.function]
        kind = (_FLOAT_KINDS if is_float else _INTEGER_KINDS)[self.function]

        def over(first: Index, vectors: int, width: int) -> Num:
            def add(at: Index, totals: list[Num]) -> list[Num]:
                lanes, row = Lanes(first + at * width, width, True), Row(item)
                term = code.evaluate(self.terms, lambda v: code.reader(v, v.axes[1], lanes)(row.offset(v)))
                return [combine(totals[0], term)]

            return code.fold(0, vectors, [code.splat(neutral, self.dtype, width)], add)[0]

        def in_runs(vectors: int) -> Num:
            """Each run has a total of its own, since one that has grown large rounds away much of each term."""
            run = isqrt(vectors)
            runs, spare = divmod(vectors, run)

            def add(at: Index, totals: list[Num]) -> list[Num]:
                return [totals[0] + over(at * (run * self.width), run, self.width)]

            return code.fold(0, runs, [over(runs * run * self.width, spare, self.width)], add)[0]

        whole, rest = divmod(self.length, self.width)
        is_long_sum = is_float and self.function == "add" and whole > _LONGEST_RUN
        lanes = in_runs(whole) if is_long_sum else over(0, whole, self.width)
        total = code.emit(vector.Reduction(kind, lanes.value, result_types=[lanes.type.element_type])).spread(1)
        if rest:
            total = combine(total, over(whole * self.width, rest, 1))
        store_tile(code, self.store, [Row(item)], Lanes(0, 1, True), [total])


class Lookup(NamedTuple):
    """`ids` has one axis, and `table` and `store` have two. An id outside the table sets `fault`."""

    ids: View
    table: View
    padding_id: int
    fault: View
    width: int
    store: Store

    @property
    def items(self) -> int:
        return self.ids.shape[0]

    def write(self, code: KernelCode, item: Index) -> None:
        rows, columns = self.table.shape
        wanted = code.load_scalar(self.ids, offset_of(self.ids.axes[0], item)).cast(arith.IndexCast, INDEX)
        row = wanted.at_least(0).at_most(rows - 1)
        with code.when(row.compare("ne", wanted)):
            code.store_vector(code.splat(1, self.fault.dtype, 1), self.fault, 0)
        with code.loop(0, columns, self.width) as column:
            lanes = lanes_at(column, self.width, columns)
            found = code.reader(self.table, self.table.axes[1], lanes)(offset_of(self.table.axes[0], row))
            if self.padding_id >= 0:
                found = row.compare("ne", self.padding_id).choose(found, 0)
            store_tile(code, self.store, [Row(item)], lanes, [found])
