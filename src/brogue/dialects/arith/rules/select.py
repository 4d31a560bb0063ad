"""Choices that are known, or that simpler ops can make."""

from __future__ import annotations

from brogue.declare import CONSTANT_LIKE
from brogue.dialects.arith.casts import ExtUI
from brogue.dialects.arith.comparisons import CmpI, Select
from brogue.dialects.arith.constants import constant
from brogue.dialects.arith.folding import Constants, Folded, uniform_bits
from brogue.dialects.arith.integers import XOrI
from brogue.dialects.ub import PoisonAttr
from brogue.ir.attributes import FALSE, TRUE, IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.types import I1, IntegerType
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


@RULES.fold(Select, fed_by=[CmpI])
def fold_select(op: Select, constants: Constants) -> Folded:
    condition, if_true, if_false = op.operands
    if if_true is if_false:
        return if_true
    choice, true_constant, false_constant = constants
    if choice is not None and (bit := uniform_bits(choice)) is not None:
        return if_true if bit else if_false
    if true_constant is not None or false_constant is not None:
        if isinstance(true_constant, PoisonAttr):
            return if_false
        if isinstance(false_constant, PoisonAttr):
            return if_true
        if true_constant is TRUE and false_constant is FALSE:
            return condition
    test = condition.op
    if type(test) is CmpI and (predicate := test.predicate) in ("eq", "ne"):
        if test.operands in ((if_true, if_false), (if_false, if_true)):
            return if_false if predicate == "eq" else if_true
    if isinstance(choice, DenseElementsAttr):
        if isinstance(true_constant, DenseElementsAttr) and isinstance(false_constant, DenseElementsAttr):
            chosen = [
                (true_constant if bit else false_constant).element(at) for at, bit in enumerate(choice.bit_patterns())
            ]
            return DenseElementsAttr(true_constant.type, chosen)
    return None


@RULES.on(Select, fed_by=[XOrI, Select])
def simplify_condition(op: Select, rewriter: Rewriter) -> Operation | None:
    """Take a negation off the condition, or pass over a choice that was made on the same one."""
    condition, if_true, if_false = op.operands
    negation = condition.op
    if type(negation) is XOrI and constant_of(negation.rhs) is TRUE:
        return Select(negation.lhs, if_false, if_true)
    inner = if_false.op
    if type(inner) is Select and inner.condition is condition:
        return Select(condition, if_true, inner.false_value)
    inner = if_true.op
    if type(inner) is Select and inner.condition is condition:
        return Select(condition, inner.true_value, if_false)
    return None


@RULES.on(Select, fed_by=[CONSTANT_LIKE])
def use_condition_as_number(op: Select, rewriter: Rewriter) -> Operation | None:
    """A choice between 1 and 0 is the condition, extended."""
    if_true = constant_of(op.true_value)
    if (
        not isinstance(if_true, IntegerAttr)
        or not isinstance(type := if_true.type, IntegerType)
        or not type.is_signless
    ):
        return None
    choices = if_true.unsigned, uniform_bits(constant_of(op.false_value))
    if choices == (0, 1):
        negation = XOrI(op.condition, constant(1, I1))
        return negation if type is I1 else ExtUI(negation.result, result_types=[type])
    return ExtUI(op.condition, result_types=[type]) if choices == (1, 0) and type is not I1 else None
