"""The set to which the modules of this package add their rules, and the rules for what is not of a core dialect."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import Final, TypeVar

from brogue.conversions.to_spirv.lowering import Lanes, VulkanLowering
from brogue.ir.core import Operation, Value
from brogue.rewrite import RuleSet
from brogue.rewrite.casts import CAST_NAME
from brogue.rewrite.contributions import contributed_types

RULES: Final = RuleSet()

LaneRule = Callable[..., Value | tuple[Value, ...]]
F = TypeVar("F", bound=LaneRule)


def by_lanes(*names: str) -> Callable[[F], F]:
    """Add a rule for some elementwise ops, which calls `function(lowering, *scalars)` for each lane."""

    def add(function: F) -> F:
        @RULES.lower(*names)
        def elementwise(op: Operation, lowering: VulkanLowering) -> tuple[Lanes, ...]:
            count = lowering.lane_count(op.result_types[0])
            operands = [lowering.lanes(value) for value in op.operands]
            results: tuple[Lanes, ...] = tuple([] for _ in op.results)
            for at in range(count):
                made = function(lowering, *[lanes[at % len(lanes)] for lanes in operands])  # a scalar serves all
                for lanes, lane in zip(results, made if isinstance(made, tuple) else (made,), strict=True):
                    lanes.append(lane)
            return results

        return function

    return add


@RULES.lower(CAST_NAME)
def _parts(op: Operation, lowering: VulkanLowering) -> tuple[Lanes, ...]:
    """A cast between a dialect's own type and the types that it becomes. The lanes of those stand for either."""
    if len(op.results) == 1 and contributed_types(op.result.type) is not None:
        return ([lane for value in op.operands for lane in lowering.lanes(value)],)
    if len(op.operands) == 1 and contributed_types(op.operands[0].type) is not None:
        lanes = iter(lowering.lanes(op.operands[0]))
        return tuple(list(islice(lanes, lowering.lane_count(type))) for type in op.result_types)
    raise lowering.unsupported(op)
