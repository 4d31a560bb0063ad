"""The ops that are not structured compute, once decomposed, what NumPy does."""

import numpy as np
import pytest

import brogue
from brogue.dialects import func, linalg, tensor
from brogue.types import DYNAMIC, F64, MemRefType, RankedTensorType


def numbers(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape)


def run(body, *arrays, kind=RankedTensorType, is_dynamic=False):
    with brogue.building() as module:
        types = [kind([DYNAMIC] * each.ndim if is_dynamic else each.shape, F64) for each in arrays]
        func.define(*types, name="f")(body)
    return brogue.jit(module).f(*arrays)


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_softmax(is_dynamic):
    given = numbers(3, 4) + 1000  # whose exponentials overflow
    expected = np.exp(given - 1000) / np.exp(given - 1000).sum(0)
    assert np.allclose(run(lambda a: linalg.Softmax(a, a, 0), given, is_dynamic=is_dynamic), expected)
    run(lambda a: list(linalg.Softmax(a, a, 0).results), given, kind=MemRefType, is_dynamic=is_dynamic)
    assert np.allclose(given, expected)


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_pack_and_unpack(is_dynamic):
    def body(a):
        room = tensor.Empty.build([(linalg.size_of(a, 1) + 2) // 3, (linalg.size_of(a, 0) + 1) // 2, 3, 2], F64)
        packed = linalg.Pack.build(a, room, [1, 0], [3, 2], [1, 0], padding_value=7)
        return [packed, linalg.UnPack.build(packed, a, [1, 0], [3, 2], [1, 0])]

    given = numbers(5, 7)
    packed, unpacked = run(body, given, is_dynamic=is_dynamic)
    expected = np.pad(given, [(0, 1), (0, 2)], constant_values=7).reshape(3, 2, 3, 3).transpose(2, 0, 3, 1)
    assert np.array_equal(packed, expected) and np.array_equal(unpacked, given)


@pytest.mark.parametrize(("m", "r", "width"), [(2, 3, 3), (4, 3, 3), (2, 5, 5), (4, 3, 1)])
def test_winograd_convolves(m, r, width):
    fmr, tile, across = f"F_{m}_{r}", [m + r - 1, m + r - 1 if width > 1 else 1], m if width > 1 else 1

    def body(image, filter, out):
        filters = linalg.WinogradFilterTransform(filter, tensor.Empty.build([*tile, 2, 3], F64), fmr)
        tiles = linalg.WinogradInputTransform(image, tensor.Empty.build([*tile, 2, 1, 1, 2], F64), fmr)
        zeros = linalg.Fill.build(0, tensor.Empty.build([*tile, 2, 1, 1, 3], F64))
        indexing = "T[y, x, i, j, n, c], F[y, x, c, f] -> O[y, x, i, j, n, f]"
        product = linalg.Generic.build([tiles, filters], [zeros], indexing)
        with product as (a, b, sum):
            linalg.Yield([sum + a * b])
        return linalg.WinogradOutputTransform(product, out, fmr)

    image, filter = numbers(1, 2 * m + r - 1, across + width - 1, 2), numbers(3, r, width, 2)
    out = numbers(1, 2 * m, across, 3)
    windows = np.lib.stride_tricks.sliding_window_view(image, (r, width), (1, 2))
    assert np.allclose(run(body, image, filter, out), out + np.einsum("nyxcij,fijc->nyxf", windows, filter))
