"""The shapes of InferTypeOpInterface.h, and the arithmetic on lists of IndexingUtils.h.

A `ShapedTypeComponents` is a tuple of the sizes or None, the element type and an attribute. So is a `ShapeAdaptor`.
"""

from __future__ import annotations

from itertools import accumulate
from math import prod
from operator import mul
from typing import Any

from brogue.cpp.tables import HANDLE, Header
from brogue.cpp.types import Layout, load, same, store
from brogue.ir.types import DYNAMIC
from brogue.ods.headers.shaped_types import is_shaped

HEADER = Header()
Components = tuple[Any, Any, Any]


def _components(shape: Any, element: Any = None, attribute: Any = None) -> Components:
    return None if shape is None else tuple(shape), element, attribute


def shape_in(type: Any) -> Components | None:
    if not is_shaped(type):
        return None
    return _components(type.shape if getattr(type, "has_rank", True) else None, type.element_type)


def _suffix_products(sizes: Any) -> list[int]:
    return [*accumulate(reversed(sizes), mul, initial=1)][-2::-1]


def _delinearized(index: int, strides: Any) -> list[int]:
    found = []
    for stride in strides:
        offset, index = divmod(index, stride)
        found.append(offset)
    return found


_SHARED = {
    "bool hasRank()": lambda parts: parts[0] is not None,
    "Type getElementType()": lambda parts: parts[1],
}
HEADER.cls("mlir::ShapedTypeComponents", layout=Layout(lambda: (None, None, None)), members={
    **_SHARED,
    "new(Type)": lambda element: (None, element, None),
    "new(ShapedType)": shape_in,
    "new(ShapeAdaptor)": same,
    "new(ArrayRef<int64_t>, Type = {}, Attribute = {})": _components,
    "ArrayRef<int64_t> getDims()": lambda parts: parts[0] or (),
    "Attribute getAttribute()": lambda parts: parts[2],
})  # fmt: skip
HEADER.cls("mlir::ShapeAdaptor", layout=HANDLE, members={
    **_SHARED,
    "new(Type)": shape_in,
    "new(ShapedTypeComponents)": same,
    "new(ShapedTypeComponents *)": load,
    "new(Attribute)": lambda dense: _components(dense.values()),
    "int64_t getRank()": lambda parts: len(parts[0]),
    "int64_t getDimSize(int)": lambda parts, at: parts[0][at],
    "bool isDynamicDim(int)": lambda parts, at: parts[0][at] == DYNAMIC,
    "bool hasStaticShape()": lambda parts: parts[0] is not None and DYNAMIC not in parts[0],
    "int64_t getNumElements()": lambda parts: prod(parts[0]),
    "void getDims(SmallVector<int64_t> &)": lambda parts, out: out.__setitem__(slice(None), parts[0]),
    "void getDims(ShapedTypeComponents &)": lambda parts, place: store(place, (parts[0], *load(place)[1:])),
})  # fmt: skip
HEADER.functions("mlir", {
    "bool isPermutationVector(ArrayRef<int64_t>)": lambda order: sorted(order) == list(range(len(order))),
    "bool isIdentityPermutation(ArrayRef<int64_t>)": lambda order: list(order) == list(range(len(order))),
    "SmallVector<int64_t> invertPermutationVector(ArrayRef<int64_t>)":
        lambda order: sorted(range(len(order)), key=order.__getitem__),
    "<T> SmallVector<T> applyPermutation(ArrayRef<T>, ArrayRef<int64_t>)":
        lambda items, order: [items[at] for at in order],
    "<T> void applyPermutationToVector(SmallVector<T> &, ArrayRef<int64_t>)":
        lambda items, order: items.__setitem__(slice(None), [items[at] for at in order]),
    "SmallVector<int64_t> computeSuffixProduct|computeStrides(ArrayRef<int64_t>)": _suffix_products,
    "int64_t computeProduct(ArrayRef<int64_t>)": prod,
    "int64_t linearize(ArrayRef<int64_t>, ArrayRef<int64_t>)": lambda offsets, strides: sum(map(mul, offsets, strides)),
    "SmallVector<int64_t> delinearize(int64_t, ArrayRef<int64_t>)": _delinearized,
})  # fmt: skip
