"""How the JIT runs the tensor compiler: for this CPU, with its constants kept apart from its code, which is cached."""

from __future__ import annotations

import ctypes
from collections.abc import Collection
from hashlib import blake2b
from importlib import import_module
from typing import Final

from brogue.codegen import PACKED, Machine, compile_tensors
from brogue.ir.attributes import StringAttr
from brogue.ir.context import BUILT_IN, DEFAULT_CONTEXT
from brogue.ir.core import Operation, nested_ops
from brogue.ir.elements import DenseResourceElementsAttr
from brogue.support import cache
from brogue.support.version import VERSION
from brogue.targets.cpu import machine

LEAST_LEVEL: Final = 2
# By the first of these features that the CPU has.
_MACHINES: Final = {"+avx512f": Machine(16, 32), "+avx": Machine(8, 16), "+neon": Machine(4, 32)}


def this_machine() -> Machine:
    features = machine.host()[2].split(",")
    return next((found for feature, found in _MACHINES.items() if feature in features), Machine(4, 16))


def compile_for_this_machine(module: Operation, threads: int, kept: Collection[str]) -> bool:
    lanes, registers, _ = this_machine()
    return compile_tensors(module, DEFAULT_CONTEXT, lanes=lanes, registers=registers, threads=threads, keep=[*kept])


def take_constants(module: Operation) -> dict[str, ctypes.c_void_p]:
    """Leaves only a declaration of each constant that the tensor compiler has packed. The addresses keep them alive."""
    found = {}
    for op in module.regions[0].entry.ops:
        contents, name = op.get_attribute("initial_value"), op.get_attribute("sym_name")
        if PACKED in op.attributes and isinstance(contents, DenseResourceElementsAttr) and isinstance(name, StringAttr):
            array = machine.require("numpy").frombuffer(contents.buffer(), "int8")
            if array.ctypes.data % 64 == 0:  # as it is, unless the module has been through a file
                found[name.value] = array.ctypes.data_as(ctypes.c_void_p)
                op.set_attribute("initial_value", None)
    return found


def cache_key(module: Operation, *options: object) -> str | None:
    """Names all that the code depends on. That cannot be known where a user's Python lowers some of the ops."""
    if not cache.is_on() or any(op.spec.dialect_name not in BUILT_IN for op in nested_ops(module, False)):
        return None
    data = import_module("brogue.bytecode.writer").write_bytecode(module)
    around = VERSION, machine.host(), machine.require("llvmlite").__version__, options
    return f"tensors {blake2b(data).hexdigest()} {around}"
