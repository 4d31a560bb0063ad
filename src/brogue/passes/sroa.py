"""`--sroa`: gives each part of an aggregate on the stack its own allocation, which `--mem2reg` can then promote.

An allocation is split if each of its users says which parts it reaches, or can be dropped. Only the parts that are used
get an allocation, and each of those joins the worklist, so nested aggregates are split level by level.
"""

from __future__ import annotations

from brogue.interfaces.parts import PartsAccess, PartsOwner
from brogue.interfaces.slots import SlotBystander
from brogue.ir.core import Operation, Value
from brogue.passes.registry import define_pass
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import rules_of


@define_pass("sroa", title="SROA")
def sroa(op: Operation) -> bool:
    """Replace the allocation of an aggregate with one for each part that is used."""
    for dialect in {each.spec.dialect for each in op.walk()}:
        rules_of(dialect)  # a built-in dialect attaches the interfaces together with its rules
    waiting = [owner for owner in op.walk(PartsOwner) if owner is not op]
    changed = False
    while waiting:
        # Splitting one allocation may free another from a copy between the two, so those that failed are tried again.
        left: list[PartsOwner] = []
        any_split = False
        for owner in waiting:
            parts = _split(owner)
            any_split |= parts is not None
            left += [owner] if parts is None else [part for part in parts if isinstance(part, PartsOwner)]
        changed |= any_split
        waiting = left if any_split else []
    return changed


def _users(value: Value) -> list[Operation]:
    return list(dict.fromkeys(use.op for use in value.uses))


def _droppable(op: Operation) -> list[SlotBystander] | None:
    """The op and all that use it, each before its users, if all of them can go."""
    found = [op]
    for each in found:
        if not isinstance(each, SlotBystander) or not each.can_drop():
            return None
        found += [user for result in each.results for user in _users(result)]
    return [each for each in found if isinstance(each, SlotBystander)]


def _split(owner: PartsOwner) -> list[Operation] | None:
    """The allocations that take the owner's place, or None if it stays."""
    if not owner.result.is_used or not owner.can_split():
        return None
    accesses: list[PartsAccess] = []
    dropped: list[SlotBystander] = []
    numbers: list[int] = []
    for user in _users(owner.result):
        used = user.parts_used(owner) if isinstance(user, PartsAccess) else None
        if isinstance(user, PartsAccess) and used is not None:
            accesses.append(user)
            numbers += used
        elif (bystanders := _droppable(user)) is not None:
            dropped += bystanders
        else:
            return None
    with Rewriter(owner):
        parts = {number: owner.allocate_part(number) for number in dict.fromkeys(numbers)}
    pointers = {number: part.result for number, part in parts.items()}
    for access in accesses:
        rewriter = Rewriter(access)
        with rewriter:
            results = access.use_parts(owner, pointers)
        rewriter.replace(access, results)
    for bystander in dict.fromkeys(reversed(dropped)):
        with Rewriter(bystander):
            bystander.left_behind()
        bystander.erase()
    owner.erase()
    return list(parts.values())
