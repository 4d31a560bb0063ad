"""Simplifies the values that flow among the regions of any `RegionBranchLike` op."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import i32_array
from brogue.ir.fields import operand_span
from brogue.ir.spec import OPERAND_SEGMENTS
from brogue.ir.term import Type
from brogue.rewrite.rewriter import Rewriter

Feed = tuple[Operation, int]  # an operand that is forwarded to an input
Feeds = dict[Value, list[Feed]]


def simplify_region_flow(op: RegionBranchLike, rewriter: Rewriter) -> bool:
    """A rule: an input that can only be one outer value becomes it, inputs that are always equal become one, and
    unused inputs go, with the operands that feed them."""
    feeds: Feeds = {}
    for source, target in op.region_edges():
        for index, value in zip(op.edge_indices(source, target), op.target_inputs(target), strict=True):
            feeds.setdefault(value, []).append((op if source is None else source, index))
    return _use_outer_values(op, feeds, rewriter) or _merge_equal(feeds, rewriter) or _drop_unused(op, feeds, rewriter)


def _fed_values(feeds: list[Feed]) -> list[Value]:
    return [source._uses[index].value for source, index in feeds]


def _only_origin(start: Value, feeds: Feeds) -> Value | None:
    """The value that reaches an input, through other inputs, if there is just one."""
    origin: Value | None = None
    pending, seen = [start], {start}
    while pending:
        for value in _fed_values(feeds[pending.pop()]):
            if value in seen:
                continue
            seen.add(value)
            if value in feeds:
                pending.append(value)
            elif origin is None:
                origin = value
            else:
                return None
    return origin


def _use_outer_values(op: Operation, feeds: Feeds, rewriter: Rewriter) -> bool:
    changed = False
    for value in feeds:
        origin = _only_origin(value, feeds) if value.is_used else None
        if origin is None or origin.type is not value.type or op.spec.is_isolated:
            continue
        home = origin.parent_block
        if home is not None and home.parent_op is not op:
            rewriter.replace_uses(value, origin)
            changed = True
    return changed


def _merge_equal(feeds: Feeds, rewriter: Rewriter) -> bool:
    changed = False
    first_by_key: dict[tuple[object, ...], Value] = {}
    for value, feed in feeds.items():
        key: list[object] = [value.op, value.parent_block, value.type]
        key += _fed_values(feed)
        first = first_by_key.setdefault(tuple(key), value)
        if first is not value and value.is_used:
            rewriter.replace_uses(value, first)
            changed = True
    return changed


def _drop_unused(op: Operation, feeds: Feeds, rewriter: Rewriter) -> bool:
    # Inputs that share an operand stay or go together.
    unused = [value for value in feeds if not value.is_used]
    while unused:
        needed = {feed for value in feeds.keys() - unused for feed in feeds[value]}
        free = [value for value in unused if needed.isdisjoint(feeds[value])]
        if len(free) == len(unused):
            break
        unused = free
    if not unused:
        return False
    dropped: dict[Operation, set[int]] = {}
    for value in unused:
        for source, index in feeds[value]:
            dropped.setdefault(source, set()).add(index)
    for source, indices in dropped.items():
        erase_operands(source, indices, rewriter)
    results = {value.index for value in unused if value.op is op}
    arguments: dict[Block, list[Value]] = {}
    for value in unused:
        block = value.parent_block
        if value.op is None and block is not None:
            arguments.setdefault(block, []).append(value)
    for owner, values in arguments.items():
        owner.erase_arguments(values)
    if results:
        erase_results(op, results, rewriter)
    return True


def erase_operands(op: Operation, indices: Collection[int], rewriter: Rewriter) -> None:
    """Remove operands from variadic fields."""
    if op.spec.operand_segments >= 0:
        spans = [operand_span(op, field) for field in op.spec.operands]
        sizes = [len([at for at in range(start, end) if at not in indices]) for start, end in spans]
        op.set_attribute(OPERAND_SEGMENTS, i32_array(sizes))
    op.set_operands([value for at, value in enumerate(op.operands) if at not in indices])
    rewriter.modified(op)


def erase_results(op: Operation, indices: Collection[int], rewriter: Rewriter) -> Operation:
    """Replace an op with one that lacks these results, which must be unused."""
    kept = [result for result in op.results if result.index not in indices]
    new = with_result_types(op, [result.type for result in kept], rewriter)
    for at, result in enumerate(kept):
        rewriter.replace_uses(result, new.results[at])
    rewriter.erase(op)
    return new


def with_result_types(op: Operation, types: Sequence[Type], rewriter: Rewriter) -> Operation:
    """Insert before `op` one that is like it but for its results, and takes its blocks. The caller replaces `op`."""
    attributes = op.properties
    attributes.update(op.attributes)
    new = create_op(op.spec, op.operands, types, attributes, [Region() for _ in op.regions], location=op.location)
    with rewriter.point_before(op):
        rewriter.insert(new)
    for index, region in enumerate(op.regions):
        rewriter.inline_region(region, new.regions[index])
    return new
