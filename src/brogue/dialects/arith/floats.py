"""Arithmetic on floats, as IEEE 754 has it."""

from __future__ import annotations

from brogue.declare import (
    COMMUTATIVE,
    FLOAT_LIKE,
    PURE,
    Op,
    Operand,
    operand,
    prop,
    result,
)
from brogue.dialects.arith.attributes import NO_FLAGS, FastMathAttr
from brogue.dialects.arith.typing_rules import ONE_TYPE
from brogue.ir.core import Value
from brogue.ir.term import Type

FAST_MATH_SYNTAX = "(`fastmath` `` $fastmath^)?"


class FloatUnary(Op, traits=(PURE, *ONE_TYPE), syntax=f"$operand {FAST_MATH_SYNTAX} attr-dict `:` type($result)"):
    operand: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[Type] = result(FLOAT_LIKE)


class FloatBinary(Op, traits=(PURE, *ONE_TYPE), syntax=f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($result)"):
    lhs: Operand[Type] = operand(FLOAT_LIKE)
    rhs: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[Type] = result(FLOAT_LIKE)


class NegF(FloatUnary, name="arith.negf"):
    """The operand with its sign flipped."""


class AddF(FloatBinary, name="arith.addf", traits=(COMMUTATIVE,)):
    """A sum."""


class SubF(FloatBinary, name="arith.subf"):
    """A difference."""


class MulF(FloatBinary, name="arith.mulf", traits=(COMMUTATIVE,)):
    """A product."""


class DivF(FloatBinary, name="arith.divf"):
    """A quotient."""


class RemF(FloatBinary, name="arith.remf"):
    """The remainder of a division rounded towards zero."""


class MaximumF(FloatBinary, name="arith.maximumf", traits=(COMMUTATIVE,)):
    """The greater operand, or NaN if either is; -0.0 is less than 0.0."""


class MinimumF(FloatBinary, name="arith.minimumf", traits=(COMMUTATIVE,)):
    """The lesser operand, or NaN if either is; -0.0 is less than 0.0."""


class MaxNumF(FloatBinary, name="arith.maxnumf", traits=(COMMUTATIVE,)):
    """The greater operand, passing over a NaN."""


class MinNumF(FloatBinary, name="arith.minnumf", traits=(COMMUTATIVE,)):
    """The lesser operand, passing over a NaN."""
