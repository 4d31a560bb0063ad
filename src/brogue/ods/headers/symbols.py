"""SymbolTable.h."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from brogue.analysis.symbols import SymbolTables, nearest_symbol_table, ops_in_scope, symbol_references
from brogue.cpp.limits import step
from brogue.cpp.tables import OPAQUE, Header
from brogue.cpp.types import Layout, same
from brogue.ir.attributes import StringAttr, SymbolRefAttr
from brogue.ir.core import Operation
from brogue.ods.coverage import kept_as_text
from brogue.ods.headers.attributes import only_if
from brogue.ods.headers.diagnostics import current

HEADER = Header()


def _key(symbol: Any) -> Any:
    return symbol.value if isinstance(symbol, StringAttr) else symbol


def visibility_of(op: Operation) -> int:
    return ("public", "private", "nested").index(getattr(op.get_attribute("sym_visibility"), "value", "public"))


def _lookups(prefix: str, tables: Any) -> dict[str, Any]:
    """`tables` gives the cache of tables, and the arguments that follow it."""
    found = {}
    for name, method in (("lookupSymbolIn", "lookup_in"), ("lookupNearestSymbolFrom", "lookup")):
        for key in ("StringAttr", "SymbolRefAttr", "StringRef"):
            look = lambda cache, op, symbol, method=method: getattr(cache, method)(op, _key(symbol))  # noqa: E731
            found[f"{prefix}Operation *{name}(Operation *, {key})"] = lambda *given, look=look: look(*tables(given))
            found[f"<T> {prefix}T {name}(Operation *, {key}, @test<T>)"] = lambda *given, look=look: only_if(
                given[-1], look(*tables(given[:-1]))
            )
    return found


def _is_unused(name: StringAttr, scope: Operation) -> bool:
    """Whether no op in `scope`, nor `scope` itself, refers to a symbol."""
    ops = ops_in_scope(scope) if scope.spec.is_symbol_table else [scope, *ops_in_scope(scope)]
    for op in ops:
        step()
        for reference in symbol_references(op):
            if not isinstance(reference, SymbolRefAttr):
                raise kept_as_text(reference, current.session.context)
            if reference.root == name.value:
                return False
    return True


HEADER.enum("mlir::SymbolTable::Visibility", "Public Private Nested")
HEADER.cls("mlir::SymbolTable", layout=OPAQUE, members={
    **_lookups("static ", lambda given: (SymbolTables(), *given)),
    "explicit new(Operation *)": lambda op: SymbolTables().of(op),
    "Operation *lookup(StringRef)": lambda table, name: table.lookup(name),
    "<T> T lookup(StringRef, @test<T>)": lambda table, name, test: only_if(test, table.lookup(name)),
    "Operation *getOp()": attrgetter("op"),
    "static bool symbolKnownUseEmpty(StringAttr, Operation *)": _is_unused,
    "static StringRef getSymbolAttrName()": lambda: "sym_name",
    "static StringRef getVisibilityAttrName()": lambda: "sym_visibility",
    "static StringAttr getSymbolName(Operation *)": lambda op: op.get_attribute("sym_name"),
    "static Visibility getSymbolVisibility(Operation *)": visibility_of,
    "static Operation *getNearestSymbolTable(Operation *)": nearest_symbol_table,
})  # fmt: skip
HEADER.cls(
    "mlir::SymbolTableCollection",
    layout=Layout(SymbolTables, is_object=True),
    members={**_lookups("", same), "SymbolTable &getSymbolTable(Operation *)": lambda tables, op: tables.of(op)},
)
