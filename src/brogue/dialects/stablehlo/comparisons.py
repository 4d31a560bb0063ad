"""Elementwise ops with a syntax of their own: comparing, choosing, and changing the form of numbers."""

from __future__ import annotations

from collections.abc import Mapping

from brogue import declare
from brogue.declare import (
    ELEMENTWISE,
    NO_MEMORY_EFFECT,
    PURE,
    Op,
    OpParser,
    OpPrinter,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    most_specific,
    shapes_agree,
    stored_width,
    with_element,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_same_element,
    check_same_shape,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    BOOL_TENSOR,
    COMPLEX_TENSOR,
    COUNT_32,
    DIMENSION_32,
    PART_TENSOR,
    REAL_TENSOR,
    TENSOR,
)
from brogue.dialects.stablehlo.enums import (
    ComparisonDirectionAttr,
    ComparisonTypeAttr,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives, signature_types
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import (
    I1,
    ComplexType,
    FunctionType,
    RankedTensorType,
)
from brogue.support.hints import Any


class Compare(
    Inferring,
    name="stablehlo.compare",
    traits=[PURE, ELEMENTWISE],
    syntax=f"$comparison_direction `,` $lhs `,` $rhs (`,` $compare_type^)? {SIGNATURE}",
):
    """Tests a relation between the elements of two tensors."""

    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(TENSOR)
    comparison_direction: str = prop(ComparisonDirectionAttr)
    compare_type: str | None = prop(ComparisonTypeAttr, default=None)
    result: TensorResult = result(BOOL_TENSOR)

    def infer_types(self) -> list[Type]:
        check_same_shape(self, "both operands", [self.lhs, self.rhs])
        check_same_element(self, "both operands", [self.lhs, self.rhs])
        return [with_element(most_specific([self.lhs.type, self.rhs.type]), I1)]

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return dict.fromkeys(["lhs", "rhs"], known.get("lhs") or known["rhs"])


class IsFinite(Inferring, name="stablehlo.is_finite", traits=[PURE, ELEMENTWISE], syntax=f"$x {SIGNATURE}"):
    """Whether an element is neither infinite nor NaN."""

    x: Tensor = operand(REAL_TENSOR)
    y: TensorResult = result(BOOL_TENSOR)

    def infer_types(self) -> list[Type]:
        return [with_element(self.x.type, I1)]


class Select(
    Directives,
    Inferring,
    name="stablehlo.select",
    traits=[PURE],
    syntax="$pred `,` $on_true `,` $on_false attr-dict `:`"
    " custom<Types>(type($pred), type($on_true), type($on_false), type($result))",
):
    """Takes each element from one of two tensors. `pred` may be a scalar."""

    pred: Tensor = operand(BOOL_TENSOR)
    on_true: Tensor = operand(TENSOR)
    on_false: Tensor = operand(TENSOR)
    result: TensorResult = result(TENSOR)

    @staticmethod
    def parse_types(p: OpParser) -> tuple[Type, ...]:
        first = p.parse_type()
        if isinstance(first, FunctionType):
            return signature_types(p, first, 3)
        p.expect(",")
        return (first, *[p.parse_type()] * 3)

    @staticmethod
    def print_types(p: OpPrinter, op: Operation, pred: Type, *others: Type) -> None:
        if len(set(others)) == 1:
            p.types([pred, others[0]])
        else:
            p.signature(op)

    def infer_types(self) -> list[Type]:
        choices = [self.on_true, self.on_false]
        check_same_shape(self, "all operands", [*choices, self.pred] if self.pred.type.rank else choices)
        check_same_element(self, "both choices", choices)
        return [most_specific([each.type for each in choices])]

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return dict.fromkeys(["on_true", "on_false"], known.get("on_true") or known["on_false"])


class Clamp(
    Directives,
    Inferring,
    name="stablehlo.clamp",
    traits=[PURE],
    syntax="$min `,` $operand `,` $max attr-dict `:`"
    " custom<TernaryTypes>(type($min), type($operand), type($max), type($result))",
):
    """Keeps each element between two limits, which may be scalars."""

    min: Tensor = operand(TENSOR)
    operand: Tensor = operand(TENSOR)
    max: Tensor = declare.operand(TENSOR)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        for limit in (self.min, self.max):
            if limit.type.rank:
                check_same_shape(self, "the operand and a limit that is no scalar", [self.operand, limit])
        check_same_element(self, "all operands", [self.min, self.operand, self.max])
        return [self.operand.type]

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return dict.fromkeys(["min", "max"], RankedTensorType([], known["operand"].element_type))


class Complex(
    Directives,
    Inferring,
    name="stablehlo.complex",
    traits=[PURE, ELEMENTWISE],
    syntax="$lhs `,` $rhs attr-dict `:` custom<Types>(type($lhs), type($rhs), type($result))",
):
    """Makes complex numbers of real and imaginary parts."""

    lhs: Tensor = operand(PART_TENSOR)
    rhs: Tensor = operand(PART_TENSOR)
    result: TensorResult = result(COMPLEX_TENSOR)

    @staticmethod
    def parse_types(p: OpParser) -> tuple[Type, ...]:
        start, type = p.start, p.parse_type()
        if isinstance(type, FunctionType):
            return signature_types(p, type, 2)
        part = _part_of(type)
        if part is None:
            raise p.error("expected tensor with complex element type", start)
        return part, part, type

    @staticmethod
    def print_types(p: OpPrinter, op: Operation, lhs: Type, rhs: Type, whole: Type) -> None:
        if lhs is rhs is _part_of(whole):
            p.type(whole)
        else:
            p.signature(op)

    def infer_types(self) -> list[Type]:
        check_same_element(self, "both operands", [self.lhs, self.rhs])
        return [with_element(self.lhs.type, ComplexType(self.lhs.type.element_type))]


def _part_of(type: Type) -> Type | None:
    if isinstance(type, RankedTensorType) and isinstance(type.element_type, ComplexType):
        return with_element(type, type.element_type.element_type)
    return None


class ReducePrecision(
    Directives,
    Inferring,
    name="stablehlo.reduce_precision",
    traits=[PURE, ELEMENTWISE],
    syntax="$operand `,` `format` `=` custom<Format>($exponent_bits, $mantissa_bits) attr-dict `:`"
    " custom<UnaryTypes>(type($operand), type($output))",
):
    """Rounds to what a float with fewer bits can hold, keeping the type."""

    operand: Tensor = operand(REAL_TENSOR)
    exponent_bits: int = prop(COUNT_32)
    mantissa_bits: int = prop(DIMENSION_32)
    output: TensorResult = result(REAL_TENSOR)

    @staticmethod
    def parse_format(p: OpParser) -> tuple[int, int]:
        start, word = p.start, p.parse_keyword()
        exponent, _, mantissa = word[1:].partition("m")
        if word[0] != "e" or not all(each.isdigit() and len(each) < 10 for each in (exponent, mantissa)):
            raise p.error(f"expected exponent mantissa in format e#m#, saw {word}", start)
        return int(exponent), int(mantissa)

    @staticmethod
    def print_format(p: OpPrinter, op: Operation, exponent: int, mantissa: int) -> None:
        p.write(f"e{exponent}m{mantissa}")

    def infer_types(self) -> list[Type]:
        return [self.operand.type]


class BitcastConvert(Op, name="stablehlo.bitcast_convert", traits=[NO_MEMORY_EFFECT], syntax=f"$operand {SIGNATURE}"):
    """Reads the same bits as another type. The narrower type has one more dimension."""

    operand: Tensor = operand(ANY_TENSOR)
    result: TensorResult = result(ANY_TENSOR)

    def verify_signature(self) -> None:
        narrow, wide = sorted([self.operand.type, self.result.type], key=lambda type: stored_width(type.element_type))
        is_complex = {isinstance(type.element_type, ComplexType) for type in (narrow, wide)}
        require(self, len(is_complex) == 1, "cannot convert between real and complex types")
        pieces, rest = divmod(stored_width(wide.element_type), stored_width(narrow.element_type))
        require(self, not rest, "requires the width of one element type to be a multiple of the other's")
        shape = wide.shape if pieces == 1 else [*wide.shape, pieces]
        if not shapes_agree(shape, narrow.shape):
            raise self.error(
                f"expects '{RankedTensorType(shape, narrow.element_type)}' to go with '{wide}', but got '{narrow}'"
            )
