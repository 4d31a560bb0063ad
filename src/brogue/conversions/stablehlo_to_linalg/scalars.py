"""What each elementwise op does to one element. Every input has a defined result, which is XLA's."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any, Final

from brogue.conversions.complex_to_standard.reals import call, choose, compare, is_finite, is_infinite, with_sign
from brogue.conversions.stablehlo_to_linalg import special
from brogue.conversions.stablehlo_to_linalg.elements import holds, is_unsigned, joined, number, parts
from brogue.conversions.tensor_loops.loops import V
from brogue.dialects import arith, complex, math
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I1, ComplexType, FloatType, bit_width

Table = dict[str, Callable[..., Any]]

_PREDICATES: Final = {"EQ": "eq", "NE": "ne", "LT": "lt", "LE": "le", "GT": "gt", "GE": "ge"}


def compared(direction: str, element: Type, lhs: V, rhs: V) -> V:
    """Complex numbers are ordered by their real parts first."""
    predicate = _PREDICATES[direction]
    if isinstance(element, ComplexType):
        (a, b), (c, d) = parts(lhs), parts(rhs)
        real, imaginary = (compared(direction, element.element_type, *pair) for pair in ((a, c), (b, d)))
        return choose(compare("oeq", a, c), imaginary, real)
    if isinstance(element, FloatType):
        return compare("une" if direction == "NE" else f"o{predicate}", lhs, rhs)
    if direction in ("EQ", "NE"):
        return holds(predicate, lhs, rhs)
    return holds(("u" if is_unsigned(element) else "s") + predicate, lhs, rhs)


def is_nonzero(value: V) -> V:
    return compared("NE", value.type, value, number(0, value.type))


def _divisor(lhs: V, rhs: V, signed: bool) -> V:
    """1 where the division would trap. The least integer over -1 is then itself, with no remainder."""
    traps = holds("eq", rhs, 0)
    if signed:
        traps |= holds("eq", lhs, -(1 << (bit_width(lhs.type) - 1))) & holds("eq", rhs, -1)
    return choose(traps, 1, rhs)


def _quotient(lhs: V, rhs: V, signed: bool) -> V:
    divide = arith.DivSI if signed else arith.DivUI
    return choose(holds("eq", rhs, 0), -1, divide(lhs, _divisor(lhs, rhs, signed)).result)


def _remainder(lhs: V, rhs: V, signed: bool) -> V:
    divide = arith.RemSI if signed else arith.RemUI
    return choose(holds("eq", rhs, 0), lhs, divide(lhs, _divisor(lhs, rhs, signed)).result)


def _power(base: V, exponent: V, signed: bool) -> V:
    """With the top bit set, an exponent is negative, or so large that the powers of even numbers wrap to 0."""
    power = math.IPowI(base, exponent & ((1 << (bit_width(base.type) - 1)) - 1)).result
    vanishes = holds("ne", base, 1) & holds("ne", base, -1) if signed else holds("eq", base & 1, 0)
    return choose(holds("slt", exponent, 0) & vanishes, 0, power)


def _last_bit(amount: V) -> V:
    return arith.MinUI(amount, bit_width(amount.type) - 1).result


def _shift_out(kind: Any, value: V, amount: V) -> V:
    return choose(holds("ugt", amount, bit_width(value.type) - 1), 0, kind(value, _last_bit(amount)).result)


def _extreme(direction: str, lhs: V, rhs: V) -> V:
    return choose(compared(direction, lhs.type, lhs, rhs), lhs, rhs)


_INTEGER: Final[Table] = {
    "add": arith.AddI,
    "subtract": arith.SubI,
    "multiply": arith.MulI,
    "square": lambda x: x * x,
    "negate": lambda x: arith.SubI(as_value(0, x.type), x),
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
    "not": lambda x: x ^ -1,
    "popcnt": partial(call, "ctpop"),
    "count_leading_zeros": partial(call, "ctlz"),
    "shift_left": partial(_shift_out, arith.ShLI),
    "shift_right_logical": partial(_shift_out, arith.ShRUI),
    "shift_right_arithmetic": lambda x, amount: x >> _last_bit(amount),
}
_SIGNED: Final[Table] = _INTEGER | {
    "abs": partial(call, "absi"),
    "sign": lambda x: arith.MaxSI(arith.MinSI(x, 1), -1),
    "maximum": arith.MaxSI,
    "minimum": arith.MinSI,
    "divide": partial(_quotient, signed=True),
    "remainder": partial(_remainder, signed=True),
    "power": partial(_power, signed=True),
    "mulhi": lambda x, y: arith.MulSIExtended(x, y).results[1],
}
_UNSIGNED: Final[Table] = _INTEGER | {
    "maximum": arith.MaxUI,
    "minimum": arith.MinUI,
    "divide": partial(_quotient, signed=False),
    "remainder": partial(_remainder, signed=False),
    "power": partial(_power, signed=False),
    "mulhi": lambda x, y: arith.MulUIExtended(x, y).results[1],
}
_BOOLEAN: Final[Table] = _UNSIGNED | {
    "add": arith.OrI,
    "maximum": arith.OrI,
    "multiply": arith.AndI,
    "minimum": arith.AndI,
    "not": lambda x: x ^ 1,
}
_SAME_IN_MATH: Final = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil cosh erf erfc floor log rsqrt sinh sqrt tan tanh"
)
_IN_MATH: Final = {name: name for name in _SAME_IN_MATH.split()} | {
    "abs": "absf",
    "cosine": "cos",
    "sine": "sin",
    "exponential": "exp",
    "exponential_minus_one": "expm1",
    "log_plus_one": "log1p",
    "power": "powf",
    "round_nearest_afz": "round",
    "round_nearest_even": "roundeven",
}
_FLOAT: Final[Table] = {
    **{name: partial(call, function) for name, function in _IN_MATH.items()},
    **special.REAL,
    "add": arith.AddF,
    "subtract": arith.SubF,
    "multiply": arith.MulF,
    "divide": arith.DivF,
    "remainder": arith.RemF,
    "maximum": arith.MaximumF,
    "minimum": arith.MinimumF,
    "negate": arith.NegF,
    "square": lambda x: x * x,
    "logistic": lambda x: 1.0 / (call("exp", -x) + 1.0),
    "sign": lambda x: choose(compare("one", x, 0.0), with_sign(1.0, x), x),
    "complex": joined,
    "conj": lambda x: x,
    "real": lambda x: x,
    "imag": lambda x: as_value(0.0, x.type),
    "is_finite": is_finite,
    "is_inf": is_infinite,
    "is_pos_inf": lambda x: compare("oeq", x, inf),
    "is_neg_inf": lambda x: compare("oeq", x, -inf),
}
_COMPLEX: Final[Table] = {
    **special.COMPLEX,
    "abs": complex.Abs,
    "add": complex.Add,
    "subtract": complex.Sub,
    "multiply": complex.Mul,
    "divide": complex.Div,
    "negate": complex.Neg,
    "conj": complex.Conj,
    "real": complex.Re,
    "imag": complex.Im,
    "sign": complex.Sign,
    "sqrt": complex.Sqrt,
    "rsqrt": complex.Rsqrt,
    "power": complex.Pow,
    "atan2": complex.Atan2,
    "sine": complex.Sin,
    "cosine": complex.Cos,
    "tan": complex.Tan,
    "tanh": complex.Tanh,
    "exponential": complex.Exp,
    "exponential_minus_one": complex.Expm1,
    "log": complex.Log,
    "log_plus_one": complex.Log1p,
    "square": lambda z: complex.Mul(z, z),
    "cbrt": lambda z: complex.Pow(z, number(1 / 3, z.type)),
    "logistic": lambda z: complex.Div(number(1, z.type), complex.Add(number(1, z.type), complex.Exp(complex.Neg(z)))),
    "maximum": partial(_extreme, "GE"),
    "minimum": partial(_extreme, "LE"),
}
NAMES: Final = {*_SIGNED, *_FLOAT}
"""Of the ops, without their dialect."""


def functions_on(element: Type) -> Table:
    if isinstance(element, ComplexType):
        return _COMPLEX
    if isinstance(element, FloatType):
        return _FLOAT
    if element is I1:
        return _BOOLEAN
    return _UNSIGNED if is_unsigned(element) else _SIGNED


def compute(name: str, element: Type, *operands: V) -> V:
    """The operands and the result have the working type of `element`."""
    return as_value(functions_on(element)[name](*operands))
