"""`--canonicalize`."""

from __future__ import annotations

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite.greedy import apply_rules


@define_pass("canonicalize", title="Canonicalizer")
def canonicalize(
    op: Operation, *, top_down: bool = True, region_simplify: str = "normal", max_iterations: int = 10
) -> None:
    """Fold ops, and bring them to their canonical forms."""
    apply_rules(
        op,
        canonicalize=True,
        simplify_regions=region_simplify != "disabled",
        top_down=top_down,
        max_rounds=None if max_iterations < 0 else max_iterations,
    )
