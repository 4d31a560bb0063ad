"""`--canonicalize`: applies every dialect's folds and canonical forms, with the greedy driver.

A round erases unreachable blocks, keeps one op for each constant, and puts all ops on a worklist. Each op from the list
is erased if it is dead, and else folded or given to its rules. An op that a change affects goes on the list again.
Last, the regions are simplified. Rounds repeat until one changes nothing, or there have been `max-iterations` of them.
Each step keeps the program's meaning, so stopping early is safe.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite.greedy import Settings, rewrite_greedily
from brogue.support.hints import Literal


@define_pass("canonicalize", title="Canonicalizer")
def canonicalize(
    op: Operation,
    *,
    top_down: bool = True,
    region_simplify: Literal["disabled", "normal", "aggressive"] = "normal",
    max_iterations: int = 10,
    max_num_rewrites: int = -1,
    test_convergence: bool = False,
    disable_patterns: Sequence[str] = (),
    enable_patterns: Sequence[str] = (),
) -> None:
    """Fold ops, and bring them to their canonical forms."""
    settings = Settings()
    settings.canonical = True
    settings.top_down = top_down
    settings.simplifies = region_simplify != "disabled"
    settings.merges_blocks = region_simplify == "aggressive"
    settings.most_rounds = max_iterations
    settings.most_rewrites = max_num_rewrites
    settings.must_settle = test_convergence or max_iterations < 0
    settings.disabled = list(disable_patterns)
    settings.enabled = list(enable_patterns)
    rewrite_greedily(op, settings)
