"""Ops that only move elements: those that change nothing go, and two in a row become one."""

from __future__ import annotations

from brogue.dialects import tensor
from brogue.dialects.linalg import Broadcast, Copy, Generic, Transpose, size_of
from brogue.dialects.linalg.rules.shapes import cast_to
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import RankedTensorType, compatible_shapes
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def _can_stand_for(type: Type, wanted: Type) -> bool:
    if not isinstance(type, RankedTensorType) or not isinstance(wanted, RankedTensorType):
        return False
    return type.encoding is wanted.encoding and compatible_shapes(type, wanted)


@RULES.on(Generic, Broadcast)
def erase_identity(op: Generic | Broadcast, rewriter: Rewriter) -> list[Value] | None:
    payload = op.payload
    yielded = payload.terminator.operands
    if len(payload) != 1 or any(value.parent_block is not payload for value in yielded):
        return None
    maps = set(op.maps())
    if len(maps) != 1 or not maps.pop().is_permutation:
        return None
    if op.is_on_buffers:
        return [] if len(op.ins) == 1 and list(op.ins) == list(op.outs) else None
    sources = [(op.operands[value.index], type) for value, type in zip(yielded, op.result_types, strict=False)]
    if len(sources) != len(yielded) or not all(_can_stand_for(value.type, type) for value, type in sources):
        return None
    with rewriter:
        return [cast_to(value, type) for value, type in sources]


@RULES.on(Copy)
def erase_self_copy(op: Copy, rewriter: Rewriter) -> list[Value] | None:
    return list(op.inputs[: len(op.results)]) if op.inputs[0] is op.outputs[0] else None


@RULES.fold(Transpose)
def fold_idle_transpose(op: Transpose, constants: Constants) -> Folded:
    is_idle = list(op.permutation) == sorted(op.permutation)
    return op.input if is_idle and tuple(op.result_types) == (op.input.type,) else None


@RULES.on(Transpose)
def merge_transposes(op: Transpose, rewriter: Rewriter) -> Operation | None:
    inner = op.input.op
    if not isinstance(inner, Transpose):
        return None
    return Transpose(inner.input, op.init, [inner.permutation[axis] for axis in op.permutation])


@RULES.on(Transpose)
def transpose_before_broadcast(op: Transpose, rewriter: Rewriter) -> Operation | None:
    """The transposition then moves fewer elements."""
    inner = op.input.op
    if not isinstance(inner, Broadcast) or not op.input.has_one_use:
        return None
    source, added = inner.input, inner.dimensions
    kept = [axis for axis in range(len(op.permutation)) if axis not in added]
    order = [kept.index(axis) for axis in op.permutation if axis in kept]
    with rewriter:
        sizes = [size_of(source, axis) for axis in range(len(kept))]
        empty = tensor.Empty.build([sizes[axis] for axis in order], source.type.element_type)
        return Broadcast(Transpose(source, empty, order), op.init, [op.permutation.index(axis) for axis in added])


@RULES.on(Broadcast)
def merge_broadcasts(op: Broadcast, rewriter: Rewriter) -> Operation | None:
    inner = op.input.op
    if not isinstance(inner, Broadcast):
        return None
    kept = [axis for axis in range(op.init.type.rank) if axis not in op.dimensions]
    return Broadcast(inner.input, op.init, sorted([*op.dimensions, *(kept[axis] for axis in inner.dimensions)]))
