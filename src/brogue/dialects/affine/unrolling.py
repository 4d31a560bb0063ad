"""`--affine-loop-unroll`, and the functions behind it.

To unroll by a factor, the step is multiplied by it, and the body is followed by copies of itself for the counter's next
values. A copy of the whole loop first takes over the iterations that are left at the end. A loop that then runs once
gives way to its body. The iterations keep their order, so no dependence stands in the way.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from brogue.dialects import arith
from brogue.dialects.affine.composing import composed
from brogue.dialects.affine.control import For
from brogue.dialects.affine.indexing import Apply
from brogue.dialects.affine.iterations import may_fall_short
from brogue.dialects.affine.maps import AppliedMap, concatenated
from brogue.dialects.affine.scopes import scope_of
from brogue.dialects.affine.trip_counts import constant_trip_count, is_trip_count_multiple, trip_counts
from brogue.dialects.scf.rules.bodies import keep_stack_scope, replace_with_body
from brogue.ir.affine import AffineMap, dim
from brogue.ir.builder import Job
from brogue.ir.core import Operation, Value
from brogue.ir.types import INDEX
from brogue.passes import define_pass
from brogue.rewrite import Rewriter
from brogue.support.diagnostics import Error

__all__ = ["unroll", "unroll_fully"]

_FULLY = -1
_MOST_OPS = 10_000_000  # in an unrolled body


@define_pass("affine-loop-unroll", title="AffineLoopUnroll")
def affine_loop_unroll(
    root: Operation,
    *,
    unroll_factor: int = 4,
    unroll_up_to_factor: bool = False,
    unroll_num_reps: int = 1,
    unroll_full_threshold: int = -1,
    cleanup_unroll: bool = False,
) -> None:
    """Unroll the innermost affine loops by a factor, or fully if that is -1."""
    if unroll_factor < 1 and unroll_factor != _FULLY:
        raise Error(f"'unroll-factor' must be positive or -1, but is {unroll_factor}")
    if unroll_factor == _FULLY and unroll_full_threshold >= 0:
        for loop in list(root.walk(For, post_order=True)):
            trips = constant_trip_count(loop)
            if trips is not None and trips <= unroll_full_threshold:
                with suppress(Error):
                    unroll_fully(loop)
        return
    for _ in range(unroll_num_reps):
        for loop in _innermost_loops(root):
            trips = constant_trip_count(loop)
            is_short = trips is not None and trips < unroll_factor
            has_rest = trips is not None and trips % unroll_factor != 0
            with suppress(Error):  # a loop that cannot be unrolled stays
                if unroll_factor == _FULLY or (is_short if unroll_up_to_factor else has_rest and cleanup_unroll):
                    unroll_fully(loop)
                else:
                    unroll(loop, unroll_factor)


def _innermost_loops(root: Operation) -> list[For]:
    loops = list(root.walk(For))
    following = [*loops[1:], None]
    return [loop for loop, after in zip(loops, following, strict=False) if not (after and loop.is_ancestor_of(after))]


def unroll_fully(loop: For) -> None:
    """Replace a loop that has a constant trip count with a copy of its body for each iteration."""
    trips = constant_trip_count(loop)
    if trips is None:
        raise loop.error("cannot be unrolled fully: its trip count is not a constant")
    if trips:
        unroll(loop, trips)


def unroll(loop: For, factor: int) -> None:
    """Make each iteration of a loop do the work of `factor`. If only one is left, the body takes the loop's place."""
    trips = constant_trip_count(loop)
    if factor < 1:
        raise loop.error(f"cannot be unrolled: the factor must be positive, but is {factor}")
    if factor > 1 and len(loop.body) == 1:
        return
    if trips is not None and trips < factor and factor > 1:
        raise loop.error(f"cannot be unrolled by {factor}: it runs only {trips} times")
    if factor * loop.step >= 1 << 63 or factor * sum(1 for _ in loop.walk()) > _MOST_OPS:
        raise loop.error(f"cannot be unrolled by {factor}: its body or its step would be too large")
    has_rest = not is_trip_count_multiple(loop, factor)
    if has_rest and (len(loop.lower_map.results) != 1 or len(loop.upper_map.results) != 1):
        raise loop.error(
            f"cannot be unrolled by {factor}: iterations may be left over, and a bound has several results"
        )
    with Job():
        rewriter = Rewriter(loop)
        if has_rest:
            _split_off_rest(loop, factor, rewriter)
        _repeat_body(loop, factor, rewriter)
        _dissolve_if_single(loop, rewriter)


def _split_off_rest(loop: For, factor: int, rewriter: Rewriter) -> None:
    counts = trip_counts(loop)
    assert counts is not None
    parts = concatenated([composed(loop.lower), counts])
    start, trips = parts.map.results
    split = composed(parts.with_results([start + (trips - trips % factor) * loop.step])).canonical()
    rewriter.point_after(loop)
    rest: For = rewriter.clone(loop)
    for old, new in zip(loop.results, rest.results, strict=True):
        old.replace_uses_with(new)
    rest.inits = loop.results
    # If the loop does not run, `split` may be below both bounds.
    rest.lower = concatenated([split, loop.lower]).canonical() if may_fall_short(loop, 0) else split
    loop.upper = split
    _dissolve_if_single(rest, rewriter)


def _repeat_body(loop: For, factor: int, rewriter: Rewriter) -> None:
    *ops, last = loop.body.ops
    counter, first_yielded = loop.induction_variable, last.operands
    is_counter_used = counter.is_used
    rewriter.focus(loop)
    rewriter.point_before(last)
    for copy in range(1, factor):
        mapping: dict[Any, Any] = dict(zip(loop.carried_arguments(), last.operands, strict=True))
        if is_counter_used:
            mapping[counter] = rewriter.insert(Apply(AffineMap(1, 0, [dim(0) + copy * loop.step]), [counter])).result
        for op in ops:
            rewriter.clone(op, mapping)
        last.set_operands([mapping.get(value, value) for value in first_yielded])
    loop.step *= factor


def _first_value(loop: For, start: AppliedMap, rewriter: Rewriter) -> Value:
    scope = scope_of(loop)
    rewriter.focus(loop)
    if start.number is not None:
        if scope is not None:
            rewriter.point_at_start(scope.entry)
        return rewriter.insert(arith.constant(start.number, INDEX)).result
    return start.operands[0] if start.map is AffineMap.identity(1) else rewriter.insert(Apply(*start)).result


def _dissolve_if_single(loop: For, rewriter: Rewriter) -> None:
    if constant_trip_count(loop) == 1:
        counter = loop.induction_variable
        first = _first_value(loop, loop.lower, rewriter) if counter.is_used else counter
        keep_stack_scope(loop, rewriter)
        replace_with_body(loop, loop.body, rewriter, [first, *loop.inits])
