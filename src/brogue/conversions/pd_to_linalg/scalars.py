"""Arithmetic on single elements. Values are signless, so a function that needs the sign takes the model's own type."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, pi, sqrt
from typing import Final

from brogue.dialects import arith, math
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, I64, FloatType, IntegerType, bit_width

_FLOAT_PREDICATES: Final = {"eq": "oeq", "ne": "une", "lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge"}


def signless(type: Type) -> Type:
    return IntegerType(type.width) if isinstance(type, IntegerType) else type


def is_unsigned(type: Type) -> bool:
    return type is I1 or (isinstance(type, IntegerType) and type.is_unsigned)


def limits(type: Type) -> tuple[float, float]:
    """The least and the greatest value."""
    if isinstance(type, FloatType):
        return -inf, inf
    count = 1 << bit_width(type)
    return (0, count - 1) if is_unsigned(type) else (-count // 2, count // 2 - 1)


def compare(relation: str, x: Value, y: ValueLike, type: Type | None = None) -> Value:
    """`relation` is such as "lt". Without `type`, integers are signed."""
    if isinstance(x.type, FloatType):
        return arith.CmpF(_FLOAT_PREDICATES[relation], x, y).result
    sign = "u" if is_unsigned(type or x.type) else "s"
    return arith.CmpI(relation if relation in ("eq", "ne") else sign + relation, x, y).result


def select(condition: Value, chosen: ValueLike, other: ValueLike) -> Value:
    return arith.Select(condition, chosen, other).result


def maximum(x: Value, y: ValueLike, type: Type) -> ValueLike:
    if isinstance(type, FloatType):
        return arith.MaximumF(x, y)
    return arith.MaxUI(x, y) if is_unsigned(type) else arith.MaxSI(x, y)


def minimum(x: Value, y: ValueLike, type: Type) -> ValueLike:
    if isinstance(type, FloatType):
        return arith.MinimumF(x, y)
    return arith.MinUI(x, y) if is_unsigned(type) else arith.MinSI(x, y)


def at_least(x: Value, low: float) -> Value:
    """It keeps a NaN, as `maximum` does, but is one instruction on more CPUs."""
    return select(compare("lt", x, low), low, x)


def clamp(x: Value, low: float, high: float) -> Value:
    raised = at_least(x, low)
    return select(compare("gt", raised, high), high, raised)


def cast(x: Value, old: Type, new: Type) -> ValueLike:
    target = signless(new)
    if new is I1:
        return compare("ne", x, 0)
    if x.type is target:
        return x
    is_wider = bit_width(new) > bit_width(old)
    if isinstance(new, FloatType):
        if isinstance(old, FloatType):
            return (arith.ExtF if is_wider else arith.TruncF).build(x, target)
        return (arith.UIToFP if is_unsigned(old) else arith.SIToFP).build(x, target)
    if isinstance(old, FloatType):
        if is_unsigned(new) and target is I64:
            return arith.FPToUI.build(x, target)
        # As in Paddle, 200.0 wraps to the i8 -56.
        whole = I64 if limits(new)[1] >= 1 << 31 else I32
        return cast(arith.FPToSI.build(x, whole).result, whole, new)
    if not is_wider:
        return arith.TruncI.build(x, target)
    return (arith.ExtUI if is_unsigned(old) else arith.ExtSI).build(x, target)


def _one_plus_exp(x: Value) -> Value:
    return 1 + math.Exp(x).result


def _approximate_gelu(x: Value) -> Value:
    """`(1 + tanh(y)) / 2` is the sigmoid of `2 * y`."""
    return x / _one_plus_exp(x * (x * x * 0.044715 + 1) * (-2 * sqrt(2 / pi)))


# By the names that a layer's `activation` has. Each takes the activation's parameters after the element.
ACTIVATIONS: Final[dict[str, Callable[..., Value]]] = {
    "relu": lambda x: at_least(x, 0),
    "relu6": lambda x: clamp(x, 0, 6),
    "leaky_relu": lambda x, slope: select(compare("lt", x, 0), x * slope, x),
    "hard_sigmoid": lambda x, slope, offset: clamp(x * slope + offset, 0, 1),
    "hard_swish": lambda x: x * clamp(x * (1 / 6) + 0.5, 0, 1),
    "sigmoid": lambda x: 1 / _one_plus_exp(-x),
    "swish": lambda x: x / _one_plus_exp(-x),
    "tanh": lambda x: as_value(math.Tanh(x)),
    "gelu": lambda x: x * (math.Erf(x * sqrt(0.5)).result * 0.5 + 0.5),
    "gelu_tanh": _approximate_gelu,
}
