"""Constraints that several ops of the dialect share."""

from brogue.declare import I64_ATTR

ALIGNMENT = I64_ATTR.replace(
    summary=f"{I64_ATTR.summary} whose value is positive and whose value is a power of two > 0",
    test=lambda attribute: I64_ATTR.accepts(attribute) and attribute.value > 0 and attribute.value.bit_count() == 1,
)
