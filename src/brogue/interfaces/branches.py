"""Terminators that pass values to other blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from brogue.ir.core import Block, Operation, Value
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.spec import Trait
from brogue.ir.term import Attribute, Type


def _verify_branch(op: BranchLike) -> None:
    for index, block in enumerate(op.successors):
        operands = op.successor_operands(index)
        produced = op.produced_operand_count(index)
        arguments = block.arguments
        if produced + len(operands) != len(arguments):
            message = f"branch has {produced + len(operands)} operands for successor #{index}"
            raise op.error(f"{message}, but target block has {len(arguments)}", named=False)
        for at, value in enumerate(operands, produced):
            if not op.are_types_compatible(value.type, arguments[at].type):
                raise op.error(f"type mismatch for bb argument #{at} of successor #{index}", named=False)


BRANCH = Trait("BranchOpInterface", verify=_verify_branch)


class BranchLike(Operation):
    """A terminator whose operands become the arguments of its successors."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (BRANCH,)

    def successor_operands(self, index: int) -> Sequence[Value[Any]]:
        raise NotImplementedError

    def set_successor_operands(self, index: int, values: Sequence[Value[Any]]) -> None:
        raise NotImplementedError

    def produced_operand_count(self, index: int) -> int:
        """How many leading arguments of the successor the op makes itself."""
        return 0

    def successor_for(self, constants: Sequence[Attribute | None]) -> Block | None:
        """The successor taken when the operands have these constant values, if that settles it."""
        return None

    def are_types_compatible(self, given: Type, wanted: Type) -> bool:
        return given is wanted


def _verify_weights(op: WeightedBranchLike) -> None:
    weights, count = op.successor_weights(), len(op.successors)
    if weights and len(weights) != count:
        message = f"expects number of branch weights to match number of successors: {len(weights)} vs {count}"
        raise op.error(message, named=False)
    if weights and not any(weights):
        raise op.error("branch weights cannot all be zero", named=False)


WEIGHTED_BRANCH = Trait("WeightedBranchOpInterface", verify=_verify_weights, signature_only=True)


class WeightedBranchLike(Operation):
    """A terminator that may say how likely each successor is. By default, in its `branch_weights` property."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (WEIGHTED_BRANCH,)

    def successor_weights(self) -> Sequence[int]:
        weights = self.get_attribute("branch_weights")
        return weights.values if isinstance(weights, DenseArrayAttr) else ()
