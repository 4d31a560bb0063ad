"""Builds the structured control flow that shaders need. Each function that is given builds its ops when called.

Values leave a selection or a loop through variables.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Block, Value


def _add_blocks(op: spirv.Selection | spirv.Loop, count: int) -> list[Block]:
    """The last of them is the one that merges."""
    blocks = [op.body.add_block() for _ in range(count)]
    with blocks[-1]:
        spirv.Merge()
    return blocks


def choose(condition: Value, *branches: Callable[[], object]) -> None:
    """`if`, and `else` if there are two branches."""
    header, *blocks = _add_blocks(spirv.Selection(frozenset(), result_types=()), len(branches) + 2)
    with header:
        spirv.BranchConditional(condition, blocks[0], blocks[1])
    for block, branch in zip(blocks, branches, strict=False):
        with block:
            branch()
            spirv.Branch(blocks[-1])


def loop(goes_on: Callable[[], Value], body: Callable[[], object]) -> None:
    # The header holds nothing else, since the test may have control flow of its own.
    entry, header, test, inside, again, merge = _add_blocks(spirv.Loop(frozenset(), result_types=()), 6)
    for block, successor in ((entry, header), (header, test), (again, header)):
        with block:
            spirv.Branch(successor)
    with test:
        spirv.BranchConditional(goes_on(), inside, merge)
    with inside:
        body()
        spirv.Branch(again)


def iterate(
    starts: Sequence[Value], goes_on: Callable[..., Value], step: Callable[..., Sequence[Value]]
) -> list[Value]:
    """A loop that carries values; gives their last ones."""
    variables = [make.variable(start.type) for start in starts]

    def read() -> list[Value]:
        return [spirv.Load(variable).result for variable in variables]

    def write(values: Sequence[Value]) -> None:
        for variable, value in zip(variables, values, strict=True):
            spirv.Store(variable, value)

    write(starts)
    loop(lambda: goes_on(*read()), lambda: write(step(*read())))
    return read()


def count(bounds: Sequence[Value], body: Callable[[Value], object], is_signed: bool = True) -> None:
    """A loop from a start up to an end, in steps."""
    start, end, stride = bounds
    is_less = spirv.SLessThan if is_signed else spirv.ULessThan

    def step(at: Value) -> list[Value]:
        body(at)
        return [at + stride]

    iterate([start], lambda at: is_less(at, end).result, step)
