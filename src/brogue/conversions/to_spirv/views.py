"""Memrefs while a kernel is lowered. Vulkan has no pointers to pass around, so a view knows its variable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from brogue.conversions.to_spirv.indices import Index, plus, times
from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Value
from brogue.ir.types import I1, I8, I32, FloatType, IntegerType

Scalar = IntegerType | FloatType

_CHAINS = ("spirv.AccessChain", "spirv.InBoundsAccessChain")
_READS = (("spirv.Load", 0), ("spirv.AtomicLoad", 0), ("spirv.ArrayLength", 0), ("spirv.CopyMemory", 1))


def stored_type(element: Scalar) -> Scalar:
    """A boolean has no size in SPIR-V; it takes a byte, as in NumPy."""
    return I8 if element is I1 else element


def row_major(sizes: Sequence[Index], last: Index = 1) -> list[Index]:
    strides = [last] if sizes else []
    for size in reversed(sizes[1:]):
        strides.insert(0, times(strides[0], size))
    return strides


def access(base: Value, *path: Index) -> Value:
    """A pointer to a member of what `base` points to."""
    return spirv.AccessChain(base, [make.constant(at, I32) if isinstance(at, int) else at for at in path]).result


def is_written(pointer: Value) -> bool:
    for use in pointer.uses:
        if use.op.name in _CHAINS:
            if is_written(use.op.result):
                return True
        elif (use.op.name, use.index) not in _READS:
            return True
    return False


class View(NamedTuple):
    """Elements of a flat array: the one that `base` points to, or for a buffer, the only member of that."""

    base: Value
    storage: str
    element: Scalar
    offset: Index
    sizes: Sequence[Index]
    strides: Sequence[Index]
    locate: Callable[[Index], Index] | None = None  # checks a position, and gives where in the array it lies

    def reshaped(self, offset: Index, sizes: Sequence[Index], strides: Sequence[Index]) -> View:
        return self._replace(offset=offset, sizes=sizes, strides=strides)

    def position(self, indices: Sequence[Index]) -> Index:
        position = self.offset
        for index, stride in zip(indices, self.strides, strict=True):
            position = plus(position, times(index, stride))
        return position

    def pointer(self, position: Index) -> Value:
        if self.locate is not None:
            position = self.locate(position)
        return access(self.base, 0, position) if self.storage == "StorageBuffer" else access(self.base, position)

    def load(self, position: Index) -> Value:
        value = spirv.Load(self.pointer(position)).result
        return make.truth(value) if self.element is I1 else make.bitcast(value, self.element)

    def store(self, position: Index, value: Value) -> None:
        if self.storage == "StorageBuffer":
            value = make.resize(value, stored_type(self.element))
        pointer = self.pointer(position)
        spirv.Store(pointer, make.bitcast(value, pointer.type.pointee))
