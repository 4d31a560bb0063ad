"""The windows that slide over the input of a convolution or a windowed reduction."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.stablehlo.base import check_length, require
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.types import DYNAMIC
from brogue.support.hints import Any


def _dilated(size: int, dilation: int) -> int:
    return 0 if size == 0 else (size - 1) * dilation + 1


def _positive(op: Any, name: str | None, count: int) -> Sequence[int]:
    """A property that has a number for each dimension. Without it, all are 1."""
    numbers: Sequence[int] = (name and getattr(op, name)) or [1] * count
    check_length(op, str(name), len(numbers), count)
    require(op, min(numbers, default=1) > 0, f"expects {name} to be positive")
    return numbers


def _padding(op: Operation, count: int) -> Sequence[Sequence[int]]:
    given = op.get_attribute("padding")
    if not isinstance(given, DenseElementsAttr) or tuple(given.shaped_type.shape) == (0, 2):
        return [(0, 0)] * count
    require(
        op, tuple(given.shaped_type.shape) == (count, 2), f"expects padding of shape {count}x2, but got '{given.type}'"
    )
    values = given.values()
    return list(zip(values[::2], values[1::2], strict=True))


def window_counts(
    op: Operation,
    sizes: Sequence[int],
    window: Sequence[int],
    input_dilation: str | None = None,
    window_dilation: str | None = None,
) -> list[int]:
    """How many windows fit along each dimension. The last two arguments name the op's properties for dilation."""
    count = len(sizes)
    check_length(op, "the window", len(window), count)
    require(op, all(each == DYNAMIC or each > 0 for each in window), "expects the window's sizes to be positive")
    strides, padding = _positive(op, "window_strides", count), _padding(op, count)
    spread, gaps = _positive(op, input_dilation, count), _positive(op, window_dilation, count)
    counts = []
    for at in range(count):
        room = _dilated(sizes[at], spread[at]) + sum(padding[at]) - _dilated(window[at], gaps[at])
        counts.append(DYNAMIC if DYNAMIC in (sizes[at], window[at]) else max(room // strides[at] + 1, 0))
    return counts
