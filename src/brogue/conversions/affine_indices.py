"""Spells out affine expressions, and the digits of an index, with the ops of `arith`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from brogue.dialects import arith
from brogue.dialects.affine.indexing import DelinearizeIndex, LinearizeIndex
from brogue.dialects.affine.maps import AppliedMap
from brogue.interfaces.index_lists import Index
from brogue.interfaces.loops import LoopLike
from brogue.ir.affine_expr import ADD, CONSTANT, FLOORDIV, MOD, MUL, AffineExpr
from brogue.ir.core import Operation, Value
from brogue.ir.types import INDEX

_NO_SIGNED_WRAP = frozenset({"nsw"})
_NO_WRAP = frozenset({"nsw", "nuw"})


def number(value: int) -> Value:
    return arith.constant(value, INDEX).result


def _modulo(lhs: Value, rhs: Value) -> Operation:
    remainder = arith.RemSI(lhs, rhs)
    is_negative = arith.CmpI("slt", remainder, number(0))
    return arith.Select(is_negative, arith.AddI(remainder, rhs), remainder)


def _floor_quotient(lhs: Value, rhs: Value) -> Operation:
    """For a negative `lhs`, that is `-1 - (-1 - lhs) / rhs`."""
    zero, minus_one = number(0), number(-1)
    is_negative = arith.CmpI("slt", lhs, zero)
    quotient = arith.DivSI(arith.Select(is_negative, arith.SubI(minus_one, lhs), lhs), rhs)
    return arith.Select(is_negative, arith.SubI(minus_one, quotient), quotient)


def _ceiling_quotient(lhs: Value, rhs: Value) -> Operation:
    """That is `(lhs - 1) / rhs + 1` for a positive `lhs`, and else `-(-lhs / rhs)`."""
    zero, one = number(0), number(1)
    is_not_positive = arith.CmpI("sle", lhs, zero)
    quotient = arith.DivSI(arith.Select(is_not_positive, arith.SubI(zero, lhs), arith.SubI(lhs, one)), rhs)
    return arith.Select(is_not_positive, arith.SubI(zero, quotient), arith.AddI(quotient, one))


def expand(expr: AffineExpr, inputs: AppliedMap, op: Operation) -> Value:
    """The value of an expression of `op`."""
    if not expr.operands:
        operand = inputs.operand_for(expr)
        return number(expr.value) if operand is None else operand
    kind = expr.kind
    if kind > MUL and expr.rhs.kind == CONSTANT and expr.rhs.value <= 0:
        raise op.error(f"{'modulo' if kind == MOD else 'division'} by non-positive value is not supported", named=False)
    lhs, rhs = expand(expr.lhs, inputs, op), expand(expr.rhs, inputs, op)
    if kind == ADD:
        return arith.AddI(lhs, rhs).result
    if kind == MUL:
        return arith.MulI(lhs, rhs, _NO_SIGNED_WRAP).result
    if kind == MOD:
        return _modulo(lhs, rhs).result
    return (_floor_quotient if kind == FLOORDIV else _ceiling_quotient)(lhs, rhs).result


def expand_all(whole: AppliedMap, op: Operation) -> list[Value]:
    return [expand(expr, whole, op) for expr in whole.map.results]


def expand_max(whole: AppliedMap, op: Operation) -> Value:
    return reduce(lambda lhs, rhs: arith.MaxSI(lhs, rhs).result, expand_all(whole, op))


def expand_min(whole: AppliedMap, op: Operation) -> Value:
    return reduce(lambda lhs, rhs: arith.MinSI(lhs, rhs).result, expand_all(whole, op))


def _strides(sizes: Sequence[Index], flags: frozenset[str]) -> list[Value]:
    """For each size, the product of it and those after it."""
    strides: list[Value] = []
    known = 1
    unknown: Value | None = None
    for size in reversed(sizes):
        if isinstance(size, int):
            known *= size
        else:
            unknown = size if unknown is None else arith.MulI(unknown, size, flags).result
        if unknown is None:
            strides.append(number(known))
        else:
            strides.append(unknown if known == 1 else arith.MulI(unknown, number(known), flags).result)
    return strides[::-1]


def split_index(op: DelinearizeIndex) -> list[Value]:
    index = op.linear_index
    if len(op.results) < 2:
        return [index] * len(op.results)
    strides = _strides(op.basis[op.has_outer_bound :], _NO_WRAP)
    zero = number(0)
    digits = [arith.FloorDivSI(index, strides[0]).result]
    for stride, inner in zip(strides, [*strides[1:], None], strict=True):
        remainder = arith.RemSI(index, stride)
        is_negative = arith.CmpI("slt", remainder, zero)
        rest = arith.Select(is_negative, arith.AddI(remainder, stride, _NO_SIGNED_WRAP), remainder)
        digits.append((rest if inner is None else arith.DivSI(rest, inner)).result)
    return digits


def _loops_left(value: Value, user: Operation) -> int:
    """How many of the loops around `user`, from the inside out, a computation on `value` could be moved out of."""
    count, around = 0, user.parent_op
    while around is not None:
        if isinstance(around, LoopLike):
            if not around.is_defined_outside(value):
                break
            count += 1
        around = around.parent_op
    return count


def join_digits(op: LinearizeIndex) -> Value:
    """The terms that change least often are added first, so that their sum can leave the loops."""
    digits = op.multi_index
    if not digits:
        return number(0)
    strides = _strides(op.basis[op.has_outer_bound :], _NO_WRAP if op.disjoint else _NO_SIGNED_WRAP)
    terms = [arith.MulI(digit, stride, _NO_SIGNED_WRAP).result for digit, stride in zip(digits, strides, strict=False)]
    pairs = sorted(zip([*terms, digits[-1]], digits, strict=True), key=lambda pair: -_loops_left(pair[1], op))
    return reduce(lambda lhs, rhs: arith.AddI(lhs, rhs, _NO_SIGNED_WRAP).result, [term for term, _ in pairs])
