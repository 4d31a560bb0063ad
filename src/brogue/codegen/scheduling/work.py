"""What one kernel must compute, before anything about its loops is decided."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from brogue.codegen.indices import Substitution, Terms, bounds, number, stride, terms_of, total
from brogue.codegen.nodes import DIV, MOD, PARTIAL, RESULT, SUM, VAR, Node, loads_in, node, points, var, walk
from brogue.codegen.steps import Nodes


class Work(NamedTuple):
    """For each trip of `parallel`, it runs a reduction over `reduced`, if there are `updates`, and stores `values`."""

    parallel: Nodes
    reduced: Nodes
    firsts: Nodes
    updates: Nodes
    places: Nodes
    values: Nodes
    ahead: Nodes = ()  # LOADs to prefetch

    @classmethod
    def of(cls, counters: Sequence[Node], places: Sequence[Node], values: Sequence[Node]) -> Work:
        """The values have at most one reduction among them."""
        parallel = tuple(each for each in counters if each.kind == VAR)
        results = [each for each in walk(values) if each.kind == RESULT] if any(v.reductions for v in values) else []
        if not results:
            return cls(parallel, (), (), (), tuple(places), tuple(values))
        (reduction,) = {each.operands[0] for each in results}
        opened = Substitution({each: node(PARTIAL, each.type, each.detail) for each in results})
        count = len(reduction.operands) // 2
        firsts, updates = reduction.operands[:count], reduction.operands[count:]
        return cls(parallel, reduction.detail, firsts, updates, tuple(places), tuple(map(opened, values)))

    @property
    def roots(self) -> Nodes:
        return self.firsts + self.updates + self.places + self.values

    @property
    def trips(self) -> int:
        return points(self.parallel + self.reduced)

    @property
    def is_in_place(self) -> bool:
        """Whether it reads a buffer that it writes, so that no element may be computed twice."""
        read = self.firsts + self.updates + self.values
        return any(place.detail in each.inputs for place in self.places for each in read)

    def replaced(self, replacements: Mapping[Node, Node]) -> Work:
        change = Substitution(replacements)
        return Work(self.parallel, self.reduced, *(tuple(map(change, part)) for part in self[2:]))

    def with_loops(self, old: Node, new: Sequence[Node], index: Node) -> Work:
        """The loop `old` becomes the loops `new`, in which its counter is `index`."""
        kept = [each for each in new if each.size > 1]
        index = Substitution({each: number(0) for each in new if each.size == 1})(index)

        def loops(counters: Nodes) -> Nodes:
            return tuple(each for counter in counters for each in (kept if counter is old else [counter]))

        return self.replaced({old: index})._replace(parallel=loops(self.parallel), reduced=loops(self.reduced))

    def split(self, old: Node, inner: int) -> Work:
        high, low = var(f"{old.name}.h", old.size // inner), var(f"{old.name}.l", inner)
        return self.with_loops(old, [high, low], total([(high, inner), (low, 1)]))

    def part(self, old: Node, start: int, count: int) -> Work:
        new = var(old.name, count)
        return self.with_loops(old, [new], total([(new, 1)], start))


def without_divisions(work: Work) -> Work:
    """Splits each loop whose counter a reshape takes apart."""
    for each in walk(work.roots):
        if each.kind in (DIV, MOD):
            for atom, factor in terms_of(each.operands[0])[0].items():
                inner, rest = divmod(each.detail, abs(factor))
                if atom.kind == VAR and not rest and 1 < inner < atom.size and atom.size % inner == 0:
                    return without_divisions(work.split(atom, inner))
    return work


def pieces_of(work: Work) -> list[Work]:
    """Cuts the parallel loops into ranges, in each of which it is known which way each CHOICE goes."""
    choices = {each for root in work.roots for each in root.choices}
    for index, bound in sorted(choices, key=lambda each: (each[0].rank, each[1])):
        terms = terms_of(index)[0]
        if all(atom in work.parallel for atom in terms):
            counter = max(terms, key=lambda atom: abs(terms[atom]))
            cut = _first_change(index, bound, counter)
            parts = work.part(counter, 0, cut), work.part(counter, cut, counter.size - cut)
            return [piece for part in parts for piece in pieces_of(part)]
    return [work]


def _first_change(index: Node, bound: int, counter: Node) -> int:
    def sides(trip: int) -> list[bool]:
        return [each < bound for each in bounds(Substitution({counter: number(trip)})(index)) or ()]

    first = sides(0)
    return min(bisect_left(range(counter.size), True, key=lambda trip: sides(trip) != first), counter.size - 1)


def _linear_forms(work: Work) -> list[Terms]:
    users = [each for each in walk(work.roots) if each.kind != SUM]
    indices = {*work.roots, *(operand for each in users for operand in each.operands)}
    return [terms_of(each)[0] for each in indices if each.kind in (SUM, VAR)]


def coalesced(work: Work) -> Work:
    """Joins two loops wherever every index goes through them as through one. A reduction keeps its order."""
    forms = _linear_forms(work)
    for outer, inner in [*permutations(work.parallel, 2), *zip(work.reduced, work.reduced[1:], strict=False)]:
        if all(form.get(outer, 0) == form.get(inner, 0) * inner.size for form in forms):
            both = var(inner.name, outer.size * inner.size)
            # At once, or quotients would be simplified for the range that the inner loop had.
            joined = work.replaced({outer: number(0), inner: both})
            parallel, reduced = (
                tuple(both if each is inner else each for each in loops if each is not outer) for loops in work[:2]
            )
            return coalesced(joined._replace(parallel=parallel, reduced=reduced))
    return work


def distance(access: Node, counter: Node) -> int:
    """The size of a LOAD's stride along a loop; a great one if it varies."""
    step = stride(access.operands[0], counter)
    return access.detail.size if step is None else abs(step)


def largest_load(roots: Sequence[Node]) -> Node | None:
    return max(loads_in(roots), key=lambda each: points(each.vars), default=None)


def outermost_first(counters: Sequence[Node], access: Node | None) -> list[Node]:
    """In the order in which the access goes through memory. The loops that it does not depend on are outermost."""
    if access is None:
        return list(counters)
    return sorted(counters, key=lambda each: -(distance(access, each) or access.detail.size + 1))
