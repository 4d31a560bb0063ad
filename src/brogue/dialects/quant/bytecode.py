"""The quantized types in MLIR's bytecode, which has an encoding for each."""

from __future__ import annotations

from typing import Any, Final

from brogue.bytecode.term_reader import TermReader
from brogue.bytecode.term_writer import TermWriter
from brogue.dialects.quant import types
from brogue.ir.floats import DOUBLE
from brogue.ir.term import Type
from brogue.support.diagnostics import Error

_RANGE: Final = "storage_type_min:int storage_type_max:int"
_TYPES: Final = "is_signed:flags storage_type:type expressed_type:type"

# By code: the class, and its fields in their order, each with its encoding. A `*` marks a list.
_LAYOUTS: Final[dict[int, tuple[Any, str]]] = {
    1: (types.AnyQuantizedType, f"is_signed:flags storage_type:type {_RANGE}"),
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


def _fields(code: int) -> list[list[str]]:
    return [field.split(":") for field in _LAYOUTS[code][1].split()]


def _read(r: TermReader, encoding: str) -> object:
    match encoding:
        case "flags" | "count":
            return r.varint()
        case "int":
            return r.signed()
        case "double":
            return DOUBLE.to_float(r.bits(64))
        case "type":
            return r.type()
        case "attribute":
            return r.attribute()
    return [_read(r, encoding.removeprefix("*")) for _ in range(r.count())]


def _write(w: TermWriter, encoding: str, value: Any) -> None:
    match encoding:
        case "flags" | "count":
            w.out.varint(int(value))
        case "int":
            w.out.signed(value)
        case "double":
            w.out.bits(DOUBLE.from_float(value), 64)
        case "type":
            w.type(value)
        case "attribute":
            w.attribute(value)
        case _:
            w.out.varint(len(value))
            for each in value:
                _write(w, encoding.removeprefix("*"), each)


def decode_type(r: TermReader) -> Type:
    code = r.varint()
    if code not in _LAYOUTS:
        raise Error(f"unknown quant type code: {code}")
    decoded: Type = _LAYOUTS[code][0](**{field: _read(r, encoding) for field, encoding in _fields(code)})
    return decoded


def encode_type(w: TermWriter, quantized: Type) -> bool:
    is_bare = isinstance(quantized, types.AnyQuantizedType) and quantized.expressed_type is None
    code = 1 if is_bare else _CODES[type(quantized)]
    w.out.varint(code)
    for field, encoding in _fields(code):
        _write(w, encoding, getattr(quantized, field))
    return True
