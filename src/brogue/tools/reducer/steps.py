"""The ways to simplify a module, the boldest first.

A step yields one change for each place, in the order of the text, and changes nothing itself. The search makes the
changes that it picks from the last to the first, so inner ops and later indices go before outer and earlier ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.regions import RegionBranchLike
from brogue.interfaces.symbol_uses import as_symbol
from brogue.ir.attributes import StringAttr
from brogue.ir.construction import create_op
from brogue.ir.context import unregistered_spec
from brogue.ir.core import Block, Operation, Region
from brogue.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, SINGLE
from brogue.ir.term import Attribute
from brogue.tools.reducer import control_flow, functions
from brogue.tools.reducer.editing import drop_operands, drop_values
from brogue.tools.reducer.substitutes import REACH, Substitutes, visible_values

Changes = Iterator[Callable[[], None]]
Step = Callable[[Operation, Substitutes], Changes]


def _inner_ops(module: Operation) -> list[Operation]:
    return list(module.walk())[1:]


def _later_blocks(module: Operation) -> list[Block]:
    return [block for op in module.walk() for region in op.regions for block in region.blocks[1:]]


def _drop(ops: Sequence[Operation], substitutes: Substitutes, with_new_values: bool = False) -> None:
    for op in ops:
        if not op.is_erased:
            for result in op.results:
                if result.is_used and with_new_values:
                    result.replace_uses_with(substitutes.make(result.type, op))
                elif result.is_used:
                    result.replace_uses_with(substitutes.find(result.type, op, op.operands, op.results))
            op.erase()


def _symbols(module: Operation, substitutes: Substitutes) -> Changes:
    users = functions.users_of_symbols(module)
    for op in _inner_ops(module):
        if as_symbol(op) is not None:
            yield partial(_drop, [*users[op], op], substitutes)


def _ops(module: Operation, substitutes: Substitutes) -> Changes:
    for op in _inner_ops(module):
        if not op.spec.is_terminator and as_symbol(op) is None:
            yield partial(_drop, [op], substitutes)


def _ops_for_constants(module: Operation, substitutes: Substitutes) -> Changes:
    """A test may need a value to differ from those that are already there."""
    for op in _inner_ops(module):
        if op.operands and any(result.is_used for result in op.results) and not op.spec.is_terminator:
            yield partial(_drop, [op], substitutes, True)


def _wrappers(module: Operation, substitutes: Substitutes) -> Changes:
    for op in _inner_ops(module):
        for region in op.regions:
            if len(region) == 1 and not isinstance(op, FunctionLike):
                yield partial(control_flow.unwrap, op, region, substitutes)


def _empty(op: Operation, region: Region) -> None:
    other = Region()
    other.take_blocks(region)
    create_op(unregistered_spec("reduce.holder"), regions=[other]).erase()  # its blocks may use each other's values
    if isinstance(op, FunctionLike) and "sym_visibility" in op.spec.property_index:
        op.set_attribute("sym_visibility", StringAttr("private"))


def _regions(module: Operation, substitutes: Substitutes) -> Changes:
    for op in _inner_ops(module):
        for region in op.regions:
            if not region.is_empty:
                yield partial(_empty, op, region)


def _blocks(module: Operation, substitutes: Substitutes) -> Changes:
    for block in _later_blocks(module):
        yield partial(control_flow.drop_block, block, substitutes)


def _branches(module: Operation, substitutes: Substitutes) -> Changes:
    for block in _later_blocks(module):
        yield partial(control_flow.merge_block, block, substitutes)


def _block_contents(module: Operation, substitutes: Substitutes) -> Changes:
    for block in _later_blocks(module):
        yield partial(control_flow.hoist_block, block, substitutes)


def _signatures(module: Operation, substitutes: Substitutes) -> Changes:
    for function in module.walk(FunctionLike):
        for index in range(len(function.input_types)):
            yield partial(functions.drop_input, function, index, substitutes)
        for index in range(len(function.output_types)):
            yield partial(functions.drop_output, function, index, substitutes)


def _block_arguments(module: Operation, substitutes: Substitutes) -> Changes:
    for block in _later_blocks(module):
        for argument in block.arguments:
            yield partial(control_flow.drop_block_argument, argument, block, substitutes)


def _drop_result(op: Operation, index: int, substitutes: Substitutes) -> None:
    if isinstance(op, RegionBranchLike) and not op.is_erased:
        control_flow.drop_carried(op, op.results[index], substitutes)
    elif not op.is_erased:
        drop_values([op.results[index]], substitutes)


def _results(module: Operation, substitutes: Substitutes) -> Changes:
    for op in _inner_ops(module):
        if not op.spec.registered or any(field.arity != SINGLE for field in op.spec.results):
            for index in range(len(op.results)):
                yield partial(_drop_result, op, index, substitutes)


def _operands(module: Operation, substitutes: Substitutes) -> Changes:
    for op in _inner_ops(module):
        if not op.spec.registered or any(field.arity != SINGLE for field in op.spec.operands):
            for index in range(len(op.operands)):
                yield partial(drop_operands, op, [index])


def _use_farthest(op: Operation, index: int) -> None:
    alike = [value for value in islice(visible_values(op), REACH) if value.type is op.operand_types[index]]
    if alike:
        op.set_operand(index, alike[-1])


def _uses(module: Operation, substitutes: Substitutes) -> Changes:
    for op in _inner_ops(module):
        for index, operand in enumerate(op.operands):
            if operand.op is not None:
                yield partial(_use_farthest, op, index)


def removable_attributes(op: Operation) -> dict[str, Attribute | None]:
    """Each with what the op has when it is not stated."""
    removable: dict[str, Attribute | None] = dict.fromkeys(op.attributes)
    for entry in op.spec.properties:
        unstated = None if entry.optional else entry.default
        is_needed = entry.name in (OPERAND_SEGMENTS, RESULT_SEGMENTS) or not (
            entry.optional or entry.default is not None
        )
        if not is_needed and op.get_attribute(entry.name) is not unstated:
            removable[entry.name] = unstated
    return removable


def _attributes(module: Operation, substitutes: Substitutes) -> Changes:
    for op in module.walk():
        for name, unstated in removable_attributes(op).items():
            yield partial(op.set_attribute, name, unstated)


STEPS: dict[str, Step] = {
    "dropping functions": _symbols,
    "dropping blocks": _blocks,
    "dropping ops": _ops,
    "unwrapping regions": _wrappers,
    "merging blocks": _branches,
    "hoisting blocks": _block_contents,
    "emptying regions": _regions,
    "dropping inputs and outputs": _signatures,
    "dropping block arguments": _block_arguments,
    "dropping results": _results,
    "dropping operands": _operands,
    "making ops constant": _ops_for_constants,
    "replacing values": _uses,
    "dropping attributes": _attributes,
}
