"""The dialect's types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

from brogue.declare import ArrayKind, DialectType, TermParser, TermPrinter, parameter
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, F64, I32, IntegerType
from brogue.support.diagnostics import Error

SI8, UI8 = IntegerType(8, "signed"), IntegerType(8, "unsigned")


class AsyncTokenType(DialectType, name="gpu.async.token"):
    """Stands for the end of an op that runs while the host goes on."""


class DenseHandleType(DialectType, name="gpu.sparse.dntensor_handle"):
    """A dense vector or matrix, as a sparse library knows it."""


class SparseHandleType(DialectType, name="gpu.sparse.spmat_handle"):
    """A sparse matrix, as a sparse library knows it."""


class SpGEMMHandleType(DialectType, name="gpu.sparse.spgemmop_handle"):
    """The state of a product of two sparse matrices."""


class MMAMatrixType(DialectType, name="gpu.mma_matrix"):
    """A matrix whose elements are spread over a subgroup. `operand` is its role in `A * B + C`."""

    summary: ClassVar[str] = "MMAMatrix type"

    shape: Sequence[int] = parameter(ArrayKind(int))
    element_type: Type = parameter(Type)
    operand: str = parameter(str)

    def verify(self) -> None:
        if self.operand not in ("AOp", "BOp", "COp"):
            raise Error("operand expected to be one of AOp, BOp or COp")
        if len(self.shape) != 2:
            raise Error("MMAMatrixType must have exactly two dimensions")
        if self.element_type not in (SI8, UI8, I32, F16, F32, F64):
            raise Error("MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        shape = p.parse_dimensions(allow_dynamic=False)
        element_type = p.parse_type()
        p.expect(",")
        operand = p.parse_string()
        p.expect(">")
        return cls(shape, element_type, operand)

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        p.dimensions(self.shape)
        p.write("x")
        p.type(self.element_type)
        p.write(", ")
        p.string(self.operand)
        p.write(">")


TOKEN = AsyncTokenType()
