"""Making masks constant, making them in their final shape, and removing those that mask nothing."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import arith
from brogue.dialects.vector.constraints import dimensions, mask_for
from brogue.dialects.vector.elements import Extract
from brogue.dialects.vector.machine import Step, VScale
from brogue.dialects.vector.masks import ConstantMask, CreateMask, Mask
from brogue.dialects.vector.rules.extracts import is_exact
from brogue.dialects.vector.rules.facts import UNIT, Constants, splat, uniform_mask
from brogue.dialects.vector.shapes import ShapeCast, Transpose
from brogue.dialects.vector.slices import ExtractStridedSlice
from brogue.interfaces.index_lists import Index, constant_index
from brogue.ir.attributes import IntegerAttr, bool_attr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import dense_splat
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, VectorType
from brogue.rewrite import Rewriter, RuleSet, constant_of
from brogue.support.hints import Any

RULES = RuleSet(mirror=False)

# For a comparison of each lane's number with a bound: by how much the bound must pass the last lane, and the answer.
_BEYOND_LAST_LANE = {
    "ult": (1, True),
    "uge": (1, False),
    "ule": (0, True),
    "ugt": (0, False),
    "ne": (1, True),
    "eq": (1, False),
}


def _bounds_of(mask: Value) -> Sequence[Index] | None:
    match mask.op:
        case ConstantMask(numbers):
            return numbers
        case CreateMask(values):
            return values
    return None


def _mask_with(bounds: Sequence[Any], type: VectorType) -> Operation:
    """The bounds are all values, or all numbers, which may lie outside the type."""
    if isinstance(bounds[0], Value):
        return CreateMask(bounds, result_types=[type])
    clamped = [max(0, min(bound, size)) for bound, size in zip(bounds, type.shape or (1,), strict=True)]
    return ConstantMask(clamped if all(clamped) else [0] * len(clamped), result_types=[type])


@RULES.fold(ConstantMask)
def fold_uniform_mask(op: ConstantMask, constants: Constants) -> Attribute | None:
    lanes = uniform_mask(op.result)
    return None if lanes is None else dense_splat(op.result.type, bool_attr(lanes))


def _vscale_factor(value: Value) -> int | None:
    match value.op:
        case VScale():
            return 1
        case arith.MulI(Value(VScale()), factor) | arith.MulI(factor, Value(VScale())):
            return constant_index(factor)
    return None


@RULES.on(CreateMask)
def make_mask_constant(op: CreateMask, rewriter: Rewriter) -> Operation | None:
    bounds = []
    for value, (size, scalable) in zip(op.operands, dimensions(op.result.type) or [UNIT], strict=True):
        bound = constant_index(value)
        if bound is None:
            bound = _vscale_factor(value)
            if bound is None or bound < size:
                return None
        elif scalable and bound >= 0:
            return None
        bounds.append(bound)
    return _mask_with(bounds, op.result.type)


@RULES.on(Extract)
def extract_from_mask(op: Extract, rewriter: Rewriter) -> Operation | None:
    mask, type, position = op.source.op, op.result.type, op.static_position
    if not isinstance(mask, CreateMask) or not isinstance(type, VectorType) or not is_exact(op):
        return None
    axes = list(zip(position, map(constant_index, mask.operands), dimensions(op.source.type), strict=False))
    if uniform_mask(op.source) is False or any(bound is not None and index >= bound for index, bound, _ in axes):
        return arith.Constant(dense_splat(type, bool_attr(False)))
    for index, bound, (size, scalable) in axes:
        if bound is None or (index == DYNAMIC and (scalable or bound < size)):
            return None
    return _mask_with(mask.operands[len(position) :], type)


@RULES.on(ExtractStridedSlice)
def slice_mask(op: ExtractStridedSlice, rewriter: Rewriter) -> Operation | None:
    bounds = _bounds_of(op.source)
    if bounds is None:
        return None
    shifted = list(bounds)
    for axis, (bound, offset) in enumerate(zip(bounds, op.offsets, strict=False)):
        if isinstance(bound, int):
            shifted[axis] = bound - offset
        else:
            shifted[axis] = rewriter.insert(arith.SubI(bound, offset)).result
    return _mask_with(shifted, op.result.type)


@RULES.on(Transpose)
def transpose_mask(op: Transpose, rewriter: Rewriter) -> Operation | None:
    bounds, shape = _bounds_of(op.vector), dimensions(op.vector.type)
    if bounds is None or not shape or dimensions(op.result.type) != [shape[axis] for axis in op.permutation]:
        return None
    return _mask_with([bounds[axis] for axis in op.permutation], op.result.type)


@RULES.on(ShapeCast)
def trim_mask(op: ShapeCast, rewriter: Rewriter) -> Operation | None:
    """A cast that drops all trailing dimensions of size one, which are set."""
    bounds, kept = _bounds_of(op.source), dimensions(op.source.type)
    while len(kept) > 1 and kept[-1] == UNIT:
        kept.pop()
    if bounds is None or not kept or kept != dimensions(op.result.type):
        return None
    if any(constant_index(bound) != 1 for bound in bounds[len(kept) :]):
        return None
    return _mask_with(bounds[: len(kept)], op.result.type)


@RULES.on(Step)
def compare_lanes_with_far_bound(op: Step, rewriter: Rewriter) -> bool:
    type = op.result.type
    for user in () if type.is_scalable else op.result.users:
        if isinstance(user, arith.CmpI) and user.lhs is op.result and user.predicate in _BEYOND_LAST_LANE:
            bound, (margin, answer) = splat(constant_of(user.rhs), type), _BEYOND_LAST_LANE[user.predicate]
            if isinstance(bound, IntegerAttr) and bound.value >= type.shape[0] - 1 + margin:
                rewriter.point_after(user)
                lanes = dense_splat(user.result.type, bool_attr(answer))
                rewriter.replace(user, arith.Constant(lanes, location=user.location))
                return True
    return False


@RULES.fold(Mask)
def fold_empty_mask(op: Mask, constants: Constants) -> Sequence[Value] | None:
    yielded = op.body.entry.terminator
    if op.masked_op is None and op.passthru is None and op.results and yielded.operand_types == op.result_types:
        return yielded.operands
    return None


@RULES.on(Mask)
def remove_full_mask(op: Mask, rewriter: Rewriter) -> Operation | None:
    masked = op.masked_op
    if masked is None or not uniform_mask(op.mask):
        return None
    rewriter.move_before(masked, op)
    return masked


@RULES.on(Mask)
def select_passthru(op: Mask, rewriter: Rewriter) -> Operation | None:
    if op.masked_op is not None or op.passthru is None or len(op.results) != 1:
        return None
    [value], type = op.body.entry.terminator.operands, op.result.type
    if isinstance(type, VectorType) and mask_for(type) is op.mask.type and value.type is op.passthru.type is type:
        return arith.Select(op.mask, value, op.passthru)
    return None
