"""A tensor of another shape is a view of the same buffer, or of a copy if the buffer's layout does not allow that."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.buffer_types import dynamic_buffer_type
from brogue.conversions.bufferize.ops.shared import Viewing
from brogue.conversions.bufferize.sizes import folded_dim
from brogue.dialects import memref, tensor
from brogue.dialects.affine.composing import composed_apply
from brogue.dialects.bufferization.tensors import plain_buffer_type
from brogue.dialects.memref.copies import allocate_without_rank, dynamic_sizes
from brogue.dialects.memref.layouts import collapsed_type, expanded_type, has_identity_layout, strided_layout
from brogue.interfaces.bufferizable import Alias, Bufferizable, Buffers, BufferTypes, TensorFacts
from brogue.interfaces.index_lists import Index
from brogue.interfaces.reshapes import Reassociation
from brogue.interfaces.views import static_product
from brogue.ir.affine_expr import symbol
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, BaseMemRefType, MemRefType

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.tensor import CollapseShape, ExpandShape
else:
    CollapseShape = ExpandShape = Operation


def _ranked(type: BaseMemRefType) -> MemRefType:
    assert isinstance(type, MemRefType)
    return type


def _row_major_copy(buffer: Value, buffers: Buffers) -> Value:
    if buffer.type.has_rank:
        type = plain_buffer_type(buffer.type, buffer.type.memory_space)
        copy = buffers.allocate(type, dynamic_sizes(buffer, type))
    else:
        copy = allocate_without_rank(buffer, buffer.type)
    memref.Copy(buffer, copy)
    return copy


def _surely_collapses(type: MemRefType, groups: Reassociation) -> bool:
    """Whether the dimensions of each group are known to follow one another in memory."""
    if has_identity_layout(type):
        return True
    strides = strided_layout(type)[0]
    for group in groups:
        last = max((at for at in group if type.shape[at] != 1), default=group[0])
        stride = DYNAMIC if type.shape[last] == DYNAMIC and last != group[0] else strides[last]
        for at in reversed(group[1:]):
            stride = static_product(stride, type.shape[at])
            if type.shape[at - 1] != 1 and (stride == DYNAMIC or stride != strides[at - 1]):
                return False
    return True


@Bufferizable.implement(tensor.Dim, tensor.Rank)
class _Asking(Bufferizable):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return False

    def bufferize(self, buffers: Buffers) -> Operation:
        source, *index = self.operands
        return memref.Dim(buffers.of(source), index[0]) if index else memref.Rank(buffers.of(source))


@Bufferizable.implement(tensor.Cast)
class _Cast(Viewing):
    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        source = types.type_of(self.operands[0])
        if isinstance(source, MemRefType) and value.type.has_rank:
            return source.clone(value.type.shape)
        return dynamic_buffer_type(value.type, source.memory_space)

    def bufferize(self, buffers: Buffers) -> Value:
        source, type = buffers.of(self.operands[0]), buffers.type_of(self.result)
        return source if source.type is type else memref.Cast(source, result_types=[type]).result


@Bufferizable.implement(tensor.CollapseShape)
class _CollapseShape(Viewing, CollapseShape):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        """It does if it must copy."""
        return True

    def result_sizes(self, result: Value) -> Sequence[Index]:
        sizes: list[Index] = list(result.type.shape)
        for axis, group in enumerate(self.reassociation):
            if sizes[axis] == DYNAMIC:
                factors = [folded_dim(self.src, at) for at in group]
                sizes[axis] = composed_apply(reduce(mul, map(symbol, range(len(group)))), factors).result
        return sizes

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        source = _ranked(types.type_of(self.src))
        view = collapsed_type(source, self.reassociation) if _surely_collapses(source, self.reassociation) else None
        return view or plain_buffer_type(value.type, source.memory_space)

    def bufferize(self, buffers: Buffers) -> Operation:
        source = buffers.of(self.src)
        if not _surely_collapses(source.type, self.reassociation):
            source = _row_major_copy(source, buffers)
        return memref.CollapseShape(source, self.reassociation, result_types=[buffers.type_of(self.result)])


@Bufferizable.implement(tensor.ExpandShape)
class _ExpandShape(Viewing, ExpandShape):
    def result_sizes(self, result: Value) -> Sequence[Index]:
        return self.output_sizes

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return expanded_type(_ranked(types.type_of(self.src)), value.type.shape, self.reassociation)

    def bufferize(self, buffers: Buffers) -> Operation:
        source, type = buffers.of(self.src), buffers.type_of(self.result)
        return memref.ExpandShape(
            source, self.reassociation, self.output_shape, self.static_output_shape, result_types=[type]
        )


@Bufferizable.implement(tensor.Reshape)
class _Reshape(Bufferizable):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return index == 1

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        return () if index else (Alias(self.result),)

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return plain_buffer_type(value.type, types.type_of(self.operands[0]).memory_space)

    def bufferize(self, buffers: Buffers) -> Operation:
        source, shape = [buffers.of(value) for value in self.operands]
        if not source.type.has_rank or not has_identity_layout(source.type):  # without a rank, it may have any layout
            source = _row_major_copy(source, buffers)
        return memref.Reshape(source, shape, result_types=[buffers.type_of(self.result)])
