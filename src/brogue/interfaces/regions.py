"""Control flow among the regions of an op, and the values that it carries.

Control leaves from a *source*: the op itself (None), or a terminator in one of its regions. It arrives at a
*target*: one of the regions, or what follows the op (None). The operands that the source *forwards* become the
*inputs* of the target, which are arguments of the region or results of the op.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from brogue.interfaces.interface import Interface
from brogue.ir.core import Operation, Region, Value, position_of
from brogue.ir.spec import Trait
from brogue.ir.term import Attribute, Type
from brogue.ir.traits import RETURN_LIKE
from brogue.support.hints import ClassVar

REGION_BRANCH = Trait("RegionBranchOpInterface", verify_regions=lambda op: op.verify_edges())
REGION_TERMINATOR = Trait("RegionBranchTerminatorOpInterface")


class RegionTerminatorLike(Interface):
    """A terminator that hands control back to the op around it. One that forwards all its operands needs only the
    trait `RETURN_LIKE`."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (REGION_TERMINATOR,)

    def forwarded_indices(self, target: Region | None) -> range:
        """Which operands become the inputs of `target`."""
        return range(len(self.operands))

    def targets_for(self, constants: Sequence[Attribute | None]) -> Sequence[Region | None] | None:
        """Where control may go when the operands have these constant values; None if they do not matter."""
        return None


def is_region_terminator(op: Operation) -> bool:
    return op.has_trait(RETURN_LIKE) or isinstance(op, RegionTerminatorLike)


class RegionBranchLike(Interface):
    """An op that says how control moves among its regions."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (REGION_BRANCH,)

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        """Where control may go from the end of the region `source`, or from the start of the op."""
        raise NotImplementedError

    def entry_targets_for(self, constants: Sequence[Attribute | None]) -> Sequence[Region | None]:
        """Where control may go first when the operands have these constant values."""
        return self.region_targets(None)

    def entry_indices(self, target: Region | None) -> range:
        """Which of the op's own operands become the inputs of `target`."""
        return range(0)

    def target_inputs(self, target: Region | None) -> Sequence[Value]:
        """The values that receive what is forwarded to `target`."""
        return self.results if target is None else target.arguments

    def are_types_compatible(self, given: Type, wanted: Type) -> bool:
        return given is wanted

    def targets_from(
        self, source: Operation | None, constants: Sequence[Attribute | None] | None = None
    ) -> Sequence[Region | None]:
        """Where control may go from a source. `constants` has what is known of the source's operands."""
        if source is None:
            return self.region_targets(None) if constants is None else self.entry_targets_for(constants)
        if constants is not None and isinstance(source, RegionTerminatorLike):
            settled = source.targets_for(constants)
            if settled is not None:
                return settled
        return self.region_targets(source.parent_region)

    def edge_indices(self, source: Operation | None, target: Region | None) -> range:
        """Which operands of `source` become the inputs of `target`."""
        if source is None:
            return self.entry_indices(target)
        if isinstance(source, RegionTerminatorLike):
            return source.forwarded_indices(target)
        return range(len(source.operands))

    def edge_operands(self, source: Operation | None, target: Region | None) -> Sequence[Value]:
        indices = self.edge_indices(source, target)
        return (self if source is None else source).operands[indices.start : indices.stop]

    def region_edges(self) -> Iterator[tuple[Operation | None, Region | None]]:
        """Each source with each of its targets."""
        for target in self.region_targets(None):
            yield None, target
        for region in self.regions:
            for block in region.blocks:
                last = block.last_op
                if last is not None and is_region_terminator(last):
                    for target in self.region_targets(region):
                        yield last, target

    def is_repetitive(self, region: Region) -> bool:
        """Whether control may come back to `region` after leaving it."""
        return self.leads_to(region, region)

    def leads_to(self, start: Region | None, goal: Region | None) -> bool:
        """Whether control may come to the region `goal` after leaving `start`."""
        reached: set[Region] = set()
        pending = [start]
        while pending:
            for target in self.region_targets(pending.pop()):
                if target is not None and target not in reached:
                    reached.add(target)
                    pending.append(target)
        return goal in reached

    def verify_edges(self) -> None:
        for source, target in self.region_edges():
            fault = self._edge_fault(self.edge_operands(source, target), self.target_inputs(target))
            if fault:
                start = "parent" if source is None else f"Operation {source.name}"
                end = "parent" if target is None else f"Region #{self.regions.index(target)}"
                error = self.error(f"along control flow edge from {start} to {end}: {fault}")
                raise error if source is None else error.note("region branch point", position_of(source))

    def _edge_fault(self, operands: Sequence[Value], inputs: Sequence[Value]) -> str:
        if len(operands) != len(inputs):
            return f"region branch point has {len(operands)} operands, but region successor needs {len(inputs)} inputs"
        for index, (given, wanted) in enumerate(zip(operands, inputs, strict=True)):
            if not self.are_types_compatible(given.type, wanted.type):
                found = f"successor operand type #{index} '{given.type}'"
                return f"{found} should match successor input type #{index} '{wanted.type}'"
        return ""
