"""Simpler ways to build a vector from its parts."""

from __future__ import annotations

from brogue.dialects.ub import POISON
from brogue.dialects.vector.constraints import POISON_INDEX, dimensions
from brogue.dialects.vector.elements import Extract, FromElements, Insert, ToElements
from brogue.dialects.vector.rules.extracts import Folded, absorb_constant_indices, is_exact
from brogue.dialects.vector.rules.facts import (
    HUGE,
    LARGE,
    UNIT,
    Constants,
    dense,
    fills_its_place,
    flatten,
    patched,
    scalar,
    splatted,
)
from brogue.dialects.vector.shapes import Broadcast, ShapeCast
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr, dense_splat
from brogue.ir.term import Attribute
from brogue.ir.types import VectorType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def _into_constant(op: Insert, constants: Constants) -> Attribute | None:
    type = op.dest.type
    whole = dense(constants[1], type)
    if whole is None or op.dynamic_position or type.is_scalable or not fills_its_place(op):
        return None
    if type.num_elements > LARGE and not op.result.has_one_use:
        return None
    element = scalar(constants[0], type.element_type)
    part = dense(constants[0], op.value_to_store.type) if element is None else dense_splat(type.clone(()), element)
    return None if part is None else patched(whole, part, op.static_position)


@RULES.fold(Insert)
def fold_insert(op: Insert, constants: Constants) -> Folded:
    if not op.static_position and op.value_to_store.type is op.dest.type:
        return op.value_to_store
    changed = absorb_constant_indices(op, op.dest.type, constants)
    earlier = op.dest.op
    if isinstance(earlier, Insert) and earlier.position == op.position:
        op.dest = earlier.dest
        return True
    return POISON if POISON_INDEX in op.static_position else _into_constant(op, constants) or changed


@RULES.on(Insert)
def insert_everything(op: Insert, rewriter: Rewriter) -> Operation | None:
    stored, type = op.value_to_store, op.dest.type
    if dimensions(stored.type) and dimensions(type) == [UNIT] * len(op.static_position) + dimensions(stored.type):
        return Broadcast(stored, result_types=[type])
    return None


@RULES.on(Insert)
def insert_into_same_splat(op: Insert, rewriter: Rewriter) -> Operation | None:
    source = splatted(op.value_to_store, op.dest)
    return None if source is None else Broadcast(source, result_types=[op.dest.type])


def _private_chain(last: Insert) -> list[Insert]:
    """The inserts that end in `last`, newest first, if all are at known places and no step is used elsewhere."""
    if any(isinstance(user, Insert) and user.dest is last.result for user in last.result.users):
        return []
    chain = [last]
    while isinstance(earlier := chain[-1].dest.op, Insert):
        if not earlier.result.has_one_use:
            return []
        chain.append(earlier)
    return chain if all(min(each.static_position, default=0) >= 0 and fills_its_place(each) for each in chain) else []


@RULES.on(Insert)
def list_inserted_elements(op: Insert, rewriter: Rewriter) -> Operation | None:
    type = op.dest.type
    if type.is_scalable or type.num_elements > HUGE:
        return None
    covered: set[int] = set()
    writes: list[tuple[int, Value]] = []
    for insert in _private_chain(op):
        start, stored = flatten(insert.static_position, type.shape), insert.value_to_store
        covered.update(range(start, start + (stored.type.num_elements if isinstance(stored.type, VectorType) else 1)))
        writes.append((start, stored))
        if len(covered) == type.num_elements:
            break
    else:
        return None
    elements: dict[int, Value] = {}
    for start, stored in reversed(writes):
        parts = rewriter.insert(ToElements(stored)).elements if isinstance(stored.type, VectorType) else [stored]
        elements.update(enumerate(parts, start))
    return FromElements([elements[number] for number in range(len(elements))], result_types=[type])


@RULES.fold(FromElements)
def fold_from_elements(op: FromElements, constants: Constants) -> Folded:
    type, origin = op.dest.type, op.elements[0].op
    if isinstance(origin, ToElements) and origin.source.type is type and origin.results == op.operands:
        return origin.source
    elements = [scalar(constant, type.element_type) for constant in constants]
    return None if None in elements else DenseElementsAttr(type, elements)


@RULES.on(FromElements)
def broadcast_equal_elements(op: FromElements, rewriter: Rewriter) -> Operation | None:
    return Broadcast(op.elements[0], result_types=[op.dest.type]) if len(set(op.elements)) == 1 else None


@RULES.on(FromElements)
def reshape_extracted_elements(op: FromElements, rewriter: Rewriter) -> Operation | None:
    """All the elements of one inner vector, in order, are that vector."""
    reads = [read for element in op.elements if isinstance(read := element.op, Extract)]
    if len(reads) != len(op.elements):
        return None
    source = reads[0].source
    shape, outer = source.type.shape, list(reads[0].static_position)
    start = flatten(outer, shape)
    for number, read in enumerate(reads, start):
        if read.source is not source or not is_exact(read) or min(read.static_position, default=0) < 0:
            return None
        if flatten(read.static_position, shape) != number:
            return None
    count = 1
    while count < len(reads) and outer and outer[-1] == 0:
        outer.pop()
        count *= shape[len(outer)]
    if count != len(reads) or any(source.type.scalable[len(outer) :]):
        return None
    [inner] = rewriter.insert_folded(Extract(source, [], outer))
    return ShapeCast(inner, result_types=[op.dest.type])
