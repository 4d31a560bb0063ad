"""Float arithmetic. An identity holds for every operand, -0.0 and NaN included, unless a flag waives that."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from brogue.dialects.arith.floats import (
    AddF,
    DivF,
    FloatBinary,
    MaximumF,
    MaxNumF,
    MinimumF,
    MinNumF,
    MulF,
    NegF,
    RemF,
    SubF,
)
from brogue.dialects.arith.folding import (
    Constants,
    Folded,
    evaluate,
    evaluate_or_poison,
    format_of,
    poison_among,
    uniform_bits,
)
from brogue.ir import float_math
from brogue.ir.core import Operation
from brogue.ir.floats import FloatFormat
from brogue.rewrite import Rewriter, RuleSet
from brogue.support.hints import Final

RULES = RuleSet(mirror=False)


def _is_one(format: FloatFormat, bits: int) -> bool:
    return bits == format.one()


# What each op computes, and the test for a right operand that leaves the left one as it is.
_BINARY: Final[dict[type, tuple[Callable[[FloatFormat, int, int], int], Callable[[FloatFormat, int], bool]]]] = {
    AddF: (float_math.add, lambda format, bits: format.is_zero(bits) and format.is_negative(bits)),
    SubF: (float_math.subtract, lambda format, bits: format.is_zero(bits) and not format.is_negative(bits)),
    MulF: (float_math.multiply, _is_one),
    DivF: (float_math.divide, _is_one),
    RemF: (float_math.remainder, lambda format, bits: False),
    MaximumF: (float_math.maximum, lambda format, bits: format.is_inf(bits) and format.is_negative(bits)),
    MinimumF: (float_math.minimum, lambda format, bits: format.is_inf(bits) and not format.is_negative(bits)),
    MaxNumF: (float_math.maxnum, FloatFormat.is_nan),
    MinNumF: (float_math.minnum, FloatFormat.is_nan),
}


@RULES.fold(MaximumF, MinimumF, MaxNumF, MinNumF, fed_by=())
def fold_extreme_of_itself(op: FloatBinary, constants: Constants) -> Folded:
    return op.lhs if op.lhs is op.rhs else None


@RULES.fold(*_BINARY, fed_by=())
def fold_binary(op: FloatBinary, constants: Constants) -> Folded:
    if constants[0] is None and constants[1] is None:
        return None
    function, is_identity = _BINARY[type(op)]
    result = op.result
    format, right = format_of(result), uniform_bits(constants[1])
    if right is not None:
        if is_identity(format, right):
            return op.lhs
        if type(op) is MulF and format.is_zero(right) and op.fastmath >= {"nnan", "nsz"}:
            return op.rhs
    if None in constants:
        return poison_among(constants)
    return evaluate(result.type, constants, partial(function, format))


@RULES.fold(NegF)
def fold_negate(op: NegF, constants: Constants) -> Folded:
    inner = op.operand.op
    if type(inner) is NegF:
        return inner.operand
    return evaluate_or_poison(op.result.type, constants, partial(float_math.negate, format_of(op.result)))


@RULES.on(MulF, DivF, fed_by=[NegF])
def cancel_negations(op: MulF | DivF, rewriter: Rewriter) -> Operation | None:
    """`-x * -y` is `x * y`."""
    left = op.lhs.op
    if type(left) is NegF and type(right := op.rhs.op) is NegF and left.operand.type is right.operand.type:
        return type(op)(left.operand, right.operand, op.fastmath)
    return None
