"""Ops that make a tensor get a new buffer, and fill it with stores, copies or a `linalg.map`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.ops.shared import Allocating
from brogue.conversions.bufferize.ops.tensor_parts import part_of
from brogue.conversions.bufferize.sizes import dynamic_among, folded_dim, folded_size, folded_sizes, stated_sizes
from brogue.dialects import affine, bufferization, linalg, memref, tensor
from brogue.dialects.affine.composing import folded_apply
from brogue.dialects.arith.constants import as_index_value
from brogue.dialects.bufferization.tensors import plain_buffer_type
from brogue.dialects.memref.copies import dynamic_sizes
from brogue.interfaces.bufferizable import Bufferizable, Buffers, BufferTypes
from brogue.interfaces.index_lists import Index, mix, with_constants
from brogue.interfaces.views import Slice
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import constant, dim, symbol
from brogue.ir.builder import building_at_start
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, BaseMemRefType

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.tensor import Concat, Pad
else:
    Concat = Pad = Operation


_PADDED_SIZE = AffineMap(0, 3, [symbol(0) + symbol(1) + symbol(2)])


def _sum(terms: Sequence[Index]) -> Index:
    numbers = [term for term in terms if isinstance(term, int)]
    if len(numbers) == len(terms):
        return sum(numbers)
    return folded_apply(sum(map(dim, range(len(terms))), constant(0)), terms)


def _new_tensor(op: Operation, space: Attribute | None = None) -> Value:
    type = op.result.type
    sizes = [] if type.has_static_shape else dynamic_among(stated_sizes(op.result), type)
    return bufferization.AllocTensor(sizes, memory_space=space, result_types=[type]).result


def _mapped(empty: Value, body: Block) -> Value:
    """A `linalg.map` without inputs, whose payload is `body`."""
    body.add_argument(empty.type.element_type)
    return linalg.Map([], empty, result_types=[empty.type], regions=[Region([body])]).result


def _generated(empty: Value, body: Block) -> Value:
    """`body` takes the indices of an element, and ends in a `tensor.yield` of it."""
    indices = body.arguments
    with building_at_start(body):
        for index in indices:
            index.replace_uses_with(linalg.Index(index.index).result)
    body.erase_arguments(indices)
    end = body.terminator
    with body:
        linalg.Yield(end.operands)
    return _mapped(empty, body)


@Bufferizable.implement(tensor.Empty)
class _Empty(Allocating):
    def has_elements(self, result: Value) -> bool:
        return False

    def result_sizes(self, result: Value) -> Sequence[Index]:
        return mix(result.type.shape, self.operands)

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        return [_new_tensor(self)] if self.result.is_used else []


@Bufferizable.implement(tensor.FromElements)
class _FromElements(Allocating):
    def bufferize(self, buffers: Buffers) -> Value:
        buffer, shape = self.allocate_result(buffers), self.result.type.shape
        numbers = [as_index_value(at) for at in range(max(shape, default=0))] if self.operands else []
        for element, indices in zip(self.operands, product(*[numbers[:size] for size in shape]), strict=True):
            memref.Store(element, buffer, indices)
        return buffer


@Bufferizable.implement(tensor.Splat)
class _Splat(Allocating):
    def result_sizes(self, result: Value) -> Sequence[Index]:
        return mix(result.type.shape, self.operands[1:])

    def bufferize(self, buffers: Buffers) -> Value:
        empty, body = _new_tensor(self), Block()
        with body:
            linalg.Yield(self.operands[:1])
        return _mapped(empty, body)


@Bufferizable.implement(tensor.Generate)
class _Generate(Allocating):
    def result_sizes(self, result: Value) -> Sequence[Index]:
        return mix(result.type.shape, self.operands)

    def bufferize(self, buffers: Buffers) -> Value:
        return _generated(_new_tensor(self), self.regions[0].entry)


@Bufferizable.implement(tensor.Pad)
class _Pad(Allocating, Pad):
    def result_sizes(self, result: Value) -> Sequence[Index]:
        sides = enumerate(zip(result.type.shape, self.low_sizes, self.high_sizes, strict=True))
        return [
            _sum([folded_dim(self.source, axis), low, high]) if size == DYNAMIC else size
            for axis, (size, low, high) in sides
        ]

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return plain_buffer_type(value.type, types.type_of(self.source).memory_space)

    def bufferize(self, buffers: Buffers) -> Operation:
        source, low, high = self.source, with_constants(self.low_sizes), with_constants(self.high_sizes)
        for axis, size in enumerate(self.result.type.shape):
            if size == DYNAMIC:  # unused, but the output then equals mlir-opt's, which users' tests match
                inner = tensor.Dim(source, as_index_value(axis))
                affine.Apply(_PADDED_SIZE, [inner, as_index_value(low[axis]), as_index_value(high[axis])])
        border = _generated(_new_tensor(self, buffers.type_of(source).memory_space), self.body.entry)
        return tensor.InsertSlice.build(source, border, low, folded_sizes(source))


@Bufferizable.implement(tensor.Concat)
class _Concat(Allocating, Concat):
    def result_sizes(self, result: Value) -> Sequence[Index]:
        sizes: list[Index] = list(result.type.shape)
        for axis, known in enumerate(self.joined_shape()):
            if axis != self.dim and sizes[axis] == DYNAMIC:
                sizes[axis] = folded_dim(self.inputs[0], axis) if known == DYNAMIC else as_index_value(known)
        if sizes[self.dim] == DYNAMIC:
            sizes[self.dim] = _sum([folded_dim(value, self.dim) for value in self.inputs])
        return sizes

    def bufferize(self, buffers: Buffers) -> Value:
        whole, axis = self.allocate_result(buffers), self.dim
        sizes = mix(whole.type.shape, dynamic_sizes(whole, whole.type))
        offsets: list[Index] = [0] * len(sizes)
        for value in self.inputs:
            source = buffers.of(value)
            sizes[axis] = folded_size(source, axis)
            memref.Copy(source, part_of(whole, Slice(offsets, sizes, [1] * len(sizes))))
            offsets[axis] = _sum([offsets[axis], sizes[axis]])
        return whole
