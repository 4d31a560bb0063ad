"""`map`, `reduce`, `transpose` and `broadcast`: structured ops whose maps follow from a list of axes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    SAME_VARIADIC_OPERAND_SIZE,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    any_of,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.arith.attributes import NO_FLAGS, FastMathAttr
from brogue.dialects.linalg.payload import StructuredOp, Yield
from brogue.dialects.linalg.structured import PARALLEL, REDUCTION, element_of, shape_of
from brogue.dialects.linalg.syntax import (
    add_attributes,
    implied_region,
    located,
    parse_ins_and_outs,
    print_ins_and_outs,
)
from brogue.ir.affine import AffineMap
from brogue.ir.construction import create_op
from brogue.ir.context import unregistered_spec
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I64, MemRefType, RankedTensorType, ShapedType, TensorType
from brogue.text.printing.op_printer import all_attributes

_ARRAY = any_of(MemRefType, RankedTensorType)
_INCREASING = DENSE_I64_ARRAY_ATTR.where(
    lambda array: all(first < second for first, second in pairwise(array.values)), "should be in increasing order"
)


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))


class _Primitive(StructuredOp):
    _AXES: ClassVar[str] = ""  # the property that follows the operands, as in `dimensions = [0]`
    _RESULT_NAME: ClassVar[str]

    result_tensors: Sequence[Value[TensorType]] = result(TensorType, variadic=True, name="result")

    def destination_indices(self) -> Sequence[int]:
        return range(len(self.operands))[-1:]

    def iterators(self) -> Sequence[str]:
        return [PARALLEL] * len(shape_of(self.operand_types[-1]))

    def result_names(self) -> str | None:
        return self._RESULT_NAME if self.results else None

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        _, outs = parse_ins_and_outs(p, state, cls.SPEC)
        state.result_types = [out.type for out in outs if isinstance(out.type, RankedTensorType)]
        if cls._AXES:
            p.expect(cls._AXES)
            p.expect("=")
            add_attributes(p, state, {cls._AXES: DenseArrayAttr(I64, p.parse_list(p.parse_integer, "["))})
        add_attributes(p, state, p.accept_attribute_dict())

    def print(self, p: OpPrinter) -> None:
        print_ins_and_outs(p, self)
        if self._AXES:
            p.write(f" {self._AXES} = [{_listed(getattr(self, self._AXES))}] ")
        p.op_attributes(self, [self._AXES])


class _WithPayload(_Primitive):
    """A payload of one op has a short form, as in `linalg.map { arith.addf }`."""

    @staticmethod
    def _short_operands(arguments: Sequence[Value]) -> list[Value]:
        """The arguments of the payload that the op of the short form takes, in its order."""
        raise NotImplementedError

    def argument_names(self, region: Region) -> list[tuple[Value, str]]:
        count = len(self.ins)
        return [(argument, "in" if argument.index < count else "init") for argument in region.arguments]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        short = _parse_short_form(p) if p.accept("{") else None
        super().parse(p, state)
        if short is None:
            state.regions = [p.parse_region(p.parse_arguments("(", with_type=True, with_attributes=True))]
        elif state.operands:
            block = Block([element_of(value.type) for value in state.operands])
            op = create_op(short[0], cls._short_operands(block.arguments), block.argument_types[-1:], short[1])
            block.append(op)
            block.append(create_op(Yield.SPEC, op.results))
            state.regions = [implied_region(p, block)]

    def _only_op(self) -> Operation | None:
        """The op of the payload, if the short form says all about it."""
        block = self.payload
        op, end = block.first_op, block.terminator
        if op is None or op.next_op is not end or op.regions or len(op.results) != 1 or end.operands != op.results:
            return None
        is_plain = op.operands and list(op.operands) == self._short_operands(block.arguments)
        return op if is_plain and not end.attributes else None

    def print(self, p: OpPrinter) -> None:
        op = self._only_op()
        if op is not None:
            p.write(f" {{ {op.name}")
            defaults = [name for name, value in op.properties.items() if value is FastMathAttr(NO_FLAGS)]
            p.attribute_dict(all_attributes(op, defaults))
            p.write(" }")
        super().print(p)
        if op is None:
            p.indent += 2
            p.newline()
            p.write("(")
            for argument in self.payload.arguments:
                p.write(", " if argument.index else "")
                p.argument(argument)
            p.write(") ")
            p.region(self.regions[0], entry_arguments=False)
            p.indent -= 2


def _parse_short_form(p: OpParser) -> tuple[OpSpec, dict[str, Attribute]]:
    start, name = p.start, p.accept_keyword()
    if name is None:
        raise p.syntax_error("expected bare identifier or keyword")
    spec, attributes = p.context.op_spec(name), p.accept_attribute_dict()
    p.expect("}")
    if spec is None and not p.context.allow_unregistered:
        raise p.error(f"has the unknown op '{name}' as its payload", start)
    return spec or unregistered_spec(name), attributes


class Map(_WithPayload, name="linalg.map"):
    """Computes each element from those at the same place in inputs of the same shape."""

    _RESULT_NAME = "mapped"

    inputs: VariadicOperand[ShapedType] = operand(_ARRAY, variadic=True)
    init: Operand[ShapedType] = operand(_ARRAY)
    body: Region = region(sized_region(1), name="mapper")

    @staticmethod
    def _short_operands(arguments: Sequence[Value]) -> list[Value]:
        return list(arguments[:-1])

    def maps(self) -> Sequence[AffineMap]:
        return [AffineMap.identity(self.init.type.rank)] * len(self.operands)

    def verify(self) -> None:
        arguments, shape = self.payload.argument_types, self.init.type.shape
        if len(arguments) != len(self.operands):
            message = "expects number of operands to match the arity of mapper"
            raise self.error(f"{message}, but got: {len(self.operands)} and {len(arguments)}")
        for value, argument in zip(self.inputs, arguments, strict=False):
            if value.type.element_type is not argument:
                message = f"expected element type of input '{value.type.element_type}'"
                raise self.error(f"{message} to match bbArg type '{argument}'")
        for value in self.inputs:
            if value.type.shape != shape:
                message = f"expected shape of input ({_listed(value.type.shape)})"
                raise self.error(f"{message} to match shape of output ({_listed(shape)})")


class Reduce(_WithPayload, name="linalg.reduce", traits=(SAME_VARIADIC_OPERAND_SIZE,)):
    """Combines the elements of each input along `dimensions`, starting from the element of its destination."""

    _AXES = "dimensions"
    _RESULT_NAME = "reduced"

    inputs: VariadicOperand[ShapedType] = operand(_ARRAY, variadic=True)
    inits: VariadicOperand[ShapedType] = operand(_ARRAY, variadic=True)
    dimensions: Sequence[int] = prop(_INCREASING)
    body: Region = region(sized_region(1), name="combiner")

    @staticmethod
    def _short_operands(arguments: Sequence[Value]) -> list[Value]:
        return [arguments[-1], *arguments[:-1]]

    def destination_indices(self) -> Sequence[int]:
        return range(len(self.operands) // 2, len(self.operands))

    def iterators(self) -> Sequence[str]:
        reduced = self.dimensions
        return [REDUCTION if axis in reduced else PARALLEL for axis in range(self.inputs[0].type.rank)]

    def maps(self) -> Sequence[AffineMap]:
        rank, count = self.inputs[0].type.rank, len(self.inputs)
        return [AffineMap.identity(rank)] * count + [_without(rank, self.dimensions)] * count

    def verify_signature(self) -> None:
        if not self.operands or len(self.operands) % 2:
            raise self.error("expects at least one input, and as many outputs as inputs")
        for noun, values in (("input", self.inputs), ("output", self.inits)):
            for at, value in enumerate(values):
                if value.type.shape != values[0].type.shape:
                    message = f"expects all {noun}s to have the same shapes. Shape at {noun}-index {at}"
                    raise self.error(f"{message} is not equal to the shape at {noun}-index 0.")
        source, shape = self.inputs[0].type.shape, list(self.inits[0].type.shape)
        if not all(0 <= axis < len(source) for axis in self.dimensions):
            raise self.error(f"dimensions for reduction should be in the range [0, {len(source) - 1}].")
        left = [size for axis, size in enumerate(source) if axis not in self.dimensions]
        if len(left) != len(shape):
            raise self.error(
                f"number of dimensions after reduction {len(left)} doesn't match the init rank {len(shape)}"
            )
        if left != shape:
            message = f"init dimensions [{_listed(shape)}] doesn't match input dimensions"
            raise self.error(f"{message} after reduction [{_listed(left)}]")

    def verify(self) -> None:
        arguments = self.payload.argument_types
        if len(arguments) != len(self.operands):
            raise self.error("mismatching number of operands and block arguments")
        for at, (type, argument) in enumerate(zip(self.operand_types, arguments, strict=True)):
            if element_of(type) is not argument:
                message = f"{'input' if at < len(self.inputs) else 'output'} element type '{element_of(type)}'"
                raise self.error(f"{message} does not match corresponding block argument type '{argument}'")


def _without(rank: int, dropped: Sequence[int]) -> AffineMap:
    return AffineMap.of_dims(rank, [axis for axis in range(rank) if axis not in dropped])


def _passing_on(types: Sequence[Type]) -> Block:
    block = Block([element_of(type) for type in types])
    block.append(create_op(Yield.SPEC, block.arguments[:1]))
    return block


class _Movement(_Primitive):
    """Its payload passes the element of the input on, and is left out of the syntax."""

    input: Operand[ShapedType] = operand(_ARRAY)
    init: Operand[ShapedType] = operand(_ARRAY)
    body: Region = region(sized_region(1), name="region")

    if not TYPE_CHECKING:

        def __init__(self, /, *args, **keywords):
            super().__init__(*args, **keywords)
            if self.body.is_empty:
                self.body.append(located(_passing_on(self.operand_types), self.location))

    def needs_generic_form(self) -> bool:
        payload = self.payload
        return len(payload) != 1 or payload.terminator.operands != payload.arguments[:1]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        super().parse(p, state)
        state.regions = [implied_region(p, _passing_on([value.type for value in state.operands]))]


class Transpose(_Movement, name="linalg.transpose"):
    """Reorders the axes: axis `i` of the destination is axis `permutation[i]` of the input."""

    _AXES = "permutation"
    _RESULT_NAME = "transposed"

    permutation: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    def maps(self) -> Sequence[AffineMap]:
        order, rank = self.permutation, self.init.type.rank
        return [AffineMap.of_dims(rank, [order.index(axis) for axis in range(rank)]), AffineMap.identity(rank)]

    def verify_signature(self) -> None:
        order, source, shape = self.permutation, self.input.type.shape, self.init.type.shape
        if sorted(order) != list(range(len(order))):
            raise self.error("permutation is not valid")
        if len(source) != len(shape):
            raise self.error(f"input rank {len(source)} does not match init rank {len(shape)}")
        if len(order) != len(source):
            raise self.error(f"size of permutation {len(order)} does not match the argument rank {len(source)}")
        for at, axis in enumerate(order):
            if shape[at] != source[axis]:
                message = f"dim(result, {at}) = {shape[at]} doesn't match dim(input, permutation[{at}])"
                raise self.error(f"{message} = {source[axis]}")


class Broadcast(_Movement, name="linalg.broadcast"):
    """Repeats the input along the axes `dimensions` of the destination, which the input does not have."""

    _AXES = "dimensions"
    _RESULT_NAME = "broadcasted"

    dimensions: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    def maps(self) -> Sequence[AffineMap]:
        rank = self.init.type.rank
        return [_without(rank, self.dimensions), AffineMap.identity(rank)]

    def verify_signature(self) -> None:
        added, source, shape = self.dimensions, self.input.type.shape, self.init.type.shape
        if len(source) + len(added) != len(shape):
            ranks = f"input rank: {len(source)}, dimensions size: {len(added)}, init rank: {len(shape)}"
            raise self.error(f"input rank plus added dimensions does not match init rank. {ranks}")
        for at, axis in enumerate(added):
            if not 0 <= axis < len(shape):
                raise self.error(f"dimension {at} is out of range. expected range: [0, {len(shape) - 1}], got: {axis}")
        kept = [axis for axis in range(len(shape)) if axis not in added]
        for at, (size, axis) in enumerate(zip(source, kept, strict=False)):
            if size != shape[axis]:
                raise self.error(f"input dim {at} should match init dim {axis}. input: {size}, init: {shape[axis]}")
