"""Ops whose result depends on the order along an axis: searches, sorts and running totals."""

from __future__ import annotations

from typing import Any

from brogue.conversions import tensor_loops
from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import cast, compare, is_unsigned, limits, select
from brogue.conversions.pd_to_linalg.tensors import each, filled, loops, nest, padded, reduced
from brogue.conversions.tensor_loops.loops import replaced
from brogue.dialects import arith, linalg, pd
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import I64, FloatType, IntegerType, bit_width


def _keys(x: Value, type: Type, is_falling: bool) -> Value:
    """Signed integers that rise as the elements of `x` rise or fall. Zeros are equal, and so are NaNs, the greatest."""
    key_type = IntegerType(bit_width(x.type.element_type))
    least, most = limits(key_type)

    def key(element: Value) -> Value:
        if isinstance(type, FloatType):
            element = select(compare("ne", element, element), most, tensor_loops.ordered_bits(element + 0.0))
        elif is_unsigned(type):
            element ^= least
        return element ^ -1 if is_falling else element

    return each(key, x, type=key_type)


@lowers("arg_max", "arg_min")
def _search(op: Any, x: Value) -> Value:
    """Two plain reductions, which may run in any order: the least key, and then the first place that has it."""
    keys, axis = _keys(x, op.x.type.element_type, isinstance(op, pd.ArgMax)), op.axis
    best = reduced(keys, [axis], limits(keys.type.element_type)[1], lambda key, least: arith.MinSI(least, key))
    every, size = loops(x.type.rank), x.type.shape[axis]
    kept = every[:axis] + every[axis + 1 :]

    def earlier(key: Value, least: Value, first: Value) -> Value:
        here = arith.IndexCast.build(linalg.Index(axis), I64)
        return arith.MinSI(first, select(compare("eq", key, least), here, size)).result

    return nest([(keys, every), (best, kept)], [(filled(best.type.shape, I64, size), kept)], earlier)[0]


@lowers("argsort")
def _argsort(op: pd.Argsort, x: Value, *_: Value) -> Value:
    keys = _keys(x, op.x.type.element_type, op.descending)
    places = tensor_loops.argsort(keys, op.axis, op.result.type.shape[op.axis])
    return each(lambda place: cast(place, place.type, I64), places, type=I64)


@lowers("cumsum", "cumprod")
def _scan(op: Any, x: Value) -> Value:
    is_sum, none = isinstance(op, pd.Cumsum), [0] * x.type.rank
    if op.exclusive:
        shift = -1 if op.reverse else 1
        x = padded(x, replaced(none, op.axis, shift), replaced(none, op.axis, -shift), 0 if is_sum else 1)

    def combine(totals: list[Value], elements: list[Value]) -> list[Value]:
        return [totals[0] + elements[0] if is_sum else totals[0] * elements[0]]

    return tensor_loops.scan([x], op.axis, combine, reverse=op.reverse)[0]
