"""Python functions that compiled code calls. ctypes would print their exceptions, and go on with a garbage result."""

from __future__ import annotations

import ctypes
import gc
from collections.abc import Callable
from typing import Any

from brogue.targets.cpu.runtime import runtime


def python_function_of(symbol: Any) -> Callable[..., Any] | None:
    """What a ctypes function was made from, if that is Python."""
    kept = symbol._objects if isinstance(symbol, ctypes._CFuncPtr) else None  # type: ignore[attr-defined]
    for thunk in kept.values() if isinstance(kept, dict) else ():
        if type(thunk).__name__ == "CThunkObject":
            # ctypes shows the function only to the collector, after the types of its arguments.
            parts = [part for part in gc.get_referents(thunk) if part is not type(thunk)]
            function: Callable[..., Any] = parts[1]
            return function if parts[0] == symbol._argtypes_ else None
    return None


def passing_exceptions_on(symbol: Any) -> Any:
    """A ctypes function like `symbol`, whose exception fails the compiled code that called it."""
    function = python_function_of(symbol)
    if function is None:
        return symbol
    result_type, fail_with = symbol._restype_, runtime().fail_with

    def callback(*arguments: Any) -> Any:
        try:
            result = function(*arguments)
            if result_type is not None:
                result_type(result)  # raises if it is of the wrong type
            return result
        except BaseException as exception:
            if not fail_with(exception):
                raise
            return 0 if result_type is None or result_type is ctypes.py_object else result_type().value

    callback.__dict__["_original"] = symbol  # its owner may have given its address out too
    return type(symbol)(callback)
