"""The classes that a dialect's types and attributes derive from."""

from __future__ import annotations

import sys
from _thread import RLock
from collections.abc import Hashable, Mapping
from typing import Any, ClassVar, Final, Self, dataclass_transform
from weakref import WeakValueDictionary

from brogue.declare.annotations import own_annotations
from brogue.declare.parameters import Parameter, parameter, self_type
from brogue.declare.signatures import Argument, LazySignature
from brogue.declare.term_format import Step, WithDefaults, compile_format, may_mislead, reads_back
from brogue.ir.constraints import Constraint
from brogue.ir.context import Context
from brogue.ir.enums import Enum
from brogue.ir.pickling import Definition, make_term
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.support.diagnostics import Error, Position, emit
from brogue.support.interning import remember
from brogue.support.spelling import suggestion
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

_RESERVED: Final = frozenset("alias children dialect_name is_mutable mnemonic parse print verify with_children".split())
_publishing: Final = RLock()


def _class_statement() -> Position:
    frame = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_name in ("__init_subclass__", "define_term"):
        frame = frame.f_back
    return Position(frame.f_code.co_filename, frame.f_lineno, 1)


class TermSpec:
    """What a class of types or attributes declares."""

    def __init__(self, cls: Any, syntax: str | None, record: str, position: Position) -> None:
        self.cls = cls
        self.syntax = syntax
        self.record = record  # names the class in messages
        self.position = position
        self.dialect: Any = None  # set by the `Dialect` that takes this class
        self.parameters: dict[str, Parameter] = {}
        self.positional: tuple[str, ...] = ()
        # The class holds its terms weakly, and no shared table does, so a dialect that is dropped takes them along.
        self.instances: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self.recent: dict[Hashable, Any] = {}  # quicker to look in, and keeps terms that are made again and again
        self._steps: list[Step] | None = None
        self._may_mislead = False

    def collect_parameters(self) -> None:
        """Take the fields out of the class, after those of its bases."""
        cls = self.cls
        for base in reversed(cls.__mro__[1:]):
            if "SPEC" in vars(base):
                self.parameters |= vars(base)["SPEC"].parameters
        for field, value in list(vars(cls).items()):
            if isinstance(value, Parameter):
                if field in _RESERVED:
                    raise Error(f"a field cannot be named '{field}'; rename it, and pass name='{field}' to parameter()")
                value.bind(field)
                self.parameters[field] = value
                delattr(cls, field)
        for field, annotation in own_annotations(cls).items():
            if field not in self.parameters and "ClassVar" not in str(annotation):
                raise Error(f"field '{field}' of {cls.__name__} needs '= parameter(...)'")
        self.positional = tuple(field for field, each in self.parameters.items() if not each.kw_only)

    def steps(self) -> list[Step]:
        """The compiled format. A mistake in it is reported at the class."""
        if self._steps is None:
            parameters = list(self.parameters.values())
            usual = "" if all(each.is_self_type for each in parameters) else "`<` params `>`"
            try:
                steps = compile_format(self.cls, self.record, parameters, usual if self.syntax is None else self.syntax)
            except Error as error:
                raise error.at(self.position) from None
            self._may_mislead = may_mislead(steps)
            self._steps = steps  # last, since another thread goes on as soon as it sees this
        return self._steps

    def key(self, values: dict[str, Any]) -> Hashable:
        """What tells the term with these values from others."""
        return tuple([each.key(values[field]) for field, each in self.parameters.items()])

    def instance(self, key: Hashable, values: dict[str, Any]) -> Any:
        """The one term with these values."""
        term = self.instances.get(key)
        if term is not None:
            return term
        if "mnemonic" not in vars(self.cls):
            raise Error(f"{self.cls.__name__} has no name='dialect.mnemonic', so it can only be a base class")
        term = self.cls._allocate()
        for field, value in values.items():
            setattr(term, field, value)
        term.verify()
        with _publishing:
            return self.instances.setdefault(key, term)

    def readable_form(self, term: Any) -> Any:
        """What to print for `term`. There is no generic form, so where leaving a default out would mislead a reader,
        the defaults are spelled out."""
        steps = self.steps()
        if not self._may_mislead or all(each.is_present(getattr(term, key)) for key, each in self.parameters.items()):
            return term
        context = None if self.dialect is None else self.dialect.home
        if context is None:
            context = Context(allow_unregistered=True)
            if self.dialect is not None:
                context.add(self.dialect)
        for form in (term, WithDefaults(term)):
            if reads_back(steps, form, context):
                return form
        emit("warning", f"the format of {self.record} is ambiguous: a value will not read back", self.position)
        return term

    def values(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """The checked value of every field, from a constructor's arguments."""
        name = self.cls.__name__
        if len(args) > len(self.positional):
            raise Error(f"{name} takes {len(self.positional)} parameters, but got {len(args)}")
        given = dict(zip(self.positional, args, strict=False))
        for field, value in kwargs.items():
            if field in given:
                raise Error(f"{name} got two values for '{field}'")
            if field not in self.parameters:
                raise Error(f"{name} has no parameter named '{field}'{suggestion(field, self.parameters)}")
            given[field] = value
        values = {}
        for field, each in self.parameters.items():
            if field not in given and not each.optional:
                raise Error(f"{name} needs a value for '{field}'")
            values[field] = each.convert(given.get(field, each.default))
        return values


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
        spec = cls.SPEC
        values = spec.values(args, kwargs)
        key = spec.key(values)
        try:
            known: Self | None = spec.recent.get(key)
        except TypeError as error:
            raise Error(f"the parameters of {cls.__name__} must be immutable: {error}") from None
        if known is not None:
            return known
        made: Self = spec.instance(key, values)
        remember(spec.recent, key, made)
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
        values: dict[str, Any] = {}
        for field, each in cls.SPEC.parameters.items():
            if each.is_self_type and p.attribute_type is not None:
                if each.kind.convert(p.attribute_type) is None:
                    raise p.error("invalid kind of type specified")
                values[field] = p.attribute_type
        for step in cls.SPEC.steps():
            step.parse(p, values)
        return cls(**values)

    def print(self, p: TermPrinter) -> None:
        """Write what follows the mnemonic."""
        shown = self.SPEC.readable_form(self)
        for step in self.SPEC.steps():
            step.print(p, shown)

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
