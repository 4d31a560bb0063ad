"""The changes to functions and other symbols, which reach the ops that refer to them."""

from __future__ import annotations

from collections import defaultdict

from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.symbol_uses import referred_to
from brogue.ir.core import Operation
from brogue.tools.reducer.editing import drop_attributes_at, drop_from_signature, drop_operands, drop_values
from brogue.tools.reducer.substitutes import Substitutes


def users_of_symbols(module: Operation) -> dict[Operation, list[Operation]]:
    users: dict[Operation, list[Operation]] = defaultdict(list)
    tables = SymbolTables()
    for op in module.walk():
        for symbol in referred_to(op, tables):
            users[symbol].append(op)
    return users


def _calls_of(function: FunctionLike) -> list[CallLike]:
    """They are looked for anew, since taking a result from a call replaces it."""
    tables, table = SymbolTables(), function.parent_op or function
    return [call for call in table.walk(CallLike) if function in referred_to(call, tables)]


def drop_input(function: FunctionLike, index: int, substitutes: Substitutes) -> None:
    drop_from_signature(function, [index], [])
    for call in _calls_of(function):
        drop_operands(call, [len(call.operands) - len(call.call_arguments()) + index])
        drop_attributes_at(call, "arg_attrs", index)
    drop_attributes_at(function, "arg_attrs", index)
    drop_values(function.function_body.arguments[index : index + 1], substitutes)


def drop_output(function: FunctionLike, index: int, substitutes: Substitutes) -> None:
    drop_from_signature(function, [], [index])
    for block in function.function_body.blocks:
        if not block.successors and block.last_op is not None:
            drop_operands(block.last_op, [index])
    drop_attributes_at(function, "res_attrs", index)
    for call in _calls_of(function):
        drop_attributes_at(call, "res_attrs", index)
        drop_values(call.results[index : index + 1], substitutes)
