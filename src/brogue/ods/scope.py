"""Where a definition's C++ stands, and the two ways to run some: `Code` for an expression, `Routine` for a function."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any, TypeVar

from brogue.cpp.calls import Binding
from brogue.cpp.errors import Exhausted, Invalid, Unknown
from brogue.cpp.functions import GENERATED, Function, Instance, given
from brogue.cpp.lookup import named
from brogue.cpp.overloads import converted, truth
from brogue.cpp.program import run_limited
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.scopes import Class, Scope, Unit, Variable
from brogue.cpp.tables import declaration_of, test_of
from brogue.cpp.types import BRACES, DYNAMIC, VOID, Closure, Enum, Expr, Type, constant
from brogue.ir.core import Operation
from brogue.ods.binding.program import DialectProgram, program_of
from brogue.ods.catalog import camel_case
from brogue.ods.environment import Environment
from brogue.ods.headers.builders import Builder
from brogue.ods.headers.diagnostics import CONTEXT
from brogue.ods.watching import watching
from brogue.support.diagnostics import Error

T = TypeVar("T")

_IR_READERS = frozenset(
    "this getDefiningOp use_empty hasOneUse getUsers getUses getParentBlock getParentRegion getLoc".split()
)


def plain_path(path: str) -> str:
    return path.replace("const ", "").strip(" :&*")


def past_limit(exhausted: Exhausted) -> Error:
    """An error that no `attempt` of the C++ may take for a mistake in the input."""
    error = Error(exhausted.sentence)
    vars(error).update(is_final=True, is_hook_failure=True)
    return error


def compiling(lock: AbstractContextManager[object], work: Callable[[], T]) -> T:
    """Look up or compile C++, which may run some too. Raises `Unknown`, or an `Error` if it goes past a limit."""
    try:
        with lock:
            result: T = run_limited(lambda _: work(), {})
    except Invalid as invalid:
        raise failed_assertion(invalid) from None
    except Exhausted as exhausted:
        raise past_limit(exhausted) from None
    return result


def failed_assertion(invalid: Invalid) -> Unknown:
    return Unknown("(assertion)", "the C++ would fail an assertion").at(invalid.place)


def _unknowns(lock: AbstractContextManager[object], unit: Callable[[], Unit]) -> list[Unknown]:
    try:
        return compiling(lock, lambda: unit().unknowns())
    except Unknown as unknown:
        return [unknown]
    except Error as error:
        return [Unknown("(limit)", error.message)]


class CppClass:
    """What a constraint needs of a C++ class. `name` is that of the op, type or attribute that it is, or ""."""

    def __init__(self, cls: Class, scope: Scope) -> None:
        self.cls = cls
        self.kind: str = cls.options.get("kind", "")
        self.name: str = cls.options.get("ir_name", "")
        self.is_builtin = cls.scope.store is None
        self._scope = scope

    @property
    def storage(self) -> Any:
        """The Python class of all instances, if there is one."""
        world: Any = self._scope.world
        return world.storage_of(self.cls)

    @cached_property
    def _test(self) -> Callable[[Any], Any]:
        return compiling(self._scope.world.lock, lambda: test_of(self._scope.nested(unit=Unit()), self.cls))

    def test(self, subject: object) -> bool:
        """Raises `Unknown`."""
        test = self._test
        if self.is_builtin or self.name:
            return bool(test(subject))
        return bool(compiling(self._scope.world.lock, lambda: test(subject)))


class DefinitionScope:
    """`entry` is that of an op, a type or an attribute of the `kind`, whose members are then in scope."""

    def __init__(self, environment: Environment, namespace: str, kind: str = "", entry: Any = None) -> None:
        self.environment = environment
        self.namespace = namespace
        self.kind = kind
        self.entry = entry
        self.predicates: dict[tuple[str, str], Any] = {}

    @cached_property
    def program(self) -> DialectProgram:
        return program_of(self.environment)

    @cached_property
    def cls(self) -> Class:
        with self.program.lock:
            return self.program.class_named(self.kind, self.entry["name"])

    @cached_property
    def outer(self) -> Scope:
        """Outside the class."""
        entry = self.entry or {}
        return self.program.scope_of(self.namespace, entry.get("place"), self.kind, entry.get("dialect", ""))

    def shared(self) -> DefinitionScope:
        """The same place without the definition's members, for code that several definitions have."""
        outside = DefinitionScope(self.environment, self.namespace)
        vars(outside)["outer"] = self.outer
        return outside

    @property
    def inner(self) -> Scope:
        return self.outer if self.entry is None else self.cls.scope

    @property
    def has_sources(self) -> bool:
        return bool(self.program.sources)

    def value_of(self, text: str) -> Any:
        """The value of a constant expression, as Python holds it. Raises `Unknown`."""
        try:
            return Code(text, self.shared() if "::" in text or self.entry is None else self, {}).evaluate({})
        except Invalid:
            raise Unknown(text) from None

    def find_type(self, text: str) -> Type | None:
        known, key = self.environment.cpp_classes, (text, self.namespace)
        if key not in known:
            spelling = text if "<" in text else plain_path(text)
            try:
                found = compiling(self.program.lock, lambda: named(self.outer, read_type(spelling)[1:]))
            except Unknown:
                found = None
            known[key] = found if isinstance(found, Type) else None
        type: Type | None = known[key]
        return type

    def find_class(self, path: str) -> CppClass | None:
        cls = self.find_type(path)
        return CppClass(cls, self.outer) if isinstance(cls, Class) else None

    def find_enum(self, path: str) -> str | None:
        """Its key among the descriptions' enums."""
        found = (
            self.find_type(path)
            if any(kind == "enums" for _, kind, _ in self.environment.names(path, self.namespace))
            else None
        )
        return found.name if isinstance(found, Enum) and hasattr(found, "described") else None

    def mentions(self, name: str) -> bool:
        """Whether the .td file may have a body for a member. Asking costs no C++."""
        return re.search(rf"\b{name}\s*\([^;{{}}]*\)\s*(const\s*)?\{{", self.entry.get("code", "")) is not None

    def has_method(self, name: str) -> bool:
        """Whether the class, or a trait of it, has a method that is written in C++."""
        if not self.has_sources:
            return self.mentions(name)
        try:
            found = compiling(self.program.lock, lambda: self.cls.find(name))
        except Unknown:
            return False
        return any(isinstance(each, Function) and each.native is None for each in found)


class Routine:
    """A C++ function in a scope, compiled when it is first called. In its text `Self` is the definition's class."""

    def __init__(self, scope: Callable[[], Scope], signature: str, *bodies: str) -> None:
        """Of several bodies, the first that compiles is taken."""
        self._scope = scope
        self._signature = signature
        self._bodies = bodies

    @cached_property
    def instance(self) -> Instance:
        """Raises `Unknown`."""
        return compiling(nullcontext(), self._compile)

    def _compile(self) -> Instance:
        scope = self._scope()
        scope = scope.with_names({"Self": scope.owner}) if scope.owner is not None else scope
        with scope.world.lock:
            made = [
                Function(scope, declaration_of(f"static {self._signature}", GENERATED, body)).instance({})
                for body in self._bodies
            ]
            return next((each for each in made if not each.compiled().refusals), made[0])

    def can_start(self) -> bool:
        """Whether its own text compiles, whatever the functions that it calls do."""
        try:
            return not self.instance.compiled().refusals
        except Unknown:
            return False

    def unknowns(self) -> list[Unknown]:
        """All that it could meet and not run."""
        try:
            instance = self.instance
        except Unknown as unknown:
            return [unknown]
        except Error as error:
            return [Unknown("(limit)", error.message)]
        return _unknowns(instance.scope.world.lock, instance.compiled)

    def run(self, arguments: Sequence[Any], measure: Callable[[], int]) -> Any:
        """Raises `Unknown` or `Invalid` if there is no value."""
        watcher = watching.watcher
        try:
            result = run_limited(self.instance.run, dict(enumerate(arguments, 1)), measure)
        except Exhausted as exhausted:
            raise past_limit(exhausted) from None
        except Unknown as unknown:
            if watcher is not None:
                watcher(self, arguments, unknown)
            raise
        if watcher is not None:
            watcher(self, arguments, None)
        return result

    def may_call(self, methods: Iterable[str]) -> bool:
        """Whether it could reach a call of one of these. Raises `Unknown`."""
        instance = self.instance
        return compiling(
            instance.scope.world.lock,
            lambda: any(not unit.mentions.isdisjoint(methods) for unit in instance.compiled().reached()),
        )

    def functions(self) -> list[str]:
        """The project's functions that it calls itself, each with its place."""
        called = [getattr(each, "__self__", None) for each in self.instance.compiled().callees]
        written = [each for each in called if isinstance(each, Instance) and not each.function.is_library]
        return [f"{each.function.title} ({each.place})" for each in written if each.place]


class Code:
    """An expression of a .td file. `variables` has the C++ type of each, or "" if only its value will tell."""

    def __init__(self, text: str, scope: DefinitionScope, variables: Mapping[str, str], is_test: bool = False) -> None:
        self.text = text
        self._scope = scope
        self._variables = variables
        self._is_test = is_test
        self._unit = Unit(is_predicate=True)
        self._unit.result = VOID
        self._slots: dict[str, int] = {}

    def _field(self, this: Variable, field: Any) -> Binding:
        """`$name` is an operand, a result or a parameter itself, and the value of a property.

        Without a project's C++, what the value is may not be known, so the attribute stands for it.
        """
        is_attribute = field.get("kind") == "properties" and "native" not in field["constraint"]
        is_attribute = is_attribute and not self._scope.has_sources
        getter = ["name", f"get{camel_case(field['name'])}{'Attr' * is_attribute}"]
        return Binding(
            lambda scope: scope.expression(["call", ["member", given(this.seen_from(scope.unit)), getter, False], []])
        )

    def _compile(self, scope: Scope) -> Closure:
        world, entry = scope.world, self._scope.entry
        context = constant(world.library("mlir::MLIRContext").pointer, CONTEXT)
        scope.names |= dict.fromkeys(("$_ctxt", "$_ctx", "context"), context)
        scope.names["$_builder"] = Expr(world.library("mlir::OpBuilder"), lambda f: Builder())
        if entry is not None:
            this = scope.names["this"] = Variable(self._scope.cls, 0, 0)
            scope.names["$_op"] = Variable(world.library("mlir::Operation").borrowed, 0, 0)
            scope.names |= {
                f"${each['name']}": self._field(this, each)
                for each in entry.get("fields") or entry.get("parameters", ())
            }
        for name, type in self._variables.items():
            self._slots[name] = scope.declare(name, self._variable_type(scope, type)).slot
        made = scope.expression(["text", self.text])
        if self._is_test:
            return truth(scope, made).run
        if made.type is not BRACES:
            return world.to_python(converted(scope, made, made.type)).run
        if not made.parts:
            return constant(DYNAMIC, ()).run
        return world.to_python(converted(scope, made, world.library("llvm::ArrayRef", made.parts[0][1].type))).run

    def _variable_type(self, scope: Scope, type: str) -> Type:
        if type == "Self":
            return DYNAMIC if self._scope.entry is None else self._scope.cls
        return scope.type(read_type(type)).plain.borrowed if type else DYNAMIC

    @cached_property
    def _run(self) -> Closure:
        lock = self._scope.program.lock
        try:
            return compiling(lock, lambda: self._scope.inner.nested(unit=self._unit).guarded(self._compile))
        except Unknown as unknown:
            return self._scope.outer.nested(unit=self._unit).refusal(unknown)

    def unknowns(self) -> list[Unknown]:
        """What it mentions that brogue does not know."""
        assert self._run is not None
        return _unknowns(self._scope.program.lock, lambda: self._unit)

    @property
    def unknown_names(self) -> list[str]:
        return [each.name for each in self.unknowns()]

    @property
    def reads_only_fields(self) -> bool:
        """Whether it reaches the op only through `$name`, and follows no value to its op or its uses."""
        words = set(re.findall(r"\$_op|(?<![\w.>:$])get\w+(?=\(\))|\w+", self.text))
        is_free_call = re.search(r"(?<![\w.>:$])(?!getElementTypeOrSelf|getI1SameShape|return|if)[a-z]\w*\(", self.text)
        return (
            "$_op" not in words
            and words.isdisjoint(_IR_READERS)
            and not is_free_call
            and not (self._scope.has_sources and re.search(r"\$[a-zA-Z]\w*\s*[,)]", self.text))
        )

    def evaluate(self, values: Mapping[str, Any], this: Operation | Any = None) -> Any:
        """Raises `Unknown` or `Invalid` if there is no value."""
        run = self._run
        frame = {0: this} | {slot: values[name] for name, slot in self._slots.items()}
        try:
            return run_limited(run, frame)
        except Exhausted as exhausted:
            raise past_limit(exhausted) from None
        except Error as error:
            if hasattr(error, "is_hook_failure"):
                raise
            raise Invalid from None


class Predicate:
    """A C++ test on `$_self`, whose type is `subject`, or on the op or term `this`. In doubt, it accepts."""

    def __init__(self, text: str, scope: DefinitionScope, subject: str) -> None:
        self.text = text
        self.was_in_doubt = False
        self.code = Code(text, scope, {"$_self": subject}, is_test=True)

    def holds(self, subject: object, this: object = None) -> bool:
        """Raises `Unknown`."""
        try:
            return bool(self.code.evaluate({"$_self": subject}, this))
        except Invalid:
            return False

    def accepts(self, subject: object, this: object = None) -> bool:
        try:
            return self.holds(subject, this)
        except Unknown:
            self.was_in_doubt = True
            return True

    def doubt(self, subject: object, this: object = None) -> Unknown | None:
        try:
            self.holds(subject, this)
        except Unknown as unknown:
            return unknown
        return None

    def unknowns(self) -> Sequence[Unknown]:
        return self.code.unknowns()
