"""`--symbol-dce`: erases the symbols that nothing can reach.

Each symbol that only the IR at hand can refer to is first taken to be dead. A worklist starts from all the rest, and
brings back to life each symbol that a live op refers to. What remains is erased, so private functions that only call
each other go too. A symbol that something outside could refer to always stays.
"""

from __future__ import annotations

from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.symbol_uses import hidden_symbols, referred_to, with_contents
from brogue.ir.core import Operation, inner_ops
from brogue.passes.registry import define_pass


@define_pass("symbol-dce", title="SymbolDCE")
def symbol_dce(op: Operation) -> bool:
    """Erase the private symbols that nothing live refers to."""
    if not op.spec.is_symbol_table:
        raise op.error(" was scheduled to be run under SymbolDCE, but does not define a symbol table")
    dead = _dead_symbols(op)
    for symbol in dead:
        if not symbol.is_erased:
            symbol.erase()
    return bool(dead)


def _dead_symbols(root: Operation) -> dict[Operation, None]:
    dead: dict[Operation, None] = {}
    for op in hidden_symbols(root):
        table = op.parent_op
        if table is not None and table.spec.is_symbol_table:
            dead[op] = None
    tables = SymbolTables()
    pending = [root]
    while pending:
        for op in with_contents(pending.pop()):
            if op.spec.is_symbol_table:
                pending += [member for member in inner_ops(op) if member not in dead]
            for used in referred_to(op, tables):
                if used in dead:
                    del dead[used]
                    pending.append(used)
    return dead
