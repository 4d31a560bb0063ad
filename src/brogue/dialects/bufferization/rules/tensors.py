"""Crossings between tensors and buffers that undo each other, and sizes that are known without them."""

from __future__ import annotations

from brogue.dialects import arith, memref, tensor
from brogue.dialects.bufferization import AllocTensor, ToBuffer, ToTensor
from brogue.dialects.memref.copies import cast_or_copy
from brogue.dialects.shaped_rules import Constants, Folded, settled_sizes
from brogue.interfaces.index_lists import constant_index, statics_of, values_of
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, INDEX, MemRefType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


@RULES.on(AllocTensor)
def allocate_constant_sizes(op: AllocTensor, rewriter: Rewriter) -> Operation | None:
    sizes = None if op.copy is not None else settled_sizes(op.result.type, op.dynamic_sizes)
    if sizes is None:
        return None
    settled = op.result.type.clone(statics_of(sizes))
    new = AllocTensor(values_of(sizes), None, op.size_hint, op.memory_space, result_types=[settled])
    return tensor.Cast(new, result_types=op.result_types)


@RULES.on(tensor.Dim)
def size_of_allocated_tensor(op: tensor.Dim, rewriter: Rewriter) -> Operation | Value | None:
    made, at = op.source.op, constant_index(op.index)
    if not isinstance(made, AllocTensor) or at is None:
        return None
    shape = made.result.type.shape
    if not 0 <= at < len(shape) or shape[at] != DYNAMIC:
        return None
    if made.copy is not None:
        return tensor.Dim(made.copy, arith.constant(at, INDEX))
    return made.dynamic_sizes[shape[:at].count(DYNAMIC)]


@RULES.fold(ToTensor)
def fold_tensor_round_trip(op: ToTensor, constants: Constants) -> Folded:
    """Any op between the two might write to the buffer."""
    inner = op.buffer.op
    if isinstance(inner, ToBuffer) and inner.next_op is op and inner.tensor.type is op.result.type:
        return inner.tensor
    return None


@RULES.fold(ToBuffer)
def fold_buffer_round_trip(op: ToBuffer, constants: Constants) -> Folded:
    inner = op.tensor.op
    return inner.buffer if isinstance(inner, ToTensor) and inner.buffer.type is op.buffer.type else None


@RULES.on(tensor.Dim)
def size_from_buffer(op: tensor.Dim, rewriter: Rewriter) -> Operation | None:
    inner = op.source.op
    return memref.Dim(inner.buffer, op.index) if isinstance(inner, ToTensor) else None


@RULES.on(memref.Dim)
def size_from_tensor(op: memref.Dim, rewriter: Rewriter) -> Operation | None:
    inner = op.source.op
    return tensor.Dim(inner.tensor, op.index) if isinstance(inner, ToBuffer) else None


@RULES.on(memref.Load)
def load_from_tensor(op: memref.Load, rewriter: Rewriter) -> Operation | None:
    """Only if nothing can have written to the buffer."""
    inner = op.memref.op
    if not isinstance(inner, ToBuffer):
        return None
    is_unchanged = inner.read_only or all(isinstance(user, memref.Load | memref.Dim) for user in op.memref.users)
    return tensor.Extract(inner.tensor, op.indices) if is_unchanged else None


@RULES.on(ToBuffer)
def cast_buffer_instead(op: ToBuffer, rewriter: Rewriter) -> Operation | None:
    cast, wanted = op.tensor.op, op.buffer.type
    if not isinstance(cast, tensor.Cast) or not cast.source.type.has_rank or not isinstance(wanted, MemRefType):
        return None
    type = wanted.clone(cast.source.type.shape)
    return memref.Cast(ToBuffer(cast.source, op.read_only, result_types=[type]), result_types=[wanted])


@RULES.on(ToBuffer)
def skip_tensor(op: ToBuffer, rewriter: Rewriter) -> Value | None:
    inner = op.tensor.op
    if not isinstance(inner, ToTensor):
        return None
    with rewriter:
        return cast_or_copy(inner.buffer, op.buffer.type)
