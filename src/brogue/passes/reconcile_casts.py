"""`--reconcile-unrealized-casts`."""

from __future__ import annotations

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite.casts import CAST_NAME, reconcile


@define_pass("reconcile-unrealized-casts", title="ReconcileUnrealizedCastsPass")
def reconcile_unrealized_casts(op: Operation) -> bool:
    """Erase conversion casts that are unused or undo one another."""
    casts = [inner for inner in op.walk(post_order=True) if inner.name == CAST_NAME]
    reconcile(casts)
    return bool(casts)
