"""Simplifying an affine expression by flattening it to a sum of variables with coefficients."""

from __future__ import annotations

from math import gcd
from typing import Final

from brogue.ir.affine_expr import (
    ADD,
    CEILDIV,
    CONSTANT,
    DIM,
    FLOORDIV,
    MOD,
    MUL,
    SYMBOL,
    AffineExpr,
    binary,
    constant,
)

_ONE: Final = constant(1)

# Coefficients by variable. A variable is a dimension, a symbol, `_ONE`, or an operation that is not linear.
_Sum = dict[AffineExpr, int]


class _Flattener:
    def __init__(self) -> None:
        self.locals: dict[AffineExpr, int] = {}  # the non-linear operations, numbered as they are met
        self.undefined = False

    def flatten(self, expr: AffineExpr) -> _Sum:
        kind = expr.kind
        if kind == CONSTANT:
            return {_ONE: expr.value}
        if not expr.operands:
            return {expr: 1}
        lhs, rhs = self.flatten(expr.lhs), self.flatten(expr.rhs)
        if kind == ADD:
            for variable, coefficient in rhs.items():
                lhs[variable] = lhs.get(variable, 0) + coefficient
            return lhs
        if expr.rhs.kind != CONSTANT:
            return {self.local(binary(kind, self.rebuild(lhs), self.rebuild(rhs))): 1}
        by = expr.rhs.value
        if kind == MUL:
            return {variable: coefficient * by for variable, coefficient in lhs.items()}
        if by <= 0:
            self.undefined = True
            return lhs
        common = by
        for coefficient in lhs.values():
            common = gcd(common, coefficient)
        reduced = {variable: coefficient // common for variable, coefficient in lhs.items()}
        if common == by:
            return {} if kind == MOD else reduced
        division = CEILDIV if kind == CEILDIV else FLOORDIV
        quotient = self.local(binary(division, self.rebuild(reduced), constant(by // common)))
        if kind != MOD:
            return {quotient: 1}
        lhs[quotient] = lhs.get(quotient, 0) - by
        return lhs

    def local(self, expr: AffineExpr) -> AffineExpr:
        self.locals.setdefault(expr, len(self.locals))
        return expr

    def rank(self, variable: AffineExpr) -> tuple[int, int]:
        if variable is _ONE:
            return 3, 0
        if variable.kind == DIM or variable.kind == SYMBOL:
            return variable.kind - DIM, variable.value
        return 2, self.locals[variable]

    def rebuild(self, terms: _Sum) -> AffineExpr:
        total = constant(0)
        for variable in sorted(terms, key=self.rank):
            total = total + variable * terms[variable]
        return total


def simplify(expr: AffineExpr) -> AffineExpr:
    """`expr` with like terms gathered and common factors cancelled; unchanged if it divides by a number below 1."""
    flattener = _Flattener()
    terms = flattener.flatten(expr)
    return expr if flattener.undefined else flattener.rebuild(terms)
