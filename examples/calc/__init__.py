"""calc: a language of formulas over arrays, compiled to native code."""

from collections.abc import Callable

import brogue

from .frontend import read

__all__ = ["compile_formula", "read"]


def compile_formula(formula: str) -> Callable[..., None]:
    code = brogue.jit(read(formula))
    (name,) = code
    return code[name]
