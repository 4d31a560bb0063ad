"""The builtin types, attributes and locations, built from Python."""

import math

import pytest

from brogue.ir.affine import AffineMap, strided_map
from brogue.ir.attributes import (
    FALSE,
    TRUE,
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    OpaqueAttr,
    StridedLayoutAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    float_from_bits,
)
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, FileLoc, FusedLoc, NameLoc, fuse
from brogue.ir.term import Attribute, Type
from brogue.ir.types import (
    DYNAMIC,
    F16,
    F32,
    I1,
    I8,
    I32,
    I64,
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    OpaqueType,
    RankedTensorType,
    TupleType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
    compatible_shapes,
)
from brogue.support.diagnostics import Error

HERE, THERE = FileLoc("a", 1, 2), FileLoc("b", 3, 4)

BUILDERS = [
    lambda: IntegerType(7, "signed"),
    lambda: ComplexType(F32),
    lambda: TupleType([I32, F32]),
    lambda: FunctionType([I32, F32], [INDEX]),
    lambda: VectorType([2, 4], F32, [False, True]),
    lambda: RankedTensorType([DYNAMIC], F32, StringAttr("encoded")),
    lambda: UnrankedTensorType(F32),
    lambda: MemRefType([2], F32, StridedLayoutAttr([3]), IntegerAttr(1)),
    lambda: MemRefType([2], F32, None, IntegerAttr(1)),
    lambda: UnrankedMemRefType(F32, IntegerAttr(1)),
    lambda: FloatAttr(math.nan, F32),
    lambda: StringAttr("typed", I32),
    lambda: SymbolRefAttr("a", ["b"]),
    lambda: ArrayAttr([UNIT, TypeAttr(I32)]),
    lambda: DictionaryAttr({"b": UNIT, "a": TRUE}),
    lambda: OpaqueAttr("d", "x", I32),
    lambda: CallSiteLoc(NameLoc("f", HERE), THERE),
    lambda: FusedLoc([HERE, THERE], UNIT),
]


@pytest.mark.parametrize("build", BUILDERS)
def test_terms_are_interned_and_rebuilt_from_their_children(build):
    term = build()
    assert build() is term
    assert term.with_children(term.children()) is term


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: IntegerType(1 << 24), "integer bitwidth is limited to 16777215 bits"),
        (lambda: IntegerType(8, "sign"), "signedness must be"),
        (lambda: FloatType("f33"), "unknown float type 'f33'"),
        (lambda: ComplexType(INDEX), "invalid element type for complex"),
        (lambda: TupleType([I32, "f32"]), "expected a type, but got 'f32'"),
        (lambda: OpaqueType("a-b", "c"), "invalid dialect namespace"),
        (lambda: VectorType([0, 2], F32), "positive constant sizes but got 0, 2"),
        (lambda: VectorType([2], F32, [True, True]), "number of dims must match, got 2 and 1"),
        (lambda: RankedTensorType([-1], F32), "invalid tensor dimension size"),
        (lambda: RankedTensorType([2**63], F32), "invalid tensor dimension size"),
        (lambda: MemRefType([2], NONE), "invalid memref element type"),
        (lambda: MemRefType([2], F32, AffineMapAttr(AffineMap.identity(2))), "rank and affine map: 1 != 2"),
        (lambda: MemRefType([2], F32, None, UNIT), "unsupported memory space Attribute"),
        (lambda: IntegerAttr(1, F32), "expected integer or index type"),
        (lambda: float_from_bits(1 << 16, F16), "do not fit in 'f16'"),
        (lambda: ArrayAttr([1]), "expected an attribute, but got 1"),
    ],
)
def test_constructors_verify(build, message):
    with pytest.raises(Error, match=message):
        build()


@pytest.mark.parametrize(
    ("number", "type", "value", "signed", "unsigned"),
    [
        (255, I8, -1, -1, 255),
        (-1, IntegerType(8, "unsigned"), 255, -1, 255),
        (-1, I1, 1, -1, 1),
        (1, IntegerType(1, "signed"), -1, -1, 1),
        (5, IntegerType(0), 0, 0, 0),
        (2**64 + 3, INDEX, 3, 3, 3),
    ],
)
def test_integers_wrap(number, type, value, signed, unsigned):
    attribute = IntegerAttr(number, type)
    assert (attribute.value, attribute.signed, attribute.unsigned) == (value, signed, unsigned)
    assert attribute is IntegerAttr(value, type)


def test_floats_are_told_apart_by_their_bits():
    assert FloatAttr(0.0) is not FloatAttr(-0.0)
    assert FloatAttr(1.0001, F16) is float_from_bits(0x3C00, F16)
    assert FloatAttr(1.0001, F16).value == 1.0


def test_dictionaries_sort_by_bytes():
    assert list(DictionaryAttr({"é": UNIT, "\udc80": UNIT, "z": UNIT}).entries) == ["z", "\udc80", "é"]


def test_distinct_attributes_equal_only_themselves():
    assert DistinctAttr(UNIT) != DistinctAttr(UNIT)


def test_memrefs_drop_default_layouts_and_spaces():
    assert MemRefType([2], F32, AffineMapAttr(AffineMap.identity(1)), IntegerAttr(0, I32)) is MemRefType([2], F32)
    assert UnrankedMemRefType(F32, FALSE).memory_space is None


def test_strides():
    assert MemRefType([2, DYNAMIC, 4], F32).strides_and_offset() == ((DYNAMIC, 4, 1), 0)
    by_map = MemRefType([2, 3], F32, AffineMapAttr(strided_map([8, 2], DYNAMIC)))
    assert by_map.strides_and_offset() == ((8, 2), DYNAMIC)


def test_clones_keep_what_is_not_replaced():
    assert VectorType([2], F32, [True]).clone(None, I1) is VectorType([2], I1, [True])
    assert UnrankedTensorType(F32).clone([]) is RankedTensorType([], F32)
    assert UnrankedMemRefType(F32, TRUE).clone([2], I8) is MemRefType([2], I8, None, TRUE)


def test_compatible_shapes():
    assert compatible_shapes(RankedTensorType([DYNAMIC, 2], F32), MemRefType([3, 2], I8))
    assert compatible_shapes(UnrankedTensorType(F32), VectorType([3], F32))
    assert not compatible_shapes(RankedTensorType([2], F32), RankedTensorType([3], F32))
    assert not compatible_shapes(RankedTensorType([], F32), F32)


def test_dialects_opt_in():
    class Pointer(Type):
        is_memref_element = True

    class Space(Attribute):
        dialect_name = "device"

    pointer, space = Pointer(), Space()
    assert MemRefType([1], pointer, None, space).children() == (pointer, space)
    with pytest.raises(Error, match="VectorElementTypeInterface"):
        VectorType([1], pointer)


def test_patterns_match():
    match ArrayAttr([IntegerAttr(3), TypeAttr(VectorType([2], F32))]):
        case ArrayAttr([IntegerAttr(number, type), TypeAttr(VectorType([size], FloatType("f32")))]):
            assert (number, type, size) == (3, I64, 2)
        case _:
            pytest.fail("no match")


def test_fusing_simplifies():
    assert fuse([]) is UNKNOWN_LOCATION
    assert fuse([HERE, UNKNOWN_LOCATION, HERE]) is HERE
    assert fuse([fuse([HERE, THERE]), HERE]) is FusedLoc([HERE, THERE])
    assert fuse([fuse([HERE], UNIT), THERE]).locations == (FusedLoc([HERE], UNIT), THERE)
    assert fuse([], UNIT) is FusedLoc([UNKNOWN_LOCATION], UNIT)


def test_a_position_is_the_first_file_location():
    assert str(CallSiteLoc(NameLoc("f"), fuse([THERE, HERE])).position()) == "b:3:4"
    assert NameLoc("f").position() is None
