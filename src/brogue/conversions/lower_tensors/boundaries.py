"""Prepares a function for bufferization, so that it changes no argument, and its memrefs keep their meaning."""

from __future__ import annotations

from brogue.codegen import BORROWS
from brogue.conversions.bufferize.summaries import set_input_attributes
from brogue.conversions.deallocate.ownership import MANUAL_BUFFERS
from brogue.dialects import bufferization, func, memref
from brogue.dialects.bufferization.attributes import MANUAL_DEALLOCATION, WRITABLE
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.ir.attributes import FALSE, UNIT
from brogue.ir.builder import building_at_start, building_before, located
from brogue.ir.core import Operation, Value
from brogue.ir.effects import FREE, own_effects
from brogue.ir.elements import i32_array
from brogue.ir.types import BaseMemRefType, RankedTensorType, TensorType


def protect_arguments(function: FunctionLike) -> None:
    """The caller of a public function keeps its tensors, whatever the attributes of the arguments say."""
    if function.visibility != "public":
        return
    body = function.function_body
    entries = [dict(function.input_attributes(at).entries) for at in range(len(function.input_types))]
    must_write = any(op.results for op in function.walk(bufferization.MaterializeInDestination))
    for argument in body.arguments:
        if isinstance(argument.type, TensorType):
            entries[argument.index][WRITABLE] = FALSE
        if must_write and isinstance(argument.type, RankedTensorType):  # such an op cannot take a copy by itself
            uses = argument.uses
            with building_at_start(body.entry), located(function.location):
                copy = bufferization.AllocTensor((), argument, result_types=[argument.type])
            for use in uses:
                use.set(copy.result)
    set_input_attributes(function, entries)


def may_return_tensor_as_memref(function: FunctionLike) -> bool:
    """The program may keep such a buffer for as long as it likes."""
    has_memref = any(isinstance(type, BaseMemRefType) for type in function.output_types)
    return has_memref and any(True for _ in function.walk(bufferization.ToBuffer))


def set_memrefs_apart(function: FunctionLike) -> None:
    """The buffers of tensors are freed automatically, and all others by the program."""
    shows_tensors = any(True for _ in function.walk(bufferization.ToBuffer))
    for op in list(function.walk()):
        if isinstance(op, bufferization.DeallocTensor) or _frees_tensor(op):
            op.erase()
        elif isinstance(op, bufferization.ToTensor) and not op.restrict:
            with building_before(op), located(op.location):  # the program may go on to change the buffer
                op.buffer = bufferization.Clone(op.buffer, result_types=[op.buffer.type]).result
            op.restrict = op.writable = True
        elif isinstance(op, CallLike | func.Return):
            types = op.operand_types if isinstance(op, func.Return) else op.result_types
            if places := [at for at, type in enumerate(types) if isinstance(type, BaseMemRefType)]:
                op.set_attribute(MANUAL_BUFFERS, i32_array(places))
        elif isinstance(op, memref.Alloc):
            is_lent = any(BORROWS in user.attributes for user in op.result.users)
            if not is_lent and not _only_becomes_tensor(op.result):
                op.set_attribute(MANUAL_DEALLOCATION, UNIT)
        elif any(effect.kind == FREE for effect in own_effects(op) or ()):
            op.set_attribute(MANUAL_DEALLOCATION, UNIT)
            if not shows_tensors:
                op.set_attribute(MANUAL_BUFFERS, i32_array(list(range(len(op.operands)))))


def _frees_tensor(op: Operation) -> bool:
    source = op.memref.op if isinstance(op, memref.Dealloc) else None
    while isinstance(source, memref.Cast):
        source = source.source.op
    return isinstance(source, bufferization.ToBuffer)


def _only_becomes_tensor(buffer: Value) -> bool:
    """Whether it is given to a tensor, and no other op could free it or keep it."""
    users = buffer.users
    is_given = any(isinstance(op, bufferization.ToTensor) for op in users)
    return is_given and all(_only_accesses(op, buffer) for op in users)


def _only_accesses(op: Operation, buffer: Value) -> bool:
    if isinstance(op, memref.Store):
        return op.value is not buffer
    if op.spec.dialect_name in ("linalg", "vector"):
        return not any(isinstance(type, BaseMemRefType) for type in op.result_types)
    return isinstance(op, bufferization.ToTensor | bufferization.Clone | memref.Load | memref.Dim | memref.Copy)
