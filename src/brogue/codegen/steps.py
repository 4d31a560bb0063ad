"""A planned program: kernels, single numbers, and the loops and branches around them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from brogue.codegen.indices import Substitution, number
from brogue.codegen.nodes import Buffer, Node, loads_in

Nodes = tuple[Node, ...]


class Sweep(NamedTuple):
    """Loops that update the running values of a reduction. The `unrolled` ones are innermost."""

    loops: Nodes
    unrolled: Nodes
    updates: Nodes
    lane: Node | None = None
    """If there is one, each lane and each unrolled trip has running values of its own, which are merged at the end."""
    ahead: Nodes = ()
    """LOADs of what a later tile will need, which are prefetched on each trip."""


class Reduction(NamedTuple):
    """In `merges`, the PARTIALs after the reduction's own stand for those of a second part."""

    firsts: Nodes
    sweeps: tuple[Sweep, ...]
    neutrals: Nodes = ()
    merges: Nodes = ()
    restarts: bool = False
    """Whether each trip of a sweep's outermost loop has a total of its own, so that a long sum stays accurate."""


class Kernel(NamedTuple):
    """For each trip of `loops`, it does a whole `tile` in registers, with a vector along `lane`.

    It stores each of `values` at the LOAD in `places`. Their PARTIALs are the results of the reduction.
    """

    loops: Nodes
    tile: Nodes
    lane: Node | None
    reduction: Reduction | None
    places: Nodes
    values: Nodes
    ahead: Nodes = ()
    """LOADs that are prefetched before each tile."""

    @property
    def roots(self) -> Nodes:
        if self.reduction is None:
            return self.places + self.values
        updates = [each for sweep in self.reduction.sweeps for each in sweep.updates + sweep.ahead]
        return (*self.places, *self.values, *self.reduction.firsts, *updates, *self.ahead)

    def replaced(self, replacements: Mapping[Node, Node]) -> Kernel:
        substitute = Substitution(replacements)

        def change(roots: Nodes) -> Nodes:
            return tuple(map(substitute, roots))

        reduction = self.reduction
        if reduction is not None:
            sweeps = tuple(
                each._replace(updates=change(each.updates), ahead=change(each.ahead)) for each in reduction.sweeps
            )
            reduction = reduction._replace(
                firsts=change(reduction.firsts), neutrals=change(reduction.neutrals), sweeps=sweeps
            )
        return self._replace(
            reduction=reduction, places=change(self.places), values=change(self.values), ahead=change(self.ahead)
        )


class Let(NamedTuple):
    """Computes a SCALAR, or one element of a buffer if `target` is a LOAD."""

    target: Node
    value: Node


class Body(NamedTuple):
    """A block, with the SCALARs that it takes and those that it gives."""

    arguments: Nodes
    steps: list[Step]
    yielded: Nodes


class Control(NamedTuple):
    """An `scf.for`, `scf.while` or `scf.if` on scalars, with that op's operands, blocks and results.

    The buffers in `carried` keep their contents from trip to trip. Each pair in `swaps` changes places after a trip.
    """

    name: str
    operands: Nodes
    bodies: tuple[Body, ...]
    results: Nodes = ()
    carried: tuple[Buffer, ...] = ()
    swaps: tuple[tuple[Buffer, Buffer], ...] = ()


Step = Kernel | Let | Control


def repeated(counter: Node, trips: int, steps: list[Step], carried: tuple[Buffer, ...] = ()) -> Control:
    return Control("scf.for", (number(0), number(trips), number(1)), (Body((counter,), steps, ()),), (), carried)


def buffers_of(step: Step) -> set[Buffer]:
    if isinstance(step, Control):
        return {*step.carried, *(each for body in step.bodies for inner in body.steps for each in buffers_of(inner))}
    return {each.detail for each in loads_in(step.roots if isinstance(step, Kernel) else step)}


class Program(NamedTuple):
    """It takes `inputs`, fills `outputs`, and returns the numbers in `returned`."""

    inputs: list[Buffer | Node]
    outputs: list[Buffer]
    steps: list[Step]
    returned: list[Node]


def kernels_in(steps: Sequence[Step]) -> Iterator[Kernel]:
    for step in steps:
        if isinstance(step, Kernel):
            yield step
        elif isinstance(step, Control):
            for body in step.bodies:
                yield from kernels_in(body.steps)
