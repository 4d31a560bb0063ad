"""Where the elements of a tensor lie. Transposes, most reshapes and slices, and broadcasts only change a `View`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

# How an index becomes an offset: its digits, as (base, stride), most significant first.
# 64 channels in blocks of 16, each block a plane of 800 numbers, are `((4, 800), (16, 1))`.
Walk = tuple[tuple[int, int], ...]
Sides = tuple[int, int, int, int]  # top, bottom, left, right

NO_HALO: Final[Sides] = (0, 0, 0, 0)


class Buffer:
    """Flat memory: a weight if it has `contents`, else an argument or a piece of the arena."""

    def __init__(self, dtype: np.dtype[Any], size: int, contents: NDArray[Any] | None = None) -> None:
        self.dtype = dtype
        self.size = size
        self.contents = contents


def length(walk: Walk) -> int:
    return prod(size for size, _ in walk)


def joined(*walks: Iterable[tuple[int, int]]) -> Walk:
    """The walk of a flat index over several, with as few digits as can be."""
    digits: list[tuple[int, int]] = []
    for size, stride in (digit for walk in walks for digit in walk):
        if digits and digits[-1][1] == size * stride:
            digits[-1] = (digits[-1][0] * size, stride)
        elif size != 1:
            digits.append((size, stride))
    return tuple(digits)


def step_of(walk: Walk) -> int:
    """The distance between the first two elements."""
    return walk[-1][1] if walk else 0


def split(walk: Walk, sizes: Sequence[int]) -> tuple[Walk, ...] | None:
    """The inverse of `joined`; None if a digit would have to be cut unevenly."""
    digits, walks = list(walk), []
    for wanted in reversed(sizes):
        taken: list[tuple[int, int]] = []
        while wanted > 1:
            size, stride = digits.pop()
            if size % wanted == 0 and size > wanted:
                digits.append((size // wanted, stride * wanted))
                size = wanted
            elif wanted % size:
                return None
            taken.insert(0, (size, stride))
            wanted //= size
        walks.append(tuple(taken))
    return tuple(reversed(walks))


class View(NamedTuple):
    """A tensor in a buffer. An image may have a `halo`: so many rows and columns of zeros around it."""

    buffer: Buffer
    offset: int
    axes: tuple[Walk, ...]
    halo: Sides = NO_HALO

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(length, self.axes))

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.buffer.dtype

    def with_axes(self, axes: Iterable[Walk], shift: int = 0) -> View:
        return View(self.buffer, self.offset + shift, tuple(axes))

    def grouped(self, *groups: Iterable[int]) -> View:
        """Each axis of the result is a flat index over a group of these axes."""
        return self.with_axes(joined(*(self.axes[axis] for axis in group)) for group in groups)

    def transposed(self, order: Iterable[int]) -> View:
        return self.with_axes(self.axes[axis] for axis in order)

    def reshaped(self, shape: Sequence[int]) -> View | None:
        axes = split(joined(*self.axes), shape)
        return None if axes is None else self.with_axes(axes)

    def broadcast(self, shape: Sequence[int]) -> View:
        axes = ((),) * (len(shape) - len(self.axes)) + self.axes
        return self.with_axes(
            walk if length(walk) == size else ((size, 0),) for walk, size in zip(axes, shape, strict=True)
        )

    def sliced(self, axis: int, start: int, count: int) -> View | None:
        walk = self.axes[axis]
        unit = length(walk[1:])
        if start % unit or count % unit:
            return None
        stride = walk[0][1] if walk else 0
        part = joined([(count // unit, stride)], walk[1:])
        return self.with_axes((*self.axes[:axis], part, *self.axes[axis + 1 :]), start // unit * stride)

    def to_array(self) -> NDArray[Any]:
        """The elements of a weight; not copied, where each axis is evenly spaced."""
        assert self.buffer.contents is not None
        digits, flat = [digit for walk in self.axes for digit in walk], self.buffer.contents.reshape(-1)
        sizes, strides = [size for size, _ in digits], [stride * flat.itemsize for _, stride in digits]
        return np.lib.stride_tricks.as_strided(flat[self.offset :], sizes, strides).reshape(self.shape)


def row_major(buffer: Buffer, shape: Sequence[int]) -> View:
    return View(buffer, 0, tuple(joined([(size, prod(shape[at + 1 :]))]) for at, size in enumerate(shape)))


def new_tensor(dtype: np.dtype[Any], shape: Sequence[int]) -> View:
    return row_major(Buffer(dtype, prod(shape)), shape)


def weight(contents: NDArray[Any]) -> View:
    return row_major(Buffer(contents.dtype, contents.size, contents), contents.shape)


def new_image(dtype: np.dtype[Any], shape: Sequence[int], block: int, halo: Sides = NO_HALO) -> View:
    """An NCHW tensor, stored as planes whose pixels are `block` channels each."""
    (batch, channels, height, width), (top, bottom, left, right) = shape, halo
    row = (left + width + right) * block
    plane = (top + height + bottom) * row
    planes = channels // block
    # A single row or column keeps its stride, which leads into the halo.
    axes = joined([(batch, planes * plane)]), joined([(planes, plane), (block, 1)]), ((height, row),), ((width, block),)
    return View(Buffer(dtype, batch * planes * plane), top * row + left * block, axes, halo)
