"""Ops that read at indices which they get as data."""

from __future__ import annotations

from functools import partial, reduce
from itertools import product

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts
from brogue.ir.types import I64
from brogue.support.diagnostics import Error

CONVERTERS.update(
    {
        "gather_nd": lambda c: c.emit(pd.GatherNd, c["X"], c["Index"]),
        "index_sample": lambda c: c.emit(pd.TakeAlongAxis, c["X"], c["Index"], 1),
        "take_along_axis": lambda c: c.emit(pd.TakeAlongAxis, c["Input"], c["Index"], c.axis("Axis", c["Input"])),
    }
)


@converts("gather index_select")
def _gather(c: Call) -> Tensor:
    x, index = c["X"], c["Index"]
    if index.type.rank == 2:  # a column
        index = c.emit(pd.Squeeze2, index, [1])
    return c.emit(pd.Gather, x, index, c.axis("axis" if c.kind == "gather" else "dim", x, 0))


@converts("lookup_table lookup_table_v2")
def _lookup(c: Call) -> Tensor:
    ids = c.emit(pd.Squeeze2, c["Ids"], [-1]) if c.kind == "lookup_table" else c["Ids"]
    return c.emit(pd.LookupTableV2, c["W"], ids, c.get("padding_idx", int, -1))


@converts("grid_sampler")
def _sample(c: Call) -> Tensor:
    """A sum over the corners around each point. A corner outside the image is read at its edge, with a weight of 0."""
    x, grid, mode = c["X"], c["Grid"], c.get("mode", str, "bilinear")
    if mode not in ("bilinear", "nearest"):
        raise c.unsupported("mode")
    if x.type.rank != 4 or grid.type.rank != 4:
        raise Error("its input and its grid must have rank 4")
    rows, columns = (_corners(c, c.part(grid, 3, 3 - axis, 4 - axis), c.size(x, axis), mode) for axis in (2, 3))
    pixels, shape = c.reshaped(x, [0, 0, -1]), c.joined([-1, c.size(x, 1), -1])
    terms = []
    for (row, height_weight), (column, width_weight) in product(rows, columns):
        places = c.emit(pd.ElementwiseAdd, c.emit(pd.ElementwiseMul, row, c.size(x, 3)), column)
        found = c.emit(pd.TakeAlongAxis, pixels, c.shaped(pd.ExpandV2, places, shape), 2)
        terms.append(c.emit(pd.ElementwiseMul, found, c.emit(pd.ElementwiseMul, height_weight, width_weight)))
    return c.reshaped(reduce(partial(c.emit, pd.ElementwiseAdd), terms), [0, 0, c.size(grid, 1), c.size(grid, 2)])


def _corners(c: Call, coordinates: Tensor, size: Tensor, mode: str) -> list[tuple[Tensor, Tensor]]:
    """The indices and weights along one dimension, each N x 1 x points. The coordinates run from -1 to 1."""
    padding, type = c.get("padding_mode", str, "zeros"), coordinates.type.element_type
    if padding not in ("zeros", "border"):
        raise c.unsupported("padding_mode")
    length = c.cast(size, type)
    last, aligns = c.pair(pd.ElementwiseSub, length, 1), c.get("align_corners", bool, True)
    share = c.emit(pd.Scale, c.reshaped(coordinates, [0, 1, -1]), 0.5, 0.5)
    place = c.emit(pd.Scale, c.emit(pd.ElementwiseMul, share, last if aligns else length), 1.0, 0.0 if aligns else -0.5)

    def inside(at: Tensor) -> Tensor:
        return c.emit(pd.Where, c.pair(pd.GreaterThan, at, 0), c.emit(pd.ElementwiseMin, at, last), c.like(at, 0))

    def corner(at: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
        return c.cast(inside(at), I64), c.emit(pd.Where, c.emit(pd.Equal, inside(at), at), weight, c.like(at, 0))

    place = inside(place) if padding == "border" else place
    if mode == "nearest":
        return [corner(c.emit(pd.Round, place), c.like(place, 1))]
    floor = c.emit(pd.Floor, place)
    rest = c.emit(pd.ElementwiseSub, place, floor)
    return [corner(floor, c.emit(pd.Scale, rest, -1.0, 1.0)), corner(c.emit(pd.Scale, floor, 1.0, 1.0), rest)]
