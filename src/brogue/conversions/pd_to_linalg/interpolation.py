"""Resampling, one dimension at a time. The places and the weights are worked out here, and become small tables."""

from __future__ import annotations

from functools import reduce
from operator import add
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.tensors import as_index, computed, loops, reshaped, table, taken
from brogue.conversions.tensor_loops.loops import read, replaced
from brogue.conversions.tensor_loops.structured import counters
from brogue.dialects import pd
from brogue.ir.affine import dim
from brogue.ir.arrays import dtype_of
from brogue.ir.core import Value

_KEYS: Final = -0.75  # the cubic's parameter


@lowers("interpolate")
def _interpolate(op: pd.Interpolate, x: Value, _: Value) -> Value:
    shape = op.result.type.shape
    if shape == x.type.shape:
        return x
    places = {axis: _places(op, axis) for axis in range(2, len(shape))}
    if op.method == "nearest":
        return _nearest(x, {axis: each + 0.5 * op.align_corners for axis, each in places.items()})
    for axis in reversed(places):  # the last comes first, since it is the slowest to gather along
        x = _weighed(x, axis, places[axis], op.method)
    return x


def _places(op: pd.Interpolate, axis: int) -> NDArray[Any]:
    """In the precision that Paddle has, since its rounding decides which element is the nearest."""
    old, new = op.x.type.shape[axis], op.result.type.shape[axis]
    if new == 1:
        ratio = np.float32(0)
    elif op.align_corners:
        ratio = np.float32(old - 1) / np.float32(new - 1)
    else:
        ratio = np.float32(old) / np.float32(new) if op.scales is None else np.float32(1 / op.scales[axis - 2])
    counts = np.arange(new, dtype=np.float32)
    places: NDArray[Any] = ratio * (counts + 0.5) - 0.5 if op.half_pixel else ratio * counts
    return places


def _nearest(x: Value, places: dict[int, NDArray[Any]]) -> Value:
    """Where each element is just repeated, that is a broadcast."""
    repeats = [1] * x.type.rank
    for axis, each in places.items():
        size = x.type.shape[axis]
        chosen = each.astype(np.int64).clip(0, size - 1)
        if np.array_equal(chosen, np.arange(size).repeat(len(chosen) // size)):
            repeats[axis] = len(chosen) // size
        else:
            x = taken(x, axis, chosen)
    fine: list[int] = []
    indices = []
    for size, count in zip(x.type.shape, repeats, strict=True):
        indices += loops(1, len(fine))
        fine += [size, count] if count > 1 else [size]
    repeated = computed(fine, x.type.element_type, [(x, indices)], lambda same: same) if max(repeats) > 1 else x
    return reshaped(repeated, [size * count for size, count in zip(x.type.shape, repeats, strict=True)])


def _weighed(x: Value, axis: int, places: NDArray[Any], method: str) -> Value:
    places = np.maximum(places, 0) if method == "linear" else places
    floors = np.floor(places)
    taps = [floors + offset for offset in ((0, 1) if method == "linear" else (-1, 0, 1, 2))]
    weights = [(_tent if method == "linear" else _cubic)(abs(tap - places)) for tap in taps]
    shape, type = replaced(x.type.shape, axis, len(places)), x.type.element_type
    tables = [tap.clip(0, x.type.shape[axis] - 1).astype(np.int64) for tap in taps]
    tables += [weight.astype(dtype_of(type)) for weight in weights]

    def element(*entries: Value) -> Value:
        indices, pairs = counters(len(shape)), zip(entries, entries[len(taps) :], strict=False)
        return reduce(add, (read(x, replaced(indices, axis, as_index(place))) * weight for place, weight in pairs))

    return computed(shape, type, [(table(each), [dim(axis)]) for each in tables], element)


def _tent(distance: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(1 - distance)


def _cubic(distance: NDArray[Any]) -> NDArray[Any]:
    near = ((_KEYS + 2) * distance - (_KEYS + 3)) * distance * distance + 1
    far = _KEYS * (((distance - 5) * distance + 8) * distance - 4)
    return np.asarray(np.where(distance <= 1, near, far))
