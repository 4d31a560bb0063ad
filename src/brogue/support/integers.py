"""Integers of any size: two's complement, and decimal text past Python's limit on digits."""

from __future__ import annotations

from typing import Final

_SAFE_DIGITS: Final = 600  # the lowest that `sys.set_int_max_str_digits` allows is 640
_SAFE_BITS: Final = 1990


def to_unsigned(value: int, width: int) -> int:
    return value & ((1 << width) - 1)


def to_signed(value: int, width: int) -> int:
    if width == 0:
        return 0
    if width >= 32 and -0x80000000 <= value <= 0x7FFFFFFF:  # spares compiled code a big integer
        return value
    half = 1 << (width - 1)
    return value if -half <= value < half else ((value + half) & (half + half - 1)) - half


def parse_decimal(digits: str) -> int:
    if len(digits) <= _SAFE_DIGITS:
        return int(digits)
    low = len(digits) // 2
    scale: int = 10**low
    return parse_decimal(digits[:-low]) * scale + parse_decimal(digits[-low:])


def format_decimal(value: int) -> str:
    if value.bit_length() <= _SAFE_BITS:
        return str(value)
    if value < 0:
        return "-" + format_decimal(-value)
    low = value.bit_length() * 3 // 20
    scale: int = 10**low
    high, rest = divmod(value, scale)
    return format_decimal(high) + format_decimal(rest).zfill(low)
