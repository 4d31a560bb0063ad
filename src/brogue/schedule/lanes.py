"""Values of a payload for all trips at once, as vectors with an axis for each loop that they vary with."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from brogue.dialects import arith, memref, tensor, vector
from brogue.dialects.affine.composing import folded_apply
from brogue.interfaces.index_lists import Index
from brogue.ir.affine import AffineMap, symbol
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, MemRefType, VectorType


class Lanes(NamedTuple):
    """`loops` has the loop along each axis of `value`. Without any, it is a scalar."""

    value: Value
    loops: tuple[int, ...] = ()


class Axis(NamedTuple):
    """An index of an operand: `start`, plus `stride` times the counter of `loop` if there is one."""

    start: int
    loop: int | None = None
    stride: int = 1


class Space:
    """The loops that have lanes: how many each has, and for those that may not use all, the real range."""

    def __init__(self, sizes: Mapping[int, int], limits: Mapping[int, Index]) -> None:
        self.sizes = sizes
        self.limits = limits

    def shape(self, loops: Sequence[int]) -> list[int]:
        return [self.sizes[loop] for loop in loops]

    def type(self, loops: Sequence[int], element: Type) -> Type:
        return VectorType(self.shape(loops), element) if loops else element

    def spread(self, lanes: Lanes, loops: Sequence[int]) -> Value:
        """The value with an axis for each of `loops`, among which are its own."""
        order = [loop for loop in loops if loop not in lanes.loops] + list(lanes.loops)
        value = lanes.value
        if len(order) > len(lanes.loops):
            value = vector.Broadcast.build(value, self.shape(order)).result
        if order != list(loops):
            value = vector.Transpose.build(value, [order.index(loop) for loop in loops]).result
        return value

    def masked(self, lanes: Lanes, loops: Sequence[int], otherwise: int | float) -> Lanes:
        """The value with a number in the lanes that are beyond the range of one of `loops`."""
        limited = [loop for loop in loops if loop in self.limits]
        if not limited:
            return lanes
        axes = (*lanes.loops, *(loop for loop in limited if loop not in lanes.loops))
        ends = [self.limits[loop] if loop in limited else self.sizes[loop] for loop in axes]
        mask, value = vector.CreateMask.build(ends, self.shape(axes)), self.spread(lanes, axes)
        return Lanes(arith.Select(mask, value, arith.constant(otherwise, value.type)).result, axes)

    def _transfer(self, axes: Sequence[Axis]) -> tuple[list[int], dict[str, object]]:
        """The shape of the vector that holds an operand's elements and the gaps between them; and how to move it."""
        moving = {at: (axis.loop, axis.stride) for at, axis in enumerate(axes) if axis.loop is not None}
        shape = [self.sizes[loop] * stride for loop, stride in moving.values()]
        fields: dict[str, object] = {"permutation_map": AffineMap.of_dims(len(axes), list(moving))}
        fields["in_bounds"] = [True] * len(shape)
        if any(loop in self.limits or stride > 1 for loop, stride in moving.values()):
            ends = [
                folded_apply((symbol(0) - 1) * stride + 1, [self.limits.get(loop, self.sizes[loop])])
                for loop, stride in moving.values()
            ]
            fields["mask"] = vector.CreateMask.build(ends, shape)
        return shape, fields

    def read(self, array: Value, axes: Sequence[Axis]) -> Lanes:
        starts, loops = _starts(axes), loops_of(axes)
        if not loops:
            return Lanes((memref.Load if isinstance(array.type, MemRefType) else tensor.Extract)(array, starts).result)
        shape, fields = self._transfer(axes)
        value = vector.TransferRead.build(array, starts, shape, **fields).result  # type: ignore[arg-type]
        if shape != self.shape(loops):
            pairs = [(self.sizes[axis.loop], axis.stride) for axis in axes if axis.loop is not None]
            split = vector.ShapeCast.build(value, [size for pair in pairs for size in pair])
            kept = [size for count, _ in pairs for size in (count, 1)]
            firsts = vector.ExtractStridedSlice.build(split, [0] * len(kept), kept)
            value = vector.ShapeCast.build(firsts, self.shape(loops)).result
        return Lanes(value, loops)

    def write(self, lanes: Lanes, array: Value, axes: Sequence[Axis]) -> Sequence[Value]:
        """Returns the new tensor, or nothing for a memref."""
        starts, loops = _starts(axes), loops_of(axes)
        if not loops:
            kind = memref.Store if isinstance(array.type, MemRefType) else tensor.Insert
            return kind(lanes.value, array, starts).results
        return vector.TransferWrite.build(self.spread(lanes, loops), array, starts, **self._transfer(axes)[1]).results


def loops_of(axes: Sequence[Axis]) -> tuple[int, ...]:
    return tuple(axis.loop for axis in axes if axis.loop is not None)


def _starts(axes: Sequence[Axis]) -> list[Value]:
    constants = {start: arith.constant(start, INDEX).result for start in dict.fromkeys(axis.start for axis in axes)}
    return [constants[axis.start] for axis in axes]
