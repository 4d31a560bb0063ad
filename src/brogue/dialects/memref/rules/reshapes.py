"""Expanded and collapsed views."""

from __future__ import annotations

from brogue.dialects.memref import Cast, CollapseShape, ExpandShape
from brogue.dialects.memref.layouts import collapsed_type, expanded_type
from brogue.dialects.memref.rules.casts import cast_like, precise_source
from brogue.dialects.shaped_rules import output_fields, reshape_rules
from brogue.interfaces.index_lists import statics_of, with_constants
from brogue.interfaces.reshapes import collapsed_shape
from brogue.ir.core import Operation
from brogue.rewrite import Rewriter

RULES = reshape_rules(ExpandShape, CollapseShape, Cast)


@RULES.on(CollapseShape)
def collapse_before_cast(op: CollapseShape, rewriter: Rewriter) -> Operation | None:
    source = precise_source(op.src)
    type = None if source is None else collapsed_type(source.type, op.reassociation)
    if source is None or type is None or not Cast.can_cast([type], op.result_types):
        return None
    if type is op.result.type:
        op.src = source
        return op
    return cast_like(op, CollapseShape(source, op.reassociation, result_types=[type]))


@RULES.on(ExpandShape)
def expand_before_cast(op: ExpandShape, rewriter: Rewriter) -> Operation | None:
    source = precise_source(op.src)
    sizes = with_constants(op.output_sizes, 0)
    if source is None or tuple(collapsed_shape(statics_of(sizes), op.reassociation)) != source.type.shape:
        return None
    type = expanded_type(source.type, statics_of(sizes), op.reassociation)
    if type is op.result.type:
        op.src = source
        return op
    if not Cast.can_cast([type], op.result_types):
        return None
    return cast_like(op, ExpandShape(source, op.reassociation, **output_fields(sizes), result_types=[type]))
