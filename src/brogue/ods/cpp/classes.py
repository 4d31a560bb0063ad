"""MLIR's builtin C++ classes of types and attributes: how to recognise an instance, and how to make one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.ir import attributes, elements, locations, types
from brogue.ir.attributes import FloatAttr, IntegerAttr, SymbolRefAttr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseArrayAttr, DenseElementsAttr, DenseStringElementsAttr
from brogue.ir.floats import FORMATS
from brogue.ir.shaped_types import is_memref_layout, is_vector_element
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.types import FloatType, IndexType, IntegerType, VectorType
from brogue.ods.cpp.values import CppClass, Function, items

SIGNEDNESS = ("signless", "signed", "unsigned")
FLOAT_NAMES = {
    "BFloat16": "bf16",
    "FloatTF32": "tf32",
    **{f"Float{width}": f"f{width}" for width in (16, 32, 64, 80, 128)},
    **{f"Float{name[1:]}": name for name in FORMATS if name.startswith("f") and not name[1:].isdigit()},
}
DENSE_ARRAYS = {
    "Bool": types.I1,
    "F32": types.F32,
    "F64": types.F64,
    **{f"I{width}": IntegerType(width) for width in (8, 16, 32, 64)},
}


def _of(cls: Any, get: Function | None = None, where: Callable[[Any], object] | None = None) -> CppClass:
    return CppClass(lambda term: isinstance(term, cls) and (where is None or where(term)), cls, get)


def _float(name: str) -> CppClass:
    return _of(FloatType, lambda: FloatType(name), lambda type: type.name == name)


def _dense_array(element: Type) -> CppClass:
    def get(values: Any) -> Attribute:
        return DenseArrayAttr(element, items(values))

    return _of(DenseArrayAttr, get, lambda array: array.element_type is element)


def _dense(*element_classes: type) -> CppClass:
    return _of(DenseElementsAttr, _make_dense, lambda dense: isinstance(dense.element_type, element_classes))


def _make_dense(type: Type, values: Any) -> Attribute:
    listed = items(values)
    return elements.dense_splat(type, listed[0]) if len(listed) == 1 else DenseElementsAttr(type, listed)


def _make_vector(shape: Any, element: Type, scalable: Any = ()) -> Type:
    return VectorType(items(shape), element, [bool(flag) for flag in items(scalable)])


def _make_memref(shape: Any, element: Type, layout: Any = None, space: Any = None) -> Type:
    space = IntegerAttr(space) if isinstance(space, int) else space
    return types.MemRefType(items(shape), element, layout or None, space or None)


def _make_symbol(root: Any, nested: Any = ()) -> Attribute:
    return SymbolRefAttr(getattr(root, "value", root), [each.root for each in items(nested)])


def _or_flagged(cls: Any, flag: str) -> CppClass:
    """An interface of builtin classes, which a dialect's class may implement too."""
    return CppClass(lambda term: isinstance(term, cls) or getattr(term, flag, False))


CLASSES: dict[str, CppClass] = {
    "Type": _of(Type),
    "IntegerType": _of(IntegerType, lambda width, signedness=0: IntegerType(width, SIGNEDNESS[signedness])),
    "IndexType": _of(IndexType, IndexType),
    "FloatType": _of(FloatType),
    **{f"{name}Type": _float(spelling) for name, spelling in FLOAT_NAMES.items()},
    "NoneType": _of(types.NoneType, types.NoneType),
    "ComplexType": _of(types.ComplexType, types.ComplexType),
    "TupleType": _of(types.TupleType, lambda members=(): types.TupleType(items(members))),
    "FunctionType": _of(types.FunctionType, lambda ins, outs: types.FunctionType(items(ins), items(outs))),
    "OpaqueType": _of(types.OpaqueType, lambda dialect, data: types.OpaqueType(dialect.value, data)),
    "ShapedType": _or_flagged(types.ShapedType, "is_shaped"),
    "TensorType": _of(types.TensorType),
    "RankedTensorType": _of(types.RankedTensorType, lambda shape, *rest: types.RankedTensorType(items(shape), *rest)),
    "UnrankedTensorType": _of(types.UnrankedTensorType, types.UnrankedTensorType),
    "BaseMemRefType": _of(types.BaseMemRefType),
    "MemRefType": _of(types.MemRefType, _make_memref),
    "UnrankedMemRefType": _of(types.UnrankedMemRefType, types.UnrankedMemRefType),
    "VectorType": _of(VectorType, _make_vector),
    "FixedVectorType": _of(VectorType, _make_vector, lambda vector: not vector.is_scalable),
    "ScalableVectorType": _of(VectorType, _make_vector, lambda vector: vector.is_scalable),
    "MemRefElementTypeInterface": CppClass(lambda type: getattr(type, "is_memref_element", False)),
    "VectorElementTypeInterface": CppClass(is_vector_element),
    "PtrLikeTypeInterface": _or_flagged(types.BaseMemRefType, "is_pointer_like"),
    "Attribute": _of(Attribute),
    "TypedAttr": _of(TypedAttr),
    "UnitAttr": _of(attributes.UnitAttr, attributes.UnitAttr),
    "BoolAttr": _of(IntegerAttr, attributes.bool_attr, lambda integer: integer.type is types.I1),
    "IntegerAttr": _of(IntegerAttr, lambda type, value: IntegerAttr(int(value or 0), type)),
    "FloatAttr": _of(FloatAttr, lambda type, value: FloatAttr(float(value or 0), type)),
    "StringAttr": _of(attributes.StringAttr, lambda text="", *type: attributes.StringAttr(text or "", *type)),
    "TypeAttr": _of(attributes.TypeAttr, attributes.TypeAttr),
    "ArrayAttr": _of(attributes.ArrayAttr, lambda members: attributes.ArrayAttr(items(members))),
    "DictionaryAttr": _of(attributes.DictionaryAttr, lambda entries=(): attributes.DictionaryAttr(dict(entries or ()))),
    "SymbolRefAttr": _of(SymbolRefAttr, _make_symbol),
    "FlatSymbolRefAttr": _of(SymbolRefAttr, _make_symbol, lambda symbol: not symbol.nested),
    "AffineMapAttr": _of(attributes.AffineMapAttr, attributes.AffineMapAttr),
    "IntegerSetAttr": _of(attributes.IntegerSetAttr, attributes.IntegerSetAttr),
    "StridedLayoutAttr": _of(attributes.StridedLayoutAttr),
    "MemRefLayoutAttrInterface": CppClass(is_memref_layout),
    "DistinctAttr": _of(attributes.DistinctAttr),
    "OpaqueAttr": _of(attributes.OpaqueAttr),
    "ElementsAttr": _or_flagged(elements.ElementsAttr, "is_elements"),
    "DenseElementsAttr": CppClass(
        lambda term: isinstance(term, DenseElementsAttr | DenseStringElementsAttr), elements.ElementsAttr, _make_dense
    ),
    "DenseIntOrFPElementsAttr": _of(DenseElementsAttr, _make_dense),
    "DenseIntElementsAttr": _dense(IntegerType, IndexType),
    "DenseFPElementsAttr": _dense(FloatType),
    "SplatElementsAttr": _of(DenseElementsAttr, _make_dense, lambda dense: dense.is_splat),
    "DenseStringElementsAttr": _of(DenseStringElementsAttr),
    "SparseElementsAttr": _of(elements.SparseElementsAttr),
    "DenseResourceElementsAttr": _of(elements.DenseResourceElementsAttr),
    "DenseArrayAttr": _of(DenseArrayAttr),
    **{f"Dense{name}ArrayAttr": _dense_array(element) for name, element in DENSE_ARRAYS.items()},
    "LocationAttr": _of(locations.Location),
    "Location": _of(locations.Location),
    "UnknownLoc": _of(locations.UnknownLoc, locations.UnknownLoc),
    "FileLineColLoc": _of(locations.FileLoc),
    "FileLineColRange": _of(locations.FileLoc),
    "NameLoc": _of(locations.NameLoc),
    "CallSiteLoc": _of(locations.CallSiteLoc),
    "FusedLoc": _of(locations.FusedLoc),
    "Operation": _of(Operation),
    "Value": _of(Value),
    "OpResult": _of(Value, None, lambda value: value.op is not None),
    "BlockArgument": _of(Value, None, lambda value: value.op is None),
}
