"""Sets of integer points that affine constraints describe, and exact answers about them.

Constraints are affine expressions, whose dimensions and symbols are the unknowns. Each is made linear for `omega`: a
division by a number becomes a new unknown, held between two bounds. Any other product or division becomes an unknown
about which nothing is known, so the set may grow by it, but never shrinks.
"""

from __future__ import annotations

from typing import Final, final

from brogue.analysis.omega import Row, TooHard, has_solution, minimum
from brogue.ir.affine import IntegerSet
from brogue.ir.affine_expr import ADD, CEILDIV, CONSTANT, MOD, MUL, AffineExpr

__all__ = ["PointSet"]

_Sum = dict[int, int]  # factors by the number of their unknown
_CONSTANT_TERM: Final = 0


def _plus(first: _Sum, second: _Sum, factor: int) -> _Sum:
    total = dict(first)
    for unknown, entry in second.items():
        total[unknown] = total.get(unknown, 0) + entry * factor
    return total


@final
class PointSet:
    """The integer points that satisfy some constraints: at first those of `constraints`, or none.

    Arithmetic does not wrap around. `is_exact` turns false when a constraint is not affine, or a question takes too
    long. The answers are then those for a larger set.
    """

    def __init__(self, constraints: IntegerSet | None = None) -> None:
        self.is_exact = True
        self._sums: dict[AffineExpr, _Sum] = {}
        self._width = 1
        self._equalities: list[_Sum] = []
        self._inequalities: list[_Sum] = []
        if constraints is not None:
            for at, expr in enumerate(constraints.constraints):
                (self._equalities if constraints.equalities[at] else self._inequalities).append(self._linear(expr))

    def copy(self) -> PointSet:
        other = PointSet()
        other.is_exact, other._sums, other._width = self.is_exact, dict(self._sums), self._width
        other._equalities, other._inequalities = list(self._equalities), list(self._inequalities)
        return other

    def require(self, expr: AffineExpr) -> None:
        """Keep the points where `expr` is at least 0."""
        self._inequalities.append(self._linear(expr))

    def require_zero(self, expr: AffineExpr) -> None:
        """Keep the points where `expr` is 0."""
        self._equalities.append(self._linear(expr))

    def is_empty(self) -> bool:
        """Whether it is certain to have no points."""
        try:
            return not has_solution(self._rows(self._equalities), self._rows(self._inequalities))
        except TooHard:
            self.is_exact = False
            return False

    def bounds(self, expr: AffineExpr) -> tuple[int | None, int | None]:
        """The least and the greatest value of `expr`. Each is None if there is none, as in an empty set."""
        objective = self._linear(expr)
        if self.is_empty():
            return None, None
        highest = self._minimum(_plus({}, objective, -1))
        return self._minimum(objective), None if highest is None else -highest

    def _minimum(self, objective: _Sum) -> int | None:
        equalities, inequalities = self._rows(self._equalities), self._rows(self._inequalities)
        try:
            return minimum(equalities, inequalities, self._rows([objective])[0])
        except TooHard:
            self.is_exact = False
            return None

    def _rows(self, sums: list[_Sum]) -> list[Row]:
        rows = []
        for terms in sums:
            row = [0] * self._width
            for unknown, factor in terms.items():
                row[unknown] = factor
            rows.append(row)
        return rows

    def _unknown(self) -> _Sum:
        self._width += 1
        return {self._width - 1: 1}

    def _linear(self, root: AffineExpr) -> _Sum:
        pending = [root]
        while pending:
            expr = pending[-1]
            missing = [operand for operand in expr.operands if operand not in self._sums]
            if missing:
                pending += missing
            elif pending.pop() not in self._sums:
                self._sums[expr] = self._from_operands(expr)
        return self._sums[root]

    def _from_operands(self, expr: AffineExpr) -> _Sum:
        if not expr.operands:
            return {_CONSTANT_TERM: expr.value} if expr.kind == CONSTANT else self._unknown()
        lhs, by = self._sums[expr.lhs], expr.rhs.value
        if expr.kind == ADD:
            return _plus(lhs, self._sums[expr.rhs], 1)
        if expr.rhs.kind != CONSTANT or (expr.kind != MUL and by <= 0):
            self.is_exact = False
            return self._unknown()
        if expr.kind == MUL:
            return _plus({}, lhs, by)
        quotient = self._unknown()
        remainder = _plus(lhs, quotient, -by)
        if expr.kind == CEILDIV:
            remainder = _plus({}, remainder, -1)
        self._inequalities += [remainder, _plus({_CONSTANT_TERM: by - 1}, remainder, -1)]
        return remainder if expr.kind == MOD else quotient
