"""Passes by name. A pass is a function `(op, *, option=default, ...)` that changes what is inside `op`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any, TypeVar

from brogue.passes.options import options_of
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

F = TypeVar("F", bound=Callable[..., Any])

# The module that defines each pass that comes with brogue; it is imported when the pass is asked for.
BUILT_IN = {
    "apply-patterns": "brogue.passes.apply_patterns",
    "arith-expand": "brogue.dialects.arith.expand",
    "canonicalize": "brogue.passes.canonicalize",
    "convert-scf-to-cf": "brogue.conversions.scf_to_cf",
    "convert-arith-to-llvm": "brogue.conversions.to_llvm",
    "convert-cf-to-llvm": "brogue.conversions.to_llvm",
    "convert-func-to-llvm": "brogue.conversions.to_llvm",
    "convert-index-to-llvm": "brogue.conversions.to_llvm",
    "convert-llvm-to-spirv": "brogue.conversions.llvm_to_spirv",
    "convert-math-to-llvm": "brogue.conversions.to_llvm",
    "convert-pd-to-vector": "brogue.conversions.pd_to_vector",
    "convert-to-llvm": "brogue.conversions.to_llvm",
    "convert-to-spirv": "brogue.conversions.to_spirv",
    "convert-ub-to-llvm": "brogue.conversions.to_llvm",
    "convert-vector-to-llvm": "brogue.conversions.to_llvm",
    "finalize-memref-to-llvm": "brogue.conversions.to_llvm",
    "cse": "brogue.passes.cse",
    "inline": "brogue.passes.inline",
    "loop-invariant-code-motion": "brogue.passes.licm",
    "mem2reg": "brogue.passes.mem2reg",
    "pd-fuse": "brogue.dialects.pd.fusion",
    "reconcile-unrealized-casts": "brogue.passes.reconcile_casts",
    "sccp": "brogue.passes.sccp",
    "spirv-lower-abi-attrs": "brogue.dialects.spirv.abi",
    "spirv-update-vce": "brogue.dialects.spirv.target",
    "strip-debuginfo": "brogue.passes.strip_debuginfo",
    "symbol-dce": "brogue.passes.symbol_dce",
    "view-op-graph": "brogue.passes.view_op_graph",
}

ENTRY_POINTS = "brogue.passes"

_defined: dict[str, Pass] = {}


class Pass:
    """A function, with what `define_pass` was told of it."""

    def __init__(self, name: str, function: Callable[..., Any], anchor: str = "", title: str = "") -> None:
        self.name = name
        self.function = function
        self.anchor = anchor
        self.title = title or name.title().replace("-", "")
        self.summary = (function.__doc__ or "").strip().partition("\n")[0]
        declared = getattr(function, "__wrapped__", function)
        if not isinstance(declared, FunctionType) or declared.__code__.co_argcount not in (1, 2):
            raise Error(f"the pass '{name}' must be a function of (op, *, options) or (op, context, *, options)")
        self.takes_context: bool = declared.__code__.co_argcount - len(declared.__defaults__ or ()) == 2
        self.options = options_of(declared)


def define_pass(name: str, *, anchor: str = "", title: str = "") -> Callable[[F], F]:
    """Make a function the pass `--name`. Its keyword-only parameters are the options, and its docstring the help.

    It takes the op to work inside, and the `Context` if it has a second parameter. It may return False to say that
    it changed nothing. With `anchor`, it runs on ops of that name. `title` names it in dumps and timing.
    """
    if not isinstance(name, str):
        raise Error('a pass needs a name: @define_pass("my-pass")')

    def register(function: F) -> F:
        _defined[name] = Pass(name, function, anchor, title)
        return function

    return register


@cache
def _load_installed() -> None:
    """Import the modules that packages list as entry points. Finding them is slow, so it is the last resort."""
    for entry in import_module("importlib.metadata").entry_points(group=ENTRY_POINTS):
        try:
            entry.load()
        except Exception as fault:
            raise Error(f"cannot load the passes of '{entry.value}': {type(fault).__name__}: {fault}") from fault


def pass_names() -> list[str]:
    _load_installed()
    return sorted({*BUILT_IN, *_defined})


def is_pass(name: str) -> bool:
    return name in _defined or name in BUILT_IN or name in pass_names()


def find_pass(name: str) -> Pass:
    if not is_pass(name):
        raise Error(f"'{name}' does not refer to a registered pass{suggestion(name, pass_names())}")
    if name not in _defined:
        import_module(BUILT_IN[name])
    return _defined[name]
