"""What may stand for an operand: a value, an op with one result, or a Python number, which becomes a constant."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import Any, Final, SupportsFloat

from brogue.ir.basic_types import I1, FloatType, IndexType, IntegerType
from brogue.ir.builder import active_builder
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation, Value, apply_operator, only_result
from brogue.ir.dialect import Dialect
from brogue.ir.numbers import exact_number_attr
from brogue.ir.shaped_types import BaseMemRefType, element_type_or_self
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.support.diagnostics import Error
from brogue.support.interning import remember

ValueLike = Value | Operation | SupportsFloat  # not `float`, for which compiled code would round an int

_integers: Final[dict[object, TypedAttr]] = {}


def is_number(given: object) -> bool:
    """NumPy's scalars count too."""
    return isinstance(given, (int, float)) or (hasattr(given, "__float__") and getattr(given, "ndim", -1) == 0)


def as_value(given: ValueLike, type: Type | None = None, dialect: Dialect | None = None) -> Value:
    """The value that `given` stands for. A number needs the `type`, and is a constant of `dialect` if that has one."""
    if isinstance(given, Value):
        return given
    if isinstance(given, Operation):
        return only_result(given)
    if not is_number(given):
        raise TypeError(f"expected a value, an op or a number, but got {given!r}")
    if type is None and isinstance(given, bool):
        type = I1
    if type is None:
        raise TypeError(f"the type of {given!r} is not known here; give a constant, as `arith.constant` makes")
    return _number_value(given, type, dialect)


def _number_attribute(number: Any, type: Type) -> TypedAttr:
    held = getattr(type, "number_type", None) or type  # a dialect's type may name the built-in one of its constants
    return exact_number_attr(index(number) if hasattr(number, "__index__") else float(number), held)


def _number_value(number: object, type: Type, dialect: Dialect | None) -> Value:
    if isinstance(number, int):
        key: object = (number, type)
        attribute = _integers.get(key)
        if attribute is None:
            attribute = remember(_integers, key, _number_attribute(number, type))
    else:
        attribute = _number_attribute(number, type)
    return _shared_constant(attribute, type, dialect)


def _shared_constant(attribute: TypedAttr, type: Type, dialect: Dialect | None) -> Value:
    builder = active_builder()
    if builder is None:
        return _constant(attribute, type, dialect).result
    return builder.shared(
        attribute if attribute.type is type else (attribute, type), lambda: _constant(attribute, type, dialect)
    )


def as_values(given: Sequence[ValueLike] | Operation) -> list[Value]:
    """Values for each entry, of which none may be a number; or all results of an op."""
    return list(given.results) if isinstance(given, Operation) else [as_value(each) for each in given]


def as_values_of_one_type(given: Sequence[ValueLike], default: Type | None = None) -> list[Value]:
    """Numbers take the type of the first entry that is not a number, or else `default`."""
    types = [as_value(each)._type for each in given if not is_number(each)]
    return [as_value(each, types[0] if types else default) for each in given]


def _arithmetic_dialect() -> Dialect | None:
    builder = active_builder()
    return DEFAULT_CONTEXT.dialect("arith" if builder is None else builder.dialect)


def _constant(attribute: Attribute, type: Type, preferred: Dialect | None) -> Operation:
    for dialect in (preferred, _arithmetic_dialect()):
        op: Operation | None = None
        if dialect is not None and dialect.make_constant is not None:
            op = dialect.make_constant(attribute, type)
        if op is not None:
            return op
    raise Error(f"there is no constant op for a number of type '{type}'")


def _operate(operator: str, lhs: Any, rhs: Any) -> Value:
    given = [each for each in (lhs, rhs) if each is not None]
    values = [as_value(each) for each in given if not is_number(each)]
    type = values[0]._type
    if values[-1]._type is not type:
        raise TypeError(f"'{operator}' needs operands of one type, but got '{type}' and '{values[-1]._type}'")
    element = element_type_or_self(type)
    if isinstance(type, BaseMemRefType) or not isinstance(element, (IntegerType, IndexType, FloatType)):
        raise TypeError(f"'{operator}' is not defined for '{type}'")
    is_float = isinstance(element, FloatType)
    if not is_float and _is_identity(operator, lhs, rhs):
        return values[0]
    dialect = _arithmetic_dialect()
    make = None if dialect is None else dialect.operators.get((operator, "float" if is_float else "integer"))
    if dialect is None or make is None:
        raise TypeError(f"'{operator}' is not defined for '{type}'")
    maker: Any = dialect.op(make) if isinstance(make, str) else make
    return as_value(maker(*[as_value(each, type) for each in given]))


def _is_identity(operator: str, lhs: object, rhs: object) -> bool:
    """Sums of indices are full of these, and need no op."""
    if isinstance(rhs, int):
        return (rhs == 0 and operator in ("+", "-", "<<", ">>")) or (rhs == 1 and operator in ("*", "//"))
    return isinstance(lhs, int) and ((lhs == 0 and operator == "+") or (lhs == 1 and operator == "*"))


apply_operator.call = _operate
