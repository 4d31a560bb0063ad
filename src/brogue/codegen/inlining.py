"""Inlines the calls between functions on tensors, so that their ops can be fused."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, Final

from brogue.analysis.symbols import SymbolTables
from brogue.dialects import func
from brogue.interfaces.symbol_uses import referred_to
from brogue.ir.core import Operation, nested_ops

_LARGEST: Final = 50_000  # ops of a function; a tree of calls could otherwise grow without bound


def inline_calls(module: Operation, functions: Sequence[func.Func], kept: Collection[str]) -> list[func.Func]:
    """Gives the functions that remain. A private one goes if it was inlined wherever it was used."""
    by_name = {each.sym_name: each for each in functions}
    sizes: dict[func.Func, int | None] = {}  # None while its own calls are being inlined
    inlined: set[Operation] = set()

    def visit(function: func.Func) -> int | None:
        if function not in sizes:
            sizes[function], size = None, len(nested_ops(function, False))
            for call in list(function.walk(func.Call)):
                callee = by_name.get(call.callee)
                if callee is not None and len(callee.body) == 1 and not callee.no_inline and not call.no_inline:
                    added = visit(callee)
                    if added is not None and size + added <= _LARGEST and _inline(call, callee):
                        size += added
                        inlined.add(callee)
            sizes[function] = size
        return sizes[function]

    for function in functions:
        visit(function)
    tables = SymbolTables()
    used = {each for op in nested_ops(module, False)[1:] for each in referred_to(op, tables)} if inlined else set()
    for function in functions:
        if function in inlined and function not in used and function.visibility == "private":
            if function.sym_name not in kept:
                function.erase()
    return [each for each in functions if not each.is_erased]


def _inline(call: func.Call, callee: func.Func) -> bool:
    *ops, end = callee.body.entry.ops
    if not isinstance(end, func.Return) or any("alloca" in op.name for op in nested_ops(callee, False)):
        return False
    mapping: dict[Any, Any] = dict(zip(callee.body.arguments, call.operands, strict=True))
    block = call.parent_block
    assert block is not None
    for op in ops:
        block.insert(op.clone(mapping), call)
    call.replace_uses_with([mapping[each] for each in end.operands])
    call.erase()
    return True
