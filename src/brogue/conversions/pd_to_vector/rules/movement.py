"""Ops that compute nothing. Most give another view of the same buffer."""

from __future__ import annotations

import numpy as np

from brogue.conversions.pd_to_vector.kernels.reductions import Lookup
from brogue.conversions.pd_to_vector.layouts import weight
from brogue.conversions.pd_to_vector.planner import FLOAT, Pending, Planner, Tensor, dtype_for, is_image, lowers
from brogue.dialects import pd
from brogue.dialects.pd.constants import array_of


@lowers("feed", "fetch")
def _port(op: pd.Feed | pd.Fetch, planner: Planner) -> Tensor:
    return planner.tensors[op.x]


@lowers("constant")
def _constant(op: pd.Constant, planner: Planner) -> Tensor:
    array = array_of(op.result)
    if array is None:
        raise op.error("cannot be compiled: its elements were left out of the file")
    return weight(np.asarray(array, order="C"))


@lowers("reshape2")
def _reshape(op: pd.Reshape2, planner: Planner) -> Tensor:
    return planner.reshaped(planner.view(op.x), op.result.type.shape)


@lowers("transpose2")
def _transpose(op: pd.Transpose2, planner: Planner) -> Tensor:
    return planner.view(op.x).transposed(op.axis)


@lowers("expand_v2")
def _expand(op: pd.ExpandV2, planner: Planner) -> Tensor:
    return planner.view(op.x).broadcast(op.result.type.shape)


@lowers("slice")
def _slice(op: pd.Slice, planner: Planner) -> Tensor:
    view = planner.view(op.x)
    for axis, start in zip(op.axes, op.starts or (), strict=True):
        count = op.result.type.shape[axis]
        part = view.sliced(axis, start, count) or planner.copy(view).sliced(axis, start, count)
        assert part is not None
        view = part
    return view


@lowers("concat")
def _concatenate(op: pd.Concat, planner: Planner) -> Tensor:
    """A part that is not stored yet is computed in its place."""
    parts, start = [planner.tensors[each] for each in op.inputs], 0
    whole = planner.room_for(op.result, dtype_for(op.result, op), any(map(is_image, parts)), may_block=False)
    for part in parts:
        place = whole.sliced(op.axis, start, part.shape[op.axis])
        assert place is not None
        planner.store(part, place)
        start += part.shape[op.axis]
    planner.clear_halo(whole)
    return whole


@lowers("lookup_table_v2")
def _lookup(op: pd.LookupTableV2, planner: Planner) -> Tensor:
    table, rows, fault = planner.view(op.w), range(op.ids.type.rank), planner.fault_flag(op)
    ids, width = planner.view(op.ids).grouped(rows), planner.width(table.shape[1])
    return Pending(
        op.result.type.shape,
        FLOAT,
        producer=lambda store: Lookup(ids, table, op.padding_idx, fault, width, store.grouped(rows, [-1])),
    )
