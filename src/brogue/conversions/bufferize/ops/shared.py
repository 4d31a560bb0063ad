"""Base classes for kinds of op that several dialects have."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.bufferize.sizes import dynamic_among, stated_sizes
from brogue.dialects.bufferization.tensors import plain_buffer_type
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.bufferizable import Alias, Bufferizable, Buffers, BufferTypes, TensorFacts
from brogue.ir.builder import Builder
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Region, Value
from brogue.ir.types import BaseMemRefType, TensorType


class Viewing(Bufferizable):
    """An op whose result shows the buffer of its operand, and that does not touch the elements."""

    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return False

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        return (Alias(self.result),)


class Allocating(Bufferizable):
    """An op whose result gets a new buffer."""

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return plain_buffer_type(value.type, types.default_space(value))

    def allocate_result(self, buffers: Buffers) -> Value:
        type = self.result.type
        sizes = [] if type.has_static_shape else dynamic_among(stated_sizes(self.result), type)
        return buffers.allocate(buffers.type_of(self.result), sizes)


def remake_on_buffers(op: Operation, buffers: Buffers) -> Operation:
    """The same op, which takes over its regions, with buffers for its operands and without its tensor results."""
    operands = [buffers.of(value) for value in op.operands]
    regions = [Region(region.blocks) for region in op.regions]
    types = [type for type in op.result_types if not isinstance(type, TensorType)]
    return Builder(op).insert(create_op(op.spec, operands, types, {**op.properties, **op.attributes}, regions))


def branch_operands(argument: Value) -> list[Value]:
    """What the branches to a block pass for one of its arguments."""
    block = argument.parent_block
    assert block is not None
    return [
        branch.successor_operands(index)[argument.index - branch.produced_operand_count(index)]
        for branch, index in reversed(block.edges)
        if isinstance(branch, BranchLike)
    ]
