"""Products and convolutions. Each is one `linalg.generic` that multiplies and adds, after any padding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from math import prod
from typing import Any, Final

from brogue.conversions.complex_to_standard.reals import choose
from brogue.conversions.stablehlo_to_linalg.elements import holds, number, storage_type, working_type
from brogue.conversions.stablehlo_to_linalg.elementwise import converted
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import constant_operand, pad, reshape, reverse
from brogue.conversions.stablehlo_to_linalg.phases import SpreadAxis, in_phases
from brogue.conversions.stablehlo_to_linalg.scalars import compute
from brogue.conversions.tensor_loops import filled, generate, scan, structured
from brogue.conversions.tensor_loops.loops import V, read
from brogue.conversions.tensor_loops.structured import Access
from brogue.dialects import arith, chlo, stablehlo
from brogue.ir.affine_expr import AffineExpr, dim
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, I64, FloatType, IntegerType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_MOST_PHASES: Final = 16


def add_products(loops: int, lhs: Access, rhs: Access, total: Access, element: Type) -> V:
    def body(x: V, y: V, so_far: V) -> list[V]:
        return [compute("add", element, so_far, compute("multiply", element, x, y))]

    if 0 in lhs[0].type.shape or 0 in rhs[0].type.shape:
        return total[0]
    return structured(loops, [lhs, rhs], [total], body)[0]


def _factors(op: Operation, lowering: TensorLowering) -> tuple[V, V, Type]:
    """The two operands in the type that the sum is made in, and that type. Floats lose no digits before the end."""
    given = [element_of(each) for each in (*op.operands[:2], op.result)]
    element = working_type(given[2])
    if isinstance(element, FloatType | IntegerType) and any(isinstance(each, FloatType) for each in given):
        element = F64 if F64 in given else F32
    lhs, rhs = (converted(lowering.tensor(op.operands[at]), given[at], element) for at in range(2))
    return lhs, rhs, element


def _contracted(op: Operation, lhs: Access, rhs: Access, element: Type) -> V:
    """The first loops are the axes of the result."""
    shape = op.result.type.shape
    zeros = filled(shape, number(0, element)), range(len(shape))
    return converted(add_products(len({*lhs[1], *rhs[1]}), lhs, rhs, zeros, element), element, element_of(op.result))


def _loops(rank: int, batch: Sequence[int], summed: Sequence[int], free: Iterator[int], first_sum: int) -> list[int]:
    """The loop for each axis of an operand. The batches have the first ones."""
    known = {axis: at for at, axis in enumerate(batch)} | {axis: at for at, axis in enumerate(summed, first_sum)}
    return [known[axis] if axis in known else next(free) for axis in range(rank)]


def _product(op: Operation, axes: Any, lowering: TensorLowering) -> V:
    (lhs, rhs, element), rank = _factors(op, lowering), op.result.type.rank
    free = count(len(axes.lhs_batching_dimensions))
    left = _loops(lhs.type.rank, axes.lhs_batching_dimensions, axes.lhs_contracting_dimensions, free, rank)
    right = _loops(rhs.type.rank, axes.rhs_batching_dimensions, axes.rhs_contracting_dimensions, free, rank)
    return _contracted(op, (lhs, left), (rhs, right), element)


@lowers(RULES, stablehlo.DotGeneral)
def _dot_general(op: stablehlo.DotGeneral, lowering: TensorLowering) -> V:
    return _product(op, op.dot_dimension_numbers, lowering)


@lowers(RULES, stablehlo.Dot)
def _dot(op: stablehlo.Dot, lowering: TensorLowering) -> V:
    return _product(op, stablehlo.DotDimensionNumbers((), (), [op.lhs.type.rank - 1], [0]), lowering)


@lowers(RULES, chlo.RaggedDot)
def _ragged_dot(op: chlo.RaggedDot, lowering: TensorLowering) -> V:
    """The left operand gets a first axis for the groups, and is zero outside each group."""
    axes = op.ragged_dot_dimension_numbers
    batch, summed, ragged = axes.lhs_batching_dimensions, axes.lhs_contracting_dimensions, axes.lhs_ragged_dimensions[0]
    if ragged in batch:
        return _product(op, axes, lowering)
    (lhs, rhs, element), rank = _factors(op, lowering), op.result.type.rank
    sizes = converted(lowering.tensor(op.group_sizes), element_of(op.group_sizes), I64)
    (ends,) = scan([sizes], sizes.type.rank - 1, lambda total, size: [total[0] + size[0]])
    alike = list(summed) if ragged in summed else [at for at in range(lhs.type.rank) if at not in (*batch, *summed)]
    leading = [*batch, *alike[: alike.index(ragged)]] if sizes.type.rank > 1 else []

    def masked(indices: list[V]) -> V:
        group, *place = indices
        which = [*(place[axis] for axis in leading), group]
        at, end = arith.IndexCast.build(place[ragged], I64).result, read(ends, which)
        is_inside = holds("sge", at, end - read(sizes, which)) & holds("slt", at, end)
        return choose(is_inside, read(lhs, place), number(0, element))

    grouped = generate([sizes.type.shape[-1], *lhs.type.shape], storage_type(element), masked)
    left_summed, right_batch = [axis + 1 for axis in summed], axes.rhs_batching_dimensions
    if ragged in summed:  # the groups are the first axis of the result
        free = count(len(batch) + 1)
        left = _loops(grouped.type.rank, [0, *(axis + 1 for axis in batch)], left_summed, free, rank)
        right = _loops(rhs.type.rank, [-1, *right_batch], axes.rhs_contracting_dimensions, free, rank)
    else:
        free, right_summed = count(len(batch)), [*axes.rhs_group_dimensions, *axes.rhs_contracting_dimensions]
        left = _loops(grouped.type.rank, [axis + 1 for axis in batch], [0, *left_summed], free, rank)
        right = _loops(rhs.type.rank, right_batch, right_summed, free, rank)
    return _contracted(op, (grouped, left), (rhs, right), element)


def _arranged(layout: Sequence[int], indices: Sequence[AffineExpr]) -> list[AffineExpr]:
    return [index for _, index in sorted(zip(layout, indices, strict=True), key=lambda pair: pair[0])]


def _split(shape: Sequence[int], axis: int, groups: int) -> list[int]:
    return [*shape[:axis], groups, shape[axis] // groups, *shape[axis + 1 :]]


@lowers(RULES, stablehlo.Convolution, stablehlo.DynamicConv)
def _convolution(op: stablehlo.Convolution | stablehlo.DynamicConv, lowering: TensorLowering) -> V:
    image, kernel, element = _factors(op, lowering)
    image_layout, kernel_layout, output_layout = op.dimension_numbers.layouts
    rank, shape = len(image_layout), op.result.type.shape
    ones = [1] * (rank - 2)
    if isinstance(op, stablehlo.Convolution):
        padding = op.padding or [(0, 0)] * (rank - 2)
    else:
        flat = constant_operand(op.padding, lowering)
        padding = list(zip(flat[::2], flat[1::2], strict=True))
    edges = dict(zip(image_layout[2:], padding, strict=True))
    spread = dict(zip(image_layout[2:], op.lhs_dilation or ones, strict=True))
    axes, zero = range(rank), number(0, element)
    phased: list[SpreadAxis] = []
    steps = zip(op.window_strides or ones, op.rhs_dilation or ones, strict=True)
    for at, step in enumerate(steps if 0 not in (*shape, *image.type.shape) else (), 2):
        axis = image_layout[at]
        if step == (1, 1) and 1 < spread[axis] <= _MOST_PHASES // prod(each.spread for each in phased):
            phased.append(SpreadAxis(axis, kernel_layout[at], output_layout[at], spread.pop(axis), edges.pop(axis)[0]))
    image = pad(image, zero, [edges.get(axis, (0, 0)) for axis in axes], [spread.get(axis, 1) for axis in axes])
    reversals = zip(kernel_layout[2:], op.window_reversal or (), strict=False)
    kernel = reverse(kernel, [axis for axis, is_reversed in reversals if is_reversed])
    convolve = partial(_add_windows, op, element, zero)
    total = in_phases(convolve, image, kernel, shape, zero, phased) if phased else convolve(image, kernel, shape)
    return converted(total, element, element_of(op.result))


def _add_windows(
    op: stablehlo.Convolution | stablehlo.DynamicConv, element: Type, zero: V, image: V, kernel: V, shape: Sequence[int]
) -> V:
    """The loops are the output's axes, with the group before the feature; then the window; then the input feature."""
    image_layout, kernel_layout, output_layout = op.dimension_numbers.layouts
    rank, ones = len(shape), [1] * (len(shape) - 2)
    groups = op.feature_group_count * op.batch_group_count
    is_grouped = groups > 1
    batch, feature, *places = (dim(axis + (is_grouped and axis >= output_layout[1])) for axis in output_layout)
    *window, channel = (dim(rank + is_grouped + at) for at in range(rank - 1))
    steps = zip(places, op.window_strides or ones, window, op.rhs_dilation or ones, strict=True)
    reached = [place * stride + offset * dilation for place, stride, offset, dilation in steps]
    image_indices = _arranged(image_layout, [batch, channel, *reached])
    kernel_indices = _arranged(kernel_layout, [channel, feature, *window])
    if is_grouped:
        group, image_axis = dim(output_layout[1]), image_layout[op.feature_group_count > 1]
        image = reshape(image, _split(image.type.shape, image_axis, groups))
        kernel = reshape(kernel, _split(kernel.type.shape, kernel_layout[1], groups))
        image_indices.insert(image_axis, group)
        kernel_indices.insert(kernel_layout[1], group)
    zeros = filled(_split(shape, output_layout[1], groups) if is_grouped else shape, zero), range(rank + is_grouped)
    total = add_products(2 * rank - 1 + is_grouped, (image, image_indices), (kernel, kernel_indices), zeros, element)
    return reshape(total, shape)
