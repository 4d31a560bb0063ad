"""LogicalResult.h, <optional>, <tuple>, <functional>, <memory>, <utility> and <type_traits>.

A `LogicalResult` is True for success. An optional is None, or a list of its one value, since that may be null too.
"""

from __future__ import annotations

import operator
from functools import cache, partial
from typing import Any

from brogue.cpp.aliasing import shared
from brogue.cpp.conversions import USER, Ranked, distance_to
from brogue.cpp.errors import Invalid, Mismatch
from brogue.cpp.functions import Call, Special, called, operation
from brogue.cpp.library import variants
from brogue.cpp.limits import step
from brogue.cpp.operators import assignment
from brogue.cpp.overloads import bind, cast, construct, converted, implicit
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.statements import parts_of
from brogue.cpp.tables import HANDLE, Header
from brogue.cpp.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    VOID,
    Constant,
    Enum,
    Expr,
    Frame,
    Integer,
    Layout,
    Native,
    Pointer,
    Type,
    allocated,
    apply,
    freeze,
    load,
    nothing,
    owned,
    place_of,
    same,
    store,
)

HEADER = Header()

HEADER.cls("llvm::LogicalResult", layout=Layout(bool), members={
    "explicit new(bool)": same,  # for what a hook returns
    "bool succeeded()": same,
    "bool failed()": operator.not_,
    "static LogicalResult success(bool = true)": same,
    "static LogicalResult failure(bool = true)": operator.not_,
})  # fmt: skip
HEADER.cls(
    "llvm::ParseResult",
    "LogicalResult",
    members={"new(LogicalResult)": same, "explicit new(bool)": same, "explicit operator bool()": operator.not_},
    layout=Layout(lambda: True),
)
HEADER.cls("std::nullopt_t", layout=Layout())


def _optional_layout(cls: Class) -> Layout:
    return Layout(copy=lambda box: box and [(cls.arguments[0].layout.copy or same)(box[0])], key=freeze)


def _accept_optional(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    source, held = operand.type, cls.arguments[0]
    is_failure = cls.name.startswith("llvm::FailureOr")
    if source.name == "std::nullopt_t":
        return USER, apply(cls, nothing, operand)
    if (
        isinstance(source, Class)
        and source.instance_of(scope.world.library("std::optional"))
        and distance_to(source, held) is None
    ):
        inner = source.arguments[0]
        if implicit(scope, Expr(inner, nothing), held) is None:
            return None
        slot, read = scope.unit.new_slot(), operand.run
        change = converted(scope, Expr(inner, lambda f: f[slot][0], None, False), held).run
        return USER + 10, Expr(cls, lambda f: f.__setitem__(slot, read(f)) or (f[slot] and [change(f)]))  # type: ignore[func-returns-value]
    found = bind(scope, operand, held, 1 if not isinstance(held, Class) or "is_callable" not in held.options else 2)
    if found is not None:
        return USER + found[0] // 10, apply(cls, lambda value: [value], found[1])
    if is_failure and (failure := implicit(scope, operand, scope.world.library("llvm::LogicalResult"), 1)) is not None:
        return USER + 5, apply(cls, nothing, failure[1])
    return None


def _emplace(call: Call) -> Expr:
    assert call.this is not None and isinstance(call.this.type, Class)
    held = call.this.type.arguments[0]
    value, where = owned(construct(call.scope, held, call.arguments)), Expr(VOID, place_of(call.this))
    return apply(held.place, lambda place, made: store(place, box := [made]) and (box, 0), where, value)


HEADER.cls("<T> std::optional", is_box=True,
           layout=_optional_layout, accepts=_accept_optional,
           guide=lambda arguments: [arguments[0].type], members={
    "explicit new(T)": lambda value: [value],
    "bool has_value|hasValue()": bool,
    "explicit operator bool()": bool,
    "Place<T> value|getValue()": lambda box: (box, 0),
    "Place<T> operator*()": lambda box: (box, 0),
    "Place<T> operator->()": lambda box: (box, 0),
    "T value_or|getValueOr(T, @copy<T>)": lambda box, other, copy: copy(box[0]) if box else other,
    "void reset() &": lambda place: store(place, None),
    "void emplace()": Special(_emplace),
    "bool operator==(std::nullopt_t)": lambda box, _: box is None,
    "<U> bool operator==(const std::optional<U> &, @equal<T, U>)":
        lambda a, b, equal: equal(a[0], b[0]) if a and b else a is b,
    "<U> bool operator==(const U &, @equal<T, U>)": lambda box, value, equal: box is not None and equal(box[0], value),
    "<U> bool operator<(const std::optional<U> &, @less<T, U>)":
        lambda a, b, less: b is not None and (a is None or less(a[0], b[0])),
    "<U> bool operator<(const U &, @less<T, U>)": lambda box, value, less: box is None or less(box[0], value),
    "using value_type": "T",
})  # fmt: skip
HEADER.alias("llvm::Optional", "std::optional")
HEADER.cls(
    "<T> llvm::FailureOr",
    "std::optional<T>",
    accepts=_accept_optional,
    members={"explicit new(T)": lambda value: [value], "operator LogicalResult()": bool},
)


def _tuple_layout(cls: Class) -> Layout:
    @cache
    def copiers() -> list[tuple[int, Native]]:
        return [(at, each.layout.copy) for at, each in enumerate(cls.arguments) if each.layout.copy is not None]

    def copy(row: Any) -> list[Any]:
        step()
        made = list(row)
        for at, copy_part in copiers():
            made[at] = copy_part(made[at])
        return made

    def zero() -> list[Any]:
        step()
        return [each.layout.zero() for each in cls.arguments]

    return Layout(zero, copy=copy, key=freeze)


def _made_of(scope: Scope, cls: Any, operands: list[Expr]) -> Expr | None:
    found = [bind(scope, each, type) for each, type in zip(operands, cls.arguments, strict=False)]
    if len(operands) != len(cls.arguments) or None in found:
        return None
    return apply(cls, lambda *values: list(values), *[each[1] for each in found if each])


def _accept_tuple(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    if not isinstance(operand.type, Class) or operand.type.option("parts") is None or "array" in operand.type.name:
        return None
    slot, read = scope.unit.new_slot(), operand.run
    made = _made_of(scope, cls, parts_of(Expr(operand.type, lambda f: f[slot], None, False)))
    if made is None:
        return None
    return (USER, Expr(cls, lambda f: f.__setitem__(slot, read(f)) or made.run(f)))  # type: ignore[func-returns-value]


def _new_tuple(call: Call) -> Expr | None:
    return _made_of(call.scope, call.explicit[0], call.arguments)


def _make_tuple(call: Call) -> Expr | None:
    types = call.explicit or [each.type.place if call.name == "tie" else each.type for each in call.arguments]
    return _made_of(
        call.scope,
        call.scope.world.library("std::pair" if call.name == "make_pair" else "std::tuple", *types),
        call.arguments,
    )


def _on_parts(call: Call) -> Expr | None:
    """`==`, `<`, and assignment through `std::tie`."""
    assert call.this is not None
    scope, sign, operands = call.scope, call.name.removeprefix("operator"), [call.this, *call.arguments]
    if (
        not isinstance(operands[1].type, Class)
        or operands[1].type.option("parts") is None
        or (sign == "=" and not operands[0].type.arguments[0].is_place)  # type: ignore[attr-defined]
    ):
        return None
    slots = [scope.unit.new_slot() for _ in operands]
    pairs = list(
        zip(
            *[
                parts_of(Expr(each.type, operator.itemgetter(slot), None, False))
                for each, slot in zip(operands, slots, strict=True)
            ],
            strict=True,
        )
    )
    steps = [
        (assignment(scope, a, b) if sign == "=" else operation(scope, sign, a, b)).run
        for a, b in pairs
        if a.type is not VOID
    ]
    greater = [operation(scope, "<", b, a).run for a, b in pairs] if sign == "<" else []

    def run(f: Any) -> bool:
        f.update([(slot, each.run(f)) for slot, each in zip(slots, operands, strict=True)])
        if sign == "<":
            return next((bool(less(f)) for less, more in zip(steps, greater, strict=True) if less(f) or more(f)), False)
        return all([step(f) for step in steps])  # noqa: C419

    return Expr(BOOL, run)


def _get(call: Call) -> Expr:
    if (alternative := variants.access(call)) is not None:
        return alternative
    parts = parts_of(call.arguments[0])
    which = call.explicit[0]
    return parts[which.value] if isinstance(which, Constant) else next(each for each in parts if each.type is which)


_TUPLE: dict[str, Any] = {
    "layout": _tuple_layout,
    "parts": lambda cls: cls.arguments,
    "accepts": _accept_tuple,
    "has_assignment": True,
}
_TUPLE["guide"] = lambda arguments: [each.type for each in ([part for _, part in arguments[0].parts] or arguments)]
_COMPARED = {
    "new()": Special(_new_tuple),
    **{f"void operator{sign}()": Special(_on_parts) for sign in ("==", "<", "=")},
}
HEADER.cls("<Ts...> std::tuple", members=_COMPARED, **_TUPLE)
HEADER.cls(
    "<A, B> std::pair",
    members={
        "A first": 0,
        "B second": 1,
        "Place<A> getFirst|getKey()": lambda pair: (pair, 0),
        "Place<B> getSecond|getValue()": lambda pair: (pair, 1),
        **_COMPARED,
    },
    **_TUPLE,
)

HEADER.cls("<F> llvm::function_ref", layout=HANDLE._replace(copy=shared), is_callable=True, family="function")
HEADER.alias("std::function llvm::unique_function", "llvm::function_ref")
for _name, _sign in {
    "equal_to": "==",
    "not_equal_to": "!=",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "plus": "+",
    "minus": "-",
    "multiplies": "*",
    "divides": "/",
    "modulus": "%",
    "bit_and": "&",
    "bit_or": "|",
    "bit_xor": "^",
}.items():
    HEADER.cls(
        f"<T = void> std::{_name}",
        layout=Layout(),
        members={
            "void operator()()": Special(
                partial(lambda sign, call: operation(call.scope, sign, *call.arguments), _sign)
            )
        },
    )


def _pointee(type: Any) -> Any:
    """`T[]` is held as an array of no elements, and what owns one points to its first element."""
    return type.arguments[0] if type.name.startswith("std::array<") and not type.arguments[1].value else type


HEADER.alias("<T> llvm::Pointee", _pointee)
HEADER.cls("<T> std::unique_ptr", layout=HANDLE, members={
    "explicit new(Pointee<T> *)": same,
    "<U> new(std::unique_ptr<U>)": same,
    "Pointee<T> *get|release()": same,
    "Pointee<T> &operator[](size_t)": lambda first, at: (first[0], first[1] + at),
    "T *operator->()": same,
    "T &operator*()": same,
    "void reset(T * = nullptr) &": store,
})  # fmt: skip
HEADER.alias("std::shared_ptr", "std::unique_ptr")
HEADER.cls(
    "llvm::ScopeExit",
    layout=Layout(destroy=lambda box: box and box[0]()),
    members={"new(function_ref<void()>)": lambda action: [action], "void release()": list.clear},
)
HEADER.alias("llvm::scope_exit", "llvm::ScopeExit")


def _make_unique(call: Call) -> Expr:
    made = construct(call.scope, call.explicit[0], call.arguments)
    return Expr(call.scope.world.library("std::unique_ptr", made.type), allocated(made))


_CONTAINERS = ("llvm::SmallVector<", "llvm::DenseMap<", "llvm::DenseSet<", "llvm::SetVector<", "std::map<", "std::set<")


def _move(call: Call) -> Expr | None:
    """Code may use a container or a smart pointer again after a move, and rely on its being empty."""
    if len(call.arguments) != 1:
        return None
    source = call.arguments[0]
    type, read, place = source.type, source.run, source.place
    moved = source.retyped(type).const_if(source.is_const)
    if source.is_const or source.is_fresh:
        return moved

    def take_items(f: Frame) -> Any:
        items = read(f)
        taken = items.copy()
        items.clear()
        return taken

    def take_value(f: Frame) -> Any:
        return _exchange(place_of(source)(f), type.layout.zero())

    if type.name.startswith(_CONTAINERS):
        moved.vacate = take_items
    elif type.name.startswith(("std::unique_ptr<", "std::string")) and place is not None:
        moved.vacate = take_value
    else:
        moved.vacate = owned(source).run
    return moved


def _exchange(place: Any, value: object) -> Any:
    old = load(place)
    store(place, value)
    return old


def _swap(call: Call) -> Expr:
    first, second = call.arguments
    slot, keep = call.scope.unit.new_slot(), owned(first).run
    steps = [
        assignment(call.scope, first, second).run,
        assignment(call.scope, second, Expr(first.type, operator.itemgetter(slot))).run,
    ]
    return Expr(VOID, lambda f: f.__setitem__(slot, keep(f)) or [step(f) for step in steps])  # type: ignore[func-returns-value]


def _unreachable(*ignored: object) -> None:
    raise Invalid


HEADER.functions("llvm", {
    "LogicalResult success(bool = true)": same,
    "LogicalResult failure(bool = true)": operator.not_,
    "bool succeeded(LogicalResult)": same,
    "bool failed(LogicalResult)": operator.not_,
    "static std::nullopt_t None": None,
    "<T> raw_ostream &operator<<(raw_ostream &out, const std::optional<T> &box)":
        'if (box) out << *box; else out << "None"; return out;',
    "ScopeExit make_scope_exit(function_ref<void()>)": lambda action: [action],
    "void report_fatal_error(Twine, bool = true)": _unreachable,
    "void to_underlying()":
        Special(lambda call: cast(call.scope, call.arguments[0], call.arguments[0].type.base)),  # type: ignore[attr-defined]
    "<T, U> bool operator==(const U &, const std::optional<T> &, @equal<U, T>)":
        lambda value, box, equal: box is not None and equal(value, box[0]),
})  # fmt: skip
HEADER.functions(
    "",
    {"void llvm_unreachable(const char * = nullptr)": _unreachable, "void abort|__builtin_unreachable()": _unreachable},
)
HEADER.functions("std", {
    "static std::nullopt_t nullopt": None,
    "static void ignore": None,
    "<T> std::optional<T> make_optional(T)": lambda value: [value],
    "void make_pair|make_tuple|forward_as_tuple|tie()": Special(_make_tuple),
    "void get()": Special(_get),
    "void move()": Special(_move),
    "void as_const()": Special(lambda call: call.arguments[0].retyped(call.arguments[0].type).const_if(True)),
    "void forward|ref|cref()":
        Special(lambda call: call.arguments[0] if len(call.arguments) == 1 else None),
    "void declval()": Special(lambda call: Expr(call.explicit[0].plain, nothing)),
    "void make_unique|make_shared()": Special(_make_unique),
    "void swap()": Special(_swap),
    "void apply()": Special(lambda call: called(call.scope, call.arguments[0], *parts_of(call.arguments[1]))),
    "<T> T *addressof(T &value)": "return &value;",
    "<T> T exchange(Place<T>, T)": _exchange,
})  # fmt: skip


def _enabled(condition: Constant, type: Type) -> Type:
    if not condition.value:
        raise Mismatch("enable_if")
    return type


def _test(name: str, parameters: str, holds: Any) -> None:
    HEADER.alias(f"<{parameters}> {name}_v", lambda *types: Constant(BOOL, bool(holds(*types))))
    names = parameters.replace(" = void", "")
    HEADER.cls(f"<{parameters}> {name}", layout=Layout(), members={
        "static bool value": lambda scope: scope.expression(
            [
                "name",
                [
                    name.rpartition("::")[2] + "_v",
                    [
                        ["pack", ["name", each[:-3]]] if each.endswith("...") else ["name", each]
                        for each in names.split(", ")
                    ],
                ],
            ]
        ).run({}),
        "operator bool()": "return value;",
    })  # fmt: skip


def _change(name: str, parameters: str, change: Any) -> None:
    HEADER.alias(f"<{parameters}> {name}_t", change)
    HEADER.cls(
        f"<{parameters}> {name}",
        layout=Layout(),
        members={"using type": f"{name}_t<{parameters.replace(' = void', '')}>"},
    )


def _converts(source: Type, target: Type) -> bool:
    scope = getattr(source, "scope", None) or getattr(target, "scope", None)
    return (
        source is target
        if scope is None
        else implicit(scope.nested(), Expr(source.plain, nothing), target.plain) is not None
    )


_test("std::is_same", "A, B", operator.is_)
_test("std::is_base_of", "A, B", lambda base, derived: distance_to(derived, base) is not None)
_test("std::is_convertible", "A, B", _converts)
_test("std::is_integral", "T", lambda type: isinstance(type, Integer))
_test("std::is_floating_point", "T", lambda type: type in (FLOAT, DOUBLE))
_test("std::is_signed", "T", lambda type: getattr(type, "is_signed", type in (FLOAT, DOUBLE)))
_test("std::is_unsigned", "T", lambda type: isinstance(type, Integer) and not type.is_signed)
_test("std::is_enum", "T", lambda type: isinstance(type, Enum))
_test("std::is_pointer", "T", lambda type: isinstance(type, Pointer))
_test("std::is_void", "T", lambda type: type is VOID)
_test("std::is_arithmetic", "T", lambda type: isinstance(type, Integer) or type in (FLOAT, DOUBLE))
_test("std::is_class", "T", lambda type: isinstance(type, Class))
_test("llvm::is_one_of", "T, Ts...", lambda type, pack: type in pack.members)
_change("std::enable_if", "C, T = void", _enabled)
_change("std::conditional", "C, A, B", lambda condition, first, second: first if condition.value else second)
_change("std::underlying_type", "T", lambda type: type.base)
_change("std::remove_pointer", "T", lambda type: getattr(type, "target", type))
for _name in (
    "std::decay",
    "std::remove_reference",
    "std::remove_cv",
    "std::remove_const",
    "std::remove_cvref",
    "llvm::remove_cvref",
):
    _change(_name, "T", lambda type: type.plain)
HEADER.cls("std::true_type", layout=Layout(), members={"static bool value": True})
HEADER.cls("std::false_type", layout=Layout(), members={"static bool value": False})
