"""`--sccp`: sparse conditional constant propagation.

`ConstantAnalysis` finds the values that are constant on every path that can run. Each gets a constant op at the top of
its function, and an op whose results are all replaced is erased if it has no other effect.
"""

from __future__ import annotations

from collections.abc import Mapping

from brogue.dataflow.constants import Constant, ConstantAnalysis
from brogue.ir.core import Block, Operation, Value
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.passes.registry import define_pass
from brogue.rewrite.constants import constants_region
from brogue.rewrite.dead_code import would_be_dead
from brogue.rewrite.rewriter import make_constant


@define_pass("sccp", title="SCCP")
def sccp(op: Operation) -> None:
    """Replace the values that are constant on every path that can run."""
    replacer = _Replacer(ConstantAnalysis(op).facts)
    pending = _blocks(op)
    while pending:
        block = pending.pop()
        for inner in block:
            replaced = [replacer.replace(result, block) for result in inner.results]
            if replaced and all(replaced) and would_be_dead(inner):
                replacer.doomed.append(inner)
            else:
                pending += _blocks(inner)
        for argument in block.arguments:
            replacer.replace(argument, block)
    for inner in replacer.doomed:
        inner.erase()


def _blocks(op: Operation) -> list[Block]:
    return [block for region in op.regions for block in reversed(region.blocks)]


class _Replacer:
    def __init__(self, facts: Mapping[Value, Constant | None]) -> None:
        self.facts = facts
        self.doomed: list[Operation] = []
        self.constants: dict[tuple[object, ...], Operation] = {}

    def replace(self, value: Value, block: Block) -> bool:
        fact, region = self.facts.get(value), constants_region(block)
        if fact is None or region is None:
            return False
        attribute, origin = fact
        made = make_constant(origin, attribute, value.type)
        if made is None:
            return False
        constant = self.constants.setdefault((region, made.spec.dialect, attribute, value.type), made)
        if constant is made:
            made.set_location(UNKNOWN_LOCATION)
            region.entry.insert(made, region.entry.first_op)
        value.replace_uses_with(constant.results[0])
        return True
