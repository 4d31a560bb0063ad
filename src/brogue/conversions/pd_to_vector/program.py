"""A planned model as a module: a function for each different kernel, and `@run`, which calls them in order.

    @run(inputs..., outputs..., faults, weights, arena, counters, parts)

Any number of threads may call `@run` with the same arguments. Each step is cut into `parts`. A thread claims parts
until none is left, and waits until all are done, so none waits for a thread that is late. The counters start at zero.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brogue.conversions.pd_to_vector import memory
from brogue.conversions.pd_to_vector.arithmetic import (
    ELEMENT_TYPES,
    compare,
    quotient,
)
from brogue.conversions.pd_to_vector.control import loop, procedure, repeat
from brogue.conversions.pd_to_vector.kernels.base import Kernel
from brogue.conversions.pd_to_vector.layouts import Buffer, View
from brogue.dialects import arith, builtin, func, memref, scf
from brogue.ir.builder import Builder
from brogue.ir.core import Operation, Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.types import DYNAMIC, I8, I32, I64, INDEX, FunctionType, MemRefType

ENTRY: Final = "run"
COUNTERS_PER_STEP: Final = 16  # two are used; the rest keep them in cache lines of their own
BYTES: Final = MemRefType([DYNAMIC], I8)
COUNTERS: Final = MemRefType([DYNAMIC], I64)
_CLAIMED, _DONE = 0, 8


class Step(NamedTuple):
    """Steps with one `form` differ only in their buffers, and share a function."""

    kernel: Kernel
    form: str
    buffers: list[Buffer]

    @classmethod
    def of(cls, kernel: Kernel) -> Step:
        found: dict[Buffer, int] = {}

        def describe(part: object) -> str:
            if isinstance(part, Buffer):
                return f"{part.dtype.char}{found.setdefault(part, len(found))}"
            if isinstance(part, tuple):
                return f"{type(part).__name__}({','.join(map(describe, part))})"
            return repr(part)

        return cls(kernel, describe(kernel), list(found))


def flat_type(buffer: Buffer) -> MemRefType:
    return MemRefType([DYNAMIC], ELEMENT_TYPES[buffer.dtype])


class Program:
    """`faults` has a flag for each op in `checked`, which is set if the op's input was bad."""

    def __init__(
        self, kernels: list[Kernel], inputs: list[View], outputs: list[View], faults: Buffer, checked: list[Operation]
    ) -> None:
        self.steps = [Step.of(kernel) for kernel in kernels]
        self.inputs, self.outputs, self.checked = inputs, outputs, checked
        self.arguments = [*(view.buffer for view in inputs + outputs), faults]
        lives: dict[Buffer, range] = {}
        for at, step in enumerate(self.steps):
            for buffer in step.buffers:
                if buffer not in self.arguments:
                    lives[buffer] = range(lives[buffer].start if buffer in lives else at, at + 1)
        self.weights = memory.in_sequence(buffer for buffer in lives if buffer.contents is not None)
        self.arena = memory.shared({buffer: life for buffer, life in lives.items() if buffer.contents is None})

    def _place(self, buffer: Buffer) -> tuple[int, int]:
        """Which argument of `@run` has it, and at which byte."""
        if buffer in self.arguments:
            return self.arguments.index(buffer), 0
        if buffer in self.weights.offsets:
            return len(self.arguments), self.weights.offsets[buffer]
        return len(self.arguments) + 1, self.arena.offsets[buffer]

    def describe(self) -> str:
        """All that the code depends on, which the values of weights are not part of."""
        steps = [(step.form, [self._place(buffer) for buffer in step.buffers]) for step in self.steps]
        return repr(([buffer.dtype.char for buffer in self.arguments], steps))

    def to_module(self) -> builtin.Module:
        module = builtin.Module()
        with Builder(module.body.add_block()):
            _add_wait()
            names: dict[str, str] = {}
            for step in self.steps:
                if step.form not in names:
                    names[step.form] = f"{type(step.kernel).__name__.lower()}_{len(names)}"
                    _add_kernel(names[step.form], step)
            self._add_entry(names)
        return module

    def _add_entry(self, names: dict[str, str]) -> None:
        with procedure(ENTRY, [*map(flat_type, self.arguments), BYTES, BYTES, COUNTERS, INDEX], True) as arguments:
            *_, counters, parts = arguments

            def find(buffer: Buffer) -> ValueLike:
                argument, offset = self._place(buffer)
                if buffer in self.arguments:
                    return arguments[argument]
                return memref.View(arguments[argument], offset, [buffer.size], result_types=[flat_type(buffer)])

            for at, step in enumerate(self.steps):
                shared = [counters, as_value(at * COUNTERS_PER_STEP, INDEX), parts]
                func.Call(names[step.form], [*map(find, step.buffers), *shared])
                func.Call("wait", shared)


def _count(counters: Value, at: Value, amount: int) -> Value:
    """Adds to a counter, and gives what it was."""
    return arith.IndexCast.build(memref.AtomicRMW("addi", amount, counters, [at]), INDEX).out


def _add_wait() -> None:
    sched_yield = func.Func("sched_yield", FunctionType([], [I32]), "private")
    with procedure("wait", [COUNTERS, INDEX, INDEX]) as (counters, first, parts):

        @repeat
        def is_busy() -> Value:
            busy = compare("lt", _count(counters, first + _DONE, 0), parts)
            with scf.If.build(busy):
                sched_yield()
            return busy


def _add_kernel(name: str, step: Step) -> None:
    inputs, items = [*map(flat_type, step.buffers), COUNTERS, INDEX, INDEX], step.kernel.items
    with procedure(name, inputs) as (*memrefs, counters, first, parts):

        @repeat
        def do_a_part() -> Value:
            part = _count(counters, first + _CLAIMED, 1)
            exists = compare("lt", part, parts)
            with scf.If.build(exists):
                with loop(quotient(part * items, parts), quotient((part + 1) * items, parts)) as item:
                    step.kernel.write(dict(zip(step.buffers, memrefs, strict=True)), item)
                _count(counters, first + _DONE, 1)
            return exists
