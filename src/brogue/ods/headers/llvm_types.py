"""LLVMTypes.h. The llvm dialect is built in, and many dialects' constraints are written with these helpers of its."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.tables import Header
from brogue.ir import types
from brogue.ir.term import Type
from brogue.ir.types import (
    FloatType,
    VectorType,
)
from brogue.ods.headers.types import is_signless

HEADER = Header()


def _llvm_mnemonic(type: Type) -> str:
    return str(getattr(type, "mnemonic", "")) if getattr(type, "dialect_name", "") == "llvm" else ""


def _is_llvm_float(type: Type) -> bool:
    return (
        type.name in ("bf16", "f16", "f32", "f64", "f80", "f128")
        if isinstance(type, FloatType)
        else _llvm_mnemonic(type) == "ppc_fp128"
    )


def _is_llvm_outer(type: Type) -> bool:
    if isinstance(type, types.OpaqueType):
        raise Unknown(f"'{type}'")
    return (
        _is_llvm_float(type)
        or is_signless(type)
        or _llvm_mnemonic(type) != ""
        or (isinstance(type, VectorType) and type.rank == 1)
    )


def _is_llvm_type(type: Any) -> bool:
    return _is_llvm_outer(type) and all(_is_llvm_type(part) for part in type.children() if isinstance(part, Type))


def _is_llvm_loadable(type: Type) -> bool:
    if _llvm_mnemonic(type) == "target":
        raise Unknown("supportsMemOps")
    return _is_llvm_outer(type) and _llvm_mnemonic(type) not in ("void", "func", "label", "metadata", "token")


HEADER.functions("mlir::LLVM", {
    "bool isCompatibleType(Type)": _is_llvm_type,
    "bool isCompatibleOuterType(Type)": _is_llvm_outer,
    "bool isCompatibleFloatingPointType(Type)": _is_llvm_float,
    "bool isCompatibleVectorType(Type)": lambda type: (
        isinstance(type, VectorType)
        and type.rank == 1
        and _is_llvm_outer(type.element_type)
        and _llvm_mnemonic(type.element_type) in ("", "ptr")
    ),
    "bool isLoadableType(Type)": _is_llvm_loadable,
    "bool isScalableVectorType(Type)": attrgetter("is_scalable"),
    "Type getVectorElementType(Type)": attrgetter("element_type"),
    "std::pair<int64_t, bool> getVectorNumElements(Type)": lambda type: [type.num_elements, type.is_scalable],
})  # fmt: skip
