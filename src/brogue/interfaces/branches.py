"""Terminators that pass values to other blocks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.interfaces.interface import Interface
from brogue.ir.core import Block, Value
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.fields import assign_operands, operand_group, operand_groups, operands_in
from brogue.ir.spec import Field, Trait
from brogue.ir.term import Attribute, Type
from brogue.support.hints import ClassVar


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


class BranchLike(Interface):
    """A terminator whose operands become the arguments of its successors."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (BRANCH,)

    def successor_operands(self, index: int) -> Sequence[Value]:
        raise NotImplementedError

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        raise NotImplementedError

    def set_edge_operands(self, changes: Mapping[int, Sequence[Value]]) -> None:
        """Set the operands of several successors, by index. An op with many edges does that in one go."""
        for index, values in changes.items():
            self.set_successor_operands(index, values)

    def produced_operand_count(self, index: int) -> int:
        """How many leading arguments of the successor the op makes itself."""
        return 0

    def successor_for(self, constants: Sequence[Attribute | None]) -> Block | None:
        """The successor taken when the operands have these constant values, if that settles it."""
        return None

    def are_types_compatible(self, given: Type, wanted: Type) -> bool:
        return given is wanted


class MultiwayBranch(BranchLike):
    """A branch like a switch. An operand field with `segments` has a group for each of its variadic successors.

    A default successor may come before those; its operands are then the field before the groups.
    """

    def _groups(self) -> tuple[Field, int]:
        """The field of the groups, and the index of the first successor that has one."""
        spec = self.spec
        return next(field for field in spec.operands if field.segments), len(spec.successors) - 1

    def successor_operands(self, index: int) -> Sequence[Value]:
        groups, first = self._groups()
        if index < first:
            return tuple(operands_in(self, self.spec.operands[groups.index - 1]))
        return tuple(operand_group(self, groups, index - first))

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        self.set_edge_operands({index: values})

    def set_edge_operands(self, changes: Mapping[int, Sequence[Value]]) -> None:
        groups, first = self._groups()
        if first and 0 in changes:
            assign_operands(self, self.spec.operands[groups.index - 1], changes[0])
        passed = [changes.get(index, old) for index, old in enumerate(operand_groups(self, groups), first)]
        assign_operands(self, groups, passed)


class EdgeEdits:
    """Collects changes to what edges pass, so that `apply` rebuilds each branch once, however many edges it has."""

    def __init__(self) -> None:
        self._changes: dict[BranchLike, dict[int, list[Value]]] = {}

    def operands(self, branch: BranchLike, index: int) -> list[Value]:
        """What an edge will pass, as a list to be changed."""
        changes = self._changes.setdefault(branch, {})
        if index not in changes:
            changes[index] = list(branch.successor_operands(index))
        return changes[index]

    def apply(self) -> None:
        for branch, changes in self._changes.items():
            if not branch.is_erased:
                branch.set_edge_operands(changes)
        self._changes.clear()


def _verify_weights(op: WeightedBranchLike) -> None:
    weights, count = op.successor_weights(), len(op.successors)
    if weights and len(weights) != count:
        message = f"expects number of branch weights to match number of successors: {len(weights)} vs {count}"
        raise op.error(message, named=False)
    if weights and not any(weights):
        raise op.error("branch weights cannot all be zero", named=False)


WEIGHTED_BRANCH = Trait("WeightedBranchOpInterface", verify=_verify_weights, signature_only=True)


class WeightedBranchLike(Interface):
    """A terminator that may say how likely each successor is. By default, in its `branch_weights` property."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (WEIGHTED_BRANCH,)

    def successor_weights(self) -> Sequence[int]:
        weights = self.get_attribute("branch_weights")
        return weights.values if isinstance(weights, DenseArrayAttr) else ()
