"""`--reconcile-unrealized-casts`: removes the casts that conversions have left between each other's code.

Each cast is followed back through the casts that feed it. If the values once had the types that it gives, its users
take them from there. The casts that another kind of op still needs are then marked, with those that feed them, and the
rest are erased, cycles included. No value changes its type, and a cast that is still needed is no error.
"""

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
