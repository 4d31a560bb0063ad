"""Compiles operators: the built-in ones, and calls of those that classes define."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from brogue.cpp.bit_fields import in_arithmetic
from brogue.cpp.calls import by_arguments, dereferenced, members_of, resolve, this_of
from brogue.cpp.closures import Branch, assigning, calling, either, negation, reading, slot_of, storing
from brogue.cpp.conversions import as_number, distance_to, late, promoted, standard, to_single
from brogue.cpp.deduction import range_of
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Callee, Function, given, is_const
from brogue.cpp.lookup import expanded, find
from brogue.cpp.overloads import cast, converted, implicit, no_match, select, truth
from brogue.cpp.reading import CONVERSION, Node
from brogue.cpp.scopes import EXPRESSIONS, Class, Scope, handles
from brogue.cpp.types import (
    BOOL,
    BRACES,
    DOUBLE,
    DYNAMIC,
    FLOAT,
    INT,
    LONG,
    NULL,
    SIZE,
    TEXT,
    VOID,
    Closure,
    Enum,
    Expr,
    Frame,
    Integer,
    Native,
    Pointer,
    Signature,
    Type,
    apply,
    constant,
    held_as,
    is_number,
    place_of,
    store,
)


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, float):
        return left / right if right else math.copysign(math.inf, left) if left else math.nan
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_COMPARISONS: dict[str, Native] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_UNARY: dict[str, Native] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}
_ARITHMETIC: dict[str, Native] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - _divide(left, right) * right,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: left << (right & 63),
    ">>": operator.rshift,
}


def _common_number(left: Type, right: Type) -> Type:
    left, right = promoted(left), promoted(right)
    if isinstance(left, Integer) and isinstance(right, Integer):
        return max(left, right, key=lambda each: (each.width, not each.is_signed))
    return DOUBLE if DOUBLE in (left, right) else FLOAT


def _is_numeric(type: Type) -> bool:
    return is_number(type) or isinstance(type, Enum)


def _arithmetic(sign: str, left: Expr, right: Expr) -> Expr:
    is_shift, left, right = sign in ("<<", ">>"), in_arithmetic(left), in_arithmetic(right)
    type = promoted(left.type) if is_shift else _common_number(left.type, right.type)
    a, b = as_number(left, type).run, (right if is_shift else as_number(right, type)).run
    if sign in _COMPARISONS:
        return Expr(BOOL, calling(_COMPARISONS[sign], [a, b]))
    function = _ARITHMETIC[sign]
    if not isinstance(type, Integer):
        return Expr(
            type, (lambda f: function(a(f), b(f))) if type is DOUBLE else lambda f: to_single(function(a(f), b(f)))
        )
    low, high, wrap = type.low, type.high, type.wrap
    result = left.type if isinstance(left.type, Enum) and left.type is right.type and sign in "&|^" else type
    if sign in ("+", "-") and (slot := slot_of(a)) is not None and hasattr(b, "known"):
        change = function(0, b.known)
        return Expr(result, lambda f: number if low <= (number := f[slot] + change) <= high else wrap(number))
    return Expr(result, lambda f: number if low <= (number := function(a(f), b(f))) <= high else wrap(number))


def _family(type: Type) -> object:
    """Handles and pointers of one family are equal if they are the same."""
    if isinstance(type, Pointer):
        type = type.target
        if not type.layout.is_object:
            return None
    elif not type.layout.is_handle or type is TEXT:
        return None
    option = type.option("family") if isinstance(type, Class) else None
    return "object" if option is None else option[0]


def _is_value(type: Type) -> bool:
    return isinstance(type, Class) and type.option("is_value") is not None


def _overloaded(scope: Scope, sign: str, first: Expr, rest: list[Expr]) -> Expr | None:
    name = "operator" + sign
    this, functions = (
        members_of(scope, first, name)
        if sign == "[]"
        else (first, first.type.find(name) if isinstance(first.type, Class) else [])
    )
    if sign not in ("[]", "="):
        operands = [first, *rest]
        is_own = any(
            getattr(each.type, "is_written", False) or each.type.namespace not in ("", "std", "llvm", "mlir")
            for each in operands
        )
        is_own |= sign == "<<" and isinstance(rest[0].type, Class)  # most classes are written by a free function
        free = find(scope.nested(owner=None), [name], False)[1] if is_own or not functions else []
        free = free and [*free, *scope.world.nested("llvm", name)]  # these stand for built-in ones, which nothing hides
        functions = list(
            dict.fromkeys(
                [*functions, *free, *(by_arguments(scope, name, operands) if is_own or not functions else [])]
            )
        )
    call, made = Call(scope, name, rest, (), this), None
    if sign == "<<" and isinstance(rest[0].type, Enum):  # a printer hands an enum to the project's function for streams
        written = [each for each in functions if isinstance(each, Function) and not each.is_library]
        with suppress(Unknown):
            made = select(call, written)
    made = made or select(call, functions)
    if made is not None and sign == "<<" and distance_to(first.type, made.type):
        return made.retyped(first.type)  # a printer stays one after a function for any stream has written to it
    return made


def _through_conversion(scope: Scope, operand: Expr) -> Expr | None:
    """The number, pointer or handle that an object converts to."""
    owners = [each for each in getattr(operand.type, "ancestors", ()) if isinstance(each, Class)]
    functions = [
        each for owner in owners for each in owner.own(CONVERSION) if isinstance(each, Function) and not each.template
    ]
    types = [each.instance({}).result.plain for each in functions if not each.declaration.get("explicit")]
    return converted(scope, operand, types[0]) if len(types) == 1 else None


def _pointer_arithmetic(sign: str, left: Expr, right: Expr) -> Expr | None:
    """A pointer to an element of a list is a place, whose key can be counted with."""
    if not isinstance(left.type, Pointer) or left.type.target.layout.is_object:
        return None
    if sign in "+-" and isinstance(right.type, Integer):
        step = _ARITHMETIC[sign]
        return apply(left.type, lambda place, count: (place[0], step(place[1], count)), left, right)
    if sign in ("==", "!="):
        is_equal = sign == "=="
        return apply(
            BOOL,
            lambda a, b: (a is b or (a is not None and b is not None and a[0] is b[0] and a[1] == b[1])) is is_equal,
            left,
            right,
        )
    function = _COMPARISONS.get(sign, operator.sub)
    return apply(LONG if sign == "-" else BOOL, lambda a, b: function(a[1], b[1]), left, right)


def binary(scope: Scope, sign: str, left: Expr, right: Expr) -> Expr:
    types = left.type, right.type
    if DYNAMIC in types:
        return late(scope, [left, right], lambda inner, typed: binary(inner, sign, *typed))
    if _is_numeric(types[0]) and _is_numeric(types[1]):
        is_own = sign not in _COMPARISONS and any(isinstance(each, Enum) and each.text is None for each in types)
        return (_overloaded(scope, sign, left, [right]) if is_own else None) or _arithmetic(sign, left, right)
    if sign in ("==", "!="):
        families = [_family(each) for each in types]
        is_null = NULL in types and all(
            each is NULL or each.layout.is_handle or isinstance(each, Pointer) for each in types
        )
        if families == ["dialect", "dialect"]:  # each is a name, and equal strings need not be the same
            return apply(BOOL, _COMPARISONS[sign], left, right)
        if is_null or (families[0] is not None and families[0] == families[1]):
            if any(isinstance(each, Pointer) and _is_value(each.target) for each in types):
                return apply(BOOL, _COMPARISONS[sign], left, right)
            a, b = left.run, right.run
            return Expr(BOOL, (lambda f: a(f) is b(f)) if sign == "==" else lambda f: a(f) is not b(f))
    made = _pointer_arithmetic(sign, left, right) or _overloaded(scope, sign, left, [right])
    if made is not None:
        return made
    if sign in ("!=", ">", "<=", ">=") and any(isinstance(each, Class) and not each.is_written for each in types):
        first, second = (right, left) if sign in (">", "<=") else (left, right)  # the library defines `==` and `<`
        made = binary(scope, "==" if sign == "!=" else "<", first, second)
        return made if sign == ">" else apply(BOOL, operator.not_, made)
    if sign in _COMPARISONS and types[0] is not types[1]:
        if (found := implicit(scope, right, types[0])) is not None:
            return binary(scope, sign, left, found[1].retyped(types[0]))
        if (found := implicit(scope, left, types[1])) is not None:
            return binary(scope, sign, found[1].retyped(types[1]), right)
    plain = [_through_conversion(scope, each) for each in (left, right)]
    if any(plain) and all(_is_numeric((one or other).type) for one, other in zip(plain, (left, right), strict=True)):
        return binary(scope, sign, plain[0] or left, plain[1] or right)
    raise no_match(Call(scope, "operator" + sign, [left, right]))


@handles(EXPRESSIONS, "binary")
def _binary(scope: Scope, sign: str, left: Node, right: Node) -> Expr:
    return binary(scope, sign, scope.expression(left), scope.expression(right))


def _three_valued(tests: Sequence[Branch], decisive: bool) -> Closure:
    """An unknown operand matters only if no other decides."""

    def run(f: Frame) -> bool:
        doubt = None
        for test in tests:
            try:
                if bool(test.run(f)) is decisive:
                    return decisive
            except Unknown as unknown:
                doubt = doubt or unknown
        if doubt is not None:
            raise doubt
        return not decisive

    return run


@handles(EXPRESSIONS, "logic")
def _logic(scope: Scope, sign: str, nodes: list[Node]) -> Expr:
    def test(inner: Scope, node: Node) -> Branch:
        build = lambda scope: truth(scope, scope.expression(node)).run  # noqa: E731
        return inner.later(build) if inner.unit.is_predicate else Branch(inner.guarded(build))

    branches = [test(inner, node) for inner, node in expanded(scope, nodes)]
    if scope.unit.is_predicate or not branches:
        return Expr(BOOL, _three_valued(branches, sign == "||"))
    tests = [each.run for each in branches]
    while len(tests) > 1:
        tests = [
            either(tests[at], tests[at + 1], sign == "||") if at + 1 < len(tests) else tests[at]
            for at in range(0, len(tests), 2)
        ]
    return Expr(BOOL, tests[0])


def assignment(scope: Scope, target: Expr, value: Expr) -> Expr:
    type = target.type
    if isinstance(type, Class) and (type.is_written or "has_assignment" in type.options) and type.find("operator="):
        if (made := _overloaded(scope, "=", target, [value])) is not None:
            return made
    source, assign, place = converted(scope, value, type).run, type.layout.assign, target.place
    if assign is not None:
        read = target.run

        def overwrite(f: Frame) -> Any:
            fresh, old = source(f), read(f)
            assign(old, fresh)
            return old

        return Expr(type, overwrite, None, False)
    if place is None:
        raise Unknown(f"an assignment to a temporary '{type}'")

    def assigned_place(f: Frame) -> Any:
        fresh = source(f)
        store(where := place(f), fresh)
        return where

    if target.bits:
        return held_as(type.place, assigned_place)
    return Expr(type, storing(place, source), assigned_place, False)


def _updated(scope: Scope, sign: str, target: Expr, value: Expr, gives_old: bool = False) -> Expr:
    if target.place is None and _is_numeric(target.type):
        raise Unknown(f"an assignment to a temporary '{target.type}'")
    local = slot_of(target.run) if hasattr(target.place, "slot") else None
    slot = scope.unit.new_slot() if local is None else local
    old = Expr(target.type, reading(slot), None, False)
    old.bits = target.bits
    result = binary(scope, sign, old, value)
    compute = (
        cast(scope, result, target.type) if _is_numeric(result.type) else converted(scope, result, target.type)
    ).run
    place = place_of(target)

    def run(f: Frame) -> Any:
        holder, key = place(f)
        before = f[slot] = holder[key]
        after = holder[key] = compute(f)
        return before if gives_old else after

    def updated_place(f: Frame) -> Any:
        """For when it is changed again, as in `++(++it)`."""
        holder, key = where = place(f)
        f[slot] = holder[key]
        holder[key] = compute(f)
        return where

    if local is not None and not gives_old:
        return Expr(target.type, assigning(local, compute), updated_place, False)
    if target.bits and not gives_old:
        return held_as(target.type.place, updated_place)
    return Expr(target.type, run, None if gives_old else updated_place, False)


@handles(EXPRESSIONS, "assign")
def _assign(scope: Scope, sign: str, left: Node, right: Node) -> Expr:
    target, value = scope.expression(left), scope.expression(right)
    if sign == "=":
        return assignment(scope, target, value)
    made = _overloaded(scope, sign, target, [value]) if isinstance(target.type, Class) else None
    return made or _updated(scope, sign[:-1], target, value)


@handles(EXPRESSIONS, "postfix")
def _postfix(scope: Scope, sign: str, node: Node) -> Expr:
    operand = scope.expression(node)
    made = _overloaded(scope, sign, operand, [constant(INT, 0)]) if getattr(operand.type, "is_written", False) else None
    return made or _updated(scope, sign[0], operand, constant(INT, 1), True)


def unary(scope: Scope, sign: str, operand: Expr) -> Expr:
    type = operand.type
    if type is DYNAMIC and sign != "!":
        return operand if sign in "*&" else late(scope, [operand], lambda inner, typed: unary(inner, sign, typed[0]))
    if sign == "&":
        return (
            operand
            if isinstance(type, Callee)
            else Expr(type.pointer, operand.run if type.layout.is_object else place_of(operand)).const_if(
                operand.is_const
            )
        )
    if isinstance(type, Class) and type.find("operator" + sign) and (made := _overloaded(scope, sign, operand, [])):
        return made
    if sign == "!":
        return Expr(BOOL, negation(truth(scope, operand).run))
    if sign in ("++", "--"):
        return _updated(scope, sign[0], operand, constant(INT, 1))
    if sign == "*" and isinstance(type, Pointer):
        return dereferenced(operand)
    if sign == "*" and (isinstance(type, Callee | Signature) or scope.unit.is_predicate):
        return operand
    if sign == "+" and (type is TEXT or isinstance(type, Callee)):
        return operand
    if sign == "*" and type is TEXT:
        return _index(scope, given(operand), ["int", 0, "int32_t"])
    if sign == "*" or not _is_numeric(type):
        raise no_match(Call(scope, "operator" + sign, [operand]))
    operand = in_arithmetic(operand)
    number = as_number(operand, promoted(operand.type))
    function, result = _UNARY[sign], number.type
    compute: Native = (lambda value: result.wrap(function(value))) if isinstance(result, Integer) else function
    kept = type if isinstance(type, Enum) and sign == "~" else result
    return apply(kept, compute, number) if number.constant is None else constant(kept, compute(number.constant.value))


@handles(EXPRESSIONS, "unary")
def _unary(scope: Scope, sign: str, node: Node) -> Expr:
    if sign == "*" and node == ["name", "this"] and (this := this_of(scope)) is not None:
        return this
    if (
        sign == "*"
        and node[0] == "cast"
        and node[2] == ["name", "this"]
        and node[1][0] == "ptr"
        and (this := this_of(scope))
    ):
        return this.retyped(scope.type(node[1][1])).const_if(is_const(node[1]))  # as a trait reaches its op
    return unary(scope, sign, scope.expression(node))


@handles(EXPRESSIONS, "index")
def _index(scope: Scope, node: Node, position: Node) -> Expr:
    operand, index = scope.expression(node), scope.expression(position)
    type = operand.type
    if DYNAMIC in (type, index.type):
        return late(scope, [operand, index], lambda inner, typed: _index(inner, *map(given, typed)))
    if isinstance(type, Pointer):
        return dereferenced(binary(scope, "+", operand, index))
    if type is TEXT:
        operand = converted(scope, operand, scope.world.library("llvm::StringRef"))
    elif isinstance(type, Class) and not type.find("operator[]") and (elements := range_of(type)) is not None:
        items, at = apply(VOID, elements[1], operand).run, converted(scope, index, SIZE).run
        if elements[0].plain is not elements[0]:
            return held_as(elements[0], lambda f: items(f)[at(f)])
        return Expr(elements[0], lambda f: items(f)[at(f)], lambda f: (items(f), at(f)))
    return resolve(Call(scope, "operator[]", [index], (), operand), members_of(scope, operand, "operator[]")[1])


def _common(scope: Scope, first: Expr, second: Expr) -> Type:
    a, b = first.type, second.type
    if a is b or DYNAMIC in (a, b) or VOID in (a, b):
        return next(each for each in (VOID, DYNAMIC, a) if each in (a, b))
    if _is_numeric(a) and _is_numeric(b):
        return _common_number(a, b)
    options = [
        (found[0], at)
        for at, (source, target) in enumerate([(second, a), (first, b)])
        if target not in (NULL, BRACES, BOOL, TEXT) and (found := implicit(scope, source, target))
    ]
    if options:
        return (a, b)[min(options)[1]]
    shared = [each for each in getattr(a, "ancestors", ()) if each in getattr(b, "ancestors", ())]
    if not shared and TEXT not in (a, b) and BOOL not in (a, b):
        raise Unknown(f"a choice between '{a}' and '{b}'")
    fallback = TEXT if TEXT in (a, b) else BOOL
    return shared[0] if shared else fallback


@handles(EXPRESSIONS, "choice")
def _choice(scope: Scope, condition: Node, *nodes: Node) -> Expr:
    test = truth(scope, scope.expression(condition)).run
    first, second = map(scope.expression, nodes)
    type = _common(scope, first, second)
    if type is not VOID:
        first, second = ((standard(each, type) or (0, converted(scope, each, type)))[1] for each in (first, second))
    a, b, p, q = first.run, second.run, first.place, second.place
    place = None if p is None or q is None else lambda f: p(f) if test(f) else q(f)
    return Expr(type, lambda f: a(f) if test(f) else b(f), place, first.is_fresh and second.is_fresh)


@handles(EXPRESSIONS, "comma")
def _comma(scope: Scope, first: Node, second: Node) -> Expr:
    before, after = scope.expression(first).run, scope.expression(second)
    run = after.run
    return Expr(after.type, lambda f: (before(f), run(f))[1], None, after.is_fresh)


@handles(EXPRESSIONS, "fold")
def _fold(scope: Scope, sign: str, *sides: Node) -> Expr:
    if sign in ("&&", "||") and len(sides) == 1:
        return _logic(scope, sign, [["pack", sides[0]]])
    operands: list[Expr] = []
    for side in sides:
        try:
            operands += [inner.expression(node) for inner, node in list(expanded(scope, [["pack", side]]))]
        except Unknown as unknown:
            if unknown.name != "a pack expansion":
                raise
            operands.append(scope.expression(side))
    if sign in ("&&", "||"):
        return _logic(scope, sign, [*map(given, operands)])
    result = operands[0] if operands else constant(VOID, None)
    for each in operands[1:]:
        result = _comma(scope, given(result), given(each)) if sign == "," else binary(scope, sign, result, each)
    return result
