"""Mathematical functions of scalars, and of each element of vectors and tensors."""

from __future__ import annotations

from brogue.declare import (
    BOOL_LIKE,
    ELEMENTWISE,
    FLOAT_LIKE,
    PURE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    SIGNLESS_INTEGER_OR_INDEX_LIKE,
    Op,
    Operand,
    all_types_match,
    operand,
    prop,
    result,
)
from brogue.dialects.arith.attributes import NO_FLAGS, FastMathAttr
from brogue.dialects.arith.floats import FAST_MATH_SYNTAX, FloatBinary, FloatUnary
from brogue.dialects.arith.integers import IntegerBinary
from brogue.dialects.arith.typing_rules import ONE_TYPE, bool_result_for
from brogue.ir.core import Value
from brogue.ir.term import Type


class IntegerUnary(Op, traits=(PURE, *ONE_TYPE), syntax="$operand attr-dict `:` type($result)"):
    operand: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    result: Value[Type] = result(SIGNLESS_INTEGER_OR_INDEX_LIKE)


class FloatTest(
    Op, traits=(bool_result_for("operand"), PURE, ELEMENTWISE), syntax="$operand attr-dict `:` type($operand)"
):
    operand: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[Type] = result(BOOL_LIKE)


class AbsI(IntegerUnary, name="math.absi"):
    """The magnitude of a signed integer; the least one stays as it is."""


class CountLeadingZeros(IntegerUnary, name="math.ctlz"):
    """The number of zeros above the highest bit that is set."""


class CountTrailingZeros(IntegerUnary, name="math.cttz"):
    """The number of zeros below the lowest bit that is set."""


class CtPop(IntegerUnary, name="math.ctpop"):
    """The number of bits that are set."""


class IPowI(IntegerBinary, name="math.ipowi", traits=(PURE,)):
    """A signed integer to a signed power."""


class IsFinite(FloatTest, name="math.isfinite"):
    """Whether a float is neither infinite nor NaN."""


class IsInf(FloatTest, name="math.isinf"):
    """Whether a float is infinite."""


class IsNaN(FloatTest, name="math.isnan"):
    """Whether a float is NaN."""


class IsNormal(FloatTest, name="math.isnormal"):
    """Whether a float is finite, and neither zero nor subnormal."""


class AbsF(FloatUnary, name="math.absf"):
    """The operand with its sign cleared."""


class Ceil(FloatUnary, name="math.ceil"):
    """Rounds up to a whole number."""


class Floor(FloatUnary, name="math.floor"):
    """Rounds down to a whole number."""


class Round(FloatUnary, name="math.round"):
    """Rounds to the nearest whole number, and a half away from zero."""


class RoundEven(FloatUnary, name="math.roundeven"):
    """Rounds to the nearest whole number, and a half to the even one."""


class Trunc(FloatUnary, name="math.trunc"):
    """Rounds towards zero to a whole number."""


class Sqrt(FloatUnary, name="math.sqrt"):
    """The square root."""


class Rsqrt(FloatUnary, name="math.rsqrt"):
    """One over the square root."""


class Cbrt(FloatUnary, name="math.cbrt"):
    """The cube root."""


class Exp(FloatUnary, name="math.exp"):
    """e to a power."""


class Exp2(FloatUnary, name="math.exp2"):
    """2 to a power."""


class ExpM1(FloatUnary, name="math.expm1"):
    """e to a power, less one; precise near zero."""


class Log(FloatUnary, name="math.log"):
    """The natural logarithm."""


class Log2(FloatUnary, name="math.log2"):
    """The logarithm to base 2."""


class Log10(FloatUnary, name="math.log10"):
    """The logarithm to base 10."""


class Log1p(FloatUnary, name="math.log1p"):
    """The natural logarithm of one plus the operand; precise near zero."""


class Sin(FloatUnary, name="math.sin"):
    """The sine."""


class Cos(FloatUnary, name="math.cos"):
    """The cosine."""


class Tan(FloatUnary, name="math.tan"):
    """The tangent."""


class Asin(FloatUnary, name="math.asin"):
    """The inverse sine."""


class Acos(FloatUnary, name="math.acos"):
    """The inverse cosine."""


class Atan(FloatUnary, name="math.atan"):
    """The inverse tangent."""


class Sinh(FloatUnary, name="math.sinh"):
    """The hyperbolic sine."""


class Cosh(FloatUnary, name="math.cosh"):
    """The hyperbolic cosine."""


class Tanh(FloatUnary, name="math.tanh"):
    """The hyperbolic tangent."""


class Asinh(FloatUnary, name="math.asinh"):
    """The inverse hyperbolic sine."""


class Acosh(FloatUnary, name="math.acosh"):
    """The inverse hyperbolic cosine."""


class Atanh(FloatUnary, name="math.atanh"):
    """The inverse hyperbolic tangent."""


class Erf(FloatUnary, name="math.erf"):
    """The error function."""


class Erfc(FloatUnary, name="math.erfc"):
    """One less the error function."""


class Atan2(FloatBinary, name="math.atan2"):
    """The angle of the point (rhs, lhs)."""


class CopySign(FloatBinary, name="math.copysign"):
    """The magnitude of `lhs` with the sign of `rhs`."""


class PowF(FloatBinary, name="math.powf"):
    """A float to a float power."""


class FPowI(
    Op,
    name="math.fpowi",
    traits=(SAME_OPERANDS_AND_RESULT_SHAPE, all_types_match("lhs", "result"), PURE, ELEMENTWISE),
    syntax=f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)",
):
    """A float to a signed integer power."""

    lhs: Operand[Type] = operand(FLOAT_LIKE)
    rhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[Type] = result(FLOAT_LIKE)


class Fma(
    Op,
    name="math.fma",
    traits=(PURE, *ONE_TYPE),
    syntax=f"$a `,` $b `,` $c {FAST_MATH_SYNTAX} attr-dict `:` type($result)",
):
    """`a * b + c`, rounded once."""

    a: Operand[Type] = operand(FLOAT_LIKE)
    b: Operand[Type] = operand(FLOAT_LIKE)
    c: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[Type] = result(FLOAT_LIKE)


class ClampF(
    Op,
    name="math.clampf",
    traits=(PURE, *ONE_TYPE),
    syntax=f"$value `to` ` ` `[` $min `,` $max `]` {FAST_MATH_SYNTAX} attr-dict `:` type($result)",
):
    """The float between `min` and `max` that is nearest to `value`."""

    value: Operand[Type] = operand(FLOAT_LIKE)
    min: Operand[Type] = operand(FLOAT_LIKE)
    max: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[Type] = result(FLOAT_LIKE)


class SinCos(
    Op,
    name="math.sincos",
    traits=(SAME_OPERANDS_AND_RESULT_SHAPE, all_types_match("operand", "sin", "cos"), PURE, ELEMENTWISE),
    syntax=f"$operand {FAST_MATH_SYNTAX} attr-dict `:` type($operand)",
):
    """The sine and the cosine at once."""

    operand: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    sin: Value[Type] = result(FLOAT_LIKE)
    cos: Value[Type] = result(FLOAT_LIKE)

    def result_names(self) -> tuple[str, str]:
        return "sin", "cos"
