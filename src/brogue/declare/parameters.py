"""The parameters of a dialect's types and attributes, and the kinds of value that they hold."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from brogue.ir.affine import AffineMap
from brogue.ir.attributes import FloatAttr
from brogue.ir.constraints import Constraint
from brogue.ir.enums import BitEnum, Enum
from brogue.ir.term import Attribute, Term, Type
from brogue.ir.types import F64, NONE, FloatType
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Final
from brogue.support.integers import format_decimal, to_unsigned
from brogue.text.lexer import STRING as STRING_TOKEN
from brogue.text.parsing.affine_parser import parse_map_or_set
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

REQUIRED: Final[Any] = object()
_CLOSERS: Final = ("", ",", ">", ")", "]", "}")


class ParameterKind:
    """How one kind of value is checked, read and written. Subclass it, with `parse` and `print` at least.

    Values must be immutable. `summary` names the kind in messages.
    """

    summary = "value"

    def parse(self, p: TermParser) -> Any:
        raise Error(f"{self.summary} has no syntax of its own; read it with a custom directive")

    def accept(self, p: TermParser) -> Any:
        """A value if one is next, else None."""
        return None if p.spelling in _CLOSERS else self.parse(p)

    def print(self, p: TermPrinter, value: Any) -> None:
        raise Error(f"{self.summary} has no syntax of its own; write it with a custom directive")

    def qualified(self) -> ParameterKind:
        """This kind, written without leaving out any `#dialect.mnemonic`."""
        return self

    def convert(self, value: Any) -> Any:
        """What to store for a constructor's argument; None if it is not of this kind."""
        return value

    def key(self, value: Any) -> Hashable:
        """What tells stored values apart."""
        return value  # type: ignore[no-any-return]

    def children(self, value: Any) -> Iterable[Term]:
        return ()

    def with_children(self, value: Any, children: Iterator[Term]) -> Any:
        """`value`, with the next of `children` in the place of each of its own."""
        return value


class IntegerKind(ParameterKind):
    """An `int` that fits in `width` bits; any `int` if `width` is 0."""

    def __init__(self, width: int = 64, signed: bool = True) -> None:
        self.width = width
        self.signed = signed
        self.summary = f"{'' if signed else 'u'}int{width}_t" if width else "integer"

    def accept(self, p: TermParser) -> int | None:
        start = p.start
        value = p.accept_integer(self.width)
        if value is None:
            return None
        if self.width == 64 and not self.signed:
            return to_unsigned(value, 64)
        if self.convert(value) is None:
            raise p.error("integer value too large", start)
        return value

    def parse(self, p: TermParser) -> int:
        value = self.accept(p)
        return p.parse_integer() if value is None else value

    def print(self, p: TermPrinter, value: int) -> None:
        p.write(format_decimal(value))

    def convert(self, value: Any) -> int | None:
        if not hasattr(value, "__index__"):
            return None
        number = int(value)
        lowest = -(1 << self.width >> 1) if self.signed else 0
        return number if not self.width or 0 <= number - lowest < 1 << self.width else None


class _BoolKind(ParameterKind):
    summary = "bool"

    def accept(self, p: TermParser) -> bool | None:
        value = p.accept_integer(8)
        return None if value is None else bool(value)

    def parse(self, p: TermParser) -> bool:
        return bool(p.parse_integer(8))

    def print(self, p: TermPrinter, value: bool) -> None:
        p.write("true" if value else "false")

    def convert(self, value: Any) -> bool | None:
        return bool(value) if value in (False, True) else None


class FloatKind(ParameterKind):
    """A `float`, rounded to `type`."""

    def __init__(self, type: FloatType = F64) -> None:
        self.type = type
        self.summary = "double" if type is F64 else type.name

    def parse(self, p: TermParser) -> float:
        return p.parse_float(self.type).value

    def print(self, p: TermPrinter, value: float) -> None:
        p.float(FloatAttr(value, self.type))

    def convert(self, value: Any) -> float | None:
        return FloatAttr(float(value), self.type).value if isinstance(value, int | float) else None

    def key(self, value: float) -> Hashable:
        return FloatAttr(value, self.type)  # tells -0.0 from 0.0, and makes a NaN equal itself


class _StringKind(ParameterKind):
    summary = "string"

    def accept(self, p: TermParser) -> str | None:
        return p.accept_string()

    def parse(self, p: TermParser) -> str:
        return p.parse_string()

    def print(self, p: TermPrinter, value: str) -> None:
        p.string(value)

    def convert(self, value: Any) -> str | None:
        return value if isinstance(value, str) else None


class _AffineMapKind(ParameterKind):
    summary = "affine map"

    def parse(self, p: TermParser) -> AffineMap:
        start = p.start
        parsed = parse_map_or_set(p)
        if not isinstance(parsed, AffineMap):
            raise p.syntax_error("expected AffineMap, but got IntegerSet", start)
        return parsed

    def print(self, p: TermPrinter, value: AffineMap) -> None:
        p.write(str(value))

    def convert(self, value: Any) -> AffineMap | None:
        return value if isinstance(value, AffineMap) else None


class EnumKind(ParameterKind):
    """A keyword of `enum`, or a frozenset of them for a bit enum."""

    def __init__(self, enum: Enum) -> None:
        self.enum = enum
        self.summary = enum.name
        self.separator = enum.separator.strip() if isinstance(enum, BitEnum) else ""

    def accept(self, p: TermParser) -> Any:
        return self.parse(p) if p.spelling in self.enum.cases or p.kind == STRING_TOKEN else None

    def parse(self, p: TermParser) -> Any:
        number = self._case(p)
        while self.separator and p.accept(self.separator):
            number |= self._case(p)
        return self.enum.to_python(number)

    def _case(self, p: TermParser) -> int:
        start = p.start
        number = self.enum.from_text(p.parse_keyword_or_string())
        if number is None:
            raise p.error(f"expected {self.enum.name} to be one of: {', '.join(self.enum.cases)}", start)
        return number

    def print(self, p: TermPrinter, value: Any) -> None:
        text = self.enum.to_text(self.enum.from_python(value))
        if self.separator:
            p.write(text)
        else:
            p.keyword_or_string(text)

    def convert(self, value: Any) -> Any:
        if not isinstance(value, int | str) and not (self.separator and isinstance(value, Iterable)):
            return None
        number = self.enum.from_python(value)
        return self.enum.to_python(number) if self.enum.is_valid(number) else None


class TermKind(ParameterKind):
    """A type or an attribute of class `cls`, which may have to meet a constraint as well."""

    def __init__(self, cls: type[Term], constraint: Constraint | None = None, strip: bool = True) -> None:
        self.cls = cls
        self.constraint = constraint
        self.summary = cls.__name__ if constraint is None else constraint.summary
        self.syntax = constraint.syntax if strip and constraint is not None else None
        self.strip = strip and hasattr(cls, "mnemonic")

    def accept(self, p: TermParser) -> Any:
        if self.strip or self.syntax is not None:
            return super().accept(p)
        start = p.start
        term = p.accept_type() if issubclass(self.cls, Type) else p.accept_attribute()
        if term is not None and not isinstance(term, self.cls):
            raise p.error(f"invalid kind of {'type' if isinstance(term, Type) else 'attribute'} specified", start)
        return term

    def parse(self, p: TermParser) -> Any:
        return p.parse_stripped(self.cls) if self.syntax is None else self.syntax.parse(p)

    def print(self, p: TermPrinter, value: Any) -> None:
        if self.syntax is not None:
            self.syntax.print(p, value)
        elif self.strip:
            p.stripped(value)
        elif isinstance(value, Type):
            p.type(value)
        else:
            p.attribute(value)

    def qualified(self) -> ParameterKind:
        return self if self.syntax is not None else TermKind(self.cls, self.constraint, strip=False)

    def convert(self, value: Any) -> Term | None:
        constraint = self.constraint
        if constraint is not None and constraint.from_python is not None:
            value = constraint.wrap(value)
        return value if isinstance(value, self.cls) and (constraint is None or constraint.accepts(value)) else None

    def children(self, value: Term) -> Iterable[Term]:
        return (value,)

    def with_children(self, value: Term, children: Iterator[Term]) -> Term:
        return next(children)


class ArrayKind(ParameterKind):
    """A tuple of values of one kind, written between commas."""

    def __init__(self, element: KindLike) -> None:
        self.element = as_kind(element)
        self.summary = f"array of {self.element.summary}"

    def accept(self, p: TermParser) -> tuple[Any, ...] | None:
        first = self.element.accept(p)
        return None if first is None else (first, *(self.parse(p) if p.accept(",") else ()))

    def parse(self, p: TermParser) -> tuple[Any, ...]:
        return tuple(p.parse_list(lambda: self.element.parse(p)))

    def print(self, p: TermPrinter, value: tuple[Any, ...]) -> None:
        for i, element in enumerate(value):
            p.write(", " if i else "")
            self.element.print(p, element)

    def qualified(self) -> ParameterKind:
        return ArrayKind(self.element.qualified())

    def convert(self, value: Any) -> tuple[Any, ...] | None:
        if isinstance(value, str) or not isinstance(value, Iterable):
            return None
        elements = tuple(self.element.convert(element) for element in value)
        return None if any(element is None for element in elements) else elements

    def key(self, value: tuple[Any, ...]) -> Hashable:
        return tuple(map(self.element.key, value))

    def children(self, value: tuple[Any, ...]) -> Iterable[Term]:
        return [child for element in value for child in self.element.children(element)]

    def with_children(self, value: tuple[Any, ...], children: Iterator[Term]) -> tuple[Any, ...]:
        return tuple(self.element.with_children(element, children) for element in value)


INTEGER: Final = IntegerKind()
BOOL: Final = _BoolKind()
FLOAT: Final = FloatKind()
STRING: Final = _StringKind()

KindLike = ParameterKind | Constraint | Enum | type

_BY_CLASS: Final[dict[type, ParameterKind]] = {
    int: INTEGER,
    bool: BOOL,
    float: FLOAT,
    str: STRING,
    AffineMap: _AffineMapKind(),
}


def as_kind(kind: KindLike) -> ParameterKind:
    """A constraint that says nothing of attributes is taken for one on types; `TermKind` is explicit."""
    if isinstance(kind, ParameterKind):
        return kind
    if isinstance(kind, Enum):
        return EnumKind(kind)
    if isinstance(kind, Constraint):
        if isinstance(kind.storage, type):
            return TermKind(kind.storage, kind)
        return TermKind(Type if kind.from_python is None and kind.value_type is None else Attribute, kind)
    if isinstance(kind, type) and issubclass(kind, Type | Attribute):
        return TermKind(kind)
    if isinstance(kind, type) and kind in _BY_CLASS:
        return _BY_CLASS[kind]
    raise Error(f"{kind!r} is not a kind of parameter, a constraint, an enum, or a class of types or attributes")


class Parameter:
    """One field of a type or an attribute. `field` is its name in Python, `name` the one in the syntax."""

    def __init__(self, kind: KindLike, default: Any, name: str, kw_only: bool, is_self_type: bool = False) -> None:
        self.declared_kind = kind
        self.kind = ParameterKind()
        self.default = default
        self.optional = default is not REQUIRED
        self.field = self.name = name
        self.kw_only = kw_only
        self.is_self_type = is_self_type

    def bind(self, field: str) -> None:
        """Finish the parameter when its class is made, which knows where to report a mistake."""
        self.field, self.name = field, self.name or field
        self.kind = as_kind(self.declared_kind)
        if self.optional and self.default is not None and not self.is_self_type:
            self.default = self.convert(self.default)

    def convert(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        converted = None if value is None else self.kind.convert(value)
        if converted is None:
            raise Error(f"failed to verify '{self.name}': {self.kind.summary}")
        return converted

    def key(self, value: Any) -> Hashable:
        return None if value is None else self.kind.key(value)

    def is_present(self, value: Any) -> bool:
        """Whether the syntax must spell out `value`."""
        return not self.optional or self.key(value) != self.key(self.default)


def parameter(kind: KindLike, *, default: Any = REQUIRED, name: str = "", kw_only: bool = False) -> Any:
    """A field of a type or an attribute. With a `default`, which may be None, the syntax can leave it out.

    `kind` is `int`, `bool`, `float`, `str`, `AffineMap`, a class of types or attributes, a constraint, an enum or a
    `ParameterKind`. `name` is what the syntax calls the field, if not its name in Python.
    """
    return Parameter(kind, default, name, kw_only)


def self_type(kind: KindLike = Type, *, default: Type = NONE, kw_only: bool = False) -> Any:
    """The field that holds an attribute's own type, which is written after it as `: type`."""
    return Parameter(kind, default, "", kw_only, is_self_type=True)
