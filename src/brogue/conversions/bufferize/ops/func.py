"""Functions take and return buffers, and a call does to its operands what the callee's summary says."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.ops.shared import branch_operands
from brogue.dialects import func
from brogue.dialects.bufferization.attributes import BUFFER_LAYOUT, WRITABLE
from brogue.interfaces.bufferizable import MAYBE_BUFFER, Alias, Bufferizable, Buffers, BufferTypes, TensorFacts
from brogue.ir.attributes import FALSE
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import BaseMemRefType, FunctionType, MemRefType, TensorType

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.func import Func
else:
    Func = Operation


def _input_type(function: func.Func, index: int, types: BufferTypes) -> Type:
    type = function.input_types[index]
    if not isinstance(type, TensorType):
        return type
    buffer = types.boundary_type(type, function)
    layout = function.input_attributes(index).entries.get(BUFFER_LAYOUT)
    if layout is None:
        return buffer
    if not buffer.has_rank:
        raise function.error(f"cannot give a layout to argument #{index}, which has no rank")
    return MemRefType(buffer.shape, buffer.element_type, layout, buffer.memory_space)


def _output_type(type: Type, user: Operation, types: BufferTypes) -> Type:
    return types.boundary_type(type, user) if isinstance(type, TensorType) else type


def _is_parameter(value: Value) -> bool:
    return value.parent_block is not None and value.parent_block.is_entry


@Bufferizable.implement(func.Func)
class _Func(Bufferizable, Func):
    def is_writable_tensor(self, value: Value, facts: TensorFacts) -> bool:
        return not _is_parameter(value) or self.input_attributes(value.index).entries.get(WRITABLE) is not FALSE

    def incoming_tensors(self, value: Value) -> Sequence[Value]:
        return branch_operands(value)

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType | None:
        type = _input_type(self, value.index, types) if _is_parameter(value) else None
        return type if isinstance(type, BaseMemRefType) else None

    def bufferize(self, buffers: Buffers) -> None:
        inputs = [_input_type(self, at, buffers) for at in range(len(self.input_types))]
        self.function_type = FunctionType(inputs, [_output_type(type, self, buffers) for type in self.output_types])


@Bufferizable.implement(func.Return)
class _Return(Bufferizable):
    def bufferize(self, buffers: Buffers) -> None:
        for at, value in enumerate(self.operands):
            self.set_operand(at, buffers.convert(buffers.of(value), _output_type(value.type, self, buffers)))


@Bufferizable.implement(func.Call)
class _Call(Bufferizable):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        summary = facts.summary_of(self)
        return summary is None or index in summary.reads

    def writes_tensor(self, index: int, facts: TensorFacts) -> bool:
        summary = facts.summary_of(self)
        return summary is None or index in summary.writes

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        summary, results = facts.summary_of(self), self.results
        if summary is None:
            return [Alias(result, MAYBE_BUFFER) for result in results if isinstance(result.type, TensorType)]
        return [Alias(results[at], relation) for at, relation in summary.aliases.get(index, ())]

    def is_writable_tensor(self, value: Value, facts: TensorFacts) -> bool:
        summary = facts.summary_of(self)
        return summary is not None and value.index not in summary.read_only_results

    def sharing_results(self, facts: TensorFacts) -> Sequence[Sequence[Value]]:
        summary, results = facts.summary_of(self), self.results
        return [] if summary is None else [[results[at] for at in group] for group in summary.shared_results]

    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType | None:
        type = _output_type(self._callee(types).output_types[value.index], self, types)
        return type if isinstance(type, BaseMemRefType) else None

    def _callee(self, types: BufferTypes) -> func.Func:
        callee = types.callee_of(self)
        assert isinstance(callee, func.Func)
        return callee

    def bufferize(self, buffers: Buffers) -> None:
        callee = self._callee(buffers)
        for at, value in enumerate(self.operands):
            self.set_operand(at, buffers.convert(buffers.of(value), _input_type(callee, at, buffers)))
        for result in self.results:
            if isinstance(result.type, TensorType):
                buffers.retype(result, buffers.type_of(result))
