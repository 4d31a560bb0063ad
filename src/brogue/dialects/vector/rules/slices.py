"""Slices of constants, of broadcasts and of other slices."""

from __future__ import annotations

from brogue.dialects import arith
from brogue.dialects.vector.elements import Extract
from brogue.dialects.vector.rules.extracts import Folded
from brogue.dialects.vector.rules.facts import LARGE, Constants, broadcast_source, dense, patched, picked, splatted
from brogue.dialects.vector.shapes import Broadcast, ShapeCast
from brogue.dialects.vector.slices import ExtractStridedSlice, InsertStridedSlice
from brogue.ir.core import Operation, Value
from brogue.ir.types import VectorType
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


def _look_through_inserts(op: ExtractStridedSlice) -> bool:
    """Read from the inserted vector that holds the whole slice, if later inserts miss the slice."""
    source, sizes = op.source, op.result.type.shape
    offsets = [*op.offsets, *[0] * (len(sizes) - len(op.offsets))]
    while isinstance(insert := source.op, InsertStridedSlice) and insert.value_to_store.type.rank == len(sizes):
        starts = [offset - origin for offset, origin in zip(offsets, insert.offsets, strict=True)]
        spans = list(zip(starts, sizes, insert.value_to_store.type.shape, strict=True))
        if all(0 <= start <= room - size for start, size, room in spans):
            op.source, op.offsets = insert.value_to_store, starts[: len(op.offsets)]
            return True
        if all(-size < start < room for start, size, room in spans):
            break
        source = insert.dest
    return False


@RULES.fold(ExtractStridedSlice)
def fold_extract_slice(op: ExtractStridedSlice, constants: Constants) -> Folded:
    if op.source.type is op.result.type:
        return op.source
    elements = dense(constants[0], op.source.type)
    return _look_through_inserts(op) if elements is None else picked(elements, op.offsets, op.sizes, op.result.type)


@RULES.on(ExtractStridedSlice)
def slice_before_broadcast(op: ExtractStridedSlice, rewriter: Rewriter) -> Operation | None:
    source, type = broadcast_source(op.source), op.result.type
    if source is None:
        return None
    if isinstance(source.type, VectorType):
        added = type.rank - source.type.rank
        shape = [min(old, new) for old, new in zip(source.type.shape, type.shape[added:], strict=True)]
        if tuple(shape) != source.type.shape:
            starts = [0 if old == 1 else at for old, at in zip(source.type.shape, op.offsets[added:], strict=False)]
            cut = ExtractStridedSlice(
                source, starts, shape[: len(starts)], op.strides[added:], result_types=[source.type.clone(shape)]
            )
            source = cut.result
    return Broadcast(source, result_types=[type])


@RULES.on(ExtractStridedSlice)
def extract_contiguous_slice(op: ExtractStridedSlice, rewriter: Rewriter) -> Operation | None:
    """A slice that is one whole inner vector is an `extract`, which goes on through sizes of one."""
    type, sizes = op.source.type, op.sizes
    depth = max((axis + 1 for axis, size in enumerate(sizes) if size != type.shape[axis]), default=0)
    if type.is_scalable or not 0 < depth < type.rank or set(sizes[:depth]) != {1}:
        return None
    while depth < len(sizes) - 1 and sizes[depth] == 1:
        depth += 1
    inner: Value = Extract(op.source, [], op.offsets[:depth]).result
    return ShapeCast(inner, result_types=op.result_types)


@RULES.fold(InsertStridedSlice)
def fold_insert_slice(op: InsertStridedSlice, constants: Constants) -> Folded:
    return op.value_to_store if op.value_to_store.type is op.dest.type else None


@RULES.on(InsertStridedSlice)
def insert_what_is_there(op: InsertStridedSlice, rewriter: Rewriter) -> Value | None:
    match op.value_to_store.op:
        case ExtractStridedSlice(source, offsets) if source is op.dest and offsets == op.offsets:
            return op.dest
    return None if splatted(op.value_to_store, op.dest) is None else op.dest


@RULES.on(InsertStridedSlice)
def insert_constant_slice(op: InsertStridedSlice, rewriter: Rewriter) -> Operation | None:
    whole, part = (dense(constant_of(value), value.type) for value in (op.dest, op.value_to_store))
    if whole is None or part is None or op.dest.type.is_scalable:
        return None
    if whole.num_elements > LARGE and not op.dest.has_one_use:
        return None
    merged = patched(whole, part, op.offsets)
    return None if merged is None else arith.Constant(merged)
