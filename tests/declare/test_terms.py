"""Types and attributes that a dialect declares."""

import sys

import pytest

from brogue.declare.parameters import ArrayKind, IntegerKind, ParameterKind, parameter, self_type
from brogue.declare.terms import DialectAttr, DialectType, EnumAttr, TypedDialectAttr, define_term
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import AffineMapAttr
from brogue.ir.constraints import Constraint
from brogue.ir.context import Context
from brogue.ir.dialect import Dialect
from brogue.ir.enums import BitEnum, Enum
from brogue.ir.term import Attribute, Type
from brogue.ir.types import F32, I32, I64, IntegerType
from brogue.support.diagnostics import Error
from brogue.support.source import Source
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_printer import TermPrinter

FLAGS = BitEnum("Flags", {"none": 0, "a": 1, "b": 2, "c": 4, "all": 7}, separator=",", primary_groups=True)
NARROW = Constraint("narrow integer", lambda type: type.width < 64, storage=IntegerType)


class Pointer(DialectType, name="toy.ptr", syntax="`<` $pointee (`,` $space^)? `>`"):
    pointee: Type = parameter(Type)
    space: int = parameter(IntegerKind(8, signed=False), default=0)


class Token(DialectType, name="toy.token"):
    pass


class Packed(DialectType, name="toy.packed"):
    element: IntegerType = parameter(NARROW)
    lanes: int = parameter(int, default=1)

    def verify(self):
        if self.lanes < 1:
            raise Error("lanes must be positive")


class Flags(EnumAttr, name="toy.flags", enum=FLAGS, syntax="`<` $value `>`"):
    pass


class Side(EnumAttr, name="toy.side", enum=Enum("Side", ["left", "far right"])):
    pass


class Options(DialectAttr, name="toy.options", syntax="`<` struct(params) `>`"):
    name: str = parameter(str)
    scale: float = parameter(float, default=0.0)
    fast: bool = parameter(bool, default=False)
    flags: Flags | None = parameter(Flags, default=None)


class Nest(DialectAttr, name="toy.nest", syntax="`<` $side `and` qualified($flags) (`[` $rest^ `]`):(`alone`)? `>`"):
    side: Side = parameter(Side)
    flags: Flags = parameter(Flags)
    rest: tuple[Attribute, ...] = parameter(ArrayKind(Attribute), default=())


class Number(TypedDialectAttr, name="toy.number"):
    value: int = parameter(int)
    type: Type = self_type(IntegerType)


class Span(DialectAttr, name="toy.span", syntax="`<` $start custom<EndPoint>(ref($start), $size) `>`"):
    start: int = parameter(int)
    size: int = parameter(int)

    @staticmethod
    def parse_end_point(p, start):
        p.expect("to")
        return p.parse_integer() - start

    @staticmethod
    def print_end_point(p, span, start, size):
        p.write(f"to {start + size}")


class Keyword(ParameterKind):
    def parse(self, p):
        return p.parse_keyword()

    def print(self, p, value):
        p.write(value)


class Named(DialectType, name="toy.named"):
    label: str = parameter(Keyword())
    inner: Attribute | None = parameter(Attribute, default=None)

    def alias(self):
        return self.label


CONTEXT = Context()
CONTEXT.add(Dialect("toy", [sys.modules[__name__]]))


def parse(text):
    p = TermParser(CONTEXT, Source("input", text), 0, len(text))
    p.advance()
    return p.parse_type() if text.startswith("!") else p.parse_attribute()


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("!toy.ptr<f32>", Pointer(F32)),
        ("!toy.ptr<!toy.token, 3>", Pointer(Token(), space=3)),
        ("!toy.packed<i32>", Packed(I32)),
        ("!toy.packed<i32, 4>", Packed(I32, 4)),
        ("#toy.flags<none>", Flags(())),
        ("#toy.flags<a,c>", Flags({"c", "a"})),
        ("#toy.flags<all>", Flags("a,b,c")),
        ("#toy<side left>", Side("left")),
        ('#toy<side "far right">', Side(1)),
        ('#toy.options<name = "">', Options("")),
        ('#toy.options<name = "x", scale = -0.000000e+00, fast = true, flags = <b>>', Options("x", -0.0, 1, Flags(2))),
        ("#toy.nest< left and #toy.flags<a> alone>", Nest(Side(0), Flags(1))),
        ("#toy.nest< left and #toy.flags<a>[#toy<side left>]>", Nest(Side(0), Flags(1), [Side(0)])),
        ("#toy.number<-5> : i32", Number(-5, I32)),
        ("#toy.span<2 to 9>", Span(2, 7)),
    ],
)
def test_round_trip(text, term):
    assert str(term) == text
    assert parse(text) is term


def test_other_spellings():
    assert parse("!toy.ptr<f32, 0>") is Pointer(F32)
    assert parse('#toy.options<flags = #toy.flags<a>, name = "x">') is Options("x", flags=Flags("a"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!toy.ptr<f32, 256>", "integer value too large"),
        ("!toy.ptr<f32, -1>", "failed to parse Pointer parameter 'space' which is to be a `uint8_t`"),
        ("!toy.ptr<f32,>", "expected integer value"),
        ("!toy.packed<i64>", "input:1:12: error: failed to verify 'element': narrow integer"),
        ("!toy.packed<f32>", "invalid kind of type specified"),
        ("!toy.packed<i8, 0>", "lanes must be positive"),
        ("#toy.flags<a, z>", "input:1:15: error: expected Flags to be one of: none, a, b, c, all"),
        ("#toy.options<fast = true>", "struct is missing required parameter: name"),
        ('#toy.options<name = "", name = "">', "duplicate or unknown struct parameter name: name"),
        ("#toy.options<>", "expected a parameter name in struct"),
        ("#toy.number<1> : f32", "invalid kind of type specified"),
    ],
)
def test_bad_text(text, message):
    with pytest.raises(Error) as caught:
        parse(text)
    assert message in str(caught.value)


def test_match_and_children():
    match Pointer(F32, 2):
        case Pointer(pointee, space):
            assert (pointee, space) == (F32, 2)
        case _:
            pytest.fail("no match")
    assert Pointer(F32, 2).children() == (F32,)
    assert Pointer(F32, 2).with_children((I64,)) is Pointer(I64, 2)
    nest = Nest(Side(0), Flags(1), [Side(1), Flags(2)])
    assert nest.with_children(nest.children()) is nest
    assert Flags("all").value == {"a", "b", "c"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Pointer(), "needs a value for 'pointee'"),
        (lambda: Pointer(F32, 1, 2), "takes 2 parameters, but got 3"),
        (lambda: Pointer(F32, spaec=1), "did you mean 'space'"),
        (lambda: Pointer("f32"), "failed to verify 'pointee'"),
        (lambda: Named([]), "must be immutable"),
        (lambda: DialectType(), "can only be a base class"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(Error, match=message):
        make()


@pytest.mark.parametrize(
    ("syntax", "message"),
    [
        ("$a", "format is missing reference to parameter: b"),
        ("$a $a $b", "duplicate parameter 'a'"),
        ("$a $c", "Bad has no parameter named 'c'"),
        ("$b (`x` $a^)?", "parameters in an optional group must be optional"),
        ("$a (`x`^ $b)?", "optional group anchor must be a parameter or directive"),
        ("struct(params) `,`", "cannot be followed by a comma literal"),
        ("$a custom<LLVMThing>($b)", "needs a static method named 'parse_llvm_thing'"),
        ("$a ref($a) $b", "`ref` is only allowed inside custom directives"),
        ("params attr-dict", "unsupported directive kind"),
    ],
)
def test_a_mistake_in_a_format_is_reported_at_the_class(syntax, message):
    line = sys._getframe().f_lineno + 2

    class Bad(DialectType, name="bad.bad", syntax=syntax):
        a: int = parameter(int)
        b: int = parameter(int, default=0)

    with pytest.raises(Error, match=message) as caught:
        str(Bad(1))
    assert str(caught.value).startswith(f"{__file__}:{line}:")


def test_a_class_can_be_made_from_data():
    members = {"in_": parameter(int, name="in")}
    cls = define_term(DialectAttr, "Made", members, name="toy.made", syntax="`<` struct($in) `>`")
    assert str(cls(4)) == "#toy.made<in = 4>"


def test_aliases_are_sorted_numbered_and_sanitized():
    identity = AffineMapAttr(AffineMap.identity(1))
    printer = TermPrinter(PrintOptions())
    printer.types([Named("v1", identity), Pointer(Named("v1")), Named("a.b")])
    assert printer.finish(True).splitlines() == [
        "!a2Eb = !toy.named<a.b>",
        "!v1 = !toy.named<v1>",
        "#map = affine_map<(d0) -> (d0)>",
        "!v1_1 = !toy.named<v1, #map>",
        "!v1_1, !toy.ptr<!v1>, !a2Eb",
    ]
