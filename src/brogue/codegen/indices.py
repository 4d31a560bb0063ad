"""Arithmetic on indices, and substitution.

An index is kept as a sum of multiples of atoms, so that the stride of an access along a loop can be read off. The
quotients and remainders that reshapes bring cancel where the ranges of the loops allow it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import gcd, prod
from typing import Final

from brogue.codegen.nodes import CHOICE, DIV, MIN, MOD, SUM, VAR, Node, node
from brogue.ir.types import I64

Terms = dict[Node, int]

_MOST_CHOICES: Final = 6


def number(value: int) -> Node:
    return node(SUM, I64, ((), value))


def terms_of(index: Node) -> tuple[Terms, int]:
    if index.kind == SUM:
        return dict(zip(index.operands, index.detail[0], strict=True)), index.detail[1]
    return {index: 1}, 0


def known(index: Node) -> int | None:
    return index.detail[1] if index.kind == SUM and not index.operands else None


def total(parts: Iterable[tuple[Node, int]], constant: int = 0) -> Node:
    """The sum of each index times its factor."""
    terms: Terms = {}
    for part, factor in parts:
        inner, shift = terms_of(part)
        constant += shift * factor
        for atom, count in inner.items():
            terms[atom] = terms.get(atom, 0) + count * factor
    terms = {atom: count for atom, count in terms.items() if count}
    for atom, count in terms.items():
        if atom.kind == MOD:  # `x / n * n + x % n` is `x`
            quotient = node(DIV, I64, atom.detail, atom.operands)
            if terms.get(quotient) == count * atom.detail:
                rest = [each for each in terms.items() if each[0] not in (atom, quotient)]
                return total([*rest, (atom.operands[0], count)], constant)
    if not constant and list(terms.values()) == [1]:
        return next(iter(terms))
    atoms = tuple(sorted(terms, key=lambda atom: (-abs(terms[atom]), atom.rank)))
    return node(SUM, I64, (tuple(terms[atom] for atom in atoms), constant), atoms)


def shifted(index: Node, by: int) -> Node:
    return total([(index, 1)], by)


def bounds(index: Node) -> tuple[int, int] | None:
    """The least and the greatest value, if they are known."""
    if index.kind == VAR:
        return 0, index.size - 1
    if index.kind == MOD:
        return 0, index.detail - 1
    if index.kind in (DIV, MIN):
        inner = bounds(index.operands[0])
        if inner is None:
            return None
        if index.kind == DIV:
            return inner[0] // index.detail, inner[1] // index.detail
        return min(inner[0], index.detail), min(inner[1], index.detail)
    if index.kind != SUM:
        return None
    terms, low = terms_of(index)
    high = low
    for atom, factor in terms.items():
        inner = bounds(atom)
        if inner is None:
            return None
        low += min(factor * inner[0], factor * inner[1])
        high += max(factor * inner[0], factor * inner[1])
    return low, high


def divide(index: Node, divisor: int) -> tuple[Node, Node]:
    """The quotient, rounded down, and the remainder. An index whose bounds are not known must not be negative."""
    if divisor == 1:
        return index, number(0)
    terms, constant = terms_of(index)
    rest = total([each for each in terms.items() if each[1] % divisor], constant)
    span = bounds(rest)
    if span is None:
        return node(DIV, I64, divisor, (index,)), node(MOD, I64, divisor, (index,))
    carry = span[0] // divisor
    whole = total([(atom, factor // divisor) for atom, factor in terms.items() if not factor % divisor], carry)
    rest = shifted(rest, -carry * divisor)
    if span[1] // divisor == carry:
        return whole, rest
    quotient, remainder = _divide_in_steps(rest, divisor)
    return total([(whole, 1), (quotient, 1)]), remainder


def _divide_in_steps(index: Node, divisor: int) -> tuple[Node, Node]:
    """`(4 a + b) / 8` is `a / 2` if `b` is below 4."""
    for factor in terms_of(index)[0].values():
        unit = gcd(factor, divisor)
        if unit > 1:
            high, low = divide(index, unit)
            if low.kind != MOD and not any(atom.kind == MOD for atom in low.operands):
                quotient, middle = divide(high, divisor // unit)
                return quotient, total([(middle, unit), (low, 1)])
    return node(DIV, I64, divisor, (index,)), node(MOD, I64, divisor, (index,))


def at_most(index: Node, bound: int) -> Node:
    span = bounds(index)
    if span is not None and span[1] <= bound:
        return index
    return number(bound) if span is not None and span[0] >= bound else node(MIN, I64, bound, (index,))


def choice(index: Node, bound: int, below: Node, above: Node) -> Node:
    span = bounds(index)
    if below is above or (span is not None and span[1] < bound):
        return below
    if span is not None and span[0] >= bound:
        return above
    return node(CHOICE, below.type, bound, (index, below, above))


def can_split(*roots: Node) -> bool:
    """Whether cutting loops into a few ranges would settle all their CHOICEs."""
    indices = [index for index, _ in {each for root in roots for each in root.choices}]
    return len(indices) <= _MOST_CHOICES and all(atom.kind == VAR for each in indices for atom in terms_of(each)[0])


def flat(indices: Sequence[Node], shape: Sequence[int]) -> Node:
    """The position of an element in row-major order."""
    return total((index, prod(shape[at + 1 :])) for at, index in enumerate(indices))


def digits(index: Node, shape: Sequence[int]) -> list[Node]:
    """The inverse of `flat`."""
    found = [number(0)] * len(shape)
    axes = [at for at, size in enumerate(shape) if size > 1]
    for at in reversed(axes[1:]):
        index, found[at] = divide(index, shape[at])
    if axes:
        found[axes[0]] = index
    return found


def stride(index: Node, counter: Node) -> int | None:
    """How far the index moves with each trip of a loop; None if that varies."""
    if counter not in index.vars:
        return 0
    terms = terms_of(index)[0]
    if any(counter in atom.vars for atom in terms if atom is not counter):
        return None
    return terms[counter]


class Substitution:
    """Replaces nodes, all at once, and simplifies the indices that change."""

    def __init__(self, replacements: Mapping[Node, Node]) -> None:
        self._done = {old: new for old, new in replacements.items() if old is not new}
        self._vars = frozenset(self._done) if all(each.kind == VAR for each in self._done) else None

    def __call__(self, old: Node) -> Node:
        if self._vars is not None and self._vars.isdisjoint(old.vars):
            return old
        new = self._done.get(old)
        if new is None:
            operands = tuple(map(self, old.operands))
            new = self._done[old] = old if operands == old.operands else _rebuilt(old, operands)
        return new


def _rebuilt(old: Node, operands: tuple[Node, ...]) -> Node:
    if old.kind == SUM:
        return total(zip(operands, old.detail[0], strict=True), old.detail[1])
    if old.kind in (DIV, MOD):
        return divide(operands[0], old.detail)[old.kind == MOD]
    if old.kind == CHOICE:
        return choice(operands[0], old.detail, *operands[1:])
    if old.kind == MIN:
        return at_most(operands[0], old.detail)
    return node(old.kind, old.type, old.detail, operands)
