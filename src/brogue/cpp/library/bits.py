"""bit.h, <bit>, the compiler's functions on bits, and the masks and the saturating arithmetic of MathExtras.h."""

from __future__ import annotations

import struct
from typing import Any

from brogue.cpp.tables import Header
from brogue.cpp.types import Integer

HEADER = Header()


def _is_mask(number: int) -> bool:
    return number != 0 and number & number + 1 == 0


def _low_ones(count: int, type: Integer) -> int:
    return (1 << min(count, type.width)) - 1


def _rotated(number: int, count: int, type: Integer) -> int:
    count %= type.width
    return type.wrap(number << count | number >> type.width - count)


def _bit_cast(value: Any, target: Any, source: Any) -> Any:
    def code(type: Any) -> str:
        if not isinstance(type, Integer):
            return {"float": "f", "double": "d"}[type.name]
        return {8: "bB", 16: "hH", 32: "iI", 64: "qQ"}[type.width][not type.is_signed]

    return struct.unpack(code(target), struct.pack(code(source), value))[0]


for _namespace in ("llvm", "std"):
    HEADER.functions(_namespace, {
        "<T, U> T bit_cast(U, @type<T>, @type<U>)": _bit_cast,
        "<T> T byteswap(T, @type<T>)": lambda number, type: type.wrap(
            int.from_bytes(number.to_bytes(type.width // 8, "little", signed=type.is_signed))
        ),
        "<T> int countr_one(T)": lambda number: (number ^ number + 1).bit_length() - 1,
        "<T> int countl_one(T, @type<T>)": lambda number, type: type.width - (type.high - number).bit_length(),
        "<T> T rotl(T, int, @type<T>)": _rotated,
        "<T> T rotr(T, int, @type<T>)": lambda number, count, type: _rotated(number, -count, type),
    })  # fmt: skip
HEADER.alias("std::has_single_bit", "llvm::has_single_bit")
HEADER.alias("std::popcount", "llvm::popcount")
HEADER.alias("std::bit_width", "llvm::bit_width")
HEADER.alias("std::bit_ceil", "llvm::bit_ceil")
HEADER.alias("std::countr_zero", "llvm::countr_zero")
HEADER.alias("std::countl_zero", "llvm::countl_zero")
HEADER.functions("llvm", {
    "<T> T maskLeadingZeros(unsigned, @type<T>)": lambda count, type: _low_ones(type.width - count, type),
    "<T> T maskLeadingOnes(unsigned, @type<T>)": lambda count, type: type.high - _low_ones(type.width - count, type),
    "<T> T maskTrailingZeros(unsigned, @type<T>)": lambda count, type: type.high - _low_ones(count, type),
    "<T> T reverseBits(T, @type<T>)": lambda number, type: int(f"{number:0{type.width}b}"[::-1], 2),
    "uint32_t Hi_32(uint64_t)": lambda number: number >> 32,
    "uint32_t Lo_32(uint64_t)": lambda number: number & 0xFFFFFFFF,
    "uint64_t Make_64(uint32_t, uint32_t)": lambda high, low: high << 32 | low,
    "bool isMask_32|isMask_64(uint64_t)": _is_mask,
    "bool isShiftedMask_32|isShiftedMask_64(uint64_t)": lambda number: number != 0 and _is_mask(number | number - 1),
    "uint64_t MinAlign(uint64_t, uint64_t)": lambda a, b: (a | b) & -(a | b),
    "uint64_t divideNearest(uint64_t, uint64_t)": lambda a, b: (a + b // 2) // b,
    "<T> T AbsoluteDifference(T, T)": lambda a, b: abs(a - b),
    "<T> T SaturatingAdd(T, T, @type<T>)": lambda a, b, type: min(a + b, type.high),
    "<T> T SaturatingMultiply(T, T, @type<T>)": lambda a, b, type: min(a * b, type.high),
})  # fmt: skip
for _suffix, _width in (("", 32), ("l", 64), ("ll", 64)):
    HEADER.functions("", {
        f"int __builtin_popcount{_suffix}(uint{_width}_t)": int.bit_count,
        f"int __builtin_ctz{_suffix}(uint{_width}_t)": lambda number: (number & -number).bit_length() - 1,
        f"int __builtin_clz{_suffix}(uint{_width}_t)": lambda number, width=_width: width - number.bit_length(),
    })  # fmt: skip
