"""What views do to the layout of a memref."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from brogue.interfaces.index_lists import statics_of
from brogue.interfaces.reshapes import Reassociation, collapsed_shape
from brogue.interfaces.views import Slice, could_be_equal, static_product, static_sum
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import constant, dim, symbol
from brogue.ir.affine_simplify import simplify
from brogue.ir.attributes import AffineMapAttr, StridedLayoutAttr
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, MemRefType
from brogue.support.diagnostics import Error


def has_identity_layout(type: MemRefType) -> bool:
    return type.layout is None or type.layout_map().is_identity


def strided_layout(type: MemRefType) -> tuple[tuple[int, ...], int]:
    """The strides and offset of a type that must have them."""
    found = type.strides_and_offset()
    if found is None:
        raise Error(f"base type '{type}' is not strided")
    return found


def with_layout(type: MemRefType, shape: Sequence[int], layout: Attribute | None) -> MemRefType:
    return MemRefType(shape, type.element_type, layout, type.memory_space)


def subview_type(source: MemRefType, part: Slice, dropped: Sequence[int] | set[int] = ()) -> MemRefType:
    """The type of a part of `source`, without the dimensions `dropped`."""
    strides, offset = strided_layout(source)
    for start, stride in zip(statics_of(part.offsets), strides, strict=True):
        offset = static_sum(offset, static_product(start, stride))
    steps = list(map(static_product, strides, statics_of(part.strides)))
    sizes = statics_of(part.sizes)
    kept = [at for at in range(source.rank) if at not in dropped]
    return with_layout(source, [sizes[at] for at in kept], StridedLayoutAttr([steps[at] for at in kept], offset))


def dropped_by_strides(full: MemRefType, reduced: MemRefType) -> set[int] | None:
    """The unit dimensions of a subview that `reduced` leaves out. Where sizes allow a choice, strides settle it."""
    wanted = full.rank - reduced.rank
    units = [at for at, size in enumerate(full.shape) if size == 1]
    if wanted in (0, len(units)):
        return set(units[:wanted])
    before, after = full.strides_and_offset(), reduced.strides_and_offset()
    if before is None or after is None:
        return None
    spare = Counter(before[0])
    spare.subtract(after[0])
    dropped = set()
    for at in units:
        stride = before[0][at]
        if spare[stride] < 0:
            return None
        if spare[stride]:
            spare[stride] -= 1
            dropped.add(at)
    return dropped if len(dropped) == wanted else None


def keeps_layout(full: MemRefType, reduced: MemRefType) -> bool:
    """Whether `reduced` has the offset of `full`, and its strides but for those of some unit dimensions."""
    strides, offset = strided_layout(full)
    dropped = dropped_by_strides(full, reduced)
    if dropped is None:
        return False
    return reduced.strides_and_offset() == (tuple(s for at, s in enumerate(strides) if at not in dropped), offset)


def expanded_type(source: MemRefType, shape: Sequence[int], groups: Reassociation) -> MemRefType:
    if has_identity_layout(source):
        return with_layout(source, shape, None)
    outer, offset = strided_layout(source)
    strides = [1] * len(shape)
    for group, stride in zip(groups, outer, strict=True):
        for at in reversed(group):
            strides[at] = stride
            stride = static_product(stride, shape[at])
    return with_layout(source, shape, StridedLayoutAttr(strides, offset))


def collapsed_type(source: MemRefType, groups: Reassociation) -> MemRefType | None:
    """None if some group is known not to be contiguous."""
    sizes = source.shape
    if has_identity_layout(source):
        return with_layout(source, collapsed_shape(sizes, groups), None)
    inner, offset = strided_layout(source)
    strides = []
    for group in groups:
        if not group:
            return None
        # The stride of a unit dimension means nothing, and a dynamic dimension may turn out to be one.
        last = max((at for at in group if sizes[at] != 1), default=group[0])
        stride = DYNAMIC if sizes[last] == DYNAMIC and last != group[0] else inner[last]
        strides.append(stride)
        for at in reversed(group[1:]):
            stride = static_product(stride, sizes[at])
            if sizes[at - 1] != 1 and not could_be_equal(stride, inner[at - 1]):
                return None
    return with_layout(source, collapsed_shape(sizes, groups), StridedLayoutAttr(strides, offset))


def transposed_type(source: MemRefType, permutation: AffineMap) -> MemRefType:
    strides, offset = strided_layout(source)
    order = [expr.value for expr in permutation.results]
    layout = StridedLayoutAttr([strides[at] for at in order], offset)
    return with_layout(source, [source.shape[at] for at in order], layout)


def canonical_type(type: MemRefType) -> MemRefType:
    """The type with its layout in the one form that all equivalent layouts share: none if it is row-major."""
    map = type.layout_map()
    if map.is_identity or len(map.results) != 1:
        return type
    if not type.shape:
        return with_layout(type, (), None) if map.results[0] is constant(0) and not map.num_symbols else type
    row_major, symbols, stride = constant(0), 0, 1
    for at in reversed(range(type.rank)):
        row_major = row_major + dim(at) * (constant(stride) if stride else symbol(symbols))
        symbols += not stride
        stride *= max(type.shape[at], 0)
    place = simplify(map.results[0])
    return with_layout(
        type, type.shape, None if place is simplify(row_major) else AffineMapAttr(map.with_results([place]))
    )
