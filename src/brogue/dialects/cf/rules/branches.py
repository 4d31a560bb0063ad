"""Rules for assertions, jumps and two-way branches."""

from __future__ import annotations

from brogue.analysis.uses import uses_inside
from brogue.dialects import arith, ub
from brogue.dialects.cf.ops import Assert, Branch, CondBranch
from brogue.dialects.cf.rules.edges import only_branch_to, shortcut
from brogue.interfaces.index_lists import constant_index
from brogue.ir.types import I1
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)

_LARGE_BLOCK = 32  # ops


@RULES.on(Assert)
def drop_true_assertion(op: Assert, rewriter: Rewriter) -> tuple[()] | None:
    return () if constant_index(op.arg) else None


@RULES.on(Branch)
def merge_with_only_successor(op: Branch, rewriter: Rewriter) -> bool:
    block, dest, values = op.parent_block, op.dest, op.operands
    if block is None or dest is block or only_branch_to(dest) is None:
        return False
    if any(value.parent_block is dest for value in values):
        return False  # a cycle that nothing reaches
    if len(dest) > _LARGE_BLOCK and isinstance(only_branch_to(block), Branch):
        return False  # this block is merged into the one before it first, so that the large one moves only once
    rewriter.erase(op)
    rewriter.inline_block(dest, block, values)
    return True


@RULES.on(Branch)
def jump_past_empty_block(op: Branch, rewriter: Rewriter) -> Branch | None:
    dest, values = shortcut(op.dest, op.operands, rewriter)
    return None if dest is op.dest else Branch(dest, values)


def _taking(op: CondBranch, truth: bool) -> Branch:
    return Branch(op.true_dest, op.true_operands) if truth else Branch(op.false_dest, op.false_operands)


@RULES.on(CondBranch)
def branch_on_constant(op: CondBranch, rewriter: Rewriter) -> Branch | None:
    truth = constant_index(op.condition)
    return None if truth is None else _taking(op, truth != 0)


@RULES.on(CondBranch)
def branch_past_empty_blocks(op: CondBranch, rewriter: Rewriter) -> CondBranch | None:
    true_dest, true_values = shortcut(op.true_dest, op.true_operands, rewriter)
    false_dest, false_values = shortcut(op.false_dest, op.false_operands, rewriter)
    if (true_dest, false_dest) == op.successors:
        return None
    return CondBranch(op.condition, true_dest, false_dest, true_values, false_values, op.branch_weights or None)


@RULES.on(CondBranch)
def select_arguments_of_one_successor(op: CondBranch, rewriter: Rewriter) -> Branch | None:
    dest = op.true_dest
    if dest is not op.false_dest or (op.true_operands != op.false_operands and dest.edge_count > 2):
        return None
    pairs = zip(op.true_operands, op.false_operands, strict=True)
    return Branch(dest, [a if a is b else arith.Select(op.condition, a, b) for a, b in pairs])


@RULES.on(CondBranch)
def repeat_earlier_decision(op: CondBranch, rewriter: Rewriter) -> Branch | None:
    earlier = only_branch_to(op.parent_block)
    if not isinstance(earlier, CondBranch) or earlier.condition is not op.condition:
        return None
    return _taking(op, earlier.true_dest is op.parent_block)


@RULES.on(CondBranch)
def know_condition_in_successors(op: CondBranch, rewriter: Rewriter) -> bool:
    condition, changed = op.condition, False
    for dest, truth in ((op.true_dest, 1), (op.false_dest, 0)):
        uses = uses_inside(condition, [dest], nested=False) if only_branch_to(dest) else []
        if uses:
            known = rewriter.insert(arith.constant(truth, I1)).result
            for use in uses:
                rewriter.set_operand(use.op, use.index, known)
            changed = True
    return changed


@RULES.on(CondBranch)
def avoid_unreachable_successor(op: CondBranch, rewriter: Rewriter) -> Branch | None:
    if isinstance(op.true_dest.first_op, ub.Unreachable):
        return _taking(op, False)
    return _taking(op, True) if isinstance(op.false_dest.first_op, ub.Unreachable) else None
