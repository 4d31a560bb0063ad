"""Ops that read at indices which they get as data. A bad index is reported, and never leads outside its tensor."""

from __future__ import annotations

from collections.abc import Callable

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import compare, select
from brogue.conversions.pd_to_linalg.tensors import computed, counters, loops, reduced
from brogue.dialects import arith, cf, pd, tensor
from brogue.ir.core import Operation, Value
from brogue.ir.types import I32, INDEX


def forbid(op: Operation, x: Value, is_bad: Callable[[Value], Value], message: str) -> None:
    """The call fails, with a message that names the op, if any element of `x` is bad."""
    found = reduced(x, range(x.type.rank), 0, lambda element, any: any | arith.ExtUI.build(is_bad(element), I32), I32)
    cf.Assert(compare("eq", tensor.Extract(found, []).result, 0), f"'{op.name}' op {message}")


def _as_index(number: Value) -> Value:
    return arith.IndexCast.build(number, INDEX).result


@lowers("lookup_table_v2", computes=False)
def _lookup(op: pd.LookupTableV2, rows: Value, ids: Value) -> Value:
    count, shape = rows.type.shape[0], op.result.type.shape
    message = "got an id that is not the number of a row of its table"
    forbid(op, ids, lambda id: arith.CmpI("uge", _as_index(id), count).result, message)

    def element(id: Value) -> Value:
        row = _as_index(id)
        found = tensor.Extract(rows, [arith.MinUI(row, count - 1), counters(len(shape))[-1]]).result
        return found if op.padding_idx == -1 else select(compare("eq", row, op.padding_idx), 0, found)

    return computed(shape, rows.type.element_type, [(ids, loops(ids.type.rank))], element)
