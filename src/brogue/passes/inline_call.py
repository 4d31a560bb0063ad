"""Replaces one call with a copy of its callee's body."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from brogue.analysis.dominance import is_graph_region
from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import (
    NEVER_RETURNS,
    DialectInliner,
    default_branch,
    is_opaque,
    is_return,
    may_take_part,
)
from brogue.ir.core import Block, Operation, Region, Value, ops_in_blocks
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, Location
from brogue.ir.term import Type
from brogue.passes.strip_debuginfo import map_locations
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.stack import enclose_in_scope, stack_allocations
from brogue.rewrite.tracing import note_inlined, trails


def calls_in(region: Region) -> list[CallLike]:
    """Those outside nested functions, in the order in which MLIR inlines them: the last block first."""
    calls = []
    pending = region.blocks
    while pending:
        for op in pending.pop().ops:
            if isinstance(op, CallLike):
                calls.append(op)
            elif op.regions and not isinstance(op, FunctionLike):
                pending += [block for inner in op.regions for block in inner]
    return calls


class _Callee:
    """What holds for every call of a function, so that a call that must stay costs no walk of the body."""

    def __init__(self, function: FunctionLike) -> None:
        body = function.function_body
        ops = list(function.walk())
        specs = dict.fromkeys(op.spec for op in ops)
        self.is_straight = len(body) == 1 and body.entry.last_op is not None and is_return(body.entry.terminator)
        # Its return frees its buffers, so the copy needs a scope, which has one block. `llvm` sees to its own.
        self.needs_scope = any(op.name == "memref.alloca" for op in stack_allocations(function))
        self.can_be_inlined = (
            all(map(may_take_part, specs))
            and all(_ends_well(block, function) for block in body)
            and not is_opaque(function)
            and (self.is_straight or not self.needs_scope)
        )
        self.dialects = dict.fromkeys(spec.dialect for spec in specs)
        self.voters = [op for op in ops if op.spec.hook("can_inline") is not None]
        self.reacts = any(spec.hook("on_inlined") is not None for spec in specs)
        moved = {op.spec for block in body for op in block if not is_return(op) and op.spec.hook("can_inline") is None}
        self.parents = [
            spec.trait_by_name["HasParent"].parameters for spec in moved if "HasParent" in spec.trait_by_name
        ]


def _ends_well(block: Block, function: FunctionLike) -> bool:
    end = block.last_op
    if end is not None and is_return(end):
        return end.operand_types == tuple(function.output_types)
    return end is not None and (bool(end.successors) or end.has_trait(NEVER_RETURNS))


class CallInliner:
    def __init__(self, tables: SymbolTables, recursive: Collection[Operation]) -> None:
        self._tables = tables
        self._recursive = recursive
        self._callees: dict[Operation, _Callee] = {}
        self._inliners: dict[type[DialectInliner], DialectInliner] = {}

    def forget(self, function: Operation) -> None:
        """To be called once `function` has changed."""
        self._callees.pop(function, None)
        for inliner in self._inliners.values():
            inliner.forget(function)

    def inline(self, call: CallLike, caller: FunctionLike, callee: FunctionLike) -> list[CallLike] | None:
        """Returns the calls that the body brought along; None if it cannot be inlined."""
        if any(op.get_attribute("no_inline") is not None for op in (call, callee)):
            return None
        if callee not in self._callees:
            self._callees[callee] = _Callee(callee)
        summary = self._callees[callee]
        inliners = self._inliners_for(call, summary)
        if not _is_legal(call, callee, summary) or not all(each.allows(call, caller, callee) for each in inliners):
            return None
        arguments = _cast(call, call.call_arguments(), callee.function_body.entry.argument_types)
        returned = Block(callee.output_types)  # its arguments stand for the callee's results
        results = None if arguments is None else _cast(call, returned.arguments, call.result_types)
        if arguments is None or results is None:
            _abandon(arguments or [])
            return None
        if summary.needs_scope:
            enclose_in_scope(call, Rewriter(call))
        body = callee.function_body.clone()
        _relocate(body, call.location)
        for inliner in inliners:
            inliner.adapt(call, caller, callee, body)
        if trails:
            note_inlined(call, ops_in_blocks(body))
        calls = calls_in(body)
        ops = ops_in_blocks(body) if summary.reacts else []
        rewriter = Rewriter(call)
        if summary.is_straight:
            given = _merge(rewriter, call, body, arguments)
        else:
            given = _splice(rewriter, call, body, arguments, callee.output_types)
        for stand_in, value in zip(returned.arguments, given, strict=True):
            stand_in.replace_uses_with(value)
        results = [given[each.index] if each.op is None else each for each in results]
        rewriter.focus(call)
        rewriter.replace(call, results)
        for op in ops:
            if not op.is_erased and (hook := op.spec.hook("on_inlined")) is not None:
                hook(op)
        self._callees.pop(caller, None)
        return calls

    def _inliners_for(self, call: Operation, callee: _Callee) -> list[DialectInliner]:
        kinds = [each.inliner for each in {call.spec.dialect: None, **callee.dialects} if each and each.inliner]
        for kind in kinds:
            if kind not in self._inliners:
                self._inliners[kind] = kind(self._tables, self._recursive)
        return [self._inliners[kind] for kind in kinds]


def _merge(rewriter: Rewriter, call: Operation, body: Region, arguments: list[Value]) -> Sequence[Value]:
    """Put the only block of `body` before the call; returns the values that it gives."""
    end = body.entry.terminator
    rewriter.inline_block(body.entry, call, arguments)
    given = end.operands
    end.erase()
    return given


def _splice(
    rewriter: Rewriter, call: Operation, body: Region, arguments: list[Value], types: Sequence[Type]
) -> Sequence[Value]:
    """Put the blocks of `body` between the two halves of the call's block, the second of which takes `types`."""
    branches = [(end, end.spec.hook("branch_to")) for end in [block.terminator for block in body] if is_return(end)]
    rewriter.inline_block(body.entry, call, arguments)
    rest = _split_before(call)
    region = rest.parent_region
    assert region is not None
    region.take_blocks(body, rest)
    given = [rest.add_argument(type, call.location) for type in types]
    for end, hook in branches:
        Rewriter(end).insert(default_branch(rest, end.operands) if hook is None else hook(end, rest, end.operands))
        end.erase()
    return given


def _split_before(op: Operation) -> Block:
    """Split the block of `op`, and return the half that starts with it, which has no arguments and no edges.

    The shorter half moves, so that many calls in one block take linear time.
    """
    block = op.parent_block
    assert block is not None and block.parent_region is not None
    earlier, later = op.previous_op, op.next_op
    while earlier is not None and later is not None:
        earlier, later = earlier.previous_op, later.next_op
    if later is None or block.is_entry:
        return block.split_before(op)
    head = block.parent_region.insert(Block(), block)
    for argument in block.arguments:
        twin = head.add_argument(argument.type, argument.location)
        for use in reversed(argument.uses):  # the order of uses decides that of later rewrites
            use.set(twin)
    for argument in reversed(block.arguments):
        block.erase_argument(argument.index)
    for branch, index in reversed(block.edges):
        branch.set_successor(index, head)
    while block.first_op is not op and block.first_op is not None:
        head.append(block.first_op)
    return block


def _is_legal(call: CallLike, callee: FunctionLike, summary: _Callee) -> bool:
    holder = call.parent_op
    if holder is None or not may_take_part(holder.spec) or call.spec.is_terminator or callee.is_ancestor_of(call):
        return False
    if not (
        summary.can_be_inlined and may_take_part(call.spec) and all(holder.name in each for each in summary.parents)
    ):
        return False
    accepts = holder.spec.hook("can_inline_into")
    if accepts is not None and not accepts(holder, call):
        return False
    if not summary.is_straight and holder.name != callee.name and not _takes_many_blocks(holder, call.parent_region):
        return False
    return all(
        op.spec.hook("can_inline") is None or op.spec.hook("can_inline")(op, call) for op in (call, *summary.voters)
    )


def _takes_many_blocks(holder: Operation, region: Region | None) -> bool:
    if region is None or holder.has_trait("SingleBlock") or is_graph_region(region):
        return False
    fields = holder.spec.regions
    constraint = fields[min(holder.regions.index(region), len(fields) - 1)].constraint
    return len(region) > 1 or constraint is None or constraint.accepts(Region([Block(), Block()]))


def _cast(call: CallLike, values: Sequence[Value], types: Sequence[Type]) -> list[Value] | None:
    """The values with these types, through new ops where they differ."""
    if len(values) != len(types):
        return None
    hook = call.spec.hook("cast_for_call")
    cast: list[Value] = []
    for value, type in zip(values, types, strict=True):
        if value.type is not type:
            op = None if hook is None else hook(call, value, type)
            if op is None:
                _abandon(cast)
                return None
            value = op.result
        cast.append(value)
    return cast


def _abandon(values: list[Value]) -> None:
    for value in values:
        if value.op is not None and value.parent_block is None:
            value.op.erase()


def _called_from(caller: Location, location: Location) -> Location:
    frames = []
    while isinstance(location, CallSiteLoc):
        frames.append(location.callee)
        location = location.caller
    stack = CallSiteLoc(location, caller)
    for frame in reversed(frames):
        stack = CallSiteLoc(frame, stack)
    return stack


def _relocate(body: Region, caller: Location) -> None:
    known: dict[Location, Location] = {}

    def called(location: Location) -> Location:
        if location not in known:
            known[location] = _called_from(caller, location)
        return known[location]

    if caller is not UNKNOWN_LOCATION:
        for block in body:
            for argument in block.arguments:
                argument.set_location(called(argument.location))
            for op in block:
                map_locations(op, called)
