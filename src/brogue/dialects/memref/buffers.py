"""What a buffer is a view of, whether it is a new allocation, and how its elements lie in memory."""

from __future__ import annotations

from math import prod

from brogue.ir.basic_types import bit_width
from brogue.ir.core import Value
from brogue.ir.effects import ALLOCATE, own_effects
from brogue.ir.term import Type
from brogue.ir.types import (
    DYNAMIC,
    BaseMemRefType,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    MemRefType,
    VectorType,
)

# Each of these shows the memory of its first operand as its first result.
_VIEWS = frozenset(
    f"memref.{name}"
    for name in "assume_alignment cast collapse_shape expand_shape extract_strided_metadata memory_space_cast"
    " reinterpret_cast reshape subview transpose view".split()
)
_SAME_INDICES = ("memref.cast", "memref.assume_alignment", "memref.memory_space_cast")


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


def without_casts(memref: Value) -> Value:
    """The first memref that has the same elements at the same indices."""
    while memref.op is not None and memref.op.name in _SAME_INDICES:
        memref = memref.op.operands[0]
    return memref


def is_allocation(value: Value) -> bool:
    """Whether its op makes new memory for it, on the heap or on the stack."""
    effects = None if value.op is None else own_effects(value.op)
    return any(effect.kind == ALLOCATE and effect.value is value for effect in effects or ())


def has_distinct_elements(type: MemRefType) -> bool:
    """Whether different indices name different elements. MLIR requires that of strides that are not known."""
    layout = None if type.layout is None else type.strides_and_offset()
    if layout is None:
        return type.layout is None
    reach = 0
    for stride, size in sorted((abs(stride), size) for stride, size in zip(layout[0], type.shape, strict=True)):
        if size != 1 and stride <= reach:
            return False
        reach += stride * (1 if size == DYNAMIC else size - 1) if stride != -DYNAMIC else 0
    return True


def element_bytes(element: Type) -> int | None:
    """The bytes that an element needs, without a target's padding. None if that is not known."""
    count = 1
    if isinstance(element, VectorType) and not element.is_scalable:
        count, element = prod(element.shape), element.element_type
    elif isinstance(element, ComplexType):
        count, element = 2, element.element_type
    return (count * bit_width(element) + 7) // 8 if isinstance(element, IntegerType | IndexType | FloatType) else None
