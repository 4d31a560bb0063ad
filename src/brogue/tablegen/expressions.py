"""Expressions that decide for themselves which of their parts to resolve, or that are too common to be generic.

Each has a function that folds it if it can, and otherwise builds the node that waits.
"""

from __future__ import annotations

from brogue.support.diagnostics import Error
from brogue.tablegen.conversions import convert
from brogue.tablegen.core import ITEM, UNFOLDED, Binding, Record, Resolver, State, Value, Variable, check_size
from brogue.tablegen.types import STRING, Type
from brogue.tablegen.values import DagValue, List, String, element_type, number_of, show_all


class Concatenation(Value):
    def __init__(self, left: Value, right: Value) -> None:
        super().__init__(STRING)
        self.left = left
        self.right = right
        self.needs = UNFOLDED
        self.contain(left)
        self.contain(right)

    def substitute(self, resolver: Resolver) -> Value:
        left = resolver.resolve(self.left)
        right = resolver.resolve(self.right)
        return self if left is self.left and right is self.right else concatenate(left, right, resolver.state)

    def show(self) -> str:
        return f"!strconcat({self.left.show()}, {self.right.show()})"


def concatenate(left: Value, right: Value, state: State) -> Value:
    if isinstance(left, String) and isinstance(right, String):
        size = left.size + right.size
        check_size(size)
        state.spend(size >> 8)
        return String(left.text + right.text, left.is_code or right.is_code)
    return Concatenation(left, right)


class FieldAccess(Value):
    def __init__(self, operand: Value, name: str, type: Type) -> None:
        super().__init__(type)
        self.operand = operand
        self.name = name
        self.needs = UNFOLDED
        self.contain(operand)

    def substitute(self, resolver: Resolver) -> Value:
        operand = resolver.resolve(self.operand)
        if operand is self.operand:
            return self
        if operand is resolver.record:
            raise Error(f"Attempting to access field '{self.name}' of '{operand.show()}' is a forbidden self-reference")
        return access_field(operand, self.name, self.type)

    def show(self) -> str:
        return f"{self.operand.show()}.{self.name}"


def access_field(operand: Value, name: str, type: Type) -> Value:
    if isinstance(operand, Record):
        field = operand.fields.get(name)
        if field is not None and not field.value.needs:
            return field.value
    return FieldAccess(operand, name, type)


class If(Value):
    def __init__(self, condition: Value, then: Value, otherwise: Value, type: Type) -> None:
        super().__init__(type)
        self.condition = condition
        self.then = then
        self.otherwise = otherwise
        self.needs = UNFOLDED
        self.contain(condition)
        self.contain(then)
        self.contain(otherwise)

    def substitute(self, resolver: Resolver) -> Value:
        condition = resolver.resolve(self.condition)
        truth = number_of(condition)
        if truth is not None:  # the other branch stays untouched, which is what ends a recursion
            return resolver.resolve(self.then if truth else self.otherwise)
        return If(condition, resolver.resolve(self.then), resolver.resolve(self.otherwise), self.type)

    def show(self) -> str:
        return f"!if({show_all([self.condition, self.then, self.otherwise])})"


def choose(condition: Value, then: Value, otherwise: Value, type: Type) -> Value:
    truth = number_of(condition)
    if truth is None:
        return If(condition, then, otherwise, type)
    return then if truth else otherwise


class Cond(Value):
    """`parts` alternates conditions and values."""

    def __init__(self, parts: list[Value], type: Type) -> None:
        super().__init__(type)
        self.parts = parts
        self.needs = UNFOLDED
        for part in parts:
            self.contain(part)

    def substitute(self, resolver: Resolver) -> Value:
        parts = resolver.resolve_all(self.parts)
        return self if parts is self.parts else first_true(parts, self.type)

    def show(self) -> str:
        parts = self.parts
        cases = [f"{parts[index].show()}: {parts[index + 1].show()}" for index in range(0, len(parts), 2)]
        return f"!cond({', '.join(cases)})"


def first_true(parts: list[Value], type: Type) -> Value:
    for index in range(0, len(parts), 2):
        truth = number_of(parts[index])
        if truth is None:
            return Cond(parts, type)
        if truth:
            return convert(parts[index + 1], type) or parts[index + 1]
    raise Error(f"!cond does not have any true condition in:{Cond(parts, type).show()}")


class Iterator:
    """What `!foreach`, `!filter` or `!foldl` binds: it owns the variables that its body mentions."""

    def __init__(self, operator: str) -> None:
        self.operator = operator
        self.variables: list[Value] = []

    def declare(self, name: str, type: Type) -> Variable:
        variable = Variable(name, type, ITEM, self, len(self.variables))
        self.variables.append(variable)
        return variable

    def apply(self, body: Value, values: list[Value], state: State) -> Value:
        state.spend(2)
        return Binding(state, ITEM, self, values).resolve(body)


class Iteration(Value):
    """`start` matters to `!foldl` alone."""

    def __init__(self, iterator: Iterator, start: Value, sequence: Value, body: Value, type: Type) -> None:
        super().__init__(type)
        self.iterator = iterator
        self.start = start
        self.sequence = sequence
        self.body = body
        self.needs = UNFOLDED
        self.contain(start)
        self.contain(sequence)
        self.contain(body)

    def substitute(self, resolver: Resolver) -> Value:
        start = resolver.resolve(self.start)
        sequence = resolver.resolve(self.sequence)
        shadowed = isinstance(resolver, Binding) and resolver.owner is self.iterator
        body = self.body if shadowed else resolver.resolve(self.body)
        if start is self.start and sequence is self.sequence and body is self.body:
            return self
        return iterate(self.iterator, start, sequence, body, self.type, resolver.state)

    def show(self) -> str:
        iterator = self.iterator
        if iterator.operator == "!foldl":
            return f"!foldl({show_all([self.start, self.sequence, *iterator.variables, self.body])})"
        return f"{iterator.operator}({show_all([*iterator.variables, self.sequence, self.body])})"


def iterate(iterator: Iterator, start: Value, sequence: Value, body: Value, type: Type, state: State) -> Value:
    if isinstance(sequence, DagValue):
        return _map_dag(iterator, sequence, body, state)
    if not isinstance(sequence, List):
        return Iteration(iterator, start, sequence, body, type)
    if iterator.operator == "!foreach":
        return List([iterator.apply(body, [item], state) for item in sequence.items], element_type(type))
    if iterator.operator == "!foldl":
        for item in sequence.items:
            start = iterator.apply(body, [start, item], state)
        return start
    kept: list[Value] = []
    for item in sequence.items:
        truth = number_of(iterator.apply(body, [item], state))
        if truth is None:
            return Iteration(iterator, start, sequence, body, type)
        if truth:
            kept.append(item)
    return List(kept, element_type(type))


def _map_dag(iterator: Iterator, dag: DagValue, body: Value, state: State) -> Value:
    state.enter()
    operator = iterator.apply(body, [dag.operator], state)
    arguments = [
        _map_dag(iterator, item, body, state) if isinstance(item, DagValue) else iterator.apply(body, [item], state)
        for item in dag.arguments
    ]
    state.depth -= 1
    return DagValue(operator, dag.name, arguments, dag.names)
