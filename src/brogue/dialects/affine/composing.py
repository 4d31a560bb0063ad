"""Index arithmetic that is simplified as it is made.

To *compose* a map is to write into it the maps of the `affine.apply` ops that give its operands. The functions here
take a map or an expression, and operands that are values or numbers. They make an op at the current builder's place,
unless the result folds to a number or to a value that exists.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.dialects.affine.indexing import Apply, DelinearizeIndex, Max, Min
from brogue.dialects.affine.maps import SYMBOL_IDENTITY, AppliedMap, applied, concatenated, substituted, summands
from brogue.interfaces.index_lists import Index, IndexLike
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import ADD, DIM, AffineExpr, constant, dim, symbol
from brogue.ir.core import Value
from brogue.support.diagnostics import Error

__all__ = [
    "AppliedMap",
    "applied",
    "composed_apply",
    "dim",
    "folded_applies",
    "folded_apply",
    "folded_max",
    "folded_min",
    "symbol",
]


class _Composer:
    """A map whose inputs are replaced one at a time. New inputs go last, and those that are replaced stay, as None."""

    def __init__(self, start: AppliedMap) -> None:
        self.results = list(start.map.results)
        self.dims: list[Value | None] = list(start.dims)
        self.symbols: list[Value | None] = list(start.symbols)

    def run(self) -> AppliedMap:
        while any(self._expand(variable, value) for variable, value in self._inputs()):
            pass
        dims = [value for value in self.dims if value is not None]
        symbols = [value for value in self.symbols if value is not None]
        for_dims, for_symbols = _renumbered(self.dims, dim), _renumbered(self.symbols, symbol)
        results = [expr.replace(for_dims, for_symbols) for expr in self.results]
        return AppliedMap(AffineMap(len(dims), len(symbols), results), (*dims, *symbols))

    def _inputs(self) -> list[tuple[AffineExpr, Value]]:
        dims = [(dim(at), value) for at, value in enumerate(self.dims) if value is not None]
        return dims + [(symbol(at), value) for at, value in enumerate(self.symbols) if value is not None]

    def _expand(self, variable: AffineExpr, value: Value) -> bool:
        op = value.op
        if isinstance(op, DelinearizeIndex):
            return value is op.results[-1] and not op.dynamic_basis and self._join_digits(op)
        if not isinstance(op, Apply):
            return False
        inner = op.applied.canonical()
        for_dims = [dim(len(self.dims) + at) for at in range(inner.map.num_dims)]
        for_symbols = [symbol(len(self.symbols) + at) for at in range(inner.map.num_symbols)]
        self._drop(variable)
        self.dims += inner.dims
        self.symbols += inner.symbols
        replacement = {variable: inner.map.results[0].replace(for_dims, for_symbols)}
        self.results = [substituted(expr, replacement) for expr in self.results]
        return True

    def _drop(self, variable: AffineExpr) -> None:
        (self.dims if variable.kind == DIM else self.symbols)[variable.value] = None

    def _join_digits(self, op: DelinearizeIndex) -> bool:
        """A sum of all the digits of an index, each times its stride, is that index."""
        variables = {value: variable for variable, value in self._inputs() if value.op is op}
        if len(variables) != len(op.results):
            return False
        terms, stride = set(), 1
        for digit, size in zip(reversed(op.results), [*reversed(op.static_basis), 1], strict=False):
            terms.add(variables[digit] * stride)
            stride *= size
        are_dims = all(variable.kind == DIM for variable in variables.values())
        whole = dim(len(self.dims)) if are_dims else symbol(len(self.symbols))
        replacements: dict[AffineExpr, AffineExpr] = {}
        for expr in self.results:
            _find_sums(expr, terms, whole, replacements)
        if not replacements:
            return False
        (self.dims if are_dims else self.symbols).append(op.linear_index)
        self.results = [substituted(expr, replacements) for expr in self.results]
        for variable in variables.values():
            if not any(variable.value in expr.positions(variable.kind) for expr in self.results):
                self._drop(variable)
        return True


def _renumbered(inputs: Sequence[Value | None], make: Callable[[int], AffineExpr]) -> list[AffineExpr]:
    exprs, count = [], 0
    for value in inputs:
        exprs.append(constant(0) if value is None else make(count))
        count += value is not None
    return exprs


def _find_sums(
    expr: AffineExpr, terms: set[AffineExpr], whole: AffineExpr, found: dict[AffineExpr, AffineExpr]
) -> None:
    """Record each sum in `expr` that has all of `terms`, with what it is once `whole` stands for those."""
    if expr.kind != ADD:
        for operand in expr.operands:
            _find_sums(operand, terms, whole, found)
        return
    missing, total = set(terms), whole
    for term in summands(expr):
        if term in missing:
            missing.remove(term)
        else:
            _find_sums(term, terms, whole, found)
            total += term
    if not missing:
        found[expr] = total


def composed(start: AppliedMap) -> AppliedMap:
    """The same function, simplified, with canonical operands of which none comes from an `affine.apply`."""
    return _Composer(start).run().canonical().simplified()


def composed_if_needed(start: AppliedMap) -> AppliedMap:
    """Like `composed`, but a map with nothing to compose is left as it is written."""
    return composed(start) if any(isinstance(value.op, Apply) for value in start.operands) else start


def composed_apply(map: AffineMap | AffineExpr, operands: Sequence[IndexLike] = ()) -> Apply:
    """A composed `affine.apply`, which is made even if it would fold."""
    return Apply(*composed(applied(map, operands)))


def folded_apply(map: AffineMap | AffineExpr, operands: Sequence[IndexLike] = ()) -> Index:
    """The one result of a map: a number, a value that exists, or the result of a composed `affine.apply`."""
    whole = composed(applied(map, operands))
    if len(whole.map.results) != 1:
        raise Error(f"expected a map with one result, but got {whole.map}")
    if whole.number is not None:
        return whole.number
    operand = whole.operand_for(whole.map.results[0])
    return Apply(*whole).result if operand is None else operand


def folded_applies(map: AffineMap, operands: Sequence[IndexLike] = ()) -> list[Index]:
    """`folded_apply` for each result of a map."""
    return [folded_apply(map.with_results([expr]), operands) for expr in map.results]


def composed_each(whole: AppliedMap) -> AppliedMap:
    """The map with each result composed by itself, which orders the operands by their first use."""
    parts = [composed_if_needed(whole.with_results([expr])).canonical() for expr in whole.map.results]
    return concatenated(parts).canonical()


def _folded_extreme(kind: type[Min | Max], map: AffineMap, operands: Sequence[IndexLike]) -> Index:
    whole = composed_each(applied(map, operands))
    if whole.map.is_constant:
        return (min if kind is Min else max)(expr.value for expr in whole.map.results)
    return whole.operands[0] if whole.map is SYMBOL_IDENTITY else kind(*whole).result


def folded_min(map: AffineMap, operands: Sequence[IndexLike] = ()) -> Index:
    """The least result of a map: a number, a value that exists, or the result of a composed `affine.min`."""
    return _folded_extreme(Min, map, operands)


def folded_max(map: AffineMap, operands: Sequence[IndexLike] = ()) -> Index:
    """The greatest result of a map: a number, a value that exists, or the result of a composed `affine.max`."""
    return _folded_extreme(Max, map, operands)
