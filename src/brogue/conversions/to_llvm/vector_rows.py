"""One row of a vector, to and from memory: at once where that is laid out like the row, or else lane by lane."""

from __future__ import annotations

from typing import Any, NamedTuple

from brogue.conversions.to_llvm.builder import Index, V
from brogue.conversions.to_llvm.lanes import steps
from brogue.conversions.to_llvm.lowering import Lowering
from brogue.conversions.to_llvm.types import index_type, row_type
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

    def __init__(self, b: Lowering, type: VectorType, stride: Index) -> None:
        self.b, self.type, self.stride = b, type, stride
        is_single = type.shape == (1,) and not type.is_scalable
        self.is_contiguous = (stride == 1 or is_single) and is_packed(type.element_type)

    def pointers(self, start: V, numbers: V) -> V:
        """The address of the element of each number."""
        b = self.b
        if self.stride != 1:
            wide = b.resize(numbers, shaped_like(numbers.type, index_type()), True)
            numbers = b.emit("mul", [wide, b.splat(b.value(self.stride), numbers.type)])
        return b.advance(start, self.type.element_type, numbers)

    def _spread(self, start: V, mask: V | None) -> tuple[V, V]:
        return self.pointers(start, steps(self.b, self.type)), mask or self.b.constant(1, shaped_like(self.type, I1))

    def read(self, start: V, mask: V | None, otherwise: V | None, alignments: Alignments, **hints: Any) -> V:
        b, type = self.b, self.type
        if not self.is_contiguous:
            operands = [*self._spread(start, mask), otherwise or b.poison(type)]
            return b.emit("intr.masked.gather", operands, type, alignment=alignments.lane)
        if mask is None:
            return b.emit("load", [start], type, alignment=alignments.row, **hints)
        return b.emit("intr.masked.load", [start, mask, otherwise or b.poison(type)], type, alignment=alignments.row)

    def write(self, row: V, start: V, mask: V | None, alignments: Alignments, **hints: Any) -> None:
        if not self.is_contiguous:
            self.b.do("intr.masked.scatter", [row, *self._spread(start, mask)], alignment=alignments.lane)
        elif mask is None:
            self.b.do("store", [row, start], alignment=alignments.row, **hints)
        else:
            self.b.do("intr.masked.store", [row, start, mask], alignment=alignments.row)
