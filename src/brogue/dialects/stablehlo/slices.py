"""Ops that take a rectangular part of a tensor, replace one, or add padding."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    REPEATABLE_SYNTAX,
    Op,
    OpParser,
    OpPrinter,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.attributes import (
    bracketed,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult, Tensors
from brogue.dialects.stablehlo.constraints import (
    SCALAR,
    SCALAR_INDEX,
    SIZES,
    STATIC_SIZES,
    TENSOR,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives
from brogue.ir.core import Operation


class _OnTensor(Op, traits=[NO_MEMORY_EFFECT]):
    operand: Tensor = operand(TENSOR)
    result: TensorResult = result(TENSOR)


class Slice(
    _OnTensor,
    name="stablehlo.slice",
    traits=[REPEATABLE_SYNTAX],
    syntax=f"$operand custom<Ranges>($start_indices, $limit_indices, $strides) {SIGNATURE}",
):
    """The elements at `start:limit:stride` in each dimension."""

    start_indices: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    limit_indices: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    strides: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    @staticmethod
    def parse_ranges(p: OpParser) -> tuple[list[int], ...]:
        def one_range() -> tuple[int, int, int]:
            start = p.parse_integer()
            p.expect(":")
            return start, p.parse_integer(), p.parse_integer() if p.accept(":") else 1

        ranges = p.parse_list(one_range, "[")
        return tuple([each[part] for each in ranges] for part in range(3))

    @staticmethod
    def print_ranges(p: OpPrinter, op: Operation, *parts: Sequence[int]) -> None:
        ranges = [
            f"{start}:{limit}" + ("" if step == 1 else f":{step}") for start, limit, step in zip(*parts, strict=True)
        ]
        p.write(bracketed(ranges))


class DynamicSlice(
    _OnTensor,
    Directives,
    name="stablehlo.dynamic_slice",
    syntax=f"$operand `,` custom<OperandsAndComma>($start_indices) `sizes` `=` $slice_sizes {SIGNATURE}",
):
    """A slice whose start is given by operands, and is moved so that the slice lies inside."""

    start_indices: Tensors = operand(SCALAR_INDEX, variadic=True)
    slice_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)


class DynamicUpdateSlice(_OnTensor, name="stablehlo.dynamic_update_slice", syntax=f"operands {SIGNATURE}"):
    """The operand with `update` in place of a slice, whose start is moved so that it lies inside."""

    update: Tensor = operand(TENSOR)
    start_indices: Tensors = operand(SCALAR_INDEX, variadic=True)


class RealDynamicSlice(_OnTensor, name="stablehlo.real_dynamic_slice", syntax=f"operands {SIGNATURE}"):
    """A `slice` whose starts, limits and strides are operands."""

    start_indices: Tensor = operand(SIZES)
    limit_indices: Tensor = operand(SIZES)
    strides: Tensor = operand(SIZES)


class Pad(
    _OnTensor,
    name="stablehlo.pad",
    syntax="$operand `,` $padding_value `,` `low` `=` $edge_padding_low `,` `high` `=` $edge_padding_high `,`"
    f" `interior` `=` $interior_padding {SIGNATURE}",
):
    """Puts a value around and between the elements. Negative padding at an edge removes elements."""

    padding_value: Tensor = operand(SCALAR)
    edge_padding_low: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    edge_padding_high: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    interior_padding: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)


class DynamicPad(_OnTensor, name="stablehlo.dynamic_pad", syntax=f"operands {SIGNATURE}"):
    """A `pad` whose amounts are operands."""

    padding_value: Tensor = operand(SCALAR)
    edge_padding_low: Tensor = operand(STATIC_SIZES)
    edge_padding_high: Tensor = operand(STATIC_SIZES)
    interior_padding: Tensor = operand(STATIC_SIZES)
