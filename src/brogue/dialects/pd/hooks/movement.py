"""The hooks of the ops in movement.td."""

from __future__ import annotations

from math import isfinite, prod

from brogue.dialects.pd.hooks.base import Hooked, Shaped, hooks
from brogue.dialects.pd.sizes import (
    Shape,
    agree,
    axes_in,
    axis_in,
    lined_up,
    product,
    shapes_agree,
    spelled,
)
from brogue.ir.types import DYNAMIC, FloatType


@hooks.op("pd.reshape2")
class _Reshape(Shaped):
    def _shape(self) -> list[int]:
        source, wanted = self.x.type.shape, list(self._list(self.shape_tensor, self.shape, "shape"))
        copied = [axis for axis, size in enumerate(wanted) if size == 0]
        stated = [size for size in wanted if size is not None and size not in (0, -1)]
        shape = [DYNAMIC if size is None else size for size in wanted]
        fits = wanted.count(-1) < 2 and min(stated, default=1) > 0 and max(copied, default=-1) < len(source)
        # A copied size cancels on both sides, so it may be dynamic.
        total = product([size for axis, size in enumerate(source) if axis not in copied])
        rest = DYNAMIC
        if fits and total != DYNAMIC and None not in wanted:
            rest, spare = divmod(total, prod(stated))
            fits = not spare and (-1 in wanted or rest == 1)
        if not fits:
            raise self.error(f"cannot reshape {spelled(source)} to {spelled(shape)}")
        inferred = [rest if size == -1 else size for size in shape]
        return [source[axis] if shape[axis] == 0 else size for axis, size in enumerate(inferred)]


@hooks.op("pd.flatten_contiguous_range")
class _Flatten(Shaped):
    def _shape(self) -> Shape:
        shape = self.x.type.shape
        first, last = axis_in(self, self.start_axis, len(shape)), axis_in(self, self.stop_axis, len(shape))
        if first > last:
            raise self.error("has its 'start_axis' after its 'stop_axis'")
        return (*shape[:first], product(shape[first : last + 1]), *shape[last + 1 :])


@hooks.op("pd.squeeze2")
class _Squeeze(Shaped):
    def _shape(self) -> list[int]:
        shape = self.x.type.shape
        axes = axes_in(self, self.axes, len(shape))
        for axis in axes:
            if not agree(shape[axis], 1):
                raise self.error(f"cannot drop dimension {axis}, whose size is {shape[axis]}")
        return [size for axis, size in enumerate(shape) if axis not in axes]


@hooks.op("pd.unsqueeze2")
class _Unsqueeze(Shaped):
    def _shape(self) -> list[int]:
        shape = list(self.x.type.shape)
        for axis in self.axes:
            shape.insert(axis_in(self, axis, len(shape) + 1), 1)
        return shape


@hooks.op("pd.transpose2")
class _Transpose(Shaped):
    def _shape(self) -> list[int]:
        shape = self.x.type.shape
        if sorted(self.axis) != list(range(len(shape))):
            raise self.error(f"needs a permutation of {len(shape)} dimensions, but has {list(self.axis)}")
        return [shape[axis] for axis in self.axis]


@hooks.op("pd.concat")
class _Concat(Shaped):
    def _shape(self) -> list[int]:
        if not self.inputs:
            raise self.error("needs an input")
        self._require_one_element_type()
        shape = list(self.inputs[0].type.shape)
        axis = axis_in(self, self.axis, len(shape))
        shape[axis] = DYNAMIC
        for each in self.inputs:
            if not shapes_agree(shape, each.type.shape):
                raise self.error(f"cannot join {spelled(each.type.shape)} to {spelled(shape)} along axis {axis}")
            shape = [b if a == DYNAMIC else a for a, b in zip(shape, each.type.shape, strict=True)]
            shape[axis] = DYNAMIC
        lengths = [each.type.shape[axis] for each in self.inputs]
        shape[axis] = DYNAMIC if DYNAMIC in lengths else sum(lengths)
        return shape


@hooks.op("pd.slice")
class _Slice(Shaped):
    def _shape(self) -> list[int]:
        shape, starts, ends = list(self.x.type.shape), self.starts or (), self.ends or ()
        axes = axes_in(self, self.axes, len(shape))
        listed = None if self.starts is None and self.ends is None else [*starts, *ends]
        bounds = self._list(self.bounds_tensor, listed, "bounds")
        if len(bounds) != 2 * len(axes) or len(starts) != len(ends):
            raise self.error("needs a start and an end for each axis")
        for axis, start, end in zip(axes, bounds, bounds[len(axes) :], strict=False):
            is_known = start is not None and end is not None and shape[axis] != DYNAMIC
            shape[axis] = len(range(shape[axis])[start:end]) if is_known else DYNAMIC
        return shape


@hooks.op("pd.expand_v2")
class _Expand(Shaped):
    def _shape(self) -> list[int]:
        source, wanted = self.x.type.shape, self._list(self.shape_tensor, self.shape, "shape")
        shape = [DYNAMIC if size is None else size for size in wanted]
        added = len(shape) - len(source)
        pairs = list(zip(lined_up(source, len(shape)), shape, strict=False))
        is_valid = added >= 0 and -1 not in shape[:added] and all(size is None or size >= -1 for size in wanted)
        if not is_valid or not all(old == 1 or new == -1 or agree(old, new) for old, new in pairs):
            raise self.error(f"cannot expand {spelled(source)} to {spelled(shape)}")
        return [old if new == -1 or (new == DYNAMIC and old != 1) else new for old, new in pairs]


@hooks.op("pd.strided_slice")
class _StridedSlice(Shaped):
    def _shape(self) -> list[int]:
        return self._part()

    def _part(self) -> list[int]:
        shape = list(self.x.type.shape)
        axes = axes_in(self, self.axes, len(shape))
        bounds = self._counted("bounds", 3 * len(axes))
        for at, axis in enumerate(axes):
            start, end, stride = bounds[at :: len(axes)]
            if stride == 0:
                raise self.error("has a stride of 0")
            is_known = None not in (start, end, stride) and shape[axis] != DYNAMIC
            shape[axis] = len(range(shape[axis])[start:end:stride]) if is_known else DYNAMIC
        return shape


@hooks.op("pd.set_value")
class _SetValue(_StridedSlice):
    def _shape(self) -> list[int]:
        self._require_one_element_type([self.x, self.value])
        part, given = self._part(), self.value.type.shape
        pairs = zip(given[::-1], part[::-1], strict=False)
        if len(given) > len(part) or not all(size == 1 or agree(size, wanted) for size, wanted in pairs):
            raise self.error(f"cannot broadcast {spelled(given)} to {spelled(part)}")
        return list(self.x.type.shape)


@hooks.op("pd.pad")
class _Pad(Shaped):
    def _shape(self) -> list[int]:
        shape = self.x.type.shape
        counts = self._counted("paddings", 2 * len(shape))
        if not isinstance(self.x.type.element_type, FloatType) and not isfinite(self.value):
            raise self.error(f"cannot pad integers with {self.value}")
        return list(map(self._padded, shape, counts[::2], counts[1::2]))

    def _padded(self, size: int, before: int | None, after: int | None) -> int:
        if size == DYNAMIC or before is None or after is None:
            return DYNAMIC
        if size + min(before, 0) + min(after, 0) < 0 or (self.mode == "reflect" and max(before, after) >= size):
            raise self.error(f"cannot pad a size of {size} by {before} and {after} in the mode '{self.mode}'")
        return size + before + after


@hooks.op("pd.tile")
class _Tile(Shaped):
    def _shape(self) -> list[int]:
        shape = self.x.type.shape
        return [product(pair) for pair in zip(shape, self._sizes("repeats", len(shape)), strict=True)]


@hooks.op("pd.roll")
class _Roll(Shaped):
    def _shape(self) -> Shape:
        shape: Shape = self.x.type.shape
        self._counted("shifts", len([axis_in(self, axis, len(shape)) for axis in self.axes]))
        return shape


@hooks.op("pd.flip")
class _Flip(Hooked):
    def verify_signature(self) -> None:
        axes_in(self, self.axes, self.x.type.rank)


@hooks.op("pd.tril_triu")
class _Triangle(Hooked):
    def verify_signature(self) -> None:
        if self.x.type.rank < 2:
            raise self.error("needs an input of rank 2 or more")


@hooks.op("pd.gather")
class _Gather(Shaped):
    def _shape(self) -> Shape:
        shape = self.x.type.shape
        axis = axis_in(self, self.axis, len(shape))
        return (*shape[:axis], *self.index.type.shape, *shape[axis + 1 :])


@hooks.op("pd.gather_nd")
class _GatherNd(Shaped):
    def _shape(self) -> Shape:
        shape, index = self.x.type.shape, self.index.type.shape
        if not index or not 0 < index[-1] <= len(shape):
            raise self.error(f"cannot index {spelled(shape)} by the rows of {spelled(index)}")
        return (*index[:-1], *shape[index[-1] :])


@hooks.op("pd.take_along_axis")
class _TakeAlongAxis(Shaped):
    def _shape(self) -> Shape:
        shape: Shape = self.index.type.shape
        source = self.x.type.shape
        axis = axis_in(self, self.axis, len(source))
        others = [pair for at, pair in enumerate(zip(source, shape, strict=False)) if at != axis]
        if len(shape) != len(source) or any(DYNAMIC != size < taken for size, taken in others):
            raise self.error(f"cannot take {spelled(shape)} from {spelled(source)} along axis {axis}")
        return shape
