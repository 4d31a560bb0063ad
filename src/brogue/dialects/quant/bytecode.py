"""The quantized types in MLIR's bytecode, which has an encoding for each."""

from __future__ import annotations

from typing import Any, Final

from brogue.bytecode.term_reader import TermReader
from brogue.bytecode.term_writer import TermWriter
from brogue.dialects.quant import types
from brogue.dialects.term_layouts import Layouts
from brogue.ir.term import Type

_RANGE: Final = "storage_type_min:int storage_type_max:int"
_TYPES: Final = "is_signed:count storage_type:type expressed_type:type"

_LAYOUTS: Final[dict[int, tuple[Any, str]]] = {
    1: (types.AnyQuantizedType, f"is_signed:count storage_type:type {_RANGE}"),
    2: (types.AnyQuantizedType, f"{_TYPES} {_RANGE}"),
    3: (types.CalibratedQuantizedType, "expressed_type:type min:double max:double"),
    4: (types.UniformQuantizedType, f"{_TYPES} scale:double zero_point:int {_RANGE}"),
    5: (
        types.UniformQuantizedPerAxisType,
        f"{_TYPES} quantized_dimension:count {_RANGE} scales:*double zero_points:*int",
    ),
    6: (
        types.UniformQuantizedSubChannelType,
        f"{_TYPES} {_RANGE} quantized_dimensions:*int block_sizes:*int scales:attribute zero_points:attribute",
    ),
}
_CODES: Final = {cls: code for code, (cls, _) in _LAYOUTS.items()}
_TABLE: Final = Layouts("quant type", _LAYOUTS)


def decode_type(r: TermReader) -> Type:
    decoded: Type = _TABLE.read(r)
    return decoded


def encode_type(w: TermWriter, quantized: Type) -> bool:
    is_bare = isinstance(quantized, types.AnyQuantizedType) and quantized.expressed_type is None
    _TABLE.write(w, 1 if is_bare else _CODES[type(quantized)], quantized)
    return True
