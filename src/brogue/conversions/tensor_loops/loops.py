"""Loops and branches whose bodies are Python functions, and access to several tensors at one place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from brogue.dialects import scf, tensor
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.types import INDEX

T = TypeVar("T")
V = Value[Any]
Index = V | int
Combine = Callable[[list[V], list[V]], Sequence[V]]
"""Makes the ops that join two lists of scalars into one."""


def count_up(
    start: Index, stop: Index, carried: Sequence[V], body: Callable[[V, list[V]], Sequence[V]], step: Index = 1
) -> list[V]:
    """An `scf.for`. `body` takes the counter and the carried values, of which there must be some, and returns them."""
    loop = scf.For.build(start, stop, step, carried)
    with loop as (counter, *values):
        scf.Yield(body(counter, values))
    return list(loop.results)


def for_each(shape: Sequence[int], carried: Sequence[V], body: Callable[[list[V], list[V]], Sequence[V]]) -> list[V]:
    """A nest of loops over the places of `shape`, in row-major order."""

    def nest(place: list[V], values: list[V]) -> list[V]:
        if len(place) == len(shape):
            return list(body(place, values))
        if shape[len(place)] == 1:
            return nest([*place, as_value(0, INDEX)], values)
        return count_up(0, shape[len(place)], values, lambda counter, inner: nest([*place, counter], inner))

    return nest([], list(carried))


def branch(condition: V, changed: Callable[[], Sequence[V]], otherwise: Sequence[V]) -> list[V]:
    """An `scf.if` that gives what `changed` makes, or else `otherwise`."""
    choice = scf.If.build(condition, [value.type for value in otherwise])
    with choice.then_region:
        scf.Yield(changed())
    with choice.else_region:
        scf.Yield(otherwise)
    return list(choice.results)


def read(source: V, place: Sequence[Index]) -> V:
    return tensor.Extract(source, place).result


def write(element: V, destination: V, place: Sequence[Index]) -> V:
    return tensor.Insert(element, destination, place).result


def read_all(sources: Sequence[V], place: Sequence[Index]) -> list[V]:
    return [read(source, place) for source in sources]


def write_all(elements: Sequence[V], destinations: Sequence[V], place: Sequence[Index]) -> list[V]:
    return [write(element, each, place) for element, each in zip(elements, destinations, strict=True)]


def replaced(items: Sequence[T], axis: int, item: T) -> list[T]:
    return [*items[:axis], item, *items[axis + 1 :]]
