"""The table of what each op of the `llvm` dialect becomes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar

Rule = Callable[..., Any]
"""Takes a `Builder`, the op, and its converted operands. Gives the converted result, if the op has one."""

RULES: Final[dict[str, Rule]] = {}
"""By the op's name, without `llvm.`."""

R = TypeVar("R", bound=Rule)


def rule(names: str, prefix: str = "") -> Callable[[R], R]:
    def register(function: R) -> R:
        RULES.update({prefix + name: function for name in names.split()})
        return function

    return register


def stem(op: Any) -> str:
    """`add` for `llvm.add`, `abs` for `llvm.intr.abs`."""
    return str(op.name).removeprefix("llvm.").removeprefix("intr.")
