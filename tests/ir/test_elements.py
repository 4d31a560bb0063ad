import random

import numpy as np
import pytest

import brogue.text.printing.term_printer  # noqa: F401 (it makes terms printable)
from brogue.ir.arrays import dense_from_numpy, resource_from_numpy, to_numpy
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from brogue.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    SparseElementsAttr,
    bool_array,
    dense_array_from_buffer,
    dense_from_bits,
    dense_from_buffer,
    dense_splat,
    i32_array,
)
from brogue.ir.resources import Resource
from brogue.ir.types import (
    BF16,
    F32,
    I1,
    I8,
    I32,
    I64,
    INDEX,
    ComplexType,
    FloatType,
    IntegerType,
    OpaqueType,
    RankedTensorType,
    bit_width,
)
from brogue.support.diagnostics import Error

SCALARS = [I1, I8, I64, INDEX, F32, BF16, FloatType("tf32"), IntegerType(3), IntegerType(17, "unsigned")]


def tensor(element_type, *shape):
    return RankedTensorType(shape, element_type)


@pytest.mark.parametrize("scalar", [*SCALARS, FloatType("f128"), IntegerType(100)], ids=str)
@pytest.mark.parametrize("count", [0, 1, 2, 8, 19])
def test_bits_elements_and_buffers_give_the_same_attribute(scalar, count):
    generator = random.Random(count)
    bits = [generator.getrandbits(bit_width(scalar)) for _ in range(count)]
    type = tensor(scalar, count)
    attr = dense_from_bits(type, bits)
    assert attr.bit_patterns() == bits
    assert attr.is_splat == (len(set(bits)) == 1)
    assert DenseElementsAttr(type, [attr.element(index) for index in range(count)]) is attr
    assert dense_from_buffer(type, bytearray(attr.data)) is attr


def test_layout_is_that_of_mlir():
    assert DenseElementsAttr(tensor(I1, 3), [True, False, True]).data == b"\x05"
    assert DenseElementsAttr(tensor(I1, 9), [1] * 9).data == b"\xff"
    assert DenseElementsAttr(tensor(IntegerType(17), 2), [1, -1]).data == bytes.fromhex("010000ffff01")
    assert DenseElementsAttr(tensor(ComplexType(I8), 2), [(1, -1), (2, 3)]).data == b"\x01\xff\x02\x03"


def test_a_huge_splat_stores_one_element():
    attr = dense_splat(tensor(F32, 10**9, 10**9), FloatAttr(1.5, F32))
    assert len(attr.data) == 4
    assert attr.splat_value is attr.element(10**17) is FloatAttr(1.5, F32)
    assert attr.reshape(tensor(F32, 2)).values() == [1.5, 1.5]
    with pytest.raises(Error, match="too many elements"):
        attr.values()


def test_complex_elements():
    attr = DenseElementsAttr(tensor(ComplexType(F32), 2), [1 + 2j, 3])
    assert attr.values() == [1 + 2j, 3 + 0j]
    assert attr.element(0) is ArrayAttr([FloatAttr(1.0, F32), FloatAttr(2.0, F32)])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: DenseElementsAttr(tensor(I32, 3), [1, 2]), "expected 1 or 3 elements"),
        (lambda: DenseElementsAttr(tensor(I32, 1), [1.5]), "expected a value of type 'i32'"),
        (lambda: DenseElementsAttr(I32, [1]), "must be a shaped type"),
        (lambda: dense_splat(tensor(I32, 2), IntegerAttr(1, I64)), "expected a value of type 'i32'"),
        (lambda: dense_from_buffer(tensor(I32, 2), b"abc"), "a buffer of 3 bytes is invalid"),
        (lambda: DenseElementsAttr(tensor(I32, 2), [1, 2]).reshape(tensor(I32, 3)), "another number of elements"),
        (lambda: dense_splat(tensor(I32, 2), 1).element(2), "out of range"),
        (lambda: DenseResourceElementsAttr(tensor(I8, 2), Resource("a")).values(), "has no data"),
        (lambda: DenseResourceElementsAttr(tensor(I8, 2), Resource("a", b"x")).values(), "has 1 bytes"),
        (lambda: dense_array_from_buffer(I32, 2, b"abcd"), "does not match: 4 bytes"),
        (lambda: dense_from_numpy(np.array([300]), tensor(I8, 1)), "300 is out of range"),
        (lambda: dense_from_numpy(np.array([1.5]), tensor(I8, 1)), "cannot be converted"),
        (lambda: dense_from_numpy(np.zeros(2), tensor(F32, 3)), "does not have the type"),
    ],
)
def test_misuse_is_reported(build, message):
    with pytest.raises(Error, match=message):
        build()


def test_sparse_and_string_elements():
    indices = DenseElementsAttr(tensor(I64, 2, 2), [1, 0, 0, 1])
    sparse = SparseElementsAttr(tensor(I32, 2, 2), indices, DenseElementsAttr(tensor(I32, 2), [5, 7]))
    assert sparse.values() == to_numpy(sparse).ravel().tolist() == [0, 7, 5, 0]
    assert [sparse.element(index).value for index in range(4)] == [0, 7, 5, 0]
    text = OpaqueType("my", "text")
    strings = DenseStringElementsAttr(tensor(text, 2), ["a", "a"])
    assert strings.splat_value is StringAttr("a", text)
    assert SparseElementsAttr(tensor(text, 2, 2), indices, strings).values() == ["", "a", "a", ""]


def test_dense_arrays():
    assert i32_array([1, 2**32 - 1]) is i32_array((1, -1)) is dense_array_from_buffer(I32, 2, i32_array([1, -1]).data)
    assert bool_array([True, False]).data == b"\1\0"
    assert DenseArrayAttr(F32, [0.0]) is not DenseArrayAttr(F32, [-0.0])
    assert DenseArrayAttr(F32, [1]).values == (1.0,)
    assert DenseArrayAttr(F32, [0x7F800001], bits=True).bit_patterns() == [0x7F800001]


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i8", "f2", "f4", ">f8", "c8"])
@pytest.mark.parametrize("shape", [(), (0, 2), (3, 5)])
def test_numpy_round_trip(dtype, shape):
    array = np.random.default_rng(0).integers(0, 3, shape).astype(dtype).T
    for attr in dense_from_numpy(array), resource_from_numpy("blob", array):
        assert attr.values() == array.ravel().tolist()
        np.testing.assert_array_equal(to_numpy(attr), array)


@pytest.mark.parametrize("scalar", SCALARS, ids=str)
def test_numpy_round_trip_of_any_scalar(scalar):
    attr = DenseElementsAttr(tensor(scalar, 2, 2), [1, -2, 3, 0])
    assert to_numpy(attr).ravel().tolist() == attr.values()
    assert dense_from_numpy(to_numpy(attr), attr.type) is attr


def test_numpy_shares_memory_but_cannot_change_an_attribute():
    array = np.arange(12, dtype="f4").reshape(3, 4)
    assert np.shares_memory(to_numpy(resource_from_numpy("blob", array)), array)
    dense = dense_from_numpy(array)
    view = to_numpy(dense)
    assert np.shares_memory(view, np.frombuffer(dense.data, "u1"))
    assert not view.flags.writeable
    assert np.shares_memory(to_numpy(dense_from_numpy(view.reshape(2, 6))), view)
    array[0, 0] = 9
    assert dense.values()[0] == 0
