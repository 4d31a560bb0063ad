"""The folds of `math`. Functions that round come from the C library, as they do when the program runs."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from functools import cache, partial

from brogue.dialects.arith.folding import (
    Constants,
    Folded,
    evaluate,
    evaluate_or_poison,
    format_of,
    uniform_bits,
    width_of,
)
from brogue.dialects.math import ops
from brogue.ir import float_math
from brogue.ir.core import Operation
from brogue.ir.floats import DOUBLE, DOWNWARD, NEAREST_EVEN, SINGLE, UPWARD, FloatFormat
from brogue.rewrite import RuleSet
from brogue.support.hints import Any, Final
from brogue.support.integers import to_signed

RULES = RuleSet(mirror=False)


def _power(width: int, base: int, exponent: int) -> int | None:
    if to_signed(exponent, width) >= 0 or to_signed(base, width) in (1, -1):
        return pow(base, exponent, 1 << width)
    return 0 if base else None


_ON_INTEGERS: Final[dict[type, Callable[..., int | None]]] = {
    ops.AbsI: lambda width, a: abs(to_signed(a, width)),
    ops.CountLeadingZeros: lambda width, a: width - a.bit_length(),
    ops.CountTrailingZeros: lambda width, a: (a & -a).bit_length() - 1 if a else width,
    ops.CtPop: lambda width, a: a.bit_count(),
    ops.IPowI: _power,
}


@RULES.fold(*_ON_INTEGERS)
def fold_integer_function(op: Operation, constants: Constants) -> Folded:
    return evaluate_or_poison(op.result.type, constants, partial(_ON_INTEGERS[type(op)], width_of(op.result)))


_EXACT: Final[dict[type, Callable[..., int]]] = {
    ops.AbsF: float_math.absolute,
    ops.CopySign: float_math.copysign,
    ops.Ceil: partial(float_math.round_to_integral, mode=UPWARD),
    ops.Floor: partial(float_math.round_to_integral, mode=DOWNWARD),
    ops.RoundEven: partial(float_math.round_to_integral, mode=NEAREST_EVEN),
}


@RULES.fold(*_EXACT)
def fold_exact_function(op: Operation, constants: Constants) -> Folded:
    return evaluate_or_poison(op.result.type, constants, partial(_EXACT[type(op)], format_of(op.result)))


def _is_normal(format: FloatFormat, bits: int) -> bool:
    return format.is_finite(bits) and format.split(bits)[0].bit_length() == format.precision


_TESTS: Final[dict[type, Callable[[FloatFormat, int], bool]]] = {
    ops.IsFinite: FloatFormat.is_finite,
    ops.IsInf: FloatFormat.is_inf,
    ops.IsNaN: FloatFormat.is_nan,
    ops.IsNormal: _is_normal,
}


@RULES.fold(*_TESTS)
def fold_test(op: ops.FloatTest, constants: Constants) -> Folded:
    if uniform_bits(constants[0]) is None:
        return None
    return evaluate(op.result.type, constants, partial(_TESTS[type(op)], format_of(op.operand)))


_IN_C_LIBRARY: Final = {
    f"math.{name}": name
    for name in (
        "acos acosh asin asinh atan atan2 atanh cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 round sin sinh"
        " sqrt tan tanh trunc"
    ).split()
} | {"math.powf": "pow"}

# A function stays unfolded where its operand, plus this, has a minus sign.
_DOMAIN_SHIFTS: Final = {"log": -0.0, "log2": -0.0, "log10": -0.0, "sqrt": -0.0, "log1p": 1.0}


@cache
def _c_function(name: str, format: FloatFormat, arity: int) -> Any:
    """Python's `math` has no single-precision functions, and raises where C returns NaN or infinity."""
    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    number = ctypes.c_float if format is SINGLE else ctypes.c_double
    return ctypes.CFUNCTYPE(number, *[number] * arity)((f"{name}f" if format is SINGLE else name, library))


@RULES.fold(*_IN_C_LIBRARY)
def fold_library_function(op: Operation, constants: Constants) -> Folded:
    name, format = _IN_C_LIBRARY[op.name], format_of(op.result)
    shift = _DOMAIN_SHIFTS.get(name)

    def compute(*operands: int) -> int | None:
        if format is not SINGLE and format is not DOUBLE:
            return None
        if shift is not None and format.is_negative(float_math.add(format, operands[0], format.from_float(shift))):
            return None
        return format.from_float(_c_function(name, format, len(operands))(*map(format.to_float, operands)))

    return evaluate_or_poison(op.result.type, constants, compute)
