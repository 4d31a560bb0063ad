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
from brogue.dialects.stablehlo.agreement import (
    shapes_agree,
    with_element,
)
from brogue.dialects.stablehlo.attributes import (
    GatherDimensionNumbers,
    ScatterDimensionNumbers,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    InferringFromRegions,
    Tensor,
    TensorResult,
    Tensors,
    accumulated_elements,
    check_dimensions,
    check_length,
    check_results,
    check_same_element,
    check_same_shape,
    constant_integers,
    require,
    scalars,
)
from brogue.dialects.stablehlo.constraints import (
    BODY,
    INDEX_TENSOR,
    INTEGER_TENSOR,
    STATIC_SIZES,
    TENSOR,
)
from brogue.ir.core import Operation, Region
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, RankedTensorType


class Gather(Inferring, name="stablehlo.gather", traits=[NO_MEMORY_EFFECT]):
    """Collects a slice for each vector of start indices, which is moved so that the slice lies inside."""

    operand: Tensor = operand(TENSOR)
    start_indices: Tensor = declare.operand(INTEGER_TENSOR)
    dimension_numbers: GatherDimensionNumbers = prop(GatherDimensionNumbers)
    slice_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    indices_are_sorted: bool = prop(BOOL_ATTR, optional=True, default=False)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        require(self, min(self.slice_sizes, default=0) >= 0, "expects slice_sizes to be non-negative")
        return [_gathered(self, self.slice_sizes)]


class DynamicGather(Inferring, name="stablehlo.dynamic_gather", traits=[NO_MEMORY_EFFECT]):
    """A `gather` whose slice sizes are an operand."""

    operand: Tensor = operand(TENSOR)
    start_indices: Tensor = declare.operand(INTEGER_TENSOR)
    slice_sizes: Tensor = declare.operand(STATIC_SIZES)
    dimension_numbers: GatherDimensionNumbers = prop(GatherDimensionNumbers)
    indices_are_sorted: bool = prop(BOOL_ATTR, optional=True, default=False)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        rank = self.operand.type.rank
        check_length(self, "slice_sizes", self.slice_sizes.type.shape[0], rank)
        return [_gathered(self, [DYNAMIC] * rank)]

    def verify(self) -> None:
        sizes = constant_integers(self.slice_sizes)
        if sizes is not None:
            require(self, min(sizes, default=0) >= 0, "expects slice_sizes to be non-negative")
            check_results(self, [_gathered(self, sizes)])


class Scatter(
    InferringFromRegions, name="stablehlo.scatter", traits=[RECURSIVE_MEMORY_EFFECTS, SAME_VARIADIC_OPERAND_SIZE]
):
    """Combines windows of `updates` into the inputs at given indices. What falls outside is dropped."""

    inputs: Tensors = operand(TENSOR, variadic=True)
    scatter_indices: Tensor = operand(INDEX_TENSOR)
    updates: Tensors = operand(TENSOR, variadic=True)
    scatter_dimension_numbers: ScatterDimensionNumbers = prop(ScatterDimensionNumbers)
    indices_are_sorted: bool = prop(BOOL_ATTR, optional=True, default=False)
    unique_indices: bool = prop(BOOL_ATTR, optional=True, default=False)
    update_computation: Region = region(BODY)
    results_: Sequence[TensorResult] = result(TENSOR, variadic=True)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return scalars(self.inputs) * 2

    def infer_types(self) -> list[Type]:
        inputs, updates, numbers = self.inputs, self.updates, self.scatter_dimension_numbers
        require(self, inputs and len(self.operands) % 2, "expects as many updates as inputs, and at least one")
        check_same_shape(self, "all inputs", inputs)
        check_same_shape(self, "all updates", updates)
        for pair in zip(inputs, updates, strict=True):
            check_same_element(self, "an input and its update", pair)
        whole, update = inputs[0].type.shape, updates[0].type.shape
        kept, batches = _check_indexing(self, numbers, whole, self.scatter_indices.type.shape)
        window = numbers.update_window_dims
        check_length(self, "the shape of the updates", len(update), len(kept) + len(batches))
        for at, source in zip(window, kept, strict=True):
            if DYNAMIC not in (update[at], whole[source]) and update[at] > whole[source]:
                raise self.error(f"has updates whose window is larger than the input in dimension {source}")
        scattered = [size for at, size in enumerate(update) if at not in window]
        require(self, shapes_agree(scattered, batches), "expects a window of updates for each vector of indices")
        elements = accumulated_elements(self, self.update_computation, inputs)
        return [with_element(each.type, element) for each, element in zip(inputs, elements, strict=True)]


class TorchIndexSelect(Op, name="stablehlo.torch_index_select", traits=[PURE]):
    """Takes the given indices along dimension `dim`. The first `batch_dims` dimensions are shared with `index`."""

    operand: Tensor = operand(TENSOR)
    index: Tensor = declare.operand(TENSOR)
    dim: int = prop(I64_ATTR)
    batch_dims: int = prop(I64_ATTR)
    result: TensorResult = result(TENSOR)


def _check_indexing(
    op: Operation,
    numbers: GatherDimensionNumbers | ScatterDimensionNumbers,
    whole: Sequence[int],
    indices: Sequence[int],
) -> tuple[list[int], list[int]]:
    """Gives the dimensions of the indexed tensor that a slice keeps, and the shape of the batch of index vectors.

    The fields of a gather's numbers and of a scatter's have the same meanings, in the same order.
    """
    *names, _ = numbers.SPEC.parameters
    window, collapsed, batching, index_batching, mapped = (list(getattr(numbers, name)) for name in names)
    vector = numbers.index_vector_dim
    check_dimensions(op, "index_vector_dim", [vector], len(indices) + 1)
    batches = [size for at, size in enumerate(indices) if at != vector]
    check_dimensions(op, names[0], window, len(window) + len(batches), ordered=True)
    check_dimensions(op, names[1], collapsed, len(whole), ordered=True)
    check_dimensions(op, names[2], batching, len(whole), ordered=True)
    check_dimensions(op, f"{names[1]} and {names[2]}", collapsed + batching, len(whole))
    check_dimensions(op, f"{names[4]} and {names[2]}", mapped + batching, len(whole))
    check_dimensions(op, names[3], index_batching, len(indices))
    require(op, vector not in index_batching, f"expects {names[3]} not to include index_vector_dim")
    check_length(op, names[3], len(index_batching), len(batching))
    is_paired = shapes_agree([whole[at] for at in batching], [indices[at] for at in index_batching])
    require(op, is_paired, f"requires the same sizes for {names[2]} and {names[3]}")
    check_length(op, "each vector of indices", indices[vector] if vector < len(indices) else 1, len(mapped))
    kept = [at for at in range(len(whole)) if at not in collapsed + batching]
    check_length(op, names[0], len(window), len(kept))
    return kept, batches


def _gathered(op: Gather | DynamicGather, sizes: Sequence[int]) -> Type:
    whole, numbers = op.operand.type.shape, op.dimension_numbers
    kept, shape = _check_indexing(op, numbers, whole, op.start_indices.type.shape)
    check_length(op, "slice_sizes", len(sizes), len(whole))
    for at, size in enumerate(sizes):
        require(op, at in kept or size <= 1, f"expects a slice size of at most 1 in the dropped dimension {at}")
        require(op, whole[at] == DYNAMIC or size <= whole[at], f"has a slice larger than the operand in dimension {at}")
    for at, source in zip(numbers.offset_dims, kept, strict=True):
        shape.insert(at, sizes[source])
    return RankedTensorType(shape, op.operand.type.element_type)
