"""Ops that read and write memory."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from brogue.declare import BOOL_ATTR, READ, WRITE, Op, operand, prop, result, types_match_with
from brogue.dialects.memref.constraints import ALIGNMENT
from brogue.ir.core import Value
from brogue.ir.types import INDEX, IndexType, MemRefType

_element_type = attrgetter("element_type")


class Load(
    Op,
    name="memref.load",
    traits=(types_match_with("result type matches element type of 'memref'", "memref", "result", _element_type),),
    syntax="$memref `[` $indices `]` attr-dict `:` type($memref)",
):
    """Reads one element."""

    memref: Value[MemRefType] = operand(MemRefType, effects=[READ])
    indices: Sequence[Value[IndexType]] = operand(INDEX, default=())
    nontemporal: bool = prop(BOOL_ATTR, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, default=None)
    result: Value[Any] = result()

    def verify_signature(self) -> None:
        rank = self.memref.type.rank
        if len(self.indices) != rank:
            raise self.error(f"incorrect number of indices for load, expected {rank} but got {len(self.indices)}")


class Store(
    Op,
    name="memref.store",
    traits=(types_match_with("type of 'value' matches element type of 'memref'", "memref", "value", _element_type),),
    syntax="$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
):
    """Writes one element."""

    value: Value[Any] = operand()
    memref: Value[MemRefType] = operand(MemRefType, effects=[WRITE])
    indices: Sequence[Value[IndexType]] = operand(INDEX, default=())
    nontemporal: bool = prop(BOOL_ATTR, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, default=None)

    def verify_signature(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("store index operand count not equal to memref rank")
