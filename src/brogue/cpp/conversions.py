"""The conversions that need no constructor, each with its rank. A lower rank is a better match."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any

from brogue.cpp.scopes import Class, Scope
from brogue.cpp.types import (
    BOOL,
    DOUBLE,
    DYNAMIC,
    FLOAT,
    INT,
    NULL,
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
    is_number,
    same,
)

EXACT, PROMOTION, STANDARD, USER = 0, 100, 200, 1000

Ranked = tuple[int, Expr]


def to_single(number: float) -> float:
    try:
        return float(struct.unpack("f", struct.pack("f", number))[0])
    except OverflowError:
        return number * float("inf")


def _folded(type: Type, function: Native, operand: Expr) -> Expr:
    return (
        apply(type, function, operand) if operand.constant is None else constant(type, function(operand.constant.value))
    )


def as_number(operand: Expr, target: Type) -> Expr:
    """From any number or enum to any other."""
    source = operand.type.base if isinstance(operand.type, Enum) else operand.type
    layout = target.base if isinstance(target, Enum) else target
    if target is BOOL:
        return _folded(target, bool, operand)
    if not isinstance(layout, Integer):
        return _folded(target, to_single if target is FLOAT else float, operand)
    if not isinstance(source, Integer):
        return _folded(target, lambda number: layout.wrap(int(number)), operand)
    if source is BOOL or (layout.low <= source.low and source.high <= layout.high):
        return _folded(target, int if source is BOOL else same, operand)
    low, high, wrap, run = layout.low, layout.high, layout.wrap, operand.run
    if operand.constant is not None:
        return _folded(target, wrap, operand)
    return Expr(target, lambda f: number if low <= (number := run(f)) <= high else wrap(number))


def promoted(type: Type) -> Type:
    type = type.base if isinstance(type, Enum) else type
    return INT if isinstance(type, Integer) and type.width < 32 else type


def is_present(value: object) -> bool:
    return value is not None


def distance_to(source: Type, target: Type) -> int | None:
    """How many steps lead from a class to a base of it."""
    if source is target:
        return 0
    return source.ancestors.get(target) if isinstance(source, Class) and isinstance(target, Class) else None


def standard(operand: Expr, target: Type) -> Ranked | None:
    source = operand.type
    if source is target:
        return EXACT, operand
    if is_number(target):
        if is_number(source) or (isinstance(source, Enum) and not source.is_scoped):
            is_promotion = promoted(source) is target or (source is FLOAT and target is DOUBLE)
            is_promotion |= isinstance(source, Enum) and target is INT
            return PROMOTION if is_promotion else STANDARD, as_number(operand, target)
        if target is BOOL and (isinstance(source, Pointer | Signature) or source is TEXT or source is NULL):
            return STANDARD + 50, apply(BOOL, is_present, operand)
        return None
    if source is NULL:
        return (STANDARD, constant(target, None)) if isinstance(target, Pointer | Signature) or target is TEXT else None
    if isinstance(source, Pointer) and isinstance(target, Pointer):
        distance = 40 if target.target is VOID else distance_to(source.target, target.target)
        return None if distance is None else (STANDARD + distance, Expr(target, operand.run))
    distance = distance_to(source, target)
    return None if distance is None else (STANDARD + distance, operand.retyped(target))


def late(scope: Scope, operands: list[Expr], build: Callable[[Scope, list[Expr]], Expr], type: Type = DYNAMIC) -> Expr:
    """An expression whose operands may come from Python. It is compiled for each set of types that they have."""
    world, inner = scope.world, scope.nested()
    slots = {at: (scope.unit.new_slot(), each.run) for at, each in enumerate(operands) if each.type is DYNAMIC}
    compiled: dict[tuple[Type, ...], Closure] = {}

    def compile(types: tuple[Type, ...], scope: Scope) -> Closure:
        typed = list(operands)
        for (at, (slot, _)), found in zip(slots.items(), types, strict=True):
            typed[at] = Expr(found, lambda f, slot=slot: f[slot], lambda f, slot=slot: (f, slot))  # type: ignore[misc]
        made = build(scope, typed)
        return (world.to_python(made) if type is DYNAMIC else made).run

    def run(f: Frame) -> Any:
        for slot, read in slots.values():
            f[slot] = read(f)
        types = tuple([world.type_of(f[slot]) for slot, _ in slots.values()])
        if types not in compiled:
            with world.lock:
                compiled[types] = inner.guarded(lambda scope: compile(types, scope))
        return compiled[types](f)

    return Expr(type, run, None, False)
