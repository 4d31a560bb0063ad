"""<variant>. A variant is a list of the number of its alternative and the value."""

from __future__ import annotations

from typing import Any

from brogue.cpp.conversions import USER, Ranked
from brogue.cpp.errors import Invalid
from brogue.cpp.functions import Call, Special, called, function_of
from brogue.cpp.overloads import bind
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import Header
from brogue.cpp.types import BOOL, Constant, Expr, Layout, Pointer, Type, apply, freeze, same

HEADER = Header()


def _layout(cls: Class) -> Layout:
    def copy(held: list[Any]) -> list[Any]:
        return [held[0], (cls.arguments[held[0]].layout.copy or same)(held[1])]

    return Layout(lambda: [0, cls.arguments[0].layout.zero()], copy=copy, key=freeze)


def _accept(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    fitting = [(found, at) for at, each in enumerate(cls.arguments) if (found := bind(scope, operand, each, 1))]
    if not fitting:
        return None
    (rank, value), at = min(fitting, key=lambda each: each[0][0])
    return USER + rank // 10, apply(cls, lambda held: [at, held], value)


def _alternatives(type: Type) -> tuple[Any, ...]:
    type = type.target if isinstance(type, Pointer) else type
    found = type.option("is_variant") if isinstance(type, Class) else None
    return () if found is None else found[1].arguments


def access(call: Call) -> Expr | None:
    """`get`, `get_if` and `holds_alternative`."""
    variant, which = call.arguments[0], call.explicit[0]
    if not (types := _alternatives(variant.type)):
        return None
    at = which.value if isinstance(which, Constant) else types.index(which)
    if call.name == "holds_alternative":
        return apply(BOOL, lambda held: held[0] == at, variant)

    def find(held: list[Any]) -> Any:
        if held[0] == at:
            return held[1] if types[at].layout.is_object else (held, 1)
        if call.name == "get":
            raise Invalid
        return None

    if call.name == "get":
        return apply(types[at].reference, find, variant)
    return apply(types[at].pointer, lambda place: place and find(place[0][place[1]]), variant)


def _visit(call: Call) -> Expr:
    visitor, variant = call.arguments
    cases = [
        function_of(call.scope, [visitor.type.borrowed, each.borrowed], lambda inner, given: called(inner, *given))
        for each in _alternatives(variant.type)
    ]
    return apply(cases[0][1], lambda visit, held: cases[held[0]][0](visit, held[1]), visitor, variant)


HEADER.cls("<Ts...> std::variant", layout=_layout, accepts=_accept, is_variant=True, members={
    "size_t index()": lambda held: held[0],
})  # fmt: skip
HEADER.cls("std::monostate", layout=Layout())
HEADER.functions("std", {"void get_if|holds_alternative()": Special(access), "void visit()": Special(_visit)})
