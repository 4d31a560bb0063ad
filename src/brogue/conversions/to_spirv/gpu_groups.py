"""The ops of the `gpu` dialect that exchange values within a subgroup or a block."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Final

from brogue.conversions.to_spirv.control import barrier, inline_region
from brogue.conversions.to_spirv.gpu_kernels import of_subgroups
from brogue.conversions.to_spirv.kernels import built_in
from brogue.conversions.to_spirv.lowering import Lanes, VulkanLowering
from brogue.conversions.to_spirv.memory import allocate
from brogue.conversions.to_spirv.rules import RULES
from brogue.dialects import gpu, spirv
from brogue.dialects.gpu.attributes import FLOAT_REDUCTIONS
from brogue.dialects.spirv import make, structured
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import I32, FloatType, IntegerType, MemRefType

_MOST_THREADS: Final = 1024  # that a reduction makes room for, where the size of the block is not known
_SUBGROUP: Final = 3  # the number of that scope
_INSTRUCTIONS: Final = {
    "add": "IAdd",
    "mul": "IMul",
    "minui": "UMin",
    "minsi": "SMin",
    "maxui": "UMax",
    "maxsi": "SMax",
    "and": "BitwiseAnd",
    "or": "BitwiseOr",
    "xor": "BitwiseXor",
}


class _Reduction:
    """A kind of reduction, as one instruction on keys that stand for the values.

    Narrow integers are widened. For a minimum or a maximum, a float becomes an integer of the same order, and a NaN the
    integer that always wins or always loses, since Vulkan's own instructions do not say what they do with one.
    """

    def __init__(self, kind: str, type: Type) -> None:
        self.kind, self.type = kind, type
        if kind in FLOAT_REDUCTIONS:
            self.instruction = f"S{kind[:3].title()}"
        else:
            self.instruction = f"F{kind.title()}" if isinstance(type, FloatType) else _INSTRUCTIONS[kind]

    def key(self, value: Value) -> Value:
        if self.kind in FLOAT_REDUCTIONS:
            bits = make.bitcast(value, IntegerType(value.type.width))
            sign = 1 << bits.type.width - 1
            extreme = -sign if self.kind in ("minimumf", "maxnumf") else sign - 1
            value = spirv.Select(spirv.IsNan(value), make.constant(extreme, bits.type), _flip_negative(bits)).result
        if isinstance(value.type, IntegerType) and value.type.width < 32:
            return make.resize(value, I32, is_signed=self.instruction.startswith("S"))
        return value

    def value(self, key: Value) -> Value:
        assert isinstance(self.type, IntegerType | FloatType)
        if isinstance(key.type, IntegerType):
            key = make.resize(key, IntegerType(self.type.width))
        return make.bitcast(_flip_negative(key), self.type) if self.kind in FLOAT_REDUCTIONS else key

    def combine(self, first: Value, second: Value) -> Value:
        prefix = "GL." if self.instruction.endswith(("Min", "Max")) else ""
        return make.same(prefix + self.instruction, first, second)


def _flip_negative(bits: Value) -> Value:
    """Orders the bits of floats as signed integers, and undoes that."""
    return spirv.Select(spirv.SLessThan(bits, 0), bits ^ (1 << bits.type.width - 1) - 1, bits).result


def _in_subgroup(name: str, value: Value, *others: Value) -> Value:
    op: Operation = getattr(spirv, f"GroupNonUniform{name}")("Subgroup", value, *others, result_types=[value.type])
    return op.result


def _check_lanes(lowering: VulkanLowering, count: Value) -> None:
    lowering.check(
        lambda: spirv.ULessThanEqual(count, of_subgroups(lowering, "gpu.subgroup_size")).result,
        "needs more lanes than the subgroups of this device have; 'gpu.subgroup_size' gives their number",
    )


def _read_lane(lowering: VulkanLowering, value: Value, source: Value, width: Value) -> tuple[Lanes, Lanes]:
    lane = of_subgroups(lowering, "gpu.lane_id")
    _check_lanes(lowering, width)
    is_valid = spirv.ULessThan(source, width) & spirv.ULessThan(lane, width)
    source = spirv.Select(is_valid, source, lane).result
    return [_in_subgroup("Shuffle", each, source) for each in lowering.lanes(value)], [is_valid]


@RULES.lower("gpu.shuffle")
def _shuffle(op: gpu.Shuffle, lowering: VulkanLowering) -> tuple[Lanes, Lanes]:
    source = lowering.scalar(op.offset)
    if op.mode != "idx":
        instruction = {"xor": "BitwiseXor", "up": "ISub", "down": "IAdd"}[op.mode]
        source = make.same(instruction, of_subgroups(lowering, "gpu.lane_id"), source)
    return _read_lane(lowering, op.value, source, lowering.scalar(op.width))


@RULES.lower("gpu.rotate")
def _rotate(op: gpu.Rotate, lowering: VulkanLowering) -> tuple[Lanes, Lanes]:
    source = (of_subgroups(lowering, "gpu.lane_id") + op.offset) & make.constant(op.width - 1, I32)
    return _read_lane(lowering, op.value, source, make.constant(op.width, I32))


@RULES.lower("gpu.subgroup_broadcast")
def _broadcast(op: gpu.SubgroupBroadcast, lowering: VulkanLowering) -> Lanes:
    if op.lane is None:
        return [
            make.instruction("GroupNonUniformBroadcastFirst", each.type, _SUBGROUP, each).result
            for each in lowering.lanes(op.src)
        ]
    source = lowering.scalar(op.lane)
    _check_lanes(lowering, source + 1)
    return [_in_subgroup("Shuffle", each, source) for each in lowering.lanes(op.src)]


@RULES.lower("gpu.subgroup_reduce")
def _subgroup_reduce(op: gpu.SubgroupReduce, lowering: VulkanLowering) -> Lanes:
    reduction = _Reduction(op.op, lowering.result_type)
    keys = [reduction.key(each) for each in lowering.lanes(op.value)]
    if op.cluster_size is None:
        whole = getattr(spirv, f"GroupNonUniform{reduction.instruction}")
        keys = [whole("Subgroup", "Reduce", key, result_types=[key.type]).result for key in keys]
    else:
        _check_lanes(lowering, make.constant(min(op.cluster_size * op.cluster_stride, 1 << 30), I32))
        for level in range(op.cluster_size.bit_length() - 1):
            mask = make.constant(op.cluster_stride << level, I32)
            keys = [reduction.combine(key, _in_subgroup("ShuffleXor", key, mask)) for key in keys]
    return [reduction.value(key) for key in keys]


@RULES.lower("gpu.all_reduce")
def _all_reduce(op: gpu.AllReduce, lowering: VulkanLowering) -> Value:
    value = lowering.scalar(op.value)
    if op.op is not None:
        reduction = _Reduction(op.op, value.type)
        return reduction.value(_reduce_block(lowering, reduction.key(value), reduction.combine))

    def combine(first: Value, second: Value) -> Value:
        [lanes] = inline_region(lowering, op.body, [[first], [second]], op.result_types)
        assert isinstance(lanes, list)
        return lanes[0]

    return _reduce_block(lowering, value, combine)


def _reduce_block(lowering: VulkanLowering, value: Value, combine: Callable[[Value, Value], Value]) -> Value:
    """A tree in workgroup memory: at each level, every other thread that is left takes in its neighbour's value."""
    room = _MOST_THREADS if lowering.block_size is None else prod(lowering.block_size)
    values = allocate(lowering, MemRefType([room], value.type, memory_space=gpu.AddressSpaceAttr("workgroup")), "parts")
    own = make.resize(built_in(lowering, "LocalInvocationIndex"), lowering.index_type)
    count = lowering.block_dim(0) * lowering.block_dim(1) * lowering.block_dim(2)

    def take_in(other: Value) -> None:
        values.store(own, combine(values.load(own), values.load(other)))

    values.store(own, value)
    barrier()
    for distance in [1 << level for level in range((room - 1).bit_length())]:
        other = own + distance
        is_due = spirv.IEqual(own & 2 * distance - 1, 0) & spirv.ULessThan(other, lowering.index_value(count))
        structured.choose(is_due, partial(take_in, other))
        barrier()
    total = values.load(0)
    barrier()
    return total
