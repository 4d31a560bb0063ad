"""Constants, and the ops that only move elements: reshapes, broadcasts, slices and padding."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from operator import mul
from typing import Final

from brogue.conversions.stablehlo_to_linalg.elements import convert, is_unsigned, joined, number, resize, storage_type
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, is_tensor, lowers
from brogue.conversions.tensor_loops import filled, generate, structured
from brogue.conversions.tensor_loops.loops import Index, V, read
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import arith, linalg, stablehlo, tensor
from brogue.ir.attributes import float_from_bits
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr, DenseResourceElementsAttr, dense_from_buffer
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I32, I64, INDEX, FloatType, IntegerType, bit_width
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_MOST_KNOWN: Final = 256


def known_integers(value: V) -> list[int] | None:
    """The elements of a small integer tensor of the input, if it is put together from constants."""
    op, count = value.op, prod(value.type.shape)
    if count > _MOST_KNOWN or not isinstance(element_of(value), IntegerType):
        return None
    if isinstance(op, stablehlo.Constant):
        width = bit_width(element_of(value))
        wraps = 0 if is_unsigned(element_of(value)) else 1 << (width - 1)
        return [(int(each) + wraps) % (1 << width) - wraps for each in op.value.values()]
    if isinstance(op, stablehlo.Reshape | stablehlo.BroadcastInDim | stablehlo.Concatenate):
        pieces = [known_integers(each) for each in op.operands]
        found = [each for piece in pieces for each in piece or ()]
        if None in pieces:
            return None
        if isinstance(op, stablehlo.BroadcastInDim):
            return found * count if len(found) == 1 else None
        return found if isinstance(op, stablehlo.Reshape) or op.dimension == 0 else None
    return None


def constant_operand(value: V, lowering: TensorLowering) -> list[int]:
    found = known_integers(value)
    if found is None:
        raise lowering.refuse("its sizes must be constants")
    return found


def as_index(value: V, element: Type) -> V:
    """An unsigned number that is too large for an index becomes the largest one."""
    if not is_unsigned(element):
        return arith.IndexCast.build(value, INDEX).result
    return arith.IndexCast.build(arith.MinUI(resize(value, 64, True), (1 << 63) - 1), INDEX).result


def index_of(value: V, lowering: TensorLowering) -> Index:
    """For a tensor of rank 0 of the input; a number if it is a constant."""
    known = known_integers(value)
    return known[0] if known else as_index(lowering.get(value), element_of(value))


def clamped(index: Index, most: int) -> Index:
    if isinstance(index, int):
        return min(max(index, 0), most)
    return arith.MinSI(arith.MaxSI(index, 0), most).result if most else 0


def _groups(shape: Sequence[int], ends: Sequence[int]) -> list[list[int]]:
    """The axes of `shape`, cut where the product of the sizes passes one of `ends`."""
    groups: list[list[int]] = [[] for _ in ends]
    at = 0
    for axis, total in enumerate(accumulate(shape, mul) if ends else ()):
        at += total > ends[at]
        groups[at].append(axis)
    return groups


def reshape(source: V, shape: Sequence[int]) -> V:
    """Collapses only the axes that the two shapes do not share, and then expands them."""
    old = source.type.shape
    if tuple(old) == tuple(shape):
        return source
    if 0 in shape:
        return empty(shape, element_of(source))
    ends = sorted(set(accumulate(old, mul)) & set(accumulate(shape, mul)) - {1})
    if len(ends) < len(old):
        source = tensor.CollapseShape.build(source, _groups(old, ends)).result
    return tensor.ExpandShape.build(source, _groups(shape, ends), shape).result if len(ends) < len(shape) else source


def broadcast(source: V, shape: Sequence[int], axes: Sequence[int]) -> V:
    """Each axis of `source`, which may be a scalar, becomes the one that `axes` names."""
    if isinstance(source.op, linalg.Fill):
        source = source.op.operands[0]
    if not is_tensor(source):
        return filled(shape, source) if shape else source
    sizes = source.type.shape
    kept = [axis for size, axis in zip(sizes, axes, strict=True) if size != 1]
    if prod(sizes) == prod(shape) and kept == sorted(kept):
        return reshape(source, shape)
    squeezed, result = reshape(source, [size for size in sizes if size != 1]), empty(shape, element_of(source))
    return structured(len(shape), [(squeezed, kept)], [(result, range(len(shape)))], lambda value, _: [value])[0]


def transpose(source: V, permutation: Sequence[int]) -> V:
    shape = [source.type.shape[axis] for axis in permutation]
    return broadcast(source, shape, [list(permutation).index(axis) for axis in range(len(shape))])


def reverse(source: V, axes: Sequence[int]) -> V:
    shape = source.type.shape
    if all(shape[axis] <= 1 for axis in axes):
        return source

    def mirrored(place: list[V]) -> V:
        return read(source, [shape[axis] - 1 - at if axis in axes else at for axis, at in enumerate(place)])

    return generate(shape, element_of(source), mirrored)


def cut(source: V, offsets: Sequence[Index], sizes: Sequence[int], strides: Sequence[int] | None = None) -> V:
    if tuple(sizes) == tuple(source.type.shape):
        return source
    if 0 in sizes:
        return empty(sizes, element_of(source))
    return tensor.ExtractSlice.build(source, offsets, sizes, strides).result


def paste(update: V, destination: V, offsets: Sequence[Index]) -> V:
    if update.type is destination.type:
        return update
    if 0 in update.type.shape:
        return destination
    return tensor.InsertSlice.build(update, destination, offsets, update.type.shape).result


def pad(source: V, value: V, edges: Sequence[Sequence[int]], strides: Sequence[int] | None = None) -> V:
    """`edges` has the padding before and after each axis, which may be negative. `strides` moves the elements apart."""
    shape = source.type.shape
    steps = [stride if size > 1 else 1 for size, stride in zip(shape, strides or [1] * len(shape), strict=True)]
    spread = [(size - 1) * step + 1 for size, step in zip(shape, steps, strict=True)]
    low, high = ([max(edge[side], 0) for edge in edges] for side in range(2))
    final = [max(size + sum(edge), 0) for size, edge in zip(spread, edges, strict=True)]
    if 0 in shape:
        return filled(final, value)
    if tuple(spread) != tuple(shape):
        border = filled([sum(sizes) for sizes in zip(low, spread, high, strict=True)], value)
        source = tensor.InsertSlice.build(source, border, low, shape, steps).result
    elif any(low) or any(high):
        source = tensor.Pad.build(source, low, high, value).result
    return cut(source, [max(-edge[0], 0) for edge in edges], final)


def _scalar(bits: int, element: Type) -> V:
    if isinstance(element, FloatType):
        return arith.Constant(float_from_bits(bits, element), result_types=[element]).result
    return as_value(bits, element)


@lowers(RULES, stablehlo.Constant)
def _constant(op: stablehlo.Constant, lowering: TensorLowering) -> V:
    value, type = op.value, lowering.types.convert(op.result.type)
    element = storage_type(element_of(op.result))
    if isinstance(value, DenseResourceElementsAttr):
        return arith.Constant(DenseResourceElementsAttr(type, value.resource), result_types=[type]).result
    if not isinstance(value, DenseElementsAttr):
        raise lowering.refuse("its elements must be dense")
    if not value.is_splat:
        stored = value if value.type is type else dense_from_buffer(type, value.data)
        return arith.Constant(stored, result_types=[type]).result
    found = [_scalar(bits, getattr(element, "element_type", element)) for bits in value.stored_patterns()]
    return broadcast(joined(*found) if len(found) == 2 else found[0], op.result.type.shape, [])


@lowers(RULES, stablehlo.Iota, stablehlo.DynamicIota)
def _iota(op: stablehlo.Iota | stablehlo.DynamicIota, lowering: TensorLowering) -> V:
    shape, element = op.result.type.shape, element_of(op.result)
    counter = I32 if shape[op.iota_dimension] < 1 << 31 else I64

    def count(place: list[V]) -> V:
        return convert(arith.IndexCast.build(place[op.iota_dimension], counter).result, counter, element)

    return generate(shape, storage_type(element), count)


@lowers(RULES, stablehlo.GetDimensionSize)
def _dimension_size(op: stablehlo.GetDimensionSize, lowering: TensorLowering) -> V:
    return number(op.operand.type.shape[op.dimension], I32)


@lowers(RULES, stablehlo.Reshape, stablehlo.DynamicReshape)
def _reshape(op: Operation, lowering: TensorLowering) -> V:
    source, shape = lowering.get(op.operands[0]), op.result.type.shape
    if not is_tensor(source) or isinstance(source.op, linalg.Fill):
        return broadcast(source, shape, [])
    return reshape(source, shape) if shape else read(source, [0] * source.type.rank)


@lowers(RULES, stablehlo.BroadcastInDim, stablehlo.DynamicBroadcastInDim)
def _broadcast_in_dim(op: stablehlo.BroadcastInDim | stablehlo.DynamicBroadcastInDim, lowering: TensorLowering) -> V:
    return broadcast(lowering.get(op.operand), op.result.type.shape, op.broadcast_dimensions)


@lowers(RULES, stablehlo.Broadcast)
def _broadcast(op: stablehlo.Broadcast, lowering: TensorLowering) -> V:
    shape = op.result.type.shape
    return broadcast(lowering.get(op.operand), shape, range(len(op.broadcast_sizes), len(shape)))


@lowers(RULES, stablehlo.Transpose)
def _transpose(op: stablehlo.Transpose, lowering: TensorLowering) -> V:
    return transpose(lowering.tensor(op.operand), op.permutation)


@lowers(RULES, stablehlo.Reverse)
def _reverse(op: stablehlo.Reverse, lowering: TensorLowering) -> V:
    return reverse(lowering.tensor(op.operand), op.dimensions)


@lowers(RULES, stablehlo.Concatenate)
def _concatenate(op: stablehlo.Concatenate, lowering: TensorLowering) -> V:
    pieces = [each for each in lowering.tensors(op.inputs) if 0 not in each.type.shape]
    return tensor.Concat.build(op.dimension, pieces).result if len(pieces) > 1 else pieces[0]


@lowers(RULES, stablehlo.Slice)
def _slice(op: stablehlo.Slice, lowering: TensorLowering) -> V:
    return cut(lowering.tensor(op.operand), op.start_indices, op.result.type.shape, op.strides)


def _start(indices: Sequence[V], whole: V, part: V, lowering: TensorLowering) -> list[Index]:
    """Moved so that the part lies within the whole."""
    sides = zip(indices, whole.type.shape, part.type.shape, strict=True)
    return [clamped(index_of(index, lowering), bound - size) for index, bound, size in sides]


@lowers(RULES, stablehlo.DynamicSlice)
def _dynamic_slice(op: stablehlo.DynamicSlice, lowering: TensorLowering) -> V:
    return cut(lowering.tensor(op.operand), _start(op.start_indices, op.operand, op.result, lowering), op.slice_sizes)


@lowers(RULES, stablehlo.DynamicUpdateSlice)
def _dynamic_update_slice(op: stablehlo.DynamicUpdateSlice, lowering: TensorLowering) -> V:
    start = _start(op.start_indices, op.operand, op.update, lowering)
    return paste(lowering.tensor(op.update), lowering.tensor(op.operand), start)


@lowers(RULES, stablehlo.RealDynamicSlice)
def _real_dynamic_slice(op: stablehlo.RealDynamicSlice, lowering: TensorLowering) -> V:
    shape, strides, starts = op.result.type.shape, constant_operand(op.strides, lowering), op.start_indices
    sides = zip(op.operand.type.shape, shape, strides, strict=True)
    room = [bound - (size - 1) * stride - 1 for bound, size, stride in sides]
    if min(strides, default=1) < 1 or min(room, default=0) < 0:
        raise lowering.refuse("its strides and its result do not fit the operand")
    start = [as_index(read(lowering.tensor(starts), [axis]), element_of(starts)) for axis in range(len(shape))]
    return cut(lowering.tensor(op.operand), list(map(clamped, start, room)), shape, strides)


@lowers(RULES, stablehlo.Pad, stablehlo.DynamicPad)
def _pad(op: stablehlo.Pad | stablehlo.DynamicPad, lowering: TensorLowering) -> V:
    if isinstance(op, stablehlo.Pad):
        low, high, interior = op.edge_padding_low, op.edge_padding_high, op.interior_padding
    else:
        low, high, interior = (constant_operand(each, lowering) for each in op.operands[2:])
    edges, strides = list(zip(low, high, strict=True)), [gap + 1 for gap in interior]
    padded = pad(lowering.tensor(op.operand), lowering.get(op.padding_value), edges, strides)
    if padded.type.shape != op.result.type.shape:
        raise lowering.refuse("its padding does not give the shape of its result")
    return padded
