"""How the JIT runs the tensor compiler: for this CPU, with its constants kept apart from its code."""

from __future__ import annotations

import ctypes
from collections.abc import Collection
from typing import Any, Final

from brogue.analysis.symbols import symbol_name
from brogue.codegen import ARENA, PACKED, Machine, compile_tensors
from brogue.ir.attributes import UNIT
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation
from brogue.ir.elements import DenseResourceElementsAttr
from brogue.ir.types import I8
from brogue.targets.cpu import machine

LEAST_LEVEL: Final = 2
_HUGE_PAGE: Final = 2 << 20
# By the first of these features that the CPU has.
_MACHINES: Final = {"+avx512f": Machine(16, 32), "+avx": Machine(8, 16), "+neon": Machine(4, 32)}


def this_machine() -> Machine:
    features = machine.host()[2].split(",")
    return next((found for feature, found in _MACHINES.items() if feature in features), Machine(4, 16))


def compile_for_this_machine(module: Operation, threads: int, kept: Collection[str]) -> bool:
    lanes, registers, _ = this_machine()
    return compile_tensors(module, DEFAULT_CONTEXT, lanes=lanes, registers=registers, threads=threads, keep=[*kept])


def take_constants(module: Operation) -> dict[str, ctypes.c_void_p]:
    """Leaves only declarations of the tensor compiler's packed constants and arenas. The addresses keep them alive."""
    found = {}
    for op in module.regions[0].entry.ops:
        if op.name == "memref.global" and (array := _memory_for(op)) is not None:
            found[symbol_name(op) or ""] = array.ctypes.data_as(ctypes.c_void_p)
            op.set_attribute("initial_value", None)
    return found


def _memory_for(variable: Any) -> Any:
    numpy, contents = machine.require("numpy"), variable.initial_value
    if PACKED in variable.attributes and isinstance(contents, DenseResourceElementsAttr):
        array = numpy.frombuffer(contents.buffer(), "int8")
        return array if array.ctypes.data % 64 == 0 else None  # it may not be, if the module has been through a file
    if ARENA in variable.attributes and contents is UNIT and variable.type.element_type is I8:
        array = numpy.empty(variable.type.num_elements + 2 * _HUGE_PAGE, "int8")  # so large that it gets huge pages
        return array[-array.ctypes.data % _HUGE_PAGE :]
    return None
