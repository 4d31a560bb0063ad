"""Finds what was worked out for an earlier op of the same kind, types, properties and attributes.

Real IR repeats a few thousand such signatures over and over. Terms are interned, so a signature is hashed and compared
by addresses, straight from the op, and a lookup allocates nothing.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from brogue.ir.core import Operation
from brogue.ir.term import Type

_FIRST_SIZE: Final = 64
_MOST_ENTRIES: Final = 1 << 15
_MASK: Final = (1 << 40) - 1


@final
class Signature:
    """`answer` is for the table's owner to fill in."""

    def __init__(self, op: Operation, hash: i64) -> None:
        self.answer: object = None
        self._hash = hash
        self._spec = op._spec
        self._properties: tuple[object, ...] = op._properties
        self._attributes = op._parts.attributes
        self._operand_types: tuple[object, ...] = tuple(use.value._type for use in op._uses)
        self._result_type: Type | None = None if op._result is None else op._result._type
        self._result_types: tuple[object, ...] = tuple(result._type for result in op._parts.results)
        self._region_count = len(op._parts.regions)
        self._successor_count = len(op._parts.successors)
        self._next: Signature | None = None

    def _fits(self, op: Operation) -> bool:
        parts, types, result = op._parts, self._operand_types, op._result
        if op._spec is not self._spec or parts.attributes is not self._attributes or len(op._uses) != len(types):
            return False
        if len(parts.regions) != self._region_count or len(parts.successors) != self._successor_count:
            return False
        for index, use in enumerate(op._uses):
            if use.value._type is not types[index]:
                return False
        if result is not None:
            if result._type is not self._result_type:
                return False
        elif self._result_type is not None or not self._has_results_of(op):
            return False
        return op._properties is self._properties or op._properties == self._properties

    def _has_results_of(self, op: Operation) -> bool:
        results = op._parts.results
        return len(results) == len(self._result_types) and (not results or op.result_types == self._result_types)


def _mix(hash: i64, part: object) -> i64:
    return (hash * 8191 + (i64(id(part)) >> 4)) & _MASK


def _hash(op: Operation) -> i64:
    hash = _mix(_mix(0, op._spec), op._parts.attributes)
    for use in op._uses:
        hash = _mix(hash, use.value._type)
    if op._result is not None:
        hash = _mix(hash, op._result._type)
    for result in op._parts.results:
        hash = _mix(hash, result._type)
    properties: tuple[object, ...] = op._properties
    for attribute in properties:
        hash = _mix(hash, attribute)
    return hash ^ hash >> 17


@final
class SignatureTable:
    """A hash table with chains. It starts anew when it is full. Threads that race in it only lose entries."""

    def __init__(self) -> None:
        self._chains: list[Signature | None] = [None] * _FIRST_SIZE
        self.count: i64 = 0

    def clear(self) -> None:
        self._chains = [None] * _FIRST_SIZE
        self.count = 0

    def find(self, op: Operation) -> Signature:
        """The entry for the signature of `op`, which is made if there is none."""
        hash = _hash(op)
        chains = self._chains
        entry = chains[hash & (len(chains) - 1)]
        while entry is not None:
            if entry._hash == hash and entry._fits(op):
                return entry
            entry = entry._next
        if self.count >= _MOST_ENTRIES:
            self.clear()
        elif self.count >= len(chains):
            self._grow()
        self.count += 1
        return _link(self._chains, Signature(op, hash))

    def _grow(self) -> None:
        chains: list[Signature | None] = [None] * (4 * len(self._chains))
        old, self._chains = self._chains, chains  # first, or two threads could link the same entries into a ring
        for entry in old:
            while entry is not None:
                following = entry._next
                _link(chains, entry)
                entry = following


def _link(chains: list[Signature | None], entry: Signature) -> Signature:
    at = entry._hash & (len(chains) - 1)
    entry._next, chains[at] = chains[at], entry
    return entry
