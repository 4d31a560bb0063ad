"""Constants become read-only globals, and a `select` chooses between buffers."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.bufferize.ops.shared import Viewing
from brogue.dialects import arith
from brogue.dialects.bufferization.tensors import plain_buffer_type
from brogue.interfaces.bufferizable import Alias, Bufferizable, Buffers, BufferTypes, TensorFacts
from brogue.ir.core import Operation, Value
from brogue.ir.types import I1, BaseMemRefType


@Bufferizable.implement(arith.Constant)
class _Constant(Bufferizable):
    def is_writable_tensor(self, value: Value, facts: TensorFacts) -> bool:
        return False

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return plain_buffer_type(value.type, types.default_space(value))

    def bufferize(self, buffers: Buffers) -> Value:
        return buffers.constant(self, self.properties["value"], buffers.type_of(self.result))


@Bufferizable.implement(arith.IndexCast)
class _IndexCast(Viewing):
    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        source = types.type_of(self.operands[0])
        type = source.clone(None, value.type.element_type)
        assert isinstance(type, BaseMemRefType)
        return type

    def bufferize(self, buffers: Buffers) -> Operation:
        return arith.IndexCast(buffers.of(self.operands[0]), result_types=[buffers.type_of(self.result)])


@Bufferizable.implement(arith.Select)
class _Select(Viewing):
    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        return (Alias(self.result),) if index else ()

    def incoming_tensors(self, value: Value) -> Sequence[Value]:
        return self.operands[1:]

    def bufferize(self, buffers: Buffers) -> Operation:
        condition, *choices = self.operands
        if condition.type is not I1:
            raise self.error("only i1 condition values are supported")
        type = buffers.type_of(self.result)
        first, second = [buffers.convert(buffer, type) for buffer in [buffers.of(choice) for choice in choices]]
        return arith.Select(condition, first, second)
