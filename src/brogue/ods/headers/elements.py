"""The attributes of BuiltinAttributes.h that hold the elements of a shaped type."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from brogue.cpp.errors import Invalid, Unknown
from brogue.cpp.library.numbers import APInt
from brogue.cpp.limits import allocate, paid
from brogue.cpp.tables import Header
from brogue.cpp.types import BOOL, Integer
from brogue.ir import elements
from brogue.ir.attributes import StringAttr
from brogue.ir.elements import DenseElementsAttr, DenseStringElementsAttr, ElementsAttr
from brogue.ir.term import Attribute
from brogue.ir.types import FloatType, IndexType, IntegerType
from brogue.ods.headers.attributes import value_of
from brogue.ods.headers.diagnostics import of_class
from brogue.ods.headers.resources import data_of

HEADER = Header()


def _as_element(type: Any, attribute: Any) -> Any:
    """An element as the C++ type in `getValues<T>`."""
    if type is BOOL:
        return attribute.value != 0
    if isinstance(type, Integer):
        return type.wrap(attribute.value)
    if type.name in ("llvm::APInt", "llvm::APSInt"):
        return value_of(attribute)
    if type.name.startswith(("mlir::", "llvm::APFloat")):
        return attribute
    return attribute.value


def _holds(dense: Any, type: Any) -> bool:
    """Whether the elements can be read as a C++ type."""
    element = dense.element_type
    if isinstance(type, Integer):
        return isinstance(element, IntegerType | IndexType) and getattr(element, "width", 64) == type.width
    classes = {"llvm::APInt": IntegerType | IndexType, "llvm::APFloat": FloatType, "mlir::Attribute": object}
    if type.name not in classes:
        raise Unknown(f"tryGetValues<{type.name}>")
    return isinstance(element, classes[type.name])


def _values(dense: Any, type: Any) -> list[Any]:
    if dense.is_splat:
        return [_as_element(type, dense.splat_value)] * allocate(dense.num_elements)
    return [_as_element(type, dense.element(at)) for at in range(allocate(dense.num_elements))]


def _flat(type: Any, index: Any) -> int:
    position = 0
    for size, at in zip(type.shape, index, strict=True):
        position = position * size + at
    return position


def _splat(dense: Any, type: Any) -> Any:
    if not dense.is_splat:
        raise Invalid
    return _as_element(type, dense.splat_value)


def make_dense(type: Any, values: Any) -> Attribute:
    if values and isinstance(values[0], str | StringAttr):
        return DenseStringElementsAttr(type, [getattr(each, "value", each) for each in values])
    plain = [each.signed if isinstance(each, APInt) else each for each in values]
    return elements.dense_splat(type, plain[0]) if len(plain) == 1 else DenseElementsAttr(type, plain)


HEADER.cls("mlir::ElementsAttr", "TypedAttr",
           test=lambda term: isinstance(term, ElementsAttr) or getattr(term, "is_elements", False), storage=None,
           members={
    "ShapedType getShapedType|getType()": attrgetter("type"),
    "Type getElementType()": attrgetter("element_type"),
    "int64_t getNumElements|size()": attrgetter("num_elements"),
    "bool empty()": lambda dense: not dense.num_elements,
    "bool isSplat()": attrgetter("is_splat"),
    "<T> Range<T> getValues(@type<T>)": _values,
    "<T> Iterator<T> value_begin(@type<T>)": lambda dense, type: (_values(dense, type), 0),
    "<T> Iterator<T> value_end()": lambda dense: ((), dense.num_elements),
    "<T> std::optional<Range<T>> tryGetValues(@type<T>)":
        lambda dense, type: [_values(dense, type)] if _holds(dense, type) else None,
    "bool isValidIndex(ArrayRef<uint64_t>)":
        lambda dense, index: len(index) == dense.type.rank and all(map(int.__lt__, index, dense.type.shape)),
    "static uint64_t getFlattenedIndex(Type, ArrayRef<uint64_t>)": _flat,
    "uint64_t getFlattenedIndex(ArrayRef<uint64_t>)": lambda dense, index: _flat(dense.type, index),
    "static int64_t getNumElements(ElementsAttr)": attrgetter("num_elements"),
    "static Type getElementType(ElementsAttr)": attrgetter("element_type"),
    "<T> T getSplatValue(@type<T>)": _splat,
})  # fmt: skip


def _dense_members(name: str) -> dict[str, Any]:
    return {
        f"<T> static {name} get(ShapedType, ArrayRef<T>)": make_dense,
        **{
            f"static {name} get(ShapedType, {one})": lambda type, value: make_dense(type, [value])
            for one in ("Attribute", "APInt", "APFloat", "int64_t", "int", "double", "float", "bool", "StringRef")
        },
    }


def _dense(*element_classes: type) -> dict[str, Any]:
    return of_class(DenseElementsAttr, lambda dense: isinstance(dense.element_type, element_classes))


HEADER.cls("mlir::DenseElementsAttr", "ElementsAttr",
           test=lambda term: isinstance(term, DenseElementsAttr | DenseStringElementsAttr), storage=ElementsAttr,
           members={
    **_dense_members("DenseElementsAttr"),
    "ShapedType getType()": attrgetter("type"),
    "ArrayRef<char> getRawData()": lambda dense: memoryview(dense.data).cast("b"),
    "ArrayRef<StringRef> getRawStringData()": lambda dense: paid(dense.values()),
    "static DenseElementsAttr getFromRawBuffer(ShapedType, ArrayRef<char>)":
        lambda type, data: DenseElementsAttr(type, bytes(each & 255 for each in data)),
    "DenseElementsAttr bitcast(Type)":
        lambda dense, element: DenseElementsAttr(dense.type.clone(None, element), dense.data),
    **{
        f"Range<{cpp}> get{name}Values(@type<{cpp}>)": _values
        for name, cpp in (("Int", "APInt"), ("Float", "APFloat"), ("Bool", "bool"), ("Attribute", "Attribute"))
    },
    "DenseElementsAttr resizeSplat(ShapedType)": lambda dense, type: make_dense(type, [dense.splat_value]),
    "DenseElementsAttr reshape(ShapedType)": lambda dense, type: dense.reshape(type),
})  # fmt: skip
HEADER.cls("mlir::DenseIntOrFPElementsAttr", "DenseElementsAttr", **of_class(DenseElementsAttr))
HEADER.alias("mlir::DenseTypedElementsAttr", "mlir::DenseIntOrFPElementsAttr")
HEADER.cls(
    "mlir::DenseIntElementsAttr",
    "DenseIntOrFPElementsAttr",
    **_dense(IntegerType, IndexType),
    element="APInt",
    members=_dense_members("DenseIntElementsAttr"),
    items=lambda dense: [value_of(dense.element(at)) for at in range(allocate(dense.num_elements))],
)
HEADER.cls(
    "mlir::DenseFPElementsAttr",
    "DenseIntOrFPElementsAttr",
    **_dense(FloatType),
    element="APFloat",
    members=_dense_members("DenseFPElementsAttr"),
    items=lambda dense: [dense.element(at) for at in range(allocate(dense.num_elements))],
)
HEADER.cls("mlir::SplatElementsAttr", "DenseElementsAttr", **of_class(DenseElementsAttr, attrgetter("is_splat")))
HEADER.cls("mlir::DenseStringElementsAttr", "DenseElementsAttr", **of_class(DenseStringElementsAttr))
HEADER.cls("mlir::SparseElementsAttr", "ElementsAttr", **of_class(elements.SparseElementsAttr), members={
    "DenseIntElementsAttr getIndices()": attrgetter("indices"),
})  # fmt: skip
HEADER.cls("mlir::DenseResourceElementsAttr", "ElementsAttr", **of_class(elements.DenseResourceElementsAttr), members={
    "DenseResourceElementsHandle getRawHandle()": attrgetter("resource"),
    "ArrayRef<char> getData()": lambda dense: data_of(dense.resource),
})  # fmt: skip
