"""Who refers to which symbol, and which symbols only the IR at hand can refer to."""

from __future__ import annotations

from collections.abc import Iterator

from brogue.analysis.symbols import SymbolTables, ops_in_scope, symbol_name, symbol_references
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Operation


def members_of(table: Operation) -> list[Operation]:
    return [op for region in table.regions for block in region for op in block]


def as_symbol(op: Operation) -> Symbol | None:
    return op if isinstance(op, Symbol) and symbol_name(op) is not None else None


def hidden_symbols(root: Operation) -> dict[Operation, None]:
    """The symbols in `root` that nothing outside it can refer to, in order."""
    hidden: dict[Operation, None] = {}
    pending = [(root, root.parent_block is None)]
    while pending:
        op, closed = pending.pop()
        symbol = as_symbol(op)
        closed = closed or symbol is None or symbol.visibility == "private" or not op.spec.is_symbol_table
        for member in members_of(op):
            symbol = as_symbol(member)
            if symbol is not None and symbol.visibility in (("private", "nested") if closed else ("private",)):
                hidden[member] = None
            if member.regions:
                pending.append((member, closed))
    return hidden


def referred_to(op: Operation, tables: SymbolTables) -> Iterator[Operation]:
    """The symbol of each reference in the attributes of `op`, and the tables on the way to it."""
    for reference in symbol_references(op, tables.without_references):
        scope = op.parent_op or op
        while not scope.spec.is_symbol_table and scope.parent_op is not None:
            scope = scope.parent_op
        found: Operation | None = scope
        for name in (reference.root, *reference.nested):
            found = None if found is None else tables.lookup_in(found, name)
            if found is not None:
                yield found


def with_contents(op: Operation) -> list[Operation]:
    """`op`, and the ops inside it whose references start in the same table."""
    return [op] if op.spec.is_symbol_table else [op, *ops_in_scope(op)]


def callee_of(call: CallLike, tables: SymbolTables) -> FunctionLike | None:
    """The function that a call names, if it has a body."""
    target = call.call_target()
    callee = tables.lookup(call, target) if isinstance(target, SymbolRefAttr) else None
    return callee if isinstance(callee, FunctionLike) and not callee.is_external else None
