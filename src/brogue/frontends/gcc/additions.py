"""The variables and functions that a plugin adds to a unit, or declares in it. `bridge/additions.h` makes them."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import plugin
from brogue.dialects.plugin.expressions import number_attr
from brogue.dialects.plugin.types import PluginType
from brogue.frontends.gcc.operands import counted, number
from brogue.frontends.gcc.type_table import TypeTable
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.support.diagnostics import Error
from brogue.support.hints import Any


class Variable:
    """A static variable that a plugin has added. `symbol` is the name that its `Decl` ops have."""

    def __init__(self, symbol: str, type: Type) -> None:
        self.symbol = symbol
        self.type = type

    def place(self) -> plugin.Decl:
        """A new op that stands for the variable: to load, to store to, or to take the `Address` of."""
        return plugin.Decl(self.symbol, "global", result_types=[self.type])


class Callee:
    """A function that a plugin has declared. Calling this object makes a `Call`, which has a result unless it is void.

    A string is passed by its address. A number takes the type of its parameter, or for `...`, that which C gives it.
    """

    def __init__(self, symbol: str, type: plugin.FunctionType) -> None:
        self.symbol = symbol
        self.type = type

    def __call__(self, *arguments: Value | Operation | float | str, **keywords: Any) -> plugin.Call:
        parameters, result = self.type.parameters, self.type.result
        if len(arguments) < len(parameters) or (len(arguments) > len(parameters) and not self.type.variadic):
            least = "at least " if self.type.variadic else ""
            raise Error(f"the call to {self.symbol} has {len(arguments)} arguments, but needs {least}{len(parameters)}")
        types = [*parameters, *map(_type_in_c, arguments[len(parameters) :])]
        if result is not plugin.void and keywords.get("destination") is None:
            keywords.setdefault("result_types", [result])
        return plugin.Call(self.symbol, list(map(_passed, arguments, types)), **keywords)


def _type_in_c(argument: object) -> Type:
    if not isinstance(argument, int):
        return plugin.f64
    return plugin.i32 if -(1 << 31) <= argument < 1 << 31 else plugin.i64


def _passed(argument: Any, type: Type) -> Any:
    if isinstance(argument, str):
        return plugin.Address(plugin.String(argument))
    return plugin.constant(argument, type) if isinstance(argument, int | float) else argument


def checked_type(type: Any, name: str, is_function: bool) -> Type:
    if not isinstance(type, PluginType):
        raise Error(f"'{name}' needs a type of the Plugin dialect, such as `plugin.u64`, not '{type}'")
    if isinstance(type, plugin.FunctionType) != is_function:
        raise Error(f"the {'function' if is_function else 'variable'} '{name}' cannot have the type '{type}'")
    return type


def initial_value(value: Any, type: Type, table: TypeTable) -> str:
    """`n` and a number, or `[` and a list of such values, which zeros fill up."""
    if not isinstance(type, plugin.ArrayType):
        if not isinstance(value, int | float):
            raise Error(f"{value!r} cannot be a constant of type '{type}'")
        return f"n {number(getattr(number_attr(value, type), 'value', 0), table.spell(type))}"
    if not isinstance(value, Sequence) or isinstance(value, str) or len(value) > (type.length or 0):
        raise Error(f"'{type}' starts as a list of at most {type.length or 0} values, not as {value!r}")
    return f"[ {counted(initial_value(each, type.element, table) for each in value)}"
