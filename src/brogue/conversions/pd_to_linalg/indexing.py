"""Ops that read at indices which they get as data. A bad index is reported, and never leads outside its tensor."""

from __future__ import annotations

from collections.abc import Callable

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import compare, select
from brogue.conversions.pd_to_linalg.tensors import as_index, computed, each, loops, part, reduced, reshaped
from brogue.conversions.tensor_loops.loops import read
from brogue.conversions.tensor_loops.structured import counters, take_along
from brogue.dialects import arith, cf, pd, tensor
from brogue.ir.core import Operation, Value
from brogue.ir.types import I32, I64


def forbid(op: Operation, x: Value, is_bad: Callable[[Value], Value], message: str) -> None:
    """The call fails, with a message that names the op, if any element of `x` is bad."""
    found = reduced(x, range(x.type.rank), 0, lambda element, any: any | arith.ExtUI.build(is_bad(element), I32), I32)
    cf.Assert(compare("eq", tensor.Extract(found, []).result, 0), f"'{op.name}' op {message}")


@lowers("lookup_table_v2", computes=False)
def _lookup(op: pd.LookupTableV2, rows: Value, ids: Value) -> Value:
    count, shape = rows.type.shape[0], op.result.type.shape
    message = "got an id that is not the number of a row of its table"
    forbid(op, ids, lambda id: arith.CmpI("uge", as_index(id), count).result, message)

    def element(id: Value) -> Value:
        row = as_index(id)
        found = tensor.Extract(rows, [arith.MinUI(row, count - 1), counters(len(shape))[-1]]).result
        return found if op.padding_idx == -1 else select(compare("eq", row, op.padding_idx), 0, found)

    return computed(shape, rows.type.element_type, [(ids, loops(ids.type.rank))], element)


def _checked(op: Operation, index: Value, size: int) -> Value:
    """The same places, counted from the start and in range."""

    def from_start(number: Value) -> Value:
        place = as_index(number)
        return select(compare("lt", place, 0), place + size, place)

    message = f"got an index that is out of range for a size of {size}"
    forbid(op, index, lambda number: arith.CmpI("uge", from_start(number), size).result, message)
    return each(lambda number: arith.IndexCast.build(arith.MinUI(from_start(number), size - 1), I64), index, type=I64)


@lowers("gather", computes=False)
def _gather(op: pd.Gather, x: Value, index: Value) -> Value:
    shape, axis, rank = op.result.type.shape, op.axis, index.type.rank

    def element(place: Value) -> Value:
        indices = counters(len(shape))
        return read(x, [*indices[:axis], as_index(place), *indices[axis + rank :]])

    return computed(shape, x.type.element_type, [(_checked(op, index, x.type.shape[axis]), loops(rank, axis))], element)


@lowers("gather_nd", computes=False)
def _gather_nd(op: pd.GatherNd, x: Value, index: Value) -> Value:
    shape, (*rows, depth) = op.result.type.shape, index.type.shape
    columns = [reshaped(part(index, [0] * len(rows) + [at], [*rows, 1]), rows) for at in range(depth)]
    inputs = [(_checked(op, column, x.type.shape[at]), loops(len(rows))) for at, column in enumerate(columns)]

    def element(*places: Value) -> Value:
        return read(x, [*map(as_index, places), *counters(len(shape))[len(rows) :]])

    return computed(shape, x.type.element_type, inputs, element)


@lowers("take_along_axis", computes=False)
def _take_along_axis(op: pd.TakeAlongAxis, x: Value, index: Value) -> Value:
    return take_along(x, _checked(op, index, x.type.shape[op.axis]), op.axis)
