"""Ops that make tensors from numbers and shapes."""

from __future__ import annotations

from brogue.dialects import pd
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call, counted_from_first
from brogue.frontends.paddle.converters.registry import CONVERTERS, converts
from brogue.ir.types import I32

CONVERTERS.update(
    {
        "shape": lambda c: c.cast(c.emit(pd.Shape, c["Input"]), I32),
        "shape64": lambda c: c.emit(pd.Shape, c["Input"]),
        "size": lambda c: c.emit(pd.ReduceProd, c.joined([1, c.emit(pd.Shape, c["Input"])]), [0]),
    }
)


@converts("assign_value")
def _values(c: Call) -> Tensor:
    lists = [
        c.numbers(name, [])
        for name in ("values", "fp32_values", "fp64_values", "int32_values", "int64_values", "bool_values")
    ]
    values = c.constant([number for each in lists for number in each], c.dtype("dtype"))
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
