"""APInt.h, APSInt.h, MathExtras.h, <limits> and <cmath>."""

from __future__ import annotations

import math
import operator
import struct
from typing import Any, NamedTuple

from brogue.cpp.library.strings import appending, writer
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


def _changing(change: Native) -> Native:
    """For a method that gives its object new bits."""
    return lambda place, *given: store(place, ap_int((a := load(place)).width, change(a, *given), a.is_unsigned))


def _ones(start: int, end: int) -> int:
    return (1 << allocate(end)) - (1 << min(start, end))


def _bounds(width: int, reading: str) -> tuple[int, int]:
    return (0, (1 << width) - 1) if reading == "bits" else (-(1 << width - 1), (1 << width - 1) - 1)


def _overflowing(function: Native, reading: str) -> Native:
    def compute(a: APInt, b: APInt, place: Any) -> APInt:
        exact = function(getattr(a, reading), getattr(b, reading))
        made = ap_int(a.width, exact)
        store(place, getattr(made, reading) != exact)
        return made

    return compute


def _saturated(width: int, value: int, reading: str) -> APInt:
    low, high = _bounds(allocate(width), reading)
    return ap_int(width, min(max(value, low), high))


def _rotated(a: APInt, count: int) -> APInt:
    count %= a.width or 1
    return ap_int(a.width, a.bits << count | a.bits >> a.width - count)


def _rounded(number: float) -> int:
    """Halves go away from zero."""
    whole = math.trunc(number)
    return whole + int(math.copysign(abs(number - whole) >= 0.5, number))


def _exact(function: Native) -> Native:
    """For `AddOverflow` and its kin, which store the wrapped result."""
    return lambda a, b, place, type: store(place, type.wrap(function(a, b))) and load(place) != function(a, b)


_READINGS = {"u": "bits", "s": "signed"}
_EXACT = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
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
    "static APInt getSignMask(unsigned)": lambda width: ap_int(width, 1 << width - 1),
    "static APInt getHighBitsSet(unsigned, unsigned)": lambda width, count: ap_int(width, _ones(width - count, width)),
    "static APInt getBitsSet(unsigned, unsigned, unsigned)": lambda width, start, end: ap_int(width, _ones(start, end)),
    "static APInt getBitsSetFrom(unsigned, unsigned)": lambda width, start: ap_int(width, _ones(start, width)),
    "static void udivrem(APInt, APInt, APInt &, APInt &)":
        lambda a, b, *places: [
            store(place, ap_int(a.width, each)) for place, each in zip(places, divmod(a.bits, b.bits), strict=True)
        ],
    "static void sdivrem(APInt a, APInt b, APInt &quotient, APInt &rest)": "quotient = a.sdiv(b); rest = a.srem(b);",
    "static APInt doubleToBits(double)": lambda number: APInt(64, int.from_bytes(struct.pack(">d", number))),
    "static APInt floatToBits(float)": lambda number: APInt(32, int.from_bytes(struct.pack(">f", number))),
    "static APInt getSplat(unsigned, APInt)":
        lambda width, a: ap_int(width, sum(a.bits << at for at in range(0, allocate(width), a.width))),
    "bool isOneBitSet(unsigned)": lambda a, at: _is_power(a.bits) and a.bits.bit_length() == at + 1,
    "bool isShiftedMask()": lambda a: a.bits != 0 and _is_power((a.bits >> _trailing_zeros(a.bits, 0)) + 1),
    "unsigned getActiveWords()": lambda a: (a.bits.bit_length() + 63) // 64 or 1,
    "APInt byteSwap()": lambda a: APInt(a.width, int.from_bytes(a.bits.to_bytes(a.width // 8, "little"))),
    "void setSignBit() &": _changing(lambda a: a.bits | 1 << a.width - 1),
    "void clearSignBit() &": _changing(lambda a: a.bits & ~(1 << a.width - 1)),
    "void setBitsFrom(unsigned) &": _changing(lambda a, start: a.bits | _ones(start, a.width)),
    "void clearLowBits(unsigned) &": _changing(lambda a, count: a.bits & ~_ones(0, count)),
    "void clearHighBits(unsigned) &": _changing(lambda a, count: a.bits & _ones(0, a.width - count)),
    "APInt sdiv_ov(APInt, bool &)": _overflowing(_quotient, "signed"),
    "bool isSingleWord()": lambda a: a.width <= 64,
    "unsigned getNumWords()": lambda a: (a.width + 63) // 64,
    "bool isMinSignedValue|isSignMask()": lambda a: a.bits * 2 == 1 << a.width,
    "bool isMaxSignedValue()": lambda a: a.bits * 2 + 2 == 1 << a.width,
    "bool isMask()": lambda a: a.bits != 0 and _is_power(a.bits + 1),
    "bool isMask(unsigned)": lambda a, count: a.bits == _ones(0, count),
    "bool isNegatedPowerOf2()": lambda a: a.signed < 0 and _is_power(-a.signed),
    "bool intersects(APInt)": lambda a, b: a.bits & b.bits != 0,
    "bool isSubsetOf(APInt)": lambda a, b: a.bits & ~b.bits == 0,
    "unsigned countl_one|countLeadingOnes()": lambda a: a.width - ap_int(a.width, ~a.bits).bits.bit_length(),
    "unsigned countr_one|countTrailingOnes()": lambda a: _trailing_zeros(a.bits + 1, a.width),
    "int exactLogBase2()": lambda a: a.bits.bit_length() - 1 if _is_power(a.bits) else -1,
    "unsigned nearestLogBase2()": lambda a: (a.bits.bit_length() - 1 + (f"{a.bits:b}"[1:2] == "1")) & 0xFFFFFFFF,
    "uint64_t extractBitsAsZExtValue(unsigned, unsigned)": lambda a, width, at: ap_int(width, a.bits >> at).bits,
    "APInt getLoBits(unsigned)": lambda a, count: ap_int(a.width, a.bits & _ones(0, count)),
    "APInt getHiBits(unsigned)": lambda a, count: ap_int(a.width, a.bits >> a.width - count),
    "APInt reverseBits()": lambda a: ap_int(a.width, int(f"{a.bits:0{a.width}b}"[::-1], 2)),
    "APInt rotl(unsigned)": _rotated,
    "APInt rotr(unsigned)": lambda a, count: _rotated(a, -count),
    "double roundToDouble(bool = false)": lambda a, is_signed: float(a.signed if is_signed else a.bits),
    "double signedRoundToDouble()": lambda a: float(a.signed),
    "double bitsToDouble()": lambda a: struct.unpack("<d", a.bits.to_bytes(8, "little"))[0],
    "float bitsToFloat()": lambda a: struct.unpack("<f", a.bits.to_bytes(4, "little"))[0],
    "void negate() &": _changing(lambda a: -a.bits),
    "void flipAllBits() &": _changing(lambda a: ~a.bits),
    "void setAllBits() &": _changing(lambda a: -1),
    "void clearAllBits() &": _changing(lambda a: 0),
    "void setBit(unsigned) &": _changing(lambda a, at: a.bits | 1 << allocate(at)),
    "void clearBit(unsigned) &": _changing(lambda a, at: a.bits & ~(1 << allocate(at))),
    "void flipBit(unsigned) &": _changing(lambda a, at: a.bits ^ 1 << allocate(at)),
    "void setBitVal(unsigned, bool) &": _changing(lambda a, at, bit: a.bits & ~(1 << allocate(at)) | bit << at),
    "void setBits(unsigned, unsigned) &": _changing(lambda a, start, end: a.bits | _ones(start, end)),
    "void setLowBits(unsigned) &": _changing(lambda a, count: a.bits | _ones(0, count)),
    "void setHighBits(unsigned) &": _changing(lambda a, count: a.bits | _ones(a.width - count, a.width)),
    "void insertBits(APInt, unsigned) &": _changing(lambda a, b, at: a.bits & ~_ones(at, at + b.width) | b.bits << at),
    "void lshrInPlace(unsigned) &": _changing(lambda a, count: a.bits >> count),
    "void ashrInPlace(unsigned) &": _changing(lambda a, count: a.signed >> count),
    "uint64_t urem(uint64_t)": lambda a, b: a.bits % b,
    "int64_t srem(int64_t)": lambda a, b: a.signed - _quotient(a.signed, b) * b,
    "APInt urem(APInt)": _wrapping(operator.mod),
    "APInt srem(APInt)": _wrapping(lambda a, b: a - _quotient(a, b) * b, "signed"),
    **{
        f"APInt {sign}{name}_ov(APInt, bool &)": _overflowing(function, reading)
        for sign, reading in _READINGS.items()
        for name, function in _EXACT.items()
    },
    **{
        f"APInt {sign}{name}_sat(APInt)": lambda a, b, f=function, r=reading: _saturated(
            a.width, f(getattr(a, r), getattr(b, r)), r
        )
        for sign, reading in _READINGS.items()
        for name, function in _EXACT.items()
    },
    **{
        f"APInt trunc{sign.upper()}Sat(unsigned)": lambda a, width, r=reading: _saturated(width, getattr(a, r), r)
        for sign, reading in _READINGS.items()
    },
    **appending("void toString(TEXT, unsigned, bool, bool = false, bool = true)", lambda *given: _literal(*given)),
    "ArrayRef<uint64_t> getRawData()": lambda a: [a.bits >> at & _MAX for at in range(0, max(a.width, 1), 64)],
    **appending("void toStringSigned(TEXT, unsigned = 10)", lambda a, radix: _digits(a, radix, True)),
    **appending("void toStringUnsigned(TEXT, unsigned = 10)", lambda a, radix: _digits(a, radix, False)),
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
            f"APInt sdiv({signed})": _wrapping(_quotient, "signed"),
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
    "static APSInt getUnsigned(uint64_t)": lambda value: ap_int(64, value, True),
    "static APSInt getMaxValue(unsigned, bool)":
        lambda width, is_unsigned: ap_int(width, (1 << allocate(width) - (not is_unsigned)) - 1, is_unsigned),
    "static APSInt getMinValue(unsigned, bool)":
        lambda width, is_unsigned: ap_int(width, (not is_unsigned) << allocate(width) - 1, is_unsigned),
    "static bool isSameValue(APSInt, APSInt)": lambda a, b: a.value == b.value,
    "static int compareValues(APSInt, APSInt)": lambda a, b: (a.value > b.value) - (a.value < b.value),
    "void setIsUnsigned(bool) &": lambda place, flag: store(place, load(place)._replace(is_unsigned=flag)),
    "void setIsSigned(bool) &": lambda place, flag: store(place, load(place)._replace(is_unsigned=not flag)),
    "bool isNonNegative()": lambda a: a.value >= 0,
    "bool isStrictlyPositive()": lambda a: a.value > 0,
    "std::optional<int64_t> tryExtValue()": lambda a: [a.value] if _significant(a.value) <= 64 else None,
    **appending("void toString(TEXT, unsigned = 10)", lambda a, radix: _digits(a, radix, not a.is_unsigned)),
    **{
        f"APSInt operator{sign}(APSInt)": _wrapping(function, "value")
        for sign, function in {**_SIGNS, "/": _quotient, "%": lambda a, b: a - _quotient(a, b) * b}.items()
    },
    "APSInt operator>>(unsigned)": _wrapping(operator.rshift, "value"),
    "APSInt operator<<(unsigned)": _wrapping(lambda a, b: a << allocate(b)),
    "APSInt operator-()": lambda a: ap_int(a.width, -a.bits, a.is_unsigned),
    "APSInt operator~()": lambda a: ap_int(a.width, ~a.bits, a.is_unsigned),
    "bool isRepresentableByInt64()": lambda a: _significant(a.value) <= 64,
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


def _literal(number: APInt, radix: int, is_signed: bool, has_prefix: bool, is_upper: bool) -> str:
    sign, digits = _digits(number, radix, is_signed).rpartition("-")[1:]
    prefix = {2: "0b", 8: "0", 16: "0x"}.get(radix, "") if has_prefix else ""
    return sign + prefix + (digits if is_upper else digits.lower())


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
    "static T min(@type<T>)": lambda type: {"float": 2.0**-126, "double": 2.0**-1022}.get(type.name) or type.low,
    "static T epsilon(@type<T>)": lambda type: {"float": 2.0**-23, "double": 2.0**-52}.get(type.name, 0),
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
    "APInt operator+(uint64_t, APInt)": lambda a, b: ap_int(b.width, a + b.bits),
    "APInt operator-(uint64_t, APInt)": lambda a, b: ap_int(b.width, a - b.bits),
    "APInt operator*(uint64_t, APInt)": lambda a, b: ap_int(b.width, a * b.bits),
    "bool operator==(uint64_t, APInt)": lambda a, b: a == b.bits,
    "uint64_t alignDown(uint64_t, uint64_t)": lambda number, step: number // step * step,
    "uint64_t alignToPowerOf2(uint64_t, uint64_t)": lambda number, step: -(-number // step) * step,
    "uint64_t maxUIntN(uint64_t)": lambda width: _bounds(min(width, 64), "bits")[1],
    "int64_t maxIntN(int64_t)": lambda width: _bounds(min(width, 64), "signed")[1],
    "int64_t minIntN(int64_t)": lambda width: _bounds(min(width, 64), "signed")[0],
    "int64_t SignExtend64(uint64_t, unsigned)": lambda number, width: ap_int(width, number).signed,
    "int64_t mod(int64_t, int64_t)": operator.mod,
    "<T> int bit_width(T)": int.bit_length,
    "<T> T bit_floor(T)": lambda number: number and 1 << number.bit_length() - 1,
    "<T> T bit_ceil(T)": lambda number: 1 << _ceil_log(number or 1, 64),
    "<T> int countr_zero|countTrailingZeros(T, @type<T>)": lambda number, type: _trailing_zeros(number, type.width),
    "<T> int countl_zero|countLeadingZeros(T, @type<T>)": lambda number, type: type.width - number.bit_length(),
    "<T> T maskTrailingOnes(unsigned)": lambda count: _ones(0, count),
    **{
        f"<T> bool {name.title()}Overflow(T, T, Place<T>, @type<T>)": _exact(function)
        for name, function in _EXACT.items()
    },
    **{
        f"<T> std::optional<T> checked{name.title()}|checked{name.title()}Unsigned(T, T, @type<T>)":
            lambda a, b, type, f=function: [f(a, b)] if type.low <= f(a, b) <= type.high else None
        for name, function in _EXACT.items()
    },
    "int popcount(uint64_t)": int.bit_count,
    "bool isIntN(unsigned, int64_t)": lambda width, number: _significant(number) <= width,
    "bool isUIntN(unsigned, uint64_t)": lambda width, number: number.bit_length() <= width,
    "<N> bool isInt(int64_t, @type<N>)": lambda number, width: _significant(number) <= width.value,
    "<N> bool isUInt(uint64_t, @type<N>)": lambda number, width: number.bit_length() <= width.value,
})  # fmt: skip
HEADER.functions("llvm::APIntOps", {
    **{
        f"APInt {sign}{choose.__name__}(APInt, APInt)": _wrapping(choose, reading)
        for sign, reading in _READINGS.items()
        for choose in (min, max)
    },
    "APInt GreatestCommonDivisor(APInt, APInt)": _wrapping(math.gcd),
})  # fmt: skip
for _namespace in ("std", ""):
    HEADER.functions(_namespace, {
        "<T> T abs|fabs|labs|llabs(T)": abs,
        "double pow(double, double)": math.pow,
        "double sqrt(double)": math.sqrt,
        "double log2(double)": math.log2,
        "double ceil(double)": lambda number: float(math.ceil(number)),
        "double floor(double)": lambda number: float(math.floor(number)),
        **{
            f"double {name}(double)": getattr(math, name)
            for name in ("log", "log10", "exp", "exp2", "sin", "cos", "tanh")
        },
        **{f"double {name}(double, double)": getattr(math, name) for name in ("fmod", "nextafter", "copysign")},
        "double ldexp(double, int)": math.ldexp,
        "double trunc(double)": lambda number: float(math.trunc(number)),
        "double round(double)": lambda number: float(_rounded(number)),
        "int64_t lround|llround(double)": _rounded,
        "bool signbit(double)": lambda number: math.copysign(1, number) < 0,
        "bool isnan(double)": math.isnan,
        "bool isinf(double)": math.isinf,
        "bool isfinite(double)": math.isfinite,
        "<T> T gcd(T, T)": math.gcd,
        "<T> T lcm(T, T)": math.lcm,
    })  # fmt: skip
_SIGNED_LIMITS = (("INT", 32), ("LONG", 64), ("LLONG", 64), *((f"INT{width}", width) for width in (8, 16, 32, 64)))
HEADER.functions("", {
    **{
        f"static int{max(width, 32)}_t {name}_MAX": (1 << width - 1) - 1
        for name, width in _SIGNED_LIMITS
    },
    **{
        f"static int{max(width, 32)}_t {name}_MIN": -(1 << width - 1)
        for name, width in _SIGNED_LIMITS
    },
    **{
        f"static uint{width}_t {name}_MAX": (1 << width) - 1
        for name, width in (("UINT", 32), ("UINT8", 8), ("UINT16", 16), ("UINT32", 32), ("UINT64", 64), ("SIZE", 64))
    },
    "static int CHAR_BIT": 8,
})  # fmt: skip
