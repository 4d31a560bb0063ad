"""SideEffectInterfaces.h. An effect is its kind, and a resource is its class."""

from __future__ import annotations

from operator import attrgetter
from typing import Any, NamedTuple

from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Special
from brogue.cpp.library.casting import any_test
from brogue.cpp.limits import step
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import HANDLE, OPAQUE, Header
from brogue.cpp.types import BOOL, Expr, Layout, Native, apply, same
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Operation, Value
from brogue.ir.effects import ALLOCATE, FREE, READ, WRITE, own_effects
from brogue.ods.headers.interfaces import interface_options

HEADER = Header()
_DEFAULT = "DefaultResource"


class EffectInstance(NamedTuple):
    """`resource` is a class, or the name of one of MLIR's; None if a .td file has it, since descriptions do not."""

    kind: str
    value: Value | None = None
    resource: Class | str | None = _DEFAULT
    operand: tuple[Operation, int] | None = None
    symbol: SymbolRefAttr | None = None


def _new_effect(call: Call) -> Expr:
    def make(kind: str, *rest: Any) -> EffectInstance:
        made = EffectInstance(kind)
        for each in rest:
            if isinstance(each, tuple):
                made = made._replace(value=each[0].operands[each[1]], operand=each)
            elif isinstance(each, Value):
                made = made._replace(value=each)
            elif isinstance(each, SymbolRefAttr):
                made = made._replace(symbol=each)
            elif isinstance(each, Class | str):
                made = made._replace(resource=each)
        return made

    return apply(call.explicit[0], make, *call.arguments)


def _resource(effect: EffectInstance) -> Class | str:
    if effect.resource is None:
        raise Unknown("EffectInstance::getResource", "the resource of an effect in a .td file is not known")
    return effect.resource


def _is_resource(scope: Scope, base: Class) -> Native:
    return lambda resource: isinstance(resource, Class) and base.arguments[0] in resource.ancestors


def effects_of(op: Any) -> list[EffectInstance]:
    """Its own, leaving its regions aside."""
    if hasattr(op, "effects_in_cpp"):
        listed: list[EffectInstance] = op.effects_in_cpp()
        return listed
    found = own_effects(op)
    if found is None:
        raise Unknown(f"the effects of '{op.name}'")
    return [EffectInstance(each.kind, each.value, None if hasattr(op, "ENTRY") else _DEFAULT) for each in found]


def _states_effects(op: Operation) -> bool:
    if hasattr(op, "effects_in_cpp") or own_effects(op) is not None:
        return True
    if any(gap.hook == "effects" for gap in getattr(getattr(op, "COVERAGE", None), "unknowns", ())):
        raise Unknown(f"the effects of '{op.name}'")
    return False


def _all_effects(op: Operation) -> list[EffectInstance] | None:
    """Those of the ops inside it too, if it takes them on. None if any op does not say."""
    step()
    is_recursive, is_stated = op.has_trait("HasRecursiveMemoryEffects"), _states_effects(op)
    if not is_recursive and not is_stated:
        return None
    found = effects_of(op) if is_stated else []
    for inner in [each for region in op.regions for block in region for each in block.ops] if is_recursive else ():
        if (more := _all_effects(inner)) is None:
            return None
        found += more
    return found


def _has_effect(call: Call) -> Expr:
    """`hasEffect<Kinds...>(op, value)`, and its kin."""
    test, name = any_test(call.scope, call.explicit), call.name

    def has(op: Operation, value: Any = None) -> bool:
        found = effects_of(op) if _states_effects(op) else []
        value = value[0].operands[value[1]] if isinstance(value, tuple) else value
        found = [each for each in found if value is None or each.value is value]
        marks = [test(each.kind) for each in found]
        return any(marks) and (name == "hasEffect" or all(marks))

    return apply(BOOL, has, *filter(None, [call.this, *call.arguments]))


def _gathering(field: str) -> Native:
    return lambda op, wanted, out: out.extend(
        each for each in effects_of(op) if (_resource(each) if field == "resource" else getattr(each, field)) == wanted
    )


for _name, _kind in (("Read", READ), ("Write", WRITE), ("Allocate", ALLOCATE), ("Free", FREE)):
    HEADER.cls(
        f"mlir::MemoryEffects::{_name}",
        "Effect",
        test=lambda effect, kind=_kind: effect == kind,
        members={f"static {_name} *get()": lambda kind=_kind: kind},
    )
HEADER.cls("mlir::MemoryEffects::Effect", layout=OPAQUE)
HEADER.cls("mlir::SideEffects::Resource", layout=OPAQUE)
HEADER.cls(
    "<C, B = void> mlir::SideEffects::Resource::Base",
    "SideEffects::Resource",
    make_test=_is_resource,
    members={"static SideEffects::Resource *get(@type<C>)": same},
)
for _name in (_DEFAULT, "AutomaticAllocationScopeResource"):
    HEADER.cls(
        f"mlir::SideEffects::{_name}",
        "Resource",
        test=lambda resource, name=_name: resource == name,
        members={"static Resource *get()": lambda name=_name: name},
    )
HEADER.cls("<E> mlir::SideEffects::EffectInstance", layout=Layout(is_object=True, copy=same), members={
    "new()": Special(_new_effect),
    "E *getEffect()": attrgetter("kind"),
    "Value getValue()": attrgetter("value"),
    "SymbolRefAttr getSymbolRef()": attrgetter("symbol"),
    "SideEffects::Resource *getResource()": _resource,
})  # fmt: skip
HEADER.alias("mlir::MemoryEffects::EffectInstance", "SideEffects::EffectInstance<MemoryEffects::Effect>")

_LIST = "SmallVector<MemoryEffects::EffectInstance>"
HEADER.cls("mlir::MemoryEffectOpInterface", "OpState", **interface_options(), members={
    f"void getEffects({_LIST} &)": lambda op, out: out.extend(effects_of(op)),
    f"<E> void getEffects({_LIST} &, @test<E>)":
        lambda op, out, test: out.extend(each for each in effects_of(op) if test(each.kind)),
    f"void getEffectsOnValue(Value, {_LIST} &)": _gathering("value"),
    f"void getEffectsOnSymbol(SymbolRefAttr, {_LIST} &)": _gathering("symbol"),
    f"void getEffectsOnResource(SideEffects::Resource *, {_LIST} &)": _gathering("resource"),
    "<E> std::optional<MemoryEffects::EffectInstance> getEffectOnValue(Value, @test<E>)": lambda op, value, test:
        [each for each in effects_of(op) if each.value is value and test(each.kind)][:1] or None,
    "bool hasNoEffect()": lambda op: not effects_of(op),
    "void hasEffect|onlyHasEffect()": Special(_has_effect),
})  # fmt: skip
HEADER.cls("<C> mlir::MemoryEffectOpInterface::Trait", layout=HANDLE)
HEADER.functions("mlir", {
    "void hasEffect|hasSingleEffect()": Special(_has_effect),
    "bool isMemoryEffectFree(Operation *)": lambda op: _all_effects(op) == [],
    f"std::optional<{_LIST}> getEffectsRecursively(Operation *)":
        lambda op: None if (found := _all_effects(op)) is None else [found],
})  # fmt: skip
