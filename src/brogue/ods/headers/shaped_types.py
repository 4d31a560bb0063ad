"""The shaped types of BuiltinTypes.h and BuiltinTypeInterfaces.h, with TypeUtilities.h and Traits.h."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import prod
from operator import attrgetter
from typing import Any

from brogue.cpp.errors import Invalid
from brogue.cpp.tables import Header
from brogue.cpp.types import Layout, Native, store
from brogue.ir import types
from brogue.ir.attributes import AffineMapAttr, IntegerAttr
from brogue.ir.shaped_types import is_memref_element, is_tensor_element, is_vector_element
from brogue.ir.term import Type
from brogue.ir.type_traits import all_shapes_compatible
from brogue.ir.types import (
    DYNAMIC,
    RankedTensorType,
    ShapedType,
    TensorType,
    UnrankedTensorType,
    VectorType,
    bit_width,
)
from brogue.ods.headers.diagnostics import of_class
from brogue.ods.headers.types import accept_implementer, flattened_types, getters, scaled

HEADER = Header()


def shape_of(type: Any) -> Sequence[int]:
    """A dialect's shaped type has its shape in a parameter of that name."""
    if not getattr(type, "has_rank", True):
        raise Invalid
    shape: Sequence[int] = type.shape
    return shape


def _count(type: Any) -> int:
    if DYNAMIC in shape_of(type):
        raise Invalid
    return prod(type.shape)


def _size(type: Any, at: int) -> int:
    if at >= len(shape_of(type)):
        raise Invalid
    return shape_of(type)[at]


def is_shaped(type: Any) -> bool:
    return isinstance(type, ShapedType) or getattr(type, "is_shaped", False)


def _cloning(name: str, ranked: str) -> dict[str, Any]:
    return {
        f"{name} clone(Type)": lambda type, element: type.clone(None, element),
        f"{ranked} clone(ArrayRef<int64_t>)": lambda type, shape: type.clone(shape),
        f"{ranked} clone(ArrayRef<int64_t>, Type)": lambda type, shape, element: type.clone(shape, element),
        f"{name} cloneWith(std::optional<ArrayRef<int64_t>>, Type)": lambda type, shape, element: type.clone(
            shape and shape[0], element
        ),
        f"{name} scaleElementBitwidth(unsigned)": scaled,
    }


SHAPED = {
    "static int64_t kDynamic|kDynamicSize": DYNAMIC,
    "static int64_t kDynamicStrideOrOffset": DYNAMIC,
    "int64_t getSizeInBits()": lambda type: _count(type) * bit_width(type.element_type),
    "static bool isDynamic|isDynamicStrideOrOffset(int64_t)": lambda size: size == DYNAMIC,
    "static bool isStatic(int64_t)": lambda size: size != DYNAMIC,
    "static bool isDynamicShape(ArrayRef<int64_t>)": lambda shape: DYNAMIC in shape,
    "static bool isStaticShape(ArrayRef<int64_t>)": lambda shape: DYNAMIC not in shape,
    "static int64_t getNumElements(ArrayRef<int64_t>)": prod,
    "Type getElementType()": attrgetter("element_type"),
    "unsigned getElementTypeBitWidth()": lambda type: bit_width(type.element_type),
    "bool hasRank()": lambda type: getattr(type, "has_rank", True),
    "ArrayRef<int64_t> getShape()": shape_of,
    "int64_t getRank()": lambda type: len(shape_of(type)),
    "int64_t getNumElements()": _count,
    "int64_t getDimSize(unsigned)": _size,
    "bool isDynamicDim(unsigned)": lambda type, at: _size(type, at) == DYNAMIC,
    "bool isStaticDim(unsigned)": lambda type, at: _size(type, at) != DYNAMIC,
    "size_t getNumDynamicDims()": lambda type: shape_of(type).count(DYNAMIC),
    "unsigned getDynamicDimIndex(unsigned)": lambda type, at: shape_of(type)[:at].count(DYNAMIC),
    "bool hasStaticShape()": lambda type: getattr(type, "has_rank", True) and DYNAMIC not in type.shape,
    "bool hasStaticShape(ArrayRef<int64_t>)": lambda type, shape: type.has_static_shape and type.shape == tuple(shape),
}
HEADER.cls(
    "mlir::ShapedType",
    "Type",
    test=is_shaped,
    accepts=accept_implementer,
    storage=None,
    members=SHAPED | _cloning("ShapedType", "ShapedType"),
)
HEADER.cls("<C> mlir::ShapedType::Trait", members=SHAPED)
HEADER.cls(
    "mlir::TensorType",
    "ShapedType",
    **of_class(TensorType),
    members={**_cloning("TensorType", "RankedTensorType"), "static bool isValidElementType(Type)": is_tensor_element},
)
HEADER.cls("mlir::RankedTensorType", "TensorType", **of_class(RankedTensorType), members={
    **getters("RankedTensorType", "ArrayRef<int64_t>, Type, Attribute = {}", RankedTensorType),
    **_cloning("RankedTensorType", "RankedTensorType"),
    "Attribute getEncoding()": attrgetter("encoding"),
    "RankedTensorType dropEncoding()": lambda type: RankedTensorType(type.shape, type.element_type),
    "RankedTensorType cloneWithEncoding(Attribute)":
        lambda type, encoding: RankedTensorType(type.shape, type.element_type, encoding),
})  # fmt: skip
HEADER.cls(
    "mlir::UnrankedTensorType",
    "TensorType",
    **of_class(UnrankedTensorType),
    members=getters("UnrankedTensorType", "Type", UnrankedTensorType),
)
HEADER.cls("mlir::BaseMemRefType", "ShapedType", **of_class(types.BaseMemRefType), members={
    **_cloning("BaseMemRefType", "MemRefType"),
    "static bool isValidElementType(Type)": is_memref_element,
    "Attribute getMemorySpace()": attrgetter("memory_space"),
    "unsigned getMemorySpaceAsInt()": attrgetter("memory_space_index"),
})  # fmt: skip


def _strides(type: Any, strides: list[int], offset: Any) -> bool:
    found = type.strides_and_offset()
    strides += found[0] if found else ()
    return found is not None and store(offset, found[1])


def _contiguous_dims(type: Any) -> int:
    """How many of the last dimensions have no gaps between their elements."""
    if type.layout is None:
        return len(type.shape)
    strides, wanted = (type.strides_and_offset() or [()])[0], 1
    for count, (size, stride) in enumerate(zip(reversed(type.shape), reversed(strides), strict=False)):
        if size != 1 and stride != wanted:
            return count
        if size == DYNAMIC:
            return count + 1
        wanted *= size
    return len(strides)


HEADER.cls("mlir::MemRefType", "BaseMemRefType", **of_class(types.MemRefType), members={
    **getters(
        "MemRefType", "ArrayRef<int64_t>, Type, MemRefLayoutAttrInterface = {}, Attribute = {}", types.MemRefType
    ),
    **getters(
        "MemRefType",
        "ArrayRef<int64_t>, Type, AffineMap, Attribute = {}",
        lambda shape, element, map, space: types.MemRefType(shape, element, map and AffineMapAttr(map), space),
    ),
    **getters(
        "MemRefType",
        "ArrayRef<int64_t>, Type, AffineMap, unsigned",
        lambda shape, element, map, space: types.MemRefType(
            shape, element, map and AffineMapAttr(map), IntegerAttr(space)
        ),
    ),
    "MemRefLayoutAttrInterface getLayout()": lambda type: type.layout or AffineMapAttr(type.layout_map()),
    "std::pair<SmallVector<int64_t>, int64_t> getStridesAndOffset()":
        lambda type: [list(type.strides_and_offset()[0]), type.strides_and_offset()[1]],
    "int64_t getNumContiguousTrailingDims()": _contiguous_dims,
    "bool areTrailingDimsContiguous(int64_t)": lambda type, count: count <= _contiguous_dims(type),
    "bool isStrided()": lambda type: type.strides_and_offset() is not None,
    "bool isLastDimUnitStride()": lambda type: (type.strides_and_offset() or [(0,)])[0][-1:] in ((), (1,)),
    "LogicalResult getStridesAndOffset(SmallVector<int64_t> &, int64_t &)": _strides,
})  # fmt: skip
HEADER.cls(
    "mlir::UnrankedMemRefType",
    "BaseMemRefType",
    **of_class(types.UnrankedMemRefType),
    members=getters("UnrankedMemRefType", "Type, Attribute", types.UnrankedMemRefType),
)
HEADER.cls("mlir::VectorType", "ShapedType", **of_class(VectorType), members={
    **getters("VectorType", "ArrayRef<int64_t>, Type, ArrayRef<bool> = {}", VectorType),
    **_cloning("VectorType", "VectorType"),
    "static bool isValidElementType(Type)": is_vector_element,
    "bool isScalable()": attrgetter("is_scalable"),
    "ArrayRef<bool> getScalableDims()": attrgetter("scalable"),
    "bool allDimsScalable()": lambda type: all(type.scalable),
    "size_t getNumScalableDims()": lambda type: sum(type.scalable),
})  # fmt: skip
HEADER.cls("mlir::FixedVectorType", "VectorType", **of_class(VectorType, lambda type: not type.is_scalable))
HEADER.cls("mlir::ScalableVectorType", "VectorType", **of_class(VectorType, lambda type: type.is_scalable))
HEADER.cls(
    "mlir::MemRefElementTypeInterface",
    "Type",
    test=lambda type: getattr(type, "is_memref_element", False),
    storage=None,
)
for _name in ("MemRefElement", "VectorElement"):
    HEADER.cls(f"<C> mlir::{_name}TypeInterface::Trait", layout=Layout(is_handle=True))
HEADER.cls("mlir::VectorElementTypeInterface", "Type", test=is_vector_element, storage=None)
HEADER.cls(
    "mlir::PtrLikeTypeInterface",
    "Type",
    test=lambda type: isinstance(type, types.BaseMemRefType) or getattr(type, "is_pointer_like", False),
    storage=None,
)


def _reshaped(type: Any, change: Native) -> Any:
    dimensions = change(list(zip(type.shape, getattr(type, "scalable", [False] * type.rank), strict=True)))
    shape = [size for size, _ in dimensions]
    return (
        VectorType(shape, type.element_type, [each for _, each in dimensions])
        if isinstance(type, VectorType)
        else type.clone(shape)
    )


def _changing(change: Native) -> Native:
    return lambda box, *given: store((box, 0), change(box[0], *given)) and box


for _name in ("VectorType", "RankedTensorType", "MemRefType"):
    HEADER.cls(f"mlir::{_name}::Builder", layout=Layout(list, is_object=True, copy=list), members={
        f"explicit new({_name})": lambda type: [type],
        f"operator {_name}()": lambda box: box[0],
        "Builder &setElementType(Type)": _changing(lambda type, element: type.clone(None, element)),
        "Builder &setShape(ArrayRef<int64_t>, ArrayRef<bool> = {})": _changing(
            lambda type, shape, scalable: (
                VectorType(shape, type.element_type, scalable) if isinstance(type, VectorType) else type.clone(shape)
            )
        ),
        "Builder &setDim(unsigned, int64_t)": _changing(
            lambda type, at, size: _reshaped(type, lambda old: [*old[:at], (size, old[at][1]), *old[at + 1 :]])
        ),
        "Builder &insertDim(int64_t, unsigned)":
            _changing(lambda type, size, at: _reshaped(type, lambda old: [*old[:at], (size, False), *old[at:]])),
        "Builder &setEncoding(Attribute)":
            _changing(lambda type, encoding: RankedTensorType(type.shape, type.element_type, encoding)),
        "Builder &setLayout(MemRefLayoutAttrInterface)":
            _changing(lambda type, layout: types.MemRefType(type.shape, type.element_type, layout, type.memory_space)),
        "Builder &setMemorySpace(Attribute)":
            _changing(lambda type, space: types.MemRefType(type.shape, type.element_type, type.layout, space)),
        "Builder &dropDim(unsigned)": _changing(lambda type, at: _reshaped(type, lambda old: old[:at] + old[at + 1 :])),
    })  # fmt: skip


def element_type(type: Any) -> Any:
    return type.element_type if is_shaped(type) else type


def broadcast_shape(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...] | None:
    """The shape that both broadcast to, as in NumPy, if there is one."""
    sizes = []
    for pair in zip_longest(reversed(first), reversed(second), fillvalue=1):
        fixed = set(pair) - {1, DYNAMIC}
        if len(fixed) > 1:
            return None
        sizes.append(fixed.pop() if fixed else min(pair))
    return tuple(reversed(sizes))


def _broadcast_type(first: Type, second: Type, element: Type | None) -> Type | None:
    if element is None and element_type(first) is not element_type(second):
        return None
    element = element or element_type(first)
    kinds: set[Any] = {type(each) for each in (first, second) if isinstance(each, VectorType | TensorType)}
    if VectorType in kinds and len(kinds) > 1:
        return None
    if UnrankedTensorType in kinds:
        return UnrankedTensorType(element)
    shape = broadcast_shape(getattr(first, "shape", ()), getattr(second, "shape", ()))
    if shape is None:
        return None
    return kinds.pop()(shape, element) if kinds else element


def _broadcast_into(first: Any, second: Any, out: list[int]) -> bool:
    shape = broadcast_shape(first, second)
    out[:] = shape or ()
    return shape is not None


def _are_compatible(sizes: Any) -> bool:
    return len(set(sizes) - {DYNAMIC}) < 2


HEADER.functions("mlir", {
    "Type getElementTypeOrSelf(Type)": element_type,
    "Type getElementTypeOrSelf(Value)": lambda value: element_type(value.type),
    "Type getElementTypeOrSelf(Attribute)": lambda attribute: element_type(getattr(attribute, "type", None)),
    "SmallVector<Type> getFlattenedTypes(TupleType)": flattened_types,
    "bool isOpaqueTypeWithName(Type, StringRef, StringRef)":
        lambda type, dialect, data: type is types.OpaqueType(dialect, data),
    "std::pair<SmallVector<int64_t>, int64_t> getStridesAndOffset(MemRefType type)":
        "return type.getStridesAndOffset();",
    "bool isLastMemrefDimUnitStride(MemRefType type)": "return type.isLastDimUnitStride();",
    "bool isStrided(MemRefType)": lambda type: type.strides_and_offset() is not None,
    "LogicalResult verifyCompatibleShape(Type, Type)": types.compatible_shapes,
    "LogicalResult verifyCompatibleShape(ArrayRef<int64_t>, ArrayRef<int64_t>)":
        lambda a, b: len(a) == len(b) and all(map(_are_compatible, zip(a, b, strict=True))),
    "LogicalResult verifyCompatibleShapes(TypeRange)": all_shapes_compatible,
    "LogicalResult verifyCompatibleShapes(TypeRange, TypeRange)":
        lambda a, b: len(a) == len(b) and all(map(types.compatible_shapes, a, b)),
    "LogicalResult verifyCompatibleDims(ArrayRef<int64_t>)": _are_compatible,
    "LogicalResult getStridesAndOffset(MemRefType, SmallVector<int64_t> &, int64_t &)": _strides,
    "Type getI1SameShape(Type)": lambda type: type.clone(None, types.I1) if isinstance(type, ShapedType) else types.I1,
})  # fmt: skip
HEADER.functions("mlir::OpTrait::util", {
    "Type getBroadcastedType(Type, Type, Type = {})": _broadcast_type,
    "bool getBroadcastedShape(ArrayRef<int64_t>, ArrayRef<int64_t>, SmallVector<int64_t> &)": _broadcast_into,
})  # fmt: skip
