"""Dependence analysis: which runs of two ops touch the same memory, so that their order matters.

A dependence from a source to a target is *carried* by a loop around both if the target runs in a later iteration of it,
and in the same iteration of the loops further out. For each such loop, and once more for the same iteration of all, one
integer set is made. It has the counters of both runs, their bounds, their order, and that their subscripts are equal.
There is a dependence unless that set is empty.

What is not known is left out of the set, which can only add dependences: the place of an op that is not a load or
a store, how two memrefs overlap, and the iterations of a loop that is not affine.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from brogue.analysis.integer_sets import PointSet
from brogue.dialects.affine.access import Access, Prefetch
from brogue.dialects.affine.control import For
from brogue.dialects.affine.iterations import Run, Space
from brogue.dialects.affine.maps import AppliedMap, applied_to
from brogue.dialects.affine.parallel import Parallel
from brogue.dialects.affine.scopes import is_symbol, scope_of
from brogue.dialects.memref.access import Load, Store
from brogue.dialects.memref.aliases import Aliases, MemoryUse, uses_in
from brogue.dialects.memref.buffers import base_buffer, has_distinct_elements, is_allocation, without_casts
from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.affine import AffineExpr, constant
from brogue.ir.core import Operation, Region, Value
from brogue.ir.traits import ISOLATED_FROM_ABOVE
from brogue.ir.types import MemRefType

__all__ = ["Dependence", "Level", "dependences_in"]

Sign = Literal[-1, 0, 1]

_DIRECTIONS = {(1,): "<", (0,): "=", (-1,): ">", (0, 1): "<=", (-1, 0): ">=", (-1, 1): "<>", (-1, 0, 1): "*"}


class Level(NamedTuple):
    """An op that runs its regions repeatedly, with its counter if it is an affine loop."""

    loop: Operation
    counter: Value | None


class Dependence:
    """A run of `target` may touch memory that an earlier run of `source` touched, and at least one of them writes.

    `kind` is "flow" for a read after a write, "anti" for a write after a read, and "output" for two writes. `levels`
    are the loops around both, the outermost first. `carrier` is the position of the one that carries the dependence,
    or None if both run in the same iteration of all.
    """

    def __init__(
        self,
        source: MemoryUse,
        target: MemoryUse,
        levels: Sequence[Level],
        carrier: int | None,
        points: PointSet,
        differences: Sequence[AffineExpr],
    ) -> None:
        self.source = source.op
        self.target = target.op
        self.kind = "output" if source.is_write and target.is_write else ("anti", "flow")[source.is_write]
        self.levels = tuple(levels)
        self.carrier = carrier
        self._points = points
        self._differences = differences

    @property
    def is_exact(self) -> bool:
        """False if the analysis had to assume the worst about something, so that the dependence may not be real."""
        return self._points.is_exact

    def may_have(self, signs: Mapping[int, Sign]) -> bool:
        """Whether the distances at these levels can have these signs, all at once."""
        points = self._points.copy()
        for level, sign in signs.items():
            if sign:
                points.require(self._differences[level] * sign - 1)
            else:
                points.require_zero(self._differences[level])
        return not points.is_empty()

    @cached_property
    def distances(self) -> tuple[tuple[int | None, int | None], ...]:
        """For each level, the least and the greatest value of the target's counter less the source's, or None."""
        return tuple(self._points.bounds(difference) for difference in self._differences)

    @cached_property
    def directions(self) -> tuple[str, ...]:
        """For each level, how the source's counter compares with the target's: <, =, >, <=, >=, <> or *."""
        signs: tuple[Sign, ...] = (-1, 0, 1)
        possible = [tuple(sign for sign in signs if self.may_have({at: sign})) for at in range(len(self.levels))]
        return tuple(_DIRECTIONS.get(each, "*") for each in possible)

    def __repr__(self) -> str:
        return f"<{self.kind} dependence from {self.source.name} to {self.target.name}: ({', '.join(self.directions)})>"


def is_inert(op: Operation) -> bool:
    """Whether it is a prefetch or a load whose value is not used, so that no result depends on when it runs."""
    return isinstance(op, Prefetch) or (isinstance(op, Access) and bool(op.results) and not op.result.is_used)


def subscripts_of(op: Operation) -> AppliedMap | None:
    """Those of a load or a store, of `affine` or of `memref`."""
    if isinstance(op, Access):
        return op.subscripts
    return applied_to(op.indices) if isinstance(op, Load | Store) else None


def _path_to(op: Operation) -> list[Operation]:
    """The op, after those around it from its function on."""
    path = [op]
    while not path[-1].has_trait(ISOLATED_FROM_ABOVE) or len(path) == 1:
        parent = path[-1].parent_op
        if parent is None:
            break
        path.append(parent)
    return path[::-1]


def _levels_of(op: Operation, region: Region | None) -> list[Level]:
    if isinstance(op, For | Parallel):
        return [Level(op, counter) for counter in op.induction_variables()]
    assert region is not None
    runs_once = isinstance(op, FunctionLike) or (isinstance(op, RegionBranchLike) and not op.is_repetitive(region))
    return [] if runs_once and len(region) == 1 else [Level(op, None)]


def _may_precede(first: Operation, second: Operation) -> bool:
    """For two ops directly inside one op, in one run of its regions."""
    if first.parent_block is second.parent_block:
        return first.is_before(second)
    parent, region = first.parent_op, first.parent_region
    if region is second.parent_region or not isinstance(parent, RegionBranchLike):
        return True
    return any(target is not None for target in parent.region_targets(region))


def _changes_in(loop: Operation) -> Callable[[Value], bool]:
    """Makes the test of whether a value may differ between two iterations of `loop`."""
    scope = scope_of(loop) if isinstance(loop, For | Parallel) else None

    def changes(value: Value) -> bool:
        block = value.parent_block
        owner = None if block is None else block.parent_op
        if block is None or owner is None or not loop.is_ancestor_of(owner):
            return False
        if owner is loop and block.is_entry and isinstance(loop, FunctionLike):
            return False
        return scope is None or value.op is None or scope_of(value.op) is not scope or not is_symbol(value, scope)

    return changes


def _place(use: MemoryUse, run: Run, space: Space) -> list[AffineExpr] | None:
    """The position of any one element that it touches; None if that cannot be told."""
    access, subscripts = use.op, subscripts_of(use.op)
    if subscripts is None or use.memref is None:
        return None
    place = run.results(subscripts)
    if isinstance(access, Access) and access.is_vector:
        vector = access.accessed_value.type
        if vector.is_scalable or vector.rank > len(place):
            return None
        for at, size in enumerate(vector.shape, len(place) - vector.rank):
            lane = space.unknown()
            space.points.require(lane)
            space.points.require(size - 1 - lane)
            place[at] += lane
    type: MemRefType = use.memref.type
    if has_distinct_elements(type):
        return place
    layout = type.layout_map()
    return None if layout.num_symbols else [expr.replace(place) for expr in layout.results]


def _require_same_place(source: MemoryUse, target: MemoryUse, runs: Sequence[Run], space: Space) -> bool:
    """Returns whether both places are known."""
    here, there = _place(source, runs[0], space), _place(target, runs[1], space)
    if here is None or there is None or len(here) != len(there):
        return False
    types = {use.memref.type for use in (source, target) if use.memref is not None}
    if len(types) > 1 and not all(map(has_distinct_elements, types)):
        return False
    for one, other in zip(here, there, strict=True):
        space.points.require_zero(one - other)
    return True


def _dependence(source: MemoryUse, target: MemoryUse, levels: list[Level], carrier: int | None) -> Dependence | None:
    changes = (lambda value: False) if carrier is None else _changes_in(levels[carrier].loop)
    memrefs = [without_casts(use.memref) for use in (source, target) if use.memref is not None]
    bases = [base_buffer(memref) for memref in memrefs]
    if len(bases) == 2 and bases[0] is bases[1] and changes(bases[0]) and is_allocation(bases[0]):
        return None  # each iteration has a buffer of its own
    space = Space()
    runs = Run(space, source.op, changes), Run(space, target.op, changes)
    is_one_memref = len(memrefs) == 2 and memrefs[0] is memrefs[1] and not changes(memrefs[0])
    if not (is_one_memref and _require_same_place(source, target, runs, space)):
        space.points.is_exact = False
    differences = [constant(0)] * len(levels)
    for at, (_, counter) in enumerate(levels if carrier is not None else ()):
        differences[at] = space.unknown() if counter is None else runs[1].index(counter) - runs[0].index(counter)
        if carrier is not None and at < carrier:
            space.points.require_zero(differences[at])
        elif at == carrier:
            space.points.require(differences[at] - 1)
    if space.points.is_empty():
        return None
    return Dependence(source, target, levels, carrier, space.points, differences)


def dependences_between(
    source: MemoryUse, target: MemoryUse, may_carry: Callable[[Operation], bool], in_one_iteration: bool = True
) -> Iterator[Dependence]:
    """Those between two uses of memory that may overlap: for each loop that `may_carry` accepts, and for none."""
    here, there = _path_to(source.op), _path_to(target.op)
    common = 0
    while common < min(len(here), len(there)) - 1 and here[common] is there[common]:
        common += 1
    levels = [level for at in range(common) for level in _levels_of(here[at], here[at + 1].parent_region)]
    carriers: list[int | None] = [at for at, level in enumerate(levels) if may_carry(level.loop)]
    first, second = here[common], there[common]
    if in_one_iteration and source.op is not target.op and (first is second or _may_precede(first, second)):
        carriers.append(None)
    for carrier in carriers:
        dependence = _dependence(source, target, levels, carrier)
        if dependence is not None:
            yield dependence


def conflicting_pairs(uses: Sequence[MemoryUse], aliases: Aliases) -> Iterator[tuple[MemoryUse, MemoryUse]]:
    """Each ordered pair of uses whose memory may overlap, and of which at least one is a write."""
    by_memref: dict[Value | None, list[MemoryUse]] = {}
    for use in uses:
        by_memref.setdefault(use.memref, []).append(use)
    for write in (use for use in uses if use.is_write):
        for memref, others in by_memref.items():
            for other in others if aliases.may_overlap(write.memref, memref) else ():
                yield write, other
                if not other.is_write:
                    yield other, write


def dependences_in(op: Operation) -> list[Dependence]:
    """The dependences among the ops inside a loop or a function, during one run of it."""
    uses = [use for use in uses_in(op) if use.op is not op]
    pairs = conflicting_pairs(uses, Aliases())
    return [each for pair in pairs for each in dependences_between(*pair, op.is_ancestor_of)]
