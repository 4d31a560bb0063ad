"""Aggressive simplification of control flow: merges blocks that do the same, and drops arguments that never vary."""

from __future__ import annotations

from typing import Any

from brogue.interfaces.branches import BranchLike
from brogue.ir.core import Block, Operation, Region, Use, Value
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
        if any(region._count for region in op._regions):
            return None
        operands = tuple([numbers.get(use.value, use.value._type) for use in op._uses])
        shape.append((op._spec, op._properties, op._attributes, operands, op.result_types, len(op._regions)))
        for result in op._results:
            numbers[result] = len(numbers)
    escapes = any(use.op._parent is not block for value in numbers for use in value.uses)
    return None if escapes else tuple(shape)


def _outside_uses(block: Block) -> list[Use]:
    return [use for op in block.ops for use in op._uses if use.value.parent_block is not block]


def _is_made_by_branch(value: Value[Any]) -> bool:
    return value._op is not None and len(value._op._successors) > 0


def _merge(rewriter: Rewriter, blocks: list[Block]) -> bool:
    """Send all branches to the first block; the values in which the blocks differ become its arguments."""
    leader = blocks[0]
    uses = [_outside_uses(block) for block in blocks]
    differing: dict[tuple[Value[Any], ...], list[Use]] = {}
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
    for number, block in enumerate(blocks):
        for branch, index in edges[number]:
            if differing:
                _pass_more(branch, index, [values[number] for values in differing])
            if block is not leader:
                branch.set_successor(index, leader)
    for block in blocks[1:]:
        rewriter.erase_block(block)
    return True


def _pass_more(branch: Any, index: int, values: list[Value[Any]]) -> None:
    branch.set_successor_operands(index, [*branch.successor_operands(index), *values])


def _passed(branch: Operation, index: int, argument: Value[Any]) -> Value[Any] | None:
    if not isinstance(branch, BranchLike):
        return None
    at = argument.index - branch.produced_operand_count(index)
    return None if at < 0 else branch.successor_operands(index)[at]


def drop_redundant_arguments(region: Region) -> bool:
    """Replace each block argument that gets the same value from every branch."""
    changed = False
    for block in region.blocks[1:]:
        for argument in block._arguments[::-1]:
            passed = {_passed(branch, index, argument) for branch, index in block._edges}
            value = passed.pop() if len(passed) == 1 else None
            if value is None or value is argument or value._type is not argument._type:
                continue
            argument.replace_uses_with(value)
            for branch, index in block.edges:
                _pass_fewer(branch, index, argument.index)
            block.erase_argument(argument.index)
            changed = True
    return changed


def _pass_fewer(branch: Any, index: int, argument: int) -> None:
    values = list(branch.successor_operands(index))
    del values[argument - branch.produced_operand_count(index)]
    branch.set_successor_operands(index, values)
