"""For brogue's readers, writers and lowerings: parts of an op that its public members would copy or convert.

They are functions, since each name on `Operation` is one that no field of an op can have.
"""

from __future__ import annotations

from collections.abc import Container

from brogue.ir.attributes import DictionaryAttr
from brogue.ir.core import Operation, Use, Value, nested_ops
from brogue.ir.term import Attribute


def operand_count(op: Operation) -> int:
    return len(op._uses)


def operand_at(op: Operation, index: int) -> Value:
    return op._uses[index].value


def stored_properties(op: Operation) -> tuple[Attribute | None, ...]:
    """In the order of the spec's properties, with None for each absent one."""
    return op._properties


def store_properties(op: Operation, properties: tuple[Attribute | None, ...]) -> None:
    op._properties = properties


def discardable_attributes(op: Operation) -> DictionaryAttr:
    return op._parts.attributes


def locate(op: Operation, where: object, offset: int) -> None:
    """Give `op` a Location, or a place in a Source."""
    op._where, op._offset = where, offset


def where_of(op: Operation) -> object:
    """What `locate` was given."""
    return op._where


def offset_of(op: Operation) -> int:
    """What `locate` was given."""
    return op._offset


def first_use(value: Value) -> Use | None:
    """With `next_use`, goes through the uses without listing them."""
    return value._first_use


def next_use(use: Use) -> Use | None:
    return use._next


def nested_ops_named(root: Operation, names: Container[str]) -> list[Operation]:
    """Those of `root` and the ops inside it that have one of these names, in post-order."""
    return [op for op in nested_ops(root, True) if op._spec.name in names]
