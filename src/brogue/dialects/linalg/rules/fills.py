"""A tensor that holds one value everywhere still does once it is copied, reshaped, padded, packed or joined."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import tensor
from brogue.dialects.linalg import Copy, Fill, Pack, Transpose, size_of
from brogue.dialects.linalg.rules.shapes import cast_to
from brogue.dialects.linalg.structured import element_of
from brogue.dialects.tensor.creation import yielded
from brogue.interfaces.index_lists import Index
from brogue.interfaces.views import Slice
from brogue.ir.affine import AffineExpr, dim, symbol
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


def _computed(expr: AffineExpr, operands: Sequence[Index]) -> Index:
    from brogue.dialects.affine.composing import folded_apply  # slow to import, and only needed for a pad

    return folded_apply(expr, operands)


def _filler(value: Value) -> Value | None:
    """The value that a tensor was filled with."""
    return value.op.inputs[0] if isinstance(value.op, Fill) else None


def _before_fill(value: Value) -> Value:
    return value.op.outputs[0] if isinstance(value.op, Fill) else value


def _is_same(first: Value, second: Value | None) -> bool:
    if second is None:
        return False
    return first is second or (constant_of(first) is not None and constant_of(first) is constant_of(second))


@RULES.on(tensor.Extract)
def extract_filler(op: tensor.Extract, rewriter: Rewriter) -> Value | None:
    return _filler(op.tensor)


@RULES.on(Copy, Transpose)
def fill_instead_of_moving(op: Copy | Transpose, rewriter: Rewriter) -> Operation | None:
    filler = _filler(op.ins[0])
    return Fill([filler], op.outs) if filler is not None and filler.type is element_of(op.outs[0].type) else None


@RULES.on(Copy)
def skip_overwritten_fill(op: Copy, rewriter: Rewriter) -> Operation | None:
    if _filler(op.outputs[0]) is None:
        return None
    op.outputs = [_before_fill(op.outputs[0])]
    return op


@RULES.on(Pack)
def fill_instead_of_packing(op: Pack, rewriter: Rewriter) -> Operation | None:
    filler = _filler(op.source)
    if filler is None or filler.type is not op.dest.type.element_type or not op.dest.has_one_use:
        return None
    return Fill([filler], [op.dest]) if op.padding_value is None or _is_same(filler, op.padding_value) else None


@RULES.on(tensor.ExpandShape, tensor.CollapseShape, tensor.Concat)
def fill_after_reshaping(op: Operation, rewriter: Rewriter) -> Operation | None:
    tensors = op.operands if isinstance(op, tensor.Concat) else op.operands[:1]
    filler = _filler(tensors[0])
    if filler is None or not all(_is_same(filler, _filler(value)) for value in tensors):
        return None
    operands = [_before_fill(value) for value in op.operands]
    return Fill([filler], [rewriter.insert(create_op(op.spec, operands, op.result_types, op.properties))])


@RULES.on(tensor.Pad)
def fill_instead_of_padding(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
    filler, type = _filler(op.source), op.result.type
    if filler is None or filler is not yielded(op.body):
        return None
    with rewriter:
        sizes: list[Index] = list(type.shape)
        for axis, (low, high) in enumerate(zip(op.low_sizes, op.high_sizes, strict=True)):
            if sizes[axis] == DYNAMIC:
                sizes[axis] = _computed(dim(0) + dim(1) + dim(2), [size_of(op.source, axis), low, high])
        return cast_to(Fill([filler], [tensor.Empty.build(sizes, type.element_type)]).result, type)


def _span(part: Slice, axis: int) -> range | None:
    offset, size, stride = part.offsets[axis], part.sizes[axis], part.strides[axis]
    if isinstance(offset, int) and isinstance(size, int) and isinstance(stride, int) and stride > 0:
        return range(offset, offset + (size - 1) * stride + 1)
    return None


def _are_apart(first: Slice, second: Slice) -> bool:
    spans = [(_span(first, axis), _span(second, axis)) for axis in range(len(first.sizes))]
    return any(a is not None and b is not None and (a.stop <= b.start or b.stop <= a.start) for a, b in spans)


@RULES.on(tensor.InsertSlice)
def insert_without_padding(op: tensor.InsertSlice, rewriter: Rewriter) -> Operation | None:
    """A border need not be written where the destination has its value already."""
    pad, part = op.source.op, op.slice
    if not isinstance(pad, tensor.Pad) or op.source.type.rank != op.dest.type.rank:
        return None
    under: Value = op.dest
    while isinstance(under.op, tensor.InsertSlice) and _are_apart(under.op.slice, part):
        under = under.op.dest
    strides = [stride for stride in part.strides if isinstance(stride, int)]
    if _filler(under) is not yielded(pad.body) or len(strides) != len(part.strides):
        return None
    with rewriter:
        shifts = zip(pad.low_sizes, strides, part.offsets, strict=True)
        offsets = [_computed(symbol(0) * stride + symbol(1), [low, offset]) for low, stride, offset in shifts]
        sizes = [size_of(pad.source, axis) for axis in range(len(offsets))]
        return tensor.InsertSlice.build(pad.source, op.dest, offsets, sizes, strides)
