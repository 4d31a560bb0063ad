"""The interpreter of C++ predicates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brogue
from brogue.cpp.errors import Unknown
from brogue.ir.term import Type
from brogue.ods.library import Library
from brogue.ods.scope import DefinitionScope, Predicate

SCOPE = DefinitionScope(Library(brogue.Context()).environment(), "ns")


def term(text):
    attribute = brogue.parse(f"module attributes {{x.y = {text}}} {{}}").attributes["x.y"]
    return attribute.value if type(attribute).__name__ == "TypeAttr" else attribute


def verdict(text, subject="i32"):
    try:
        return Predicate(text, SCOPE, "Type" if isinstance(term(subject), Type) else "Attribute").holds(term(subject))
    except Unknown:
        return None


@pytest.mark.parametrize(
    ("text", "subject", "expected"),
    [
        ("$_self.isSignlessInteger(32)", "i32", True),
        ("$_self.isSignlessInteger(32)", "si32", False),
        ("::llvm::isa<::mlir::FloatType, IndexType>($_self)", "index", True),
        ("$_self.isa<mlir::VectorType>() && $_self.cast<ShapedType>().getRank() == 2", "vector<2x3xf32>", True),
        ("::llvm::cast<ShapedType>($_self).getRank() == 2", "f32", False),
        ("cast<ShapedType>($_self).getRank() >= 0", "tensor<*xf32>", False),
        ("!dyn_cast<MemRefType>($_self)", "f32", True),
        ("cast<VectorType>($_self).getShape() == ArrayRef<int64_t>({4, 8})", "vector<4x8xi8>", True),
        ("all_of(cast<ShapedType>($_self).getShape(), [](auto n) { return n % 2 == 0; })", "tensor<2x3xi1>", False),
        ("llvm::is_contained({8, 16}, getElementTypeOrSelf($_self).getIntOrFloatBitWidth())", "vector<2xbf16>", True),
        ("cast<IntegerAttr>($_self).getValue().isPowerOf2()", "-128 : i8", True),
        ("cast<IntegerAttr>($_self).getValue().getZExtValue() == 0xffu", "-1 : i8", True),
        ("$_self == $_builder.getI64ArrayAttr({1, 2})", "[1, 2]", True),
        ('$_self.cast<StringAttr>().getValue() == "a\\"b"', '"a\\"b"', True),
        ("[&] { if (auto v = dyn_cast<VectorType>($_self)) return v.isScalable(); }()", "vector<[2]xi8>", True),
        ("$_self.hasTrait<::mlir::ValueSemantics>()", "memref<2xi8>", False),
        ("1 < 2 && 3 > (2) ? -7 / 2 == -3 && -7 % 2 == -1 && (1 << 4 >> 2) == 4 : false", "i32", True),
        ("static_cast<uint8_t>(-1) == 255 && (unsigned)3 == 03", "i32", True),
    ],
)  # fmt: skip
def test_predicates(text, subject, expected):
    assert verdict(text, subject) is expected


@pytest.mark.parametrize(
    "unknown", ["secret($_self)", "$_self.secret()", "isa<Secret>($_self)", "for (;;) @", "kSecret"]
)
def test_unknown_decides_nothing_that_is_decided(unknown):
    assert verdict(f"({unknown})") is None
    assert verdict(f"!({unknown})") is None
    assert verdict(f"({unknown}) || $_self.isInteger()") is True
    assert verdict(f"({unknown}) || $_self.isIndex()") is None
    assert verdict(f"({unknown}) && $_self.isIndex()") is False
    assert verdict(f"$_self.isInteger() && ({unknown})") is None
    assert Predicate(f"true || ({unknown})", SCOPE, "Type").unknowns()


@pytest.mark.parametrize("text", ['__import__("os")', "$_self.__class__()", "$_self.children()", "eval(1)"])
def test_python_is_out_of_reach(text):
    assert verdict(text) is None


@pytest.mark.parametrize("text", ["(" * 5000 + "x" + ")" * 5000, "!" * 5000 + "x", "x" + ".y()" * 5000, "{" * 5000])
def test_deep_nesting_is_unknown(text):
    assert verdict(text) is None


TOKENS = (
    "( ) [ ] { } < > :: . , ; ? : ! && || == + * & 1 0 $_self isa cast VectorType getRank all_of return if auto x ="
)


@given(st.lists(st.sampled_from(TOKENS.split()), max_size=14))
def test_any_text_has_a_verdict(tokens):
    text = " ".join(tokens)
    assert verdict(text, "vector<2xf32>") in (True, False, None)
    if text.count("(") == text.count(")") == 0:
        assert verdict(f"({text}) || true") is True
