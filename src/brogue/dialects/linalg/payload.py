"""The ops that belong in the payload of a structured op, and what the dialect's structured ops have in common."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from brogue.declare import (
    I64_ATTR,
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    Op,
    VariadicOperand,
    implicit_terminator,
    operand,
    prop,
    result,
)
from brogue.dialects.linalg.structured import Structured, element_of
from brogue.ir.builder import enclosing_op
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, IndexType, TensorType


class Yield(
    Op,
    name="linalg.yield",
    traits=(PURE, RETURN_LIKE, TERMINATOR),
    syntax="($values^)? attr-dict (`:` type($values)^)?",
):
    """Gives the new element of each destination of the structured op around it."""

    values: VariadicOperand[Type] = operand(default=())

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        parent = enclosing_op()
        return {"values": [element_of(out.type) for out in parent.outs]} if isinstance(parent, Structured) else {}

    def verify(self) -> None:
        parent = self.parent_op
        if parent is None or len(parent.regions) != 1:
            raise self.error("expected single non-empty parent region")
        if not isinstance(parent, Structured):
            raise self.error("expected parent op with LinalgOp interface")
        types, outs = self.operand_types, parent.outs
        if len(types) != len(outs):
            message = f"expected number of yield values ({len(types)}) to match the number of inits / outs operands"
            raise self.error(f"{message} of the enclosing LinalgOp ({len(outs)})")
        for number, (type, out) in enumerate(zip(types, outs, strict=True), 1):
            if type is not element_of(out.type):
                message = f"type of yield operand {number} ('{type}') doesn't match the element type"
                raise self.error(f"{message} of the enclosing linalg.generic op ('{element_of(out.type)}')")


class Index(Op, name="linalg.index", traits=(PURE,), syntax="$dim attr-dict `:` type($result)"):
    """The counter of one loop of the structured op around it."""

    dim: int = prop(I64_ATTR.where(lambda number: number.signed >= 0, "whose minimum value is 0"))
    result: Value[IndexType] = result(INDEX)

    def verify(self) -> None:
        parent = self.parent_op
        if not isinstance(parent, Structured):
            raise self.error("expected parent op with LinalgOp interface")
        loops = len(parent.iterators())
        if self.dim >= loops:
            message = f"expected dim ({self.dim}) to be lower than the number of loops ({loops})"
            raise self.error(f"{message} of the enclosing LinalgOp")


class StructuredOp(Op, Structured, traits=(implicit_terminator("linalg.yield"),)):
    """A base for structured ops: results follow from the destinations, and `with op:` gives the elements."""

    def infer_types(self) -> list[Type]:
        return [out.type for out in self.outs if isinstance(out.type, TensorType)]

    def accepts_inferred_types(self, types: Sequence[Type]) -> bool:
        return True  # the interface has compared them, and says more about a mismatch

    def region_argument_types(self, index: int) -> Sequence[Type]:
        return [element_of(type) for type in self.operand_types]
