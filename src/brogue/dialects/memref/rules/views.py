"""Subviews, reinterpretations, transposes and views of bytes."""

from __future__ import annotations

from brogue.dialects.memref import Alloc, Cast, ExtractStridedMetadata, ReinterpretCast, SubView, Transpose, View
from brogue.dialects.memref.layouts import has_identity_layout, keeps_layout, strided_layout, subview_type, with_layout
from brogue.dialects.memref.rules.casts import cast_like, precise_source
from brogue.dialects.memref.rules.metadata import extracted_layout, known_layout
from brogue.dialects.shaped_rules import Constants, Folded, settled_sizes
from brogue.interfaces.index_lists import constant_index, statics_of, values_of
from brogue.interfaces.views import Slice
from brogue.ir.attributes import StridedLayoutAttr
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, MemRefType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def _keeps_static_type(op: SubView | ReinterpretCast) -> bool:
    """Whether the view is its source, as their one type leaves nothing open."""
    type = op.result.type
    if type is not op.source.type or not type.has_static_shape:
        return False
    strides, offset = strided_layout(type)
    return DYNAMIC not in (*strides, offset) or (type.layout is None and 0 in type.shape)


def _as_result_of(op: Operation, value: Value) -> Operation | Value | None:
    if value.type is op.result.type:
        return value
    return Cast(value, result_types=op.result_types) if Cast.can_cast([value.type], op.result_types) else None


@RULES.fold(SubView)
def fold_whole_subview(op: SubView, constants: Constants) -> Folded:
    inner, rank = op.source.op, op.source.type.rank
    if isinstance(inner, SubView) and op.result.type is op.source.type:
        if op.slice.is_same(Slice([0] * rank, inner.slice.sizes, [1] * rank)):
            return op.source
    return op.source if _keeps_static_type(op) else None


def _subview_like(op: SubView, source: Value[MemRefType], part: Slice) -> Operation | None:
    type = subview_type(source.type, part, op.dropped_dims())
    if not Cast.can_cast([type], op.result_types) or not keeps_layout(subview_type(source.type, part), type):
        return None
    return cast_like(op, SubView(source, **part.fields(), result_types=[type]))


@RULES.on(SubView)
def subview_with_constants(op: SubView, rewriter: Rewriter) -> Operation | None:
    part = op.slice.with_more_numbers(op.source.type.shape)
    return None if part is None else _subview_like(op, op.source, part)


@RULES.on(SubView)
def subview_before_cast(op: SubView, rewriter: Rewriter) -> Operation | None:
    source = precise_source(op.source)
    if source is None or op.slice.has_constant_values or op.slice.bounds_fault(source.type.shape):
        return None
    return _subview_like(op, source, op.slice)


@RULES.on(SubView)
def cast_for_whole_subview(op: SubView, rewriter: Rewriter) -> Operation | Value | None:
    return _as_result_of(op, op.source) if op.slice.is_all_of(op.source.type.shape) else None


@RULES.fold(ReinterpretCast)
def fold_reinterpretation(op: ReinterpretCast, constants: Constants) -> Folded:
    inner = op.source.op
    starts_alike = isinstance(inner, SubView) and all(constant_index(offset) == 0 for offset in inner.slice.offsets)
    if inner is not None and (starts_alike or isinstance(inner, ReinterpretCast | Cast)):
        op.source = inner.operands[0]
        return True
    return op.source if op.static_offsets[0] == 0 and _keeps_static_type(op) else None


@RULES.on(ReinterpretCast)
def reinterpret_before_extraction(op: ReinterpretCast, rewriter: Rewriter) -> Operation | Value | None:
    inner = op.source.op
    if not isinstance(inner, ExtractStridedMetadata):
        return None
    if known_layout(op.result.type, op.slice).is_same(extracted_layout(inner)):
        return _as_result_of(op, inner.source)
    op.set_operand(0, inner.source)
    return op


@RULES.on(ReinterpretCast)
def reinterpret_with_constants(op: ReinterpretCast, rewriter: Rewriter) -> Operation | None:
    known = known_layout(op.result.type, op.slice)
    if len(values_of(known.offsets + known.sizes + known.strides)) == len(op.operands) - 1:
        return None
    layout = StridedLayoutAttr(statics_of(known.strides), statics_of(known.offsets)[0])
    type = with_layout(op.result.type, statics_of(known.sizes), layout)
    return cast_like(op, ReinterpretCast(op.source, **known.fields(), result_types=[type]))


@RULES.fold(Transpose)
def fold_transpose(op: Transpose, constants: Constants) -> Folded:
    inner = op.in_.op
    if op.permutation.is_identity and op.in_.type is op.result.type:
        return op.in_
    if not isinstance(inner, Transpose):
        return None
    op.in_, op.permutation = inner.in_, op.permutation.compose(inner.permutation)
    return True


@RULES.fold(View)
def fold_whole_view(op: View, constants: Constants) -> Folded:
    type = op.result.type
    return (
        op.source if type is op.source.type and type.has_static_shape and constant_index(op.byte_shift) == 0 else None
    )


@RULES.on(View)
def view_with_constants(op: View, rewriter: Rewriter) -> Operation | None:
    sizes = settled_sizes(op.result.type, op.sizes)
    if sizes is None:
        return None
    type = op.result.type.clone(statics_of(sizes))
    return cast_like(op, View(op.source, op.byte_shift, values_of(sizes), result_types=[type]))


@RULES.on(View)
def view_before_cast(op: View, rewriter: Rewriter) -> Operation | None:
    match op.source:
        case Value(Cast(Value(Alloc() as bytes_))) if has_identity_layout(bytes_.memref.type):
            return View(bytes_.memref, op.byte_shift, op.sizes, result_types=op.result_types)
    return None
