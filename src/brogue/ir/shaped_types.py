"""Vectors, tensors and memrefs. Import them from `brogue.ir.types`.

A dialect's types and attributes take part through class attributes: `is_vector_element`,
`is_memref_element` and `is_memref_layout`. A layout may define `layout_map()` and
`verify_layout(shape)`; a tensor's encoding may define `verify_encoding(shape, element_type)`.
A type with a shape of its own has `as_tensor`, the tensor type that is like it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, SupportsIndex, cast, final

from mypy_extensions import mypyc_attr

from brogue.ir.affine import AffineMap, strided_map, strides_of
from brogue.ir.attributes import (
    AffineMapAttr,
    DictionaryAttr,
    IntegerAttr,
    StridedLayoutAttr,
    StringAttr,
    as_attributes,
)
from brogue.ir.basic_types import (
    DYNAMIC,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    NoneType,
    TupleType,
    as_types,
)
from brogue.ir.term import Attribute, Term, Type
from brogue.support.diagnostics import Error
from brogue.support.interning import intern

_vectors: Final[dict[tuple[tuple[int, ...], Type, tuple[bool, ...]], VectorType]] = {}
_tensors: Final[dict[tuple[tuple[int, ...], Type, Attribute | None], RankedTensorType]] = {}
_unranked_tensors: Final[dict[Type, UnrankedTensorType]] = {}
_memrefs: Final[dict[tuple[tuple[int, ...], Type, Attribute | None, Attribute | None], MemRefType]] = {}
_unranked_memrefs: Final[dict[tuple[Type, Attribute | None], UnrankedMemRefType]] = {}


@mypyc_attr(allow_interpreted_subclasses=True)
class ShapedType(Type):
    """A type with elements laid out in dimensions. `shape` is empty when there is no rank."""

    element_type: Type
    shape: tuple[int, ...] = ()
    has_rank: bool = True

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def has_static_shape(self) -> bool:
        return self.has_rank and DYNAMIC not in self.shape

    @property
    def num_dynamic_dims(self) -> int:
        return self.shape.count(DYNAMIC)

    @property
    def num_elements(self) -> int:
        if not self.has_static_shape:
            raise Error(f"'{self}' has no static number of elements")
        count = 1
        for size in self.shape:
            count *= size
        return count

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> ShapedType:
        """The same kind of type, with another shape or element type."""
        raise NotImplementedError

    def children(self) -> tuple[Term, ...]:
        return (self.element_type,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return self.clone(None, as_types(children)[0])


@final
class VectorType(ShapedType):
    """`vector<4x[8]xf32>`. `scalable` says, for each dimension, whether it stands in brackets."""

    __match_args__: Final = ("shape", "element_type", "scalable")
    scalable: tuple[bool, ...]
    is_scalable: bool

    def __new__(cls, shape: Sequence[int], element_type: Type, scalable: Sequence[bool] = ()) -> VectorType:
        sizes = tuple(shape)
        flags = tuple(scalable) if len(scalable) else (False,) * len(sizes)
        key = (sizes, element_type, flags)
        known = _vectors.get(key)
        if known is not None:
            return known
        if not is_vector_element(element_type):
            raise Error("failed to verify 'elementType': VectorElementTypeInterface instance")
        message = f"vector types must have positive constant sizes but got {', '.join(map(str, sizes))}"
        sizes = _checked_sizes(sizes, message)
        if 0 in sizes or DYNAMIC in sizes:
            raise Error(message)
        if len(flags) != len(sizes):
            raise Error(f"number of dims must match, got {len(flags)} and {len(sizes)}")
        self = object.__new__(cls)
        self.shape = sizes
        self.element_type = element_type
        self.scalable = flags
        self.is_scalable = True in flags
        return intern(_vectors, key, self)

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> VectorType:
        return VectorType(
            self.shape if shape is None else shape,
            self.element_type if element_type is None else element_type,
            self.scalable if self.is_scalable else (),
        )


class TensorType(ShapedType):
    """A ranked or an unranked tensor."""


@final
class RankedTensorType(TensorType):
    """`tensor<4x?xf32>`, perhaps with an encoding."""

    __match_args__: Final = ("shape", "element_type", "encoding")
    encoding: Attribute | None

    def __new__(cls, shape: Sequence[int], element_type: Type, encoding: Attribute | None = None) -> RankedTensorType:
        sizes = tuple(shape)
        key = (sizes, element_type, encoding)
        known = _tensors.get(key)
        if known is not None:
            return known
        sizes = _checked_sizes(sizes, "invalid tensor dimension size")
        verify_encoding = getattr(encoding, "verify_encoding", None)
        if verify_encoding is not None:
            verify_encoding(sizes, element_type)
        _check_tensor_element(element_type)
        self = object.__new__(cls)
        self.shape = sizes
        self.element_type = element_type
        self.encoding = encoding
        return intern(_tensors, key, self)

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> RankedTensorType:
        element = self.element_type if element_type is None else element_type
        return RankedTensorType(self.shape if shape is None else shape, element, self.encoding)

    def children(self) -> tuple[Term, ...]:
        return (self.element_type,) if self.encoding is None else (self.element_type, self.encoding)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        encoding = None if self.encoding is None else as_attributes(children)[1]
        return RankedTensorType(self.shape, as_types(children)[0], encoding)


@final
class UnrankedTensorType(TensorType):
    """`tensor<*xf32>`."""

    __match_args__: Final = ("element_type",)

    def __new__(cls, element_type: Type) -> UnrankedTensorType:
        known = _unranked_tensors.get(element_type)
        if known is not None:
            return known
        _check_tensor_element(element_type)
        self = object.__new__(cls)
        self.has_rank = False
        self.element_type = element_type
        return intern(_unranked_tensors, element_type, self)

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> TensorType:
        element = self.element_type if element_type is None else element_type
        return UnrankedTensorType(element) if shape is None else RankedTensorType(shape, element)


class BaseMemRefType(ShapedType):
    """A ranked or an unranked memref. `memory_space` is None for the default space."""

    memory_space: Attribute | None

    @property
    def memory_space_index(self) -> int:
        """The number of the memory space, which must be an integer or the default."""
        space = self.memory_space
        if space is None:
            return 0
        if not isinstance(space, IntegerAttr):
            raise Error(f"the memory space of '{self}' is not an integer")
        return space.value


@final
class MemRefType(BaseMemRefType):
    """`memref<4x?xf32, layout, space>`. `layout` is None for the identity map."""

    __match_args__: Final = ("shape", "element_type", "layout", "memory_space")
    layout: Attribute | None

    def __new__(
        cls,
        shape: Sequence[int],
        element_type: Type,
        layout: Attribute | None = None,
        memory_space: Attribute | None = None,
    ) -> MemRefType:
        sizes = tuple(shape)
        if isinstance(layout, AffineMapAttr) and layout.map.is_identity and layout.map.num_dims == len(sizes):
            layout = None
        memory_space = _without_default(memory_space)
        key = (sizes, element_type, layout, memory_space)
        known = _memrefs.get(key)
        if known is not None:
            return known
        _check_memref_element(element_type)
        sizes = _checked_sizes(sizes, "invalid memref size")
        if layout is not None:
            _check_layout(layout, sizes)
        _check_memory_space(memory_space)
        self = object.__new__(cls)
        self.shape = sizes
        self.element_type = element_type
        self.layout = layout
        self.memory_space = memory_space
        return intern(_memrefs, key, self)

    def layout_map(self) -> AffineMap:
        """The layout, as a map from indices to places."""
        layout = self.layout
        if layout is None:
            return AffineMap.identity(len(self.shape))
        if isinstance(layout, AffineMapAttr):
            return layout.map
        if isinstance(layout, StridedLayoutAttr):
            return strided_map(layout.strides, layout.offset)
        layout_map = getattr(layout, "layout_map", None)
        if layout_map is None:
            raise Error(f"the layout {layout} defines no 'layout_map'")
        return cast(AffineMap, layout_map())

    def strides_and_offset(self) -> tuple[tuple[int, ...], int] | None:
        """The stride of each dimension and the offset, or None if the layout is not strided."""
        layout = self.layout
        if isinstance(layout, StridedLayoutAttr):
            return layout.strides, layout.offset
        return strides_of(self.layout_map(), self.shape)

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> MemRefType:
        element = self.element_type if element_type is None else element_type
        return MemRefType(self.shape if shape is None else shape, element, self.layout, self.memory_space)

    def children(self) -> tuple[Term, ...]:
        terms: list[Term] = [self.element_type]
        if self.layout is not None:
            terms.append(self.layout)
        if self.memory_space is not None:
            terms.append(self.memory_space)
        return tuple(terms)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        layout = None if self.layout is None else as_attributes(children)[1]
        space = None if self.memory_space is None else as_attributes(children)[-1]
        return MemRefType(self.shape, as_types(children)[0], layout, space)


@final
class UnrankedMemRefType(BaseMemRefType):
    """`memref<*xf32, space>`."""

    __match_args__: Final = ("element_type", "memory_space")

    def __new__(cls, element_type: Type, memory_space: Attribute | None = None) -> UnrankedMemRefType:
        memory_space = _without_default(memory_space)
        key = (element_type, memory_space)
        known = _unranked_memrefs.get(key)
        if known is not None:
            return known
        _check_memref_element(element_type)
        _check_memory_space(memory_space)
        self = object.__new__(cls)
        self.has_rank = False
        self.element_type = element_type
        self.memory_space = memory_space
        return intern(_unranked_memrefs, key, self)

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> BaseMemRefType:
        element = self.element_type if element_type is None else element_type
        if shape is None:
            return UnrankedMemRefType(element, self.memory_space)
        return MemRefType(shape, element, None, self.memory_space)

    def children(self) -> tuple[Term, ...]:
        return (self.element_type,) if self.memory_space is None else (self.element_type, self.memory_space)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        space = None if self.memory_space is None else as_attributes(children)[1]
        return UnrankedMemRefType(as_types(children)[0], space)


def is_vector_element(type: Type) -> bool:
    return isinstance(type, (IntegerType, FloatType, IndexType)) or bool(getattr(type, "is_vector_element", False))


def is_tensor_element(type: Type) -> bool:
    return not isinstance(type, (NoneType, TupleType, FunctionType, TensorType, BaseMemRefType))


def is_memref_element(type: Type) -> bool:
    if isinstance(type, (IntegerType, FloatType, IndexType, ComplexType, VectorType, BaseMemRefType)):
        return True
    return bool(getattr(type, "is_memref_element", False))


def is_memref_layout(attribute: Attribute) -> bool:
    if isinstance(attribute, (AffineMapAttr, StridedLayoutAttr)):
        return True
    return bool(getattr(attribute, "is_memref_layout", False))


def as_builtin(type: Type) -> Type:
    """For a dialect's own shaped type, the tensor type of that shape and element. Any other type itself."""
    if isinstance(type, (ShapedType, IntegerType, FloatType)):
        return type
    tensor: Type = getattr(type, "as_tensor", type)
    return tensor


def element_type_or_self(type: Type) -> Type:
    """The element type of a vector, a tensor or a memref; any other type itself."""
    type = as_builtin(type)
    return type.element_type if isinstance(type, ShapedType) else type


def compatible_shapes(first: Type, second: Type) -> bool:
    """Whether both types have no shape, or have shapes that could be equal at run time."""
    first, second = as_builtin(first), as_builtin(second)
    if not isinstance(first, ShapedType) or not isinstance(second, ShapedType):
        return isinstance(first, ShapedType) == isinstance(second, ShapedType)
    if not first.has_rank or not second.has_rank:
        return True
    if len(first.shape) != len(second.shape):
        return False
    for index, size in enumerate(first.shape):
        other = second.shape[index]
        if size != other and size != DYNAMIC and other != DYNAMIC:
            return False
    return True


def _without_default(space: Attribute | None) -> Attribute | None:
    return None if isinstance(space, IntegerAttr) and space.value == 0 else space


def _checked_sizes(given: tuple[SupportsIndex, ...], message: str) -> tuple[int, ...]:
    """The sizes as plain ints: whoever first builds a type decides what all its users see."""
    sizes = tuple([size.__index__() for size in given])
    for size in sizes:
        if size != DYNAMIC and not 0 <= size < -DYNAMIC:
            raise Error(message)
    return sizes


def _check_tensor_element(type: object) -> None:
    if not isinstance(type, Type) or not is_tensor_element(type):
        raise Error(f"invalid tensor element type: '{type}'")


def _check_memref_element(type: Type) -> None:
    if not is_memref_element(type):
        raise Error("invalid memref element type")


def _check_layout(layout: Attribute, shape: tuple[int, ...]) -> None:
    if isinstance(layout, AffineMapAttr):
        if layout.map.num_dims != len(shape):
            raise Error(f"memref layout mismatch between rank and affine map: {len(shape)} != {layout.map.num_dims}")
    elif isinstance(layout, StridedLayoutAttr):
        if len(layout.strides) != len(shape):
            raise Error("expected the number of strides to match the rank")
    elif not is_memref_layout(layout):
        raise Error(f"{layout} is not a memref layout")
    elif (verify_layout := getattr(layout, "verify_layout", None)) is not None:
        verify_layout(shape)


def _check_memory_space(space: Attribute | None) -> None:
    if space is None or isinstance(space, (IntegerAttr, StringAttr, DictionaryAttr)):
        return
    if not hasattr(space, "dialect_name"):  # any dialect's attribute will do, but no other builtin one
        raise Error("unsupported memory space Attribute")
