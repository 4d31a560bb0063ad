"""An op of `linalg`, or a user's structured op, is the same op on buffers, and writes to its destinations."""

from __future__ import annotations

from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING

from brogue.conversions.bufferize.ops.shared import remake_on_buffers
from brogue.conversions.bufferize.sizes import folded_size, folded_sizes
from brogue.dialects import linalg
from brogue.dialects.linalg.structured import PARALLEL, shape_of
from brogue.interfaces.bufferizable import Bufferizable, Buffers, TensorFacts
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import Index
from brogue.ir.affine_expr import DIM
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC

if TYPE_CHECKING:  # as base classes, these only tell the type checker what `self` is
    from brogue.dialects.linalg import Structured
else:
    Structured = Operation

_attaching = Lock()


def attach(op: Operation) -> None:
    """There are many such ops, and each is defined only when it is used, so each gets the interface only then too."""
    kind = type(op)
    with _attaching:
        if issubclass(kind, Bufferizable):
            return
        if issubclass(kind, linalg.Structured):
            Bufferizable.implement(kind)(_Copy if op.name == "linalg.copy" else _Structured)
        elif op.name == "linalg.softmax":
            Bufferizable.implement(kind)(_Softmax)


class _InDestinations(Bufferizable):
    def bufferize(self, buffers: Buffers) -> Sequence[Value]:
        assert isinstance(self, DestinationStyle)
        operands = remake_on_buffers(self, buffers).operands
        return [operands[at] for at in self.destination_indices()]


class _Softmax(_InDestinations):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return index == 0

    def result_sizes(self, result: Value) -> Sequence[Index]:
        return folded_sizes(self.operands[0])


class _Structured(_InDestinations, Structured):
    def reads_tensor(self, index: int, facts: TensorFacts) -> bool:
        return not self.overwrites(index) if index in self.destination_indices() else self.payload_reads(index)

    def is_elementwise_on(self, first: int, second: int) -> bool:
        maps = self.maps()
        return maps[first].is_identity and maps[second].is_identity and set(self.iterators()) <= {PARALLEL}

    def result_sizes(self, result: Value) -> Sequence[Index]:
        """From the first operand that each loop runs over, which is seldom the destination."""
        sizes = [folded_sizes(value) if shape_of(value.type) else [] for value in self.operands]
        sources, index = self.loop_sources(), self.destination_indices()[result.index]
        found: list[Index] = []
        for axis, expr in enumerate(self.maps()[index].results):
            at, source_axis = sources[expr.value] if expr.kind == DIM else (index, axis)
            if result.type.shape[axis] != DYNAMIC or at == index:
                found.append(folded_size(self.operands[index], axis))
            else:
                found.append(sizes[at][source_axis])
        return found


class _Copy(_Structured):
    def inserted_part(self) -> tuple[int, int]:
        return 0, 1

    def is_inserted_part(self, value: Value) -> bool:
        return value is self.operands[1]
