"""Parts of tensors and memrefs, and what is known about their sizes."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import affine, memref, scf, tensor
from brogue.dialects.affine.composing import folded_apply
from brogue.dialects.linalg import Structured, size_of
from brogue.dialects.linalg.structured import shape_of
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import Index, IndexLike, as_indices, constant_index, mix
from brogue.interfaces.views import slice_of
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import DIM, AffineExpr
from brogue.ir.affine_simplify import coefficients
from brogue.ir.core import Value
from brogue.ir.types import DYNAMIC, MemRefType

_DEEPEST = 64  # steps back from a size to what bounds it


def part_of(array: Value, offsets: Sequence[IndexLike], sizes: Sequence[IndexLike]) -> Value:
    """A new slice of a tensor or view of a memref; the array itself, if its type shows that the part is all of it."""
    if slice_of(offsets, sizes, None).is_all_of(shape_of(array.type)):
        return array
    kind = memref.SubView if isinstance(array.type, MemRefType) else tensor.ExtractSlice
    return kind.build(array, as_indices(offsets), as_indices(sizes)).result


def factors_of(expr: AffineExpr, loops: int) -> list[int] | None:
    """The factor of each loop and then the constant term, if `expr` is such a sum and none of those is negative."""
    factors = coefficients(expr, loops, 0)
    return factors if factors is not None and min(factors) >= 0 else None


def extent(expr: AffineExpr, sizes: Sequence[Index]) -> Index:
    """How many elements an axis needs that is indexed by a growing `expr`, if the loops have these sizes."""
    last = expr.replace([each - 1 for each in AffineMap.identity(len(sizes)).results])
    return folded_apply(AffineMap(len(sizes), 0, [last + 1]), sizes)


def axes_by_loop(op: Structured) -> list[list[tuple[Value, int]]]:
    """For each loop, the operands and axes whose size is its range."""
    found: list[list[tuple[Value, int]]] = [[] for _ in op.iterators()]
    for value, map in zip(op.operands, op.maps(), strict=True):
        for axis, expr in enumerate(map.results):
            if expr.kind == DIM:
                found[expr.value].append((value, axis))
    return found


def static_ranges(op: Structured) -> list[int]:
    """The range of each loop if any operand's type has it, and else `DYNAMIC`."""
    return [max(value.type.shape[axis] for value, axis in axes) for axes in axes_by_loop(op)]


def ranges_of(op: Structured) -> list[Index]:
    pairs = zip(static_ranges(op), axes_by_loop(op), strict=True)
    return [size_of(*axes[0]) if size == DYNAMIC else size for size, axes in pairs]


def range_bounds(op: Structured) -> list[int | None]:
    """For each loop, a number that its range is known not to exceed."""
    return [_least([_axis_bound(*pair, _DEEPEST) for pair in axes]) for axes in axes_by_loop(op)]


def _least(bounds: Sequence[int | None]) -> int | None:
    return min((bound for bound in bounds if bound is not None), default=None)


def _axis_bound(array: Value, axis: int, steps: int) -> int | None:
    shape, op = shape_of(array.type), array.op
    if axis >= len(shape) or not steps:
        return None
    if shape[axis] != DYNAMIC:
        return shape[axis]
    if isinstance(op, tensor.ExtractSlice | memref.SubView):
        sizes = op.slice.sizes  # the axes that it drops have the size 1, so they are not among the dynamic ones
        return _index_bound([size for size in sizes if isinstance(size, Value)][shape[:axis].count(DYNAMIC)], steps - 1)
    if isinstance(op, tensor.Empty):
        return _index_bound(mix(shape, op.operands)[axis], steps - 1)
    if isinstance(op, tensor.Cast | memref.Cast):
        return _axis_bound(op.operands[0], axis, steps - 1)
    if isinstance(op, DestinationStyle):
        return _axis_bound(op.destination_of(array), axis, steps - 1)
    source = _source_of_carried(array)
    return None if source is None else _axis_bound(source, axis, steps - 1)


def _source_of_carried(array: Value) -> Value | None:
    """The first value of a tensor that a loop carries, if the loop only writes into it, and so keeps its sizes."""
    block = array.parent_block if array.op is None else None
    loop = None if block is None else block.parent_op
    if isinstance(loop, scf.Forall):
        return loop.outputs[array.index - loop.rank]
    if not isinstance(loop, scf.For):
        return None
    last = loop.body.terminator.operands[array.index - 1]
    while isinstance(last.op, DestinationStyle):
        last = last.op.destination_of(last)
    is_kept = last is array or (isinstance(last.op, scf.For) and _is_updated(last, array))
    return loop.init_args[array.index - 1] if is_kept else None


def _is_updated(result: Value, array: Value) -> bool:
    assert isinstance(result.op, scf.For)
    return _source_of_carried(result.op.body.arguments[result.index + 1]) is array


def _index_bound(index: Index, steps: int) -> int | None:
    if isinstance(index, int) or constant_index(index) is not None:
        return constant_index(index)
    op = index.op
    if isinstance(op, tensor.Dim | memref.Dim):
        axis = constant_index(op.index)
        return None if axis is None or axis < 0 else _axis_bound(op.source, axis, steps)
    if isinstance(op, affine.Min | affine.Apply) and steps:
        return _least([_sum_bound(expr, op.map, op.operands, steps - 1) for expr in op.map.results])
    return None


def _sum_bound(expr: AffineExpr, map: AffineMap, operands: Sequence[Value], steps: int) -> int | None:
    factors = coefficients(expr, map.num_dims, map.num_symbols)
    if factors is None or min(factors[:-1], default=0) < 0:
        return None
    total = factors[-1]
    for factor, operand in zip(factors, operands, strict=False):
        bound = _index_bound(operand, steps) if factor else 0
        if bound is None:
            return None
        total += factor * bound
    return total
