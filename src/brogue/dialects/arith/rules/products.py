"""Integer products, quotients and remainders."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.arith import integer_math
from brogue.dialects.arith.casts import ExtSI
from brogue.dialects.arith.comparisons import CmpI
from brogue.dialects.arith.folding import Constants, Folded, evaluate_or_poison, uniform, uniform_bits, width_of
from brogue.dialects.arith.integers import (
    CeilDivSI,
    CeilDivUI,
    DivSI,
    DivUI,
    ExtendedProduct,
    FloorDivSI,
    IntegerBinary,
    MulI,
    MulSIExtended,
    MulUIExtended,
    RemSI,
    RemUI,
)
from brogue.dialects.arith.rules.shared import combine, compute, other_operand
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.types import INDEX, element_type_or_self
from brogue.rewrite import Rewriter, RuleSet, constant_of
from brogue.support.hints import Final
from brogue.support.integers import to_signed

RULES = RuleSet(mirror=False)


@RULES.fold(MulI, fed_by=())
def fold_multiply(op: MulI, constants: Constants) -> Folded:
    if constants[1] is not None:
        factor = uniform_bits(constants[1])
        if factor == 0:
            return op.rhs
        if factor == 1:
            return op.lhs
    return compute(op, constants, integer_math.multiply)


@RULES.on(MulI, fed_by=[MulI])
def merge_factors(op: MulI, rewriter: Rewriter) -> Operation | None:
    """`(x * 2) * 3` is `x * 6`."""
    left = op.lhs.op
    if type(left) is MulI:
        first, second = constant_of(left.rhs), constant_of(op.rhs)
        if isinstance(first, IntegerAttr) and isinstance(second, IntegerAttr):
            return MulI(left.lhs, *combine(int.__mul__, first, second, op.overflow_flags & left.overflow_flags))
    return None


@RULES.fold(ExtendedProduct)
def fold_extended_product(op: ExtendedProduct, constants: Constants) -> tuple[Folded, Folded] | None:
    type, width, factor = op.low.type, width_of(op.low), uniform_bits(constants[1])
    if factor == 0:
        return constants[1], constants[1]
    is_unsigned = isinstance(op, MulUIExtended)
    if factor == 1 and is_unsigned:
        return op.lhs, uniform(type, 0)

    def high(a: int, b: int) -> int:
        return (a * b if is_unsigned else to_signed(a, width) * to_signed(b, width)) >> width

    low = evaluate_or_poison(type, constants, int.__mul__)
    return None if low is None else (low, evaluate_or_poison(type, constants, high))


@RULES.on(MulSIExtended)
def extend_sign_for_one(op: MulSIExtended, rewriter: Rewriter) -> Sequence[Value] | None:
    """The high half of `x * 1` is the sign of `x`."""
    type = op.low.type
    if uniform_bits(constant_of(op.rhs)) != 1 or width_of(op.low) == 1 or element_type_or_self(type) is INDEX:
        return None
    return op.lhs, ExtSI.build(CmpI("slt", op.lhs, 0), type).out


@RULES.on(ExtendedProduct)
def drop_high_half(op: ExtendedProduct, rewriter: Rewriter) -> bool:
    if op.high.is_used:
        return False
    rewriter.replace_uses(op.low, MulI(op.lhs, op.rhs).result)
    rewriter.erase(op)
    return True


def _ceiling_signed(a: int, b: int, width: int) -> int | None:
    """As in MLIR, a quotient with the least integer in it stays unfolded."""
    return None if a and 1 << width >> 1 in (a, b) else integer_math.ceiling_signed(a, b, width)


_QUOTIENTS: Final[dict[type, integer_math.Function]] = {
    DivUI: integer_math.divide_unsigned,
    DivSI: integer_math.divide_signed,
    CeilDivUI: integer_math.ceiling_unsigned,
    CeilDivSI: _ceiling_signed,
    FloorDivSI: integer_math.floor_signed,
}
_FLAG_TO_CANCEL: Final[dict[type, str]] = {DivUI: "nuw", DivSI: "nsw"}


@RULES.fold(*_QUOTIENTS, fed_by=[MulI])
def fold_quotient(op: IntegerBinary, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    divisor = uniform_bits(constants[1])
    if divisor == 0:
        return None
    if divisor == 1:
        return lhs
    product = lhs.op
    if type(product) is MulI and _FLAG_TO_CANCEL.get(type(op)) in product.overflow_flags:
        if (rest := other_operand(product, rhs)) is not None:
            return rest
    return compute(op, constants, _QUOTIENTS[type(op)])


@RULES.fold(RemUI, RemSI, fed_by=())
def fold_remainder(op: IntegerBinary, constants: Constants) -> Folded:
    divisor = uniform_bits(constants[1])
    if divisor == 0:
        return None
    if divisor == 1:
        return uniform(op.result.type, 0)
    return compute(
        op, constants, integer_math.remainder_unsigned if type(op) is RemUI else integer_math.remainder_signed
    )
