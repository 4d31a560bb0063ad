"""Special functions of each element."""

from __future__ import annotations

from brogue.declare import (
    ELEMENTWISE,
    PURE,
    operand,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    most_specific,
    with_element,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_same_element,
    check_same_shape,
)
from brogue.dialects.stablehlo.constraints import (
    BOOL_TENSOR,
    FLOAT_OR_COMPLEX_TENSOR,
    FLOAT_TENSOR,
    INTEGER_TENSOR,
    TENSOR,
)
from brogue.ir.term import Type
from brogue.ir.types import I1


class Unary(Inferring, traits=[PURE, ELEMENTWISE], syntax="$operand attr-dict `:` type($operand) `->` type($result)"):
    """A function of each element of one tensor."""

    operand: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        return [self.operand.type]


class _OfReal(Unary):
    operand: Tensor = operand(FLOAT_TENSOR)


class _Test(_OfReal):
    result: TensorResult = result(BOOL_TENSOR)

    def infer_types(self) -> list[Type]:
        return [with_element(self.operand.type, I1)]


class Binary(Inferring, traits=[PURE, ELEMENTWISE]):
    """A function of the pairs of elements of two tensors."""

    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        check_same_shape(self, "both operands", self.operands)
        check_same_element(self, "both operands", self.operands)
        return [most_specific([each.type for each in self.operands])]


def _binary(first: str, second: str) -> str:
    return f"${first} `,` ${second} attr-dict `:` type(${first}) `,` type(${second}) `->` type($result)"


class Acos(Unary, name="chlo.acos"):
    """The inverse cosine."""


class Acosh(Unary, name="chlo.acosh"):
    """The inverse hyperbolic cosine."""


class Asin(Unary, name="chlo.asin"):
    """The inverse sine."""


class Asinh(Unary, name="chlo.asinh"):
    """The inverse hyperbolic sine."""


class Atan(Unary, name="chlo.atan"):
    """The inverse tangent."""


class Atanh(Unary, name="chlo.atanh"):
    """The inverse hyperbolic tangent."""


class BesselI1e(Unary, name="chlo.bessel_i1e"):
    """The modified Bessel function of order 1, times `exp(-abs(x))`."""


class Conj(Unary, name="chlo.conj"):
    """The complex conjugate."""


class Cosh(Unary, name="chlo.cosh"):
    """The hyperbolic cosine."""


class Sinh(Unary, name="chlo.sinh"):
    """The hyperbolic sine."""


class Tan(Unary, name="chlo.tan"):
    """The tangent."""


class Square(Unary, name="chlo.square"):
    """The element times itself."""


class Digamma(_OfReal, name="chlo.digamma"):
    """The derivative of `lgamma`."""


class Erf(_OfReal, name="chlo.erf"):
    """The error function."""


class ErfInv(_OfReal, name="chlo.erf_inv"):
    """The inverse of the error function."""


class Erfc(_OfReal, name="chlo.erfc"):
    """`1 - erf(x)`, accurate for large `x`."""


class Lgamma(_OfReal, name="chlo.lgamma"):
    """The logarithm of the magnitude of the gamma function."""


class IsInf(_Test, name="chlo.is_inf"):
    """Whether an element is infinite."""


class IsNegInf(_Test, name="chlo.is_neg_inf"):
    """Whether an element is minus infinity."""


class IsPosInf(_Test, name="chlo.is_pos_inf"):
    """Whether an element is plus infinity."""


class NextAfter(Binary, name="chlo.next_after", syntax=_binary("x", "y")):
    """The float next to `x` in the direction of `y`."""

    x: Tensor = operand(FLOAT_TENSOR)
    y: Tensor = operand(FLOAT_TENSOR)


class Polygamma(Binary, name="chlo.polygamma", syntax=_binary("n", "x")):
    """The `n`th derivative of `digamma`."""

    n: Tensor = operand(FLOAT_TENSOR)
    x: Tensor = operand(FLOAT_TENSOR)


class Zeta(Binary, name="chlo.zeta", syntax=_binary("x", "q")):
    """Hurwitz's zeta function."""

    x: Tensor = operand(FLOAT_TENSOR)
    q: Tensor = operand(FLOAT_TENSOR)


class Mulhi(Binary, name="chlo.mulhi", syntax=_binary("lhs", "rhs")):
    """The upper half of the full product of two integers."""

    lhs: Tensor = operand(INTEGER_TENSOR)
    rhs: Tensor = operand(INTEGER_TENSOR)


class AsinAcosKernel(Unary, name="chlo._asin_acos_kernel"):
    """The part that `asin` and `acos` of a complex number share."""
