"""Reading elements from where they came from."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.ub import POISON
from brogue.dialects.vector.constraints import POISON_INDEX, Dimension, dimensions
from brogue.dialects.vector.elements import Extract, FromElements, Insert, ToElements
from brogue.dialects.vector.rules.facts import (
    UNIT,
    Constants,
    broadcast_source,
    dense,
    fills_its_place,
    flatten,
    is_poison,
    picked,
    splatted,
    unflatten,
)
from brogue.dialects.vector.shapes import Broadcast, ShapeCast, Shuffle, Transpose, broadcast_obstacle
from brogue.dialects.vector.slices import ExtractStridedSlice, InsertStridedSlice
from brogue.interfaces.index_lists import Index, statics_of, values_of
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, VectorType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)

Folded = Attribute | Value | bool | None


def absorb_constant_indices(op: Extract | Insert, type: VectorType, constants: Constants) -> bool:
    """Make numbers of the indices that are constant and in bounds; `constants` ends with those of the indices."""
    if not op.dynamic_position:
        return False
    position = op.position
    known = iter(constants[-len(op.dynamic_position) :])
    for axis, index in enumerate(position):
        constant = None if isinstance(index, int) else next(known)
        if isinstance(constant, IntegerAttr) and POISON_INDEX <= constant.value < type.shape[axis]:
            position[axis] = constant.value
    if statics_of(position) == list(op.static_position):
        return False
    op.static_position, op.dynamic_position = statics_of(position), values_of(position)
    return True


def is_exact(op: Extract) -> bool:
    """Whether the result is not a scalar that stands for a vector of one element, or the reverse."""
    return op.result.type is op.infer_types()[0]


def _inner_shape(op: Extract) -> list[Dimension]:
    return dimensions(op.source.type)[len(op.static_position) :]


def _redirect(op: Extract, source: Value, position: Sequence[Index]) -> Folded:
    """Read the same thing from another place, if it has the right type there."""
    if source.type is op.result.type and not position:
        return source
    if not isinstance(source.type, VectorType) or dimensions(source.type)[len(position) :] != _inner_shape(op):
        return None
    op.source, op.static_position, op.dynamic_position = source, statics_of(position), values_of(position)
    return True


def _from_constant(op: Extract, constant: Attribute | None) -> Attribute | None:
    elements, type = dense(constant, op.source.type), op.result.type
    if elements is None or (op.dynamic_position and not elements.is_splat):
        return None
    position = op.static_position
    if isinstance(type, VectorType):
        return picked(elements, position, [1] * len(position), type)
    return elements.element(0 if elements.is_splat else flatten(position, op.source.type.shape))


def _repeated_vector(op: Operation | None) -> Value | None:
    """The operand of a broadcast, or of a shape cast that only adds leading dimensions."""
    if isinstance(op, ShapeCast):
        before, after = dimensions(op.source.type), dimensions(op.result.type)
        return op.source if after == [UNIT] * (len(after) - len(before)) + before else None
    return op.source if isinstance(op, Broadcast) else None


def _through_broadcast(op: Extract) -> Folded:
    source = _repeated_vector(op.source.op)
    if source is None or source.type is op.result.type:
        return source
    shape = dimensions(source.type)
    added = op.source.type.rank - len(shape)
    if added > len(op.static_position):
        return None
    kept = zip(op.position[added:], shape, strict=False)
    return _redirect(op, source, [0 if dimension == UNIT else index for index, dimension in kept])


def _through_extracts(op: Extract) -> Folded:
    source, position = op.source, list(op.static_position)
    while isinstance(inner := source.op, Extract):
        if inner.dynamic_position or not is_exact(inner):
            return None
        source, position = inner.source, [*inner.static_position, *position]
    return _redirect(op, source, position)


def _through_inserts(op: Extract) -> Folded:
    """Follow the wanted part back through transposes, and through inserts that do not touch it."""
    # Each axis is fixed at an index, or is the result's axis `n`, written `~n`.
    free = [~axis for axis in range(op.source.type.rank - len(op.static_position))]
    source: Value = op.source
    axes = [*op.static_position, *free]
    while isinstance(inner := source.op, Insert | Transpose):
        if isinstance(inner, Transpose):
            source, axes = inner.vector, [axes[inner.permutation.index(axis)] for axis in range(len(axes))]
            continue
        place = list(inner.static_position)
        if POISON_INDEX in place or not fills_its_place(inner):
            return None
        if axes[: len(place)] == place:
            source, axes = inner.value_to_store, axes[len(place) :]
            break
        if all(index == other or min(index, other) < 0 for index, other in zip(axes, place, strict=False)):
            return None
        source = inner.dest
    fixed = len(axes) - len(free)
    return _redirect(op, source, axes[:fixed]) if axes[fixed:] == free else None


def _has_fixed_strides(indexed: list[Dimension]) -> bool:
    """Whether the place of an element follows from its indices alone: only the outermost size may be unknown."""
    return not any(scalable for _, scalable in [each for each in indexed if each != UNIT][1:])


def _through_shape_cast(op: Extract, cast: ShapeCast) -> Folded:
    shape = dimensions(op.source.type)[: len(op.static_position)]
    count = cast.source.type.rank - len(_inner_shape(op))
    if count < 0 or not _has_fixed_strides(shape) or not _has_fixed_strides(dimensions(cast.source.type)[:count]):
        return None
    number = flatten(op.static_position, [size for size, _ in shape])
    return _redirect(op, cast.source, unflatten(number, cast.source.type.shape[:count]))


def _through_slice_inserts(op: Extract) -> Folded:
    source, position = op.source, op.static_position
    while isinstance(insert := source.op, InsertStridedSlice):
        part = dimensions(insert.value_to_store.type)
        added = source.type.rank - len(part)
        if added > len(position):
            return None
        within = [index - offset for index, offset in zip(position, insert.offsets, strict=False)]
        if all(0 <= index < size for index, (size, _) in zip(within, [UNIT] * added + part, strict=False)):
            return _redirect(op, insert.value_to_store, within[added:])
        source = insert.dest
    return None


def _through_producer(op: Extract) -> Folded:
    """For a static position."""
    position = op.static_position
    match op.source.op:
        case Extract():
            return _through_extracts(op)
        case Insert() | Transpose():
            return _through_inserts(op)
        case Shuffle(first, second, mask) if first.type.rank == len(position) == 1:
            row, rows = mask[position[0]], first.type.shape[0]
            return _redirect(op, first, [row]) if row < rows else _redirect(op, second, [row - rows])
        case ShapeCast() as cast:
            return _through_shape_cast(op, cast)
        case ExtractStridedSlice(source, offsets):
            starts = [*offsets, *[0] * len(position)]
            return _redirect(op, source, [index + starts[axis] for axis, index in enumerate(position)])
        case InsertStridedSlice():
            return _through_slice_inserts(op)
        case FromElements(elements) if not dimensions(op.result.type):
            return elements[flatten(position, op.source.type.shape)]
    return None


@RULES.fold(Extract)
def fold_extract(op: Extract, constants: Constants) -> Folded:
    if not op.static_position and op.source.type is op.result.type:
        return op.source
    if is_poison(constants[0]):
        return constants[0]
    changed = absorb_constant_indices(op, op.source.type, constants)
    if POISON_INDEX in op.static_position:
        return POISON
    folded: Folded = _from_constant(op, constants[0]) or _through_broadcast(op)
    if folded is None and DYNAMIC not in op.static_position:
        folded = _through_producer(op)
    return changed if folded is None else folded


@RULES.on(Extract)
def extract_from_broadcast(op: Extract, rewriter: Rewriter) -> Operation | None:
    source, type = _repeated_vector(op.source.op), op.result.type
    if source is None or not isinstance(type, VectorType) or broadcast_obstacle(source.type, type):
        return None
    return Broadcast(source, result_types=[type])


@RULES.on(Extract)
def extract_all_of_shape_cast(op: Extract, rewriter: Rewriter) -> Operation | None:
    match op.source.op, op.result.type:
        case ShapeCast(source), VectorType() as type:
            if set(dimensions(op.source.type)[: len(op.static_position)]) <= {UNIT}:
                return ShapeCast(source, result_types=[type])
    return None


@RULES.on(Extract)
def extract_listed_elements(op: Extract, rewriter: Rewriter) -> Operation | None:
    match op.source.op, op.result.type:
        case FromElements(elements), VectorType() as type if min(op.static_position, default=0) >= 0:
            start = flatten(op.static_position, op.source.type.shape)
            return FromElements(elements[start : start + type.num_elements], result_types=[type])
    return None


@RULES.fold(ToElements)
def fold_to_elements(op: ToElements, constants: Constants) -> Sequence[Value] | bool | None:
    if isinstance(op.source.op, FromElements):
        return op.source.op.elements
    source = splatted(op.source)
    return None if source is None else [source] * len(op.elements)


@RULES.on(ToElements)
def elements_of_broadcast(op: ToElements, rewriter: Rewriter) -> Sequence[Value] | None:
    source = broadcast_source(op.source)
    if source is None or not isinstance(source.type, VectorType):
        return None
    elements = rewriter.insert(ToElements(source)).elements
    wide = op.source.type.shape
    narrow = (1,) * (len(wide) - source.type.rank) + source.type.shape
    numbers = [0]
    for size, repeated in zip(narrow, wide, strict=True):
        numbers = [number * size + index % size for number in numbers for index in range(repeated)]
    return [elements[number] for number in numbers]
