"""Ops that work element by element, each of which becomes one `linalg.generic`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.conversions.pd_to_linalg import scalars
from brogue.conversions.pd_to_linalg.indexing import forbid
from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import ACTIVATIONS, compare, is_unsigned, select, signless
from brogue.conversions.pd_to_linalg.tensors import broadcasting, computed, each
from brogue.dialects import arith, math, pd
from brogue.dialects.pd.constants import array_of
from brogue.dialects.pd.fusion import activation_of
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import I1, FloatType

_FUNCTIONS: Final[dict[str, Callable[[Value], ValueLike]]] = {
    "exp": math.Exp,
    "log": math.Log,
    "sqrt": math.Sqrt,
    "abs": math.AbsF,
}
_RELATIONS: Final = {"equal": "eq", "not_equal": "ne"}


def _mnemonic(op: Any) -> str:
    return str(op.name.removeprefix("pd."))


@lowers(*ACTIVATIONS.keys() - {"gelu_tanh"})
def _activation(op: Any, x: Value) -> Value:
    name, parameters = activation_of(op) or ("", [])
    return each(lambda element: ACTIVATIONS[name](element, *parameters), x)


@lowers(*_FUNCTIONS)
def _function(op: Any, x: Value) -> Value:
    return each(_FUNCTIONS[_mnemonic(op)], x)


@lowers("scale")
def _scale(op: pd.Scale, x: Value) -> Value:
    factor, bias, type = op.scale, op.bias, x.type.element_type
    if not isinstance(type, FloatType):
        factor, bias = (int(number) % (1 << type.width) for number in (factor, bias))

    def scaled(element: Value) -> Value:
        product = element if factor == 1 else element * factor
        return product + bias if bias else product

    return each(scaled, x)


@lowers("dropout")
def _dropout(op: pd.Dropout, x: Value) -> Value:
    is_idle = op.dropout_implementation == "upscale_in_train"
    return x if is_idle else each(lambda element: element * (1 - op.dropout_prob), x)


@lowers("cast", computes=False)
def _cast(op: pd.Cast, x: Value) -> Value:
    old, new = op.x.type.element_type, op.result.type.element_type
    return each(lambda element: scalars.cast(element, old, new), x, type=signless(new))


def _floor_quotient(x: Value, y: Value, type: Type) -> ValueLike:
    """The CPU would trap on a divisor of 0, which is reported elsewhere, and on the least integer over -1."""
    if is_unsigned(type):
        return arith.DivUI(x, arith.MaxUI(y, 1))
    negates = compare("eq", y, -1)
    return select(negates, 0 - x, x // select(negates | compare("eq", y, 0), 1, y))


_BINARY: Final[dict[str, Callable[[Value, Value, Type], ValueLike]]] = {
    "elementwise_add": lambda x, y, type: x + y,
    "elementwise_sub": lambda x, y, type: x - y,
    "elementwise_mul": lambda x, y, type: x * y,
    "elementwise_div": lambda x, y, type: x / y,
    "elementwise_floordiv": _floor_quotient,
    "elementwise_max": scalars.maximum,
    "elementwise_min": scalars.minimum,
}
_DIVISIONS: Final = ("elementwise_floordiv",)


def _of_pairs(op: Any, operands: list[Value], type: Type, payload: Callable[[Value, Value], ValueLike]) -> Value:
    shape = op.result.type.shape
    starts = [None if op.axis == -1 or x.type.rank == len(shape) else op.axis for x in operands]
    return computed(shape, type, [broadcasting(x, shape, at) for x, at in zip(operands, starts, strict=True)], payload)


@lowers(*_BINARY)
def _binary(op: Any, x: Value, y: Value) -> Value:
    function, type = _BINARY[_mnemonic(op)], op.x.type.element_type
    if _mnemonic(op) in _DIVISIONS and not isinstance(type, FloatType):
        known = array_of(op.y)
        if known is None or not known.all():
            forbid(op, y, lambda divisor: compare("eq", divisor, 0), "divided an integer by zero")
    return _of_pairs(op, [x, y], x.type.element_type, lambda first, second: function(first, second, type))


@lowers(*_RELATIONS)
def _comparison(op: Any, x: Value, y: Value) -> Value:
    relation, type = _RELATIONS[_mnemonic(op)], op.x.type.element_type
    return _of_pairs(op, [x, y], I1, lambda first, second: compare(relation, first, second, type))
