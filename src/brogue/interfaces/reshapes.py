"""Ops that merge neighbouring dimensions or split them.

A reassociation has one group for each dimension of the collapsed shape; it lists the dimensions of the expanded shape
that make it up.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod

from brogue.interfaces.index_lists import Index, mix
from brogue.interfaces.interface import Interface
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, IndexType, ShapedType

Reassociation = Sequence[Sequence[int]]


def group_size(sizes: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in sizes else prod(sizes)


def collapsed_shape(expanded: Sequence[int], groups: Reassociation) -> list[int]:
    return [group_size([expanded[dim] for dim in group]) for group in groups]


def groups_of_lengths(lengths: Sequence[int]) -> list[list[int]]:
    return [list(range(start, end)) for start, end in pairwise(accumulate(lengths, initial=0))]


def _shortest_groups(expanded: Sequence[int], collapsed: Sequence[int]) -> list[int] | None:
    """The lengths of groups that give `collapsed`, each as short as the later ones allow."""
    lengths_to: dict[int, list[int]] = {0: []}  # by how many dimensions they cover
    for size in collapsed:
        reached: dict[int, list[int]] = {}
        for start, lengths in lengths_to.items():
            for end in range(start + 1, len(expanded) + 1):
                if group_size(expanded[start:end]) == size:
                    reached.setdefault(end, [*lengths, end - start])
        lengths_to = reached
    return lengths_to.get(len(expanded))


def collapsing_groups(expanded: Sequence[int], collapsed: Sequence[int]) -> list[list[int]] | None:
    """The reassociation between two shapes, if there is just one but for where unit dimensions go."""
    if not collapsed:
        return [] if set(expanded) <= {1} else None
    forward, backward = _shortest_groups(expanded, collapsed), _shortest_groups(expanded[::-1], collapsed[::-1])
    if forward is None or backward is None:
        return None
    ends = zip(accumulate(forward), accumulate(reversed(backward)), strict=True)
    return groups_of_lengths(forward) if all(set(expanded[first:last]) <= {1} for first, last in ends) else None


def verify_shape_operand(op: Operation, shape: ShapedType, noun: str) -> None:
    """An operand of the type `shape` holds one size for each dimension of the op's result, a `noun`."""
    type = op.result.type
    if type.has_rank and not shape.has_static_shape:
        raise op.error(f"cannot use shape operand with dynamic length to reshape to statically-ranked {noun} type")
    if type.has_rank and shape.shape[0] != type.rank:
        raise op.error(f"length of shape operand differs from the result's {noun} rank")


class ReshapeLike(Interface):
    """An op that regroups the dimensions of `src`."""

    src: Value
    reassociation: Reassociation


class CollapseLike(ReshapeLike):
    """Its result has the collapsed shape."""


class ExpandLike(ReshapeLike):
    """Its result has the expanded shape, which an index list gives in full."""

    output_shape: Sequence[Value[IndexType]]
    static_output_shape: Sequence[int]

    @property
    def output_sizes(self) -> list[Index]:
        return mix(self.static_output_shape, self.output_shape)

    def verify_output_shape(self, noun: str) -> None:
        """The list has an entry for each dimension; `noun` is what the dialect's message calls them."""
        statics, rank = self.static_output_shape, self.result.type.rank
        if len(statics) != rank:
            message = f"expected number of static shape {noun} to be equal to the output rank ({rank})"
            raise self.error(f"{message} but found {len(statics)} inputs instead")
        if len(self.output_shape) != statics.count(DYNAMIC):
            raise self.error(
                "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has"
                f" {statics.count(DYNAMIC)} dynamic dims while output_shape has {len(self.output_shape)} values"
            )
