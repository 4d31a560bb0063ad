"""Name lookup, and the types that nodes spell.

A namespace is only its name. To look up `a::b`, take every declaration of `b` whose namespace ends in `a`, ask how far
what precedes that `a` is from the scope, and keep the nearest. A namespace that a using-directive names is as near as
the one that encloses both it and the directive. For code that compiles, this finds what a compiler finds.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from brogue.cpp.errors import FAULTS, Mismatch, Unknown
from brogue.cpp.reading import Declaration, Node
from brogue.cpp.reading.sources import SourceFile
from brogue.cpp.scopes import TYPES, Class, Entity, Field, Found, Scope, Template, handles
from brogue.cpp.types import PRIMITIVES, VOID, Constant, Enum, Integer, Pack, Reference, Type

_DIRECTIVES = "(directives)"
_LAST_RESORT = {"mlir": 900, "llvm": 901}  # headers that the library stands for make these visible nearly everywhere


class NamespaceAlias(str):
    pass


_QUALIFIERS = (Type, Template, NamespaceAlias)


def bare(part: Any) -> str:
    return part if isinstance(part, str) else str(part[0])


def spelled(parts: Sequence[Any]) -> str:
    return "::".join(map(bare, parts)).lstrip(":")


def joined(namespace: str, name: str) -> str:
    return f"{namespace}::{name}" if namespace and name else namespace or name


def _encloses(outer: str, inner: str) -> bool:
    return not outer or inner == outer or inner.startswith(outer + "::")


def prefix_of(namespace: str, ending: str) -> str | None:
    """What stands before `ending` in a namespace; None if it does not end so."""
    if not ending or namespace == ending:
        return namespace.removesuffix(ending)
    return namespace[: -len(ending) - 2] if namespace.endswith("::" + ending) else None


class Site:
    """A namespace with the using-directives in force there, each as its own namespace and the one that it names."""

    def __init__(self, namespace: str, directives: list[tuple[str, str]]) -> None:
        self.namespace = namespace
        self.directives = directives
        self._distances: dict[str, int | None] = {}
        self.found: dict[tuple[str, str, bool], list[Entity]] = {}

    def distance(self, namespace: str) -> int | None:
        """How many scopes outward its names appear; None if they do not."""
        if namespace not in self._distances:
            self._distances[namespace] = None  # directives may name each other's namespaces
            self._distances[namespace] = self._measure(namespace)
        return self._distances[namespace]

    def _measure(self, namespace: str) -> int | None:
        if _encloses(namespace, self.namespace):
            return len(self.namespace) - len(namespace)
        distances = []
        for home, target in self.directives:
            prefix = prefix_of(namespace, target)
            if prefix is not None and self.distance(home) is not None:
                if _encloses(prefix, home) or self.distance(prefix) is not None:
                    while not (_encloses(home, namespace) and _encloses(home, self.namespace)):
                        home = home.rpartition("::")[0]
                    distances.append(len(self.namespace) - len(home))
        return min(distances, default=_LAST_RESORT.get(namespace))


def _unaliased(parts: Sequence[Any], file: SourceFile) -> str:
    """A namespace that may be named through an alias in the same file."""
    first, sign, rest = spelled(parts).partition("::")
    aliases = [each for each in file.declarations(first) if each["kind"] == "namespace"]
    return (spelled(aliases[0]["target"][1:]) if aliases else first) + sign + rest


def site_of(scope: Scope, namespace: str | None = None) -> Site:
    world = scope.world
    key = (scope.files, scope.namespace if namespace is None else namespace, scope.directives)
    if key not in world.sites:
        if (scope.files,) not in world.sites:
            headers = world.sources.find_visible(_DIRECTIVES, scope.files)
            listed = [(each, file) for file in {*headers, *scope.files} for each in file.declarations(_DIRECTIVES)]
            targets = {(each["namespace"], _unaliased(each["target"][1:], file)) for each, file in listed}
            world.sites[scope.files,] = sorted(targets)
        directives = world.sites[scope.files,] + [(scope.namespace, each) for each in scope.directives]
        world.sites[key] = Site(key[1], directives)
    site: Site = world.sites[key]
    return site


def _nearest(site: Site, qualifier: str, candidates: list[Found]) -> list[Entity]:
    by_distance: dict[int, list[Found]] = {}
    for each in candidates:
        prefix = prefix_of(each.namespace, qualifier)
        distance = None if prefix is None else site.distance(prefix)
        if distance is not None:
            by_distance.setdefault(distance, []).append(each)
    for distance in sorted(by_distance):
        if found := list(dict.fromkeys(entity for each in by_distance[distance] for entity in each.entities())):
            return found
    return []


def is_defined_in(declaration: Declaration, home: Scope, namespace: str) -> bool:
    """Whether a definition that stands at `home`, perhaps with a qualified name, is of a member of a namespace."""
    if not declaration.get("owner"):
        return home.namespace == namespace
    owner = declaration["owner"]
    prefix = prefix_of(namespace, _unaliased(owner, home.files[0]) if home.files else spelled(owner))
    return prefix is not None and site_of(home).distance(prefix) is not None


def _class_defined_apart(scope: Scope, qualifier: str, name: str) -> list[Entity]:
    """A header may only name a class, such as a type's storage, that a source file defines."""
    words = scope.namespace.split("::")
    nearby = [joined("::".join(words[:count]), qualifier) for count in range(len(words), -1, -1)]
    for namespace in filter(None, nearby):
        for key in (f"{namespace.rpartition('::')[2]}::{name}", name):
            for each, home in scope.world.definitions(key, namespace):
                if each["kind"] == "class" and not each.get("local") and is_defined_in(each, home, namespace):
                    return scope.world.once(id(each), partial(home.nested(namespace=namespace).entities, each))
    return []


def _in_namespaces(scope: Scope, qualifier: str, name: str, is_global: bool, is_wide: bool) -> list[Entity]:
    site = site_of(scope, "" if is_global else None)
    key = (qualifier, name, scope.store is None)
    if key in site.found:
        return site.found[key]
    candidates = scope.world.declarations(name, scope, is_wide, joined(qualifier, name))
    found = _nearest(site, qualifier, candidates)
    if qualifier and not found:  # the namespace may take the name from another one
        used = [target for home, target in site.directives if prefix_of(home, qualifier.partition("::")[0]) is not None]
        first, _, rest = qualifier.partition("::")
        used = [joined(target, rest) for target in used] + {
            "mlir": [joined("llvm", rest)],
            "llvm": [joined("mlir", rest)],
        }.get(first, [])
        found = [entity for target in used for entity in _nearest(site, target, candidates)]
    if is_wide and not found and not scope.files:  # the directives around a .td file's code are not known
        fitting = [each for each in candidates if prefix_of(each.namespace, qualifier) is not None]
        found = [entity for each in fitting for entity in each.entities()]
    if is_wide and not found and scope.store is not None and name[:1].isupper():
        found = _class_defined_apart(scope, qualifier, name)
    if found:
        site.found[key] = list(dict.fromkeys(found))
    return list(dict.fromkeys(found))


def find_nearby(scope: Scope, name: str) -> list[Entity]:
    """A variable, a template's parameter, or a member of an enclosing class."""
    if name in scope.names:
        found = scope.names[name]
        return found if isinstance(found, list) else [found]
    owner = scope.owner
    while owner is not None:
        if members := [each for each in owner.find(name) if "friend" not in getattr(each, "declaration", ())]:
            return members
        owner = owner.outer
    return []


def member_of(owner: Entity, name: str) -> list[Entity]:
    if isinstance(owner, Enum):
        return [Constant(owner, owner.cases[name])] if name in owner.cases else []
    if isinstance(owner, Reference):
        return member_of(owner.target, name)
    return owner.find(name) if isinstance(owner, Class) else []


def is_complete(owner: Entity) -> bool:
    """Whether all members of a type are known, so that C++ too would miss one that is missing here."""
    if not isinstance(owner, Class):
        return isinstance(owner, Integer)
    return all(
        isinstance(each, Class) and (each.is_written or "is_complete" in each.options) for each in owner.ancestors
    )


def only(found: list[Entity], name: str) -> Entity:
    types = [each for each in found if isinstance(each, Type | Template)] or found
    if len(types) != 1:
        raise Unknown(name, f"the name '{name}' is ambiguous") if types else Unknown(name)
    return types[0]


def _walk(scope: Scope, parts: Sequence[Any], is_wide: bool) -> tuple[Entity, list[Entity]]:
    is_global = parts[0] == ""
    qualifier, owner = "", None
    found: list[Entity] = []
    for at, part in enumerate(parts[is_global:], is_global):
        name, is_last = bare(part), at == len(parts) - 1
        if name == "decltype":
            found, part = [scope.type(part[1][0])], name
        elif name == "(resolved)":
            found, part = [part[1]], name
        elif owner is not None:
            found = member_of(owner, name)
            if not found and (name.startswith(("type", "value")) or is_complete(owner)) and not isinstance(owner, Enum):
                raise Mismatch(f"{owner.name}::{name}")
        elif name in PRIMITIVES and qualifier in ("", "std"):
            found = [PRIMITIVES[name]]
        else:
            found = [] if qualifier or is_global else find_nearby(scope, name)
            if not is_last:
                found = [each for each in found if isinstance(each, _QUALIFIERS)]
            if not found and (is_last or name not in ("std", "llvm", "mlir")):
                found = _in_namespaces(scope, qualifier, name, is_global, is_wide)
        if is_last:
            break
        scopes = [each for each in found if isinstance(each, _QUALIFIERS)]
        if not scopes and (owner is not None or not isinstance(part, str)):
            return None, []
        if not scopes:
            qualifier = joined(qualifier, name)
        elif isinstance(scopes[0], NamespaceAlias):
            qualifier = str(scopes[0])
        else:
            owner = instantiated(scope, only(scopes, spelled(parts[: at + 1])), part)
            if isinstance(owner, Template) and scope.owner is not None:
                owner = scope.owner.instance_of(owner) or owner
    return owner, found


def find(scope: Scope, parts: Sequence[Any], is_wide: bool = True) -> tuple[Entity, list[Entity]]:
    """The class or enum that qualifies a name, if one does, and all that the name stands for."""
    owner, found = _walk(scope, parts, False)
    return _walk(scope, parts, True) if is_wide and not found and owner is None else (owner, found)


def mentioned(node: Any) -> Iterator[str]:
    """The strings in a tree."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, list | dict):
        for each in node.values() if isinstance(node, dict) else node:
            yield from mentioned(each)


def expanded(scope: Scope, nodes: Sequence[Node]) -> Iterator[tuple[Scope, Node]]:
    """Each node of a list, where `pattern...` counts once for each member of its packs."""
    for node in nodes:
        if node[0] != "pack":
            yield scope, node
            continue
        packs = {name: scope.names[name].members for name in mentioned(node) if isinstance(scope.names.get(name), Pack)}
        if not packs:
            raise Unknown("a pack expansion")
        for members in zip(*packs.values(), strict=True):
            yield scope.with_names(dict(zip(packs, members, strict=True))), node[1]


def evaluated(scope: Scope, node: Node) -> Constant:
    operand = scope.expression(node)
    try:
        return operand.constant or Constant(operand.type, operand.run({0: None}))
    except FAULTS:
        raise Unknown("a constant expression", "an expression is not constant") from None


def template_argument(scope: Scope, node: Node) -> Any:
    if node[0] == "name" and node[1] not in ("true", "false", "nullptr"):
        found = find(scope, node[1:])[1]
        if any(isinstance(each, Type | Template) for each in found):
            entity = instantiated(scope, only(found, spelled(node[1:])), node[-1])
            if isinstance(entity, Type | Template | Constant):
                return entity
        elif not found:
            raise Unknown(spelled(node[1:]))
    if (
        node[0] == "fn"
        and node[1][0] == "name"
        and not isinstance(template_argument_kind(scope, node[1]), Type | Template)
    ):
        node = ["call", node[1], [each[0] for each in node[2]]]
    return scope.type(node) if node[0] in TYPES and node[0] != "name" else evaluated(scope, node)


def template_argument_kind(scope: Scope, node: Node) -> Entity:
    return next(iter(find(scope, node[1:])[1]), None)


def template_arguments(scope: Scope, nodes: Sequence[Node]) -> list[Any]:
    return [template_argument(inner, node) for inner, node in expanded(scope, nodes)]


def bound(scope: Scope, parameters: list[Node], arguments: Sequence[Any]) -> dict[str, Entity]:
    """A template's parameters by name, with defaults for the arguments that are missing."""
    names: dict[str, Entity] = {}
    for at, (name, is_pack, type, default) in enumerate(parameters):
        if is_pack:
            value = Pack(tuple(arguments[at:]))
        elif at < len(arguments):
            value = arguments[at]
        elif default is not None:
            value = template_argument(scope.with_names(names), default)
        else:
            raise Mismatch(f"the template argument '{name}'")
        if type is not None and isinstance(value, Constant) and type != ["name", "auto"]:
            value = Constant(scope.with_names(names).type(type).plain, value.value)
        names[name or f"#{at}"] = value
    return names


def flattened(names: dict[str, Entity]) -> tuple[Any, ...]:
    return tuple(each for value in names.values() for each in (value.members if isinstance(value, Pack) else [value]))


def instantiated(scope: Scope, entity: Entity, part: Any) -> Entity:
    """What a part of a name stands for, with the template arguments that it has."""
    if isinstance(part, str) or not isinstance(entity, Template | Class):
        return entity
    template = entity.template if isinstance(entity, Class) else entity
    if template is None:
        return entity
    nodes = part[1]
    if template.scope.store is None and not any(each[1] for each in template.parameters):
        nodes = nodes[: len(template.parameters)]  # the library leaves out such as a vector's inline size
    return template.instance(*flattened(bound(template.scope, template.parameters, template_arguments(scope, nodes))))


def named(scope: Scope, parts: Sequence[Any]) -> Entity:
    """The one type or template that a name stands for."""
    found = find(scope, parts)[1]
    entity = instantiated(scope, found[0] if len(found) == 1 else only(found, spelled(parts)), parts[-1])
    if isinstance(entity, Template) and scope.owner is not None and entity.scope.store is not None:
        return scope.owner.instance_of(entity) or entity
    return entity


@handles(TYPES, "name")
def _name(scope: Scope, *parts: Any) -> Type:
    entity = named(scope, parts)
    if not isinstance(entity, Type):
        raise Unknown(spelled(parts), f"'{spelled(parts)}' is not known as a type")
    return entity


@handles(TYPES, "const")
def _const(scope: Scope, node: Node) -> Type:
    type = scope.type(node)
    return type.plain.borrowed if isinstance(type, Reference) else type


@handles(TYPES, "ptr")
def _pointer(scope: Scope, node: Node) -> Type:
    return scope.type(node).plain.pointer


@handles(TYPES, "ref")
def _reference(scope: Scope, node: Node) -> Type:
    type = scope.type(node).plain
    return type.borrowed if node[0] == "const" else type.reference


@handles(TYPES, "rref")
def _rvalue_reference(scope: Scope, node: Node) -> Type:
    type = scope.type(node)
    return type if isinstance(type, Reference) else type.borrowed


@handles(TYPES, "array")
def _array(scope: Scope, node: Node, size: Node | None) -> Type:
    count = Constant(PRIMITIVES["size_t"], 0 if size is None else evaluated(scope, size).value)
    array: Type = scope.world.library("std::array", scope.type(node), count)
    return array


@handles(TYPES, "fn")
def _function(scope: Scope, result: Node, parameters: list[Node]) -> Type:
    types = [inner.type(node) for inner, node in expanded(scope, [each[0] for each in parameters])]
    return scope.world.signature(scope.type(result), [each for each in types if each is not VOID])


@handles(TYPES, "decltype")
def _decltype(scope: Scope, node: Node) -> Type:
    if node[0] == "name" and (found := find(scope, node[1:], False)[1]) and isinstance(found[0], Field):
        return found[0].type  # it needs no object
    return scope.expression(node).type


@handles(TYPES, "given")
def _given(scope: Scope, type: Type) -> Type:
    return type


@handles(TYPES, "unread")
def _unread(scope: Scope, text: str) -> Type:
    raise Unknown(text, f"the C++ '{text}' cannot be read")
