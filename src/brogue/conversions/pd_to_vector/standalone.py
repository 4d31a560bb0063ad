"""A program as a module that needs nothing else: its weights are a global, and `@main` brings the memory."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.pd_to_vector import memory
from brogue.conversions.pd_to_vector.arithmetic import (
    ELEMENT_TYPES,
)
from brogue.conversions.pd_to_vector.control import loop, procedure
from brogue.conversions.pd_to_vector.kernels.base import Machine
from brogue.conversions.pd_to_vector.lowering import plan
from brogue.conversions.pd_to_vector.program import COUNTERS_PER_STEP, ENTRY, Program
from brogue.dialects import arith, cf, func, memref
from brogue.dialects.pd.specialize import main_function, specialize
from brogue.ir.arrays import resource_from_numpy
from brogue.ir.builder import Builder
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, I8, I64, INDEX, MemRefType


def replace_model(module: Operation, sizes: Sequence[int], machine: Machine) -> None:
    function, body = main_function(module), module.regions[0].entry
    if len(body) > 1:
        raise function.error("cannot be lowered: it must be alone in its module")
    shapes = [getattr(type, "shape", ()) for type in function.input_types]
    needed, given = sum(shape.count(DYNAMIC) for shape in shapes), iter(sizes)
    if needed != len(sizes):
        raise function.error(f"has {needed} dynamic sizes in its inputs, but the option 'sizes' gives {len(sizes)}")
    specialize(module, [[next(given) if size == DYNAMIC else size for size in shape] for shape in shapes])
    program = plan(module, machine)
    for op in program.to_module().body.entry.ops:
        assert isinstance(op, func.Func)
        op.sym_visibility = "private"
        op.move_before(function)
    with Builder(body):
        _add_main(program)
    function.erase()


def _flat(value: Value) -> Operation:
    type = MemRefType([DYNAMIC], value.type.element_type)
    return memref.ReinterpretCast(value, [], [value.type.num_elements], [], [0], [DYNAMIC], [1], result_types=[type])


def _allocate(size: int, element: Type) -> Value:
    return memref.Alloc.build([size], element, alignment=memory.ALIGNMENT).result


def _add_main(program: Program) -> None:
    """It takes the inputs, and then the outputs to fill."""
    type = MemRefType([program.weights.size], I8)
    contents = resource_from_numpy("weights", memory.filled(program.weights))
    weights = memref.Global("weights", type, contents, True, memory.ALIGNMENT, sym_visibility="private")
    inputs = [MemRefType(view.shape, ELEMENT_TYPES[view.dtype]) for view in program.inputs + program.outputs]
    with procedure("main", inputs, is_public=True) as arguments:
        faults, arena = _allocate(len(program.checked), I8), _allocate(program.arena.size, I8)
        counters = _allocate(len(program.steps) * COUNTERS_PER_STEP, I64)
        for cleared in (faults, counters):
            with loop(0, cleared.type.shape[0]) as at:
                memref.Store(0, cleared, [at])
        buffers = [*arguments, faults, memref.GetGlobal.build(weights).result, arena, counters]
        func.Call(ENTRY, [*map(_flat, buffers), as_value(1, INDEX)])
        for at in range(len(program.checked)):
            cf.Assert(arith.CmpI("eq", memref.Load(faults, [at]), 0), "an id is not the number of a row of its table")
        for buffer in (faults, arena, counters):
            memref.Dealloc(buffer)
