"""The kinds of effect that ops have, with each region summed up once however deeply it lies."""

from __future__ import annotations

from typing import Final, final

from brogue.ir.core import Operation, inner_ops
from brogue.ir.effects import READ, WRITE, own_effects
from brogue.rewrite.behaviour import behaviour_of
from brogue.support.interning import remember

# A summary is a sum of these; 0 means no effect.
READS: Final = 1
MAY_WRITE: Final = 2  # also stands for effects that are not known
OTHER_EFFECTS: Final = 4


@final
class EffectSummaries:
    """Remembers its answers for ops with regions, so ops with effects must not be put into those meanwhile."""

    def __init__(self) -> None:
        self._known: dict[Operation, int] = {}

    def of(self, root: Operation) -> int:
        if not _has_inner_effects(root):
            return own_summary(root)
        known = self._known
        pending = [root]
        while root not in known:
            op = pending[-1]
            summary = own_summary(op)
            for inner in inner_ops(op):
                if not _has_inner_effects(inner):
                    summary |= own_summary(inner)
                elif inner in known:
                    summary |= known[inner]
                else:
                    pending.append(inner)
            if pending[-1] is op:
                known[pending.pop()] = summary
        return known[root]


def _has_inner_effects(op: Operation) -> bool:
    return len(op._parts.regions) > 0 and behaviour_of(op._spec).is_recursive


def own_summary(op: Operation) -> int:
    """Leaves the op's regions aside."""
    behaviour = behaviour_of(op._spec)
    if behaviour.is_effect_free:
        return 0
    if behaviour.only_reads:
        return READS
    if not behaviour.states_effects:
        return 0 if behaviour.is_recursive else MAY_WRITE
    if behaviour.writes:
        return MAY_WRITE
    if behaviour.summaries is None:
        return _listed_summary(op)
    known = behaviour.summaries.get(op._properties)
    return remember(behaviour.summaries, op._properties, _listed_summary(op)) if known is None else known


def _listed_summary(op: Operation) -> int:
    effects = own_effects(op)
    if effects is None:
        return MAY_WRITE
    summary = 0
    for effect in effects:
        if effect.kind == READ:
            summary |= READS
        elif effect.kind == WRITE:
            summary |= MAY_WRITE
        else:
            summary |= OTHER_EFFECTS
    return summary
