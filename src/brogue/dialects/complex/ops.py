"""Making complex numbers, taking them apart, and computing with them."""

from __future__ import annotations

import builtins
from typing import Any, Final

from brogue.declare import (
    ANY_FLOAT,
    ARRAY_ATTR,
    CONSTANT_LIKE,
    ELEMENTWISE,
    PURE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    SIGNLESS_INTEGER,
    Op,
    Operand,
    Trait,
    all_types_match,
    operand,
    prop,
    result,
    types_match_with,
    with_part,
)
from brogue.dialects.arith import constants as arith
from brogue.dialects.arith.attributes import NO_FLAGS, FastMathAttr
from brogue.dialects.arith.floats import FAST_MATH_SYNTAX
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.numbers import exact_number_attr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, ComplexType, FloatType, IntegerType, bit_width

COMPLEX_FLOAT: Final = with_part(
    ComplexType, lambda type: type.element_type, ANY_FLOAT, "complex type with floating-point elements"
)


def _has_element_type(field: str, role: str = "result") -> Trait:
    return types_match_with(
        f"complex element type matches {role} type", "complex", field, lambda type: type.element_type
    )


class Constant(Op, name="complex.constant", traits=(CONSTANT_LIKE, PURE), syntax="$value attr-dict `:` type($complex)"):
    """A complex number, given as an array of its real and imaginary parts."""

    value: ArrayAttr = prop(ARRAY_ATTR)
    complex: Value[ComplexType] = result(ComplexType)

    def result_names(self) -> str:
        return "cst"

    def verify_signature(self) -> None:
        if len(self.value) != 2:
            raise self.error("requires 'value' to be a complex constant, represented as array of two values")
        real, imaginary = self.value
        if not isinstance(real, (FloatAttr, IntegerAttr)) or not isinstance(imaginary, (FloatAttr, IntegerAttr)):
            raise self.error("requires attribute's elements to be float or integer attributes")
        element = self.complex.type.element_type
        if real.type is not element or imaginary.type is not element:
            raise self.error(
                f"requires attribute's element types ('{real.type}', '{imaginary.type}') "
                f"to match the element type of the op's return type ('{element}')"
            )


def constant(value: builtins.complex, type: ComplexType, **keywords: Any) -> Constant:
    """A constant op for a Python number."""
    parts = [exact_number_attr(part, type.element_type) for part in (value.real, value.imag)]
    return Constant(ArrayAttr(parts), result_types=[type], **keywords)


def make_constant(value: Attribute, type: Type) -> Operation | None:
    """The op that gives a folded value: a complex number, or whatever `arith` can make."""
    if not isinstance(value, ArrayAttr) or not isinstance(type, ComplexType):
        return arith.make_constant(value, type)
    fits = [isinstance(part, (FloatAttr, IntegerAttr)) and part.type is type.element_type for part in value]
    return Constant(value, result_types=[type]) if fits == [True, True] else None


class Create(
    Op,
    name="complex.create",
    traits=(
        PURE,
        all_types_match("real", "imaginary"),
        _has_element_type("real", "real operand"),
        _has_element_type("imaginary", "imaginary operand"),
    ),
    syntax="$real `,` $imaginary attr-dict `:` type($complex)",
):
    """The number with these parts."""

    real: Operand[FloatType] = operand(ANY_FLOAT)
    imaginary: Operand[FloatType] = operand(ANY_FLOAT)
    complex: Value[ComplexType] = result(COMPLEX_FLOAT)


class Bitcast(
    Op, name="complex.bitcast", traits=(PURE,), syntax="$operand attr-dict `:` type($operand) `to` type($result)"
):
    """The bits of a complex number as an integer or a float, or the reverse. The real part is in the low bits."""

    operand: Operand[Type] = operand()
    result: Value[Type] = result()

    def verify_signature(self) -> None:
        source, target = self.operand.type, self.result.type
        if source is target:
            return
        for role, type in (("operand", source), ("result", target)):
            if not isinstance(type, (IntegerType, FloatType, ComplexType)):
                raise self.error(f"{role} must be int/float/complex")
        if isinstance(source, ComplexType) == isinstance(target, ComplexType):
            raise self.error("requires that either input or output has a complex type")
        if _width(source) != _width(target):
            raise self.error("casting bitwidths do not match")


def _width(type: Type) -> int:
    return 2 * bit_width(type.element_type) if isinstance(type, ComplexType) else bit_width(type)


class Unary(Op, syntax=f"$complex {FAST_MATH_SYNTAX} attr-dict `:` type($complex)"):
    complex: Operand[ComplexType] = operand(COMPLEX_FLOAT)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)


class Re(Unary, name="complex.re", traits=(_has_element_type("real"), PURE, ELEMENTWISE)):
    """The real part."""

    real: Value[FloatType] = result(ANY_FLOAT)


class Im(Unary, name="complex.im", traits=(_has_element_type("imaginary"), PURE, ELEMENTWISE)):
    """The imaginary part."""

    imaginary: Value[FloatType] = result(ANY_FLOAT)


class Measure(Unary, traits=(_has_element_type("result"), PURE, ELEMENTWISE)):
    result: Value[FloatType] = result(ANY_FLOAT)


class Abs(Measure, name="complex.abs"):
    """The distance from zero."""


class Angle(Measure, name="complex.angle"):
    """The angle to the positive real axis, from -pi to pi."""


class Function(Unary, traits=(SAME_OPERANDS_AND_RESULT_TYPE, PURE, ELEMENTWISE)):
    result: Value[ComplexType] = result(COMPLEX_FLOAT)


class Neg(Function, name="complex.neg"):
    """The number with the signs of both parts flipped."""


class Conj(Function, name="complex.conj"):
    """The number with the sign of its imaginary part flipped."""


class Sign(Function, name="complex.sign"):
    """The number divided by its distance from zero; zero stays as it is."""


class Sqrt(Function, name="complex.sqrt"):
    """The square root whose real part is not negative."""


class Rsqrt(Function, name="complex.rsqrt"):
    """One over the square root."""


class Exp(Function, name="complex.exp"):
    """`e` to the power of the number."""


class Expm1(Function, name="complex.expm1"):
    """`exp(z) - 1`, accurate near zero."""


class Log(Function, name="complex.log"):
    """The natural logarithm, with an imaginary part from -pi to pi."""


class Log1p(Function, name="complex.log1p"):
    """`log(1 + z)`, accurate near zero."""


class Sin(Function, name="complex.sin"):
    """The sine."""


class Cos(Function, name="complex.cos"):
    """The cosine."""


class Tan(Function, name="complex.tan"):
    """The tangent."""


class Tanh(Function, name="complex.tanh"):
    """The hyperbolic tangent."""


class Binary(
    Op,
    traits=(PURE, SAME_OPERANDS_AND_RESULT_TYPE, ELEMENTWISE),
    syntax=f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($result)",
):
    lhs: Operand[ComplexType] = operand(COMPLEX_FLOAT)
    rhs: Operand[ComplexType] = operand(COMPLEX_FLOAT)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[ComplexType] = result(COMPLEX_FLOAT)


class Add(Binary, name="complex.add"):
    """A sum."""


class Sub(Binary, name="complex.sub"):
    """A difference."""


class Mul(Binary, name="complex.mul"):
    """A product."""


class Div(Binary, name="complex.div"):
    """A quotient."""


class Pow(Binary, name="complex.pow"):
    """`exp(rhs * log(lhs))`."""


class Atan2(Binary, name="complex.atan2"):
    """`-i * log((rhs + i * lhs) / sqrt(rhs**2 + lhs**2))`, which for real numbers is their `atan2`."""


class Powi(
    Op,
    name="complex.powi",
    traits=(PURE, ELEMENTWISE, SAME_OPERANDS_AND_RESULT_SHAPE, all_types_match("lhs", "result")),
    syntax=f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($result) `,` type($rhs)",
):
    """A complex number to the power of a signed integer."""

    lhs: Operand[ComplexType] = operand(COMPLEX_FLOAT)
    rhs: Operand[IntegerType] = operand(SIGNLESS_INTEGER)
    fastmath: frozenset[str] | None = prop(FastMathAttr, default=None)
    result: Value[ComplexType] = result(COMPLEX_FLOAT)


class Comparison(
    Op, traits=(PURE, all_types_match("lhs", "rhs"), ELEMENTWISE), syntax="$lhs `,` $rhs attr-dict `:` type($lhs)"
):
    lhs: Operand[ComplexType] = operand(COMPLEX_FLOAT)
    rhs: Operand[ComplexType] = operand(COMPLEX_FLOAT)
    result: Value[IntegerType] = result(I1)


class Equal(Comparison, name="complex.eq"):
    """Whether both parts are equal. A NaN equals nothing."""


class NotEqual(Comparison, name="complex.neq"):
    """Whether either part differs or is NaN."""
