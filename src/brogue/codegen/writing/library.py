"""The functions that the programs of a module share: one for each different kernel, and the special functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from brogue.codegen.arena import ALIGNMENT
from brogue.codegen.nodes import (
    LOAD,
    SCALAR,
    Buffer,
    Node,
    points,
    walk,
)
from brogue.codegen.options import Machine
from brogue.codegen.steps import Kernel
from brogue.codegen.writing import team
from brogue.codegen.writing.functions import EXTREMES, special_function
from brogue.codegen.writing.kernels import write_kernel
from brogue.codegen.writing.values import Values
from brogue.dialects import func, memref, scf
from brogue.dialects.llvm.types import PTR
from brogue.ir.attributes import UNIT, DictionaryAttr
from brogue.ir.builder import building_before, sharing_constants
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I64, FunctionType, MemRefType, element_type_or_self
from brogue.text.terms import parse_attribute

_INLINED_TRIPS: Final = 64
# LLVM would spend much time on making these loops longer, and no faster.
_AS_IT_IS: Final = "#llvm.loop_annotation<vectorize = <disable = true>, unroll = <disable = true>>"


class Library:
    """The functions that the programs of a module share. They go before `anchor`."""

    def __init__(self, anchor: Operation, taken: set[str], machine: Machine) -> None:
        self.anchor, self.machine = anchor, machine
        self.resident_bytes = 0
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

    def new_global(self, stem: str, type: MemRefType, contents: Attribute, is_constant: bool = False) -> memref.Global:
        with building_before(self.anchor):
            return memref.Global(self.new_name(stem), type, contents, is_constant, ALIGNMENT, sym_visibility="private")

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
        body = special_function(name, element_type_or_self(type))
        if body is None or (name in EXTREMES and self.machine.lanes <= 4):  # NEON has an instruction for those
            return None
        if (name, type) not in self._functions:
            with self.function(name.partition(".")[2], [type] * len(operands), [type]) as function:
                func.Return([body(*function.body.arguments)])
            function.set_attribute("always_inline", UNIT)
            self._functions[name, type] = function
        return self._functions[name, type](*operands).result

    def kernel(self, kernel: Kernel) -> tuple[func.Func, list[Buffer | Node]]:
        """The function, and what to pass it. Kernels that differ only in those share one."""
        form, parameters = form_of(kernel)
        if form not in self._functions:
            types = [PTR if isinstance(each, Buffer) else each.type for each in parameters]
            with self.function("reduce" if kernel.reduction else "map", types) as function:
                write_kernel(kernel, Values(dict(zip(parameters, function.body.arguments, strict=True)), self.special))
                func.Return()
            function.arg_attrs = [DictionaryAttr({"llvm.noalias": UNIT} if each is PTR else {}) for each in types]
            function.no_inline = trips_of(kernel) > _INLINED_TRIPS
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


def form_of(kernel: Kernel) -> tuple[object, list[Buffer | Node]]:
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
    sweeps = [sweep._replace(updates=(), ahead=()) for sweep in reduction.sweeps] if reduction else []
    loops = kernel[:3], tuple(sweeps), reduction is not None and reduction.restarts
    return (loops, tuple(described), tuple(numbers[each] for each in kernel.roots)), list(parameters)


def trips_of(kernel: Kernel) -> int:
    sweeps = kernel.reduction.sweeps if kernel.reduction else ()
    return points(kernel.loops + kernel.tile) * max(sum(points(each.loops + each.unrolled) for each in sweeps), 1)
