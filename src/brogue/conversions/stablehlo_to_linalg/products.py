"""Products and convolutions. Each is one `linalg.generic` that multiplies and adds, after any padding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.conversions.stablehlo_to_linalg.elements import number, working_type
from brogue.conversions.stablehlo_to_linalg.elementwise import converted
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import constant_operand, pad, reshape, reverse
from brogue.conversions.stablehlo_to_linalg.scalars import compute
from brogue.conversions.tensor_loops import filled, structured
from brogue.conversions.tensor_loops.loops import V
from brogue.conversions.tensor_loops.structured import Access
from brogue.dialects import stablehlo
from brogue.ir.affine_expr import AffineExpr, dim
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, FloatType, IntegerType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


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


def _product(
    op: Operation, lowering: TensorLowering, batch: Sequence[Sequence[int]], summed: Sequence[Sequence[int]]
) -> V:
    """`batch` and `summed` have the axes of the left operand, and those of the right one."""
    *factors, element = _factors(op, lowering)
    shape = op.result.type.shape
    free = iter(range(len(batch[0]), len(shape)))
    accesses: list[Access] = []
    for factor, own_batch, own_summed in zip(factors, batch, summed, strict=True):
        loops = {axis: at for at, axis in enumerate(own_batch)}
        loops |= {axis: at for at, axis in enumerate(own_summed, len(shape))}
        accesses.append((factor, [loops[axis] if axis in loops else next(free) for axis in range(factor.type.rank)]))
    zeros = filled(shape, number(0, element)), range(len(shape))
    total = add_products(len(shape) + len(summed[0]), accesses[0], accesses[1], zeros, element)
    return converted(total, element, element_of(op.result))


@lowers(RULES, stablehlo.DotGeneral)
def _dot_general(op: stablehlo.DotGeneral, lowering: TensorLowering) -> V:
    axes = op.dot_dimension_numbers
    batch = axes.lhs_batching_dimensions, axes.rhs_batching_dimensions
    return _product(op, lowering, batch, (axes.lhs_contracting_dimensions, axes.rhs_contracting_dimensions))


@lowers(RULES, stablehlo.Dot)
def _dot(op: stablehlo.Dot, lowering: TensorLowering) -> V:
    return _product(op, lowering, ([], []), ([op.lhs.type.rank - 1], [0]))


def _arranged(layout: Sequence[int], indices: Sequence[AffineExpr]) -> list[AffineExpr]:
    return [index for _, index in sorted(zip(layout, indices, strict=True), key=lambda pair: pair[0])]


def _split(shape: Sequence[int], axis: int, groups: int) -> list[int]:
    return [*shape[:axis], groups, shape[axis] // groups, *shape[axis + 1 :]]


@lowers(RULES, stablehlo.Convolution, stablehlo.DynamicConv)
def _convolution(op: stablehlo.Convolution | stablehlo.DynamicConv, lowering: TensorLowering) -> V:
    """The loops are the output's axes, with the group before the feature; then the window; then the input feature."""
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
    image = pad(image, zero, [edges.get(axis, (0, 0)) for axis in axes], [spread.get(axis, 1) for axis in axes])
    reversals = zip(kernel_layout[2:], op.window_reversal or (), strict=False)
    kernel = reverse(kernel, [axis for axis, is_reversed in reversals if is_reversed])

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
    return converted(reshape(total, shape), element, element_of(op.result))
