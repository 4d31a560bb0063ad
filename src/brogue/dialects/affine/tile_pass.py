"""`--affine-loop-tile`.

Each outermost loop of a function starts a band, which is tiled if that is legal; a remark says why if it is not.
Where it is legal only for memrefs that do not overlap, the program tests that, and has the original loops too.

Without given sizes, the band's footprint is measured: the box around the elements that it touches in each memref. If
that is k times the cache, the sizes multiply to about k. Each is then lowered to a divisor of its loop's trip count.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from brogue.dialects.affine.access import Access
from brogue.dialects.affine.bands import band_from, tile
from brogue.dialects.affine.control import For
from brogue.dialects.affine.iterations import Run, Space, may_run
from brogue.dialects.affine.trip_counts import constant_trip_count
from brogue.dialects.memref.buffers import element_bytes
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC
from brogue.passes import define_pass
from brogue.support.diagnostics import Error

_DEFAULT_SIZE = 4

_Box = list[tuple[int, int]]  # the first and the last index in each dimension


@define_pass("affine-loop-tile", anchor="func.func", title="AffineLoopTiling")
def affine_loop_tile(
    function: Operation,
    *,
    cache_size: int = 512,
    separate: bool = False,
    tile_size: int = 0,
    tile_sizes: Sequence[int] = (),
    assume_independent: bool = False,
) -> None:
    """Tile the perfect nests of affine loops, with given sizes or for a cache of so many KiB."""
    if cache_size < 0 or tile_size < 0 or any(size <= 0 for size in tile_sizes):
        raise Error("the sizes of 'affine-loop-tile' must be positive")
    for root in [op for block in function.regions[0] for op in block if isinstance(op, For)]:
        band = band_from(root)
        if tile_size:
            sizes = [tile_size] * len(band)
        elif tile_sizes:
            sizes = [*tile_sizes, *[_DEFAULT_SIZE] * len(band)][: len(band)]
        else:
            sizes = _sizes_for_cache(band, cache_size * 1024)
        try:
            tile(band, sizes, separate=separate, assume_independent=assume_independent, test_overlap=True)
        except Error as refusal:
            root.remark(refusal.message)


def _sizes_for_cache(band: Sequence[For], cache_bytes: int) -> list[int]:
    footprint = _footprint(band[0]) if cache_bytes else 0
    if footprint is None:
        sizes = [_DEFAULT_SIZE] * len(band)
    elif footprint <= cache_bytes:
        return [1] * len(band)
    else:
        excess = -(-footprint // cache_bytes)
        sizes = [int(excess ** (1 / len(band)))] * (len(band) - 1)
        sizes.append(max(1, excess // prod(sizes)))
    return [_divisor_near(size, constant_trip_count(loop)) for size, loop in zip(sizes, band, strict=True)]


def _divisor_near(size: int, trips: int | None) -> int:
    if not trips:
        return size
    return next(each for each in range(min(size, max(1, trips // 2)), 0, -1) if trips % each == 0)


def _footprint(loop: For) -> int | None:
    """In bytes, if it is known."""
    boxes: dict[Value, _Box] = {}
    for access in filter(may_run, loop.walk(Access)):
        box = _box_of(access)
        if box is None:
            return None
        known = boxes.get(access.memref, box)
        boxes[access.memref] = [(min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(box, known, strict=True)]
    total = 0
    for memref, box in boxes.items():
        size = element_bytes(memref.type.element_type)
        if size is None:
            return None
        total += size * prod(max(0, last - first + 1) for first, last in box)
    return total


def _box_of(access: Access) -> _Box | None:
    space = Space()
    box = []
    for expr, size in zip(Run(space, access).results(access.subscripts), access.memref.type.shape, strict=True):
        first, last = space.points.bounds(expr)
        if size != DYNAMIC:
            last = size - 1 if last is None else min(last, size - 1)
        if last is None:
            return None
        box.append((max(first or 0, 0), last))
    return box
