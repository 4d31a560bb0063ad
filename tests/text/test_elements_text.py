"""The text of elements, dense arrays and resources. The messages and columns are those of mlir-opt 22."""

import random

import pytest

import brogue.text.printing.term_printer  # noqa: F401 (it makes terms printable)
from brogue.ir.context import Context
from brogue.ir.elements import DenseArrayAttr, dense_from_bits, i32_array
from brogue.ir.types import F32, I1, I32, ComplexType, FloatType, IntegerType, RankedTensorType, bit_width
from brogue.support.diagnostics import Error
from brogue.support.limits import MAX_NESTING, RoomToRecurse, nesting_message
from brogue.support.source import Source
from brogue.text.parsing.elements_parser import parse_stripped_array
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.elements_printer import dense_body, file_metadata


def at_start_of(text):
    p = TermParser(Context(allow_unregistered=True), Source("elements", text), 0, len(text))
    p.advance()
    return p


@pytest.mark.parametrize(
    "text",
    [
        "dense<> : tensor<2x0xi32>",
        "dense<1> : tensor<1000000000x1000000000xi8>",
        "dense<[[1, -2], [3, -4]]> : vector<2x2xi3>",
        "dense<[255, 0]> : memref<2xui8>",
        "dense<[0x7FC00001, -0.000000e+00]> : tensor<2xf32>",
        "dense<[(true,true), (false,true)]> : tensor<2xcomplex<i1>>",
        'dense<["a", "\\22"]> : tensor<2x!my.text>',
        f"dense<{'9' * 5000}> : tensor<i20000>",
        "sparse<[[0, 1], [1, 0]], [1, 2]> : tensor<2x2xi8>",
        "sparse<> : tensor<2xf32>",
        'dense_resource<"a b"> : tensor<?xi32>',
        "array<i64>",
        "array<i1: true, false>",
        "array<bf16: 0x7FC1, -1.500000e+00>",
    ],
    ids=lambda text: text[:40],
)
def test_canonical_text_is_kept(text):
    assert str(at_start_of(text).parse_attribute()) == text


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("dense<[255, -1]> : tensor<2xi8>", "dense<-1> : tensor<2xi8>"),
        ('dense<"0x05"> : tensor<3xi1>', "dense<[true, false, true]> : tensor<3xi1>"),
        ('dense<"0xFF"> : tensor<30xi1>', "dense<true> : tensor<30xi1>"),
        ('dense<["a", "a"]> : tensor<2x!my.text>', 'dense<"a"> : tensor<2x!my.text>'),
        ('sparse<[1, 1], "0x0102"> : tensor<2xi8>', "sparse<1, [1, 2]> : tensor<2xi8>"),
        ("array<ui8: -1>", "array<ui8: 255>"),
    ],
)
def test_text_is_made_canonical(text, canonical):
    assert str(at_start_of(text).parse_attribute()) == canonical


@pytest.mark.parametrize("scalar", [I1, IntegerType(17), IntegerType(65, "signed"), F32, FloatType("f6E2M3FN")])
@pytest.mark.parametrize("hex_above", [-1, 0])
def test_random_elements_round_trip(scalar, hex_above):
    generator = random.Random(1)
    for parts, element in enumerate([scalar, ComplexType(scalar)] * 5):
        type = RankedTensorType([generator.randrange(4) for _ in range(generator.randrange(4))], element)
        count = type.num_elements * (parts % 2 + 1)
        attr = dense_from_bits(type, [generator.getrandbits(bit_width(scalar)) for _ in range(count)])
        assert at_start_of(f"dense<{dense_body(attr, hex_above)}>").parse_attribute(type) is attr


def test_more_than_100_elements_are_written_in_hex():
    attrs = [dense_from_bits(RankedTensorType([size], I32), range(size)) for size in (100, 101)]
    assert [dense_body(attr)[:11] for attr in attrs] == ["[0, 1, 2, 3", '"0x00000000']


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("dense<> : tensor<2xi32>", 1, "parsed zero elements, but type ('tensor<2xi32>') expected at least 1"),
        ("dense<[1,2,3]> : tensor<2xi32>", 1, "inferred shape of elements literal ([3]) does not match type ([2])"),
        ("dense<[[1],[2,3]]>", 17, "tensor literal is invalid; ranks are not consistent between elements"),
        ("dense<-129> : tensor<2xi8>", 8, "integer constant out of range for type"),
        ("dense<255> : tensor<2xsi8>", 7, "integer constant out of range for type"),
        ("dense<1.0> : tensor<2xi32>", 7, "expected integer elements, but parsed floating-point"),
        ("dense<1> : tensor<2xf32>", 7, "unexpected decimal integer literal for a floating point value"),
        ("dense<1> : tensor<2xcomplex<i32>>", 1, "parsed 1 elements, but type ('complex<i32>') expected 2 elements"),
        ("dense<1> : tensor<2x!a.b>", 1, "expected string token, got 1"),
        ("dense<1> : tensor<?xi32>", 1, "elements literal type must have static shape"),
        ('dense<"0x01 02"> : tensor<2xi8>', 7, "expected string containing hex digits starting with `0x`"),
        ('dense<"0x0102"> : tensor<3xi8>', 1, "elements hex data size is invalid for provided type: 'tensor<3xi8>'"),
        ("sparse<[[0,1]],[[1]]> : tensor<2x2xi32>", 1, "expected 1-d tensor for sparse element values"),
        (
            "sparse<[[0,2]],[1]> : tensor<2x2xi32>",
            1,
            "sparse index #0 is not contained within the value shape, with index=[0, 2], and type='tensor<2x2xi32>'",
        ),
        ("dense_resource<a> : i32", 19, "`dense_resource` expected a shaped type"),
        ("array<i8: 256>", 14, "integer constant out of range"),
        ("array<i3: 1>", 7, "element type bitwidth must be a multiple of 8"),
        ("array<i1: 1>", 12, "expected 'true' or 'false' values for i1 type"),
        ("{-# dialect_resources: { foo: {} } #-}", 26, "dialect 'foo' is unknown"),
        ("{-# a: {} #-}", 5, "unknown key 'a' in file metadata dictionary"),
        ("{-# external_resources: { foo: { a: 1 } } #-}", 37, "expected string value for key 'a'"),
        (
            '{-# dialect_resources: { builtin: { a: "0x01" } } #-}',
            40,
            "expected hex string blob for key 'a' to encode alignment in first 4 bytes",
        ),
    ],
)
def test_errors(text, column, message):
    p = at_start_of(text)
    with pytest.raises(Error) as raised:
        p.parse_file_metadata() if p.spelling == "{-#" else p.parse_attribute()
    assert (raised.value.diagnostics[0].position.column, raised.value.message) == (column, message)


def test_surplus_numbers_are_not_dropped():
    with pytest.raises(Error, match="parsed 4 elements"):
        at_start_of("dense<[(1,2),(3,4)]> : tensor<2xi32>").parse_attribute()


@pytest.mark.parametrize("bracket", "[(")
def test_nesting_is_limited(bracket):
    with RoomToRecurse(), pytest.raises(Error, match=nesting_message()):
        at_start_of("dense<" + bracket * (MAX_NESTING + 1)).parse_attribute()


def test_stripped_arrays():
    assert parse_stripped_array(at_start_of("[1, -2]"), I32) is i32_array([1, -2])
    assert parse_stripped_array(at_start_of("[0.5, 0x7F800000]"), F32) is DenseArrayAttr(F32, [0.5, float("inf")])
    with pytest.raises(Error, match="integer value too large"):
        parse_stripped_array(at_start_of("[2147483648]"), I32)


METADATA = """
{-#
  dialect_resources: {
    builtin: {
      "a b": "0x0400000001AB"
    }
  },
  external_resources: {
    tool: {
      flag: true,
      text: "x\\0A",
      blob: "0x01000000FF"
    }
  }
#-}
"""


def test_resources_are_filled_after_their_use_and_written_back():
    p = at_start_of('dense_resource<"a b"> : tensor<2xui8>' + METADATA)
    attr = p.parse_attribute()
    assert file_metadata([attr.resource]) == ""
    p.parse_file_metadata()
    assert attr.values() == [1, 0xAB]
    assert file_metadata([attr.resource], p.resources.external_resources) == METADATA
    assert "a b" not in file_metadata([attr.resource], elide_above=15)


def test_booleans_may_have_a_byte_each():
    attribute = at_start_of('dense<"0x010001"> : tensor<3xi1>').parse_attribute()
    assert attribute is dense_from_bits(RankedTensorType([3], I1), [1, 0, 1])
