"""The closures that compiled C++ is made of. Each takes a frame.

Calling a closure costs more than most of them do, so the common shapes take in the work of their operands: reading a
variable, giving a constant, negating a test. A closure tells its shape by an attribute, or by being a slot's reader.

A statement's closure gives None to go on, `BREAK`, `CONTINUE` or a jump, or else the returned value in a tuple.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter, not_
from typing import Any

Frame = dict[int, Any]  # by slot; 0 is `this`, or in a lambda the frame around it
Closure = Callable[[Frame], Any]
Native = Callable[..., Any]

_slots: dict[Closure, int] = {}
slot_of = _slots.get
"""The slot that a closure reads, if that is all it does."""


def nothing(*ignored: object) -> None:
    return None


def same(value: Any, *ignored: object) -> Any:
    return value


PLAIN_ZEROS: tuple[Native, ...] = (nothing, bool, int, float, str)  # what these make can be shared


def foldable(function: Native) -> Native:
    """Marks a function whose result can be shared and cannot fail, so that constant arguments make a constant."""
    return _shaped(function, is_foldable=True)


def always(value: object) -> Native:
    """A function that ignores its argument."""
    return _shaped(lambda _: value, constant_result=value)


def _shaped(run: Closure, **shape: object) -> Closure:
    run.__dict__ = shape
    return run


@cache
def reading(slot: int) -> Closure:
    read = itemgetter(slot)
    _slots[read] = slot
    return read


@cache
def place_in_frame(slot: int) -> Closure:
    return _shaped(lambda f: (f, slot), slot=slot)


def giving(value: object) -> Closure:
    return _shaped(lambda f: value, known=value)


def loading(place: Closure) -> Closure:
    if (slot := slot_of(place)) is not None:
        return lambda f: (found := f[slot])[0][found[1]]
    return lambda f: (found := place(f))[0][found[1]]


def item(holder: Closure, key: object) -> Closure:
    slot = slot_of(holder)
    return (lambda f: holder(f)[key]) if slot is None else _shaped(lambda f: f[slot][key], member=(slot, key))


def place_of_item(holder: Closure, key: object) -> Closure:
    slot = slot_of(holder)
    if slot is None:
        return _shaped(lambda f: (holder(f), key), item=(holder, key))
    return _shaped(lambda f: (f[slot], key), item=(holder, key))


def negation(test: Closure) -> Closure:
    if hasattr(test, "known"):
        return giving(not test.known)
    return _shaped(lambda f: not test(f), negated=test)


def either(a: Closure, b: Closure, is_or: bool) -> Closure:
    """`a || b`, or else `a && b`."""
    if hasattr(a, "negated") and hasattr(b, "negated"):  # as in a chain of a parser's steps
        return negation(either(a.negated, b.negated, not is_or))
    return (lambda f: a(f) or b(f)) if is_or else lambda f: a(f) and b(f)


def _calling_with_one(function: Native, a: Closure) -> Closure:
    if function is same:
        return a
    if function is not_:
        return negation(a)
    if hasattr(function, "constant_result") and (slot_of(a) is not None or hasattr(a, "member")):
        return giving(function.constant_result)
    if hasattr(a, "member"):
        holder, key = a.member
        return _shaped(lambda f: function(f[holder][key]), call=(function, a))
    if (own := slot_of(a)) is not None:
        return _shaped(lambda f: function(f[own]), call=(function, a))
    if not hasattr(a, "call"):
        return _shaped(lambda f: function(a(f)), call=(function, a))
    inner, first = a.call
    if (slot := slot_of(first)) is not None:
        return lambda f: function(inner(f[slot]))
    return lambda f: function(inner(first(f)))


def _calling_on_slot(function: Native, slot: int, runs: Sequence[Closure], known: list[Any]) -> Closure | None:
    """The arguments are a variable, what `runs` give, and some constants."""
    match runs, known:
        case [], [x]:
            return lambda f: function(f[slot], x)
        case [], [x, y]:
            return lambda f: function(f[slot], x, y)
        case [b], [] if (other := slot_of(b)) is not None:
            return lambda f: function(f[slot], f[other])
        case [b], []:
            return lambda f: function(f[slot], b(f))
        case [b], [x]:
            return lambda f: function(f[slot], b(f), x)
        case [b], [x, y]:
            return lambda f: function(f[slot], b(f), x, y)
        case [b], [x, y, z]:
            return lambda f: function(f[slot], b(f), x, y, z)
        case [b, c], []:
            return lambda f: function(f[slot], b(f), c(f))
    return None


def calling(function: Native, runs: Sequence[Closure]) -> Closure:
    count = len(runs)
    if count == 0:
        return giving(function()) if function in PLAIN_ZEROS else lambda f: function()
    if hasattr(function, "is_foldable") and all(hasattr(each, "known") for each in runs):
        return giving(function(*[each({}) for each in runs]))
    if count == 1:
        return _calling_with_one(function, runs[0])
    while count > 1 and hasattr(runs[count - 1], "known"):
        count -= 1
    known, slot = [vars(each)["known"] for each in runs[count:]], slot_of(runs[0])
    if count == 1 and function is same:
        return runs[0]
    if slot is not None and (made := _calling_on_slot(function, slot, runs[1:count], known)) is not None:
        return made
    match runs[:count], known:
        case [a], [x]:
            return lambda f: function(a(f), x)
        case [a], [x, y]:
            return lambda f: function(a(f), x, y)
        case [a, b], [] if hasattr(a, "known"):
            first = a.known
            return lambda f: function(first, b(f))
        case [a, b], [] if hasattr(a, "member"):
            holder, key = a.member
            return lambda f: function(f[holder][key], b(f))
        case [a, b], [] if (other := slot_of(b)) is not None:
            return lambda f: function(a(f), f[other])
        case [a, b], []:
            return lambda f: function(a(f), b(f))
        case [a, b], [x]:
            return lambda f: function(a(f), b(f), x)
        case [a, b, c], []:
            return lambda f: function(a(f), b(f), c(f))
        case [a, b, c, d], []:
            return lambda f: function(a(f), b(f), c(f), d(f))
        case [a], _:
            return lambda f: function(a(f), *known)
        case [a, b], _:
            return lambda f: function(a(f), b(f), *known)
        case [a, b, c], _:
            return lambda f: function(a(f), b(f), c(f), *known)
        case [a, b, c, d], _:
            return lambda f: function(a(f), b(f), c(f), d(f), *known)
    return lambda f: function(*[run(f) for run in runs])


def framed(run: Closure, numbered: list[tuple[int, Closure]]) -> Closure:
    """Calls `run` with a frame that has each closure's value in its slot. The first is for slot 0."""
    first = numbered[0][1]
    slot = slot_of(first)
    match numbered[1:]:
        case [] if slot is not None:
            return lambda f: run({0: f[slot]})
        case []:
            return lambda f: run({0: first(f)})
        case [(i, b)] if first is nothing:
            return lambda f: run({0: None, i: b(f)})
        case [(i, b)] if slot is not None:
            return lambda f: run({0: f[slot], i: b(f)})
        case [(i, b)]:
            return lambda f: run({0: first(f), i: b(f)})
        case [(i, b), (j, c)] if first is nothing and (other := slot_of(b)) is not None:
            return lambda f: run({0: None, i: f[other], j: c(f)})
        case [(i, b), (j, c)] if first is nothing:
            return lambda f: run({0: None, i: b(f), j: c(f)})
        case [(i, b), (j, c)]:
            return lambda f: run({0: first(f), i: b(f), j: c(f)})
        case [(i, b), (j, c), (k, d)] if first is nothing:
            return lambda f: run({0: None, i: b(f), j: c(f), k: d(f)})
        case [(i, b), (j, c), (k, d)]:
            return lambda f: run({0: first(f), i: b(f), j: c(f), k: d(f)})
        case [(i, b), (j, c), (k, d), (m, e)]:
            return lambda f: run({0: first(f), i: b(f), j: c(f), k: d(f), m: e(f)})
    copied = {at: source for at, each in numbered[1:] if (source := slot_of(each)) is not None}
    if len(copied) == len(numbered) - 1:  # a function passes on its own variables
        pick, targets = itemgetter(*copied.values()), [0, *copied]
        return lambda f: run(dict(zip(targets, (first(f), *pick(f)), strict=False)))
    return lambda f: run({at: each(f) for at, each in numbered})


class Branch:
    """Code that may be compiled only when it first runs. That replaces `run`, so fetch it for each call."""

    __slots__ = ("run",)

    def __init__(self, run: Closure) -> None:
        self.run = run


_Step = tuple[Closure, int | None, tuple[Branch | None, Branch | None] | None]
"""A value with the slot to put it in; a test with its branches for true and false; or, with neither, any statement."""


def setting(slot: int, read: Closure) -> Closure:
    def run(f: Frame) -> None:
        f[slot] = read(f)

    return _shaped(run, steps=[(read, slot, None)])


def assigning(slot: int, read: Closure) -> Closure:
    """An expression. As a statement, it becomes a `setting`."""

    def run(f: Frame) -> Any:
        value = f[slot] = read(f)
        return value

    return _shaped(run, assigned=(slot, read))


def storing(place: Closure, read: Closure) -> Closure:
    """An assignment, which gives its value."""
    if hasattr(place, "slot"):
        return assigning(place.slot, read)
    slot = slot_of(place)
    parts: tuple[Closure, object] = getattr(place, "item", (nothing, None))
    holder, member = parts

    def anywhere(f: Frame) -> Any:
        value = read(f)
        container, key = place(f) if slot is None else f[slot]
        container[key] = value
        return value

    def in_member(f: Frame) -> Any:
        value = holder(f)[member] = read(f)
        return value

    return anywhere if holder is nothing else in_member


def returning(read: Closure) -> Closure:
    return _shaped(lambda f: (read(f),), returned=read)


def choosing(test: Closure, yes: Branch | None, no: Branch | None) -> Closure:
    if hasattr(test, "negated"):
        return choosing(test.negated, no, yes)

    def run(f: Frame) -> Any:
        branch = yes if test(f) else no
        return None if branch is None else branch.run(f)

    return _shaped(run, steps=[(test, None, (yes, no))])


def _stepping(steps: list[_Step], last: Closure | None, is_body: bool) -> Closure:
    def run(f: Frame) -> Any:
        for read, slot, branches in steps:
            if slot is not None:
                f[slot] = read(f)
                continue
            if branches is None:
                outcome = read(f)
            else:
                branch = branches[0] if read(f) else branches[1]
                if branch is None:
                    continue
                outcome = branch.run(f)
            if outcome is not None:
                return outcome[0] if is_body else outcome
        return None if last is None else last(f)

    return run


def in_order(statements: list[Closure]) -> Closure:
    if len(statements) < 2:
        return statements[0] if statements else nothing
    steps: list[_Step] = []
    for each in statements:
        steps += getattr(each, "steps", None) or [(each, None, None)]
    return _shaped(_stepping(steps, None, False), steps=steps)


def as_body(statement: Closure) -> Closure:
    """Gives what the statement returns, or None."""
    steps: list[_Step] = getattr(statement, "steps", None) or [(statement, None, None)]
    last: Closure | None = getattr(steps[-1][0], "returned", None)
    if last is None:
        return _stepping(steps, None, True)
    return _stepping(steps[:-1], last, True) if len(steps) > 1 else last
