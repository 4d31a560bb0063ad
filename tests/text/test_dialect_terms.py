"""How the parser hands `!dialect.x` and `#dialect.x` to the classes that read them."""

from types import SimpleNamespace

import pytest

from brogue.ir.context import Context
from brogue.ir.dialect import Dialect
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I8
from brogue.support.diagnostics import Error
from brogue.support.source import Source
from brogue.text.parsing.term_parser import TermParser


class Box(Type):
    dialect_name, mnemonic = "d", "box"
    SPEC = SimpleNamespace()

    @classmethod
    def parse(cls, p):
        box = cls()
        box.size = p.accept_list(p.parse_integer, "<")
        if box.size == [0]:
            raise Error("empty box")
        return box


class Tag(Attribute):
    dialect_name, mnemonic = "d", "tag"
    SPEC = SimpleNamespace()

    @classmethod
    def parse(cls, p):
        tag = cls()
        tag.type = p.attribute_type
        tag.words = p.parse_list(p.parse_keyword, "<")
        return tag


def parser_of(text):
    context = Context()
    context.add(Dialect("d", [Box, Tag]))
    context.add(Dialect("bare"))
    context.add(Dialect("free", parse_type=lambda p: p.parse_type()))
    parser = TermParser(context, Source("input", text), 0, len(text))
    parser.custom_op = "d.op"
    parser.advance()
    return parser


def test_both_spellings_reach_the_class():
    types = parser_of("!d.box<1>, !d<box<2>>, !d.box, !d.box<1>, !d.box, !d.box<3>").parse_type_list()
    assert [box.size for box in types] == [[1], [2], None, [1], None, [3]]


def test_a_dialect_may_read_what_has_no_mnemonic():
    assert parser_of("!free<i8>").parse_type() is I8


def test_attributes_see_their_type():
    tags = parser_of("[#d.tag<a>, #d.tag<a> : i8, #d.tag<a>]").parse_attribute()
    assert [tag.type for tag in tags] == [None, I8, None]


def test_the_prefix_may_be_stripped():
    parser = parser_of("<a> #d.tag<b> <4> !d.box<5>")
    assert [parser.parse_stripped(Tag).words for _ in range(2)] == [["a"], ["b"]]
    assert [parser.parse_stripped(Box).size for _ in range(2)] == [[4], [5]]
    with pytest.raises(Error, match="invalid kind of type specified: expected d.box, but found 'i8'"):
        parser_of("!free<i8>").parse_stripped(Box)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("!d.box<0>", 7, "empty box"),
        ("#d.tag<1>", 8, "expected valid keyword"),
        ("!d.crate", 4, "unknown  type `crate` in dialect `d`"),
        ("#d<label>", 4, "unknown attribute `label` in dialect `d`"),
        ("!bare.x", 7, "dialect 'bare' provides no type parsing hook"),
        ("!other.x", 8, '`!"other"<"x">` type created with unregistered dialect.'),
    ],
)
def test_faults(text, column, message):
    with pytest.raises(Error) as caught:
        parser_of(text).parse_attribute()
    assert caught.value.message.startswith(message)
    assert caught.value.diagnostics[0].position.column == column
