"""`--expand-strided-metadata`: spells out what views do to an offset, sizes and strides.

A subview or a reshape becomes a `memref.reinterpret_cast` of its source's base buffer, with index arithmetic on what
`memref.extract_strided_metadata` tells of that source. An extraction in turn looks through the op before it.
The greedy driver applies both kinds of rule, so a chain of views ends as one cast of the first buffer.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from brogue.dialects import arith, memref
from brogue.dialects.affine.composing import folded_apply
from brogue.dialects.memref.layouts import has_identity_layout, strided_layout
from brogue.dialects.memref.rules.metadata import use_known_metadata
from brogue.interfaces.index_lists import Index, mix
from brogue.interfaces.views import Slice
from brogue.ir.affine_expr import constant, symbol
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.types import DYNAMIC, INDEX, MemRefType
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.greedy import apply_as_pass
from brogue.support.hints import Final

RULES: Final = RuleSet(mirror=False)
RULES.on(memref.ExtractStridedMetadata, benefit=2)(use_known_metadata)

View = memref.SubView | memref.ExpandShape | memref.CollapseShape
Metadata = tuple[Value, Slice]
"""A base buffer, with the one offset, the sizes and the strides of a view of it."""


@define_pass("expand-strided-metadata", title="ExpandStridedMetadataPass")
def expand_strided_metadata(op: Operation) -> None:
    """Rewrite subviews and reshapes as reinterpretations of their base buffer, with explicit index arithmetic."""
    apply_as_pass(op, RULES)


def _stated_or(stated: Sequence[int], values: Sequence[Index]) -> list[Index]:
    return [value if number == DYNAMIC else number for number, value in zip(stated, values, strict=True)]


def _product(factors: Sequence[Index]) -> Index:
    return folded_apply(prod(map(symbol, range(len(factors))), start=constant(1)), factors)


def _of_subview(op: memref.SubView, source: Slice) -> Slice:
    part, dropped = op.slice, op.dropped_dims()
    strides = [_product(pair) for pair in zip(part.strides, source.strides, strict=True)]
    start, operands = symbol(0), [source.offsets[0]]
    for pair in zip(part.offsets, source.strides, strict=True):
        start += symbol(len(operands)) * symbol(len(operands) + 1)
        operands += pair
    kept = [at for at in range(len(strides)) if at not in dropped]
    return Slice([folded_apply(start, operands)], [part.sizes[at] for at in kept], [strides[at] for at in kept])


def _split_dimension(
    given: list[Index], shape: list[int], size: Index, stride: Index
) -> tuple[list[Index], list[Index]]:
    """The sizes and strides of the dimensions of `shape` into which one is expanded."""
    known = prod(each for each in shape if each != DYNAMIC)
    if shape.count(DYNAMIC) > 1 or (DYNAMIC in shape and known == 0):  # only the op's operands tell the sizes
        sizes = _stated_or(shape, given)
        return sizes, [_product([*sizes[at + 1 :], stride]) for at in range(len(shape))]
    sizes = [folded_apply(symbol(0) // known, [size]) if each == DYNAMIC else each for each in shape]
    strides = []
    for at in range(len(shape)):
        inner = prod(each for each in shape[at + 1 :] if each != DYNAMIC)
        if DYNAMIC in shape[at + 1 :]:
            strides.append(folded_apply((symbol(0) * inner // known) * symbol(1), [size, stride]))
        else:
            strides.append(folded_apply(symbol(0) * inner, [stride]))
    return sizes, strides


def _of_expansion(op: memref.ExpandShape, source: Slice) -> Slice:
    shape, given = op.result.type.shape, mix(op.static_output_shape, op.output_shape)
    if not op.reassociation:
        return Slice(source.offsets, shape, shape)
    expanded = Slice(source.offsets, [], [])
    for group, size, stride in zip(op.reassociation, source.sizes, source.strides, strict=True):
        sizes, strides = _split_dimension([given[at] for at in group], [shape[at] for at in group], size, stride)
        expanded.sizes += sizes
        expanded.strides += strides
    return expanded


def _joined_stride(type: MemRefType, group: Sequence[int], source: Slice) -> Index:
    """The stride of a dimension of size 1 means nothing, so a group has that of its last other dimension."""
    others = [at for at in group if type.shape[at] != 1]
    if not others:
        return source.strides[group[0]]
    stride = source.strides[others[0]]
    for at in others[1:]:
        if type.shape[at] == DYNAMIC and not has_identity_layout(type):
            is_unit = arith.CmpI("eq", as_value(source.sizes[at], INDEX), 1)
            stride = arith.Select(is_unit, as_value(stride, INDEX), as_value(source.strides[at], INDEX)).result
        else:
            stride = source.strides[at]
    return stride


def _of_collapse(op: memref.CollapseShape, source: Slice) -> Slice:
    collapsed, type = Slice(source.offsets, [], []), op.result.type
    for group, size in zip(op.reassociation, type.shape, strict=True):
        collapsed.sizes.append(_product([source.sizes[at] for at in group]) if size == DYNAMIC else size)
        collapsed.strides.append(_joined_stride(op.src.type, group, source))
    return collapsed


def _metadata_of(view: View) -> Metadata:
    extracted, type = memref.ExtractStridedMetadata(view.operands[0]), view.operand_types[0]
    assert isinstance(type, MemRefType)
    strides, offset = strided_layout(type)
    sizes = _stated_or(type.shape, extracted.sizes)
    source = Slice(_stated_or([offset], [extracted.offset]), sizes, _stated_or(strides, extracted.strides))
    if isinstance(view, memref.SubView):
        found = _of_subview(view, source)
    elif isinstance(view, memref.ExpandShape):
        found = _of_expansion(view, source)
    else:
        found = _of_collapse(view, source)
    strides, offset = strided_layout(view.result.type)
    return extracted.base_buffer, Slice(
        _stated_or([offset], found.offsets), found.sizes, _stated_or(strides, found.strides)
    )


def _as_results(base: Value, layout: Slice) -> list[Value]:
    return [base, *(as_value(index, INDEX) for index in (*layout.offsets, *layout.sizes, *layout.strides))]


@RULES.on(memref.SubView, memref.ExpandShape, memref.CollapseShape)
def reinterpret_base(op: View, rewriter: Rewriter) -> Operation:
    with rewriter:
        base, layout = _metadata_of(op)
        return memref.ReinterpretCast(base, **layout.fields(), result_types=op.result_types)


def _of_new_buffer(op: memref.ExtractStridedMetadata, sizes: list[Index]) -> list[Value]:
    strides = [_product(sizes[at + 1 :]) for at in reversed(range(len(sizes)))][::-1]
    base = op.source
    if base.type is not op.base_buffer.type:
        base = memref.ReinterpretCast(base, **Slice([0], [], []).fields(), result_types=[op.base_buffer.type]).result
    return _as_results(base, Slice([0], sizes, strides))


def _is_strided(value: Value) -> bool:
    return isinstance(value.type, MemRefType) and value.type.strides_and_offset() is not None


@RULES.on(memref.ExtractStridedMetadata)
def extract_from_source(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> Sequence[Value] | None:
    maker, type = op.source.op, op.source.type
    with rewriter:
        match maker:
            case memref.SubView() | memref.ExpandShape() | memref.CollapseShape():
                return _as_results(*_metadata_of(maker))
            case memref.Alloc() | memref.Alloca() if has_identity_layout(type):
                return _of_new_buffer(op, mix(type.shape, maker.dynamic_sizes))
            case memref.GetGlobal() if has_identity_layout(type):
                return _of_new_buffer(op, list(type.shape))
            case memref.ReinterpretCast() if _is_strided(maker.source):
                return _as_results(memref.ExtractStridedMetadata(maker.source).base_buffer, maker.slice)
            case memref.AssumeAlignment():
                return memref.ExtractStridedMetadata(maker.memref).results
            case memref.MemorySpaceCast():
                base, *indices = memref.ExtractStridedMetadata(maker.source).results
                return [memref.MemorySpaceCast.build(base, op.base_buffer.type).result, *indices]
            case memref.ExtractStridedMetadata():
                return _as_results(op.source, Slice([0], [], []))
    return None


@RULES.on(memref.ExtractAlignedPointerAsIndex)
def take_pointer_of_source(op: memref.ExtractAlignedPointerAsIndex, rewriter: Rewriter) -> bool:
    view = op.source.op
    if not isinstance(view, memref.SubView | memref.ReinterpretCast):
        return False
    rewriter.set_operand(op, 0, view.operands[0])
    return True
