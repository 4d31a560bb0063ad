"""Arithmetic on integers. They have no sign of their own: each op says how it reads them."""

from __future__ import annotations

from brogue.declare import (
    BOOL_LIKE,
    COMMUTATIVE,
    ELEMENTWISE,
    IDEMPOTENT,
    NO_MEMORY_EFFECT,
    PURE,
    SIGNLESS_INTEGER_OR_INDEX_LIKE,
    UNIT_ATTR,
    Op,
    Operand,
    all_types_match,
    operand,
    prop,
    result,
)
from brogue.dialects.arith.attributes import NO_FLAGS, OverflowAttr
from brogue.dialects.arith.typing_rules import ONE_TYPE, bool_like
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Type
from brogue.ir.traits import stated_value
from brogue.ir.types import INDEX


def _constant_integer(value: Value[Type]) -> IntegerAttr | None:
    """The integer that a constant op gives, alone or in every element."""
    held = stated_value(value.op)
    if isinstance(held, DenseElementsAttr) and held.is_splat:
        held = held.splat_value
    return held if isinstance(held, IntegerAttr) else None


class IntegerBinary(Op, traits=(NO_MEMORY_EFFECT, *ONE_TYPE), syntax="$lhs `,` $rhs attr-dict `:` type($result)"):
    lhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    rhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    result: Value[Type] = result(SIGNLESS_INTEGER_OR_INDEX_LIKE)


class _Total(IntegerBinary, traits=(PURE,)):
    pass


class _Wrapping(_Total, syntax="$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)"):
    overflow_flags: frozenset[str] = prop(OverflowAttr, name="overflowFlags", default=NO_FLAGS)


class _MaybeExact(IntegerBinary, syntax="$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)"):
    is_exact: bool = prop(UNIT_ATTR, name="isExact", default=False)


def _unsigned_division_is_safe(op: IntegerBinary) -> bool:
    divisor = _constant_integer(op.rhs)
    return divisor is not None and divisor.value != 0


def _signed_division_is_safe(op: IntegerBinary) -> bool:
    divisor = _constant_integer(op.rhs)
    return divisor is not None and divisor.signed not in (0, -1)


class AddI(_Wrapping, name="arith.addi", traits=(COMMUTATIVE,)):
    """A sum, which wraps."""


class SubI(_Wrapping, name="arith.subi"):
    """A difference, which wraps."""


class MulI(_Wrapping, name="arith.muli", traits=(COMMUTATIVE,)):
    """A product, which wraps."""

    def result_names(self) -> str | tuple[()]:
        if self.result.type is INDEX:
            for factor, other in (self.lhs, self.rhs), (self.rhs, self.lhs):
                scale = other.op
                if scale is not None and scale.name == "vector.vscale" and (base := _constant_integer(factor)):
                    return f"c{base.value}_vscale"
        return ()


class DivUI(_MaybeExact, name="arith.divui"):
    """An unsigned quotient, rounded down."""

    is_speculatable = _unsigned_division_is_safe


class DivSI(_MaybeExact, name="arith.divsi"):
    """A signed quotient, rounded towards zero."""

    is_speculatable = _signed_division_is_safe


class CeilDivUI(IntegerBinary, name="arith.ceildivui"):
    """An unsigned quotient, rounded up."""

    is_speculatable = _unsigned_division_is_safe


class CeilDivSI(IntegerBinary, name="arith.ceildivsi"):
    """A signed quotient, rounded up."""

    is_speculatable = _signed_division_is_safe


class FloorDivSI(IntegerBinary, name="arith.floordivsi"):
    """A signed quotient, rounded down."""

    is_speculatable = _signed_division_is_safe


class RemUI(IntegerBinary, name="arith.remui"):
    """An unsigned remainder."""

    is_speculatable = _unsigned_division_is_safe


class RemSI(IntegerBinary, name="arith.remsi"):
    """A signed remainder, with the sign of the dividend."""

    is_speculatable = _signed_division_is_safe


class AndI(
    _Total,
    name="arith.andi",
    traits=(
        COMMUTATIVE,
        IDEMPOTENT,
    ),
):
    """The bits that are set in both operands."""


class OrI(
    _Total,
    name="arith.ori",
    traits=(
        COMMUTATIVE,
        IDEMPOTENT,
    ),
):
    """The bits that are set in either operand."""


class XOrI(_Total, name="arith.xori", traits=(COMMUTATIVE,)):
    """The bits that are set in just one operand."""


class ShLI(_Wrapping, name="arith.shli"):
    """A shift to the left."""


class ShRUI(_MaybeExact, name="arith.shrui", traits=(PURE,)):
    """A shift to the right that brings in zeros."""


class ShRSI(_MaybeExact, name="arith.shrsi", traits=(PURE,)):
    """A shift to the right that keeps the sign."""


class MaxSI(_Total, name="arith.maxsi", traits=(COMMUTATIVE,)):
    """The greater of two signed integers."""


class MaxUI(_Total, name="arith.maxui", traits=(COMMUTATIVE,)):
    """The greater of two unsigned integers."""


class MinSI(_Total, name="arith.minsi", traits=(COMMUTATIVE,)):
    """The lesser of two signed integers."""


class MinUI(_Total, name="arith.minui", traits=(COMMUTATIVE,)):
    """The lesser of two unsigned integers."""


class AddUIExtended(
    Op,
    name="arith.addui_extended",
    traits=(PURE, COMMUTATIVE, all_types_match("lhs", "rhs", "sum"), ELEMENTWISE),
    syntax="$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
):
    """An unsigned sum, and its carry."""

    lhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    rhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    sum: Value[Type] = result(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    overflow: Value[Type] = result(BOOL_LIKE)

    def infer_types(self) -> list[Type]:
        return [self.lhs.type, bool_like(self.lhs.type)]

    def accepts_inferred_types(self, types: object) -> bool:
        return True  # the traits say all that MLIR asks

    def result_names(self) -> tuple[str, str]:
        return "sum", "overflow"


class ExtendedProduct(
    Op,
    traits=(PURE, COMMUTATIVE, all_types_match("lhs", "rhs", "low", "high"), ELEMENTWISE),
    syntax="$lhs `,` $rhs attr-dict `:` type($lhs)",
):
    lhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    rhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    low: Value[Type] = result(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    high: Value[Type] = result(SIGNLESS_INTEGER_OR_INDEX_LIKE)

    def result_names(self) -> tuple[str, str]:
        return "low", "high"


class MulSIExtended(ExtendedProduct, name="arith.mulsi_extended"):
    """Both halves of a signed product."""


class MulUIExtended(ExtendedProduct, name="arith.mului_extended"):
    """Both halves of an unsigned product."""
