"""How ODS stores the usual native properties: numbers, enums, booleans, flags and strings."""

from __future__ import annotations

from typing import Any, Final, final

from brogue.bytecode.term_reader import TermReader
from brogue.bytecode.term_writer import TermWriter
from brogue.ir.attributes import FALSE, IntegerAttr, StringAttr
from brogue.ir.basic_types import I1, IntegerType
from brogue.ir.constraints import Constraint
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error

_WORD_MASK: Final = 0xFFFF_FFFF_FFFF_FFFF


@final
class _Number:
    def __init__(self, constraint: Constraint, type: IntegerType) -> None:
        self.constraint = constraint
        self.type = type

    def read(self, r: TermReader) -> Attribute:
        return IntegerAttr(r.varint(), self.type)

    def write(self, w: TermWriter, attribute: Attribute | None) -> None:
        constraint = self.constraint
        if attribute is not None and not isinstance(attribute, IntegerAttr):  # an enum may be given as an attribute
            attribute = constraint.wrap(constraint.unwrap(attribute))
        if not isinstance(attribute, IntegerAttr):
            raise Error("has a property that should be a number")
        is_enum = constraint.enum is not None or constraint.storage is None
        w.out.varint(attribute.unsigned if is_enum else attribute.value & _WORD_MASK)


@final
class _Boolean:
    def __init__(self, constraint: Constraint) -> None:
        self.constraint = constraint

    def read(self, r: TermReader) -> Attribute | None:
        return self.constraint.wrap(r.boolean())

    def write(self, w: TermWriter, attribute: Attribute | None) -> None:
        w.out.byte(int(attribute is not None and attribute is not FALSE))


@final
class _String:
    def read(self, r: TermReader) -> Attribute:
        return StringAttr(r.string())

    def write(self, w: TermWriter, attribute: Attribute | None) -> None:
        if not isinstance(attribute, StringAttr):
            raise Error("has a property that should be a string")
        w.string(attribute.value)


def codec_of(constraint: Constraint) -> Any:
    """The constraint's own codec, or the usual one for its kind. None if the property is stored as an attribute."""
    if constraint.codec is not None or not constraint.native:
        return constraint.codec
    type = constraint.value_type
    if constraint.is_flag or type is I1:
        return _Boolean(constraint)
    if isinstance(type, IntegerType):
        return _Number(constraint, type)
    return _String() if constraint.storage is StringAttr else None
