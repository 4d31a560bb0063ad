"""Ops that merge neighbouring dimensions or split them.

A reassociation has one group for each dimension of the collapsed shape; it lists the dimensions of the expanded shape
that make it up.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from brogue.interfaces.index_lists import Index, mix
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, IndexType, ShapedType

Reassociation = Sequence[Sequence[int]]


def group_size(sizes: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in sizes else prod(sizes)


def collapsed_shape(expanded: Sequence[int], groups: Reassociation) -> list[int]:
    return [group_size([expanded[dim] for dim in group]) for group in groups]


def verify_shape_operand(op: Operation, shape: ShapedType, noun: str) -> None:
    """An operand of the type `shape` holds one size for each dimension of the op's result, a `noun`."""
    type = op.result.type
    if type.has_rank and not shape.has_static_shape:
        raise op.error(f"cannot use shape operand with dynamic length to reshape to statically-ranked {noun} type")
    if type.has_rank and shape.shape[0] != type.rank:
        raise op.error(f"length of shape operand differs from the result's {noun} rank")


class ReshapeLike(Operation):
    """An op that regroups the dimensions of `src`."""

    src: Value[Any]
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
