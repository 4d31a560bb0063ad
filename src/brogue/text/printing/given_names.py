"""Decides which of the names that values and blocks had in the input can be printed again.

A pass may bring two things of one name into one scope, as inlining does. So this walks the IR in the order of its text,
with the scopes that a parser would keep, and lets each name go to the first that claims it while it is free.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from brogue.ir.core import Block, Operation, Region, Value
from brogue.support.limits import is_too_deep, nesting_message

_SPELLING = re.compile(r"[0-9]+|[A-Za-z$._-][A-Za-z0-9$._-]*")


class _Claims:
    def __init__(self, given: Mapping[Value | Block, str]) -> None:
        self.given = given
        self.kept: dict[Value | Block, str] = {}
        self.seen: set[Value] = set()
        self.in_scope: set[str] = set()
        self.by_region: dict[Region | None, list[str]] = {}

    def value(self, value: Value) -> None:
        """At its definition, or at an earlier use. Its name is then taken until its region ends."""
        for each in [value] if value.op is None else value.op.results:
            if each in self.seen:
                return
            self.seen.add(each)
            name, home = self.given.get(each, ""), each.parent_block
            if home is not None and name not in self.in_scope and _SPELLING.fullmatch(name):
                self.kept[each] = "%" + name
                self.in_scope.add(name)
                self.by_region.setdefault(home.parent_region, []).append(name)

    def op(self, op: Operation, depth: int) -> None:
        if is_too_deep(depth - 1):
            raise op.error(nesting_message(), named=False)
        for operand in op.operands:
            self.value(operand)
        for region in op.regions:
            self.region(region, depth)
        for result in op.results[:1]:
            self.value(result)

    def region(self, region: Region, depth: int) -> None:
        labels: set[str] = set()
        for block in region.blocks:
            label = self.given.get(block, "")
            if label not in labels and _SPELLING.fullmatch(label):
                self.kept[block] = "^" + label
                labels.add(label)
            for argument in block.arguments:
                self.value(argument)
            for op in block:
                self.op(op, depth + 1)
        self.in_scope.difference_update(self.by_region.pop(region, ()))


def names_to_keep(root: Operation, given: Mapping[Value | Block, str]) -> dict[Value | Block, str]:
    """Each with its `%` or `^`."""
    claims = _Claims(given)
    claims.op(root, 0)
    return claims.kept
