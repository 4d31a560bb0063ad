"""The sorts, scans and scatters that the front ends share, against NumPy."""

import numpy as np
import pytest

import brogue
from brogue.conversions import tensor_loops
from brogue.dialects import arith, func, tensor
from brogue.ir.arrays import element_type_of
from brogue.passes import run_passes
from brogue.types import I32, INDEX, RankedTensorType

RANDOM = np.random.default_rng(0)


def run(build, *arrays):
    """Also checks that no loop copies or allocates."""
    with brogue.building() as module:
        types = [RankedTensorType(each.shape, element_type_of(each.dtype)) for each in arrays]
        func.define(*types, name="main")(build)
    result = brogue.jit(module, opt_level=0).main(*arrays)
    run_passes(module, "one-shot-bufferize{bufferize-function-boundaries}")
    made = [op for op in module.walk() if op.name in ("memref.alloc", "memref.copy")]
    assert all(op.parent_op.name == "func.func" for op in made)
    return result


def test_merge_sort_is_stable():
    keys, values = RANDOM.integers(0, 5, (2, 37, 3)), RANDOM.random((2, 37, 3))
    got = run(lambda *both: tensor_loops.sort(both, 1, lambda a, b: arith.CmpI("slt", a[0], b[0]).result), keys, values)
    assert np.array_equal(got[1], np.take_along_axis(values, np.argsort(keys, 1, kind="stable"), 1))


@pytest.mark.parametrize(("size", "count"), [(9, None), (300, 5), (300, None)])
def test_argsort_is_stable(size, count):
    numbers = RANDOM.choice(RANDOM.standard_normal(size // 2), (2, size)).astype("f4")

    def build(numbers):
        order = tensor_loops.argsort(tensor_loops.elementwise([numbers], I32, tensor_loops.ordered_bits), 1, count)
        return order, tensor_loops.take_along(numbers, order, 1)

    order, least = run(build, numbers)
    assert np.array_equal(order, np.argsort(numbers, kind="stable")[:, :count])
    assert np.array_equal(least, np.sort(numbers)[:, :count])


def test_scans():
    numbers = RANDOM.integers(0, 9, (2, 5, 3))

    def build(numbers):
        def add(total, element):
            return [total[0] + element[0]]

        return tensor_loops.scan([numbers], 1, add) + tensor_loops.scan([numbers], 2, add, reverse=True)

    forward, backward = run(build, numbers)
    assert np.array_equal(forward, numbers.cumsum(1))
    assert np.array_equal(backward, numbers[..., ::-1].cumsum(2)[..., ::-1])


def test_scatter_adds_rows_and_drops_those_out_of_bounds():
    def build(table, rows, updates):
        def start_of(which):
            return [arith.IndexCast.build(tensor.Extract(rows, which), INDEX).result, 0]

        return tensor_loops.scatter([table], [updates], {1: 1}, start_of, lambda old, new: [old[0] + new[0]])

    got = run(build, np.zeros((3, 2)), np.array([2, -1, 2, 3, 0]), np.arange(10.0).reshape(5, 2))
    assert got.tolist() == [[8, 9], [0, 0], [4, 6]]
