"""Rules for `cf.switch`."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.cf.ops import Branch, Case, Switch
from brogue.dialects.cf.rules.edges import only_branch_to, shortcut
from brogue.ir.attributes import IntegerAttr
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


def _taking(op: Switch, flag: int) -> Branch:
    for number, dest, values in op.cases:
        if number == flag:
            return Branch(dest, values)
    return Branch(op.default_dest, op.default_operands)


def _keeping(op: Switch, cases: Sequence[Case]) -> Switch | None:
    """The switch with only these cases, if they are fewer."""
    if len(cases) == len(op.case_dests):
        return None
    return Switch.build(op.flag, op.default_dest, op.default_operands, cases)


@RULES.on(Switch)
def jump_to_only_default(op: Switch, rewriter: Rewriter) -> Branch | None:
    return None if op.case_dests else Branch(op.default_dest, op.default_operands)


@RULES.on(Switch)
def drop_cases_like_default(op: Switch, rewriter: Rewriter) -> Switch | None:
    default, cases = (op.default_dest, op.default_operands), op.cases
    # A value may be listed twice; dropping the first would uncover the second.
    needed = {case[0] for case in cases if case[1:] != default}
    return _keeping(op, [case for case in cases if case[0] in needed])


@RULES.on(Switch)
def switch_on_constant(op: Switch, rewriter: Rewriter) -> Branch | None:
    flag = constant_of(op.flag)
    return _taking(op, flag.unsigned) if isinstance(flag, IntegerAttr) else None


@RULES.on(Switch)
def switch_past_empty_blocks(op: Switch, rewriter: Rewriter) -> Switch | None:
    default = shortcut(op.default_dest, op.default_operands, rewriter)
    cases = [(number, *shortcut(dest, values, rewriter)) for number, dest, values in op.cases]
    if (default[0], *[case[1] for case in cases]) == op.successors:
        return None
    return Switch.build(op.flag, *default, cases)


@RULES.on(Switch)
def use_earlier_switch(op: Switch, rewriter: Rewriter) -> Branch | Switch | None:
    """After one of its cases the flag is known; after its default, the flag is none of them."""
    earlier = only_branch_to(op.parent_block)
    if not isinstance(earlier, Switch) or earlier.flag is not op.flag:
        return None
    for number, dest, _ in earlier.cases:
        if dest is op.parent_block:
            return _taking(op, number)
    excluded = {case[0] for case in earlier.cases}
    return _keeping(op, [case for case in op.cases if case[0] not in excluded])
