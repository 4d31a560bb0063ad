"""std::invoke and its traits, the detection idiom, Hashing.h, and the base that projects derive type switches from."""

from __future__ import annotations

from typing import Any

from brogue.cpp.errors import Mismatch
from brogue.cpp.functions import Call, Special, called, function_of, given
from brogue.cpp.scopes import Class, Unit
from brogue.cpp.tables import Header
from brogue.cpp.types import BOOL, VOID, Constant, Expr, Layout, Pack, Type, freeze

HEADER = Header()


def _result_of(callee: Any, arguments: Pack) -> Type:
    function = callee.plain
    scope = function.scope if isinstance(function, Class) else function.functions[0].scope
    types = [function.borrowed, *arguments.members]
    return function_of(scope.nested(unit=Unit()), types, lambda inner, values: called(inner, *values))[1]


def _is_detected(template: Any, arguments: Pack) -> Constant:
    try:
        template.instance(*arguments.members)
    except Mismatch:
        return Constant(BOOL, False)
    return Constant(BOOL, True)


HEADER.alias("<F, Ts...> std::invoke_result_t", _result_of)
HEADER.cls("<F, Ts...> std::invoke_result", layout=Layout(), members={"using type": "invoke_result_t<F, Ts...>"})
HEADER.alias("<Ts...> std::void_t", lambda _: VOID)
HEADER.alias("<Op, Ts...> llvm::is_detected_v", _is_detected)
HEADER.cls("<Op, Ts...> llvm::is_detected", layout=Layout(), members={
    "static bool value": lambda scope: _is_detected(scope.names["Op"], scope.names["Ts"]).value,
})  # fmt: skip
HEADER.functions("std", {"void invoke()": Special(lambda call: called(call.scope, *call.arguments))})


def _hash(call: Call) -> Expr:
    """A hash is the values themselves, so that no result depends on a collision."""
    runs = [each.run for each in call.arguments]
    return Expr(call.scope.world.library("llvm::hash_code"), lambda f: freeze([run(f) for run in runs]))


HEADER.cls("llvm::hash_code", layout=Layout())
HEADER.functions("llvm", {"void hash_value|hash_combine()": Special(_hash)})


def _each_case(call: Call) -> Expr | None:
    """The derived class has the `Case` for one class. This gives it those for several, and for the one of a lambda."""
    assert call.this is not None
    if len(call.explicit) == 1:
        return None
    function: Any = call.arguments[0]
    types = call.explicit or [function.type.functions[0].instance({}).parameters[0].plain]
    switch = call.this
    for type in types:
        name = ["name", ["Case", [given(type)]]]
        switch = call.scope.expression(["call", ["member", given(switch), name, False], [given(function)]])
    return switch


HEADER.cls("<D, T> llvm::detail::TypeSwitchBase", members={
    "T value": None,
    "new(T)": lambda value: {"value": value},
    "void Case()": Special(_each_case),
})  # fmt: skip
