"""Rules for loops and conditionals."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.affine.composing import composed, composed_if_needed
from brogue.dialects.affine.control import For, If
from brogue.dialects.affine.maps import AppliedMap, HasMaps, as_bound
from brogue.dialects.affine.parallel import Parallel
from brogue.dialects.affine.ranges import canonical_bound
from brogue.dialects.affine.rules.indexing import with_constant_results
from brogue.dialects.scf.rules.bodies import replace_with_body
from brogue.dialects.shaped_rules import Constants
from brogue.ir.affine import constant
from brogue.ir.core import Value
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


def _set_maps(op: HasMaps, maps: Sequence[AppliedMap]) -> bool:
    """Returns whether they differ from those that it had."""
    if maps == op.applied_maps():
        return False
    op.set_applied_maps(maps)
    return True


def _folded_bound(bound: AppliedMap, is_lower: bool) -> AppliedMap:
    if bound.number is None:
        map = with_constant_results(bound.map, [constant_of(value) for value in bound.operands])
        if map.is_constant:
            return as_bound((max if is_lower else min)(expr.value for expr in map.results))
    if not bound.operands and bound.number is not None:
        return bound
    simpler = canonical_bound(bound, is_lower)
    return bound if simpler.map is bound.map else simpler


def _results_without_work(op: For) -> Sequence[Value] | None:
    """The results of a loop that never runs, or that only yields."""
    trips = op.trip_count()
    if trips == 0:
        return op.inits
    yielded, carried = op.yielded_values(), op.carried_arguments()
    if len(op.body) != 1 or op.induction_variable in yielded:
        return None
    inits = dict(zip(carried, op.inits, strict=True))
    are_moved = any(value in inits and value is not own for value, own in zip(yielded, carried, strict=True))
    if (are_moved and trips != 1) or (trips is None and any(value not in inits for value in yielded)):
        return None
    return [inits.get(value, value) for value in yielded]


@RULES.fold(For)
def fold_loop(op: For, constants: Constants) -> Sequence[Value] | bool:
    changed = _set_maps(op, [_folded_bound(op.lower, is_lower=True), _folded_bound(op.upper, is_lower=False)])
    return (_results_without_work(op) if op.results else None) or changed


@RULES.fold(Parallel)
def fold_parallel_bounds(op: Parallel, constants: Constants) -> bool:
    return _set_maps(op, [composed(bounds) for bounds in op.applied_maps()])


@RULES.fold(If)
def fold_condition(op: If, constants: Constants) -> bool:
    return _set_maps(op, [composed_if_needed(op.applied_maps()[0]).canonical()])


@RULES.on(If)
def drop_empty_else(op: If, rewriter: Rewriter) -> bool:
    if op.results or op.else_region.is_empty or len(op.else_block) != 1:
        return False
    rewriter.erase_block(op.else_block)
    rewriter.modified(op)
    return True


@RULES.on(If)
def take_certain_branch(op: If, rewriter: Rewriter) -> bool:
    """For the sets `0 == 0` and `1 == 0`, which are the usual ways to write all points and none."""
    condition = op.condition
    if condition.equalities != (True,) or condition.constraints[0] not in (constant(0), constant(1)):
        return False
    taken = op.then_region if condition.constraints[0] is constant(0) else op.else_region
    if not taken.is_empty:
        return replace_with_body(op, taken.entry, rewriter)
    rewriter.erase(op)
    return True
