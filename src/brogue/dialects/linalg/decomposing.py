"""`--linalg-decompose`: writes the dialect's ops that are not structured in terms of those that are.

Softmax becomes two reductions and two elementwise ops. A pack becomes a pad, a reshape and a transposition, and an
unpack the reverse. A Winograd transform becomes one `linalg.generic` that multiplies each tile by a constant matrix
from both sides. `RULES` has the rules, for a pipeline that applies them along with others.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from brogue.dialects import arith, math, memref, tensor
from brogue.dialects.affine.composing import folded_apply
from brogue.dialects.linalg import (
    PARALLEL,
    REDUCTION,
    Copy,
    Fill,
    Generic,
    Pack,
    Softmax,
    Transpose,
    UnPack,
    WinogradFilterTransform,
    WinogradInputTransform,
    WinogradOutputTransform,
    Yield,
    size_of,
)
from brogue.dialects.linalg.packing import Relayout
from brogue.dialects.linalg.rules.shapes import cast_to
from brogue.dialects.linalg.structured import sizes_of
from brogue.dialects.linalg.winograd import FILTER, INPUT, OUTPUT, matrix_of
from brogue.interfaces.reshapes import collapsed_shape, groups_of_lengths
from brogue.ir.affine import AffineExpr, AffineMap, dim, symbol
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.types import FloatType, MemRefType, RankedTensorType
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter, RuleSet, Target, convert

RULES = RuleSet(mirror=False)


def _written(op: Operation) -> Value:
    """What holds the values that a structured op has computed."""
    return op.result if op.results else op.operands[-1]


@RULES.on(Softmax)
def decompose_softmax(op: Softmax, rewriter: Rewriter) -> list[Value]:
    element, rank, on_buffers = op.input.type.element_type, op.input.type.rank, not op.results
    if not isinstance(element, FloatType) or isinstance(op.input.type, MemRefType) != on_buffers:
        raise op.error("cannot be decomposed: it needs floats, and either tensors or memrefs")
    kept = [axis for axis in range(rank) if axis != op.dimension]
    whole, row = AffineMap.identity(rank), AffineMap.of_dims(rank, kept)
    parallel, reducing = [PARALLEL] * rank, [PARALLEL if axis in kept else REDUCTION for axis in range(rank)]
    with rewriter:
        sizes = [size_of(op.input, axis) for axis in kept]
        room = (memref.Alloc if on_buffers else tensor.Empty).build(sizes, element).result
        greatest = Generic([op.input], [_written(Fill.build(-inf, room))], [whole, row], reducing)
        with greatest as (x, so_far):
            Yield([arith.MaxNumF(x, so_far)])
        powers = Generic([op.input, _written(greatest)], [op.output], [whole, row, whole], parallel)
        with powers as (x, most, _):
            Yield([math.Exp(x - most)])
        total = Generic([_written(powers)], [_written(Fill.build(0, room))], [whole, row], reducing)
        with total as (x, so_far):
            Yield([x + so_far])
        shares = Generic([_written(total)], [_written(powers)], [row, whole], parallel)
        with shares as (divisor, x):
            Yield([x / divisor])
        if on_buffers:
            memref.Dealloc(room)
    return list(shares.results)


def in_destination(value: Value, dest: Value) -> Value:
    """`value`, copied into `dest` unless that is new, so that a loop which carries `dest` keeps one buffer for it."""
    return cast_to(value, dest.type) if isinstance(dest.op, tensor.Empty) else Copy.build(value, dest).result


def _split_axes(op: Relayout) -> list[list[int]]:
    """For each axis of the plain tensor, the axes of the packed one that it is split into."""
    rank = op.plain_and_packed()[0].rank
    split = [[op.outer_axis(axis)] for axis in range(rank)]
    for at, axis in enumerate(op.inner_dims_pos):
        split[axis].append(rank + at)
    return split


@RULES.on(Pack)
def decompose_pack(op: Pack, rewriter: Rewriter) -> Operation:
    split, source = _split_axes(op), op.source
    order, groups = [axis for axes in split for axis in axes], groups_of_lengths([len(axes) for axes in split])
    with rewriter:
        sizes = sizes_of(op.dest)
        if op.padding_value is not None:
            rest = symbol(0) * symbol(1) - symbol(2)
            high = [
                folded_apply(rest, [sizes[axes[0]], sizes[axes[1]], size_of(source, axis)]) if axes[1:] else 0
                for axis, axes in enumerate(split)
            ]
            if any(size != 0 for size in high):
                source = tensor.Pad.build(source, [0] * len(high), high, op.padding_value).result
        shape = collapsed_shape([op.dest.type.shape[axis] for axis in order], groups)
        tiles = cast_to(source, source.type.clone(shape))
        if op.inner_dims_pos:
            tiles = tensor.ExpandShape.build(tiles, groups, [sizes[axis] for axis in order]).result
        return Transpose(tiles, op.dest, [order.index(axis) for axis in range(len(order))])


@RULES.on(UnPack)
def decompose_unpack(op: UnPack, rewriter: Rewriter) -> Value:
    split = _split_axes(op)
    order, groups = [axis for axes in split for axis in axes], groups_of_lengths([len(axes) for axes in split])
    with rewriter:
        empty = tensor.Empty.build([size_of(op.source, axis) for axis in order], op.source.type.element_type)
        whole = Transpose(op.source, empty, order).result
        if op.inner_dims_pos:
            whole = tensor.CollapseShape.build(whole, groups).result
        if whole.type is not op.dest.type or not whole.type.has_static_shape:
            whole = tensor.ExtractSlice.build(whole, [0] * len(split), sizes_of(op.dest)).result
        return in_destination(whole, op.dest)


def _transform(
    op: Operation, step: str, fmr: str, sides: Sequence[int], read: Sequence[AffineExpr], written: Sequence[AffineExpr]
) -> Operation:
    """Loops 0 and 1 index the rows of the two matrices, and the last two loops their columns.

    `sides` has the height and the width of a tile. One of 1 is not transformed.
    """
    source, dest = op.operands
    element, count = source.type.element_type, max(expr.num_dims for expr in read)
    if not isinstance(element, FloatType):
        raise op.error("cannot be decomposed: its elements are not floats")
    matrices = []
    for side in sides:
        rows = [[1.0]] if side == 1 else matrix_of(fmr, step)
        type = RankedTensorType([len(rows), len(rows[0])], element)
        matrices.append(arith.Constant(DenseElementsAttr(type, [entry for row in rows for entry in row])).result)
    maps = [AffineMap.of_dims(count, [at, count - 2 + at]) for at in range(2)]
    maps += [AffineMap(count, 0, read), AffineMap(count, 0, written)]
    start = dest if step == OUTPUT else Fill.build(0, dest).result
    product = Generic([*matrices, source], [start], maps, [PARALLEL] * (count - 2) + [REDUCTION] * 2)
    with product as (left, right, x, so_far):
        Yield([so_far + left * x * right])
    return product


def _tile_steps(fmr: str, sides: Sequence[int]) -> list[int]:
    return [1 if side == 1 else len(matrix_of(fmr, OUTPUT)) for side in sides]


@RULES.on(WinogradFilterTransform)
def decompose_filter_transform(op: WinogradFilterTransform, rewriter: Rewriter) -> Operation:
    y, x, channel, feature, i, j = map(dim, range(6))
    with rewriter:
        sides = op.filter.type.shape[1:3]
        return _transform(op, FILTER, op.fmr, sides, [feature, i, j, channel], [y, x, channel, feature])


@RULES.on(WinogradInputTransform)
def decompose_input_transform(op: WinogradInputTransform, rewriter: Rewriter) -> Operation:
    y, x, row, column, batch, channel, i, j = map(dim, range(8))
    sides = op.output.type.shape[:2]
    down, across = _tile_steps(op.fmr, sides)
    with rewriter:
        read = [batch, row * down + i, column * across + j, channel]
        return _transform(op, INPUT, op.fmr, sides, read, [y, x, row, column, batch, channel])


@RULES.on(WinogradOutputTransform)
def decompose_output_transform(op: WinogradOutputTransform, rewriter: Rewriter) -> Operation:
    y, x, row, column, batch, feature, i, j = map(dim, range(8))
    sides = op.value.type.shape[:2]
    down, across = _tile_steps(op.fmr, sides)
    with rewriter:
        written = [batch, row * down + y, column * across + x, feature]
        return _transform(op, OUTPUT, op.fmr, sides, [i, j, row, column, batch, feature], written)


@define_pass("linalg-decompose")
def decompose(op: Operation) -> bool:
    """Turn softmax, pack, unpack and the Winograd transforms into structured ops."""
    winograd = WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform
    return convert(op, RULES, Target().illegal(Softmax, Pack, UnPack, *winograd))
