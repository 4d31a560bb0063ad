"""Ops that depend on the machine: its vector length, the numbers of its lanes, and its output."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ANY_FLOAT,
    ANY_INTEGER,
    PURE,
    STRING_ATTR,
    WRITE,
    Op,
    OptionalOperand,
    any_of,
    memory_effects,
    of_rank,
    operand,
    predicate_trait,
    prop,
    result,
    vector_of,
)
from brogue.dialects.vector.attributes import PunctuationAttr
from brogue.dialects.vector.constraints import VECTOR, vector_of_shape
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, IndexType, VectorType
from brogue.support.hints import Any, Self

_PRINTABLE = any_of(VECTOR, ANY_INTEGER, INDEX, ANY_FLOAT).named("")  # as MLIR's message has it
_LITERAL = STRING_ATTR.replace(summary="An Attribute containing a string", value_type=None)


class VScale(Op, name="vector.vscale", traits=(PURE,), syntax="attr-dict"):
    """The factor by which scalable dimensions are longer than their stated size."""

    res: Value[IndexType] = result(INDEX)

    def result_names(self) -> str:
        return "vscale"


class Step(Op, name="vector.step", traits=(PURE,), syntax="attr-dict `:` type($result)"):
    """The vector 0, 1, 2, ..."""

    result: Value[VectorType] = result(of_rank(vector_of(INDEX), 1, summary="vector of index values of ranks 1"))

    @classmethod
    def build(cls, shape: Sequence[int] | VectorType, **keywords: Any) -> Self:
        return cls(result_types=[vector_of_shape(shape, INDEX)], **keywords)


class Print(
    Op,
    name="vector.print",
    traits=(
        memory_effects(WRITE),
        predicate_trait(
            "`source` or `punctuation` are not set when printing strings",
            lambda op: op.string_literal is None or (op.source is None and op.punctuation == "newline"),
        ),
    ),
    syntax="($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
):
    """Writes a value or a string to standard output."""

    source: OptionalOperand[Type] = operand(_PRINTABLE, default=None)
    punctuation: str = prop(PunctuationAttr, default="newline")
    string_literal: str | None = prop(_LITERAL, default=None, name="stringLiteral")
