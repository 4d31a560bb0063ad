"""Conditions on indices, each of which is a number or a value. What is known when compiling makes no ops."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Final

from brogue.dialects import arith, cf, linalg, memref, tensor, vector
from brogue.interfaces.index_lists import Index, constant_index
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.types import I1, INDEX, TensorType, VectorType
from brogue.support.integers import to_signed

Condition = bool | Value

_UNSIGNED: Final = (1 << 64) - 1
_TESTS: Final = {"eq": operator.eq, "sle": operator.le, "slt": operator.lt, "ule": operator.le, "ult": operator.lt}


def known(index: Index) -> Index:
    number = constant_index(index)
    return index if number is None else number


def compare(predicate: str, left: Index, right: Index) -> Condition:
    """The unsigned predicates, `ult` and `ule`, also fail where `left` is negative."""
    if left is right:
        return bool(_TESTS[predicate](0, 0))
    first, second = known(left), known(right)
    if isinstance(first, int) and isinstance(second, int):
        mask = _UNSIGNED if predicate.startswith("u") else -1
        return bool(_TESTS[predicate](first & mask, second & mask))
    return arith.CmpI(predicate, as_value(left, INDEX), as_value(right, INDEX)).result


def all_of(*conditions: Condition) -> Condition:
    values = [each for each in conditions if isinstance(each, Value)]
    if any(each is False for each in conditions):
        return False
    return reduce(lambda first, second: arith.AndI(first, second).result, values) if values else True


def any_of(*conditions: Condition) -> Condition:
    values = [each for each in conditions if isinstance(each, Value)]
    if any(each is True for each in conditions):
        return True
    return reduce(lambda first, second: arith.OrI(first, second).result, values) if values else False


def in_all_lanes(flags: Value) -> Value:
    """For a scalar, that scalar."""
    if not isinstance(flags.type, VectorType):
        return flags
    return vector.Reduction("and", flattened(flags), result_types=[I1]).result


def flattened(lanes: Value) -> Value:
    flat = VectorType([lanes.type.num_elements], lanes.type.element_type)
    return lanes if lanes.type.rank == 1 else vector.ShapeCast(lanes, result_types=[flat]).result


def require(condition: Condition, message: str) -> None:
    if condition is not True:
        cf.Assert(as_value(condition, I1), message)


def plus(left: Index, right: Index) -> Index:
    total = known(left) + known(right)
    return to_signed(total, 64) if isinstance(total, int) else total


def times(*factors: Index) -> Index:
    product: Index = 1
    for factor in factors:
        product = known(factor) * product
        if isinstance(product, int):
            product = to_signed(product, 64)
    return product


def size_of(array: Value, axis: int) -> Index:
    """Of a tensor or a memref, also one without a rank."""
    if array.type.has_rank:
        return linalg.size_of(array, axis)
    return (tensor.Dim if isinstance(array.type, TensorType) else memref.Dim)(array, axis).result


def rank_of(array: Value) -> Index:
    if array.type.has_rank:
        return int(array.type.rank)
    return (tensor.Rank if isinstance(array.type, TensorType) else memref.Rank)(array).result


def sizes_of(array: Value) -> Sequence[Index]:
    return [size_of(array, axis) for axis in range(array.type.rank)]
