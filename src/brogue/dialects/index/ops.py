"""Arithmetic on `index`, whose width is not known until a target is."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ANY_INTEGER,
    BOOL_ATTR,
    COMMUTATIVE,
    CONSTANT_LIKE,
    INDEX_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    Enum,
    EnumAttr,
    Op,
    Operand,
    any_of,
    operand,
    prop,
    result,
)
from brogue.interfaces.casts import CastLike
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import I1, INDEX, IndexType, IntegerType
from brogue.support.hints import Any, Self

CMP_PREDICATE = Enum(
    "::mlir::index::IndexCmpPredicate",
    "eq ne slt sle sgt sge ult ule ugt uge".split(),
    "index comparison predicate kind",
)


class CmpPredicateAttr(EnumAttr, name="index.cmp_predicate", enum=CMP_PREDICATE, record="IndexCmpPredicateAttr"):
    """How `index.cmp` compares."""


class Binary(Op, traits=(NO_MEMORY_EFFECT,), syntax="$lhs `,` $rhs attr-dict"):
    lhs: Operand[IndexType] = operand(INDEX)
    rhs: Operand[IndexType] = operand(INDEX)
    result: Value[IndexType] = result(INDEX)


class Add(
    Binary,
    name="index.add",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """A sum, which wraps."""


class Sub(Binary, name="index.sub", traits=(PURE,)):
    """A difference, which wraps."""


class Mul(
    Binary,
    name="index.mul",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """A product, which wraps."""


class DivS(Binary, name="index.divs"):
    """A signed quotient, rounded towards zero."""


class DivU(Binary, name="index.divu"):
    """An unsigned quotient, rounded down."""


class CeilDivS(Binary, name="index.ceildivs"):
    """A signed quotient, rounded up."""


class CeilDivU(Binary, name="index.ceildivu"):
    """An unsigned quotient, rounded up."""


class FloorDivS(Binary, name="index.floordivs"):
    """A signed quotient, rounded down."""


class RemS(Binary, name="index.rems"):
    """A signed remainder, with the sign of the dividend."""


class RemU(Binary, name="index.remu"):
    """An unsigned remainder."""


class MaxS(
    Binary,
    name="index.maxs",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """The greater operand, read as signed."""


class MaxU(
    Binary,
    name="index.maxu",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """The greater operand, read as unsigned."""


class MinS(
    Binary,
    name="index.mins",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """The lesser operand, read as signed."""


class MinU(
    Binary,
    name="index.minu",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """The lesser operand, read as unsigned."""


class Shl(Binary, name="index.shl", traits=(PURE,)):
    """A shift to the left."""


class ShrS(Binary, name="index.shrs", traits=(PURE,)):
    """A shift to the right that keeps the sign."""


class ShrU(Binary, name="index.shru", traits=(PURE,)):
    """A shift to the right that brings in zeros."""


class And(
    Binary,
    name="index.and",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """The bits that are set in both operands."""


class Or(
    Binary,
    name="index.or",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """The bits that are set in either operand."""


class XOr(
    Binary,
    name="index.xor",
    traits=(
        COMMUTATIVE,
        PURE,
    ),
):
    """The bits that are set in just one operand."""


class Cast(Op, CastLike, traits=(PURE,), syntax="$input attr-dict `:` type($input) `to` type($output)"):
    input: Operand[Type] = operand(any_of(ANY_INTEGER, INDEX))
    output: Value[Type] = result(any_of(ANY_INTEGER, INDEX))

    @classmethod
    def build(cls, source: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, result_types=[type], **keywords)

    @classmethod
    def can_cast(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        return (inputs[0] is INDEX) != (outputs[0] is INDEX)


class CastS(Cast, name="index.casts"):
    """Converts between an index and an integer; widening keeps the sign."""


class CastU(Cast, name="index.castu"):
    """Converts between an index and an integer; widening brings in zeros."""


class Cmp(Op, name="index.cmp", traits=(PURE,), syntax="`` $pred `(` $lhs `,` $rhs `)` attr-dict"):
    """Compares two indices."""

    pred: str = prop(CmpPredicateAttr)
    lhs: Operand[IndexType] = operand(INDEX)
    rhs: Operand[IndexType] = operand(INDEX)
    result: Value[IntegerType] = result(I1)


class SizeOf(Op, name="index.sizeof", traits=(PURE,), syntax="attr-dict"):
    """The number of bits in an index on the target."""

    result: Value[IndexType] = result(INDEX)


class Constant(Op, name="index.constant", traits=(CONSTANT_LIKE, PURE), syntax="attr-dict $value"):
    """An index; a narrower target keeps its low bits."""

    value: int = prop(INDEX_ATTR)
    result: Value[IndexType] = result(INDEX)

    def result_names(self) -> str:
        return f"idx{self.value}"


class BoolConstant(Op, name="index.bool.constant", traits=(CONSTANT_LIKE, PURE), syntax="attr-dict $value"):
    """True or false: what a comparison folds to."""

    value: bool = prop(BOOL_ATTR)
    result: Value[IntegerType] = result(I1)

    def result_names(self) -> str:
        return "true" if self.value else "false"
