"""Bitwise logic, shifts, and the greater or lesser of two integers."""

from __future__ import annotations

from brogue.dialects.arith import integer_math
from brogue.dialects.arith.casts import ExtSI, ExtUI
from brogue.dialects.arith.comparisons import CmpI
from brogue.dialects.arith.folding import Constants, Folded, is_all_ones, poison_among, uniform, uniform_bits, width_of
from brogue.dialects.arith.integers import (
    AndI,
    IntegerBinary,
    MaxSI,
    MaxUI,
    MinSI,
    MinUI,
    OrI,
    ShLI,
    ShRSI,
    ShRUI,
    XOrI,
)
from brogue.dialects.arith.rules.shared import compute, other_operand
from brogue.ir.attributes import TRUE
from brogue.ir.core import Operation, Value
from brogue.rewrite import Rewriter, RuleSet, constant_of
from brogue.support.hints import Final

RULES = RuleSet(mirror=False)


def _ones_if_complementary(a: Value, b: Value) -> Value | None:
    """If one value is the other with every bit flipped, the constant that flips them."""
    for plain, flipped in (a, b.op), (b, a.op):
        if type(flipped) is XOrI and flipped.lhs is plain and is_all_ones(flipped.rhs):
            return flipped.rhs
    return None


@RULES.fold(AndI, fed_by=[AndI, XOrI])
def fold_and(op: AndI, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    mask = uniform_bits(constants[1])
    if mask == 0:
        return rhs
    if mask is not None and mask.bit_count() == width_of(rhs):
        return lhs
    if _ones_if_complementary(lhs, rhs) is not None:
        return uniform(op.result.type, 0)
    for inner, other in (lhs.op, rhs), (rhs.op, lhs):
        if type(inner) is AndI and other in inner.operands:
            return inner.result
    return compute(op, constants, integer_math.bit_and)


@RULES.fold(OrI, fed_by=[XOrI])
def fold_or(op: OrI, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    mask = uniform_bits(constants[1])
    if mask == 0:
        return lhs
    if mask is not None and mask.bit_count() == width_of(rhs):
        return constants[1]
    return _ones_if_complementary(lhs, rhs) or compute(op, constants, integer_math.bit_or)


@RULES.fold(XOrI, fed_by=[XOrI])
def fold_xor(op: XOrI, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    if constants[1] is not None and uniform_bits(constants[1]) == 0:
        return lhs
    if lhs is rhs:
        return uniform(op.result.type, 0)
    left, right = lhs.op, rhs.op
    if type(left) is XOrI and (rest := other_operand(left, rhs)) is not None:
        return rest
    if type(right) is XOrI and (rest := other_operand(right, lhs)) is not None:
        return rest
    return compute(op, constants, integer_math.bit_xor)


@RULES.on(XOrI, fed_by=[CmpI])
def negate_comparison(op: XOrI, rewriter: Rewriter) -> Operation | None:
    comparison = op.lhs.op
    if type(comparison) is CmpI and constant_of(op.rhs) is TRUE:
        return CmpI(integer_math.NEGATED[comparison.predicate], comparison.lhs, comparison.rhs)
    return None


def narrow_operands(op: IntegerBinary | CmpI) -> tuple[type[ExtSI | ExtUI], Value, Value] | None:
    """If both operands are extended in one way from one type: that way, and what they were before."""
    left = op.lhs.op
    if isinstance(left, (ExtSI, ExtUI)):
        right = op.rhs.op
        if isinstance(right, type(left)) and left.in_.type is right.in_.type:
            return type(left), left.in_, right.in_
    return None


@RULES.on(AndI, OrI, XOrI, fed_by=[ExtSI, ExtUI])
def extend_after_logic(op: AndI | OrI | XOrI, rewriter: Rewriter) -> Operation | None:
    """`ext(x) & ext(y)` is `ext(x & y)`."""
    narrow = narrow_operands(op)
    if narrow is None:
        return None
    extension, x, y = narrow
    return extension(type(op)(x, y), result_types=op.result_types)


_SHIFTS: Final[dict[type, integer_math.Function]] = {
    ShLI: integer_math.shift_left,
    ShRUI: integer_math.shift_right_unsigned,
    ShRSI: integer_math.shift_right_signed,
}


@RULES.fold(*_SHIFTS, fed_by=())
def fold_shift(op: IntegerBinary, constants: Constants) -> Folded:
    if uniform_bits(constants[1]) == 0:
        return op.lhs
    return None if poison_among(constants) else compute(op, constants, _SHIFTS[type(op)])


# The function, whether it reads a sign, and whether it takes the greater.
_EXTREMES: Final[dict[type, tuple[integer_math.Function, bool, bool]]] = {
    MaxSI: (integer_math.max_signed, True, True),
    MinSI: (integer_math.min_signed, True, False),
    MaxUI: (integer_math.max_unsigned, False, True),
    MinUI: (integer_math.min_unsigned, False, False),
}


@RULES.fold(*_EXTREMES, fed_by=())
def fold_extreme(op: IntegerBinary, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    if lhs is rhs:
        return rhs
    if constants[0] is None and constants[1] is None:
        return None
    function, is_signed, takes_greater = _EXTREMES[type(op)]
    bound = uniform_bits(constants[1])
    if bound is not None:
        count = 1 << width_of(rhs)
        rank = bound ^ (count >> 1) if is_signed else bound  # 0 for the least integer
        if rank in (0, count - 1):
            return rhs if (rank != 0) == takes_greater else lhs
    return compute(op, constants, function)
