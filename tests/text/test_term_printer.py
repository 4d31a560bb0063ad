"""Printing terms: styles, aliases, recursion and depth."""

import pytest

from brogue.ir.affine import AffineMap
from brogue.ir.attributes import UNIT, AffineMapAttr, ArrayAttr, DistinctAttr, FloatAttr, IntegerAttr, OpaqueAttr
from brogue.ir.elements import DenseArrayAttr, DenseElementsAttr, DenseResourceElementsAttr
from brogue.ir.locations import FileLoc, NameLoc
from brogue.ir.resources import Resource
from brogue.ir.term import Type
from brogue.ir.types import I8, I32, RankedTensorType, TupleType
from brogue.support.diagnostics import Error
from brogue.support.limits import RoomToRecurse
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_printer import TermPrinter
from brogue.text.quoting import quote

MAPS = [AffineMapAttr(AffineMap.identity(rank)) for rank in range(2)]
PAIR = RankedTensorType([2], I8)


def printed(method, term, with_aliases=True, **options):
    printer = TermPrinter(PrintOptions(**options))
    getattr(printer, method)(term)
    return printer.finish(with_aliases)


def test_styles():
    assert printed("attribute_without_type", IntegerAttr(3, I32)) == "3"
    assert printed("attribute_without_type", DenseElementsAttr(PAIR, [1, 2])) == "dense<[1, 2]>"
    assert printed("stripped", DenseArrayAttr(I32, [1, 2])) == "[1, 2]"
    assert printed("attribute_dict", {"a b": UNIT, "c": IntegerAttr(1)}) == ' {"a b", c = 1 : i64}'
    numbers = ArrayAttr([IntegerAttr(1), FloatAttr(1.0), FloatAttr(float("inf"))])
    assert str(numbers) == "[1, 1.000000e+00, 0x7FF0000000000000 : f64]"
    assert quote('a"\\\n\udcffé') == r'"a\22\\\0A\FF\C3\A9"'


@pytest.mark.parametrize(("data", "text"), [("a.b<1>", "#d.a.b<1>"), ("a 1", "#d<a 1>"), ("a<1>b", "#d<a<1>b>")])
def test_the_pretty_form_needs_a_simple_body(data, text):
    assert str(OpaqueAttr("d", data)) == text


def test_one_printing_does_not_affect_the_next():
    array = ArrayAttr([DenseElementsAttr(PAIR, [1, 2]), MAPS[0]])
    elided = "#map = affine_map<() -> ()>\n[dense_resource<__elided__> : tensor<2xi8>, #map]"
    assert printed("attribute", array, elide_elements_above=1) == elided
    assert printed("attribute", array, False, hex_above=1) == '[dense<"0x0102"> : tensor<2xi8>, affine_map<() -> ()>]'
    assert str(array) == "[dense<[1, 2]> : tensor<2xi8>, affine_map<() -> ()>]"


def test_aliases_are_numbered_by_visit():
    printer = TermPrinter(PrintOptions())
    printer.recording = False
    printer.attribute(ArrayAttr(MAPS))
    printer.visit(MAPS[1])
    printer.visit(MAPS[0])
    assert printer.finish(True) == "#map = affine_map<(d0) -> (d0)>\n#map1 = affine_map<() -> ()>\n[#map1, #map]"


def test_a_location_is_defined_last_unless_an_attribute_uses_it():
    inner = FileLoc("f", 1, 2)
    printer = TermPrinter(PrintOptions(debug_info=True))
    printer.attribute(inner)
    printer.trailing_location(NameLoc("n", inner))
    printer.newline()
    assert printer.finish(True) == '#loc = loc("f":1:2)\n#loc loc(#loc1)\n#loc1 = loc("n"(#loc))\n'


def test_distinct_attributes_are_numbered_as_written():
    text = printed("attribute", ArrayAttr([DistinctAttr(UNIT), DistinctAttr(IntegerAttr(1))]))
    assert text == "#distinct = distinct[0]<1 : i64>\n[distinct[1]<>, #distinct]"


def test_resources_of_one_name_stay_apart():
    blobs = [DenseResourceElementsAttr(PAIR, Resource("w", data)) for data in (b"\1\2", b"\3\4")]
    text = printed("attribute", ArrayAttr(blobs))
    assert text.startswith("[dense_resource<w> : tensor<2xi8>, dense_resource<w_1> : tensor<2xi8>]")
    assert 'w: "0x010000000102"' in text and 'w_1: "0x010000000304"' in text


class Recursive(Type):
    dialect_name, mnemonic, is_mutable = "d", "rec", True

    def print(self, p):
        p.write("<")
        if self not in p.cyclic:
            p.cyclic.append(self)
            p.type(self.body)
            p.cyclic.pop()
        p.write(">")


def test_a_recursive_type_follows_its_changes():
    recursive = Recursive()
    recursive.body = outer = TupleType([recursive])
    assert printed("type", outer) == "tuple<!d.rec<tuple<!d.rec<>>>>"
    recursive.body = I32
    assert str(outer) == "tuple<!d.rec<i32>>"


@pytest.mark.parametrize("wrap", [lambda inner: ArrayAttr([inner]), DistinctAttr])
@pytest.mark.parametrize("with_aliases", [False, True])
def test_deep_terms_are_an_error(wrap, with_aliases):
    term = UNIT
    for _ in range(5000):
        term = wrap(term)
    with RoomToRecurse(), pytest.raises(Error, match="nesting is deeper"):
        printed("attribute", term, with_aliases)
