"""Describes the runs of an op as integer points.

Each index that the op depends on becomes an expression over unknowns. A loop's counter is an unknown within the loop's
bounds, and a value about which nothing is known is an unknown without any. Two runs share the unknowns of the values
that are the same for both.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count, product

from brogue.analysis.integer_sets import PointSet
from brogue.dialects.affine.control import For, If
from brogue.dialects.affine.indexing import Apply, DelinearizeIndex, LinearizeIndex, Max, Min
from brogue.dialects.affine.maps import AppliedMap
from brogue.dialects.affine.parallel import Parallel
from brogue.dialects.affine.scopes import SIZE_QUERIES, is_symbol, loop_of
from brogue.interfaces.index_lists import constant_index
from brogue.ir.affine import AffineExpr, constant, symbol
from brogue.ir.core import Operation, Value
from brogue.ir.traits import ISOLATED_FROM_ABOVE

_DEEPEST = 40  # definitions to follow from one value


class Space:
    """The constraints on one or two runs."""

    def __init__(self) -> None:
        self.points = PointSet()
        self.shared: dict[Value, AffineExpr] = {}
        self._numbers = count()

    def unknown(self) -> AffineExpr:
        return symbol(next(self._numbers))


class Run:
    """One run of `op`. The values that `is_own` accepts may differ in the space's other run."""

    def __init__(self, space: Space, op: Operation, is_own: Callable[[Value], bool] = lambda value: False) -> None:
        self._space = space
        self._is_own = is_own
        self._own: dict[Value, AffineExpr] = {}
        self._depth = 0
        path = [op]
        while (parent := path[-1].parent_op) is not None and not parent.has_trait(ISOLATED_FROM_ABOVE):
            path.append(parent)
        for around, inner in zip(path[:0:-1], path[-2::-1], strict=True):
            if isinstance(around, For | Parallel):
                for counter in around.induction_variables():
                    self.index(counter)
            elif isinstance(around, If):
                self._enter_branch(around, inner.parent_region is around.then_region)
            else:
                space.points.is_exact = False

    def _enter_branch(self, op: If, is_then: bool) -> None:
        points, exprs = self._space.points, self.results(op.applied_maps()[0])
        if is_then:
            for expr, is_equality in zip(exprs, op.condition.equalities, strict=True):
                (points.require_zero if is_equality else points.require)(expr)
        elif op.condition.equalities == (False,):
            points.require(-exprs[0] - 1)
        else:
            points.is_exact = False  # the rest of the space is not convex

    def results(self, whole: AppliedMap) -> list[AffineExpr]:
        dims, symbols = [self.index(each) for each in whole.dims], [self.index(each) for each in whole.symbols]
        return [expr.replace(dims, symbols) for expr in whole.map.results]

    def index(self, value: Value) -> AffineExpr:
        known = self._own if self._is_own(value) else self._space.shared
        if value not in known:
            self._depth += 1
            expr = self._defined(value) if self._depth < _DEEPEST else None
            self._depth -= 1
            if expr is None and not is_symbol(value):
                self._space.points.is_exact = False
            known[value] = self._space.unknown() if expr is None else expr
        return known[value]

    def _defined(self, value: Value) -> AffineExpr | None:
        op, loop, number = value.op, loop_of(value), constant_index(value)
        if number is not None:
            return constant(number)
        if isinstance(loop, For):
            return self._counter(loop.lower, loop.upper, loop.step)
        if isinstance(loop, Parallel):
            return self._counter(loop.lowers[value.index], loop.uppers[value.index], loop.steps[value.index])
        if isinstance(op, Apply):
            return self.results(op.applied)[0]
        if op is not None and op.name in SIZE_QUERIES and is_symbol(value):
            extent = self._space.unknown()
            self._space.points.require(extent)
            return extent
        if isinstance(op, Min | Max):
            extreme = self._space.unknown()
            for expr in self.results(op.applied):
                self._space.points.require(expr - extreme if isinstance(op, Min) else extreme - expr)
            self._space.points.is_exact = False  # it is also equal to one of them
            return extreme
        if isinstance(op, LinearizeIndex) and not op.dynamic_basis:
            total = constant(0)
            for digit, size in zip(op.multi_index, (0, *op.static_basis)[op.has_outer_bound :], strict=True):
                total = total * size + self.index(digit)
            return total
        if isinstance(op, DelinearizeIndex) and not op.dynamic_basis:
            sizes, digit_and_rest = (0, *op.static_basis)[op.has_outer_bound :], self.index(op.linear_index)
            for size in sizes[value.index + 1 :]:
                digit_and_rest //= size
            return digit_and_rest % sizes[value.index] if value.index else digit_and_rest
        return None

    def _counter(self, lower: AppliedMap, upper: AppliedMap, step: int) -> AffineExpr:
        points, counter, starts = self._space.points, self._space.unknown(), self.results(lower)
        if step <= 0:
            points.is_exact = False
            return counter
        for start in starts:
            points.require(counter - start)
        for end in self.results(upper):
            points.require(end - counter - 1)
        if step > 1 and len(starts) == 1:
            points.require_zero(counter - starts[0] - self._space.unknown() * step)
        elif step > 1:
            points.is_exact = False
        return counter


def may_fall_short(loop: For, trips: int) -> bool:
    """Whether the distance between a loop's bounds may be too small for so many iterations, which may be 0."""
    space = Space()
    run = Run(space, loop)
    for start, end in product(run.results(loop.lower), run.results(loop.upper)):
        points = space.points.copy()
        points.require(start + (trips - 1) * loop.step - end)
        if not points.is_empty():
            return True
    return False


def may_run(op: Operation) -> bool:
    """False if the affine loops and conditionals around it never let it run."""
    space = Space()
    Run(space, op)
    return not space.points.is_empty()
