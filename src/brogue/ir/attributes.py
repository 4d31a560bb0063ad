"""The builtin attributes, apart from locations and the arrays of numbers in `elements`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, cast, final

from brogue.ir.affine import AffineMap, IntegerSet
from brogue.ir.basic_types import (
    F64,
    I1,
    I64,
    INDEX,
    INDEX_WIDTH,
    NONE,
    FloatType,
    IntegerType,
    as_types,
    check_dialect_name,
)
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed, to_unsigned
from brogue.support.interning import intern
from brogue.support.output import encode

_units: Final[list[UnitAttr]] = []
_integers: Final[dict[Type, dict[int, IntegerAttr]]] = {}
_floats: Final[dict[tuple[int, Type], FloatAttr]] = {}
_strings: Final[dict[str, StringAttr]] = {}
_typed_strings: Final[dict[tuple[str, Type], StringAttr]] = {}
_symbols: Final[dict[tuple[str, tuple[str, ...]], SymbolRefAttr]] = {}
_types: Final[dict[Type, TypeAttr]] = {}
_arrays: Final[dict[tuple[Attribute, ...], ArrayAttr]] = {}
_dictionaries: Final[dict[tuple[object, ...], DictionaryAttr]] = {}
_maps: Final[dict[AffineMap, AffineMapAttr]] = {}
_sets: Final[dict[IntegerSet, IntegerSetAttr]] = {}
_layouts: Final[dict[tuple[tuple[int, ...], int], StridedLayoutAttr]] = {}
_opaques: Final[dict[tuple[str, str, Type], OpaqueAttr]] = {}


def as_attributes(terms: tuple[Term, ...]) -> tuple[Attribute, ...]:
    return cast("tuple[Attribute, ...]", terms)


def _check_attributes(attributes: tuple[object, ...]) -> None:
    for member in attributes:
        if not isinstance(member, Attribute):
            raise Error(f"expected an attribute, but got {member!r}")


@final
class UnitAttr(Attribute):
    """`unit`: an attribute that means something by being there."""

    def __new__(cls) -> UnitAttr:
        if not _units:
            _units.append(object.__new__(cls))
        return _units[0]


@final
class IntegerAttr(TypedAttr):
    """`42 : i32`, `true` or `false`. A number too wide for the type wraps.

    `value` is unsigned for unsigned types and for `i1`, and signed for all others.
    """

    __match_args__: Final = ("value", "type")
    value: int
    width: int

    def __new__(cls, value: int, type: Type = I64) -> IntegerAttr:
        table = _integers.get(type)
        if table is None:
            if not isinstance(type, IntegerType) and type is not INDEX:
                raise Error("expected integer or index type")
            table = _integers.setdefault(type, {})
        known = table.get(value)
        if known is not None:
            return known
        width = type.width if isinstance(type, IntegerType) else INDEX_WIDTH
        if type is I1 or (isinstance(type, IntegerType) and type.is_unsigned):
            wrapped = to_unsigned(value, width)
        else:
            wrapped = to_signed(value + 0, width)  # the sum turns a bool into an int
        known = table.get(wrapped)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.value = wrapped
        self.width = width
        self.type = type
        return intern(table, wrapped, self)

    @property
    def signed(self) -> int:
        """The bits, read in two's complement."""
        return to_signed(self.value, self.width)

    @property
    def unsigned(self) -> int:
        """The bits, read as a natural number."""
        return self.value if self.value >= 0 else to_unsigned(self.value, self.width)


@final
class FloatAttr(TypedAttr):
    """`1.5 : f32`. It holds the exact `bits`; `value` is the nearest Python float."""

    __match_args__: Final = ("value", "type")
    bits: int

    def __new__(cls, value: float, type: Type = F64, bits: int = -1) -> FloatAttr:
        if not isinstance(type, FloatType):
            raise Error("expected floating point type")
        if bits < 0:
            bits = type.format.from_float(value)
        key = (bits, type)
        known = _floats.get(key)
        if known is not None:
            return known
        if bits >> type.width:
            raise Error(f"the bits 0x{bits:X} do not fit in '{type.name}'")
        self = object.__new__(cls)
        self.bits = bits
        self.type = type
        return intern(_floats, key, self)

    @property
    def value(self) -> float:
        return cast(FloatType, self.type).format.to_float(self.bits)

    def __reduce__(self) -> tuple[object, ...]:
        return float_from_bits, (self.bits, self.type)


def float_from_bits(bits: int, type: Type) -> FloatAttr:
    """The float with exactly this bit pattern."""
    if bits < 0:
        raise Error("the bits of a float cannot be negative")
    return FloatAttr(0.0, type, bits)


@final
class StringAttr(TypedAttr):
    """`"text"`. Bytes that are not UTF-8 are held as Python's `surrogateescape` holds them."""

    __match_args__: Final = ("value", "type")
    value: str

    def __new__(cls, value: str, type: Type = NONE) -> StringAttr:
        known = _strings.get(value) if type is NONE else _typed_strings.get((value, type))
        if known is not None:
            return known
        self = object.__new__(cls)
        self.value = value
        self.type = type
        if type is NONE:
            return intern(_strings, value, self, len(value))
        return intern(_typed_strings, (value, type), self, len(value))

    def children(self) -> tuple[Term, ...]:
        return () if self.type is NONE else (self.type,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return StringAttr(self.value, as_types(children)[0]) if children else self


@final
class SymbolRefAttr(Attribute):
    """`@root` or `@root::@nested::@leaf`."""

    __match_args__: Final = ("root", "nested")
    root: str
    nested: tuple[str, ...]

    def __new__(cls, root: str, nested: Sequence[str] = ()) -> SymbolRefAttr:
        key = (root, tuple(nested))
        known = _symbols.get(key)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.root = root
        self.nested = key[1]
        return intern(_symbols, key, self)

    @property
    def leaf(self) -> str:
        return self.nested[-1] if self.nested else self.root


@final
class TypeAttr(Attribute):
    """A type, where an attribute is wanted."""

    __match_args__: Final = ("value",)
    value: Type

    def __new__(cls, value: Type) -> TypeAttr:
        known = _types.get(value)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.value = value
        return intern(_types, value, self)

    def children(self) -> tuple[Term, ...]:
        return (self.value,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return TypeAttr(as_types(children)[0])


@final
class ArrayAttr(Attribute):
    """`[1, "two", unit]`."""

    __match_args__: Final = ("elements",)
    elements: tuple[Attribute, ...]

    def __new__(cls, elements: Sequence[Attribute]) -> ArrayAttr:
        key = tuple(elements)
        known = _arrays.get(key)
        if known is not None:
            return known
        _check_attributes(key)
        self = object.__new__(cls)
        self.elements = key
        return intern(_arrays, key, self, 8 * len(key))

    def __len__(self) -> int:
        return len(self.elements)

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.elements)

    def __getitem__(self, index: int) -> Attribute:
        return self.elements[index]

    def children(self) -> tuple[Term, ...]:
        return self.elements

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return ArrayAttr(as_attributes(children))


def sorted_names(entries: Mapping[str, Attribute]) -> list[str]:
    """The keys in MLIR's order, which is that of their bytes."""
    names = list(entries)
    if len(names) > 1:
        if "".join(names).isascii():
            names.sort()
        else:
            names.sort(key=encode)
    return names


@final
class DictionaryAttr(Attribute):
    """`{a = 1, b}`. `entries` is sorted by name, and must not be changed."""

    __match_args__: Final = ("entries",)
    entries: dict[str, Attribute]

    def __new__(cls, entries: Mapping[str, Attribute]) -> DictionaryAttr:
        names = sorted_names(entries)
        flat: list[object] = []
        for name in names:
            flat.append(name)
            flat.append(entries[name])
        key = tuple(flat)
        known = _dictionaries.get(key)
        if known is not None:
            return known
        _check_attributes(key[1::2])
        self = object.__new__(cls)
        self.entries = {name: entries[name] for name in names}
        return intern(_dictionaries, key, self)

    def get(self, name: str) -> Attribute | None:
        return self.entries.get(name)

    def children(self) -> tuple[Term, ...]:
        return tuple(self.entries.values())

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return DictionaryAttr(dict(zip(self.entries, as_attributes(children), strict=True)))


@final
class AffineMapAttr(Attribute):
    """`affine_map<(d0) -> (d0 + 1)>`."""

    __match_args__: Final = ("map",)
    map: AffineMap

    def __new__(cls, map: AffineMap) -> AffineMapAttr:
        known = _maps.get(map)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.map = map
        return intern(_maps, map, self)


@final
class IntegerSetAttr(Attribute):
    """`affine_set<(d0) : (d0 >= 0)>`."""

    __match_args__: Final = ("set",)
    set: IntegerSet

    def __new__(cls, set: IntegerSet) -> IntegerSetAttr:
        known = _sets.get(set)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.set = set
        return intern(_sets, set, self)


@final
class StridedLayoutAttr(Attribute):
    """`strided<[?, 1], offset: 4>`: the layout of a memref."""

    __match_args__: Final = ("strides", "offset")
    strides: tuple[int, ...]
    offset: int

    def __new__(cls, strides: Sequence[int], offset: int = 0) -> StridedLayoutAttr:
        key = (tuple(strides), offset)
        known = _layouts.get(key)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.strides = key[0]
        self.offset = offset
        return intern(_layouts, key, self)


@final
class DistinctAttr(Attribute):
    """`distinct[0]<42>`: an attribute that equals only itself."""

    __match_args__: Final = ("referenced",)

    def __init__(self, referenced: Attribute) -> None:
        self.referenced = referenced

    def children(self) -> tuple[Term, ...]:
        return (self.referenced,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return self if children[0] is self.referenced else DistinctAttr(as_attributes(children)[0])


@final
class OpaqueAttr(TypedAttr):
    """An attribute of a dialect that is not registered, kept as text."""

    __match_args__: Final = ("dialect", "data", "type")
    dialect: str
    data: str

    def __new__(cls, dialect: str, data: str, type: Type = NONE) -> OpaqueAttr:
        key = (dialect, data, type)
        known = _opaques.get(key)
        if known is not None:
            return known
        check_dialect_name(dialect)
        self = object.__new__(cls)
        self.dialect = dialect
        self.data = data
        self.type = type
        return intern(_opaques, key, self, len(data))

    def children(self) -> tuple[Term, ...]:
        return () if self.type is NONE else (self.type,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return OpaqueAttr(self.dialect, self.data, as_types(children)[0]) if children else self


UNIT: Final = UnitAttr()
TRUE: Final = IntegerAttr(1, I1)
FALSE: Final = IntegerAttr(0, I1)
EMPTY_DICTIONARY: Final = DictionaryAttr({})


def bool_attr(value: bool) -> IntegerAttr:
    return TRUE if value else FALSE
