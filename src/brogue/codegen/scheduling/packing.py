"""Copies an operand of a reduction into the order in which the kernel reads it.

A constant is packed at compile time. What the loops around the kernel do not change is packed before them. Anything
else is packed just before it is used, a panel at a time if it is large, so that the copy is still in the cache.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from brogue.codegen.folding import can_fold, fold
from brogue.codegen.indices import flat, stride
from brogue.codegen.nodes import LOAD, Buffer, Node, has_partial, load, loads_in, points, reads_memory
from brogue.codegen.scheduling.lanes import IsInvariant
from brogue.codegen.scheduling.work import Work

_LEAST_REUSE: Final = 32  # for a copy of what could be loaded as it is
_FIRST_CACHE: Final = 16 << 10  # bytes that stay there however they lie


class Pack(NamedTuple):
    """`value`, for each trip of `counters`, in row-major order."""

    value: Node
    counters: list[Node]

    def place(self) -> Node:
        """In a new buffer, which is filled if the value is a constant."""
        contents = np.ascontiguousarray(fold(self.value, self.counters)).reshape(-1) if can_fold(self.value) else None
        buffer = Buffer(self.value.type, points(self.counters), -1, contents)
        return load(buffer, flat(self.counters, [each.size for each in self.counters]))


def packs_for(work: Work, lane: Node, order: Sequence[Node], is_invariant: IsInvariant) -> list[Pack]:
    """`order` has all the loops of the tiled work, outermost first."""
    found: dict[Node, Pack] = {}
    seen: set[Node] = set()

    def visit(each: Node) -> None:
        if each in seen or lane not in each.vars or not reads_memory(each):
            return
        seen.add(each)
        pack = Pack(each, [counter for counter in order if counter in each.vars])
        if not has_partial(each) and _is_worthwhile(pack, work, lane, is_invariant):
            found[each] = pack
        elif each.kind != LOAD:
            for operand in each.operands:
                visit(operand)

    for update in work.updates:
        visit(update)
    return list(found.values())


def _is_worthwhile(pack: Pack, work: Work, lane: Node, is_invariant: IsInvariant) -> bool:
    value, count, loads = pack.value, points(pack.counters), loads_in([pack.value])
    reuse = work.trips // count
    is_scattered = any(stride(each.operands[0], lane) not in (0, 1) for each in loads)
    if count > 2 * max(each.detail.size for each in loads):  # windows that overlap
        return is_scattered and reuse > 1
    if can_fold(value) or (is_invariant(value) and len(loads) == 1):
        return True
    if is_scattered:
        return reuse > 1
    is_in_order = loads[0].operands[0] is flat(pack.counters, [each.size for each in pack.counters])
    is_aligned = loads[0].detail.depth >= 0
    return reuse >= _LEAST_REUSE and not (is_aligned and (is_in_order or loads[0].detail.bytes <= _FIRST_CACHE))
