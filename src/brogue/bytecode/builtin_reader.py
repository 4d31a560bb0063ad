"""Decodes the builtin dialect's attributes, locations and types."""

from __future__ import annotations

from brogue.bytecode import encoding as code
from brogue.bytecode.term_reader import TermReader
from brogue.ir.attributes import (
    UNIT,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    float_from_bits,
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
from brogue.ir.element_layout import is_numeric
from brogue.ir.elements import (
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    SparseElementsAttr,
    dense_array_from_buffer,
)
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, FileLoc, FusedLoc, Location, NameLoc
from brogue.ir.shaped_types import (
    MemRefType,
    RankedTensorType,
    ShapedType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error


class BuiltinReader(TermReader):
    def location(self) -> Location:
        return as_location(self.attribute())

    def string_attribute(self) -> str:
        attribute = self.attribute()
        if not isinstance(attribute, StringAttr):
            raise Error(f"expected a string attribute, but got {type(attribute).__name__}")
        return attribute.value

    def builtin_attribute(self) -> Attribute:
        kind = self.small()
        if kind == code.FILE_POINT:
            return FileLoc(self.string_attribute(), self._coordinate(), self._coordinate())
        if kind == code.STRING:
            return StringAttr(self.string())
        if kind == code.INTEGER or kind == code.FLOAT:
            number_type = self.type()
            bits = self.bits(bit_width(number_type))
            return IntegerAttr(bits, number_type) if kind == code.INTEGER else float_from_bits(bits, number_type)
        if kind == code.DICTIONARY:
            return self._dictionary()
        if kind == code.ARRAY:
            return ArrayAttr([self.attribute() for _ in range(self.count())])
        if kind == code.TYPED_STRING:
            return StringAttr(self.string(), self.type())
        if kind == code.FLAT_SYMBOL:
            return SymbolRefAttr(self.string_attribute())
        if kind == code.NESTED_SYMBOL:
            return SymbolRefAttr(self.string_attribute(), [self._flat_symbol() for _ in range(self.count())])
        if kind == code.TYPE:
            return TypeAttr(self.type())
        if kind == code.UNIT:
            return UNIT
        if kind == code.DISTINCT:
            return DistinctAttr(self.attribute())
        if code.DENSE_RESOURCE <= kind <= code.SPARSE:
            return self._elements(kind, self.type())
        return self._location(kind)

    def _dictionary(self) -> DictionaryAttr:
        entries: dict[str, Attribute] = {}
        for _ in range(self.count()):
            name = self.string_attribute()
            if not name or name in entries:
                raise Error(
                    f"duplicate key '{name}' in dictionary attribute" if name else "expected valid attribute name"
                )
            entries[name] = self.attribute()
        return DictionaryAttr(entries)

    def _flat_symbol(self) -> str:
        symbol = self.attribute()
        if not isinstance(symbol, SymbolRefAttr) or symbol.nested:
            raise Error("expected a flat symbol reference")
        return symbol.root

    def _elements(self, kind: int, holder: Type) -> Attribute:
        if kind == code.DENSE_NUMBERS:
            return DenseElementsAttr(holder, self.blob())
        if kind == code.DENSE_ARRAY:
            return dense_array_from_buffer(holder, self.count(), self.blob())
        if kind == code.DENSE_RESOURCE:
            handles = self.resource_handles
            return DenseResourceElementsAttr(holder, handles[self.index(len(handles), "resource handle")])
        if kind == code.SPARSE:
            indices, stored = self.attribute(), self.attribute()
            if isinstance(indices, DenseElementsAttr):
                if isinstance(stored, (DenseElementsAttr, DenseStringElementsAttr)):
                    return SparseElementsAttr(holder, indices, stored)
            raise Error("expected the indices and values of sparse elements to be dense")
        if not isinstance(holder, ShapedType) or is_numeric(holder.element_type):
            raise Error(f"strings cannot be the elements of '{holder}'")
        count = 1 if self.small() else holder.num_elements
        if count > int(self.end - self.at):
            raise Error(f"the bytecode claims {count} strings, but only {self.end - self.at} bytes remain")
        return DenseStringElementsAttr(holder, [self.string() for _ in range(count)])

    def _location(self, kind: int) -> Location:
        if kind == code.UNKNOWN:
            return UNKNOWN_LOCATION
        if kind == code.NAME:
            return NameLoc(self.string_attribute(), self.location())
        if kind == code.CALL_SITE:
            return CallSiteLoc(self.location(), self.location())
        if kind == code.FUSED or kind == code.FUSED_WITH_METADATA:
            parts = [self.location() for _ in range(self.count())]
            return FusedLoc(parts, None if kind == code.FUSED else self.attribute())
        if kind != code.FILE_RANGE:
            raise Error(f"unknown builtin attribute code: {kind}")
        file = self.string_attribute()
        numbers = [self._coordinate() for _ in range(self.count())] or [0]
        if len(numbers) > 4:
            raise Error(f"a file location has at most 4 numbers, but this one has {len(numbers)}")
        if len(numbers) == 3:
            numbers.insert(2, -1)
        numbers += [-1, -1, -1]
        return FileLoc(file, numbers[0], numbers[1], numbers[2], numbers[3])

    def _coordinate(self) -> int:
        return self.varint() & 0xFFFF_FFFF

    def builtin_type(self) -> Type:
        kind = int(self.small())
        if kind == code.INTEGER_TYPE:
            packed = self.varint()
            if packed & 3 == 3:
                raise Error("invalid signedness of an integer type")
            return IntegerType(packed >> 2, code.SIGNEDNESS[packed & 3])
        if kind in code.READ_FLOAT_TYPES:
            return FloatType(code.READ_FLOAT_TYPES[kind])
        if kind == code.INDEX_TYPE:
            return INDEX
        if kind == code.NONE_TYPE:
            return NONE
        if kind == code.FUNCTION_TYPE:
            return FunctionType(self._type_list(), self._type_list())
        if kind == code.COMPLEX_TYPE:
            return ComplexType(self.type())
        if kind == code.TUPLE_TYPE:
            return TupleType(self._type_list())
        return self._shaped_type(kind)

    def _shaped_type(self, kind: int) -> Type:
        if kind == code.TENSOR_TYPE or kind == code.TENSOR_TYPE_WITH_ENCODING:
            encoding = None if kind == code.TENSOR_TYPE else self.attribute()
            return RankedTensorType(self._shape(), self.type(), encoding)
        if kind == code.MEMREF_TYPE or kind == code.MEMREF_TYPE_WITH_SPACE:
            space = None if kind == code.MEMREF_TYPE else self.attribute()
            return MemRefType(self._shape(), self.type(), self.attribute(), space)
        if kind == code.VECTOR_TYPE or kind == code.SCALABLE_VECTOR_TYPE:
            scalable = [] if kind == code.VECTOR_TYPE else [self.boolean() for _ in range(self.count())]
            return VectorType(self._shape(), self.type(), scalable)
        if kind == code.UNRANKED_MEMREF_TYPE or kind == code.UNRANKED_MEMREF_TYPE_WITH_SPACE:
            space = None if kind == code.UNRANKED_MEMREF_TYPE else self.attribute()
            return UnrankedMemRefType(self.type(), space)
        if kind == code.UNRANKED_TENSOR_TYPE:
            return UnrankedTensorType(self.type())
        raise Error(f"unknown builtin type code: {kind}")

    def _type_list(self) -> list[Type]:
        return [self.type() for _ in range(self.count())]

    def _shape(self) -> list[int]:
        return [self.signed() for _ in range(self.count())]


def as_location(attribute: Attribute) -> Location:
    if not isinstance(attribute, Location):
        raise Error(f"expected a location, but got {type(attribute).__name__}")
    return attribute
