"""Each step on each family of named ops gives what the op gives without a schedule."""

import numpy as np
import pytest

import brogue
from brogue import schedule
from brogue.dialects import arith, func, linalg
from brogue.types import F32, F64, I32, RankedTensorType


def with_payload(op, function):
    with op as elements:
        linalg.Yield([function(*elements)])
    return op


def noise(out):
    return linalg.FillRng2D.build(arith.constant(0, F64), arith.constant(9, F64), arith.constant(5, I32), out)


# How to make the op, the shapes of its operands, and sizes for its loops.
CASES = {
    "convolution": (
        lambda *operands: linalg.Conv1DNwcWcf.build(*operands, strides=[2], dilations=[3]),
        [[2, 12, 3], [2, 3, 5], [2, 5, 5]],
        [1, 4, 2, 1, 2],
    ),
    "pooling": (linalg.PoolingNcwMax.build, [[1, 3, 7], [3], [1, 3, 5]], [0, 2, 4, 1]),
    "transpose": (lambda a, out: linalg.Transpose(a, out, [2, 0, 1]), [[3, 4, 5], [5, 3, 4]], [2, 2, 3]),
    "broadcast": (lambda a, out: linalg.Broadcast(a, out, [0]), [[5], [3, 5]], [2, 4]),
    "map": (lambda a, out: with_payload(linalg.Map([a], out), lambda x, _: x * x), [[3, 5], [3, 5]], [2, 4]),
    "reduce": (lambda a, out: with_payload(linalg.Reduce([a], [out], [0]), arith.MinNumF), [[3, 5], [5]], [2, 4]),
    "dot": (linalg.Dot.build, [[7], [7], []], [4]),
    "noise": (noise, [[3, 5]], [2, 4]),
}


@pytest.mark.parametrize("name", CASES)
def test_steps_keep_the_result(name):
    make, shapes, sizes = CASES[name]
    steps = ["nothing", "tile", "vectorize"] + ["pad", "pack"] * (name not in ("convolution", "pooling"))
    with brogue.building() as module:
        functions = [func.define(*[RankedTensorType(each, F32) for each in shapes], name=step)(make) for step in steps]
    for step, function in zip(steps[1:], functions[1:], strict=True):
        getattr(schedule, step)(next(function.walk(linalg.Structured)), sizes)
    brogue.verify(module)
    code, numbers = brogue.jit(module), np.random.default_rng(0)
    arrays = [np.array(numbers.integers(-9, 9, shape), np.float32) for shape in shapes]
    expected, *results = [getattr(code, step)(*arrays) for step in steps]
    assert all(np.array_equal(result, expected) for result in results)
