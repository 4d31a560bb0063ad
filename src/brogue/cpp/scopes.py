"""What a name can stand for, and the scope in which code is compiled.

Expressions, statements and types need each other, so a scope hands each node to a table of handlers, which the
modules above this one fill. To add a construct, give `reading` a node for it, and register a handler for its kind.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from brogue.cpp.closures import Branch, item, place_in_frame, reading
from brogue.cpp.errors import FAULTS, Unknown, from_fault
from brogue.cpp.limits import check_template_depth, deeper, instantiate, thread
from brogue.cpp.reading import Declaration, Node
from brogue.cpp.reading.sources import SourceFile, Sources
from brogue.cpp.reading.store import Store
from brogue.cpp.types import Closure, Expr, Frame, Layout, Native, Signature, Type, held_as

Handler = TypeVar("Handler", bound=Callable[..., Any])
Entity = Any  # a Type, Template, Function, Variable, Field, Global, Constant, Pack or Expr

EXPRESSIONS: dict[str, Callable[..., Expr]] = {}
STATEMENTS: dict[str, Callable[..., Closure]] = {}
TYPES: dict[str, Callable[..., Type]] = {}
DECLARATIONS: dict[str, Callable[..., list[Entity]]] = {}


def handles(table: dict[str, Any], *kinds: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        table.update(dict.fromkeys(kinds, handler))
        return handler

    return register


class Found(NamedTuple):
    """Something that a namespace declares. `entities` makes it only if lookup chooses it."""

    namespace: str
    entities: Callable[[], list[Entity]]


class World:
    """What lookup needs of a `Program`. The last methods are for whoever embeds the interpreter."""

    def __init__(self, sources: Sources, lock: AbstractContextManager[object]) -> None:
        self.sources = sources
        self.lock = lock  # held while anything is compiled
        self.sites: dict[tuple[object, ...], Any] = {}
        self.signatures: dict[tuple[Type, ...], Signature] = {}

    def signature(self, result: Type, parameters: Sequence[Type]) -> Signature:
        key = (result, *parameters)
        return self.signatures.get(key) or self.signatures.setdefault(key, Signature(result, tuple(parameters)))

    def declarations(self, name: str, scope: Scope, is_wide: bool, path: str = "") -> list[Found]:
        """All that has this name, in any namespace. A wide search also looks where the scope's includes do not."""
        raise NotImplementedError

    def definitions(self, key: str, namespace: str) -> list[tuple[Declaration, Scope]]:
        """What any file has under a key of its outline, if the file mentions the namespace."""
        raise NotImplementedError

    def once(self, key: object, make: Callable[[], list[Entity]]) -> list[Entity]:
        """What `make` gave the first time."""
        raise NotImplementedError

    def library(self, name: str, *arguments: Any) -> Any:
        """A type or a template of the library, by its whole name."""
        raise NotImplementedError

    def nested(self, owner: str, name: str) -> list[Entity]:
        """What the library declares in a namespace or a class."""
        raise NotImplementedError

    def type_of(self, value: Any) -> Type:
        """The type of a value that came from Python."""
        raise NotImplementedError

    def to_python(self, operand: Expr) -> Expr:
        raise NotImplementedError

    def hook(self, path: str, is_method: bool = False) -> Native | None:
        """A Python function that stands for a C++ one."""
        return None

    def runner(self, instance: Any) -> Closure:
        """What a call of a function that is written in C++ runs."""
        return instance.run  # type: ignore[no-any-return]

    def may_have_member(self, name: str) -> bool:
        return True

    def test_by_name(self, path: str) -> Native | None:
        """What can be said of a class whose `classof` has no definition at hand."""
        return None


class Unit:
    """One function body that is being compiled. `depth` counts the lambdas around it."""

    def __init__(self, depth: int = 0, is_predicate: bool = False) -> None:
        self.depth = depth
        self.is_predicate = is_predicate  # it has no effects, so `unknown || true` is true
        self.slots = 1
        self.result: Type | None = None
        self.result_node: Node = ["name", "auto"]
        self.refusals: list[Unknown] = []
        self.pending: list[Callable[[], object]] = []  # compiles what has been put off
        self.callees: list[Callable[[], Unit | None]] = []
        self.mentions: set[str] = set()  # the methods that it calls

    def new_slot(self) -> int:
        self.slots += 1
        return self.slots - 1

    def unknowns(self) -> list[Unknown]:
        """What cannot run, in all that the body could reach."""
        found: dict[str, Unknown] = {}
        for unit in self.reached():
            found.update({each.name: each for each in unit.refusals if each.name not in found})
        return list(found.values())

    def reached(self) -> Iterator[Unit]:
        """Itself and all that it could call, each compiled in full."""
        units = {self: None}
        pending = [self]
        while pending and len(units) < 2000:
            unit = pending.pop()
            while unit.pending:
                unit.pending.pop(0)()
            yield unit
            fresh = [each for each in (callee() for callee in unit.callees) if each is not None and each not in units]
            units.update(dict.fromkeys(fresh))
            pending += fresh


class Variable(NamedTuple):
    type: Type  # a reference, if it is one
    slot: int
    depth: int
    is_const: bool = False

    def seen_from(self, unit: Unit) -> Expr:
        return self._value(unit).const_if(self.is_const)

    def _value(self, unit: Unit) -> Expr:
        slot, distance = self.slot, unit.depth - self.depth

        def frame_of(f: Frame) -> Any:
            for _ in range(distance):
                f = f[0]
            return f

        read = item(reading(0) if distance == 1 else frame_of, slot) if distance else reading(slot)
        if self.type.is_place:
            return held_as(self.type, read)
        return Expr(self.type.plain, read, (lambda f: (frame_of(f), slot)) if distance else place_in_frame(slot))


class Scope:
    """Where code stands. `files` are those whose private names it sees, and `names` its variables and arguments."""

    def __init__(self, world: World, files: tuple[SourceFile, ...], namespace: str, store: Store | None) -> None:
        self.world = world
        self.files = files
        self.namespace = namespace
        self.store = store  # None in the library
        self.path = files[0].path if files else ""
        self.first_line = self.line = 0
        self.owner: Class | None = None
        self.names: dict[str, Entity] = {}
        self.directives: tuple[str, ...] = ()
        self.unit = Unit()

    def nested(self, **changes: Any) -> Scope:
        inner = Scope.__new__(Scope)
        fields = inner.__dict__ = self.__dict__.copy()
        fields["names"] = self.names.copy()
        fields.update(changes)
        return inner

    @property
    def host(self) -> Any:
        """The world, with all that the program that embeds the interpreter has added to it."""
        return self.world

    def with_names(self, names: dict[str, Entity]) -> Scope:
        return self.nested(names=self.names | names)

    @property
    def place(self) -> str:
        return (
            f"{os.path.relpath(self.path) if self.path.startswith(os.getcwd()) else self.path}:{self.line}"
            if self.path
            else ""
        )

    def tree(self, kind: str, text: str) -> Any:
        return (self.store or LIBRARY_STORE).tree(kind, text)

    def expression(self, node: Node) -> Expr:
        handler = EXPRESSIONS.get(node[0])
        if handler is None:
            raise Unknown(f"a {node[0]} as a value")
        return deeper(handler, self, *node[1:])

    def type(self, node: Node) -> Type:
        handler = TYPES.get(node[0])
        if handler is None:
            raise Unknown(f"a {node[0]} as a type")
        return deeper(handler, self, *node[1:])

    def statement(self, node: Node) -> Closure:
        self.line = self.first_line + node[1]
        thread.budget.has_compiled = True
        return STATEMENTS[node[0]](self, *node[2:])

    def entities(self, declaration: Declaration) -> list[Entity]:
        return deeper(DECLARATIONS[declaration["kind"]], self, declaration)

    def declare(self, name: str, type: Type, is_const: bool = False) -> Variable:
        variable = self.names[name] = Variable(type, self.unit.new_slot(), self.unit.depth, is_const)
        return variable

    def refusal(self, fault: Exception) -> Closure:
        """What stands for code that could not be compiled. It raises only if it is reached."""
        if isinstance(fault, RecursionError):
            check_template_depth()
        unknown = (fault if isinstance(fault, Unknown) else from_fault(fault)).at(self.place)
        self.unit.refusals.append(unknown)

        def refuse(f: Frame) -> Any:
            raise unknown.again()

        return refuse

    def guarded(self, build: Callable[[Scope], Closure]) -> Closure:
        try:
            return build(self)
        except (Unknown, *FAULTS) as fault:
            return self.refusal(fault)

    def later(self, build: Callable[[Scope], Closure]) -> Branch:
        """Put off compiling a branch until it runs. What it returns may be needed now, to deduce a result type."""
        scope = self.nested()
        if self.unit.result is None:
            return Branch(scope.guarded(build))

        def first_run(f: Frame) -> Any:
            return compile()(f)

        def compile() -> Closure:
            with self.world.lock:
                if branch.run is first_run:
                    branch.run = scope.guarded(build)
            return branch.run

        branch = Branch(first_run)
        self.unit.pending.append(compile)
        return branch


LIBRARY_STORE = Store("library")


class Field(NamedTuple):
    type: Type
    key: str | int
    is_mutable: bool = False
    bits: int | None = None  # the width of a bit-field


def _is_last_resort(member: Entity) -> bool:
    owner = getattr(getattr(member, "scope", None), "owner", None)
    return owner is not None and "is_last_resort" in owner.options


class Class(Type):
    """What lookup and conversions need of a class. `classes` makes them from declarations and tables.

    `options` are those of `tables.Header.cls`. `arguments` are those of its `template`, if it is an instance of one.
    """

    def __init__(self, name: str, scope: Scope, options: dict[str, Any]) -> None:
        super().__init__(name)
        self.namespace = scope.namespace
        self.scope = scope.nested(owner=self, unit=Unit())
        self.home = scope
        self.outer = scope.owner
        self.options = options
        self.template: Any = None
        self.arguments: tuple[Any, ...] = ()
        self.is_written = False  # in a project's C++
        self._members: dict[str, list[Entity]] = {}

    @property
    def layout(self) -> Layout:
        raise NotImplementedError

    @property
    def bases(self) -> list[Class]:
        raise NotImplementedError

    @property
    def fields(self) -> list[tuple[str, Field, Declaration]]:
        """Its own, in order."""
        raise NotImplementedError

    def own(self, name: str) -> list[Entity]:
        raise NotImplementedError

    def find(self, name: str) -> list[Entity]:
        """A member, which hides those of its name in the bases."""
        if name not in self._members:
            found = self.own(name)
            for base in [] if found else self.bases:
                if not found or _is_last_resort(found[0]):
                    inherited = base.find(name)
                    found = inherited if inherited and not (found and _is_last_resort(inherited[0])) else found
            self._members[name] = found
        return self._members[name]

    @cached_property
    def ancestors(self) -> dict[Type, int]:
        """Itself and all its bases, each with its distance."""
        found: dict[Type, int] = {self: 0}
        for base in self.bases:
            theirs = deeper(attrgetter("ancestors"), base)
            found.update({each: distance + 1 for each, distance in theirs.items() if each not in found})
        return found

    def option(self, name: str) -> tuple[Any, Class] | None:
        """An option that it has or inherits, and the class that has it."""
        return next(
            ((each.options[name], each) for each in self.ancestors if isinstance(each, Class) and name in each.options),
            None,
        )

    def instance_of(self, template: object) -> Class | None:
        """Itself or a base, whichever is an instance of a template."""
        return next((each for each in self.ancestors if isinstance(each, Class) and each.template is template), None)


class Template:
    """A template of a class, an alias or a variable. `make(template, arguments)` gives an instance."""

    def __init__(
        self, name: str, scope: Scope, parameters: list[Node], make: Callable[[Template, tuple[Any, ...]], Entity]
    ) -> None:
        self.name = name
        self.scope = scope
        self.parameters = parameters
        self.options: dict[str, Any] = {}
        self._make = make
        self._instances: dict[tuple[Any, ...], Entity] = {}

    def instance(self, *arguments: Any) -> Entity:
        if arguments not in self._instances:
            if self.scope.files and "is_generated" not in self.options:
                instantiate(self, len(arguments))
            self._instances[arguments] = self._make(self, arguments)
        return self._instances[arguments]
