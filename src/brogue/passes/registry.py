"""Passes by name. A pass is a function `(op, *, option=default, ...)` that changes what is inside `op`."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

F = TypeVar("F", bound=Callable[..., Any])

# The module that defines each pass that comes with brogue; it is imported when the pass is asked for.
BUILT_IN = {
    "canonicalize": "brogue.passes.canonicalize",
}

_defined: dict[str, Pass] = {}


class Pass:
    """`anchor` names the op that the pass runs on; without one, it runs on whatever it is given."""

    def __init__(self, name: str, function: Callable[..., Any], anchor: str = "") -> None:
        self.name = name
        self.function = function
        self.anchor = anchor
        self.summary = (function.__doc__ or "").strip().partition("\n")[0]


def define_pass(name: str, *, anchor: str = "") -> Callable[[F], F]:
    """Make a function the pass `--name`. Its keyword-only parameters are the options, and its docstring the help."""

    def register(function: F) -> F:
        _defined[name] = Pass(name, function, anchor)
        return function

    return register


def pass_names() -> list[str]:
    return sorted({*BUILT_IN, *_defined})


def find_pass(name: str) -> Pass:
    if name not in _defined and name in BUILT_IN:
        import_module(BUILT_IN[name])
    if name not in _defined:
        raise Error(f"'{name}' does not refer to a registered pass{suggestion(name, pass_names())}")
    return _defined[name]
