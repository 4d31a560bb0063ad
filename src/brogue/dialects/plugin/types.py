"""GCC's types, as far as GIMPLE tells them apart. Sizes, offsets and alignments are in bits."""

from __future__ import annotations

from _thread import _local  # `threading.local`, without the time that importing that takes
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence

from brogue import types as builtin
from brogue.declare import ArrayKind, DialectType, ParameterKind, TermParser, TermPrinter, parameter
from brogue.ir.term import Term, Type
from brogue.support.diagnostics import Error
from brogue.support.hints import TYPE_CHECKING, Any, ClassVar, Self
from brogue.support.interning import memoized

_LONGEST_ALIAS = 40


class _Definitions(_local):
    """The struct that each name stood for last, or what makes it.

    A pointer only names its struct, and a type knows no module, so the name is looked up here. Each thread has its own
    table. A name that a thread has not defined is taken from the others, since a module can be handed to a thread.
    """

    of_any_thread: ClassVar[dict[str, StructType | Callable[[], Type]]] = {}

    def __init__(self) -> None:
        self.own: dict[str, StructType | Callable[[], Type]] = {}

    def define(self, name: str, definition: StructType | Callable[[], Type]) -> None:
        self.own[name] = self.of_any_thread[name] = definition

    def find(self, name: str) -> Type | None:
        found = self.own.get(name) or self.of_any_thread.get(name)
        return found if found is None or isinstance(found, StructType) else found()

    def clear(self) -> None:
        self.own.clear()
        self.of_any_thread.clear()


definitions = _Definitions()


def _parse_size(p: TermParser) -> int | None:
    return None if p.accept("?") else p.parse_integer()


def _size_text(size: int | None) -> str:
    return "?" if size is None else str(size)


def _accept_flag(p: TermParser, word: str) -> bool:
    """`, word`, if a comma is next."""
    if not p.accept(","):
        return False
    p.expect(word)
    return True


def _check_part(type: Type, role: str, may_be_void: bool = False) -> None:
    if not isinstance(type, PluginType) or (isinstance(type, VoidType) and not may_be_void):
        raise Error(f"'{type}' cannot be {role}")


class PluginType(DialectType):
    """Any type of this dialect."""

    @property
    def number_type(self) -> Type | None:
        """The type of the attribute that holds a constant of this type; None if there are no such constants."""
        return attribute_type(self)


class IntegerType(PluginType, name="Plugin.integer"):
    """An integer or an enumeration."""

    width: int = parameter(int)
    signed: bool = parameter(bool, default=True)

    def verify(self) -> None:
        if not 0 < self.width <= 1024:
            raise Error(f"an integer's width must be from 1 to 1024, not {self.width}")

    def alias(self) -> str:
        return f"{'i' if self.signed else 'u'}{self.width}"

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        width, unsigned = p.parse_integer(), _accept_flag(p, "unsigned")
        p.expect(">")
        return cls(width, not unsigned)

    def print(self, p: TermPrinter) -> None:
        p.write(f"<{self.width}{'' if self.signed else ', unsigned'}>")


class BooleanType(PluginType, name="Plugin.boolean"):
    """A truth value. Those in the masks of vectors are signed, and may be wider than a bit."""

    width: int = parameter(int, default=1)
    signed: bool = parameter(bool, default=False)

    def verify(self) -> None:
        if not 0 < self.width <= 1024:
            raise Error(f"a boolean's width must be from 1 to 1024, not {self.width}")

    def alias(self) -> str:
        return f"mask{self.width}" if self.signed or self.width > 1 else "bool"

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        if not p.accept("<"):
            return cls()
        width, signed = p.parse_integer(), _accept_flag(p, "signed")
        p.expect(">")
        return cls(width, signed)

    def print(self, p: TermPrinter) -> None:
        if self.signed or self.width > 1:
            p.write(f"<{self.width}{', signed' if self.signed else ''}>")


class FloatType(PluginType, name="Plugin.float"):
    """A binary floating-point number."""

    width: int = parameter(int)

    def verify(self) -> None:
        if self.width not in (16, 32, 64, 80, 96, 128):
            raise Error(f"there is no float of {self.width} bits")

    def alias(self) -> str:
        return f"f{self.width}"


class VoidType(PluginType, name="Plugin.void"):
    """No value."""

    def alias(self) -> str:
        return "void"


class UndefType(PluginType, name="Plugin.undef", syntax="(`<` $name^ `>`)?"):
    """A type that the dialect does not model, such as a complex number. GCC keeps it whole."""

    name: str = parameter(str, default="")


class PointerType(PluginType, name="Plugin.pointer"):
    """A pointer or a reference. `target` has only the names of structs, so that they can be recursive."""

    target: Type = parameter(Type)
    read_only: bool = parameter(bool, default=False)
    address_space: int = parameter(int, default=0)

    def __new__(cls, target: Type, read_only: bool = False, address_space: int = 0) -> Self:
        return super().__new__(cls, _by_name(target), read_only, address_space)

    @property
    def pointee(self) -> Type:
        """`target`, with the definitions of its structs."""
        return _defined(self.target)

    def verify(self) -> None:
        _check_part(self.target, "pointed to", may_be_void=True)

    def alias(self) -> str | None:
        inner = self.target.name if isinstance(self.target, StructType) else getattr(self.target, "alias", str)()
        return f"{'cptr' if self.read_only else 'ptr'}_{inner or 'to'}"[:_LONGEST_ALIAS]

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        target = p.parse_type()
        space = p.parse_integer() if p.accept("in") else 0
        read_only = _accept_flag(p, "const")
        p.expect(">")
        return cls(target, read_only, space)

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        p.type(self.target)
        p.write(f" in {self.address_space}" if self.address_space else "")
        p.write(", const>" if self.read_only else ">")


class _Sequence(PluginType):
    element: Type = parameter(Type)
    length: int | None = parameter(int, default=None)

    def verify(self) -> None:
        _check_part(self.element, "an element")
        if self.length is not None and self.length < 0:
            raise Error(f"a length cannot be {self.length}")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        length = _parse_size(p)
        p.expect("x")
        element = p.parse_type()
        p.expect(">")
        return cls(element, length)

    def print(self, p: TermPrinter) -> None:
        p.write(f"<{_size_text(self.length)} x ")
        p.type(self.element)
        p.write(">")


class ArrayType(_Sequence, name="Plugin.array"):
    """An array; its `length` is None if that is unknown or varies."""


class VectorType(_Sequence, name="Plugin.vector"):
    """A vector of scalars."""

    def verify(self) -> None:
        super().verify()
        if isinstance(self.element, _Sequence | StructType | FunctionType):
            raise Error(f"'{self.element}' cannot be the element of a vector")


class FunctionType(PluginType, name="Plugin.function"):
    """A function. One without a prototype is `variadic`, with no parameters."""

    result: Type = parameter(Type)
    parameters: Sequence[Type] = parameter(ArrayKind(Type), default=())
    variadic: bool = parameter(bool, default=False)

    def verify(self) -> None:
        _check_part(self.result, "returned", may_be_void=True)
        for type in self.parameters:
            _check_part(type, "a parameter")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        entries = p.parse_list(lambda: None if p.accept("...") else p.parse_type(), "(")
        if None in entries[:-1]:
            raise p.error("'...' must come last")
        p.expect("->")
        result = p.parse_type()
        p.expect(">")
        return cls(result, [type for type in entries if type is not None], None in entries)

    def print(self, p: TermPrinter) -> None:
        p.write("<(")
        p.types(self.parameters)
        if self.variadic:
            p.write(", ..." if self.parameters else "...")
        p.write(") -> ")
        p.type(self.result)
        p.write(">")


if TYPE_CHECKING:  # importing `typing` would slow each compile
    from typing import NamedTuple

    class _Member(NamedTuple):
        name: str
        type: Type
        offset: int | None
        size: int | None
        align: int
        is_bit_field: bool = False
        is_artificial: bool = False

else:
    _Member = namedtuple("Member", "name type offset size align is_bit_field is_artificial", defaults=(False, False))


class Member(_Member):
    """A field of a struct: its `name` and `type`, its `offset`, `size` and `align`, and whether it `is_bit_field`.

    An `offset` or a `size` that varies is None. A base class or a vtable pointer `is_artificial`.
    """

    __slots__ = ()


class _MemberKind(ParameterKind):
    summary = "member"

    def parse(self, p: TermParser) -> Member:
        name, type = p.parse_string(), p.parse_colon_type()
        p.expect("at")
        offset = _parse_size(p)
        size, align = _parse_extent(p)
        return Member(name, type, offset, size, align, p.accept("bits"), p.accept("artificial"))

    def print(self, p: TermPrinter, value: Member) -> None:
        p.string(value.name)
        p.write(": ")
        p.type(value.type)
        p.write(f" at {_size_text(value.offset)} size {_size_text(value.size)} align {value.align}")
        if value.is_bit_field:
            p.write(" bits")
        if value.is_artificial:
            p.write(" artificial")

    def convert(self, value: Any) -> Member | None:
        return value if isinstance(value, Member) else None

    def children(self, value: Member) -> Iterable[Term]:
        return (value.type,)

    def with_children(self, value: Any, children: Iterator[Term]) -> Any:
        return value._replace(type=next(children))


_MEMBER = _MemberKind()


def _parse_extent(p: TermParser) -> tuple[int | None, int]:
    p.expect("size")
    size = _parse_size(p)
    p.expect("align")
    return size, p.parse_integer()


class StructType(PluginType, name="Plugin.struct"):
    """A struct, class or union, whose name is unique in its unit. Without `members` it only names one."""

    name: str = parameter(str)
    members: Sequence[Member] | None = parameter(ArrayKind(_MEMBER), default=None)
    size: int | None = parameter(int, default=None)
    align: int = parameter(int, default=8)
    is_union: bool = parameter(bool, default=False)

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        if self.members is not None:
            definitions.define(self.name, self)

    @property
    def definition(self) -> StructType:
        """The struct that this name was last given to; itself if it has members, or is incomplete."""
        found = definitions.find(self.name) if self.members is None else None
        return found if isinstance(found, StructType) else self

    def member(self, name: str) -> Member | None:
        return next((member for member in self.definition.members or () if member.name == name), None)

    def verify(self) -> None:
        for member in self.members or ():
            _check_part(member.type, "a member")
            if min(member.offset or 0, member.size or 0) < 0 or member.align < 1:
                raise Error(f"member '{member.name}' has a negative offset or size, or no alignment")
            if self.size is not None and member.size and (member.offset or 0) + member.size > self.size:
                raise Error(f"member '{member.name}' ends past the {self.size} bits of '{self.name}'")

    def alias(self) -> str | None:
        return None if self.members is None else f"struct_{self.name}"[:_LONGEST_ALIAS]

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        name = p.parse_string()
        if p.accept(">"):
            return cls(name)
        is_union = p.accept("union")
        size, align = _parse_extent(p)
        members = p.parse_list(lambda: _MEMBER.parse(p), "{")
        p.expect(">")
        return cls(name, members, size, align, is_union)

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        p.string(self.name)
        if self.members is not None:
            if self.is_union:
                p.write(" union")
            p.write(f" size {_size_text(self.size)} align {self.align} {{")
            ArrayKind(_MEMBER).print(p, tuple(self.members))
            p.write("}")
        p.write(">")


def _with_structs(type: object, change: Callable[[StructType], StructType]) -> Any:
    if isinstance(type, StructType):
        return change(type)
    if isinstance(type, _Sequence | FunctionType):
        return type.with_children(tuple(_with_structs(child, change) for child in type.children()))
    return type


@memoized
def _by_name(type: Type) -> Any:
    return _with_structs(type, lambda struct: StructType(struct.name))


def _defined(type: Type) -> Type:
    defined: Type = _with_structs(type, lambda struct: struct.definition)
    return defined


def _look_alike(one: StructType, other: StructType) -> bool:
    """C23 lets such structs stand for each other. For the other languages, GCC's own checks refuse that."""
    if not one.members or not other.members or (one.size, one.is_union) != (other.size, other.is_union):
        return False
    layouts = [[(each.name, each.offset, each.size) for each in struct.members or ()] for struct in (one, other)]
    return layouts[0] == layouts[1]


def is_compatible(one: Type, other: Type) -> bool:
    """Whether GIMPLE lets a value of one type stand for the other with no conversion."""
    if one is other:
        return True
    if isinstance(one, IntegerType | BooleanType) and isinstance(other, IntegerType | BooleanType):
        return (one.width, one.signed) == (other.width, other.signed) and one.width == 1
    if type(one) is not type(other):
        return False
    if isinstance(one, _Sequence) and isinstance(other, _Sequence):
        may_differ = isinstance(one, ArrayType) and None in (one.length, other.length)
        return (may_differ or one.length == other.length) and is_compatible(one.element, other.element)
    if isinstance(one, StructType) and isinstance(other, StructType):
        return one.name == other.name or _look_alike(one, other)
    return isinstance(one, PointerType) and isinstance(other, PointerType) and one.address_space == other.address_space


_FLOATS = {32: builtin.F32, 64: builtin.F64}


def attribute_type(type: Type) -> Type | None:
    """The type of the attribute that holds a constant of `type`; None if there are no such constants."""
    if isinstance(type, IntegerType | BooleanType):
        return builtin.IntegerType(type.width, "signed" if type.signed else "unsigned")
    if isinstance(type, PointerType):
        return builtin.IntegerType(64, "signed")
    return _FLOATS.get(type.width) if isinstance(type, FloatType) else None
