"""Memrefs and vectors of several dimensions, held as their parts until a branch or a call needs them whole."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.make import NONE, Index, V
from brogue.conversions.to_llvm.types import convert, has_rows, index_type, pointer_type
from brogue.dialects import llvm
from brogue.dialects.llvm.types import PTR, ArrayType
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, BaseMemRefType, FloatType, IntegerType, MemRefType

NOT_ALLOCATED: Final = 0xDEADBEEF
"""The allocated pointer of a global, as in MLIR."""

TEMPORARY: Final = "brogue.temporary"
"""On a `memref.alloc` and its `malloc`: only a result can keep the buffer, even if its address is stored or passed."""

POINTER_SIZE: Final = 8
HEADER_WORDS: Final = 3  # the two pointers and the offset
_USUAL_RANK: Final = 32  # a descriptor of unknown rank has a slot for this many dimensions

_SIGNED: Final = frozenset(["nsw"])
_FORWARD: Final = frozenset(["nsw", "nuw"])
_IN_BOUNDS: Final = frozenset(["inbounds"])
_IN_BOUNDS_FORWARD: Final = frozenset(["inbounds", "nuw"])


class Descriptor:
    """A ranked memref. `allocated` is what `free` takes; the offset and strides count elements from `aligned`."""

    def __init__(
        self, allocated: V, aligned: V, offset: Index, sizes: Sequence[Index], strides: Sequence[Index]
    ) -> None:
        self.allocated = allocated
        self.aligned = aligned
        self.offset = offset
        self.sizes = sizes
        self.strides = strides

    def view(self, offset: Index, sizes: Sequence[Index], strides: Sequence[Index]) -> Descriptor:
        return Descriptor(self.allocated, self.aligned, offset, sizes, strides)

    def parts(self) -> list[Index]:
        return [self.allocated, self.aligned, self.offset, *self.sizes, *self.strides]

    def typed(self, type: MemRefType) -> Descriptor:
        """With the numbers that `type` promises."""
        layout = type.strides_and_offset()
        assert layout is not None
        offset = self.offset if layout[1] == DYNAMIC else layout[1]
        return self.view(offset, _known(type.shape, self.sizes), _known(layout[0], self.strides))


class Unranked:
    """A rank, and the address of a ranked descriptor."""

    def __init__(self, rank: Index, pointer: V) -> None:
        self.rank = rank
        self.pointer = pointer

    def parts(self) -> list[Index]:
        return [self.rank, self.pointer]

    def word(self, at: Index) -> V:
        """The address of a member of the ranked descriptor."""
        return make.advance(self.pointer, index_type(), at)

    def byte_size(self) -> Index:
        return make.multiply(self.rank, 2 * POINTER_SIZE) + HEADER_WORDS * POINTER_SIZE

    def copied(self) -> Unranked:
        copy = new_unranked(self.rank)
        make.copy_bytes(copy.pointer, self.pointer, self.byte_size())
        return copy


def new_unranked(rank: Index) -> Unranked:
    """With room for a descriptor, which is used again each time that control comes here."""
    slot = make.stack_slot(ArrayType(HEADER_WORDS + 2 * (rank if isinstance(rank, int) else _USUAL_RANK), index_type()))
    if isinstance(rank, int):
        return Unranked(rank, slot)
    is_larger = make.compare("sgt", rank, _USUAL_RANK)
    words = make.select(is_larger, make.value(make.multiply(rank, 2) + HEADER_WORDS), make.constant(0))
    return Unranked(rank, make.select(is_larger, llvm.Alloca.build(words, index_type()).result, slot))


Lowered = V | list[V] | Descriptor | Unranked
"""A list holds the rows of a vector, in row-major order."""


def _known(statics: Sequence[int], found: Sequence[Index]) -> list[Index]:
    return [other if static == DYNAMIC else static for static, other in zip(statics, found, strict=True)]


def positions(shape: Sequence[int]) -> list[tuple[int, ...]]:
    return list(product(*map(range, shape)))


def _member_positions(type: Any) -> list[tuple[int, ...]]:
    if isinstance(type, MemRefType):
        return [(0,), (1,), (2,), *product((3, 4), range(type.rank))]
    return [(0,), (1,)] if isinstance(type, BaseMemRefType) else positions(type.shape[:-1])


def from_parts(parts: Sequence[V], type: Type) -> Lowered:
    if isinstance(type, MemRefType):
        middle = HEADER_WORDS + type.rank
        return Descriptor(parts[0], parts[1], parts[2], parts[HEADER_WORDS:middle], parts[middle:]).typed(type)
    return Unranked(parts[0], parts[1]) if isinstance(type, BaseMemRefType) else list(parts)


def from_rows(rows: list[V], type: Type) -> V | list[V]:
    """A scalar, or a vector of at most one dimension, is not held as a list."""
    return rows if has_rows(type) else rows[0]


def members(whole: V, type: Type) -> list[V]:
    return [make.member(whole, *position) for position in _member_positions(type)]


def is_split(type: Type) -> bool:
    return isinstance(type, BaseMemRefType) or has_rows(type)


def pack(lowered: Lowered, type: Type) -> V:
    """As one value of the converted type."""
    if isinstance(lowered, list):
        return make.aggregate(convert(type), lowered, _member_positions(type))
    if isinstance(lowered, (Descriptor, Unranked)):
        return make.aggregate(convert(type), [make.value(part) for part in lowered.parts()], _member_positions(type))
    return lowered


def row_major(sizes: Sequence[Index], last: Index = 1) -> list[Index]:
    """The strides of a buffer without gaps."""
    strides = [last] if sizes else []
    for size in sizes[:0:-1]:
        strides.append(make.multiply(strides[-1], size))
    return strides[::-1]


def size_of(element: Type) -> Index:
    """The bytes from one element of an array to the next."""
    if isinstance(element, IntegerType | FloatType) and element.width in (1, 8, 16, 32, 64):
        return (element.width + 7) // 8
    return llvm.PtrToInt.build(make.advance(make.zero(PTR), element, 1), index_type()).result


def address(memref: Descriptor, type: MemRefType, indices: Sequence[Index], inside: bool = True) -> V:
    """Of an element. Unless it is `inside` the buffer, nothing is promised about the arithmetic."""
    element = convert(type.element_type)
    forward = type.layout is None or all(isinstance(stride, int) and stride >= 0 for stride in memref.strides)
    flags, step_flags = (_FORWARD, _IN_BOUNDS_FORWARD) if forward else (_SIGNED, _IN_BOUNDS)
    if not inside:
        flags = step_flags = NONE
    distance: Index = 0
    for at, index in enumerate(indices):
        if at < len(memref.strides):
            distance = make.add(distance, make.multiply(index, memref.strides[at], flags), flags)
    return make.advance(make.advance(memref.aligned, element, memref.offset), element, distance, step_flags)


def header(memref: Descriptor | Unranked, type: BaseMemRefType) -> Descriptor:
    """The pointers and the offset of a memref of either kind."""
    if isinstance(memref, Descriptor):
        return memref
    allocated, aligned = (llvm.Load.build(memref.word(at), pointer_type(type)).result for at in range(2))
    return Descriptor(allocated, aligned, llvm.Load.build(memref.word(2), index_type()).result, (), ())


def unrank(memref: Descriptor | Unranked, type: BaseMemRefType) -> Unranked:
    if isinstance(memref, Unranked):
        return memref
    slot = make.stack_slot(convert(type))
    llvm.Store(pack(memref, type), slot)
    return Unranked(type.rank, slot)
