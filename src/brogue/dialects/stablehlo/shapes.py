"""Ops that rearrange all the elements of a tensor, and those that read or set a size."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    Op,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult, Tensors
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    DIMENSION,
    I32_TENSOR,
    STATIC_SIZES,
    TENSOR,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives


class _Rearranging(Op, traits=[NO_MEMORY_EFFECT]):
    operand: Tensor = operand(ANY_TENSOR)
    result: TensorResult = result(ANY_TENSOR)


class Broadcast(
    _Rearranging, name="stablehlo.broadcast", syntax=f"$operand `,` `sizes` `=` $broadcast_sizes {SIGNATURE}"
):
    """Repeats a tensor along new leading dimensions."""

    broadcast_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)


class BroadcastInDim(
    _Rearranging, name="stablehlo.broadcast_in_dim", syntax=f"$operand `,` `dims` `=` $broadcast_dimensions {SIGNATURE}"
):
    """Repeats a tensor. Its dimension `i` becomes dimension `broadcast_dimensions[i]` of the result."""

    broadcast_dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)


class DynamicBroadcastInDim(
    _Rearranging,
    name="stablehlo.dynamic_broadcast_in_dim",
    syntax=f"$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions {SIGNATURE}",
):
    """A `broadcast_in_dim` whose shape is an operand."""

    output_dimensions: Tensor = operand(STATIC_SIZES)
    broadcast_dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    known_expanding_dimensions: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None)
    known_nonexpanding_dimensions: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None)


class Reshape(_Rearranging, name="stablehlo.reshape", syntax=f"$operand {SIGNATURE}"):
    """The same elements, in the same order, with another shape."""


class DynamicReshape(_Rearranging, name="stablehlo.dynamic_reshape", syntax=f"$operand `,` $output_shape {SIGNATURE}"):
    """A `reshape` whose shape is an operand."""

    output_shape: Tensor = operand(STATIC_SIZES)


class Transpose(_Rearranging, name="stablehlo.transpose", syntax=f"$operand `,` `dims` `=` $permutation {SIGNATURE}"):
    """Dimension `i` of the result is dimension `permutation[i]` of the operand."""

    permutation: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)


class Reverse(
    Directives,
    name="stablehlo.reverse",
    traits=[NO_MEMORY_EFFECT],
    syntax="$operand `,` `dims` `=` $dimensions attr-dict `:` custom<UnaryTypes>(type($operand), type($result))",
):
    """Reverses the order of the elements along some dimensions."""

    operand: Tensor = operand(TENSOR)
    dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: TensorResult = result(TENSOR)


class Concatenate(
    Directives,
    name="stablehlo.concatenate",
    traits=[NO_MEMORY_EFFECT],
    syntax=f"custom<OperandsAndComma>($inputs) `dim` `=` $dimension {SIGNATURE}",
):
    """Joins tensors along one dimension."""

    inputs: Tensors = operand(TENSOR, variadic=True)
    dimension: int = prop(DIMENSION)
    result: TensorResult = result(TENSOR)


class GetDimensionSize(
    Op, name="stablehlo.get_dimension_size", traits=[PURE], syntax=f"$operand `,` `dim` `=` $dimension {SIGNATURE}"
):
    """The size of one dimension."""

    operand: Tensor = operand(ANY_TENSOR)
    dimension: int = prop(DIMENSION)
    result: TensorResult = result(I32_TENSOR)


class SetDimensionSize(
    _Rearranging, name="stablehlo.set_dimension_size", syntax=f"$operand `,` $size `,` `dim` `=` $dimension {SIGNATURE}"
):
    """Shortens one dimension, whose earlier size becomes its bound."""

    size: Tensor = operand(I32_TENSOR)
    dimension: int = prop(DIMENSION)
