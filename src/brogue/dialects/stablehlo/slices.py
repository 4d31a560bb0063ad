"""Ops that take a rectangular part of a tensor, replace one, or add padding."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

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
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    Tensors,
    check_length,
    check_results,
    check_same_element,
    constant_integers,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    SCALAR,
    SCALAR_INDEX,
    SIZES,
    STATIC_SIZES,
    TENSOR,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, I32, RankedTensorType
from brogue.support.hints import Any


class _OnTensor(Op, traits=[NO_MEMORY_EFFECT]):
    operand: Tensor = operand(TENSOR)
    result: TensorResult = result(TENSOR)

    def _check_starts(self, starts: Sequence[TensorResult]) -> None:
        check_length(self, "start_indices", len(starts), self.operand.type.rank)
        check_same_element(self, "all start indices", starts)

    def _check_inside(self, name: str, sizes: Sequence[int]) -> None:
        shape = self.operand.type.shape
        check_length(self, name, len(sizes), len(shape))
        for at, (size, whole) in enumerate(zip(sizes, shape, strict=True)):
            if DYNAMIC not in (size, whole) and size > whole:
                raise self.error(f"expects {name} to be at most {whole} in dimension {at}, but got {size}")

    def _check_amounts(self, names: str, amounts: Sequence[TensorResult]) -> None:
        """For an op that is given three numbers for each dimension at run time."""
        check_same_element(self, "the operand and the result", [self.operand, self.result])
        require(self, self.operand.type.rank == self.result.type.rank, "requires its result to have the operand's rank")
        require(self, len({each.type for each in amounts}) == 1, f"requires the same type for {names}")
        check_length(self, names, amounts[0].type.shape[0], self.operand.type.rank)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        starts = [type for type in known.get("start_indices", ()) if type is not None] or [RankedTensorType([], I32)]
        return {"start_indices": starts[0], "padding_value": RankedTensorType([], known["operand"].element_type)}


class Slice(
    _OnTensor,
    Inferring,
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

    def infer_types(self) -> list[Type]:
        type = self.operand.type
        self._check_inside("limit_indices", self.limit_indices)
        check_length(self, "start_indices", len(self.start_indices), type.rank)
        check_length(self, "strides", len(self.strides), type.rank)
        shape = []
        for start, limit, stride in zip(self.start_indices, self.limit_indices, self.strides, strict=True):
            require(self, 0 <= start <= limit, f"expects 0 <= start <= limit, but got {start}:{limit}")
            require(self, stride > 0, f"expects strides to be positive, but got {stride}")
            shape.append(-((start - limit) // stride))
        return [RankedTensorType(shape, type.element_type)]


class DynamicSlice(
    _OnTensor,
    Inferring,
    Directives,
    name="stablehlo.dynamic_slice",
    syntax=f"$operand `,` custom<OperandsAndComma>($start_indices) `sizes` `=` $slice_sizes {SIGNATURE}",
):
    """A slice whose start is given by operands, and is moved so that the slice lies inside."""

    start_indices: Tensors = operand(SCALAR_INDEX, variadic=True)
    slice_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    def infer_types(self) -> list[Type]:
        self._check_starts(self.start_indices)
        require(self, min(self.slice_sizes, default=0) >= 0, "expects slice_sizes to be non-negative")
        self._check_inside("slice_sizes", self.slice_sizes)
        return [RankedTensorType(self.slice_sizes, self.operand.type.element_type)]


class DynamicUpdateSlice(_OnTensor, Inferring, name="stablehlo.dynamic_update_slice", syntax=f"operands {SIGNATURE}"):
    """The operand with `update` in place of a slice, whose start is moved so that it lies inside."""

    update: Tensor = operand(TENSOR)
    start_indices: Tensors = operand(SCALAR_INDEX, variadic=True)

    def infer_types(self) -> list[Type]:
        self._check_starts(self.start_indices)
        self._check_inside("the update's shape", self.update.type.shape)
        check_same_element(self, "the operand and the update", [self.operand, self.update])
        return [self.operand.type]


class RealDynamicSlice(_OnTensor, name="stablehlo.real_dynamic_slice", syntax=f"operands {SIGNATURE}"):
    """A `slice` whose starts, limits and strides are operands."""

    start_indices: Tensor = operand(SIZES)
    limit_indices: Tensor = operand(SIZES)
    strides: Tensor = operand(SIZES)

    def verify_signature(self) -> None:
        self._check_amounts("the starts, limits and strides", [self.start_indices, self.limit_indices, self.strides])


class Pad(
    _OnTensor,
    Inferring,
    name="stablehlo.pad",
    syntax="$operand `,` $padding_value `,` `low` `=` $edge_padding_low `,` `high` `=` $edge_padding_high `,`"
    f" `interior` `=` $interior_padding {SIGNATURE}",
):
    """Puts a value around and between the elements. Negative padding at an edge removes elements."""

    padding_value: Tensor = operand(SCALAR)
    edge_padding_low: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    edge_padding_high: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    interior_padding: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    def infer_types(self) -> list[Type]:
        check_same_element(self, "the operand and the padding value", [self.operand, self.padding_value])
        return [_padded(self, self.edge_padding_low, self.edge_padding_high, self.interior_padding)]


class DynamicPad(_OnTensor, name="stablehlo.dynamic_pad", syntax=f"operands {SIGNATURE}"):
    """A `pad` whose amounts are operands."""

    padding_value: Tensor = operand(SCALAR)
    edge_padding_low: Tensor = operand(STATIC_SIZES)
    edge_padding_high: Tensor = operand(STATIC_SIZES)
    interior_padding: Tensor = operand(STATIC_SIZES)

    def verify_signature(self) -> None:
        check_same_element(self, "the operand and the padding value", [self.operand, self.padding_value])
        self._check_amounts("the paddings", [self.edge_padding_low, self.edge_padding_high, self.interior_padding])

    def verify(self) -> None:
        low, high = constant_integers(self.edge_padding_low), constant_integers(self.edge_padding_high)
        interior = constant_integers(self.interior_padding)
        if low is not None and high is not None and interior is not None:
            check_results(self, [_padded(self, low, high, interior)])


def _padded(op: _OnTensor, lows: Sequence[int], highs: Sequence[int], interior: Sequence[int]) -> Type:
    type = op.operand.type
    for amounts in (lows, highs, interior):
        check_length(op, "each padding", len(amounts), type.rank)
    require(op, min(interior, default=0) >= 0, "expects interior_padding to be non-negative")
    shape = []
    for size, low, high, between in zip(type.shape, lows, highs, interior, strict=True):
        padded = low + size + max(size - 1, 0) * between + high
        require(op, size == DYNAMIC or padded >= 0, f"pads a dimension of size {size} to the negative size {padded}")
        shape.append(DYNAMIC if size == DYNAMIC else padded)
    return RankedTensorType(shape, type.element_type)
