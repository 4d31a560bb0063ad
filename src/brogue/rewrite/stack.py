"""Keeps a rewrite from holding stack memory for longer than the program did.

An `alloca` lives until the nearest allocation scope ends. A rewrite that dissolves a scope, such as a function or a
loop, first puts the op that it replaces into a `memref.alloca_scope`.
"""

from __future__ import annotations

from typing import Final

from brogue.ir.construction import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation, Region
from brogue.rewrite.rewriter import Rewriter

STACK_ALLOCATIONS: Final = ("memref.alloca", "llvm.alloca")


def is_scope(op: Operation | None) -> bool:
    return op is not None and op.has_trait("AutomaticAllocationScope")


def stack_allocations(op: Operation) -> list[Operation]:
    """The allocations in the regions of `op` that no scope inside it frees."""
    found: list[Operation] = []
    pending = list(op.regions)
    while pending:
        for block in pending.pop().blocks:
            for inner in block.ops:
                if inner._spec.name in STACK_ALLOCATIONS:
                    found.append(inner)
                elif inner._parts.regions and not is_scope(inner):
                    pending += inner._parts.regions
    return found


def enclose_in_scope(op: Operation, rewriter: Rewriter) -> None:
    """Move `op` into a new `memref.alloca_scope` that stands for it. The rewriter is left before `op`."""
    scope_spec = DEFAULT_CONTEXT.op_spec("memref.alloca_scope")
    return_spec = DEFAULT_CONTEXT.op_spec("memref.alloca_scope.return")
    assert scope_spec is not None and return_spec is not None
    rewriter.focus(op)
    scope = rewriter.insert(create_op(scope_spec, [], op.result_types, None, [Region()]))
    for index, result in enumerate(op.results):
        rewriter.replace_uses(result, scope.results[index])
    rewriter.add_block(scope.regions[0])
    rewriter.move_before(op, rewriter.insert(create_op(return_spec, op.results)))
    rewriter.focus(op)
