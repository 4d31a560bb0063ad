"""One step of a schedule, which is made whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from brogue.dialects.linalg import Structured
from brogue.ir.builder import Job
from brogue.ir.core import Operation, Value
from brogue.rewrite import Rewriter, is_dead
from brogue.support.diagnostics import Error

_LARGEST_SIZE = 1 << 62


class Edit(Rewriter):
    """Builds before `op`, and remembers what it has built. `change` completes "cannot be ...", as "tiled" does."""

    def __init__(self, op: Operation, change: str) -> None:
        super().__init__(op)
        self.op = op
        self.change = change
        self.made: list[Operation] = []
        self.handed_out: set[Operation | None] = set()  # these stay, even if nothing uses them yet

    def on_inserted(self, op: Operation) -> None:
        self.made.append(op)

    def replace(self, op: Operation, replacement: Operation | Value | Sequence[Value]) -> None:
        if isinstance(replacement, Sequence):
            self.handed_out.update(value.op for value in replacement)
        super().replace(op, replacement)

    def refusal(self, reason: str) -> Error:
        return self.op.error(f"cannot be {self.change}: {reason}")

    def refuse_if(self, reason: str | None) -> None:
        if reason is not None:
            raise self.refusal(reason)

    def structured(self) -> Structured:
        if not isinstance(self.op, Structured):
            raise self.refusal("it is not a structured op")
        return self.op

    def sizes_for(self, count: int, sizes: Sequence[int]) -> list[int]:
        """One size for each of `count` loops, with 0 for those that are left out at the end."""
        if len(sizes) > count:
            raise self.refusal(f"it has {count} loops, but {len(sizes)} sizes are given")
        for size in sizes:
            if not hasattr(size, "__index__") or not 0 <= size <= _LARGEST_SIZE:
                raise self.refusal(f"a size must be a whole number from 0 to 2**62, but one is {size!r}")
        return [int(size) for size in sizes] + [0] * (count - len(sizes))

    def check_permutation(self, count: int, order: Sequence[int]) -> None:
        if sorted(order) != list(range(count)):
            raise self.refusal(f"{list(order)} is not a permutation of its {count} loops")


def check_is_current(op: Operation, change: str) -> None:
    if not isinstance(op, Operation):
        raise Error(f"only an op can be {change}, but got {type(op).__name__}")
    if op.is_erased:
        raise op.error(f"cannot be {change}: it has been replaced; go on with the op that the last step returned")
    if op.parent_block is None:
        raise op.error(f"cannot be {change}: it is in no block")


@contextmanager
def editing(op: Operation, change: str) -> Iterator[Edit]:
    """Within `with`, new ops go before `op`. An exception takes them back, so change what exists only at the end."""
    check_is_current(op, change)
    edit = Edit(op, change)
    with Job(edit), edit:
        try:
            yield edit
        except BaseException:
            for made in reversed(edit.made):
                if not made.is_erased:
                    edit.discard(made)
            raise
        for made in reversed(edit.made):
            if not (made.is_erased or made.regions or made in edit.handed_out) and is_dead(made):
                edit.discard(made)
