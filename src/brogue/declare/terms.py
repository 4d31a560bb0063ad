"""The classes that a dialect's types and attributes derive from."""

from __future__ import annotations

import sys
from collections.abc import Mapping

from brogue.declare.parameters import parameter, self_type
from brogue.declare.signatures import Argument, LazySignature
from brogue.declare.term_spec import TermSpec
from brogue.ir.constraints import Constraint
from brogue.ir.enums import Enum
from brogue.ir.pickling import Definition, make_term
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.support.diagnostics import Error, Position
from brogue.support.hints import Any, ClassVar, Self, dataclass_transform
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter


def _class_statement() -> Position:
    frame = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_name in ("__init_subclass__", "define_term"):
        frame = frame.f_back
    return Position(frame.f_code.co_filename, frame.f_lineno, 1)


def _arguments(cls: type[DialectTerm]) -> list[Argument] | None:
    """Those of the constructor, for `help`."""
    if cls.__new__ is not DialectTerm.__new__ or not hasattr(cls, "SPEC"):
        return None
    return [
        Argument(field, kw_only=each.kw_only, optional=each.optional, default=each.default, annotation="object")
        for field, each in cls.SPEC.parameters.items()
    ]


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(parameter, self_type))
class DialectTerm:
    """What `DialectType` and `DialectAttr` share. Equal parameters give the same object.

    The class statement takes `name="dialect.mnemonic"` (a base class has none) and `syntax`, the assembly format
    of what follows the mnemonic; by default that is the parameters between `<` and `>`.
    """

    SPEC: ClassVar[TermSpec]
    dialect_name: ClassVar[str]
    mnemonic: ClassVar[str]
    __signature__ = LazySignature(_arguments)

    def __init_subclass__(
        cls, *, name: str = "", syntax: str | None = None, record: str = "", position: Position | None = None
    ) -> None:
        if syntax is None and hasattr(cls, "SPEC"):
            syntax = cls.SPEC.syntax
        spec = cls.SPEC = TermSpec(cls, syntax, record or cls.__name__, position or _class_statement())
        try:
            spec.collect_parameters()
            if name:
                cls.dialect_name, _, cls.mnemonic = name.partition(".")
                if not cls.dialect_name or not cls.mnemonic:
                    raise Error(f"the name '{name}' must have the form 'dialect.mnemonic'")
                if issubclass(cls, TypedAttr) and "type" not in spec.parameters:
                    raise Error(f"{cls.__name__} needs a field 'type: Type = self_type()'")
        except Error as error:
            raise error.at(spec.position) from None
        cls.__match_args__ = spec.positional  # type: ignore[attr-defined, misc]

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
        made: Self = cls.SPEC.make(args, kwargs)
        return made

    @classmethod
    def _allocate(cls) -> Self:
        return super().__new__(cls)

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        pass

    def __reduce__(self) -> tuple[Any, ...]:
        return make_term, (Definition(type(self)), {field: getattr(self, field) for field in self.SPEC.parameters})

    def verify(self) -> None:
        """Raise `Error` if the parameters do not go together. It runs once, before the term exists."""

    def alias(self) -> str | None:
        """The name under which to define this term at the top of a file, if any."""
        return None

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        """Read what follows the mnemonic."""
        return cls(**cls.SPEC.read(p))

    def print(self, p: TermPrinter) -> None:
        """Write what follows the mnemonic."""
        self.SPEC.write(p, self)

    def children(self) -> tuple[Term, ...]:
        fields = [(each.kind, getattr(self, field)) for field, each in self.SPEC.parameters.items()]
        return tuple(child for kind, value in fields if value is not None for child in kind.children(value))

    def with_children(self, children: tuple[Term, ...]) -> Any:
        remaining = iter(children)
        values = {}
        for field, each in self.SPEC.parameters.items():
            value = getattr(self, field)
            values[field] = None if value is None else each.kind.with_children(value, remaining)
        return type(self)(**values)


class DialectType(DialectTerm, Type):
    """A type, written `!dialect.mnemonic<...>`."""


class DialectAttr(DialectTerm, Attribute):
    """An attribute, written `#dialect.mnemonic<...>`."""


class TypedDialectAttr(DialectAttr, TypedAttr):
    """An attribute with a field `type: Type = self_type()`, written `#dialect.mnemonic<...> : type`."""


class EnumAttr(DialectAttr, syntax="$value"):
    """An attribute that holds a case of the class's `enum`: a keyword, or a frozenset of them for a bit enum."""

    enum: ClassVar[Enum]
    value: Any = parameter(str)

    def __init_subclass__(cls, *, enum: Enum | None = None, **keywords: Any) -> None:
        if enum is not None:
            cls.enum = enum
            cls.value = parameter(enum)
        super().__init_subclass__(**keywords)
        if "mnemonic" in vars(cls) and not hasattr(cls, "enum"):
            raise Error(f"{cls.__name__} needs 'enum=...' beside its name", cls.SPEC.position)

    @property
    def number(self) -> int:
        """The integer that stands for `value`."""
        return self.enum.from_python(self.value)

    @classmethod
    def constraint(cls) -> Constraint:
        """For a property that holds this attribute, and is given and read as its `value`."""
        return Constraint(
            cls.enum.summary or cls.enum.name,
            lambda attribute: isinstance(attribute, cls),
            storage=cls,
            to_python=lambda attribute: attribute.value,
            from_python=cls,
        )


def define_term(base: type[DialectTerm], class_name: str, members: Mapping[str, Any], **keywords: Any) -> Any:
    """What a class statement would make of these fields and methods, and of `keywords` such as `name`."""
    return type(class_name, (base,), dict(members), **keywords)
