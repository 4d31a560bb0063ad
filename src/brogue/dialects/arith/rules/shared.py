"""What the rules for integer ops have in common."""

from __future__ import annotations

from collections.abc import Callable

from brogue.dialects.arith import integer_math
from brogue.dialects.arith.constants import Constant
from brogue.dialects.arith.folding import (
    Constants,
    Folded,
    evaluate_or_poison,
    poison_among,
    width_of,
)
from brogue.dialects.arith.integers import IntegerBinary
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Value


def compute(op: IntegerBinary, constants: Constants, function: integer_math.Function) -> Folded:
    """What an op folds to if its operands are constants."""
    left, right = constants
    if left is None or right is None:
        return None if left is right else poison_among(constants)
    if isinstance(left, IntegerAttr) and isinstance(right, IntegerAttr):
        bits = function(left.unsigned, right.unsigned, width_of(op.result))
        return None if bits is None else IntegerAttr(bits, op.result.type)
    return _compute_elements(op.result, constants, function)


def _compute_elements(result: Value, constants: Constants, function: integer_math.Function) -> Folded:
    width = width_of(result)
    return evaluate_or_poison(result.type, constants, lambda a, b: function(a, b, width))


def other_operand(op: IntegerBinary, value: Value) -> Value | None:
    """The operand beside `value`, if that is one."""
    lhs, rhs = op.operands
    if rhs is value:
        return lhs
    return rhs if lhs is value else None


def combine(
    function: Callable[[int, int], int], a: IntegerAttr, b: IntegerAttr, flags: frozenset[str]
) -> tuple[Value, frozenset[str]]:
    """A new constant for `function(a, b)`, and those of `flags` that still hold if it takes their place."""
    combined = IntegerAttr(function(a.value, b.value), a.type)
    if flags and combined.signed != function(a.signed, b.signed):
        flags -= {"nsw"}
    if flags and combined.unsigned != function(a.unsigned, b.unsigned):
        flags -= {"nuw"}
    return Constant(combined, result_types=[a.type]).result, flags
