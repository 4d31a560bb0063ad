"""Decides what is stored, where and in which layout. A tensor with one user waits for it, so that the user can add to
its formula, or say where it should go."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple, TypeVar

import numpy as np

from brogue.conversions.pd_to_vector.arithmetic import ELEMENT_TYPES
from brogue.conversions.pd_to_vector.formulas import PRODUCED, Apply, Formula, leaves, with_views
from brogue.conversions.pd_to_vector.kernels.base import Kernel, Machine, Store
from brogue.conversions.pd_to_vector.kernels.elementwise import Halo, Map
from brogue.conversions.pd_to_vector.layouts import NO_HALO, Buffer, Sides, View, new_image, new_tensor, split, step_of
from brogue.dialects import pd
from brogue.ir.arrays import dtype_of
from brogue.ir.core import Operation, Value

FLOAT: Final = np.dtype("float32")
_BLOCK: Final = 16  # channels: a cache line, and a whole number of vectors
_MOST_LEAVES: Final = 16

Producer = Callable[[Store], Kernel]
F = TypeVar("F", bound=Callable[..., Any])


class Pending(NamedTuple):
    """A tensor that is not stored yet. `producer` makes the kernel that gives the formula its `PRODUCED`."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    formula: Formula = PRODUCED
    producer: Producer | None = None
    is_image: bool = False


Tensor = View | Pending
RULES: Final[dict[str, Callable[[Any, Planner], Tensor]]] = {}


def lowers(*names: str) -> Callable[[F], F]:
    def register(rule: F) -> F:
        RULES.update(dict.fromkeys((f"pd.{name}" for name in names), rule))
        return rule

    return register


def dtype_for(value: Value, op: Operation) -> np.dtype[Any]:
    dtype = dtype_of(value.type.element_type)
    if dtype is None or dtype not in ELEMENT_TYPES:
        raise op.error(f"cannot be compiled for '{value.type}': the elements must be f32, i1, i8, i16, i32 or i64")
    if 0 in value.type.shape:
        raise op.error(f"cannot be compiled for '{value.type}', which has no elements")
    return dtype


def is_image(tensor: Tensor) -> bool:
    """Whether its channels are innermost, or should be."""
    if isinstance(tensor, Pending):
        return tensor.is_image
    return len(tensor.axes) == 4 and step_of(tensor.axes[1]) == 1


def is_depthwise(op: pd.Conv2d) -> bool:
    return 1 < op.groups == op.input.type.shape[1] == op.result.type.shape[1]


def _takes_blocks(op: Operation) -> bool:
    if isinstance(op, pd.Conv2d):
        return op.groups == 1 or is_depthwise(op)
    return isinstance(op, pd.Pool2d | pd.ElementwiseAdd)


class Planner:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.kernels: list[Kernel] = []
        self.tensors: dict[Value, Tensor] = {}
        self.faults = Buffer(np.dtype("int8"), 0)  # an argument, so the caller gives it its size
        self.checked: list[Operation] = []

    def define(self, value: Value, tensor: Tensor) -> None:
        if isinstance(tensor, Pending) and (not value.has_one_use or len(leaves(tensor.formula)) > _MOST_LEAVES):
            tensor = self.store(tensor, self.room_for(value, tensor.dtype, tensor.is_image))
        self.tensors[value] = tensor

    def fault_flag(self, op: Operation) -> View:
        self.checked.append(op)
        return View(self.faults, len(self.checked) - 1, ())

    def width(self, size: int) -> int:
        return min(self.machine.lanes, size)

    def room_for(self, value: Value, dtype: np.dtype[Any], as_image: bool, may_block: bool = True) -> View:
        """New memory, as the value's users want it: an image has the widest padding of any convolution as its halo."""
        shape = value.type.shape
        pads = [user.paddings for user in value.users if isinstance(user, pd.Conv2d) and user.input is value]
        if not as_image and not pads:
            return new_tensor(dtype, shape)
        top, bottom, left, right = map(max, zip(NO_HALO, NO_HALO, *pads, strict=True))
        halo: Sides = top, bottom, left, right
        is_blocked = may_block and shape[1] % _BLOCK == 0 and all(map(_takes_blocks, value.users))
        block = _BLOCK if is_blocked else shape[1]
        return new_image(dtype, shape, block, halo)

    def store(self, tensor: Tensor, target: View) -> View:
        formula = tensor.formula if isinstance(tensor, Pending) else tensor.with_axes(tensor.axes)
        store = Store(target.with_axes(target.axes), formula)
        producer = tensor.producer if isinstance(tensor, Pending) else None
        self.kernels.append(producer(store) if producer else Map.plan(store, self.machine))
        self.clear_halo(target)
        return target

    def clear_halo(self, image: View) -> None:
        if image.halo != NO_HALO:
            self.kernels.append(Halo(image, self.machine.lanes))

    def copy(self, tensor: Tensor) -> View:
        """In row-major order."""
        return self.store(tensor, new_tensor(tensor.dtype, tensor.shape))

    def stored(self, tensor: Tensor) -> View:
        if isinstance(tensor, View):
            return tensor
        if tensor.is_image:
            return self.store(tensor, new_image(tensor.dtype, tensor.shape, tensor.shape[1]))
        return self.copy(tensor)

    def view(self, value: Value) -> View:
        return self.stored(self.tensors[value])

    def reshaped(self, view: View, shape: Sequence[int]) -> View:
        found = view.reshaped(shape) or self.copy(view).reshaped(shape)
        assert found is not None
        return found

    def image(self, value: Value, halo: Sequence[int] = NO_HALO, groups: int = 1) -> View:
        """With channels innermost, evenly spaced rows, columns and groups of channels, and at least this halo."""
        tensor = self.tensors[value]
        if isinstance(tensor, View) and (is_image(tensor) or tensor.shape[1] == 1):
            is_even = all(len(walk) <= 1 for walk in tensor.axes[2:])
            is_even &= split(tensor.axes[1], [groups, tensor.shape[1] // groups]) is not None
            if is_even and all(has >= needs for has, needs in zip(tensor.halo, halo, strict=True)):
                return tensor
        self.tensors[value] = image = self.store(tensor, self.room_for(value, tensor.dtype, True))
        return image

    def combine(
        self, shape: Sequence[int], dtype: np.dtype[Any], function: Callable[..., Apply], *operands: Tensor
    ) -> Pending:
        """Elementwise. Operands are broadcast. Those of the full shape join the formula, but only one producer can."""
        formulas: list[Formula] = []
        producer, shape = None, tuple(shape)
        for operand in operands:
            if isinstance(operand, Pending) and operand.shape == shape and not (producer and operand.producer):
                producer = producer or operand.producer
                formulas.append(operand.formula)
            else:
                formulas.append(with_views(self.stored(operand), lambda view: view.broadcast(shape)))
        as_image = any(is_image(operand) for operand in operands if operand.shape == shape)
        return Pending(shape, dtype, function(*formulas), producer, as_image)
