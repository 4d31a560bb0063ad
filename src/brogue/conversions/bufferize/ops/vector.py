"""The ops that move vectors to and from tensors are the same ops on buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.ops.shared import remake_on_buffers
from brogue.dialects import vector
from brogue.dialects.vector.masks import masking_op
from brogue.interfaces.bufferizable import Alias, Bufferizable, Buffers, BufferTypes, Copies, TensorFacts
from brogue.interfaces.index_lists import constant_index
from brogue.ir.builder import Builder
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Region, Value
from brogue.ir.types import BaseMemRefType, TensorType

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.vector import TransferWrite
else:
    TransferWrite = Operation


@Bufferizable.implement(vector.TransferRead, vector.Gather)
class _Load(Bufferizable):
    def bufferize(self, buffers: Buffers) -> None:
        self.set_operand(0, buffers.of(self.operands[0]))


@Bufferizable.implement(vector.TransferWrite)
class _TransferWrite(Bufferizable, TransferWrite):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        """Not if the vector covers the whole tensor."""
        type, lanes = self.base.type, self.vector.type.shape
        if not type.has_static_shape or self.mask is not None or masking_op(self) is not None:
            return True
        if any(constant_index(start) != 0 for start in self.indices):
            return True
        written = {expr.value: size for expr, size in zip(self.permutation_map.results, lanes, strict=False)}
        return any(size > written.get(axis, 1) for axis, size in enumerate(type.shape))

    def insert_copies(self, copies: Copies) -> None:
        copies.copy_conflicting(self, masking_op(self))  # a mask holds only one op

    def bufferize(self, buffers: Buffers) -> Value:
        return remake_on_buffers(self, buffers).operands[1]


@Bufferizable.implement(vector.Scatter)
class _Scatter(Bufferizable):
    def writes_tensor(self, index: int, facts: TensorFacts) -> bool:
        return True

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        return [Alias(result) for result in self.results]

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return types.type_of(self.operands[0])

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        return remake_on_buffers(self, buffers).operands[: len(self.results)]


@Bufferizable.implement(vector.Yield)
class _Yield(Bufferizable):
    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        return () if self.parent_op is None else (Alias(self.parent_op.results[index]),)

    def must_be_in_place(self, index: int) -> bool:
        return True

    def bufferize(self, buffers: Buffers) -> None:
        if not isinstance(self.parent_op, vector.Mask):
            raise self.error("cannot be bufferized outside a 'vector.mask'")


@Bufferizable.implement(vector.Mask)
class _Mask(Bufferizable):
    def _end(self) -> Operation:
        return self.regions[0].entry.terminator

    def incoming_tensors(self, value: Value) -> Sequence[Value]:
        return [self._end().operands[value.index]]

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        """The masked op now writes to a buffer from outside, so the mask has no result for that."""
        end = self._end()
        yielded = end.operands
        end.set_operands([value for value in yielded if not isinstance(value.type, TensorType)])
        body = Region(self.regions[0].blocks)
        new = create_op(self.spec, self.operands, end.operand_types, self.attributes, [body])
        kept = iter(Builder(self).insert(new).results)
        return [buffers.of(value) if isinstance(value.type, TensorType) else next(kept) for value in yielded]
