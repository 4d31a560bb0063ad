"""Inlines the calls between functions on tensors, and unrolls short loops, so that their ops can be fused."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, Final

from brogue.analysis.symbols import SymbolTables
from brogue.dialects import func, scf
from brogue.dialects.linalg.structured import REDUCTION, Structured
from brogue.interfaces.symbol_uses import referred_to
from brogue.ir.core import Operation, nested_ops
from brogue.schedule import unroll

_LARGEST: Final = 50_000  # ops of a function; a tree of calls could otherwise grow without bound
_MOST_TRIPS: Final = 8
_MOST_UNROLLED: Final = 300  # structured ops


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


def unroll_short_loops(function: func.Func) -> bool:
    """Those of elementwise ops alone, such as the rounds of a hash. All their trips then become one kernel."""
    loops = [each for each in function.walk(scf.For) if _is_short(each)]
    for loop in loops:
        unroll(loop)
    return bool(loops)


def _is_short(loop: scf.For) -> bool:
    trips, ops = loop.trip_count(), loop.region.entry.ops
    nests = [op for op in ops if isinstance(op, Structured)]
    if not trips or trips > _MOST_TRIPS or not 0 < trips * len(nests) <= _MOST_UNROLLED:
        return False
    others = [op for op in ops if not isinstance(op, Structured)]
    moves = any(op.regions or op.name in ("tensor.concat", "tensor.insert_slice", "tensor.insert") for op in others)
    return not moves and not any(REDUCTION in each.iterators() for each in nests)
