"""Ops that read at indices which they get as data."""

from __future__ import annotations

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts
from brogue.ir.types import F32, F64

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


@converts("one_hot_v2")
def _one_hot(c: Call) -> Tensor:
    """Each class goes through a lookup, which reports one that is out of range."""
    classes = c.emit(pd.Range, c.constant(0, F64), c.scalar("depth", F64), c.constant(1, F64))
    found = c.emit(pd.LookupTableV2, c.emit(pd.Unsqueeze2, classes, [1]), c["X"])
    return c.cast(c.emit(pd.Equal, found, classes), c.dtype("dtype", F32))
