"""Arithmetic on indices, which stay Python numbers for as long as they are known."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import spirv
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Value
from brogue.ir.types import IntegerType
from brogue.support.diagnostics import Error

Index = int | Value


def index_attribute(number: int, type: IntegerType) -> IntegerAttr:
    half = 1 << (type.width - 1)
    if not -half <= number < half:
        raise Error(f"in SPIR-V, the index {number} needs more than 32 bits; use the option index-bitwidth=64")
    return IntegerAttr(number, type)


def _check_fit(x: Index, y: Index) -> None:
    for number, value in ((x, y), (y, x)):
        if isinstance(number, int) and isinstance(value, Value):
            index_attribute(number, value.type)


def plus(x: Index, y: Index) -> Index:
    _check_fit(x, y)
    return x + y


def times(x: Index, y: Index) -> Index:
    if 0 in (x, y):
        return 0
    _check_fit(x, y)
    return x * y


def pick(index: Index, choices: Sequence[Value]) -> Value:
    """One of `choices`; any, if `index` is out of range."""
    if isinstance(index, int):
        return choices[index % len(choices)]
    chosen = choices[0]
    for at, choice in enumerate(choices[1:], 1):
        chosen = spirv.Select(spirv.IEqual(index, at), choice, chosen).result
    return chosen
