"""The set to which the modules of this package add their rules."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Final, TypeVar

from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

F = TypeVar("F", bound=Callable[..., Value | None])


def rule(names: str, prefix: str = "") -> Callable[[F], F]:
    """Add a rule for each op `llvm.PREFIXNAME`, which calls `function(op, lowering, *lowered_operands)`."""

    def add(function: F) -> F:
        @RULES.lower(*[f"llvm.{prefix}{name}" for name in names.split()])
        @wraps(function)
        def with_operands(op: Operation, lowering: OpenCLLowering) -> Value | None:
            return function(op, lowering, *map(lowering.get, op.operands))

        return function

    return add


def stem(op: Operation) -> str:
    """`add` for `llvm.add`, `abs` for `llvm.intr.abs`."""
    return op.name.removeprefix("llvm.").removeprefix("intr.")


def integer_property(op: Operation, name: str) -> int:
    """Of an intrinsic. Their classes come from a table, so a type checker does not see their fields."""
    found = op.get_attribute(name)
    assert isinstance(found, IntegerAttr)
    return found.unsigned
