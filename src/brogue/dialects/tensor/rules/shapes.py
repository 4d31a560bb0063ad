"""Sizes that are known without the tensor, and reshapes."""

from __future__ import annotations

from brogue.dialects import arith
from brogue.dialects.shaped_rules import (
    Constants,
    Folded,
    as_folded,
    dimension_asked,
    fold_rank,
    output_fields,
    reshape_rules,
)
from brogue.dialects.tensor import (
    Cast,
    CollapseShape,
    Dim,
    Empty,
    ExpandShape,
    Extract,
    ExtractSlice,
    FromElements,
    Generate,
    Rank,
    Reshape,
    Splat,
)
from brogue.dialects.tensor.rules.casts import cast_like, precise_source
from brogue.dialects.tensor.rules.elements import resized_splat
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import constant_index, mix, statics_of, values_of, with_constants
from brogue.interfaces.reshapes import collapsed_shape
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, INDEX, compatible_shapes
from brogue.rewrite import Rewriter, constant_of

RULES = reshape_rules(ExpandShape, CollapseShape, Cast)
RULES.fold(Rank)(fold_rank)


@RULES.fold(Dim)
def fold_dim(op: Dim, constants: Constants) -> Folded:
    type, source = op.source.type, op.source.op
    at = dimension_asked(type, constants[1])
    if at is None:
        return None
    if type.shape[at] != DYNAMIC:
        return as_folded(type.shape[at])
    if isinstance(source, Generate):
        return as_folded(mix(type.shape, source.operands)[at])
    if isinstance(source, ExtractSlice) and source.source.type.rank == type.rank:
        return as_folded(source.slice.sizes[at])
    precise = precise_source(op.source)
    if precise is not None:
        op.source = precise
    return precise is not None


@RULES.on(Dim)
def dim_of_empty(op: Dim, rewriter: Rewriter) -> Value | None:
    """Not a fold, so that passes which only fold leave it, as MLIR's do."""
    source = op.source.op
    if not isinstance(source, Empty):
        return None
    at = dimension_asked(op.source.type, constant_of(op.index))
    size = None if at is None else mix(op.source.type.shape, source.operands)[at]
    return size if isinstance(size, Value) else None


@RULES.on(Dim)
def dim_of_source(op: Dim, rewriter: Rewriter) -> Operation | Value | None:
    source = op.source.op
    if isinstance(source, Cast) and (source.source.type.rank or not source.source.type.has_rank):
        return Dim(source.source, op.index)
    if isinstance(source, DestinationStyle):
        op.source = source.destination_of(op.source)
        return op
    if isinstance(source, Reshape):
        size = Extract(source.shape, [op.index])
        return size if size.result.type is INDEX else arith.IndexCast(size.result, result_types=[INDEX])
    return None


def _is_size_of(size: Value, tensor: Value, at: int) -> bool:
    match size:
        case Value(Dim(source, index)) if source is tensor and constant_index(index) == at:
            return True
    return bool(constant_index(size) == tensor.type.shape[at])


@RULES.fold(Reshape)
def fold_reshape(op: Reshape, constants: Constants) -> Folded:
    type, inner, shape = op.result.type, op.source.op, op.shape.op
    splat = resized_splat(constants[0], type)
    if splat is not None:
        return splat
    if isinstance(inner, Reshape):
        before = inner.source.type
        if before.has_static_shape and type.has_static_shape and before.num_elements != type.num_elements:
            return None
        op.source = inner.source
        return True
    if type is not op.source.type or not type.has_rank:
        return None
    if type.rank > 1 and not (
        isinstance(shape, FromElements)
        and all(_is_size_of(size, op.source, at) for at, size in enumerate(shape.elements))
    ):
        return None
    return op.source


@RULES.on(ExpandShape)
def expand_with_constants(op: ExpandShape, rewriter: Rewriter) -> Operation | None:
    source, type = precise_source(op.src), op.result.type
    if source is None:
        return None
    sizes = op.output_sizes
    for group, size in zip(op.reassociation, source.type.shape, strict=True):
        for at in group if size != DYNAMIC else ():
            (sizes[at],) = with_constants([sizes[at]], 0)
    if len(values_of(sizes)) == len(op.output_shape):
        return None
    expanded = type.clone(statics_of(sizes))
    collapsed = op.src.type.clone(collapsed_shape(expanded.shape, op.reassociation))
    if not compatible_shapes(expanded, type) or not compatible_shapes(collapsed, op.src.type):
        return None
    cast: Value = Cast(op.src, result_types=[collapsed]).dest
    return cast_like(op, ExpandShape(cast, op.reassociation, **output_fields(sizes), result_types=[expanded]))


@RULES.on(ExpandShape, CollapseShape)
def make_in_new_shape(op: ExpandShape | CollapseShape, rewriter: Rewriter) -> Operation | None:
    source, old, new = op.src.op, op.src.type, op.result.type
    if not old.has_static_shape or not new.has_static_shape or old.num_elements != new.num_elements:
        return None
    if isinstance(source, Splat):
        return Splat(source.input, result_types=[new])
    return FromElements(source.elements, result_types=[new]) if isinstance(source, FromElements) else None


@RULES.on(CollapseShape)
def collapse_before_cast(op: CollapseShape, rewriter: Rewriter) -> Operation | None:
    source = precise_source(op.src)
    if source is None:
        return None
    type = op.result.type.clone(collapsed_shape(source.type.shape, op.reassociation))
    if type is op.result.type:
        op.src = source
        return op
    return cast_like(op, CollapseShape(source, op.reassociation, result_types=[type]))
