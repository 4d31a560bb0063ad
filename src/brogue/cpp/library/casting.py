"""Casting.h, TypeSwitch.h and PointerUnion.h. A cast keeps the value, and changes only its static type."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from brogue.cpp.conversions import USER, Ranked, distance_to
from brogue.cpp.errors import Invalid, Unknown
from brogue.cpp.functions import Call, Callee, Special, called, function_of
from brogue.cpp.overloads import converted, implicit
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import HANDLE, OPAQUE, Header, test_of
from brogue.cpp.types import BOOL, VOID, Expr, Native, Pointer, Type, apply

HEADER = Header()


def any_test(scope: Scope, types: Sequence[Type]) -> Native:
    """A class that brogue cannot test for matters only if no other test holds."""
    tests = [test_of(scope, each.plain) for each in types]
    if len(tests) == 1:
        return tests[0]

    def test(value: Any) -> bool:
        doubt = None
        for each in tests:
            try:
                if each(value):
                    return True
            except Unknown as unknown:
                doubt = unknown
        if doubt is not None:
            raise doubt
        return False

    return test


def _subject(call: Call) -> Expr:
    operand = call.arguments[0] if call.arguments else call.this
    assert operand is not None
    if operand.type.name.startswith("std::optional"):
        return apply(operand.type.arguments[0], lambda box: box and box[0], operand)  # type: ignore[attr-defined]
    return operand


def _isa(call: Call) -> Expr:
    subject = _subject(call)
    if isinstance(subject.type, Pointer) and subject.type.target.layout.is_handle:
        subject = apply(subject.type.target, lambda place: place and place[0][place[1]], subject)
    read = subject.run
    if any(distance_to(subject.type, each) is not None for each in call.explicit):
        return Expr(BOOL, lambda f: read(f) is not None)
    test = any_test(call.scope, call.explicit)
    return Expr(BOOL, lambda f: (value := read(f)) is not None and test(value))


def cast_to(scope: Scope, subject: Expr, target: Type, is_checked: bool) -> Expr:
    """With `is_checked`, a value of another class gives null, and otherwise fails."""
    if isinstance(target, Class) and (option := target.option("cast_from")) is not None:
        is_pointer = isinstance(subject.type, Pointer) or is_checked
        return apply(target.pointer if is_pointer else target.borrowed, option[0](scope, target), subject)
    is_upward = distance_to(subject.type, target) is not None
    test, read = (lambda value: True) if is_upward else test_of(scope, target), subject.run
    if target.layout.is_object:
        target = target.pointer if isinstance(subject.type, Pointer) or is_checked else target
    if is_checked:
        return Expr(target, lambda f: value if (value := read(f)) is not None and test(value) else None)

    def run(f: Any) -> Any:
        value = read(f)
        try:
            if value is not None and not test(value):
                raise Invalid
        except Unknown:
            pass  # the code is sure of it
        return value

    return Expr(target, run, None, False)


def _cast(call: Call) -> Expr:
    return cast_to(call.scope, _subject(call), call.explicit[0].plain, call.name.startswith("dyn_"))


CASTS = {
    "any void isa|isa_and_nonnull|isa_and_present()": Special(_isa),
    "any void cast|cast_or_null|cast_if_present|dyn_cast|dyn_cast_or_null|dyn_cast_if_present()": Special(_cast),
}
HEADER.functions("llvm", {
    **CASTS,
    "any void IsaPred|IsaAndPresentPred()": Special(_isa),
    "any void CastTo|CastIfPresentTo()": Special(_cast),
    "any void DynCastTo()": Special(lambda call: _cast(call._replace(name="dyn_cast"))),
})  # fmt: skip


def accept_member(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    option = cls.option("has_members")
    assert option is not None
    found = filter(None, (implicit(scope, operand, type, 1) for type in option[1].arguments))
    return min(((USER + rank // 10, made) for rank, made in found), key=lambda each: each[0], default=None)


HEADER.cls(
    "<Ts...> llvm::PointerUnion",
    layout=HANDLE,
    accepts=accept_member,
    members={
        **CASTS,
        "void is()": Special(_isa),
        "void get()": Special(_cast),
        "bool isNull()": lambda value: value is None,
    },
    has_members=True,
)


HEADER.cls("<P, N, I = unsigned> llvm::PointerIntPair", members={
    "P pointer": None,
    "I number": None,
    "new(P first, I second = {})": "pointer = first; number = second;",
    "P getPointer()": "return pointer;",
    "I getInt()": "return number;",
    "void setPointer(P first)": "pointer = first;",
    "void setInt(I second)": "number = second;",
    "void setPointerAndInt(P first, I second)": "pointer = first; number = second;",
    "bool operator==(const PointerIntPair &other)": "return pointer == other.pointer && number == other.number;",
})  # fmt: skip


def _handler(call: Call, type: Type, result: Type) -> Native:
    """A case's function for one class, compiled when a value of that class first comes."""
    callee = call.arguments[0].type

    def build(inner: Scope, given: list[Expr]) -> Expr:
        value = called(inner, *given)
        return value if result is VOID else converted(inner, value, result)

    @cache
    def compile() -> Native:
        return function_of(call.scope, [callee.borrowed, type.borrowed], build)[0]

    call.scope.unit.pending.append(lambda: call.scope.guarded(lambda _: compile()))
    return lambda function, value: compile()(function, value)


def _case(call: Call) -> Expr:
    """The state is the value, followed by the result once there is one."""
    assert call.this is not None and isinstance(call.this.type, Class)
    subject, result = call.this.type.arguments
    types = list(call.explicit) or [call.arguments[0].type.functions[0].instance({}).parameters[0].plain]  # type: ignore[attr-defined]
    seen_as = [each.pointer if each.layout.is_object and isinstance(subject, Pointer) else each for each in types]
    cases = [
        (test_of(call.scope, each), _handler(call, seen, result)) for each, seen in zip(types, seen_as, strict=True)
    ]

    def run(state: list[Any], function: Any) -> list[Any]:
        for test, handle in cases if len(state) == 1 and state[0] is not None else ():
            if test(state[0]):
                state.append(handle(function, state[0]))
                break
        return state

    return apply(call.this.type.borrowed, run, call.this, call.arguments[0])


def _default(call: Call) -> Expr:
    assert call.this is not None and isinstance(call.this.type, Class)
    subject, result = call.this.type.arguments
    if call.name != "Default":
        return apply(result, lambda state: state[1], call.this)
    if not isinstance(call.arguments[0].type, Callee):
        return apply(
            result, lambda state, value: [*state, value][1], call.this, converted(call.scope, call.arguments[0], result)
        )
    handle = _handler(call, subject, result)
    return apply(
        result,
        lambda state, function: state[1] if len(state) > 1 else handle(function, state[0]),
        call.this,
        call.arguments[0],
    )


HEADER.cls("<T, R = void> llvm::TypeSwitch", layout=OPAQUE, guide=lambda arguments: [arguments[0].type, VOID], members={
    "explicit new(T)": lambda value: [value],
    "void Case()": Special(_case),
    "void Default|DefaultUnreachable()": Special(_default),
    "operator R()": lambda state: state[1],
})  # fmt: skip
