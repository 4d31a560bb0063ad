"""What the dialect's rules and passes need to know of buffers, and how they give one another type."""

from __future__ import annotations

from brogue.dialects import arith, memref
from brogue.interfaces.index_lists import Index
from brogue.interfaces.views import tells_no_less
from brogue.ir.core import Value
from brogue.ir.effects import ALLOCATE, own_effects
from brogue.ir.types import DYNAMIC, INDEX, BaseMemRefType, MemRefType

# Each of these shows the memory of its first operand as its first result.
_VIEWS = frozenset(
    f"memref.{name}"
    for name in "assume_alignment cast collapse_shape expand_shape extract_strided_metadata memory_space_cast"
    " reinterpret_cast reshape subview transpose view".split()
)


def is_buffer(value: Value) -> bool:
    return isinstance(value.type, BaseMemRefType)


def viewed_buffer(value: Value) -> Value | None:
    """The buffer that `value` is a view of, if it is one."""
    op = value.op
    if op is None:
        return None
    if op.name == "memref.distinct_objects":
        return op.operands[value.index]
    return op.operands[0] if op.name in _VIEWS and value.index == 0 else None


def base_buffer(value: Value) -> Value:
    """The buffer under all views."""
    while (source := viewed_buffer(value)) is not None:
        value = source
    return value


def is_allocation(value: Value) -> bool:
    """Whether its op makes new memory for it, on the heap or on the stack."""
    effects = None if value.op is None else own_effects(value.op)
    return any(effect.kind == ALLOCATE and effect.value is value for effect in effects or ())


def as_index_value(index: Index) -> Value:
    return arith.constant(index, INDEX).result if isinstance(index, int) else index


def dynamic_sizes(buffer: Value, type: BaseMemRefType) -> list[Value]:
    """Asks `buffer` for each size that `type` leaves open."""
    return [memref.Dim(buffer, as_index_value(at)).result for at, size in enumerate(type.shape) if size == DYNAMIC]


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

    None if the types have nothing in common. New ops go to the active builder.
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
