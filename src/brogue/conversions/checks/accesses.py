"""The ops that read or write elements stay inside their tensor, memref or vector. Lanes that are masked off may not."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, Final

from brogue.conversions.affine_indices import expand_all
from brogue.conversions.checks.conditions import (
    Condition,
    all_of,
    any_of,
    compare,
    flattened,
    in_all_lanes,
    plus,
    rank_of,
    require,
    size_of,
    sizes_of,
    times,
)
from brogue.dialects import arith, vector
from brogue.interfaces.index_lists import Index
from brogue.ir.affine_expr import DIM
from brogue.ir.core import Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.operands import as_value
from brogue.ir.types import INDEX, MemRefType, VectorType


def _outside(array: Value, axis: int) -> str:
    return f"the access is out of bounds in dimension {axis} of '{array.type}'"


def _run_fits(start: Index, count: int, size: Index) -> Condition:
    return all_of(compare("ult", start, size), count == 1 or compare("ule", plus(start, count), size))


def _check_block(array: Value, indices: Sequence[Index], lanes: Sequence[int] = ()) -> None:
    """The access covers `lanes` of the last dimensions, and one element of each other."""
    counts = [*[1] * len(indices), *lanes][len(lanes) :]
    for axis, (index, count) in enumerate(zip(indices, counts, strict=True)):
        require(_run_fits(index, count, size_of(array, axis)), _outside(array, axis))


def _lanes_of(type: Any, array: Value) -> Sequence[int]:
    """How many elements of `array` a value of `type` covers, in each of its last dimensions."""
    element = array.type.element_type
    return type.shape[: type.rank - getattr(element, "rank", 0)] if isinstance(type, VectorType) else ()


def _active_lanes_fit(start: Index, distances: Value, mask: Value, size: Index) -> Value:
    type = distances.type
    starts, sizes = (vector.Broadcast(as_value(each, INDEX), result_types=[type]) for each in (start, size))
    is_inside = arith.CmpI("ult", starts + distances, sizes)
    return in_all_lanes(arith.Select(flattened(mask), is_inside, as_value(True, is_inside.result.type)).result)


def _check_masked(array: Value, axis: int, start: Index, mask: Value, mask_axis: int | None) -> None:
    """The lanes along `mask_axis` step through `axis`; without one, all lanes have the index `start`."""
    if mask.type.is_scalable:
        return
    steps = [0 if mask_axis is None else lane[mask_axis] for lane in product(*map(range, mask.type.shape))]
    distances = arith.Constant(DenseElementsAttr(VectorType([len(steps)], INDEX), steps)).result
    require(_active_lanes_fit(start, distances, mask, size_of(array, axis)), _outside(array, axis))


def _masked_block(op: Any) -> None:
    first = len(op.indices) - op.mask.type.rank
    for axis, index in enumerate(op.indices):
        _check_masked(op.base, axis, index, op.mask, axis - first if axis >= first else None)


def _packed_run(op: Any) -> None:
    """As many elements as there are active lanes."""
    if op.mask.type.is_scalable:
        return
    ones = arith.IndexCastUI.build(flattened(op.mask), VectorType([op.mask.type.num_elements], INDEX))
    count = vector.Reduction("add", ones, result_types=[INDEX]).result
    for axis, index in enumerate(op.indices):
        size, is_last = size_of(op.base, axis), axis == len(op.indices) - 1
        fits = all_of(compare("ult", index, size), not is_last or compare("ule", plus(index, count), size))
        require(any_of(compare("eq", count, 0), fits), _outside(op.base, axis))


def _scattered(op: Any) -> None:
    """Where the rows follow one another, a lane's distance may lead into another row."""
    if op.mask.type.is_scalable or not op.offsets:
        return
    distances, sizes = flattened(op.indices), sizes_of(op.base)
    if distances.type.element_type is not INDEX:
        distances = arith.IndexCast.build(distances, VectorType(distances.type.shape, INDEX)).result
    start: Index = op.offsets[-1]
    size = sizes[-1]
    if isinstance(op.base.type, MemRefType) and op.base.type.layout is not None:
        for axis, offset in enumerate(op.offsets[:-1]):
            _check_masked(op.base, axis, offset, op.mask, None)
    else:
        for axis in reversed(range(len(sizes) - 1)):
            start, size = plus(start, times(op.offsets[axis], size)), times(size, sizes[axis])
    require(_active_lanes_fit(start, distances, op.mask, size), f"a lane is out of the bounds of '{op.base.type}'")


def _transfer(op: Any) -> None:
    """A dimension that is not promised to be `in_bounds` is padded, and so cannot fail."""
    mask = op.parent_op.mask if isinstance(op.parent_op, vector.Mask) else op.mask
    lanes = {expr.value: at for at, expr in enumerate(op.permutation_map.results) if expr.kind == DIM}
    for axis, index in enumerate(op.indices):
        if axis in lanes and not op.in_bounds[lanes[axis]]:
            continue
        if mask is not None:
            _check_masked(op.base, axis, index, mask, sorted(lanes).index(axis) if axis in lanes else None)
        else:
            count = op.vector.type.shape[lanes[axis]] if axis in lanes else 1
            require(_run_fits(index, count, size_of(op.base, axis)), _outside(op.base, axis))


def _position(op: Any) -> None:
    whole = op.source if isinstance(op, vector.Extract) else op.dest
    for axis, index in enumerate(op.position):
        if isinstance(index, Value) and not whole.type.is_scalable:
            require(compare("ult", index, whole.type.shape[axis]), _outside(whole, axis))


def _affine_access(op: Any) -> None:
    _check_block(op.memref, expand_all(op.subscripts, op), _lanes_of(op.accessed_value.type, op.memref))


def _dimension(op: Any) -> None:
    require(compare("ult", op.index, rank_of(op.source)), f"'{op.source.type}' has no such dimension")


def _element(op: Any) -> None:
    _check_block(op.memref, op.indices)


CHECKS: Final[dict[str, Callable[[Any], None]]] = {
    **dict.fromkeys(["memref.load", "memref.store", "memref.atomic_rmw", "memref.generic_atomic_rmw"], _element),
    **dict.fromkeys(["affine.load", "affine.store", "affine.vector_load", "affine.vector_store"], _affine_access),
    **dict.fromkeys(["memref.dim", "tensor.dim"], _dimension),
    **dict.fromkeys(["vector.maskedload", "vector.maskedstore"], _masked_block),
    **dict.fromkeys(["vector.expandload", "vector.compressstore"], _packed_run),
    **dict.fromkeys(["vector.gather", "vector.scatter"], _scattered),
    **dict.fromkeys(["vector.transfer_read", "vector.transfer_write"], _transfer),
    **dict.fromkeys(["vector.extract", "vector.insert"], _position),
    "tensor.extract": lambda op: _check_block(op.tensor, op.indices),
    "tensor.insert": lambda op: _check_block(op.dest, op.indices),
    "vector.load": lambda op: _check_block(op.base, op.indices, _lanes_of(op.result.type, op.base)),
    "vector.store": lambda op: _check_block(op.base, op.indices, _lanes_of(op.value_to_store.type, op.base)),
}
