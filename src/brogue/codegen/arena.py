"""Places buffers: constants one after another, and the rest in an arena, where those that never meet share bytes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from brogue.codegen.nodes import Buffer, Node, loads_in
from brogue.codegen.steps import Control, Kernel, Program, Step

ALIGNMENT: Final = 64  # a cache line


class Placement(NamedTuple):
    offsets: dict[Buffer, int]
    size: int


def _bytes(buffer: Buffer) -> int:
    return -(-buffer.bytes // ALIGNMENT) * ALIGNMENT


class _Lives:
    """The first and the last step at which each buffer holds something."""

    def __init__(self) -> None:
        self.spans: dict[Buffer, range] = {}
        self._now = 0

    def touch(self, buffers: Iterable[Buffer]) -> None:
        self._now += 1
        for buffer in buffers:
            self.spans[buffer] = range(self.spans[buffer].start if buffer in self.spans else self._now, self._now + 1)

    def read(self, roots: Iterable[Node]) -> list[Buffer]:
        buffers = [each.detail for each in loads_in(roots)]
        self.touch(buffers)
        return buffers

    def visit(self, steps: list[Step]) -> list[Buffer]:
        used: list[Buffer] = []
        for step in steps:
            if isinstance(step, Control):
                self.touch(step.carried)
                start = self._now
                inside = [*step.carried, *(each for body in step.bodies for each in self.visit(body.steps))]
                used += dict.fromkeys(inside)
                self.touch(each for each in inside if self.spans[each].start <= start)  # the next trip needs them
            else:
                used += self.read(step.roots if isinstance(step, Kernel) else step)
        return used


def place(program: Program) -> tuple[Placement, Placement]:
    """The constants and the arena."""
    lives = _Lives()
    lives.visit(program.steps)
    given = {*program.inputs, *program.outputs}
    spans = {buffer: span for buffer, span in lives.spans.items() if buffer not in given}
    constants = _in_sequence(buffer for buffer in spans if buffer.contents is not None)
    return constants, _shared({buffer: span for buffer, span in spans.items() if buffer.contents is None})


def _in_sequence(buffers: Iterable[Buffer]) -> Placement:
    offsets, end = {}, 0
    for buffer in buffers:
        offsets[buffer] = end
        end += _bytes(buffer)
    return Placement(offsets, end)


def _shared(lives: Mapping[Buffer, range]) -> Placement:
    """In order of birth, each goes into the lowest gap among those that are still alive."""
    offsets: dict[Buffer, int] = {}
    alive: list[Buffer] = []
    for buffer in sorted(lives, key=lambda each: lives[each].start):
        alive = sorted((each for each in alive if lives[each].stop > lives[buffer].start), key=offsets.__getitem__)
        start = 0
        for rival in alive:
            if start + _bytes(buffer) <= offsets[rival]:
                break
            start = offsets[rival] + _bytes(rival)
        offsets[buffer] = start
        alive.append(buffer)
    return Placement(offsets, max((start + _bytes(buffer) for buffer, start in offsets.items()), default=0))


def aligned_zeros(size: int) -> NDArray[np.int8]:
    memory = np.zeros(size + ALIGNMENT, np.int8)
    return memory[-memory.ctypes.data % ALIGNMENT :][:size]


def filled(constants: Placement) -> NDArray[np.int8]:
    memory = aligned_zeros(constants.size)
    for buffer, offset in constants.offsets.items():
        assert buffer.contents is not None
        memory[offset : offset + buffer.bytes] = buffer.contents.view(np.int8)
    return memory
