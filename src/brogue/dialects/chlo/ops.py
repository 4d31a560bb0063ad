"""The ops that work on whole tensors."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    I64_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    Op,
    array_attr,
    operand,
    prop,
    result,
)
from brogue.dialects.chlo import attributes
from brogue.dialects.stablehlo.base import Tensor, TensorResult
from brogue.dialects.stablehlo.constraints import (
    INTEGER_TENSOR,
    TENSOR,
)

_PRECISIONS = array_attr(attributes.PrecisionAttr, "Precision Config attribute")


class TopK(
    Op,
    name="chlo.top_k",
    traits=[NO_MEMORY_EFFECT],
    syntax="`(` $operand `,` `k` `=` $k `)` attr-dict `:` type($operand) `->` `(` type($values) `,` type($indices) `)`",
):
    """The `k` largest elements along the last dimension, in descending order, and their indices."""

    operand: Tensor = operand(TENSOR)
    k: int = prop(I64_ATTR)
    values: TensorResult = result(TENSOR)
    indices: TensorResult = result(TENSOR)


class RaggedDot(Op, name="chlo.ragged_dot", traits=[PURE]):
    """A product in which one dimension of `lhs` is cut into groups of the given sizes."""

    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(TENSOR)
    group_sizes: Tensor = operand(INTEGER_TENSOR)
    ragged_dot_dimension_numbers: attributes.RaggedDotDimensionNumbers = prop(attributes.RaggedDotDimensionNumbers)
    precision_config: Sequence[str] | None = prop(_PRECISIONS, default=None)
    result: TensorResult = result(TENSOR)
