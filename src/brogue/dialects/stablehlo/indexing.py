"""Ops that read or update the slices that a tensor of indices selects."""

from __future__ import annotations

from collections.abc import Sequence

from brogue import declare
from brogue.declare import (
    BOOL_ATTR,
    DENSE_I64_ARRAY_ATTR,
    I64_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    SAME_VARIADIC_OPERAND_SIZE,
    Op,
    operand,
    prop,
    region,
    result,
)
from brogue.dialects.stablehlo.attributes import (
    GatherDimensionNumbers,
    ScatterDimensionNumbers,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult, Tensors
from brogue.dialects.stablehlo.constraints import (
    BODY,
    INDEX_TENSOR,
    INTEGER_TENSOR,
    STATIC_SIZES,
    TENSOR,
)
from brogue.ir.core import Region


class Gather(Op, name="stablehlo.gather", traits=[NO_MEMORY_EFFECT]):
    """Collects a slice for each vector of start indices, which is moved so that the slice lies inside."""

    operand: Tensor = operand(TENSOR)
    start_indices: Tensor = declare.operand(INTEGER_TENSOR)
    dimension_numbers: GatherDimensionNumbers = prop(GatherDimensionNumbers)
    slice_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    indices_are_sorted: bool = prop(BOOL_ATTR, optional=True, default=False)
    result: TensorResult = result(TENSOR)


class DynamicGather(Op, name="stablehlo.dynamic_gather", traits=[NO_MEMORY_EFFECT]):
    """A `gather` whose slice sizes are an operand."""

    operand: Tensor = operand(TENSOR)
    start_indices: Tensor = declare.operand(INTEGER_TENSOR)
    slice_sizes: Tensor = declare.operand(STATIC_SIZES)
    dimension_numbers: GatherDimensionNumbers = prop(GatherDimensionNumbers)
    indices_are_sorted: bool = prop(BOOL_ATTR, optional=True, default=False)
    result: TensorResult = result(TENSOR)


class Scatter(Op, name="stablehlo.scatter", traits=[RECURSIVE_MEMORY_EFFECTS, SAME_VARIADIC_OPERAND_SIZE]):
    """Combines windows of `updates` into the inputs at given indices. What falls outside is dropped."""

    inputs: Tensors = operand(TENSOR, variadic=True)
    scatter_indices: Tensor = operand(INDEX_TENSOR)
    updates: Tensors = operand(TENSOR, variadic=True)
    scatter_dimension_numbers: ScatterDimensionNumbers = prop(ScatterDimensionNumbers)
    indices_are_sorted: bool = prop(BOOL_ATTR, optional=True, default=False)
    unique_indices: bool = prop(BOOL_ATTR, optional=True, default=False)
    update_computation: Region = region(BODY)
    results_: Sequence[TensorResult] = result(TENSOR, variadic=True)


class TorchIndexSelect(Op, name="stablehlo.torch_index_select", traits=[PURE]):
    """Takes the given indices along dimension `dim`. The first `batch_dims` dimensions are shared with `index`."""

    operand: Tensor = operand(TENSOR)
    index: Tensor = declare.operand(TENSOR)
    dim: int = prop(I64_ATTR)
    batch_dims: int = prop(I64_ATTR)
    result: TensorResult = result(TENSOR)
