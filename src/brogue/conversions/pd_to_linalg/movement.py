"""Ops that compute nothing, but name, make or move elements."""

from __future__ import annotations

from typing import Any, Final

import numpy as np

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import compare, select, signless
from brogue.conversions.pd_to_linalg.tensors import (
    computed,
    each,
    flipped,
    known,
    loops,
    padded,
    part,
    reshaped,
    taken,
    transposed,
)
from brogue.conversions.tensor_loops.loops import replaced
from brogue.conversions.tensor_loops.structured import counters
from brogue.dialects import arith, pd, tensor
from brogue.dialects.pd.constants import array_of, elements, name_of
from brogue.ir.core import Operation, Value
from brogue.ir.elements import ElementsAttr
from brogue.ir.types import FloatType

_NUMPY_MODES: Final[dict[str, Any]] = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


@lowers("feed", "fetch", computes=False)
def _port(op: pd.Feed | pd.Fetch, x: Value) -> Value:
    return x


@lowers("constant", computes=False)
def _constant(op: pd.Constant) -> Value:
    array, value, type = array_of(op.result), op.value, op.result.type
    if array is None or not isinstance(value, ElementsAttr):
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


def _listed(op: Operation, value: Value) -> list[int]:
    numbers = known(value)
    if numbers is None:
        raise op.error("has a parameter that depends on more than the shapes of the model's inputs")
    return [int(number) for number in numbers]


def _strided(op: Any, bounds: Value) -> tuple[list[int], list[int], list[int], list[int]]:
    """The offsets, sizes and strides of the part in rising order, and the axes along which the op runs backward."""
    spans, numbers = [range(size) for size in op.x.type.shape], _listed(op, bounds)
    for at, axis in enumerate(op.axes):
        spans[axis] = spans[axis][slice(*numbers[at :: len(op.axes)])]
    offsets = [min(span[0], span[-1]) if span else 0 for span in spans]
    steps = [abs(span.step) if len(span) > 1 else 1 for span in spans]
    return offsets, [*map(len, spans)], steps, [axis for axis, span in enumerate(spans) if span.step < 0]


@lowers("strided_slice", computes=False)
def _strided_slice(op: pd.StridedSlice, x: Value, bounds: Value) -> Value:
    offsets, sizes, steps, backward = _strided(op, bounds)
    return flipped(part(x, offsets, sizes, steps), backward)


@lowers("set_value", computes=False)
def _set_value(op: pd.SetValue, x: Value, value: Value, bounds: Value) -> Value:
    offsets, sizes, steps, backward = _strided(op, bounds)
    if 0 in sizes:
        return x
    new = flipped(each(lambda same: same, value, shape=sizes), backward)
    return tensor.InsertSlice.build(new, x, offsets, sizes, steps).result


@lowers("flip", computes=False)
def _flip(op: pd.Flip, x: Value) -> Value:
    return flipped(x, op.axes)


@lowers("roll", computes=False)
def _roll(op: pd.Roll, x: Value, shifts: Value) -> Value:
    shape, origin = x.type.shape, [0] * x.type.rank
    for axis, shift in zip(op.axes, _listed(op, shifts), strict=True):
        if cut := -shift % shape[axis]:
            tail = part(x, replaced(origin, axis, cut), replaced(shape, axis, shape[axis] - cut))
            x = tensor.Concat.build(axis, [tail, part(x, origin, replaced(shape, axis, cut))]).result
    return x


@lowers("tile", computes=False)
def _tile(op: pd.Tile, x: Value, _: Value) -> Value:
    shape = op.result.type.shape
    fine = [size for old, new in zip(x.type.shape, shape, strict=True) for size in (new // old, old)]
    return reshaped(computed(fine, x.type.element_type, [(x, loops(len(fine))[1::2])], lambda same: same), shape)


@lowers("pad", computes=False)
def _pad(op: pd.Pad, x: Value, paddings: Value) -> Value:
    counts, type = _listed(op, paddings), x.type.element_type
    if op.mode == "constant":
        is_float = isinstance(type, FloatType)
        return padded(x, counts[::2], counts[1::2], op.value if is_float else int(op.value) % (1 << type.width))
    for axis, (size, before, after) in enumerate(zip(x.type.shape, counts[::2], counts[1::2], strict=True)):
        if before or after:
            places = np.pad(np.arange(size), (max(before, 0), max(after, 0)), _NUMPY_MODES[op.mode])
            x = taken(x, axis, places[max(-before, 0) : len(places) + min(after, 0)])
    return x


@lowers("tril_triu", computes=False)
def _triangle(op: pd.TrilTriu, x: Value) -> Value:
    def element(old: Value) -> Value:
        *_, row, column = counters(x.type.rank)
        return select(compare("le" if op.lower else "ge", column - row, op.diagonal), old, 0)

    return each(element, x)
