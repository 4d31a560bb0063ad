"""The attribute for one complex number."""

from __future__ import annotations

import builtins
from typing import Self

from brogue.declare import TermParser, TermPrinter, TypedDialectAttr, parameter, self_type
from brogue.ir.attributes import FloatAttr
from brogue.ir.term import Type
from brogue.ir.types import ComplexType, FloatType
from brogue.support.diagnostics import Error

_NOT_FLOAT = "element type of the complex attribute must be float like type."


class NumberAttr(TypedDialectAttr, name="complex.number"):
    """A complex number with float parts: `#complex.number<:f32 1.0, 0.0>`."""

    real: FloatAttr = parameter(FloatAttr)
    imag: FloatAttr = parameter(FloatAttr)
    type: Type = self_type()

    @property
    def value(self) -> builtins.complex:
        return complex(self.real.value, self.imag.value)

    def verify(self) -> None:
        if not isinstance(self.type, ComplexType):
            raise Error("complex attribute must be a complex type.")
        if not isinstance(self.type.element_type, FloatType):
            raise Error(_NOT_FLOAT)
        for name, part in (("real", self.real), ("imag", self.imag)):
            if part.type is not self.type.element_type:
                raise Error(f"type doesn't match the type implied by its `{name}` value")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        p.expect(":")
        start = p.start
        type = p.parse_type()
        if not isinstance(type, FloatType):
            raise p.error(_NOT_FLOAT, start)
        real = _parse_part(p, type)
        p.expect(",")
        imag = _parse_part(p, type)
        p.expect(">")
        return cls(real, imag, ComplexType(type))

    def print(self, p: TermPrinter) -> None:
        p.write("<:")
        p.type(self.real.type)
        p.write(" ")
        p.float(self.real)
        p.write(", ")
        p.float(self.imag)
        p.write(">")


def _parse_part(p: TermParser, type: FloatType) -> FloatAttr:
    """Bits in hexadecimal are those of `type`, as they are printed. MLIR reads a double's, so 16 digits mean that."""
    is_double = p.spelling.startswith("0x") and len(p.spelling) == 18
    return FloatAttr(p.parse_float().value, type) if is_double and type.width != 64 else p.parse_float(type)
