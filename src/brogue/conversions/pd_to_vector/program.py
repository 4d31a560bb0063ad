"""A planned model as a module: a function for each different kernel, and `@run`, which calls them in order.

    @run(inputs..., outputs..., faults, weights, arena, counters, parts)

Any number of threads may call `@run` with the same arguments. Each step is cut into `parts`. A thread claims parts
until none is left, and waits until all are done, so none waits for a thread that is late. The counters start at zero.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from brogue.conversions.pd_to_vector import memory
from brogue.conversions.pd_to_vector.code import ELEMENT_TYPES, Code, Num
from brogue.conversions.pd_to_vector.kernels.base import Kernel, KernelCode
from brogue.conversions.pd_to_vector.layouts import Buffer, View
from brogue.dialects import arith, builtin, func, memref
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type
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

        def describe(part: Any) -> str:
            if isinstance(part, Buffer):
                return f"{part.dtype.char}{found.setdefault(part, len(found))}"
            if isinstance(part, tuple):
                return f"{type(part).__name__}({','.join(map(describe, part))})"
            return repr(part)

        return cls(kernel, describe(kernel), list(found))


def flat_type(buffer: Buffer) -> MemRefType:
    return MemRefType([DYNAMIC], ELEMENT_TYPES[buffer.dtype])


def add_function(module: Block, name: str, inputs: Sequence[Type], is_public: bool = False) -> Block:
    visibility = None if is_public else "private"
    function = module.append(func.Func(name, FunctionType(inputs, []), visibility, no_inline=True))
    return function.body.append(Block(inputs))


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
        body = module.body.append(Block())
        _add_wait(body)
        names: dict[str, str] = {}
        for step in self.steps:
            if step.form not in names:
                names[step.form] = f"{type(step.kernel).__name__.lower()}_{len(names)}"
                _add_kernel(body, names[step.form], step)
        entry = add_function(body, ENTRY, [*map(flat_type, self.arguments), BYTES, BYTES, COUNTERS, INDEX], True)
        code, (*_, counters, parts) = Code(entry), entry.arguments

        def find(buffer: Buffer) -> Value[Any]:
            argument, offset = self._place(buffer)
            if buffer in self.arguments:
                return entry.arguments[argument]
            sizes, types = [code.index(buffer.size)], [flat_type(buffer)]
            return code.emit(
                memref.View(entry.arguments[argument], code.index(offset), sizes, result_types=types)
            ).value

        for at, step in enumerate(self.steps):
            shared = [counters, code.index(at * COUNTERS_PER_STEP), parts]
            code.do(func.Call(names[step.form], [*map(find, step.buffers), *shared], result_types=[]))
            code.do(func.Call("wait", shared, result_types=[]))
        code.do(func.Return())
        return module


def _count(code: Code, counters: Value[Any], at: Num, amount: int) -> Num:
    """Adds to a counter, and gives what it was."""
    old = code.emit(memref.AtomicRMW("addi", code.constant(amount, I64).value, counters, [at.value]))
    return old.cast(arith.IndexCast, INDEX)


def _add_wait(module: Block) -> None:
    module.append(func.Func("sched_yield", FunctionType([], [I32]), "private"))
    entry = add_function(module, "wait", [COUNTERS, INDEX, INDEX])
    code, (counters, first, parts) = Code(entry), entry.arguments

    def is_busy() -> Num:
        busy = _count(code, counters, Num(code, first) + _DONE, 0).compare("lt", Num(code, parts))
        with code.when(busy):
            code.do(func.Call("sched_yield", result_types=[I32]))
        return busy

    code.repeat(is_busy)
    code.do(func.Return())


def _add_kernel(module: Block, name: str, step: Step) -> None:
    entry = add_function(module, name, [*map(flat_type, step.buffers), COUNTERS, INDEX, INDEX])
    *memrefs, counters, first, count = entry.arguments
    code = KernelCode(entry, dict(zip(step.buffers, memrefs, strict=True)))
    parts, items = Num(code, count), step.kernel.items

    def do_a_part() -> Num:
        part = _count(code, counters, Num(code, first) + _CLAIMED, 1)
        exists = part.compare("lt", parts)
        with code.when(exists):
            with code.loop(part * items // parts, (part + 1) * items // parts) as item:
                step.kernel.write(code, item)
            _count(code, counters, Num(code, first) + _DONE, 1)
        return exists

    code.repeat(do_a_part)
    code.do(func.Return())
