"""Unrolling of a counted loop, and its form for `scf.for`.

To unroll by a factor, the step is multiplied by it, and the body is followed by copies of itself for the counter's next
values. A copy of the whole loop first takes over the iterations that are left at the end. A loop that then runs once
gives way to its body. The iterations keep their order, so no dependence stands in the way.
"""

from __future__ import annotations

from typing import Any, Generic, NamedTuple, TypeVar

from brogue.dialects import arith
from brogue.dialects.scf.loops import For
from brogue.dialects.scf.rules.bodies import keep_stack_scope, replace_with_body
from brogue.interfaces.index_lists import constant_index
from brogue.interfaces.loops import LoopLike
from brogue.ir.attributes import IntegerAttr
from brogue.ir.builder import Job
from brogue.ir.core import Operation, Value
from brogue.rewrite import Rewriter

_MOST_OPS = 10_000_000  # in an unrolled body

LoopT = TypeVar("LoopT", bound=LoopLike)


class Unrolled(NamedTuple):
    """The loop with the longer body, and the one for the trips that are left over. Each is None if there is none."""

    loop: Operation | None
    rest: Operation | None


class Unroller(Generic[LoopT]):
    """The algorithm. A subclass says how one kind of loop states its bounds and its step."""

    def __init__(self, loop: LoopT) -> None:
        self.loop = loop
        self.rewriter = Rewriter(loop)

    def trip_count(self, loop: LoopT) -> int | None:
        return loop.trip_count()

    def may_have_rest(self, factor: int) -> bool:
        trips = self.trip_count(self.loop)
        return factor > 1 and (trips is None or trips % factor != 0)

    def obstacle(self, factor: int) -> str | None:
        """Why the loop's step or bounds cannot be changed as needed."""
        raise NotImplementedError

    def divide_range(self, rest: LoopT, factor: int) -> None:
        """Let the loop stop after a multiple of `factor` iterations, and let its copy `rest` go on from there."""
        raise NotImplementedError

    def later_counter(self, iterations: int) -> Value:
        """Insert what gives the value that the counter has so many iterations later."""
        raise NotImplementedError

    def scale_step(self, factor: int) -> None:
        raise NotImplementedError

    def first_counter(self, loop: LoopT) -> Value:
        raise NotImplementedError

    def unroll(self, factor: int | None) -> Unrolled:
        """Without a factor, replace the loop with a copy of its body for each iteration."""
        loop, trips = self.loop, self.trip_count(self.loop)
        if factor is None:
            if trips is None:
                raise loop.error("cannot be unrolled fully: its trip count is not a constant")
            factor = max(trips, 1)
        if not isinstance(factor, int) or factor < 1:
            raise loop.error(f"cannot be unrolled: the factor must be positive, but is {factor}")
        if factor > 1 and len(loop.regions[0].entry) == 1:
            return Unrolled(loop, None)
        if trips is not None and trips < factor and factor > 1:
            raise loop.error(f"cannot be unrolled by {factor}: it runs only {trips} times")
        is_too_long = factor * sum(1 for _ in loop.walk()) > _MOST_OPS
        obstacle = "its body would be too large" if is_too_long else self.obstacle(factor)
        if obstacle is not None:
            raise loop.error(f"cannot be unrolled by {factor}: {obstacle}")
        with Job():
            rest = self._split_off_rest(factor) if self.may_have_rest(factor) else None
            self._repeat_body(factor)
            return Unrolled(self._unless_single(loop), rest)

    def _split_off_rest(self, factor: int) -> LoopT | None:
        loop = self.loop
        self.rewriter.point_after(loop)
        rest: LoopT = self.rewriter.clone(loop)
        for at, (old, new) in enumerate(zip(loop.results, rest.results, strict=True), -len(loop.results)):
            old.replace_uses_with(new)
            rest.set_operand(len(rest.operands) + at, old)
        self.rewriter.focus(loop)
        self.divide_range(rest, factor)
        return self._unless_single(rest)

    def _repeat_body(self, factor: int) -> None:
        loop, rewriter = self.loop, self.rewriter
        *ops, last = loop.regions[0].entry.ops
        (counter,), first_yielded = loop.induction_variables(), last.operands
        is_counter_used = counter.is_used
        rewriter.focus(loop)
        rewriter.point_before(last)
        for copy in range(1, factor):
            mapping: dict[Any, Any] = dict(zip(loop.carried_arguments(), last.operands, strict=True))
            if is_counter_used:
                mapping[counter] = self.later_counter(copy)
            for op in ops:
                rewriter.clone(op, mapping)
            last.set_operands([mapping.get(value, value) for value in first_yielded])
        rewriter.focus(loop)
        self.scale_step(factor)

    def _unless_single(self, loop: LoopT) -> LoopT | None:
        if self.trip_count(loop) != 1:
            return loop
        (counter,) = loop.induction_variables()
        self.rewriter.focus(loop)
        first = self.first_counter(loop) if counter.is_used else counter
        keep_stack_scope(loop, self.rewriter)
        replace_with_body(loop, loop.regions[0].entry, self.rewriter, [first, *loop.loop_inits()])
        return None


class ScfUnroller(Unroller[For]):
    def _number(self, number: int) -> Value:
        return self.rewriter.insert(arith.Constant(IntegerAttr(number, self.loop.step.type))).result

    def _steps(self, count: int) -> Value:
        step = constant_index(self.loop.step)
        if step is not None:
            return self._number(step * count)
        return self.rewriter.insert(arith.MulI(self.loop.step, self._number(count))).result

    def obstacle(self, factor: int) -> str | None:
        step, width = constant_index(self.loop.step), int(getattr(self.loop.step.type, "width", 64))
        fits = width >= 64 if step is None else 0 < step * factor < 1 << width - 1
        return None if fits or factor == 1 else f"its step might not fit in '{self.loop.step.type}'"

    def divide_range(self, rest: For, factor: int) -> None:
        loop, trips = self.loop, self.trip_count(self.loop)
        lower, upper, step = loop.lower_bound, loop.upper_bound, loop.step
        first, stride = constant_index(lower), constant_index(step)
        with self.rewriter:
            if trips is not None and first is not None and stride is not None:
                split = self._number(first + (trips - trips % factor) * stride)
            else:
                # The distance between the bounds fits in the type only if it is read as unsigned.
                runs = arith.CmpI("ult" if loop.is_unsigned else "slt", lower, upper)
                count = arith.Select(runs, arith.DivUI(upper - lower - 1, step) + 1, 0)
                split = lower + (count - arith.RemUI(count, factor)) * step
        loop.upper_bound = rest.lower_bound = split

    def later_counter(self, iterations: int) -> Value:
        return self.rewriter.insert(arith.AddI(self.loop.induction_variable, self._steps(iterations))).result

    def scale_step(self, factor: int) -> None:
        if factor > 1:
            self.loop.step = self._steps(factor)

    def first_counter(self, loop: For) -> Value:
        return loop.lower_bound
