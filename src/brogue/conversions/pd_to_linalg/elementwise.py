"""Ops that work element by element, each of which becomes one `linalg.generic`."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, Final

from brogue.conversions.pd_to_linalg import scalars
from brogue.conversions.pd_to_linalg.indexing import forbid
from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import ACTIVATIONS, compare, is_unsigned, select, signless
from brogue.conversions.pd_to_linalg.tensors import broadcasting, computed, each, known
from brogue.dialects import arith, math, pd
from brogue.dialects.pd.fusion import activation_of
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import I1, FloatType, bit_width

_FUNCTIONS: Final[dict[str, Callable[[Value], ValueLike]]] = {
    "exp": math.Exp,
    "log": math.Log,
    "sqrt": math.Sqrt,
    "expm1": math.ExpM1,
    "round": math.RoundEven,
    **{name: getattr(math, name.capitalize()) for name in "log1p log2 log10 erf floor ceil trunc".split()},
    **{name: getattr(math, name.capitalize()) for name in "sin cos tan asin acos atan".split()},
    **{name: getattr(math, name.capitalize()) for name in "sinh cosh asinh acosh atanh".split()},
}
_RELATIONS: Final = {
    "equal": "eq",
    "not_equal": "ne",
    "less_than": "lt",
    "less_equal": "le",
    "greater_than": "gt",
    "greater_equal": "ge",
}


def _mnemonic(op: Any) -> str:
    return str(op.name.removeprefix("pd."))


@lowers(*ACTIVATIONS.keys() - {"gelu_tanh"})
def _activation(op: Any, x: Value) -> Value:
    name, parameters = activation_of(op) or ("", [])
    return each(lambda element: ACTIVATIONS[name](element, *parameters), x)


@lowers(*_FUNCTIONS)
def _function(op: Any, x: Value) -> Value:
    return each(_FUNCTIONS[_mnemonic(op)], x)


@lowers("erfinv", "lgamma", "digamma")
def _special(op: Any, x: Value) -> Value:
    functions = import_module("brogue.conversions.stablehlo_to_linalg.special").REAL  # slow to import
    return each(functions["erf_inv" if isinstance(op, pd.Erfinv) else _mnemonic(op)], x)


@lowers("abs")
def _magnitude(op: pd.Abs, x: Value) -> Value:
    type = op.x.type.element_type
    return x if is_unsigned(type) else each(math.AbsF if isinstance(type, FloatType) else math.AbsI, x)


@lowers("where", computes=False)
def _where(op: pd.Where, condition: Value, x: Value, y: Value) -> Value:
    return each(select, condition, x, y, type=x.type.element_type, shape=op.result.type.shape)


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


def _floor_division(x: Value, y: Value, type: Type) -> tuple[Value, Value]:
    """As Python's `divmod`. The CPU would trap on an integer divisor of 0, and on the least integer over -1."""
    if is_unsigned(type):
        divisor = arith.MaxUI(y, 1).result
        return arith.DivUI(x, divisor).result, arith.RemUI(x, divisor).result
    if isinstance(type, FloatType):
        rest = arith.RemF(x, y).result
        quotient = select(compare("eq", y, 0), x / y, math.RoundEven((x - rest) / y))
    else:
        negates = compare("eq", y, -1)
        divisor = select(negates | compare("eq", y, 0), 1, y)
        quotient, rest = select(negates, 0 - x, arith.DivSI(x, divisor)), arith.RemSI(x, divisor).result
    is_over = compare("ne", rest, 0) & (compare("lt", rest, 0) ^ compare("lt", y, 0))
    return select(is_over, quotient - 1, quotient), select(is_over, rest + y, rest)


def _power(x: Value, y: Value, type: Type) -> ValueLike:
    """0 to a negative integer would divide by zero, and gives 0 here."""
    if isinstance(type, FloatType):
        return math.PowF(x, y)
    return math.IPowI(x, select(compare("eq", x, 0) & compare("lt", y, 0), 1, y))


def _shifted_left(x: Value, count: Value, type: Type) -> ValueLike:
    return select(arith.CmpI("ult", count, bit_width(type)).result, x << count, 0)


def _shifted_right(x: Value, count: Value, type: Type) -> ValueLike:
    if is_unsigned(type):
        return select(arith.CmpI("ult", count, bit_width(type)).result, arith.ShRUI(x, count), 0)
    return arith.ShRSI(x, arith.MinUI(count, bit_width(type) - 1))


_BINARY: Final[dict[str, Callable[[Value, Value, Type], ValueLike]]] = {
    "elementwise_add": lambda x, y, type: x + y,
    "elementwise_sub": lambda x, y, type: x - y,
    "elementwise_mul": lambda x, y, type: x * y,
    "elementwise_div": lambda x, y, type: x / y,
    "elementwise_floordiv": lambda x, y, type: _floor_division(x, y, type)[0],
    "elementwise_mod": lambda x, y, type: _floor_division(x, y, type)[1],
    "elementwise_pow": _power,
    "bitwise_and": lambda x, y, type: x & y,
    "bitwise_or": lambda x, y, type: x | y,
    "bitwise_xor": lambda x, y, type: x ^ y,
    "bitwise_left_shift": _shifted_left,
    "bitwise_right_shift": _shifted_right,
    "atan2": lambda x, y, type: math.Atan2(x, y),
    "copysign": lambda x, y, type: math.CopySign(x, y),
    "elementwise_max": scalars.maximum,
    "elementwise_min": scalars.minimum,
}
_DIVISIONS: Final = ("elementwise_floordiv", "elementwise_mod")


def _of_pairs(op: Any, operands: list[Value], type: Type, payload: Callable[[Value, Value], ValueLike]) -> Value:
    shape = op.result.type.shape
    starts = [None if op.axis == -1 or x.type.rank == len(shape) else op.axis for x in operands]
    return computed(shape, type, [broadcasting(x, shape, at) for x, at in zip(operands, starts, strict=True)], payload)


@lowers(*_BINARY)
def _binary(op: Any, x: Value, y: Value) -> Value:
    function, type = _BINARY[_mnemonic(op)], op.x.type.element_type
    if _mnemonic(op) in _DIVISIONS and not isinstance(type, FloatType):
        divisors = known(y)
        if divisors is None or not divisors.all():
            forbid(op, y, lambda divisor: compare("eq", divisor, 0), "divided an integer by zero")
    return _of_pairs(op, [x, y], x.type.element_type, lambda first, second: function(first, second, type))


@lowers(*_RELATIONS)
def _comparison(op: Any, x: Value, y: Value) -> Value:
    relation, type = _RELATIONS[_mnemonic(op)], op.x.type.element_type
    return _of_pairs(op, [x, y], I1, lambda first, second: compare(relation, first, second, type))
