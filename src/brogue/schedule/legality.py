"""Whether the trips of an op's loops may run in another order."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.linalg import PARALLEL
from brogue.dialects.memref.aliases import Aliases, uses_in
from brogue.dialects.memref.buffers import has_distinct_elements
from brogue.interfaces.tiling import Tileable
from brogue.ir.types import MemRefType
from brogue.schedule.editing import Edit


def check_memory(edit: Edit, op: Tileable, assume_independent: bool) -> None:
    """No trip may see what another writes, except through the destination of a reduction."""
    uses, aliases = uses_in(op), Aliases(assume_independent)
    for write in [use for use in uses if use.is_write]:
        if write.op is not op or write.memref is None:
            if not assume_independent:
                raise edit.refusal(f"'{write.op.name}' may have effects whose order must stay")
            continue
        if not isinstance(write.memref.type, MemRefType) or not has_distinct_elements(write.memref.type):
            raise edit.refusal(f"the layout of '{write.memref.type}' may give several indices the same element")
        for other in uses:
            if other.op is op and other.memref is write.memref:
                if op.operands.count(write.memref) > 1 and not op.works_in_place(write.memref):
                    raise edit.refusal("a trip may use an element of its destination that another trip writes")
            elif (other.memref is not None or not assume_independent) and aliases.may_overlap(
                write.memref, other.memref
            ):
                advice = "if they never do, use 'memref.distinct_objects', or pass assume_independent=True"
                raise edit.refusal(f"a memref that it writes may overlap another that it uses; {advice}")


def reduction_loops(op: Tileable) -> list[int]:
    return [loop for loop, kind in enumerate(op.tile_iterators()) if kind != PARALLEL]


def check_order(edit: Edit, op: Tileable, nest: Sequence[int]) -> None:
    """`nest` has, outermost first, the op's loop that each new loop is a part of. It lacks those of a single trip."""
    reductions = set(reduction_loops(op))
    order = [loop for loop in nest if loop in reductions]
    obstacle = None if order == sorted(order) else op.reordering_obstacle()
    if obstacle is not None:
        raise edit.refusal(f"that would change the order of a reduction, and {obstacle}")
