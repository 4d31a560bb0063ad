"""Ops that cross between tensors and buffers, or that say which buffer a tensor is to get."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from brogue.declare import (
    ANY_ATTR,
    PURE,
    READ,
    SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    UNIT_ATTR,
    WRITE,
    Effect,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    Trait,
    VariadicOperand,
    all_element_types_match,
    instance_of,
    operand,
    prop,
    result,
    shaped_of,
    tensor_of,
)
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import IndexLike, as_indices, statics_of, values_of
from brogue.interfaces.views import verify_dynamic_sizes
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import (
    I32,
    INDEX,
    BaseMemRefType,
    IndexType,
    MemRefType,
    RankedTensorType,
    ShapedType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    compatible_shapes,
)

_ANY_TENSOR = tensor_of()
_TENSOR_LIKE = instance_of(TensorType, "TensorLikeType instance")
_BUFFER_LIKE = instance_of(BaseMemRefType, "BufferLikeType instance")


def tensor_type_of(buffer: BaseMemRefType) -> TensorType:
    if buffer.has_rank:
        return RankedTensorType(buffer.shape, buffer.element_type)
    return UnrankedTensorType(buffer.element_type)


def plain_buffer_type(tensor: ShapedType, memory_space: Attribute | None = None) -> BaseMemRefType:
    """The buffer for a tensor that has its elements in row-major order."""
    if tensor.has_rank:
        return MemRefType(tensor.shape, tensor.element_type, None, memory_space)
    return UnrankedMemRefType(tensor.element_type, memory_space)


class AllocTensor(Op, name="bufferization.alloc_tensor"):
    """A tensor that gets a buffer of its own: with the elements of `copy`, or with no particular elements."""

    dynamic_sizes: VariadicOperand[IndexType] = operand(INDEX, default=())
    copy: OptionalOperand[TensorType] = operand(_ANY_TENSOR, default=None)
    size_hint: OptionalOperand[IndexType] = operand(INDEX, default=None)
    memory_space: Attribute | None = prop(ANY_ATTR, default=None)
    result: Value[TensorType] = result(_ANY_TENSOR)

    @classmethod
    def build(cls, sizes: Sequence[IndexLike], element_type: Type, **keywords: Any) -> Self:
        """A size that is a value is dynamic in the type."""
        shape = as_indices(sizes)
        return cls(values_of(shape), result_types=[RankedTensorType(statics_of(shape), element_type)], **keywords)

    def verify_signature(self) -> None:
        type = self.result.type
        if self.copy is None:
            verify_dynamic_sizes(self, type, self.dynamic_sizes)
        elif self.dynamic_sizes:
            raise self.error("dynamic sizes not needed when copying a tensor", named=False)
        elif self.copy.type is not type:
            raise self.error("expected that `copy` and return type match", named=False)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        p.expect("(")
        sizes = p.parse_operands()
        p.expect(")")
        copy, hint = [], []
        if p.accept_keyword("copy"):
            p.expect("(")
            copy.append(p.parse_operand())
            p.expect(")")
        if p.accept_keyword("size_hint"):
            p.expect("=")
            hint.append(p.parse_operand())
        state.attributes = p.accept_attribute_dict()
        p.expect(":")
        start, type = p.start, p.parse_type()
        if not isinstance(type, TensorType):
            raise p.error(f"invalid kind of type specified: expected a tensor, but found '{type}'", start)
        state.operands = [*p.resolve_all(sizes, INDEX), *p.resolve_all(copy, type), *p.resolve_all(hint, INDEX)]
        state.attributes["operandSegmentSizes"] = DenseArrayAttr(I32, [len(sizes), len(copy), len(hint)])
        state.result_types = [type]

    def print(self, p: OpPrinter) -> None:
        p.write("(")
        p.operands(self.dynamic_sizes)
        p.write(")")
        if self.copy is not None:
            p.write(" copy(")
            p.operand(self.copy)
            p.write(")")
        if self.size_hint is not None:
            p.write(" size_hint=")
            p.operand(self.size_hint)
        p.op_attributes(self, ("operandSegmentSizes",))
        p.write(" : ")
        p.type(self.result.type)


class DeallocTensor(Op, name="bufferization.dealloc_tensor", syntax="$tensor attr-dict `:` type($tensor)"):
    """Frees the buffer that a tensor gets."""

    tensor: Operand[TensorType] = operand(_ANY_TENSOR)


class MaterializeInDestination(
    Op,
    DestinationStyle,
    name="bufferization.materialize_in_destination",
    traits=(all_element_types_match("source", "dest"),),
    syntax="$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict"
    " `:` functional-type(operands, results)",
):
    """Puts a tensor's elements into a buffer, or into the very buffer that another tensor gets."""

    source: Operand[TensorType] = operand(_ANY_TENSOR)
    dest: Operand[ShapedType] = operand(shaped_of())
    restrict: bool = prop(UNIT_ATTR, default=False)
    writable: bool = prop(UNIT_ATTR, default=False)
    result: Value[TensorType] | None = result(_ANY_TENSOR, optional=True)  # type: ignore[assignment]

    @classmethod
    def build(cls, source: ValueLike, dest: ValueLike, **keywords: Any) -> Self:
        type = as_value(dest).type
        if isinstance(type, TensorType):
            return cls(source, dest, result_types=[type], **keywords)
        return cls(source, dest, writable=True, result_types=[], **keywords)

    def destination_indices(self) -> Sequence[int]:
        return (1,)

    def effects(self) -> list[Effect]:
        return [Effect(WRITE, self.dest)] if isinstance(self.dest.type, BaseMemRefType) else []

    def verify_signature(self) -> None:
        source, dest = self.source.type, self.dest.type
        into_buffer = isinstance(dest, BaseMemRefType)
        if not into_buffer and not isinstance(dest, TensorType):
            raise self.error("'dest' must be a tensor or a memref")
        if into_buffer and self.results:
            raise self.error("memref 'dest' implies zero results")
        if not into_buffer:
            if not self.results:
                raise self.error("tensor 'dest' implies exactly one tensor result")
            if self.result_types[0] is not dest:
                raise self.error("result and 'dest' types must match")
            if self.restrict:
                raise self.error("'restrict' is valid only for memref destinations")
        if self.writable != into_buffer:
            raise self.error("'writable' must be specified if and only if the destination is of memref type")
        if source.has_rank != dest.has_rank:
            raise self.error("source/destination shapes are incompatible")
        if source.rank != dest.rank:
            raise self.error("rank mismatch between source and destination shape")
        if not compatible_shapes(source, dest):
            raise self.error("source/destination shapes are incompatible")


def _verify_match(op: Operation) -> None:
    given, made = op.operands[0].type, op.results[0].type
    if given.shape != made.shape:
        raise op.error("shapes do not match", named=False)
    if given.element_type is not made.element_type:
        raise op.error("element types do not match", named=False)


_TYPES_MATCH = Trait("TensorAndBufferMatch", verify=_verify_match, signature_only=True)
_CROSSING = (_TYPES_MATCH, SAME_OPERANDS_AND_RESULT_SHAPE, SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE)


class ToTensor(
    Op,
    name="bufferization.to_tensor",
    traits=_CROSSING,
    syntax="$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)",
):
    """The contents of a buffer, as a tensor.

    `restrict` promises that no other tensor is made from this memory, and `writable` lets ops overwrite it.
    """

    buffer: Operand[BaseMemRefType] = operand(_BUFFER_LIKE, effects=[READ])
    restrict: bool = prop(UNIT_ATTR, default=False)
    writable: bool = prop(UNIT_ATTR, default=False)
    result: Value[TensorType] = result(_TENSOR_LIKE)

    @classmethod
    def build(cls, buffer: ValueLike, **keywords: Any) -> Self:
        return cls(buffer, result_types=[tensor_type_of(as_value(buffer).type)], **keywords)


class ToBuffer(
    Op,
    name="bufferization.to_buffer",
    traits=(*_CROSSING, PURE),
    syntax="$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
):
    """The buffer that a tensor gets. `read_only` promises that nothing writes to it."""

    tensor: Operand[TensorType] = operand(_TENSOR_LIKE)
    read_only: bool = prop(UNIT_ATTR, default=False)
    buffer: Value[BaseMemRefType] = result(_BUFFER_LIKE)

    @classmethod
    def build(cls, tensor: ValueLike, **keywords: Any) -> Self:
        return cls(tensor, result_types=[plain_buffer_type(as_value(tensor).type)], **keywords)
