"""Merging and removing broadcasts, casts, transposes and shuffles."""

from __future__ import annotations

from itertools import accumulate, groupby
from math import prod

from brogue.dialects.ub import POISON
from brogue.dialects.vector.constraints import POISON_INDEX, dimensions
from brogue.dialects.vector.elements import FromElements
from brogue.dialects.vector.rules.extracts import Folded
from brogue.dialects.vector.rules.facts import UNIT, Constants, broadcast_source, dense, is_poison, splat, splatted
from brogue.dialects.vector.shapes import (
    BitCast,
    Broadcast,
    Interleave,
    ShapeCast,
    Shuffle,
    Transpose,
    broadcast_obstacle,
)
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr, dense_from_bits, dense_splat
from brogue.ir.term import Attribute, Type
from brogue.ir.types import F16, F32, IntegerType, VectorType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def _uniform(constant: Attribute | None, source: Type, target: VectorType) -> Attribute | None:
    """Poison or a splat stays so, however its elements are moved."""
    if is_poison(constant):
        return POISON
    element = splat(constant, source) or constant
    if isinstance(element, IntegerAttr | FloatAttr) and element.type is target.element_type:
        return dense_splat(target, element)
    return None


@RULES.fold(Broadcast)
def fold_broadcast(op: Broadcast, constants: Constants) -> Folded:
    source, type = op.source, op.vector.type
    if source.type is type:
        return source
    if isinstance(cast := source.op, ShapeCast) and not broadcast_obstacle(cast.source.type, type):
        inner_first = zip(dimensions(cast.source.type)[::-1], dimensions(source.type)[::-1], strict=False)
        if all(before == after for before, after in inner_first):
            op.source = cast.source
            return True
    return _uniform(constants[0], source.type, type)


@RULES.on(Broadcast)
def merge_broadcasts(op: Broadcast, rewriter: Rewriter) -> Operation | None:
    inner = op.source.op
    return Broadcast(inner.source, result_types=op.result_types) if isinstance(inner, Broadcast) else None


def _keeps_order(op: Transpose) -> bool:
    """Whether only dimensions of size one move, so that no element does."""
    shape = dimensions(op.vector.type)
    moved = [axis for axis in op.permutation if shape[axis] != UNIT]
    return moved == sorted(moved)


@RULES.fold(ShapeCast)
def fold_shape_cast(op: ShapeCast, constants: Constants) -> Folded:
    type = op.result.type
    if op.source.type is type:
        return op.source
    match inner := op.source.op:
        case ShapeCast(source) | Transpose(source) if isinstance(inner, ShapeCast) or _keeps_order(inner):
            op.source = source
            return True
        case Broadcast(repeated) if repeated.type is type:
            return repeated
    elements = dense(constants[0], op.source.type)
    return _uniform(constants[0], op.source.type, type) if elements is None else elements.reshape(type)


def _repetition(source: Type, target: VectorType) -> list[tuple[bool, int, int]]:
    """The order in which a broadcast visits its operand: runs of dimensions that repeat it or step through it."""
    given = dimensions(source)
    padded = [UNIT] * (target.rank - len(given)) + given
    axes = [(old == UNIT, new) for old, new in zip(padded, dimensions(target), strict=True) if new != UNIT]
    runs = [(repeats, [new for _, new in run]) for repeats, run in groupby(axes, key=lambda axis: axis[0])]
    return [(repeats, prod(size for size, _ in run), sum(scalable for _, scalable in run)) for repeats, run in runs]


@RULES.on(ShapeCast)
def reshape_broadcast(op: ShapeCast, rewriter: Rewriter) -> Operation | None:
    source, type = broadcast_source(op.source), op.result.type
    if source is None:
        return None
    repetition = _repetition(source.type, op.source.type)
    if isinstance(source.type, VectorType) and not any(repeats for repeats, _, _ in repetition):
        return ShapeCast(source, result_types=[type])
    if not broadcast_obstacle(source.type, type) and _repetition(source.type, type) == repetition:
        return Broadcast(source, result_types=[type])
    return None


@RULES.fold(BitCast)
def fold_bitcast(op: BitCast, constants: Constants) -> Folded:
    source, type = op.source, op.result.type
    if source.type is type:
        return source
    if isinstance(inner := source.op, BitCast):
        if inner.source.type is type:
            return inner.source
        op.source = inner.source
        return True
    element, wide = splat(constants[0], source.type), type.element_type
    if isinstance(element, FloatAttr) and element.type is F16 and wide is F32:
        return dense_from_bits(type, [element.bits << 16 | element.bits])
    if isinstance(element, IntegerAttr) and isinstance(element.type, IntegerType) and isinstance(wide, IntegerType):
        width = element.type.width
        if 0 < width < wide.width and wide.width % width == 0:
            return dense_from_bits(type, [element.unsigned * ((1 << wide.width) - 1) // ((1 << width) - 1)])
    return None


@RULES.fold(Transpose)
def fold_transpose(op: Transpose, constants: Constants) -> Folded:
    is_identity = op.vector.type is op.result.type and _keeps_order(op)
    return _uniform(constants[0], op.vector.type, op.result.type) or (op.vector if is_identity else None)


@RULES.on(Transpose)
def transpose_shape_cast(op: Transpose, rewriter: Rewriter) -> Operation | None:
    inner = op.vector.op
    if (
        isinstance(inner, ShapeCast)
        and _keeps_order(op)
        and sum(op.result.type.scalable) == sum(op.vector.type.scalable)
    ):
        return ShapeCast(inner.source, result_types=op.result_types)
    return None


@RULES.on(Transpose)
def merge_transposes(op: Transpose, rewriter: Rewriter) -> Operation | None:
    match op.vector.op:
        case Transpose(source, first):
            return Transpose(source, [first[axis] for axis in op.permutation], result_types=op.result_types)
    return None


@RULES.on(Transpose)
def transpose_listed_elements(op: Transpose, rewriter: Rewriter) -> Operation | None:
    if not isinstance(inner := op.vector.op, FromElements) or op.result.type.is_scalable:
        return None
    shape, elements, numbers = op.vector.type.shape, inner.elements, [0]
    for axis in op.permutation:
        stride = prod(shape[axis + 1 :])
        numbers = [number + index * stride for number in numbers for index in range(shape[axis])]
    return FromElements([elements[number] for number in numbers], result_types=op.result_types)


@RULES.on(Transpose)
def transpose_broadcast(op: Transpose, rewriter: Rewriter) -> Operation | None:
    """Repeated dimensions may change places, if they pass no dimension of the operand."""
    if not isinstance(inner := op.vector.op, Broadcast) or broadcast_obstacle(inner.source.type, op.result.type):
        return None
    given = dimensions(inner.source.type)
    is_given = [False] * (op.result.type.rank - len(given)) + [dimension != UNIT for dimension in given]
    groups = list(zip(accumulate(map(int, is_given)), is_given, strict=True))
    if groups != [groups[axis] for axis in op.permutation]:
        return None
    return Broadcast(inner.source, result_types=op.result_types)


def _shuffled_constants(op: Shuffle, constants: Constants) -> Attribute | None:
    """Any value will do for a poison lane; it gets the first that is known."""
    first, second = dense(constants[0], op.v1.type), dense(constants[1], op.v2.type)
    if (first is None and not is_poison(constants[0])) or (second is None and not is_poison(constants[1])):
        return None
    known = first or second
    if known is None:
        return POISON
    if op.v1.type.rank != 1:
        return None
    rows, elements = op.v1.type.shape[0], []
    for row in op.mask:
        origin, index = (first, row) if row < rows else (second, row - rows)
        elements.append(known.element(0) if origin is None or row == POISON_INDEX else origin.element(index))
    return DenseElementsAttr(op.vector.type, elements)


@RULES.fold(Shuffle)
def fold_shuffle(op: Shuffle, constants: Constants) -> Folded:
    if not op.v1.type.shape:
        return None
    for start, operand in ((0, op.v1), (op.v1.type.shape[0], op.v2)):
        if operand.type is op.vector.type and list(op.mask) == list(range(start, start + len(op.mask))):
            return operand
    return _shuffled_constants(op, constants)


@RULES.on(Shuffle)
def shuffle_same_splat(op: Shuffle, rewriter: Rewriter) -> Operation | None:
    source = splatted(op.v1, op.v2)
    return None if source is None else Broadcast(source, result_types=op.result_types)


@RULES.on(Shuffle)
def shuffle_in_turn(op: Shuffle, rewriter: Rewriter) -> Operation | None:
    type, half = op.v1.type, len(op.mask) // 2
    if type is not op.v2.type or type.rank > 1 or type.num_elements != half:
        return None
    in_turn = [row for index in range(half) for row in (index, half + index)]
    return Interleave(op.v1, op.v2) if list(op.mask) == in_turn else None


@RULES.on(Shuffle)
def shuffle_one_element(op: Shuffle, rewriter: Rewriter) -> Operation | None:
    if op.v1.type.shape or len(op.mask) != 1:
        return None
    return Broadcast(op.v1 if op.mask[0] == 0 else op.v2, result_types=op.result_types)
