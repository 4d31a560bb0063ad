"""Keeps one op for each constant, at the start of the nearest isolated region."""

from __future__ import annotations

from typing import final

from brogue.ir.core import Block, Operation, Region, link_op, result_at, unlink_op
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.rewrite.behaviour import constant_of
from brogue.rewrite.rewriter import Rewriter


def constants_region(block: Block) -> Region | None:
    """Where constants used in `block` belong. An op with the trait `HoldsConstants` keeps them inside."""
    region = block._parent
    while region is not None:
        owner = region._parent
        if owner is None or owner._parent is None:
            break
        spec = owner._spec
        if spec.is_isolated or not spec.registered or "HoldsConstants" in spec.trait_by_name:
            break
        region = owner._parent._parent
    return region


@final
class ConstantPool:
    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._by_value: dict[tuple[object, ...], Operation] = {}
        self._kept: set[Operation] = set()

    def add(self, op: Operation) -> Operation:
        """Hoist a constant op, or replace it with an equal one that came earlier; returns the one that stays."""
        block = op._parent
        region = None if block is None else constants_region(block)
        result = op._result
        value = None if result is None else constant_of(result)
        if region is None or result is None or value is None or op in self._kept:
            return op
        key: tuple[object, ...] = (region, op._spec.dialect, value, result._type)
        earlier = self._by_value.get(key)
        if earlier is not None and not earlier._erased:
            self._rewriter.replace(op, result_at(earlier, 0))
            earlier._where = UNKNOWN_LOCATION  # it stands for several places now
            return earlier
        entry = region.entry
        if block is not entry or (op._previous is not None and op._previous not in self._kept):
            unlink_op(op)
            link_op(entry, op, entry._first)
            op._where = UNKNOWN_LOCATION
        self._by_value[key] = op
        self._kept.add(op)
        return op
