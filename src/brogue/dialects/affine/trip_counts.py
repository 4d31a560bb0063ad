"""How often an affine loop runs."""

from __future__ import annotations

from math import gcd

from brogue.dialects.affine.composing import composed_if_needed
from brogue.dialects.affine.control import For
from brogue.dialects.affine.maps import AppliedMap, as_bound, concatenated


def trip_counts(loop: For) -> AppliedMap | None:
    """A map whose least result is the trip count, unless that is negative. None if the lower bound is a maximum."""
    known = loop.trip_count()
    if known is not None:
        return as_bound(known)
    if len(loop.lower_map.results) != 1:
        return None
    bounds = concatenated([loop.upper, loop.lower])
    *ends, start = bounds.map.results
    spans = composed_if_needed(bounds.with_results([end - start for end in ends])).canonical().simplified()
    return spans.with_results([span.ceildiv(loop.step) for span in spans.map.results])


def constant_trip_count(loop: For) -> int | None:
    counts = trip_counts(loop)
    if counts is None or not counts.map.is_constant:
        return None
    return max(0, min(count.value for count in counts.map.results))


def is_trip_count_multiple(loop: For, factor: int) -> bool:
    """Whether the trip count is certain to be a multiple of `factor`."""
    counts = trip_counts(loop)
    return (1 if counts is None else gcd(*(count.divisor for count in counts.map.results))) % factor == 0
