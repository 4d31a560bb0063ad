"""Attributes that hold many numbers or strings: dense, sparse and resource elements, and dense arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, Final, cast, final

from mypy_extensions import mypyc_attr

from brogue.ir.attributes import StringAttr
from brogue.ir.element_layout import ElementLayout, layout_of
from brogue.ir.resources import Resource
from brogue.ir.shaped_types import as_builtin
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.ir.types import I1, I32, I64, INDEX, FloatType, IntegerType, ShapedType
from brogue.support.diagnostics import Error
from brogue.support.integers import to_unsigned
from brogue.support.interning import intern

_MOST_LISTED: Final = 1 << 31
_ALL_FALSE: Final = b"\x00"
_ALL_TRUE: Final = b"\xff"

_dense: Final[dict[tuple[Type, bytes], DenseElementsAttr]] = {}
_strings: Final[dict[tuple[Type, tuple[str, ...]], DenseStringElementsAttr]] = {}
_sparse: Final[dict[tuple[Type, Attribute, Attribute], SparseElementsAttr]] = {}
# Arrays by element type, then by their integers or by the bit patterns of their floats.
_arrays: Final[dict[Type, dict[tuple[Any, ...], DenseArrayAttr]]] = {}


def _static_shaped(type: Type) -> ShapedType:
    type = as_builtin(type)
    if not isinstance(type, ShapedType):
        raise Error("elements literal must be a shaped type")
    if not type.has_static_shape:
        raise Error("elements literal type must have static shape")
    return type


def _check_count(type: ShapedType, count: int) -> None:
    if count != 1 and count != type.num_elements:
        raise Error(f"expected 1 or {type.num_elements} elements for type '{type}', but got {count}")


def format_shape(shape: Sequence[int]) -> str:
    return "[" + ", ".join([str(size) for size in shape]) + "]"


@mypyc_attr(allow_interpreted_subclasses=True)
class ElementsAttr(TypedAttr):
    """The value of a whole vector, tensor or memref. Elements are numbered in row-major order."""

    shaped_type: ShapedType
    is_splat: bool = False  # one stored element stands for all

    @property
    def element_type(self) -> Type:
        return self.shaped_type.element_type

    @property
    def num_elements(self) -> int:
        return self.shaped_type.num_elements

    def element(self, index: int) -> Attribute:
        raise NotImplementedError

    def values(self) -> list[Any]:
        """All the elements, as Python's numbers or strings."""
        raise NotImplementedError

    @property
    def splat_value(self) -> Attribute:
        if not self.is_splat:
            raise Error("expected the elements to be a splat")
        return self._stored_element(0)

    def _stored_element(self, index: int) -> Attribute:
        return self.element(index)

    def _stored_index(self, index: int) -> int:
        if not 0 <= index < self.num_elements:
            raise Error(f"element {index} is out of range for type '{self.type}'")
        return 0 if self.is_splat else index

    def _repeated(self, element: list[Any]) -> list[Any]:
        if self.num_elements > _MOST_LISTED:
            raise Error(f"'{self.type}' has too many elements to list")
        return element * self.num_elements

    def children(self) -> tuple[Term, ...]:
        return (self.type,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        """As in MLIR, replacing a type never reinterprets data: elements that would not fit stay as they are."""
        type = children[0]
        old = self.shaped_type
        if type is not old and isinstance(type, ShapedType) and type.has_rank == old.has_rank:
            if type.element_type is old.element_type and type.shape == old.shape:
                return self._retyped(type)
        return self

    def _retyped(self, type: ShapedType) -> ElementsAttr:
        raise NotImplementedError

    def _check_reshape(self, type: Type) -> Type:
        shaped = _static_shaped(type)
        if shaped.element_type is not self.element_type:
            raise Error(f"cannot reshape '{self.type}' to '{type}', which has another element type")
        if not self.is_splat and shaped.num_elements != self.num_elements:
            raise Error(f"cannot reshape '{self.type}' to '{type}', which has another number of elements")
        return type


def is_valid_buffer(type: ShapedType, data: bytes) -> bool:
    """Whether `data` holds all the elements of `type`, or a splat."""
    layout = layout_of(type.element_type)
    return _is_one_element(layout, data) or len(data) == layout.buffer_size(type.num_elements)


def _is_one_element(layout: ElementLayout, data: bytes) -> bool:
    return data == _ALL_FALSE or data == _ALL_TRUE if layout.is_packed else len(data) == layout.size


def _splat_of(layout: ElementLayout, data: bytes, count: int) -> bytes | None:
    """The buffer of a splat, if all the `count` elements in `data` are the same."""
    if not data:
        return None
    if _is_one_element(layout, data):
        return data
    if layout.is_packed:
        if count == 1:
            return _ALL_TRUE
        whole, odd = divmod(count, 8)
        if data.count(_ALL_TRUE, 0, whole) == whole and (odd == 0 or data[whole] == (1 << odd) - 1):
            return _ALL_TRUE
        return _ALL_FALSE if data.count(_ALL_FALSE) == len(data) else None
    first = data[: layout.size]
    return first if data.endswith(first) and data.count(first) == count else None


def _buffer(type: ShapedType, patterns: Sequence[int]) -> bytes:
    layout = layout_of(type.element_type)
    count = len(patterns) // layout.parts
    _check_count(type, count)
    if layout.is_packed and count == 1:
        return _ALL_TRUE if patterns[0] else _ALL_FALSE
    return layout.pack(patterns)


@final
class DenseElementsAttr(ElementsAttr):
    """`dense<[1, 2]> : tensor<2xi32>`. `data` is in MLIR's layout, and has one element if all are equal.

    `values` are numbers or attributes, one for each element or one for all; `bytes` are taken as `data`.
    """

    __match_args__: Final = ("type", "data")
    data: bytes
    layout: ElementLayout

    def __new__(cls, type: Type, values: Sequence[object]) -> DenseElementsAttr:
        if isinstance(values, bytes):
            data = values
        else:
            shaped = _static_shaped(type)
            data = _buffer(shaped, layout_of(shaped.element_type).to_patterns(values))
        known = _dense.get((type, data))
        if known is not None:
            return known
        shaped = _static_shaped(type)
        if not is_valid_buffer(shaped, data):
            raise Error(f"a buffer of {len(data)} bytes is invalid for type '{type}'")
        layout = layout_of(shaped.element_type)
        splat = _splat_of(layout, data, shaped.num_elements)
        if splat is not None and splat != data:
            return DenseElementsAttr(type, splat)
        self = object.__new__(cls)
        self.type = type
        self.shaped_type = shaped
        self.is_splat = splat is not None
        self.data = data
        self.layout = layout
        return intern(_dense, (type, data), self, len(data))

    def element(self, index: int) -> Attribute:
        return self._stored_element(self._stored_index(index))

    def _stored_element(self, index: int) -> Attribute:
        return self.layout.element(self.data, index)

    def stored_patterns(self) -> list[int]:
        """Like `bit_patterns`, with a single element for a splat."""
        return self.layout.unpack(self.data, 1 if self.is_splat else self.num_elements)

    def bit_patterns(self) -> list[int]:
        """The unsigned bits of every element; a complex one takes two places."""
        return self._repeated(self.stored_patterns()) if self.is_splat else self.stored_patterns()

    def values(self) -> list[Any]:
        stored = self.layout.to_numbers(self.stored_patterns())
        return self._repeated(stored) if self.is_splat else stored

    def reshape(self, type: Type) -> DenseElementsAttr:
        """The same elements in another shape, which for a splat may have any size."""
        return DenseElementsAttr(self._check_reshape(type), self.data)

    def _retyped(self, type: ShapedType) -> ElementsAttr:
        return self.reshape(type)


def dense_from_buffer(type: Type, data: bytes | bytearray | memoryview) -> DenseElementsAttr:
    """Elements from a buffer in MLIR's layout, which is copied unless it is `bytes`."""
    return DenseElementsAttr(type, data if isinstance(data, bytes) else bytes(data))


def dense_from_bits(type: Type, patterns: Sequence[int]) -> DenseElementsAttr:
    """The inverse of `bit_patterns` and of `stored_patterns`."""
    return DenseElementsAttr(type, _buffer(_static_shaped(type), patterns))


def dense_splat(type: Type, element: object) -> DenseElementsAttr:
    """Elements that all equal one number or attribute."""
    return DenseElementsAttr(type, [element])


@final
class DenseStringElementsAttr(ElementsAttr):
    """`dense<["a", "b"]> : tensor<2x!my.string>`. `strings` has one entry if all are equal."""

    __match_args__: Final = ("type", "strings")
    strings: tuple[str, ...]

    def __new__(cls, type: Type, values: Sequence[str]) -> DenseStringElementsAttr:
        shaped = _static_shaped(type)
        strings = tuple(values)
        _check_count(shaped, len(strings))
        if strings and strings.count(strings[0]) == len(strings):
            strings = strings[:1]
        known = _strings.get((type, strings))
        if known is not None:
            return known
        self = object.__new__(cls)
        self.type = type
        self.shaped_type = shaped
        self.is_splat = len(strings) == 1
        self.strings = strings
        return intern(_strings, (type, strings), self, sum(map(len, strings)))

    def element(self, index: int) -> Attribute:
        return self._stored_element(self._stored_index(index))

    def _stored_element(self, index: int) -> Attribute:
        return StringAttr(self.strings[index], self.element_type)

    def values(self) -> list[Any]:
        return self._repeated(list(self.strings)) if self.is_splat else list(self.strings)

    def reshape(self, type: Type) -> DenseStringElementsAttr:
        return DenseStringElementsAttr(self._check_reshape(type), self.strings)

    def _retyped(self, type: ShapedType) -> ElementsAttr:
        return self.reshape(type)


def _coordinates(indices: DenseElementsAttr, rank: int) -> list[list[int]]:
    """The rows of `indices`; just the first if they are a splat."""
    flat = indices.stored_patterns()
    if indices.is_splat:
        return [flat * rank]
    return [flat[start : start + rank] for start in range(0, len(flat), rank or 1)]


def _verify_sparse(type: ShapedType, indices: DenseElementsAttr, stored: ElementsAttr) -> None:
    rows = indices.shaped_type.shape
    if indices.element_type is not I64:
        raise Error("expected sparse indices to be 64-bit integer values")
    if stored.element_type is not type.element_type:
        raise Error(f"expected sparse element values of type '{type.element_type}', but got '{stored.element_type}'")
    if stored.shaped_type.rank != 1:
        raise Error("expected 1-d tensor for sparse element values")
    count = stored.num_elements
    if rows != (count, type.rank) and (rows != (count,) or type.rank != 1):
        raise Error(
            f"expected shape ({format_shape(type.shape)}); inferred shape of indices literal "
            f"({format_shape(rows)}); inferred shape of values literal ([{count}])"
        )
    for number, point in enumerate(_coordinates(indices, type.rank)):
        for axis in range(type.rank):
            if point[axis] >= type.shape[axis]:
                raise Error(
                    f"sparse index #{number} is not contained within the value shape, "
                    f"with index={format_shape(point)}, and type='{type}'"
                )


@final
class SparseElementsAttr(ElementsAttr):
    """`sparse<[[0, 1]], [5]> : tensor<2x2xi32>`: the `stored` values stand at `indices`, and zero elsewhere."""

    __match_args__: Final = ("type", "indices", "stored")
    indices: DenseElementsAttr
    stored: DenseElementsAttr | DenseStringElementsAttr

    def __new__(
        cls, type: Type, indices: DenseElementsAttr, stored: DenseElementsAttr | DenseStringElementsAttr
    ) -> SparseElementsAttr:
        known = _sparse.get((type, indices, stored))
        if known is not None:
            return known
        shaped = _static_shaped(type)
        _verify_sparse(shaped, indices, stored)
        self = object.__new__(cls)
        self.type = type
        self.shaped_type = shaped
        self.indices = indices
        self.stored = stored
        return intern(_sparse, (type, indices, stored), self)

    def flat_indices(self) -> list[int]:
        """The number of the element that each stored value belongs to."""
        shape = self.shaped_type.shape
        if not shape:
            return [0] * self.stored.num_elements
        numbers = []
        for point in _coordinates(self.indices, len(shape)):
            number = 0
            for axis in range(len(shape)):
                number = number * shape[axis] + point[axis]
            numbers.append(number)
        return numbers * self.stored.num_elements if self.indices.is_splat else numbers

    def _zero(self) -> ElementsAttr:
        type = self.stored.shaped_type.clone((1,))
        if isinstance(self.stored, DenseStringElementsAttr):
            return DenseStringElementsAttr(type, [""])
        return dense_splat(type, 0)

    def element(self, index: int) -> Attribute:
        numbers = self.flat_indices()
        if self._stored_index(index) in numbers:
            return self.stored.element(numbers.index(index))
        return self._zero().element(0)

    def values(self) -> list[Any]:
        result = self._repeated(self._zero().values())
        # The first of two values for one element counts.
        for number, value in zip(self.flat_indices()[::-1], self.stored.values()[::-1], strict=True):
            result[number] = value
        return result

    def _retyped(self, type: ShapedType) -> ElementsAttr:
        return SparseElementsAttr(type, self.indices, self.stored)


@final
class DenseResourceElementsAttr(ElementsAttr):
    """`dense_resource<weights> : tensor<2xf32>`: elements kept in a blob, where an `i1` takes a whole byte."""

    __match_args__: Final = ("type", "resource")
    resource: Resource

    def __new__(cls, type: Type, resource: Resource) -> DenseResourceElementsAttr:
        known: DenseResourceElementsAttr | None = resource.attributes.get(type)
        if known is not None:
            return known
        if not isinstance(type, ShapedType):
            raise Error("`dense_resource` expected a shaped type")
        self = object.__new__(cls)
        self.type = type
        self.shaped_type = type
        self.resource = resource
        resource.attributes[type] = self
        return self

    def buffer(self) -> bytes | memoryview:
        """The blob, once it is seen to be there and to have the size of the elements."""
        data = self.resource.data
        if data is None:
            raise Error(f"resource '{self.resource.name}' has no data")
        size = layout_of(self.element_type).size * self.num_elements
        if len(data) != size:
            raise Error(f"resource '{self.resource.name}' has {len(data)} bytes, but '{self.type}' takes {size}")
        return data

    def element(self, index: int) -> Attribute:
        layout = layout_of(self.element_type)
        start = self._stored_index(index) * layout.size
        return layout.element(bytes(self.buffer()[start : start + layout.size]), 0)

    def values(self) -> list[Any]:
        layout = layout_of(self.element_type)
        return layout.to_numbers(layout.unpack_bytewise(bytes(self.buffer()), self.num_elements))

    def _retyped(self, type: ShapedType) -> ElementsAttr:
        return DenseResourceElementsAttr(type, self.resource)


def array_layout(element_type: Type) -> ElementLayout:
    """The layout of a type that a dense array can hold."""
    if not isinstance(element_type, (IntegerType, FloatType)) and element_type is not INDEX:
        raise Error(f"expected integer or float type, got: '{element_type}'")
    layout = layout_of(element_type)
    if layout.width % 8 and layout.width != 1:
        raise Error("element type bitwidth must be a multiple of 8")
    return layout


@final
class DenseArrayAttr(Attribute):
    """`array<i32: 1, 2>`. `values` holds Python's integers or floats; `bit_patterns()` is exact for both.

    With `bits`, the values given are bit patterns.
    """

    __match_args__: Final = ("element_type", "values")
    element_type: Type
    values: tuple[Any, ...]
    layout: ElementLayout
    _key: tuple[int, ...]
    _totals: list[int] | None

    def __new__(cls, element_type: Type, values: Sequence[Any], bits: bool = False) -> DenseArrayAttr:
        table = _arrays.get(element_type)
        if table is None:
            array_layout(element_type)
            table = _arrays.setdefault(element_type, {})
        key = tuple(values)
        is_float = isinstance(element_type, FloatType)
        known = table.get(key) if bits or not is_float else None
        if known is not None:
            return known
        layout = layout_of(element_type)
        patterns = [to_unsigned(value, layout.width) for value in key] if bits else layout.to_patterns(key)
        numbers = tuple(layout.to_numbers(patterns))
        key = tuple(patterns) if is_float else numbers
        known = table.get(key)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.element_type = element_type
        self.values = numbers
        self.layout = layout
        self._key = key
        self._totals = None
        return intern(table, key, self, 8 * len(key))

    def __reduce__(self) -> tuple[object, ...]:
        return DenseArrayAttr, (self.element_type, self.bit_patterns(), True)

    def total_before(self, index: int) -> int:
        """The sum of the integers before `index`: where a segment starts, if these are sizes. Takes constant time."""
        if self._totals is None:
            self._totals = [0, *accumulate(self.values)]
        return self._totals[index]

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)

    def __getitem__(self, index: int) -> Any:
        return self.values[index]

    def bit_patterns(self) -> list[int]:
        return [value & self.layout.mask for value in self._key]

    @property
    def data(self) -> bytes:
        """The values as MLIR stores them, where an `i1` takes a whole byte."""
        return self.layout.pack_bytewise(self.bit_patterns())

    def children(self) -> tuple[Term, ...]:
        return (self.element_type,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return DenseArrayAttr(cast(Type, children[0]), self.values) if children[0] is not self.element_type else self


def dense_array_from_buffer(element_type: Type, count: int, data: bytes) -> DenseArrayAttr:
    """The inverse of `DenseArrayAttr.data`."""
    layout = array_layout(element_type)
    if len(data) != count * layout.size:
        raise Error(
            f"expected data size ({count} elements, {layout.size} bytes each) does not match: {len(data)} bytes"
        )
    return DenseArrayAttr(element_type, layout.unpack_bytewise(data, count), True)


def i32_array(values: Sequence[int]) -> DenseArrayAttr:
    return DenseArrayAttr(I32, values)


def i64_array(values: Sequence[int]) -> DenseArrayAttr:
    return DenseArrayAttr(I64, values)


def bool_array(values: Sequence[int]) -> DenseArrayAttr:
    return DenseArrayAttr(I1, values)
