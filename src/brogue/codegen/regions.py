"""Finds the runs of ops that the planner can take, and puts a call of a compiled program in place of each.

The ops of a run have no effects, so they can wait until some other op needs one of their results. The call is made
there. Its results and its arena are new buffers, which the plain path frees as it does those of any tensor.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import prod
from typing import Final

from brogue.codegen import arena
from brogue.codegen.complex_parts import part_type, split_complex_tensors
from brogue.codegen.inlining import inline_calls, unroll_short_loops
from brogue.codegen.options import BORROWS, PACKED, Machine
from brogue.codegen.planning.control import plan
from brogue.codegen.planning.sharing import used_values
from brogue.codegen.planning.support import CONTROL, is_free, is_supported, is_tensor
from brogue.codegen.planning.tensors import plain_type
from brogue.codegen.writing.library import Library
from brogue.codegen.writing.program import write_program
from brogue.dialects import arith, bufferization, builtin, func, linalg, memref
from brogue.dialects.linalg.structured import Structured
from brogue.ir.arrays import resource_from_numpy
from brogue.ir.attributes import UNIT, StringAttr
from brogue.ir.builder import building_before, located
from brogue.ir.context import Context
from brogue.ir.core import Block, Operation, Value, nested_ops
from brogue.ir.term import Type
from brogue.ir.types import I8, INDEX, MemRefType, RankedTensorType
from brogue.passes import Pipeline

_PREPARE: Final = "linalg-decompose,canonicalize,convert-elementwise-to-linalg,cse"
_LEAST_WORK_IN_LOOP: Final = 1 << 15  # trips; fewer do not pay for new buffers on each trip of a loop on the plain path


def compile_tensors(module: Operation, context: Context, machine: Machine, kept: Collection[str]) -> bool:
    body = module.regions[0].entry
    functions = [op for op in body.ops if isinstance(op, func.Func) and _is_on_tensors(op)]
    if not functions:
        return False
    functions = inline_calls(module, functions, kept)
    names = {name.value for op in body.ops if isinstance(name := op.get_attribute("sym_name"), StringAttr)}
    library = Library(functions[0], names, machine)
    for function in functions:
        _prepare(function, context)
        for block in function.body.blocks:
            _compile_block(block, 1 if len(function.body) == 1 else _LEAST_WORK_IN_LOOP, library)
    return True


def _prepare(function: func.Func, context: Context) -> None:
    def run(passes: str) -> None:
        Pipeline(passes).run(function, context, verify_each=False)

    run(_PREPARE)
    if any(is_tensor(each) and part_type(each.type) for op in nested_ops(function, False) for each in op.results):
        split_complex_tensors(function)
        run(f"convert-complex-to-standard,{_PREPARE}")
    if unroll_short_loops(function):
        run(_PREPARE)


def _is_on_tensors(function: func.Func) -> bool:
    """Where tensors share memory with memrefs, the order of reads and writes matters, so nothing may wait."""
    ops = nested_ops(function, False)
    has_tensors = any(is_tensor(value) for op in ops for value in op.operands)
    return has_tensors and not any(op.spec.dialect_name == "bufferization" for op in ops)


def _runs(block: Block) -> Iterator[tuple[list[Operation], Operation]]:
    """Each run, with the op that its call goes before."""
    run: list[Operation] = []
    made: set[Value] = set()
    for op in block.ops:
        used = used_values(op)
        needs_run = not made.isdisjoint(used)
        if is_free(op):
            continue
        if op.results and is_supported(op) and (needs_run or any(map(is_tensor, (*used, *op.results)))):
            run.append(op)
            made.update(op.results)
        elif needs_run or op.next_op is None:
            yield run, op
            run, made = [], set()


def _compile_block(block: Block, least_work: int, library: Library) -> None:
    for op in block.ops:
        if op.name in CONTROL and not is_supported(op):
            for inner in (each for region in op.regions for each in region.blocks):
                _compile_block(inner, least_work if op.name == "scf.if" else _LEAST_WORK_IN_LOOP, library)
    for run, anchor in list(_runs(block)):
        if sum(_work(each) for op in run for each in op.walk()) >= least_work:
            _replace(run, anchor, library)


def _work(op: Operation) -> int:
    if isinstance(op, Structured) and not isinstance(op, linalg.Fill):
        return prod(op.static_loop_ranges())
    return int(op.name in CONTROL)


def _buffer_type(type: RankedTensorType) -> MemRefType:
    return MemRefType(type.shape, type.element_type)


def _cast(value: Value, type: Type) -> Value:
    """Between the type of a number and its plain type."""
    if value.type is type:
        return value
    if INDEX in (value.type, type):
        return arith.IndexCast.build(value, type).result
    return builtin.UnrealizedConversionCast([value], result_types=[type]).results[0]


def _constants(placement: arena.Placement, library: Library) -> Value:
    contents = resource_from_numpy(library.new_name("packed"), arena.filled(placement))
    constants = library.new_global("constants", MemRefType([placement.size], I8), contents, True)
    constants.set_attribute(PACKED, UNIT)
    return memref.GetGlobal.build(constants).result


def _replace(run: Sequence[Operation], anchor: Operation, library: Library) -> None:
    inside = {each for op in run for each in nested_ops(op, False)}

    def is_outside(value: Value) -> bool:
        block = value.parent_block
        return (value.op or (block and block.parent_op)) not in inside

    taken = [value for value in dict.fromkeys(each for op in run for each in used_values(op)) if is_outside(value)]
    inputs = [value for value in taken if not is_free(value.op)]
    outputs = [value for op in run for value in op.results if not inside.issuperset(value.users)]
    program = plan(run, inputs, outputs, library.machine)
    constants, scratch = arena.place(program)
    with building_before(anchor), located(run[-1].location):
        arguments = [
            bufferization.ToBuffer(each, read_only=True, result_types=[_buffer_type(each.type)]).result
            if is_tensor(each)
            else _cast(each, plain_type(each.type))
            for each in inputs
        ]
        buffers = {each: _allocate(each.type.shape, each.type.element_type) for each in outputs if is_tensor(each)}
        arguments += buffers.values()
        if constants.size:
            arguments.append(_constants(constants, library))
        if scratch.size:
            arguments.append(_allocate([scratch.size], I8))
        call = write_program(program, [each.type for each in arguments], constants, scratch, library)(*arguments)
        call.set_attribute(BORROWS, UNIT)
        returned = iter(call.results)
        for value in outputs:
            if value in buffers:
                new = bufferization.ToTensor(buffers[value], True, True, result_types=[value.type]).result
            else:
                new = _cast(next(returned), value.type)
            value.replace_uses_with(new)
    for op in reversed(run):
        op.erase()
    for value in taken:
        if value.op is not None and is_free(value.op) and not value.is_used:
            value.op.erase()


def _allocate(shape: Sequence[int], type: Type) -> Value:
    return memref.Alloc.build(shape, type, alignment=arena.ALIGNMENT).result
