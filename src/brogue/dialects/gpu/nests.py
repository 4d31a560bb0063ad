"""Nests of mapped loops: which axis of a launch runs each of their dimensions, and the loops that are left to do."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import mul
from typing import NamedTuple

from brogue.dialects import arith, scf
from brogue.dialects.gpu.attributes import AXES, BlockMappingAttr, LoopDimMappingAttr, ThreadMappingAttr
from brogue.interfaces.index_lists import Index, constant_index
from brogue.ir.affine_expr import CONSTANT
from brogue.ir.attributes import AffineMapAttr, ArrayAttr
from brogue.ir.builder import Builder
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.term import Attribute
from brogue.ir.types import INDEX
from brogue.rewrite import is_effect_free

BLOCKS = tuple(f"block_{axis}" for axis in AXES)
THREADS = tuple(f"thread_{axis}" for axis in AXES)

Loop = scf.Parallel | scf.Forall
Range = tuple[Index, Index, Index]


class Axis(NamedTuple):
    """One of the six axes of a launch. `wanted` is the number that its `size` was made from."""

    id: Value
    size: Value
    wanted: Index


class MappedLoop(NamedTuple):
    """`dimensions` has, for each axis, the dimensions that are flattened onto it, the fastest first."""

    op: Loop
    dimensions: dict[str, list[int]]

    def ranges(self, axis: str) -> list[Range]:
        ranges = [(_known(start), _known(end), _known(step)) for start, end, step in self.op.loop_ranges()]
        return [ranges[at] for at in self.dimensions[axis]]


def _known(index: Index) -> Index:
    number = constant_index(index)
    return index if number is None else number


def _processor(attribute: Attribute) -> tuple[str, int]:
    """The axis that an entry of a mapping asks for, and its rank among linear dimensions, which share the axis x."""
    if isinstance(attribute, LoopDimMappingAttr):
        return attribute.processor, 0
    if isinstance(attribute, BlockMappingAttr):
        level, name = "block", attribute.block
    elif isinstance(attribute, ThreadMappingAttr):
        level, name = "thread", attribute.thread
    else:
        return "sequential", 0
    return (f"{level}_{name}", 0) if name in AXES else (f"{level}_x", int(name.removeprefix("linear_dim_")))


def _mapped(op: Operation, free: Collection[str]) -> MappedLoop | None:
    mapping = op.get_attribute("mapping")
    if not isinstance(op, Loop) or op.results or not isinstance(mapping, ArrayAttr):
        return None
    entries = [_processor(each) for each in mapping.elements if not getattr(each, "is_device_mask", False)]
    if len(entries) != len(op.induction_variables()):
        raise op.error("needs one entry in its 'mapping' for each dimension")
    dimensions: dict[str, list[int]] = {}
    for at in sorted(range(len(entries)), key=lambda at: entries[at][1]):
        if entries[at][0] in free:
            dimensions.setdefault(entries[at][0], []).append(at)
    return MappedLoop(op, dimensions) if dimensions else None


def nest_at(op: Operation, free: Collection[str]) -> list[MappedLoop]:
    """`op` if it asks for one of the `free` axes, and each such loop that is all that the one before it does."""
    nest = []
    while (loop := _mapped(op, free)) is not None:
        nest.append(loop)
        free = [axis for axis in free if axis not in loop.dimensions]
        active = [each for each in loop.op.body.ops[:-1] if not is_effect_free(each)]
        if len(active) != 1:
            break
        op = active[0]
    return nest


def trip_count(start: Index, end: Index, step: Index) -> Index:
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        return max(-((start - end) // max(step, 1)), 0)
    span = as_value(end if start == 0 else end - start, INDEX)
    return arith.MaxSI(span if step == 1 else arith.CeilDivSI(span, step), 0).result


def total_trips(ranges: Sequence[Range]) -> Index:
    return reduce(mul, [trip_count(*each) for each in ranges])


def most_trips(ranges: Sequence[Range]) -> int | None:
    """A bound on `total_trips`, which sees through the minimum that ends a partial tile."""
    total = 1
    for start, end, step in ranges:
        most = _upper_bound(end)
        if most is None or not isinstance(start, int) or not isinstance(step, int):
            return None
        total *= len(range(start, most, max(step, 1)))
    return total


def _upper_bound(index: Index) -> int | None:
    if isinstance(index, int):
        return index
    source = index.op
    if isinstance(source, arith.MinSI):
        return min((each for each in map(constant_index, source.operands) if each is not None), default=None)
    if source is not None and source.name == "affine.min":
        held = source.get_attribute("map")
        assert isinstance(held, AffineMapAttr)
        return min((each.value for each in held.map.results if each.kind == CONSTANT), default=None)
    return None


def spread(loop: MappedLoop, axes: Mapping[str, Axis], is_exact: Collection[str] = ()) -> None:
    """Replace the loop with the share of one thread. The axes in `is_exact` have one processor for each trip."""
    op, counters = loop.op, dict[int, Value]()
    builder = Builder(op)
    last: Operation = op  # new ops go before it, and it moves into each new loop
    with builder:
        for name, dimensions in sorted(loop.dimensions.items(), reverse=True):
            ranges = loop.ranges(name)
            trip, last = (axes[name].id, last) if name in is_exact else _share(ranges, axes[name], last)
            builder.point_before(last)
            counters |= zip(dimensions, _counters(trip, ranges), strict=True)
        for at, (start, end, step) in enumerate(op.loop_ranges()):
            if at not in counters:
                inner = scf.For.build(start, end, step).body
                counters[at], last = inner.arguments[0], inner.terminator
                builder.point_before(last)
    for at, variable in enumerate(op.induction_variables()):
        variable.replace_uses_with(counters[at])
    for each in op.body.ops[:-1]:
        each.move_before(last)
    op.erase()


def _share(ranges: Sequence[Range], axis: Axis, last: Operation) -> tuple[Value, Operation]:
    """The trip that this processor makes, and the op before which it makes it. It takes every `size`th one."""
    total, most = total_trips(ranges), most_trips(ranges)
    if total == axis.wanted:
        return axis.id, last
    if most is not None and isinstance(axis.wanted, int) and most <= axis.wanted:
        return axis.id, scf.If.build(arith.CmpI("slt", axis.id, total)).then_region.entry.terminator
    body = scf.For.build(axis.id, total, axis.size).body
    return body.arguments[0], body.terminator


def _counters(trip: Value, ranges: Sequence[Range]) -> list[Value]:
    counters = []
    for at, (start, end, step) in enumerate(ranges, 1):
        own = trip
        if at < len(ranges):
            count = as_value(trip_count(start, end, step), INDEX)
            own, trip = arith.RemUI(trip, count).result, arith.DivUI(trip, count).result
        counters.append(own * step + start)
    return counters
