"""The node for a bang operator that resolves all its operands, then folds if it can."""

from __future__ import annotations

from collections.abc import Callable

from brogue.tablegen.core import UNFOLDED, Resolver, Value
from brogue.tablegen.types import UNTYPED, Type
from brogue.tablegen.values import number_of, show_all


class Call:
    """One use of an operator, as its folder sees it. `given` is the type between `<` and `>`."""

    def __init__(self, name: str, fold: Callable[[Call, list[Value], Resolver], Value | None], type: Type) -> None:
        self.name = name
        self.fold = fold
        self.type = type
        self.given: Type = UNTYPED
        self.decided_by: int | None = None  # a first operand that makes the second needless

    def apply(self, operands: list[Value], resolver: Resolver) -> Value:
        folded = self.fold(self, operands, resolver)
        return Operation(self, operands) if folded is None else folded


class Operation(Value):
    def __init__(self, call: Call, operands: list[Value]) -> None:
        super().__init__(call.type)
        self.call = call
        self.operands = operands
        self.needs = UNFOLDED
        for operand in operands:
            self.contain(operand)

    def substitute(self, resolver: Resolver) -> Value:
        call = self.call
        if call.decided_by is not None:
            first = resolver.resolve(self.operands[0])
            if number_of(first) == call.decided_by:
                return call.apply([first, first], resolver)
        operands = resolver.resolve_all(self.operands)
        if operands is self.operands and not resolver.final:
            return self
        return call.apply(operands, resolver)

    def show(self) -> str:
        call = self.call
        if call.name == "[]":
            return f"{self.operands[0].show()}[{self.operands[1].show()}]"
        if call.name == "...":
            return f"{self.operands[0].show()}...{self.operands[1].show()}"
        given = "" if call.given is UNTYPED or call.name == "!getdagop" else f"<{call.given.name}>"
        return f"{call.name}{given}({show_all(self.operands)})"
