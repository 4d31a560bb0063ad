"""Rules for `scf.while`."""

from __future__ import annotations

from brogue.dialects import arith
from brogue.dialects.scf.conditionals import If
from brogue.dialects.scf.loops import While
from brogue.dialects.scf.rules.bodies import Values, inline_body, replace_uses_inside
from brogue.ir.core import Region, Value
from brogue.ir.types import I1
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.region_flow import simplify_region_flow, with_result_types

RULES = RuleSet(mirror=False)

_OPPOSITES = [{"eq", "ne"}, {"slt", "sge"}, {"sle", "sgt"}, {"ult", "uge"}, {"ule", "ugt"}]


@RULES.on(While)
def know_condition_in_body(op: While, rewriter: Rewriter) -> bool:
    test = op.condition_op
    pairs = zip(test.args, op.after.arguments, strict=True)
    copies = [argument for value, argument in pairs if value is test.condition and argument.is_used]
    if copies:
        true = rewriter.insert(arith.constant(1, I1)).result
        for argument in copies:
            rewriter.replace_uses(argument, true)
    return bool(copies)


@RULES.on(While)
def know_comparison_in_body(op: While, rewriter: Rewriter) -> bool:
    test = op.condition_op
    known = test.condition.op
    if not isinstance(known, arith.CmpI):
        return False
    changed = False
    for value, argument in zip(test.args, op.after.arguments, strict=True):
        for use in argument.uses:
            again, side = use.op, use.index
            if again.is_erased or not isinstance(again, arith.CmpI):
                continue
            if known.operands[side] is not value or known.operands[1 - side] is not again.operands[1 - side]:
                continue
            if again.predicate == known.predicate or {again.predicate, known.predicate} in _OPPOSITES:
                rewriter.replace(again, arith.constant(int(again.predicate == known.predicate), I1))
                changed = True
    return changed


@RULES.on(While)
def forward_arguments_in_order(op: While, rewriter: Rewriter) -> Values | None:
    test, arguments = op.condition_op, op.before.arguments
    if test.args == arguments or len(test.args) != len(arguments) or set(test.args) != set(arguments):
        return None
    places = [value.index for value in test.args]
    test.args = arguments
    rewriter.modified(test)
    old_body, types = op.after.entry, op.before.entry.argument_types
    new_body = rewriter.add_block(op.after, types)
    rewriter.inline_block(old_body, new_body, [new_body.arguments[place] for place in places])
    results = with_result_types(op, types, rewriter).results
    return [results[place] for place in places]


def _values_from(outer: Region, inner: Region) -> list[Value]:
    """What the ops of `inner` use of the values that `outer` itself defines."""
    nested = [op for top in inner.entry for op in top.walk(post_order=True)]
    used = [value for op in nested for value in op.operands]
    return [value for value in dict.fromkeys(used) if value.parent_block is outer.entry]


@RULES.on(While)
def move_guarded_work_to_body(op: While, rewriter: Rewriter) -> Values | None:
    """What an `scf.if` on the loop's own condition does last in `before` is done first in `after`."""
    test = op.condition_op
    guard = test.previous_op
    if not isinstance(guard, If) or guard.condition is not test.condition:
        return None
    if not guard.else_region.is_empty and len(guard.else_block) > 1:
        return None
    body, forwarded = op.after.entry, test.args
    for result in guard.results:
        rewriter.replace_uses(result, guard.else_block.terminator.operands[result.index])
    extra = _values_from(op.before, guard.then_region)
    test.args = [*test.args, *extra]
    rewriter.modified(test)
    for value in extra:
        replace_uses_inside(guard.then_region, value, body.add_argument(value.type, op.location), rewriter)
    yielded = inline_body(guard.then_block, body.ops[0], rewriter)
    for value, argument in zip(forwarded, body.arguments, strict=False):
        if value.op is guard:
            rewriter.replace_uses(argument, yielded[value.index])
    rewriter.erase(guard)
    return with_result_types(op, body.argument_types, rewriter).results[: len(forwarded)]


RULES.on(While)(simplify_region_flow)
