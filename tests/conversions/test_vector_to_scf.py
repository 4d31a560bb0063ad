"""Split transfers read and write what whole ones do, which NumPy works out lane by lane."""

import random

import numpy as np
import pytest

import brogue
from brogue.attributes import AffineMap, DenseElementsAttr
from brogue.dialects import arith, func, memref, vector
from brogue.ir.affine_expr import constant, dim
from brogue.passes import run_passes
from brogue.types import DYNAMIC, I1, I32, INDEX, MemRefType, VectorType

SHAPE = (4, 5, 6)
BUFFER = MemRefType([DYNAMIC, 5, DYNAMIC], I32)
SEEDS = range(30)


class Case:
    """Copies a block of one buffer to another through a vector, which may be permuted, broadcast and masked."""

    def __init__(self, seed):
        pick = random.Random(seed)
        self.name = f"f{seed}"
        rank = pick.randint(1, 3)
        self.written = pick.sample(range(3), rank) if seed % 3 else list(range(3 - rank, 3))
        self.read = [None if pick.random() < 0.2 else each for each in pick.sample(range(3), rank)]
        self.shape = [pick.randint(1, 4) for _ in range(rank)]
        self.start = [pick.randrange(size) for size in SHAPE]
        masked = seed % 2
        self.masks = [self.new_mask(each, pick) if masked else None for each in (self.read, self.written)]

    def new_mask(self, followed, pick):
        shape = [self.shape[followed.index(each)] for each in range(3) if each in followed] or [1]
        return np.array([pick.random() < 0.7 for _ in range(np.prod(shape))]).reshape(shape)

    def fields(self, followed, mask):
        pairs = zip(followed, self.shape, strict=True)
        fields = {
            "permutation_map": AffineMap(3, 0, [constant(0) if each is None else dim(each) for each in followed]),
            "in_bounds": [each is None or self.start[each] + size <= SHAPE[each] for each, size in pairs],
        }
        if mask is not None:
            type = VectorType(mask.shape, I1)
            bits = DenseElementsAttr(type, mask.ravel().tolist())
            fields["mask"] = arith.Constant(bits, result_types=[type]).result
        return fields

    def define(self):
        @func.define(BUFFER, BUFFER, INDEX, INDEX, INDEX, name=self.name)
        def copy(source, target, *start):
            block = vector.TransferRead.build(source, start, self.shape, -7, **self.fields(self.read, self.masks[0]))
            vector.TransferWrite.build(block, target, start, **self.fields(self.written, self.masks[1]))

    def place(self, lane, followed, mask):
        """Where a lane lies in memory, or None if it takes no part."""
        steps = {each: step for each, step in zip(followed, lane, strict=True) if each is not None}
        place = tuple(start + steps.get(each, 0) for each, start in enumerate(self.start))
        is_on = mask is None or mask[tuple(steps[each] for each in sorted(steps)) or 0]
        return place if is_on and all(np.less(place, SHAPE)) else None

    def expected(self, source):
        target = np.zeros_like(source)
        for lane in np.ndindex(*self.shape):
            read, written = self.place(lane, self.read, self.masks[0]), self.place(lane, self.written, self.masks[1])
            if written:
                target[written] = source[read] if read else -7
        return target


@pytest.mark.parametrize(
    ("options", "rank"), [("", 1), ("full-unroll", 1), ("target-rank=2", 2), ("target-rank=0 full-unroll", 0)]
)
def test_transfers(options, rank):
    cases = [Case(seed) for seed in SEEDS]
    with brogue.building() as module:
        for case in cases:
            case.define()
    run_passes(module, f"convert-vector-to-scf{{{options}}}")
    left = [op.vector.type.rank for op in module.walk() if op.name.startswith("vector.transfer")]
    assert max(left, default=0) == rank
    assert bool(list(module.walk(memref.Alloca))) == ("full-unroll" not in options)
    code, source = brogue.jit(module, opt_level=0), np.arange(1, 121, dtype=np.int32).reshape(SHAPE)
    for case in cases:
        target = np.zeros_like(source)
        code[case.name](source, target, *case.start)
        assert target.tolist() == case.expected(source).tolist(), case.name
