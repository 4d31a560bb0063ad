"""Arithmetic, comparisons and choices."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from brogue.declare import (
    COMMUTATIVE,
    NO_MEMORY_EFFECT,
    PURE,
    REPEATABLE_SYNTAX,
    SAME_TYPE_OPERANDS,
    UNIT_ATTR,
    Constraint,
    Enum,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    TermParser,
    TermPrinter,
    all_types_match,
    enum_attr,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.llvm.attributes import OVERFLOW_PROPERTY, FastMathAttr
from brogue.dialects.llvm.constraints import ANY, BOOLS, FLOATS, INTEGERS, ONE_TYPE, POINTERS
from brogue.dialects.llvm.enums import FCMP_PREDICATE, ICMP_PREDICATE, NO_FLAGS
from brogue.dialects.llvm.types import is_compatible, shaped_like
from brogue.ir.attributes import IntegerAttr, StringAttr
from brogue.ir.core import Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1
from brogue.rewrite.behaviour import constant_of

_BINARY = "$lhs `,` $rhs attr-dict `:` type($res)"


class IntegerBinary(Op, traits=(*ONE_TYPE, NO_MEMORY_EFFECT), syntax=_BINARY):
    lhs: Operand[Type] = operand(INTEGERS)
    rhs: Operand[Type] = operand(INTEGERS)
    result: Value[Type] = result(INTEGERS, name="res")


class Overflowing(IntegerBinary, traits=(PURE,), syntax="$lhs `,` $rhs ($overflowFlags^)? attr-dict `:` type($res)"):
    overflow: frozenset[str] = prop(OVERFLOW_PROPERTY, default=NO_FLAGS, name="overflowFlags")


class MaybeExact(IntegerBinary, syntax=f"(`exact` $isExact^)? {_BINARY}"):
    exact: bool = prop(UNIT_ATTR, default=False, name="isExact")


def _known_integers(value: Value) -> list[int]:
    constant = constant_of(value)
    if isinstance(constant, DenseElementsAttr) and constant.is_splat:
        constant = constant.splat_value
    return [constant.signed] if isinstance(constant, IntegerAttr) else []


class Add(Overflowing, name="llvm.add", traits=(COMMUTATIVE,)):
    """Adds integers."""


class Sub(Overflowing, name="llvm.sub"):
    """Subtracts integers."""


class Mul(Overflowing, name="llvm.mul", traits=(COMMUTATIVE,)):
    """Multiplies integers."""


class Shl(Overflowing, name="llvm.shl"):
    """Shifts left."""


class UDiv(MaybeExact, name="llvm.udiv"):
    """Divides unsigned integers."""

    def is_speculatable(self) -> bool:
        return any(_known_integers(self.rhs))


class SDiv(MaybeExact, name="llvm.sdiv"):
    """Divides signed integers, rounding toward zero."""

    def is_speculatable(self) -> bool:
        return any(divisor not in (0, -1) for divisor in _known_integers(self.rhs))


class LShr(MaybeExact, name="llvm.lshr", traits=(PURE,)):
    """Shifts right, filling with zeros."""


class AShr(MaybeExact, name="llvm.ashr", traits=(PURE,)):
    """Shifts right, filling with the sign."""


class URem(IntegerBinary, name="llvm.urem", traits=(PURE,)):
    """The remainder of an unsigned division."""


class SRem(IntegerBinary, name="llvm.srem", traits=(PURE,)):
    """The remainder of a signed division."""


class And(IntegerBinary, name="llvm.and", traits=(PURE,)):
    """The bits set in both."""


class Or(IntegerBinary, name="llvm.or", traits=(PURE,), syntax=f"(`disjoint` $isDisjoint^)? {_BINARY}"):
    """The bits set in either."""

    disjoint: bool = prop(UNIT_ATTR, default=False, name="isDisjoint")


class XOr(IntegerBinary, name="llvm.xor", traits=(PURE,)):
    """The bits set in just one."""


class FastMathOp(Op):
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS, name="fastmathFlags", kw_only=True)


class FloatBinary(FastMathOp, traits=(*ONE_TYPE, PURE), syntax=_BINARY):
    lhs: Operand[Type] = operand(FLOATS)
    rhs: Operand[Type] = operand(FLOATS)
    result: Value[Type] = result(FLOATS, name="res")


class FAdd(FloatBinary, name="llvm.fadd"):
    """Adds floats."""


class FSub(FloatBinary, name="llvm.fsub"):
    """Subtracts floats."""


class FMul(FloatBinary, name="llvm.fmul"):
    """Multiplies floats."""


class FDiv(FloatBinary, name="llvm.fdiv"):
    """Divides floats."""


class FRem(FloatBinary, name="llvm.frem"):
    """The remainder of a float division, with the sign of the dividend."""


class FNeg(
    FastMathOp,
    name="llvm.fneg",
    traits=(PURE, *ONE_TYPE),
    syntax="$operand attr-dict `:` type($res)",
):
    """Flips the sign of a float."""

    value: Operand[Type] = operand(FLOATS, name="operand")
    result: Value[Type] = result(FLOATS, name="res")


class _QuotedPredicate:
    def __init__(self, enum: Enum) -> None:
        self.enum = enum

    def parse(self, p: TermParser) -> Attribute:
        start = p.start
        name = p.parse_stripped(StringAttr).value
        if name not in self.enum.cases:
            raise p.error(f"'{name}' is an incorrect value of the 'predicate' attribute", start)
        return IntegerAttr(self.enum.cases[name])

    def print(self, p: TermPrinter, attribute: IntegerAttr) -> None:
        p.string(self.enum.to_text(attribute.value))


def _predicate(enum: Enum) -> Constraint:
    return enum_attr(enum).replace(syntax=_QuotedPredicate(enum))


class Comparison(
    Op,
    traits=(
        REPEATABLE_SYNTAX,
        PURE,
        SAME_TYPE_OPERANDS,
        types_match_with(
            "result type has i1 element type and same shape as operands", "lhs", "res", lambda t: shaped_like(t, I1)
        ),
    ),
    syntax="$predicate $lhs `,` $rhs attr-dict `:` custom<Compatible>(type($lhs))",
):
    result: Value[Type] = result(BOOLS, name="res")

    @staticmethod
    def parse_compatible(p: OpParser) -> Type:
        start = p.start
        type = p.parse_type()
        if not is_compatible(type):
            raise p.error("expected LLVM dialect-compatible type", start)
        return type

    @staticmethod
    def print_compatible(p: OpPrinter, op: Op, type: Type) -> None:
        p.type(type)


class ICmp(Comparison, name="llvm.icmp"):
    """Compares integers or pointers: `eq`, `ne`, or an order such as `slt` (signed) or `uge` (unsigned)."""

    predicate: str = prop(_predicate(ICMP_PREDICATE))
    lhs: Operand[Type] = operand(INTEGERS | POINTERS)
    rhs: Operand[Type] = operand(INTEGERS | POINTERS)


class FCmp(Comparison, FastMathOp, name="llvm.fcmp"):
    """Compares floats. With a NaN, predicates such as `olt` are false, and those such as `ult` are true."""

    predicate: str = prop(_predicate(FCMP_PREDICATE))
    lhs: Operand[Type] = operand(FLOATS)
    rhs: Operand[Type] = operand(FLOATS)


class Select(
    FastMathOp,
    name="llvm.select",
    traits=(PURE, all_types_match("trueValue", "falseValue", "res")),
    syntax="operands attr-dict `:` type($condition) `,` type($res)",
):
    """One of two values, or of their elements."""

    condition: Operand[Type] = operand(BOOLS)
    true_value: Operand[Type] = operand(ANY, name="trueValue")
    false_value: Operand[Type] = operand(ANY, name="falseValue")
    result: Value[Type] = result(ANY, name="res")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"condition": I1}


class Freeze(Op, name="llvm.freeze", traits=(PURE, *ONE_TYPE), syntax="$val attr-dict `:` type($val)"):
    """Settles an undefined or poison value on some fixed one."""

    value: Operand[Type] = operand(ANY, name="val")
    result: Value[Type] = result(ANY, name="res")
