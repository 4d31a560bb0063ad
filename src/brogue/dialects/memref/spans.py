"""Makes the ops that test, when the program runs, that memrefs do not overlap.

The *span* of a memref runs from its lowest to its highest byte. Two memrefs are apart if their spans are.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import mul

from brogue.dialects import arith, memref
from brogue.dialects.arith.constants import as_index_value
from brogue.dialects.memref.buffers import element_bytes
from brogue.dialects.memref.copies import dynamic_sizes
from brogue.interfaces.index_lists import Index, mix
from brogue.ir.core import Value
from brogue.ir.types import DYNAMIC, ComplexType, FloatType, IntegerType, MemRefType


def has_span(buffer: Value) -> bool:
    """Whether `are_apart` can take it. The size of other elements depends on the target."""
    type = buffer.type
    if not isinstance(type, MemRefType) or type.memory_space is not None:
        return False
    element = type.element_type
    number = element.element_type if isinstance(element, ComplexType) else element
    is_unpadded = isinstance(number, IntegerType | FloatType) and number.width in (8, 16, 32, 64)
    return is_unpadded and type.strides_and_offset() is not None


def _layout_of(buffer: Value) -> tuple[Index, Sequence[Index], Sequence[Index]]:
    """The offset, the sizes and the strides, as numbers if the type has them all."""
    strides, offset = buffer.type.strides_and_offset()
    if DYNAMIC not in (offset, *buffer.type.shape, *strides):
        return offset, buffer.type.shape, strides
    parts = memref.ExtractStridedMetadata(buffer)
    return parts.offset, parts.sizes, parts.strides


def _reach_of(buffer: Value) -> tuple[Index, Index]:
    """The position of the lowest element, and that after the highest."""
    if buffer.type.layout is None:
        return 0, reduce(mul, mix(buffer.type.shape, dynamic_sizes(buffer, buffer.type)) or [1])
    first, sizes, strides = _layout_of(buffer)
    end = first + 1
    for size, stride in zip(sizes, strides, strict=True):
        reach = (size - 1) * stride  # a stride may be negative
        first = first + (min(reach, 0) if isinstance(reach, int) else arith.MinSI(reach, 0).result)
        end = end + (max(reach, 0) if isinstance(reach, int) else arith.MaxSI(reach, 0).result)
    return first, end


def _span_of(buffer: Value) -> tuple[Value, Value]:
    """The address of the first byte, and that after the last."""
    first, end = _reach_of(buffer)
    width = element_bytes(buffer.type.element_type)
    assert width is not None
    address = memref.ExtractAlignedPointerAsIndex(buffer).result
    return address + as_index_value(first * width), address + as_index_value(end * width)


def are_apart(pairs: Sequence[tuple[Value, Value]]) -> Value:
    """An `i1` that is true only if the two memrefs of each pair share no byte. New ops go to the active builder."""
    spans = {buffer: _span_of(buffer) for buffer in dict.fromkeys(each for pair in pairs for each in pair)}
    tests = []
    for one, other in pairs:
        (start, end), (other_start, other_end) = spans[one], spans[other]
        tests.append(arith.OrI(arith.CmpI("ule", end, other_start), arith.CmpI("ule", other_end, start)).result)
    return reduce(lambda first, second: arith.AndI(first, second).result, tests)
