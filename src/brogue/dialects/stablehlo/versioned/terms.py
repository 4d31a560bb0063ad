"""The encodings of VHLO's types and attributes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module

from brogue.bytecode.term_reader import TermReader
from brogue.dialects.stablehlo import attributes, enums, types
from brogue.dialects.stablehlo.bytecode import elements_of
from brogue.dialects.term_layouts import Layouts
from brogue.ir.attributes import (
    ArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    bool_attr,
    float_from_bits,
)
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import (
    I1,
    I32,
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    TupleType,
    UnrankedTensorType,
    bit_width,
)
from brogue.support.diagnostics import Error
from brogue.support.hints import Any

_FLOATS = {2: "bf16", 3: "f16", 4: "f32", 5: "f64", 6: "f8E4M3FN", 7: "f8E5M2", 27: "f8E4M3FNUZ", 28: "f8E5M2FNUZ"}
_FLOATS |= {29: "f8E4M3B11FNUZ", 34: "tf32", 35: "f8E4M3", 36: "f8E3M4", 37: "f4E2M1FN", 38: "f6E2M3FN"}
_FLOATS |= {39: "f6E3M2FN", 40: "f8E8M0FNU"}
_SIGNED = {31: 2, 10: 4, 11: 8, 12: 16, 13: 32, 14: 64}
_UNSIGNED = {32: 2, 15: 4, 16: 8, 17: 16, 18: 32, 19: 64}
_STORAGE = "is_signed:count storage_type:type expressed_type:type"
_RANGE = "storage_type_min:int storage_type_max:int"


def _quantized(name: str) -> Callable[..., Type]:
    return lambda **fields: getattr(import_module("brogue.dialects.quant"), name)(**fields)


def _tensor(encoding: Attribute, shape: list[int], element_type: Type) -> Type:
    return RankedTensorType(shape, element_type, encoding)


TYPES = Layouts(
    "vhlo type",
    {
        **{code: (partial(FloatType, name), "") for code, name in _FLOATS.items()},
        **{code: (partial(IntegerType, width), "") for code, width in _SIGNED.items()},
        **{code: (partial(IntegerType, width, "unsigned"), "") for code, width in _UNSIGNED.items()},
        0: (lambda: I1, ""),
        1: (ComplexType, "type"),
        8: (FunctionType, "*type *type"),
        9: (lambda: INDEX, ""),
        20: (RankedTensorType, "*int type"),
        21: (_tensor, "attribute *int type"),
        22: (types.TokenType, ""),
        23: (TupleType, "*type"),
        24: (_quantized("UniformQuantizedType"), f"{_STORAGE} scale:double zero_point:int {_RANGE}"),
        25: (UnrankedTensorType, "type"),
        30: (
            _quantized("UniformQuantizedPerAxisType"),
            f"{_STORAGE} quantized_dimension:count {_RANGE} scales:*double zero_points:*int",
        ),
        33: (lambda: NONE, ""),
        41: (MemRefType, "*int type"),
        42: (types.FutureType, "*type"),
    },
)


def _number(r: TermReader) -> tuple[int, Type]:
    type = r.type()
    return r.bits(bit_width(type)), type


def _text(r: TermReader) -> str:
    return r.attribute_of(StringAttr).value


def _dictionary(entries: list[tuple[str, Attribute]]) -> Attribute:
    by_name = dict(entries)
    if len(by_name) != len(entries) or "" in by_name:
        raise Error("expected each entry of a dictionary to have a name of its own")
    return DictionaryAttr(by_name)


def _groups(mesh: Attribute, axes: Any) -> Attribute:
    return attributes.ReplicaGroupMeshAxes(SymbolRefAttr(mesh.value) if isinstance(mesh, StringAttr) else mesh, axes)


ATTRIBUTES = Layouts(
    "vhlo attribute",
    {
        1: (ArrayAttr, "*attribute"),
        2: (lambda value: bool_attr(value != 0), "count"),
        3: (enums.ComparisonDirectionAttr, "count"),
        4: (enums.ComparisonTypeAttr, "count"),
        5: (lambda version: IntegerAttr(version, I32), "count"),
        6: (_dictionary, "*entry"),
        7: (enums.FftTypeAttr, "count"),
        8: (lambda number: float_from_bits(*number), "number"),
        9: (lambda number: IntegerAttr(*number), "number"),
        10: (attributes.OutputOperandAlias, "*int int *int"),
        11: (enums.PrecisionAttr, "count"),
        12: (enums.RngAlgorithmAttr, "count"),
        13: (enums.RngDistributionAttr, "count"),
        14: (StringAttr, "string"),
        15: (DenseElementsAttr, "type blob"),
        16: (enums.TransposeAttr, "count"),
        17: (TypeAttr, "type"),
        18: (attributes.Bounds, "*int"),
        19: (enums.ResultAccuracyModeAttr, "count"),
        20: (attributes.ResultAccuracy, "double double int mode:attribute"),
        21: (attributes.SubAxisInfo, "int int"),
        22: (attributes.AxisRef, "text part"),
        23: (_groups, "attribute attribute"),
        24: (attributes.MeshAxis, "text int"),
        25: (lambda axes, ids: attributes.Mesh(elements_of(axes), ids), "attribute optional"),
    },
    number=_number,
    text=_text,
    blob=lambda r: r.blob(),
    entry=lambda r: (_text(r), r.attribute()),
    part=lambda r: r.attribute() if r.varint() else None,
)
