"""Sizes are not negative, slices and views lie inside their source, and shapes are what the ops and types say."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, Final

from brogue.conversions.affine_indices import expand
from brogue.conversions.checks.conditions import (
    Condition,
    all_of,
    any_of,
    compare,
    known,
    plus,
    rank_of,
    require,
    size_of,
    sizes_of,
    times,
)
from brogue.dialects import arith, linalg, memref, scf, tensor
from brogue.dialects.affine.maps import AppliedMap
from brogue.interfaces.index_lists import Index, mix
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import ADD, CONSTANT, DIM, MUL, AffineExpr
from brogue.ir.attributes import StridedLayoutAttr
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.types import DYNAMIC, INDEX, FloatType, IntegerType, MemRefType


def _not_negative(sizes: Sequence[Index], what: str = "a size") -> None:
    for size in sizes:
        require(compare("sle", 0, size), f"{what} is negative")


def _fit_type(sizes: Sequence[Index], type: Any) -> None:
    for axis, (size, stated) in enumerate(zip(sizes, type.shape, strict=True)):
        if stated != DYNAMIC:
            require(compare("eq", size, stated), f"dimension {axis} does not have the size that '{type}' gives it")


def _same_shape(first: Value, second: Value, but: int | None = None) -> None:
    require(compare("eq", rank_of(first), rank_of(second)), "the operands differ in rank")
    rank = max(each.type.rank if each.type.has_rank else 0 for each in (first, second))
    for axis in range(rank):
        if axis != but:
            is_same = compare("eq", size_of(first, axis), size_of(second, axis))
            require(is_same, f"the operands differ in the size of dimension {axis}")


def _steps_fit(offset: Index, size: Index, stride: Index, limit: Index) -> Condition:
    """The bounds on the size and the stride keep their product from wrapping around."""
    steps = plus(size, -1)
    if known(stride) == 1:
        return all_of(compare("ule", offset, limit), compare("ule", size, plus(limit, times(offset, -1))))
    is_short = all_of(compare("ult", steps, limit), compare("ult", plus(stride, limit), times(limit, 2)))
    ends_inside = all_of(is_short, compare("ult", plus(offset, times(steps, stride)), limit))
    stays = any_of(compare("eq", steps, 0), compare("eq", stride, 0), ends_inside)
    is_empty = all_of(compare("eq", size, 0), compare("ule", offset, limit))
    return any_of(is_empty, all_of(compare("ult", offset, limit), stays))


def _slice(op: Any, whole: Value) -> None:
    part = op.slice
    _not_negative(part.sizes, "a size of the slice")
    for axis, numbers in enumerate(zip(part.offsets, part.sizes, part.strides, sizes_of(whole), strict=True)):
        require(_steps_fit(*numbers), f"the slice is out of bounds in dimension {axis} of '{whole.type}'")


def _insertion(op: Any) -> None:
    _slice(op, op.dest)
    dropped = op.dropped_dims()
    kept = [size for axis, size in enumerate(op.slice.sizes) if axis not in dropped]
    for axis, size in enumerate(kept):
        require(compare("eq", size_of(op.source, axis), size), f"the source and the slice differ in dimension {axis}")


def _layout_of(buffer: Value, rank: int) -> tuple[Index, Sequence[Index]]:
    """The offset and the strides."""
    type = buffer.type
    if not type.has_rank:
        layout = StridedLayoutAttr([DYNAMIC] * rank, DYNAMIC)
        type = MemRefType([DYNAMIC] * rank, type.element_type, layout, type.memory_space)
        buffer = memref.Cast(buffer, result_types=[type]).result
    metadata = memref.ExtractStridedMetadata(buffer)
    return metadata.offset, metadata.strides


def _cast(op: Any) -> None:
    source, type = op.source, op.dest.type
    if not type.has_rank:
        return
    require(compare("eq", rank_of(source), type.rank), f"the source does not have the rank of '{type}'")
    sizes = [size_of(source, axis) for axis in range(type.rank)]
    _fit_type(sizes, type)
    stated = type.strides_and_offset() if isinstance(type, MemRefType) else None
    if stated is None or (source.type.has_rank and source.type.layout is type.layout):
        return
    offset, strides = _layout_of(source, type.rank)
    is_empty = compare("eq", times(*sizes), 0)
    if stated[1] != DYNAMIC:
        require(any_of(is_empty, compare("eq", offset, stated[1])), f"the source does not have the offset of '{type}'")
    for axis, stride in enumerate(strides):
        wanted = times(*sizes[axis + 1 :]) if type.layout is None else stated[0][axis]
        if wanted != DYNAMIC:
            fits = any_of(is_empty, compare("eq", sizes[axis], 1), compare("eq", stride, wanted))
            require(fits, f"dimension {axis} does not have the stride that '{type}' gives it")


def _expansion(op: Any) -> None:
    sizes = op.output_sizes
    _not_negative(sizes)
    for axis, group in enumerate(op.reassociation):
        is_same = compare("eq", times(*[sizes[at] for at in group]), size_of(op.src, axis))
        require(is_same, f"the new sizes do not multiply to that of dimension {axis} of '{op.src.type}'")


def _collapse(op: Any) -> None:
    if op.src.type.layout is None:
        return
    sizes, (_, strides) = sizes_of(op.src), _layout_of(op.src, op.src.type.rank)
    is_empty = compare("eq", times(*sizes), 0)
    for group in op.reassociation:
        for at, outer in enumerate(group):
            for between, inner in enumerate(group[at + 1 :], at + 1):
                span = times(strides[inner], *[sizes[each] for each in group[at + 1 : between + 1]])
                is_unit = [compare("eq", sizes[each], 1) for each in (outer, inner)]
                follows = any_of(is_empty, *is_unit, compare("eq", strides[outer], span))
                require(follows, f"dimensions {outer} and {inner} do not follow one another in memory")


def _reshape(op: Any) -> None:
    if not (op.source.type.has_rank and op.result.type.has_rank):
        return
    read = tensor.Extract if isinstance(op, tensor.Reshape) else memref.Load
    sizes = [read(op.shape, [axis]).result for axis in range(op.result.type.rank)]
    sizes = [size if size.type is INDEX else arith.IndexCast.build(size, INDEX).result for size in sizes]
    _not_negative(sizes)
    _fit_type(sizes, op.result.type)
    require(compare("eq", times(*sizes), times(*sizes_of(op.source))), "the new shape has another number of elements")


def _view(op: memref.View) -> None:
    _not_negative(op.sizes)
    element, limit = op.result.type.element_type, size_of(op.source, 0)
    # Any element takes a byte at least.
    width = (element.width + 7) // 8 if isinstance(element, IntegerType | FloatType) else 1
    length = times(*mix(op.result.type.shape, op.sizes), 8 if element is INDEX else width)
    require(_steps_fit(op.byte_shift, length, 1, limit), f"the view is out of the bounds of '{op.source.type}'")


def _reinterpretation(op: Any) -> None:
    """Only an allocation tells how much memory lies behind a memref."""
    part = op.slice
    _not_negative(part.sizes)
    if not isinstance(op.source.op, memref.Alloc | memref.Alloca | memref.GetGlobal) or op.source.type.layout:
        return
    first = last = as_value(part.offsets[0], INDEX)
    for size, stride in zip(part.sizes, part.strides, strict=True):
        reach = as_value(times(plus(size, -1), stride), INDEX)
        first, last = first + arith.MinSI(reach, 0), last + arith.MaxSI(reach, 0)
    fits = all_of(compare("sle", 0, first), compare("slt", last, times(*sizes_of(op.source))))
    require(any_of(compare("eq", times(*part.sizes), 0), fits), f"the view is out of the bounds of '{op.source.type}'")


def _concatenation(op: tensor.Concat) -> None:
    sizes = list(sizes_of(op.inputs[0]))
    for part in op.inputs[1:]:
        _same_shape(op.inputs[0], part, op.dim)
        sizes[op.dim] = plus(sizes[op.dim], size_of(part, op.dim))
    _fit_type(sizes, op.result.type)


def _padding(op: tensor.Pad) -> None:
    _not_negative([*op.low_sizes, *op.high_sizes], "an amount of padding")
    columns = zip(op.low_sizes, sizes_of(op.source), op.high_sizes, strict=True)
    _fit_type([plus(plus(low, size), high) for low, size, high in columns], op.result.type)


def _slopes(expr: AffineExpr) -> dict[int, int] | None:
    """For a linear expression, the factor of each loop's counter."""
    if expr.kind in (DIM, CONSTANT):
        return {expr.value: 1} if expr.kind == DIM else {}
    left, right = (_slopes(part) for part in expr.operands)
    if left is None or right is None:
        return None
    if expr.kind == MUL and expr.operands[1].kind == CONSTANT:
        return {loop: factor * expr.operands[1].value for loop, factor in left.items()}
    return {loop: left.get(loop, 0) + right.get(loop, 0) for loop in left | right} if expr.kind == ADD else None


def _check_index(op: Any, expr: AffineExpr, ranges: Sequence[Index], size: Index, message: str) -> None:
    """A linear index is least and greatest at two corners. Any other is tried on each trip of its loops."""
    makes_no_trip = any_of(*[compare("eq", each, 0) for each in ranges])
    slopes = _slopes(expr)
    if slopes is not None:
        least = greatest = known(AffineMap(len(ranges), 0, [expr]).evaluate([0] * len(ranges))[0])
        for loop, slope in slopes.items():
            reach = times(plus(ranges[loop], -1), slope)
            least, greatest = (plus(least, reach), greatest) if slope < 0 else (least, plus(greatest, reach))
        require(any_of(makes_no_trip, all_of(compare("sle", 0, least), compare("slt", greatest, size))), message)
        return
    counters = [as_value(0, INDEX)] * len(ranges)
    with ExitStack() as loops:
        for loop in sorted(expr.positions(DIM)):
            (counters[loop],) = loops.enter_context(scf.For.build(0, ranges[loop]))
        index = expand(expr, AppliedMap(AffineMap(len(ranges), 0, [expr]), tuple(counters)), op)
        require(any_of(makes_no_trip, compare("ult", index, size)), message)


def check_structured(op: linalg.Structured) -> None:
    sources, operands = op.loop_sources(), op.operands
    ranges = [size_of(operands[at], axis) for at, axis in sources]
    for at, map in enumerate(op.maps()):
        for axis, expr in enumerate(map.results):
            place = f"dimension {axis} of operand #{at}"
            if expr.kind != DIM:
                _check_index(op, expr, ranges, size_of(operands[at], axis), f"'{expr}' is out of bounds in {place}")
            elif sources[expr.value] != (at, axis):
                other, its_axis = sources[expr.value]
                is_same = compare("eq", size_of(operands[at], axis), ranges[expr.value])
                require(is_same, f"{place} differs in size from dimension {its_axis} of operand #{other}")


_ALLOCATIONS: Final = "memref.alloc memref.alloca tensor.empty tensor.splat bufferization.alloc_tensor"

CHECKS: Final[dict[str, Callable[[Any], None]]] = {
    **dict.fromkeys(_ALLOCATIONS.split(), lambda op: _not_negative(op.dynamic_sizes)),
    **dict.fromkeys(["memref.subview", "tensor.extract_slice"], lambda op: _slice(op, op.source)),
    **dict.fromkeys(["tensor.insert_slice", "tensor.parallel_insert_slice"], _insertion),
    **dict.fromkeys(["memref.copy", "bufferization.materialize_in_destination"], lambda op: _same_shape(*op.operands)),
    **dict.fromkeys(["memref.cast", "tensor.cast"], _cast),
    **dict.fromkeys(["memref.expand_shape", "tensor.expand_shape"], _expansion),
    **dict.fromkeys(["memref.reshape", "tensor.reshape"], _reshape),
    "memref.collapse_shape": _collapse,
    "memref.realloc": lambda op: _not_negative(op.operands[1:]),
    "memref.reinterpret_cast": _reinterpretation,
    "memref.view": _view,
    "tensor.concat": _concatenation,
    "tensor.generate": lambda op: _not_negative(op.dynamic_extents),
    "tensor.pad": _padding,
}
