"""Ops that compute each element of their result from the elements at the same place."""

from __future__ import annotations

from collections.abc import Mapping

from brogue.declare import (
    COMMUTATIVE,
    ELEMENTWISE,
    PURE,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    most_specific,
    real_part,
    with_element,
)
from brogue.dialects.stablehlo.attributes import (
    ResultAccuracy,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_bounds,
    check_result_shape,
    check_same_element,
    check_same_shape,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    BITS_TENSOR,
    FLOAT_OR_COMPLEX_TENSOR,
    FLOAT_TENSOR,
    INEXACT_TENSOR,
    INTEGER_TENSOR,
    NUMBER_TENSOR,
    PLAIN_TENSOR,
    QUANTIZED_TENSOR,
    REAL_TENSOR,
    SIGNED_TENSOR,
    TENSOR,
    is_per_axis,
    is_quantized,
)
from brogue.dialects.stablehlo.enums import (
    ResultAccuracyModeAttr,
)
from brogue.dialects.stablehlo.syntax import Directives
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.support.hints import Any, Self


class Unary(
    Directives,
    Inferring,
    traits=[PURE, ELEMENTWISE],
    syntax="$operand attr-dict `:` custom<UnaryTypes>(type($operand), type($result))",
):
    """An op on each element of one tensor."""

    operand: Tensor = operand(TENSOR)
    result: TensorResult = result(ANY_TENSOR)

    def infer_types(self) -> list[Type]:
        return [self.operand.type]


class Binary(
    Directives,
    Inferring,
    traits=[PURE, ELEMENTWISE],
    syntax="$lhs `,` $rhs attr-dict `:` custom<BinaryTypes>(type($lhs), type($rhs), type($result))",
):
    """An op on the pairs of elements of two tensors."""

    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(TENSOR)
    result: TensorResult = result(ANY_TENSOR)

    def infer_types(self) -> list[Type]:
        check_same_shape(self, "both operands", [self.lhs, self.rhs])
        check_same_element(self, "both operands", [self.lhs, self.rhs])
        return [most_specific([self.lhs.type, self.rhs.type])]

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return dict.fromkeys(["lhs", "rhs"], known.get("lhs") or known["rhs"])


class _Approximate(Unary):
    operand: Tensor = operand(INEXACT_TENSOR)
    result_accuracy: ResultAccuracy = prop(
        ResultAccuracy, optional=True, default=ResultAccuracy(mode=ResultAccuracyModeAttr("DEFAULT"))
    )


class _ToReal(Unary):
    def infer_types(self) -> list[Type]:
        return [with_element(self.operand.type, real_part(self.operand.type.element_type))]


class _Converting(Unary):
    @classmethod
    def build(cls, operand: ValueLike, element_type: Type, **keywords: Any) -> Self:
        return cls(operand, result_types=[with_element(as_value(operand).type, element_type)], **keywords)

    def infer_types(self) -> list[Type]:
        raise self.error("needs `result_types`; or call `build` with the element type")

    def verify_signature(self) -> None:
        check_bounds(self)
        check_result_shape(self, self.operand.type.shape)


class _Rounding(Unary):
    operand: Tensor = operand(REAL_TENSOR)


class _Arithmetic(Binary):
    lhs: Tensor = operand(NUMBER_TENSOR)
    rhs: Tensor = operand(NUMBER_TENSOR)


class _Shift(Binary):
    lhs: Tensor = operand(INTEGER_TENSOR)
    rhs: Tensor = operand(INTEGER_TENSOR)


class _Bitwise(Binary, traits=[COMMUTATIVE]):
    lhs: Tensor = operand(BITS_TENSOR)
    rhs: Tensor = operand(BITS_TENSOR)


class Cbrt(_Approximate, name="stablehlo.cbrt"):
    """The cube root."""


class Cosine(_Approximate, name="stablehlo.cosine"):
    """The cosine."""


class Exponential(_Approximate, name="stablehlo.exponential"):
    """`e` to the power of the operand."""


class ExponentialMinusOne(_Approximate, name="stablehlo.exponential_minus_one"):
    """`exp(x) - 1`, accurate near zero."""


class Log(_Approximate, name="stablehlo.log"):
    """The natural logarithm."""


class LogPlusOne(_Approximate, name="stablehlo.log_plus_one"):
    """`log(1 + x)`, accurate near zero."""


class Logistic(_Approximate, name="stablehlo.logistic"):
    """`1 / (1 + exp(-x))`."""


class Rsqrt(_Approximate, name="stablehlo.rsqrt"):
    """`1 / sqrt(x)`."""


class Sine(_Approximate, name="stablehlo.sine"):
    """The sine."""


class Sqrt(_Approximate, name="stablehlo.sqrt"):
    """The square root."""


class Tan(_Approximate, name="stablehlo.tan"):
    """The tangent."""


class Tanh(_Approximate, name="stablehlo.tanh"):
    """The hyperbolic tangent."""


class Ceil(_Rounding, name="stablehlo.ceil"):
    """Rounds up."""


class Floor(_Rounding, name="stablehlo.floor"):
    """Rounds down."""


class RoundNearestAfz(_Rounding, name="stablehlo.round_nearest_afz"):
    """Rounds to the nearest integer, and halves away from zero."""


class RoundNearestEven(_Rounding, name="stablehlo.round_nearest_even"):
    """Rounds to the nearest integer, and halves to the even one."""


class Abs(_ToReal, name="stablehlo.abs"):
    """The magnitude, which is real for a complex number."""

    operand: Tensor = operand(SIGNED_TENSOR)


class Negate(Unary, name="stablehlo.negate"):
    """Changes the sign."""

    operand: Tensor = operand(NUMBER_TENSOR)


class Sign(Unary, name="stablehlo.sign"):
    """The number divided by its magnitude; a zero or a NaN stays as it is."""

    operand: Tensor = operand(SIGNED_TENSOR)


class Not(Unary, name="stablehlo.not"):
    """Flips each bit."""

    operand: Tensor = operand(BITS_TENSOR)


class CountLeadingZeros(Unary, name="stablehlo.count_leading_zeros"):
    """The number of zeros above the highest set bit."""

    operand: Tensor = operand(INTEGER_TENSOR)


class Popcnt(Unary, name="stablehlo.popcnt"):
    """The number of set bits."""

    operand: Tensor = operand(INTEGER_TENSOR)


class Real(_ToReal, name="stablehlo.real"):
    """The real part."""

    operand: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)


class Imag(_ToReal, name="stablehlo.imag"):
    """The imaginary part, which is zero for a float."""

    operand: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)


class Convert(_Converting, name="stablehlo.convert"):
    """Converts to the result's element type."""

    operand: Tensor = operand(PLAIN_TENSOR)
    result: TensorResult = result(PLAIN_TENSOR)


class UniformQuantize(_Converting, name="stablehlo.uniform_quantize"):
    """Converts to the result's quantized type."""

    operand: Tensor = operand(FLOAT_TENSOR | QUANTIZED_TENSOR)
    result: TensorResult = result(QUANTIZED_TENSOR)

    def verify_signature(self) -> None:
        given: Any = self.operand.type.element_type
        made: Any = self.result.type.element_type
        floats = given.expressed_type if is_quantized(given) else given
        require(self, floats is made.expressed_type, f"expects its result to express '{floats}'")


class UniformDequantize(Unary, name="stablehlo.uniform_dequantize"):
    """The floats that quantized numbers stand for."""

    operand: Tensor = operand(QUANTIZED_TENSOR)

    def infer_types(self) -> list[Type]:
        quantized: Any = self.operand.type.element_type
        return [with_element(self.operand.type, quantized.expressed_type)]


class Add(Binary, name="stablehlo.add", traits=[COMMUTATIVE]):
    """The sum; for booleans, `or`."""

    lhs: Tensor = operand(ANY_TENSOR)
    rhs: Tensor = operand(ANY_TENSOR)

    def verify_signature(self) -> None:
        elements: list[Any] = [each.type.element_type for each in (self.lhs, self.rhs, self.result)]
        if not all(map(is_quantized, elements)):
            super().verify_signature()
            return
        is_alike = len({(each.storage_type, each.expressed_type) for each in elements}) == 1
        require(self, is_alike, "requires the same storage type and expressed type for all operands and results")
        axes = [each.quantized_dimension for each in elements if is_per_axis(each)]
        has_axis = is_per_axis(elements[2]) and len(axes) > 1 and len(set(axes)) == 1
        require(self, not axes or has_axis, "requires its result to be quantized along the same axis as its operands")


class Multiply(Binary, name="stablehlo.multiply", traits=[COMMUTATIVE]):
    """The product; for booleans, `and`."""


class Maximum(Binary, name="stablehlo.maximum", traits=[COMMUTATIVE]):
    """The larger element, or NaN if either is."""


class Minimum(Binary, name="stablehlo.minimum", traits=[COMMUTATIVE]):
    """The smaller element, or NaN if either is."""


class Subtract(_Arithmetic, name="stablehlo.subtract"):
    """The difference."""


class Divide(_Arithmetic, name="stablehlo.divide"):
    """The quotient, which for integers is rounded towards zero."""


class Remainder(_Arithmetic, name="stablehlo.remainder"):
    """The remainder, with the sign of `lhs`."""


class Power(_Arithmetic, name="stablehlo.power"):
    """`lhs` to the power of `rhs`."""


class Atan2(Binary, name="stablehlo.atan2"):
    """The angle of the point whose `y` is `lhs` and whose `x` is `rhs`."""

    lhs: Tensor = operand(INEXACT_TENSOR)
    rhs: Tensor = operand(INEXACT_TENSOR)


class ShiftLeft(_Shift, name="stablehlo.shift_left"):
    """Shifts left; shifting by the width or more gives zero."""


class ShiftRightArithmetic(_Shift, name="stablehlo.shift_right_arithmetic"):
    """Shifts right, filling with the top bit."""


class ShiftRightLogical(_Shift, name="stablehlo.shift_right_logical"):
    """Shifts right, filling with zeros."""


class And(_Bitwise, name="stablehlo.and"):
    """Bitwise `and`."""


class Or(_Bitwise, name="stablehlo.or"):
    """Bitwise `or`."""


class Xor(_Bitwise, name="stablehlo.xor"):
    """Bitwise `xor`."""
