"""Elementwise ops that first broadcast their operands to one shape, as NumPy does. JAX does not emit them."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    CONSTANT_LIKE,
    DENSE_I64_ARRAY_ATTR,
    ELEMENTS_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    TYPED_ATTR,
    operand,
    prop,
    result,
)
from brogue.dialects.chlo.attributes import ComparisonDirectionAttr, ComparisonTypeAttr
from brogue.dialects.stablehlo.agreement import known_size, sizes_agree
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_dimensions,
    check_length,
    check_same_element,
    require,
)
from brogue.dialects.stablehlo.constraints import BOOL_TENSOR, PART_TENSOR, TENSOR
from brogue.dialects.stablehlo.syntax import SIGNATURE
from brogue.ir.core import Operation
from brogue.ir.term import Type, TypedAttr
from brogue.ir.types import I1, ComplexType, RankedTensorType


def _broadcast(op: Operation, shapes: Sequence[Sequence[int]]) -> list[int]:
    rank = max(map(len, shapes))
    shape = []
    for sizes in zip(*([1] * (rank - len(each)) + list(each) for each in shapes), strict=True):
        others = [size for size in sizes if size != 1]
        require(op, sizes_agree(*others), "has operands whose shapes cannot be broadcast together")
        shape.append(known_size(others) if others else 1)
    return shape


class _Pairing(Inferring, traits=[NO_MEMORY_EFFECT], syntax=f"$lhs `,` $rhs {SIGNATURE}"):
    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(TENSOR)
    broadcast_dimensions: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None, kw_only=True)
    result: TensorResult = result(TENSOR)

    def _element_type(self) -> Type:
        return self.lhs.type.element_type

    def infer_types(self) -> list[Type]:
        check_same_element(self, "both operands", [self.lhs, self.rhs])
        short, long = sorted([self.lhs.type.shape, self.rhs.type.shape], key=len)
        targets = self.broadcast_dimensions
        if targets is not None and len(short) != len(long):
            check_length(self, "broadcast_dimensions", len(targets), len(short))
            check_dimensions(self, "broadcast_dimensions", targets, len(long))
            placed = dict(zip(targets, short, strict=True))
            short = tuple(placed.get(at, 1) for at in range(len(long)))
        return [RankedTensorType(_broadcast(self, [short, long]), self._element_type())]


class BroadcastCompare(_Pairing, name="chlo.broadcast_compare"):
    """`compare`, with broadcasting."""

    comparison_direction: str = prop(ComparisonDirectionAttr)
    compare_type: str | None = prop(ComparisonTypeAttr, default=None)

    def _element_type(self) -> Type:
        return I1


class BroadcastComplex(_Pairing, name="chlo.broadcast_complex"):
    """`complex`, with broadcasting."""

    lhs: Tensor = operand(PART_TENSOR)

    def _element_type(self) -> Type:
        return ComplexType(self.lhs.type.element_type)


class BroadcastSelect(
    Inferring, name="chlo.broadcast_select", traits=[NO_MEMORY_EFFECT], syntax=f"operands {SIGNATURE}"
):
    """`select`, with broadcasting."""

    pred: Tensor = operand(BOOL_TENSOR)
    on_true: Tensor = operand(TENSOR)
    on_false: Tensor = operand(TENSOR)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        check_same_element(self, "both choices", [self.on_true, self.on_false])
        shape = _broadcast(self, [each.type.shape for each in (self.pred, self.on_true, self.on_false)])
        return [RankedTensorType(shape, self.on_true.type.element_type)]


class ConstantLike(Inferring, name="chlo.constant_like", traits=[PURE]):
    """One number, repeated to the shape of the operand."""

    value: TypedAttr = prop(TYPED_ATTR)
    operand: Tensor = operand(TENSOR)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        return [RankedTensorType(self.operand.type.shape, self.value.type)]


class Constant(Inferring, name="chlo.constant", traits=[PURE, CONSTANT_LIKE], syntax="attr-dict $value"):
    """A tensor of given elements."""

    value: TypedAttr = prop(ELEMENTS_ATTR)
    output: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        return [self.value.type]


class BroadcastAdd(_Pairing, name="chlo.broadcast_add"):
    """`add`, with broadcasting."""


class BroadcastAnd(_Pairing, name="chlo.broadcast_and"):
    """`and`, with broadcasting."""


class BroadcastAtan2(_Pairing, name="chlo.broadcast_atan2"):
    """`atan2`, with broadcasting."""


class BroadcastDivide(_Pairing, name="chlo.broadcast_divide"):
    """`divide`, with broadcasting."""


class BroadcastMaximum(_Pairing, name="chlo.broadcast_maximum"):
    """`maximum`, with broadcasting."""


class BroadcastMinimum(_Pairing, name="chlo.broadcast_minimum"):
    """`minimum`, with broadcasting."""


class BroadcastMultiply(_Pairing, name="chlo.broadcast_multiply"):
    """`multiply`, with broadcasting."""


class BroadcastNextAfter(_Pairing, name="chlo.broadcast_next_after"):
    """`next_after`, with broadcasting."""


class BroadcastOr(_Pairing, name="chlo.broadcast_or"):
    """`or`, with broadcasting."""


class BroadcastPolygamma(_Pairing, name="chlo.broadcast_polygamma"):
    """`polygamma`, with broadcasting."""


class BroadcastPower(_Pairing, name="chlo.broadcast_power"):
    """`power`, with broadcasting."""


class BroadcastRemainder(_Pairing, name="chlo.broadcast_remainder"):
    """`remainder`, with broadcasting."""


class BroadcastShiftLeft(_Pairing, name="chlo.broadcast_shift_left"):
    """`shift_left`, with broadcasting."""


class BroadcastShiftRightArithmetic(_Pairing, name="chlo.broadcast_shift_right_arithmetic"):
    """`shift_right_arithmetic`, with broadcasting."""


class BroadcastShiftRightLogical(_Pairing, name="chlo.broadcast_shift_right_logical"):
    """`shift_right_logical`, with broadcasting."""


class BroadcastSubtract(_Pairing, name="chlo.broadcast_subtract"):
    """`subtract`, with broadcasting."""


class BroadcastXor(_Pairing, name="chlo.broadcast_xor"):
    """`xor`, with broadcasting."""


class BroadcastZeta(_Pairing, name="chlo.broadcast_zeta"):
    """`zeta`, with broadcasting."""
