"""The bytes that SPIR-V's types take, and Python's numbers as those."""

from __future__ import annotations

import numbers
import struct
from collections.abc import Iterator
from itertools import pairwise, product, starmap, zip_longest
from typing import Any, Final, NamedTuple

from brogue.dialects import spirv
from brogue.dialects.spirv.types import is_composite, member_count, member_type
from brogue.ir.attributes import IntegerAttr
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, F64, I1, IntegerType, VectorType
from brogue.support.diagnostics import Error

_FLOAT_CODES: Final[dict[Type, str]] = {F16: "=e", F32: "=f", F64: "=d"}


class MatrixLayout(NamedTuple):
    """Of the matrices in a struct's member, which may be an array of them. A `stride` of 0 packs them."""

    stride: int = 0
    is_row_major: bool = False

    def steps(self, type: spirv.MatrixType) -> tuple[int, int]:
        """The bytes from one column to the next, and from one row to the next."""
        scalar = size_of(type.element_type)
        if self.is_row_major:
            return scalar, self.stride or scalar * type.size
        return self.stride or scalar * type.rows, scalar


_PACKED: Final = MatrixLayout()


def _members(struct: spirv.StructType) -> Iterator[tuple[Type, MatrixLayout]]:
    for member, listed in zip_longest(struct.members, struct.member_decorations):
        decorations = dict(listed or ())
        stride = decorations.get("MatrixStride")
        yield member, MatrixLayout(stride.unsigned if isinstance(stride, IntegerAttr) else 0, "RowMajor" in decorations)


def size_of(type: Type, matrices: MatrixLayout = _PACKED) -> int:
    """A runtime array counts as empty."""
    if isinstance(type, spirv.StructType):
        sizes = [size_of(*member) for member in _members(type)]
        return max(map(int.__add__, type.offsets, sizes)) if type.offsets else sum(sizes)
    if isinstance(type, spirv.ArrayType):
        return type.size * (type.stride or size_of(type.element_type, matrices))
    if isinstance(type, spirv.MatrixType):
        column, row = matrices.steps(type)
        return type.rows * row if matrices.is_row_major else type.size * column
    if isinstance(type, VectorType):
        return type.num_elements * size_of(type.element_type)
    if isinstance(type, spirv.RuntimeArrayType):
        return 0
    return 4 if type is I1 else getattr(type, "width", 64) // 8


def without_layout(type: Type, matrices: MatrixLayout = _PACKED) -> Type | None:
    """A part of a block that lacks the offsets or the stride that Vulkan needs, or that cannot lie in a buffer."""
    if isinstance(type, spirv.StructType):
        return next(filter(None, starmap(without_layout, _members(type))), None) if type.offsets else type
    if isinstance(type, spirv.ArrayType | spirv.RuntimeArrayType):
        return without_layout(type.element_type, matrices) if type.stride else type
    return type if type is I1 or (isinstance(type, spirv.MatrixType) and not matrices.stride) else None


def overlapping(type: Type, matrices: MatrixLayout = _PACKED) -> Type | None:
    """A part of a block that runs into the next one. Offsets and strides stay as they are when an array grows."""
    if isinstance(type, spirv.StructType):
        members = sorted(zip(type.offsets, _members(type), strict=False), key=lambda each: each[0])
        for (start, member), (end, _) in pairwise(members):
            if start + _extent(*member) > end:
                return member[0]
        return next(filter(None, (overlapping(*member) for _, member in members)), None)
    if isinstance(type, spirv.ArrayType | spirv.RuntimeArrayType):
        element = type.element_type
        return element if 0 < type.stride < _extent(element, matrices) else overlapping(element, matrices)
    return None


def _extent(type: Type, matrices: MatrixLayout) -> int:
    """The size without the padding at the end, in which the scalar layout may put the next member."""
    if isinstance(type, spirv.StructType):
        return max(map(int.__add__, type.offsets, starmap(_extent, _members(type))), default=0)
    if isinstance(type, spirv.ArrayType):
        return (type.size - 1) * type.stride + _extent(type.element_type, matrices)
    if isinstance(type, spirv.MatrixType):
        column, row = matrices.steps(type)
        return (type.size - 1) * column + (type.rows - 1) * row + size_of(type.element_type)
    return size_of(type)


def unpadded_size(type: Type) -> int:
    if isinstance(type, spirv.StructType):
        return sum(map(unpadded_size, type.members))
    return (member_count(type) or 0) * unpadded_size(member_type(type)) if is_composite(type) else size_of(type)


def scalar_count(type: Type) -> int:
    if isinstance(type, spirv.StructType):
        return sum(map(scalar_count, type.members))
    return (member_count(type) or 0) * scalar_count(member_type(type)) if is_composite(type) else 1


def scalar_types(type: Type) -> set[Any]:
    if isinstance(type, spirv.StructType):
        return {scalar for member in type.members for scalar in scalar_types(member)}
    return scalar_types(type.element_type) if hasattr(type, "element_type") else {type}


def scalars_in(type: Type, offset: int = 0, matrices: MatrixLayout = _PACKED) -> Iterator[tuple[Type, int]]:
    """Each scalar of a block of push constants, and its offset. A matrix gives one column after another."""
    if isinstance(type, spirv.StructType) and len(type.offsets) == len(type.members):
        for (member, layout), start in zip(_members(type), type.offsets, strict=True):
            yield from scalars_in(member, offset + start, layout)
    elif isinstance(type, (spirv.ArrayType, VectorType)):
        count = type.num_elements if isinstance(type, VectorType) else type.size
        for at in range(count):
            yield from scalars_in(type.element_type, offset + at * (size_of(type, matrices) // count), matrices)
    elif isinstance(type, spirv.MatrixType):
        column_step, row_step = matrices.steps(type)
        for column, row in product(range(type.size), range(type.rows)):
            yield type.element_type, offset + column * column_step + row * row_step
    elif isinstance(type, IntegerType) or type in _FLOAT_CODES:
        yield type, offset
    else:
        raise Error(f"numbers cannot fill push constants of type '{type}'")


def packed(label: str, value: Any, type: Type) -> bytes:
    value = value.item() if getattr(value, "shape", None) == () else value
    try:
        if type in _FLOAT_CODES and isinstance(value, numbers.Real):
            return struct.pack(_FLOAT_CODES[type], value)
        if isinstance(type, IntegerType) and isinstance(value, int) and (type is not I1 or value in (0, 1)):
            return value.to_bytes(size_of(type), "little", signed=type.is_signed or (type.is_signless and value < 0))
    except OverflowError:
        pass
    raise Error(f"{label} has the type '{type}', which cannot hold {value!r}")
