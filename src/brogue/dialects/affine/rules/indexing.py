"""Rules for `affine.apply`, `affine.min` and `affine.max`."""

from __future__ import annotations

from brogue.dialects.affine.composing import composed
from brogue.dialects.affine.indexing import Apply, MapOp, Max, Min
from brogue.dialects.affine.maps import SYMBOL_IDENTITY, AppliedMap, concatenated
from brogue.dialects.affine.ranges import without_needless_divisions
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.dialects.ub import PoisonAttr
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import CONSTANT, DIM, MOD, MUL, AffineExpr, constant
from brogue.ir.affine_simplify import coefficients
from brogue.ir.attributes import IntegerAttr
from brogue.ir.types import INDEX
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def _value_of(expr: AffineExpr, map: AffineMap, constants: Constants) -> int | PoisonAttr | None:
    if expr.kind == CONSTANT:
        return expr.value
    if not expr.operands:
        held = constants[expr.value if expr.kind == DIM else map.num_dims + expr.value]
        return held.signed if isinstance(held, IntegerAttr) else None
    lhs = _value_of(expr.lhs, map, constants)
    rhs = _value_of(expr.rhs, map, constants) if isinstance(lhs, int) else lhs
    if not isinstance(lhs, int) or not isinstance(rhs, int):
        return rhs
    if expr.kind > MUL and (rhs == 0 or (expr.kind == MOD and rhs < 0)):
        return PoisonAttr()
    return AffineExpr(expr.kind, 0, (constant(lhs), constant(rhs))).evaluate(())


def with_constant_results(map: AffineMap, constants: Constants) -> AffineMap:
    """The map with a number for each result that these constants settle."""
    values = [(expr, _value_of(expr, map, constants)) for expr in map.results]
    return map.with_results([constant(value) if isinstance(value, int) else expr for expr, value in values])


def simplest(whole: AppliedMap) -> AppliedMap:
    return without_needless_divisions(composed(whole).canonical())


@RULES.fold(Apply)
def fold_apply(op: Apply, constants: Constants) -> Folded:
    map = op.map
    operand = op.applied.operand_for(map.results[0])
    if operand is not None:
        return operand
    value = _value_of(map.results[0], map, constants)
    return IntegerAttr(value, INDEX) if isinstance(value, int) else value


@RULES.fold(Min, Max)
def fold_extreme(op: Min | Max, constants: Constants) -> Folded:
    map = with_constant_results(op.map, constants)
    if map is SYMBOL_IDENTITY:
        return op.operands[0]
    if map.is_constant:
        return IntegerAttr((min if isinstance(op, Min) else max)(expr.value for expr in map.results), INDEX)
    if map is op.map:
        return None
    op.map = map
    return op.result


@RULES.on(Min, Max)
def apply_single_result(op: Min | Max, rewriter: Rewriter) -> Apply | None:
    return Apply(*op.applied.canonical()) if len(op.map.results) == 1 else None


@RULES.on(Min, Max)
def drop_repeated_results(op: Min | Max, rewriter: Rewriter) -> MapOp | None:
    distinct = list(dict.fromkeys(op.map.results))
    return type(op)(*op.applied.with_results(distinct)) if len(distinct) < len(op.map.results) else None


@RULES.on(Min, Max)
def merge_extremes(op: Min | Max, rewriter: Rewriter) -> MapOp | None:
    """`min(min(a, b), c)` is `min(c, a, b)`."""
    whole = op.applied
    kept, inner = [], []
    for expr in op.map.results:
        value = whole.operand_for(expr)
        if value is not None and isinstance(value.op, type(op)):
            inner.append(value.op.applied)
        else:
            kept.append(expr)
    return type(op)(*concatenated([whole.with_results(kept), *inner])) if inner else None


@RULES.on(Apply, Min, Max)
def simplify_map(op: MapOp, rewriter: Rewriter) -> MapOp | None:
    simpler = simplest(op.applied)
    return None if simpler == op.applied else type(op)(*simpler)


@RULES.on(Min, Max)
def sort_results(op: Min | Max, rewriter: Rewriter) -> MapOp | None:
    map = op.map
    keys = {expr: coefficients(expr, map.num_dims, map.num_symbols) or [] for expr in map.results}
    results = tuple(sorted(map.results, key=keys.__getitem__))
    return type(op)(*op.applied.with_results(results)) if all(keys.values()) and results != map.results else None
