"""Rules for `scf.for`."""

from __future__ import annotations

from brogue.dialects.scf.loops import For
from brogue.dialects.scf.rules.bodies import (
    Values,
    keep_stack_scope,
    recast,
    replace_with_body,
    sharpen_argument,
    vague_cast,
)
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.region_flow import simplify_region_flow, with_result_types

RULES = RuleSet(mirror=False)


@RULES.on(For)
def remove_trivial_loop(op: For, rewriter: Rewriter) -> Values | bool:
    count = op.trip_count()
    if count is None:
        return False
    if count == 0:
        return op.init_args
    body = op.body
    if count == 1:
        keep_stack_scope(op, rewriter)
        return replace_with_body(op, body, rewriter, [op.lower_bound, *op.init_args])
    if len(body) == 1 and all(map(op.is_defined_outside, op.yielded_values())):
        return op.yielded_values()
    return False


@RULES.on(For)
def carry_sharper_tensor(op: For, rewriter: Rewriter) -> Values | None:
    """A tensor that is cast to a vaguer type on the way in is carried with the type that it had."""
    for index, init in enumerate(op.loop_inits()):
        cast = vague_cast(init)
        if cast is None or not op.results[index].has_one_use:
            continue
        source, body, last = cast.operands[0], op.body, op.body.terminator
        op.set_operand(3 + index, source)
        sharpen_argument(cast, body, body.arguments[1 + index], rewriter)
        with rewriter.point_before(last):
            rewriter.set_operand(last, index, recast(cast, last.operands[index], source.type, rewriter))
        results = list(with_result_types(op, op.operand_types[3:], rewriter).results)
        results[index] = recast(cast, results[index], init.type, rewriter)
        return results
    return None


@RULES.on(For)
def simplify_carried_values(op: For, rewriter: Rewriter) -> bool:
    """Loops are common, so the general rule is asked only about those where it may find something."""
    inits, body = op.loop_inits(), op.body
    carried, yielded = body.arguments[1:], body.terminator.operands
    arguments = set(carried)
    if len(set(zip(inits, yielded, strict=True))) < len(inits):
        return simplify_region_flow(op, rewriter)
    for init, argument, value, result in zip(inits, carried, yielded, op.results, strict=True):
        if value is init or value in arguments or not (argument.is_used or result.is_used):
            return simplify_region_flow(op, rewriter)
    return False
