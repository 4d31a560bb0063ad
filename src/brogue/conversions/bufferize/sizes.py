"""Makes the ops that give the sizes of tensors, and new tensors of given sizes. New ops go to the active rewriter."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import memref, tensor
from brogue.dialects.arith.constants import as_index_value
from brogue.interfaces.bufferizable import Bufferizable
from brogue.interfaces.index_lists import Index
from brogue.ir.builder import active_builder
from brogue.ir.core import Value
from brogue.ir.types import DYNAMIC, ShapedType, TensorType
from brogue.rewrite.rewriter import Rewriter


def folded_dim(array: Value, axis: int) -> Value:
    """A `dim` op's result, or what that folds to."""
    rewriter = active_builder()
    assert isinstance(rewriter, Rewriter)
    return rewriter.insert_folded((tensor.Dim if isinstance(array.type, TensorType) else memref.Dim)(array, axis))[0]


def folded_size(array: Value, axis: int) -> Index:
    size: int = array.type.shape[axis]
    return folded_dim(array, axis) if size == DYNAMIC else size


def folded_sizes(array: Value) -> list[Index]:
    return [folded_size(array, axis) for axis in range(array.type.rank)]


def stated_sizes(value: Value) -> Sequence[Index]:
    """The sizes of a tensor: from the operands of its op, if that can tell them, so that it may become unused."""
    sizes = value.op.result_sizes(value) if isinstance(value.op, Bufferizable) else None
    if sizes is not None:
        return sizes
    shape = enumerate(value.type.shape)
    return [tensor.Dim(value, axis).result if size == DYNAMIC else size for axis, size in shape]


def dynamic_among(sizes: Sequence[Index], type: ShapedType) -> list[Value]:
    """A value for each of `sizes` that `type` leaves open."""
    return [as_index_value(size) for size, static in zip(sizes, type.shape, strict=True) if static == DYNAMIC]
