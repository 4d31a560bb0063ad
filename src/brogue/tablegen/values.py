"""Literal values, variables, and the resolver that replaces one with the other.

Values are immutable and shared. Each knows what it still waits for (`needs`), so a resolver
passes over everything that it cannot change without looking inside.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep, nesting_message
from brogue.tablegen.types import BIT, DAG, INT, STRING, UNTYPED, ListType, Type, bits_type

if TYPE_CHECKING:
    from brogue.tablegen.records import Record
    from brogue.tablegen.state import State

# What a value can wait for.
ARGUMENT: Final = 1  # of a class
FIELD: Final = 2
ITEM: Final = 4  # bound by !foreach, !filter or !foldl
EXPANSION: Final = 8  # an argument of a multiclass, or the variable of a foreach statement
VARIABLES: Final = ARGUMENT | FIELD | ITEM | EXPANSION
UNFOLDED: Final = 16

MAX_SIZE: Final = 1 << 24
"""The most characters and elements in one value, counting a shared part each time that it occurs."""

_ELEMENT_SIZE: Final = 8


def check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise Error(f"a value is larger than the limit of {MAX_SIZE} bytes, at {_ELEMENT_SIZE} for each element")


def check_length(elements: int) -> None:
    check_size(elements * _ELEMENT_SIZE)


class Value:
    def __init__(self, type: Type) -> None:
        self.type = type
        self.needs = 0
        self.size = _ELEMENT_SIZE
        self.height = 0
        # The latest resolution, which keeps a shared part from being resolved once per use.
        self.resolved_by = 0
        self.resolved_to: Value | None = None

    def contain(self, part: Value) -> None:
        """Account for `part` while constructing this value."""
        self.needs |= part.needs
        self.size += part.size
        if part.height >= self.height:
            self.height = part.height + 1
            if is_too_deep(self.height):
                raise Error(nesting_message())
        if self.size > MAX_SIZE:
            check_size(self.size)

    def substitute(self, resolver: Resolver) -> Value:
        return self

    def key(self) -> object:
        """Equal for values that are spelled alike."""
        return (self.type, self.show())

    def show(self) -> str:
        """The value in TableGen's syntax."""
        raise NotImplementedError


# Counted over all evaluations, since they share some values, and a value remembers its last resolver.
_resolvers_made: Final = [0]


class Resolver:
    """Gives values to the variables of some kinds, and folds what that makes foldable."""

    def __init__(self, state: State, provides: int) -> None:
        self.state = state
        self.provides = provides
        self.final = False
        self.record: Record | None = None  # the one being finished
        _resolvers_made[0] += 1
        self.serial: int = _resolvers_made[0]

    def lookup(self, variable: Variable) -> Value:
        return variable

    def resolve(self, value: Value) -> Value:
        if not value.needs & self.provides:
            return value
        if value.resolved_by == self.serial:
            return value.resolved_to or value
        state = self.state
        state.enter()
        result = value.substitute(self)
        state.depth -= 1
        value.resolved_by = self.serial
        value.resolved_to = None if result is value else result
        return result

    def resolve_all(self, values: list[Value]) -> list[Value]:
        """`values` itself if none of them changes."""
        result = values
        for index in range(len(values)):
            value = values[index]
            resolved = self.resolve(value)
            if resolved is not value:
                if result is values:
                    result = values.copy()
                result[index] = resolved
        return result


class Variable(Value):
    """A field, found by name; or a parameter, found by its `owner` and its `index` there."""

    def __init__(self, name: str, type: Type, kind: int, owner: object = None, index: int = 0) -> None:
        super().__init__(type)
        self.name = name
        self.needs = kind
        self.owner = owner
        self.index = index

    def substitute(self, resolver: Resolver) -> Value:
        return resolver.lookup(self)

    def show(self) -> str:
        return self.name


class Binding(Resolver):
    """Gives `values` to the variables of `owner`."""

    def __init__(self, state: State, provides: int, owner: object, values: list[Value]) -> None:
        super().__init__(state, provides)
        self.owner = owner
        self.values = values
        self.defaults: list[bool] | None = None

    def lookup(self, variable: Variable) -> Value:
        if variable.owner is not self.owner:
            return variable
        index = variable.index
        defaults = self.defaults
        if defaults is not None and defaults[index]:  # it may mention the other parameters
            defaults[index] = False
            self.values[index] = self.resolve(self.values[index])
        return self.values[index]


class Unset(Value):
    def key(self) -> object:
        return None

    def show(self) -> str:
        return "?"


class Int(Value):
    """An `int` or a `bit`."""

    def __init__(self, number: int, type: Type = INT) -> None:
        super().__init__(type)
        self.number = number

    def key(self) -> object:
        return self.number if self.type is INT else (BIT, self.number)

    def show(self) -> str:
        return str(self.number)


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
