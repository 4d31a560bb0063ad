"""Ops that apply a region to the elements of tensors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue import declare
from brogue.declare import (
    BOOL_ATTR,
    COMMUTATIVE,
    DENSE_I64_ARRAY_ATTR,
    I64_ATTR,
    RECURSIVE_MEMORY_EFFECTS,
    SAME_VARIADIC_OPERAND_SIZE,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    implicit_terminator,
    operand,
    prop,
    region,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    can_promote,
    most_specific,
    types_agree,
    with_element,
)
from brogue.dialects.stablehlo.attributes import (
    bracketed,
)
from brogue.dialects.stablehlo.base import (
    PREDICATE,
    InferringFromRegions,
    Tensor,
    TensorResult,
    Tensors,
    accumulated_elements,
    check_dimensions,
    check_region,
    check_same_element,
    check_same_shape,
    require,
    returned_types,
    scalars,
)
from brogue.dialects.stablehlo.constraints import (
    BODY,
    TABLE,
    TENSOR,
)
from brogue.dialects.stablehlo.control import Return
from brogue.dialects.stablehlo.syntax import parse_signature
from brogue.dialects.stablehlo.windows import window_counts
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import (
    I64,
    FunctionType,
    RankedTensorType,
)
from brogue.support.hints import Any, Self


class _Reducing(
    InferringFromRegions,
    traits=[RECURSIVE_MEMORY_EFFECTS, SAME_VARIADIC_OPERAND_SIZE, implicit_terminator("stablehlo.return")],
):
    inputs: Tensors = operand(TENSOR, variadic=True)
    init_values: Tensors = operand(TENSOR, variadic=True)
    body: Region = region(BODY)
    results_: Sequence[TensorResult] = result(TENSOR, variadic=True)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return scalars(self.inputs) * 2

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"init_values": [RankedTensorType([], type.element_type) for type in known["inputs"]]}

    def _reduced_shape(self, shape: Sequence[int]) -> list[int]:
        raise NotImplementedError

    def infer_types(self) -> list[Type]:
        inputs = self.inputs
        require(self, inputs and not len(self.operands) % 2, "expects as many init_values as inputs, and at least one")
        check_same_shape(self, "all inputs", inputs)
        elements = accumulated_elements(self, self.body, inputs)
        for initial, element in zip(self.init_values, elements, strict=True):
            is_right = initial.type.rank == 0 and can_promote(initial.type.element_type, element)
            require(self, is_right, f"cannot start to combine '{element}' from '{initial.type}'")
        shape = self._reduced_shape(most_specific([each.type for each in inputs]).shape)
        return [RankedTensorType(shape, element) for element in elements]


class Reduce(_Reducing, name="stablehlo.reduce"):
    """Combines the elements along some dimensions. The body takes all the accumulators, and then all the elements."""

    dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        inputs, initial = [], []
        while p.accept("("):
            inputs.append(p.parse_operand())
            p.expect("init")
            p.expect(":")
            initial.append(p.parse_operand())
            p.expect(")")
            p.accept(",")
        start = p.start
        applied = p.parse_keyword() if p.accept("applies") else None
        for text in ("across", "dimensions", "="):
            p.expect(text)
        dimensions = DenseArrayAttr(I64, p.parse_list(p.parse_integer, "["))
        state.attributes = p.accept_attribute_dict() | {"dimensions": dimensions}
        signature = parse_signature(p)
        state.operands = p.resolve_all(inputs + initial, list(signature.inputs))
        state.result_types = list(signature.results)
        state.regions = [_parse_reducer(p) if applied is None else _applying(p, applied, signature, start)]

    def _applied_op(self) -> Operation | None:
        """The body's one op, if `applies` and its name say all about the body."""
        ops, arguments = list(self.body.entry), list(self.body.arguments)
        if len(ops) != 2 or len(self.inputs) != 1:
            return None
        op, end = ops
        scalar = RankedTensorType([], self.inputs[0].type.element_type)
        is_plain = op.name.startswith("stablehlo.") and op.has_trait(COMMUTATIVE) and not op.attributes
        is_whole = list(op.operands) == arguments and list(end.operands) == list(op.results) and not end.attributes
        return op if is_plain and is_whole and all(each.type is scalar for each in [*arguments, op.result]) else None

    def print(self, p: OpPrinter) -> None:
        for at, (input, initial) in enumerate(zip(self.inputs, self.init_values, strict=True)):
            p.write(", (" if at else "(")
            p.operand(input)
            p.write(" init: ")
            p.operand(initial)
            p.write(")")
        applied = self._applied_op()
        p.write("" if applied is None else f" applies {applied.name}")
        p.write(f" across dimensions = {bracketed(self.dimensions)}")
        p.op_attributes(self, elided=["dimensions"])
        p.write(" : ")
        p.signature(self)
        if applied is None:
            p.newline()
            p.write(" reducer")
            arguments, count = self.body.arguments, len(self.inputs)
            for at in range(count):
                p.write("(")
                p.argument(arguments[at])
                p.write(", ")
                p.argument(arguments[at + count])
                p.write(") ")
            p.write(" ")
            p.region(self.body, entry_arguments=False)

    @classmethod
    def build(
        cls, op: type[Op], input: ValueLike, initial: ValueLike, dimensions: Sequence[int], **keywords: Any
    ) -> Self:
        """Reduces one tensor with a binary op, such as `Add`."""
        made = cls([input], [initial], dimensions, **keywords)
        with made.body as arguments:
            Return([op(*arguments)])
        return made

    def _reduced_shape(self, shape: Sequence[int]) -> list[int]:
        check_dimensions(self, "dimensions", self.dimensions, len(shape))
        return [size for at, size in enumerate(shape) if at not in self.dimensions]


def _parse_reducer(p: OpParser) -> Region:
    p.expect("reducer")
    pairs = []
    while p.spelling == "(":
        start = p.start
        pairs.append(p.parse_arguments("(", with_type=True))
        if len(pairs[-1]) != 2:
            raise p.error("expected an accumulator and an element", start)
    return p.parse_region([pair[side] for side in (0, 1) for pair in pairs])


def _applying(p: OpParser, name: str, signature: FunctionType, start: int) -> Region:
    spec = p.context.op_spec(name)
    if spec is None or spec.dialect_name != "stablehlo" or COMMUTATIVE not in spec.traits:
        raise p.error("expected the inner-op to be a commutative binary op of stablehlo", start)
    if not signature.inputs or not isinstance(signature.inputs[0], RankedTensorType):
        raise p.error("expected a ranked tensor to reduce", start)
    scalar = RankedTensorType([], signature.inputs[0].element_type)
    block = Block([scalar, scalar])
    applied = create_op(spec, list(block.arguments), [scalar])
    block.append(applied)
    block.append(create_op(p.context.require_op("stablehlo.return"), [applied.result]))
    return Region([block])


class ReduceWindow(_Reducing, name="stablehlo.reduce_window"):
    """Combines the elements of each window. The body takes all the accumulators, and then all the elements."""

    window_dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    window_strides: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None)
    base_dilations: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None)
    window_dilations: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None)
    padding: Sequence[Sequence[int]] | None = prop(TABLE, default=None)

    def _reduced_shape(self, shape: Sequence[int]) -> list[int]:
        return window_counts(self, shape, self.window_dimensions, "base_dilations", "window_dilations")


class SelectAndScatter(InferringFromRegions, name="stablehlo.select_and_scatter", traits=[RECURSIVE_MEMORY_EFFECTS]):
    """Selects an element in each window, and combines an element of `source` into the result at its place."""

    operand: Tensor = operand(TENSOR)
    source: Tensor = declare.operand(TENSOR)
    init_value: Tensor = declare.operand(TENSOR)
    window_dimensions: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None)
    window_strides: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None)
    padding: Sequence[Sequence[int]] | None = prop(TABLE, default=None)
    select: Region = region(BODY)
    scatter: Region = region(BODY)
    result: TensorResult = result(TENSOR)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return scalars([self.operand] * 2)

    def infer_types(self) -> list[Type]:
        type = self.operand.type
        require(self, self.init_value.type.rank == 0, "expects init_value to be a scalar")
        check_same_element(self, "all operands", [self.operand, self.source, self.init_value])
        windows = RankedTensorType(window_counts(self, type.shape, self.window_dimensions or ()), type.element_type)
        require(
            self,
            types_agree(windows, self.source.type),
            f"expects source to be '{windows}', one element for each window",
        )
        if len(self.select):
            check_region(self, "select", self.select, self.region_argument_types(0), [PREDICATE])
        return [with_element(type, accumulated_elements(self, self.scatter, [self.source])[0])]


class Map(
    InferringFromRegions,
    name="stablehlo.map",
    traits=[RECURSIVE_MEMORY_EFFECTS, implicit_terminator("stablehlo.return")],
):
    """Applies a region to the elements at each place."""

    inputs: Tensors = operand(TENSOR, variadic=True)
    dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    computation: Region = region(BODY)
    result: TensorResult = result(TENSOR)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return scalars(self.inputs)

    def infer_types(self) -> list[Type]:
        require(self, self.inputs, "expects at least one input")
        check_same_shape(self, "all inputs", self.inputs)
        type = self.inputs[0].type
        require(self, list(self.dimensions) == list(range(type.rank)), "expects dimensions to list all, in order")
        if not len(self.computation):
            return [type]
        check_region(self, "its computation", self.computation, scalars(self.inputs))
        match returned_types(self, self.computation):
            case [RankedTensorType() as given] if given.rank == 0:
                return [with_element(type, given.element_type)]
        raise self.error("expects its computation to return one scalar")


class Sort(InferringFromRegions, name="stablehlo.sort", traits=[RECURSIVE_MEMORY_EFFECTS]):
    """Sorts tensors together along one dimension. The comparator takes two elements of each input in turn."""

    inputs: Tensors = operand(TENSOR, variadic=True)
    dimension: int = prop(I64_ATTR, optional=True, default=-1)
    is_stable: bool = prop(BOOL_ATTR, optional=True, default=False)
    comparator: Region = region(BODY)
    results_: Sequence[TensorResult] = result(TENSOR, variadic=True)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return [type for type in scalars(self.inputs) for _ in range(2)]

    def infer_types(self) -> list[Type]:
        require(self, self.inputs, "expects at least one input")
        check_same_shape(self, "all inputs", self.inputs)
        rank = self.inputs[0].type.rank
        require(self, -rank <= self.dimension < rank, f"expects dimension to be in range [{-rank}, {rank})")
        if len(self.comparator):
            check_region(self, "its comparator", self.comparator, self.region_argument_types(0), [PREDICATE])
        return list(self.operand_types)
