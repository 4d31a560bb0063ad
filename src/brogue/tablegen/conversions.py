"""Turning a value of one type into a value of another, now or once it is known."""

from __future__ import annotations

from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.tablegen.core import UNFOLDED, Record, Resolver, Value
from brogue.tablegen.types import BIT, INT, STRING, BitsType, ListType, RecordType, Type
from brogue.tablegen.values import UNSET, Bits, Int, List, String, boolean, number_of


class Cast(Value):
    def __init__(self, operand: Value, type: Type) -> None:
        super().__init__(type)
        self.operand = operand
        self.needs = UNFOLDED
        self.contain(operand)

    def substitute(self, resolver: Resolver) -> Value:
        operand = resolver.resolve(self.operand)
        if operand is self.operand and not resolver.final:
            return self
        return cast(operand, self.type, resolver)

    def show(self) -> str:
        return f"!cast<{self.type.name}>({self.operand.show()})"


class BitOf(Value):
    def __init__(self, operand: Value, index: int) -> None:
        super().__init__(BIT)
        self.operand = operand
        self.index = index
        self.needs = UNFOLDED
        self.contain(operand)

    def substitute(self, resolver: Resolver) -> Value:
        operand = resolver.resolve(self.operand)
        return self if operand is self.operand else bit_of(operand, self.index)

    def show(self) -> str:
        return self.operand.show() + "{" + str(self.index) + "}"


def bit_of(value: Value, index: int) -> Value:
    if isinstance(value, Bits):
        return value.bits[index] if index < len(value.bits) else UNSET
    if value is UNSET or value.type is BIT:
        return value
    if isinstance(value, Int):
        return boolean((value.number >> index) & 1 == 1)
    return BitOf(value, index)


def cast(value: Value, type: Type, resolver: Resolver) -> Value:
    """`!cast`, which also spells numbers and records, and finds records by name."""
    if type is STRING:
        if isinstance(value, Record):
            return String(value.name)
        number = number_of(value)
        if number is not None:
            return String(str(number))
    elif isinstance(value, String) and isinstance(type, RecordType):
        record = find_record(value.text, resolver)
        if record is not None:
            if not record.type.is_a(type):
                shown = Cast(value, type).show()
                raise Error(f"Expected type '{type.name}', got '{record.type.name}' in: {shown}")
            return record
        if resolver.final:
            near = suggestion(value.text, resolver.state.records)
            raise Error(f"Undefined reference to record: '{value.text}'{near}")
    converted = convert(value, type)
    return Cast(value, type) if converted is None else converted


def find_record(name: str, resolver: Resolver) -> Record | None:
    own = resolver.record
    if own is not None and own.name == name:
        return own
    return resolver.state.records.get(name)


def convert(value: Value, type: Type) -> Value | None:
    """`value` as a `type`, if that can be done without waiting."""
    if value.type is type or value is UNSET:
        return value
    if isinstance(value, Int):
        return _convert_number(value.number, type) if value.type.converts_to(type) else None
    if isinstance(value, Bits):
        if type is BIT:
            return value.bits[0] if len(value.bits) == 1 else None
        number = number_of(value)
        return Int(number) if type is INT and number is not None else None
    if value.type.is_a(type):
        return value
    if isinstance(value, List):
        return _convert_list(value, type.element) if isinstance(type, ListType) else None
    if value.type is BIT and isinstance(type, BitsType) and type.width == 1:
        return Bits([value])
    return None


def _convert_number(number: int, type: Type) -> Value | None:
    if type is INT:
        return Int(number)
    if not isinstance(type, BitsType):
        return boolean(number == 1) if 0 <= number <= 1 else None
    if number >> type.width != 0 and (type.width == 0 or number >> (type.width - 1) != -1):
        return None
    return Bits([boolean(index < 64 and (number >> index) & 1 == 1) for index in range(type.width)])


def _convert_list(value: List, element: Type) -> Value | None:
    items: list[Value] = []
    changed = False
    for item in value.items:
        converted = convert(item, element)
        if converted is None:
            return None
        changed = changed or converted is not item
        items.append(converted)
    return List(items, element) if changed else value


def coerce(value: Value, type: Type) -> Value | None:
    """`value` as a `type`, if need be by a cast that waits; None if it can never be one."""
    converted = convert(value, type)
    if converted is None and not isinstance(value, Int) and value.type.converts_to(type):
        return Cast(value, type)
    return converted


def stored(value: Value, type: Type) -> Value | None:
    """`value` as a field of `type` holds it: `bits` are always kept one by one."""
    if isinstance(type, BitsType):
        coerced = coerce(value, type)
        if coerced is None or isinstance(coerced, Bits):
            return coerced
        return Bits([bit_of(coerced, index) for index in range(type.width)])
    return value if value.type is type else coerce(value, type)
