"""Who refers to which symbol, and which symbols only the IR at hand can refer to."""

from __future__ import annotations

import re
from collections.abc import Iterator

from brogue.analysis.symbols import SymbolTables, ops_in_scope, symbol_name, symbol_references
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Operation, inner_ops
from brogue.ir.term import Term
from brogue.text.lexer import unquote

_NAME = r"""@(?:[A-Za-z_][\w$.]*|"(?:[^"\\]|\\["\\nt]|\\[0-9A-Fa-f]{2})*")"""
_REFERENCE = rf"{_NAME}(?:\s*::\s*{_NAME})*"

Path = tuple[str, ...]


def as_symbol(op: Operation) -> Symbol | None:
    return op if isinstance(op, Symbol) and symbol_name(op) is not None else None


def _is_hidden(symbol: Symbol, in_closed_table: bool) -> bool:
    """A symbol that must be kept without uses has users that the IR does not show."""
    return symbol.can_be_discarded and (
        symbol.visibility == "private" or (in_closed_table and symbol.visibility == "nested")
    )


def hidden_symbols(root: Operation) -> dict[Operation, None]:
    """The symbols in `root` that nothing outside it can refer to, in order."""
    hidden: dict[Operation, None] = {}
    pending = [(root, root.parent_block is None)]
    while pending:
        op, closed = pending.pop()
        symbol = as_symbol(op)
        closed = closed or symbol is None or _is_hidden(symbol, False) or not op.spec.is_symbol_table
        for member in inner_ops(op):
            symbol = as_symbol(member)
            if symbol is not None and _is_hidden(symbol, closed):
                hidden[member] = None
            if member.regions:
                pending.append((member, closed))
    return hidden


def _paths_in(term: Term) -> list[Path]:
    if isinstance(term, SymbolRefAttr):
        return [(term.root, *term.nested)]
    names = [re.findall(_NAME, reference) for reference in re.findall(_REFERENCE, str(term))]
    return [tuple(unquote(name[1:]) if name[1] == '"' else name[1:] for name in path) for path in names]


def referred_to(op: Operation, tables: SymbolTables) -> Iterator[Operation]:
    """Each symbol that `op` may refer to, and the tables on the way to it.

    A name that the nearest table lacks is looked for further out, as a dialect's own lookup may do.
    """
    references = symbol_references(op, tables.without_references)
    for root, *nested in [path for reference in references for path in _paths_in(reference)]:
        scope: Operation | None = op.parent_op or op
        found = None
        while scope is not None and found is None:
            found, scope = tables.lookup_in(scope, root), scope.parent_op
        while found is not None:
            yield found
            found = tables.of(found).lookup(nested.pop(0)) if nested else None


def with_contents(op: Operation) -> list[Operation]:
    """`op`, and the ops inside it whose references start in the same table."""
    return [op] if op.spec.is_symbol_table else [op, *ops_in_scope(op)]


def callee_of(call: CallLike, tables: SymbolTables) -> FunctionLike | None:
    """The function that a call names, if it has a body."""
    target = call.call_target()
    callee = tables.lookup(call, target) if isinstance(target, SymbolRefAttr) else None
    return callee if isinstance(callee, FunctionLike) and not callee.is_external else None
