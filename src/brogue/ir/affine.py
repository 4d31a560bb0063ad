"""Affine maps and integer sets, and the way between a layout map and its strides."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Final

from brogue.ir.affine_expr import ADD, CONSTANT, DIM, MUL, SYMBOL, AffineExpr, constant, dim, symbol
from brogue.ir.affine_simplify import simplify
from brogue.support.diagnostics import Error
from brogue.support.interning import intern, remember

__all__ = ["AffineExpr", "AffineMap", "IntegerSet", "constant", "dim", "strided_map", "strides_of", "symbol"]

_DYNAMIC: Final = -(1 << 63)

_maps: Final[dict[tuple[int, int, tuple[AffineExpr, ...]], AffineMap]] = {}
_identities: Final[dict[int, AffineMap]] = {}
_sets: Final[dict[tuple[int, int, tuple[AffineExpr, ...], tuple[bool, ...]], IntegerSet]] = {}


def _check_inputs(num_dims: int, num_symbols: int, exprs: tuple[AffineExpr, ...]) -> None:
    for expr in exprs:
        if expr.num_dims > num_dims or expr.num_symbols > num_symbols:
            raise Error(f"'{expr}' uses more than the inputs {_inputs_text(num_dims, num_symbols)}")


def _inputs_text(num_dims: int, num_symbols: int) -> str:
    text = "(" + ", ".join([f"d{i}" for i in range(num_dims)]) + ")"
    return text + "[" + ", ".join([f"s{i}" for i in range(num_symbols)]) + "]" if num_symbols else text


class AffineMap:
    """A function from dimensions and symbols to affine expressions. Maps are interned."""

    __match_args__ = ("num_dims", "num_symbols", "results")

    num_dims: int
    num_symbols: int
    results: tuple[AffineExpr, ...]
    is_minor_identity: bool  # whether the results are the last dimensions, in order
    is_identity: bool

    def __new__(cls, num_dims: int, num_symbols: int, results: Sequence[AffineExpr]) -> AffineMap:
        exprs = tuple(results)
        key = (num_dims, num_symbols, exprs)
        known = _maps.get(key)
        if known is not None:
            return known
        _check_inputs(num_dims, num_symbols, exprs)
        skipped = num_dims - len(exprs)
        in_order = all(expr.kind == DIM and expr.value == skipped + i for i, expr in enumerate(exprs))
        self = object.__new__(cls)
        self.num_dims = num_dims
        self.num_symbols = num_symbols
        self.results = exprs
        self.is_minor_identity = in_order and num_symbols == 0
        self.is_identity = in_order and skipped == 0
        return intern(_maps, key, self)

    @staticmethod
    def identity(rank: int) -> AffineMap:
        known = _identities.get(rank)
        if known is None:
            known = remember(_identities, rank, AffineMap.minor_identity(rank, rank))
        return known

    @staticmethod
    def minor_identity(num_dims: int, num_results: int) -> AffineMap:
        """The map to the last `num_results` dimensions."""
        return AffineMap.of_dims(num_dims, list(range(num_dims - num_results, num_dims)))

    @staticmethod
    def of_dims(num_dims: int, positions: Sequence[int]) -> AffineMap:
        """The map to the dimensions at `positions`: a permutation or a projection."""
        return AffineMap(num_dims, 0, [dim(position) for position in positions])

    @property
    def num_inputs(self) -> int:
        return self.num_dims + self.num_symbols

    @property
    def is_constant(self) -> bool:
        return all(expr.kind == CONSTANT for expr in self.results)

    @property
    def is_permutation(self) -> bool:
        return self.num_dims == len(self.results) and self._has_distinct_dims(False)

    def is_projected_permutation(self, allow_zero: bool = False) -> bool:
        """Whether the results are distinct dimensions or, with `allow_zero`, the constant 0."""
        return self.num_symbols == 0 and len(self.results) <= self.num_dims and self._has_distinct_dims(allow_zero)

    def _has_distinct_dims(self, allow_zero: bool) -> bool:
        exprs = [expr for expr in self.results if not allow_zero or expr is not constant(0)]
        return all(expr.kind == DIM for expr in exprs) and len(set(exprs)) == len(exprs)

    @property
    def is_minor_identity_with_broadcasting(self) -> bool:
        """Whether it is a minor identity in which some results may be the constant 0."""
        skipped = self.num_dims - len(self.results)
        return skipped >= 0 and all(
            expr is constant(0) or expr is dim(skipped + i) for i, expr in enumerate(self.results)
        )

    def broadcast_dims(self) -> list[int]:
        """The positions of the results that are the constant 0."""
        return [i for i, expr in enumerate(self.results) if expr is constant(0)]

    def result_position(self, expr: AffineExpr) -> int | None:
        return self.results.index(expr) if expr in self.results else None

    def unused_dims(self) -> list[int]:
        return self._unused(DIM, self.num_dims)

    def unused_symbols(self) -> list[int]:
        return self._unused(SYMBOL, self.num_symbols)

    def _unused(self, kind: int, count: int) -> list[int]:
        unused = set(range(count))
        for expr in self.results:
            unused -= expr.positions(kind)
        return sorted(unused)

    def without_dims(self, positions: Collection[int]) -> AffineMap:
        """The map with these dimensions taken out, and 0 where they were used."""
        kept = [i for i in range(self.num_dims) if i not in positions]
        dims = [dim(kept.index(i)) if i in kept else constant(0) for i in range(self.num_dims)]
        return self.replace(dims, (), len(kept), self.num_symbols)

    def without_unused_dims(self) -> AffineMap:
        return self.without_dims(self.unused_dims())

    def with_results(self, results: Sequence[AffineExpr]) -> AffineMap:
        return AffineMap(self.num_dims, self.num_symbols, results)

    def inverse(self) -> AffineMap | None:
        """The map from the results back to the dimensions, if each dimension is among the results."""
        positions: list[int] = []
        for i in range(self.num_dims):
            position = self.result_position(dim(i))
            if position is None:
                return None
            positions.append(position)
        return AffineMap.of_dims(len(self.results), positions)

    def replace(
        self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr], num_dims: int, num_symbols: int
    ) -> AffineMap:
        """The map over `num_dims` and `num_symbols` new inputs, with expressions in place of the old ones."""
        return AffineMap(num_dims, num_symbols, [expr.replace(dims, symbols) for expr in self.results])

    def compose(self, inner: AffineMap) -> AffineMap:
        """This map applied to the results of `inner`, whose symbols come after this map's."""
        if len(inner.results) != self.num_dims:
            raise Error(f"cannot apply {self} to the {len(inner.results)} results of {inner}")
        shifted = [symbol(self.num_symbols + i) for i in range(inner.num_symbols)]
        dims = [expr.replace((), shifted) for expr in inner.results]
        return self.replace(dims, (), inner.num_dims, self.num_symbols + inner.num_symbols)

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> tuple[int, ...]:
        return tuple([expr.evaluate(dims, symbols) for expr in self.results])

    def simplified(self) -> AffineMap:
        return self.with_results([simplify(expr) for expr in self.results])

    def __str__(self) -> str:
        results = ", ".join([expr.format() for expr in self.results])
        return f"{_inputs_text(self.num_dims, self.num_symbols)} -> ({results})"

    def __repr__(self) -> str:
        return f"AffineMap({self})"

    def __reduce__(self) -> tuple[object, ...]:
        return AffineMap, (self.num_dims, self.num_symbols, self.results)

    def __copy__(self) -> AffineMap:
        return self

    def __deepcopy__(self, memo: object) -> AffineMap:
        return self


class IntegerSet:
    """The points where each constraint is 0 (if its entry in `equalities` is true) or at least 0. Sets are interned."""

    __match_args__ = ("num_dims", "num_symbols", "constraints", "equalities")

    num_dims: int
    num_symbols: int
    constraints: tuple[AffineExpr, ...]
    equalities: tuple[bool, ...]

    def __new__(
        cls, num_dims: int, num_symbols: int, constraints: Sequence[AffineExpr], equalities: Sequence[bool]
    ) -> IntegerSet:
        exprs, flags = tuple(constraints), tuple(equalities)
        if len(exprs) != len(flags):
            raise Error(f"an integer set has {len(exprs)} constraints but {len(flags)} equality flags")
        if not exprs:
            exprs, flags = (constant(0),), (True,)
        key = (num_dims, num_symbols, exprs, flags)
        known = _sets.get(key)
        if known is not None:
            return known
        _check_inputs(num_dims, num_symbols, exprs)
        self = object.__new__(cls)
        self.num_dims = num_dims
        self.num_symbols = num_symbols
        self.constraints = exprs
        self.equalities = flags
        return intern(_sets, key, self)

    @property
    def num_inputs(self) -> int:
        return self.num_dims + self.num_symbols

    def contains(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> bool:
        values = [expr.evaluate(dims, symbols) for expr in self.constraints]
        return all(value == 0 if self.equalities[i] else value >= 0 for i, value in enumerate(values))

    def __str__(self) -> str:
        parts = [f"{expr} {'==' if self.equalities[i] else '>='} 0" for i, expr in enumerate(self.constraints)]
        return f"{_inputs_text(self.num_dims, self.num_symbols)} : ({', '.join(parts)})"

    def __repr__(self) -> str:
        return f"IntegerSet({self})"

    def __reduce__(self) -> tuple[object, ...]:
        return IntegerSet, (self.num_dims, self.num_symbols, self.constraints, self.equalities)

    def __copy__(self) -> IntegerSet:
        return self

    def __deepcopy__(self, memo: object) -> IntegerSet:
        return self


def strided_map(strides: Sequence[int], offset: int) -> AffineMap:
    """The layout map with these strides; a dynamic offset or stride becomes a symbol, the offset first."""
    symbols = 1 if offset == _DYNAMIC else 0
    total = symbol(0) if symbols else constant(offset)
    for position, stride in enumerate(strides):
        total = total + dim(position) * (symbol(symbols) if stride == _DYNAMIC else constant(stride))
        if stride == _DYNAMIC:
            symbols += 1
    return AffineMap(len(strides), symbols, (total,))


def _row_major_strides(shape: Sequence[int]) -> tuple[int, ...]:
    strides: list[int] = []
    running = 1
    for size in reversed(shape):
        strides.append(running)
        running = running * size if size > 0 and running > 0 and running * size < -_DYNAMIC else _DYNAMIC
    return tuple(strides[::-1])


def _gather_strides(expr: AffineExpr, factor: AffineExpr, found: list[AffineExpr]) -> bool:
    """Add `expr * factor` to `found`: the stride of each dimension, then the offset."""
    if expr.kind == DIM:
        found[expr.value] = found[expr.value] + factor
    elif not expr.operands:
        found[-1] = found[-1] + expr * factor
    elif expr.kind == ADD:
        return _gather_strides(expr.lhs, factor, found) and _gather_strides(expr.rhs, factor, found)
    elif expr.kind != MUL:
        return False
    elif expr.lhs.is_symbolic:
        return _gather_strides(expr.rhs, factor * expr.lhs, found)
    else:
        return _gather_strides(expr.lhs, factor * expr.rhs, found)
    return True


def strides_of(map: AffineMap, shape: Sequence[int]) -> tuple[tuple[int, ...], int] | None:
    """The strides and offset of a memref with this layout and shape, if the layout is strided."""
    if map.is_identity:
        return _row_major_strides(shape), 0
    found = [constant(0)] * (map.num_dims + 1)
    if len(map.results) != 1 or not _gather_strides(simplify(map.results[0]), constant(1), found):
        return None
    values = [expr.value if expr.kind == CONSTANT else _DYNAMIC for expr in [simplify(expr) for expr in found]]
    return tuple(values[:-1]), values[-1]
