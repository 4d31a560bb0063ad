"""GIMPLE's rules for the types of an assignment's operands and result."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.dialects.plugin.types import (
    ArrayType,
    BooleanType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    StructType,
    UndefType,
    VectorType,
    VoidType,
    is_compatible,
)
from brogue.ir.term import Type
from brogue.support.hints import Final

COMPARISONS: Final = ("Lt", "Le", "Gt", "Ge", "Eq", "Ne")
DIVISIONS: Final = ("Div", "Mod", "ExactDiv")


def is_scalar(type: Type) -> bool:
    """Whether an SSA name can have this type."""
    return not isinstance(type, StructType | ArrayType | FunctionType | VoidType)


def _element(type: Type) -> Type:
    return type.element if isinstance(type, VectorType) else type


def _is(type: Type, *kinds: type) -> bool:
    """A type that is not modelled is left to GCC's own checks."""
    return isinstance(_element(type), (*kinds, UndefType))


def _is_integral(type: Type) -> bool:
    return _is(type, IntegerType, BooleanType)


def _same_shape(one: Type, other: Type) -> bool:
    return getattr(one, "length", None) == getattr(other, "length", None)


def _uniform(*kinds: type) -> Callable[..., bool]:
    return lambda result, *inputs: _is(result, *kinds) and all(is_compatible(result, each) for each in inputs)


def _converts(result: Type, source: Type) -> bool:
    both_whole = all(_is(type, IntegerType, BooleanType, PointerType) for type in (result, source))
    return _same_shape(result, source) and (both_whole or (_is(result, FloatType) and _is(source, FloatType)))


def _shifts(result: Type, value: Type, count: Type) -> bool:
    fits = not isinstance(count, VectorType) or _same_shape(value, count)
    return _is_integral(result) and is_compatible(result, value) and _is_integral(count) and fits


def _offsets(result: Type, pointer: Type, offset: Type) -> bool:
    is_size = isinstance(offset, IntegerType) and not offset.signed and offset.width >= 16
    return isinstance(result, PointerType) and isinstance(pointer, PointerType) and is_size


def _subtracts_pointers(result: Type, *pointers: Type) -> bool:
    return isinstance(result, IntegerType) and result.signed and all(isinstance(p, PointerType) for p in pointers)


def are_comparable(left: Type, right: Type) -> bool:
    return is_scalar(left) and is_compatible(left, right)


def _compares(result: Type, left: Type, right: Type) -> bool:
    truth = _element(result)
    is_truth = isinstance(truth, BooleanType) or (isinstance(truth, IntegerType) and truth.width == 1)
    return is_truth and are_comparable(left, right)


def _selects(result: Type, condition: Type, *choices: Type) -> bool:
    return _is_integral(condition) and is_scalar(result) and all(is_compatible(result, each) for each in choices)


class Rule:
    def __init__(self, count: int, accepts: Callable[..., bool], needs: str) -> None:
        self.count = count
        self.accepts = accepts
        self.needs = needs


_NUMBERS = _uniform(IntegerType, BooleanType, FloatType)
_TABLE: Final = {
    "Copy": Rule(1, is_compatible, "one type throughout"),
    "Plus Minus Mult": Rule(2, _NUMBERS, "one numeric type throughout"),
    "Negate Abs": Rule(1, _NUMBERS, "one numeric type throughout"),
    "Min Max": Rule(2, _uniform(IntegerType, BooleanType, FloatType, PointerType), "one scalar type throughout"),
    "BitIOR BitXOR BitAND": Rule(2, _uniform(IntegerType, BooleanType, PointerType), "one integer type throughout"),
    "BitNOT": Rule(1, _uniform(IntegerType, BooleanType), "one integer type throughout"),
    " ".join(DIVISIONS): Rule(2, _uniform(IntegerType, BooleanType), "one integer type throughout"),
    "RealDiv": Rule(2, _uniform(FloatType), "one float type throughout"),
    "Lshift Rshift Lrotate Rrotate": Rule(2, _shifts, "an integer of the result's type, and an integer count"),
    "Nop": Rule(1, _converts, "integers and pointers, or floats, on both sides"),
    "FloatToInt": Rule(1, lambda to, source: _is_integral(to) and _is(source, FloatType), "a float and an integer"),
    "IntToFloat": Rule(1, lambda to, source: _is(to, FloatType) and _is_integral(source), "an integer and a float"),
    "PtrPlus": Rule(2, _offsets, "a pointer and an unsigned offset as wide, and gives a pointer"),
    "PtrDiff": Rule(2, _subtracts_pointers, "two pointers, and gives a signed integer"),
    " ".join(COMPARISONS): Rule(2, _compares, "two scalars of one type, and gives a boolean"),
    "Select": Rule(3, _selects, "a boolean, and two values of the result's type"),
}
RULES: Final = {code: rule for codes, rule in _TABLE.items() for code in codes.split()}


def usual_result(code: str, inputs: Sequence[Type]) -> Type | None:
    """The type of the result, where the operands settle it."""
    if not inputs or code in ("Nop", "FloatToInt", "IntToFloat", "PtrDiff", "UNDEF"):
        return None
    if code in COMPARISONS:
        return BooleanType()
    return inputs[-1] if code == "Select" else inputs[0]
