"""Aggressive simplification of control flow: merges blocks that do the same, and drops arguments that never vary."""

from __future__ import annotations

from typing import Any

from brogue.interfaces.branches import BranchLike, EdgeEdits
from brogue.ir.core import Block, Operation, Region, Use, Value, results_of
from brogue.rewrite.rewriter import Rewriter


def merge_identical_blocks(rewriter: Rewriter, region: Region) -> bool:
    changed = False
    while True:
        clusters: dict[object, list[Block]] = {}
        for block in region.blocks[1:]:
            shape = _shape(block)
            if shape is not None:
                clusters.setdefault(shape, []).append(block)
        if not any([_merge(rewriter, blocks) for blocks in clusters.values() if len(blocks) > 1]):  # noqa: C419
            return changed
        changed = True


def _shape(block: Block) -> tuple[object, ...] | None:
    """Equal for blocks that differ only in the values that they take from outside; None if it cannot be merged."""
    numbers = {argument: argument.index for argument in block._arguments}
    shape: list[object] = [block.argument_types, block.successors]
    for op in block.ops:
        if any(region._count for region in op._parts.regions):
            return None
        operands = tuple([numbers.get(use.value, use.value._type) for use in op._uses])
        shape.append(
            (op._spec, op._properties, op._parts.attributes, operands, op.result_types, len(op._parts.regions))
        )
        for result in results_of(op):
            numbers[result] = len(numbers)
    escapes = any(use.op._parent is not block for value in numbers for use in value.uses)
    return None if escapes else tuple(shape)


def _outside_uses(block: Block) -> list[Use]:
    return [use for op in block.ops for use in op._uses if use.value.parent_block is not block]


def _is_made_by_branch(value: Value) -> bool:
    return value._op is not None and len(value._op._parts.successors) > 0


def _merge(rewriter: Rewriter, blocks: list[Block]) -> bool:
    """Send all branches to the first block; the values in which the blocks differ become its arguments."""
    leader = blocks[0]
    uses = [_outside_uses(block) for block in blocks]
    differing: dict[tuple[Value, ...], list[Use]] = {}
    for index, use in enumerate(uses[0]):
        values = tuple([each[index].value for each in uses])
        if len(set(values)) > 1:
            differing.setdefault(values, []).append(use)
    if differing and not all(isinstance(branch, BranchLike) for block in blocks for branch, _ in block._edges):
        return False
    if any(_is_made_by_branch(value) for values in differing for value in values):
        return False
    for values, leader_uses in differing.items():
        argument = leader.add_argument(values[0]._type, values[0].location)
        for use in leader_uses:
            use.set(argument)
    edges = [block.edges for block in blocks]
    edits = EdgeEdits()
    for number, block in enumerate(blocks):
        for branch, index in edges[number]:
            if differing and isinstance(branch, BranchLike):
                edits.operands(branch, index).extend([values[number] for values in differing])
            if block is not leader:
                branch.set_successor(index, leader)
    edits.apply()
    for block in blocks[1:]:
        rewriter.erase_block(block)
    return True


def _passed(branch: Operation, index: int) -> list[Value | None]:
    """What an edge gives each argument of its successor; None where that is not known."""
    if not isinstance(branch, BranchLike):
        return [None] * len(branch._parts.successors[index]._arguments)
    produced: list[Value | None] = [None] * branch.produced_operand_count(index)
    return [*produced, *branch.successor_operands(index)]


def drop_redundant_arguments(region: Region) -> bool:
    """Replace each block argument that gets the same value from every branch."""
    redundant: dict[Block, set[Value]] = {}
    for block in region.blocks[1:]:
        edges = [_passed(branch, index) for branch, index in block._edges] if block._arguments else []
        replacements: dict[Value | None, Value | None] = {}
        for argument in block._arguments[::-1]:
            passed = {_replacement(values[argument.index], replacements) for values in edges}
            value = passed.pop() if len(passed) == 1 else None
            if value is not None and value is not argument and value._type is argument._type:
                argument.replace_uses_with(value)
                replacements[argument] = value
                redundant.setdefault(block, set()).add(argument)
    _erase_arguments(redundant)
    return len(redundant) > 0


def _replacement(value: Value | None, replacements: dict[Value | None, Value | None]) -> Any:
    while value in replacements:
        value = replacements[value]
    return value


def _erase_arguments(unused: dict[Block, set[Value]]) -> None:
    edits = EdgeEdits()
    for block, arguments in unused.items():
        for branch, index in block._edges:
            assert isinstance(branch, BranchLike)
            receivers = block._arguments[branch.produced_operand_count(index) :]
            passed = edits.operands(branch, index)
            passed[:] = [value for to, value in zip(receivers, passed, strict=True) if to not in arguments]
        block.erase_arguments(list(arguments))
    edits.apply()
