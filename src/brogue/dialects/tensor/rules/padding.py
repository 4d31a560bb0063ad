"""Padded tensors."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.shaped_rules import Constants, Folded
from brogue.dialects.tensor import Cast, ExtractSlice, Pad
from brogue.dialects.tensor.creation import padded_shape, yielded
from brogue.dialects.tensor.rules.casts import cast_like, precise_source, refines
from brogue.interfaces.index_lists import Index, constant_index, statics_of, values_of, with_constants
from brogue.interfaces.views import could_be_equal, static_sum
from brogue.ir.affine import dim
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, RankedTensorType
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)


def _pad_like(op: Pad, source: Value, low: Sequence[Index], high: Sequence[Index], type: Type) -> Pad:
    lists = values_of(low), values_of(high), statics_of(low), statics_of(high)
    return Pad(source, *lists, op.nofold, result_types=[type], regions=[op.body.clone()], attributes=op.attributes)


def _refined_type(
    op: Pad, source: Sequence[int], low: Sequence[Index], high: Sequence[Index]
) -> RankedTensorType | None:
    """The op's type with the sizes that follow from these parts; None if they contradict it."""
    shape, stated = padded_shape(source, statics_of(low), statics_of(high)), op.result.type
    if any(DYNAMIC < size < 0 for size in shape) or not all(map(could_be_equal, shape, stated.shape)):
        return None
    return stated.clone(list(map(max, shape, stated.shape)))


def _all_are(indices: Sequence[Index], number: int) -> bool:
    return all(constant_index(index) == number for index in indices)


def _filling(op: Pad) -> Value | None:
    """The value of the whole border, if it has one."""
    value = yielded(op.body)
    return value if value.parent_block is not op.body.entry or constant_of(value) is not None else None


@RULES.fold(Pad)
def fold_idle_pad(op: Pad, constants: Constants) -> Folded:
    type = op.result.type
    if op.nofold or type is not op.source.type or not type.has_static_shape:
        return None
    is_shifted = any(DYNAMIC < size < 0 for size in statics_of(with_constants(op.low_sizes + op.high_sizes)))
    return None if is_shifted else op.source


@RULES.on(Pad)
def cast_for_empty_border(op: Pad, rewriter: Rewriter) -> Operation | None:
    if (
        op.nofold
        or not _all_are(op.low_sizes + op.high_sizes, 0)
        or not Cast.can_cast([op.source.type], op.result_types)
    ):
        return None
    return Cast(op.source, result_types=op.result_types)


@RULES.on(Pad)
def pad_before_cast(op: Pad, rewriter: Rewriter) -> Operation | None:
    source = precise_source(op.source)
    type = None if source is None else _refined_type(op, source.type.shape, op.low_sizes, op.high_sizes)
    if source is None or type is None:
        return None
    if type is op.result.type:
        op.source = source
        return op
    return cast_like(op, _pad_like(op, source, op.low_sizes, op.high_sizes, type))


@RULES.on(Pad)
def pad_for_cast(op: Pad, rewriter: Rewriter) -> bool:
    cast = op.result.users[0] if op.result.has_one_use else None
    if not isinstance(cast, Cast) or not refines(cast.dest.type, op.result.type):
        return False
    rewriter.replace(cast, rewriter.insert(_pad_like(op, op.source, op.low_sizes, op.high_sizes, cast.dest.type)))
    rewriter.erase(op)
    return True


def _sliced_and_padded(op: Operation | None) -> ExtractSlice | None:
    """The slice that `op` pads, if that keeps all dimensions, has unit strides and is padded only at the far end."""
    if not isinstance(op, Pad) or not _all_are(op.low_sizes, 0):
        return None
    part = op.source.op
    is_plain = isinstance(part, ExtractSlice) and not part.dropped_dims() and _all_are(part.slice.strides, 1)
    return part if isinstance(part, ExtractSlice) and is_plain else None


@RULES.on(Pad)
def merge_orthogonal_pads(op: Pad, rewriter: Rewriter) -> Operation | None:
    """Slice, pad, slice and pad become one slice and one pad, if each dimension is cut or padded by one pair only."""
    second = _sliced_and_padded(op)
    earlier = None if second is None else second.source.op
    first = _sliced_and_padded(earlier)
    if first is None or second is None or not isinstance(earlier, Pad) or earlier.nofold:
        return None
    filling = constant_of(yielded(op.body))
    if filling is None or filling is not constant_of(yielded(earlier.body)):
        return None
    outer, part, high = first.slice, second.slice, op.high_sizes
    for at, border in enumerate(earlier.high_sizes):
        padded_first, padded_second = constant_index(border) != 0, constant_index(high[at]) != 0
        if not padded_second and constant_index(part.offsets[at]) == 0:
            part.offsets[at] = outer.offsets[at]
        elif padded_first or constant_index(outer.offsets[at]) != 0:
            return None
        if padded_first:
            if constant_index(part.sizes[at]) != earlier.result.type.shape[at]:
                return None
            part.sizes[at], high[at] = outer.sizes[at], border
    type = first.source.type.clone(statics_of(part.sizes))
    if (
        part.bounds_fault(first.source.type.shape)
        or _refined_type(op, type.shape, op.low_sizes, high) is not op.result.type
    ):
        return None
    source = ExtractSlice(first.source, **part.fields(), result_types=[type])
    return _pad_like(op, source.result, op.low_sizes, high, op.result.type)


@RULES.on(Pad)
def pad_with_constants(op: Pad, rewriter: Rewriter) -> Operation | None:
    low, high = with_constants(op.low_sizes), with_constants(op.high_sizes)
    type = _refined_type(op, op.source.type.shape, low, high)
    if type is None or type is op.result.type:
        return None
    return cast_like(op, _pad_like(op, op.source, low, high, type))


def _sum(first: Index, second: Index) -> Index:
    from brogue.dialects.affine.composing import folded_apply  # another dialect, which is rarely needed

    return folded_apply(dim(0) + dim(1), [first, second])


@RULES.on(Pad)
def merge_pads(op: Pad, rewriter: Rewriter) -> Operation | None:
    inner = op.source.op
    if not isinstance(inner, Pad) or op.nofold or inner.nofold or _filling(op) is None:
        return None
    sizes = [with_constants(pad.low_sizes + pad.high_sizes) for pad in (op, inner)]
    if _filling(op) is not _filling(inner) or any(DYNAMIC < size < 0 for size in statics_of(sizes[1])):
        return None
    source, rank = inner.source, op.result.type.rank
    numbers = list(map(static_sum, *map(statics_of, sizes)))
    type = _refined_type(op, source.type.shape, numbers[:rank], numbers[rank:])
    if type is None:
        return None
    high, low = (list(map(_sum, sizes[0][part], sizes[1][part])) for part in (slice(rank, None), slice(rank)))
    new = _pad_like(op, source, low, high, type)
    return new if type is op.result.type else cast_like(op, new)
