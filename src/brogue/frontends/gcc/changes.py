"""Tells which parts of a function are still as GCC sent them."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.plugin import SSA, Expression, Phi
from brogue.frontends.gcc.reading import Original
from brogue.ir.access import operand_count, stored_properties
from brogue.ir.core import Block, Operation, Value, result_at
from brogue.support.hints import Any


class Before:
    """An op as it was."""

    def __init__(
        self, block: Block, op: Operation, properties: tuple[Any, ...], operands: list[Any], successors: Sequence[Block]
    ) -> None:
        self.block = block
        self.op = op
        self.properties = properties
        self.operands = operands
        self.successors: list[Block] = list(successors)

    def get(self, name: str) -> Any:
        """The attribute that a property held."""
        index = self.op.spec.property_index.get(name)
        return None if index is None else self.properties[index]


class Changes:
    def __init__(self, original: Original) -> None:
        self.original = original
        self.before: dict[Operation, Before] = {}
        self._ids = {value: id for id, value in enumerate(original.values, original.first) if value is not None}
        self._by_id: dict[int, Before] = {}
        self._phi_arguments: dict[Value, Value] = {}
        for entry in original.records():
            before = self.before[entry[1]] = Before(*entry)
            if before.get("id") is not None:
                self._by_id[before.get("id").value] = before
            if isinstance(before.op, Phi):
                self._phi_arguments[result_at(before.op, 0)] = before.operands[0]

    def origin(self, op: Any) -> Before | None:
        """How an op was, or the one that it is a clone of."""
        found = self.before.get(op) or self._by_id.get(op.id)
        if found is None or found.op is op:
            return found
        # Ids repeat in other functions, from which a plugin may have kept an op.
        return found if found.op.spec is op.spec and found.op.location is op.location else None

    def id_of(self, value: Value) -> int | None:
        """GCC's handle on a value, unless it is new or has another type now."""
        id = self._ids.get(value)
        return id if id is not None and self.original.types[id - self.original.first] is value.type else None

    def has_type_of(self, value: Value, before: Before) -> bool:
        return self.original.types[self._ids[result_at(before.op, 0)] - self.original.first] is value.type

    def resolved(self, value: Value) -> Value:
        """A phi only names its operand."""
        seen = set()
        while isinstance(value.op, Phi) and value not in seen:
            seen.add(value)
            value = value.op.argument
        return value

    def is_intact(self, op: Operation) -> bool:
        """Whether an op has its properties, its results' types and its operands, and so have those expressions."""
        before = self.before.get(op)
        if before is None or before.properties != stored_properties(op) or len(before.operands) != operand_count(op):
            return False
        if any(self.id_of(result) is None for result in op.results):
            return False
        return all(self.is_same(old, new) for old, new in zip(before.operands, op.operands, strict=True))

    def is_same(self, old: Value, new: Value) -> bool:
        new = self.resolved(new)
        if new is not self._phi_arguments.get(old, old) or self.id_of(new) is None:
            return False
        return not isinstance(new.op, Expression) or isinstance(new.op, SSA) or self.is_intact(new.op)
