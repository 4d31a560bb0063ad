"""An affine map together with the values that it is applied to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from brogue.dialects.affine.scopes import is_dimension, is_symbol, verify_inputs
from brogue.interfaces.index_lists import Index, IndexLike, as_indices, constant_index
from brogue.interfaces.interface import Interface
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import ADD, CONSTANT, DIM, SYMBOL, AffineExpr, binary, constant, dim, symbol
from brogue.ir.core import Value
from brogue.support.diagnostics import Error

SYMBOL_IDENTITY = AffineMap(0, 1, [symbol(0)])


class AppliedMap(NamedTuple):
    """`operands` has a value for each dimension of `map`, and then one for each symbol."""

    map: AffineMap
    operands: tuple[Value, ...] = ()

    @property
    def dims(self) -> tuple[Value, ...]:
        return self.operands[: self.map.num_dims]

    @property
    def symbols(self) -> tuple[Value, ...]:
        return self.operands[self.map.num_dims :]

    @property
    def number(self) -> int | None:
        """The only result, if that is a constant."""
        results = self.map.results
        return results[0].value if len(results) == 1 and results[0].kind == CONSTANT else None

    def operand_for(self, expr: AffineExpr) -> Value | None:
        """The value that `expr` names, if it is a dimension or a symbol."""
        if expr.kind == DIM:
            return self.operands[expr.value]
        return self.operands[self.map.num_dims + expr.value] if expr.kind == SYMBOL else None

    def with_results(self, results: Sequence[AffineExpr]) -> AppliedMap:
        return AppliedMap(self.map.with_results(results), self.operands)

    def simplified(self) -> AppliedMap:
        return AppliedMap(self.map.simplified(), self.operands)

    def canonical(self) -> AppliedMap:
        """The same function, in which each value that can be a symbol is one, and each that can only be a dimension is
        one. No operand is unused, repeated or constant."""
        if not self.operands:
            return self
        return self._promoted()._demoted()._pruned()

    def _promoted(self) -> AppliedMap:
        dims: list[Value] = []
        symbols = list(self.symbols)
        exprs = [_add_input(value, not is_symbol(value), dims, symbols) for value in self.dims]
        return AppliedMap(self.map.replace(exprs, (), len(dims), len(symbols)), (*dims, *symbols))

    def _demoted(self) -> AppliedMap:
        dims = list(self.dims)
        symbols: list[Value] = []
        exprs = [_add_input(each, not is_symbol(each) and is_dimension(each), dims, symbols) for each in self.symbols]
        return AppliedMap(self.map.replace((), exprs, len(dims), len(symbols)), (*dims, *symbols))

    def _pruned(self) -> AppliedMap:
        unused_dims, unused_symbols = set(self.map.unused_dims()), set(self.map.unused_symbols())
        dims: dict[Value, AffineExpr] = {}
        symbols: dict[Value, AffineExpr] = {}
        for_dims = [
            dim(0) if at in unused_dims else dims.setdefault(value, dim(len(dims)))
            for at, value in enumerate(self.dims)
        ]
        for_symbols = []
        for at, value in enumerate(self.symbols):
            number = 0 if at in unused_symbols else constant_index(value)
            for_symbols.append(symbols.setdefault(value, symbol(len(symbols))) if number is None else constant(number))
        return AppliedMap(self.map.replace(for_dims, for_symbols, len(dims), len(symbols)), (*dims, *symbols))


class HasMaps(Interface):
    """An op of the dialect that applies maps to its operands."""

    def applied_maps(self) -> Sequence[AppliedMap]:
        raise NotImplementedError

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        """Give it other maps, with as many results, and their operands."""
        raise NotImplementedError

    def verify_map_operands(self) -> None:
        """Check that they are dimensions and symbols where the op stands."""
        for map, operands in self.applied_maps():
            verify_inputs(self, operands, map.num_dims)


def _add_input(value: Value, as_dim: bool, dims: list[Value], symbols: list[Value]) -> AffineExpr:
    (dims if as_dim else symbols).append(value)
    return dim(len(dims) - 1) if as_dim else symbol(len(symbols) - 1)


def applied(map: AffineMap | AffineExpr, operands: Sequence[IndexLike] = ()) -> AppliedMap:
    """A map over the values among `operands`, into which the numbers are written.

    An expression stands for the map whose last dimension is the last that it uses; the other operands are symbols.
    """
    if isinstance(map, AffineExpr):
        map = AffineMap(map.num_dims, max(map.num_symbols, len(operands) - map.num_dims), [map])
    if len(operands) != map.num_inputs:
        raise Error(f"{map} takes {map.num_inputs} operands, but {len(operands)} are given")
    dims: list[Value] = []
    symbols: list[Value] = []
    exprs = [
        constant(each) if isinstance(each, int) else _add_input(each, at < map.num_dims, dims, symbols)
        for at, each in enumerate(as_indices(operands))
    ]
    replaced = map.replace(exprs[: map.num_dims], exprs[map.num_dims :], len(dims), len(symbols))
    return AppliedMap(replaced, (*dims, *symbols))


def applied_to(indices: Sequence[IndexLike] | AppliedMap) -> AppliedMap:
    """The map whose results are these numbers and values."""
    return indices if isinstance(indices, AppliedMap) else applied(AffineMap.identity(len(indices)), indices)


def as_bound(bound: IndexLike | AppliedMap) -> AppliedMap:
    """The map of a loop bound that is given as a number or a value."""
    if isinstance(bound, AppliedMap):
        return bound
    index: Index = as_indices([bound])[0]
    is_dim = not isinstance(index, int) and not is_symbol(index) and is_dimension(index)
    return applied(dim(0) if is_dim else symbol(0), [index])


def concatenated(parts: Sequence[AppliedMap]) -> AppliedMap:
    """One map with the results of all, and the operands of all."""
    dims: list[Value] = []
    symbols: list[Value] = []
    results: list[AffineExpr] = []
    for part in parts:
        for_dims = [_add_input(value, True, dims, symbols) for value in part.dims]
        for_symbols = [_add_input(value, False, dims, symbols) for value in part.symbols]
        results += [expr.replace(for_dims, for_symbols) for expr in part.map.results]
    return AppliedMap(AffineMap(len(dims), len(symbols), results), (*dims, *symbols))


def merged(parts: Sequence[AppliedMap]) -> AppliedMap:
    """Like `concatenated`, with each value once among the dimensions and once among the symbols."""
    whole = concatenated(parts)
    dims: dict[Value, AffineExpr] = {}
    symbols: dict[Value, AffineExpr] = {}
    for_dims = [dims.setdefault(value, dim(len(dims))) for value in whole.dims]
    for_symbols = [symbols.setdefault(value, symbol(len(symbols))) for value in whole.symbols]
    return AppliedMap(whole.map.replace(for_dims, for_symbols, len(dims), len(symbols)), (*dims, *symbols))


def substituted(expr: AffineExpr, replacements: Mapping[AffineExpr, AffineExpr]) -> AffineExpr:
    """`expr` with other expressions in place of some of its parts."""
    if expr in replacements or not expr.operands:
        return replacements.get(expr, expr)
    lhs, rhs = substituted(expr.lhs, replacements), substituted(expr.rhs, replacements)
    return expr if lhs is expr.lhs and rhs is expr.rhs else binary(expr.kind, lhs, rhs)


def summands(expr: AffineExpr) -> list[AffineExpr]:
    """The terms of a sum that leans to the left, as sums are built."""
    terms = []
    while expr.kind == ADD:
        terms.append(expr.rhs)
        expr = expr.lhs
    return [expr, *reversed(terms)]
