"""Short ways to make a `linalg.generic` on tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.conversions.tensor_loops.loops import V, read, replaced
from brogue.dialects import arith, linalg, tensor
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import AffineExpr, dim
from brogue.ir.term import Type
from brogue.ir.types import INDEX

Access = tuple[V, Sequence[AffineExpr | int]]
"""A tensor and what indexes each of its dimensions. A number stands for the loop with that number."""


def empty(shape: Sequence[int], element: Type) -> V:
    return tensor.Empty.build(shape, element).result


def filled(shape: Sequence[int], element: V) -> V:
    """A tensor with one scalar at each place."""
    return linalg.Fill.build(element, empty(shape, element.type)).result


def structured(
    loops: int, inputs: Sequence[Access], outputs: Sequence[Access], body: Callable[..., Sequence[V]]
) -> list[V]:
    """`body` takes an element of each operand. The loops that do not index the outputs are reductions."""
    maps = [
        AffineMap(loops, 0, [dim(index) if isinstance(index, int) else index for index in indices])
        for _, indices in (*inputs, *outputs)
    ]
    reduced = maps[-1].unused_dims()
    kinds = [linalg.REDUCTION if loop in reduced else linalg.PARALLEL for loop in range(loops)]
    op = linalg.Generic([value for value, _ in inputs], [value for value, _ in outputs], maps, kinds)
    with op as elements:
        linalg.Yield(body(*elements))
    return list(op.results)


def elementwise(inputs: Sequence[V], element: Type, body: Callable[..., V]) -> V:
    """Applies `body` to the elements of tensors of one shape."""
    shape = inputs[0].type.shape
    axes = range(len(shape))
    accesses = [(each, axes) for each in inputs]
    return structured(len(shape), accesses, [(empty(shape, element), axes)], lambda *given: [body(*given[:-1])])[0]


def counters(count: int) -> list[V]:
    """Those of the first loops of the structured op that is being built."""
    return [linalg.Index(loop).result for loop in range(count)]


def generate(shape: Sequence[int], element: Type, body: Callable[[list[V]], V]) -> V:
    """A tensor whose elements `body` computes from their indices."""
    rank = len(shape)
    return structured(rank, [], [(empty(shape, element), range(rank))], lambda _: [body(counters(rank))])[0]


def take_along(source: V, positions: V, axis: int) -> V:
    """As NumPy's `take_along_axis`. The positions must be in bounds."""

    def take(position: V) -> V:
        return read(source, replaced(counters(source.type.rank), axis, arith.IndexCast.build(position, INDEX).result))

    return elementwise([positions], source.type.element_type, take)
