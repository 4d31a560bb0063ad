"""Buffers that exist for the whole run of a program."""

from __future__ import annotations

from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    ANY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    PURE,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    UNIT_ATTR,
    Op,
    OpParser,
    OpPrinter,
    prop,
    result,
    static_memref_of,
    type_attr,
)
from brogue.dialects.memref.constraints import ALIGNMENT
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import UNIT
from brogue.ir.core import Value
from brogue.ir.elements import ElementsAttr
from brogue.ir.term import Attribute
from brogue.ir.types import MemRefType, RankedTensorType, ShapedType
from brogue.support.hints import Any, Self


class Global(
    Op,
    Symbol,
    name="memref.global",
    syntax="($sym_visibility^)? (`constant` $constant^)? $sym_name"
    " `:` custom<Contents>($type, $initial_value) attr-dict",
):
    """A named buffer. Its initial value is elements, `unit` for none, or absent if it is defined elsewhere."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    sym_visibility: str | None = prop(STRING_ATTR, default=None, kw_only=True)
    type: MemRefType = prop(type_attr(MemRefType, "memref type attribute"))
    initial_value: Attribute | None = prop(ANY_ATTR, default=None)
    constant: bool = prop(UNIT_ATTR, default=False)
    alignment: int | None = prop(ALIGNMENT, default=None)

    @staticmethod
    def parse_contents(p: OpParser) -> tuple[MemRefType, Attribute | None]:
        type = p.parse_type()
        if not isinstance(type, MemRefType) or not type.has_static_shape:
            raise p.error(f"type should be static shaped memref, but got '{type}'", p.name_start)
        if not p.accept("="):
            return type, None
        if p.accept("uninitialized"):
            return type, UNIT
        value = p.parse_attribute(RankedTensorType(type.shape, type.element_type))
        if not isinstance(value, ElementsAttr):
            raise p.error("initial value should be a unit or elements attribute", p.name_start)
        return type, value

    @staticmethod
    def print_contents(p: OpPrinter, op: Op, type: MemRefType, value: Attribute | None) -> None:
        p.type(type)
        if value is UNIT:
            p.write(" = uninitialized")
        elif value is not None:
            p.write(" = ")
            p.attribute_without_type(value)

    def verify(self) -> None:
        type, value = self.type, self.initial_value
        if not type.has_static_shape:
            raise self.error(f"type should be static shaped memref, but got '{type}'")
        if value is None or value is UNIT:
            return
        if not isinstance(value, ElementsAttr) or not isinstance(value.type, ShapedType):
            raise self.error(f"initial value should be a unit or elements attribute, but got {value}")
        if value.element_type is not type.element_type:
            message = f"initial value element expected to be of type '{type.element_type}'"
            raise self.error(f"{message}, but was of type '{value.element_type}'")
        if value.type.shape != type.shape:
            wanted, found = (", ".join(map(str, each.shape)) for each in (type, value.type))
            raise self.error(f"initial value shape expected to be {wanted} but was {found}")


class GetGlobal(Op, name="memref.get_global", traits=(PURE,), syntax="$name `:` type($result) attr-dict"):
    """The buffer of a `memref.global`."""

    name_: str = prop(FLAT_SYMBOL_REF_ATTR)
    result: Value[MemRefType] = result(static_memref_of())

    @classmethod
    def build(cls, buffer: Global, **keywords: Any) -> Self:
        return cls(buffer.sym_name, result_types=[buffer.type], **keywords)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        found = tables.lookup(self, self.name_)
        if not isinstance(found, Global):
            raise self.error(f"'{self.name_}' does not reference a valid global memref")
        if found.type is not self.result.type:
            message = f"result type '{self.result.type}' does not match type '{found.type}'"
            raise self.error(f"{message} of the global memref @{self.name_}")
