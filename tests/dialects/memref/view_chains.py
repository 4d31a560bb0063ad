"""Seeded functions that take a chain of views of a buffer, and then read and write through the last."""

import random

import brogue
from brogue.attributes import StridedLayoutAttr
from brogue.dialects import arith, func, memref, vector
from brogue.types import DYNAMIC, I32, INDEX, MemRefType

SHAPE = [4, 6, 8]


class Chain:
    """`numbers` are arguments that hold 0, 1, 2 and so on, which stand in for constants that passes cannot see."""

    def __init__(self, seed, view, numbers):
        self.random, self.view, self.numbers = random.Random(seed), view, numbers
        self.sizes, self.strides = list(SHAPE), [48, 8, 1]

    def value(self, number):
        is_hidden = number < len(self.numbers) and self.random.random() < 0.7
        return self.numbers[number] if is_hidden else arith.constant(number, INDEX).result

    def index(self, number):
        return self.value(number) if self.random.random() < 0.4 else number

    def subview(self):
        pick, is_dense = self.random.randint, self.random.random() < 0.6
        offsets = [pick(0, size // 2) for size in self.sizes]
        steps = [1 if is_dense else pick(1, 2) for _ in self.sizes]
        sizes = [pick(1, (s - o - 1) // step + 1) for s, o, step in zip(self.sizes, offsets, steps, strict=True)]
        given = [self.index(size) for size in sizes]
        dropped = [at for at, size in enumerate(given) if size == 1 and pick(0, 1)]
        stated = steps if is_dense else [self.index(step) for step in steps]
        self.view = memref.SubView.build(self.view, [self.index(o) for o in offsets], given, stated, dropped).result
        kept = [at for at in range(len(sizes)) if at not in dropped]
        self.sizes, self.strides = [sizes[at] for at in kept], [self.strides[at] * steps[at] for at in kept]

    def expand(self):
        groups, sizes, given, strides = [], [], [], []
        for size, stated, stride in zip(self.sizes, self.view.type.shape, self.strides, strict=True):
            inner = self.random.choice([each for each in (0, 1, 2, 3) if not each or size % each == 0])
            parts = [size // inner, inner] if inner else [size]
            dynamic = self.random.randrange(len(parts)) if stated == DYNAMIC else None
            groups.append(list(range(len(sizes), len(sizes) + len(parts))))
            given += [self.value(part) if at == dynamic else part for at, part in enumerate(parts)]
            sizes += parts
            strides += [stride * inner, stride] if inner else [stride]
        self.view, self.sizes, self.strides = memref.ExpandShape.build(self.view, groups, given).result, sizes, strides

    def collapse(self):
        groups, sizes, strides = [], [], []
        for at, (size, stride) in enumerate(zip(self.sizes, self.strides, strict=True)):
            is_contiguous = groups and (1 in (size, sizes[-1]) or strides[-1] == size * stride)
            if is_contiguous and self.random.random() < 0.7:
                groups[-1].append(at)
                sizes[-1] *= size
                strides[-1] = strides[-1] if size == 1 else stride
            else:
                groups, sizes, strides = [*groups, [at]], [*sizes, size], [*strides, stride]
        try:
            self.view = memref.CollapseShape.build(self.view, groups).result
        except brogue.Error:  # the type does not show that the dimensions are contiguous
            return
        self.sizes, self.strides = sizes, strides

    def forget(self):
        rank = len(self.sizes)
        type = MemRefType([DYNAMIC] * rank, I32, StridedLayoutAttr([DYNAMIC] * rank, DYNAMIC))
        self.view = memref.Cast.build(self.view, type).result

    def accesses(self):
        place = [self.random.randrange(size) for size in self.sizes]
        indices = [self.value(index) for index in place]
        found = [memref.Load(self.view, indices).result]
        memref.Store(found[0] + 1000, self.view, indices)
        if place:
            lanes = self.sizes[-1] - place[-1]
            fits = self.random.random() < 0.7
            rows = [vector.TransferRead.build(self.view, indices, [lanes + (not fits)], -1, in_bounds=[fits])]
            if self.view.type.strides_and_offset()[0][-1] == 1:
                rows.append(vector.Load.build(self.view, indices, [lanes]))
            found += [vector.Extract.build(row, [row.result.type.shape[0] - 1]).result for row in rows]
        return found


def view_chain(seed, name="f"):
    """Defines a function of a buffer of `SHAPE` and of the numbers 0 to 4."""
    type = MemRefType([size if seed >> at & 1 else DYNAMIC for at, size in enumerate(SHAPE)], I32)

    @func.define(type, *[INDEX] * 5, name=name)
    def function(buffer, *numbers):
        chain = Chain(seed, buffer, numbers)
        for _ in range(chain.random.randint(1, 3)):
            chain.random.choice([chain.subview] * 3 + [chain.expand, chain.collapse] * 2 + [chain.forget])()
        sizes = memref.ExtractStridedMetadata(chain.view).sizes if seed % 3 == 0 else []
        return [*chain.accesses(), *sizes]
