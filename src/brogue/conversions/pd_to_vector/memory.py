"""Places buffers: weights one after another, and the rest in an arena, where those that never meet share bytes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from brogue.conversions.pd_to_vector.layouts import Buffer

ALIGNMENT: Final = 64  # a cache line


class Placement(NamedTuple):
    offsets: dict[Buffer, int]
    size: int


def _bytes(buffer: Buffer) -> int:
    return -(-buffer.size * buffer.dtype.itemsize // ALIGNMENT) * ALIGNMENT


def in_sequence(buffers: Iterable[Buffer]) -> Placement:
    offsets, end = {}, 0
    for buffer in buffers:
        offsets[buffer] = end
        end += _bytes(buffer)
    return Placement(offsets, end)


def shared(lives: Mapping[Buffer, range]) -> Placement:
    """The largest go first, each into the lowest gap that is free during all of its steps."""
    offsets: dict[Buffer, int] = {}
    for buffer in sorted(lives, key=_bytes, reverse=True):
        life, start = lives[buffer], 0
        rivals = [each for each in offsets if lives[each].start < life.stop and life.start < lives[each].stop]
        for rival in sorted(rivals, key=offsets.__getitem__):
            if start + _bytes(buffer) <= offsets[rival]:
                break
            start = max(start, offsets[rival] + _bytes(rival))
        offsets[buffer] = start
    return Placement(offsets, max((start + _bytes(buffer) for buffer, start in offsets.items()), default=0))


def allocate(size: int) -> NDArray[np.int8]:
    memory = np.zeros(size + ALIGNMENT, np.int8)
    return memory[-memory.ctypes.data % ALIGNMENT :][:size]


def filled(weights: Placement) -> NDArray[np.int8]:
    memory = allocate(weights.size)
    for buffer, offset in weights.offsets.items():
        assert buffer.contents is not None
        np.ndarray(buffer.contents.shape, buffer.dtype, memory, offset)[...] = buffer.contents
    return memory
