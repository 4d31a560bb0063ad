"""The stack memory of an inlined body: its allocas, and the copies of arguments that are passed by value."""

from __future__ import annotations

from brogue.analysis.symbols import SymbolTables
from brogue.dialects.llvm.constants import Constant, constant
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.llvm.global_values import AddressOf, Global
from brogue.dialects.llvm.intrinsics import intrinsic
from brogue.dialects.llvm.memory import Alloca
from brogue.dialects.llvm.types import PTR
from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.inlining import is_return
from brogue.interfaces.loops import LoopLike
from brogue.ir.attributes import DictionaryAttr, IntegerAttr, TypeAttr
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import I64
from brogue.rewrite.behaviour import constant_of
from brogue.rewrite.rewriter import Rewriter


def frame_entry(call: Operation) -> Block | None:
    """The block in which to take stack memory once for all runs of `call`; None if that block is a loop's body."""
    region = call.parent_region
    while region is not None and (owner := region.parent_op) is not None:
        if owner.spec.is_isolated or owner.has_trait("AutomaticAllocationScope") or not owner.spec.registered:
            return None if isinstance(owner, LoopLike) else region.entry
        region = region.parent_region
    return None


def fixed_count(op: Alloca) -> IntegerAttr | None:
    count = constant_of(op.size)
    return count if isinstance(count, IntegerAttr) else None


def _is_freed(alloca: Alloca, body: Region) -> bool:
    """Whether each way from an alloca to a return restores the stack to an earlier state."""
    if alloca.parent_region is not body:
        return False
    pending, seen = [alloca.next_op], set()
    while pending:
        op = pending.pop()
        if op is None or op in seen or (op.name == "llvm.intr.stackrestore" and op.operands[0].op not in seen):
            continue
        if is_return(op):
            return False
        seen.add(op)
        pending += [op.next_op, *(block.first_op for block in op.successors)]
    return True


def settle_allocas(call: Operation, body: Region, allocas: list[Alloca]) -> None:
    """Move the allocas of fixed size in the body's entry to the caller's, and free the others when the body ends."""
    home = frame_entry(call)
    counts = {op: fixed_count(op) for op in allocas if home is not None and op.parent_block is body.entry}
    moved = {op: count for op, count in counts.items() if count is not None}
    rewriter = Rewriter(call)
    returns = [block.terminator for block in body if is_return(block.terminator)]
    if any(op not in moved and (fixed_count(op) is None or not _is_freed(op, body)) for op in allocas):
        rewriter.point_at_start(body.entry)
        saved = rewriter.insert(intrinsic("stacksave")(result_types=[PTR])).result
        for end in returns:
            rewriter.point_before(end)
            rewriter.insert(intrinsic("stackrestore")(saved))
    if home is None:
        return
    first = home.first_op
    for op, count in moved.items():
        rewriter.focus(op)
        if count.value and not any(user.name.startswith("llvm.intr.lifetime.") for user in op.result.users):
            rewriter.insert(intrinsic("lifetime.start")(op.result))
            for end in returns:
                rewriter.point_before(end)
                rewriter.insert(intrinsic("lifetime.end")(op.result))
        size = home.insert(Constant(count, result_types=[op.size.type], location=op.location), first)
        op.set_operand(0, size.result)
        home.insert(op, first)


def _stated_alignment(attributes: DictionaryAttr) -> int:
    stated = attributes.entries.get("llvm.align")
    return stated.value if isinstance(stated, IntegerAttr) else 1


class ByValue:
    """A parameter that points to the callee's own copy of a value."""

    def __init__(self, index: int, type: Type, alignment: int) -> None:
        self.index = index
        self.type = type
        self.alignment = alignment

    @classmethod
    def all_of(cls, function: FunctionLike) -> list[ByValue]:
        found = []
        for index in range(len(function.input_types)):
            attributes = function.input_attributes(index)
            copied = attributes.entries.get("llvm.byval")
            if isinstance(copied, TypeAttr):
                found.append(cls(index, copied.value, _stated_alignment(attributes)))
        return found

    def try_to_align(self, argument: Value, call: Operation, layout: DataLayout, tables: SymbolTables) -> bool:
        """Whether `argument` is aligned as the callee expects. An alloca is made so, if that costs nothing."""
        source, block = argument.op, argument.parent_block
        if self.alignment <= layout.alignment(self.type):
            return True
        if isinstance(source, Alloca):
            present, natural = source.alignment or 1, layout.stack_alignment
            # To go beyond the stack's own alignment, the frame must be realigned, unless it is already.
            if present < self.alignment and not present <= natural < self.alignment:
                source.alignment = present = self.alignment
            return present >= self.alignment
        if isinstance(source, AddressOf):
            target = tables.lookup(call, source.global_name)
            return isinstance(target, Global) and (target.alignment or 1) >= self.alignment
        owner = block.parent_op if source is None and block is not None and block.is_entry else None
        return (
            isinstance(owner, FunctionLike)
            and _stated_alignment(owner.input_attributes(argument.index)) >= self.alignment
        )

    def copy(self, argument: Value, call: Operation, body: Region, layout: DataLayout) -> Alloca:
        """Copy `argument` before the body runs. The room is in the caller's entry, or else in the body's."""
        home = frame_entry(call)
        rewriter = Rewriter(call)
        rewriter.set_location(argument.location)
        rewriter.point_at_start(home or body.entry)
        alignment = max(self.alignment, layout.alignment(self.type))
        room = rewriter.insert(Alloca.build(constant(1, I64).result, self.type, argument.type, alignment=alignment))
        if home is not None:
            rewriter.point_before(call)
        size = constant(layout.size(self.type), I64).result
        rewriter.insert(intrinsic("memcpy")(room.result, argument, size, False))
        return room
