"""Ops that rearrange all the elements of a tensor, and those that read or set a size."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    Op,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    bounded,
    bounds_of,
    known_size,
    sizes_agree,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    Tensors,
    check_bounds,
    check_constant_shape,
    check_dimensions,
    check_length,
    check_same_element,
    constant_integers,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    DIMENSION,
    I32_TENSOR,
    STATIC_SIZES,
    TENSOR,
)
from brogue.dialects.stablehlo.quantization import check_kept
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, I32, RankedTensorType
from brogue.support.hints import Any, Self


class _Rearranging(Op, traits=[NO_MEMORY_EFFECT]):
    operand: Tensor = operand(ANY_TENSOR)
    result: TensorResult = result(ANY_TENSOR)

    def _check_elements(self) -> None:
        check_bounds(self)
        check_same_element(self, "the operand and the result", [self.operand, self.result])

    def _check_known_shape(self) -> None:
        type = self.result.type
        limits = [bound for size, bound in zip(type.shape, bounds_of(type), strict=True) if size == DYNAMIC]
        is_known = len(limits) <= 1 and DYNAMIC not in limits
        require(self, is_known, f"needs a result that is static but for one bounded size, but got '{type}'")

    def _check_broadcast(self, dimensions: Sequence[int]) -> None:
        self._check_elements()
        given, made = self.operand.type.shape, self.result.type.shape
        check_length(self, "broadcast_dimensions", len(dimensions), len(given))
        check_dimensions(self, "broadcast_dimensions", dimensions, len(made))
        for at, target in enumerate(dimensions):
            if given[at] != 1 and not sizes_agree(given[at], made[target]):
                message = f"size of operand dimension {at} ({given[at]}) is not equal to 1"
                raise self.error(f"{message} or size of result dimension {target} ({made[target]})")
        check_kept(self, dimensions)

    def _check_count(self) -> None:
        self._check_elements()
        check_kept(self, None)
        given, made = self.operand.type, self.result.type
        if given.has_static_shape and made.has_static_shape and given.num_elements != made.num_elements:
            raise self.error(f"cannot make {made.num_elements} elements of {given.num_elements}")


class Broadcast(
    _Rearranging, Inferring, name="stablehlo.broadcast", syntax=f"$operand `,` `sizes` `=` $broadcast_sizes {SIGNATURE}"
):
    """Repeats a tensor along new leading dimensions."""

    broadcast_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    def infer_types(self) -> list[Type]:
        require(self, min(self.broadcast_sizes, default=0) >= 0, "expects broadcast_sizes to be non-negative")
        type = self.operand.type
        return [RankedTensorType([*self.broadcast_sizes, *type.shape], type.element_type)]


class BroadcastInDim(
    _Rearranging, name="stablehlo.broadcast_in_dim", syntax=f"$operand `,` `dims` `=` $broadcast_dimensions {SIGNATURE}"
):
    """Repeats a tensor. Its dimension `i` becomes dimension `broadcast_dimensions[i]` of the result."""

    broadcast_dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    @classmethod
    def build(cls, operand: ValueLike, shape: Sequence[int], dimensions: Sequence[int] = (), **keywords: Any) -> Self:
        type = RankedTensorType(shape, as_value(operand).type.element_type)
        return cls(operand, dimensions, result_types=[type], **keywords)

    def verify_signature(self) -> None:
        self._check_broadcast(self.broadcast_dimensions)
        self._check_known_shape()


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

    def verify_signature(self) -> None:
        self._check_broadcast(self.broadcast_dimensions)
        check_length(self, "output_dimensions", self.output_dimensions.type.shape[0], self.result.type.rank)
        known = [*(self.known_expanding_dimensions or ()), *(self.known_nonexpanding_dimensions or ())]
        check_dimensions(self, "the known expanding and non-expanding dimensions", known, self.operand.type.rank)

    def verify(self) -> None:
        check_constant_shape(self, self.output_dimensions, self.result.type)


class Reshape(_Rearranging, name="stablehlo.reshape", syntax=f"$operand {SIGNATURE}"):
    """The same elements, in the same order, with another shape."""

    @classmethod
    def build(cls, operand: ValueLike, shape: Sequence[int], **keywords: Any) -> Self:
        return cls(operand, result_types=[RankedTensorType(shape, as_value(operand).type.element_type)], **keywords)

    def verify_signature(self) -> None:
        self._check_count()
        self._check_known_shape()


class DynamicReshape(_Rearranging, name="stablehlo.dynamic_reshape", syntax=f"$operand `,` $output_shape {SIGNATURE}"):
    """A `reshape` whose shape is an operand."""

    output_shape: Tensor = operand(STATIC_SIZES)

    def verify_signature(self) -> None:
        self._check_count()
        check_length(self, "output_shape", self.output_shape.type.shape[0], self.result.type.rank)

    def verify(self) -> None:
        check_constant_shape(self, self.output_shape, self.result.type)
        shape, given = constant_integers(self.output_shape), self.operand.type
        if shape is not None and given.has_static_shape and prod(shape) != given.num_elements:
            raise self.error(f"cannot make {prod(shape)} elements of {given.num_elements}")


class Transpose(
    _Rearranging, Inferring, name="stablehlo.transpose", syntax=f"$operand `,` `dims` `=` $permutation {SIGNATURE}"
):
    """Dimension `i` of the result is dimension `permutation[i]` of the operand."""

    permutation: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    def infer_types(self) -> list[Type]:
        type, order = self.operand.type, self.permutation
        check_length(self, "permutation", len(order), type.rank)
        check_dimensions(self, "permutation", order, type.rank)
        return [bounded([type.shape[at] for at in order], type.element_type, [bounds_of(type)[at] for at in order])]

    def verify_signature(self) -> None:
        super().verify_signature()
        check_kept(self, [self.permutation.index(at) for at in range(len(self.permutation))])


class Reverse(
    Directives,
    Inferring,
    name="stablehlo.reverse",
    traits=[NO_MEMORY_EFFECT],
    syntax="$operand `,` `dims` `=` $dimensions attr-dict `:` custom<UnaryTypes>(type($operand), type($result))",
):
    """Reverses the order of the elements along some dimensions."""

    operand: Tensor = operand(TENSOR)
    dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        check_dimensions(self, "dimensions", self.dimensions, self.operand.type.rank)
        return [self.operand.type]


class Concatenate(
    Directives,
    Inferring,
    name="stablehlo.concatenate",
    traits=[NO_MEMORY_EFFECT],
    syntax=f"custom<OperandsAndComma>($inputs) `dim` `=` $dimension {SIGNATURE}",
):
    """Joins tensors along one dimension."""

    inputs: Tensors = operand(TENSOR, variadic=True)
    dimension: int = prop(DIMENSION)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        require(self, self.inputs, "expects at least one input")
        check_same_element(self, "all inputs", self.inputs)
        types, joined = [each.type for each in self.inputs], self.dimension
        require(self, len({type.rank for type in types}) == 1, "requires the same rank for all inputs")
        check_dimensions(self, "dimension", [joined], types[0].rank)
        shape = []
        for at, sizes in enumerate(zip(*(type.shape for type in types), strict=True)):
            require(self, at == joined or sizes_agree(*sizes), f"has inputs whose sizes differ in dimension {at}")
            total = DYNAMIC if DYNAMIC in sizes else sum(sizes)
            shape.append(total if at == joined else known_size(sizes))
        return [RankedTensorType(shape, types[0].element_type)]


class GetDimensionSize(
    Inferring,
    name="stablehlo.get_dimension_size",
    traits=[PURE],
    syntax=f"$operand `,` `dim` `=` $dimension {SIGNATURE}",
):
    """The size of one dimension."""

    operand: Tensor = operand(ANY_TENSOR)
    dimension: int = prop(DIMENSION)
    result: TensorResult = result(I32_TENSOR)

    def infer_types(self) -> list[Type]:
        check_dimensions(self, "dimension", [self.dimension], self.operand.type.rank)
        return [RankedTensorType([], I32)]


class SetDimensionSize(
    _Rearranging,
    Inferring,
    name="stablehlo.set_dimension_size",
    syntax=f"$operand `,` $size `,` `dim` `=` $dimension {SIGNATURE}",
):
    """Shortens one dimension, whose earlier size becomes its bound."""

    size: Tensor = operand(I32_TENSOR)
    dimension: int = prop(DIMENSION)

    def infer_types(self) -> list[Type]:
        type, at = self.operand.type, self.dimension
        check_dimensions(self, "dimension", [at], type.rank)
        require(self, self.size.type.rank == 0, "expects size to be a scalar")
        shape, bounds = list(type.shape), list(bounds_of(type))
        shape[at], bounds[at] = DYNAMIC, known_size([shape[at], bounds[at]])
        return [bounded(shape, type.element_type, bounds)]
