"""A pass that turns multiplications by powers of two into shifts.

brogue opt --load examples/passes/strength.py --reduce-strength examples/passes/strength.mlir
"""

from brogue import Operation
from brogue.attributes import IntegerAttr
from brogue.dialects.arith import MulI, ShLI
from brogue.passes import define_pass
from brogue.rewrite import Rewriter, RuleSet, apply_rules, constant_of


def shifting_rules(max_shift: int) -> RuleSet:
    rules = RuleSet()

    @rules.on(MulI)
    def multiply_by_shifting(op: MulI, rewriter: Rewriter) -> Operation | None:
        factor = constant_of(op.rhs)
        if not isinstance(factor, IntegerAttr) or factor.unsigned.bit_count() != 1:
            return None
        shift = factor.unsigned.bit_length() - 1
        return ShLI(op.lhs, shift) if shift <= max_shift else None

    return rules


@define_pass("reduce-strength", anchor="func.func")
def reduce_strength(function: Operation, *, max_shift: int = 63) -> bool:
    """Multiply by powers of two with shifts."""
    return apply_rules(function, shifting_rules(max_shift))
