"""Encodes the builtin dialect's attributes, locations and types. Each function is False for what has no encoding."""

from __future__ import annotations

from typing import Final

from brogue.bytecode import encoding as code
from brogue.bytecode.term_writer import TermWriter
from brogue.ir.attributes import (
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from brogue.ir.basic_types import (
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    TupleType,
    bit_width,
)
from brogue.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    SparseElementsAttr,
)
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, DebugLoc, FileLoc, FusedLoc, Location, NameLoc
from brogue.ir.shaped_types import MemRefType, RankedTensorType, UnrankedMemRefType, UnrankedTensorType, VectorType
from brogue.ir.term import Attribute, Type

_SIMPLE_TYPES: Final[dict[Type, int]] = {FloatType(name): number for number, name in code.FLOAT_TYPES.items()}
_SIMPLE_TYPES.update({INDEX: code.INDEX_TYPE, NONE: code.NONE_TYPE})


def write_builtin_attribute(w: TermWriter, attribute: Attribute) -> bool:
    out = w.out
    if isinstance(attribute, Location):
        return _write_location(w, attribute)
    if isinstance(attribute, StringAttr):
        out.small(code.STRING if attribute.type is NONE else code.TYPED_STRING)
        w.string(attribute.value)
        if attribute.type is not NONE:
            w.type(attribute.type)
    elif isinstance(attribute, IntegerAttr):
        out.small(code.INTEGER)
        w.type(attribute.type)
        out.bits(attribute.unsigned, attribute.width)
    elif isinstance(attribute, FloatAttr):
        out.small(code.FLOAT)
        w.type(attribute.type)
        out.bits(attribute.bits, bit_width(attribute.type))
    elif isinstance(attribute, DictionaryAttr):
        out.small(code.DICTIONARY)
        out.small(len(attribute.entries))
        for name, value in attribute.entries.items():
            w.attribute(StringAttr(name))
            w.attribute(value)
    elif isinstance(attribute, ArrayAttr):
        out.small(code.ARRAY)
        w.attribute_list(attribute.elements)
    elif isinstance(attribute, SymbolRefAttr):
        out.small(code.NESTED_SYMBOL if attribute.nested else code.FLAT_SYMBOL)
        w.attribute(StringAttr(attribute.root))
        if attribute.nested:
            w.attribute_list([SymbolRefAttr(name) for name in attribute.nested])
    elif isinstance(attribute, TypeAttr):
        out.small(code.TYPE)
        w.type(attribute.value)
    elif isinstance(attribute, DistinctAttr):
        out.small(code.DISTINCT)
        w.attribute(attribute.referenced)
    elif attribute is UNIT:
        out.small(code.UNIT)
    else:
        return _write_elements(w, attribute)
    return True


def _write_elements(w: TermWriter, attribute: Attribute) -> bool:
    out = w.out
    if isinstance(attribute, DenseElementsAttr):
        out.small(code.DENSE_NUMBERS)
        w.type(attribute.type)
        out.blob(attribute.data)
    elif isinstance(attribute, DenseArrayAttr):
        out.small(code.DENSE_ARRAY)
        w.type(attribute.element_type)
        out.small(len(attribute.values))
        out.blob(attribute.data)
    elif isinstance(attribute, DenseResourceElementsAttr):
        out.small(code.DENSE_RESOURCE)
        w.type(attribute.type)
        out.small(w.resource_index(attribute.resource))
    elif isinstance(attribute, DenseStringElementsAttr):
        out.small(code.DENSE_STRINGS)
        w.type(attribute.type)
        out.small(int(attribute.is_splat))
        for text in attribute.strings:
            w.string(text)
    elif isinstance(attribute, SparseElementsAttr):
        out.small(code.SPARSE)
        w.type(attribute.type)
        w.attribute(attribute.indices)
        w.attribute(attribute.stored)
    else:
        return False
    return True


def _write_location(w: TermWriter, location: Location) -> bool:
    out = w.out
    if isinstance(location, DebugLoc):
        location = location.place
    if isinstance(location, FileLoc):
        form = location.form
        out.small(code.FILE_POINT if form == 2 else code.FILE_RANGE)
        w.attribute(StringAttr(location.file))
        if form != 2:
            out.small(form)
        out.varint(location.line)
        if form >= 2:
            out.varint(location.column)
        if form == 4:
            out.varint(location.end_line)
        if form >= 3:
            out.varint(location.end_column)
    elif isinstance(location, NameLoc):
        out.small(code.NAME)
        w.attribute(StringAttr(location.name))
        w.attribute(location.child)
    elif isinstance(location, CallSiteLoc):
        out.small(code.CALL_SITE)
        w.attribute(location.callee)
        w.attribute(location.caller)
    elif isinstance(location, FusedLoc):
        out.small(code.FUSED if location.metadata is None else code.FUSED_WITH_METADATA)
        w.attribute_list(location.locations)
        if location.metadata is not None:
            w.attribute(location.metadata)
    elif location is UNKNOWN_LOCATION:
        out.small(code.UNKNOWN)
    else:
        return False
    return True


def write_builtin_type(w: TermWriter, type: Type) -> bool:
    out = w.out
    if type in _SIMPLE_TYPES:
        out.small(_SIMPLE_TYPES[type])
    elif isinstance(type, IntegerType):
        out.small(code.INTEGER_TYPE)
        out.small(type.width << 2 | code.SIGNEDNESS.index(type.signedness))
    elif isinstance(type, FunctionType):
        out.small(code.FUNCTION_TYPE)
        w.type_list(type.inputs)
        w.type_list(type.results)
    elif isinstance(type, ComplexType):
        out.small(code.COMPLEX_TYPE)
        w.type(type.element_type)
    elif isinstance(type, TupleType):
        out.small(code.TUPLE_TYPE)
        w.type_list(type.types)
    elif isinstance(type, RankedTensorType):
        _write_variant(w, code.TENSOR_TYPE, code.TENSOR_TYPE_WITH_ENCODING, type.encoding)
        _write_shape(w, type.shape, type.element_type)
    elif isinstance(type, MemRefType):
        _write_variant(w, code.MEMREF_TYPE, code.MEMREF_TYPE_WITH_SPACE, type.memory_space)
        _write_shape(w, type.shape, type.element_type)
        w.attribute(AffineMapAttr(type.layout_map()) if type.layout is None else type.layout)
    elif isinstance(type, VectorType):
        out.small(code.SCALABLE_VECTOR_TYPE if type.is_scalable else code.VECTOR_TYPE)
        if type.is_scalable:
            out.blob(bytes(type.scalable))
        _write_shape(w, type.shape, type.element_type)
    elif isinstance(type, UnrankedMemRefType):
        _write_variant(w, code.UNRANKED_MEMREF_TYPE, code.UNRANKED_MEMREF_TYPE_WITH_SPACE, type.memory_space)
        w.type(type.element_type)
    elif isinstance(type, UnrankedTensorType):
        out.small(code.UNRANKED_TENSOR_TYPE)
        w.type(type.element_type)
    else:
        return False
    return True


def _write_variant(w: TermWriter, plain: int, extended: int, extra: Attribute | None) -> None:
    w.out.small(plain if extra is None else extended)
    if extra is not None:
        w.attribute(extra)


def _write_shape(w: TermWriter, shape: tuple[int, ...], element_type: Type) -> None:
    w.out.small(len(shape))
    for size in shape:
        w.out.signed(size)
    w.type(element_type)
