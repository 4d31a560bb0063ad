"""The sequential loop and the conditional."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from brogue.declare import (
    AFFINE_MAP_ATTR,
    AUTOMATIC_ALLOCATION_SCOPE,
    INDEX_ATTR,
    NO_REGION_ARGUMENTS,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    RECURSIVELY_SPECULATABLE,
    RETURN_LIKE,
    TERMINATOR,
    Argument,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    implicit_terminator,
    instance_of,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.affine.maps import SYMBOL_IDENTITY, AppliedMap, HasMaps, as_bound
from brogue.dialects.affine.syntax import parse_attribute_of, parse_inputs_for, print_inputs
from brogue.dialects.scf.terminators import new_body
from brogue.interfaces.index_lists import Index, IndexLike
from brogue.interfaces.loops import LoopLike
from brogue.interfaces.regions import RegionBranchLike, RegionTerminatorLike
from brogue.ir.affine import AffineMap, IntegerSet, constant
from brogue.ir.attributes import AffineMapAttr, IntegerAttr, IntegerSetAttr
from brogue.ir.builder import enclosing_op
from brogue.ir.core import Block, Region, Value
from brogue.ir.operands import ValueLike, as_values
from brogue.ir.term import Type
from brogue.ir.types import INDEX, IndexType

ENDS_IN_YIELD = implicit_terminator("affine.yield")

_INTEGER_SET_ATTR = instance_of(IntegerSetAttr, "IntegerSet attribute").replace(
    to_python=attrgetter("set"), from_python=IntegerSetAttr
)
_CARRIED_MISMATCH = "mismatch between the number of loop-carried values and results"


class Yield(
    Op,
    RegionTerminatorLike,
    name="affine.yield",
    traits=(PURE, TERMINATOR, RETURN_LIKE),
    syntax="attr-dict ($values^ `:` type($values))?",
):
    """Hands values to the loop or conditional around it."""

    values: VariadicOperand[Type] = operand(default=())

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        parent = enclosing_op()
        return {} if parent is None else {"values": parent.result_types}

    def verify(self) -> None:
        parent = self.parent_op
        if parent is None or parent.name not in ("affine.for", "affine.if", "affine.parallel"):
            raise self.error("only terminates affine.if/for/parallel regions")
        if len(parent.results) != len(self.operands):
            raise self.error("parent of yield must have same number of results as the yield operands")
        if tuple(parent.result_types) != self.operand_types:
            raise self.error("types mismatch between yield op and its parent")


def _parse_bound(p: OpParser, prefix: str) -> AppliedMap:
    has_prefix = p.accept(prefix)
    names = p.parse_operands()
    if len(names) > 1:
        raise p.error("expected only one loop bound operand", p.name_start)
    if names:
        return AppliedMap(SYMBOL_IDENTITY, (p.resolve(names[0], INDEX),))
    start = p.start
    bound = p.parse_attribute(INDEX)
    if isinstance(bound, IntegerAttr):
        return AppliedMap(AffineMap(0, 0, [constant(bound.signed)]))
    if not isinstance(bound, AffineMapAttr):
        raise p.error("expected valid affine map representation for loop bounds", p.name_start)
    map = bound.map
    operands = parse_inputs_for(p, map.num_dims, map.num_symbols, "affine map")
    if len(map.results) > 1 and not has_prefix:
        which = "lower" if prefix == "max" else "upper"
        raise p.error(f"{which} loop bound affine map with multiple results requires '{prefix}' prefix", start)
    return AppliedMap(map, tuple(operands))


def _print_bound(p: OpPrinter, bound: AppliedMap, prefix: str) -> None:
    map, operands = bound
    if not map.num_inputs and bound.number is not None:
        p.write(str(bound.number))
    elif map is SYMBOL_IDENTITY:
        p.operand(operands[0])
    else:
        if len(map.results) != 1:
            p.write(f"{prefix} ")
        print_inputs(p, AffineMapAttr(map), operands, map.num_dims)


class For(
    Op,
    LoopLike,
    RegionBranchLike,
    HasMaps,
    name="affine.for",
    traits=(AUTOMATIC_ALLOCATION_SCOPE, ENDS_IN_YIELD, RECURSIVE_MEMORY_EFFECTS),
):
    """Counts from the greatest result of one map up to, but not including, the least result of another."""

    lower_operands: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="lowerBoundOperands")
    upper_operands: VariadicOperand[IndexType] = operand(INDEX, variadic=True, name="upperBoundOperands")
    inits: VariadicOperand[Type] = operand(variadic=True)
    lower_map: AffineMap = prop(AFFINE_MAP_ATTR, name="lowerBoundMap")
    upper_map: AffineMap = prop(AFFINE_MAP_ATTR, name="upperBoundMap")
    step: int = prop(INDEX_ATTR)
    results_: Sequence[Value[Type]] = result(variadic=True)
    region: Region = region(sized_region(1))

    @classmethod
    def build(
        cls,
        lower: IndexLike | AppliedMap,
        upper: IndexLike | AppliedMap,
        step: int = 1,
        inits: Sequence[ValueLike] = (),
        **keywords: Any,
    ) -> For:
        """With `inits`, the body needs a `Yield`; without, it has one."""
        start, end, values = as_bound(lower), as_bound(upper), as_values(inits)
        types = [value.type for value in values]
        op = cls(start.operands, end.operands, values, start.map, end.map, step, result_types=types, **keywords)
        new_body(op, 0, [INDEX, *types], None if types else Yield)
        return op

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def induction_variable(self) -> Value:
        return self.body.arguments[0]

    @property
    def lower(self) -> AppliedMap:
        return AppliedMap(self.lower_map, tuple(self.lower_operands))

    @lower.setter
    def lower(self, bound: AppliedMap) -> None:
        self.lower_map, self.lower_operands = bound

    @property
    def upper(self) -> AppliedMap:
        return AppliedMap(self.upper_map, tuple(self.upper_operands))

    @upper.setter
    def upper(self, bound: AppliedMap) -> None:
        self.upper_map, self.upper_operands = bound

    def applied_maps(self) -> Sequence[AppliedMap]:
        return [self.lower, self.upper]

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        self.lower, self.upper = maps

    def loop_inits(self) -> Sequence[Value]:
        return self.inits

    def carried_arguments(self) -> Sequence[Value]:
        return self.body.arguments[1:]

    def yielded_values(self) -> Sequence[Value]:
        return self.body.terminator.operands

    def loop_results(self) -> Sequence[Value]:
        return self.results

    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments[:1]

    def loop_ranges(self) -> Sequence[tuple[Index, Index, Index]]:
        """Nothing unless both bounds are numbers."""
        lower, upper = self.lower.number, self.upper.number
        return [] if lower is None or upper is None else [(lower, upper, self.step)]

    def trip_count(self) -> int | None:
        lower, upper, step = self.lower.number, self.upper.number, self.step
        if lower is None or upper is None or step <= 0:
            return None
        return max(0, -((lower - upper) // step))

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        trips = self.trip_count()
        if trips is None or (source is not None and trips > 1):
            return self.region, None
        if source is None:
            return (self.region,) if trips else (None,)
        return (None,) if trips else ()

    def entry_indices(self, target: Region | None) -> range:
        count = len(self.operands)
        return range(count - len(self.inits), count)

    def target_inputs(self, target: Region | None) -> Sequence[Value]:
        return self.results if target is None else target.arguments[1:]

    def is_speculatable(self) -> bool | str:
        # With any other step, the counter may wrap around and never reach the bound.
        return self.step == 1 and "recursive"

    def verify_regions(self) -> None:
        if self.body.argument_types[:1] != (INDEX,):
            raise self.error("expected body to have a single index argument for the induction variable")
        self.verify_map_operands()
        for which, (map, operands) in (("lower", self.lower), ("upper", self.upper)):
            if not map.results:
                raise self.error(f"expected {which} bound map to have at least one result")
            if len(operands) != map.num_inputs:
                raise self.error(f"expected as many {which} bound operands as the map has inputs")
        if self.step <= 0:
            raise self.error(f"expected step to be a positive integer, got {self.step}")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        counter = p.parse_argument()
        counter.type = INDEX
        p.expect("=")
        lower = _parse_bound(p, "max")
        p.expect("to", " between bounds")
        upper = _parse_bound(p, "min")
        step = _parse_step(p) if p.accept("step") else IntegerAttr(1, INDEX)
        carried: list[Argument] = []
        inits: list[Value] = []
        if p.accept("iter_args"):
            carried, names = p.parse_assignments()
            p.expect("->")
            state.result_types = types = p.parse_function_results()
            for argument, name, type in zip(carried, names, types, strict=False):
                argument.type = type
                inits.append(p.resolve(name, type))
            if len(carried) != len(types):
                raise p.error(_CARRIED_MISMATCH, p.name_start)
        state.regions = [p.parse_region([counter, *carried])]
        p.ensure_terminator(state.regions[0], "affine.yield")
        state.attributes = p.accept_attribute_dict()
        state.attributes.update(
            lowerBoundMap=AffineMapAttr(lower.map), upperBoundMap=AffineMapAttr(upper.map), step=step
        )
        state.add_segments(lower.operands, upper.operands, inits)

    def print(self, p: OpPrinter) -> None:
        arguments, inits = self.body.arguments, self.inits
        p.write(" ")
        p.argument(arguments[0], with_type=False)
        p.write(" = ")
        _print_bound(p, self.lower, "max")
        p.write(" to ")
        _print_bound(p, self.upper, "min")
        if self.step != 1:
            p.write(f" step {self.step}")
        if inits:
            p.write(" iter_args")
            p.assignments(arguments[1:], inits)
            p.write(" -> (")
            p.types(self.result_types)
            p.write(")")
        p.write(" ")
        p.region(self.region, False, bool(inits))
        p.op_attributes(self, ("lowerBoundMap", "upperBoundMap", "step", "operandSegmentSizes"))


def _parse_step(p: OpParser) -> IntegerAttr:
    start = p.start
    step = p.parse_attribute(INDEX)
    if not isinstance(step, IntegerAttr):
        raise p.error("invalid kind of attribute specified", start)
    if step.signed < 0:
        raise p.error("expected step to be representable as a positive signed integer", start)
    return step


class If(
    Op,
    RegionBranchLike,
    HasMaps,
    name="affine.if",
    traits=(ENDS_IN_YIELD, RECURSIVELY_SPECULATABLE, RECURSIVE_MEMORY_EFFECTS, NO_REGION_ARGUMENTS),
):
    """Runs its first region if its operands lie in an integer set, and its second, which may be empty, if not."""

    condition: IntegerSet = prop(_INTEGER_SET_ATTR)
    operands_: VariadicOperand[Any] = operand(default=())
    results_: Sequence[Value[Type]] = result(variadic=True)
    then_region: Region = region(sized_region(1), name="thenRegion")
    else_region: Region = region(name="elseRegion")

    @classmethod
    def build(
        cls,
        condition: IntegerSet,
        operands: Sequence[Value],
        result_types: Sequence[Type] = (),
        *,
        with_else: bool = False,
        **keywords: Any,
    ) -> If:
        """With results, both blocks are empty and need a `Yield`; without, they have one."""
        op = cls(condition, operands, result_types=result_types, **keywords)
        for index in range(2 if with_else or result_types else 1):
            new_body(op, index, (), None if result_types else Yield)
        return op

    @property
    def then_block(self) -> Block:
        return self.then_region.entry

    @property
    def else_block(self) -> Block:
        """The second region's block; it must have one."""
        return self.else_region.entry

    def applied_maps(self) -> Sequence[AppliedMap]:
        """One map, whose results are the constraints of the set."""
        set = self.condition
        return [AppliedMap(AffineMap(set.num_dims, set.num_symbols, set.constraints), self.operands)]

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        map, self.operands_ = maps[0]
        self.condition = IntegerSet(map.num_dims, map.num_symbols, map.results, self.condition.equalities)

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        if source is not None:
            return (None,)
        return self.then_region, None if self.else_region.is_empty else self.else_region

    def verify(self) -> None:
        if len(self.operands) != self.condition.num_inputs:
            raise self.error("operand count and condition integer set dimension and symbol count must match")
        self.verify_map_operands()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        condition = parse_attribute_of(p, IntegerSetAttr)
        state.operands = parse_inputs_for(p, condition.set.num_dims, condition.set.num_symbols, "integer set")
        state.result_types = p.accept_arrow_types()
        state.regions = [p.parse_region()]
        if p.accept("else"):
            state.regions.append(p.parse_region())
        for branch in state.regions:
            p.ensure_terminator(branch, "affine.yield")
        state.attributes = p.accept_attribute_dict() | {"condition": condition}

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        print_inputs(p, IntegerSetAttr(self.condition), self.operands, self.condition.num_dims)
        if self.results:
            p.arrow_types(self.result_types)
        p.write(" ")
        p.region(self.then_region, False, bool(self.results))
        if not self.else_region.is_empty:
            p.write(" else ")
            p.region(self.else_region, False, bool(self.results))
        p.op_attributes(self, ("condition",))
