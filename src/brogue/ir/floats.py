"""MLIR's floating-point formats. A value is its bit pattern, an `int`, so nothing is ever lost."""

from __future__ import annotations

import math
from struct import Struct
from typing import Final, final

from brogue.support.diagnostics import Error

# Rounding modes, numbered as `arith` numbers them.
NEAREST_EVEN: Final = 0
DOWNWARD: Final = 1
UPWARD: Final = 2
TOWARD_ZERO: Final = 3
NEAREST_AWAY: Final = 4

# The flags of a status.
OK: Final = 0
INVALID: Final = 1
OVERFLOW: Final = 4
UNDERFLOW: Final = 8
INEXACT: Final = 16

# Which patterns a format gives up for values that are not finite.
_IEEE: Final = 0
_NAN_IS_ALL_ONES: Final = 1
_NAN_IS_MINUS_ZERO: Final = 2
_ALL_FINITE: Final = 3

_SHORT_DIGITS: Final = 6
_MOST_PADDING: Final = 3
_TABLED: Final = 80
_FIVES: Final[list[int]] = [5**power for power in range(_TABLED)]
_TENS: Final[list[int]] = [10**power for power in range(_TABLED)]
_EXACT_TENS: Final[list[float]] = [float(power) for power in _TENS[:23]]
_SHORT_EXPONENTS: Final = [f"0e{power:+03}" for power in range(-22, 23)]
_FLOAT32_LIMIT: Final = 3.4e38
_LEAST_NORMAL_DOUBLE: Final = 2.2250738585072014e-308
_LONGEST_WIDE: Final = 600  # digits; Python's `int` may refuse more

_pack_float32: Final = Struct("<f").pack
_pack_float64: Final = Struct("<d").pack
_unpack_uint32: Final = Struct("<I").unpack
_unpack_uint64: Final = Struct("<Q").unpack
_pack_uint32: Final = Struct("<I").pack
_pack_uint64: Final = Struct("<Q").pack
_unpack_float32: Final = Struct("<f").unpack
_unpack_float64: Final = Struct("<d").unpack


def shift_rounding(magnitude: int, places: int, negative: bool, mode: int) -> tuple[int, bool]:
    """`magnitude / 2**places` rounded to an integer, and whether that lost anything."""
    if places <= 0:
        return magnitude << -places, False
    kept = magnitude >> places
    lost = magnitude - (kept << places)
    if lost == 0:
        return kept, False
    if mode == NEAREST_EVEN or mode == NEAREST_AWAY:
        half = 1 << (places - 1)
        away = lost > half or (lost == half and (mode == NEAREST_AWAY or kept & 1 == 1))
    else:
        away = mode == (DOWNWARD if negative else UPWARD)
    return kept + 1 if away else kept, True


@final
class FloatFormat:
    """The layout of one float type. `precision` counts the leading bit of the significand."""

    def __init__(self, name: str, width: int, precision: int, min_exponent: int, specials: int = _IEEE) -> None:
        self.name = name
        self.width = width
        self.precision = precision
        self.min_exponent = min_exponent
        self.has_infinity = specials == _IEEE
        self.has_nan = specials != _ALL_FINITE
        self.has_zero = precision > 1  # f8E8M0FNU is an exponent alone: no zero, and no sign
        self.has_negative_zero = self.has_zero and specials != _NAN_IS_MINUS_ZERO
        self.sign_bit = 1 << (width - 1) if self.has_zero else 0
        self.magnitude_mask = (1 << width) - 1 - self.sign_bit
        self.quiet_bit = 1 << (precision - 2) if self.has_infinity else 0
        self._specials = specials
        self._leading_bit = 1 << (precision - 1)
        self._stores_leading_bit = width == 80
        self._field_shift = precision if self._stores_leading_bit else precision - 1
        self._least_exponent = min_exponent - precision + 1  # of the last bit of the smallest value
        self._digits = 2 + precision * 59 // 196  # enough to tell any two values apart
        self._native_width = width if name in ("f32", "f64") else 0
        self._top_field = self.magnitude_mask >> self._field_shift
        # The largest finite value, counted in steps from zero.
        if specials == _IEEE:
            self._last_step = self._top_field * self._leading_bit - 1
        else:
            self._last_step = self.magnitude_mask - (1 if specials == _NAN_IS_ALL_ONES else 0)
        self._largest = self._from_step(self._last_step)

    def __repr__(self) -> str:
        return f"FloatFormat({self.name})"

    def is_negative(self, bits: int) -> bool:
        return bits & self.sign_bit != 0

    def is_zero(self, bits: int) -> bool:
        return bits & self.magnitude_mask == 0 if self.has_negative_zero else bits == 0 and self.has_zero

    def is_finite(self, bits: int) -> bool:
        if self._specials == _NAN_IS_MINUS_ZERO:
            return bits != self.sign_bit
        magnitude = bits & self.magnitude_mask
        if self._stores_leading_bit and magnitude >> self._field_shift and not magnitude & self._leading_bit:
            return False
        return magnitude <= self._largest

    def is_inf(self, bits: int) -> bool:
        return self.has_infinity and bits & self.magnitude_mask == self.inf()

    def is_nan(self, bits: int) -> bool:
        return not self.is_finite(bits) and not self.is_inf(bits)

    def zero(self, negative: bool = False) -> int:
        """Zero, or the nearest that the format has."""
        return self.sign_bit if negative and self.has_negative_zero else 0

    def one(self, negative: bool = False) -> int:
        return self.round(negative, 1, 0)[0]

    def smallest(self, negative: bool = False) -> int:
        return self._signed(1 if self.has_zero else 0, negative)

    def smallest_normal(self, negative: bool = False) -> int:
        return self.round(negative, 1, self.min_exponent)[0]

    def largest(self, negative: bool = False) -> int:
        return self._signed(self._largest, negative)

    def inf(self, negative: bool = False) -> int:
        """Infinity, or what overflow gives in its stead: NaN, failing that the largest value."""
        if self.has_infinity:
            return self._signed(self._from_step(self._last_step + 1), negative)
        return self.nan(negative) if self.has_nan else self.largest(negative)

    def nan(self, negative: bool = False) -> int:
        """The quiet NaN without a payload."""
        if self.has_infinity:
            return self.inf(negative) | self.quiet_bit
        if not self.has_nan:
            raise Error(f"{self.name} cannot represent NaN")
        return self.sign_bit if self._specials == _NAN_IS_MINUS_ZERO else self._signed(self.magnitude_mask, negative)

    def canonical(self, bits: int) -> int:
        """The usual pattern of the same value: only f80 has more than one."""
        if not self._stores_leading_bit:
            return bits
        if self.is_nan(bits):
            return bits | self._top_field << self._field_shift
        if (bits & self.magnitude_mask) >> (self.precision - 1) == 1:
            return bits | 1 << self._field_shift
        return bits

    def _signed(self, magnitude: int, negative: bool) -> int:
        return magnitude | self.sign_bit if negative else magnitude

    def _from_step(self, step: int) -> int:
        if not self._stores_leading_bit or step < self._leading_bit:
            return step
        return step // self._leading_bit << self._field_shift | self._leading_bit | step % self._leading_bit

    def split(self, bits: int) -> tuple[int, int]:
        """The significand and exponent of a finite value, whose magnitude is `significand * 2**exponent`."""
        field = (bits & self.magnitude_mask) >> self._field_shift
        if not self.has_zero:
            return 1, field + self._least_exponent
        if field == 0:
            return bits & self.magnitude_mask, self._least_exponent
        return bits & (self._leading_bit - 1) | self._leading_bit, field - 1 + self._least_exponent

    def round(self, negative: bool, significand: int, exponent: int, mode: int = NEAREST_EVEN) -> tuple[int, int]:
        """The pattern for `significand * 2**exponent`, and the status of the rounding."""
        if significand == 0:
            return self.zero(negative), OK if self.has_zero else INEXACT
        if negative and not self.sign_bit:
            return self.nan(), INVALID | INEXACT
        last = max(exponent + significand.bit_length() - self.precision, self._least_exponent)
        kept, inexact = shift_rounding(significand, last - exponent, negative, mode)
        if kept == 0:
            return self.zero(negative), UNDERFLOW | INEXACT
        step = (last - self._least_exponent) * self._leading_bit + kept - (0 if self.has_zero else 1)
        if step > self._last_step:
            if not self.has_nan or mode == TOWARD_ZERO or mode == (UPWARD if negative else DOWNWARD):
                return self.largest(negative), INEXACT
            return self.inf(negative), OVERFLOW | INEXACT
        status = OK
        if inexact:
            status = INEXACT if kept >= self._leading_bit else UNDERFLOW | INEXACT
        return self._signed(self._from_step(step), negative), status

    def round_ratio(
        self, negative: bool, numerator: int, denominator: int, exponent: int, mode: int = NEAREST_EVEN
    ) -> tuple[int, int]:
        """Like `round`, for `numerator / denominator * 2**exponent`."""
        extra = max(0, self.precision + 2 + denominator.bit_length() - numerator.bit_length())
        quotient, remainder = divmod(numerator << extra, denominator)
        return self.round(negative, quotient * 2 + (1 if remainder else 0), exponent - extra - 1, mode)

    def convert(self, bits: int, source: FloatFormat, mode: int = NEAREST_EVEN) -> tuple[int, int]:
        """A value of `source` in this format, and a status that has `INEXACT` if anything was lost."""
        negative = source.is_negative(bits)
        if source.is_finite(bits):
            significand, exponent = source.split(bits)
            if significand == 0 and not self.has_zero:
                return self.smallest(), OK  # LLVM counts this as exact, and folds it
            result, status = self.round(negative, significand, exponent, mode)
            return result, status | INEXACT if self.is_negative(result) != negative else status
        if source.is_inf(bits):
            return self.inf(negative), OK if self.has_infinity else INEXACT
        negative = negative and source.has_negative_zero
        status = INVALID if source.quiet_bit & ~bits else OK
        if not self.has_infinity:
            return self.nan(negative), status | INEXACT if source.has_infinity else OK
        payload, lost = shift_rounding(
            bits & (source._leading_bit - 1), source.precision - self.precision, False, TOWARD_ZERO
        )
        return self.nan(negative) | payload, status | INEXACT if lost else status

    def from_float(self, value: float) -> int:
        """The nearest value to a Python float."""
        if self._native_width == 32 and -_FLOAT32_LIMIT < value < _FLOAT32_LIMIT:
            single: int = _unpack_uint32(_pack_float32(value))[0]
            return single
        bits: int = _unpack_uint64(_pack_float64(value))[0]
        return bits if self._native_width == 64 else self.convert(bits, DOUBLE)[0]

    def to_float(self, bits: int) -> float:
        """The nearest Python float: exact for all formats but f80 and f128."""
        if self._native_width == 32:
            single: float = _unpack_float32(_pack_uint32(bits))[0]
            return single
        value: float = _unpack_float64(_pack_uint64(bits if self._native_width else DOUBLE.convert(bits, self)[0]))[0]
        return value

    def from_text(self, spelling: str, negative: bool = False) -> int:
        """The value of a float token. As in MLIR it is rounded to a double first, but see `_wide_from_text`."""
        if negative and not self.sign_bit:
            raise Error(f"{self.name} cannot represent negative values")
        value = float(spelling)
        if self.width > 64:
            return self._signed(self._wide_from_text(spelling, value), negative)
        return self.from_float(-value if negative else value)

    def _wide_from_text(self, spelling: str, double: float) -> int:
        """No double stands between where it would lose what MLIR printed, or overflow or underflow."""
        mantissa, _, exponent = spelling.lower().partition("e")
        whole, _, fraction = mantissa.partition(".")
        if len(mantissa) > _LONGEST_WIDE or len(exponent) > len("+4966"):
            return self.from_float(double)
        power = int(exponent or "0") - len(fraction)
        exact = self.round_ratio(False, int(whole + fraction) * _ten(max(power, 0)), _ten(max(-power, 0)), 0)[0]
        if not _LEAST_NORMAL_DOUBLE <= double < math.inf or self._decimal_text(exact) == spelling:
            return exact
        return self.from_float(double)

    def to_text(self, bits: int) -> str:
        """MLIR's spelling: six digits if they identify the value, else all digits, else hexadecimal.

        MLIR reads digits through a double, so what no double holds is in hexadecimal too.
        """
        if self.is_finite(bits) and (self.width <= 64 or DOUBLE.convert(bits, self)[1] == OK):
            text = self._decimal_text(bits)
            if text:
                return "-" + text if self.is_negative(bits) else text
        return f"0x{self.canonical(bits):X}"

    def _decimal_text(self, bits: int) -> str:
        significand, exponent = self.split(bits)
        if significand == 0:
            return "0.000000e+00"
        # The exact value is `whole * 10**scale`.
        whole = significand
        scale = exponent
        while scale < 0 and whole & 1 == 0:
            zeros = 8 if scale <= -8 and whole & 255 == 0 else 1
            whole >>= zeros
            scale += zeros
        if scale >= 0:
            whole <<= scale
            scale = 0
        else:
            whole *= _FIVES[-scale] if -scale < _TABLED else 5**-scale
        size = whole.bit_length()
        digits, power = _leading_digits(whole, size, scale, _SHORT_DIGITS)
        if self._identifies(digits, power, significand, exponent):
            return _short_text(digits, power)
        digits, power = _leading_digits(whole, size, scale, self._digits)
        return _full_text(digits, power, self._digits)

    def _identifies(self, digits: int, power: int, significand: int, exponent: int) -> bool:
        """Whether `digits * 10**power` rounds to `significand * 2**exponent`."""
        if self.precision <= 53 and -22 <= power <= 22 and significand != self._leading_bit:
            # One operation on exact doubles is rounded correctly, so only a tie needs a closer look.
            read = float(digits) * _EXACT_TENS[power] if power >= 0 else float(digits) / _EXACT_TENS[-power]
            distance = math.fabs(read / math.pow(2.0, float(exponent)) - float(significand))
            if distance != 0.5:
                return distance < 0.5
        bits = self.round_ratio(False, digits * _ten(max(power, 0)), _ten(max(-power, 0)), 0)[0]
        return self.is_finite(bits) and self.split(bits) == (significand, exponent)


def _ten(power: int) -> int:
    result: int = _TENS[power] if power < _TABLED else 10**power
    return result


def _leading_digits(whole: int, size: int, scale: int, count: int) -> tuple[int, int]:
    """`whole * 10**scale` as exactly `count` digits and a power of ten; `whole` has `size` bits.

    LLVM drops the digits that it estimates to be spare before it rounds, so it sometimes truncates.
    """
    spare = (size - (count * 196 + 58) // 59) * 59 // 196
    if spare > 0:
        whole //= _ten(spare)
        scale += spare
    limit = _TENS[count]
    dropped = 0
    while whole >= limit:
        dropped = whole % 10
        whole //= 10
        scale += 1
    if dropped >= 5:
        return (whole + 1, scale) if whole + 1 < limit else (limit // 10, scale + 1)
    least = _TENS[count - 1]
    while whole < least:
        whole *= 10
        scale -= 1
    return whole, scale


def _short_text(digits: int, power: int) -> str:
    text = str(digits)
    power += _SHORT_DIGITS - 1
    suffix = _SHORT_EXPONENTS[power + 22] if -22 <= power <= 22 else f"0e{power:+03}"
    return f"{text[0]}.{text[1:]}{suffix}"


def _full_text(digits: int, power: int, count: int) -> str:
    """Empty for an integer that would be written without a point."""
    text = str(digits).rstrip("0")
    before_point = power + count
    padding = before_point - len(text)
    if padding > _MOST_PADDING or power > 0 or before_point <= -_MOST_PADDING:
        return f"{text[0]}.{text[1:] or '0'}E{before_point - 1:+}"
    if padding >= 0:
        return ""
    if before_point > 0:
        return f"{text[:before_point]}.{text[before_point:]}"
    return "0." + "0" * -before_point + text


SINGLE: Final = FloatFormat("f32", 32, 24, -126)
DOUBLE: Final = FloatFormat("f64", 64, 53, -1022)

FORMATS: Final[dict[str, FloatFormat]] = {
    format.name: format
    for format in [
        FloatFormat("f4E2M1FN", 4, 2, 0, _ALL_FINITE),
        FloatFormat("f6E2M3FN", 6, 4, 0, _ALL_FINITE),
        FloatFormat("f6E3M2FN", 6, 3, -2, _ALL_FINITE),
        FloatFormat("f8E5M2", 8, 3, -14),
        FloatFormat("f8E4M3", 8, 4, -6),
        FloatFormat("f8E4M3FN", 8, 4, -6, _NAN_IS_ALL_ONES),
        FloatFormat("f8E5M2FNUZ", 8, 3, -15, _NAN_IS_MINUS_ZERO),
        FloatFormat("f8E4M3FNUZ", 8, 4, -7, _NAN_IS_MINUS_ZERO),
        FloatFormat("f8E4M3B11FNUZ", 8, 4, -10, _NAN_IS_MINUS_ZERO),
        FloatFormat("f8E3M4", 8, 5, -2),
        FloatFormat("f8E8M0FNU", 8, 1, -127, _NAN_IS_ALL_ONES),
        FloatFormat("bf16", 16, 8, -126),
        FloatFormat("f16", 16, 11, -14),
        FloatFormat("tf32", 19, 11, -126),
        SINGLE,
        DOUBLE,
        FloatFormat("f80", 80, 64, -16382),
        FloatFormat("f128", 128, 113, -16382),
    ]
}
