"""A convolution of an image whose pixels are spread apart, without the zeros between them.

If they lie `n` apart, each `n`-th output meets the image with the same taps of the kernel. So each of those `n` phases
is a plain convolution with every `n`-th tap.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from brogue.conversions.stablehlo_to_linalg.movement import cut, pad
from brogue.conversions.tensor_loops.loops import V, replaced
from brogue.conversions.tensor_loops.structured import empty, filled
from brogue.dialects import tensor

Convolve = Callable[[V, V, Sequence[int]], V]
"""Takes an image that needs no padding, a kernel, and the shape of the result."""


class SpreadAxis(NamedTuple):
    """Its position in the image, the kernel and the result. The window moves by one, and is not dilated."""

    image: int
    kernel: int
    result: int
    spread: int
    padding: int  # before the first pixel


class _Phase(NamedTuple):
    first_output: int
    outputs: int
    first_tap: int
    taps: int
    first_pixel: int

    @property
    def pixels(self) -> int:
        return self.outputs + self.taps - 1


def _phases(axis: SpreadAxis, outputs: int, taps: int) -> list[_Phase]:
    found = []
    for first in range(min(axis.spread, outputs)):
        tap = (axis.padding - first) % axis.spread
        counts = len(range(first, outputs, axis.spread)), len(range(tap, taps, axis.spread))
        found.append(_Phase(first, counts[0], tap, counts[1], (first + tap - axis.padding) // axis.spread))
    return found


def _along(source: V, axis: int, start: int, count: int, step: int = 1) -> V:
    shape = source.type.shape
    zeros, ones = [0] * len(shape), [1] * len(shape)
    return cut(source, replaced(zeros, axis, start), replaced(shape, axis, count), replaced(ones, axis, step))


def in_phases(convolve: Convolve, image: V, kernel: V, shape: Sequence[int], zero: V, axes: Sequence[SpreadAxis]) -> V:
    """The image is yet to be spread and padded along `axes`."""
    phases = [_phases(axis, shape[axis.result], kernel.type.shape[axis.kernel]) for axis in axes]
    edges = [(0, 0)] * len(shape)
    for axis, own in zip(axes, phases, strict=True):
        end = max(each.first_pixel + each.pixels for each in own)
        edges[axis.image] = max(0, *(-each.first_pixel for each in own)), max(0, end - image.type.shape[axis.image])
    is_covered = all(each.taps for own in phases for each in own)
    result = empty(shape, zero.type) if is_covered else filled(shape, zero)
    image = pad(image, zero, edges)
    for chosen in product(*phases):
        if all(each.taps for each in chosen):
            pixels, taps = image, kernel
            starts, sizes, steps = [0] * len(shape), list(shape), [1] * len(shape)
            for axis, phase in zip(axes, chosen, strict=True):
                pixels = _along(pixels, axis.image, edges[axis.image][0] + phase.first_pixel, phase.pixels)
                taps = _along(taps, axis.kernel, phase.first_tap, phase.taps, axis.spread)
                starts[axis.result], sizes[axis.result] = phase.first_output, phase.outputs
                steps[axis.result] = axis.spread
            result = tensor.InsertSlice.build(convolve(pixels, taps, sizes), result, starts, sizes, steps).result
    return result
