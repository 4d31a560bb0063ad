"""The C++ classes of types and attributes: those that a .td file defines, and those that only C++ does."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from functools import cache, partial
from typing import Any

from brogue.cpp.classes import DeclaredClass
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Instance, Made, Special, function_of, given, method_call
from brogue.cpp.overloads import construct, converted
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import Table, class_declaration
from brogue.cpp.types import Expr, Native, OnHeap, Type, apply, constant, freeze
from brogue.declare.parameters import ParameterKind
from brogue.ir.attributes import OpaqueAttr
from brogue.ir.term import Term
from brogue.ir.term import Type as IRType
from brogue.ir.types import NONE, OpaqueType
from brogue.ods.binding.mutable_terms import MUTATE, instance_in_file, is_mutable
from brogue.ods.binding.op_classes import trait_bases
from brogue.ods.binding.other_classes import generated_class, method_declaration
from brogue.ods.binding.python_classes import BUILT_IN_METHODS
from brogue.ods.binding.values import from_python, snapshot, to_python
from brogue.ods.catalog import camel_case
from brogue.ods.coverage import kept_as_text
from brogue.ods.description import TermEntry
from brogue.ods.headers.diagnostics import begin, current
from brogue.ods.headers.types import checked
from brogue.ods.verbatim import only_parameter

_OPAQUE = (OpaqueType, OpaqueAttr)


def _terms_in(value: Any) -> Iterable[Term]:
    if isinstance(value, dict | list | tuple) and not isinstance(value, OnHeap):
        return [term for each in (value.values() if isinstance(value, dict) else value) for term in _terms_in(each)]
    return [value] if isinstance(value, Term) else []


def _with_terms(value: Any, terms: Any) -> Any:
    if type(value) is dict:
        return {key: _with_terms(each, terms) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_terms(each, terms) for each in value]
    return next(terms) if isinstance(value, Term) else value


class HeldAsInCpp(ParameterKind):
    """A parameter whose value is kept as the interpreter holds it."""

    def left_out(self) -> Any:
        """The value of one that was not written, if that is not just empty."""
        return None

    def key(self, value: Any) -> Hashable:
        key: Hashable = freeze(value)
        return key

    def children(self, value: Any) -> Iterable[Term]:
        return _terms_in(value)

    def with_children(self, value: Any, children: Any) -> Any:
        return _with_terms(value, children)


def is_named(kind: str, name: str, context: Any) -> Native:
    """A term is known by its name, so testing for one loads nothing."""
    dialect, _, mnemonic = name.partition(".")

    def test(term: Any) -> bool:
        if isinstance(term, _OPAQUE) and term.dialect == dialect:
            if mnemonic.startswith("("):
                raise kept_as_text(term, context)
            return term.data.partition("<")[0].partition(" ")[0] == mnemonic
        own = (
            getattr(term, "ENTRY", {}).get("name")
            or f"{getattr(term, 'dialect_name', '')}.{getattr(term, 'mnemonic', '')}"
        )
        return own == name and isinstance(term, IRType) == (kind == "type")

    return test


def _parameter(term: Any, name: str) -> Any:
    parameters = term.SPEC.parameters
    found = parameters.get(name)
    if found is not None and found.name == name:
        return found
    return next(each for each in parameters.values() if each.name == name)


def accessor(name: str, type: Type, context: Any) -> Native:
    change = from_python(type)

    def read(term: Any) -> Any:
        if getattr(term, "is_verbatim", False) or isinstance(term, _OPAQUE):
            if len(getattr(term, "ENTRY", {}).get("parameters", ())) != 1 or not hasattr(term, "ONLY_KIND"):
                raise kept_as_text(term, context, f"the parameter '{name}'")
            return change(only_parameter(term.body, term.ONLY_KIND, context))
        parameter = _parameter(term, name)
        value = getattr(term, parameter.field)
        if not isinstance(parameter.kind, HeldAsInCpp):
            return change(value)
        if value is None:
            value = parameter.kind.left_out()
        return change(value) if value is None else value

    return read


def as_stored(kind: ParameterKind, type: Type, value: Any) -> Any:
    """What a term holds for a value of C++."""
    if isinstance(kind, HeldAsInCpp):
        return snapshot(value)
    plain = to_python(type)(value)
    stored = None if plain is None else kind.convert(plain)
    return plain if stored is None else stored


def instantiate(cls: Any, names: list[str], types: list[Type], values: Any) -> Any:
    if getattr(cls, "is_verbatim", False) and names:
        raise Unknown(f"the parameters of '{cls.ENTRY['name']}'")
    spec = cls.SPEC
    held = {each.field: each.default if each.optional else None for each in spec.parameters.values()}
    for name, type, value in zip(names, types, values, strict=False):
        parameter = _parameter(cls, name)
        stored = as_stored(parameter.kind, type, value)
        is_absent = parameter.optional and (parameter.default is None and stored in ((), "", []) or stored is None)
        held[parameter.field] = (
            parameter.default if is_absent and not (stored is None and parameter.is_self_type) else stored
        )
    if held.get("type", 0) is None and not hasattr(cls, "type") and "type" not in names:
        held["type"] = NONE
    if getattr(cls, "is_mutable", False):
        return instance_in_file(cls, spec.key(held), held)
    return spec.instance(spec.key(held), held)


def _derived_type(cls: Class, entry: TermEntry) -> Native | None:
    """A typed attribute may work its type out from its parameters."""
    is_typed = any(each.get("name") == "TypedAttr" for each in entry.get("traits", ()))
    is_stored = any(each["name"] == "type" or "is_self_type" in each for each in entry.get("parameters", ()))
    if not is_typed or is_stored or "syntax" in entry or "is_python" in entry or not cls.own("getType"):
        return None
    return function_of(cls.scope, [cls], lambda inner, this: method_call(inner, this[0], "getType"))[0]


def _starter_at(location: Expr, world: Any) -> Expr:
    """The function that starts an error at a location."""
    starter = world.library("mlir::EmitErrorFunction")
    return apply(starter, lambda at: partial(begin, "error", "", current.session.position(at)), location)


def _checked_at(call: Call, cls: Class) -> Expr:
    """`getChecked` with a location stands for any builder, and may leave out the context."""
    location, *rest = call.arguments
    name, start = ["name", ["(resolved)", cls], "getChecked"], _starter_at(location, call.scope.world)
    try:
        return call.scope.expression(["call", name, [*map(given, [start, *rest])]])
    except Unknown:
        context = method_call(call.scope, location, "getContext")
        return call.scope.expression(["call", name, [*map(given, [start, context, *rest])]])


def _get(scope: Scope, entry: TermEntry, kind: str) -> Special:
    """`Base::get`, which takes the context and then each parameter."""
    parameters = entry.get("parameters", [])

    def build(call: Call) -> Expr | None:
        world: Any = scope.world
        cls, start = world.class_named(kind, entry["name"]), call.name == "getChecked"
        if start and call.arguments and call.arguments[0].type.name == "mlir::Location":
            return _checked_at(call, cls)
        given = call.arguments[start + 1 :]
        has_context = len(call.arguments) > start and "is_context" in getattr(
            getattr(call.arguments[start].type, "target", None), "options", ()
        )
        if (
            not has_context
            or len(given) > len(parameters)
            or (len(given) < len(parameters) and not entry.get("is_python"))
        ):
            return None
        types = [cls.scope.type(read_type(each["cpp"])).plain for each in parameters]
        try:
            values = [converted(call.scope, each, type) for each, type in zip(given, types, strict=False)]
        except Unknown:
            return None
        names = [each["name"] for each in parameters]
        if "storage" in entry and world.sources and is_mutable(cls.scope.type(read_type(entry["storage"]))):
            world.storage_of(cls).is_mutable = True

        read_type_of, storage = _derived_type(cls, entry), cache(lambda: world.storage_of(cls))

        def make(*listed: Any) -> Any:
            term = instantiate(storage(), names, types, listed)
            if read_type_of is None:
                return term
            own = world.library("mlir::Type")
            return instantiate(type(term), [*names, "type"], [*types, own], [*listed, read_type_of(term)])

        return apply(cls, checked(make), error_starter(call), *values) if start else apply(cls, make, *values)

    return Special(build)


def error_starter(call: Call) -> Expr:
    first = call.arguments[0]
    is_location = "Loc" in first.type.name and "function" not in first.type.name
    return first if is_location else converted(call.scope, first, call.scope.world.library("mlir::EmitErrorFunction"))


def storage_maker(scope: Scope, storage: Class, types: list[Type]) -> Native:
    """From the arguments of `Base::get` to an object of a hand-written storage class."""

    def build(inner: Scope, arguments: list[Expr]) -> Expr:
        allocator = constant(inner.world.library("mlir::TypeStorageAllocator"), None)
        return inner.expression(
            [
                "call",
                ["name", ["(resolved)", storage], "construct"],
                [given(allocator), given(key_of(inner, storage, arguments))],
            ]
        )

    return function_of(scope, [each.borrowed for each in types], build)[0]


def key_of(scope: Scope, storage: Class, arguments: list[Expr]) -> Expr:
    if storage.find("getKey"):
        return scope.expression(["call", ["name", ["(resolved)", storage], "getKey"], [*map(given, arguments)]])
    return construct(scope, scope.type(["name", ["(resolved)", storage], "KeyTy"]), arguments)


def _impl(entry: TermEntry, context: Any) -> Made:
    def make(instance: Instance) -> Native:
        storage: Any = instance.result.target  # type: ignore[attr-defined]
        names = [each["name"] for each in entry.get("parameters", ())]
        types = [instance.scope.type(read_type(each["cpp"])).plain for each in entry.get("parameters", ())]
        readers = [accessor(name, type, context) for name, type in zip(names, types, strict=True)]
        build = (
            storage_maker(instance.scope, storage, types)
            if "storage" in entry
            else lambda *values: {"": storage, **dict(zip(names, values, strict=True))}
        )

        def impl(term: Any) -> Any:
            if term is None:
                return None
            held = vars(term)
            if "_storage" not in held:
                held["_storage"] = build(*[read(term) for read in readers])
            return held["_storage"]

        return impl

    return Made(make)


def replaces_default_builder(entry: TermEntry) -> bool:
    """Whether a builder takes just the parameters."""

    def words(types: Iterable[str]) -> list[str]:
        return [re.sub(r"\w*::|\bconst\b|[\s&]", "", each) for each in types]

    builders = [each for each in entry.get("builders", ()) if "infers_context" not in each]
    wanted = words(each["cpp"] for each in entry.get("parameters", ()))
    return bool(wanted) and any(words(type for type, _, _ in each.get("parameters", ())) == wanted for each in builders)


def term_class(scope: Scope, kind: str, entry: TermEntry, has_old_names: bool) -> DeclaredClass:
    name, ir_name, context = entry["cpp"].rpartition("::")[2], entry["name"], scope.world.environment.context  # type: ignore[attr-defined]
    get = _get(scope, entry, kind)
    members: Table = {
        "static void get()": get,
        "static void getChecked()": get,  # no builder hides this one, so it takes what a builder would have to convert
        "static ::llvm::StringLiteral getMnemonic()": lambda: ir_name.partition(".")[2],
        f"{entry.get('storage', 'ImplType')} *getImpl()": _impl(entry, context),
        "static ::mlir::%s parse(::mlir::AsmParser &%s)"
        % (("Type", "") if kind == "type" else ("Attribute", ", ::mlir::Type")): Made(
            lambda _: scope.host.term_parser(cls)
        ),
        "void print(::mlir::AsmPrinter &)": lambda term, p: term.print(p),
    }
    if not has_old_names and ".(" not in ir_name and not re.search(r"\bname\s*[=(]", entry.get("code", "")):
        members["static ::llvm::StringLiteral name"] = entry.get("cpp_name", ir_name)
        members["static ::llvm::StringLiteral dialectName"] = ir_name.partition(".")[0]
    if replaces_default_builder(entry) and "is_python" not in entry:
        del members["static void get()"]
    if "syntax" not in entry:
        members = {key: value for key, value in members.items() if " parse(" not in key and " print(" not in key}
    for each in entry.get("parameters", ()):
        getter = f"get{camel_case(each.get('alias', each['name']))}"
        names = "|".join([getter, *[each["name"]] * has_old_names])
        members[f"{each.get('accessor', each['cpp'])} {names}()"] = Made(
            partial(lambda name, instance: accessor(name, instance.result.plain, context), each["name"])
        )

    if "is_python" in entry:
        members = BUILT_IN_METHODS.get(ir_name, {}) | members

    def builders(word: str) -> list[Any]:
        found = []
        for each in entry.get("builders", ()) if word in ("get", "getChecked") else ():
            first = [["::mlir::EmitErrorFunction", "emitError", ""]] * (word == "getChecked") + [
                ["::mlir::MLIRContext *", "context", ""]
            ] * ("infers_context" not in each)
            body = (
                each.get("body", "")
                .replace("$_ctxt", "context")
                .replace("$_get(", "Base::get(" if word == "get" else "Base::getChecked(emitError, ")
            )
            found.append(
                method_declaration(
                    {
                        "name": word,
                        "result": each.get("result") or name,
                        "is_static": True,
                        "parameters": first + each.get("parameters", []),
                    },
                    body,
                )
            )
        return found

    def bases(cls: Class) -> list[Class]:
        root = scope.world.library("mlir::Type" if kind == "type" else "mlir::Attribute")
        try:
            root = scope.type(read_type(entry["base"])) if "base" in entry else root
        except Unknown:
            if scope.files:
                raise
        return [root, *trait_bases(scope, entry)(cls)]

    options = {"test": is_named(kind, ir_name, context), "ir_name": ir_name, "kind": kind, "entry": entry}
    cls = DeclaredClass(
        scope,
        generated_class(scope, name, "", members, entry.get("code", ""), methods=builders, more_bases=bases, **options),
    )
    inherited = {"static void get|getChecked()": get, "static void mutate()": MUTATE}
    cls.add_lazily("Base", lambda: DeclaredClass(scope, class_declaration("Base", "", inherited, {})))
    fields = {f"{each['cpp']} {each['name']}": None for each in entry.get("parameters", ())}
    cls.add_lazily("ImplType", lambda: DeclaredClass(cls.scope, class_declaration("ImplType", "", fields, {})))
    return cls


class BuiltInTerm:
    """A class that LLVM writes by hand, and that a built-in dialect has in Python, with parameters of its own."""

    def __init__(self, cls: Class, python_class: Any) -> None:
        self.cls = cls
        self.python_class = python_class

    def test(self, term: Any) -> bool:
        return isinstance(term, self.python_class)

    def storage_of(self, term: Any) -> Any:
        raise Unknown(f"the storage of '{self.cls.name}'")

    def get(self, call: Call) -> Expr:
        if self.python_class.SPEC.parameters:
            raise Unknown(f"{self.cls.name}::{call.name}")
        return constant(self.cls, self.python_class())


class WrittenTerm:
    """A class that derives from `TypeBase` or `AttrBase`. Its terms have one parameter, the key of their storage."""

    def __init__(self, cls: Class, python_class: Any) -> None:
        self.cls = cls
        self.python_class = python_class
        self.storage = cls.option("is_term_base")[1].arguments[2]  # type: ignore[index]
        self._construct: Native | None = None
        python_class.is_mutable = is_mutable(self.storage)
        self._derived: dict[type, Native] = {}

    def test(self, term: Any) -> bool:
        if isinstance(term, _OPAQUE) and term.dialect == self.python_class.dialect_name:
            raise kept_as_text(term, self.python_class.SPEC.dialect.home)
        return isinstance(term, self.python_class)

    def storage_of(self, term: Any) -> Any:
        if "_storage" not in vars(term):
            scope = self.cls.scope
            if not isinstance(term, self.python_class):
                return self._storage_of_derived(term)
            self._construct = self._construct or storage_maker(
                scope, self.storage, [scope.type(["name", ["(resolved)", self.storage], "KeyTy"])]
            )
            vars(term)["_storage"] = self._construct(term.key[0])
        return vars(term)["_storage"]

    def _storage_of_derived(self, term: Any) -> Any:
        """A base class sees the start of the storage that the term's own class has."""
        world: Any = self.cls.scope.world
        if type(term) not in self._derived:
            with world.lock:
                cls = world.class_of(term)
                read, _ = function_of(cls.scope, [cls], lambda inner, this: method_call(inner, this[0], "getImpl"))
            self._derived[type(term)] = read
        return self._derived[type(term)](term)

    def _with_key(self, key: Any) -> Any:
        cls, values = self.python_class, {"key": [snapshot(key)]}
        return instance_in_file(cls, cls.SPEC.key(values), values) if cls.is_mutable else cls(**values)

    def get(self, call: Call) -> Expr:
        is_checked = call.name == "getChecked"
        if is_checked and call.arguments[0].type.name == "mlir::Location":  # it stands for the context too
            call = call._replace(arguments=[_starter_at(call.arguments[0], call.scope.world), *call.arguments])
        arguments = call.arguments[is_checked + 1 :]
        key = key_of(call.scope, self.storage, arguments) if arguments else constant(self.cls, None)
        made = apply(self.cls, self._with_key, key)
        if not is_checked:
            return made
        verify = next((name for name in ("verifyInvariants", "verify") if self.cls.find(name)), "")
        if not verify:
            return made
        holds = call.scope.expression(
            ["call", ["name", ["(resolved)", self.cls], verify], [*map(given, [error_starter(call), *arguments])]]
        ).run
        return Expr(self.cls, lambda f: made.run(f) if holds(f) else None)
