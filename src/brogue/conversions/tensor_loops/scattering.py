"""Writes windows of updates into tensors, at places that are known only when the code runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import and_

from brogue.conversions.tensor_loops.loops import Combine, Index, V, branch, for_each, read_all, write_all
from brogue.dialects import arith


def scatter(
    destinations: Sequence[V],
    updates: Sequence[V],
    window: Mapping[int, int],
    start_of: Callable[[list[V]], Sequence[Index]],
    combine: Combine | None = None,
) -> list[V]:
    """The destinations, with each window of the updates joined into them by `combine(old, new)`, or else stored.

    `window` maps the axes of the updates that lie within a window to axes of the destinations. The other axes count
    the windows, which are applied in row-major order. `start_of` takes the indices along those axes, and gives the
    window's first place in the destinations. A window that is not wholly in bounds is left out.
    """
    shape, bounds = updates[0].type.shape, destinations[0].type.shape
    counting = [axis for axis in range(len(shape)) if axis not in window]
    extents = {target: shape[axis] for axis, target in window.items()}
    room = [bound - extents.get(axis, 1) for axis, bound in enumerate(bounds)]
    if 0 in shape or min(room, default=0) < 0:
        return list(destinations)

    def apply_window(which: list[V], results: list[V]) -> list[V]:
        start = start_of(which)

        def apply_element(offsets: list[V], results: list[V]) -> list[V]:
            source = dict(zip([*counting, *window], [*which, *offsets], strict=True))
            place = list(start)
            for axis, target in window.items():
                place[target] += source[axis]
            elements = read_all(updates, [source[axis] for axis in range(len(shape))])
            return write_all(combine(read_all(results, place), elements) if combine else elements, results, place)

        def apply() -> list[V]:
            return for_each([shape[axis] for axis in window], results, apply_element)

        limits = list(zip(start, room, strict=True))
        if any(isinstance(first, int) and not 0 <= first <= most for first, most in limits):
            return results
        tests = [arith.CmpI("ule", first, most).result for first, most in limits if not isinstance(first, int)]
        return branch(reduce(and_, tests), apply, results) if tests else apply()

    return for_each([shape[axis] for axis in counting], destinations, apply_window)
