"""What a class of types or attributes declares, and how its terms are made, read and written."""

from __future__ import annotations

from _thread import RLock
from collections.abc import Hashable
from typing import Any, Final, final
from weakref import WeakValueDictionary

from brogue.declare.annotations import own_annotations
from brogue.declare.parameters import Parameter
from brogue.declare.term_format import Step, WithDefaults, compile_format, may_mislead, reads_back
from brogue.ir.context import Context
from brogue.ir.term import Term
from brogue.support.diagnostics import Error, Position, emit
from brogue.support.interning import remember
from brogue.support.spelling import suggestion
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

_RESERVED: Final = frozenset("alias children dialect_name is_mutable mnemonic parse print verify with_children".split())
_publishing: Final = RLock()

# Marks in the key of a call, which no argument can equal.
_CALL: Final = object()
_KEYWORD: Final = object()
_TRUE: Final = object()
_FALSE: Final = object()
_LIST: Final = object()
_TUPLE: Final = object()


def _add_argument(key: list[object], value: object) -> bool:
    """Whether `value` is of a kind where equal arguments surely mean the same; 1 and True, or 0.0 and -0.0, may not."""
    kind = type(value)
    if kind is bool:
        key.append(_TRUE if value else _FALSE)
    elif kind is str or kind is int or value is None or isinstance(value, Term):
        key.append(value)
    elif kind is list or kind is tuple:
        elements: Any = value
        key.append(_LIST if kind is list else _TUPLE)
        key.append(len(elements))
        for element in elements:
            if not isinstance(element, Term) and type(element) is not str and type(element) is not int:
                return False
            key.append(element)
    else:
        return False
    return True


def _call_key(args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
    """Stands for the arguments of a constructor as they were given; None if they must be converted to be compared."""
    key: list[object] = [_CALL]
    for value in args:
        if not _add_argument(key, value):
            return None
    for field, value in kwargs.items():
        key.append(_KEYWORD)
        key.append(field)
        if not _add_argument(key, value):
            return None
    return tuple(key)


@final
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
        self.recent: dict[object, Any] = {}  # quicker to look in, and keeps terms that are made again and again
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

    def make(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """The term for a constructor's arguments, which are checked only the first time."""
        call = _call_key(args, kwargs)
        term = self.recent.get(call)
        if term is not None:
            return term
        values = self.values(args, kwargs)
        key = self.key(values)
        try:
            term = self.recent.get(key)
        except TypeError as error:
            raise Error(f"the parameters of {self.cls.__name__} must be immutable: {error}") from None
        if term is None:
            term = self.instance(key, values)
            remember(self.recent, key if call is None else call, term)
        elif call is not None:
            remember(self.recent, call, term)
        return term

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

    def read(self, p: TermParser) -> dict[str, Any]:
        """The values of the fields that the format reads."""
        values: dict[str, Any] = {}
        if p.attribute_type is not None:
            for field, each in self.parameters.items():
                if each.is_self_type:
                    if each.kind.convert(p.attribute_type) is None:
                        raise p.error("invalid kind of type specified")
                    values[field] = p.attribute_type
        for step in self.steps():
            step.parse(p, values)
        return values

    def write(self, p: TermPrinter, term: Any) -> None:
        shown = self.readable_form(term)
        for step in self.steps():
            step.print(p, shown)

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
