"""Aligns the lines before a pass with those after it, by their ops and not by their text, in O(n log n) time.

A line's partner is the same line of the same op, or else that of the op that its own was made from. The longest run
of the first kind that is still in order anchors the diff. Between anchors the same is done with the second kind, so
that the ops that a lowering made follow the op that they were made for.
"""

from __future__ import annotations

from bisect import bisect_left

from brogue.tools.explorer.listing import Line

Pair = tuple[int, int]  # a line before, and one after

SAME, REMOVED, ADDED, CHANGED = "=", "-", "+", "~"


def align(before: list[Line], after: list[Line], origins: dict[int, int]) -> str:
    """A character for each step through both lists. Lines that differ only in their indentation are the same."""
    places = {(line.op, line.role): at for at, line in enumerate(before)}
    kept = [(places[line.op, line.role], at) for at, line in enumerate(after) if (line.op, line.role) in places]
    pairs: list[Pair] = []
    old = new = 0
    for anchor in [*_in_order(kept), (len(before), len(after))]:
        if old < anchor[0] and new < anchor[1]:
            partners: dict[int, int] = {}
            for at in range(new, anchor[1]):
                place = places.get((origins.get(after[at].op, -1), after[at].role), -1)
                if old <= place < anchor[0] and (place not in partners or _alike(before[place], after[at])):
                    partners[place] = at
            pairs += _in_order(sorted(partners.items(), key=lambda pair: pair[1]))
        pairs.append(anchor)
        old, new = anchor[0] + 1, anchor[1] + 1
    script = []
    old = new = 0
    for left, right in pairs:
        script.append(REMOVED * (left - old) + ADDED * (right - new))
        if left < len(before):
            script.append(SAME if _alike(before[left], after[right]) else CHANGED)
        old, new = left + 1, right + 1
    return "".join(script)


def _alike(old: Line, new: Line) -> bool:
    return old.text.lstrip() == new.text.lstrip()


def _in_order(pairs: list[Pair]) -> list[Pair]:
    """Of pairs that rise on the right, the most that rise on the left too, by patience sorting."""
    tops: list[int] = []  # for each length, the lowest left side that a run of it ends in
    ends: list[int] = []
    previous: list[int] = []
    for at, (left, _) in enumerate(pairs):
        length = bisect_left(tops, left)
        previous.append(ends[length - 1] if length else -1)
        tops[length : length + 1], ends[length : length + 1] = [left], [at]
    run = []
    at = ends[-1] if ends else -1
    while at >= 0:
        run.append(pairs[at])
        at = previous[at]
    return run[::-1]
