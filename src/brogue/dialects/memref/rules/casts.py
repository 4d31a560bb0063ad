"""Casts, and the ops that can do without them."""

from __future__ import annotations

from brogue.dialects.memref import (
    AssumeAlignment,
    AtomicRMW,
    Cast,
    Copy,
    Dealloc,
    DmaStart,
    DmaWait,
    Load,
    MemorySpaceCast,
    Prefetch,
    Store,
)
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.interfaces.views import tells_no_less
from brogue.ir.core import Operation, Value
from brogue.ir.types import MemRefType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def cast_like(op: Operation, new: Operation) -> Cast:
    """The result of `new`, under the type of the result of `op`."""
    return Cast(new.result, result_types=op.result_types)


def ranked_source(value: Value) -> Value[MemRefType] | None:
    """The ranked memref that `value` is a cast of."""
    cast = value.op
    return cast.operands[0] if isinstance(cast, Cast) and cast.source.type.has_rank else None


def precise_source(value: Value) -> Value[MemRefType] | None:
    """Likewise, if the cast only forgets sizes, strides or the offset."""
    source = ranked_source(value)
    if source is None or not value.type.has_rank:
        return None
    before, after = source.type.strides_and_offset(), value.type.strides_and_offset()
    if before is None or after is None:
        return None
    known = tells_no_less((*source.type.shape, *before[0], before[1]), (*value.type.shape, *after[0], after[1]))
    return source if known else None


@RULES.fold(Cast)
def join_casts(op: Cast, constants: Constants) -> bool:
    """Two casts that contradict each other fail only if they run, so they stay."""
    source = ranked_source(op.source)
    if source is None or (op.dest.type.has_rank and not op.can_cast([source.type], op.result_types)):
        return False
    op.source = source
    return True


@RULES.fold(Dealloc, DmaStart, DmaWait, Prefetch)
def skip_casts(op: Operation, constants: Constants) -> bool:
    sources = [(at, ranked_source(value)) for at, value in enumerate(op.operands)]
    for at, source in sources:
        if source is not None:
            op.set_operand(at, source)
    return any(source is not None for _, source in sources)


@RULES.fold(Load, Store, AtomicRMW, fed_by=[Cast])
def access_before_cast(op: Load | Store | AtomicRMW, constants: Constants) -> bool:
    cast = op.memref.op
    if type(cast) is not Cast or not cast.source.type.has_rank:  # the common case, which must be quick
        return False
    op.memref = cast.operands[0]
    return True


@RULES.fold(Copy)
def copy_before_cast(op: Copy, constants: Constants) -> bool:
    for at, value in enumerate(op.operands):
        source = precise_source(value)
        if source is not None:
            op.set_operand(at, source)
            return True
    return False


@RULES.on(Copy)
def erase_idle_copy(op: Copy, rewriter: Rewriter) -> bool:
    if op.source is not op.target and 0 not in op.source.type.shape + op.target.type.shape:
        return False
    rewriter.erase(op)
    return True


@RULES.fold(MemorySpaceCast)
def merge_space_casts(op: MemorySpaceCast, constants: Constants) -> bool:
    inner = op.source.op
    if not isinstance(inner, MemorySpaceCast):
        return False
    op.source = inner.source
    return True


@RULES.fold(AssumeAlignment)
def fold_repeated_assumption(op: AssumeAlignment, constants: Constants) -> Folded:
    inner = op.memref.op
    return op.memref if isinstance(inner, AssumeAlignment) and inner.alignment == op.alignment else None
