"""The ops that work on whole tensors."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    BOOL_ATTR,
    I64_ATTR,
    ISOLATED_FROM_ABOVE,
    NO_MEMORY_EFFECT,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    array_attr,
    operand,
    prop,
    region,
    result,
)
from brogue.dialects.chlo import attributes
from brogue.dialects.stablehlo.agreement import (
    lists_agree,
    shapes_agree,
    sizes_agree,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    Tensors,
    check_dimensions,
    check_length,
    check_region,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    BODY,
    DIMENSION,
    INTEGER_TENSOR,
    TENSOR,
)
from brogue.dialects.stablehlo.products import check_precisions, check_product, split_product
from brogue.dialects.stablehlo.syntax import parse_signature
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Region, Value
from brogue.ir.elements import i32_array
from brogue.ir.term import Type
from brogue.ir.types import (
    DYNAMIC,
    I32,
    I64,
    RankedTensorType,
)

_PRECISIONS = array_attr(attributes.PrecisionAttr, "Precision Config attribute")


class TopK(
    Inferring,
    name="chlo.top_k",
    traits=[NO_MEMORY_EFFECT],
    syntax="`(` $operand `,` `k` `=` $k `)` attr-dict `:` type($operand) `->` `(` type($values) `,` type($indices) `)`",
):
    """The `k` largest elements along the last dimension, in descending order, and their indices."""

    operand: Tensor = operand(TENSOR)
    k: int = prop(I64_ATTR)
    values: TensorResult = result(TENSOR)
    indices: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        type = self.operand.type
        require(self, type.rank, "expects an operand of rank 1 or more")
        is_inside = self.k >= 0 and (type.shape[-1] == DYNAMIC or self.k <= type.shape[-1])
        require(self, is_inside, f"cannot take {self.k} elements from the last dimension of '{type}'")
        return [RankedTensorType([*type.shape[:-1], self.k], element) for element in (type.element_type, I32)]

    def result_names(self) -> tuple[str, ...]:
        return "values", "indices"


class RaggedDot(Inferring, name="chlo.ragged_dot", traits=[PURE]):
    """A product in which one dimension of `lhs` is cut into groups of the given sizes."""

    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(TENSOR)
    group_sizes: Tensor = operand(INTEGER_TENSOR)
    ragged_dot_dimension_numbers: attributes.RaggedDotDimensionNumbers = prop(attributes.RaggedDotDimensionNumbers)
    precision_config: Sequence[str] | None = prop(_PRECISIONS, default=None)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        numbers, lhs, rhs = self.ragged_dot_dimension_numbers, self.lhs.type.shape, self.rhs.type.shape
        check_precisions(self, self.precision_config)
        batches, left, right = split_product(self, numbers, lhs, rhs)
        check_length(self, "lhs_ragged_dimensions", len(numbers.lhs_ragged_dimensions), 1)
        check_dimensions(self, "lhs_ragged_dimensions", numbers.lhs_ragged_dimensions, len(lhs))
        require(self, self.group_sizes.type.rank, "expects group_sizes to have rank 1 or more")
        ragged, groups = numbers.lhs_ragged_dimensions[0], self.group_sizes.type.shape[-1]
        check_length(self, "rhs_group_dimensions", len(numbers.rhs_group_dimensions), int(ragged in left))
        for at in numbers.rhs_group_dimensions:
            require(
                self,
                at in right and sizes_agree(right.pop(at), groups),
                f"expects rhs to have {groups} groups in dimension {at}",
            )
        if self.group_sizes.type.rank > 1:
            kinds = (numbers.lhs_batching_dimensions, numbers.lhs_contracting_dimensions, list(left))
            peers = next(list(kind) for kind in kinds if ragged in kind)
            outer = [*(() if ragged in kinds[0] else kinds[0]), *peers[: peers.index(ragged)]]
            shape = [*(lhs[at] for at in outer), groups]
            require(
                self, shapes_agree(shape, self.group_sizes.type.shape), f"expects group_sizes to have the shape {shape}"
            )
        leading = [groups] if ragged in numbers.lhs_contracting_dimensions else []
        return [RankedTensorType([*leading, *batches, *left.values(), *right.values()], self.lhs.type.element_type)]

    def verify_signature(self) -> None:
        check_product(self, self.infer_types())


class Scan(Op, name="chlo.scan", traits=[RECURSIVE_MEMORY_EFFECTS, ISOLATED_FROM_ABOVE]):
    """Runs its body on each slice along a dimension, carrying values from one to the next, and stacks the outputs."""

    inputs: Tensors = operand(TENSOR, variadic=True)
    inits: Tensors = operand(TENSOR, variadic=True)
    dimension: int = prop(DIMENSION)
    scan_dim_size: int | None = prop(DIMENSION, default=None)
    is_reverse: bool = prop(BOOL_ATTR, optional=True, default=False)
    is_associative: bool | None = prop(BOOL_ATTR, default=None)
    body: Region = region(BODY)
    outputs: Sequence[TensorResult] = result(TENSOR, variadic=True)
    carries: Sequence[TensorResult] = result(TENSOR, variadic=True)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        inputs = p.parse_operands("(")
        p.expect("inits")
        inits = p.parse_operands("(")
        p.expect("dimension")
        p.expect("=")
        dimension = IntegerAttr(p.parse_integer(), I64)
        state.attributes = p.accept_attribute_dict_with_keyword() | {"dimension": dimension}
        state.regions = [p.parse_region(isolated=True)]
        signature = parse_signature(p)
        values = p.resolve_all([*inputs, *inits], list(signature.inputs))
        state.add_segments(values[: len(inputs)], values[len(inputs) :])
        state.result_types = list(signature.results)
        state.attributes["resultSegmentSizes"] = i32_array([len(signature.results) - len(inits), len(inits)])

    def print(self, p: OpPrinter) -> None:
        p.write("(")
        p.operands(self.inputs)
        p.write(") inits (")
        p.operands(self.inits)
        p.write(f") dimension={self.dimension} ")
        p.op_attributes(self, elided=["dimension", "operandSegmentSizes", "resultSegmentSizes"], keyword=True)
        p.write(" ")
        p.region(self.body)
        p.write(" : ")
        p.signature(self)

    def argument_names(self, region: Region) -> list[tuple[Value, str]]:
        return [(each, "input" if each.index < len(self.inputs) else "carry") for each in region.arguments]

    def region_argument_types(self, index: int) -> list[Type]:
        return self._sliced(self.inputs) + [each.type for each in self.inits]

    def _sliced(self, values: Sequence[TensorResult]) -> list[Type]:
        types: list[Type] = []
        for each in values:
            shape = list(each.type.shape)
            check_dimensions(self, "dimension", [self.dimension], len(shape))
            del shape[self.dimension]
            types.append(RankedTensorType(shape, each.type.element_type))
        return types

    def verify_regions(self) -> None:
        carried = [each.type for each in self.inits]
        require(
            self, lists_agree(carried, [each.type for each in self.carries]), "expects a carry like each of its inits"
        )
        check_region(self, "its body", self.body, self.region_argument_types(0), self._sliced(self.outputs) + carried)
        sizes = [each.type.shape[self.dimension] for each in (*self.inputs, *self.outputs)]
        sizes += [] if self.scan_dim_size is None else [self.scan_dim_size]
        require(self, sizes and sizes_agree(*sizes), "requires one size for the dimension that it scans")
