"""`--cse`."""

from __future__ import annotations

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite.cse import eliminate_common_subexpressions


@define_pass("cse", title="CSE")
def cse(op: Operation) -> bool:
    """Erase ops that repeat an earlier one, or that nothing uses."""
    return eliminate_common_subexpressions(op)
