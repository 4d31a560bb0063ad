"""Passes that say, before bufferization, which buffer a `tensor.empty` is to get.

`--eliminate-empty-tensors` starts at each op that inserts a tensor into another, and follows that tensor back through
ops that would work in place. If it comes to a `tensor.empty`, it puts the part that will be replaced in its stead, so
that the elements are computed where they belong. An empty tensor has no particular elements, so any tensor will do.
"""

from __future__ import annotations

from brogue.analysis.dominance import Dominance
from brogue.analysis.symbols import SymbolTables
from brogue.conversions.bufferize.graph import Access
from brogue.conversions.bufferize.options import Options
from brogue.conversions.bufferize.survey import Survey
from brogue.dialects import bufferization, tensor
from brogue.dialects.tensor.slices import InsertSliceLike
from brogue.interfaces.bufferizable import Bufferizable
from brogue.interfaces.index_lists import values_of
from brogue.ir.core import Operation, Value
from brogue.ir.types import TensorType
from brogue.passes import define_pass
from brogue.rewrite import Rewriter


@define_pass("empty-tensor-to-alloc-tensor")
def empty_tensor_to_alloc_tensor(op: Operation) -> None:
    """Replace each `tensor.empty` with a `bufferization.alloc_tensor`."""
    for empty in op.walk(tensor.Empty):
        Rewriter(empty).replace(empty, bufferization.AllocTensor(empty.operands, result_types=empty.result_types))


@define_pass("eliminate-empty-tensors")
def eliminate_empty_tensors(op: Operation) -> None:
    """Compute a tensor in the place that it is inserted into, and not in a `tensor.empty`."""
    survey = Survey(op, Options(), SymbolTables(), {})
    survey.run()
    dominance = Dominance()
    for place in survey.places:
        insertion = place.op
        part = insertion.inserted_part() if isinstance(insertion, Bufferizable) else None
        if part is None or insertion.name == "linalg.copy":
            continue
        for access in _uses_of_empty(next(each for each in place.accesses if each.index == part[0])):
            _replace_empty(access.place.op, access.index, insertion, insertion.operands[part[1]], dominance)


def _uses_of_empty(start: Access) -> list[Access]:
    """The operands through which the buffer of a `tensor.empty` would come to `start`."""
    found = []
    seen = {start}
    pending = [start]
    while pending:
        access = pending.pop()
        value = access.place.op.operands[access.index]
        if value is not access.tensor.value:  # it has been replaced
            continue
        if isinstance(value.op, tensor.Empty):
            found.append(access)
        for link in access.tensor.sources:
            keeps_type = link.access.tensor.value.type is value.type or isinstance(value.op, tensor.Cast)
            if keeps_type and link.is_plainly_same() and link.access not in seen:
                seen.add(link.access)
                pending.append(link.access)
    return found


def _replace_empty(user: Operation, index: int, insertion: Operation, dest: Value, dominance: Dominance) -> None:
    empty = user.operands[index]
    needed = [dest]
    if isinstance(insertion, InsertSliceLike):
        needed += values_of(insertion.slice.offsets + insertion.slice.sizes + insertion.slice.strides)
    elif not isinstance(dest.type, TensorType) and insertion.get_attribute("restrict") is None:
        return
    for point in (empty.op, *map(_first_op_after, needed)):
        if point is None or not (point is user or dominance.op_dominates(point, user)):
            continue
        if all(dominance.value_dominates(value, point) for value in needed):
            with Rewriter(point):
                part = _replaced_part(insertion, dest)
                user.set_operand(index, part if part.type is empty.type else tensor.Cast.build(part, empty.type).result)
            return


def _first_op_after(value: Value) -> Operation | None:
    if value.op is not None:
        return value.op.next_op
    return None if value.parent_block is None else value.parent_block.first_op


def _replaced_part(insertion: Operation, dest: Value) -> Value:
    if isinstance(insertion, InsertSliceLike):
        return tensor.ExtractSlice(dest, result_types=[insertion.source.type], **insertion.slice.fields()).result
    if isinstance(dest.type, TensorType):
        return dest
    insertion.set_attribute("restrict", None)  # only one tensor may be made from the buffer
    return bufferization.ToTensor.build(dest, restrict=True, writable=True).result
