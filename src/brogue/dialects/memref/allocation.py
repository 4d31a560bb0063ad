"""Ops that allocate and free memory."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import ALLOCATE, FREE, Op, any_memref_of, operand, prop, result
from brogue.dialects.memref.constraints import ALIGNMENT
from brogue.ir.core import Value
from brogue.ir.types import INDEX, BaseMemRefType, IndexType, MemRefType


class AllocLike(Op, syntax="`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)"):
    """What allocations on the heap and on the stack share."""

    dynamic_sizes: Sequence[Value[IndexType]] = operand(INDEX, name="dynamicSizes", default=())
    symbol_operands: Sequence[Value[IndexType]] = operand(INDEX, name="symbolOperands", default=())
    alignment: int | None = prop(ALIGNMENT, default=None)
    memref: Value[MemRefType] = result(MemRefType, effects=[ALLOCATE])

    def verify(self) -> None:
        type = self.memref.type
        if len(self.dynamic_sizes) != type.num_dynamic_dims:
            raise self.error("dimension operand count does not equal memref dynamic dimension count")
        wanted = 0 if type.layout is None else type.layout_map().num_symbols
        if len(self.symbol_operands) != wanted:
            message = "symbol operand count does not equal memref symbol count"
            raise self.error(f"{message}: expected {wanted}, got {len(self.symbol_operands)}")


class Alloc(AllocLike, name="memref.alloc"):
    """Allocates a buffer on the heap."""

    def result_names(self) -> str:
        return "alloc"


class Alloca(AllocLike, name="memref.alloca"):
    """Allocates a buffer that lives until control leaves the nearest allocation scope."""

    def result_names(self) -> str:
        return "alloca"


class Dealloc(Op, name="memref.dealloc", syntax="$memref attr-dict `:` type($memref)"):
    """Frees a buffer that `memref.alloc` made."""

    memref: Value[BaseMemRefType] = operand(any_memref_of(), effects=[FREE])
