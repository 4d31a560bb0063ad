"""Writes `tensor.bitcast`, `gather` and `scatter`, which cannot be bufferized, with ops that can."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import arith, linalg, scf, tensor
from brogue.dialects.linalg.rules.shapes import cast_to
from brogue.dialects.linalg.structured import sizes_of
from brogue.ir.builder import building_before, located
from brogue.ir.core import Operation, Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import INDEX


def expand_tensor_ops(root: Operation) -> None:
    for op in list(root.walk()):
        if isinstance(op, tensor.Gather | tensor.Scatter) or (isinstance(op, tensor.Bitcast) and _suits_arith(op)):
            with building_before(op), located(op.location):
                op.results[0].replace_uses_with(cast_to(_expansion(op), op.results[0].type))
            op.erase()


def _suits_arith(op: tensor.Bitcast) -> bool:
    return all(
        type.has_rank and getattr(type.element_type, "is_signless", True) for type in (op.source.type, op.dest.type)
    )


def _expansion(op: tensor.Bitcast | tensor.Gather | tensor.Scatter) -> Value:
    if isinstance(op, tensor.Bitcast):
        return _bitcast(op)
    if isinstance(op, tensor.Gather):
        return _gather(op)
    return _scatter(op, op.dest, [])


def _bitcast(op: tensor.Bitcast) -> Value:
    element = op.dest.type.element_type
    loop = linalg.Generic.build([op.source], [tensor.Empty.build(sizes_of(op.source), element)])
    with loop as (value, _):
        linalg.Yield([arith.Bitcast.build(value, element)])
    return loop.result


def _place(indices: Value, axes: Sequence[int], whole: Value, at: Sequence[Value]) -> list[ValueLike]:
    """Where in `whole` the element `at` of the gathered tensor lies. That tensor may keep the `axes`, as size 1."""
    count = indices.type.rank - 1
    batch, rest = at[:count], list(at[count:])
    place: list[ValueLike] = list(rest)
    for column, axis in enumerate(axes):
        index = tensor.Extract(indices, [*batch, column]).result
        if index.type is not INDEX:
            index = arith.IndexCast.build(index, INDEX).result
        place[axis : axis + (len(rest) == whole.type.rank)] = [index]
    return place


def _gather(op: tensor.Gather) -> Value:
    batch, rest = sizes_of(op.indices)[:-1], sizes_of(op.source)
    keeps_axes = op.result.type.rank == len(batch) + len(rest)
    kept = [
        1 if at in op.gather_dims else size for at, size in enumerate(rest) if keeps_axes or at not in op.gather_dims
    ]
    loop = linalg.Generic.build([], [tensor.Empty.build([*batch, *kept], op.result.type.element_type)])
    with loop:
        at = [linalg.Index(axis).result for axis in range(op.result.type.rank)]
        linalg.Yield([tensor.Extract(op.source, _place(op.indices, op.gather_dims, op.source, at))])
    return loop.result


def _scatter(op: tensor.Scatter, dest: Value, at: list[Value]) -> Value:
    """The loops over the source's remaining axes, given the counters of those before."""
    if len(at) == op.source.type.rank:
        return tensor.Insert(tensor.Extract(op.source, at), dest, _place(op.indices, op.scatter_dims, dest, at)).result
    loop = scf.For.build(0, linalg.size_of(op.source, len(at)), 1, [dest])
    with loop as (index, so_far):
        scf.Yield([_scatter(op, so_far, [*at, index])])
    return loop.result
