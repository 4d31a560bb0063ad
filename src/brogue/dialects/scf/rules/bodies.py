"""Steps that several rules take on the body of an op."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, RankedTensorType
from brogue.rewrite import Rewriter
from brogue.rewrite.stack import enclose_in_scope, stack_allocations

Values = Sequence[Value]


def inline_body(block: Block, anchor: Operation, rewriter: Rewriter, arguments: Values = ()) -> Values:
    """Move a block's ops before `anchor`, without its terminator; returns that terminator's operands."""
    last = block.terminator
    rewriter.inline_block(block, anchor, arguments)
    values = last.operands
    rewriter.erase(last)
    return values


def replace_with_body(op: Operation, block: Block, rewriter: Rewriter, arguments: Values = ()) -> bool:
    last = block.terminator
    rewriter.inline_block(block, op, arguments)
    rewriter.replace(op, last.operands)
    rewriter.erase(last)
    return True


def keep_stack_scope(loop: Operation, rewriter: Rewriter) -> None:
    """Before a loop gives way to its body: what the body allocates must still be freed when it ends."""
    if stack_allocations(loop):
        enclose_in_scope(loop, rewriter)


def replace_uses_inside(region: Region, old: Value, new: Value, rewriter: Rewriter) -> None:
    rewriter.replace_uses(old, new, lambda use: region.is_ancestor_of(use.op.parent_region))


def vague_cast(value: Value) -> Operation | None:
    """The `tensor.cast` that gives a value, if all it does is forget sizes."""
    cast = value.op
    if cast is None or cast.name != "tensor.cast":
        return None
    source, target = cast.operands[0].type, value.type
    if not isinstance(source, RankedTensorType) or not isinstance(target, RankedTensorType) or source is target:
        return None
    if source.rank != target.rank or source.encoding is not target.encoding:
        return None
    return cast if all(b in (a, DYNAMIC) for a, b in zip(source.shape, target.shape, strict=True)) else None


def recast(cast: Operation, value: Value, type: Type, rewriter: Rewriter) -> Value:
    """Insert another op of the kind of `cast`."""
    return rewriter.insert(create_op(cast.spec, [value], [type])).result


def sharpen_argument(cast: Operation, block: Block, argument: Value, rewriter: Rewriter) -> None:
    """Give an argument the type of the source of `cast`, and cast it back for its users."""
    uses, vague = set(argument.uses), argument.type
    argument.set_type(cast.operands[0].type)
    with rewriter.point_at_start(block):
        rewriter.replace_uses(argument, recast(cast, argument, vague, rewriter), uses.__contains__)
