"""Vectors as numbered lanes, from which any rearrangement can be built."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.descriptors import positions
from brogue.conversions.to_llvm.lowering import Lowering
from brogue.conversions.to_llvm.types import index_type, row_type
from brogue.dialects.llvm.types import shaped_like
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.types import VectorType

Lane = tuple[V, int]
"""A row, and a place in it."""

Lanes = dict[tuple[int, ...], Lane]
"""By position in the vector, in row-major order."""


def require_fixed(op: Operation) -> None:
    if any(isinstance(type, VectorType) and type.is_scalable for type in (*op.operand_types, *op.result_types)):
        raise op.error("cannot be lowered on a scalable vector")


def lanes_of(b: Lowering, vector: V) -> Lanes:
    width = row_type(vector.type).shape[0]
    lanes = [(row, at) for row in b.rows(vector) for at in range(width)]
    return dict(zip(positions(vector.type.shape), lanes, strict=True))


def gather_row(b: Lowering, lanes: Sequence[Lane]) -> V:
    sources = list(dict.fromkeys([row for row, _ in lanes]))
    first, count = sources[0], len(lanes)
    width = first.type.shape[0]
    if len(sources) == 1 and [at for _, at in lanes] == list(range(width)):
        return first
    if len(sources) == 1 or (len(sources) == 2 and sources[1].type is first.type):
        return b.shuffle(first, sources[-1], [at if row is first else width + at for row, at in lanes])
    if len(sources) == count:
        return b.row(VectorType([count], first.type.element_type), [b.lane(*lane) for lane in lanes])
    parts = [b.shuffle(source, None, [at if row is source else -1 for row, at in lanes]) for source in sources]
    merged = parts[0]
    for source, part in zip(sources[1:], parts[1:], strict=True):
        merged = b.shuffle(merged, part, [at + count * (row is source) for at, (row, _) in enumerate(lanes)])
    return merged


class Gatherer:
    """Builds each distinct row once."""

    def __init__(self, b: Lowering) -> None:
        self._b = b
        self._rows: dict[tuple[Lane, ...], V] = {}

    def __call__(self, lanes: Sequence[Lane]) -> V:
        key = tuple(lanes)
        if key not in self._rows:
            self._rows[key] = gather_row(self._b, key)
        return self._rows[key]


def gather_rows(b: Lowering, lanes: Sequence[Lane], type: VectorType) -> list[V]:
    """A vector of this type, from its lanes in row-major order."""
    width, gather = row_type(type).shape[0], Gatherer(b)
    return [gather(lanes[at : at + width]) for at in range(0, len(lanes), width)]


def row_positions(shape: Sequence[int]) -> list[list[tuple[int, ...]]]:
    """For each row of a vector, the positions of its lanes."""
    every, width = positions(shape), shape[-1] if shape else 1
    return [every[at : at + width] for at in range(0, len(every), width)]


def steps(b: Lowering, like: VectorType) -> V:
    """0, 1, 2 and so on, as indices, in as many lanes as the row type `like` has."""
    type: Any = shaped_like(like, index_type())
    if like.is_scalable:
        return b.emit("intr.stepvector", [], type)
    return b.emit("mlir.constant", [], type, value=DenseElementsAttr(type, range(like.shape[0])))


def first_lanes(b: Lowering, count: int | V, like: VectorType) -> V:
    """A mask of the first `count` lanes; the count may be negative, or too large."""
    return b.compare("slt", steps(b, like), count if isinstance(count, int) else b.splat(count, like))
