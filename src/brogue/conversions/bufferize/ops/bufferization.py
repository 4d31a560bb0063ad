"""The ops that say where a tensor's buffer comes from. The driver itself joins `to_tensor` and `to_buffer`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.sizes import folded_sizes
from brogue.dialects import bufferization, memref
from brogue.dialects.bufferization.tensors import plain_buffer_type
from brogue.dialects.memref.copies import dynamic_sizes
from brogue.interfaces.bufferizable import Bufferizable, Buffers, BufferTypes, Copies, TensorFacts
from brogue.interfaces.index_lists import Index, mix
from brogue.ir.core import Operation, Value
from brogue.ir.types import BaseMemRefType, TensorType

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.bufferization import AllocTensor
else:
    AllocTensor = Operation


@Bufferizable.implement(bufferization.AllocTensor)
class _AllocTensor(Bufferizable, AllocTensor):
    def has_elements(self, result: Value) -> bool:
        return self.copy is not None

    def result_sizes(self, result: Value) -> Sequence[Index]:
        return mix(result.type.shape, self.dynamic_sizes) if self.copy is None else folded_sizes(self.copy)

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        space = self.memory_space
        if space is None:
            space = types.default_space(value) if self.copy is None else types.type_of(self.copy).memory_space
        return plain_buffer_type(value.type, space)

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        if not self.result.is_used:
            return []
        if not self.result.type.has_rank:
            raise self.error("cannot allocate a buffer without a rank")
        type = buffers.type_of(self.result)
        if self.copy is None:
            return [buffers.allocate(type, self.dynamic_sizes)]
        source = buffers.of(self.copy)
        buffer = buffers.allocate(type, dynamic_sizes(source, type))
        memref.Copy(source, buffer)
        return [buffer]


@Bufferizable.implement(bufferization.DeallocTensor)
class _DeallocTensor(Bufferizable):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return False

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        return memref.Dealloc(buffers.of(self.operands[0])).results


@Bufferizable.implement(bufferization.MaterializeInDestination)
class _Materialize(Bufferizable):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return index == 0

    def must_be_in_place(self, index: int) -> bool:
        return True

    def is_elementwise_on(self, first: int, second: int) -> bool:
        return True

    def inserted_part(self) -> tuple[int, int]:
        return 0, 1

    def is_inserted_part(self, value: Value) -> bool:
        return value is self.operands[1]

    def result_sizes(self, result: Value) -> Sequence[Index]:
        return folded_sizes(self.operands[1])

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        source, dest = self.operands
        target = buffers.of(dest)
        memref.Copy(buffers.of(source), target)
        return [target] if isinstance(dest.type, TensorType) else []


@Bufferizable.implement(bufferization.ToTensor)
class _ToTensor(Bufferizable):
    def is_writable_tensor(self, value: Value, facts: TensorFacts) -> bool:
        return self.get_attribute("writable") is not None

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return types.type_of(self.operands[0])


@Bufferizable.implement(bufferization.ToBuffer)
class _ToBuffer(Bufferizable):
    def writes_tensor(self, index: int, facts: TensorFacts) -> bool:
        return self.get_attribute("read_only") is None

    def insert_copies(self, copies: Copies) -> None:
        # Without an analysis, these are the seams that an earlier run left, and they stay as they are.
        if copies.is_analysed():
            copies.copy_conflicting(self)
