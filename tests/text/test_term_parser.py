"""Reading builtin types, attributes and locations. The messages and columns are those of mlir-opt 22."""

import pytest

from brogue.ir.context import Context
from brogue.ir.types import DYNAMIC, F16, F32, I8, I32
from brogue.support.diagnostics import Error
from brogue.support.limits import RoomToRecurse, nesting_message
from brogue.support.source import Source
from brogue.text.lexer import END
from brogue.text.parsing.term_parser import TermParser


def parser_of(text):
    parser = TermParser(Context(allow_unregistered=True), Source("input", text), 0, len(text))
    parser.advance()
    return parser


def read(text):
    parser = parser_of(text)
    while parser.text[parser.end : parser.end + 2] == " =":
        parser.parse_alias_definition()
    attribute = parser.parse_attribute()
    assert parser.kind == END
    return attribute


CANONICAL = [
    "[si7, ui0, index, none, f8E4M3FN, complex<f80>, tuple<>, tuple<i1, tuple<f32>>]",
    "(i32, () -> ()) -> (() -> i1)",
    '[tensor<0x0xf32>, tensor<?x2xvector<2x[4]xbf16>, "encoded">, tensor<*x!a.b>, vector<f32>]',
    "[memref<2x?xf32, strided<[?, -1], offset: ?>, 3>, memref<*xi8, {a}>, memref<f32, strided<[]>>]",
    "memref<2xf32, affine_map<(d0)[s0] -> (d0 + s0)>>",
    '[true, -128 : i8, 255 : ui8, 1 : index, 2.500000e+00 : f16, "a\\0A" : i32, unit]',
    '{a, "b c" = @x::@"y z", i32 = {}}',
    '[#a.b<(x) -> ">">, #a<1 + [2]> : i32, !a.b<c>]',
    'loc(callsite("f"("a":1:2 to :5) at fused<1 : i32>["b":1:2 to 3:4, "g"]))',
]

SIMPLIFIED = [
    ("255 : i8", "-1 : i8"),
    ("-1 : i1", "true"),
    ("0x3C00 : f16", "1.000000e+00 : f16"),
    ("memref<2 x f32, affine_map<(i) -> (i)>, 0>", "memref<2xf32>"),
    ("strided<[1], offset: 0>", "strided<[1]>"),
    ('loc(fused[unknown, "a":1])', 'loc("a":1:0)'),
    ("!t = i32 #a = [!t] #b = #a {x = #b}", "{x = [i32]}"),
    ("[#a.b<c>, #a.b<c> : i32, #a.b<c>]", "[#a.b<c>, #a.b<c> : i32, #a.b<c>]"),
    ("[tuple<tuple<>>, tuple<tuple<>, i1>, tuple<tuple<>>]", "[tuple<tuple<>>, tuple<tuple<>, i1>, tuple<tuple<>>]"),
]

FAULTS = [
    ("128 : si8", 1, "integer constant out of range for attribute"),
    ("-129 : i8", 2, "integer constant out of range for attribute"),
    ("-0", 2, "integer constant out of range for attribute"),
    ("-1 : ui8", 2, "negative integer literal not valid for unsigned integer type"),
    ("1 : f32", 1, "unexpected decimal integer literal for a floating point value"),
    ("0x10000 : f16", 1, "hexadecimal float constant out of range for type"),
    ("[1.0 : i32]", 11, "floating point value not valid for specified type"),
    ("[1 2]", 3, "expected ',' or ']'"),
    ("{a, a}", 5, "duplicate key 'a' in dictionary attribute"),
    ("@a::b", 5, "expected nested symbol reference identifier"),
    ("i16777216", 1, "integer bitwidth is limited to 16777215 bits"),
    ("vector<0xf32>", 1, "vector types must have positive constant sizes but got 0"),
    ("vector<[2xf32>", 10, "missing ']' closing scalable dimension"),
    ("tensor<2f32>", 9, "expected 'x' in dimension list"),
    ("tensor<9223372036854775808xf32>", 8, "invalid dimension"),
    ("tensor<2xnone>", 10, "invalid tensor element type"),
    ("memref<2xf32, 1, 2>", 19, "multiple memory spaces specified in memref type"),
    ("memref<2xf32, 1, strided<[1]>>", 30, "expected memory space to be last in memref type"),
    ("memref<2xf32, strided<[]>>", 1, "expected the number of strides to match the rank"),
    ("affine_map<(d0) : (d0 == 0)>", 12, "expected AffineMap, but got IntegerSet"),
    ("[#missing]", 10, "undefined symbol alias id 'missing'"),
    ("#a.b<(>", 5, "unbalanced '(' character in pretty dialect name"),
    ("#a = 1 #a = 2", 8, "redefinition of attribute alias id 'a'"),
    ("[distinct[0]<1>, distinct[0]<>]", 18, "referenced attribute does not match previous definition: 1 : i64"),
    ('loc("a":1:2 to 3)', 17, "expected either integer or `:` post `to` in FileLineColRange"),
    ("loc(callsite(unknown unknown))", 21, "expected 'at' in callsite location"),
]


@pytest.mark.parametrize(("text", "printed"), [(text, text) for text in CANONICAL] + SIMPLIFIED)
def test_printing_what_was_read(text, printed):
    assert str(read(text)) == printed


@pytest.mark.parametrize(("text", "column", "message"), FAULTS)
def test_faults(text, column, message):
    with pytest.raises(Error) as caught:
        read(text)
    assert (caught.value.diagnostics[0].position.column, caught.value.message) == (column, message)


@pytest.mark.parametrize("text", CANONICAL)
def test_every_truncation_is_a_located_error(text):
    for length in range(len(text) - 1):
        with pytest.raises(Error) as caught:
            parser_of("[" + text[:length]).parse_attribute()
        assert caught.value.diagnostics[0].position is not None


@pytest.mark.parametrize("opener", ["[", "{a=", "tuple<", "(", "loc(fused<", "distinct[0]<", "tensor<f32,"])
def test_nesting_is_bounded(opener):
    with RoomToRecurse(), pytest.raises(Error) as caught:
        read(opener * 5000)
    assert caught.value.message == nesting_message()
    assert len(caught.value.diagnostics) <= 2


def test_distinct_numbers_name_one_attribute_each():
    first, second, third = read("[distinct[1]<>, distinct[2]<>, distinct[1]<>]")
    assert first is third
    assert first is not second


def test_a_given_type_leaves_the_colon():
    for text in ("1 : f32", '"a" : f32', "@a : f32"):
        parser = parser_of(text)
        parser.parse_attribute(I8)
        assert parser.parse_colon_type() is F32


def test_pieces_for_custom_syntax():
    parser = parser_of("4x?x0 -0.5 -> (i32, f32) attributes {a}")
    assert parser.parse_dimensions(trailing_x=False) == [4, DYNAMIC, 0]
    assert parser.parse_float(F16).bits == 0xB800
    assert parser.accept_arrow_types() == [I32, F32]
    assert (parser.accept_type(), parser.accept_attribute(), parser.accept_attribute_dict()) == (None, None, {})
    assert list(parser.accept_attribute_dict_with_keyword()) == ["a"]
