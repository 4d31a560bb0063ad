"""Arithmetic on sizes that may be dynamic, and what is known of the small integer tensors that hold them."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, I32, I64, RankedTensorType

Shape = tuple[int, ...]
Tensor = Value[RankedTensorType]

RESHAPES = ("pd.reshape2", "pd.flatten_contiguous_range", "pd.squeeze2", "pd.unsqueeze2")
_LONGEST_LIST = 64
_DEEPEST_LOOK = 8


def product(sizes: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in sizes else prod(sizes)


def agree(first: int, second: int) -> bool:
    return first == second or DYNAMIC in (first, second)


def shapes_agree(first: Sequence[int], second: Sequence[int]) -> bool:
    return len(first) == len(second) and all(map(agree, first, second))


def spelled(shape: Sequence[int]) -> str:
    return f"[{', '.join('?' if size == DYNAMIC else str(size) for size in shape)}]"


def axis_in(op: Operation, axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise op.error(f"has the axis {axis}, which is out of range for rank {rank}")
    return axis % rank


def axes_in(op: Operation, axes: Sequence[int], rank: int) -> list[int]:
    found = [axis_in(op, axis, rank) for axis in axes]
    if len(set(found)) < len(found):
        raise op.error(f"names an axis twice in {list(axes)}")
    return found


def lined_up(shape: Shape, rank: int, axis: int = -1) -> Shape:
    """`shape` with ones around it, so that it starts at `axis`, or for -1 ends with the last dimension."""
    spare = rank - len(shape)
    before = spare if axis == -1 else min(axis, spare)
    return (1,) * before + shape + (1,) * (spare - before)


def broadcast(op: Operation, first: Shape, second: Shape, axis: int = -1) -> Shape:
    rank = max(len(first), len(second))
    if not -1 <= axis <= abs(len(first) - len(second)):
        raise op.error(f"cannot line up {spelled(first)} and {spelled(second)} at axis {axis}")
    pairs = list(zip(lined_up(first, rank, axis), lined_up(second, rank, axis), strict=True))
    if not all(1 in pair or agree(*pair) for pair in pairs):
        raise op.error(f"cannot broadcast {spelled(first)} and {spelled(second)}")
    return tuple(b if a == 1 or (a == DYNAMIC and b != 1) else a for a, b in pairs)


def known_elements(value: Tensor, depth: int = _DEEPEST_LOOK) -> list[int | None] | None:
    """The elements of a short list of integers, with None for each that is not known; None for any other tensor."""
    type = value.type
    if type.rank > 1 or type.element_type not in (I32, I64) or not 0 <= product(type.shape) <= _LONGEST_LIST:
        return None
    op: Any = value.op
    name = op.name if op is not None and depth else ""
    found: list[int | None] | None = None
    if name == "pd.constant":
        found = op.value.values()
    elif name == "pd.shape":
        found = [None if size == DYNAMIC else size for size in op.x.type.shape]
    elif name == "pd.concat" and len(op.inputs) <= _LONGEST_LIST:
        parts = [known_elements(each, depth // 2) for each in op.inputs]
        found = [element for part in parts for element in part or ()]
    elif name in RESHAPES or name == "pd.cast":
        found = known_elements(op.x, depth - 1)
        if type.element_type is I32 and any(abs(element or 0) >> 31 for element in found or ()):
            found = None
    elif name == "pd.slice" and op.starts and op.ends:
        found = (known_elements(op.x, depth - 1) or [])[op.starts[0] : op.ends[0]]
    return found if found is not None and len(found) == type.num_elements else [None] * type.num_elements
