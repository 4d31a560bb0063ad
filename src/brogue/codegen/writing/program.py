"""Writes the function that runs a program, and one function for each different kernel.

The program's function takes its inputs, its outputs, its constants and its arena, with each buffer as a memref.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from brogue.codegen.arena import Placement
from brogue.codegen.indices import digits, shifted, terms_of
from brogue.codegen.nodes import (
    LOAD,
    SCALAR,
    Buffer,
    Node,
    cost,
    load,
    loads_in,
    new_scalar,
    points,
    reads_memory,
    walk,
)
from brogue.codegen.options import Machine
from brogue.codegen.steps import Body, Control, Kernel, Let, Program, Step
from brogue.codegen.writing import accesses, team
from brogue.codegen.writing.functions import FUNCTIONS, special_function
from brogue.codegen.writing.kernels import write_kernel
from brogue.codegen.writing.values import Values
from brogue.dialects import arith, func, llvm, memref, scf
from brogue.dialects.llvm.types import PTR
from brogue.ir.attributes import FALSE, UNIT, DictionaryAttr
from brogue.ir.builder import building_before, sharing_constants
from brogue.ir.construction import create
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I8, I64, FunctionType, MemRefType, element_type_or_self
from brogue.text.terms import parse_attribute

_INLINED_TRIPS: Final = 64
# LLVM would spend much time on making these loops longer, and no faster.
_AS_IT_IS: Final = "#llvm.loop_annotation<vectorize = <disable = true>, unroll = <disable = true>>"
_SHARED_WORK: Final = 1 << 13  # instructions; fewer are done before another thread could start

Known = dict[Buffer | Node, Value]


class Library:
    """The functions that the programs of a module share. They go before `anchor`."""

    def __init__(self, anchor: Operation, taken: set[str], machine: Machine) -> None:
        self.anchor, self.machine = anchor, machine
        self._taken = taken
        self._as_it_is = parse_attribute(_AS_IT_IS)
        self._functions: dict[object, func.Func] = {}
        self._team: team.Team | None = None

    def new_name(self, stem: str) -> str:
        count = len(self._taken)
        while f"{stem}_{count}" in self._taken:
            count += 1
        self._taken.add(f"{stem}_{count}")
        return f"{stem}_{count}"

    @property
    def team(self) -> team.Team:
        if self._team is None:
            self._team = team.Team(self.anchor, self.new_name("team"), self.machine.threads)
        return self._team

    @contextmanager
    def function(self, stem: str, inputs: Sequence[Type], outputs: Sequence[Type] = ()) -> Iterator[func.Func]:
        with building_before(self.anchor):
            function = func.Func(self.new_name(stem), FunctionType(inputs, outputs), "private")
            with function, sharing_constants(function.body.entry):
                yield function

    def special(self, name: str, operands: list[Value]) -> Value | None:
        type = operands[0].type
        if name not in FUNCTIONS or (body := special_function(name, element_type_or_self(type))) is None:
            return None
        if (name, type) not in self._functions:
            with self.function(name.removeprefix("math."), [type] * len(operands), [type]) as function:
                func.Return([body(*function.body.arguments)])
            function.set_attribute("always_inline", UNIT)
            self._functions[name, type] = function
        return self._functions[name, type](*operands).result

    def kernel(self, kernel: Kernel) -> tuple[func.Func, list[Buffer | Node]]:
        """The function, and what to pass it. Kernels that differ only in those share one."""
        form, parameters = _form(kernel)
        if form not in self._functions:
            types = [PTR if isinstance(each, Buffer) else each.type for each in parameters]
            with self.function("reduce" if kernel.reduction else "map", types) as function:
                write_kernel(kernel, Values(dict(zip(parameters, function.body.arguments, strict=True)), self.special))
                func.Return()
            function.arg_attrs = [DictionaryAttr({"llvm.noalias": UNIT} if each is PTR else {}) for each in types]
            function.no_inline = _trips(kernel) > _INLINED_TRIPS
            for loop in function.walk(scf.For) if function.no_inline else ():
                loop.set_attribute("loop_annotation", self._as_it_is)
            self._functions[form] = function
        return self._functions[form], parameters

    def part_of(self, kernel: func.Func, item: int) -> func.Func:
        """The function through which the team calls a kernel, whose argument `item` says which trip it is to do."""
        if (kernel, item) not in self._functions:
            with self.function("part", [PTR, I64, I64]) as function:
                team.call_items(kernel, item, *function.body.arguments)
                func.Return()
            self._functions[kernel, item] = function
        return self._functions[kernel, item]


def _form(kernel: Kernel) -> tuple[object, list[Buffer | Node]]:
    parameters: dict[Buffer | Node, int] = {}
    numbers: dict[Node, int] = {}
    described = []
    for each in walk(kernel.roots):
        detail = each.detail
        if each.kind in (LOAD, SCALAR):
            detail = parameters.setdefault(detail if each.kind == LOAD else each, len(parameters))
        described.append((each.kind, each.type, detail, tuple(numbers[operand] for operand in each.operands)))
        numbers[each] = len(numbers)
    reduction = kernel.reduction
    sweeps = reduction and (
        tuple(sweep._replace(updates=(), ahead=()) for sweep in reduction.sweeps),
        reduction.restarts,
    )
    return (kernel[:3], sweeps, tuple(described), tuple(numbers[each] for each in kernel.roots)), list(parameters)


def _trips(kernel: Kernel) -> int:
    sweeps = kernel.reduction.sweeps if kernel.reduction else ()
    return points(kernel.loops + kernel.tile) * max(sum(points(each.loops + each.unrolled) for each in sweeps), 1)


def is_shared(kernel: Kernel, machine: Machine) -> bool:
    """Whether threads share it."""
    return machine.threads > 1 and bool(kernel.loops) and _trips(kernel) * (1 + cost(kernel.values)) >= _SHARED_WORK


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


def _kernels(steps: Sequence[Step]) -> Iterator[Kernel]:
    for step in steps:
        if isinstance(step, Kernel):
            yield step
        elif isinstance(step, Control):
            for body in step.bodies:
                yield from _kernels(body.steps)


class _Writer:
    def __init__(self, library: Library, known: Known) -> None:
        self._library, self._known = library, known
        self.crew: Value | None = None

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
            function(*map(argument, parameters))
            return
        kernel, item, count = _one_item(kernel, library.machine.threads)
        function, parameters = library.kernel(kernel)
        arguments = [argument(each) for each in parameters if each is not item]
        library.team.share(self.crew, library.part_of(function, parameters.index(item)), arguments, count)

    def _body(self, body: Body, arguments: Sequence[Value], moving: list[Buffer]) -> list[Value]:
        """The pointers of the `moving` buffers follow the block's own arguments."""
        self._known.update(zip([*body.arguments, *moving], arguments, strict=True))
        self.steps(body.steps)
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


def write_program(program: Program, types: Sequence[Type], stores: Sequence[Placement], library: Library) -> func.Func:
    """`types` are those of the inputs, the outputs and the `stores`."""
    with library.function("program", types, [each.type for each in program.returned]) as function:
        arguments = [_pointer(each) if isinstance(each.type, MemRefType) else each for each in function.body.arguments]
        own = [*program.inputs, *program.outputs]
        known: Known = dict(zip(own, arguments, strict=False))
        for store, start in zip(stores, arguments[len(own) :], strict=True):
            known.update({buffer: accesses.advance(start, I8, offset) for buffer, offset in store.offsets.items()})
        writer = _Writer(library, known)
        shared = [each for each in _kernels(program.steps) if is_shared(each, library.machine)]
        if shared:
            writer.crew = library.team.start(max(len(_form(each)[1]) for each in shared))
        writer.steps(program.steps)
        if writer.crew is not None:
            library.team.stop(writer.crew)
        func.Return([writer.value(each) for each in program.returned])
    return function
