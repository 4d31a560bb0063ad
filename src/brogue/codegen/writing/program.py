"""Writes the function that runs a program.

The program's function takes its inputs, its outputs, its constants and its arena, with each buffer as a memref.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Final

from brogue.codegen.arena import Placement
from brogue.codegen.indices import digits, shifted, terms_of
from brogue.codegen.nodes import (
    LOAD,
    Buffer,
    Node,
    cost,
    load,
    loads_in,
    new_scalar,
    points,
    reads_memory,
)
from brogue.codegen.options import ARENA, Machine
from brogue.codegen.steps import Body, Control, Kernel, Let, Program, Step, kernels_in
from brogue.codegen.writing import accesses
from brogue.codegen.writing.library import Library, form_of, trips_of
from brogue.codegen.writing.values import Values
from brogue.dialects import arith, func, llvm, memref, scf
from brogue.dialects.llvm.types import PTR
from brogue.ir.attributes import FALSE, UNIT
from brogue.ir.construction import create
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I8, I64, MemRefType, RankedTensorType

_LEAST_RESIDENT: Final = 1 << 20  # bytes; the C library keeps less than that at hand
_MOST_RESIDENT: Final = 1 << 30  # in all; code can reach only so far
_SHARED_WORK: Final = 1 << 13  # instructions; fewer are done before another thread could start

Known = dict[Buffer | Node, Value]


def is_shared(kernel: Kernel, machine: Machine) -> bool:
    """Whether threads share it."""
    return machine.threads > 1 and bool(kernel.loops) and trips_of(kernel) * (1 + cost(kernel.values)) >= _SHARED_WORK


def _one_item(kernel: Kernel, threads: int) -> tuple[Kernel, Node, int]:
    """The kernel for one trip of its outer loops, the number of that trip, and the count of all."""
    outer = 1
    while outer < len(kernel.loops) and points(kernel.loops[:outer]) < 16 * threads:
        outer += 1
    item, loops = new_scalar(I64), kernel.loops[:outer]
    fixed = dict(zip(loops, digits(item, [each.size for each in loops]), strict=True))
    return kernel.replaced(fixed)._replace(loops=kernel.loops[outer:]), item, points(loops)


def _rebased(kernel: Kernel) -> tuple[Kernel, dict[Buffer, int]]:
    """The kernel on pointers that are advanced by so many elements, so that it serves for any slice of a buffer."""
    loads, starts = loads_in(kernel.roots), dict[Buffer, int]()
    if any(reads_memory(each.operands[0]) for each in loads):
        return kernel, starts
    for each in loads:
        start = max(terms_of(each.operands[0])[1], 0)
        starts[each.detail] = min(start, starts.get(each.detail, start))
    moved = {each: load(each.detail, shifted(each.operands[0], -starts[each.detail])) for each in loads}
    return kernel.replaced(moved), starts


class _Writer:
    def __init__(self, library: Library, known: Known) -> None:
        self._library, self._known = library, known
        self.crew: Value | None = None
        self._depth = 0  # of the loops and branches around the step that is being written

    def value(self, root: Node) -> Value:
        return self._values([root])[root]

    def _values(self, roots: Sequence[Node]) -> Values:
        return Values({each: self._known[each] for root in roots for each in root.inputs}, self._library.special)

    def steps(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if isinstance(step, Kernel):
                self._call(step)
            elif isinstance(step, Let) and step.target.kind == LOAD:
                values = self._values(step)
                values.store(step.target, values[step.value])
            elif isinstance(step, Let):
                self._known[step.target] = self.value(step.value)
            else:
                self._control(step)

    def _call(self, kernel: Kernel) -> None:
        library, (kernel, starts) = self._library, _rebased(kernel)

        def argument(given: Buffer | Node) -> Value:
            if isinstance(given, Buffer):
                return accesses.advance(self._known[given], given.type, starts.get(given, 0))
            return self._known[given]

        if self.crew is None or not is_shared(kernel, library.machine):
            function, parameters = library.kernel(kernel)
            # Outside loops inlining saves nothing, and the copies would give LLVM one huge block to schedule.
            function(*map(argument, parameters)).no_inline = not self._depth
            return
        kernel, item, count = _one_item(kernel, library.machine.threads)
        function, parameters = library.kernel(kernel)
        arguments = [argument(each) for each in parameters if each is not item]
        library.team.share(self.crew, library.part_of(function, parameters.index(item)), arguments, count)

    def _body(self, body: Body, arguments: Sequence[Value], moving: list[Buffer]) -> list[Value]:
        """The pointers of the `moving` buffers follow the block's own arguments."""
        self._known.update(zip([*body.arguments, *moving], arguments, strict=True))
        self._depth += 1
        self.steps(body.steps)
        self._depth -= 1
        return [self.value(each) for each in body.yielded]

    def _control(self, step: Control) -> None:
        moving = [each for pair in step.swaps for each in pair]
        homes = [self._known[each] for each in moving]
        operands, types = [self.value(each) for each in step.operands], [each.type for each in step.results]

        def swapped() -> list[Value]:
            return [self._known[each] for pair in step.swaps for each in reversed(pair)]

        op: Operation
        if step.name == "scf.if":
            op = scf.If.build(operands[0], types, with_else=len(step.bodies) > 1)
            for region, body in zip(op.regions, step.bodies, strict=False):
                with region:
                    scf.Yield(self._body(body, [], []))
        elif step.name == "scf.for":
            op = scf.For.build(operands[0], operands[1], operands[2], operands[3:] + homes)
            with op as arguments:
                scf.Yield(self._body(step.bodies[0], arguments, moving) + swapped())
        else:
            op = scf.While.build(operands + homes, types + [PTR] * len(homes))
            with op.regions[0] as arguments:
                goes_on, *passed = self._body(step.bodies[0], arguments, moving)
                scf.Condition(goes_on, passed + [self._known[each] for each in moving])
            with op.regions[1] as arguments:
                scf.Yield(self._body(step.bodies[1], arguments, moving) + swapped())
        self._known.update(zip([*step.results, *moving], [*op.results[: len(types)], *homes], strict=True))
        for (buffer, _), home, last in zip(step.swaps, homes[::2], op.results[len(types) :: 2], strict=True):
            with scf.If.build(llvm.ICmp("ne", home, last)):
                size = as_value(buffer.bytes, I64)
                create("llvm.intr.memcpy", [home, last, size], result_types=[], attributes={"isVolatile": FALSE})


def _pointer(buffer: Value) -> Value:
    address = arith.IndexCast.build(memref.ExtractAlignedPointerAsIndex(buffer), I64)
    return llvm.IntToPtr.build(address, PTR).result


@contextmanager
def _best_arena(own: Value, size: int, library: Library) -> Iterator[Value]:
    """The system clears each page of new memory at its first use. So a large arena stays from call to call, and the
    call's `own` is touched only if another call has that one."""
    if size < _LEAST_RESIDENT or library.resident_bytes + size > _MOST_RESIDENT:
        yield own
        return
    library.resident_bytes += size
    resident = library.new_global("arena", MemRefType([size], I8), UNIT)
    resident.set_attribute(ARENA, UNIT)
    zero = DenseElementsAttr(RankedTensorType([], I64), [0])
    is_taken = memref.GetGlobal.build(library.new_global("is_taken", MemRefType([], I64), zero))
    was_free = arith.CmpI("eq", memref.AtomicRMW("assign", 1, is_taken), 0)
    yield arith.Select(was_free, _pointer(memref.GetGlobal.build(resident).result), own).result
    with scf.If.build(was_free):
        memref.AtomicRMW("assign", 0, is_taken)


def write_program(
    program: Program, types: Sequence[Type], constants: Placement, arena: Placement, library: Library
) -> func.Func:
    """`types` has those of the inputs, the outputs, and the constants and the arena unless they are empty."""
    with library.function("program", types, [each.type for each in program.returned]) as function:
        arguments = [_pointer(each) if isinstance(each.type, MemRefType) else each for each in function.body.arguments]
        own = [*program.inputs, *program.outputs]
        known: Known = dict(zip(own, arguments, strict=False))
        with _best_arena(arguments[-1], arena.size, library) if arena.size else nullcontext() as scratch:
            for store, start in ((constants, arguments[len(own)] if constants.size else None), (arena, scratch)):
                if start is not None:
                    known.update({each: accesses.advance(start, I8, offset) for each, offset in store.offsets.items()})
            returned = _write_steps(program, known, library)
        func.Return(returned)
    return function


def _write_steps(program: Program, known: Known, library: Library) -> list[Value]:
    writer = _Writer(library, known)
    shared = [each for each in kernels_in(program.steps) if is_shared(each, library.machine)]
    if shared:
        writer.crew = library.team.start(max(len(form_of(each)[1]) for each in shared))
    writer.steps(program.steps)
    if writer.crew is not None:
        library.team.stop(writer.crew)
    return [writer.value(each) for each in program.returned]
