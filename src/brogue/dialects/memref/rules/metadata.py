"""Sizes, strides and offsets that are known without asking the buffer."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import arith
from brogue.dialects.memref import (
    Alloc,
    Alloca,
    Dim,
    ExtractStridedMetadata,
    Load,
    Rank,
    Reshape,
    SubView,
    View,
)
from brogue.dialects.memref.layouts import strided_layout
from brogue.dialects.memref.rules.casts import ranked_source, skip_casts
from brogue.dialects.shaped_rules import Constants, Folded, as_folded, dimension_asked, fold_rank
from brogue.interfaces.index_lists import Index, mix, with_constants
from brogue.interfaces.views import Slice
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, INDEX, MemRefType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)
RULES.fold(Rank)(fold_rank)


def known_layout(type: MemRefType, given: Slice) -> Slice:
    """The offset, sizes and strides of a view, with a number wherever its type or a valid constant has one."""

    def merge(stated: Sequence[int], indices: Sequence[Index], minimum: int) -> list[Index]:
        pairs = zip(stated, with_constants(indices, minimum), strict=True)
        return [index if number == DYNAMIC else number for number, index in pairs]

    strides, offset = strided_layout(type)
    return Slice(
        merge([offset], given.offsets, 0), merge(type.shape, given.sizes, 0), merge(strides, given.strides, DYNAMIC + 1)
    )


def extracted_layout(op: ExtractStridedMetadata) -> Slice:
    return known_layout(op.source.type, Slice([op.offset], op.sizes, op.strides))


def _sizes_given_to(op: Operation | None) -> list[Index] | None:
    match op:
        case Alloc() | Alloca():
            return mix(op.memref.type.shape, op.dynamic_sizes)
        case Operation(name="gpu.alloc"):
            return mix(op.results[0].type.shape, [size for size in op.operands if size.type is INDEX])
        case View():
            return mix(op.result.type.shape, op.sizes)
        case SubView():
            dropped = op.dropped_dims()
            return [size for at, size in enumerate(op.slice.sizes) if at not in dropped]
    return None


@RULES.fold(Dim)
def fold_dim(op: Dim, constants: Constants) -> Folded:
    type = op.source.type
    at = dimension_asked(type, constants[1])
    if at is None:
        return None
    sizes = _sizes_given_to(op.source.op) if type.shape[at] == DYNAMIC else type.shape
    return skip_casts(op, constants) if sizes is None else as_folded(sizes[at])


def _is_defined_at(index: Value, place: Operation, user: Operation) -> bool:
    """Whether `index` can be used at `place`, given that `user` uses both it and a result of `place`."""
    block = index.parent_block
    if block is place.parent_block:
        return index.op is None or index.op.is_before(place)
    region, inner = None if block is None else block.parent_region, place.parent_region
    encloses = region is not None and region is not inner and region.is_ancestor_of(inner)
    return encloses or user.parent_block is place.parent_block


@RULES.on(Dim)
def load_reshaped_size(op: Dim, rewriter: Rewriter) -> Value | None:
    reshape = op.source.op
    if not isinstance(reshape, Reshape) or not _is_defined_at(op.index, reshape, op):
        return None
    rewriter.point_after(reshape)  # the sizes may be overwritten later
    with rewriter:
        size = Load(reshape.shape, [op.index]).result
        return size if size.type is INDEX else arith.IndexCast.build(size, INDEX).result


@RULES.on(ExtractStridedMetadata)
def use_known_metadata(op: ExtractStridedMetadata, rewriter: Rewriter) -> bool:
    known = extracted_layout(op)
    changed = False
    for value, index in zip(op.results[1:], known.offsets + known.sizes + known.strides, strict=True):
        if isinstance(index, int) and value.is_used:
            rewriter.replace_uses(value, arith.constant(index, INDEX).result)
            changed = True
    source = ranked_source(op.source)
    if source is not None and source.type.strides_and_offset() is not None:
        op.source = source
        changed = True
    if changed:
        rewriter.modified(op)
    return changed
