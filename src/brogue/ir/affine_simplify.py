"""Simplifying an affine expression by flattening it to a sum of variables with coefficients."""

from __future__ import annotations

from collections.abc import Callable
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
    dim,
    symbol,
)

_ONE: Final = constant(1)

# Coefficients by variable. A variable is a dimension, a symbol, `_ONE`, or an operation that is not linear.
_Sum = dict[AffineExpr, int]


def _total(terms: _Sum, rank: Callable[[AffineExpr], tuple[int, ...]]) -> AffineExpr:
    total = constant(0)
    for variable in sorted(terms, key=rank):
        total = total + variable * terms[variable]
    return total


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
        return _total(terms, self.rank)

    def position_rank(self, variable: AffineExpr) -> tuple[int, int, int, int]:
        """A sum that is not purely affine is ordered by its first variables: `d0 + d0 * s0 + s0 + d1 * s1 + s1`."""
        if variable is _ONE:
            return 2, 0, 0, 0
        if variable.kind == DIM or variable.kind == SYMBOL:
            return 0, variable.value, 0 if variable.kind == DIM else 3, -1
        met = self.locals[variable]
        if not variable.operands or variable.lhs.kind < DIM or variable.rhs.operands:
            return 1, met, 0, 0
        lhs, rhs = variable.lhs, variable.rhs
        if lhs.kind == SYMBOL:
            return 0, lhs.value, 3, met
        return (0, lhs.value, 1, -met) if rhs.kind == CONSTANT else (0, lhs.value, 2, rhs.value)


def _exact_quotient(expr: AffineExpr, divisor: AffineExpr) -> AffineExpr | None:
    """`expr / divisor`, if the symbol `divisor` is a factor of each term."""
    if not expr.operands:
        if expr is divisor:
            return _ONE
        return expr if expr is constant(0) else None
    if expr.kind == FLOORDIV or expr.kind == CEILDIV:
        return None
    lhs, rhs = _exact_quotient(expr.lhs, divisor), _exact_quotient(expr.rhs, divisor)
    if expr.kind != MUL:
        return None if lhs is None or rhs is None else binary(expr.kind, lhs, rhs)
    if lhs is not None:
        return lhs * expr.rhs
    return None if rhs is None else expr.lhs * rhs


def _rounded_quotient(expr: AffineExpr, divisor: AffineExpr, kind: int) -> AffineExpr | None:
    """Two divisions that round the same way can change places, which may make the one by `divisor` exact."""
    exact = _exact_quotient(expr, divisor)
    if exact is not None:
        return exact
    if expr.kind == kind:
        inner = _rounded_quotient(expr.lhs, divisor, kind)
        return None if inner is None else binary(kind, inner, expr.rhs)
    if expr.kind != ADD or (_exact_quotient(expr.lhs, divisor) is None and _exact_quotient(expr.rhs, divisor) is None):
        return None
    lhs, rhs = _rounded_quotient(expr.lhs, divisor, kind), _rounded_quotient(expr.rhs, divisor, kind)
    return None if lhs is None or rhs is None else lhs + rhs


def _is_rounded_down(expr: AffineExpr, modulus: AffineExpr) -> bool:
    """Whether it is `e - e mod modulus`."""
    pending = [expr]
    while pending:
        term = pending.pop()
        if term.kind == ADD:
            pending.extend(term.operands)
        elif term.kind == MUL and term.rhs is constant(-1) and term.lhs.kind == MOD and term.lhs.rhs is modulus:
            flattener = _Flattener()
            rest = flattener.flatten(expr + term.lhs - term.lhs.lhs)
            if not flattener.undefined and not any(rest.values()):
                return True
    return False


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    """`(d0 * s0) floordiv s0` is `d0`, and `(d0 * s0) mod s0` is 0."""
    if not expr.operands:
        return expr
    kind, lhs, rhs = expr.kind, _cancel_symbols(expr.lhs), _cancel_symbols(expr.rhs)
    if kind == MOD:
        if _is_rounded_down(lhs, rhs) or (rhs.kind == SYMBOL and _exact_quotient(lhs, rhs) is not None):
            return constant(0)
    elif kind > MOD and rhs.kind == SYMBOL:
        quotient = _rounded_quotient(lhs, rhs, kind)
        if quotient is not None:
            return quotient
    return binary(kind, lhs, rhs)


def simplify(expr: AffineExpr) -> AffineExpr:
    """`expr` with like terms gathered and common factors cancelled; unchanged if it divides by a number below 1."""
    if not expr.is_pure_affine:
        expr = _cancel_symbols(expr)
    flattener = _Flattener()
    terms = flattener.flatten(expr)
    if flattener.undefined:
        return expr
    flat = flattener.rebuild(terms)
    return flat if flat is expr or expr.is_pure_affine else _total(terms, flattener.position_rank)


def coefficients(expr: AffineExpr, num_dims: int, num_symbols: int) -> list[int] | None:
    """The factor of each dimension and each symbol, and then the constant term; None unless `expr` is such a sum."""
    flattener = _Flattener()
    terms = flattener.flatten(expr)
    if flattener.undefined or flattener.locals:
        return None
    variables = [dim(at) for at in range(num_dims)] + [symbol(at) for at in range(num_symbols)] + [_ONE]
    return [terms.get(variable, 0) for variable in variables]
