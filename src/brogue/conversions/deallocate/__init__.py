"""Frees the buffers of a program that only allocates them, as `--one-shot-bufferize` leaves it.

`ownership` has each block free what it owns, with `bufferization.dealloc`. `simplifying` takes out the comparisons of
addresses whose outcome `aliases` can tell, and `lowering` spells out the rest, and clones, with `memref` and `scf` ops.
`realloc` first turns each `memref.realloc` into ops that do not free, and `early` moves frees up afterwards.
"""

from __future__ import annotations

from brogue.conversions.deallocate.aliases import Aliases
from brogue.conversions.deallocate.early import free_early
from brogue.conversions.deallocate.lowering import lower_clone, lower_dealloc
from brogue.conversions.deallocate.ownership import insert_deallocations
from brogue.conversions.deallocate.realloc import expand
from brogue.conversions.deallocate.simplifying import simplify
from brogue.dialects import bufferization, memref
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.passes import Pipeline, define_pass
from brogue.rewrite import Rewriter


@define_pass("buffer-deallocation-pipeline")
def buffer_deallocation_pipeline(
    op: Operation, context: Context, *, private_function_dynamic_ownership: bool = False
) -> None:
    """Free each buffer that the program allocates, once, after its last use."""
    pipeline = Pipeline().add("expand-realloc", emit_deallocs=False).add("canonicalize")
    pipeline.add(
        "ownership-based-buffer-deallocation", private_function_dynamic_ownership=private_function_dynamic_ownership
    )
    pipeline.add("canonicalize").add("buffer-deallocation-simplification").add("bufferization-lower-deallocations")
    pipeline.add("cse").add("canonicalize").run(op, context, verify_each=False)


@define_pass("expand-realloc")
def expand_realloc(op: Operation, *, emit_deallocs: bool = True) -> None:
    """Replace each `memref.realloc` with an allocation and a copy, for when the buffer grows."""
    for realloc in op.walk(memref.Realloc):
        expand(realloc, Rewriter(realloc), emit_deallocs)


@define_pass("ownership-based-buffer-deallocation")
def ownership_based_buffer_deallocation(op: Operation, *, private_function_dynamic_ownership: bool = False) -> None:
    """Insert a `bufferization.dealloc` wherever a block ends that may own a buffer."""
    insert_deallocations(op, private_function_dynamic_ownership)


@define_pass("buffer-deallocation-simplification")
def buffer_deallocation_simplification(op: Operation) -> bool:
    """Split each `bufferization.dealloc`, so that it compares only buffers that may share memory."""
    deallocs = list(op.walk(bufferization.Dealloc))
    if deallocs:
        aliases = Aliases(op, lambda call: False)
        for dealloc in deallocs:
            simplify(dealloc, aliases, Rewriter(dealloc))
    return bool(deallocs)


@define_pass("optimize-allocation-liveness", anchor="func.func")
def optimize_allocation_liveness(function: Operation) -> None:
    """Move each `memref.dealloc` up to the last use of its buffer, if that is allocated in the same block."""
    free_early(function)


@define_pass("bufferization-lower-deallocations")
def lower_deallocations(op: Operation) -> None:
    """Replace each `bufferization.dealloc` with `memref.dealloc`s under conditions."""
    for dealloc in op.walk(bufferization.Dealloc):
        lower_dealloc(dealloc, Rewriter(dealloc))


@define_pass("convert-bufferization-to-memref")
def convert_bufferization_to_memref(op: Operation) -> bool:
    """Replace `bufferization.clone` and `bufferization.dealloc` with ops of `memref`, `arith` and `scf`."""
    found = [each for each in op.walk() if isinstance(each, (bufferization.Clone, bufferization.Dealloc))]
    for each in found:
        if isinstance(each, bufferization.Clone):
            lower_clone(each, Rewriter(each))
        else:
            lower_dealloc(each, Rewriter(each))
    return bool(found)
