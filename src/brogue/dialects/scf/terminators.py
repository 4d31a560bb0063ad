"""The ops that end the regions of sequential control flow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    Op,
    Operand,
    VariadicOperand,
    has_parent,
    implicit_terminator,
    operand,
)
from brogue.interfaces.regions import RegionTerminatorLike
from brogue.ir.attributes import IntegerAttr
from brogue.ir.builder import enclosing_op
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, position_of
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, IntegerType
from brogue.support.hints import Any

ENDS_IN_YIELD = implicit_terminator("scf.yield")


class Yield(
    Op,
    RegionTerminatorLike,
    name="scf.yield",
    traits=(
        PURE,
        RETURN_LIKE,
        TERMINATOR,
        has_parent("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"),
    ),
    syntax="attr-dict ($values^ `:` type($values))?",
):
    """Hands values to the op around it."""

    values: VariadicOperand[Type] = operand(default=())

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        parent = enclosing_op()
        return (
            {}
            if parent is None
            else {"values": parent.operand_types if parent.name == "scf.while" else parent.result_types}
        )


class Condition(
    Op,
    RegionTerminatorLike,
    name="scf.condition",
    traits=(has_parent("scf.while"), PURE, TERMINATOR),
    syntax="`(` $condition `)` attr-dict ($args^ `:` type($args))?",
):
    """Hands values to the body of a `While` if a condition holds, and to its results if not."""

    condition: Operand[IntegerType] = operand(I1)
    args: VariadicOperand[Type] = operand(default=())

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        parent = enclosing_op()
        return {} if parent is None else {"args": parent.result_types}

    def forwarded_indices(self, target: Region | None) -> range:
        return range(1, len(self.operands))

    def targets_for(self, constants: Sequence[Attribute | None]) -> Sequence[Region | None] | None:
        loop = self.parent_op
        if loop is None or not isinstance(constants[0], IntegerAttr):
            return None
        return [loop.regions[1] if constants[0].value else None]


def new_body(op: Operation, index: int, argument_types: Sequence[Type] = (), end: type[Op] | None = None) -> Block:
    """Give a region of a new op its block, which ends in an op of the class `end`, if that is given."""
    block = op.regions[index].add_block(argument_types)
    if end is not None:
        block.append(create_op(end.SPEC, location=op.location))
    return block


def require_terminator(op: Operation, region: Region, kind: type[Operation], message: str) -> None:
    last = region.entry.last_op
    if not isinstance(last, kind):
        error = op.error(message)
        raise error if last is None else error.note("terminator here", position_of(last))
