"""Lists of indices of which some are numbers and some are values, as in `[%i, 4, 1]`.

An op stores such a list as an array in which `DYNAMIC` stands for the next of its operands. Their syntax is in
`text.formats.directives`.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence

from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.traits import stated_value
from brogue.ir.types import DYNAMIC

Index = int | Value
"""A number that is known now, or the value that will hold it."""

IndexLike = Index | Operation


def as_indices(given: Sequence[IndexLike]) -> list[Index]:
    """Each op stands for its one result."""
    values = [each.result if isinstance(each, Operation) else each for each in given]
    return [each if isinstance(each, Value) else operator.index(each) for each in values]


def mix(statics: Sequence[int], values: Sequence[Index]) -> list[Index]:
    """`statics`, with the next of `values` in place of each `DYNAMIC`."""
    remaining = iter(values)
    return [next(remaining) if static == DYNAMIC else static for static in statics]


def statics_of(indices: Sequence[Index]) -> list[int]:
    """The numbers, with `DYNAMIC` in place of each value."""
    return [index if isinstance(index, int) else DYNAMIC for index in indices]


def values_of(indices: Sequence[Index]) -> list[Value]:
    return [index for index in indices if not isinstance(index, int)]


def constant_index(index: Index) -> int | None:
    """The number, or that of the integer constant that defines the value."""
    if isinstance(index, int):
        return index
    held = stated_value(index.op)
    return held.signed if isinstance(held, IntegerAttr) else None


def same_index(first: Index, second: Index) -> bool:
    """Whether both are one value, or one number."""
    number = constant_index(first)
    return first is second if number is None else number == constant_index(second)


def same_indices(first: Sequence[Index], second: Sequence[Index]) -> bool:
    return len(first) == len(second) and all(map(same_index, first, second))


def with_constants(indices: Sequence[Index], minimum: int = DYNAMIC + 1) -> list[Index]:
    """The list with a number for each constant value that is at least `minimum`."""
    numbers = map(constant_index, indices)
    return [
        index if number is None or number < minimum else number for index, number in zip(indices, numbers, strict=True)
    ]


def verify_index_list(op: Operation, name: str, count: int, statics: Sequence[int], values: Sequence[Value]) -> None:
    """The list has `count` entries, and a value for each dynamic one."""
    if len(statics) != count:
        raise op.error(f"expected {count} {name} values, got {len(statics)}", named=False)
    if len(values) != statics.count(DYNAMIC):
        raise op.error(f"expected {statics.count(DYNAMIC)} dynamic {name} values", named=False)
