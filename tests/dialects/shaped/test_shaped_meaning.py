"""Canonical forms of tensor and memref ops give the same values, as NumPy computes them."""

from math import prod

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import brogue
from brogue.dialects import arith, func, memref, tensor
from brogue.interfaces.index_lists import mix
from brogue.interfaces.reshapes import collapsed_shape
from brogue.ir.elements import ElementsAttr
from brogue.ir.types import DYNAMIC, MemRefType, ShapedType
from brogue.rewrite import apply_rules
from dialects.shaped.programs import INDICES, MemRefChain, TensorChain

WORD = np.dtype(int).itemsize


class NotContiguous(Exception):
    """The program collapses dimensions that it may not, so it has no meaning."""


class Machine:
    """A memref is an array of addresses in `memory`; a tensor is an array of its elements."""

    def __init__(self):
        self.memory = np.arange(100_000) * 3
        self.bases = [0]
        self.values = {}

    def allocate(self, shape):
        self.bases.append(self.bases[-1] + 5000)
        return self.bases[-1] + np.arange(prod(shape)).reshape(shape)

    def base_of(self, addresses):
        return addresses.min() // 5000 * 5000

    def strides_of(self, addresses):
        """The stride of a unit dimension cannot be seen, and does not matter."""
        return [np.diff(addresses, axis=at).flat[0] if size > 1 else None for at, size in enumerate(addresses.shape)]

    def get(self, indices):
        return [index if isinstance(index, int) else self.values[index] for index in indices]

    def window(self, op):
        lists = map(self.get, (op.slice.offsets, op.slice.sizes, op.slice.strides))
        return np.ix_(*[start + step * np.arange(size) for start, size, step in zip(*lists, strict=True)])

    def part(self, op, whole):
        part = np.asarray(whole[self.window(op)])
        return part.reshape([size for at, size in enumerate(part.shape) if at not in op.dropped_dims()])

    def generated(self, body, shape):
        return np.array([self.run(body.entry, place)[0] for place in np.ndindex(*shape)]).reshape(shape)

    def run(self, block, arguments):
        self.values.update(zip(block.arguments, arguments, strict=True))
        for op in block.ops[:-1]:
            found = self.compute(op, *self.get(op.operands))
            for result, value in zip(op.results, found if isinstance(found, list) else [found], strict=True):
                self.check_type(value, result.type)
                self.values[result] = value
        return self.get(block.terminator.operands)

    def check_type(self, value, type):
        if isinstance(type, ShapedType):
            assert all(stated in (DYNAMIC, size) for stated, size in zip(type.shape, value.shape, strict=True))
        if isinstance(type, MemRefType):
            strides, offset = type.strides_and_offset()
            assert offset in (DYNAMIC, value.flat[0] - self.base_of(value))
            pairs = zip(strides, self.strides_of(value), strict=True)
            assert all(stride is None or stated in (DYNAMIC, stride) for stated, stride in pairs)

    def compute(self, op, first=None, *rest):
        shape = getattr(op.results[0].type, "shape", ()) if op.results else ()
        match op:
            case arith.Constant(ElementsAttr() as elements):
                return np.array(elements.values()).reshape(shape)
            case arith.Constant(number):
                return number.value
            case arith.AddI() | arith.MulI():
                return first + rest[0] if isinstance(op, arith.AddI) else first * rest[0]
            case arith.IndexCast() | tensor.Cast() | memref.Cast():
                return first
            case tensor.Dim() | memref.Dim():
                return first.shape[rest[0]]
            case tensor.ExtractSlice() | memref.SubView():
                return self.part(op, first)
            case tensor.ExpandShape() | memref.ExpandShape():
                return first.reshape(self.get(op.output_sizes))
            case tensor.CollapseShape() | memref.CollapseShape():
                merged = first.reshape(collapsed_shape(first.shape, op.reassociation))
                if isinstance(op, memref.CollapseShape) and any(
                    np.diff(merged, 2, at).any() for at in range(merged.ndim)
                ):
                    raise NotContiguous
                return merged
            case tensor.Reshape():
                return first.reshape(rest[0])
            case tensor.Extract():
                return first[rest]
            case tensor.Insert() | tensor.InsertSlice():
                copy, place = rest[0].copy(), rest[1:] if isinstance(op, tensor.Insert) else self.window(op)
                copy[place] = np.reshape(first, np.shape(copy[place]))
                return copy
            case tensor.Splat():
                return np.full(self.get(mix(shape, op.dynamic_sizes)), first)
            case tensor.FromElements():
                return np.array([first, *rest]).reshape(shape)
            case tensor.Generate():
                return self.generated(op.body, self.get(mix(shape, op.operands)))
            case tensor.Concat():
                return np.concatenate([first, *rest], op.dim)
            case tensor.Pad():
                low = self.get(op.low_sizes)
                padded = self.generated(
                    op.body, list(map(sum, zip(first.shape, low, self.get(op.high_sizes), strict=True)))
                )
                padded[tuple(slice(start, start + size) for start, size in zip(low, first.shape, strict=True))] = first
                return padded
            case memref.Alloc():
                return self.allocate(self.get(mix(shape, op.dynamic_sizes)))
            case memref.Load():
                return self.memory[first[rest]]
            case memref.Copy():
                self.memory[rest[0]] = self.memory[first]
                return []
            case memref.Transpose():
                return first.transpose([expr.value for expr in op.permutation.results])
            case memref.ExtractStridedMetadata():
                base, strides = self.base_of(first), [stride or 1 for stride in self.strides_of(first)]
                return [np.array(base), first.flat[0] - base, *first.shape, *strides]
            case memref.ReinterpretCast():
                addresses = self.base_of(first) + self.get(op.slice.offsets)[0] + np.arange(5000)
                return as_strided(addresses, self.get(op.slice.sizes), [WORD * s for s in self.get(op.slice.strides)])
        raise AssertionError(f"no meaning is given to {op.name}")


def outcome(module, chain):
    machine = Machine()
    function = next(module.walk(func.Func))
    found = machine.run(function.body.entry, [machine.allocate(chain.input_shape), *range(INDICES)])
    if isinstance(chain, MemRefChain):
        found[-1] = machine.memory[found[-1]]
    return [np.asarray(value).tolist() for value in found]


@pytest.mark.parametrize("kind", [TensorChain, MemRefChain])
def test_canonical_forms_keep_meaning(kind, seeds=range(300)):
    changed = 0
    for seed in seeds:
        chain = kind(seed)
        text = chain.text()
        module = brogue.parse(text)
        try:
            expected = outcome(module, chain)
        except NotContiguous:
            continue
        changed += apply_rules(module, canonicalize=True)
        brogue.verify(module)
        assert outcome(module, chain) == expected, text
    assert changed > len(seeds) // 2
