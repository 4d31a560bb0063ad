"""The arithmetic of kernels, beyond the operators on values. An index may be a Python number, which makes no op."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from brogue.dialects import arith, vector
from brogue.interfaces.index_lists import Index
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import F32, I8, I16, I32, I64, FloatType, VectorType, element_type_or_self

ELEMENT_TYPES: Final[dict[np.dtype[Any], Type]] = {
    np.dtype(name): type
    for name, type in {"float32": F32, "int64": I64, "int32": I32, "int16": I16, "int8": I8, "bool": I8}.items()
}
_INTEGER_PREDICATES: Final = {"eq": "eq", "ne": "ne", "lt": "slt", "gt": "sgt"}
_FLOAT_PREDICATES: Final = {"eq": "oeq", "ne": "une", "lt": "olt", "gt": "ogt"}
_CONTRACT: Final = frozenset({"contract"})


def is_float(x: Value) -> bool:
    return isinstance(element_type_or_self(x.type), FloatType)


def splat(number: float, dtype: np.dtype[Any], width: int) -> Value:
    return as_value(number, VectorType([width], ELEMENT_TYPES[dtype]))


def spread(x: Value, width: int) -> Value:
    return vector.Broadcast.build(x, [width]).result


def fma(x: Value, factor: Value | float, addend: Value | float) -> Value:
    """LLVM fuses these where the CPU can, and calls no library where it cannot."""
    return arith.AddF(arith.MulF(x, factor, _CONTRACT), addend, _CONTRACT).result


def compare(predicate: str, x: Value, y: Value | float) -> Value:
    if is_float(x):
        return arith.CmpF(_FLOAT_PREDICATES[predicate], x, y).result
    return arith.CmpI(_INTEGER_PREDICATES[predicate], x, y).result


# Each is one instruction, which keeps a NaN in `x`.
def at_least(x: Value, bound: float) -> Value:
    return arith.Select(compare("lt", x, bound), bound, x).result


def at_most(x: Value, bound: float) -> Value:
    return arith.Select(compare("gt", x, bound), bound, x).result


def clamp(x: Value, low: float, high: float) -> Value:
    return at_most(at_least(x, low), high)


def least(index: Index, bound: int) -> Index:
    return min(index, bound) if isinstance(index, int) else at_most(index, bound)


def quotient(index: Value, divisor: Index) -> Value:
    """Indices are never negative, and unsigned division is the cheapest."""
    return index if divisor == 1 else arith.DivUI(index, divisor).result


def digits_of(index: Index, bases: Sequence[int]) -> list[Index]:
    """Of an index that is below the product of the bases; the most significant comes first."""
    digits: list[Index] = []
    for at in reversed(range(len(bases))):
        digit: Index
        if bases[at] == 1:
            digit = 0
        elif all(base == 1 for base in bases[:at]):
            digit = index
        elif isinstance(index, int):
            index, digit = divmod(index, bases[at])
        else:
            digit, index = arith.RemUI(index, bases[at]).result, quotient(index, bases[at])
        digits.append(digit)
    return digits[::-1]
