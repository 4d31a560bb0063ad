"""The sizes and alignments of types, from a module's `llvm.data_layout` or `dlti.dl_spec`."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from brogue.dialects.llvm.layout_specs import layout_text_at
from brogue.dialects.llvm.types import ArrayType, PointerType, StructType, is_float
from brogue.ir.attributes import StringAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType, VectorType
from brogue.support.diagnostics import Error

_DEFAULTS: Final = "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-p:64:64"
USUAL_LAYOUT: Final = "i64:64-i128:128"
"""LLVM's default layout aligns `i64` to 4 bytes, and most machines to 8. What depends on that is left to LLVM."""


def _number(text: str, what: str, least: int = 0) -> int:
    if not text:
        raise Error(f"{what} component cannot be empty")
    if not (text.isascii() and text.isdigit() and len(text) < 9 and least <= int(text) < 1 << 24):
        raise Error(f"{what} must be a {'non-zero ' if least else ''}24-bit integer")
    return int(text)


def _alignment(text: str, what: str, allow_zero: bool = False) -> int:
    """In bytes."""
    bits = _number(text, f"{what} alignment")
    if bits == 0 and not allow_zero:
        raise Error(f"{what} alignment must be non-zero")
    if bits and (bits % 8 or bits.bit_count() != 1):
        raise Error(f"{what} alignment must be a power of two times the byte width")
    return bits // 8 or 1


def _abi_alignment(parts: list[str], allow_zero: bool = False) -> int:
    abi = _alignment(parts[0], "ABI", allow_zero)
    if len(parts) > 1 and _alignment(parts[1], "preferred") < abi:
        raise Error("preferred alignment cannot be less than the ABI alignment")
    return abi


def _require_form(holds: bool, form: str) -> None:
    if not holds:
        raise Error(f'malformed specification, must be of the form "{form}"')


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


class DataLayout:
    """Sizes and alignments are in bytes. The constructor raises `Error` if `text` is malformed."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.stack_alignment = 0  # 0 if it is not known
        self.is_big_endian = False
        self.program_address_space = 0
        self._alignments: dict[str, dict[int, int]] = {"i": {}, "f": {}, "v": {}}
        self._pointers: dict[int, tuple[int, int, int]] = {}  # width, alignment, index width
        self._aggregate_alignment = 1
        self._structs: dict[Type, tuple[list[int], int, int]] = {}
        for specification in (f"{_DEFAULTS}-{text}" if text else _DEFAULTS).split("-"):
            self._read(specification)

    @staticmethod
    def at(op: Operation, default: str = "") -> DataLayout:
        """The layout that holds in `op`; that of the string `default` if nothing around it states one."""
        try:
            return _shared(layout_text_at(op) or default)
        except Error as error:
            raise op.error(f"invalid data layout descriptor: {error.message}", named=False) from None

    def _read(self, specification: str) -> None:
        if not specification:
            raise Error("empty specification is not allowed")
        letter, rest = specification[0], specification[1:]
        first, *parts = rest.split(":")
        if specification.startswith("ni"):
            _require_form(first == "i" and bool(parts), "ni:<address space>[:<address space>]...")
            if not all(_number(part, "address space") for part in parts):
                raise Error("address space 0 cannot be non-integral")
        elif letter in "ifv":
            _require_form(1 <= len(parts) <= 2, f"{letter}<size>:<abi>[:<pref>]")
            width = _number(first, "size", 1)
            self._alignments[letter][width] = _abi_alignment(parts)
            if self._alignments["i"].get(8, 1) != 1:
                raise Error("i8 must be 8-bit aligned")
        elif letter == "a":
            _require_form(1 <= len(parts) <= 2, "a:<abi>[:<pref>]")
            if first.strip("0"):
                raise Error("size must be zero")
            self._aggregate_alignment = _abi_alignment(parts, allow_zero=True)
        elif letter == "p":
            self._read_pointer(first.lstrip("ue").partition("(")[0], parts)
        elif letter in "eE":
            if rest:
                raise Error("malformed specification, must be just 'e' or 'E'")
            self.is_big_endian = letter == "E"
        else:
            self._read_other(letter, rest)

    def _read_pointer(self, space: str, parts: list[str]) -> None:
        _require_form(2 <= len(parts) <= 4, "p[<n>]:<size>:<abi>[:<pref>[:<idx>]]")
        number = _number(space or "0", "address space")
        width = _number(parts[0], "pointer size", 1)
        self._pointers[number] = width, _abi_alignment(parts[1:]), _number((parts[3:] or parts)[0], "index size", 1)
        if self._pointers[number][2] > width:
            raise Error("index size cannot be larger than the pointer size")

    def _read_other(self, letter: str, rest: str) -> None:
        if letter == "n":
            for width in rest.split(":"):
                _number(width, "size", 1)
        elif letter == "S":
            _require_form(rest != "", "S<size>")
            alignment = _alignment(rest, "stack natural", allow_zero=True)
            self.stack_alignment = alignment if int(rest) else 0
        elif letter == "F":
            _require_form(rest != "", "F<type><abi>")
            if rest[0] not in "in":
                raise Error(f"unknown function pointer alignment type '{rest[0]}'")
            _alignment(rest[1:], "ABI")
        elif letter in "PAG":
            _require_form(rest != "", f"{letter}<address space>")
            space = _number(rest, "address space")
            self.program_address_space = space if letter == "P" else self.program_address_space
        elif letter == "m":
            _require_form(rest.startswith(":") and len(rest) > 1, "m:<mangling>")
            if len(rest) > 2 or rest[1] not in "elomxwa":
                raise Error("unknown mangling mode")
        elif letter != "s":
            raise Error(f"unknown specifier '{letter}'")

    def _pointer(self, type: PointerType) -> tuple[int, int, int]:
        return self._pointers.get(type.address_space) or self._pointers[0]

    def index_width(self, type: PointerType) -> int:
        return self._pointer(type)[2]

    def bit_width(self, type: Type) -> int:
        """Of a number, a pointer or a vector of fixed length."""
        if isinstance(type, PointerType):
            return self._pointer(type)[0]
        if isinstance(type, VectorType) and not type.is_scalable:
            return type.num_elements * self.bit_width(type.element_type)
        if isinstance(type, IntegerType) or is_float(type):
            return getattr(type, "width", 0)
        raise Error(f"'{type}' has no fixed size")

    def size(self, type: Type) -> int:
        """The distance between two elements of an array."""
        if isinstance(type, ArrayType):
            return type.size * self.size(type.element_type)
        size = self._struct(type)[1] if isinstance(type, StructType) else -(-self.bit_width(type) // 8)
        return _round_up(size, self.alignment(type))

    def alignment(self, type: Type) -> int:
        if isinstance(type, ArrayType):
            return self.alignment(type.element_type)
        if isinstance(type, StructType):
            return 1 if type.packed else max(self._struct(type)[2], self._aggregate_alignment)
        if isinstance(type, PointerType):
            return self._pointer(type)[1]
        width = self.bit_width(type)
        if isinstance(type, IntegerType):
            table = self._alignments["i"]
            return table[min((each for each in table if each >= width), default=max(table))]
        natural = 1 << (-(-width // 8) - 1).bit_length()
        return self._alignments["v" if isinstance(type, VectorType) else "f"].get(width, natural)

    def offsets(self, type: StructType) -> list[int]:
        return self._struct(type)[0]

    def _struct(self, type: StructType) -> tuple[list[int], int, int]:
        if type not in self._structs:
            if type.members is None:
                raise Error(f"'{type}' has no fixed size")
            offsets, end, largest = [], 0, 1
            for member in type.members:
                alignment = 1 if type.packed else self.alignment(member)
                offsets.append(_round_up(end, alignment))
                end, largest = offsets[-1] + self.size(member), max(largest, alignment)
            self._structs[type] = offsets, _round_up(end, largest), largest
        return self._structs[type]


_shared: Final = lru_cache(maxsize=16)(DataLayout)


def verify_data_layout(op: Operation, name: str, value: Attribute) -> None:
    if name != "llvm.data_layout":
        return
    if not isinstance(value, StringAttr):
        raise op.error(f"expected '{name}' to be a string attributes")
    try:
        DataLayout(value.value)
    except Error as error:
        raise op.error(f"invalid data layout descriptor: {error.message}") from None
