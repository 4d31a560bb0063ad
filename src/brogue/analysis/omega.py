"""Decides whether linear constraints have a solution in the integers, by Pugh's Omega test.

A constraint is a row: a constant term, and then a factor for each variable. An equality says that its sum is 0, and an
inequality that it is at least 0.

1. Each equality is solved for a variable. If none has a factor of 1, Euclid's algorithm changes the variables until one
   does.
2. A variable is taken out of the inequalities by pairing each of its lower bounds with each of its upper bounds. That
   gives the *real shadow*, which is exact if all bounds on one side have a factor of 1.
3. Otherwise, if two opposite rows leave only a few planes between them, as a remainder does, each plane is tried.
4. Otherwise there is no solution if the real shadow has none, and there is one if the narrower *dark shadow* has one.
   Any other solution lies close to a lower bound, and each of those few planes is tried.

The problem is NP-complete, so the work is limited. A `TooHard` says that the limit was reached.
"""

from __future__ import annotations

from math import gcd
from typing import Final, final

Row = list[int]

_MOST_ROWS: Final = 50_000  # that one question may make
_DEEPEST: Final = 100
_NARROW: Final = 8


class TooHard(Exception):
    """The answer would take too long to find."""


def _combined(row: Row, scale: int, other: Row, other_scale: int) -> Row:
    return [entry * scale + other[at] * other_scale for at, entry in enumerate(row)]


def _common_factor(row: Row) -> int:
    return gcd(*row[1:])


def _smallest_factor(row: Row) -> int:
    best = 0
    for at in range(1, len(row)):
        if row[at] and (best == 0 or abs(row[at]) < abs(row[best])):
            best = at
    return best


def _solve_equalities(equalities: list[Row], others: list[Row]) -> bool:
    """Use up the equalities, and rewrite `others` in the variables that are left. False if they have no solution."""
    while equalities:
        row = equalities.pop()
        common = _common_factor(row)
        if row[0] % common if common else row[0]:
            return False
        row = [entry // common for entry in row] if common else row
        while at := _smallest_factor(row):
            pivot = row[at]
            shift = [entry // pivot for entry in row]
            if abs(pivot) != 1:
                shift[at] = 0  # the variable stays, less whole multiples of the others
            for rows in (equalities, others):
                for index, other in enumerate(rows):
                    if other[at]:
                        rows[index] = _combined(other, 1, shift, -other[at])
            row = _combined(row, 1, shift, -pivot)
    return True


def _tightened(inequalities: list[Row], equalities: list[Row]) -> list[Row] | None:
    """The strictest row of each direction; None if two contradict. Pairs that meet are also added to `equalities`."""
    constants: dict[tuple[int, ...], int] = {}
    for row in inequalities:
        common = _common_factor(row)
        if common:
            factors = tuple([entry // common for entry in row[1:]])
            bound = row[0] // common
            constants[factors] = min(bound, constants.get(factors, bound))
        elif row[0] < 0:
            return None
    rows: list[Row] = []
    for factors, bound in constants.items():
        rows.append([bound, *factors])
        opposite = constants.get(tuple([-entry for entry in factors]))
        if opposite is not None and bound + opposite < 0:
            return None
        if opposite is not None and bound + opposite == 0:
            equalities.append(rows[-1])
    return rows


def _easiest_variable(rows: list[Row]) -> tuple[int, bool]:
    """The variable to take out next, and whether its real shadow is exact."""
    best, best_cost, best_is_exact = 0, 0, False
    for at in range(1, len(rows[0])):
        lowers = [row[at] for row in rows if row[at] > 0]
        uppers = [-row[at] for row in rows if row[at] < 0]
        if lowers or uppers:
            is_exact = sum(lowers) == len(lowers) or sum(uppers) == len(uppers)
            cost = len(lowers) * len(uppers) if is_exact else sum(lowers) * sum(uppers)
            if best == 0 or (is_exact and not best_is_exact) or (is_exact == best_is_exact and cost < best_cost):
                best, best_cost, best_is_exact = at, cost, is_exact
    return best, best_is_exact


def _narrowest_slab(rows: list[Row]) -> tuple[Row, int]:
    """Of the rows that have an opposite, the one whose sum can take the fewest values, and how many those are."""
    constants = {tuple(row[1:]): row[0] for row in rows}
    best, best_width = rows[0], _NARROW + 1
    for row in rows:
        opposite = constants.get(tuple([-entry for entry in row[1:]]))
        if opposite is not None and row[0] + opposite + 1 < best_width:
            best, best_width = row, row[0] + opposite + 1
    return best, best_width


@final
class _Solver:
    def __init__(self) -> None:
        self._rows_left = _MOST_ROWS

    def _spend(self, rows: int) -> None:
        self._rows_left -= rows
        if self._rows_left < 0:
            raise TooHard

    def _shadow(self, rows: list[Row], at: int, is_dark: bool) -> list[Row]:
        lowers, uppers = [row for row in rows if row[at] > 0], [row for row in rows if row[at] < 0]
        self._spend(len(lowers) * len(uppers))
        shadow = [row for row in rows if not row[at]]
        for lower in lowers:
            for upper in uppers:
                row = _combined(lower, -upper[at], upper, lower[at])
                if is_dark:
                    row[0] -= (lower[at] - 1) * (-upper[at] - 1)
                shadow.append(row)
        return shadow

    def has_solution(self, equalities: list[Row], inequalities: list[Row], depth: int) -> bool:
        if depth > _DEEPEST:
            raise TooHard
        self._spend(len(inequalities))
        pending, rows = list(equalities), list(inequalities)
        while True:
            tight = _tightened(rows, pending) if _solve_equalities(pending, rows) else None
            if not tight:
                return tight is not None
            rows = tight
            if not pending:
                at, is_exact = _easiest_variable(rows)
                if not is_exact:
                    return self._has_solution_between_shadows(rows, at, depth + 1)
                rows = self._shadow(rows, at, False)

    def _has_solution_between_shadows(self, rows: list[Row], at: int, depth: int) -> bool:
        side, width = _narrowest_slab(rows)
        if width <= _NARROW:
            return self._has_solution_near(rows, side, width, depth)
        if self.has_solution([], self._shadow(rows, at, True), depth):
            return True
        if not self.has_solution([], self._shadow(rows, at, False), depth):
            return False
        widest = max([-row[at] for row in rows])
        for row in rows:
            if row[at] > 0 and self._has_solution_near(rows, row, row[at] + (-row[at]) // widest, depth):
                return True
        return False

    def _has_solution_near(self, rows: list[Row], side: Row, width: int, depth: int) -> bool:
        """Whether there is one for which the sum of `side` is less than `width`."""
        gap = 0
        while gap < width and not self.has_solution([[side[0] - gap, *side[1:]]], rows, depth):
            gap += 1
        return gap < width


def has_solution(equalities: list[Row], inequalities: list[Row]) -> bool:
    return _Solver().has_solution(equalities, inequalities, 0)


def minimum(equalities: list[Row], inequalities: list[Row], objective: Row) -> int | None:
    """The least value of a sum under constraints that have a solution; None if there is no least."""
    negated = [-entry for entry in objective[1:]]
    # There is no least value if the sum falls along a direction that no constraint ends.
    if has_solution([[0, *row[1:]] for row in equalities], [[0, *row[1:]] for row in inequalities] + [[-1, *negated]]):
        return None
    low, high = -1, 0  # some value is at most `high`, and none is at most `low`
    while not has_solution(equalities, [*inequalities, [high - objective[0], *negated]]):
        low, high = high, 2 * high + 1
    while low < 0 and has_solution(equalities, [*inequalities, [low - objective[0], *negated]]):
        low, high = 2 * low, low
    while high - low > 1:
        middle = (low + high) // 2
        if has_solution(equalities, [*inequalities, [middle - objective[0], *negated]]):
            high = middle
        else:
            low = middle
    return high
