"""Tells quickly that a call is an ordinary and valid one. It stands apart so that it can be compiled."""

from __future__ import annotations

from typing import Any

from brogue.analysis.symbols import SymbolTables
from brogue.ir.attributes import SymbolRefAttr, TypeAttr
from brogue.ir.core import Operation, attribute_of, has_unknown_location


def is_plain_call(op: Operation, tables: SymbolTables) -> bool:
    """Whether it names a function of just its types, and has no bundles, variadic type or debug scope to check."""
    name = attribute_of(op, "callee")
    if not isinstance(name, SymbolRefAttr) or attribute_of(op, "var_callee_type") is not None:
        return False
    if attribute_of(op, "op_bundle_tags") is not None:
        return False
    callee = tables.lookup(op, name)
    held = attribute_of(callee, "function_type") if callee is not None and callee.name == "llvm.func" else None
    if callee is None or not isinstance(held, TypeAttr):
        return False
    if has_unknown_location(op) and not has_unknown_location(callee):
        return False
    type: Any = held.value
    return bool(type.inputs == op.operand_types and type.results == op.result_types and not type.variadic)
