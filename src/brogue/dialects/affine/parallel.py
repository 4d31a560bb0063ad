"""The loop whose iterations may run in any order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from brogue.declare import (
    AFFINE_MAP_ATTR,
    AUTOMATIC_ALLOCATION_SCOPE,
    I64_ARRAY_ATTR,
    RECURSIVE_MEMORY_EFFECTS,
    RECURSIVELY_SPECULATABLE,
    Constraint,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    array_attr,
    enum_attr,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.affine.control import ENDS_IN_YIELD, Yield
from brogue.dialects.affine.maps import AppliedMap, HasMaps, as_bound, merged
from brogue.dialects.affine.syntax import Expressions, print_expressions
from brogue.dialects.memref.atomics import ATOMIC_KIND
from brogue.dialects.scf.terminators import new_body
from brogue.interfaces.index_lists import IndexLike
from brogue.interfaces.loops import LoopLike
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import AffineMapAttr, StringAttr
from brogue.ir.core import Block, Region, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32, INDEX, NONE, FloatType, IndexType, IntegerType, RankedTensorType

_REDUCTIONS = array_attr(enum_attr(ATOMIC_KIND), "Reduction ops")
_GROUPS = Constraint(
    "32-bit signless integer elements attribute",
    lambda attribute: isinstance(attribute, DenseElementsAttr) and attribute.element_type is I32,
    storage=DenseElementsAttr,
    kind=lambda attribute: isinstance(attribute.element_type, IntegerType | IndexType),
    to_python=lambda attribute: tuple(attribute.bit_patterns()),
    from_python=lambda sizes: DenseElementsAttr(RankedTensorType([len(sizes)], I32), sizes),
)
_PROPERTIES = ("reductions", "lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups", "steps")


def _can_reduce(kind: str, type: Type) -> bool:
    if kind in ("assign", "maxnumf", "minnumf", "xori"):
        return kind == "assign"
    if kind.endswith("f"):
        return isinstance(type, FloatType)
    if not isinstance(type, IntegerType):
        return False
    return kind.endswith("i") or (type.is_signed if kind.endswith("s") else type.is_unsigned)


def _split(bounds: AppliedMap, groups: Sequence[int]) -> list[AppliedMap]:
    return [bounds.with_results(bounds.map.results[start:end]) for start, end in pairwise([0, *accumulate(groups)])]


def _parse_bounds(p: OpParser, state: OpState, which: str, keyword: str) -> None:
    def parse_group() -> Expressions:
        return Expressions(p).parse_list("(") if p.accept(keyword) else Expressions(p).parse_one()

    groups = [group.resolve() for group in p.parse_list(parse_group, "(")]
    map, operands = merged(groups)
    state.operands += operands
    _set(state, f"{which}BoundsMap", AffineMapAttr(map))
    _set(state, f"{which}BoundsGroups", _GROUPS.wrap([len(group.map.results) for group in groups]))


def _set(state: OpState, name: str, attribute: Attribute | None) -> None:
    assert attribute is not None
    state.attributes[name] = attribute


def _parse_reduction(p: OpParser) -> str:
    start = p.start
    kind = p.parse_attribute(NONE)
    if not isinstance(kind, StringAttr):
        raise p.error("invalid kind of attribute specified", start)
    if kind.value not in ATOMIC_KIND.cases:
        raise p.error(f"invalid reduction value: {kind}", start)
    return kind.value


def _print_bounds(p: OpPrinter, groups: Sequence[AppliedMap], keyword: str) -> None:
    p.write("(")
    for at, group in enumerate(groups):
        is_single = len(group.map.results) == 1
        p.write(", " if at else "")
        p.write("" if is_single else f"{keyword}(")
        print_expressions(p, group)
        p.write("" if is_single else ")")
    p.write(")")


class Parallel(
    Op,
    LoopLike,
    HasMaps,
    name="affine.parallel",
    traits=(AUTOMATIC_ALLOCATION_SCOPE, ENDS_IN_YIELD, RECURSIVELY_SPECULATABLE, RECURSIVE_MEMORY_EFFECTS),
):
    """A loop over several counters, whose iterations may run in any order. Each result reduces what they yield.

    The groups say how many results of a bounds map belong to each counter.
    """

    reductions: Sequence[str] = prop(_REDUCTIONS)
    lower_map: AffineMap = prop(AFFINE_MAP_ATTR, name="lowerBoundsMap")
    lower_groups: Sequence[int] = prop(_GROUPS, name="lowerBoundsGroups")
    upper_map: AffineMap = prop(AFFINE_MAP_ATTR, name="upperBoundsMap")
    upper_groups: Sequence[int] = prop(_GROUPS, name="upperBoundsGroups")
    steps: Sequence[int] = prop(I64_ARRAY_ATTR)
    map_operands: VariadicOperand[IndexType] = operand(INDEX, name="mapOperands", default=())
    results_: Sequence[Value[Type]] = result(variadic=True)
    region: Region = region(sized_region(1))

    @classmethod
    def build(
        cls,
        lowers: Sequence[IndexLike | AppliedMap],
        uppers: Sequence[IndexLike | AppliedMap],
        steps: Sequence[int] | None = None,
        reductions: Sequence[str] = (),
        result_types: Sequence[Type] = (),
        **keywords: Any,
    ) -> Parallel:
        """Without `steps`, each is 1. With results, the body needs a `Yield`; without, it has one."""
        starts, ends = [as_bound(each) for each in lowers], [as_bound(each) for each in uppers]
        lower, upper = merged(starts), merged(ends)
        op = cls(
            reductions,
            lower.map,
            [len(each.map.results) for each in starts],
            upper.map,
            [len(each.map.results) for each in ends],
            [1] * len(starts) if steps is None else steps,
            lower.operands + upper.operands,
            result_types=result_types,
            **keywords,
        )
        new_body(op, 0, [INDEX] * len(starts), None if result_types else Yield)
        return op

    @property
    def body(self) -> Block:
        return self.region.entry

    @property
    def lowers(self) -> list[AppliedMap]:
        """The lower bound of each counter."""
        return _split(self.applied_maps()[0], self.lower_groups)

    @property
    def uppers(self) -> list[AppliedMap]:
        """The upper bound of each counter."""
        return _split(self.applied_maps()[1], self.upper_groups)

    def applied_maps(self) -> Sequence[AppliedMap]:
        split = self.lower_map.num_inputs
        return [AppliedMap(self.lower_map, self.operands[:split]), AppliedMap(self.upper_map, self.operands[split:])]

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        self.lower_map, self.upper_map = maps[0].map, maps[1].map
        self.map_operands = maps[0].operands + maps[1].operands

    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments

    def verify(self) -> None:
        arguments, steps = len(self.body.arguments), len(self.steps)
        lower, upper = len(self.lower_groups), len(self.upper_groups)
        if not arguments == lower == upper == steps:
            raise self.error(
                f"the number of region arguments ({arguments}) and the number of map groups for lower ({lower}) and"
                f" upper bound ({upper}), and the number of steps ({steps}) must all match"
            )
        self._verify_groups("lower", self.lower_map, self.lower_groups)
        self._verify_groups("upper", self.upper_map, self.upper_groups)
        if len(self.reductions) != len(self.results):
            raise self.error("a reduction must be specified for each output")
        if not all(map(_can_reduce, self.reductions, self.result_types)):
            raise self.error("result type cannot match reduction attribute")
        self.verify_map_operands()
        if len(self.operands) != self.lower_map.num_inputs + self.upper_map.num_inputs:
            raise self.error("expected as many operands as the bounds maps have inputs")

    def _verify_groups(self, which: str, map: AffineMap, groups: Sequence[int]) -> None:
        if 0 in groups:
            raise self.error(f"expected {which} bound map to have at least one result")
        if sum(groups) != len(map.results):
            raise self.error(f"expected {which} bounds map to have {sum(groups)} results")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        counters = p.parse_arguments("(")
        p.expect("=")
        _parse_bounds(p, state, "lower", "max")
        p.expect("to")
        _parse_bounds(p, state, "upper", "min")
        steps = [1] * len(counters)
        if p.accept("step"):
            written = Expressions(p).parse_list("(").map
            if not written.is_constant:
                raise p.error("steps must be constant integers", p.name_start)
            steps = [expr.value for expr in written.results]
        _set(state, "steps", I64_ARRAY_ATTR.wrap(steps))
        kinds: list[str] = []
        if p.accept("reduce"):
            p.expect("(")
            kinds = p.parse_list(lambda: _parse_reduction(p))
            p.expect(")")
        _set(state, "reductions", _REDUCTIONS.wrap(kinds))
        state.result_types = p.accept_arrow_types()
        for counter in counters:
            counter.type = INDEX
        state.regions = [p.parse_region(counters)]
        p.ensure_terminator(state.regions[0], "affine.yield")
        state.attributes = p.accept_attribute_dict() | state.attributes

    def print(self, p: OpPrinter) -> None:
        p.write(" (")
        p.operands(self.body.arguments)
        p.write(") = ")
        _print_bounds(p, self.lowers, "max")
        p.write(" to ")
        _print_bounds(p, self.uppers, "min")
        if any(step != 1 for step in self.steps):
            p.write(f" step ({', '.join(map(str, self.steps))})")
        if self.results:
            kinds = ", ".join(f'"{kind}"' for kind in self.reductions)
            p.write(f" reduce ({kinds}) -> (")
            p.types(self.result_types)
            p.write(")")
        p.write(" ")
        p.region(self.region, False, bool(self.results))
        p.op_attributes(self, _PROPERTIES)
