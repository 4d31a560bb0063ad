"""The canonical forms of `func`."""

from brogue.dialects.func.ops import Call, CallIndirect
from brogue.ir.attributes import SymbolRefAttr
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


@RULES.on(CallIndirect)
def call_constant_directly(op: CallIndirect, rewriter: Rewriter) -> Call | None:
    callee = constant_of(op.callee)
    if not isinstance(callee, SymbolRefAttr) or callee.nested:
        return None
    return Call(callee.root, op.callee_operands, result_types=op.result_types)
