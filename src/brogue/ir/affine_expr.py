"""Affine expressions. They are interned, and simplified as they are built, to the forms that MLIR prints."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import Final

from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed
from brogue.support.interning import intern
from brogue.support.limits import RoomToRecurse, is_too_deep, nesting_message

# `AffineExpr.kind`
ADD: Final = 0
MUL: Final = 1
MOD: Final = 2
FLOORDIV: Final = 3
CEILDIV: Final = 4
CONSTANT: Final = 5
DIM: Final = 6
SYMBOL: Final = 7

_OPERATORS: Final = (" + ", " * ", " mod ", " floordiv ", " ceildiv ")
_LOWEST: Final = -(1 << 63)


class AffineExpr:
    """A `dim`, `symbol` or `constant`, or what `+`, `-`, `*`, `%`, `//` and `ceildiv` make of them."""

    def __init__(self, kind: int, value: int, operands: tuple[AffineExpr, ...]) -> None:
        self.kind = kind
        self.value = value  # of a constant; the position of a dimension or a symbol
        self.operands = operands
        self.depth = 1
        self.num_dims = value + 1 if kind == DIM else 0  # one more than the highest position used
        self.num_symbols = value + 1 if kind == SYMBOL else 0
        self.divisor = abs(value) if kind == CONSTANT else 1  # the largest number known to divide the value
        if operands:
            lhs, rhs = operands[0], operands[1]
            self.depth = max(lhs.depth, rhs.depth) + 1
            self.num_dims = max(lhs.num_dims, rhs.num_dims)
            self.num_symbols = max(lhs.num_symbols, rhs.num_symbols)
            self.divisor = _known_divisor(kind, lhs, rhs)

    @property
    def lhs(self) -> AffineExpr:
        return self.operands[0]

    @property
    def rhs(self) -> AffineExpr:
        return self.operands[1]

    @property
    def is_symbolic(self) -> bool:
        """Whether it is made of symbols and constants alone."""
        return self.num_dims == 0

    @property
    def is_pure_affine(self) -> bool:
        """Whether it multiplies and divides by constants only."""
        if not self.operands:
            return True
        if self.kind != ADD and self.rhs.kind != CONSTANT and (self.kind != MUL or self.lhs.kind != CONSTANT):
            return False
        return self.lhs.is_pure_affine and self.rhs.is_pure_affine

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return add(self, _as_expr(other))

    def __radd__(self, other: int) -> AffineExpr:
        return add(self, constant(other))

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return add(self, scale(_as_expr(other), -1))

    def __rsub__(self, other: int) -> AffineExpr:
        return add(scale(self, -1), constant(other))

    def __neg__(self) -> AffineExpr:
        return scale(self, -1)

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return multiply(self, _as_expr(other))

    def __rmul__(self, other: int) -> AffineExpr:
        return scale(self, other)

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _modulo(self, _as_expr(other))

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return _divide(FLOORDIV, self, _as_expr(other))

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        return _divide(CEILDIV, self, _as_expr(other))

    def positions(self, kind: int) -> set[int]:
        """The positions of the dimensions (`DIM`) or symbols (`SYMBOL`) that it uses."""
        found: set[int] = set()
        pending = [self]
        while pending:
            expr = pending.pop()
            pending.extend(expr.operands)
            if expr.kind == kind:
                found.add(expr.value)
        return found

    def replace(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr] = ()) -> AffineExpr:
        """With `dims[i]` for dimension i and `symbols[i]` for symbol i; later ones stay."""
        if self.kind == DIM:
            return dims[self.value] if self.value < len(dims) else self
        if self.kind == SYMBOL:
            return symbols[self.value] if self.value < len(symbols) else self
        if self.kind == CONSTANT:
            return self
        lhs, rhs = self.lhs.replace(dims, symbols), self.rhs.replace(dims, symbols)
        return self if lhs is self.lhs and rhs is self.rhs else binary(self.kind, lhs, rhs)

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> int:
        """The value, in 64-bit arithmetic."""
        if not self.operands:
            if self.num_dims > len(dims) or self.num_symbols > len(symbols):
                raise Error(f"no value is given for {self}")
            return self.value if self.kind == CONSTANT else (dims if self.kind == DIM else symbols)[self.value]
        lhs, rhs = self.lhs.evaluate(dims, symbols), self.rhs.evaluate(dims, symbols)
        if (self.kind == MOD and rhs < 1) or (self.kind > MOD and rhs == 0):
            raise Error(f"cannot evaluate {lhs}{_OPERATORS[self.kind]}{rhs}")
        return to_signed(_compute(self.kind, lhs, rhs), 64)

    def format(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        """The text, with these names in place of `d0`, `d1`... and `s0`, `s1`..."""
        if is_too_deep(self.depth):  # a thread with a larger stack made it
            raise Error(nesting_message())
        with RoomToRecurse():
            return _format(self, False, dims, symbols)

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"AffineExpr({self})"

    def __reduce__(self) -> tuple[object, ...]:
        return _from_rows, (_as_rows(self),)

    def __copy__(self) -> AffineExpr:
        return self

    def __deepcopy__(self, memo: object) -> AffineExpr:
        return self


_leaves: Final[dict[int, AffineExpr]] = {}
_nodes: Final[dict[tuple[int, AffineExpr, AffineExpr], AffineExpr]] = {}


def _leaf(kind: int, value: int) -> AffineExpr:
    key = value * 8 + kind
    expr = _leaves.get(key)
    if expr is None:
        if value < 0 and kind != CONSTANT:
            raise Error(f"the position of a dimension or symbol cannot be {value}")
        expr = intern(_leaves, key, AffineExpr(kind, value, ()))
    return expr


def dim(position: int) -> AffineExpr:
    return _leaf(DIM, position)


def symbol(position: int) -> AffineExpr:
    return _leaf(SYMBOL, position)


def constant(value: int) -> AffineExpr:
    """A constant; it wraps around to 64 bits."""
    return _leaf(CONSTANT, value if -0x40000000 < value < 0x40000000 else to_signed(value, 64))


def _as_expr(operand: AffineExpr | int) -> AffineExpr:
    return operand if isinstance(operand, AffineExpr) else constant(operand)


def _node(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    key = (kind, lhs, rhs)
    expr = _nodes.get(key)
    if expr is None:
        expr = AffineExpr(kind, 0, (lhs, rhs))
        if is_too_deep(expr.depth):
            raise Error(nesting_message())
        expr = intern(_nodes, key, expr)
    return expr


def _as_rows(root: AffineExpr) -> list[tuple[int, int, list[int]]]:
    """Each part's kind, value and the rows of its operands, which come before it. `pickle` need not recurse on that."""
    parts = [root]
    seen = {root}
    for part in parts:  # the list grows on the way
        for operand in part.operands:
            if operand not in seen:
                seen.add(operand)
                parts.append(operand)
    parts.sort(key=lambda each: each.depth)
    rows = {part: row for row, part in enumerate(parts)}
    return [(part.kind, part.value, [rows[operand] for operand in part.operands]) for part in parts]


def _from_rows(rows: list[tuple[int, int, list[int]]]) -> AffineExpr:
    parts: list[AffineExpr] = []
    for kind, value, operands in rows:
        parts.append(_node(kind, parts[operands[0]], parts[operands[1]]) if operands else _leaf(kind, value))
    return parts[-1]


def _known_divisor(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> int:
    if kind == MUL:
        return to_signed(lhs.divisor * rhs.divisor, 64)
    if kind == ADD or kind == MOD:
        return gcd(lhs.divisor, rhs.divisor)
    if rhs.kind == CONSTANT and rhs.value != 0 and lhs.divisor % rhs.value == 0:
        return abs(lhs.divisor // rhs.value)
    return 1


def _compute(kind: int, lhs: int, rhs: int) -> int:
    if kind <= MUL:
        return lhs + rhs if kind == ADD else lhs * rhs
    if kind == MOD:
        return lhs % rhs
    return lhs // rhs if kind == FLOORDIV else -(-lhs // rhs)


def _fold(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """The operation on two constants; it stays as written if it overflows."""
    value = _compute(kind, lhs.value, rhs.value)
    return constant(value) if _LOWEST <= value < -_LOWEST else _node(kind, lhs, rhs)


def _commutative(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """Two variables go in order: dimensions before symbols, then by position."""
    if lhs.kind >= DIM and rhs.kind >= DIM and (lhs.value > rhs.value if lhs.kind == rhs.kind else rhs.kind == DIM):
        return _node(kind, rhs, lhs)
    return _node(kind, lhs, rhs)


def _by_constant(expr: AffineExpr, kind: int) -> bool:
    return expr.kind == kind and expr.rhs.kind == CONSTANT


def binary(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """The operation `kind`, simplified."""
    if kind <= MUL:
        return add(lhs, rhs) if kind == ADD else multiply(lhs, rhs)
    return _modulo(lhs, rhs) if kind == MOD else _divide(kind, lhs, rhs)


def add(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if lhs.kind == CONSTANT and rhs.kind == CONSTANT:
        return _fold(ADD, lhs, rhs)
    simpler = _simpler_sum(lhs, rhs)
    return _commutative(ADD, lhs, rhs) if simpler is None else simpler


def _simpler_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if lhs.kind == CONSTANT or (lhs.is_symbolic and not rhs.is_symbolic):
        return add(rhs, lhs)
    if rhs.kind == CONSTANT:
        if rhs.value == 0:
            return lhs
        if _by_constant(lhs, ADD):
            return add(lhs.lhs, constant(lhs.rhs.value + rhs.value))
    left_scaled, right_scaled = _by_constant(lhs, MUL), _by_constant(rhs, MUL)
    common = lhs.lhs if left_scaled else lhs
    if common is (rhs.lhs if right_scaled else rhs):
        return scale(common, (lhs.rhs.value if left_scaled else 1) + (rhs.rhs.value if right_scaled else 1))
    if _by_constant(lhs, ADD):
        return add(add(lhs.lhs, rhs), lhs.rhs)
    return _remainder(lhs, rhs) if rhs.kind == MUL else None


def _remainder(lhs: AffineExpr, product: AffineExpr) -> AffineExpr | None:
    """`e mod q`, if `lhs + product` is or ends in `e - (e floordiv q) * q`."""
    inner, factor = product.lhs, product.rhs
    if inner.kind == MUL and factor.kind == CONSTANT and factor.value == -1:
        quotient = inner.lhs
        if quotient.kind == FLOORDIV and quotient.lhs is lhs and quotient.rhs is inner.rhs:
            return _modulo(lhs, inner.rhs)
    if inner.kind != FLOORDIV:
        return None
    if inner.lhs is lhs and inner.rhs.kind == CONSTANT and inner.rhs.value > 0 and inner.rhs is scale(factor, -1):
        return _modulo(lhs, inner.rhs)
    tail = _simpler_sum(lhs.rhs, product) if lhs.kind == ADD else None
    return None if tail is None else add(lhs.lhs, tail)


def scale(expr: AffineExpr, factor: int) -> AffineExpr:
    return multiply(expr, constant(factor))


def multiply(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if lhs.kind == CONSTANT:
        return _fold(MUL, lhs, rhs) if rhs.kind == CONSTANT else multiply(rhs, lhs)
    if not rhs.is_symbolic:
        return multiply(rhs, lhs) if lhs.is_symbolic else _commutative(MUL, lhs, rhs)
    if rhs.kind == CONSTANT and (rhs.value == 0 or rhs.value == 1):
        return lhs if rhs.value else rhs
    if not _by_constant(lhs, MUL):
        return _commutative(MUL, lhs, rhs)
    if rhs.kind == CONSTANT:
        return scale(lhs.lhs, lhs.rhs.value * rhs.value)
    return multiply(multiply(lhs.lhs, rhs), lhs.rhs)


def _divide(kind: int, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    by = rhs.value
    if rhs.kind != CONSTANT or by == 0:
        return _node(kind, lhs, rhs)
    if lhs.kind == CONSTANT:
        return _fold(kind, lhs, rhs)
    if by == 1:
        return lhs
    if _by_constant(lhs, MUL) and lhs.rhs.value % by == 0:
        return scale(lhs.lhs, lhs.rhs.value // by)
    if kind == FLOORDIV and lhs.kind == ADD and (lhs.lhs.divisor % by == 0 or lhs.rhs.divisor % by == 0):
        return add(_divide(kind, lhs.lhs, rhs), _divide(kind, lhs.rhs, rhs))
    return _node(kind, lhs, rhs)


def _modulo(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    by = rhs.value
    if rhs.kind != CONSTANT or by < 1:
        return _node(MOD, lhs, rhs)
    if lhs.kind == CONSTANT:
        return _fold(MOD, lhs, rhs)
    if lhs.divisor % by == 0:
        return constant(0)
    if lhs.kind == ADD:
        if lhs.lhs.divisor % by == 0:
            return _modulo(lhs.rhs, rhs)
        if lhs.rhs.divisor % by == 0:
            return _modulo(lhs.lhs, rhs)
    if _by_constant(lhs, MOD) and lhs.rhs.value >= 1 and lhs.rhs.value % by == 0:
        return _modulo(lhs.lhs, rhs)
    return _node(MOD, lhs, rhs)


def _format(expr: AffineExpr, tight: bool, dims: Sequence[str], symbols: Sequence[str]) -> str:
    """The text of `expr`; if `tight`, an operation stands in parentheses."""
    kind, value = expr.kind, expr.value
    if kind == CONSTANT:
        return str(value)
    if kind == DIM:
        return dims[value] if dims else f"d{value}"
    if kind == SYMBOL:
        return symbols[value] if symbols else f"s{value}"
    text, rhs = _format(expr.lhs, kind != ADD, dims, symbols), expr.rhs
    if kind == MUL and rhs.kind == CONSTANT and rhs.value == -1:
        text = "-" + text
    elif kind == ADD and rhs.kind == CONSTANT and rhs.value < 0:
        text += f" - {to_signed(-rhs.value, 64)}"
    elif kind == ADD and _by_constant(rhs, MUL) and rhs.rhs.value == -1:
        text += " - " + _format(rhs.lhs, rhs.lhs.kind == ADD, dims, symbols)
    elif kind == ADD and _by_constant(rhs, MUL) and rhs.rhs.value < 0:
        text += f" - {_format(rhs.lhs, True, dims, symbols)} * {to_signed(-rhs.rhs.value, 64)}"
    else:
        text += _OPERATORS[kind] + _format(rhs, kind != ADD, dims, symbols)
    return f"({text})" if tight else text
