"""Windows over single channels: depthwise convolution and pooling. A vector is neighbouring channels of a pixel."""

from __future__ import annotations

from functools import cache
from math import inf, prod
from typing import Final, NamedTuple

from brogue.conversions.pd_to_vector.arithmetic import (
    at_least,
    at_most,
    digits_of,
    fma,
    quotient,
    splat,
    spread,
)
from brogue.conversions.pd_to_vector.control import fold, loop
from brogue.conversions.pd_to_vector.kernels.base import (
    Memrefs,
    Row,
    Store,
    ceil_div,
    kept_inside,
    lanes_at,
    offset_of,
    reader,
    store_tile,
)
from brogue.conversions.pd_to_vector.layouts import View, step_of
from brogue.dialects import arith
from brogue.interfaces.index_lists import Index
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.types import F32, I32, INDEX

_PIXELS_PER_TILE: Final = 7
_UNROLLED_TAPS: Final = 9
_POOLED_VECTORS: Final = 4


class Depthwise(NamedTuple):
    """`image` is [batch, channel, y, x] from the corner of its padding, and `taps` is [y, x, channel].

    `store` is [batch, y, x, channel]. An item is one row of one `block` of channels.
    """

    image: View
    taps: View
    size: tuple[int, int]
    strides: tuple[int, int]
    dilations: tuple[int, int]
    block: int
    width: int
    store: Store

    @property
    def _grid(self) -> tuple[int, int, int]:
        return self.image.shape[0], self.image.shape[1] // self.block, self.size[0]

    @property
    def items(self) -> int:
        return prod(self._grid)

    def write(self, memrefs: Memrefs, item: Index) -> None:
        image, taps, width = self.image, self.taps, self.size[1]
        batch, block, y = digits_of(item, self._grid)
        pixels = ceil_div(width, ceil_div(width, _PIXELS_PER_TILE))
        down, across = step_of(image.axes[2]), step_of(image.axes[3])
        with loop(0, width, pixels) as start, loop(0, self.block, self.width) as channel:
            x = kept_inside(start, pixels, width)
            lanes = lanes_at(channel, self.width, self.block, block * self.block)
            read_image, read_tap = (
                reader(memrefs, image, image.axes[1], lanes),
                reader(memrefs, taps, taps.axes[2], lanes),
            )
            corner = offset_of(image.axes[0], batch) + y * (self.strides[0] * down) + x * (self.strides[1] * across)

            def add_row(row: Index, sums: list[Value]) -> list[Value]:
                first = corner + row * (self.dilations[0] * down)
                pixel = cache(lambda at: read_image(first + at * across))
                for column in range(taps.shape[1]):
                    tap = read_tap(offset_of(taps.axes[0], row) + offset_of(taps.axes[1], column))
                    reach = column * self.dilations[1]
                    sums = [fma(pixel(at * self.strides[1] + reach), tap, each) for at, each in enumerate(sums)]
                return sums

            sums = [splat(0, image.dtype, self.width)] * pixels
            if taps.shape[0] * taps.shape[1] > _UNROLLED_TAPS:
                sums = fold(0, taps.shape[0], sums, add_row)
            else:
                for row in range(taps.shape[0]):
                    sums = add_row(row, sums)
            rows = [Row(batch, y, x + at) for at in range(pixels)]
            store_tile(memrefs, self.store, rows, lanes, [*sums])


class Span(NamedTuple):
    """The windows along one axis of an image. Without a `size`, they share the axis evenly."""

    windows: int
    size: int = 0
    stride: int = 1
    before: int = 0

    def bounds(self, at: Index, extent: int) -> tuple[Value, Value, Value]:
        """The first index and the end of a window inside the image, and its size with the padding that it covers."""
        index = as_value(at, INDEX)
        if not self.size:
            start = quotient(index * extent, self.windows)
            stop = quotient((index + 1) * extent + (self.windows - 1), self.windows)
            return start, stop, stop - start
        start = index * self.stride - self.before
        stop = at_most(start + self.size, extent + self.before)
        return at_least(start, 0), at_most(stop, extent), stop - start


class Pool(NamedTuple):
    """`image` is [batch, channel, y, x], and `store` is [batch, y, x, channel]. An item is a row of a few vectors."""

    image: View
    spans: tuple[Span, Span]
    is_maximum: bool
    counts_padding: bool
    block: int
    width: int
    store: Store

    @property
    def _vectors(self) -> int:
        return min(ceil_div(self.block, self.width), _POOLED_VECTORS)

    @property
    def _grid(self) -> tuple[int, int, int]:
        batches, channels, _, _ = self.image.shape
        return batches, ceil_div(channels, self._vectors * self.width), self.spans[0].windows

    @property
    def items(self) -> int:
        return prod(self._grid)

    def write(self, memrefs: Memrefs, item: Index) -> None:
        image, (down, across), (_, channels, height, width) = self.image, self.spans, self.image.shape
        batch, group, y = digits_of(item, self._grid)
        lanes = [
            lanes_at((group * self._vectors + at) * self.width, self.width, channels, 0, self._vectors * self.width)
            for at in range(self._vectors)
        ]
        readers = [reader(memrefs, image, image.axes[1], each) for each in lanes]
        top, bottom, rows = down.bounds(y, height)
        with loop(0, across.windows) as x:
            left, right, columns = across.bounds(x, width)

            def add_row(row: Index, totals: list[Value]) -> list[Value]:
                first = offset_of(image.axes[0], batch) + offset_of(image.axes[2], row)

                def add_pixel(column: Index, totals: list[Value]) -> list[Value]:
                    offset = first + offset_of(image.axes[3], column)
                    pairs = zip((read(offset) for read in readers), totals, strict=True)
                    return [
                        arith.MaximumF(new, total).result if self.is_maximum else new + total for new, total in pairs
                    ]

                return fold(left, right, totals, add_pixel)

            start = splat(-inf if self.is_maximum else 0, image.dtype, self.width)
            totals = fold(top, bottom, [start] * len(lanes), add_row)
            if not self.is_maximum:
                count = rows * columns if self.counts_padding else (bottom - top) * (right - left)
                share = spread(1 / arith.SIToFP.build(arith.IndexCast.build(count, I32), F32), self.width)
                totals = [total * share for total in totals]
            row = Row(batch, y, x)
            for each, total in zip(lanes, totals, strict=True):
                store_tile(memrefs, self.store, [row], each, [total])
