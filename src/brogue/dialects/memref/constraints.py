"""Constraints and checks that several ops of the dialect share."""

from __future__ import annotations

from brogue.declare import I64_ATTR, any_memref_of, strided_memref_of
from brogue.ir.core import Operation
from brogue.ir.types import BaseMemRefType

ANY_MEMREF = any_memref_of()
STRIDED_MEMREF = strided_memref_of()
ALIGNMENT = I64_ATTR.where(
    lambda attribute: attribute.value > 0 and attribute.value.bit_count() == 1,
    "whose value is positive and whose value is a power of two > 0",
)


def verify_same_space(op: Operation, source: BaseMemRefType, view: BaseMemRefType, nouns: tuple[str, str]) -> None:
    """`nouns` are what the message calls the two types."""
    if source.memory_space is not view.memory_space:
        message = f"different memory spaces specified for {nouns[0]} type '{source}' and {nouns[1]} type '{view}'"
        raise op.error(message, named=False)


def verify_same_element(op: Operation, source: BaseMemRefType, view: BaseMemRefType, nouns: tuple[str, str]) -> None:
    if source.element_type is not view.element_type:
        message = f"different element types specified for {nouns[0]} type '{source}' and {nouns[1]} type '{view}'"
        raise op.error(message, named=False)
