"""Bounds on the steps, the depth and the memory of interpreted C++.

A step is a call or one turn of a loop. Making many elements at once costs steps too, which bounds the memory.
"""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable
from typing import Final, TypeVar, final

from brogue.cpp.errors import Exhausted
from brogue.support.limits import is_too_deep, nesting_limit

MAX_STEPS: Final = 300_000
STEPS_PER_INPUT: Final = 100  # more are allowed for each op or character that the C++ is given
SHALLOW: Final = 16  # calls may nest this deep before the stack is asked about
_ELEMENTS_PER_STEP: Final = 32
_LEVELS_PER_CALL: Final = 2  # a call takes about as much stack as two levels of IR

Sized = TypeVar("Sized", bound=str | list[object])


@final
class Budget:
    """What one thread's running C++ has left. `measure` gives the size of its input, and is asked at most once."""

    def __init__(self) -> None:
        self.steps = MAX_STEPS
        self.depth = 0
        self.measure: Callable[[], int] | None = None

    def check(self) -> None:
        """Call it when `steps` is below zero, or `depth` above `SHALLOW`."""
        if self.steps < 0 and self.measure is not None:
            measure, self.measure = self.measure, None
            self.steps += STEPS_PER_INPUT * measure()
        if self.steps < 0:
            raise Exhausted(f"the limit of {MAX_STEPS:,} steps")
        if is_too_deep(self.depth * _LEVELS_PER_CALL):
            raise Exhausted(f"the limit of {nesting_limit() // _LEVELS_PER_CALL:,} nested calls")


class _Thread(_local):
    def __init__(self) -> None:
        self.budget = Budget()


thread: Final = _Thread()


def allocate(count: int) -> int:
    """Pay for `count` elements or characters that are about to be made; returns `count`."""
    if count >= _ELEMENTS_PER_STEP:
        budget = thread.budget
        budget.steps -= count // _ELEMENTS_PER_STEP
        if budget.steps < 0:
            try:
                budget.check()
            except Exhausted:
                raise Exhausted(f"the limit of {MAX_STEPS * _ELEMENTS_PER_STEP:,} elements of memory") from None
    return count


def paid(made: Sized) -> Sized:
    """Pay for a string or a list that is at most a few times as long as what it was made from."""
    allocate(len(made))
    return made
