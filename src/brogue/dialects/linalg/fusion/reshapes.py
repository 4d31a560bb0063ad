"""Expansions move up and collapses move down, so that the ops between them meet.

A structured op beside such a reshape gets a loop for each axis of the expanded tensor. Its other operands are expanded
to match, and its results are collapsed. A pad is passed in the same way, if it leaves the regrouped axes alone.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.analysis.dominance import Dominance
from brogue.dialects import arith, tensor
from brogue.dialects.affine.composing import folded_apply
from brogue.dialects.linalg import Copy, Fill, Generic, Structured, Transpose
from brogue.dialects.linalg import Index as Counter
from brogue.dialects.linalg.fusion.producers import has_one_use
from brogue.dialects.linalg.structured import folded_sizes, shape_of
from brogue.dialects.shaped_rules import output_fields
from brogue.dialects.tensor.creation import yielded
from brogue.interfaces.index_lists import Index, statics_of, values_of
from brogue.interfaces.reshapes import Reassociation, collapsed_shape, groups_of_lengths
from brogue.ir.affine import AffineMap, dim, symbol
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, INDEX, RankedTensorType
from brogue.rewrite import Rewriter, RuleSet, is_effect_free, is_speculatable

RULES = RuleSet(mirror=False)


def _expanded(value: Value, groups: Reassociation, sizes: Sequence[Index], rewriter: Rewriter) -> Value:
    type = value.type.clone(statics_of(sizes))
    return rewriter.insert(tensor.ExpandShape(value, groups, **output_fields(sizes), result_types=[type])).result


class _Expansion:
    """How the loops of a structured op are split, so that its operand `at` gets the shape `shape`."""

    def __init__(self, op: Structured, at: int, groups: Reassociation, shape: Sequence[int]) -> None:
        self.op = op
        self.at = at
        self.axes = {expr.value: group for expr, group in zip(op.maps()[at].results, groups, strict=True)}
        self.shapes = self._of_loops(shape, op.static_loop_ranges())
        self.loops = groups_of_lengths([len(sizes) for sizes in self.shapes])

    def _of_loops(self, expanded: Sequence[Index], ranges: Sequence[Index]) -> list[list[Index]]:
        return [
            [expanded[axis] for axis in self.axes[loop]] if loop in self.axes else [size]
            for loop, size in enumerate(ranges)
        ]

    def _groups(self, map: AffineMap) -> Reassociation:
        return groups_of_lengths([len(self.loops[expr.value]) for expr in map.results])

    def is_possible(self) -> bool:
        for map, type in zip(self.op.maps(), self.op.operand_types, strict=True):
            shape = statics_of([size for expr in map.results for size in self.shapes[expr.value]])
            if list(collapsed_shape(shape, self._groups(map))) != list(shape_of(type)):
                return False
        return True

    def apply(self, sizes: Sequence[Index], source: Value | None, rewriter: Rewriter) -> list[Value]:
        """What stands for the op's results. `source` is the operand `at` in its expanded shape, if that exists."""
        op = self.op
        rewriter.focus(op)
        known = [folded_sizes(value, rewriter) for value in op.operands]
        ranges = self._of_loops(sizes, [known[at][axis] for at, axis in op.loop_sources()])
        operands = list(op.operands)
        for at, map in enumerate(op.maps()):
            own = [size for expr in map.results for size in ranges[expr.value]]
            if at == self.at and source is not None:
                operands[at] = source
            elif len(own) != len(map.results):
                operands[at] = _expanded(operands[at], self._groups(map), own, rewriter)
        new = rewriter.insert(self._remade(operands))
        self._join_counters(new, ranges, rewriter)
        results = list(new.results)
        for at, old in zip(op.destination_indices(), op.results, strict=True):
            if results[old.index].type is not old.type:
                groups = self._groups(op.maps()[at])
                collapse = tensor.CollapseShape(results[old.index], groups, result_types=[old.type])
                results[old.index] = rewriter.insert(collapse).result
        return results

    def _remade(self, operands: Sequence[Value]) -> Operation:
        op, count = self.op, len(self.op.ins)
        regions = [op.regions[0].clone()]
        if isinstance(op, Fill | Copy):
            return create_op(op.spec, operands, [operands[-1].type], {**op.properties, **op.attributes}, regions)
        kinds = [kind for kind, loops in zip(op.iterators(), self.loops, strict=True) for _ in loops]
        orders = [[loop for expr in map.results for loop in self.loops[expr.value]] for map in op.maps()]
        if isinstance(op, Transpose):
            return Transpose(operands[0], operands[1], [orders[0].index(loop) for loop in orders[1]], regions=regions)
        maps = [AffineMap.of_dims(len(kinds), order) for order in orders]
        return Generic(operands[:count], operands[count:], maps, kinds, regions=regions)

    def _join_counters(self, new: Operation, ranges: Sequence[Sequence[Index]], rewriter: Rewriter) -> None:
        for old in [op for op in new.regions[0].entry if isinstance(op, Counter)]:
            first, *others = self.loops[old.dim]
            if first == old.dim and not others:
                continue
            with rewriter.point_after(old), rewriter:
                digits = [Counter(loop).result for loop in others]
                total: Index = Counter(first).result
                for digit, size in zip(digits, ranges[old.dim][1:], strict=True):
                    total = folded_apply(dim(0) + dim(1) * symbol(0), [digit, total, size])
                rewriter.replace(old, arith.constant(total, INDEX) if isinstance(total, int) else total)


def _expansion(op: Structured, at: int, groups: Reassociation, shape: Sequence[int]) -> _Expansion | None:
    if not groups or not op.is_on_tensors or not all(map.is_projected_permutation() for map in op.maps()):
        return None
    expansion = _Expansion(op, at, groups, shape)
    return expansion if expansion.is_possible() else None


def _ops_to_hoist(values: Sequence[Value], anchor: Operation) -> list[Operation] | None:
    """What must move before `anchor`, in order, for these values to exist there; None if that cannot be done."""
    dominance = Dominance()
    ordered: dict[Operation, None] = {}

    def visit(value: Value) -> bool:
        op = value.op
        if op in ordered or dominance.value_dominates(value, anchor):
            return True
        if op is None or op is anchor or op.regions or not (is_effect_free(op) and is_speculatable(op)):
            return False
        is_movable = all(map(visit, op.operands))
        ordered[op] = None
        return is_movable

    return list(ordered) if all(map(visit, values)) else None


@RULES.on(tensor.ExpandShape)
def expand_producer(op: tensor.ExpandShape, rewriter: Rewriter) -> bool:
    producer, index = op.src.op, op.src.index
    if not isinstance(producer, Structured) or not has_one_use(producer):
        return False
    expansion = _expansion(producer, producer.destination_indices()[index], op.reassociation, op.result.type.shape)
    hoisted = None if expansion is None else _ops_to_hoist(op.output_shape, producer)
    if expansion is None or hoisted is None or statics_of(op.output_sizes) != list(op.result.type.shape):
        return False
    for each in hoisted:
        rewriter.move_before(each, producer)
    results = expansion.apply(op.output_sizes, None, rewriter)
    collapse = results[index].op
    rewriter.replace(op, collapse.src if isinstance(collapse, tensor.CollapseShape) else results[index])
    rewriter.replace(producer, results)
    return True


@RULES.on(Structured)
def expand_consumer(op: Structured, rewriter: Rewriter) -> list[Value] | None:
    for at, value in enumerate(op.ins):
        collapse = value.op
        if isinstance(collapse, tensor.CollapseShape) and value.has_one_use:
            expansion = _expansion(op, at, collapse.reassociation, collapse.src.type.shape)
            if expansion is not None:
                return expansion.apply(folded_sizes(collapse.src, rewriter), collapse.src, rewriter)
    return None


def _can_pass(pad: tensor.Pad, groups: Reassociation) -> bool:
    if not groups or yielded(pad.body).parent_block is pad.body.entry:
        return False
    borders = zip(groups, pad.static_low, pad.static_high, strict=True)
    return all(len(group) == 1 or low == high == 0 for group, low, high in borders)


def _with_lone_axes(expanded: Sequence[Index], groups: Reassociation, collapsed: Sequence[Index]) -> list[Index]:
    """`expanded`, but with the entry of `collapsed` for each axis that is a group by itself."""
    return [collapsed[at] if len(group) == 1 else expanded[axis] for at, group in enumerate(groups) for axis in group]


def _pad_expanded(pad: tensor.Pad, source: Value, groups: Reassociation, type: RankedTensorType) -> tensor.Pad:
    low, high = (_with_lone_axes([0] * type.rank, groups, sizes) for sizes in (pad.low_sizes, pad.high_sizes))
    new = tensor.Pad.build(source, low, high, yielded(pad.body), nofold=pad.nofold)
    new.result.set_type(type)
    return new


@RULES.on(tensor.Pad)
def pad_before_collapsing(op: tensor.Pad, rewriter: Rewriter) -> Operation | None:
    collapse = op.source.op
    if not isinstance(collapse, tensor.CollapseShape) or not op.source.has_one_use:
        return None
    groups, type = collapse.reassociation, op.result.type
    if not _can_pass(op, groups):
        return None
    shape = statics_of(_with_lone_axes(collapse.src.type.shape, groups, type.shape))
    if list(collapsed_shape(shape, groups)) != list(type.shape):
        return None
    with rewriter:
        padded = _pad_expanded(op, collapse.src, groups, type.clone(shape))
        return tensor.CollapseShape(padded, groups, result_types=[type])


@RULES.on(tensor.ExpandShape)
def expand_before_padding(op: tensor.ExpandShape, rewriter: Rewriter) -> Operation | None:
    pad, groups = op.src.op, op.reassociation
    if not isinstance(pad, tensor.Pad) or not op.src.has_one_use or not _can_pass(pad, groups):
        return None
    source = pad.source
    shape = statics_of(_with_lone_axes(op.output_sizes, groups, source.type.shape))
    if list(collapsed_shape(shape, groups)) != list(source.type.shape):
        return None
    needed = values_of(_with_lone_axes(op.output_sizes, groups, [0] * len(groups)))
    assert source.parent_block is not None
    after_source = source.parent_block.first_op if source.op is None else source.op.next_op
    assert after_source is not None
    with rewriter.point_before(after_source if _ops_to_hoist(needed, after_source) == [] else op):
        sizes = _with_lone_axes(op.output_sizes, groups, folded_sizes(source, rewriter))
        expanded = _expanded(source, groups, sizes, rewriter)
    with rewriter:
        return _pad_expanded(pad, expanded, groups, op.result.type)


@RULES.on(tensor.ExpandShape)
def expand_before_collapsing(op: tensor.ExpandShape, rewriter: Rewriter) -> Value | None:
    """The two commute if each axis between them is regrouped by one of them only, or by both in the same way."""
    collapse = op.src.op
    if not isinstance(collapse, tensor.CollapseShape) or not op.reassociation:
        return None
    source, pairs = collapse.src, list(zip(collapse.reassociation, op.reassociation, strict=True))
    for joined, split in pairs:
        before, after = [source.type.shape[at] for at in joined], [op.result.type.shape[at] for at in split]
        if len(joined) == len(split) and (before != after or before.count(DYNAMIC) > 1):
            return None
        if len(joined) != len(split) and len(joined) > 1 and len(split) > 1:
            return None
    old, new = folded_sizes(source, rewriter), op.output_sizes
    sizes: list[Index] = []
    splits: list[int] = []
    joins: list[int] = []
    for joined, split in pairs:
        sizes += [old[at] for at in joined] if len(joined) > len(split) else [new[at] for at in split]
        splits += [len(split)] if len(split) > len(joined) else [1] * len(joined)
        joins += [len(joined)] if len(joined) > len(split) else [1] * len(split)
    if len(splits) != len(sizes):
        source = _expanded(source, groups_of_lengths(splits), sizes, rewriter)
    if len(joins) != len(sizes):
        source = rewriter.insert(tensor.CollapseShape.build(source, groups_of_lengths(joins))).result
    return source
