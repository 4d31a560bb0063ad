"""APFloat.h. An `APFloat` is a `FloatAttr`, and its semantics are a type."""

from __future__ import annotations

import math
from operator import attrgetter
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.library.numbers import APInt, ap_int
from brogue.cpp.library.strings import appending, writer
from brogue.cpp.limits import allocate
from brogue.cpp.tables import Header
from brogue.cpp.types import Layout, Native, load, store
from brogue.ir import float_math, floats
from brogue.ir.attributes import FloatAttr, float_from_bits
from brogue.ir.types import F32, FloatType
from brogue.ods.headers.types import FLOAT_NAMES

HEADER = Header()
_SEMANTICS = {"IEEEhalf": "f16", "BFloat": "bf16", "IEEEsingle": "f32", "IEEEdouble": "f64", "IEEEquad": "f128"}
_SEMANTICS |= {"x87DoubleExtended": "f80", **FLOAT_NAMES}
_ARITHMETIC = {"+": float_math.add, "-": float_math.subtract, "*": float_math.multiply, "/": float_math.divide}
_SPECIAL = {"Zero": "zero", "One": "one", "Inf": "inf", "NaN": "nan", "QNaN": "nan", "Largest": "largest"}
_SPECIAL |= {"Smallest": "smallest", "SmallestNormalized": "smallest_normal"}
_STATUS = {"OK": floats.OK, "InvalidOp": floats.INVALID, "Overflow": floats.OVERFLOW}
_STATUS |= {"Underflow": floats.UNDERFLOW, "Inexact": floats.INEXACT}
_MODES = "NearestTiesToEven TowardNegative TowardPositive TowardZero NearestTiesToAway"  # as `floats` numbers them


def _computed(function: Native) -> Native:
    """Applies a function of a format and of bit patterns."""
    return lambda a, *rest: float_from_bits(
        function(a.type.format, a.bits, *[getattr(each, "bits", each) for each in rest]), a.type
    )


def _in_place(function: Native) -> Native:
    return lambda place, *rest: store(place, _computed(function)(load(place), *rest))


def _convert(place: Any, type: Any, mode: int, is_lossy: Any) -> int:
    bits, status = type.format.convert(load(place).bits, load(place).type.format, mode)
    store(place, float_from_bits(bits, type))
    store(is_lossy, bool(status & floats.INEXACT))
    return int(status)


def _from_integer(place: Any, number: APInt, is_signed: bool, mode: int) -> int:
    bits, status = float_math.from_integer(load(place).type.format, number.signed if is_signed else number.bits, mode)
    store(place, float_from_bits(bits, load(place).type))
    return status


def _to_integer(number: Any, place: Any, mode: int, is_exact: Any) -> int:
    width, _, is_unsigned = load(place)
    value, status = float_math.to_integer(number.type.format, number.bits, width, not is_unsigned, mode)
    store(place, ap_int(width, value, is_unsigned))
    store(is_exact, status == floats.OK)
    return status


def _compare(a: FloatAttr, b: FloatAttr) -> int:
    return [a.value < b.value, a.value == b.value, a.value > b.value, True].index(True)


def _from_text(type: Any, text: str) -> FloatAttr:
    return float_from_bits(type.format.from_text(text.lstrip("+-"), text.startswith("-")), type)


def _spelled(number: Any, precision: int, padding: int, is_short: bool) -> str:
    """At most `precision` digits, or all that the type needs. An exponent saves more than `padding` zeros."""
    if not number.type.format.is_finite(number.bits):
        return "NaN" if math.isnan(number.value) else f"{number.value:+}".title()
    if number.type.width > 64:
        raise Unknown("APFloat::toString")
    sign: str = "-" * number.type.format.is_negative(number.bits)
    if number.value == 0:
        with_exponent = "0.0E+0" if is_short else f"0.{'0' * allocate(precision or 1)}e+00"
        return sign + ("0" if padding else with_exponent)
    from decimal import ROUND_HALF_UP, Context, Decimal  # slow to import

    precision = precision or 2 + number.type.format.precision * 59 // 196
    rounded = Context(min(precision, 1000), ROUND_HALF_UP).normalize(Decimal(abs(number.value)))
    digits, first = "".join(map(str, rounded.as_tuple().digits)), rounded.adjusted()
    zeros = max(first + 1 - len(digits), -first)
    if padding and zeros <= padding and first < precision:
        return f"{sign}{rounded:f}"
    if not is_short:
        return f"{sign}{digits[0]}.{digits[1:].ljust(allocate(precision), '0')}e{first:+03}"
    return f"{sign}{digits[0]}.{digits[1:] or '0'}E{first:+}"


HEADER.cls("llvm::fltSemantics", layout=Layout(is_object=True))
HEADER.enum("llvm::APFloat::Semantics", " ".join(f"S_{name}" for name in _SEMANTICS), is_scoped=False)
HEADER.enum("llvm::RoundingMode", _MODES)
HEADER.enum("llvm::APFloat::cmpResult", "cmpLessThan cmpEqual cmpGreaterThan cmpUnordered", is_scoped=False)
HEADER.alias("llvm::APFloatBase", "llvm::APFloat")
HEADER.cls("llvm::APFloat", layout=Layout(), members={
    "using roundingMode": "RoundingMode",
    "using opStatus": "int",
    **{f"static RoundingMode rm{name}": mode for mode, name in enumerate(_MODES.split())},
    **{f"static int op{name}": status for name, status in _STATUS.items()},
    "explicit new(double)": FloatAttr,
    "explicit new(float)": lambda value: FloatAttr(value, F32),
    "explicit new(const fltSemantics &, uint64_t = 0)": lambda type, value: FloatAttr(float(value), type),
    "explicit new(const fltSemantics &, APInt)": lambda type, value: float_from_bits(value.bits, type),
    "explicit new(const fltSemantics &, StringRef)": _from_text,
    **{f"static const fltSemantics &{name}()": lambda type=type: FloatType(type) for name, type in _SEMANTICS.items()},
    **{
        f"static APFloat get{name}(const fltSemantics &, bool = false)": lambda type, sign, make=make: float_from_bits(
            getattr(type.format, make)(sign), type
        )
        for name, make in _SPECIAL.items()
    },
    "static unsigned semanticsPrecision(const fltSemantics &)": attrgetter("format.precision"),
    "static unsigned semanticsSizeInBits|getSizeInBits(const fltSemantics &)": attrgetter("width"),
    "static Semantics SemanticsToEnum(const fltSemantics &)":
        lambda type: list(_SEMANTICS.values()).index(type.name),
    "static const fltSemantics &EnumToSemantics(Semantics)": lambda at: FloatType(list(_SEMANTICS.values())[at]),
    "const fltSemantics &getSemantics()": attrgetter("type"),
    "double convertToDouble()": attrgetter("value"),
    "float convertToFloat()": attrgetter("value"),
    "APInt bitcastToAPInt()": lambda number: APInt(number.type.width, number.bits),
    **appending("void toString(TEXT, unsigned = 0, unsigned = 3, bool = true)", _spelled),
    "void print(raw_ostream &)": lambda number, out: out.write(_spelled(number, 0, 3, True)),
    "int convert(const fltSemantics &, RoundingMode, bool *) &": _convert,
    "int convertFromAPInt(APInt, bool, RoundingMode) &": _from_integer,
    "int convertToInteger(APSInt &, RoundingMode, bool *)": _to_integer,
    **{
        f"bool {name}()": lambda a, test=test: getattr(a.type.format, test)(a.bits)
        for name, test in (
            ("isZero", "is_zero"),
            ("isNegative", "is_negative"),
            ("isNaN", "is_nan"),
            ("isInfinity", "is_inf"),
            ("isFinite", "is_finite"),
        )
    },
    "bool isNonZero()": "return !isZero();",
    "bool isPosZero()": "return isZero() && !isNegative();",
    "bool isNegZero()": "return isZero() && isNegative();",
    "bool isPosInfinity()": "return isInfinity() && !isNegative();",
    "bool isNegInfinity()": "return isInfinity() && isNegative();",
    "bool isFiniteNonZero()": "return isFinite() && !isZero();",
    "bool isDenormal()": "return isFiniteNonZero() && abs(*this) < getSmallestNormalized(getSemantics());",
    "bool isNormal()": "return isFiniteNonZero() && !isDenormal();",
    "bool isLargest()": "return bitwiseIsEqual(getLargest(getSemantics(), isNegative()));",
    "bool isSmallest()": "return bitwiseIsEqual(getSmallest(getSemantics(), isNegative()));",
    "void copySign(APFloat) &": _in_place(float_math.copysign),
    "bool isInteger()": lambda number: number.value.is_integer(),
    "bool isExactlyValue(double)": lambda number, other: number is FloatAttr(other, number.type),
    "bool bitwiseIsEqual(APFloat)": lambda a, b: a is b,
    "cmpResult compare(APFloat)": _compare,
    **{
        f"bool operator{sign}(APFloat)": lambda a, b, outcomes=outcomes: _compare(a, b) in outcomes
        for sign, outcomes in (("<", [0]), ("<=", [0, 1]), ("==", [1]), (">=", [1, 2]), (">", [2]))
    },
    **{f"APFloat operator{sign}(APFloat)": _computed(function) for sign, function in _ARITHMETIC.items()},
    **{f"void {function.__name__}(APFloat, RoundingMode) &": _in_place(function) for function in _ARITHMETIC.values()},
    "APFloat operator-()": _computed(float_math.negate),
    "void changeSign() &": _in_place(float_math.negate),
    "void clearSign() &": _in_place(float_math.absolute),
    "void roundToIntegral(RoundingMode) &": _in_place(float_math.round_to_integral),
})  # fmt: skip
HEADER.functions("llvm", {
    "raw_ostream &operator<<(raw_ostream &, APFloat)": writer(lambda number: _spelled(number, 0, 3, True)),
    "APFloat abs(APFloat)": _computed(float_math.absolute),
    "APFloat neg(APFloat)": _computed(float_math.negate),
    **{
        f"APFloat {name}(APFloat, APFloat)": _computed(getattr(float_math, name))
        for name in ("minimum", "maximum", "minnum", "maxnum")
    },
})  # fmt: skip
