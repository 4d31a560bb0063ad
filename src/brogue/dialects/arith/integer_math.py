"""What the integer ops compute. Each function takes unsigned bits and a width.

It returns an integer that the caller wraps, or None where the op is undefined.
"""

from __future__ import annotations

import operator
from collections.abc import Callable

from brogue.support.hints import Final
from brogue.support.integers import to_signed

Function = Callable[[int, int, int], int | None]


def _unsigned(function: Callable[[int, int], int]) -> Function:
    return lambda a, b, width: function(a, b)


def _signed(function: Callable[[int, int], int]) -> Function:
    return lambda a, b, width: function(to_signed(a, width), to_signed(b, width))


def _dividing(function: Function) -> Function:
    return lambda a, b, width: function(a, b, width) if b else None


def _signed_quotient(function: Callable[[int, int], int]) -> Function:
    def divide(a: int, b: int, width: int) -> int | None:
        quotient = function(to_signed(a, width), to_signed(b, width))
        return quotient if quotient == to_signed(quotient, width) else None

    return _dividing(divide)


def _shifting(function: Function) -> Function:
    return lambda a, b, width: function(a, b, width) if b < width else None


def _ceiling(a: int, b: int) -> int:
    return -(-a // b)


def _truncated(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else _ceiling(a, b)


add: Final = _unsigned(operator.add)
subtract: Final = _unsigned(operator.sub)
multiply: Final = _unsigned(operator.mul)
divide_unsigned: Final = _dividing(_unsigned(operator.floordiv))
divide_signed: Final = _signed_quotient(_truncated)
ceiling_unsigned: Final = _dividing(_unsigned(_ceiling))
ceiling_signed: Final = _signed_quotient(_ceiling)
floor_signed: Final = _signed_quotient(operator.floordiv)
remainder_unsigned: Final = _dividing(_unsigned(operator.mod))
remainder_signed: Final = _dividing(_signed(lambda a, b: a - b * _truncated(a, b)))
bit_and: Final = _unsigned(operator.and_)
bit_or: Final = _unsigned(operator.or_)
bit_xor: Final = _unsigned(operator.xor)
shift_left: Final = _shifting(_unsigned(operator.lshift))
shift_right_unsigned: Final = _shifting(_unsigned(operator.rshift))
shift_right_signed: Final = _shifting(lambda a, b, width: to_signed(a, width) >> b)
max_unsigned: Final = _unsigned(max)
min_unsigned: Final = _unsigned(min)
max_signed: Final = _signed(max)
min_signed: Final = _signed(min)

COMPARISONS: Final[dict[str, Function]] = {
    "eq": _unsigned(operator.eq),
    "ne": _unsigned(operator.ne),
    **{f"s{name}": _signed(getattr(operator, name)) for name in ("lt", "le", "gt", "ge")},
    **{f"u{name}": _unsigned(getattr(operator, name)) for name in ("lt", "le", "gt", "ge")},
}


def _both_ways(*pairs: str) -> dict[str, str]:
    return {a: b for pair in pairs for a, b in (pair.split(), pair.split()[::-1])}


NEGATED: Final = _both_ways("eq ne", "slt sge", "sle sgt", "ult uge", "ule ugt")
MIRRORED: Final = _both_ways("eq eq", "ne ne", "slt sgt", "sle sge", "ult ugt", "ule uge")
"""The predicate that gives the same answer with the operands the other way round."""
