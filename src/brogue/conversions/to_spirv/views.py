"""Memrefs while a kernel is lowered. Vulkan has no pointers to pass around, so a view knows its variable."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from brogue.conversions.to_spirv.builder import Builder, Index, V
from brogue.ir.term import Type
from brogue.ir.types import I1, I8


def stored_type(element: Type) -> Type:
    """A boolean has no size in SPIR-V; it takes a byte, as in NumPy."""
    return I8 if element is I1 else element


def row_major(b: Builder, sizes: Sequence[Index], last: Index = 1) -> list[Index]:
    strides = [last] if sizes else []
    for size in reversed(sizes[1:]):
        strides.insert(0, b.times(strides[0], size))
    return strides


class View(NamedTuple):
    """Elements of a flat array: the one that `base` points to, or for a buffer, the only member of that."""

    base: V
    storage: str
    element: Type
    offset: Index
    sizes: Sequence[Index]
    strides: Sequence[Index]

    def reshaped(self, offset: Index, sizes: Sequence[Index], strides: Sequence[Index]) -> View:
        return View(self.base, self.storage, self.element, offset, sizes, strides)

    def position(self, b: Builder, indices: Sequence[Index]) -> Index:
        position = self.offset
        for index, stride in zip(indices, self.strides, strict=True):
            position = b.plus(position, b.times(index, stride))
        return position

    def pointer(self, b: Builder, position: Index) -> V:
        is_buffer = self.storage == "StorageBuffer"
        path = [0, position] if is_buffer else [position]
        return b.access(self.base, path, stored_type(self.element) if is_buffer else self.element, self.storage)

    def load(self, b: Builder, position: Index) -> V:
        value = b.load(self.pointer(b, position))
        return value if value.type is self.element else b.test("INotEqual", value, 0)

    def store(self, b: Builder, position: Index, value: V) -> None:
        if self.storage == "StorageBuffer":
            value = b.resize(value, stored_type(self.element)) if self.element is I1 else value
        b.store(self.pointer(b, position), value)
