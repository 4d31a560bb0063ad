"""`--mem2reg`: turns slots into values, with block arguments where their writes meet.

For each slot, writes meet at the iterated dominance frontier of the blocks that write. Walking back from the reads
shows which of those meetings matter, and each gets an argument. A read then takes the value of the nearest dominator
that writes or merges. `rewrite/promotion.py` does the work.
"""

from __future__ import annotations

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite.promotion import promote_slots


@define_pass("mem2reg", title="Mem2Reg")
def mem2reg(op: Operation, *, region_simplify: bool = True) -> bool:
    """Replace memory that holds one value, and whose address stays put, with that value."""
    return promote_slots(op)
