"""Conversions between types of numbers."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ANY_FLOAT,
    ELEMENTWISE,
    FLOAT_LIKE,
    PURE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    SIGNLESS_INTEGER,
    SIGNLESS_INTEGER_OR_INDEX,
    SIGNLESS_INTEGER_OR_INDEX_LIKE,
    Op,
    Operand,
    any_of,
    like,
    memref_of,
    operand,
    predicate_trait,
    prop,
    result,
)
from brogue.dialects.arith.attributes import NO_FLAGS, ROUNDING_MODE_ATTR, FastMathAttr, OverflowAttr
from brogue.dialects.arith.floats import FAST_MATH_SYNTAX
from brogue.dialects.arith.typing_rules import with_element_type
from brogue.interfaces.casts import CAST, CastLike
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import (
    INDEX,
    RankedTensorType,
    ShapedType,
    UnrankedTensorType,
    bit_width,
    compatible_shapes,
    element_type_or_self,
)
from brogue.support.hints import Any, Self

_FIXED_WIDTH = like(SIGNLESS_INTEGER, "signless-fixed-width-integer-like")
_INDEX_CASTABLE = any_of(
    SIGNLESS_INTEGER_OR_INDEX_LIKE,
    memref_of(SIGNLESS_INTEGER_OR_INDEX),
    summary="signless-integer-like or memref of signless-integer",
)
_BITCASTABLE = any_of(
    _FIXED_WIDTH,
    FLOAT_LIKE,
    memref_of(SIGNLESS_INTEGER, ANY_FLOAT),
    summary="signless-integer-or-float-like or memref of signless-integer or float",
)
_TYPES = "attr-dict `:` type($in) `to` type($out)"
_SCALED_TYPES = "attr-dict `:` type($in) `,` type($scale) `to` type($out)"


def _tensor_shape(type: Type) -> tuple[int, ...] | None:
    if isinstance(type, UnrankedTensorType):
        return None
    return type.shape if isinstance(type, RankedTensorType) else ()


def _same_tensor_dimensions(op: Any) -> bool:
    return _tensor_shape(op.in_.type) == _tensor_shape(op.out.type)


_SAME_DIMENSIONS = predicate_trait("input and output have the same tensor dimensions", _same_tensor_dimensions)


class _Conversion(Op, CastLike, traits=(PURE, _SAME_DIMENSIONS)):
    @classmethod
    def can_cast(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        source, target = inputs[0], outputs[0]
        if isinstance(source, RankedTensorType) and isinstance(target, RankedTensorType):
            if source.encoding is not target.encoding:
                return False
        return compatible_shapes(source, target) and cls._converts(
            element_type_or_self(source), element_type_or_self(target)
        )

    @staticmethod
    def _converts(source: Type, target: Type) -> bool:
        return True


class Cast(_Conversion, traits=(SAME_OPERANDS_AND_RESULT_SHAPE, CAST, ELEMENTWISE), syntax=f"$in {_TYPES}"):
    in_: Operand[Type] = operand()
    out: Value[Type] = result()

    @classmethod
    def build(cls, value: ValueLike, type: Type, **keywords: Any) -> Self:
        """`type` is that of the result, or that of its elements."""
        source = as_value(value)
        result_type = type if isinstance(type, ShapedType) else with_element_type(source.type, type)
        return cls(source, result_types=[result_type], **keywords)


def _widens(source: Type, target: Type) -> bool:
    return bit_width(target) > bit_width(source)


def _narrows(source: Type, target: Type) -> bool:
    return bit_width(target) < bit_width(source)


class _IntegerExtension(Cast):
    in_: Operand[Type] = operand(_FIXED_WIDTH)
    out: Value[Type] = result(_FIXED_WIDTH)

    _converts = staticmethod(_widens)


class ExtUI(_IntegerExtension, name="arith.extui"):
    """Widens an integer with zeros."""


class ExtSI(_IntegerExtension, name="arith.extsi"):
    """Widens an integer with copies of its sign."""


class TruncI(Cast, name="arith.trunci", syntax=f"$in (`overflow` `` $overflowFlags^)? {_TYPES}"):
    """Keeps the low bits of an integer."""

    in_: Operand[Type] = operand(_FIXED_WIDTH)
    overflow_flags: frozenset[str] = prop(OverflowAttr, name="overflowFlags", default=NO_FLAGS)
    out: Value[Type] = result(_FIXED_WIDTH)

    _converts = staticmethod(_narrows)


class ExtF(Cast, name="arith.extf", syntax=f"$in {FAST_MATH_SYNTAX} {_TYPES}"):
    """Converts a float to a wider type."""

    in_: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] | None = prop(FastMathAttr, default=None)
    out: Value[Type] = result(FLOAT_LIKE)

    _converts = staticmethod(_widens)


class TruncF(Cast, name="arith.truncf", syntax=f"$in ($roundingmode^)? {FAST_MATH_SYNTAX} {_TYPES}"):
    """Rounds a float to a narrower type; by default, to the nearest value."""

    in_: Operand[Type] = operand(FLOAT_LIKE)
    roundingmode: str | None = prop(ROUNDING_MODE_ATTR, default=None)
    fastmath: frozenset[str] | None = prop(FastMathAttr, default=None)
    out: Value[Type] = result(FLOAT_LIKE)

    _converts = staticmethod(_narrows)


class ScalingExtF(
    _Conversion,
    name="arith.scaling_extf",
    traits=(CAST, ELEMENTWISE),
    syntax=f"$in `,` $scale {FAST_MATH_SYNTAX} {_SCALED_TYPES}",
):
    """Widens a float, and multiplies it by the power of two that `scale` holds."""

    in_: Operand[Type] = operand(FLOAT_LIKE)
    scale: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] | None = prop(FastMathAttr, default=None)
    out: Value[Type] = result(FLOAT_LIKE)

    _converts = staticmethod(_widens)


class ScalingTruncF(
    _Conversion,
    name="arith.scaling_truncf",
    traits=(CAST, ELEMENTWISE),
    syntax=f"$in `,` $scale ($roundingmode^)? {FAST_MATH_SYNTAX} {_SCALED_TYPES}",
):
    """Divides a float by the power of two that `scale` holds, and narrows it."""

    in_: Operand[Type] = operand(FLOAT_LIKE)
    scale: Operand[Type] = operand(FLOAT_LIKE)
    roundingmode: str | None = prop(ROUNDING_MODE_ATTR, default=None)
    fastmath: frozenset[str] | None = prop(FastMathAttr, default=None)
    out: Value[Type] = result(FLOAT_LIKE)

    _converts = staticmethod(_narrows)


class _IntegerToFloat(Cast):
    in_: Operand[Type] = operand(_FIXED_WIDTH)
    out: Value[Type] = result(FLOAT_LIKE)


class _FloatToInteger(Cast):
    in_: Operand[Type] = operand(FLOAT_LIKE)
    out: Value[Type] = result(_FIXED_WIDTH)


class _IndexConversion(Cast):
    in_: Operand[Type] = operand(_INDEX_CASTABLE)
    out: Value[Type] = result(_INDEX_CASTABLE)

    @staticmethod
    def _converts(source: Type, target: Type) -> bool:
        return (source is INDEX) != (target is INDEX)


class UIToFP(_IntegerToFloat, name="arith.uitofp"):
    """The float nearest to an unsigned integer."""


class SIToFP(_IntegerToFloat, name="arith.sitofp"):
    """The float nearest to a signed integer."""


class FPToUI(_FloatToInteger, name="arith.fptoui"):
    """Rounds a float towards zero, to an unsigned integer."""


class FPToSI(_FloatToInteger, name="arith.fptosi"):
    """Rounds a float towards zero, to a signed integer."""


class IndexCast(_IndexConversion, name="arith.index_cast"):
    """Converts between an index and an integer; widening keeps the sign."""


class IndexCastUI(_IndexConversion, name="arith.index_castui"):
    """Converts between an index and an integer; widening brings in zeros."""


class Bitcast(Cast, name="arith.bitcast"):
    """The same bits, as another type."""

    in_: Operand[Type] = operand(_BITCASTABLE)
    out: Value[Type] = result(_BITCASTABLE)

    @staticmethod
    def _converts(source: Type, target: Type) -> bool:
        return bit_width(source) == bit_width(target)
