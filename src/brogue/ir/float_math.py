"""Exact IEEE arithmetic on the bit patterns of any float format, as LLVM folds constants.

A NaN operand gives the first NaN, quieted; an invalid operation gives the positive quiet NaN.
Tests of a value, constants and conversion between formats are methods of `FloatFormat`.
"""

from __future__ import annotations

import math
from typing import Final

from brogue.ir.floats import (
    DOUBLE,
    DOWNWARD,
    INEXACT,
    INVALID,
    NEAREST_EVEN,
    OK,
    SINGLE,
    TOWARD_ZERO,
    FloatFormat,
    shift_rounding,
)

LESS: Final = -1
EQUAL: Final = 0
GREATER: Final = 1
UNORDERED: Final = 2


def _is_native(format: FloatFormat, mode: int) -> bool:
    """Whether Python's floats give the result. A double has enough bits for rounding it to f32 to be harmless."""
    return mode == NEAREST_EVEN and (format is SINGLE or format is DOUBLE)


def is_signaling(format: FloatFormat, a: int) -> bool:
    return format.quiet_bit != 0 and format.is_nan(a) and a & format.quiet_bit == 0


def quiet(format: FloatFormat, a: int) -> int:
    """The quiet form of a NaN."""
    return format.canonical(a | format.quiet_bit)


def _either_nan(format: FloatFormat, a: int, b: int) -> bool:
    return format.is_nan(a) or format.is_nan(b)


def _first_nan(format: FloatFormat, a: int, b: int) -> int:
    return quiet(format, a if format.is_nan(a) else b)


def negate(format: FloatFormat, a: int) -> int:
    if not format.sign_bit:
        return format.nan()
    if not format.has_negative_zero and a & format.magnitude_mask == 0:
        return a  # zero and NaN differ only in the sign bit
    return a ^ format.sign_bit


def absolute(format: FloatFormat, a: int) -> int:
    return negate(format, a) if format.is_negative(a) else a


def copysign(format: FloatFormat, a: int, b: int) -> int:
    return a if format.is_negative(a) == format.is_negative(b) else negate(format, a)


def _sum(
    format: FloatFormat, a_negative: bool, a: tuple[int, int], b_negative: bool, b: tuple[int, int], mode: int
) -> int:
    """The rounded sum of two numbers, each a significand and an exponent."""
    exponent = min(a[1], b[1])
    total = ((-a[0] if a_negative else a[0]) << (a[1] - exponent)) + (
        (-b[0] if b_negative else b[0]) << (b[1] - exponent)
    )
    if total == 0:
        return format.zero(a_negative if a_negative == b_negative else mode == DOWNWARD)
    return format.round(total < 0, abs(total), exponent, mode)[0]


def _add(format: FloatFormat, a: int, b: int, subtracting: bool, mode: int) -> int:
    if _is_native(format, mode):
        result = format.to_float(a) + (-format.to_float(b) if subtracting else format.to_float(b))
        if not math.isnan(result):
            return format.from_float(result)
    if _either_nan(format, a, b):
        return _first_nan(format, a, b)
    a_negative = format.is_negative(a)
    b_negative = format.is_negative(b) != subtracting
    if format.is_inf(b):
        return format.nan() if format.is_inf(a) and a_negative != b_negative else format.inf(b_negative)
    if format.is_inf(a):
        return a
    return _sum(format, a_negative, format.split(a), b_negative, format.split(b), mode)


def add(format: FloatFormat, a: int, b: int, mode: int = NEAREST_EVEN) -> int:
    return _add(format, a, b, False, mode)


def subtract(format: FloatFormat, a: int, b: int, mode: int = NEAREST_EVEN) -> int:
    return _add(format, a, b, True, mode)


def _product(format: FloatFormat, a: int, b: int) -> tuple[int, int]:
    a_significand, a_exponent = format.split(a)
    b_significand, b_exponent = format.split(b)
    return a_significand * b_significand, a_exponent + b_exponent


def multiply(format: FloatFormat, a: int, b: int, mode: int = NEAREST_EVEN) -> int:
    if _is_native(format, mode):
        result = format.to_float(a) * format.to_float(b)
        if not math.isnan(result):
            return format.from_float(result)
    if _either_nan(format, a, b):
        return _first_nan(format, a, b)
    negative = format.is_negative(a ^ b)
    if format.is_inf(a) or format.is_inf(b):
        return format.nan() if format.is_zero(a) or format.is_zero(b) else format.inf(negative)
    significand, exponent = _product(format, a, b)
    return format.round(negative, significand, exponent, mode)[0]


def divide(format: FloatFormat, a: int, b: int, mode: int = NEAREST_EVEN) -> int:
    """In a format without NaN, `0 / 0` raises `Error`."""
    if _is_native(format, mode) and not format.is_zero(b):
        result = format.to_float(a) / format.to_float(b)
        if not math.isnan(result):
            return format.from_float(result)
    if _either_nan(format, a, b):
        return _first_nan(format, a, b)
    negative = format.is_negative(a ^ b)
    if format.is_inf(b):
        return format.nan() if format.is_inf(a) else format.zero(negative)
    if format.is_inf(a) or format.is_zero(b):
        return format.nan() if format.is_zero(a) else format.inf(negative)
    a_significand, a_exponent = format.split(a)
    b_significand, b_exponent = format.split(b)
    return format.round_ratio(negative, a_significand, b_significand, a_exponent - b_exponent, mode)[0]


def remainder(format: FloatFormat, a: int, b: int) -> int:
    """C's `fmod`, which has the sign of `a`. In a format without NaN, a zero `b` raises `Error`."""
    if _either_nan(format, a, b):
        return _first_nan(format, a, b)
    if format.is_inf(a) or format.is_zero(b):
        return format.nan()
    if format.is_inf(b):
        return a
    a_significand, a_exponent = format.split(a)
    b_significand, b_exponent = format.split(b)
    exponent = min(a_exponent, b_exponent)
    rest = (a_significand << (a_exponent - exponent)) % (b_significand << (b_exponent - exponent))
    return format.round(format.is_negative(a), rest, exponent)[0]


def fma(format: FloatFormat, a: int, b: int, c: int, mode: int = NEAREST_EVEN) -> int:
    """`a * b + c`, rounded once."""
    if not format.is_finite(a) or not format.is_finite(b):
        return add(format, multiply(format, a, b), c)
    if not format.is_finite(c):
        return quiet(format, c) if format.is_nan(c) else c
    return _sum(format, format.is_negative(a ^ b), _product(format, a, b), format.is_negative(c), format.split(c), mode)


def _order(format: FloatFormat, a: int) -> int:
    """An integer that grows with the value, and is less for -0 than for 0."""
    magnitude = format.canonical(a) & format.magnitude_mask
    return -magnitude - 1 if format.is_negative(a) else magnitude


def compare(format: FloatFormat, a: int, b: int) -> int:
    """`LESS`, `EQUAL`, `GREATER` or `UNORDERED`."""
    if _either_nan(format, a, b):
        return UNORDERED
    difference = _order(format, a) - _order(format, b)
    if difference == 0 or (format.is_zero(a) and format.is_zero(b)):
        return EQUAL
    return LESS if difference < 0 else GREATER


def minimum(format: FloatFormat, a: int, b: int) -> int:
    """NaN if either is; -0 is less than 0."""
    if _either_nan(format, a, b):
        return _first_nan(format, a, b)
    return b if _order(format, b) < _order(format, a) else a


def maximum(format: FloatFormat, a: int, b: int) -> int:
    if _either_nan(format, a, b):
        return _first_nan(format, a, b)
    return b if _order(format, b) > _order(format, a) else a


def _prefer_number(format: FloatFormat, a: int, b: int) -> int:
    if is_signaling(format, a) or is_signaling(format, b):
        return quiet(format, a if is_signaling(format, a) else b)
    return b if format.is_nan(a) else a


def minnum(format: FloatFormat, a: int, b: int) -> int:
    """Like `minimum`, but a quiet NaN gives way to the other operand."""
    return _prefer_number(format, a, b) if _either_nan(format, a, b) else minimum(format, a, b)


def maxnum(format: FloatFormat, a: int, b: int) -> int:
    return _prefer_number(format, a, b) if _either_nan(format, a, b) else maximum(format, a, b)


def round_to_integral(format: FloatFormat, a: int, mode: int = NEAREST_EVEN) -> int:
    if not format.is_finite(a):
        return quiet(format, a) if format.is_nan(a) else a
    significand, exponent = format.split(a)
    if exponent >= 0:
        return a
    negative = format.is_negative(a)
    return format.round(negative, shift_rounding(significand, -exponent, negative, mode)[0], 0)[0]


def from_integer(format: FloatFormat, value: int, mode: int = NEAREST_EVEN) -> tuple[int, int]:
    """The bits and a status."""
    return format.round(value < 0, abs(value), 0, mode)


def to_integer(format: FloatFormat, a: int, width: int, signed: bool, mode: int = TOWARD_ZERO) -> tuple[int, int]:
    """The integer and a status. With `INVALID`, it is the nearest one in range, or 0 for NaN."""
    if format.is_nan(a):
        return 0, INVALID
    negative = format.is_negative(a)
    least = -((1 << width) >> 1) if signed else 0
    most = least + (1 << width) - 1
    if not format.is_inf(a):
        significand, exponent = format.split(a)
        magnitude, inexact = shift_rounding(significand, -exponent, negative, mode)
        value = -magnitude if negative else magnitude
        if least <= value <= most:
            return value, INEXACT if inexact else OK
    return least if negative else most, INVALID
