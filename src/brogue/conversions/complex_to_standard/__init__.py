"""`--convert-complex-to-standard`: computes with the parts of complex numbers, in `arith` and `math`.

Each op takes its operands apart with `complex.re` and `complex.im`, applies a formula of `algebraic` or
`transcendental`, and joins the result with `complex.create`. The formulas have no branches: they select among the
values of their cases.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, Literal

from brogue.conversions.complex_to_standard import algebraic, transcendental
from brogue.conversions.complex_to_standard.reals import Parts, V
from brogue.dialects import arith, complex
from brogue.ir.core import Operation
from brogue.ir.operands import as_value
from brogue.ir.spec import Trait
from brogue.ir.term import Type
from brogue.ir.types import F32, ComplexType, bit_width
from brogue.passes import define_pass
from brogue.rewrite import Rewriter, RuleSet, Target, convert

RULES: Final = RuleSet(mirror=False)

_FORMULAS: Final[dict[type, Callable[..., Parts | V]]] = {
    complex.Abs: algebraic.length,
    complex.Angle: transcendental.angle,
    complex.Atan2: transcendental.arctangent,
    complex.Cos: transcendental.cosine,
    complex.Div: algebraic.divide,
    complex.Exp: transcendental.exponential,
    complex.Expm1: transcendental.exponential_minus_one,
    complex.Log: transcendental.logarithm,
    complex.Log1p: transcendental.logarithm_of_one_plus,
    complex.Mul: algebraic.multiply,
    complex.Pow: transcendental.power,
    complex.Powi: transcendental.power,
    complex.Rsqrt: algebraic.reciprocal_root,
    complex.Sign: algebraic.sign,
    complex.Sin: transcendental.sine,
    complex.Sqrt: algebraic.root,
    complex.Tan: transcendental.tangent,
    complex.Tanh: transcendental.hyperbolic_tangent,
}


@define_pass("convert-complex-to-standard", title="ConvertComplexToStandardPass")
def convert_complex_to_standard(
    op: Operation, *, complex_range: Literal["improved", "basic", "none"] = "improved"
) -> None:
    """Rewrite arithmetic on complex numbers with arith and math ops on their parts."""
    # The other ranges ask for the textbook division, which overflows where the divisor's square does.
    convert(op, RULES if complex_range == "improved" else _NAIVE + RULES, Target())


@RULES.on(Trait("LinalgStructuredInterface"))
def generalize_named_op(op: Operation, rewriter: Rewriter) -> bool:
    """The payload of a named op is fixed, so it cannot be rewritten where it is."""
    from brogue.dialects import linalg  # most programs do not need it

    if not isinstance(op, linalg.Named) or not any(inner.spec.dialect_name == "complex" for inner in op.payload):
        return False
    linalg.generalize(op, rewriter)
    return True


def _parts(number: V) -> Parts:
    return complex.Re(number).real, complex.Im(number).imaginary


def _joined(op: Operation, real: Any, imaginary: Any) -> Operation:
    return complex.Create(real, imaginary, result_types=op.result_types)


def _widened(number: V, type: Type) -> Parts:
    if not isinstance(number.type, ComplexType):  # an integer exponent
        return arith.SIToFP.build(number, type).result, as_value(0.0, type)
    real, imaginary = _parts(number)
    if real.type is type:
        return real, imaginary
    return arith.ExtF.build(real, type).result, arith.ExtF.build(imaginary, type).result


def _apply(op: Operation, formula: Callable[..., Parts | V]) -> Operation | V:
    """Floats of fewer than 32 bits have too little range for the formulas, so those are worked out in `f32`."""
    element = op.operands[0].type.element_type
    working = F32 if bit_width(element) < 32 else element
    found = formula(*[_widened(operand, working) for operand in op.operands])
    parts = list(found) if isinstance(found, tuple) else [found]
    if working is not element:
        parts = [arith.TruncF.build(part, element).result for part in parts]
    return _joined(op, *parts) if len(parts) == 2 else parts[0]


@RULES.on(*_FORMULAS)
def apply_formula(op: Operation, rewriter: Rewriter) -> Operation | V:
    return _apply(op, _FORMULAS[type(op)])


_NAIVE: Final = RuleSet(mirror=False)


@_NAIVE.on(complex.Div)
def divide_naively(op: complex.Div, rewriter: Rewriter) -> Operation | V:
    return _apply(op, algebraic.divide_naively)


@RULES.on(complex.Add, complex.Sub)
def add_parts(op: complex.Add | complex.Sub, rewriter: Rewriter) -> Operation:
    kind = arith.AddF if isinstance(op, complex.Add) else arith.SubF
    return _joined(op, *[kind(lhs, rhs, op.fastmath) for lhs, rhs in zip(_parts(op.lhs), _parts(op.rhs), strict=True)])


@RULES.on(complex.Neg, complex.Conj)
def negate_parts(op: complex.Neg | complex.Conj, rewriter: Rewriter) -> Operation:
    real, imaginary = _parts(op.complex)
    return _joined(op, -real if isinstance(op, complex.Neg) else real, -imaginary)


@RULES.on(complex.Equal, complex.NotEqual)
def compare_parts(op: complex.Equal | complex.NotEqual, rewriter: Rewriter) -> Operation:
    predicate, join = ("oeq", arith.AndI) if isinstance(op, complex.Equal) else ("une", arith.OrI)
    real, imaginary = (arith.CmpF(predicate, *pair) for pair in zip(_parts(op.lhs), _parts(op.rhs), strict=True))
    return join(real, imaginary)
