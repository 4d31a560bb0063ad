"""Random graphs of `pd` ops give natively what NumPy gives, with any vector width and number of threads."""

import math
import random

import numpy as np
import pytest

import brogue
from brogue.arrays import dense_from_numpy
from brogue.codegen import Machine
from brogue.dialects import builtin, func, pd
from brogue.frontends.paddle import load
from brogue.targets.cpu import tensors
from brogue.types import F32, I32, I64, FunctionType, RankedTensorType
from pd_reference import evaluate

CHANNELS = [1, 2, 3, 5, 8, 12, 16, 16, 20, 32, 32, 48]
MACHINES = [Machine(8, 16), Machine(16, 32), Machine(4, 32), Machine(4, 16)]
LARGEST = 20_000


class Graph:
    """Each of the `MOVES` adds an op or two, or gives None if it does not fit the tensor."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.pick, self.between = self.random.choice, self.random.randint
        self.block, self.inputs = brogue.Block(), []
        self.values = [self.input([self.between(1, 2), self.pick(CHANNELS), self.between(1, 11), self.between(1, 11)])]
        while len(self.values) < 9:
            x = self.values[-1] if self.random.random() < 0.75 else self.pick(self.values)
            made = self.pick(MOVES)(self, x, list(x.type.shape))
            if made is not None and made.type.num_elements <= LARGEST:
                self.values.append(made)
        self.block.append(func.Return([each for each in self.values if not each.is_used or self.one_in(8)]))
        self.module = builtin.Module()
        type = FunctionType(self.block.argument_types, self.block.terminator.operand_types)
        self.module.body.append(brogue.Block()).append(func.Func("main", type)).body.append(self.block)

    def one_in(self, count):
        return self.between(1, count) == 1

    def add(self, op):
        return self.block.append(op).result

    def input(self, shape, array=None):
        self.inputs.append(self.numbers.standard_normal(shape, np.float32) if array is None else array)
        return self.block.add_argument(RankedTensorType(shape, F32 if array is None else I64))

    def weight(self, shape, spread=1.0, mean=0.0):
        """Now and then it is an input, or a tensor of the graph."""
        if mean == 0 and self.one_in(5):
            known = [each for each in self.values if list(each.type.shape) == list(shape)]
            return self.add(pd.Scale(self.pick(known) if known else self.input(shape), scale=spread))
        array = self.numbers.uniform(-1, 1, shape) * spread + mean
        return self.add(pd.Constant(dense_from_numpy(array.astype(np.float32))))

    def pair(self, most):
        return [self.between(1, most), self.between(1, most)]


def convolution(g, x, shape):
    if len(shape) != 4:
        return None
    groups = g.pick([1, 1, shape[1], g.pick([n for n in range(1, shape[1] + 1) if shape[1] % n == 0])])
    outputs = groups * (g.pick(CHANNELS) if groups < 3 else g.pick([1, 1, 1, 2, 9]))
    window, dilations, pads = g.pair(4), g.pair(g.pick([1, 2])), [g.between(0, 2) for _ in range(4)]
    if any(shape[2 + at] + sum(pads[2 * at :][:2]) <= (window[at] - 1) * dilations[at] for at in (0, 1)):
        return None
    filter = g.weight([outputs, shape[1] // groups, *window], (shape[1] // groups * math.prod(window)) ** -0.5)
    bias, activation = g.weight([outputs]) if g.one_in(2) else None, g.pick([None, "relu", "hard_swish"])
    return g.add(pd.Conv2d(x, filter, bias, g.pair(3), pads, "EXPLICIT", dilations, groups, activation))


def pooling(g, x, shape):
    window, kind = g.pair(3), g.pick(["max", "avg"])
    if len(shape) != 4 or shape[2] < window[0] or shape[3] < window[1]:
        return None
    options = {"adaptive": g.one_in(3), "exclusive": g.one_in(2), "ceil_mode": g.one_in(2)}
    pads, strides = [g.between(0, window[at // 2] // 2) for at in range(4)], [g.between(1, each) for each in window]
    try:
        return g.add(pd.Pool2d(x, kind, window, strides, pads, **options))
    except brogue.Error:  # the last window would be empty
        return None


def product(g, x, shape):
    if len(shape) < 2:
        return None
    if g.one_in(2):
        kept, columns = g.between(1, len(shape) - 1), g.pick([*CHANNELS, 70])
        depth = math.prod(shape[kept:])
        return g.add(pd.Fc(x, g.weight([depth, columns], depth**-0.5), g.weight([columns]), kept))
    flips = g.one_in(2), g.one_in(2)
    depth, outer = shape[-1 - flips[0]], [g.pick([1, size]) for size in shape[g.between(0, len(shape)) : -2]]
    y = g.weight(outer + [depth, g.pick(CHANNELS)][:: 1 - 2 * flips[1]], depth**-0.5)
    return g.add(pd.Matmul(x, y, *flips, alpha=g.pick([1.0, 0.5])))


def function(g, x, shape):
    options = {
        **dict.fromkeys([pd.Relu, pd.Relu6, pd.Sigmoid, pd.Tanh, pd.Swish, pd.HardSwish, pd.Abs, pd.Gelu], ()),
        pd.HardSigmoid: (0.2, 0.4),
        pd.LeakyRelu: (0.1,),
        pd.Scale: (-0.5, 0.25),
        pd.Dropout: (0.25, "downgrade_in_infer"),
    }
    kind = g.pick(list(options))
    return g.add(kind(x, *options[kind]))


def binary(g, x, shape):
    kind = g.pick([pd.ElementwiseAdd, pd.ElementwiseAdd, pd.ElementwiseSub, pd.ElementwiseMul, pd.ElementwiseMax])
    if g.one_in(2):
        return g.add(kind(x, g.pick([each for each in g.values if each.type is x.type])))
    axis = g.between(0, len(shape))
    y = g.weight([g.pick([1, size, size]) for size in shape[axis : g.between(axis, len(shape))]])
    return g.add(kind(*g.pick([(x, y), (y, x)]), axis=axis))


def normalisation(g, x, shape):
    if len(shape) < 2:
        return None
    axis = g.between(0, len(shape) - 1)
    if g.one_in(3):
        return g.add(g.pick([pd.Softmax, pd.LogSoftmax])(x, axis))
    if g.one_in(2):
        return g.add(pd.LayerNorm(x, *[g.weight([math.prod(shape[axis:])]) for _ in range(2)], axis, 0.01))
    return g.add(pd.BatchNorm(x, *[g.weight(shape[1:2]) for _ in range(3)], g.weight(shape[1:2], 0.5, 1), 0.01))


def reduction(g, x, shape):
    axes = g.random.sample(range(len(shape)), min(g.between(1, 2), len(shape)))
    kind = g.pick([pd.ReduceSum, pd.ReduceMean, pd.ReduceMax, pd.ReduceMin])
    return g.add(kind(x, dim=axes, keep_dim=g.one_in(2))) if axes else None


def reshape(g, x, shape):
    left, sizes = math.prod(shape), []
    for _ in range(g.pick([1, 2, 3, 3, 3, 4])):
        sizes.append(g.pick([n for n in range(1, min(left, 32) + 1) if left % n == 0]))
        left //= sizes[-1]
    return g.add(pd.Reshape2(x, shape=[*sizes, left]))


def rearrangement(g, x, shape):
    if not shape:
        return g.add(pd.ExpandV2(x, shape=[2, 16, 3, 3]))
    axis = g.between(0, len(shape) - 1)
    if g.one_in(3):
        return g.add(pd.Transpose2(x, g.random.sample(range(len(shape)), len(shape))))
    if g.one_in(2):
        start = g.between(0, shape[axis] - 1)
        return g.add(pd.Slice(x, axes=[axis], starts=[start], ends=[g.between(start + 1, shape[axis])]))
    others = [each for each in g.values if each.type is x.type]
    return g.add(
        pd.Concat([x, g.pick(others), g.weight([*shape[:axis], 3, *shape[axis + 1 :]])][: g.between(2, 3)], axis)
    )


def embedding(g, x, shape):
    if not 0 < len(shape) < 5:
        return None
    ids = g.input(shape[:-1], g.numbers.integers(0, 5, shape[:-1]))
    rows = g.add(pd.LookupTableV2(g.weight([5, shape[-1]]), ids, g.pick([-1, 2])))
    narrow = g.add(pd.Cast(ids, result_types=[ids.type.clone(element_type=I32)]))
    mask = g.add(pd.NotEqual(narrow, g.add(pd.Constant(dense_from_numpy(np.array(3, np.int32))))))
    factor = g.add(pd.Cast(mask, result_types=[mask.type.clone(element_type=F32)]))
    return g.add(pd.ElementwiseAdd(g.add(pd.ElementwiseMul(rows, factor, axis=0)), x))


MOVES = [convolution] * 5 + [pooling, product, function, binary, rearrangement] * 2
MOVES += [normalisation, reduction, reshape, embedding]


def check(seed):
    graph = Graph(seed)
    model = load(graph.module, fuse=seed % 3 == 0, threads=graph.pick([1, 1, 3]), progress=False)
    model(*(each[::-1] + 0 if each.ndim else each for each in graph.inputs))  # leaves other numbers in the arena
    found = model(*graph.inputs)
    wanted = evaluate(graph.module, *graph.inputs)
    for got, expected in zip(found if isinstance(found, tuple) else [found], wanted, strict=True):
        assert got.shape == expected.shape
        np.testing.assert_allclose(got, expected, atol=1e-4 * max(abs(expected).max(), 1), rtol=0)


@pytest.mark.parametrize("seed", range(24))
def test_native_code_agrees_with_numpy(seed, monkeypatch):
    monkeypatch.setenv("BROGUE_CACHE_DIR", "")
    monkeypatch.setattr(tensors, "this_machine", lambda: MACHINES[seed % len(MACHINES)])
    check(seed)
