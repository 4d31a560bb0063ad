"""Bounds on the steps, the depth, the memory and the templates of interpreted C++.

A step is a call or one turn of a loop. Making many elements at once costs steps too, which bounds the memory. One step
can still be slow, as when it searches a long vector, so a call that has run for a while is also timed.

Running code only counts down `Budget.steps`, a small ration of its allowance, and calls `check` when that is gone.
Nearly all calls end within their first ration, and never open an `_Account`.
"""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable
from time import thread_time
from typing import Any, Final, TypeVar, final

from brogue.cpp.errors import Exhausted
from brogue.support.limits import is_too_deep, nesting_limit

MAX_STEPS: Final = 300_000
STEPS_PER_INPUT: Final = 100  # more are allowed for each part of the IR that the C++ is given
RATION: Final = 1000
SHALLOW: Final = 8  # calls may nest this deep before the stack is asked about
MAX_INSTANCES: Final = 400  # of one template, made during one call
_MAX_ALL_INSTANCES: Final = 3000  # each counts once for each of its arguments
_SUSPECT_INSTANCES: Final = 12  # with this many, a template is the reason that the stack is full
_MAX_NESTING: Final = 300  # of expressions, types and the declarations that they need
ELEMENTS_PER_STEP: Final = 8
_LEVELS_PER_CALL: Final = 2  # a call takes about as much stack as two levels of IR
_SECONDS: Final = 1.0  # of the thread's processor time, for each `MAX_STEPS` of the allowance
_LONGEST_PAUSE: Final = 0.4  # between two checks; more is an import or a garbage collection
_WORK_PER_RATION: Final = 1_000_000  # elements that the library may go through between two checks

T = TypeVar("T")
Sized = TypeVar("Sized", bound=str | list[Any])


@final
class _Account:
    """What a call that has outlasted its first ration has used."""

    def __init__(self) -> None:
        self.allowance = MAX_STEPS
        self.used = 0
        self.ration = RATION
        self.longest = 0  # the most elements that it has made at once
        self.seconds = 0.0
        self.clock = thread_time()

    @property
    def is_out_of_time(self) -> bool:
        return self.seconds > _SECONDS * self.allowance / MAX_STEPS


@final
class Budget:
    """What one thread's running C++ has left. `measure` gives the size of its input, and is asked at most once."""

    def __init__(self) -> None:
        self.steps = RATION
        self.depth = 0
        self.nesting = 0  # of what is being compiled
        self.most_nesting = min(_MAX_NESTING, nesting_limit())
        self.measure: Callable[[], int] | None = None
        self.account: _Account | None = None
        self.instances: dict[object, int] | None = None  # by template; None outside any call
        self.has_compiled = False  # since the last check, so that the time since then does not count

    def check(self, elements: int = 0) -> None:
        """Call it when `steps` is below zero, or `depth` above `SHALLOW`. `elements` are about to be made."""
        if is_too_deep(self.depth * _LEVELS_PER_CALL):
            raise too_deep()
        if self.steps >= 0:
            return
        account = self.account = self.account or _Account()
        now = thread_time()
        if self.instances is not None and not self.has_compiled:
            account.seconds += min(now - account.clock, _LONGEST_PAUSE)
        account.clock, self.has_compiled = now, False
        account.used += account.ration - self.steps
        account.longest = max(account.longest, elements, account.used // 4)
        self.steps = account.ration = max(1, min(RATION, _WORK_PER_RATION // (account.longest + 1)))
        if account.used > account.allowance or account.is_out_of_time:
            self._extend_or_stop(account, elements)

    def _extend_or_stop(self, account: _Account, elements: int) -> None:
        if self.measure is not None:
            measure, self.measure = self.measure, None
            account.allowance += STEPS_PER_INPUT * measure()
        if account.used > account.allowance:
            self.account = None
            if elements:
                raise Exhausted(f"the limit of {account.allowance * ELEMENTS_PER_STEP:,} elements of memory")
            raise Exhausted(f"the limit of {account.allowance:,} steps")
        if account.is_out_of_time:
            self.account = None
            raise Exhausted(f"the limit of {_SECONDS * account.allowance / MAX_STEPS:.1f} s of processor time")

    def drain(self) -> None:
        """Have the next step look at the clock, and charge nothing for it."""
        account = self.account = self.account or _Account()
        account.ration -= self.steps
        self.steps = 0


class _Thread(_local):
    def __init__(self) -> None:
        self.budget = Budget()


thread: Final = _Thread()


def too_deep() -> Exhausted:
    return Exhausted(f"the limit of {nesting_limit() // _LEVELS_PER_CALL:,} nested calls")


def step() -> None:
    """Pay for work that can repeat with no loop or call in the C++, such as making a struct of structs."""
    budget = thread.budget
    budget.steps -= 1
    if budget.steps < 0:
        budget.check()


def allocate(count: int) -> int:
    """Pay for `count` elements or characters that are about to be made; returns `count`."""
    if count >= ELEMENTS_PER_STEP:
        budget = thread.budget
        budget.steps -= count // ELEMENTS_PER_STEP
        if budget.steps < 0:
            budget.check(count)
    return count


def paid(made: Sized) -> Sized:
    """Pay for a string or a list that is at most a few times as long as what it was made from."""
    allocate(len(made))
    return made


def deeper(work: Callable[..., T], *arguments: object) -> T:
    """One level of compiling. Python's own limit is no guard, since deep IR raises it past what the stack holds."""
    budget = thread.budget
    if budget.nesting >= budget.most_nesting:
        raise RecursionError
    budget.nesting += 1
    try:
        return work(*arguments)
    finally:
        budget.nesting -= 1


def instantiate(template: object, argument_count: int) -> None:
    """Pay for a new instance of a template that a project has written."""
    counts = thread.budget.instances
    if counts is not None:
        counts[template] = counts.get(template, 0) + 1
        counts[None] = counts.get(None, 0) + argument_count
        if counts[template] > MAX_INSTANCES:
            raise Exhausted(f"the limit of {MAX_INSTANCES} instances of a template")
        if counts[None] > _MAX_ALL_INSTANCES:
            raise Exhausted(f"the limit of {_MAX_ALL_INSTANCES:,} template arguments")


def check_template_depth() -> None:
    """Call it when compiling has filled the stack. Raises if a template that instantiates itself is the reason."""
    counts = thread.budget.instances or {}
    if any(count >= _SUSPECT_INSTANCES for template, count in counts.items() if template is not None):
        raise Exhausted("the limit on the nesting of templates")
