"""`--cse`: common subexpression elimination. `rewrite/cse.py` does the work.

The walk follows the dominator tree, with a table of the effect-free ops that dominate the current one. An op that
equals one in the table gives its uses to that one, so every value still dominates its uses. An op that reads memory is
merged only within its block, and never across an op that may write.
"""

from __future__ import annotations

from brogue.ir.core import Operation
from brogue.passes.manager import ChangedInside
from brogue.passes.registry import define_pass
from brogue.rewrite.cse import eliminate_and_report


@define_pass("cse", title="CSE")
def cse(op: Operation) -> bool | ChangedInside:
    """Erase ops that repeat an earlier one, or that nothing uses."""
    changed = eliminate_and_report(op)
    return bool(changed) if not changed or op in changed else ChangedInside(changed)
