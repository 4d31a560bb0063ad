"""APInt.h, APSInt.h, MathExtras.h, <limits> and <cmath>."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

from brogue.cpp.library.strings import writer
from brogue.cpp.limits import allocate
from brogue.cpp.tables import Header
from brogue.cpp.types import Layout, Native, load, store
from brogue.support.integers import format_decimal, to_signed

HEADER = Header()
_MAX = (1 << 64) - 1


class APInt(NamedTuple):
    """`bits` is never negative. `is_unsigned` matters only in an `APSInt`."""

    width: int
    bits: int
    is_unsigned: bool = False

    @property
    def signed(self) -> int:
        return to_signed(self.bits, self.width) if self.width else 0

    @property
    def value(self) -> int:
        return self.bits if self.is_unsigned else self.signed


def ap_int(width: int, value: int, is_unsigned: bool = False) -> APInt:
    allocate(width >> 6)
    return APInt(width, value & (1 << width) - 1, is_unsigned)


def _wrapping(function: Native, reading: str = "bits") -> Native:
    def compute(a: APInt, b: Any) -> APInt:
        left, right = getattr(a, reading), getattr(b, reading, b)
        allocate((left.bit_length() >> 8) * (right.bit_length() >> 8))  # a product or a quotient takes that long
        return ap_int(a.width, function(left, right), a.is_unsigned)

    return compute


def _comparing(function: Native, reading: str) -> Native:
    return lambda a, b: function(getattr(a, reading), getattr(b, reading, b))


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _significant(value: int) -> int:
    return (value if value >= 0 else ~value).bit_length() + 1


def _trailing_zeros(bits: int, width: int) -> int:
    return (bits & -bits).bit_length() - 1 if bits else width


def _ceil_log(number: int, width: int) -> int:
    return ((number - 1) % (1 << width)).bit_length()


def _is_power(number: int) -> bool:
    return number.bit_count() == 1


_ORDER = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
_SIGNS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
HEADER.cls("llvm::APInt", layout=Layout(lambda: APInt(1, 0)), members={
    "new(unsigned, uint64_t, bool = false, bool = false)":
        lambda width, value, is_signed, _: ap_int(width, to_signed(value, 64) if is_signed else value),
    "new(unsigned, StringRef, uint8_t)": lambda width, text, radix: ap_int(width, int(text, radix)),
    "static APInt getZero|getMinValue|getNullValue(unsigned)": lambda width: ap_int(width, 0),
    "static APInt getAllOnes|getMaxValue(unsigned)": lambda width: ap_int(width, -1),
    "static APInt getSignedMaxValue(unsigned)": lambda width: ap_int(width, (1 << allocate(width) - 1) - 1),
    "static APInt getSignedMinValue(unsigned)": lambda width: ap_int(width, 1 << allocate(width) - 1),
    "static APInt getOneBitSet(unsigned, unsigned)": lambda width, at: ap_int(width, 1 << allocate(min(at, width))),
    "static APInt getLowBitsSet(unsigned, unsigned)":
        lambda width, count: ap_int(width, (1 << allocate(min(count, width))) - 1),
    "static APInt getZeroWidth()": lambda: APInt(0, 0),
    "static bool isSameValue(APInt, APInt)": lambda a, b: a.bits == b.bits,
    "unsigned getBitWidth()": operator.attrgetter("width"),
    "int64_t getSExtValue()": lambda a: to_signed(a.signed, 64),
    "uint64_t getZExtValue()": lambda a: a.bits & _MAX,
    "uint64_t getLimitedValue(uint64_t = -1)": lambda a, limit: min(a.bits, limit),
    "std::optional<int64_t> trySExtValue()": lambda a: [a.signed] if _significant(a.signed) <= 64 else None,
    "std::optional<uint64_t> tryZExtValue()": lambda a: [a.bits] if a.bits <= _MAX else None,
    "unsigned getActiveBits()": lambda a: a.bits.bit_length(),
    "unsigned getSignificantBits|getMinSignedBits()": lambda a: _significant(a.signed),
    "unsigned getNumSignBits()": lambda a: a.width - _significant(a.signed) + 1,
    "unsigned countl_zero|countLeadingZeros()": lambda a: a.width - a.bits.bit_length(),
    "unsigned countr_zero|countTrailingZeros()": lambda a: _trailing_zeros(a.bits, a.width),
    "unsigned popcount|countPopulation()": lambda a: a.bits.bit_count(),
    "unsigned logBase2()": lambda a: (a.bits.bit_length() - 1) & 0xFFFFFFFF,
    "unsigned ceilLogBase2()": lambda a: _ceil_log(a.bits, a.width),
    "bool getBoolValue()": lambda a: a.bits != 0,
    "bool isZero|isNullValue|isMinValue()": lambda a: a.bits == 0,
    "bool operator!()": lambda a: a.bits == 0,
    "bool isOne()": lambda a: a.bits == 1,
    "bool isAllOnes|isMaxValue()": lambda a: a.bits == (1 << a.width) - 1,
    "bool isNegative|isSignBitSet()": lambda a: a.signed < 0,
    "bool isNonNegative|isSignBitClear()": lambda a: a.signed >= 0,
    "bool isStrictlyPositive()": lambda a: a.signed > 0,
    "bool isNonPositive()": lambda a: a.signed <= 0,
    "bool isPowerOf2()": lambda a: _is_power(a.bits),
    "bool isIntN(unsigned)": lambda a, width: a.bits.bit_length() <= width,
    "bool isSignedIntN(unsigned)": lambda a, width: _significant(a.signed) <= width,
    "bool operator[](unsigned)": lambda a, at: a.bits >> at & 1 == 1,
    "APInt zext|trunc|zextOrTrunc(unsigned)": lambda a, width: ap_int(width, a.bits),
    "APInt sext|sextOrTrunc(unsigned)": lambda a, width: ap_int(width, a.signed),
    "APInt extractBits(unsigned, unsigned)": lambda a, width, at: ap_int(width, a.bits >> at),
    "APInt concat(APInt)": lambda a, b: ap_int(a.width + b.width, a.bits << b.width | b.bits),
    "APInt abs()": lambda a: ap_int(a.width, abs(a.signed)),
    "APInt operator-()": lambda a: ap_int(a.width, -a.bits),
    "APInt operator~()": lambda a: ap_int(a.width, ~a.bits),
    "void negate() &": lambda place: store(place, ap_int(load(place).width, -load(place).bits)),
    "void setBit(unsigned) &":
        lambda place, at: store(place, ap_int(load(place).width, load(place).bits | 1 << allocate(at))),
    "std::string toString(unsigned, bool)": lambda a, radix, is_signed: _digits(a, radix, is_signed),
    "void print(raw_ostream &, bool)": lambda a, out, is_signed: out.write(_digits(a, 10, is_signed)),
    **{
        signature: meaning
        for other, signed in (("APInt", "APInt"), ("uint64_t", "int64_t"))
        for signature, meaning in {
            **{f"APInt operator{sign}({other})": _wrapping(function) for sign, function in _SIGNS.items()},
            **{f"bool u{name}({other})": _comparing(function, "bits") for name, function in _ORDER.items()},
            **{f"bool s{name}({signed})": _comparing(function, "signed") for name, function in _ORDER.items()},
            f"bool operator==({other})": _comparing(operator.eq, "bits"),
            f"bool eq({other})": _comparing(operator.eq, "bits"),
            f"bool ne({other})": _comparing(operator.ne, "bits"),
            f"APInt udiv({other})": _wrapping(operator.floordiv),
            f"APInt urem({other})": _wrapping(operator.mod),
            f"APInt sdiv({signed})": _wrapping(_quotient, "signed"),
            f"APInt srem({signed})": _wrapping(lambda a, b: a - _quotient(a, b) * b, "signed"),
            f"APInt shl({other})": _wrapping(lambda a, b: a << allocate(b)),
            f"APInt operator<<({other})": _wrapping(lambda a, b: a << allocate(b)),
            f"APInt lshr({other})": _wrapping(operator.rshift),
            f"APInt ashr({other})": _wrapping(operator.rshift, "signed"),
        }.items()
    },
})  # fmt: skip
HEADER.cls("llvm::APSInt", "APInt", members={
    "explicit new(APInt, bool = true)": lambda a, is_unsigned: a._replace(is_unsigned=is_unsigned),
    "explicit new(unsigned, bool = true)": lambda width, is_unsigned: APInt(width, 0, is_unsigned),
    "static APSInt get(int64_t)": lambda value: ap_int(64, value),
    "bool isUnsigned()": operator.attrgetter("is_unsigned"),
    "bool isSigned()": lambda a: not a.is_unsigned,
    "bool isNegative()": lambda a: a.value < 0,
    "int64_t getExtValue()": operator.attrgetter("value"),
    "APSInt extend|extOrTrunc|trunc(unsigned)": lambda a, width: ap_int(width, a.value, a.is_unsigned),
    **{
        f"bool operator{sign}({other})": _comparing(function, "value")
        for other in ("APSInt", "int64_t")
        for sign, function in {
            "==": operator.eq,
            "<": operator.lt,
            ">": operator.gt,
            "<=": operator.le,
            ">=": operator.ge,
        }.items()
    },
})  # fmt: skip


def _digits(number: APInt, radix: int, is_signed: bool) -> str:
    value = number.signed if is_signed else number.bits
    allocate(value.bit_length())
    return format_decimal(value) if radix == 10 else format(value, {2: "b", 8: "o", 16: "X"}[radix])


def _limit(name: str) -> Any:
    return lambda type: (
        getattr(type, name)
        if hasattr(type, name)
        else {"float": 3.4028234663852886e38, "double": 1.7976931348623157e308}[type.name]
        * (1 if name == "high" else -1)
    )


HEADER.cls("<T> std::numeric_limits", layout=Layout(), members={
    "static T max(@type<T>)": _limit("high"),
    "static T lowest(@type<T>)": _limit("low"),
    "static T min(@type<T>)": lambda type: type.low,
    "static T infinity()": lambda: math.inf,
    "static T quiet_NaN()": lambda: math.nan,
})  # fmt: skip
HEADER.functions("llvm", {
    "raw_ostream &operator<<(raw_ostream &, APInt)": writer(lambda a: format_decimal(a.signed)),
    "raw_ostream &operator<<(raw_ostream &, APSInt)": writer(lambda a: format_decimal(a.value)),
    "std::string toString(APInt, unsigned, bool)": _digits,
    "unsigned Log2_32|Log2_64(uint64_t)": lambda number: (number.bit_length() - 1) & 0xFFFFFFFF,
    "unsigned Log2_32_Ceil(uint32_t)": lambda number: _ceil_log(number, 32),
    "unsigned Log2_64_Ceil(uint64_t)": lambda number: _ceil_log(number, 64),
    "bool isPowerOf2_32(uint32_t)": _is_power,
    "bool isPowerOf2_64|has_single_bit(uint64_t)": _is_power,
    "uint64_t PowerOf2Ceil(uint64_t)": lambda number: number and 1 << _ceil_log(number, 64),
    "uint64_t NextPowerOf2(uint64_t)": lambda number: 1 << number.bit_length() & _MAX,
    "uint64_t alignTo(uint64_t, uint64_t)": lambda number, step: -(-number // step) * step,
    "uint64_t divideCeil(uint64_t, uint64_t)": lambda a, b: -(-a // b),
    "int64_t divideCeilSigned(int64_t, int64_t)": lambda a, b: -(-a // b),
    "int64_t divideFloorSigned(int64_t, int64_t)": operator.floordiv,
    "int popcount(uint64_t)": int.bit_count,
    "bool isIntN(unsigned, int64_t)": lambda width, number: _significant(number) <= width,
    "bool isUIntN(unsigned, uint64_t)": lambda width, number: number.bit_length() <= width,
    "<N> bool isInt(int64_t, @type<N>)": lambda number, width: _significant(number) <= width.value,
    "<N> bool isUInt(uint64_t, @type<N>)": lambda number, width: number.bit_length() <= width.value,
})  # fmt: skip
for _namespace in ("std", ""):
    HEADER.functions(_namespace, {
        "<T> T abs|fabs(T)": abs,
        "double pow(double, double)": math.pow,
        "double sqrt(double)": math.sqrt,
        "double log2(double)": math.log2,
        "double ceil(double)": lambda number: float(math.ceil(number)),
        "double floor(double)": lambda number: float(math.floor(number)),
        "bool isnan(double)": math.isnan,
        "bool isinf(double)": math.isinf,
        "bool isfinite(double)": math.isfinite,
        "<T> T gcd(T, T)": math.gcd,
        "<T> T lcm(T, T)": math.lcm,
    })  # fmt: skip
HEADER.functions("", {
    **{
        f"static int{width}_t {name}_MAX": (1 << width - 1) - 1
        for name, width in (("INT", 32), ("INT32", 32), ("INT64", 64))
    },
    **{
        f"static int{width}_t {name}_MIN": -(1 << width - 1)
        for name, width in (("INT", 32), ("INT32", 32), ("INT64", 64))
    },
    **{
        f"static uint{width}_t {name}_MAX": (1 << width) - 1
        for name, width in (("UINT", 32), ("UINT32", 32), ("UINT64", 64), ("SIZE", 64))
    },
    "static int CHAR_BIT": 8,
})  # fmt: skip
