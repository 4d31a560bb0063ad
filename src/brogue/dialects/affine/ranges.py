"""Simplifies maps with what the loops around them tell about their operands: a counter's range, and its multiples."""

from __future__ import annotations

from itertools import groupby
from math import gcd

from brogue.dialects.affine.composing import composed
from brogue.dialects.affine.control import For
from brogue.dialects.affine.maps import AppliedMap
from brogue.dialects.affine.scopes import loop_of
from brogue.ir.affine_expr import ADD, CEILDIV, CONSTANT, DIM, FLOORDIV, MOD, AffineExpr, binary, constant
from brogue.ir.affine_simplify import coefficients
from brogue.ir.core import Value

Range = tuple[int | None, int | None]
"""The least and the greatest value, each where it is known."""


def counter_range(value: Value) -> Range:
    loop = loop_of(value)
    if not isinstance(loop, For):
        return None, None
    lower, upper = loop.lower.number, loop.upper.number
    if upper is None:
        return lower, None
    if lower is None or upper <= lower:
        return lower, upper - 1
    return lower, upper - 1 - (upper - lower - 1) % loop.step


def _divided(kind: int, number: int | None, by: int) -> int | None:
    if number is None:
        return None
    return number // by if kind == FLOORDIV else -(-number // by)


def _divisor_of(expr: AffineExpr) -> int | None:
    """The number that a division or a remainder is by, if it is positive."""
    is_division = expr.kind in (MOD, FLOORDIV, CEILDIV)
    return expr.rhs.value if is_division and expr.rhs.kind == CONSTANT and expr.rhs.value > 0 else None


def range_of(expr: AffineExpr, inputs: AppliedMap) -> Range:
    by = _divisor_of(expr)
    if by is not None:
        low, high = range_of(expr.lhs, inputs)
        if expr.kind != MOD:
            return _divided(expr.kind, low, by), _divided(expr.kind, high, by)
        if low is not None and high is not None and low // by == high // by:
            return low % by, high % by
        return 0, by - 1
    factors = coefficients(expr, inputs.map.num_dims, inputs.map.num_symbols)
    if factors is None:
        return None, None
    low = high = factors.pop()
    for factor, value in zip(factors, inputs.operands, strict=True):
        if factor:
            least, greatest = counter_range(value)[:: 1 if factor > 0 else -1]
            low = None if low is None or least is None else low + factor * least
            high = None if high is None or greatest is None else high + factor * greatest
    return low, high


def _counted_by(expr: AffineExpr, inputs: AppliedMap) -> For | None:
    loop = loop_of(inputs.operands[expr.value]) if expr.kind == DIM else None
    return loop if isinstance(loop, For) else None


def _known_factor(expr: AffineExpr, inputs: AppliedMap) -> int:
    loop = _counted_by(expr, inputs)
    return expr.divisor if loop is None else gcd(loop.step, *(each.divisor for each in loop.lower_map.results))


def _is_digit(expr: AffineExpr, inputs: AppliedMap, base: int) -> bool:
    """Whether it is a constant or a counter that is at least 0 and less than `base`."""
    if expr.kind == CONSTANT:
        return 0 <= expr.value < base
    loop = _counted_by(expr, inputs)
    lower, upper = (None, None) if loop is None else (loop.lower.number, loop.upper.number)
    return lower is not None and upper is not None and lower >= 0 and upper <= base


def _simplified_division(expr: AffineExpr, by: int, inputs: AppliedMap) -> AffineExpr:
    kind, dividend = expr.kind, expr.lhs
    low, high = range_of(dividend, inputs)
    if low is not None and high is not None:
        if kind != MOD and _divided(kind, low, by) == _divided(kind, high, by):
            return binary(kind, constant(low), expr.rhs)
        if kind == MOD and 0 <= low < by and high < by:
            return dividend
    for multiple, rest in (dividend.operands, dividend.operands[::-1]) if dividend.kind == ADD else ():
        factor = _known_factor(multiple, inputs)
        if _is_digit(rest, inputs, factor):
            if kind == FLOORDIV and by % factor == 0:
                return multiple // by
            return rest % by if kind == MOD and factor % by == 0 else expr
    if kind == FLOORDIV and _is_digit(dividend, inputs, by):
        return constant(0)
    return constant(0) if kind == MOD and _known_factor(dividend, inputs) % by == 0 else expr


def _simplified(expr: AffineExpr, inputs: AppliedMap) -> AffineExpr:
    if not expr.operands:
        return expr
    expr = binary(expr.kind, _simplified(expr.lhs, inputs), _simplified(expr.rhs, inputs))
    by = _divisor_of(expr)
    return expr if by is None else _simplified_division(expr, by, inputs)


def without_needless_divisions(whole: AppliedMap) -> AppliedMap:
    """`%i mod 8` is `%i` in a loop from 0 to 8, and 0 in a loop from 0 with a step of 8."""
    return whole.with_results([_simplified(expr, whole) for expr in whole.map.results])


def without_idle_results(bound: AppliedMap, is_max: bool) -> AppliedMap:
    """A maximum or a minimum, less the results that never decide it."""
    if not bound.operands:
        return bound
    ranges = [range_of(expr, bound) for expr in bound.map.results]
    exprs = [
        constant(low) if low is not None and low == high else expr
        for expr, (low, high) in zip(bound.map.results, ranges, strict=True)
    ]
    if not is_max:
        ranges = [(None if high is None else -high, None if low is None else -low) for low, high in ranges]
    # Later results are dropped first, and only for one that is still there, so one of several equal ones stays.
    kept = list(range(len(exprs)))
    for at in reversed(range(len(exprs))):
        high = ranges[at][1]
        others = [ranges[other][0] for other in kept if other != at]
        if high is not None and any(low is not None and low >= high for low in others):
            kept.remove(at)
    return bound.with_results([exprs[at] for at in kept])


def canonical_bound(bound: AppliedMap, is_lower: bool) -> AppliedMap:
    """A loop's bound in the form that canonicalization gives it."""
    if is_lower:
        bound = without_idle_results(composed(bound).canonical(), is_max=True)
    else:
        bound = composed(without_idle_results(bound, is_max=False)).canonical()
    return bound.with_results([expr for expr, _ in groupby(bound.map.results)])
