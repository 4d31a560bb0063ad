"""Ops that tell, or assume, something about a buffer without touching its elements."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    I32_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    SAME_VARIADIC_RESULT_SIZE,
    Op,
    Operand,
    VariadicOperand,
    operand,
    prop,
    result,
)
from brogue.dialects.memref.constraints import ANY_MEMREF, STRIDED_MEMREF
from brogue.dialects.memref.layouts import with_layout
from brogue.interfaces.index_lists import constant_index
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, BaseMemRefType, IndexType, MemRefType

_WITH_DIMENSIONS = ANY_MEMREF.where(lambda type: type.rank or not type.has_rank, "").replace(
    summary="unranked.memref of any type values or non-0-ranked.memref of any type values", storage=None
)


class Dim(Op, name="memref.dim", traits=(NO_MEMORY_EFFECT,), syntax="attr-dict $source `,` $index `:` type($source)"):
    """The size of one dimension."""

    source: Operand[BaseMemRefType] = operand(_WITH_DIMENSIONS)
    index: Operand[IndexType] = operand(INDEX)
    result: Value[IndexType] = result(INDEX)

    def result_names(self) -> str:
        return "dim"

    def is_speculatable(self) -> bool:
        index = constant_index(self.index)
        return index is not None and 0 <= index < self.source.type.rank


class Rank(Op, name="memref.rank", traits=(PURE,), syntax="$memref attr-dict `:` type($memref)"):
    """The number of dimensions."""

    memref: Operand[BaseMemRefType] = operand(ANY_MEMREF)
    result: Value[IndexType] = result(INDEX)


class ExtractAlignedPointerAsIndex(
    Op,
    name="memref.extract_aligned_pointer_as_index",
    traits=(PURE,),
    syntax="$source `:` type($source) `->` type(results) attr-dict",
):
    """The address from which the buffer's offset counts."""

    source: Operand[BaseMemRefType] = operand(ANY_MEMREF)
    aligned_pointer: Value[IndexType] = result(INDEX)

    def result_names(self) -> str:
        return "intptr"


class ExtractStridedMetadata(
    Op,
    name="memref.extract_strided_metadata",
    traits=(PURE, SAME_VARIADIC_RESULT_SIZE),
    syntax="$source `:` type($source) `->` type(results) attr-dict",
):
    """Takes a view apart, into what `memref.reinterpret_cast` puts together."""

    source: Operand[MemRefType] = operand(STRIDED_MEMREF)
    base_buffer: Value[MemRefType] = result(STRIDED_MEMREF.where(lambda type: type.rank == 0, "of rank 0"))
    offset: Value[IndexType] = result(INDEX)
    sizes: Sequence[Value[IndexType]] = result(INDEX, variadic=True)
    strides: Sequence[Value[IndexType]] = result(INDEX, variadic=True)

    def result_names(self) -> list[str | None]:
        rest = [None] * (len(self.sizes) - 1)
        return ["base_buffer", "offset", *(["sizes", *rest, "strides", *rest] if self.sizes else [])]

    def infer_types(self) -> list[Type]:
        type = self.source.type
        return [with_layout(type, (), None), *[INDEX] * (1 + 2 * type.rank)]


class AssumeAlignment(
    Op,
    name="memref.assume_alignment",
    traits=(PURE, SAME_OPERANDS_AND_RESULT_TYPE),
    syntax="$memref `,` $alignment attr-dict `:` type($memref)",
):
    """The same buffer, with the promise that its address is a multiple of `alignment`."""

    memref: Operand[MemRefType] = operand(MemRefType)
    alignment: int = prop(I32_ATTR.where(lambda attribute: attribute.value > 0, "whose value is positive"))
    result: Value[MemRefType] = result(MemRefType)

    def result_names(self) -> str:
        return "assume_align"

    def infer_types(self) -> list[Type]:
        return [self.memref.type]

    def verify_signature(self) -> None:
        if self.alignment.bit_count() != 1:
            raise self.error("alignment must be power of 2")


class DistinctObjects(
    Op, name="memref.distinct_objects", traits=(PURE,), syntax="$operands attr-dict `:` type($operands)"
):
    """The same buffers, with the promise that none overlaps another."""

    operands_: VariadicOperand[MemRefType] = operand(MemRefType, default=())
    results_: Sequence[Value[MemRefType]] = result(MemRefType, variadic=True)

    def infer_types(self) -> Sequence[Type]:
        return self.operand_types

    def verify_signature(self) -> None:
        if self.operand_types != self.result_types:
            raise self.error("operand types and result types must match")
        if not self.operands:
            raise self.error("expected at least one operand")
