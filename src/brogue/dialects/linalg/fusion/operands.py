"""A `linalg.generic` lets go of the operands and results that it repeats or does not need."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from brogue.dialects import tensor
from brogue.dialects.linalg import Generic
from brogue.dialects.linalg.structured import folded_sizes, loop_sources
from brogue.ir.affine import AffineMap
from brogue.ir.core import Value
from brogue.ir.types import RankedTensorType
from brogue.rewrite import Rewriter, RuleSet, is_dead, is_effect_free

RULES = RuleSet(mirror=False)


def give_ranges(maps: Sequence[AffineMap], loops: int) -> bool:
    """Whether operands with these maps tell the range of each loop."""
    return loop_sources([*maps, AffineMap(loops, 0, [])]) is not None


def without_operands(op: Generic, dropped: Collection[int], rewriter: Rewriter, keeps_attributes: bool) -> Generic:
    """A new op that takes over the payload, which must not use the dropped operands, except to yield them."""
    count, payload = len(op.inputs), op.payload
    kept = [at for at in range(len(op.operands)) if at not in dropped]
    operands, maps, end = op.operands, op.maps(), payload.terminator
    inputs, outputs = [operands[at] for at in kept if at < count], [operands[at] for at in kept if at >= count]
    new = Generic(inputs, outputs, [maps[at] for at in kept], op.iterators())
    if keeps_attributes:
        new.doc, new.library_call = op.doc, op.library_call
        for name, attribute in op.attributes.items():
            new.set_attribute(name, attribute)
    end.set_operands([end.operands[at - count] for at in kept if at >= count])
    payload.erase_arguments([payload.arguments[at] for at in sorted(dropped)])
    rewriter.insert(new).body.take_blocks(op.body)  # in this order, the driver need not visit the payload again
    for inner in filter(is_dead, payload):
        rewriter.modified(inner)  # so that it is erased before the new op is looked at
    return new


@RULES.on(Generic)
def forget_unread_destinations(op: Generic, rewriter: Rewriter) -> bool:
    changed = False
    for at in op.destination_indices():
        value = op.operands[at]
        is_plain = isinstance(value.type, RankedTensorType) and value.type.encoding is None
        if is_plain and not isinstance(value.op, tensor.Empty) and op.overwrites(at):
            empty = tensor.Empty.build(folded_sizes(value, rewriter), value.type.element_type)
            rewriter.set_operand(op, at, empty.result)
            changed = True
    return changed


def _is_needless(op: Generic, argument: Value, result: int) -> bool:
    """`result` is negative for an input."""
    if result < 0:
        return not argument.is_used
    is_passed_on = argument.has_one_use and op.payload.terminator.operands[result] is argument
    return not op.results[result].is_used and (is_passed_on or not argument.is_used)


@RULES.on(Generic)
def drop_needless_operands(op: Generic, rewriter: Rewriter) -> bool:
    operands, maps, count = op.operands, op.maps(), len(op.inputs)
    arguments, yielded = op.payload.arguments, op.payload.terminator.operands
    stand_ins: dict[int, int | None] = {}  # for each operand that goes, the one that it repeats
    first: dict[tuple[Value, AffineMap, Value | None], int] = {}
    for at in range(len(operands) if op.is_on_tensors else count):
        key = (operands[at], maps[at], None if at < count else yielded[at - count])
        rest = (map for other, map in enumerate(maps) if other != at and other not in stand_ins)
        if _is_needless(op, arguments[at], at - count) and give_ranges(list(rest), len(op.iterators())):
            stand_ins[at] = None
        elif key in first and (at < count or not arguments[at].is_used):
            stand_ins[at] = first[key]
        else:
            first[key] = at
    if not stand_ins:
        return False
    for at, twin in stand_ins.items():
        if twin is not None:
            rewriter.replace_uses(arguments[at], arguments[twin])
    results = without_operands(op, stand_ins, rewriter, keeps_attributes=True).results
    made = dict(zip([at for at in op.destination_indices() if at not in stand_ins], results, strict=False))
    for at, old in enumerate(op.results, count):
        twin = stand_ins.get(at, at)
        if twin is not None:
            rewriter.replace_uses(old, made[twin])
    rewriter.erase(op)
    return True


@RULES.on(Generic)
def drop_unused_accumulation(op: Generic, rewriter: Rewriter) -> bool:
    changed = False
    for result, argument in zip(op.results, op.payload.arguments[len(op.inputs) :], strict=False):
        step = argument.users[0] if argument.has_one_use and not result.is_used else None
        if step is None or len(step.results) != 1 or not step.result.has_one_use or not is_effect_free(step):
            continue
        if op.payload.terminator.operands[result.index] is step.result:
            rewriter.replace(step, argument)
            changed = True
    return changed
