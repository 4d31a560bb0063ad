"""Folds and canonical forms that are the same for tensors and memrefs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from math import prod

from brogue.interfaces.index_lists import Index, mix, statics_of, values_of, with_constants
from brogue.interfaces.reshapes import (
    CollapseLike,
    ExpandLike,
    Reassociation,
    ReshapeLike,
    collapsing_groups,
    groups_of_lengths,
)
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr, DenseStringElementsAttr
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, INDEX, MemRefType, ShapedType
from brogue.rewrite import Rewriter, RuleSet
from brogue.support.hints import Any
from brogue.support.integers import to_signed

Constants = Sequence[Attribute | None]
Folded = Attribute | Value | bool | None


def as_folded(index: Index) -> Attribute | Value:
    return IntegerAttr(index, INDEX) if isinstance(index, int) else index


def fold_rank(op: Operation, constants: Constants) -> Folded:
    type = op.operands[0].type
    return IntegerAttr(type.rank, INDEX) if type.has_rank else None


def dimension_asked(type: ShapedType, index: Attribute | None) -> int | None:
    """The dimension that a constant names, if the type is known to have it."""
    return index.value if isinstance(index, IntegerAttr) and 0 <= index.value < type.rank else None


def settled_sizes(type: ShapedType, values: Sequence[Value]) -> list[Index] | None:
    """All sizes of `type`, whose dynamic ones are `values`, if some of those are valid constants."""
    sizes = with_constants(mix(type.shape, values), 0)
    return sizes if len(values_of(sizes)) < len(values) else None


def output_fields(sizes: Sequence[Index]) -> dict[str, Any]:
    """The keywords that give an expanding op this output shape."""
    return {"output_shape": values_of(sizes), "static_output_shape": statics_of(sizes)}


def _product(sizes: Sequence[Index], rewriter: Rewriter) -> Index:
    sizes = with_constants(sizes)
    number, factors = to_signed(prod(size for size in sizes if isinstance(size, int)), 64), values_of(sizes)
    if not factors:
        return number
    with rewriter:
        return reduce(lambda left, right: left * right, factors) * number


def _merged_groups(fine: Reassociation, coarse: Reassociation) -> list[list[int]] | None:
    """Which groups of `fine` make up each of `coarse`, if none is cut; both group the same dimensions."""
    counts = {group[-1]: count for count, group in enumerate(fine, 1) if group}
    if not all(group and group[-1] in counts for group in coarse):
        return None
    ends = [counts[group[-1]] for group in coarse]
    return [list(range(start, end)) for start, end in zip([0, *ends], ends, strict=False)]


def _groups_between(
    large: tuple[ShapedType, Reassociation], small: tuple[ShapedType, Reassociation]
) -> Reassociation | None:
    """How one type collapses to the other, given how both collapse to a third."""
    if not large[1]:
        return collapsing_groups(large[0].shape, small[0].shape)
    lengths: list[int] = []
    for pair in zip(large[1], small[1], strict=True):
        many, few = ([type.shape[at] for at in group] for (type, _), group in zip((large, small), pair, strict=True))
        groups = collapsing_groups(many, few)
        if groups is None or few.count(DYNAMIC) > 1:
            return None
        lengths += map(len, groups)
    return groups_of_lengths(lengths)


def _is_row_major(*values: Value) -> bool:
    return all(value.type.layout_map().is_identity for value in values if isinstance(value.type, MemRefType))


def _fold_reshape(op: ReshapeLike, constants: Constants) -> Folded:
    type, inner, elements = op.result.type, op.src.op, constants[0]
    if op.src.type is type:
        return op.src
    if isinstance(elements, DenseElementsAttr | DenseStringElementsAttr):
        return elements.reshape(type) if type.has_static_shape and type.num_elements == elements.num_elements else None
    if (
        not isinstance(inner, ExpandLike if isinstance(op, CollapseLike) else CollapseLike)
        or inner.src.type is not type
    ):
        return None
    if type.num_dynamic_dims < 2:
        return inner.src
    if op.reassociation != inner.reassociation:
        return None
    # An expansion may share a size among two dynamic dimensions in another way than it was before.
    settled = isinstance(op, CollapseLike) or all(
        [type.shape[at] for at in group].count(DYNAMIC) < 2 for group in op.reassociation
    )
    return inner.src if settled else None


def reshape_rules(expand: Any, collapse: Any, cast: Callable[..., Operation]) -> RuleSet:
    """The rules that make one reshape of two, for a dialect's classes of ops."""
    rules = RuleSet(mirror=False)
    rules.fold(expand, collapse)(_fold_reshape)

    def reshape(op: ReshapeLike, source: Value, groups: Reassociation, sizes: Sequence[Index] = ()) -> Operation:
        type = op.result.type
        kind, fields = (collapse, {}) if source.type.rank > type.rank else (expand, output_fields(sizes))
        made: Operation = kind(source, groups, **fields, result_types=[type])
        return made

    @rules.on(expand, collapse)
    def merge_like_reshapes(op: ReshapeLike, rewriter: Rewriter) -> Operation | None:
        inner = op.src.op
        if not isinstance(inner, type(op)) or not _is_row_major(inner.src, op.src, op.result):
            return None
        coarse, fine = sorted((op.reassociation, inner.reassociation), key=len)
        if len(coarse) == len(fine):
            return None
        groups = [[dim for at in group for dim in fine[at]] for group in coarse]
        return reshape(op, inner.src, groups, op.output_sizes if isinstance(op, ExpandLike) else ())

    @rules.on(collapse)
    def merge_collapse_of_expand(op: CollapseLike, rewriter: Rewriter) -> Operation | None:
        inner, type = op.src.op, op.result.type
        if not isinstance(inner, ExpandLike) or inner.src.type is type or not _is_row_major(inner.src, op.src):
            return None
        shrinks = inner.src.type.rank > type.rank
        pair = (inner.reassociation, op.reassociation)
        groups = _merged_groups(*(pair if shrinks else pair[::-1]))
        if groups is None:
            return None
        if inner.src.type.rank == type.rank:
            return cast(inner.src, result_types=[type])
        if shrinks:
            return reshape(op, inner.src, groups)
        sizes = inner.output_sizes
        return reshape(op, inner.src, groups, [_product([sizes[at] for at in each], rewriter) for each in pair[1]])

    @rules.on(expand)
    def merge_expand_of_collapse(op: ExpandLike, rewriter: Rewriter) -> Operation | None:
        inner, type = op.src.op, op.result.type
        if not isinstance(inner, CollapseLike) or inner.src.type.rank == type.rank:
            return None
        if not _is_row_major(inner.src, op.src):
            return None
        sides = [(inner.src.type, inner.reassociation), (type, op.reassociation)]
        groups = _groups_between(*sorted(sides, key=lambda side: -side[0].rank))
        return None if groups is None else reshape(op, inner.src, groups, op.output_sizes)

    return rules
