"""A program as a module that needs nothing else: its weights are a global, and `@main` brings the memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.conversions.pd_to_vector import memory
from brogue.conversions.pd_to_vector.code import ELEMENT_TYPES, Code
from brogue.conversions.pd_to_vector.kernels.base import Machine
from brogue.conversions.pd_to_vector.lowering import plan
from brogue.conversions.pd_to_vector.program import COUNTERS_PER_STEP, ENTRY, Program, add_function
from brogue.dialects import cf, func, memref
from brogue.dialects.pd.specialize import main_function, specialize
from brogue.ir.arrays import resource_from_numpy
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, I8, I64, MemRefType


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
    _add_main(body, program)
    function.erase()


def _add_main(module: Block, program: Program) -> None:
    """It takes the inputs, and then the outputs to fill."""
    weights = MemRefType([program.weights.size], I8)
    contents = resource_from_numpy("weights", memory.filled(program.weights))
    module.append(memref.Global("weights", weights, contents, True, memory.ALIGNMENT, sym_visibility="private"))
    views = program.inputs + program.outputs
    entry = add_function(module, "main", [MemRefType(view.shape, ELEMENT_TYPES[view.dtype]) for view in views], True)
    code = Code(entry)

    def flat(value: Value[Any]) -> Value[Any]:
        size, types = [code.index(value.type.num_elements)], [MemRefType([DYNAMIC], value.type.element_type)]
        return code.emit(memref.ReinterpretCast(value, [], size, [], [0], [DYNAMIC], [1], result_types=types)).value

    def allocate(size: int, element: Type) -> Value[Any]:
        return code.emit(memref.Alloc(alignment=memory.ALIGNMENT, result_types=[MemRefType([size], element)])).value

    faults, arena = allocate(len(program.checked), I8), allocate(program.arena.size, I8)
    counters = allocate(len(program.steps) * COUNTERS_PER_STEP, I64)
    for cleared in (faults, counters):
        with code.loop(0, cleared.type.shape[0]) as at:
            code.do(memref.Store(code.constant(0, cleared.type.element_type).value, cleared, [code.index(at)]))
    packed = code.emit(memref.GetGlobal("weights", result_types=[weights])).value
    arguments = [*map(flat, (*entry.arguments, faults, packed, arena, counters)), code.index(1)]
    code.do(func.Call(ENTRY, arguments, result_types=[]))
    for at in range(len(program.checked)):
        flag = code.emit(memref.Load(faults, [code.index(at)], result_types=[I8]))
        code.do(cf.Assert(flag.compare("eq", 0).value, "an id is not the number of a row of its table"))
    for buffer in (faults, arena, counters):
        code.do(memref.Dealloc(buffer))
    code.do(func.Return())
