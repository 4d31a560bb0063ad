"""Elementwise expressions over views, which kernels evaluate in registers just before they store."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from brogue.conversions.pd_to_vector.layouts import View


class Apply(NamedTuple):
    """One of `FUNCTIONS`. An operand that is no formula is a parameter, such as a slope."""

    function: str
    operands: tuple[Any, ...]


class Produced(NamedTuple):
    """What the kernel itself has worked out."""


PRODUCED: Final = Produced()
Formula = Apply | Produced | View


def apply(function: str, *operands: Any) -> Apply:
    return Apply(function, operands)


def with_views(formula: Formula, change: Callable[[View], View]) -> Formula:
    if isinstance(formula, Apply):
        return Apply(formula.function, tuple(with_views(each, change) for each in formula.operands))
    return change(formula) if isinstance(formula, View) else formula


def leaves(formula: Formula) -> list[Any]:
    return [leaf for each in formula.operands for leaf in leaves(each)] if isinstance(formula, Apply) else [formula]
