"""Running totals along an axis, in linear time."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.tensor_loops.loops import Combine, Index, V, count_up, for_each, read_all, write_all
from brogue.conversions.tensor_loops.structured import empty


def scan(
    operands: Sequence[V], axis: int, combine: Combine, *, reverse: bool = False, initial: Sequence[V] | None = None
) -> list[V]:
    """Each element becomes `combine(total, element)`, where `total` is the result before it along `axis`.

    The first one is combined with the scalars `initial`, or else stays. With `reverse`, the scan starts at the end.
    The axes after `axis` are the inner loops, so that whole rows are combined at a time.
    """
    shape = operands[0].type.shape
    if 0 in shape:
        return list(operands)
    last = shape[axis] - 1

    def scan_line(outer: list[V], results: list[V]) -> list[V]:
        def fill_row(at: Index, before: Index | None, results: list[V]) -> list[V]:
            def fill(inner: list[V], results: list[V]) -> list[V]:
                total = initial if before is None else read_all(results, [*outer, before, *inner])
                elements = read_all(operands, [*outer, at, *inner])
                joined = elements if total is None else combine(list(total), elements)
                return write_all(joined, results, [*outer, at, *inner])

            return for_each(shape[axis + 1 :], results, fill)

        def step(done: V, results: list[V]) -> list[V]:
            return fill_row(last - 1 - done, last - done, results) if reverse else fill_row(done + 1, done, results)

        return count_up(0, last, fill_row(last if reverse else 0, None, results), step)

    return for_each(shape[:axis], [empty(shape, each.type.element_type) for each in operands], scan_line)
