"""The changes to blocks and regions. Each does nothing if an earlier change has removed its subject."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from brogue.interfaces.branches import BranchLike
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.core import Block, Operation, Region, Value
from brogue.tools.reducer.editing import drop_operands, drop_values, without
from brogue.tools.reducer.substitutes import Substitutes


def is_gone(op: Operation | None) -> bool:
    return op is None or op.is_erased


def _forward(values: Sequence[Value], offered: Sequence[Value], before: Operation, substitutes: Substitutes) -> None:
    """Replace each value with the offered one at its place, counted from the end, or else another of its type."""
    for back, value in enumerate(values[::-1], 1):
        if value.is_used:
            liked = [*offered[-back:][:1], *offered]
            value.replace_uses_with(substitutes.find(value.type, before, liked, values))


def unwrap(op: Operation, region: Region, substitutes: Substitutes) -> None:
    """Put the ops of a region with one block in the place of the op that has it."""
    if op.is_erased:
        return
    block = region.entry
    _forward(block.arguments, op.operands, op, substitutes)
    last = block.last_op
    terminator = last if last is not None and last.spec.is_terminator else None
    for inner in block.ops:
        if inner is not terminator:
            inner.move_before(op)
    _forward(op.results, () if terminator is None else terminator.operands, op, substitutes)
    op.erase()


def drop_block(block: Block, substitutes: Substitutes) -> None:
    """Send the edges to a block on to its successor, to another successor of their branch, or to an exit."""
    if block.parent_region is None or is_gone(block.parent_op):
        return
    exits = (each for each in block.parent_region.blocks if each is not block and not each.successors)
    exit = list(islice(exits, 1))
    if not exit and not block.successors:  # what is left would be an endless loop that no step can undo
        return
    for branch, index in block.edges:
        if branch.parent_block is block:
            continue
        target = next((each for each in [*block.successors, *branch.successors, *exit] if each is not block), None)
        if target is None:
            raise branch.error("has nowhere else to go")
        if isinstance(branch, BranchLike):
            passed, wanted = branch.successor_operands(index), target.argument_types
            wanted = wanted[branch.produced_operand_count(index) :]
            branch.set_successor_operands(index, [substitutes.find(type, branch, passed) for type in wanted])
        branch.set_successor(index, target)
    substitutes.retire([*block.arguments, *(result for op in block for result in op.results)])
    block.erase()


def hoist_block(block: Block, substitutes: Substitutes) -> None:
    """Drop a block, but keep its ops, in the entry block."""
    region = block.parent_region
    if region is not None and not is_gone(block.parent_op):
        end = region.entry.terminator
        _forward(block.arguments, (), end, substitutes)
        for op in block.ops[:-1]:
            op.move_before(end)
        drop_block(block, substitutes)


def merge_block(block: Block, substitutes: Substitutes) -> None:
    """Put the ops of a block in the place of the only branch to it."""
    if is_gone(block.parent_op) or len(set(block.predecessors)) != 1:
        return
    branch, index = block.edges[0]
    if branch.parent_block is not block:
        passed = branch.successor_operands(index) if isinstance(branch, BranchLike) else ()
        _forward(block.arguments, passed, branch, substitutes)
        for op in block.ops:
            op.move_before(branch)
        substitutes.retire(branch.results)
        branch.erase()
        block.erase()


def drop_block_argument(argument: Value, block: Block, substitutes: Substitutes) -> None:
    for branch, index in block.edges:
        if isinstance(branch, BranchLike):
            at = argument.index - branch.produced_operand_count(index)
            branch.set_successor_operands(index, without(branch.successor_operands(index), [at]))
    drop_values([argument], substitutes)


def drop_carried(op: RegionBranchLike, start: Value, substitutes: Substitutes) -> None:
    """Remove a value that an op carries among its regions, with all the operands and values that are tied to it."""
    ties = [
        ((source or op, index), value)
        for source, target in op.region_edges()
        for index, value in zip(op.edge_indices(source, target), op.target_inputs(target), strict=False)
    ]
    values, operands = [start], set[tuple[Operation, int]]()
    for value in values:  # which grows
        operands.update(operand for operand, input in ties if input is value)
        values += dict.fromkeys(input for operand, input in ties if operand in operands and input not in values)
    for user in {user for user, _ in operands}:
        drop_operands(user, [index for each, index in operands if each is user])
    drop_values(values, substitutes)
