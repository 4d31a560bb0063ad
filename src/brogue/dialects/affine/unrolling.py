"""`--affine-loop-unroll`, and the functions behind it.

The algorithm is that of `scf.unrolling`. Here the bounds of the two loops are maps, and the counter's later values come
from `affine.apply`, so that the copies of the body can still be analysed.
"""

from __future__ import annotations

from contextlib import suppress

from brogue.dialects import arith
from brogue.dialects.affine.composing import composed
from brogue.dialects.affine.control import For
from brogue.dialects.affine.indexing import Apply
from brogue.dialects.affine.iterations import may_fall_short
from brogue.dialects.affine.maps import concatenated
from brogue.dialects.affine.scopes import scope_of
from brogue.dialects.affine.trip_counts import constant_trip_count, is_trip_count_multiple, trip_counts
from brogue.dialects.scf.unrolling import Unroller
from brogue.ir.affine import AffineMap, dim
from brogue.ir.core import Operation, Value
from brogue.ir.types import INDEX
from brogue.passes import define_pass
from brogue.support.diagnostics import Error

__all__ = ["unroll", "unroll_fully"]

_FULLY = -1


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
    AffineUnroller(loop).unroll(None)


def unroll(loop: For, factor: int) -> None:
    """Make each iteration of a loop do the work of `factor`. If only one is left, the body takes the loop's place."""
    AffineUnroller(loop).unroll(factor)


class AffineUnroller(Unroller[For]):
    def trip_count(self, loop: For) -> int | None:
        return constant_trip_count(loop)

    def may_have_rest(self, factor: int) -> bool:
        return not is_trip_count_multiple(self.loop, factor)

    def obstacle(self, factor: int) -> str | None:
        loop = self.loop
        if factor * loop.step >= 1 << 63:
            return "its step would be too large"
        if self.may_have_rest(factor) and (len(loop.lower_map.results) != 1 or len(loop.upper_map.results) != 1):
            return "iterations may be left over, and a bound has several results"
        return None

    def divide_range(self, rest: For, factor: int) -> None:
        loop = self.loop
        counts = trip_counts(loop)
        assert counts is not None
        parts = concatenated([composed(loop.lower), counts])
        start, trips = parts.map.results
        split = composed(parts.with_results([start + (trips - trips % factor) * loop.step])).canonical()
        # If the loop does not run, `split` may be below both bounds.
        rest.lower = concatenated([split, loop.lower]).canonical() if may_fall_short(loop, 0) else split
        loop.upper = split

    def later_counter(self, iterations: int) -> Value:
        map = AffineMap(1, 0, [dim(0) + iterations * self.loop.step])
        return self.rewriter.insert(Apply(map, [self.loop.induction_variable])).result

    def scale_step(self, factor: int) -> None:
        self.loop.step *= factor

    def first_counter(self, loop: For) -> Value:
        start, scope, rewriter = loop.lower, scope_of(loop), self.rewriter
        if start.number is not None:
            if scope is not None:
                rewriter.point_at_start(scope.entry)
            return rewriter.insert(arith.constant(start.number, INDEX)).result
        return start.operands[0] if start.map is AffineMap.identity(1) else rewriter.insert(Apply(*start)).result
