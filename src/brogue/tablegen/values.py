"""Literal values: `?`, integers, strings, bits, lists and dags."""

from __future__ import annotations

from typing import Final

from brogue.tablegen.core import Dag, Resolver, Value
from brogue.tablegen.types import BIT, DAG, INT, STRING, UNTYPED, ListType, Type, bits_type


class Unset(Value):
    def key(self) -> object:
        return None

    def show(self) -> str:
        return "?"

    def plain(self) -> object:
        return None


class Int(Value):
    """An `int` or a `bit`."""

    def __init__(self, number: int, type: Type = INT) -> None:
        super().__init__(type)
        self.number = number

    def key(self) -> object:
        return self.number if self.type is INT else (BIT, self.number)

    def show(self) -> str:
        return str(self.number)

    def plain(self) -> object:
        if self.type is BIT:
            return self.number != 0
        return self.number


class String(Value):
    def __init__(self, text: str, is_code: bool = False) -> None:
        super().__init__(STRING)
        self.text = text
        self.is_code = is_code
        self.size += len(text)

    def key(self) -> object:
        return (STRING, self.text) if self.is_code else self.text

    def show(self) -> str:
        return "[{" + self.text + "}]" if self.is_code else '"' + self.text + '"'

    def plain(self) -> object:
        return self.text


class Bits(Value):
    """`bits` starts with the least significant."""

    def __init__(self, bits: list[Value]) -> None:
        super().__init__(bits_type(len(bits)))
        self.bits = bits
        for bit in bits:
            self.contain(bit)

    def substitute(self, resolver: Resolver) -> Value:
        bits: list[Value] = []
        for bit in self.bits:
            resolved = resolver.resolve(bit)
            if isinstance(resolved, Bits) and resolved.bits:
                resolved = resolved.bits[0]
            elif isinstance(resolved, Int) and resolved.type is INT:
                resolved = boolean(resolved.number & 1 == 1)
            # An encoding keeps its references to the bits of operands, which have no value.
            bits.append(bit if resolved is UNSET and resolver.final else resolved)
        return Bits(bits)

    def show(self) -> str:
        return "{ " + ", ".join([bit.show() for bit in self.bits[::-1]]) + " }"

    def plain(self) -> object:
        return number_of(self)


class List(Value):
    def __init__(self, items: list[Value], element: Type) -> None:
        super().__init__(element.list_of())
        self.items = items
        self.element = element
        for item in items:
            self.contain(item)

    def substitute(self, resolver: Resolver) -> Value:
        items = resolver.resolve_all(self.items)
        if items is self.items:
            return self
        resolver.state.spend(len(items) >> 2)
        return List(items, self.element)

    def key(self) -> object:
        return (self.type, keys_of(self.items))

    def show(self) -> str:
        return "[" + show_all(self.items) + "]"

    def plain(self) -> object:
        return [item.plain() for item in self.items]


class DagValue(Value):
    def __init__(self, operator: Value, name: str | None, arguments: list[Value], names: list[str | None]) -> None:
        super().__init__(DAG)
        self.operator = operator
        self.name = name
        self.arguments = arguments
        self.names = names
        self.contain(operator)
        for argument in arguments:
            self.contain(argument)

    def substitute(self, resolver: Resolver) -> Value:
        arguments = resolver.resolve_all(self.arguments)
        operator = resolver.resolve(self.operator)
        if arguments is self.arguments and operator is self.operator:
            return self
        return DagValue(operator, self.name, arguments, self.names)

    def key(self) -> object:
        return (self.operator.key(), self.name, keys_of(self.arguments), tuple(self.names))

    def show(self) -> str:
        head = _show_named(self.operator, self.name)
        rest = [_show_named(self.arguments[index], self.names[index]) for index in range(len(self.names))]
        return f"({head} {', '.join(rest)})" if rest else f"({head})"

    def plain(self) -> object:
        arguments = [(self.arguments[index].plain(), self.names[index]) for index in range(len(self.names))]
        return Dag(self.operator.plain(), self.name, arguments)


UNSET: Final = Unset(UNTYPED)
FALSE: Final = Int(0, BIT)
TRUE: Final = Int(1, BIT)


def boolean(truth: bool) -> Int:
    return TRUE if truth else FALSE


def wrap(number: int) -> int:
    """`number` as a signed 64-bit integer."""
    if -0x4000_0000 <= number <= 0x4000_0000:
        return number
    return ((number + (1 << 63)) & ((1 << 64) - 1)) - (1 << 63)


def number_of(value: Value) -> int | None:
    """What a known `int`, `bit` or `bits` counts as."""
    if isinstance(value, Int):
        return value.number
    if not isinstance(value, Bits) or len(value.bits) > 64:
        return None
    number = 0
    for bit in value.bits[::-1]:
        if not isinstance(bit, Int):
            return None
        number = number * 2 + bit.number
    return wrap(number)


def element_type(type: Type) -> Type:
    return type.element if isinstance(type, ListType) else UNTYPED


def keys_of(values: list[Value]) -> object:
    return tuple([value.key() for value in values])


def show_all(values: list[Value]) -> str:
    return ", ".join([value.show() for value in values])


def _show_named(value: Value, name: str | None) -> str:
    return value.show() if name is None else f"{value.show()}:${name}"
