"""The names that C++ sees inside a definition: its own accessors and methods, the loaded files' names, and MLIR's."""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable
from typing import Any

from brogue.declare.parameters import ArrayKind, EnumKind, ParameterKind
from brogue.ir.core import Operation
from brogue.ir.enums import Enum
from brogue.ir.term import Term
from brogue.ods.catalog import camel_case
from brogue.ods.coverage import Predicate
from brogue.ods.cpp.compiler import Code
from brogue.ods.cpp.functions import CONSTANTS, FUNCTIONS
from brogue.ods.cpp.methods import METHOD_NAMES, SHAPED, builtin_method
from brogue.ods.cpp.parser import find_function
from brogue.ods.cpp.values import BUILDER, CppClass, Function, Invalid, Unknown
from brogue.ods.cpp_classes import DefinedClass, find_class
from brogue.ods.environment import Environment
from brogue.support.source import Source
from brogue.text.formats.slots import snake_case
from brogue.text.parsing.term_parser import TermParser

_DEEPEST_CALLS = 16


class _Calls(_local):
    """How deep this thread is in written methods."""

    depth = 0


_calls = _Calls()


def cpp_parameter(kind: ParameterKind, value: Any) -> Any:
    if value is not None and isinstance(kind, ArrayKind):
        return tuple(cpp_parameter(kind.element, each) for each in value)
    return kind.enum.from_python(value) if value is not None and isinstance(kind, EnumKind) else value


def _term_accessor(term: Term, name: str) -> Function | None:
    """`getAddressSpace()` is the parameter `address_space` of a dialect's term, however that was declared."""
    if not hasattr(term, "mnemonic") or getattr(term, "is_verbatim", False):
        return None
    field = snake_case(name.removeprefix("get"))
    for each in getattr(getattr(term, "SPEC", None), "parameters", {}).values():
        if field in (each.field, snake_case(each.name)):
            return lambda term: cpp_parameter(each.kind, getattr(term, each.field))
    if name in SHAPED and hasattr(term, "shape"):
        shaped: Function = SHAPED[name]
        return shaped
    if field.startswith("_") or callable(getattr(term, field, len)):
        return None
    return lambda term: getattr(term, field)


def _enum_function(enum: Enum, verb: str) -> Function:
    def symbolize(given: Any) -> tuple[int] | None:  # in a tuple, so that the case 0 is not taken for no case
        number = enum.from_text(given) if isinstance(given, str) else given
        return (number,) if number is not None and enum.is_valid(number) else None

    def cast(number: int = 0) -> int:
        return number

    functions: dict[str, Function] = {"stringify": enum.to_text, "symbolize": symbolize, "": cast}
    return functions[verb]


def _without_context(function: Function) -> Function:
    return lambda *arguments: function(*[each for each in arguments if each is not BUILDER])


class DefinitionScope:
    """`code` holds C++ members. `fields` reads `$name`, and `accessors` are the generated methods."""

    def __init__(self, environment: Environment, namespace: str, code: str = "", is_op: bool = False) -> None:
        self.environment = environment
        self.namespace = namespace
        self.fields: dict[str, Function] = {}
        self.accessors: dict[str, Function] = {}
        self.predicates: dict[str, Predicate] = {}
        self._code = code
        self._is_op = is_op
        self._methods: dict[str, Function | None] = {}
        self._unknown: dict[str, list[str]] = {}

    def add_field(self, name: str, read: Function, suffix: str = "") -> None:
        """`getName()` today, and `name()` up to MLIR 15."""
        self.accessors[f"get{camel_case(name)}{suffix}"] = self.accessors[name + suffix] = read
        self.fields.setdefault(name, read)

    def value_of(self, text: str, variables: dict[str, Any] | None = None) -> Any:
        """The value of a constant expression. Raises `Unknown`."""
        try:
            return Code(text, self, variables or ()).evaluate(variables or {})
        except Invalid:
            raise Unknown(text) from None

    def written_method(self, name: str) -> Function | None:
        """A member whose body is in the .td file. It takes `this` first."""
        if name not in self._methods:
            node = find_function(self._code, name)
            self._methods[name] = None if node is None else self._method(name, lambda: Code(node, self, ()))
        return self._methods[name]

    def _method(self, name: str, compile: Callable[[], Code]) -> Function:
        compiled: list[Code] = []

        def call(this: Any, *arguments: Any) -> Any:
            if _calls.depth > _DEEPEST_CALLS:
                raise RecursionError(name)
            compiled[:] = compiled or [compile()]
            _calls.depth += 1
            try:
                return compiled[0].evaluate({"this": this})(*arguments)
            finally:
                _calls.depth -= 1

        return call

    def ask(self, name: str, this: Any, otherwise: Any, *arguments: Any) -> Any:
        """What a written method gives, if there is one that can be interpreted."""
        method = self.written_method(name)
        try:
            return otherwise if method is None else method(this, *arguments)
        except (Unknown, Invalid, TypeError, RecursionError):
            return otherwise

    def find_class(self, path: str) -> CppClass | None:
        known, key = self.environment.cpp_classes, (path, self.namespace)
        if key not in known:
            known[key] = find_class(self.environment, path, self.namespace)
        return known[key]

    def find_enum(self, path: str) -> str | None:
        """Its key among the descriptions' enums."""
        return next((key for _, kind, key in self.environment.names(path, self.namespace) if kind == "enums"), None)

    def find_function(self, path: str) -> Function | None:
        owner, _, name = path.rpartition("::")
        if (hook := self.environment.cpp_hook("function", path)) is not None:
            return _without_context(hook.call)
        if name in ("get", "getChecked", "getLiteral") and owner:
            cls = self.find_class(owner)
            if name == "getLiteral" and isinstance(cls, DefinedClass) and cls.name == "llvm.struct":
                return _without_context(self._llvm_struct)
            return None if cls is None or cls.get is None or name != "get" else _without_context(cls.get)
        if name == "classof" and (cls := self.find_class(owner)) is not None:
            return cls.test
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        verb = next((verb for verb in ("stringify", "symbolize") if name.startswith(verb)), "")
        if (key := self.find_enum(name.removeprefix(verb))) is not None:
            return _enum_function(self.environment.enum(key), verb)
        if name[:1].isupper() and self.find_class(path) is not None:
            return lambda term=None: term  # a copy, or null
        return self._static_method(owner, name)

    def _llvm_struct(self, members: tuple[Term, ...], packed: bool = False) -> Term:
        text = f"!llvm.struct<{'packed ' * packed}({', '.join(map(str, members))})>"
        p = TermParser(self.environment.context, Source("<builder>", text), 0, len(text))
        p.advance()
        return p.parse_type()

    def _static_method(self, owner: str, name: str) -> Function | None:
        cls = self.find_class(owner) if owner else None
        entry = self.environment.entry(cls.kind, cls.name) if isinstance(cls, DefinedClass) else None
        if entry is None and owner.endswith("Dialect"):
            entry = self.environment.entry("dialects", self.environment.dialect_at(f"{self.namespace}::{owner}"))
        method = DefinitionScope(self.environment, self.namespace, (entry or {}).get("code", "")).written_method(name)
        return None if method is None else lambda *arguments: method(None, *arguments)

    def find_constant(self, path: str) -> tuple[Any] | None:
        owner, _, name = path.rpartition("::")
        key = self.find_enum(owner) if owner else None
        if key is not None:
            cases = self.environment.entry("enums", key).get("cases", ())
            return next(((number,) for symbol, _, number in cases if symbol == name), None)
        return (CONSTANTS[name],) if name in CONSTANTS else None

    def find_field(self, name: str) -> Function | None:
        return self.fields.get(name)

    def own_method(self, name: str) -> Function | None:
        accessor, inherited = self.accessors.get(name), builtin_method(Operation, name)
        if accessor is not None and inherited is not None:  # `getResult()` is a field, `getResult(1)` is not
            return lambda this, *arguments: (inherited if arguments else accessor)(this, *arguments)
        return accessor or self.written_method(name)

    def find_method(self, receiver: Any, name: str) -> Function | None:
        method = None
        if isinstance(receiver, Term | Operation):
            if (hook := self.environment.cpp_hook("function", name)) is not None:
                return hook.call
            method = receiver.SCOPE.own_method(name) if hasattr(receiver, "SCOPE") else None
        if method is None and isinstance(receiver, Term):
            method = _term_accessor(receiver, name)
        return method or builtin_method(receiver.__class__, name)

    def is_own_method(self, name: str) -> bool:
        if name == "getContext" or (self._is_op and builtin_method(Operation, name) is not None):
            return True
        return name in self.accessors or self.written_method(name) is not None

    def unknown_in_method(self, name: str) -> list[str]:
        node = None if name in self.accessors else find_function(self._code, name)
        if node is None or name in self._unknown:
            return self._unknown.get(name, [])
        self._unknown[name] = []
        self._unknown[name] = Code(node, self, ()).unknown_names
        return self._unknown[name]

    def is_any_method(self, name: str) -> bool:
        if name in METHOD_NAMES or self.is_own_method(name) or self.environment.cpp_hook("function", name) is not None:
            return True
        return self.environment.is_term_method(name)
