"""Makes a `func.func` of a Python function."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.dialects.func.ops import Func, Return
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import FunctionType
from brogue.support.hints import Any


def define(
    *inputs: Type, results: Sequence[Type] | None = None, name: str = "", private: bool = False
) -> Callable[[Callable[..., Any]], Func]:
    """A decorator that calls a function once, with a value for each of `inputs`, and keeps the ops that it makes.

    What the function returns is what the `func.func` returns: nothing, a value, all results of an op, or a tuple or
    list. `results` gives the types of the results, which only numbers need. The decorated name is then the op, and
    calling it makes a `func.call`.
    """

    def build(body: Callable[..., Any]) -> Func:
        function = Func(name or body.__name__, FunctionType(inputs, results or ()), "private" if private else None)
        try:
            with function as arguments:
                _finish(function, body(*arguments), results)
        except BaseException:
            function.erase()
            raise
        return function

    return build


def _finish(function: Func, returned: Any, types: Sequence[Type] | None) -> None:
    last = function.body.entry.last_op
    if last is None or not last.spec.is_terminator:
        Return(_returned_values(returned, types))
    elif returned is not None:
        raise function.error("has a terminator already, so its Python function must not return a value")
    end = next((block.last_op for block in function.body if isinstance(block.last_op, Return)), None)
    if types is None and end is not None:
        function.function_type = FunctionType(function.input_types, end.operand_types)


def _returned_values(returned: Any, types: Sequence[Type] | None) -> Sequence[Value]:
    if isinstance(returned, Operation):
        return returned.results
    if returned is None:
        returned = ()
    items = returned if isinstance(returned, tuple | list) else [returned]
    return [as_value(item, types[at] if types and at < len(types) else None) for at, item in enumerate(items)]
