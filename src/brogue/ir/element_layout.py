"""How MLIR lays numbers out in a buffer: little-endian, each in whole bytes, but `i1` eight to a byte."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any, Final, final

from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, float_from_bits
from brogue.ir.floats import FloatFormat
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, INDEX, ComplexType, FloatType, IntegerType, bit_width
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed
from brogue.support.interning import remember

_UNSIGNED_CODES: Final = {1: "B", 2: "H", 4: "I", 8: "Q"}
_FLOAT_CODES: Final = {"f32": "f", "f64": "d"}
_BITS_TO_DIGITS: Final = bytes.maketrans(b"\0\1", b"01")
_DIGITS_TO_BITS: Final = bytes.maketrans(b"01", b"\0\1")

_layouts: Final[dict[Type, ElementLayout]] = {}


@final
class ElementLayout:
    """The storage of one element type. An element is one scalar, or two if it is complex."""

    def __init__(self, type: Type) -> None:
        scalar = type.element_type if isinstance(type, ComplexType) else type
        self.type = type
        self.scalar_type = scalar
        self.parts = 1 if scalar is type else 2
        self.width = bit_width(scalar)
        self.format: FloatFormat | None = scalar.format if isinstance(scalar, FloatType) else None
        self.is_unsigned = isinstance(scalar, IntegerType) and scalar.is_unsigned
        self.is_packed = self.width == 1 and self.parts == 1
        self.scalar_size = (self.width + 7) // 8
        self.size = self.scalar_size * self.parts
        self.mask = (1 << self.width) - 1
        self._code = _UNSIGNED_CODES.get(self.scalar_size, "")

    def buffer_size(self, count: int) -> int:
        return (count + 7) // 8 if self.is_packed else count * self.size

    def pack(self, patterns: Sequence[int]) -> bytes:
        """The buffer for these scalars."""
        if not self.is_packed:
            return self.pack_bytewise(patterns)
        digits = bytes(patterns).translate(_BITS_TO_DIGITS)[::-1]
        return int(digits or b"0", 2).to_bytes(self.buffer_size(len(patterns)), "little")

    def pack_bytewise(self, patterns: Sequence[int]) -> bytes:
        """Like `pack`, with a whole byte for an `i1`."""
        if self._code and len(patterns) > 1:
            return struct.pack(f"<{len(patterns)}{self._code}", *patterns)
        return b"".join([bits.to_bytes(self.scalar_size, "little") for bits in patterns])

    def unpack(self, data: bytes, count: int) -> list[int]:
        """The scalars of the first `count` elements."""
        if not self.is_packed:
            return self.unpack_bytewise(data, count)
        digits = bin(int.from_bytes(data + b"\1", "little")).encode()
        return list(digits[: -count - 1 : -1].translate(_DIGITS_TO_BITS))

    def unpack_bytewise(self, data: bytes, count: int) -> list[int]:
        count *= self.parts
        if self._code and self.width % 8 == 0 and count > 1:
            return list(struct.unpack_from(f"<{count}{self._code}", data))
        return [self._read(data, index) for index in range(count)]

    def _read(self, data: bytes, index: int) -> int:
        start = index * self.scalar_size
        return int.from_bytes(data[start : start + self.scalar_size], "little") & self.mask

    def element(self, data: bytes, index: int) -> Attribute:
        """One element as an attribute; a complex number is an array of two."""
        if self.is_packed:
            return self._attribute(data[index >> 3] >> (index & 7) & 1)
        if self.parts == 1:
            return self._attribute(self._read(data, index))
        return ArrayAttr([self._attribute(self._read(data, 2 * index + part)) for part in range(2)])

    def _attribute(self, bits: int) -> Attribute:
        return IntegerAttr(bits, self.scalar_type) if self.format is None else float_from_bits(bits, self.scalar_type)

    def to_numbers(self, patterns: list[int]) -> list[Any]:
        """Python's numbers for whole elements: `int`, `float`, `complex`, or a pair for a complex integer."""
        format = self.format
        scalars: list[Any]
        if format is None:
            unsigned = self.is_unsigned or self.scalar_type is I1
            scalars = patterns if unsigned else [to_signed(bits, self.width) for bits in patterns]
        elif format.name in _FLOAT_CODES:
            scalars = list(struct.unpack(f"<{len(patterns)}{_FLOAT_CODES[format.name]}", self.pack(patterns)))
        else:
            scalars = [format.to_float(bits) for bits in patterns]
        if self.parts == 1:
            return scalars
        pairs = zip(scalars[0::2], scalars[1::2], strict=True)
        return list(pairs) if format is None else [complex(real, imaginary) for real, imaginary in pairs]

    def to_patterns(self, values: Sequence[object]) -> list[int]:
        """The scalars of elements given as numbers or attributes. An integer that is too wide wraps."""
        if self.parts == 1:
            return [self._pattern(value) for value in values]
        return [self._pattern(part) for value in values for part in self._real_and_imaginary(value)]

    def _real_and_imaginary(self, value: object) -> Sequence[object]:
        if isinstance(value, (int, float, complex)):
            return value.real, value.imag
        parts = value.elements if isinstance(value, ArrayAttr) else value
        if isinstance(parts, (tuple, list)) and len(parts) == 2:
            return parts
        raise Error(f"expected a complex number or a pair for an element of type '{self.type}', but got {value!r}")

    def _pattern(self, value: object) -> int:
        format = self.format
        if format is None:
            if isinstance(value, int):
                return value & self.mask
            if isinstance(value, IntegerAttr) and value.type is self.scalar_type:
                return value.unsigned
            if hasattr(value, "__index__"):
                return int(value) & self.mask
        elif isinstance(value, FloatAttr) and value.type is self.scalar_type:
            return value.bits
        elif isinstance(value, int):
            return format.round(value < 0, abs(value), 0)[0]
        elif hasattr(value, "__float__"):
            return format.from_float(float(value))
        raise Error(f"expected a value of type '{self.scalar_type}', but got {value!r}")


def is_numeric(type: Type) -> bool:
    """Whether elements of this type are stored as numbers. All others are stored as strings."""
    return isinstance(type, (IntegerType, FloatType, ComplexType)) or type is INDEX


def layout_of(type: Type) -> ElementLayout:
    layout = _layouts.get(type)
    if layout is None:
        if not is_numeric(type):
            raise Error(f"expected an integer, index, float or complex element type, but got '{type}'")
        layout = remember(_layouts, type, ElementLayout(type))
    return layout
