"""Ops that compute nothing, but name, make or move elements."""

from __future__ import annotations

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import signless
from brogue.conversions.pd_to_linalg.tensors import each, part, reshaped, transposed
from brogue.dialects import arith, pd, tensor
from brogue.dialects.pd.constants import array_of, elements, name_of
from brogue.ir.core import Value


@lowers("feed", "fetch", computes=False)
def _port(op: pd.Feed | pd.Fetch, x: Value) -> Value:
    return x


@lowers("constant", computes=False)
def _constant(op: pd.Constant) -> Value:
    array, value, type = array_of(op.result), op.value, op.result.type
    if array is None:
        raise op.error("cannot be compiled: its elements were left out of the file")
    if array.dtype.kind == "u":
        value = elements(array.view(f"i{array.itemsize}"), name_of(op.result))
    return arith.Constant(value, result_types=[type.clone(element_type=signless(type.element_type))]).result


@lowers("reshape2", computes=False)
def _reshape(op: pd.Reshape2, x: Value) -> Value:
    return reshaped(x, op.result.type.shape)


@lowers("transpose2", computes=False)
def _transpose(op: pd.Transpose2, x: Value) -> Value:
    return transposed(x, op.axis)


@lowers("expand_v2", computes=False)
def _expand(op: pd.ExpandV2, x: Value) -> Value:
    return each(lambda element: element, x, shape=op.result.type.shape)


@lowers("slice", computes=False)
def _slice(op: pd.Slice, x: Value) -> Value:
    starts = dict(zip(op.axes, op.starts or (), strict=True))
    return part(x, [starts.get(axis, 0) for axis in range(x.type.rank)], op.result.type.shape)


@lowers("concat", computes=False)
def _concatenate(op: pd.Concat, *parts: Value) -> Value:
    return tensor.Concat.build(op.axis, parts).result
