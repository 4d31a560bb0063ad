"""Accesses whose mask or indices are known, and accesses through casts."""

from __future__ import annotations

from brogue.dialects.memref.rules.casts import ranked_source
from brogue.dialects.vector.machine import Step
from brogue.dialects.vector.masks import masking_op
from brogue.dialects.vector.memory import (
    CompressStore,
    ExpandLoad,
    Gather,
    Load,
    MaskedLoad,
    MaskedStore,
    Scatter,
    Store,
    has_unit_stride,
)
from brogue.dialects.vector.rules.facts import Constants, dense, uniform_mask
from brogue.ir.core import Operation, Value
from brogue.ir.types import MemRefType, VectorType
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


def _allows_plain_access(base: MemRefType, type: VectorType) -> bool:
    is_scalar = type.num_elements == 1 and not type.is_scalable
    return base.rank >= type.rank and (is_scalar or has_unit_stride(base))


@RULES.fold(Load, Store, MaskedLoad, MaskedStore)
def fold_cast_base(op: Load | Store | MaskedLoad | MaskedStore, constants: Constants) -> bool:
    source = ranked_source(op.base)
    if source is None:
        return False
    if isinstance(op, Load | Store):
        vector = op.result if isinstance(op, Load) else op.value_to_store
        if not _allows_plain_access(source.type, vector.type):
            return False
    op.base = source
    return True


@RULES.on(MaskedLoad, ExpandLoad, Gather)
def load_no_lane(op: MaskedLoad | ExpandLoad | Gather, rewriter: Rewriter) -> Value | None:
    return op.pass_thru if uniform_mask(op.mask) is False else None


@RULES.on(MaskedStore, CompressStore, Scatter)
def store_no_lane(op: MaskedStore | CompressStore | Scatter, rewriter: Rewriter) -> list[Value] | None:
    if uniform_mask(op.mask) is not False or not set(op.result_types) <= {op.base.type}:
        return None
    return [op.base] * len(op.results)


@RULES.on(MaskedLoad, ExpandLoad)
def load_all_lanes(op: MaskedLoad | ExpandLoad, rewriter: Rewriter) -> Operation | None:
    if uniform_mask(op.mask) and _allows_plain_access(op.base.type, op.result.type):
        return Load(op.base, op.indices, result_types=op.result_types)
    return None


@RULES.on(MaskedStore, CompressStore)
def store_all_lanes(op: MaskedStore | CompressStore, rewriter: Rewriter) -> Operation | None:
    if uniform_mask(op.mask) and _allows_plain_access(op.base.type, op.value_to_store.type):
        return Store(op.value_to_store, op.base, op.indices)
    return None


def _counts_from_zero(indices: Value[VectorType]) -> bool:
    type = indices.type
    if type.rank != 1 or type.is_scalable:
        return False
    numbers = dense(constant_of(indices), type)
    if numbers is None or (numbers.is_splat and type.num_elements > 1):
        return isinstance(indices.op, Step)
    return numbers.values() == list(range(type.num_elements))


@RULES.on(Gather, Scatter)
def access_consecutive_elements(op: Gather | Scatter, rewriter: Rewriter) -> Operation | None:
    base: Value = op.base
    if not isinstance(base.type, MemRefType) or not _counts_from_zero(op.indices):
        return None
    if isinstance(op, Scatter):
        return None if op.results else MaskedStore(base, op.offsets, op.mask, op.value_to_store)
    if masking_op(op) is not None:
        return None  # `vector.mask` cannot hold a masked load
    return MaskedLoad(base, op.offsets, op.mask, op.pass_thru, result_types=op.result_types)
