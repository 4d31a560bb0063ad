"""The folds and canonical forms of `index`. A fold must be right whether an index has 32 bits or 64."""

from __future__ import annotations

from brogue.dialects.arith import integer_math
from brogue.dialects.arith.folding import Constants, Folded, uniform_bits
from brogue.dialects.index import ops
from brogue.ir.attributes import IntegerAttr, bool_attr
from brogue.ir.core import Operation
from brogue.ir.types import INDEX, bit_width
from brogue.rewrite import Rewriter, RuleSet, constant_of
from brogue.support.hints import Final
from brogue.support.integers import to_signed, to_unsigned

RULES = RuleSet(mirror=False)

_WIDTHS: Final = (32, 64)


def _wrapping(quotient: integer_math.Function) -> integer_math.Function:
    """The least 32-bit integer over -1 is undefined only on a narrow target, where any result will do."""
    return lambda a, b, width: -a if to_signed(b, width) == -1 else quotient(a, b, width)


_FUNCTIONS: Final[dict[type, integer_math.Function]] = {
    ops.Add: integer_math.add,
    ops.Sub: integer_math.subtract,
    ops.Mul: integer_math.multiply,
    ops.DivS: _wrapping(integer_math.divide_signed),
    ops.DivU: integer_math.divide_unsigned,
    ops.CeilDivS: _wrapping(integer_math.ceiling_signed),
    ops.CeilDivU: integer_math.ceiling_unsigned,
    ops.FloorDivS: _wrapping(integer_math.floor_signed),
    ops.RemS: integer_math.remainder_signed,
    ops.RemU: integer_math.remainder_unsigned,
    ops.MaxS: integer_math.max_signed,
    ops.MaxU: integer_math.max_unsigned,
    ops.MinS: integer_math.min_signed,
    ops.MinU: integer_math.min_unsigned,
    ops.Shl: integer_math.shift_left,
    ops.ShrS: integer_math.shift_right_signed,
    ops.ShrU: integer_math.shift_right_unsigned,
    ops.And: integer_math.bit_and,
    ops.Or: integer_math.bit_or,
    ops.XOr: integer_math.bit_xor,
}
_IDENTITIES: Final[dict[type, int]] = {ops.Add: 0, ops.Sub: 0, ops.Mul: 1}


def _compute(function: integer_math.Function, a: int | None, b: int | None) -> int | None:
    """The result for 64 bits, if its low half is the result for 32."""
    if a is None or b is None:
        return None
    narrow, wide = (function(to_unsigned(a, width), to_unsigned(b, width), width) for width in _WIDTHS)
    return None if narrow is None or wide is None or to_unsigned(narrow - wide, 32) else wide


@RULES.fold(ops.Binary)
def fold_binary(op: ops.Binary, constants: Constants) -> Folded:
    left, right = map(uniform_bits, constants)
    if right is None:
        return None
    number = _compute(_FUNCTIONS[type(op)], left, right)
    if number is not None:
        return IntegerAttr(number, INDEX)
    if _IDENTITIES.get(type(op)) == right:
        return op.lhs
    return constants[1] if type(op) is ops.Mul and right == 0 else None


@RULES.on(ops.Add, ops.Mul, ops.MaxS, ops.MaxU, ops.MinS, ops.MinU, ops.And, ops.Or, ops.XOr)
def merge_constants(op: ops.Binary, rewriter: Rewriter) -> Operation | None:
    """`(x + 1) + 2` is `x + 3`, and likewise for the other associative ops."""
    inner = op.lhs.op
    if not isinstance(inner, type(op)):
        return None
    number = _compute(_FUNCTIONS[type(op)], uniform_bits(constant_of(op.rhs)), uniform_bits(constant_of(inner.rhs)))
    return None if number is None else type(op)(inner.lhs, ops.Constant(number))


@RULES.fold(ops.Cast)
def fold_cast(op: ops.Cast, constants: Constants) -> Folded:
    source, type = constants[0], op.output.type
    if not isinstance(source, IntegerAttr):
        return None
    read = to_signed if isinstance(op, ops.CastS) else to_unsigned
    number = read(source.value, source.width)
    if type is not INDEX and to_unsigned(number - read(number, 32), bit_width(type)):
        return None
    return IntegerAttr(number, type)


def _bounds(op: Operation, limit: int, width: int) -> tuple[int, int]:
    """The first and last bit patterns that the greater or lesser of anything and `limit` can be."""
    least = 1 << (width - 1) if isinstance(op, (ops.MaxS, ops.MinS)) else 0
    if isinstance(op, (ops.MinS, ops.MinU)):
        return least, limit
    return limit, to_unsigned(least - 1, width)


def _always(predicate: str, first: int, last: int, other: int, width: int) -> bool:
    """Whether a predicate is known to hold for each pattern from `first` up to `last`, wrapping if need be."""
    if predicate == "eq":
        return first == last == other
    if predicate == "ne":
        return all(any(_always(sign + side, first, last, other, width) for side in ("lt", "gt")) for sign in "su")
    least = 1 << (width - 1) if predicate[0] == "s" else 0
    if first ^ least > last ^ least:  # the range wraps in this order, so it has both extremes
        first, last = least, to_unsigned(least - 1, width)
    return all(integer_math.COMPARISONS[predicate](end, other, width) for end in (first, last))


def _compare_bounded(predicate: str, source: Operation, limit: int, other: int, width: int) -> bool | None:
    first, last = _bounds(source, to_unsigned(limit, width), width)
    for verdict, tested in (True, predicate), (False, integer_math.NEGATED[predicate]):
        if _always(tested, first, last, to_unsigned(other, width), width):
            return verdict
    return None


@RULES.fold(ops.Cmp)
def fold_comparison(op: ops.Cmp, constants: Constants) -> Folded:
    left, right = (0, 0) if op.lhs is op.rhs else map(uniform_bits, constants)
    answer = _compute(integer_math.COMPARISONS[op.pred], left, right)
    if answer is not None:
        return bool_attr(bool(answer))
    source = op.lhs.op
    if right is not None and isinstance(source, (ops.MaxS, ops.MaxU, ops.MinS, ops.MinU)):
        limit = uniform_bits(constant_of(source.rhs))
        if limit is not None:
            narrow, wide = (_compare_bounded(op.pred, source, limit, right, width) for width in _WIDTHS)
            return bool_attr(wide) if wide is not None and wide == narrow else None
    return None


@RULES.on(ops.Cmp)
def compare_without_difference(op: ops.Cmp, rewriter: Rewriter) -> Operation | None:
    """`x - y == 0` is `x == y`. An order would not carry over, since the difference can wrap."""
    if op.pred in ("eq", "ne"):
        left, right = op.lhs.op, op.rhs.op
        if isinstance(left, ops.Sub) and uniform_bits(constant_of(op.rhs)) == 0:
            return ops.Cmp(op.pred, left.lhs, left.rhs)
        if isinstance(right, ops.Sub) and uniform_bits(constant_of(op.lhs)) == 0:
            return ops.Cmp(op.pred, right.rhs, right.lhs)
    return None
