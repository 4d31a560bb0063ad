"""Ops that make tensors from numbers and shapes."""

from __future__ import annotations

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call, counted_from_first
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, I32

CONVERTERS.update(
    {
        "shape": lambda c: c.cast(c.emit(pd.Shape, c["Input"]), I32),
        "shape64": lambda c: c.emit(pd.Shape, c["Input"]),
        "size": lambda c: c.emit(pd.ReduceProd, c.joined([1, c.emit(pd.Shape, c["Input"])]), [0]),
    }
)


@converts("assign_value")
def _values(c: Call) -> Tensor:
    return listed_values(c, c.dtype("dtype"))


def listed_values(c: Call, type: Type) -> Tensor:
    lists = [
        c.numbers(name, [])
        for name in ("values", "fp32_values", "fp64_values", "int32_values", "int64_values", "bool_values")
    ]
    values = c.constant([number for each in lists for number in each], type)
    return c.emit(pd.Reshape2, values, shape=c.integers("shape")) if c.has("shape") else values


def _filler(c: Call) -> Tensor:
    type, exact = c.dtype("dtype", c["X"].type.element_type if c.has("X") else None), c.get("str_value", str, "")
    rounded = c.scalar("value", type)
    try:
        number = int(exact) if exact.lstrip("-").isdigit() else float(exact or 0)
    except ValueError:
        raise c.unsupported("str_value") from None
    return c.constant(number, type) if exact else rounded


@converts("fill_constant fill_any_like")
def _fill(c: Call) -> Tensor:
    shape = c.index_list("shape") if c.kind == "fill_constant" else c.emit(pd.Shape, c["X"])
    return c.shaped(pd.ExpandV2, _filler(c), shape)


@converts("fill_constant_batch_size_like")
def _fill_for_batch(c: Call) -> Tensor:
    source, sizes = c.axis("input_dim_idx", c["Input"], 0), c.integers("shape")
    target = counted_from_first(c.get("output_dim_idx", int, 0), len(sizes))
    parts = [c.size(c["Input"], source) if axis == target else size for axis, size in enumerate(sizes)]
    return c.shaped(pd.ExpandV2, _filler(c), c.joined(parts))


@converts("range")
def _range(c: Call) -> Tensor:
    type = c.dtype("dtype", c["Start"].type.element_type)
    return c.emit(pd.Range, *(c.scalar(slot, type) for slot in ("Start", "End", "Step")))


def _counting(c: Call, name: str) -> Tensor:
    return c.emit(pd.Range, c.constant(0, F64), c.scalar(name, F64), c.constant(1, F64))


@converts("eye")
def _identity(c: Call) -> Tensor:
    is_square = c.is_known("num_columns") and c.get("num_columns", float) < 0
    rows, columns = _counting(c, "num_rows"), _counting(c, "num_rows" if is_square else "num_columns")
    return c.cast(c.emit(pd.Equal, c.emit(pd.Unsqueeze2, rows, [1]), columns), c.dtype("dtype", F32))


@converts("linspace")
def _even_steps(c: Call) -> Tensor:
    type = c.dtype("dtype")
    start, stop = (c.cast(c.scalar(name, type), F64) for name in ("Start", "Stop"))
    gaps = c.pair(pd.ElementwiseMax, c.pair(pd.ElementwiseSub, c.scalar("Num", F64), 1), 1)
    spans = c.emit(pd.ElementwiseMul, _counting(c, "Num"), c.emit(pd.ElementwiseSub, stop, start))
    return c.cast(c.emit(pd.ElementwiseAdd, c.emit(pd.ElementwiseDiv, spans, gaps), start), type)


@converts("one_hot_v2")
def _one_hot(c: Call) -> Tensor:
    """Each class goes through a lookup, which reports one that is out of range."""
    classes = _counting(c, "depth")
    found = c.emit(pd.LookupTableV2, c.emit(pd.Unsqueeze2, classes, [1]), c["X"])
    return c.cast(c.emit(pd.Equal, found, classes), c.dtype("dtype", F32))
