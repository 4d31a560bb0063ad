"""Vectors as numbered lanes, from which any rearrangement can be built."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import from_rows, positions
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import index_type, row_type
from brogue.dialects import llvm
from brogue.dialects.llvm.types import shaped_like
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.types import VectorType

Lane = tuple[V, int]
"""A row, and a place in it."""

Lanes = dict[tuple[int, ...], Lane]
"""By position in the vector, in row-major order."""


def gives_rows(function: Callable[[Any, LLVMLowering], Any]) -> Callable[[Operation, LLVMLowering], Any]:
    """For a rule that may give a list of rows for a result, whatever its rank."""

    @wraps(function)
    def rule(op: Operation, lowering: LLVMLowering) -> Any:
        outcome = function(op, lowering)
        if outcome is NotImplemented or not op.results:
            return outcome
        pairs = zip(outcome if isinstance(outcome, tuple) else (outcome,), op.result_types, strict=True)
        return tuple(from_rows(each, type) if isinstance(each, list) else each for each, type in pairs)

    return rule


def require_fixed(op: Operation) -> None:
    if any(isinstance(type, VectorType) and type.is_scalable for type in (*op.operand_types, *op.result_types)):
        raise op.error("cannot be lowered on a scalable vector")


def lanes_of(lowering: LLVMLowering, vector: V) -> Lanes:
    width = row_type(vector.type).shape[0]
    lanes = [(row, at) for row in lowering.rows(vector) for at in range(width)]
    return dict(zip(positions(vector.type.shape), lanes, strict=True))


def gather_row(lanes: Sequence[Lane]) -> V:
    sources = list(dict.fromkeys([row for row, _ in lanes]))
    first, count = sources[0], len(lanes)
    width = first.type.shape[0]
    if len(sources) == 1 and [at for _, at in lanes] == list(range(width)):
        return first
    if len(sources) == 1 or (len(sources) == 2 and sources[1].type is first.type):
        return make.shuffle(first, sources[-1], [at if row is first else width + at for row, at in lanes])
    if len(sources) == count:
        return make.row(VectorType([count], first.type.element_type), [make.lane(*lane) for lane in lanes])
    parts = [make.shuffle(source, None, [at if row is source else -1 for row, at in lanes]) for source in sources]
    merged = parts[0]
    for source, part in zip(sources[1:], parts[1:], strict=True):
        merged = make.shuffle(merged, part, [at + count * (row is source) for at, (row, _) in enumerate(lanes)])
    return merged


class Gatherer:
    """Builds each distinct row once."""

    def __init__(self) -> None:
        self._rows: dict[tuple[Lane, ...], V] = {}

    def __call__(self, lanes: Sequence[Lane]) -> V:
        key = tuple(lanes)
        if key not in self._rows:
            self._rows[key] = gather_row(key)
        return self._rows[key]


def gather_rows(lanes: Sequence[Lane], type: VectorType) -> list[V]:
    """A vector of this type, from its lanes in row-major order."""
    width, gather = row_type(type).shape[0], Gatherer()
    return [gather(lanes[at : at + width]) for at in range(0, len(lanes), width)]


def row_positions(shape: Sequence[int]) -> list[list[tuple[int, ...]]]:
    """For each row of a vector, the positions of its lanes."""
    every, width = positions(shape), shape[-1] if shape else 1
    return [every[at : at + width] for at in range(0, len(every), width)]


def steps(like: VectorType) -> V:
    """0, 1, 2 and so on, as indices, in as many lanes as the row type `like` has."""
    type: Any = shaped_like(like, index_type())
    if like.is_scalable:
        return make.intrinsic("stepvector", type=type)
    return llvm.Constant(DenseElementsAttr(type, range(like.shape[0])), result_types=[type]).result


def first_lanes(count: int | V, like: VectorType) -> V:
    """A mask of the first `count` lanes; the count may be negative, or too large."""
    return make.compare("slt", steps(like), count if isinstance(count, int) else make.splat(count, like))
