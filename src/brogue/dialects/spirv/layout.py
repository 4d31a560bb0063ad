"""Offsets and strides for the types in a Vulkan buffer."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.spirv.types import (
    ArrayType,
    Decoration,
    MatrixType,
    PointerType,
    RuntimeArrayType,
    SpecArrayType,
    StructType,
    bit_size,
)
from brogue.ir.attributes import IntegerAttr
from brogue.ir.term import Type
from brogue.ir.types import I32, FloatType, IntegerType, VectorType
from brogue.support.diagnostics import Error


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _with_matrix_layout(member: Type, decorations: Sequence[Decoration]) -> Sequence[Decoration]:
    while isinstance(member, ArrayType | SpecArrayType | RuntimeArrayType):
        member = member.element_type
    if not isinstance(member, MatrixType) or {"MatrixStride", "RowMajor"} & dict(decorations).keys():
        return decorations
    stride = IntegerAttr(laid_out(member.column_type)[2], I32)
    return list((dict(decorations) | {"ColMajor": None, "MatrixStride": stride}).items())


def laid_out(type: Type) -> tuple[Type, int, int]:
    """The type with the offsets and strides of the std430 rules, then its size and its alignment in bytes."""
    if isinstance(type, IntegerType | FloatType | PointerType):
        size = max(bit_size(type) // 8, 1)
        return type, size, size
    if isinstance(type, VectorType):
        _, size, _ = laid_out(type.element_type)
        return type, size * type.num_elements, size * (2 if type.num_elements == 2 else 4)
    if isinstance(type, MatrixType):
        _, _, alignment = laid_out(type.column_type)
        return type, alignment * type.size, alignment
    if isinstance(type, ArrayType | RuntimeArrayType):
        element, size, alignment = laid_out(type.element_type)
        stride = _round_up(size, alignment)
        if isinstance(type, RuntimeArrayType):
            return RuntimeArrayType(element, stride), 0, alignment
        return ArrayType(element, type.size, stride), stride * type.size, alignment
    if isinstance(type, SpecArrayType):  # only a block's last member can be one, since its size is open
        element, size, alignment = laid_out(type.element_type)
        return SpecArrayType(element, type.length, _round_up(size, alignment)), 0, alignment
    if not isinstance(type, StructType):
        raise Error(f"'{type}' has no layout in a buffer")
    members, offsets, end, largest = [], [], 0, 1
    for each in type.members:
        member, size, alignment = laid_out(each)
        members.append(member)
        offsets.append(_round_up(end, alignment))
        end, largest = offsets[-1] + size, max(largest, alignment)
    listed = type.member_decorations or [()] * len(members)
    decorations = [_with_matrix_layout(*pair) for pair in zip(members, listed, strict=True)]
    struct = StructType(members, offsets, decorations, type.decorations, type.name)
    return struct, _round_up(end, largest), largest
