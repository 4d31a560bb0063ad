"""Joins neighbouring elementwise kernels on the same loops, so that what they share is loaded and computed once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Final

from brogue.codegen.indices import Substitution, can_split
from brogue.codegen.nodes import LOAD, Buffer, loads_in
from brogue.codegen.scheduling.work import Work
from brogue.codegen.steps import Let, Step, buffers_of

_MOST_STREAMS: Final = 12  # accesses of one kernel, beyond which the prefetchers lose track
_TALLEST: Final = 400


def buffers_in(item: Work | Step) -> set[Buffer]:
    return {each.detail for each in loads_in(item.roots)} if isinstance(item, Work) else buffers_of(item)


def with_siblings_joined(items: Sequence[Work | Step], kept: Collection[Buffer]) -> list[Work | Step]:
    """A tensor that only the joined kernel needs, and is not in `kept`, is then no longer stored."""
    found: list[Work | Step] = []
    for item in items:
        last = found[-1] if found else None
        if isinstance(last, Work) and isinstance(item, Work) and (both := _joined(last, item)) is not None:
            found[-1] = both
        elif isinstance(last, Work) and _may_go_before(item, last):
            found.insert(-1, item)
        else:
            found.append(item)
    uses = Counter(buffer for each in found for buffer in buffers_in(each))
    for at, item in enumerate(found):
        if isinstance(item, Work) and len(item.places) > 1:
            stores = zip(item.places, item.values, strict=True)
            needed = [(place, value) for place, value in stores if uses[place.detail] > 1 or place.detail in kept]
            if needed:
                places, values = zip(*needed, strict=True)
                found[at] = item._replace(places=places, values=values)
    return found


def _may_go_before(item: Work | Step, work: Work) -> bool:
    is_number = isinstance(item, Let) and item.target.kind != LOAD
    return is_number and buffers_in(item).isdisjoint(each.detail for each in work.places)


def _joined(first: Work, second: Work) -> Work | None:
    """Where either writes a buffer, both must keep to the one element that is written."""
    if first.updates or second.updates or not first.parallel or first.parallel != second.parallel:
        return None
    if first.places[0].operands != second.places[0].operands:
        return None
    places = {each.detail: each for each in first.places + second.places}
    accesses, earlier = loads_in(first.roots + second.roots), set(loads_in(first.roots))
    if len(places) < len(first.places + second.places) or len(accesses) > _MOST_STREAMS:
        return None
    if earlier.isdisjoint(loads_in(second.values)) or any(
        places.get(each.detail, each) is not each for each in accesses
    ):
        return None
    values = first.values + tuple(map(Substitution(dict(zip(first.places, first.values, strict=True))), second.values))
    if not can_split(*values) or max(each.height for each in values) > _TALLEST:
        return None
    return first._replace(places=first.places + second.places, values=values)
