"""Functions and their instances: finding a body, compiling it, and calling it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from brogue.cpp.aliasing import Captures, borrows_a_value, with_places
from brogue.cpp.closures import as_body, slot_of
from brogue.cpp.errors import FAULTS, Exhausted, Invalid, Unknown, from_fault
from brogue.cpp.limits import SHALLOW, instantiate, thread, too_deep
from brogue.cpp.lookup import bare, expanded, find, is_defined_in, joined, template_arguments
from brogue.cpp.reading import CONSTRUCTOR, Declaration, Node
from brogue.cpp.scopes import DECLARATIONS, Class, Entity, Scope, Unit, handles
from brogue.cpp.types import VOID, Closure, Expr, Frame, Layout, Native, Pack, Type, same

AUTO = ["name", "auto"]
GENERATED = "generated code"  # the name of a function that stands in no file


class Call(NamedTuple):
    """A call that is being compiled. `explicit` are its template arguments, and `this` its object, if it has one."""

    scope: Scope
    name: str
    arguments: list[Expr]
    explicit: Sequence[Any] = ()
    this: Expr | None = None
    owner: Class | None = None  # for a special form, the class that has it


class Special(NamedTuple):
    """A function of the library that compiles its calls itself. `build` gives None if the arguments do not fit."""

    build: Callable[[Call], Expr | None]


class Made(NamedTuple):
    """A function of the library that is made for each instance."""

    make: Callable[[Instance], Native]


def has_auto(node: Node | None) -> bool:
    return node is not None and (
        node == AUTO or (node[0] in ("const", "ptr", "ref", "rref", "pack") and has_auto(node[1]))
    )


def is_const(node: Node | None) -> bool:
    """Whether a type is const, or refers or points to what is."""
    return node is not None and (node[0] == "const" or (node[0] in ("ptr", "ref", "rref") and node[1][0] == "const"))


def _with_auto_as(node: Node, name: str) -> Node:
    return ["name", name] if node == AUTO else [node[0], _with_auto_as(node[1], name)]


class Function:
    def __init__(self, scope: Scope, declaration: Declaration) -> None:
        self.scope = scope
        self.declaration = declaration
        self.name: str = declaration["name"]
        self.native: Any = declaration.get("native")
        self.is_library = self.native is not None or scope.store is None
        self.is_member = scope.owner is not None and not declaration.get("static") and "tree" not in declaration
        self.is_const = "const" in declaration
        self.template: list[Node] = list(declaration.get("template") or ())
        self.parameters: list[Node] = []
        for at, (type, name, default) in enumerate(declaration.get("parameters", ())):
            if has_auto(type):  # such a parameter makes a template
                self.template.append([f"auto{at}", type[0] == "pack", None, None])
                type = _with_auto_as(type, f"auto{at}")
            self.parameters.append([type, name, default])
        has_pack = any(type[0] == "pack" for type, _, _ in self.parameters)
        self.least = sum(default is None and type[0] != "pack" for type, _, default in self.parameters)
        self.most = 1 << 20 if has_pack else len(self.parameters)
        self._instances: dict[tuple[Any, ...], Instance] = {}

    @property
    def title(self) -> str:
        owner = self.scope.owner
        return (
            self.name
            if owner is None or "tree" in self.declaration
            else f"{owner.name.rpartition('::')[2]}::{self.name}"
        )

    def instance(self, arguments: dict[str, Entity]) -> Instance:
        key = tuple(arguments.values())
        if key not in self._instances:
            if key and not self.is_library:
                instantiate(self, sum(len(each.members) if isinstance(each, Pack) else 1 for each in key))
            self._instances.setdefault(key, Instance(self, arguments))
        return self._instances[key]


@handles(DECLARATIONS, "function")
def _function(scope: Scope, declaration: Declaration) -> list[Entity]:
    is_special = "special" in declaration or declaration.get("template") == []
    return [] if is_special or declaration.get("deleted") else [Function(scope, declaration)]


def parameter_types(scope: Scope, parameters: list[Node]) -> list[Type]:
    return [inner.type(node) for inner, node in expanded(scope, [each[0] for each in parameters])]


def belongs_to(declaration: Declaration, home: Scope, namespace: str, owner: Class | None) -> bool:
    """Whether a definition that stands at `home` is of a member of a namespace, or of a class in it."""
    qualifier = declaration.get("owner", [])
    if owner is not None and owner.outer is not None:
        return bool(qualifier) and owner in find(home, qualifier)[1]
    if owner is not None:
        qualifier = qualifier[:-1]
        if not qualifier and home.namespace != namespace:  # the class is named through a using-directive
            return owner in find(home, declaration["owner"], is_wide=owner.is_written)[1]
    return is_defined_in({"owner": qualifier}, home, namespace)


class Instance:
    """A function with its template's arguments. `run` takes a frame that holds the call's arguments."""

    def __init__(self, function: Function, arguments: dict[str, Entity]) -> None:
        self.function = function
        self.arguments = arguments
        self.scope = function.scope.with_names(arguments)
        self.parameters = parameter_types(self.scope, function.parameters)
        self.place = ""
        self._unit: Unit | None = None
        self._body: Closure = self._first_run

    @cached_property
    def result(self) -> Type:
        node = self.function.declaration.get("result")
        if node is None:
            return self.scope.owner if self.function.name == CONSTRUCTOR and self.scope.owner else VOID
        if not has_auto(node):
            scope = self.scope.nested(unit=Unit())
            if node[0] == "decltype":
                self._declare_parameters(scope, self.function.parameters)
            return scope.type(node)
        unit = self.compiled()
        if unit.result is None and unit.refusals:
            raise unit.refusals[0].again()
        return unit.result or VOID

    @cached_property
    def native(self) -> Native:
        native = self.function.native
        made: Native = native.make(self) if isinstance(native, Made) else native
        return made

    def _fits(self, declaration: Declaration, home: Scope) -> Scope | None:
        """The scope of a definition's body, if it is the definition of this."""
        function, own = self.function, self.scope
        if not (declaration.get("body") or declaration.get("defaulted")) or declaration["kind"] != "function":
            return None
        if len(declaration["parameters"]) != len(function.parameters):
            return None
        if not function.is_library and "table" not in getattr(own.owner, "declaration", ()):
            if function.is_const != ("const" in declaration):
                return None
        scope = home.nested(namespace=own.namespace, owner=own.owner, names=dict(own.names))
        listed, values = declaration.get("template") or [], list(self.arguments.values())
        if own.owner is not None and own.owner.template is not None and "owner" in declaration:
            outer = declaration.get("outer_template") or listed
            scope.names.update(
                {
                    mine[0]: own.names[theirs[0]]
                    for mine, theirs in zip(outer, own.owner.template.parameters, strict=False)
                }
            )
            listed = listed if "outer_template" in declaration else []
        if "special" in declaration:
            if template_arguments(scope, declaration["special"]) != values[: len(declaration["special"])]:
                return None
        elif len(listed) != len(values) and declaration.get("template") != []:
            return None
        scope.names.update({each[0]: value for each, value in zip(listed, values, strict=False)})
        return scope if parameter_types(scope, declaration["parameters"]) == self.parameters else None

    def _definition(self) -> tuple[Declaration, Scope]:
        function, own = self.function, self.scope
        declaration = function.declaration
        owner = None if declaration.get("friend") else own.owner  # a friend is a member of the namespace
        has_body = any(key in declaration for key in ("body", "tree", "defaulted"))
        if has_body and (function.is_library or "tree" in declaration or not declaration.get("template")):
            return declaration, own
        key = (
            function.name
            if owner is None
            else f"{bare(owner.name.partition('<')[0].rpartition('::')[2])}::{function.name}"
        )
        keys = [key] if owner is not None else [key, f"{own.namespace.rpartition('::')[2]}::{key}"]
        candidates = [
            (each, home)
            for key in keys
            for each, home in own.world.definitions(key, own.namespace)
            if (not each.get("local") or home.files == own.files or home.files[0] in own.files)
            and (not has_body or each.get("template") == [])
            and belongs_to(each, home, own.namespace, owner)
        ]
        if owner is not None and not has_body:
            siblings = [each for each in owner.own(function.name) if isinstance(each, Function) and each.native is None]
            candidates += [(each.declaration, each.scope) for each in siblings]
        for each, home in sorted(candidates, key=lambda pair: pair[0].get("template") != []):
            try:
                scope = self._fits(each, home)
            except Unknown:
                continue
            if scope is not None:
                return each, scope
        if has_body:
            return declaration, own
        name = joined("" if owner else own.namespace, function.title)
        raise Unknown(name, f"the definition of '{name}' was not found")

    @property
    def is_defaulted(self) -> bool:
        return "defaulted" in self._definition()[0]

    @property
    def _borrowing_slots(self) -> list[int]:
        """Those of the parameters that hold a place though their type says a value; see `aliasing`."""
        listed = () if self.function.is_library else self.parameters
        return [slot for slot, type in enumerate(listed, 1) if borrows_a_value(type)]

    def _declare_parameters(self, scope: Scope, parameters: list[Node]) -> None:
        slots = self._borrowing_slots
        types = (type.plain.place if slot in slots else type for slot, type in enumerate(self.parameters, 1))
        for node, name, _ in parameters:
            if node[0] == "pack":
                count = len(self.parameters) - len(parameters) + 1
                scope.names[name] = Pack(tuple(scope.declare(name, next(types)) for _ in range(count)))
            else:
                scope.declare(name, next(types), is_const(node))

    def _compile(self, unit: Unit, outer: Scope) -> Closure:
        declaration, home = self._definition()
        scope = home.nested(unit=unit)
        if "tree" not in declaration:
            scope.first_line = scope.line = declaration.get("body_line", 0) + declaration.get("line_offset", 0)
            scope.first_line = scope.line = (
                scope.first_line if scope.files and scope.path == scope.files[0].path else home.line
            )
            scope.names.pop("this", None)
            if self.function.is_member and scope.owner is not None:
                scope.names["this"] = scope.declare("this", scope.owner.borrowed, "const" in declaration)._replace(
                    slot=0
                )
                unit.slots = 1
        self.place, outer.path, outer.line = scope.place, scope.path, scope.line
        self._declare_parameters(
            scope, self.function.parameters if declaration is self.function.declaration else declaration["parameters"]
        )
        node = self.function.declaration.get("result")
        unit.result_node, unit.result = node or AUTO, None if has_auto(node) else self.result
        tree = declaration.get("tree") or (
            scope.tree("body", declaration["body"]) if "body" in declaration else ["block", 0, []]
        )
        if "statements" in declaration:  # only these of its body are to run
            tree = ["block", 0, declaration["statements"]]
        if self.function.name == CONSTRUCTOR:
            unit.result = VOID
            tree = ["construct", 0, declaration.get("initializers", []), tree]
        return with_places(as_body(scope.statement(tree)), self._borrowing_slots)

    def compiled(self) -> Unit:
        with self.scope.world.lock:
            if self._unit is None:
                is_lambda, around = "tree" in self.function.declaration, self.scope.unit
                unit = self._unit = Unit(around.depth + 1, around.is_predicate) if is_lambda else Unit()
                try:
                    self._body = self.scope.nested(unit=unit).guarded(lambda scope: self._compile(unit, scope))
                except BaseException as fault:
                    self._unit = None  # so that it is compiled again
                    if isinstance(fault, Exhausted):
                        self._name_in(fault)
                    raise
            return self._unit

    def _name_in(self, exhausted: Exhausted) -> Exhausted:
        function = self.function
        if not function.is_library and function.name != GENERATED and "tree" not in function.declaration:
            exhausted.leave(f"'{function.title}' ({self.place})")
        return exhausted

    def _first_run(self, frame: Frame) -> Any:
        self.compiled()
        if self._body == self._first_run:
            raise Unknown(self.function.title, f"'{self.function.title}' is called while it is being compiled")
        return self._body(frame)

    def run(self, frame: Frame) -> Any:
        budget = thread.budget
        budget.steps -= 1
        budget.depth += 1
        try:
            if budget.steps < 0 or budget.depth > SHALLOW:
                budget.check()
            return self._body(frame)
        except Unknown as unknown:
            unknown.at(self.place)
            raise
        except Invalid as invalid:
            invalid.place = invalid.place or self.place
            raise
        except Exhausted as exhausted:
            self._name_in(exhausted)
            raise
        except FAULTS as fault:
            if isinstance(fault, RecursionError) and budget.depth > SHALLOW:
                raise self._name_in(too_deep()) from None
            raise from_fault(fault).at(self.place) from fault
        finally:
            budget.depth -= 1


class Callee(Type):
    """The type of a lambda, whose value is the frame that it sees, or of the name of some functions."""

    def __init__(self, functions: list[Entity], explicit: Sequence[Any] = (), captures: Captures | None = None) -> None:
        super().__init__(f"the function '{functions[0].name}'", Layout() if captures is None else captures.layout)
        self.captures = captures
        self.functions = functions
        self.explicit = explicit


def function_of(scope: Scope, types: Sequence[Type], build: Callable[[Scope, list[Expr]], Expr]) -> tuple[Native, Type]:
    """A Python function whose arguments have these types, and whose body `build` makes; and its result type."""
    inner = scope.nested(unit=Unit(0, scope.unit.is_predicate))
    inner.unit.result = VOID
    inner.names.pop("this", None)
    variables = [inner.declare("", type) for type in types]
    with scope.world.lock:
        body = build(inner, [each.seen_from(inner.unit) for each in variables])
    scope.unit.callees.append(lambda: inner.unit)
    run = body.run
    if len(types) == 1:
        function, operand = getattr(run, "call", (same, run))
        if slot_of(operand) == 1:  # it needs no frame
            return function, body.type
        return (lambda a: run({1: a})), body.type
    if len(types) == 2:
        return (lambda a, b: run({1: a, 2: b})), body.type
    return (lambda *values: run(dict(enumerate(values, 1)))), body.type


def given(operand: Expr | Type) -> Node:
    """A node for what has been compiled already, with which a module can use the constructs of those above it."""
    return ["given", operand]


def method_call(scope: Scope, this: Expr, name: str, *arguments: Expr) -> Expr:
    return scope.expression(["call", ["member", given(this), ["name", name], False], [*map(given, arguments)]])


def called(scope: Scope, callee: Expr, *arguments: Expr) -> Expr:
    return scope.expression(["call", given(callee), [*map(given, arguments)]])


def operation(scope: Scope, sign: str, left: Expr, right: Expr) -> Expr:
    return scope.expression(["binary", sign, given(left), given(right)])
