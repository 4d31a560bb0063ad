"""Ops that make a tensor from sizes and elements."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import attrgetter

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    I64_ATTR,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
    UNIT_ATTR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    has_parent,
    implicit_terminator,
    operand,
    predicate_trait,
    prop,
    region,
    result,
    sized_region,
    static_tensor_of,
    types_match_with,
)
from brogue.interfaces.index_lists import Index, IndexLike, as_indices, mix, statics_of, values_of, verify_index_list
from brogue.interfaces.views import could_be_equal, static_sum, verify_dynamic_sizes
from brogue.ir.builder import enclosing_op
from brogue.ir.construction import create_op
from brogue.ir.core import Region, Value
from brogue.ir.operands import ValueLike, as_value, as_values, as_values_of_one_type
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, INDEX, IndexType, RankedTensorType, element_type_or_self
from brogue.support.hints import Any, Self


class Empty(Op, name="tensor.empty", traits=(PURE,), syntax="`(` $dynamic_sizes `)` attr-dict `:` type($result)"):
    """A tensor that has a shape, but no particular elements."""

    dynamic_sizes: VariadicOperand[IndexType] = operand(INDEX, name="dynamicSizes", default=())
    result: Value[RankedTensorType] = result(RankedTensorType)

    @classmethod
    def build(cls, sizes: Sequence[IndexLike], element_type: Type, **keywords: Any) -> Self:
        """A size that is a value is dynamic in the type."""
        shape = as_indices(sizes)
        return cls(values_of(shape), result_types=[RankedTensorType(statics_of(shape), element_type)], **keywords)

    def verify_signature(self) -> None:
        verify_dynamic_sizes(self, self.result.type, self.dynamic_sizes)


def _has_all_elements(op: FromElements) -> bool:
    type = op.result.type
    return len(op.elements) == type.num_elements and set(op.operand_types) <= {type.element_type}


class FromElements(
    Op,
    name="tensor.from_elements",
    traits=(PURE, predicate_trait("operand types match result element type", _has_all_elements)),
):
    """A tensor of the given elements, in row-major order."""

    elements: VariadicOperand[Any] = operand(default=())
    result: Value[RankedTensorType] = result(static_tensor_of())

    @classmethod
    def build(cls, elements: Sequence[ValueLike], shape: Sequence[int] | None = None, **keywords: Any) -> Self:
        """Without `shape`, the result has one dimension."""
        values = as_values_of_one_type(elements)
        type = RankedTensorType([len(values)] if shape is None else shape, values[0].type)
        return cls(values, result_types=[type], **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"elements": known["result"].element_type}

    def result_names(self) -> str:
        return "from_elements"

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        # A format would list a type for each element before it counts them, and the type may claim very many.
        start = p.start
        elements = p.parse_operands()
        state.attributes = p.accept_attribute_dict()
        p.expect(":")
        type_start, type = p.start, p.parse_type()
        if not isinstance(type, RankedTensorType):
            raise p.error(f"invalid kind of type specified: expected builtin.tensor, but found '{type}'", type_start)
        if not type.has_static_shape:
            raise p.error(f"'result' must be {static_tensor_of().summary}, but got '{type}'", p.name_start)
        if len(elements) != type.num_elements:
            message = f"got {len(elements)} operands and {type.num_elements} types"
            raise p.error(f"number of operands and types do not match: {message}", start)
        state.operands = p.resolve_all(elements, type.element_type)
        state.result_types = [type]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operands(self.elements)
        p.op_attributes(self)
        p.write(" : ")
        p.type(self.result.type)


class Splat(
    Op,
    name="tensor.splat",
    traits=(
        PURE,
        types_match_with(
            "operand type matches element type of result", "aggregate", "input", attrgetter("element_type")
        ),
    ),
    syntax="$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($aggregate)",
):
    """A tensor with one value in every place."""

    input: Operand[Any] = operand()
    dynamic_sizes: VariadicOperand[IndexType] = operand(INDEX, name="dynamicSizes", default=())
    aggregate: Value[RankedTensorType] = result(RankedTensorType)

    @classmethod
    def build(cls, value: ValueLike, sizes: Sequence[IndexLike], **keywords: Any) -> Self:
        element, shape = as_value(value), as_indices(sizes)
        type = RankedTensorType(statics_of(shape), element.type)
        return cls(element, values_of(shape), result_types=[type], **keywords)

    def result_names(self) -> str:
        return "splat"

    def verify_signature(self) -> None:
        verify_dynamic_sizes(self, self.aggregate.type, self.dynamic_sizes)


class Yield(
    Op,
    name="tensor.yield",
    traits=(PURE, RETURN_LIKE, TERMINATOR, has_parent("tensor.generate", "tensor.pad")),
    syntax="$value attr-dict `:` type($value)",
):
    """Gives one element of the tensor that its parent makes."""

    value: Operand[Any] = operand()

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        parent = enclosing_op()
        return {} if parent is None else {"value": [element_type_or_self(type) for type in parent.result_types]}


def yielded(body: Region) -> Value:
    return body.entry.terminator.operands[0]


class Generate(
    Op,
    name="tensor.generate",
    traits=(RECURSIVE_MEMORY_EFFECTS, implicit_terminator("tensor.yield")),
    syntax="$dynamic_extents $body attr-dict `:` type($result)",
):
    """A tensor whose body computes each element from its indices."""

    dynamic_extents: VariadicOperand[IndexType] = operand(INDEX, name="dynamicExtents", default=())
    result: Value[RankedTensorType] = result(RankedTensorType)
    body: Region = region(sized_region(1))

    @classmethod
    def build(cls, sizes: Sequence[IndexLike], element_type: Type, **keywords: Any) -> Self:
        """A size that is a value is dynamic in the type."""
        shape = as_indices(sizes)
        return cls(values_of(shape), result_types=[RankedTensorType(statics_of(shape), element_type)], **keywords)

    def region_argument_types(self, index: int) -> Sequence[Type]:
        return [INDEX] * self.result.type.rank

    def result_names(self) -> str:
        return "generated"

    def verify_signature(self) -> None:
        verify_dynamic_sizes(self, self.result.type, self.dynamic_extents)

    def verify_regions(self) -> None:
        types = self.body.entry.argument_types
        if set(types) - {INDEX}:
            raise self.error("all body arguments must be index", named=False)
        if len(types) != self.result.type.rank:
            raise self.error("must have one body argument per input dimension", named=False)
        if yielded(self.body).type is not self.result.type.element_type:
            raise self.error("body must be terminated with a `yield` operation of the tensor element type")


def padded_shape(source: Sequence[int], low: Sequence[int], high: Sequence[int]) -> list[int]:
    return [static_sum(static_sum(size, before), after) for size, before, after in zip(source, low, high, strict=True)]


class Pad(
    Op,
    name="tensor.pad",
    traits=(PURE, implicit_terminator("tensor.yield")),
    syntax="$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low)"
    " `high` `` custom<DynamicIndexList>($high, $static_high) $region attr-dict `:` type($source) `to` type($result)",
):
    """A tensor with a border around `source`; the body computes each element of the border from its indices."""

    source: Operand[RankedTensorType] = operand(RankedTensorType)
    low: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    high: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_low: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    static_high: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    nofold: bool = prop(UNIT_ATTR, default=False)
    result: Value[RankedTensorType] = result(RankedTensorType)
    body: Region = region(sized_region(1), name="region")

    @classmethod
    def build(
        cls,
        source: ValueLike,
        low: Sequence[IndexLike],
        high: Sequence[IndexLike],
        value: ValueLike | None = None,
        **keywords: Any,
    ) -> Self:
        """The border is `value`. Without one, the body is yet to be written."""
        inner, before, after = as_value(source).type, as_indices(low), as_indices(high)
        border = None if value is None else as_value(value, inner.element_type)
        statics = statics_of(before), statics_of(after)
        type = inner.clone(padded_shape(inner.shape, *statics))
        op = cls(source, values_of(before), values_of(after), *statics, result_types=[type], **keywords)
        if border is not None:
            op.body.add_block([INDEX] * inner.rank).append(create_op(Yield.SPEC, [border], location=op.location))
        return op

    def region_argument_types(self, index: int) -> Sequence[Type]:
        return [INDEX] * self.result.type.rank

    @property
    def low_sizes(self) -> list[Index]:
        return mix(self.static_low, self.low)

    @property
    def high_sizes(self) -> list[Index]:
        return mix(self.static_high, self.high)

    def result_names(self) -> str:
        return "padded"

    def verify_signature(self) -> None:
        source, type = self.source.type, self.result.type
        if not source.rank == len(self.static_low) == len(self.static_high):
            message = f"failed to infer expectedType from sourceType '{source}', specified resultType is '{type}'"
            raise self.error(message, named=False)
        shape = padded_shape(source.shape, self.static_low, self.static_high)
        if len(shape) != type.rank or any(size not in (DYNAMIC, type.shape[at]) for at, size in enumerate(shape)):
            sizes = "".join("?x" if size == DYNAMIC else f"{size}x" for size in shape)  # some may be negative
            message = f"specified type '{type}' does not match the inferred type 'tensor<{sizes}{source.element_type}>'"
            raise self.error(message, named=False)
        verify_index_list(self, "low", source.rank, self.static_low, self.low)
        verify_index_list(self, "high", source.rank, self.static_high, self.high)

    def verify_regions(self) -> None:
        types = self.body.entry.argument_types
        if len(types) != self.result.type.rank:
            raise self.error(f"expected the block to have {self.result.type.rank} arguments", named=False)
        for number, type in enumerate(types, 1):
            if type is not INDEX:
                raise self.error(f"expected block argument {number} to be an index")
        if yielded(self.body).type is not self.result.type.element_type:
            raise self.error("expected yield type to match shape element type")


class Concat(
    Op,
    name="tensor.concat",
    traits=(PURE,),
    syntax="`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
):
    """Joins tensors along one dimension."""

    dim: int = prop(I64_ATTR)
    inputs: VariadicOperand[RankedTensorType] = operand(RankedTensorType, default=())
    result: Value[RankedTensorType] = result(RankedTensorType)

    @classmethod
    def build(cls, dim: int, inputs: Sequence[ValueLike], **keywords: Any) -> Self:
        values = as_values(inputs)
        sizes = enumerate(zip(*[value.type.shape for value in values], strict=True))
        shape = [reduce(static_sum, each) if at == dim else max(each) for at, each in sizes]
        return cls(dim, values, result_types=[values[0].type.clone(shape)], **keywords)

    def result_names(self) -> str:
        return "concat"

    def joined_shape(self) -> list[int]:
        """All that the inputs tell about the shape of the result."""
        shape = []
        for at, sizes in enumerate(zip(*[value.type.shape for value in self.inputs], strict=True)):
            if at == self.dim:
                shape.append(reduce(static_sum, sizes))
            elif len(set(sizes) - {DYNAMIC}) > 1:
                raise self.error(f"static concatenation size mismatch along non-concatenated dimension {at}")
            else:
                shape.append(max(sizes))
        return shape

    def verify_signature(self) -> None:
        type = self.result.type
        if not self.inputs:
            raise self.error("requires at least one input")
        if any(value.type.rank != type.rank for value in self.inputs):
            raise self.error("rank of concatenated inputs must match result rank")
        if any(value.type.element_type is not type.element_type for value in self.inputs):
            raise self.error("inputs and result element type must match")
        if not 0 <= self.dim < type.rank:
            raise self.error("concatenation dim must be less than the tensor rank")
        shape = self.joined_shape()
        if not all(map(could_be_equal, shape, type.shape)):
            joined = RankedTensorType(shape, type.element_type)
            raise self.error(f"result type '{type}'does not match inferred shape '{joined}' static sizes")
