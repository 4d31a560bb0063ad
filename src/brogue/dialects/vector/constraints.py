"""What the dialect's ops share: constraints, traits and small facts about vector types."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ANY_INTEGER,
    I64_ATTR,
    Trait,
    nonzero_rank_vector_of,
    predicate_trait,
    vector_of,
)
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import I1, INDEX, ComplexType, FloatType, IntegerType, VectorType, element_type_or_self

POISON_INDEX = -1
"""A position that selects no element: what is read from it, or built with it, is poison."""

VECTOR = vector_of()
RANKED_VECTOR = nonzero_rank_vector_of()
MASK = vector_of(I1)
RANKED_MASK = nonzero_rank_vector_of(I1)
INDEX_VECTOR = nonzero_rank_vector_of(ANY_INTEGER, INDEX)
ALIGNMENT = I64_ATTR.where(
    lambda attribute: attribute.value > 0 and attribute.value.bit_count() == 1,
    "whose value is positive and whose value is a power of two > 0",
)

Dimension = tuple[int, bool]
"""A size, and whether it is scalable."""


def require(op: Operation, holds: object, message: str) -> None:
    if not holds:
        raise op.error(message)


def keeps_element_type(subject: str, index: int = 0) -> Trait:
    """The result has the element type of operand `index`, which the message calls `subject`."""
    return predicate_trait(
        f"{subject} and result have same element type",
        lambda op: element_type_or_self(op.result_types[0]) is element_type_or_self(op.operand_types[index]),
    )


def dimensions(type: Type) -> list[Dimension]:
    """Those of a vector; a scalar has none."""
    return list(zip(type.shape, type.scalable, strict=True)) if isinstance(type, VectorType) else []


def vector_with(shape: list[Dimension], element_type: Type) -> VectorType:
    return VectorType([size for size, _ in shape], element_type, [scalable for _, scalable in shape])


def vector_of_shape(shape: Sequence[int] | VectorType, element_type: Type) -> VectorType:
    """`build` methods take a shape, or a whole type, which a scalable vector needs."""
    return shape if isinstance(shape, VectorType) else VectorType(shape, element_type)


def vector_or_scalar(shape: list[Dimension], element_type: Type) -> Type:
    return vector_with(shape, element_type) if shape else element_type


def mask_for(type: VectorType) -> VectorType:
    return type.clone(None, I1)


def depends_on_layout(*types: Type) -> bool:
    """If so, a check of sizes cannot be shared among the ops of one signature."""
    return not all(isinstance(getattr(type, "element_type", None), IntegerType | FloatType) for type in types)


def bit_size(type: Type, op: Operation) -> int:
    """In the data layout that holds at `op`."""
    if isinstance(type, IntegerType | FloatType):
        return type.width
    from brogue.dialects import dlti  # most vectors hold plain numbers
    from brogue.dialects.dlti.layouts import numbers_in

    if type is INDEX:
        return dlti.index_width(op)
    if isinstance(type, dlti.HasLayout):
        return (numbers_in(dlti.layout_at(op).get(type)) or [64])[0]
    if isinstance(type, ComplexType):
        part = bit_size(type.element_type, op)
        return part + max(8, 1 << (part - 1).bit_length())
    return 64


def row_bits(type: VectorType, op: Operation) -> int:
    """The size of the innermost dimension, or of the only element."""
    return bit_size(type.element_type, op) * (type.shape[-1] if type.shape else 1)
