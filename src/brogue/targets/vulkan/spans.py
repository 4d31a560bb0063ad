"""The memory that a launch's memrefs reach. Those that overlap share a span, and so a buffer on the device."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from brogue.conversions.gpu_to_vulkan import protocol
from brogue.support.diagnostics import Error
from brogue.targets.vulkan.loader import require


class _Reach(NamedTuple):
    """The addresses from a memref's first byte up to its end."""

    start: int
    end: int
    number: int
    memref: protocol.Memref
    item_size: int
    has_gaps: bool


class Span:
    """`array` is what the device gets for the memrefs whose numbers are `members`.

    If the kernel may write to it, it is a copy, so that a launch that fails changes nothing.
    """

    def __init__(self, reaches: Sequence[_Reach], words: Any) -> None:
        numpy = require("numpy")
        start, end = reaches[0].start, max(each.end for each in reaches)
        widest = max(reaches, key=lambda each: each.item_size)
        padding = (start - widest.start) % widest.item_size, (widest.end - end) % widest.item_size
        self.members = sorted(each.number for each in reaches)
        self._is_written = any(each.memref.is_written for each in reaches)
        self._host = numpy.frombuffer((ctypes.c_char * (end - start)).from_address(start), "uint8")
        staged = numpy.pad(self._host, padding) if self._is_written or any(padding) else self._host
        self.array = staged.view(widest.memref.dtype)
        self._staged = staged[padding[0] :][: end - start]
        # The bytes that belong to no written memref are not ours to write, and another thread may change them.
        is_shared = self._is_written and (len(reaches) > 1 or widest.has_gaps)
        self._before = self._staged.copy() if is_shared else None
        for each in reaches:
            place, rest = divmod(each.start - start + padding[0], each.item_size)
            if rest:
                raise Error("two of its memrefs overlap, but their elements are not aligned with each other")
            words[each.memref.word + protocol.START] = place

    def write_back(self) -> None:
        if self._is_written:
            changed = True if self._before is None else self._staged != self._before
            require("numpy").copyto(self._host, self._staged, where=changed)


def spans_of(memrefs: Sequence[protocol.Memref], words: Any) -> list[Span]:
    """Also puts in the words what the kernel must know of each memref."""
    groups: list[list[_Reach]] = []
    end = 0
    for reach in sorted(_reach(number, memref, words) for number, memref in enumerate(memrefs)):
        if not groups or reach.start >= end:
            groups.append([])
        groups[-1].append(reach)
        end = max(end, reach.end)
    return [Span(group, words) for group in groups]


def _reach(number: int, memref: protocol.Memref, words: Any) -> _Reach:
    own = words[memref.word :]
    pointer, offset = int(own[0]), int(own[protocol.OFFSET])
    sizes, strides = own[protocol.SIZES :][: 2 * memref.rank].reshape(2, memref.rank).tolist()
    item_size = require("numpy").dtype(memref.dtype).itemsize
    if min(sizes, default=1) <= 0:
        own[protocol.LOWEST] = own[protocol.COUNT] = 0
        return _Reach(0, 0, number, memref, item_size, False)
    steps = [(size - 1) * stride for size, stride in zip(sizes, strides, strict=True)]
    lowest, count = offset + sum(step for step in steps if step < 0), 1 + sum(map(abs, steps))
    own[protocol.LOWEST], own[protocol.COUNT] = lowest, count
    start = pointer + lowest * item_size
    return _Reach(start, start + count * item_size, number, memref, item_size, count != prod(sizes))
