"""Constants to and from NumPy arrays. Importing this module imports NumPy."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brogue.ir.element_layout import layout_of
from brogue.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    ElementsAttr,
    SparseElementsAttr,
)
from brogue.ir.resources import Resource
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, F64, I1, ComplexType, IntegerType, RankedTensorType, ShapedType
from brogue.support.diagnostics import Error
from brogue.support.hints import Any

_FLOATS: dict[Type, str] = {F16: "<f2", F32: "<f4", F64: "<f8", ComplexType(F32): "<c8", ComplexType(F64): "<c16"}
_INTEGER_SIZES = (1, 2, 4, 8)


def dtype_of(element_type: Type) -> np.dtype[Any] | None:
    """The dtype that stores its values as MLIR stores this type's, if there is one."""
    if element_type in _FLOATS:
        return np.dtype(_FLOATS[element_type])
    if element_type is I1:
        return np.dtype(bool)
    layout = layout_of(element_type)
    if layout.format is None and layout.parts == 1 and layout.width in (8, 16, 32, 64):
        return np.dtype(f"<{'u' if layout.is_unsigned else 'i'}{layout.size}")
    return None


def element_type_of(dtype: np.dtype[Any]) -> Type:
    """The element type for a dtype. Signed integers become signless."""
    if dtype.kind == "b":
        return I1
    if dtype.kind in "iu":
        return IntegerType(8 * dtype.itemsize, "unsigned" if dtype.kind == "u" else "signless")
    for type, code in _FLOATS.items():
        if dtype.newbyteorder("<") == code:
            return type
    raise Error(f"no element type matches the dtype '{dtype}'")


def to_numpy(attr: ElementsAttr | DenseArrayAttr) -> NDArray[Any]:
    """The elements, read-only, and sharing the attribute's memory where a dtype has their layout.

    Otherwise integers such as `i4` are widened, and floats such as `bf16` become `float32`.
    """
    if isinstance(attr, DenseArrayAttr):
        array = _decode(attr.data, attr.element_type)
    elif isinstance(attr, SparseElementsAttr):
        stored = to_numpy(attr.stored)
        array = np.full(attr.num_elements, "" if stored.dtype == object else 0, stored.dtype)
        numbers, first = np.unique(np.array(attr.flat_indices(), np.int64), return_index=True)
        array[numbers] = stored[first]
    elif isinstance(attr, DenseStringElementsAttr):
        array = np.array(attr.strings, object)
    elif isinstance(attr, DenseResourceElementsAttr):
        array = _decode(attr.buffer(), attr.element_type)
    elif isinstance(attr, DenseElementsAttr):
        data = attr.data
        if attr.layout.is_packed:
            count = 1 if attr.is_splat else attr.num_elements
            data = np.unpackbits(np.frombuffer(data, np.uint8), count=count, bitorder="little").tobytes()
        array = _decode(data, attr.element_type)
    else:
        raise Error(f"expected elements or a dense array, but got {attr!r}")
    array.flags.writeable = False
    if isinstance(attr, DenseArrayAttr):
        return array
    shape = attr.shaped_type.shape
    return np.broadcast_to(array.reshape(()), shape) if attr.is_splat else array.reshape(shape)


def _decode(data: bytes | memoryview, element_type: Type) -> NDArray[Any]:
    dtype = dtype_of(element_type)
    if dtype is not None:
        return np.frombuffer(data, dtype)
    layout = layout_of(element_type)
    format = layout.format
    if layout.parts == 2 or not 0 < layout.width <= 64:
        raise Error(f"NumPy has no dtype for '{element_type}'; use values() or bit_patterns()")
    size = next(size for size in _INTEGER_SIZES if size >= layout.size)
    padded = np.zeros((len(data) // layout.size, size), np.uint8)
    padded[:, : layout.size] = np.frombuffer(data, np.uint8).reshape(-1, layout.size)
    bits: NDArray[Any] = padded.view(f"<u{size}").reshape(-1) & layout.mask
    if format is not None:
        distinct, places = np.unique(bits, return_inverse=True)
        return np.array([format.to_float(pattern) for pattern in distinct.tolist()], np.float32)[places]
    spare = 8 * size - layout.width
    return bits if layout.is_unsigned else (bits << spare).view(f"i{size}") >> spare


def _laid_out(values: ArrayLike, type: Type | None) -> tuple[NDArray[Any], ShapedType]:
    """The array in the layout of its type, and that type; the same memory if it has that layout already."""
    array = np.asarray(values)
    if type is None:
        type = RankedTensorType(array.shape, element_type_of(array.dtype))
    if not isinstance(type, ShapedType) or not type.has_rank or type.shape != array.shape:
        raise Error(f"an array of shape {array.shape} does not have the type '{type}'")
    layout = layout_of(type.element_type)
    dtype = dtype_of(type.element_type)
    real_kinds = "biuf" if layout.format else "biu"
    if array.dtype.kind not in ("biufc" if layout.parts == 2 else real_kinds):
        raise Error(f"an array of dtype '{array.dtype}' cannot be converted to '{type}'")
    if layout.format is None and array.size and (dtype is None or not np.can_cast(array.dtype, dtype)):
        _check_range(array, type)
    if dtype is not None:
        return np.ascontiguousarray(array, dtype), type
    return _encode(array.reshape(-1), type.element_type), type


def _check_range(array: NDArray[Any], type: ShapedType) -> None:
    layout = layout_of(type.element_type)
    scalar = layout.scalar_type
    least = 0 if layout.is_unsigned else (layout.mask >> 1) - layout.mask
    most = layout.mask >> 1 if isinstance(scalar, IntegerType) and scalar.is_signed else layout.mask
    for value in (int(array.min()), int(array.max())):
        if not least <= value <= most:
            raise Error(f"the value {value} is out of range for '{scalar}'")


def _encode(array: NDArray[Any], element_type: Type) -> NDArray[Any]:
    """The bytes for a type that has no dtype. Each distinct value is converted once."""
    layout = layout_of(element_type)
    _, first, places = np.unique(array.view(f"V{array.itemsize}"), return_index=True, return_inverse=True)
    table = layout.pack_bytewise(layout.to_patterns(array[first].tolist()))
    return np.frombuffer(table, np.uint8).reshape(len(first), layout.size)[places]


def dense_from_numpy(array: ArrayLike, type: Type | None = None) -> DenseElementsAttr:
    """Dense elements, by default a tensor of the array's shape and dtype.

    An attribute never changes, so the array is copied, in one piece, unless it is a view of a whole `bytes`.
    """
    laid_out, shaped = _laid_out(array, type)
    if layout_of(shaped.element_type).is_packed:
        return DenseElementsAttr(shaped, np.packbits(laid_out, bitorder="little").tobytes())
    owner: object = laid_out
    while isinstance(owner, np.ndarray):
        owner = owner.base
    whole = owner if isinstance(owner, bytes) and len(owner) == laid_out.nbytes else None
    return DenseElementsAttr(shaped, laid_out.tobytes() if whole is None else whole)


def resource_from_numpy(name: str, array: ArrayLike, type: Type | None = None) -> DenseResourceElementsAttr:
    """Elements in a new resource, which shares the memory of a contiguous array of the right dtype."""
    laid_out, shaped = _laid_out(array, type)
    data = laid_out.reshape(-1).view(np.uint8).data.toreadonly()
    return DenseResourceElementsAttr(shaped, Resource(name, data, laid_out.dtype.alignment))
