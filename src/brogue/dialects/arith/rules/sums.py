"""Integer sums and differences."""

from __future__ import annotations

from brogue.declare import CONSTANT_LIKE
from brogue.dialects.arith import integer_math
from brogue.dialects.arith.attributes import NO_FLAGS
from brogue.dialects.arith.constants import Constant
from brogue.dialects.arith.folding import (
    Constants,
    Folded,
    evaluate_or_poison,
    is_all_ones,
    uniform,
    uniform_bits,
    width_of,
)
from brogue.dialects.arith.integers import AddI, AddUIExtended, MulI, SubI
from brogue.dialects.arith.rules.shared import combine, compute, other_operand
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.rewrite import Rewriter, RuleSet, constant_of
from brogue.support.hints import Final

RULES = RuleSet(mirror=False)

_SUMS: Final = (AddI, SubI)


@RULES.fold(AddI, fed_by=[SubI])
def fold_add(op: AddI, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    if constants[1] is not None and uniform_bits(constants[1]) == 0:
        return lhs
    left, right = lhs.op, rhs.op
    if type(left) is SubI and left.rhs is rhs:
        return left.lhs
    if type(right) is SubI and right.rhs is lhs:
        return right.lhs
    return compute(op, constants, integer_math.add)


@RULES.fold(SubI, fed_by=[AddI])
def fold_subtract(op: SubI, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    if lhs is rhs:
        return uniform(op.result.type, 0)
    if constants[1] is not None and uniform_bits(constants[1]) == 0:
        return lhs
    left = lhs.op
    if type(left) is AddI and (rest := other_operand(left, rhs)) is not None:
        return rest
    return compute(op, constants, integer_math.subtract)


def _offset_form(op: AddI | SubI) -> tuple[int, Value, int, IntegerAttr] | None:
    """An op with a constant operand as `sign * value + sign * constant`."""
    lhs, rhs = op.operands
    if isinstance(offset := constant_of(rhs), IntegerAttr):
        return 1, lhs, 1 if type(op) is AddI else -1, offset
    if type(op) is SubI and isinstance(offset := constant_of(lhs), IntegerAttr):
        return -1, rhs, 1, offset
    return None


@RULES.on(AddI, SubI, fed_by=[CONSTANT_LIKE])
def merge_offsets(op: AddI | SubI, rewriter: Rewriter) -> Operation | None:
    """`(x + 1) + 2` is `x + 3`, `5 - (x - 1)` is `6 - x`, and so on."""
    lhs, rhs = op.operands
    if (type(lhs.op) not in _SUMS and type(rhs.op) not in _SUMS) or (outer := _offset_form(op)) is None:
        return None
    outer_sign, middle, second_sign, second = outer
    source = middle.op
    if not isinstance(source, _SUMS) or (inner := _offset_form(source)) is None:
        return None
    inner_sign, x, first_sign, first = inner
    first_sign *= outer_sign
    flags = op.overflow_flags & source.overflow_flags
    if type(source) is AddI and second_sign < 0:
        flags = NO_FLAGS  # MLIR keeps none for `(x + a) - b`
    if first_sign < 0 and second_sign < 0:
        offset, flags = combine(int.__add__, first, second, flags)
        return SubI(x, offset, flags)
    offset, flags = combine(lambda a, b: first_sign * a + second_sign * b, first, second, flags)
    return AddI(x, offset, flags) if inner_sign == outer_sign else SubI(offset, x, flags)


@RULES.on(AddI, fed_by=[MulI])
def subtract_negated(op: AddI, rewriter: Rewriter) -> Operation | None:
    """`x + y * -1` is `x - y`."""
    lhs, rhs = op.operands
    left, right = lhs.op, rhs.op
    if type(right) is MulI and is_all_ones(right.rhs):
        return SubI(lhs, right.lhs)
    if type(left) is MulI and is_all_ones(left.rhs):
        return SubI(rhs, left.lhs)
    return None


@RULES.on(SubI, fed_by=[SubI])
def cancel_minuend(op: SubI, rewriter: Rewriter) -> Operation | None:
    """`(x - y) - x` is `0 - y`."""
    left = op.lhs.op
    if type(left) is SubI and left.lhs is op.rhs and (zero := uniform(op.result.type, 0)) is not None:
        return SubI(Constant(zero), left.rhs, op.overflow_flags & left.overflow_flags)
    return None


@RULES.fold(AddUIExtended)
def fold_add_with_carry(op: AddUIExtended, constants: Constants) -> tuple[Folded, Folded] | None:
    total: Folded
    if uniform_bits(constants[1]) == 0:
        total, carry = op.lhs, uniform(op.overflow.type, 0)
        return None if carry is None else (total, carry)
    width = width_of(op.sum)
    total = evaluate_or_poison(op.sum.type, constants, int.__add__)
    overflow = evaluate_or_poison(op.overflow.type, constants, lambda a, b: (a + b) >> width)
    return None if total is None or overflow is None else (total, overflow)


@RULES.on(AddUIExtended)
def drop_carry(op: AddUIExtended, rewriter: Rewriter) -> bool:
    if op.overflow.is_used:
        return False
    rewriter.replace_uses(op.sum, AddI(op.lhs, op.rhs).result)
    rewriter.erase(op)
    return True
