"""`--one-shot-bufferize`: gives each tensor a buffer, and copies only where an op would overwrite what is still needed.

`functions` takes one function at a time through four steps, which know ops only through `Bufferizable`:

1. `survey` asks each op what it reads and writes, and which results may get the buffers of which operands.
2. `analysis` decides which operands can be used in place, with the help of `groups`, `conflicts` and `ordering`.
3. `copying` copies the others, still as tensors. `summaries` says what the function's callers need to know.
4. `rewriting` replaces each op with its form on buffers, whose types come from `buffer_types`.

`ops` implements the interface for the built-in dialects. Nothing is freed here: see `conversions.deallocate`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from brogue.conversions.bufferize.functions import Driver
from brogue.conversions.bufferize.options import Options
from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.support.diagnostics import Error


@define_pass("one-shot-bufferize", anchor="builtin.module", title="OneShotBufferizePass")
def one_shot_bufferize(
    module: Operation,
    *,
    allow_return_allocs_from_loops: bool = False,
    allow_unknown_ops: bool = False,
    analysis_fuzzer_seed: int = 0,
    analysis_heuristic: Literal["bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer"] = "bottom-up",
    buffer_alignment: int = 64,
    bufferize_function_boundaries: bool = False,
    check_parallel_regions: bool = True,
    copy_before_write: bool = False,
    dialect_filter: Sequence[str] = (),
    function_boundary_type_conversion: Literal[
        "infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"
    ] = "infer-layout-map",
    must_infer_memory_space: bool = False,
    no_analysis_func_filter: Sequence[str] = (),
    print_conflicts: bool = False,
    test_analysis_only: bool = False,
    unknown_type_conversion: Literal["identity-layout-map", "fully-dynamic-layout-map"] = "fully-dynamic-layout-map",
    use_encoding_for_memory_space: bool = False,
) -> None:
    """Turn ops on tensors into ops on buffers, in place wherever that is safe."""
    if must_infer_memory_space and use_encoding_for_memory_space:
        raise Error("only one of 'must-infer-memory-space' and 'use-encoding-for-memory-space' are allowed")
    if copy_before_write and test_analysis_only:
        raise Error("Invalid option: 'copy-before-write' cannot be used with 'test-analysis-only'")
    if print_conflicts and not test_analysis_only:
        raise Error("Invalid option: 'print-conflicts' requires 'test-analysis-only'")
    if no_analysis_func_filter and not bufferize_function_boundaries:
        raise Error("Invalid option: 'no-analysis-func-filter' requires 'bufferize-function-boundaries'")
    if buffer_alignment < 0 or buffer_alignment.bit_count() > 1:
        raise Error(f"Invalid option: 'buffer-alignment' must be 0 or a power of two, not {buffer_alignment}")
    options = Options()
    options.allows_loop_allocations = allow_return_allocs_from_loops
    options.allows_unknown_ops = allow_unknown_ops
    options.fuzzer_seed = analysis_fuzzer_seed
    options.heuristic = analysis_heuristic
    options.alignment = buffer_alignment
    options.function_boundaries = bufferize_function_boundaries
    options.checks_parallel_regions = check_parallel_regions
    options.copies_before_write = copy_before_write
    options.dialects = frozenset(dialect_filter)
    options.boundary_layout = function_boundary_type_conversion
    options.must_infer_space = must_infer_memory_space
    options.unanalysed_functions = frozenset(no_analysis_func_filter)
    options.prints_conflicts = print_conflicts
    options.analysis_only = test_analysis_only
    options.unknown_layout = unknown_type_conversion
    options.space_is_encoding = use_encoding_for_memory_space
    Driver(options).run(module)
