"""Makes entities of declarations: classes and their templates, enums, aliases and global variables."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

from brogue.cpp.aliasing import borrows_a_value
from brogue.cpp.closures import PLAIN_ZEROS
from brogue.cpp.deduction import Deduction
from brogue.cpp.errors import Mismatch, Unknown
from brogue.cpp.functions import Function, belongs_to, function_of, method_call
from brogue.cpp.limits import step
from brogue.cpp.lookup import (
    NamespaceAlias,
    bare,
    bound,
    evaluated,
    expanded,
    find,
    joined,
    mentioned,
    spelled,
    template_arguments,
)
from brogue.cpp.overloads import construct
from brogue.cpp.reading import CONSTRUCTOR, DESTRUCTOR, Declaration
from brogue.cpp.scopes import DECLARATIONS, Class, Entity, Field, Scope, Template, Unit, handles
from brogue.cpp.types import (
    INT,
    LONGEST_NAME,
    Closure,
    Constant,
    Enum,
    Expr,
    Integer,
    Layout,
    Native,
    Type,
    constant,
    freeze,
    is_number,
    owned,
)


def struct_layout(cls: Class) -> Layout:
    """A struct is a dictionary of its fields and those of its bases, with its own class under the key ""."""
    steps: dict[str, Any] = {}

    def all_fields() -> list[tuple[Class, Field, Declaration]]:
        owners = [each for each in reversed(cls.ancestors) if isinstance(each, Class)]
        return [(owner, field, declaration) for owner in owners for _, field, declaration in owner.fields]

    shared: dict[Any, Any] = {}
    makers: list[tuple[object, Native]] = []
    make_zero: Native | None = None

    def blank() -> dict[Any, Any]:
        nonlocal shared, makers
        step()
        if not shared:
            listed = {field.key: field_initializer(owner, field, each) for owner, field, each in all_fields()}
            makers = [(key, make) for key, make in listed.items() if make not in PLAIN_ZEROS]
            shared = {"": cls} | {key: make() if make in PLAIN_ZEROS else None for key, make in listed.items()}
        made = shared.copy()
        for key, make in makers:
            made[key] = make()
        return made

    def zero() -> Any:
        nonlocal make_zero
        if make_zero is None:
            has_own = any(isinstance(each, Function) and each.least == 0 for each in cls.own(CONSTRUCTOR))
            make_zero = function_of(cls.scope, [], lambda inner, _: construct(inner, cls, []))[0] if has_own else blank
        return make_zero()

    def copy(value: dict[Any, Any]) -> dict[Any, Any]:
        step()
        if "copy" not in steps:
            steps["own copy"] = _copy_constructor(cls)
            steps["keys"] = [field.key for _, field, _ in all_fields()]
            steps["copy"] = [
                (field.key, field.type.layout.copy) for _, field, _ in all_fields() if field.type.layout.copy
            ]
        if steps["own copy"] is not None:
            return steps["own copy"]({0: None, 1: value})  # type: ignore[no-any-return]
        made = value.copy() if value[""] is cls else {"": cls} | {key: value[key] for key in steps["keys"]}
        for key, copy_field in steps["copy"]:
            made[key] = copy_field(made[key])
        return made

    def assign(target: dict[Any, Any], value: dict[Any, Any]) -> None:
        if "assign" not in steps:
            steps["assign"] = {field.key: field.type.layout.assign for _, field, _ in all_fields()}
        for key, overwrite in steps["assign"].items():  # a reference to a field still sees it afterwards
            if overwrite is None:
                target[key] = value[key]
            elif target[key] is not value[key]:
                overwrite(target[key], value[key])

    def destroy(value: dict[Any, Any]) -> None:
        if "destroy" not in steps:
            steps["destroy"], _ = function_of(
                cls.scope, [cls.borrowed], lambda inner, given: method_call(inner, given[0], DESTRUCTOR)
            )
        steps["destroy"](value)

    has_destructor = cls.is_written and any("body" in each.declaration for each in cls.own(DESTRUCTOR))
    cls.options["(blank)"] = blank
    return Layout(
        zero, is_object=True, copy=copy, assign=assign, key=freeze, destroy=destroy if has_destructor else None
    )


def _copy_constructor(cls: Class) -> Closure | None:
    """One that the class defines itself."""
    for each in cls.own(CONSTRUCTOR) if cls.is_written else ():
        if isinstance(each, Function) and each.most == 1 and not each.template and "defaulted" not in each.declaration:
            node = each.parameters[0][0]
            name = cls.name.partition("<")[0].rpartition("::")[2]
            if node[0] == "ref" and name in mentioned(node) and each.instance({}).parameters[0] is cls.borrowed:
                instance = each.instance({})
                return None if instance.is_defaulted else instance.run
    return None


def destructor_of(type: Type) -> Native | None:
    """What runs when a value's life ends: its own destructor, and then those of its fields and bases."""
    if not isinstance(type, Class) or not type.is_written or "(blank)" not in (type.layout and type.options):
        return type.layout.destroy
    if "(destructor)" not in type.options:
        type.options["(destructor)"] = None
        parts: list[tuple[object, Native | None]] = [(None, type.layout.destroy)]
        parts += [(field.key, destructor_of(field.type)) for _, field, _ in reversed(type.fields)]
        parts += [(None, destructor_of(base)) for base in reversed(type.bases)]
        steps = [(key, destroy) for key, destroy in parts if destroy is not None]
        if steps:
            type.options["(destructor)"] = lambda value: [
                destroy(value if key is None else value[key]) for key, destroy in steps
            ]
    found: Native | None = type.options["(destructor)"]
    return found


def reads_other_fields(owner: Class, declaration: Declaration) -> bool:
    """Whether a field's default must wait for what a constructor gives the others."""
    names = {name for name, _, _ in owner.fields} | {"this"}
    return not names.isdisjoint(mentioned(declaration.get("arguments")))


def field_initializer(owner: Class, field: Field, declaration: Declaration) -> Native:
    if declaration.get("style") and not (owner.own(CONSTRUCTOR) and reads_other_fields(owner, declaration)):
        node = ["initial", ["given", field.type], declaration["style"], declaration["arguments"]]
        return function_of(owner.scope, [], lambda inner, _: inner.expression(node))[0]
    is_made_later = any(
        isinstance(each, Function) and each.least for each in getattr(field.type, "own", lambda _: [])(CONSTRUCTOR)
    )
    return (
        field.type.layout.zero
        if not (is_made_later and getattr(field.type, "is_written", False))
        else _lazy_zero(field.type)
    )


def _lazy_zero(type: Any) -> Native:
    return lambda: type.layout.zero()


def _can_change(type: Type) -> bool:
    """Other values, such as a `Twine`, are made by a conversion for the sake of the reference."""
    return is_number(type) or isinstance(type, Enum) or type.layout.is_handle or type.name == "std::string"


class DeclaredClass(Class):
    """A declaration may have "table", from a name to the declarations that the library or a .td file adds."""

    def __init__(self, scope: Scope, declaration: Declaration) -> None:
        name = joined(scope.namespace if scope.owner is None else scope.owner.name, declaration["name"])
        super().__init__(declaration.get("path", name), scope, dict(declaration.get("options", ())))
        self.declaration = declaration
        self.is_written = "table" not in declaration
        self._own: dict[str, list[Entity]] = {}
        self._bases: list[Class] | None = None
        self._lazy: dict[str, Callable[[], Entity]] = {}

    @property
    def bases(self) -> list[Class]:
        if self._bases is None:
            self._bases = []
            scope = self.scope.nested(owner=self.outer)
            try:
                more = self.options.get("more_bases", lambda _: [])
                found = [inner.type(node) for inner, node in expanded(scope, self.declaration["bases"])] + more(self)
            except BaseException:
                self._bases = None
                raise
            self._bases = [each for each in found if isinstance(each, Class)]
        return self._bases

    @cached_property
    def fields(self) -> list[tuple[str, Field, Declaration]]:
        names = self.declaration.get("fields", ())
        return [(name, self.own(name)[0], self.declared(name)[0]) for name in names]

    @cached_property
    def layout(self) -> Layout:
        layout = self.options.get("layout")
        if layout is not None:
            made: Layout = layout if isinstance(layout, Layout) else layout(self)
            return made
        for base in self.bases:
            if base.option("layout") is not None:
                if self.declaration.get("fields") and self.is_written and not base.option("state"):
                    raise Unknown(self.name, f"'{self.name}' adds fields to a class of the library")
                return base.layout
        return struct_layout(self)

    def add_member(self, name: str, entity: Entity) -> None:
        self._own[name] = [entity]

    def add_lazily(self, name: str, make: Callable[[], Entity]) -> None:
        self._lazy[name] = make

    def declared(self, name: str) -> list[Declaration]:
        table = self.declaration.get("table")
        return [*(() if table is None else table(name)), *self.declaration.get("members", {}).get(name, ())]

    def own(self, name: str) -> list[Entity]:
        if name in self._lazy:
            self.add_member(name, self._lazy.pop(name)())
        if name not in self._own:
            self._own[name] = []
            try:
                found = [entity for each in self.declared(name) for entity in self._entities(each)]
                if not self.is_written and not found and name[0].isalpha():
                    found = self.scope.world.nested(self.name, name)
                if name == self.declaration["name"]:
                    found = [self]
                self._own[name] = found + self._defined_outside(name, found)
            except BaseException:
                del self._own[name]
                raise
        return self._own[name]

    def _entities(self, declaration: Declaration) -> list[Entity]:
        if declaration["kind"] == "using" and declaration["name"] == CONSTRUCTOR:
            return [declaration["name"]]
        if declaration["kind"] == "variable" and not declaration.get("static"):
            key = declaration["native"] if isinstance(declaration.get("native"), int) else declaration["name"]
            if self.is_written and any(
                key in getattr(each, "declaration", {}).get("fields", ()) for each in [*self.ancestors][1:]
            ):
                key = f"{self.name}::{key}"  # it hides a base's field, which is still there
            type = self.scope.type(declaration["type"])
            if self.is_written and borrows_a_value(type) and _can_change(type.plain):
                type = type.plain.place
            bits = int(evaluated(self.scope, declaration["bits"]).value) if "bits" in declaration else None
            return [Field(type, key, "mutable" in declaration, bits)]
        return self.scope.entities(declaration)

    def _defined_outside(self, name: str, found: list[Entity]) -> list[Entity]:
        """Generated code declares members that brogue does not list, so their definitions stand in for that."""
        is_generated = "is_generated" in self.options
        if not is_generated and (found or not self.is_written or not name[0].isupper()):
            return []
        entities = []
        for each, home in self.scope.world.definitions(f"{self.declaration['name']}::{name}", self.namespace):
            if found and any(file.path.endswith(".cpp.inc") for file in home.files[:1]):
                continue  # a build's own version of what is already here
            if (is_generated or each["kind"] != "function") and belongs_to(each, home, self.namespace, self):
                is_declared = any(
                    isinstance(other, Function)
                    and other.native is None
                    and other.most == len(each.get("parameters", ()))
                    for other in found
                )
                if not is_declared or name in ("get", "build", "verify"):
                    entities += home.nested(namespace=self.namespace, owner=self).entities(each)
        return entities


def _specialized(template: Template, arguments: tuple[Any, ...], name: str) -> tuple[Scope, Declaration] | None:
    """The specialization that fits, the one with the fewest parameters first."""
    scope = template.scope
    if scope.store is None and "is_open" not in template.options:
        return None
    if scope.owner is not None:
        listed = [(each, scope) for each in getattr(scope.owner, "declaration", {}).get("members", {}).get(name, ())]
    else:
        keys = (name, f"{scope.namespace.rpartition('::')[2]}::{name}")
        listed = [each for key in keys for each in scope.world.definitions(key, scope.namespace)]
    for each, home in sorted(listed, key=lambda pair: len(pair[0].get("template") or ())):
        if "special" not in each or (scope.store is None and home.files[0].path.count("/mlir/IR/")):
            continue
        deduction = Deduction(home, each["template"], False)
        try:
            if deduction.match_all(each["special"], arguments):
                inner = home.with_names(deduction.result())
                spelled_out = template_arguments(inner, each["special"])
                has_pack = any(parameter[1] for parameter in template.parameters)
                if spelled_out == list(arguments if has_pack else arguments[: len(spelled_out)]):
                    return inner.nested(namespace=scope.namespace), each
        except Unknown as unknown:
            if not isinstance(unknown, Mismatch) and scope.store is not None:
                raise
    return None


def _template(scope: Scope, declaration: Declaration, make: Any) -> list[Entity]:
    if "special" in declaration:
        return []
    if declaration.get("template") is None:
        return [make(scope, declaration)]

    def instantiate(template: Template, arguments: tuple[Any, ...]) -> Entity:
        primary = scope.with_names(bound(scope, template.parameters, arguments)), declaration
        made = make(*(_specialized(template, arguments, declaration["name"]) or primary))
        if declaration["kind"] == "class":
            made.template, made.arguments = template, arguments
            listed = ", ".join(str(getattr(each, "value", getattr(each, "name", each))) for each in arguments)
            made.name += f"<{listed[:LONGEST_NAME]}>"
        return made

    template = Template(
        declaration.get("path") or joined(scope.owner.name if scope.owner else scope.namespace, declaration["name"]),
        scope,
        declaration["template"],
        instantiate,
    )
    template.options = declaration.get("options", {}) | ({"is_alias": True} if declaration["kind"] == "alias" else {})
    return [template]


@handles(DECLARATIONS, "class")
def _class(scope: Scope, declaration: Declaration) -> list[Entity]:
    return _template(scope, declaration, DeclaredClass)


@handles(DECLARATIONS, "alias")
def _alias(scope: Scope, declaration: Declaration) -> list[Entity]:
    def make(inner: Scope, each: Declaration) -> Entity:
        return each["native"](*inner.names.values()) if "native" in each else inner.type(each["type"])

    return _template(scope, declaration, make)


@handles(DECLARATIONS, "using")
def _using(scope: Scope, declaration: Declaration) -> list[Entity]:
    if declaration.get("(busy)"):  # `using std::swap` must not find itself
        return []
    declaration["(busy)"] = True
    try:
        return find(scope, declaration["target"][1:])[1]
    finally:
        del declaration["(busy)"]


@handles(DECLARATIONS, "namespace")
def _namespace(scope: Scope, declaration: Declaration) -> list[Entity]:
    return [NamespaceAlias(spelled(declaration["target"][1:]))]


@handles(DECLARATIONS, "enum")
def _enum(scope: Scope, declaration: Declaration) -> list[Entity]:
    base = INT if declaration.get("base") is None else scope.type(declaration["base"])
    name = joined(scope.owner.name if scope.owner else scope.namespace, bare(declaration["name"]))
    enum = Enum(name, scope.namespace, base if isinstance(base, Integer) else INT, declaration["scoped"])
    enum.home, enum.has_fixed_base = scope, declaration["scoped"] or declaration.get("base") is not None
    inner, number = scope.nested(unit=Unit()), -1
    for case, node in declaration["cases"]:
        number = enum.cases[case] = number + 1 if node is None else int(evaluated(inner, node).value)
        inner.names[case] = Constant(enum.base, number)
    return [enum]


class Global:
    """A variable outside any function. It is initialized when its name is first compiled."""

    def __init__(self, scope: Scope, declaration: Declaration) -> None:
        self.scope = scope
        self.declaration = declaration

    @cached_property
    def value(self) -> Expr:
        scope, declaration = self.scope.nested(unit=Unit()), self.declaration
        if "native" in declaration:
            value = declaration["native"]
            return constant(scope.type(declaration["type"]), value(scope) if callable(value) else value)
        if not declaration["style"]:
            key = (
                declaration["name"]
                if scope.owner is None
                else f"{scope.owner.name.rpartition('::')[2]}::{declaration['name']}"
            )
            defined = [pair for pair in scope.world.definitions(key, scope.namespace) if pair[0].get("style")]
            fitting = [pair for pair in defined if belongs_to(*pair, scope.namespace, scope.owner)]
            if not fitting and scope.owner is None and scope.files:
                if declaration.get("local"):  # nothing else can define it
                    return constant(type := scope.type(declaration["type"]), type.layout.zero())
            if not fitting:
                raise Unknown(declaration["name"], f"the value of '{declaration['name']}' was not found")
            declaration, scope = (
                fitting[0][0],
                fitting[0][1].nested(namespace=scope.namespace, owner=scope.owner, unit=Unit()),
            )
        made = owned(scope.expression(["initial", declaration["type"], declaration["style"], declaration["arguments"]]))
        return constant(made.type.plain, made.run({0: None}))


@handles(DECLARATIONS, "variable")
def _variable(scope: Scope, declaration: Declaration) -> list[Entity]:
    if declaration.get("template") is None:
        return [Global(scope, declaration)]
    return _template(scope, declaration, lambda inner, each: Global(inner, each).value.constant)
