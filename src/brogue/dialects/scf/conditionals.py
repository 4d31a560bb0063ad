"""Ops that run one region at most, once."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    NO_REGION_ARGUMENTS,
    RECURSIVE_MEMORY_EFFECTS,
    RECURSIVELY_SPECULATABLE,
    UNIT_ATTR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    max_sized_region,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.scf.terminators import ENDS_IN_YIELD, Yield, new_body
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.attributes import UNIT, IntegerAttr
from brogue.ir.core import Block, Operation, Region, Value, position_of
from brogue.ir.operands import ValueLike
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, INDEX, IndexType, IntegerType
from brogue.support.hints import Any


def _add_branch(op: Operation, index: int) -> None:
    new_body(op, index, (), None if op.results else Yield)


class ExecuteRegion(Op, RegionBranchLike, name="scf.execute_region", traits=(RECURSIVE_MEMORY_EFFECTS,)):
    """Runs a region, which may have several blocks."""

    no_inline: bool = prop(UNIT_ATTR, default=False)
    results_: Sequence[Value[Type]] = result(variadic=True)
    region: Region = region()

    @classmethod
    def build(cls, result_types: Sequence[Type] = (), **keywords: Any) -> ExecuteRegion:
        """With one empty block."""
        op = cls(result_types=result_types, **keywords)
        new_body(op, 0)
        return op

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        return self.regions if source is None else (None,)

    def verify(self) -> None:
        if self.region.is_empty:
            raise self.error("region needs to have at least one block")
        if self.region.arguments:
            raise self.error("region cannot have any arguments")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.result_types = p.accept_arrow_types()
        if p.accept("no_inline"):
            state.attributes["no_inline"] = UNIT
        state.regions = [p.parse_region()]
        state.attributes.update(p.accept_attribute_dict())

    def print(self, p: OpPrinter) -> None:
        if self.results:
            p.arrow_types(self.result_types)
        p.write(" no_inline " if self.no_inline else " ")
        p.region(self.region, False)
        p.op_attributes(self, ("no_inline",))


class If(
    Op,
    RegionBranchLike,
    name="scf.if",
    traits=(ENDS_IN_YIELD, RECURSIVE_MEMORY_EFFECTS, RECURSIVELY_SPECULATABLE, NO_REGION_ARGUMENTS),
):
    """Runs one of two regions. The second may be empty if there are no results."""

    condition: Operand[IntegerType] = operand(I1)
    results_: Sequence[Value[Type]] = result(variadic=True)
    then_region: Region = region(sized_region(1), name="thenRegion")
    else_region: Region = region(max_sized_region(1), name="elseRegion")

    @classmethod
    def build(
        cls, condition: ValueLike, result_types: Sequence[Type] = (), *, with_else: bool = False, **keywords: Any
    ) -> If:
        """With results, both blocks are empty and need a `Yield`; without, they have one."""
        op = cls(condition, result_types=result_types, **keywords)
        _add_branch(op, 0)
        if with_else or result_types:
            _add_branch(op, 1)
        return op

    @property
    def then_block(self) -> Block:
        return self.then_region.entry

    @property
    def else_block(self) -> Block:
        """The second region's block; it must have one."""
        return self.else_region.entry

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        if source is not None:
            return (None,)
        then, otherwise = self.regions
        return then, None if otherwise.is_empty else otherwise

    def entry_targets_for(self, constants: Sequence[Attribute | None]) -> Sequence[Region | None]:
        targets = self.region_targets(None)
        if not isinstance(constants[0], IntegerAttr):
            return targets
        then, otherwise = targets
        return [then if constants[0].value else otherwise]

    def verify(self) -> None:
        if self.results and self.else_region.is_empty:
            raise self.error("must have an else block if defining values")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.operands = [p.resolve(p.parse_operand(), I1)]
        state.result_types = p.accept_arrow_types()
        state.regions = [p.parse_region(), Region()]
        p.ensure_terminator(state.regions[0], "scf.yield")
        if p.accept("else"):
            state.regions[1] = p.parse_region()
            p.ensure_terminator(state.regions[1], "scf.yield")
        state.attributes = p.accept_attribute_dict()

    def print(self, p: OpPrinter) -> None:
        types = self.result_types
        p.write(" ")
        p.operand(self.condition)
        if types:
            p.write(" -> (")
            p.types(types)
            p.write(")")
        p.write(" ")
        p.region(self.then_region, False, bool(types))
        if not self.else_region.is_empty:
            p.write(" else ")
            p.region(self.else_region, False, bool(types))
        p.op_attributes(self)


class IndexSwitch(
    Op,
    RegionBranchLike,
    name="scf.index_switch",
    traits=(RECURSIVE_MEMORY_EFFECTS, ENDS_IN_YIELD),
    syntax=r"""$arg attr-dict (`->` type($results)^)? custom<Cases>($cases, $caseRegions) `\n`
        `` `default` $defaultRegion""",
):
    """Runs the region that is listed for an index."""

    arg: Operand[IndexType] = operand(INDEX)
    cases: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    results_: Sequence[Value[Type]] = result(variadic=True)
    default_region: Region = region(sized_region(1), name="defaultRegion")
    case_regions: Sequence[Region] = region(sized_region(1), variadic=True, name="caseRegions")

    @classmethod
    def build(
        cls, arg: ValueLike, cases: Sequence[int], result_types: Sequence[Type] = (), **keywords: Any
    ) -> IndexSwitch:
        """With results, each block is empty and needs a `Yield`; without, it has one."""
        op = cls(arg, cases, result_types=result_types, regions=[Region() for _ in range(len(cases) + 1)], **keywords)
        for index in range(len(op.regions)):
            _add_branch(op, index)
        return op

    def region_for(self, index: int) -> Region:
        return self.case_regions[self.cases.index(index)] if index in self.cases else self.default_region

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        return self.regions if source is None else (None,)

    def entry_targets_for(self, constants: Sequence[Attribute | None]) -> Sequence[Region | None]:
        return [self.region_for(constants[0].signed)] if isinstance(constants[0], IntegerAttr) else self.regions

    def verify(self) -> None:
        if len(self.cases) != len(self.case_regions):
            raise self.error(f"has {len(self.case_regions)} case regions but {len(self.cases)} case values")
        seen = set()
        for number in self.cases:
            if number in seen:
                raise self.error(f"has duplicate case value: {number}")
            seen.add(number)
        self._verify_branch(self.default_region, "default region")
        for index, branch in enumerate(self.case_regions):
            self._verify_branch(branch, f"case region #{index}")

    def _verify_branch(self, branch: Region, name: str) -> None:
        last = branch.entry.terminator
        if not isinstance(last, Yield):
            raise self.error(f"expected region to end with scf.yield, but got {last.name}")
        given, wanted = last.operand_types, self.result_types
        if len(given) != len(wanted):
            error = self.error(f"expected each region to return {len(wanted)} values, but {name} returns {len(given)}")
            raise error.note("see yield operation here", position_of(last))
        for index, (found, expected) in enumerate(zip(given, wanted, strict=True)):
            if found is not expected:
                error = self.error(f"expected result #{index} of each region to be '{expected}'")
                raise error.note(f"{name} returns '{found}' here", position_of(last))

    @staticmethod
    def parse_cases(p: OpParser) -> tuple[list[int], list[Region]]:
        numbers, regions = [], []
        while p.accept("case"):
            numbers.append(IntegerAttr(p.parse_integer()).signed)
            regions.append(p.parse_region())
        return numbers, regions

    @staticmethod
    def print_cases(p: OpPrinter, op: IndexSwitch, numbers: Sequence[int], regions: Sequence[Region]) -> None:
        for number, branch in zip(numbers, regions, strict=False):
            p.newline()
            p.write(f"case {number} ")
            p.region(branch, False)
