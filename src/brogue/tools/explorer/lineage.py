"""Works out where the ops that a pass made came from, and what became of those that it erased.

An op that has a `Location` has no use for its source offset, yet builders and `clone` hand both on together. So before
a pass each op gets its number as its offset, and whatever is made in its place or copied from it has that number
afterwards, however many rules lay between. Locations stay as they are, and no pass can tell.

The `Trail` of the pass says which value took the place of which. Where a pass changed uses without a rewriter, the
operands of the ops that stayed say the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from brogue.ir.access import locate, offset_of
from brogue.ir.core import Operation, Value, results_of
from brogue.ir.locations import UNKNOWN_LOCATION, Location
from brogue.rewrite.tracing import Trail

Numbers = dict[Operation, int]
"""The ops of the IR at one time, outer ones first. Each has a number above 0 for as long as it lives."""

MADE = "made"  # the target is new, and was built for the source or copied from it
INLINED = "inlined"  # the source is a call that brought the target
REPLACED = "replaced"  # a result of the target took the place of one of the source
ARGUMENT = "argument"  # a block argument in the target did
MOVED = "moved"  # the source stands in the target now


class Link(NamedTuple):
    kind: str
    source: int
    target: int


class Lineage:
    """Make one before a pass, run the pass within its `trail`, and then call `settle`."""

    def __init__(self, before: Numbers) -> None:
        self.trail = Trail()
        self.origins: dict[int, int] = {}  # of the new ops
        self.heirs: dict[Value, list[Value]] = {}  # of the values that are gone
        self.links: list[Link] = []
        self._before = before
        self._known = set(before.values())
        self._operands = {op: op.operands for op in before}
        self._arguments = {block: block.arguments for op in before for region in op.regions for block in region}
        self._parents = {op: op.parent_op for op in before}
        self._definers = {result: op for op in before for result in results_of(op)}
        self._locations = {op: op.location for op in before}
        for op, number in before.items():
            locate(op, self._locations[op], number)

    def ancestor(self, op: Operation) -> int:
        """The op's own number, or else that of the op that it stems from; 0 if that is unknown."""
        return self._before.get(op) or (offset_of(op) if offset_of(op) in self._known else 0)

    def settle(self, after: Numbers, values: dict[Value, Operation]) -> None:
        """`values` has each value that is there now, with the op that defines it or holds its block."""
        self._find_heirs(after, values)
        self._find_origins(after, values)
        links = [Link(MADE, source, target) for target, source in self.origins.items()]
        for call, brought in self.trail.inlined:
            if source := self.ancestor(call):
                links += [Link(INLINED, source, after[op]) for op in brought if op in after]
        said = {(link.source, link.target) for link in links if link.kind == MADE}
        for link in self._replacements(after, values):
            if link.kind == ARGUMENT or (link.source, link.target) not in said:
                links.append(link)
        self.links = list(dict.fromkeys([*links, *self._moves(after)]))

    def _find_heirs(self, after: Numbers, values: dict[Value, Operation]) -> None:
        given = self.trail.heirs
        for op, operands in self._operands.items():
            if op in after and len(now := op.operands) == len(operands):
                lost = [at for at, operand in enumerate(operands) if operand not in values]
                # A user that changed in other ways may have swapped its operands.
                if lost and all(old is new or old not in values for old, new in zip(operands, now, strict=True)):
                    for at in lost:
                        given.setdefault(operands[at], now[at])
        for block, arguments in self._arguments.items():
            if len(block.arguments) == len(arguments) and block.arguments != arguments:
                known = set(arguments)
                for old, new in zip(arguments, block.arguments, strict=True):
                    if old not in values and new in values and new not in known:
                        given.setdefault(old, new)
        for value in given:
            if value not in values:
                self._follow(value, values)

    def _follow(self, start: Value, values: dict[Value, Operation]) -> None:
        """An heir may have been replaced in turn. Each value is settled once, so long chains take linear time."""
        pending = [start]
        while pending:
            value = pending.pop()
            given = self.trail.heirs.get(value)
            listed = given if isinstance(given, (list, tuple)) else [given]
            direct = [each for each in listed if isinstance(each, Value)]
            self.heirs.setdefault(value, [])
            unsettled = [each for each in direct if each not in values and each not in self.heirs]
            if unsettled:
                pending += [value, *unsettled]
            else:
                self.heirs[value] = [heir for each in direct for heir in self.heirs.get(each, [each])]

    def _find_origins(self, after: Numbers, values: dict[Value, Operation]) -> None:
        """An op that was given its location by hand has no number. What it replaced, or that location, then tells."""
        replaced = {
            values[heir]: self._before[op]
            for result, op in self._definers.items()
            for heir in self.heirs.get(result, ())
            if heir.op is not None
        }
        lost_at: dict[Location, list[int]] = {}
        for op, number in self._before.items():
            if op not in after and self._locations[op] is not UNKNOWN_LOCATION:
                lost_at.setdefault(self._locations[op], []).append(number)
        for op, number in after.items():
            if op not in self._before:
                origin = self.ancestor(op) or replaced.get(op)
                if not origin and len(alike := lost_at.get(op.location, [])) == 1:
                    origin = alike[0]
                if not origin and (parent := op.parent_op) is not None:
                    origin = self.origins.get(after[parent])
                if origin:
                    self.origins[number] = origin

    def _replacements(self, after: Numbers, values: dict[Value, Operation]) -> Iterator[Link]:
        for result, op in self._definers.items():
            for heir in self.heirs.get(result, ()):
                yield Link(ARGUMENT if heir.op is None else REPLACED, self._before[op], after[values[heir]])

    def _moves(self, after: Numbers) -> Iterator[Link]:
        """An op whose parent was only made anew around it has not moved."""
        for op, old in self._parents.items():
            new = op.parent_op if op in after else None
            if old is not None and new is not None and new is not old:
                if self.origins.get(after[new]) != self._before[old]:
                    yield Link(MOVED, after[op], after[new])
