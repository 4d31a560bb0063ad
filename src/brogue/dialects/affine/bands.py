"""Tiling and interchange of a *band*: loops of which each but the last holds nothing but the next.

Both change the order of the iterations. They first look for a dependence whose target would then run before its source,
and raise an Error that names it. A function that refuses has changed nothing.

With `assume_independent`, the caller vouches for what cannot be known: that different buffers do not overlap, and that
the order of ops other than loads and stores does not matter. With `test_overlap`, two memrefs that may overlap are
compared when the program runs, and a copy of the original loops runs if they do.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from brogue.dialects import scf
from brogue.dialects.affine.access import Store
from brogue.dialects.affine.control import For, If
from brogue.dialects.affine.dependences import (
    Dependence,
    Sign,
    conflicting_pairs,
    dependences_between,
    is_inert,
    subscripts_of,
)
from brogue.dialects.affine.maps import AppliedMap, concatenated
from brogue.dialects.affine.trip_counts import constant_trip_count, is_trip_count_multiple
from brogue.dialects.memref.aliases import Aliases, uses_in
from brogue.dialects.memref.buffers import without_casts
from brogue.dialects.memref.spans import are_apart, has_span
from brogue.ir.affine import AffineMap, IntegerSet, dim
from brogue.ir.builder import Job
from brogue.ir.core import Block, Operation, Value, position_of
from brogue.rewrite import Rewriter
from brogue.rewrite.behaviour import is_effect_free
from brogue.rewrite.equivalence import key_of
from brogue.support.diagnostics import Error

__all__ = ["band_from", "interchange", "tile"]

_LARGEST_STEP = (1 << 63) - 1


def _only_op(loop: For) -> Operation | None:
    return loop.body.first_op if len(loop.body) == 2 else None


def band_from(loop: For) -> list[For]:
    """The longest band that starts with `loop`."""
    band = [loop]
    while isinstance(inner := _only_op(band[-1]), For):
        band.append(inner)
    return band


def _refusal(band: Sequence[For], change: str, reason: str) -> Error:
    return band[0].error(f"cannot be {change}: {reason}")


def _check_shape(band: Sequence[For], change: str) -> None:
    if not band:
        raise Error(f"there are no loops to be {change}")
    if any(_only_op(outer) is not inner for outer, inner in pairwise(band)):
        raise _refusal(band, change, "the loops are not perfectly nested")
    if any(loop.results for loop in band):
        raise _refusal(band, change, "a loop carries values from one iteration to the next")


def _bounds_within(loop: For, later: Sequence[For]) -> list[AppliedMap] | None:
    """The loop's bounds, for a place outside the loops `later`; None if they need a counter of those."""
    counters = {each.induction_variable for each in later}
    bounds = [each if counters.isdisjoint(each.operands) else each.canonical() for each in loop.applied_maps()]
    return bounds if all(counters.isdisjoint(bound.operands) for bound in bounds) else None


def _is_invariant(value: Value, loop: For) -> bool:
    pending, seen = [value], {value}
    while pending:
        each = pending.pop()
        if not loop.is_defined_outside(each):
            if each.op is None or each.op.regions or not is_effect_free(each.op):
                return False
            pending += [operand for operand in each.op.operands if operand not in seen]
            seen.update(each.op.operands)
    return True


def _store_the_same(first: Operation, second: Operation, loop: For) -> bool:
    """Whether both always store one value in one memref, so that it does not matter which comes last."""
    if not (isinstance(first, Store) and isinstance(second, Store)):
        return False
    is_same = first.value is second.value and first.memref is second.memref
    return is_same and _is_invariant(first.value, loop) and loop.is_defined_outside(first.memref)


def _repeat_each_other(first: Operation, second: Operation, loop: For) -> bool:
    """Whether each run of either does the very same, as two calls of one function with the same arguments do."""
    if first.regions or first.results or key_of(first) != key_of(second):
        return False
    return all(_is_invariant(operand, loop) for operand in first.operands)


def _counts(loop: For) -> bool:
    """Whether anything depends on the loop's counter. A condition may name it and not use it."""
    counter = loop.induction_variable
    return any(
        not isinstance(user, If) or counter in user.applied_maps()[0].canonical().operands for user in counter.users
    )


def _check_dependences(
    band: Sequence[For], change: str, forbidden: Sequence[dict[int, Sign]], assume_independent: bool, test_overlap: bool
) -> list[tuple[Value, Value]]:
    """No dependence that the band carries may have the signs of an entry of `forbidden`, by position in the band.

    With `test_overlap`, returns the pairs of memrefs that must be apart for that to hold.
    """
    if not any(map(_counts, band)):
        return []  # all iterations do the same, so that no order differs from another
    uses = [use for use in uses_in(band[0]) if not is_inert(use.op)] if forbidden else []
    if assume_independent:
        uses = [use for use in uses if subscripts_of(use.op) is not None]
    pairs: dict[frozenset[Value | None], tuple[Value, Value]] = {}
    for source, target in conflicting_pairs(uses, Aliases(assume_independent)):
        one, other = source.memref, target.memref
        if frozenset((one, other)) in pairs:
            continue
        if _store_the_same(source.op, target.op, band[0]) or _repeat_each_other(source.op, target.op, band[0]):
            continue
        for dependence in dependences_between(source, target, band[:-1].__contains__, in_one_iteration=False):
            first = [level.loop for level in dependence.levels].index(band[0])
            if any(dependence.may_have({first + at: sign for at, sign in signs.items()}) for signs in forbidden):
                if not (test_overlap and one and other and _can_compare(one, other, band[0])):
                    raise _violation(band, change, dependence, one, other)
                pairs[frozenset((one, other))] = one, other
    return list(pairs.values())


def _can_compare(first: Value, second: Value, loop: For) -> bool:
    """Whether a test before the loop can find the memrefs apart."""
    is_one = without_casts(first) is without_casts(second)
    return not is_one and all(loop.is_defined_outside(each) and has_span(each) for each in (first, second))


def _guard(root: For, pairs: Sequence[tuple[Value, Value]]) -> None:
    """Run the loop only if each pair is apart, and otherwise a copy of it."""
    if pairs:
        with Rewriter(root):
            choice = scf.If.build(are_apart(pairs), with_else=True)
        _split(root, choice.then_block, choice.else_block)


def _split(root: For, for_original: Block, for_copy: Block) -> None:
    for_copy.insert(root.clone(), for_copy.terminator)
    root.move_before(for_original.terminator)


def _violation(
    band: Sequence[For], change: str, dependence: Dependence, first: Value | None, second: Value | None
) -> Error:
    source, target = dependence.source, dependence.target
    if first is None or second is None:
        reason = f"'{(source if first is None else target).name}' may have any effect, so its order must stay"
    elif first is not second:
        reason = "two memrefs may overlap; if they never do, pass them through 'memref.distinct_objects'"
    else:
        verb = "would" if dependence.is_exact else "might"
        reason = f"it {verb} reverse a dependence with the directions ({', '.join(dependence.directions)})"
    error = _refusal(band, change, reason).note("the earlier op", position_of(source))
    return error.note("the later op", position_of(target))


def _replace_band(band: Sequence[For], loops: Sequence[For], counters: Iterable[Value]) -> None:
    """Nest `loops` in the band's place, around its body. `counters` stand for those of the band."""
    root, innermost = band[0], band[-1].body
    assert root.parent_block is not None
    root.parent_block.insert(loops[0], root)
    for outer, inner in pairwise(loops):
        outer.body.insert(inner, outer.body.terminator)
    for op in innermost.ops[:-1]:
        op.move_before(loops[-1].body.terminator)
    for old, counter in zip(band, counters, strict=True):
        old.induction_variable.replace_uses_with(counter)
    root.erase()


def interchange(
    band: Sequence[For], order: Sequence[int], *, assume_independent: bool = False, test_overlap: bool = False
) -> list[For]:
    """Reorder a band, so that `band[order[0]]` is the outermost loop. Returns the new loops, the outermost first."""
    _check_shape(band, "interchanged")
    if sorted(order) != list(range(len(band))):
        raise _refusal(band, "interchanged", f"{list(order)} is not a permutation of its {len(band)} loops")
    moved = [band[at] for at in order]
    bounds = [pair for at, loop in enumerate(moved) if (pair := _bounds_within(loop, moved[at:]))]
    if len(bounds) < len(band):
        raise _refusal(band, "interchanged", "a bound would need the counter of a loop inside it")
    forbidden: list[dict[int, Sign]] = []
    for place, level in enumerate(order):
        if any(later < level for later in order[place:]):
            forbidden.append({**dict.fromkeys(order[:place], 0), level: -1})
    pairs = _check_dependences(band, "interchanged", forbidden, assume_independent, test_overlap)
    _guard(band[0], pairs)
    with Job():
        loops = [
            For.build(lower, upper, loop.step, location=loop.location, attributes=loop.attributes)
            for loop, (lower, upper) in zip(moved, bounds, strict=True)
        ]
        _replace_band(band, loops, [loops[order.index(at)].induction_variable for at in range(len(band))])
    return loops


def _shifted(counter: Value, amount: int) -> AppliedMap:
    return AppliedMap(AffineMap(1, 0, [dim(0) + amount]), (counter,))


def _point_loop(loop: For, tile_loop: For, size: int) -> For:
    """The loop over the iterations of one tile."""
    start, trips = tile_loop.induction_variable, constant_trip_count(loop)
    if trips is not None and trips < size:
        end = _shifted(start, trips * loop.step)
    elif is_trip_count_multiple(loop, size):
        end = _shifted(start, tile_loop.step)
    else:
        both = concatenated([tile_loop.upper, _shifted(start, tile_loop.step)])
        end = both.with_results([both.map.results[-1], *both.map.results[:-1]])
    return For.build(_shifted(start, 0), end, loop.step, location=loop.location)


def _reversed_by_tiling(band: Sequence[For], sizes: Sequence[int]) -> list[dict[int, Sign]]:
    """A dependence may not go back in a loop that has several tiles, unless an outer loop puts it in a later tile."""
    forbidden: list[dict[int, Sign]] = []
    for at, (loop, size) in enumerate(zip(band, sizes, strict=True)):
        trips = constant_trip_count(loop)
        if any(outer > 1 for outer in sizes[:at]) and (trips is None or trips > size):
            untiled = [outer for outer in range(at) if sizes[outer] == 1]
            forbidden.append({**dict.fromkeys(untiled, 0), at: -1})
    return forbidden


def tile(
    band: Sequence[For],
    sizes: Sequence[int],
    *,
    separate: bool = False,
    assume_independent: bool = False,
    test_overlap: bool = False,
) -> list[For]:
    """Cut a band into tiles that have `sizes` iterations in each loop.

    Returns the loops over the tiles, and then those within a tile. With `separate`, an `affine.if` sends the tiles at
    the edges to a copy of the latter, so that those returned have constant trip counts.
    """
    _check_shape(band, "tiled")
    if len(sizes) != len(band):
        raise _refusal(band, "tiled", f"its {len(band)} loops need as many sizes, but {len(sizes)} are given")
    if not all(0 < size * loop.step <= _LARGEST_STEP for size, loop in zip(sizes, band, strict=True)):
        raise _refusal(band, "tiled", f"the sizes {list(sizes)} must be positive, and give steps that fit in an index")
    bounds = [pair for loop in band if (pair := _bounds_within(loop, band))]
    if len(bounds) < len(band):
        raise _refusal(band, "tiled", "a bound depends on the counter of another of the loops")
    pairs = _check_dependences(band, "tiled", _reversed_by_tiling(band, sizes), assume_independent, test_overlap)
    _guard(band[0], pairs)
    with Job():
        tiles = [
            For.build(lower, upper, size * loop.step, location=loop.location)
            for loop, size, (lower, upper) in zip(band, sizes, bounds, strict=True)
        ]
        points = [_point_loop(*parts) for parts in zip(band, tiles, sizes, strict=True)]
        _replace_band(band, tiles + points, [loop.induction_variable for loop in points])
        if separate:
            _separate_full_tiles(points)
    return tiles + points


def _separate_full_tiles(points: Sequence[For]) -> None:
    partial = [loop for loop in points if len(loop.upper_map.results) > 1]
    if not partial:
        return
    margins = []
    for loop in partial:
        tile_end, *ends = loop.upper_map.results
        margins.append(loop.upper.with_results([end - tile_end for end in ends]))
    map, operands = concatenated(margins).canonical().simplified()
    is_full = IntegerSet(map.num_dims, map.num_symbols, map.results, [False] * len(map.results))
    root = points[0]
    assert root.parent_block is not None
    choice = root.parent_block.insert(If.build(is_full, operands, with_else=True, location=root.location), root)
    _split(root, choice.then_block, choice.else_block)
    for loop in partial:
        loop.upper = loop.upper.with_results(loop.upper_map.results[:1]).canonical()
