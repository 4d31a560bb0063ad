"""Rules for `scf.if`, `scf.index_switch` and `scf.execute_region`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from brogue.analysis.uses import uses_inside
from brogue.dialects import arith, cf
from brogue.dialects.scf.conditionals import ExecuteRegion, If, IndexSwitch
from brogue.dialects.scf.rules.bodies import Values, replace_with_body
from brogue.dialects.scf.terminators import Yield
from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.index_lists import constant_index
from brogue.ir.core import Operation, Region, Use, Value
from brogue.ir.term import Attribute
from brogue.ir.types import I1
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.region_flow import simplify_region_flow

RULES = RuleSet(mirror=False)

_LONG_RUN = 16  # of conditionals on one condition, or of regions in one block


def _negated(condition: Value) -> Value | None:
    """`c`, if the condition is `not c`."""
    source = condition.op
    return source.lhs if isinstance(source, arith.XOrI) and constant_index(source.rhs) else None


def _yielded(branch: Region) -> Values:
    return () if branch.is_empty else branch.entry.terminator.operands


def _does_nothing(branch: Region) -> bool:
    return branch.is_empty or len(branch.entry) == 1


def _set_yielded(branch: Region, values: Values, rewriter: Rewriter) -> None:
    last = branch.entry.terminator
    with rewriter.point_before(last):
        rewriter.replace(last, Yield(values))


@RULES.fold(If)
def swap_negated_branches(op: If, constants: Sequence[Attribute | None]) -> bool:
    condition = _negated(op.condition)
    if condition is None or op.else_region.is_empty:
        return False
    op.condition = condition
    then, otherwise = op.then_block, op.else_block
    op.then_region.append(otherwise)
    op.else_region.append(then)
    return True


def _branches_by(op: Operation | None, condition: Value) -> Sequence[Region] | None:
    """The regions of an `scf.if` that run when `condition` holds and when it fails, if the op tests that."""
    if not isinstance(op, If):
        return None
    if op.condition is condition:
        return op.regions
    is_opposite = _negated(op.condition) is condition or _negated(condition) is op.condition
    return op.regions[::-1] if is_opposite else None


def _run_from(first: If) -> dict[Operation, Sequence[Region]]:
    """An `scf.if`, and those straight after it on the same condition or its opposite, with their branches."""
    run: dict[Operation, Sequence[Region]] = {}
    op: Operation | None = first
    while op is not None and (branches := _branches_by(op, first.condition)) is not None:
        run[op] = branches
        op = op.next_op
    return run


@RULES.on(If)
def merge_with_previous_if(op: If, rewriter: Rewriter) -> bool:
    """Two are merged at a time, as in MLIR. A long run is merged at once, so that its ops move only once."""
    first = op.previous_op
    if not isinstance(first, If) or _branches_by(op, first.condition) is None:
        return False
    if len(_run_from(first)) >= _LONG_RUN:
        while isinstance(first.previous_op, If) and first.previous_op.condition is first.condition:
            first = first.previous_op
    run = _run_from(first)
    if len(run) < _LONG_RUN:
        run = {first: run[first], op: run[op]}
    _merge_run(first.condition, run, rewriter)
    return True


def _merge_run(condition: Value, run: dict[Operation, Sequence[Region]], rewriter: Rewriter) -> None:
    sides = [[branches[side] for branches in run.values()] for side in (0, 1)]
    for side in sides:
        inside = set(side)
        for op, branch in zip(run, side, strict=True):
            for result, value in zip(op.results, _yielded(branch), strict=True):
                rewriter.replace_uses(result, value, partial(_is_inside, inside))
    both = rewriter.insert(If(condition, result_types=[type for op in run for type in op.result_types]))
    for side, merged in zip(sides, both.regions, strict=True):
        _join_branches([branch for branch in side if not branch.is_empty], merged, rewriter)
    results = iter(both.results)
    for op in run:
        rewriter.replace(op, [next(results) for _ in op.results])


def _is_inside(regions: set[Region], use: Use) -> bool:
    region = use.op.parent_region
    while region is not None and region not in regions:
        region = region.parent_region
    return region is not None


def _join_branches(branches: list[Region], merged: Region, rewriter: Rewriter) -> None:
    ends = [branch.entry.terminator for branch in branches]
    values = [value for end in ends for value in end.operands]
    if branches:
        rewriter.inline_region(branches[0], merged)
    if len(branches) > 1:
        for branch in branches[1:]:
            rewriter.inline_block(branch.entry, merged.entry)
        _set_yielded(merged, values, rewriter)
        for end in ends[:-1]:
            rewriter.erase(end)


@RULES.on(If)
def merge_nested_if(op: If, rewriter: Rewriter) -> Values | None:
    inner = op.then_block.first_op
    if not isinstance(inner, If) or len(op.then_block) != 2:
        return None
    if not _does_nothing(op.else_region) or not _does_nothing(inner.else_region):
        return None
    pairs = list(zip(_yielded(op.then_region), _yielded(op.else_region), strict=True))
    # What the inner op gives must be the same whichever condition fails.
    if any(a.op is inner and _yielded(inner.else_region)[a.index] is not b for a, b in pairs):
        return None
    both = rewriter.insert(If(op.condition & inner.condition, result_types=op.result_types))
    with rewriter.point_before(both):
        results = [
            result if a.op is inner else rewriter.insert(arith.Select(op.condition, a, b)).result
            for (a, b), result in zip(pairs, both.results, strict=True)
        ]
    values = [_yielded(inner.then_region)[a.index] if a.op is inner else a for a, _ in pairs]
    body = inner.then_block
    rewriter.inline_block(body, rewriter.add_block(both.then_region))
    _set_yielded(both.then_region, values, rewriter)
    if pairs:
        rewriter.add_block(both.else_region)
        rewriter.insert(Yield(_yielded(op.else_region)))
    return results


@RULES.on(If)
def know_condition_in_branches(op: If, rewriter: Rewriter) -> bool:
    condition = op.condition
    if condition.has_one_use or (condition.op is not None and condition.op.spec.is_constant):
        return False
    known: dict[bool, Value] = {}
    in_then = set(uses_inside(condition, op.then_region.blocks))
    for use in uses_inside(condition, [*op.then_region, *op.else_region]):
        truth = use in in_then
        if truth not in known:
            known[truth] = rewriter.insert(arith.constant(int(truth), I1)).result
        rewriter.set_operand(use.op, use.index, known[truth])
    return bool(known)


@RULES.on(If)
def select_outer_values(op: If, rewriter: Rewriter) -> Values | None:
    """A result that neither branch computes needs no branch."""
    pairs = list(zip(_yielded(op.then_region), _yielded(op.else_region), strict=True))
    computed = [
        index
        for index, (a, b) in enumerate(pairs)
        if a.parent_block is op.then_block or b.parent_block is op.else_block
    ]
    if len(computed) == len(pairs):
        return None
    rest = rewriter.insert(If(op.condition, result_types=[op.result_types[index] for index in computed]))
    results = dict(zip(computed, rest.results, strict=True))
    with rewriter.point_before(rest):
        for index, (a, b) in enumerate(pairs):
            if index not in results:
                results[index] = a if a is b else rewriter.insert(arith.Select(op.condition, a, b)).result
    for side, branch in enumerate(rest.regions):
        rewriter.inline_region(op.regions[side], branch)
        _set_yielded(branch, [pairs[index][side] for index in computed], rewriter)
    return [results[index] for index in range(len(pairs))]


@RULES.on(If)
def drop_empty_else(op: If, rewriter: Rewriter) -> bool:
    if op.results or op.else_region.is_empty or len(op.else_block) > 1:
        return False
    rewriter.erase_block(op.else_block)
    rewriter.modified(op)
    return True


@RULES.on(If)
def take_constant_branch(op: If, rewriter: Rewriter) -> bool:
    truth = constant_index(op.condition)
    if truth is None:
        return False
    branch = op.then_region if truth else op.else_region
    if not branch.is_empty:
        return replace_with_body(op, branch.entry, rewriter)
    rewriter.erase(op)
    return True


@RULES.on(If)
def use_condition_as_result(op: If, rewriter: Rewriter) -> bool:
    changed = False
    for result, a, b in zip(op.results, _yielded(op.then_region), _yielded(op.else_region), strict=True):
        if result.type is I1 and result.is_used and {constant_index(a), constant_index(b)} == {0, -1}:
            same = constant_index(a) != 0
            value = op.condition if same else op.condition ^ 1
            rewriter.replace_uses(result, value)
            changed = True
    return changed


@RULES.on(IndexSwitch)
def take_constant_case(op: IndexSwitch, rewriter: Rewriter) -> bool:
    index = constant_index(op.arg)
    return index is not None and replace_with_body(op, op.region_for(index).entry, rewriter)


@RULES.on(ExecuteRegion)
def inline_single_block(op: ExecuteRegion, rewriter: Rewriter) -> bool:
    if op.no_inline or len(op.region) > 1 or not isinstance(op.region.entry.last_op, Yield):
        return False
    return replace_with_body(op, op.region.entry, rewriter)


@RULES.on(ExecuteRegion)
def inline_blocks(op: ExecuteRegion, rewriter: Rewriter) -> Values | None:
    if op.no_inline or not isinstance(op.parent_op, FunctionLike | ExecuteRegion):
        return None
    later, following = [], op.next_op
    while following is not None:
        if isinstance(following, ExecuteRegion) and not following.no_inline:
            later.append(following)
        following = following.next_op
    if len(later) > _LONG_RUN:  # from the last to the first, so that the ops after each move only once
        for each in reversed(later):
            rewriter.replace(each, _dissolve(each, rewriter))
    return _dissolve(op, rewriter)


def _dissolve(op: ExecuteRegion, rewriter: Rewriter) -> Values:
    """Put the blocks of `op` into the region around it; returns what stands for its results."""
    block, outer = op.parent_block, op.parent_region
    assert block is not None and outer is not None
    rest = rewriter.split_block(block, op)
    rewriter.point_at_end(block)
    rewriter.insert(cf.Branch(op.region.entry))
    for last in [inner.last_op for inner in op.region]:
        if isinstance(last, Yield):
            rewriter.point_before(last)
            rewriter.replace(last, cf.Branch(rest, last.operands, location=last.location))
    rewriter.inline_region(op.region, outer, rest)
    return [rest.add_argument(type, op.location) for type in op.result_types]


RULES.on(If, IndexSwitch, ExecuteRegion)(simplify_region_flow)
