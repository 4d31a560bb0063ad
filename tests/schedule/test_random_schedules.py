"""Random schedules on random ops leave the results as NumPy computes them, and one that is refused changes nothing."""

import random
from collections import Counter

import numpy as np
import pytest

import brogue
from brogue import schedule
from brogue.dialects import arith, func, linalg, memref, scf, tensor
from brogue.passes import run_passes
from brogue.types import DYNAMIC, F32, I32, MemRefType, RankedTensorType

# The indexing of an op, and its loops in order.
SHAPES = [
    ("A[i, k], B[k, j] -> O[i, j]", "i j k"),
    ("A[j, i], B[j] -> O[i, j]", "i j"),
    ("A[k, i, j], B[j, k] -> O[i]", "i j k"),
    ("A[i, j], B[i] -> O", "i j"),
    ("A[2 * i + k + 1, j], B[k, j] -> O[j, i]", "i j k"),
    ("A[i + k, j], B[k, j] -> O[i]", "i k j"),
]
# A payload in ops, and in Python. `i` is the counter of the first loop.
PAYLOADS = {
    "product": (lambda a, b, out, i: out + a * b,) * 2,
    "counted": (lambda a, b, out, i: out + (a + i) * b,) * 2,
    "ordered": (lambda a, b, out, i: a + i - b - out,) * 2,
    "greatest": (
        lambda a, b, out, i: (arith.MaxSI if a.type is I32 else arith.MaximumF)(out, a),
        lambda a, b, out, i: max(out, a),
    ),
    "quotient": (lambda a, b, out, i: out + (a // b if a.type is I32 else a - b), None),
}


class Case:
    """`prepare(a)` and `b` go into one structured op, whose destination is filled first or is given."""

    def __init__(self, rng):
        self.rng = rng
        self.indexing, loops = rng.choice(SHAPES)
        self.ranges = {loop: rng.choice([1, 2, 3, 4, 5, 6, 7]) for loop in loops.split()}
        self.indices = [part.partition("]")[0] for part in self.indexing.split("[")[1:]] + [""]
        self.payload = rng.choice(["product", "product", *PAYLOADS])
        self.element, self.dtype = rng.choice([(I32, np.int32), (F32, np.float32)])
        self.on_buffers = rng.random() < 0.25
        self.prepare = None if self.on_buffers else rng.choice([None, "double", "pad", "pack"])
        self.fills = not self.on_buffers and rng.random() < 0.5
        last = {loop: size - 1 for loop, size in self.ranges.items()}
        shapes = [[index + 1 for index in self.place(at, last)] for at in range(3)]
        self.border = [[rng.randint(0, (size - 1) // 2) for size in shapes[0]] for _ in range(2)]
        if self.prepare == "pad":
            shapes[0] = [size - low - high for size, low, high in zip(shapes[0], *self.border, strict=True)]
        numbers = np.random.default_rng(rng.getrandbits(32))
        self.arrays = [np.array(numbers.choice([-5, -3, -2, 2, 4], shape), self.dtype) for shape in shapes]

    def place(self, at, counters):
        return tuple(eval(f"[{self.indices[at]}]", {}, counters))

    def expected(self):
        a, b, out = (array.copy() for array in self.arrays)
        a = {"double": a * 2, "pad": np.pad(a, list(zip(*self.border, strict=True)), constant_values=9)}.get(
            self.prepare, a
        )
        if self.fills:
            out[...] = -7
        step = PAYLOADS[self.payload][1] or (lambda a, b, out, i: out + (a // b if self.element is I32 else a - b))
        for trip in np.ndindex(*self.ranges.values()):
            at = [self.place(operand, dict(zip(self.ranges, trip, strict=True))) for operand in range(3)]
            out[at[2]] = step(a[at[0]], b[at[1]], out[at[2]], trip[0])
        return out

    def prepared(self, a):
        if self.prepare == "pad":
            return [tensor.Pad.build(a, *self.border, 9)]
        if self.prepare == "double":
            return [linalg.Add.build(a, a, a)]
        if self.prepare == "pack":
            first, *others = [linalg.size_of(a, axis) for axis in range(a.type.rank)]
            room = tensor.Empty.build([*others, (first + 1) // 2, 2], self.element)
            order = [*range(1, a.type.rank), 0]
            packed = linalg.Pack.build(a, room, [0], [2], order, padding_value=0)
            return [linalg.UnPack.build(packed, a, [0], [2], order), packed]
        return []

    def define(self, name):
        """Makes a function; returns its structured op and the producers of that."""
        kind, share = MemRefType if self.on_buffers else RankedTensorType, self.rng.choice([0, 0, 0.5, 1])
        shapes = [[DYNAMIC if self.rng.random() < share else size for size in each.shape] for each in self.arrays]
        made = []

        @func.define(*[kind(shape, self.element) for shape in shapes], name=name)
        def function(a, b, out):
            producers = self.prepared(a)
            a = producers[0] if producers else a
            if self.fills:
                out = linalg.Fill.build(-7, out)
                producers.append(out)
            if self.on_buffers:
                a, b, out = memref.DistinctObjects([a, b, out], result_types=[a.type, b.type, out.type]).results
            op = linalg.Generic.build([a, b], [out], self.indexing, " ".join(self.ranges))
            with op as elements:
                counter = arith.IndexCast.build(linalg.Index(0), I32)
                counter = counter if self.element is I32 else arith.SIToFP.build(counter, F32)
                linalg.Yield([PAYLOADS[self.payload][0](*elements, counter)])
            made.extend([op, producers])
            return list(op.results)

        return function, *made


def random_step(rng, ops, loops, producers):
    """The name of a step, and a function that takes it and updates the handles."""
    kind = rng.choice("tile tile tile forall fuse fuse fuse interchange pad pack unroll vectorize vectorize".split())
    op = ops[0]
    count = len(op.iterators()) if isinstance(op, linalg.Structured) and not op.is_erased else 2
    sizes, order = [rng.choice([0, 0, 1, 2, 3, 4]) for _ in range(count)], rng.sample(range(count), count)
    if kind == "fuse" and not (loops and producers):
        kind = "tile"

    def take():
        if kind in ("tile", "forall"):
            concurrent = rng.choice(["forall", "parallel"]) if not op.is_erased and not op.results else "forall"
            if producers and rng.random() < 0.2:
                schedule.tile(producers.pop(), sizes[:2])
                return
            tiled = schedule.tile(op, sizes, order=order, loop="for" if kind == "tile" else concurrent)
            ops[0] = tiled.op
            loops.extend(tiled.loops)
        elif kind == "fuse":
            at = rng.randrange(len(producers))
            tiles = schedule.fuse(producers[at], rng.choice([loops[0], rng.choice(loops)]))
            producers[at] = tiles[0]
        elif kind == "unroll":
            sequential = [loop for loop in loops if isinstance(loop, scf.For)]
            schedule.unroll(rng.choice(sequential or [op]), rng.choice([None, 2, 3]))
        elif kind == "interchange":
            ops[0] = schedule.interchange(op, order)
        elif kind == "vectorize":
            loops.extend(schedule.vectorize(op, sizes).loops)
        else:
            ops[0] = getattr(schedule, kind)(op, sizes).op

    return kind, take


@pytest.mark.parametrize("seed", range(4))
def test_results_stay(seed):
    rng, taken = random.Random(seed), Counter()
    cases = [Case(rng) for _ in range(16)]
    with brogue.building() as module:
        defined = [case.define(f"f{at}") for at, case in enumerate(cases)]
    for function, op, producers in defined:
        ops, loops = [op], []
        for _ in range(5):
            before = str(function)
            kind, take = random_step(rng, ops, loops, producers)
            try:
                take()
                taken[kind] += 1
            except brogue.Error as error:
                assert "cannot be" in error.message and str(function) == before
                taken["refused"] += 1
            brogue.verify(function)
    assert len(taken) >= 6
    texts = [str(function) for function, _, _ in defined]
    if seed % 2:
        run_passes(module, "canonicalize,cse,linalg-fuse-elementwise-ops")
    code = brogue.jit(module)
    for at, case in enumerate(cases):
        arrays = [array.copy() for array in case.arrays]
        result = getattr(code, f"f{at}")(*arrays)
        assert np.array_equal(arrays[2] if case.on_buffers else result, case.expected()), texts[at]
