"""Extracted and inserted slices."""

from __future__ import annotations

from brogue.dialects.shaped_rules import Constants, Folded
from brogue.dialects.tensor import Cast, ExtractSlice, InsertSlice, ParallelInsertSlice
from brogue.dialects.tensor.rules.casts import cast_like, precise_source, refines
from brogue.dialects.tensor.rules.elements import resized_splat
from brogue.dialects.tensor.slices import SliceOp
from brogue.interfaces.index_lists import constant_index, statics_of
from brogue.interfaces.views import Slice, dropped_unit_dims
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, RankedTensorType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def _part_type(op: SliceOp, part: Slice) -> RankedTensorType:
    """The type of the op's part, had it these sizes."""
    dropped = op.dropped_dims()
    return op.whole_and_part()[1].clone([size for at, size in enumerate(statics_of(part.sizes)) if at not in dropped])


def _is_same_part(op: SliceOp, other: SliceOp) -> bool:
    return op.whole_and_part()[1] is other.whole_and_part()[1] and op.slice.is_same(other.slice)


@RULES.fold(ExtractSlice)
def fold_extract_slice(op: ExtractSlice, constants: Constants) -> Folded:
    type, inner = op.result.type, op.source.op
    splat = resized_splat(constants[0], type)
    if splat is not None:
        return splat
    if type is op.source.type and op.slice.is_all_of(type.shape):
        return op.source
    return inner.source if isinstance(inner, InsertSlice) and _is_same_part(op, inner) else None


@RULES.on(ExtractSlice)
def extract_with_constants(op: ExtractSlice, rewriter: Rewriter) -> Operation | None:
    part = op.slice.with_more_numbers(op.source.type.shape)
    if part is None:
        return None
    new = ExtractSlice(op.source, **part.fields(), result_types=[_part_type(op, part)])
    return new if new.result.type is op.result.type else cast_like(op, new)


@RULES.on(ExtractSlice)
def extract_slice_before_cast(op: ExtractSlice, rewriter: Rewriter) -> Operation | None:
    source = precise_source(op.source)
    if source is None or op.slice.has_constant_values or op.slice.bounds_fault(source.type.shape):
        return None
    return ExtractSlice(source, **op.slice.fields(), result_types=op.result_types)


@RULES.on(Cast)
def extract_slice_for_cast(op: Cast, rewriter: Rewriter) -> Operation | None:
    inner, type = op.source.op, op.dest.type
    if not isinstance(inner, ExtractSlice) or not refines(type, op.source.type):
        return None
    part, dropped = inner.slice, inner.dropped_dims()
    for at, size in zip([at for at in range(len(part.sizes)) if at not in dropped], type.shape, strict=True):
        if size != DYNAMIC:
            part.sizes[at] = size
    if part.bounds_fault(inner.source.type.shape):
        return None
    return ExtractSlice(inner.source, **part.fields(), result_types=[type])


@RULES.fold(InsertSlice)
def fold_insert_slice(op: InsertSlice, constants: Constants) -> Folded:
    type, source, earlier = op.result.type, op.source.op, op.dest.op
    if type is op.source.type and op.slice.is_all_of(type.shape):
        return op.source
    if isinstance(earlier, InsertSlice) and _is_same_part(op, earlier):
        op.dest = earlier.dest
        return True
    puts_back = isinstance(source, ExtractSlice) and source.source is op.dest and op.slice.is_same(source.slice)
    return op.dest if puts_back or 0 in map(constant_index, op.slice.sizes) else None


@RULES.on(InsertSlice, ParallelInsertSlice)
def insert_with_constants(op: InsertSlice | ParallelInsertSlice, rewriter: Rewriter) -> Operation | None:
    part = op.slice.with_more_numbers(op.dest.type.shape)
    if part is None:
        return None
    source: Value = op.source
    if _part_type(op, part) is not source.type:
        # Nothing but insertions may stand in the terminator of a parallel loop.
        with rewriter.point_before(op if isinstance(op, InsertSlice) else op.parent_op or op):
            source = rewriter.insert(Cast(source, result_types=[_part_type(op, part)])).dest
    return type(op)(source, op.dest, **part.fields())


@RULES.on(InsertSlice, ParallelInsertSlice)
def insert_before_cast(op: InsertSlice | ParallelInsertSlice, rewriter: Rewriter) -> Operation | None:
    source, dest = precise_source(op.source) or op.source, precise_source(op.dest) or op.dest
    if (source is op.source and dest is op.dest) or op.slice.has_constant_values:
        return None
    part, dropped = op.slice, op.dropped_dims()
    for at, size in zip([at for at in range(len(part.sizes)) if at not in dropped], source.type.shape, strict=True):
        if size == DYNAMIC:
            break  # MLIR takes only the leading sizes from the type
        part.sizes[at] = size
    if dropped_unit_dims(statics_of(part.sizes), source.type.shape) is None or part.bounds_fault(dest.type.shape):
        return None
    new = type(op)(source, dest, **part.fields())
    return new if new.result_types == op.result_types else cast_like(op, new)
