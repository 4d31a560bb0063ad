"""Which ops may be erased once their results are unused."""

from __future__ import annotations

from typing import final

from brogue.ir.core import Block, Operation, parent_of, result_count
from brogue.ir.effects import ALLOCATE, READ, own_effects
from brogue.rewrite.behaviour import behaviour_of
from brogue.rewrite.summaries import OTHER_EFFECTS, READS, own_summary


def would_be_dead(op: Operation) -> bool:
    """Whether an op may be erased once its results are unused."""
    return Keepers().would_be_dead(op)


def is_dead(op: Operation) -> bool:
    """Whether the op can be erased: its results are unused, and it has no effect that must be kept."""
    return Keepers().is_dead(op)


@final
class Keepers:
    """Answers for many ops, without searching the same regions again and again.

    An op that has the effects of its regions must stay if an op inside it leaves a trace. That op is its keeper, and
    the keeper of all ops between the two, for as long as it stays where it is. An op that was found to have no
    keeper must not be given one afterwards.
    """

    def __init__(self) -> None:
        self._keepers: dict[Operation, tuple[Operation, Block | None]] = {}
        self._unkept: set[Operation] = set()

    def is_dead(self, op: Operation) -> bool:
        if op._result is not None and op._result._first_use is not None:
            return False
        for result in op._parts.results:
            if result._first_use is not None:
                return False
        return self.would_be_dead(op)

    def would_be_dead(self, op: Operation) -> bool:
        behaviour = behaviour_of(op._spec)
        if behaviour.is_never_dead:
            return False
        if behaviour.is_effect_free or behaviour.only_reads:
            return True
        return not _leaves_trace(op) and not (behaviour.is_recursive and self._has_keeper(op))

    def _known_keeper(self, op: Operation) -> Operation | None:
        if op not in self._keepers:
            return None
        keeper, block = self._keepers[op]
        return keeper if keeper._parent is block and not keeper._erased else None

    def _has_keeper(self, root: Operation) -> bool:
        searched: list[Operation] = []
        pending = [root]
        while pending:
            op = pending.pop()
            keeper = op if _leaves_trace(op) else self._known_keeper(op)
            if keeper is not None:
                self._note(keeper, op, root)
                return True
            if op is not root and op._next is not None:
                pending.append(op._next)
            if op._parts.regions and behaviour_of(op._spec).is_recursive and op not in self._unkept:
                searched.append(op)
                pending += [b._first for region in op._parts.regions for b in region.blocks if b._first is not None]
        self._unkept.update(searched)
        return False

    def _note(self, keeper: Operation, inner: Operation, outer: Operation) -> None:
        op: Operation | None = inner
        while op is not None and op is not outer:
            op = parent_of(op)
            if op is not None:
                self._keepers[op] = (keeper, keeper._parent)


def _leaves_trace(op: Operation) -> bool:
    """Whether an op, apart from its regions, may do more than read and touch what it allocates for its results."""
    behaviour = behaviour_of(op._spec)
    if not behaviour.states_effects:
        return not behaviour.is_recursive
    if behaviour.is_effect_free:
        return False
    if behaviour.writes and not result_count(op):
        return True
    if behaviour.only_reads or behaviour.only_allocates:
        return False
    if behaviour.summaries is not None:
        summary = own_summary(op)
        if not summary & OTHER_EFFECTS:
            return summary > READS
    effects = own_effects(op) or []
    fresh = [e.value for e in effects if e.kind == ALLOCATE and e.value is not None and e.value._op is op]
    return not all(effect.kind == READ or effect.value in fresh for effect in effects)
