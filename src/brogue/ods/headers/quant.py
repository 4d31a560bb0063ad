"""QuantTypes.h. The dialect is imported only to make one of its types."""

from __future__ import annotations

from importlib import import_module
from operator import attrgetter
from typing import Any

from brogue.cpp.limits import allocate
from brogue.cpp.tables import Header
from brogue.ir.term import Type
from brogue.ods.headers.shaped_types import element_type, is_shaped

HEADER = Header()


def _quantized(name: str) -> dict[str, Any]:
    return {
        "storage": Type,
        "test": lambda type: _is_quantized(type) and any(cls.__name__ == name for cls in type.__class__.__mro__),
    }


def _quant(name: str) -> Any:
    return getattr(import_module("brogue.dialects.quant"), name)


def _is_quantized(type: Any) -> bool:
    return getattr(type, "dialect_name", "") == "quant"


def _seen_as(type: Any, part: str) -> Any:
    """The type with a part of its quantized element in that element's place."""
    if not _is_quantized(element_type(type)):
        return None
    element = getattr(element_type(type), part)
    return type.clone(None, element) if is_shaped(type) else element


def _stored(flags: int, low: int, high: int) -> dict[str, Any]:
    return {"is_signed": bool(flags & 1), "storage_type_min": low, "storage_type_max": high}


HEADER.cls("mlir::quant::QuantizedType", "Type", **_quantized("QuantizedType"), members={
    "Type getStorageType()": lambda type: getattr(type, "storage_type", None),
    "Type getExpressedType()": attrgetter("expressed_type"),
    "bool isSigned()": lambda type: getattr(type, "is_signed", False),
    "unsigned getFlags()": lambda type: int(getattr(type, "is_signed", False)),
    "int64_t getStorageTypeMin()": attrgetter("storage_type_min"),
    "int64_t getStorageTypeMax()": attrgetter("storage_type_max"),
    "unsigned getStorageTypeIntegralWidth()": lambda type: type.storage_type.width,
    "bool hasStorageTypeBounds()":
        lambda type: (
            (type.storage_type_min, type.storage_type_max)
            != _quant("storage").full_range(type.storage_type.width, type.is_signed)
        ),
    "bool isCompatibleExpressedType(Type)": lambda type, other: element_type(other) is type.expressed_type,
    "static QuantizedType getQuantizedElementType(Type)":
        lambda type: element_type(type) if _is_quantized(element_type(type)) else None,
    "static Type castToStorageType(Type)": lambda type: _seen_as(type, "storage_type"),
    "static Type castToExpressedType(Type)": lambda type: _seen_as(type, "expressed_type"),
    "static unsigned MaxStorageBits": 32,
    "static int64_t getDefaultMinimumForInteger(bool, unsigned)": lambda is_signed, width: -(is_signed << width - 1),
    "static int64_t getDefaultMaximumForInteger(bool, unsigned)":
        lambda is_signed, width: (1 << allocate(width) - is_signed) - 1,
})  # fmt: skip
HEADER.cls("mlir::quant::UniformQuantizedType", "QuantizedType", **_quantized("UniformQuantizedType"), members={
    "static UniformQuantizedType get(unsigned, Type, Type, double, int64_t, int64_t, int64_t)":
        lambda flags, *given: _quant("UniformQuantizedType")(*given[:4], **_stored(flags, *given[4:])),
    "double getScale()": attrgetter("scale"),
    "int64_t getZeroPoint()": attrgetter("zero_point"),
})  # fmt: skip
HEADER.cls("mlir::quant::UniformQuantizedPerAxisType", "QuantizedType", **_quantized("UniformQuantizedPerAxisType"),
           members={
    "static UniformQuantizedPerAxisType get(unsigned, Type, Type, ArrayRef<double>, ArrayRef<int64_t>, int32_t, "
    "int64_t, int64_t)":
        lambda flags, *given: _quant("UniformQuantizedPerAxisType")(*given[:5], **_stored(flags, *given[5:])),
    "ArrayRef<double> getScales()": attrgetter("scales"),
    "ArrayRef<int64_t> getZeroPoints()": attrgetter("zero_points"),
    "int32_t getQuantizedDimension()": attrgetter("quantized_dimension"),
})  # fmt: skip
_BY_BLOCK = "UniformQuantizedSubChannelType"
HEADER.cls(f"mlir::quant::{_BY_BLOCK}", "QuantizedType", **_quantized(_BY_BLOCK), members={
    "DenseElementsAttr getScales()": attrgetter("scales"),
    "DenseElementsAttr getZeroPoints()": attrgetter("zero_points"),
    "ArrayRef<int32_t> getQuantizedDimensions()": attrgetter("quantized_dimensions"),
    "ArrayRef<int64_t> getBlockSizes()": attrgetter("block_sizes"),
})  # fmt: skip
HEADER.cls("mlir::quant::CalibratedQuantizedType", "QuantizedType", **_quantized("CalibratedQuantizedType"), members={
    "double getMin()": attrgetter("min"),
    "double getMax()": attrgetter("max"),
})  # fmt: skip
HEADER.cls("mlir::quant::AnyQuantizedType", "QuantizedType", **_quantized("AnyQuantizedType"))
HEADER.functions("mlir::quant::QuantizationFlags", {"static unsigned Signed": 1})
