"""Sums and maxima of rows, and rows picked from a table."""

from __future__ import annotations

from math import inf, isqrt
from typing import Any, Final, NamedTuple

import numpy as np

from brogue.conversions.pd_to_vector.arithmetic import (
    clamp,
    splat,
    spread,
)
from brogue.conversions.pd_to_vector.control import fold, loop
from brogue.conversions.pd_to_vector.formulas import Formula
from brogue.conversions.pd_to_vector.functions import FUNCTIONS
from brogue.conversions.pd_to_vector.kernels.base import (
    Lanes,
    Memrefs,
    Row,
    Store,
    evaluate,
    lanes_at,
    load_scalar,
    offset_of,
    reader,
    store_tile,
    store_vector,
)
from brogue.conversions.pd_to_vector.layouts import View
from brogue.dialects import arith, scf, vector
from brogue.interfaces.index_lists import Index
from brogue.ir.core import Value
from brogue.ir.operands import as_value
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

    def write(self, memrefs: Memrefs, item: Index) -> None:
        is_float = self.dtype.kind == "f"
        lowest, highest = (-inf, inf) if is_float else (np.iinfo(self.dtype).min, np.iinfo(self.dtype).max)
        neutral, combine = {"add": 0, "max": lowest, "min": highest}[self.function], FUNCTIONS[self.function]
        kind = (_FLOAT_KINDS if is_float else _INTEGER_KINDS)[self.function]

        def over(first: Index, vectors: int, width: int) -> Value:
            def add(at: Index, totals: list[Value]) -> list[Value]:
                lanes, row = Lanes(first + at * width, width, True), Row(item)
                term = evaluate(self.terms, lambda v: reader(memrefs, v, v.axes[1], lanes)(row.offset(v)))
                return [as_value(combine(totals[0], term))]

            return fold(0, vectors, [splat(neutral, self.dtype, width)], add)[0]

        def in_runs(vectors: int) -> Value:
            """Each run has a total of its own, since one that has grown large rounds away much of each term."""
            run = isqrt(vectors)
            runs, spare = divmod(vectors, run)

            def add(at: Index, totals: list[Value]) -> list[Value]:
                return [totals[0] + over(at * (run * self.width), run, self.width)]

            return fold(0, runs, [over(runs * run * self.width, spare, self.width)], add)[0]

        whole, rest = divmod(self.length, self.width)
        is_long_sum = is_float and self.function == "add" and whole > _LONGEST_RUN
        lanes = in_runs(whole) if is_long_sum else over(0, whole, self.width)
        total = spread(vector.Reduction.build(kind, lanes).result, 1)
        if rest:
            total = as_value(combine(total, over(whole * self.width, rest, 1)))
        store_tile(memrefs, self.store, [Row(item)], Lanes(0, 1, True), [total])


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

    def write(self, memrefs: Memrefs, item: Index) -> None:
        rows, columns = self.table.shape
        wanted = arith.IndexCast.build(load_scalar(memrefs, self.ids, offset_of(self.ids.axes[0], item)), INDEX).out
        row = clamp(wanted, 0, rows - 1)
        with scf.If.build(arith.CmpI("ne", row, wanted)):
            store_vector(memrefs, splat(1, self.fault.dtype, 1), self.fault, 0)
        with loop(0, columns, self.width) as column:
            lanes = lanes_at(column, self.width, columns)
            found = reader(memrefs, self.table, self.table.axes[1], lanes)(offset_of(self.table.axes[0], row))
            if self.padding_id >= 0:
                found = arith.Select(arith.CmpI("ne", row, self.padding_id), found, 0).result
            store_tile(memrefs, self.store, [Row(item)], lanes, [found])
