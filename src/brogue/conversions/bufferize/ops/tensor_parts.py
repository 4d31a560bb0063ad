"""An element of a tensor is loaded or stored, and a slice is a `memref.subview`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.sizes import folded_sizes
from brogue.dialects import memref, tensor
from brogue.dialects.memref.layouts import subview_type
from brogue.interfaces.bufferizable import (
    PART_OF_BUFFER,
    Alias,
    Bufferizable,
    Buffers,
    BufferTypes,
    Copies,
    TensorFacts,
)
from brogue.interfaces.index_lists import Index, constant_index, same_index, statics_of
from brogue.interfaces.views import Slice, dropped_unit_dims
from brogue.ir.builder import building_before
from brogue.ir.core import Operation, Value
from brogue.ir.types import BaseMemRefType, MemRefType
from brogue.rewrite.behaviour import is_effect_free

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.tensor.slices import ExtractSlice, InsertSliceLike
else:
    ExtractSlice = InsertSliceLike = Operation

_DEEPEST_COMPARISON = 4


def _part_type(whole: BaseMemRefType, part: Slice, shape: Sequence[int] | None) -> MemRefType:
    assert isinstance(whole, MemRefType)
    dropped = None if shape is None else dropped_unit_dims(statics_of(part.sizes), shape)
    return subview_type(whole, part, dropped or ())


def part_of(whole: Value, part: Slice, shape: Sequence[int] | None = None) -> Value:
    """A view of a buffer. `shape` may leave out dimensions of size 1."""
    return memref.SubView(whole, result_types=[_part_type(whole.type, part, shape)], **part.fields()).result


def _without_dim(index: Index) -> Index:
    """What a slice was given as its size, for a `tensor.dim` of that slice."""
    op = None if isinstance(index, int) else index.op
    if isinstance(op, tensor.Dim) and isinstance(op.source.op, tensor.ExtractSlice):
        sizes, axis = _kept_sizes(op.source.op), constant_index(op.index)
        if axis is not None and 0 <= axis < len(sizes):
            return sizes[axis]
    return index


def _kept_sizes(op: tensor.ExtractSlice) -> list[Index]:
    dropped = op.dropped_dims()
    return [size for axis, size in enumerate(op.slice.sizes) if axis not in dropped]


def _are_equal(first: Index, second: Index, depth: int = _DEEPEST_COMPARISON) -> bool:
    """Whether two indices are the same, or are computed in the same way."""
    if same_index(first, second):
        return True
    first, second = _without_dim(first), _without_dim(second)
    if same_index(first, second):
        return True
    if isinstance(first, int) or isinstance(second, int) or not depth or first.index != second.index:
        return False
    one, other = first.op, second.op
    if one is None or other is None or one.spec is not other.spec or one.regions or not is_effect_free(one):
        return False
    if one.properties != other.properties or one.operand_types != other.operand_types or first.type is not second.type:
        return False
    return all(_are_equal(a, b, depth - 1) for a, b in zip(one.operands, other.operands, strict=True))


def _are_same_part(first: Slice, second: Slice) -> bool:
    pairs = zip(
        first.offsets + first.sizes + first.strides, second.offsets + second.sizes + second.strides, strict=True
    )
    return all(_are_equal(a, b) for a, b in pairs)


@Bufferizable.implement(tensor.Extract)
class _Extract(Bufferizable):
    def bufferize(self, buffers: Buffers) -> Operation:
        source, *indices = self.operands
        return memref.Load(buffers.of(source), indices)


@Bufferizable.implement(tensor.Insert)
class _Insert(Bufferizable):
    def bufferize(self, buffers: Buffers) -> Value:
        element, dest, *indices = self.operands
        buffer = buffers.of(dest)
        memref.Store(element, buffer, indices)
        return buffer


@Bufferizable.implement(tensor.ExtractSlice)
class _ExtractSlice(Bufferizable, ExtractSlice):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return False

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        return (Alias(self.result, PART_OF_BUFFER),)

    def result_sizes(self, result: Value) -> Sequence[Index]:
        return _kept_sizes(self)

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return _part_type(types.type_of(self.source), self.slice, value.type.shape)

    def bufferize(self, buffers: Buffers) -> Value:
        return part_of(buffers.of(self.source), self.slice, self.result.type.shape)


class _Inserting(Bufferizable, InsertSliceLike):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return index == 0 or not self._replaces_all()

    def _replaces_all(self) -> bool:
        type = self.dest.type
        return type.has_static_shape and self.slice.is_all_of(type.shape)

    def writes_tensor(self, index: int, facts: TensorFacts) -> bool:
        return index == 1

    def inserted_part(self) -> tuple[int, int]:
        return 0, 1

    def is_inserted_part(self, value: Value) -> bool:
        op = value.op
        return isinstance(op, tensor.ExtractSlice) and op.source is self.dest and _are_same_part(op.slice, self.slice)

    def _copy_into_dest(self, buffers: Buffers) -> Value:
        whole = buffers.of(self.dest)
        part = part_of(whole, self.slice, self.source.type.shape)
        memref.Copy(buffers.of(self.source), part)
        return whole


@Bufferizable.implement(tensor.InsertSlice)
class _InsertSlice(_Inserting):
    def result_sizes(self, result: Value) -> Sequence[Index]:
        return folded_sizes(self.dest)

    def bufferize(self, buffers: Buffers) -> Value:
        return self._copy_into_dest(buffers)


@Bufferizable.implement(tensor.ParallelInsertSlice)
class _ParallelInsertSlice(_Inserting):
    def must_be_in_place(self, index: int) -> bool:
        return True

    def is_elementwise_on(self, first: int, second: int) -> bool:
        return self._replaces_all()

    def insert_copies(self, copies: Copies) -> None:
        """All threads write to the one shared buffer, even if every other write gets a copy."""

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        assert self.parent_op is not None
        with building_before(self.parent_op):
            self._copy_into_dest(buffers)
        return []
