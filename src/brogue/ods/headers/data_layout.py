"""DataLayoutInterfaces.h, for the builtin types. A `DataLayout` is a dictionary of the entries that hold at an op."""

from __future__ import annotations

from importlib import import_module
from math import prod
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.tables import Header
from brogue.cpp.types import Layout, same
from brogue.ir.core import Operation
from brogue.ir.types import INDEX, ComplexType, FloatType, IntegerType, VectorType

HEADER = Header()
Entries = dict[Any, Any]
_ABI, _PREFERRED = 0, -1  # places in an entry's alignments
_NAMED = {
    "Endianness": "endianness",
    "ManglingMode": "mangling_mode",
    **{f"{each}MemorySpace": f"{each.lower()}_memory_space" for each in ("Default", "Alloca", "Program", "Global")},
}


def _entries_at(op: Operation | None) -> Entries:
    entries: Entries = import_module("brogue.dialects.dlti.layouts").layout_at(op)
    return entries


def _power_of_two(number: int) -> int:
    return 1 << max(number - 1, 0).bit_length()


def _plain(entries: Entries, type: Any) -> Any:
    """An `index` is laid out like an integer."""
    return IntegerType(entries[INDEX].value if INDEX in entries else 64) if type is INDEX else type


def _bits(entries: Entries, type: Any) -> int:
    type = _plain(entries, type)
    if isinstance(type, IntegerType | FloatType):
        return type.width
    if isinstance(type, ComplexType):
        part, step = _bits(entries, type.element_type), 8 * _alignment(entries, type.element_type, _PREFERRED)
        return part + part + -part % step
    if isinstance(type, VectorType) and type.shape and not type.is_scalable:
        return prod(type.shape[:-1]) * _power_of_two(type.shape[-1]) * 8 * _bytes(entries, type.element_type)
    raise Unknown("DataLayout", f"the layout of '{type}' is not known")


def _bytes(entries: Entries, type: Any) -> int:
    return (_bits(entries, type) + 7) // 8


def _alignment(entries: Entries, type: Any, which: int) -> int:
    type = _plain(entries, type)
    if isinstance(type, ComplexType):
        return _alignment(entries, type.element_type, which)
    stated = entries.get(type) if isinstance(type, FloatType) else None
    if isinstance(type, IntegerType):
        by_width = {key.width: value for key, value in entries.items() if isinstance(key, IntegerType)}
        wide_enough = [width for width in by_width if width >= type.width]
        stated = by_width.get(min(wide_enough, default=max(by_width, default=0)))
        if stated is None and which == _ABI and type.width >= 64:
            return 4
    if stated is None:
        return _power_of_two(_bytes(entries, type))
    return int(list(stated.bit_patterns())[which]) // 8


HEADER.cls("mlir::LayoutSize", layout=Layout(int), members={
    "operator uint64_t()": same,
    "uint64_t getFixedValue|getKnownMinValue()": same,
    "bool isScalable()": lambda _: False,
})  # fmt: skip
HEADER.cls("mlir::DataLayout", layout=Layout(dict), members={
    "explicit new(OpState)": _entries_at,
    "static DataLayout closest(Operation *)": _entries_at,
    "LayoutSize getTypeSize(Type)": _bytes,
    "LayoutSize getTypeSizeInBits(Type)": _bits,
    "uint64_t getTypeABIAlignment(Type)": lambda entries, type: _alignment(entries, type, _ABI),
    "uint64_t getTypePreferredAlignment(Type)": lambda entries, type: _alignment(entries, type, _PREFERRED),
    "uint64_t getStackAlignment()": lambda entries: getattr(entries.get("dlti.stack_alignment"), "value", 0),
    **{
        f"Attribute get{name}()": lambda entries, key=key: entries.get(f"dlti.{key}") for name, key in _NAMED.items()
    },
})  # fmt: skip
