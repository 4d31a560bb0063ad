"""One row of a vector, to and from memory: at once where that is laid out like the row, or else lane by lane."""

from __future__ import annotations

from typing import Any, NamedTuple

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.lanes import steps
from brogue.conversions.to_llvm.make import Index, V
from brogue.conversions.to_llvm.types import index_type, row_type
from brogue.dialects import llvm
from brogue.dialects.llvm.types import shaped_like
from brogue.ir.term import Type
from brogue.ir.types import I1, VectorType


class Alignments(NamedTuple):
    row: int
    lane: int


def element_alignment(element: Type) -> int:
    size = (getattr(row_type(element), "width", 8) + 7) // 8
    return min(size & -size, 16)


def alignments_of(op: Any, row: int = 0) -> Alignments:
    """That of one element, unless the op promises more for the start of its first row."""
    lane = element_alignment(op.base.type.element_type)
    promised = getattr(op, "alignment", None) or lane
    return Alignments(promised if row == 0 else min(promised, lane), min(promised, lane))


def is_packed(element: Type) -> bool:
    """Whether an array of these is laid out like a vector, which has no padding between `i1`s or `i24`s."""
    width = getattr(element, "width", 8)
    return width >= 8 and width & width - 1 == 0


class Rows:
    """Reads and writes rows of one type, whose lanes are `stride` elements apart."""

    def __init__(self, type: VectorType, stride: Index) -> None:
        self.type, self.stride = type, stride
        is_single = type.shape == (1,) and not type.is_scalable
        self.is_contiguous = (stride == 1 or is_single) and is_packed(type.element_type)

    def pointers(self, start: V, numbers: V) -> V:
        """The address of the element of each number."""
        if self.stride != 1:
            wide = make.resize(numbers, shaped_like(numbers.type, index_type()), True)
            numbers = wide * make.splat(make.value(self.stride), numbers.type)
        return make.advance(start, self.type.element_type, numbers)

    def _spread(self, start: V, mask: V | None) -> tuple[V, V]:
        return self.pointers(start, steps(self.type)), mask or make.constant(1, shaped_like(self.type, I1))

    def read(self, start: V, mask: V | None, otherwise: V | None, alignments: Alignments, **hints: Any) -> V:
        type = self.type
        if not self.is_contiguous:
            operands = [*self._spread(start, mask), otherwise or make.poison(type)]
            return make.intrinsic("masked.gather", *operands, type=type, alignment=alignments.lane)
        if mask is None:
            return llvm.Load.build(start, type, alignment=alignments.row, **hints).result
        return make.intrinsic(
            "masked.load", start, mask, otherwise or make.poison(type), type=type, alignment=alignments.row
        )

    def write(self, row: V, start: V, mask: V | None, alignments: Alignments, **hints: Any) -> None:
        if not self.is_contiguous:
            llvm.intrinsic("masked.scatter")(row, *self._spread(start, mask), alignment=alignments.lane)
        elif mask is None:
            llvm.Store(row, start, alignment=alignments.row, **hints)
        else:
            llvm.intrinsic("masked.store")(row, start, mask, alignment=alignments.row)
