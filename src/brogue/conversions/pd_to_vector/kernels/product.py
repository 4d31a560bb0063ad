"""Matrix products, and convolutions as products whose rows are pixels and whose depth is a window.

A tile of sums stays in registers over the whole depth. Each step spreads one number of each row over a vector, and
multiplies it with a few vectors of the right side. A constant right side is packed so that those follow each other.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from brogue.conversions.pd_to_vector.arithmetic import (
    digits_of,
    fma,
    least,
    splat,
    spread,
)
from brogue.conversions.pd_to_vector.control import fold, loop
from brogue.conversions.pd_to_vector.kernels.base import (
    Lanes,
    Machine,
    Memrefs,
    Row,
    Store,
    ceil_div,
    kept_inside,
    lanes_at,
    load_scalar,
    load_vector,
    offset_of,
    reader,
    store_tile,
)
from brogue.conversions.pd_to_vector.layouts import View, Walk, step_of, weight
from brogue.interfaces.index_lists import Index
from brogue.ir.core import Value

_MOST_ROWS: Final = 8  # each takes an integer register
_MOST_VECTORS: Final = 8
_LATENCY: Final = 4  # cycles of a multiply-add, of which two start in each cycle
_CHUNK_BYTES: Final = 128 << 10  # of the right side: it stays in the second cache while all rows pass it


class Tile(NamedTuple):
    rows: int
    vectors: int
    width: int

    @property
    def columns(self) -> int:
        return self.vectors * self.width


def best_tile(rows: int, columns: int, machine: Machine) -> Tile:
    """That with the fewest cycles, counting the work that tiles at the edges repeat."""
    width = min(machine.lanes, columns)

    def cycles(tile: Tile) -> float:
        loads = tile.rows + 2 * tile.vectors  # the right side comes from further away
        step = max(tile.rows * tile.vectors / 2, loads / 2, _LATENCY) + loads / 8
        return ceil_div(rows, tile.rows) * ceil_div(columns, tile.columns) * step

    tiles = [Tile(r, v, width) for r in range(1, min(rows, _MOST_ROWS) + 1) for v in range(1, _MOST_VECTORS + 1)]
    return min((tile for tile in tiles if (tile.rows + 1) * tile.vectors < machine.registers), key=cycles)


def pack(matrices: NDArray[Any], tile: Tile) -> View:
    """From [batch, depth..., column] to [batch, panel, depth, column of the panel], with the lanes of `lanes_at`."""
    columns = matrices.shape[-1]
    if columns % tile.columns:
        starts = np.arange(ceil_div(columns, tile.columns) * tile.vectors) * tile.width
        matrices = matrices[..., (np.minimum(starts, columns - tile.width)[:, None] + np.arange(tile.width)).ravel()]
    panels = np.moveaxis(matrices.reshape(*matrices.shape[:-1], -1, tile.columns), -2, 1)
    return weight(panels).grouped([0], [1], range(2, panels.ndim - 1), [-1])


class Product(NamedTuple):
    """`left` is [batch, row, depth]. `right` is what `pack` gives, or [batch, depth, column] with an even depth.

    In `store`, the batches lie below each other, or side by side if they are the groups of a convolution.
    """

    left: View
    right: View
    columns: int
    tile: Tile
    store: Store

    @property
    def _panels(self) -> int:
        return ceil_div(self.columns, self.tile.columns)

    @property
    def _panels_per_chunk(self) -> int:
        fitting = max(_CHUNK_BYTES // (4 * self.left.shape[2] * self.tile.columns), 1)
        return ceil_div(self._panels, ceil_div(self._panels, fitting))

    @property
    def _grid(self) -> tuple[int, int, int]:
        batches, rows, _ = self.left.shape
        return batches, ceil_div(self._panels, self._panels_per_chunk), ceil_div(rows, self.tile.rows)

    @property
    def items(self) -> int:
        return prod(self._grid)

    def write(self, memrefs: Memrefs, item: Index) -> None:
        tile, (_, height, _) = self.tile, self.left.shape
        batch, chunk, stripe = digits_of(item, self._grid)
        top = kept_inside(stripe * tile.rows, tile.rows, height)
        origin = offset_of(self.left.axes[0], batch)
        rows = [origin + offset_of(self.left.axes[1], top + at) for at in range(tile.rows)]
        is_stacked = self.store.target.shape[1] == self.columns
        first = chunk * self._panels_per_chunk
        with loop(first, least(first + self._panels_per_chunk, self._panels)) as panel:
            starts = [panel * tile.columns + at * tile.width for at in range(tile.vectors)]
            readers = self._readers(
                memrefs, batch, panel, [lanes_at(each, tile.width, self.columns, 0, tile.columns) for each in starts]
            )
            sums = [splat(0, self.left.dtype, tile.width)] * (tile.rows * tile.vectors)
            sums = self._accumulate(memrefs, readers, self.left.axes[2], rows, 0, sums)
            targets = [Row(top + at + batch * height if is_stacked else top + at) for at in range(tile.rows)]
            for at, start in enumerate(starts):
                lanes = lanes_at(
                    start, tile.width, self.columns, 0 if is_stacked else batch * self.columns, tile.columns
                )
                store_tile(memrefs, self.store, targets, lanes, [*sums[at :: tile.vectors]])

    def _readers(
        self, memrefs: Memrefs, batch: Index, panel: Index, lanes: list[Lanes]
    ) -> Callable[[Index], list[Value]]:
        """Gives the vectors of the right side at a depth."""
        right, tile = self.right, self.tile
        origin = offset_of(right.axes[0], batch)
        if len(right.axes) == 3:
            readers = [reader(memrefs, right, right.axes[2], each) for each in lanes]
            return lambda depth: [read(origin + depth * step_of(right.axes[1])) for read in readers]
        start = origin + offset_of(right.axes[1], panel)

        def read_packed(depth: Index) -> list[Value]:
            first = start + depth * tile.columns
            return [load_vector(memrefs, right, first + at * tile.width, tile.width) for at in range(tile.vectors)]

        return read_packed

    def _accumulate(
        self,
        memrefs: Memrefs,
        read: Callable[[Index], list[Value]],
        walk: Walk,
        rows: list[Index],
        depth: Index,
        sums: list[Value],
        offset: Index = 0,
    ) -> list[Value]:
        """One loop for each digit of the depth."""
        if walk:
            (size, stride), inner = walk[0], partial(self._accumulate, memrefs, read, walk[1:], rows)
            return fold(0, size, sums, lambda at, sums: inner(depth * size + at, sums, offset + at * stride))
        vectors, remaining, updated = read(depth), iter(sums), []
        for row in rows:
            factor = spread(load_scalar(memrefs, self.left, row + offset), self.tile.width)
            updated += [fma(factor, each, next(remaining)) for each in vectors]
        return updated
