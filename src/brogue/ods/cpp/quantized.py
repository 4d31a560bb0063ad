"""MLIR's quantized types. They exist only in C++ and are kept as text, yet many constraints ask about them."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from brogue.ir.term import Type
from brogue.ir.types import IntegerType, OpaqueType
from brogue.ods.cpp.values import CppClass, Function, Unknown

_STORAGE = r"(?:uniform|any)\s*<\s*(i|si|ui|u)(\d+)\b"
_SIGNEDNESS = {"si": "signed", "ui": "unsigned"}  # `u8` is stored as `i8`
_UNIFORM = r"uniform\s*<[^:<]*(?:<[^>]*>\s*)?:\s*\w+\s*"  # up to the end of the expressed type


def _starting_with(pattern: str) -> CppClass:
    def test(type: Any) -> bool:
        return isinstance(type, OpaqueType) and type.dialect == "quant" and re.match(pattern, type.data) is not None

    return CppClass(test, Type)


def _of_storage(read: Callable[[str, int], Any]) -> Function:
    def method(type: OpaqueType) -> Any:
        found = re.match(_STORAGE, type.data) if type.dialect == "quant" else None
        if found is None:
            raise Unknown(f"the storage type of '{type}'")
        return read(found[1], int(found[2]))

    return method


QUANTIZED_CLASSES = {
    "QuantizedType": _starting_with(r"(uniform|any|calibrated)\b"),
    "AnyQuantizedType": _starting_with(r"any\b"),
    "CalibratedQuantizedType": _starting_with(r"calibrated\b"),
    "UniformQuantizedType": _starting_with(_UNIFORM + ","),
    "UniformQuantizedPerAxisType": _starting_with(_UNIFORM + r":\s*\d"),
    "UniformQuantizedSubChannelType": _starting_with(_UNIFORM + r":\s*\{"),
}
QUANTIZED_METHODS = {
    "getStorageTypeIntegralWidth": _of_storage(lambda _, width: width),
    "isSigned": _of_storage(lambda prefix, _: not prefix.startswith("u")),
    "getStorageType": _of_storage(lambda prefix, width: IntegerType(width, _SIGNEDNESS.get(prefix, "signless"))),
}
