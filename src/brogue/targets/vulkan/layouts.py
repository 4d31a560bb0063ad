"""The bytes that SPIR-V's types take, and Python's numbers as those."""

from __future__ import annotations

import numbers
import struct
from collections.abc import Iterator
from typing import Any, Final

from brogue.dialects import spirv
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, F64, I1, IntegerType, VectorType
from brogue.support.diagnostics import Error

_FLOAT_CODES: Final[dict[Type, str]] = {F16: "=e", F32: "=f", F64: "=d"}


def size_of(type: Any) -> int:
    """A runtime array counts as empty."""
    if isinstance(type, spirv.StructType):
        sizes = [size_of(member) for member in type.members]
        return max(map(int.__add__, type.offsets, sizes)) if type.offsets else sum(sizes)
    if isinstance(type, spirv.ArrayType):
        return type.size * (type.stride or size_of(type.element_type))
    if isinstance(type, spirv.MatrixType):
        return type.size * size_of(type.column_type)
    if isinstance(type, VectorType):
        return type.num_elements * size_of(type.element_type)
    if isinstance(type, spirv.RuntimeArrayType):
        return 0
    return 4 if type is I1 else getattr(type, "width", 64) // 8


def scalar_types(type: Any) -> set[Any]:
    if isinstance(type, spirv.StructType):
        return {scalar for member in type.members for scalar in scalar_types(member)}
    return scalar_types(type.element_type) if hasattr(type, "element_type") else {type}


def scalars_in(type: Any, offset: int = 0) -> Iterator[tuple[Type, int]]:
    """Each scalar of a block of push constants, and its offset."""
    if isinstance(type, spirv.StructType) and len(type.offsets) == len(type.members):
        for member, start in zip(type.members, type.offsets, strict=True):
            yield from scalars_in(member, offset + start)
    elif isinstance(type, (spirv.ArrayType, VectorType)):
        count = type.num_elements if isinstance(type, VectorType) else type.size
        for at in range(count):
            yield from scalars_in(type.element_type, offset + at * (size_of(type) // count))
    elif isinstance(type, IntegerType) or type in _FLOAT_CODES:
        yield type, offset
    else:
        raise Error(f"numbers cannot fill push constants of type '{type}'")


def packed(label: str, value: Any, type: Any) -> bytes:
    value = value.item() if getattr(value, "shape", None) == () else value
    try:
        if type in _FLOAT_CODES and isinstance(value, numbers.Real):
            return struct.pack(_FLOAT_CODES[type], value)
        if isinstance(type, IntegerType) and isinstance(value, int) and (type is not I1 or value in (0, 1)):
            return value.to_bytes(size_of(type), "little", signed=type.is_signed or (type.is_signless and value < 0))
    except OverflowError:
        pass
    raise Error(f"{label} has the type '{type}', which cannot hold {value!r}")
