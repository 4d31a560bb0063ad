"""calc: a language of formulas over arrays, compiled to native code."""

from collections.abc import Callable

import brogue
from brogue.passes import run_passes

from .frontend import read
from .lowering import lower_calc

__all__ = ["compile_formula", "lower_calc", "read"]


def compile_formula(formula: str) -> Callable[..., None]:
    module = read(formula)
    brogue.verify(module)
    run_passes(module, "lower-calc,cse")
    code = brogue.jit(module)
    (name,) = code
    return code[name]
