"""The functions and loops of kernels. A loop that is known to have one trip is only its body."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from brogue.dialects import func, scf
from brogue.interfaces.index_lists import Index
from brogue.ir.builder import sharing_constants
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import FunctionType


@contextmanager
def procedure(name: str, inputs: Sequence[Type], is_public: bool = False) -> Iterator[Sequence[Value]]:
    """A function without results that is never inlined, and has each of its constants once."""
    function = func.Func(name, FunctionType(inputs, []), None if is_public else "private", no_inline=True)
    with function as arguments, sharing_constants(function.body.entry):
        yield arguments
        func.Return()


@contextmanager
def loop(start: Index, stop: Index, step: int = 1) -> Iterator[Index]:
    if isinstance(start, int) and isinstance(stop, int) and 0 < stop - start <= step:
        yield start
        return
    with scf.For.build(start, stop, step) as (counter,):
        yield counter


def fold(
    start: Index, stop: Index, values: list[Value], body: Callable[[Index, list[Value]], list[Value]]
) -> list[Value]:
    """A loop that carries values."""
    if isinstance(start, int) and isinstance(stop, int) and stop - start <= 1:
        return body(start, values) if stop > start else values
    op = scf.For.build(start, stop, 1, values)
    with op as (counter, *carried):
        scf.Yield(body(counter, carried))
    return list(op.results)


def repeat(body: Callable[[], Value]) -> None:
    """Runs the body until what it gives is false."""
    op = scf.While.build()
    with op.before:
        scf.Condition(body())
    with op.after:
        scf.Yield()
