"""Interchange: the loops of a structured op get another order."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import linalg
from brogue.ir.affine import dim
from brogue.ir.core import Operation
from brogue.schedule.editing import editing
from brogue.schedule.legality import check_memory, check_order
from brogue.schedule.slices import static_ranges
from brogue.schedule.tileable_ops import tileable


def interchange(op: Operation, order: Sequence[int], *, assume_independent: bool = False) -> linalg.Generic:
    """Reorder the loops of a structured op, so that loop `order[0]` is outermost. A named op becomes a generic one."""
    with editing(op, "interchanged") as edit:
        old = edit.structured()
        ranges, kinds = static_ranges(old), old.iterators()
        edit.check_permutation(len(kinds), order)
        check_order(edit, tileable(edit), [loop for loop in order if ranges[loop] != 1])
        check_memory(edit, tileable(edit), assume_independent)
        new = linalg.generalize(old, edit)
        places = [list(order).index(loop) for loop in range(len(kinds))]
        new.indexing_maps = [map.replace([dim(at) for at in places], (), len(kinds), 0) for map in new.maps()]
        new.iterator_types = [kinds[loop] for loop in order]
        for index in new.payload:
            if isinstance(index, linalg.Index):
                index.dim = places[index.dim]
        return new
