"""The builtin types that have no shape. Import them from `brogue.ir.types`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, cast, final

from brogue.ir.floats import FORMATS, FloatFormat
from brogue.ir.term import Term, Type
from brogue.support.diagnostics import Error
from brogue.support.interning import intern
from brogue.support.limits import MAX_INTEGER_WIDTH

DYNAMIC: Final = -9223372036854775808
"""A size, stride or offset that is known only at run time; written `?`."""

INDEX_WIDTH: Final = 64
"""How many bits an `index` constant is stored in."""

_integers: Final[dict[tuple[int, str], IntegerType]] = {}
_indices: Final[list[IndexType]] = []
_floats: Final[dict[str, FloatType]] = {}
_nones: Final[list[NoneType]] = []
_complexes: Final[dict[Type, ComplexType]] = {}
_tuples: Final[dict[tuple[Type, ...], TupleType]] = {}
_functions: Final[dict[tuple[tuple[Type, ...], tuple[Type, ...]], FunctionType]] = {}
_opaques: Final[dict[tuple[str, str], OpaqueType]] = {}


def as_types(terms: tuple[Term, ...]) -> tuple[Type, ...]:
    return cast("tuple[Type, ...]", terms)


def check_dialect_name(name: str) -> None:
    if not name.isascii() or name.startswith("$") or not name.replace("$", "_").isidentifier():
        raise Error(f"invalid dialect namespace '\"{name}\"'")


def _check_types(types: tuple[object, ...]) -> None:
    for member in types:
        if not isinstance(member, Type):
            raise Error(f"expected a type, but got {member!r}")


@final
class IntegerType(Type):
    """`i32`, `si32` or `ui32`, of any width."""

    __match_args__: Final = ("width", "signedness")
    width: int
    signedness: str
    is_signless: bool
    is_signed: bool
    is_unsigned: bool

    def __new__(cls, width: int, signedness: str = "signless") -> IntegerType:
        key = (width, signedness)
        known = _integers.get(key)
        if known is not None:
            return known
        if not 0 <= width <= MAX_INTEGER_WIDTH:
            raise Error(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")
        if signedness not in ("signless", "signed", "unsigned"):
            raise Error(f"signedness must be 'signless', 'signed' or 'unsigned', but got '{signedness}'")
        self = object.__new__(cls)
        self.width = width
        self.signedness = signedness
        self.is_signless = signedness == "signless"
        self.is_signed = signedness == "signed"
        self.is_unsigned = signedness == "unsigned"
        return intern(_integers, key, self)


@final
class IndexType(Type):
    """`index`: an integer as wide as the target's pointers."""

    def __new__(cls) -> IndexType:
        if not _indices:
            _indices.append(object.__new__(cls))
        return _indices[0]


@final
class FloatType(Type):
    """A floating-point type, named as it is written: `FloatType("f32")`."""

    __match_args__: Final = ("name",)
    name: str
    width: int
    format: FloatFormat

    def __new__(cls, name: str) -> FloatType:
        known = _floats.get(name)
        if known is not None:
            return known
        if name not in FORMATS:
            raise Error(f"unknown float type '{name}'; the known ones are {', '.join(FORMATS)}")
        self = object.__new__(cls)
        self.name = name
        self.format = FORMATS[name]
        self.width = self.format.width
        return intern(_floats, name, self)


@final
class NoneType(Type):
    """`none`: the type of what has no value."""

    def __new__(cls) -> NoneType:
        if not _nones:
            _nones.append(object.__new__(cls))
        return _nones[0]


@final
class ComplexType(Type):
    """`complex<f32>`."""

    __match_args__: Final = ("element_type",)
    element_type: Type

    def __new__(cls, element_type: Type) -> ComplexType:
        known = _complexes.get(element_type)
        if known is not None:
            return known
        if not isinstance(element_type, (IntegerType, FloatType)):
            raise Error("invalid element type for complex")
        self = object.__new__(cls)
        self.element_type = element_type
        return intern(_complexes, element_type, self)

    def children(self) -> tuple[Term, ...]:
        return (self.element_type,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return ComplexType(as_types(children)[0])


@final
class TupleType(Type):
    """`tuple<i32, f32>`."""

    __match_args__: Final = ("types",)
    types: tuple[Type, ...]

    def __new__(cls, types: Sequence[Type]) -> TupleType:
        key = tuple(types)
        known = _tuples.get(key)
        if known is not None:
            return known
        _check_types(key)
        self = object.__new__(cls)
        self.types = key
        return intern(_tuples, key, self)

    def children(self) -> tuple[Term, ...]:
        return self.types

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return TupleType(as_types(children))


@final
class FunctionType(Type):
    """`(i32, i32) -> f32`."""

    __match_args__: Final = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Sequence[Type], results: Sequence[Type]) -> FunctionType:
        key = (tuple(inputs), tuple(results))
        known = _functions.get(key)
        if known is not None:
            return known
        _check_types(key[0] + key[1])
        self = object.__new__(cls)
        self.inputs = key[0]
        self.results = key[1]
        return intern(_functions, key, self)

    def children(self) -> tuple[Term, ...]:
        return self.inputs + self.results

    def with_children(self, children: tuple[Term, ...]) -> Term:
        types = as_types(children)
        return FunctionType(types[: len(self.inputs)], types[len(self.inputs) :])


@final
class OpaqueType(Type):
    """A type of a dialect that is not registered, kept as text."""

    __match_args__: Final = ("dialect", "data")
    dialect: str
    data: str

    def __new__(cls, dialect: str, data: str) -> OpaqueType:
        key = (dialect, data)
        known = _opaques.get(key)
        if known is not None:
            return known
        check_dialect_name(dialect)
        self = object.__new__(cls)
        self.dialect = dialect
        self.data = data
        return intern(_opaques, key, self)


I1: Final = IntegerType(1)
I8: Final = IntegerType(8)
I16: Final = IntegerType(16)
I32: Final = IntegerType(32)
I64: Final = IntegerType(64)
INDEX: Final = IndexType()
F16: Final = FloatType("f16")
BF16: Final = FloatType("bf16")
F32: Final = FloatType("f32")
F64: Final = FloatType("f64")
NONE: Final = NoneType()


def bit_width(type: Type) -> int:
    """The width of an integer or a float type; 64 for `index`, whose constants are stored so."""
    if isinstance(type, IntegerType):
        return type.width
    if isinstance(type, FloatType):
        return type.width
    if type is INDEX:
        return INDEX_WIDTH
    raise Error(f"expected an integer, index or float type, but got '{type}'")
