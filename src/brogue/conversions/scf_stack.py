"""Frees the stack where a region ends, before that region becomes plain blocks and its end is lost.

The region saves the stack pointer first and restores it last. That is due for `memref.alloca_scope` and for the loops
that are allocation scopes. `scf.while` is none, so it gets the same only if no buffer can outlive its region.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Final

from brogue.analysis.symbols import SymbolTables
from brogue.dialects import func, llvm, scf
from brogue.ir.core import Operation, Use, Value
from brogue.ir.types import BaseMemRefType
from brogue.rewrite import Rewriter
from brogue.rewrite.stack import stack_allocations

_SCOPE: Final = "memref.alloca_scope"


def free_stack_explicitly(ops: list[Operation], lowered: Collection[Operation]) -> None:
    """`ops` lists inner ops before outer ones. Those that are `lowered` are about to become blocks."""
    tables = SymbolTables()
    dissolved: dict[Operation, None] = {}  # a scope has one block, so it cannot hold what becomes several
    for op in ops:
        if op.name == _SCOPE and any(inner in lowered or inner in dissolved for inner in op.regions[0].entry):
            dissolved[op] = None
        if op in dissolved or (op in lowered and isinstance(op, scf.For | scf.Parallel | scf.Forall)):
            if stack_allocations(op):
                _restore_at_end(op)
        elif op in lowered and isinstance(op, scf.While):
            allocations = stack_allocations(op)
            if allocations and not any(_may_escape(each.result, tables) for each in allocations):
                _restore_at_end(op)
    for scope in reversed(dissolved):
        rewriter, body = Rewriter(scope), scope.regions[0].entry
        end = body.terminator
        rewriter.inline_block(body, scope)
        rewriter.replace(scope, end.operands)
        rewriter.erase(end)


def _restore_at_end(op: Operation) -> None:
    for region in op.regions:
        block = region.entry
        mark = block.insert(llvm.intrinsic("stacksave")(result_types=[llvm.PTR], location=op.location), block.first_op)
        block.insert(llvm.intrinsic("stackrestore")(mark.result, location=op.location), block.terminator)


def _may_escape(buffer: Value, tables: SymbolTables) -> bool:
    """Whether it can be reached after the region that allocates it ends. A use that is not understood counts."""
    seen, pending = {buffer}, [buffer]
    while pending:
        for use in pending.pop().uses:
            aliases = _aliases_through(use, tables)
            if aliases is None:
                return True
            pending += [value for value in aliases if value not in seen]
            seen.update(aliases)
    return False


def _aliases_through(use: Use, tables: SymbolTables) -> list[Value] | None:
    op = use.op
    if isinstance(op, func.Call):
        callee = tables.lookup(op, op.callee)
        return [callee.body.arguments[use.index]] if isinstance(callee, func.Func) and not callee.is_external else None
    if op.name.partition(".")[0] not in ("arith", "memref", "vector") or op.spec.is_terminator:
        return None
    if op.name == "memref.extract_aligned_pointer_as_index" or (op.name == "memref.store" and use.index == 0):
        return None
    return [result for result in op.results if isinstance(result.type, BaseMemRefType)]
