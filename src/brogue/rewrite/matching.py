"""Tries one rule on one op."""

from __future__ import annotations

from _thread import get_ident
from collections.abc import Callable
from typing import Any, Final

from brogue.ir.core import Operation, Value, watchers
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import Rule

_MOST_MIRRORINGS: Final = 256


def _mirror(ops: list[Operation]) -> None:
    for op in ops:
        if len(op._uses) == 2:
            first, second = op._uses[0], op._uses[1]
            op._uses = (second, first)


def try_mirrored(rule: Rule, op: Operation, rewriter: Rewriter, has_changed: Callable[[], bool]) -> Any:
    """What the rule returns for the first order of commutative operands that it accepts."""
    # Each attempt mirrors one more of the ops that the last one read, leaving those read before it as they were.
    attempts: list[tuple[list[Operation], int]] = [([], 0)]
    thread = get_ident()
    outer = watchers.get(thread)  # a rule may apply rules itself
    for _ in range(_MOST_MIRRORINGS):
        if not attempts:
            break
        mirrored, settled = attempts.pop()
        read: list[Operation] = []
        _mirror(mirrored)
        watchers[thread] = read
        try:
            outcome = rule.function(op, rewriter)
        finally:
            if outer is None:
                del watchers[thread]
            else:
                watchers[thread] = outer
            _mirror(mirrored)
        if (outcome is not None and outcome is not False) or has_changed():
            return outcome
        attempts += [([*mirrored, read[at]], at + 1) for at in range(len(read) - 1, settled - 1, -1)]
    return None


def commit(rule: Rule, op: Operation, rewriter: Rewriter, outcome: object) -> None:
    """Act on what a rule returned when it applied."""
    if outcome is True or outcome is op:
        return
    if not isinstance(outcome, (Operation, Value, list, tuple)):
        raise op.error(f"cannot be replaced with {outcome!r}, which the rule '{rule.name}' returned")
    rewriter.point_before(op)
    rewriter.replace(op, outcome)
