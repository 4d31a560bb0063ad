"""Makes the `i1` values that say whether a buffer is owned. What is known now is a `bool`, and makes no op."""

from __future__ import annotations

from brogue.dialects import arith, memref
from brogue.interfaces.index_lists import constant_index
from brogue.ir.core import Value
from brogue.ir.types import I1

Flag = bool | Value


def flag_of(value: Value) -> Flag:
    number = constant_index(value)
    return value if number is None else number != 0


def value_of(flag: Flag) -> Value:
    return arith.constant(int(flag), I1).result if isinstance(flag, bool) else flag


def either(first: Flag, second: Flag) -> Flag:
    if first is True or second is False or first is second:
        return first
    return second if second is True or first is False else arith.OrI(first, second).result


def both(first: Flag, second: Flag) -> Flag:
    if first is False or second is True or first is second:
        return first
    return second if second is False or first is True else arith.AndI(first, second).result


def negated(flag: Flag) -> Flag:
    return not flag if isinstance(flag, bool) else arith.XOrI(flag, value_of(True)).result


def address_of(buffer: Value) -> Value:
    """What all views of one allocation share."""
    return memref.ExtractAlignedPointerAsIndex(buffer).result
