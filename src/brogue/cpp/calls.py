"""Compiles names, members, calls and lambdas."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from brogue.cpp.aliasing import Captures, is_lent, with_copies
from brogue.cpp.bit_fields import bit_field
from brogue.cpp.classes import Global
from brogue.cpp.closures import item, place_of_item
from brogue.cpp.conversions import distance_to, late
from brogue.cpp.deduction import range_of
from brogue.cpp.errors import Mismatch, Unknown
from brogue.cpp.functions import Call, Callee, Function, Special
from brogue.cpp.lookup import (
    bare,
    expanded,
    find,
    find_nearby,
    instantiated,
    is_complete,
    mentioned,
    only,
    spelled,
    template_arguments,
)
from brogue.cpp.overloads import construct, converted, guided, no_match, select
from brogue.cpp.reading import Declaration, Node
from brogue.cpp.scopes import EXPRESSIONS, Class, Entity, Field, Scope, Template, Unit, Variable, handles
from brogue.cpp.types import (
    BOOL,
    DYNAMIC,
    NULL,
    Constant,
    Expr,
    Frame,
    Pointer,
    Signature,
    Type,
    apply,
    constant,
    held_as,
    owned,
    place_of,
)

_KEYWORDS = {"true": (BOOL, True), "false": (BOOL, False), "nullptr": (NULL, None)}


def arguments_of(scope: Scope, nodes: Sequence[Node]) -> list[Expr]:
    return [inner.expression(node) for inner, node in expanded(scope, nodes)]


def this_of(scope: Scope) -> Expr | None:
    """The object of the member function that is being compiled."""
    this = scope.names.get("this")
    return this.seen_from(scope.unit) if isinstance(this, Variable) else None


def dereferenced(pointer: Expr) -> Expr:
    assert isinstance(pointer.type, Pointer)
    target = pointer.type.target
    return held_as(target.borrowed if target.layout.is_object else target.place, pointer.run).const_if(pointer.is_const)


def field_of(holder: Expr, field: Field) -> Expr:
    run, key = holder.run, field.key
    if isinstance(holder.type, Class) and (state := holder.type.option("state")) is not None:
        run = apply(holder.type, state[0](holder.type), holder).run
    if field.type.plain is not field.type:
        return held_as(field.type, item(run, key))
    is_const = holder.is_const and not field.is_mutable and not isinstance(field.type, Pointer)
    if field.bits is not None:
        return bit_field(run, key, field.type, field.bits).const_if(is_const)
    return Expr(field.type, item(run, key), place_of_item(run, key)).const_if(is_const)


def _value(scope: Scope, found: list[Entity], part: Any, this: Expr | None) -> Expr:
    if all(isinstance(each, Function) for each in found):
        explicit = () if isinstance(part, str) else template_arguments(scope, part[1])
        return constant(Callee(found, explicit), None)
    entity = instantiated(
        scope, only([each for each in found if not isinstance(each, Type)] or found, bare(part)), part
    )
    if isinstance(entity, Variable):
        return entity.seen_from(scope.unit)
    if isinstance(entity, Field) and this is not None:
        return field_of(this, entity)
    if isinstance(entity, Constant):
        return constant(*entity)
    if isinstance(entity, Global):
        return entity.value
    if isinstance(entity, Expr):
        return entity
    if isinstance(entity, Binding):
        return entity.build(scope)  # type: ignore[no-any-return]
    raise Unknown(bare(part), f"'{bare(part)}' is not known as a value")


class Binding:
    """A name that stands for an expression, such as `$_op`. `build(scope)` makes it wherever the name is used."""

    def __init__(self, build: Any) -> None:
        self.build = build


@handles(EXPRESSIONS, "name")
def _name(scope: Scope, *parts: Any) -> Expr:
    if isinstance(parts[0], str) and parts[0] in _KEYWORDS:
        return constant(*_KEYWORDS[parts[0]])
    this = this_of(scope)
    if parts == ("this",) and this is not None:
        return Expr(this.type.pointer, this.run if this.type.layout.is_object else place_of(this)).const_if(
            this.is_const
        )
    owner, found = find(scope, parts)
    if not found and this is not None and isinstance(this.type, Class) and len(parts) == 1:
        if (getters := this.type.option("getters")) is not None and bare(parts[0]) in getters[0]:
            return _method(scope, this, ["name", getters[0][parts[0]]], [])
    if not found:
        if (hook := scope.world.hook(spelled(parts))) is not None:
            return constant(Callee([_hooked(scope, spelled(parts), hook)]), None)
        raise Unknown(spelled(parts))
    return _value(scope, found, parts[-1], this)


def _hooked(scope: Scope, name: str, hook: Any) -> Function:
    def build(call: Call) -> Expr:
        operands = [*filter(None, [call.this]), *call.arguments]
        listed = [
            call.scope.world.to_python(each)
            for each in operands
            if "is_context" not in getattr(getattr(each.type, "target", each.type), "options", ())
        ]
        return apply(DYNAMIC, hook, *listed)

    return Function(scope.nested(owner=None), {"name": name, "native": Special(build)})


def _receiver(scope: Scope, node: Node, is_arrow: bool) -> Expr:
    """What stands before `.`, or what `->` leads to."""
    if node == ["name", "this"] and (this := this_of(scope)) is not None:
        return this
    operand = scope.expression(node)
    for _ in range(4):
        if isinstance(operand.type, Pointer):
            return dereferenced(operand)
        if not is_arrow or not isinstance(operand.type, Class) or not operand.type.find("operator->"):
            break
        operand = resolve(Call(scope, "operator->", [], (), operand), operand.type.find("operator->"))
        if not isinstance(operand.type, Pointer) and not operand.is_fresh:
            break  # the library gives a reference where C++ gives a pointer
    return operand


def members_of(scope: Scope, this: Expr, name: str) -> tuple[Expr, list[Entity]]:
    """A range that lacks a member has those of the library's `Range`."""
    type = this.type
    found = type.find(name) if isinstance(type, Class) else []
    if not found and isinstance(type, Class) and not type.is_written and (elements := range_of(type)) is not None:
        view = scope.world.library("llvm::Range", elements[0])
        return apply(view, elements[1], this), view.find(name)
    return this, found


def _no_member(this: Expr, name: str) -> Unknown:
    kind = Mismatch if is_complete(this.type) else Unknown
    return kind(f"{this.type.name.partition('<')[0].removeprefix('mlir::').removeprefix('llvm::')}::{name}")


@handles(EXPRESSIONS, "member")
def _member(scope: Scope, receiver: Node, name: Node, is_arrow: bool) -> Expr:
    this, found = members_of(scope, _receiver(scope, receiver, is_arrow), bare(name[-1]))
    if not found:
        raise _no_member(this, bare(name[-1]))
    return _value(scope, found, name[-1], this)


def resolve(call: Call, functions: Sequence[Entity]) -> Expr:
    """Choose among functions, and call the one that fits."""
    is_special = any(
        isinstance(each, Function) and isinstance(each.native, Special) and "takes_any" in each.declaration
        for each in functions
    )
    if any(each.type is DYNAMIC for each in call.arguments) and not is_special and not _is_plain(functions):
        return late(
            call.scope,
            call.arguments,
            lambda inner, typed: resolve(call._replace(scope=inner, arguments=typed), functions),
        )
    made = select(call, functions)
    if made is None:
        raise no_match(call)
    return made


def _is_plain(functions: Sequence[Entity]) -> bool:
    return len(functions) == 1 and not functions[0].template and not isinstance(functions[0].native, Special)


def _method(scope: Scope, this: Expr, name: Node, arguments: list[Expr], is_late: bool = False) -> Expr:
    word = bare(name[-1])
    scope.unit.mentions.add(word)
    if (this.type.layout.is_handle or this.type is DYNAMIC) and (hook := scope.world.hook(word, True)) is not None:
        return _hooked(scope, word, hook).native.build(Call(scope, word, arguments, (), this))  # type: ignore[no-any-return]
    holder, found = members_of(scope, this, word) if len(name) == 2 else (this, find(scope, name[1:])[1])
    if not found:
        # In a predicate, the static type of `$_self` is only what brogue takes it for.
        may_be_derived = (
            scope.unit.is_predicate and (this.type.layout.is_handle or this.type.layout.is_object) and not is_late
        )
        if (this.type is DYNAMIC or may_be_derived) and scope.world.may_have_member(word):
            operands = [Expr(DYNAMIC, this.run), *arguments]
            return late(scope, operands, lambda inner, typed: _method(inner, typed[0], name, typed[1:], True))
        raise Unknown(word) if scope.unit.is_predicate else _no_member(this, word)
    if not isinstance(found[0], Function):
        return call_value(scope, _value(scope, found, name[-1], holder), arguments)
    explicit = () if isinstance(name[-1], str) else template_arguments(scope, name[-1][1])
    call = Call(scope, word, arguments, explicit, holder)
    return select_or_inherit(call, found)


def select_or_inherit(call: Call, found: list[Entity]) -> Expr:
    """The library and generated classes leave out C++'s using-declarations, so their members hide no others."""
    owner = found[0].scope.owner
    if owner is not None and not owner.is_written and not any(each.type is DYNAMIC for each in call.arguments):
        if (made := select(call, found)) is not None:
            return made
        start = call.this.type if call.this is not None and isinstance(call.this.type, Class) else owner
        found = [each for base in start.ancestors if isinstance(base, Class) for each in base.own(call.name)]
    return resolve(call, found)


def call_value(scope: Scope, callee: Expr, arguments: list[Expr]) -> Expr:
    type = callee.type
    if isinstance(type, Callee):
        this = callee if "tree" in type.functions[0].declaration else None
        return resolve(Call(scope, type.functions[0].name, arguments, type.explicit, this), type.functions)
    if isinstance(type, Pointer):
        return call_value(scope, dereferenced(callee), arguments)
    if isinstance(type, Class) and (option := type.option("is_callable")) is not None:
        type = option[1].arguments[0]
    if isinstance(type, Signature) and len(arguments) == len(type.parameters):
        values = [converted(scope, each, wanted) for each, wanted in zip(arguments, type.parameters, strict=True)]
        lent = [at for at, each in enumerate(values) if is_lent(each, type.parameters[at])]
        values = [Expr(each.type, place_of(each)) if at in lent else each for at, each in enumerate(values)]
        return apply(type.result, with_copies(lent) if lent else operator.call, callee, *values)
    return _method(scope, callee, ["name", "operator()"], arguments)


def associated(types: Sequence[Any], found: dict[Any, None]) -> dict[Any, None]:
    """The classes and enums in whose namespaces argument-dependent lookup looks."""
    for type in types:
        type = type.target if isinstance(type, Pointer) else type
        if isinstance(type, Type) and type.namespace and type not in found:
            found[type] = None
            if isinstance(type, Class):
                associated([*type.bases[:1], *type.arguments], found)
    return found


def by_arguments(scope: Scope, name: str, arguments: Sequence[Expr]) -> list[Entity]:
    types = associated([each.type for each in arguments], {})
    namespaces = {each.namespace for each in types} | (
        {"llvm"} if any(each.namespace == "mlir" for each in types) else set()
    )
    # A template of the library sees the functions that come with a project's type.
    homes = [each.home for each in types if scope.store is None and each.home is not None and each.home.files]
    found = [
        entity
        for each in scope.world.declarations(name, homes[0] if homes else scope, False)
        if each.namespace in namespaces
        for entity in each.entities()
    ]
    found += [
        each
        for cls in types
        if isinstance(cls, Class) and cls.is_written
        for each in cls.own(name)
        if isinstance(each, Function) and each.declaration.get("friend")
    ]
    return [each for each in found if isinstance(each, Function)]


def _hook_for(scope: Scope, parts: Sequence[Any]) -> Any:
    """A hook for one instance of a template has the arguments in its name, without namespaces."""
    if not isinstance(parts[-1], str) and bare(parts[-1]) != "isa":
        arguments = ", ".join(bare(each[-1]) for each in parts[-1][1] if each[0] == "name")
        if (hook := scope.world.hook(f"{bare(parts[-1])}<{arguments}>")) is not None:
            return hook
    return scope.world.hook(spelled(parts))


def _named_call(scope: Scope, parts: Sequence[Any], nodes: list[Node]) -> Expr:
    name, is_qualified = bare(parts[-1]), len(parts) > 1
    nearby = [] if is_qualified else find_nearby(scope, name)
    if (
        scope.store is not None
        and not any(isinstance(each, Variable) for each in nearby)
        and (hook := _hook_for(scope, parts))
    ):
        this = this_of(scope) if nearby and getattr(nearby[0], "is_member", False) else None
        return _hooked(scope, name, hook).native.build(Call(scope, name, arguments_of(scope, nodes), (), this))  # type: ignore[no-any-return]
    listed = [] if isinstance(parts[-1], str) else [bare(each[-1]) for each in parts[-1][1] if each[0] == "name"]
    instance = f"{name}<{', '.join(listed)}>" if listed else ""  # as a hook would name it
    try:
        owner, found = find(scope, parts, is_wide=is_qualified)
    except Unknown as unknown:
        raise Unknown(instance) if instance and unknown.name == spelled(parts) else unknown from None
    if not found and is_qualified:
        raise Unknown(instance or spelled(parts))
    arguments = arguments_of(scope, nodes)
    if not is_qualified and not nearby and all(isinstance(each, Function) for each in found):
        found = list(dict.fromkeys([*found, *by_arguments(scope, name, arguments)])) or find(scope, parts)[1]
    if not found:
        raise Unknown(instance or name)
    functions = [each for each in found if isinstance(each, Function)]
    if not functions:
        entity = instantiated(scope, only(found, spelled(parts)), parts[-1])
        if isinstance(entity, Template):
            entity = (scope.owner and scope.owner.instance_of(entity)) or guided(scope, entity, arguments)
        if isinstance(entity, Type):
            return construct(scope, entity.plain, arguments)
        return call_value(scope, _value(scope, found, parts[-1], this_of(scope)), arguments)
    this, holder = this_of(scope), functions[0].scope.owner
    if this is not None and (holder is None or distance_to(this.type, holder) is None):
        this = None
    if this is not None and is_qualified:
        this.constant = Constant(this.type, None)  # `Base::f()` is not a virtual call
    explicit = () if isinstance(parts[-1], str) else _explicit(scope, name, parts[-1][1])
    scope.unit.mentions.add(name if this is None else "this")
    return select_or_inherit(Call(scope, name, arguments, explicit, this), functions)


def _explicit(scope: Scope, name: str, nodes: list[Node]) -> list[Any]:
    try:
        return template_arguments(scope, nodes)
    except Unknown as unknown:
        if name.startswith(("isa", "dyn_cast", "cast")) and scope.unit.is_predicate:
            raise Unknown(f"isa<{unknown.name.removeprefix('::')}>", unknown.reason) from None
        raise


@handles(EXPRESSIONS, "call")
def _call(scope: Scope, callee: Node, nodes: list[Node]) -> Expr:
    if callee[0] == "name":
        return _named_call(scope, callee[1:], nodes)
    if callee[0] != "member":
        return call_value(scope, scope.expression(callee), arguments_of(scope, nodes))
    # A long chain such as `.Case(...).Case(...)` nests to the left.
    return _method(scope, _receiver(scope, callee[1], callee[3]), callee[2], arguments_of(scope, nodes))


@handles(EXPRESSIONS, "lambda")
def _lambda(scope: Scope, captures: list[Node], declaration: Declaration) -> Expr:
    """Its value is the frame that it sees. Copies go in a frame between that of the function and its own."""
    copied = {
        name: node or ["name", name] for name, is_reference, node in captures if name and (node or not is_reference)
    }
    if ["", False, None] in captures:
        listed = {name for name, _, _ in captures}
        names = [
            name for name in set(mentioned(declaration["tree"])) - listed if isinstance(scope.names.get(name), Variable)
        ]
        copied |= {name: ["name", name] for name in names}
    copied = {name: node for name, node in copied.items() if name.isidentifier() and name != "this"}
    if not copied:
        return Expr(Callee([Function(scope.nested(), declaration)]), lambda f: f)
    middle = scope.nested(unit=Unit(scope.unit.depth + 1, scope.unit.is_predicate))
    values = {name: owned(scope.expression(node)) for name, node in copied.items()}
    steps = [(middle.declare(name, value.type).slot, value.run) for name, value in values.items()]

    def run(f: Frame) -> Frame:
        return {0: f} | {slot: read(f) for slot, read in steps}

    types = {slot: value.type for (slot, _), value in zip(steps, values.values(), strict=True)}
    return Expr(Callee([Function(middle, declaration)], (), Captures(types) if declaration["mutable"] else None), run)
