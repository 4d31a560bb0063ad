"""`--canonicalize`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite.greedy import Settings, rewrite_greedily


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
