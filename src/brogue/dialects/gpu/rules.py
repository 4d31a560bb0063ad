"""The folds and canonical forms of the `gpu` dialect."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import arith
from brogue.dialects.gpu.groups import AllReduce, Barrier, SubgroupBroadcast, SubgroupReduce
from brogue.dialects.gpu.host import Memcpy, Memset, Wait
from brogue.dialects.gpu.launches import Launch
from brogue.dialects.memref.rules.casts import skip_casts
from brogue.dialects.shaped_rules import Constants
from brogue.interfaces.index_lists import constant_index
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.effects import ALLOCATE, FREE
from brogue.ir.types import INDEX
from brogue.rewrite import Rewriter, RuleSet, effects_of

RULES = RuleSet(mirror=False)
RULES.fold(Memcpy, Memset)(skip_casts)


@RULES.fold(AllReduce, SubgroupReduce)
def fold_reduction(op: AllReduce | SubgroupReduce, constants: Constants) -> Value | bool:
    """All threads reach the first block of a launch, so a reduction there is uniform."""
    if isinstance(op, SubgroupReduce) and op.cluster_size == 1:
        return op.value
    launch = op.parent_op
    if op.uniform or not isinstance(launch, Launch) or op.parent_block is not launch.body.entry:
        return False
    op.uniform = True
    return True


@RULES.fold(SubgroupBroadcast)
def fold_repeated_broadcast(op: SubgroupBroadcast, constants: Constants) -> Value | None:
    return op.src if isinstance(op.src.op, SubgroupBroadcast) else None


@RULES.on(Barrier)
def erase_repeated_barrier(op: Barrier, rewriter: Rewriter) -> bool:
    if not isinstance(op.next_op, Barrier):
        return False
    rewriter.erase(op)
    return True


@RULES.on(Launch)
def zero_only_ids(op: Launch, rewriter: Rewriter) -> bool:
    """Along an axis of size 1, the id is 0."""
    pairs = zip(op.body.arguments[:6], [*op.grid_size, *op.block_size], strict=True)
    ids = [id for id, size in pairs if id.is_used and constant_index(size) == 1]
    if not ids:
        return False
    rewriter.point_at_start(op.body.entry)
    zero = rewriter.insert(arith.Constant(IntegerAttr(0, INDEX))).result
    for id in ids:
        rewriter.replace_uses(id, zero)
    return True


@RULES.on(Wait)
def drop_idle_dependencies(op: Wait, rewriter: Rewriter) -> bool:
    """The token of a wait for nothing has ended from the start."""
    kept = [token for token in op.operands if not isinstance(token.op, Wait) or token.op.operands]
    if len(kept) == len(op.operands):
        return False
    op.set_operands(kept)
    rewriter.modified(op)
    return True


@RULES.on(Wait)
def erase_idle_wait(op: Wait, rewriter: Rewriter) -> Value | bool:
    if op.async_token is not None and len(op.operands) == 1:
        return op.operands[0]
    is_needed = bool(op.operands) if op.async_token is None else op.async_token.is_used
    if not is_needed:
        rewriter.erase(op)
    return not is_needed


def _only_effect(op: Operation, kind: str, value: Value) -> bool:
    effects = effects_of(op)
    return bool(effects) and all(each.kind == kind and each.value is value for each in effects or ())


@RULES.on(Memcpy)
def erase_unread_copy(op: Memcpy, rewriter: Rewriter) -> Sequence[Value] | bool:
    """A copy into a new buffer that is only freed afterwards."""
    source = op.dst.op
    if source is None or not _only_effect(source, ALLOCATE, op.dst) or len(op.async_dependencies) != len(op.results):
        return False
    if not all(user is op or _only_effect(user, FREE, op.dst) for user in op.dst.users):
        return False
    rewriter.replace(op, op.async_dependencies)
    return True
