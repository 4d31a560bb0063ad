"""Structured control flow carries buffers in place of tensors.

A loop is taken to write to its initial values, and its body starts with tensors that it may write to and that share
no memory. Copies at the end of the body keep that true for the next trip.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.ops.shared import branch_operands
from brogue.dialects import memref, scf
from brogue.interfaces.bufferizable import MAYBE_BUFFER, Alias, Bufferizable, Buffers, BufferTypes, Copies, TensorFacts
from brogue.interfaces.index_lists import constant_index
from brogue.ir.builder import building_before
from brogue.ir.core import Operation, Region, Value
from brogue.ir.types import BaseMemRefType, TensorType

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.scf import For, Forall, While
else:
    For = Forall = While = Operation


def _pass_buffers(op: Operation, receivers: Sequence[Value], buffers: Buffers) -> None:
    """Make the last operands of `op` buffers, of the types that `receivers` now have."""
    operands = op.operands
    with building_before(op):
        for at, receiver in enumerate(receivers, len(operands) - len(receivers)):
            if isinstance(operands[at].type, TensorType):
                op.set_operand(at, buffers.convert(buffers.of(operands[at]), receiver.type))


def _retype_results(op: Operation, buffers: Buffers) -> None:
    for result in op.results:
        if isinstance(result.type, TensorType):
            buffers.retype(result, buffers.type_of(result))


def _require_same(copies: Copies, end: Operation, noun: str, values: Sequence[Value], own: Sequence[Value]) -> None:
    for at, value in enumerate(values):
        if isinstance(value.type, TensorType):
            message = f"{noun} #{at} is not equivalent to the corresponding iter bbArg"
            copies.require_same_buffer(end, message, value, own[at] if at < len(own) else None)


class _Ending(Bufferizable):
    """A terminator. The op around it gives it buffers, since that knows their types."""

    def must_be_in_place(self, index: int) -> bool:
        return True

    def bufferize(self, buffers: Buffers) -> None:
        return None


Bufferizable.implement(scf.Condition)(_Ending)


@Bufferizable.implement(scf.Yield, memref.AllocaScopeReturn)
class _Yield(_Ending):
    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        parent = self.parent_op
        return () if parent is None or isinstance(parent, scf.For | scf.While) else (Alias(parent.results[index]),)


@Bufferizable.implement(scf.If, scf.IndexSwitch, scf.ExecuteRegion, memref.AllocaScope)
class _Choice(Bufferizable):
    def _yields(self) -> list[Operation]:
        ends = [block.terminator for region in self.regions for block in region.blocks]
        return [end for end in ends if isinstance(end, scf.Yield | memref.AllocaScopeReturn)]

    def incoming_tensors(self, value: Value) -> Sequence[Value]:
        return branch_operands(value) if value.op is None else [end.operands[value.index] for end in self._yields()]

    def bufferize(self, buffers: Buffers) -> None:
        _retype_results(self, buffers)
        for end in self._yields():
            _pass_buffers(end, self.results, buffers)


@Bufferizable.implement(scf.For)
class _For(Bufferizable, For):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        """Without a trip, the initial value is the result."""
        lower, upper = constant_index(self.lower_bound), constant_index(self.upper_bound)
        if lower is None or upper is None or upper <= lower or (self.is_unsigned and lower < 0):
            return True
        return facts.is_read(self.body.arguments[index - 2])

    def writes_tensor(self, index: int, facts: TensorFacts) -> bool:
        return True

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        at = index - 3
        return (Alias(self.results[at], MAYBE_BUFFER, [(self.carried_arguments()[at], self.yielded_values()[at])]),)

    def insert_copies(self, copies: Copies) -> None:
        carried, end = self.carried_arguments(), self.body.terminator
        _require_same(copies, end, "Yield operand", end.operands, carried)
        copies.copy_conflicting(self)
        copies.isolate_carried(end, carried, carried)

    def incoming_tensors(self, value: Value) -> Sequence[Value]:
        if value.op is not None:
            return [self.carried_arguments()[value.index]]
        return [self.init_args[value.index - 1], self.yielded_values()[value.index - 1]]

    def bufferize(self, buffers: Buffers) -> None:
        _pass_buffers(self, self.carried_arguments(), buffers)
        _pass_buffers(self.body.terminator, self.carried_arguments(), buffers)
        _retype_results(self, buffers)


@Bufferizable.implement(scf.While)
class _While(Bufferizable, While):
    def writes_tensor(self, index: int, facts: TensorFacts) -> bool:
        return True

    def tensor_aliases(self, index: int, facts: TensorFacts) -> Sequence[Alias]:
        results = self.results
        if index >= len(results) or results[index].type is not self.operands[index].type:
            return ()
        before = self.before.arguments[index], self.condition_op.args[index]
        after = self.after.arguments[index], self.yielded_values()[index]
        return (Alias(results[index], MAYBE_BUFFER, [before, after]),)

    def insert_copies(self, copies: Copies) -> None:
        condition, end = self.condition_op, self.after.entry.terminator
        before, after = self.before.arguments, self.after.arguments
        passed, yielded = condition.args, end.operands
        _require_same(copies, condition, "Condition arg", passed, before)
        _require_same(copies, end, "Yield operand", yielded, after)
        copies.copy_conflicting(self)
        if not copies.is_analysed():
            return
        for at, value in enumerate(passed):
            is_kept = at < len(before) and copies.are_same_buffer(value, before[at])
            if isinstance(value.type, TensorType) and not (is_kept and copies.are_same_buffer(yielded[at], after[at])):
                copies.copy_operand(condition, at + 1)
        copies.isolate_carried(end, before, ())

    def incoming_tensors(self, value: Value) -> Sequence[Value]:
        if value.op is not None:
            return [self.after.arguments[value.index]]
        if value.parent_block is self.after.entry:
            return [self.condition_op.args[value.index]]
        return [self.operands[value.index], self.yielded_values()[value.index]]

    def bufferize(self, buffers: Buffers) -> None:
        _pass_buffers(self, self.before.arguments, buffers)
        _pass_buffers(self.condition_op, self.after.arguments, buffers)
        _pass_buffers(self.after.entry.terminator, self.before.arguments, buffers)
        _retype_results(self, buffers)


@Bufferizable.implement(scf.Forall)
class _Forall(Bufferizable, Forall):
    def buffer_type(self, value: Value, types: BufferTypes) -> BaseMemRefType:
        return types.type_of(self.outputs[value.index - (self.rank if value.op is None else 0)])

    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        """All threads work in the buffers of the shared outputs, so the new loop carries nothing."""
        outputs = [buffers.of(value) for value in self.outputs]
        shared = self.carried_arguments()
        for argument, buffer in zip(shared, outputs, strict=True):
            argument.replace_uses_with(buffers.convert(buffer, argument.type))
        self.body.erase_arguments(shared)
        scf.Forall(
            self.dynamic_lower_bounds,
            self.dynamic_upper_bounds,
            self.dynamic_steps,
            self.static_lower_bounds,
            self.static_upper_bounds,
            self.static_steps,
            mapping=self.mapping,
            result_types=[],
            regions=[Region(self.region.blocks)],
            attributes=self.attributes,
        )
        return outputs
