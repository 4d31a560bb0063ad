"""The analysis's picture of a function: where its ops stand, and how its tensors are used and made from one another.

Ops and blocks are numbered in the order in which they can run, an op before those inside it, so that each covers an
interval of numbers.
"""

from __future__ import annotations

from typing import final

from brogue.interfaces.bufferizable import SAME_BUFFER, Alias
from brogue.ir.core import Block, Operation, Region, Value


@final
class Tangle:
    """A run of blocks that branches skip or repeat, so that the numbers in it do not tell what runs first."""

    def __init__(self) -> None:
        self.start = 0
        self.end = 0


@final
class Scope:
    """A block."""

    def __init__(self, block: Block, owner: Place | None, start: int) -> None:
        self.block = block
        self.owner = owner
        self.start = start
        self.end = start
        self.loop: Place | None = None  # the innermost op that may run this block many times
        self.parallel_region: Region | None = None  # the innermost one around it
        self.tangle: Tangle | None = None  # the outermost one around it


@final
class Place:
    """An op that has tensors or regions."""

    def __init__(self, op: Operation, scope: Scope, start: int, is_known: bool) -> None:
        self.op = op
        self.scope = scope
        self.start = start
        self.end = start
        self.depth: int = 0 if scope.owner is None else scope.owner.depth + 1
        self.is_known = is_known  # else it is not bufferized, and may do anything
        self.accesses: list[Access] = []
        self.results: list[Tensor] = []
        self.arguments: list[Tensor] = []

    def covers(self, position: int) -> bool:
        return self.start <= position <= self.end


@final
class Tensor:
    """A value. Its `origins` are the values that its elements were last written to, or that it has none from."""

    def __init__(self, value: Value, scope: Scope, maker: Place | None, position: int) -> None:
        self.value = value
        self.scope = scope
        self.maker = maker  # None for a block argument
        self.position = position
        self.uses: list[Access] = []
        self.sources: list[Link] = []
        self.origins: list[Tensor] = [self]
        self.has_elements = True
        self.is_writable = False
        self.is_read = False
        self.same_as: Tensor | None = None  # a step toward the one tensor that stands for all with this very buffer

    def is_undefined(self) -> bool:
        for origin in self.origins:
            if origin.has_elements:
                return False
        return True

    def representative(self) -> Tensor:
        tensor = self
        while tensor.same_as is not None:
            tensor = tensor.same_as
        return tensor


@final
class Access:
    """A tensor operand."""

    def __init__(self, place: Place, index: int, tensor: Tensor) -> None:
        self.place = place
        self.index = index
        self.tensor = tensor
        self.reads = True
        self.writes = True
        self.is_forced = False  # to be in place
        self.is_in_place = False
        self.held_until = 0  # if the op keeps working in the buffer out of sight, the last position of that
        self.links: list[Link] = []

    def passes_on_reads(self) -> bool:
        """Whether the op only makes aliases, and one of those is read."""
        if not self.writes:
            for link in self.links:
                if link.target.is_read:
                    return True
        return False


@final
class Link:
    """If `access` is in place, `target` gets its buffer."""

    def __init__(self, access: Access, target: Tensor, alias: Alias) -> None:
        self.access = access
        self.target = target
        self.relation: str = alias.relation
        self.same_if: list[tuple[Value, Value]] = list(alias.same_if)

    def is_plainly_same(self) -> bool:
        """Whether the buffer is known to be the same, before anything is decided."""
        if self.same_if:
            return all(first is second for first, second in self.same_if)
        return self.relation == SAME_BUFFER
