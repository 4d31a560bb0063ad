"""The folds and canonical forms of `complex`.

An identity of the complex numbers that floats do not keep is applied only where the ops' fast-math flags allow it.
"""

from __future__ import annotations

from typing import Final

from brogue.dialects import arith
from brogue.dialects.arith.folding import Constants, Folded
from brogue.dialects.complex.ops import Add, Binary, Bitcast, Conj, Create, Div, Exp, Im, Log, Mul, Neg, Re, Sub
from brogue.ir.attributes import ArrayAttr, FloatAttr
from brogue.ir.core import Operation, Value
from brogue.ir.floats import FloatFormat
from brogue.ir.term import Attribute
from brogue.ir.types import ComplexType, FloatType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)

_MAY_CANCEL: Final = frozenset({"reassoc", "nsz"})
_MAY_IGNORE_ZERO_PART: Final = frozenset({"nnan", "nsz"})  # infinity times zero is NaN


def _allows(op: Binary | Exp | Log, flags: frozenset[str]) -> bool:
    return "fast" in op.fastmath or flags <= op.fastmath


def _parts(constant: Attribute | None) -> tuple[FloatFormat, int, int] | None:
    """The format of a constant's parts, and the bits of each."""
    match list(constant) if isinstance(constant, ArrayAttr) else None:
        case [FloatAttr(_, FloatType() as type) as real, FloatAttr() as imaginary]:
            return type.format, real.bits, imaginary.bits
    return None


def _changes_nothing(op: Add | Sub, constant: Attribute | None) -> bool:
    """Only adding -0.0, or subtracting 0.0, keeps the sign of every zero."""
    if (found := _parts(constant)) is None:
        return False
    format, *parts = found
    keeps_signs = all(format.is_negative(part) == isinstance(op, Add) for part in parts)
    return all(map(format.is_zero, parts)) and (keeps_signs or _allows(op, frozenset({"nsz"})))


@RULES.fold(Create)
def fold_create(op: Create, constants: Constants) -> Folded:
    match op.real.op, op.imaginary.op:
        case Re(whole), Im(other) if whole is other:
            return whole
    return None


@RULES.fold(Re, Im)
def fold_part(op: Re | Im, constants: Constants) -> Folded:
    index = int(isinstance(op, Im))
    if isinstance(constants[0], ArrayAttr) and len(constants[0]) == 2:
        return constants[0][index]
    return op.complex.op.operands[index] if isinstance(op.complex.op, Create) else None


@RULES.on(Re, Im)
def negate_part(op: Re | Im, rewriter: Rewriter) -> Operation | None:
    """A part of `-(a + bi)` is `-a` or `-b`."""
    match op.complex.op:
        case Neg(Value(Create(real, imaginary))):
            return arith.NegF(real if isinstance(op, Re) else imaginary)
    return None


@RULES.fold(Neg, Conj)
def fold_twice(op: Neg | Conj, constants: Constants) -> Folded:
    inner = op.complex.op
    return inner.complex if isinstance(inner, type(op)) else None


@RULES.fold(Add)
def fold_add(op: Add, constants: Constants) -> Folded:
    for difference, added in ((op.lhs.op, op.rhs), (op.rhs.op, op.lhs)):
        if isinstance(difference, Sub) and difference.rhs is added and _allows(op, _MAY_CANCEL):
            return difference.lhs
    return op.lhs if _changes_nothing(op, constants[1]) else None


@RULES.fold(Sub)
def fold_sub(op: Sub, constants: Constants) -> Folded:
    total = op.lhs.op
    if isinstance(total, Add) and total.rhs is op.rhs and _allows(op, _MAY_CANCEL):
        return total.lhs
    return op.lhs if _changes_nothing(op, constants[1]) else None


@RULES.fold(Mul, Div)
def fold_by_one(op: Mul | Div, constants: Constants) -> Folded:
    if (found := _parts(constants[1])) is None or not _allows(op, _MAY_IGNORE_ZERO_PART):
        return None
    format, real, imaginary = found
    return op.lhs if real == format.one() and format.is_zero(imaginary) else None


@RULES.fold(Exp)
def fold_exp_of_log(op: Exp, constants: Constants) -> Folded:
    """The reverse does not hold even roughly: `log(exp(z))` differs from `z` by a multiple of `2 pi i`."""
    inner = op.complex.op
    return inner.complex if isinstance(inner, Log) and _allows(op, _MAY_CANCEL) else None


@RULES.fold(Bitcast)
def fold_bitcast(op: Bitcast, constants: Constants) -> Folded:
    return op.operand if op.operand.type is op.result.type else None


@RULES.on(Bitcast, arith.Bitcast)
def merge_bitcasts(op: Bitcast | arith.Bitcast, rewriter: Rewriter) -> Operation | None:
    inner = op.operands[0].op
    if not isinstance(inner, (Bitcast, arith.Bitcast)) or Bitcast not in (type(op), type(inner)):
        return None
    source, target = inner.operands[0], op.result.type
    complex_ends = isinstance(source.type, ComplexType) + isinstance(target, ComplexType)
    if complex_ends == 0:
        is_signless = all(getattr(each, "is_signless", True) for each in (source.type, target))
        return arith.Bitcast(source, result_types=[target]) if is_signless else None
    # No one op casts between two different complex types.
    return Bitcast(source, result_types=[target]) if complex_ends == 1 or source.type is target else None
