"""Gives a buffer another type, with a cast or a copy. New ops go to the active builder."""

from __future__ import annotations

from brogue.dialects import memref, scf
from brogue.dialects.arith.constants import as_index_value
from brogue.interfaces.views import tells_no_less
from brogue.ir.core import Value
from brogue.ir.types import DYNAMIC, INDEX, BaseMemRefType, MemRefType, UnrankedMemRefType


def dynamic_sizes(buffer: Value, type: BaseMemRefType) -> list[Value]:
    """Asks `buffer` for each size that `type` leaves open."""
    return [memref.Dim(buffer, at).result for at, size in enumerate(type.shape) if size == DYNAMIC]


def allocate_without_rank(source: Value, type: UnrankedMemRefType) -> Value:
    """A new buffer with the shape of `source`, in row-major order."""
    rank = memref.Rank(source)
    shape = memref.Alloca.build([rank], INDEX)
    loop = scf.For.build(0, rank, 1, [as_index_value(1)])
    with loop as (axis, count):
        size = memref.Dim(source, axis)
        memref.Store(size, shape, [axis])
        scf.Yield([count * size])
    flat = memref.Alloc.build([loop], type.element_type, type.memory_space)
    return memref.Reshape(flat, shape, result_types=[type]).result


def always_casts(source: BaseMemRefType, target: BaseMemRefType) -> bool:
    """Whether a `memref.cast` is valid, and assumes nothing about strides and offset."""
    if not memref.Cast.can_cast([source], [target]):
        return False
    if not isinstance(source, MemRefType) or not isinstance(target, MemRefType):
        return True
    given, wanted = source.strides_and_offset(), target.strides_and_offset()
    return given is not None and wanted is not None and tells_no_less((*given[0], given[1]), (*wanted[0], wanted[1]))


def cast_or_copy(buffer: Value, type: BaseMemRefType, alignment: int | None = None) -> Value | None:
    """The buffer's contents under another type: the same memory if its layout allows that, and else a copy.

    None if the types have nothing in common.
    """
    source = buffer.type
    if source is type:
        return buffer
    if always_casts(source, type):
        return memref.Cast(buffer, result_types=[type]).result
    if not (source.has_rank and isinstance(type, MemRefType)):
        return None
    if source.element_type is not type.element_type or source.rank != type.rank:
        return None
    # A new buffer cannot have a layout with strides that are left open.
    plain = MemRefType(type.shape, type.element_type, None, type.memory_space)
    made = type if type.layout is None or not type.layout_map().num_symbols else plain
    if made is not type and not always_casts(made, type):
        return None
    copy = memref.Alloc(dynamic_sizes(buffer, type), alignment=alignment, result_types=[made]).result
    memref.Copy(buffer, copy)
    return copy if made is type else memref.Cast(copy, result_types=[type]).result
