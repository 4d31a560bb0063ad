"""Replaces one call with a copy of its callee's body."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from brogue.analysis.dominance import is_graph_region
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import NEVER_RETURNS, default_branch, is_opaque, is_return
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, Location
from brogue.ir.term import Type
from brogue.passes.strip_debuginfo import map_locations
from brogue.rewrite.rewriter import Rewriter


def inline_call(call: CallLike, callee: FunctionLike) -> list[Operation] | None:
    """Returns the ops that took the call's place; None if it cannot be inlined."""
    block, body = call.parent_block, callee.function_body
    if block is None or not _is_legal(call, callee):
        return None
    arguments = _cast(call, call.call_arguments(), body.entry.argument_types)
    returned = Block(callee.output_types)  # its arguments stand for the callee's results
    results = None if arguments is None else _cast(call, returned.arguments, call.result_types)
    if arguments is None or results is None:
        _abandon(arguments or [])
        return None
    copy = body.clone()
    ops = [op for each in copy for op in each]
    _relocate(copy, call.location)
    rewriter = Rewriter(call)
    if _is_straight(body):
        end = copy.entry.terminator
        rewriter.inline_block(copy.entry, call, arguments)
        for stand_in, value in zip(returned.arguments, end.operands, strict=True):
            stand_in.replace_uses_with(value)
        results = [end.operands[each.index] if each.op is None else each for each in results]
        end.erase()
    else:
        _splice(rewriter, call, block, copy, arguments, returned)
    rewriter.focus(call)
    rewriter.replace(call, results)
    ops = [op for op in ops if not op.is_erased]
    for op in [inner for top in ops for inner in top.walk()]:
        if (hook := op.spec.hook("on_inlined")) is not None:
            hook(op)
    return ops


def _splice(
    rewriter: Rewriter, call: Operation, block: Block, body: Region, arguments: list[Value[Any]], returned: Block
) -> None:
    """Put the blocks of `body` between the two halves of the call's block."""
    region = block.parent_region
    assert region is not None
    for each in body:
        end = each.terminator
        if is_return(end):
            hook = end.spec.hook("branch_to")
            branch = default_branch(returned, end.operands) if hook is None else hook(end, returned, end.operands)
            Rewriter(end).insert(branch)
            end.erase()
    for argument in returned.arguments:
        argument.set_location(call.location)
    rewriter.inline_block(body.entry, call, arguments)
    region.insert(returned, block.next_block)
    region.take_blocks(body, returned)
    op: Operation | None = call
    while op is not None:
        following = op.next_op
        returned.append(op)
        op = following


def _is_straight(body: Region) -> bool:
    return len(body) == 1 and is_return(body.entry.terminator)


def _is_legal(call: CallLike, callee: FunctionLike) -> bool:
    body, holder = callee.function_body, call.parent_op
    if holder is None or not holder.spec.registered or call.spec.is_terminator or callee.is_ancestor_of(call):
        return False
    accepts = holder.spec.hook("can_inline_into")
    if accepts is not None and not accepts(holder, call):
        return False
    if is_opaque(callee) or any(op.get_attribute("no_inline") is not None for op in (call, callee)):
        return False
    for block in body:
        end = block.last_op
        if end is None or not (end.successors or end.has_trait(NEVER_RETURNS) or is_return(end)):
            return False
        if is_return(end) and end.operand_types != tuple(callee.output_types):
            return False
    if not _is_straight(body) and holder.name != callee.name and not _takes_many_blocks(holder, call.parent_region):
        return False
    for op in (call, *callee.walk()):
        hook = op.spec.hook("can_inline")
        if not op.spec.registered or not (_may_move(op, callee, holder) if hook is None else hook(op, call)):
            return False
    return True


def _may_move(op: Operation, callee: Operation, holder: Operation) -> bool:
    """Whether `op` may stand in `holder`, if it would have to."""
    if op.parent_op is not callee or is_return(op):
        return True
    parents = op.spec.trait_by_name.get("HasParent")
    return parents is None or holder.name in parents.parameters


def _takes_many_blocks(holder: Operation, region: Region | None) -> bool:
    if region is None or holder.has_trait("SingleBlock") or is_graph_region(region):
        return False
    fields = holder.spec.regions
    constraint = fields[min(holder.regions.index(region), len(fields) - 1)].constraint
    return len(region) > 1 or constraint is None or constraint.accepts(Region([Block(), Block()]))


def _cast(call: CallLike, values: Sequence[Value[Any]], types: Sequence[Type]) -> list[Value[Any]] | None:
    """The values with these types, through new ops where they differ."""
    if len(values) != len(types):
        return None
    hook = call.spec.hook("cast_for_call")
    cast: list[Value[Any]] = []
    for value, type in zip(values, types, strict=True):
        if value.type is not type:
            op = None if hook is None else hook(call, value, type)
            if op is None:
                _abandon(cast)
                return None
            value = op.result
        cast.append(value)
    return cast


def _abandon(values: list[Value[Any]]) -> None:
    for value in values:
        if value.op is not None and value.parent_block is None:
            value.op.erase()


def _relocate(body: Region, caller: Location) -> None:
    @cache
    def called(location: Location) -> Location:
        frames = []
        while isinstance(location, CallSiteLoc):
            frames.append(location.callee)
            location = location.caller
        stack = caller
        for frame in [location, *reversed(frames)]:
            stack = CallSiteLoc(frame, stack)
        return stack

    if caller is not UNKNOWN_LOCATION:
        for block in body:
            for argument in block.arguments:
                argument.set_location(called(argument.location))
            for op in block:
                map_locations(op, called)
