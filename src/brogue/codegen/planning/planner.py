"""Decides what is stored, where and in which layout, and what may be changed in place."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Final

import numpy as np

from brogue.codegen.folding import can_fold, fold, storage_dtype
from brogue.codegen.indices import number, total
from brogue.codegen.nodes import (
    APPLY,
    UNDEFINED,
    VAR,
    Buffer,
    Node,
    loads_in,
    new_scalar,
    node,
    reads_memory,
    var,
    walk,
)
from brogue.codegen.options import Machine
from brogue.codegen.planning.payloads import number_node, run_block
from brogue.codegen.planning.sharing import indexed_tensor, shared_values, used_values
from brogue.codegen.planning.tensors import Tensor, axes_of, plain_type, view_of
from brogue.codegen.scheduling.lanes import best_order
from brogue.codegen.scheduling.stripes import schedule_all
from brogue.codegen.scheduling.work import Work
from brogue.codegen.steps import Let, Step
from brogue.dialects import tensor as tensor_ops
from brogue.ir.arrays import to_numpy
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr, ElementsAttr
from brogue.ir.term import Type
from brogue.ir.types import BF16

_TALLEST: Final = 200  # of an expression that is not stored
_FEW: Final = 1 << 16  # elements, which folding may add to the constants


class Scope:
    """A block that is being planned."""

    def __init__(self, ops: Sequence[Operation], is_loop: bool) -> None:
        self.is_loop = is_loop
        self.items: list[Work | Step] = []
        self.steps: list[Step] = []
        """The items, once they are scheduled at the end of the block."""
        self.kept: set[Buffer] = set()
        """The buffers that are needed after the block."""
        self.shared = shared_values(ops)
        self.last_use = {value: at for at, op in enumerate(ops) for value in used_values(op)}
        self.position = 0


class Planner:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.scopes: list[Scope] = []
        self.results: set[Value] = set()
        """Those that are best stored in row-major order."""
        self._tensors: ChainMap[Value, Tensor] = ChainMap()
        self._readers: dict[Buffer, list[Value]] = {}

    @property
    def depth(self) -> int:
        return len(self.scopes) - 1

    @contextmanager
    def entering(self, ops: Sequence[Operation], is_loop: bool = False) -> Iterator[Scope]:
        self.scopes.append(Scope(ops, is_loop))
        self._tensors = self._tensors.new_child()
        scope = self.scopes[-1]
        yield scope
        scope.steps += schedule_all(scope.items, scope.kept, self)
        self._tensors = self._tensors.parents
        self.scopes.pop()

    # What values stand for

    def __contains__(self, value: Value) -> bool:
        return value in self._tensors

    def __getitem__(self, value: Value) -> Tensor:
        if value not in self._tensors:
            self._tensors.maps[-1][value] = _free_tensor(value)
        return self._tensors[value]

    def bind(self, value: Value, tensor: Tensor) -> None:
        self._tensors[value] = tensor
        for buffer in tensor.element.inputs:
            if isinstance(buffer, Buffer) and buffer.depth >= 0:
                self._readers.setdefault(buffer, []).append(value)

    def define(self, value: Value, tensor: Tensor) -> None:
        """A single number is computed at once, and a tensor only if it would be computed twice."""
        if tensor.size == 1:
            self.bind(value, Tensor(tensor.shape, self.computed(tensor.element)))
            return
        self.bind(value, tensor)
        if tensor.element.height > _TALLEST or (value in self.scopes[-1].shared and not tensor.is_cheap):
            self.stored(value)

    def computed(self, element: Node) -> Node:
        """A number that no later step can change."""
        if element.reductions:
            element = self.copy(Tensor((), element)).element
        if element.kind != APPLY and not reads_memory(element):
            return element
        scalar = new_scalar(element.type)
        self.scopes[-1].items.append(Let(scalar, element))
        return scalar

    # Storing

    def is_invariant(self, value: Node) -> bool:
        if not all(isinstance(each, Buffer) for each in value.inputs):
            return False
        # Before a loop that has no trips, a gather or a division might not be safe.
        is_safe = all(each.kind != APPLY or each.name in ("arith.extf", "arith.mulf") for each in walk([value]))
        is_safe &= not any(reads_memory(each.operands[0]) for each in loads_in([value]))
        return is_safe and any(scope.is_loop for scope in self.scopes[_home(value) + 1 :])

    def hoist(self, value: Node, steps: list[Step]) -> None:
        self.scopes[_home(value)].items += steps

    def write(self, places: Sequence[Tensor], tensors: Sequence[Tensor]) -> None:
        """With one kernel. All have one shape."""
        self.write_elements(axes_of(places[0].shape), [each.element for each in places], [t.element for t in tensors])

    def write_elements(self, counters: Sequence[Node], places: Sequence[Node], values: Sequence[Node]) -> None:
        if any(each.kind != UNDEFINED for each in values):
            self.scopes[-1].items.append(Work.of(counters, places, values))

    def room(self, type: Type, shape: Sequence[int], order: Sequence[int] | None = None) -> Tensor:
        return view_of(Buffer(type, prod(shape), self.depth), shape, order)

    def order_for(self, tensors: Sequence[Tensor]) -> list[int]:
        shape = tensors[0].shape
        work = Work.of(axes_of(shape), [], [each.element for each in tensors])
        return best_order(work, len(shape), self.machine, self.is_invariant)

    def copy(self, tensor: Tensor, order: Sequence[int] | None = None) -> Tensor:
        """In a new buffer."""
        place = self.room(tensor.element.type, tensor.shape, self.order_for([tensor]) if order is None else order)
        self.write([place], [tensor])
        return place

    def stored(self, value: Value) -> Tensor:
        """A view of the value. If it is going to be padded, it is stored inside its padding."""
        tensor = self[value]
        if can_fold(tensor.element) and tensor.size <= _FEW + sum(
            each.detail.size for each in loads_in([tensor.element])
        ):
            contents = fold(tensor.element, [each for each in axes_of(tensor.shape) if each.kind == VAR])
            buffer = Buffer(tensor.element.type, tensor.size, -1, np.ascontiguousarray(contents).reshape(-1))
            self.bind(value, view_of(buffer, tensor.shape))
        elif (pad := self._pad_of(value)) is not None:
            self.pad(pad)
        else:
            is_row_major = value in self.results or any(indexed_tensor(user) is value for user in value.users)
            self.bind(value, self.copy(tensor, range(len(tensor.shape)) if is_row_major else None))
        return self[value]

    def _pad_of(self, value: Value) -> tensor_ops.Pad | None:
        for user in value.users:
            is_ahead = isinstance(user, tensor_ops.Pad) and user.source is value and user.result not in self
            if is_ahead and user.result in self.scopes[-1].last_use and user.parent_block is value.parent_block:
                assert isinstance(user, tensor_ops.Pad)
                if all(each.op is not None and each.op.name == "arith.constant" for each in used_values(user)[1:]):
                    return user
        return None

    def pad(self, op: tensor_ops.Pad) -> Tensor:
        shape = op.result.type.shape
        (border,) = run_block(op.body.entry, axes_of(shape), [], self.read)
        inner = self[op.source]
        whole = self.framed(inner, Tensor(shape, border), op.static_low, self.order_for([inner]))
        self.bind(op.result, whole)
        if not inner.is_cheap:
            self.bind(op.source, whole.sliced([number(each) for each in op.static_low], inner.shape))
        return whole

    def framed(self, inner: Tensor, around: Tensor, starts: Sequence[int], order: Sequence[int]) -> Tensor:
        """A new tensor that is `around`, but for the part from `starts`, which is `inner`."""
        whole = self.room(inner.element.type, around.shape, order)
        self.write([whole.sliced([number(each) for each in starts], inner.shape)], [inner])
        counters = axes_of(around.shape)
        indices = list(counters)
        for axis in order:
            before, end = starts[axis], starts[axis] + inner.shape[axis]
            after, side = around.shape[axis] - end, var("side", 2)
            slabs = [(before, total([(side, end)]))] if before == after else [(before, number(0)), (after, number(end))]
            for size, start in slabs:
                if size:
                    counters[axis] = var(f"a{axis}", size) if size > 1 else number(0)
                    indices[axis] = total([(start, 1), (counters[axis], 1)])
                    self.write_elements([*start.vars, *counters], [whole.at(indices)], [around.at(indices)])
            counters[axis] = axes_of(inner.shape)[axis]
            indices[axis] = total([(counters[axis], 1)], before)
        return whole

    def read(self, value: Value, indices: Sequence[Node]) -> Node:
        """An element of a tensor whose elements may each be read many times."""
        tensor = self[value]
        return (tensor if tensor.is_cheap else self.stored(value)).at(indices)

    # Changing in place

    def is_needed_later(self, value: Value) -> bool:
        scope = self.scopes[-1]
        return scope.last_use.get(value, -1) > scope.position

    def can_change(self, value: Value) -> bool:
        buffer = self[value].dense_buffer
        return buffer is not None and buffer.depth == self.depth and not self.is_needed_later(value)

    def take(self, value: Value, needed: Collection[Value] = (), is_row_major: bool = False) -> Tensor:
        """The value, in a buffer that this op may change. Whatever else is needed of that buffer is copied out."""
        tensor = self[value]
        buffer = tensor.element.detail
        if not self.can_change(value) or value in needed or (is_row_major and tensor != view_of(buffer, tensor.shape)):
            return self.copy(tensor, range(len(tensor.shape)) if is_row_major else None)
        for other in self._readers.pop(buffer, []):
            is_needed = self.is_needed_later(other) or other in needed
            if is_needed and other in self and buffer in self[other].element.inputs:
                self.bind(other, self.copy(self[other]))
        return tensor


def _home(value: Node) -> int:
    """The depth of the innermost block that may change what the value reads."""
    return max([0, *(each.depth for each in value.inputs if isinstance(each, Buffer))])


def _free_tensor(value: Value) -> Tensor:
    assert value.op is not None
    given, shape = value.op.get_attribute("value"), tuple(getattr(value.type, "shape", ()))
    type = plain_type(getattr(value.type, "element_type", value.type))
    if given is None:
        return Tensor(shape, node(UNDEFINED, type))
    if not isinstance(given, ElementsAttr):
        return Tensor(shape, number_node(given, type))
    if (isinstance(given, DenseElementsAttr) and given.is_splat) or prod(shape) == 1:
        return Tensor(shape, number_node(given.element(0), type))
    array = np.ascontiguousarray(to_numpy(given)).reshape(-1)
    if type is BF16:
        array = (array.view(np.uint32) >> 16).astype(np.uint16)
    return view_of(Buffer(type, array.size, -1, array.view(storage_dtype(type))), shape)


def only_reads_itself(place: Tensor, tensor: Tensor) -> bool:
    """Whether the tensor can be written to the place while it is computed."""
    buffer = place.element.detail
    if buffer not in tensor.element.inputs:
        return True
    return all(each is place.element for each in loads_in([tensor.element]) if each.detail is buffer)
