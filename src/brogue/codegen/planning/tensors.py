"""A tensor as the expression for its elements. It is a *view* if that is a LOAD."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final, NamedTuple

from brogue.codegen.indices import Substitution, at_most, choice, digits, flat, number, stride, total
from brogue.codegen.nodes import LOAD, Buffer, Node, cost, load, loads_in, points, reads_memory, var
from brogue.ir.term import Type
from brogue.ir.types import I64, INDEX, IntegerType

Shape = tuple[int, ...]

_CHEAP: Final = 2
_SMALL_SHARE: Final = 8  # an operand that is broadcast so many times stays in the cache


def plain_type(type: Type) -> Type:
    """Kernels know only signless integers and floats."""
    if isinstance(type, IntegerType):
        return IntegerType(type.width)
    return I64 if type is INDEX else type


def axes_of(shape: Sequence[int]) -> list[Node]:
    return [var(f"a{at}", size) if size > 1 else number(0) for at, size in enumerate(shape)]


class Tensor(NamedTuple):
    """`element` is in terms of `axes_of(shape)`. A number is a tensor without axes."""

    shape: Shape
    element: Node

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_cheap(self) -> bool:
        """Whether computing an element again costs about as much as loading it."""
        roots = [self.element]
        if self.element.reductions or self.element.choices or self.element.height > 16:
            return False
        loads = loads_in(roots)
        large = [each for each in loads if _SMALL_SHARE * points(each.vars) > self.size]
        return len(large) <= 1 and len(loads) <= 3 and cost(roots) <= (_CHEAP if loads else 4 * _CHEAP)

    @property
    def is_free(self) -> bool:
        """Whether it costs no more than a load, even in the innermost loop of a product."""
        return self.is_cheap and (not cost([self.element]) or not reads_memory(self.element))

    @property
    def dense_buffer(self) -> Buffer | None:
        """The buffer that it is all of, with its axes in any order."""
        if self.element.kind != LOAD or self.element.detail.size != self.size:
            return None
        buffer: Buffer = self.element.detail
        return buffer if self.element is view_of(buffer, self.shape, self.order).element else None

    @property
    def order(self) -> list[int]:
        """The axes of a view, outermost first."""
        steps = [stride(self.element.operands[0], each) or 0 for each in axes_of(self.shape)]
        return sorted(range(len(steps)), key=lambda axis: -steps[axis])

    def at(self, indices: Sequence[Node]) -> Node:
        axes = zip(axes_of(self.shape), indices, self.shape, strict=True)
        return Substitution({axis: index for axis, index, size in axes if size > 1})(self.element)

    def reshaped(self, shape: Sequence[int]) -> Tensor:
        return Tensor(tuple(shape), self.at(digits(flat(axes_of(shape), shape), self.shape)))

    def sliced(self, starts: Sequence[Node], shape: Sequence[int], steps: Sequence[int] | None = None) -> Tensor:
        parts = zip(starts, axes_of(shape), steps or [1] * len(shape), strict=True)
        return Tensor(tuple(shape), self.at([total([(start, 1), (axis, step)]) for start, axis, step in parts]))


def joined(first: Tensor, second: Tensor, axis: int) -> Tensor:
    """One after the other. Each is read at an index within its bounds, also where the other is chosen."""
    size = first.shape[axis]
    shape = (*first.shape[:axis], size + second.shape[axis], *first.shape[axis + 1 :])
    axes = axes_of(shape)
    inside = at_most(axes[axis], size - 1), total([(at_most(total([(axes[axis], -1)], size), 0), -1)])
    below, above = (
        part.at([*axes[:axis], index, *axes[axis + 1 :]]) for part, index in zip((first, second), inside, strict=True)
    )
    return Tensor(shape, choice(axes[axis], size, below, above))


def view_of(buffer: Buffer, shape: Sequence[int], order: Sequence[int] | None = None) -> Tensor:
    """By default in row-major order."""
    axes, order = axes_of(shape), order or range(len(shape))
    return Tensor(tuple(shape), load(buffer, flat([axes[at] for at in order], [shape[at] for at in order])))
