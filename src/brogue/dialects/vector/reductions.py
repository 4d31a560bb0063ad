"""Ops that combine the elements of one vector."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    BOOL_ATTR,
    DENSE_I64_ARRAY_ATTR,
    I64_ATTR,
    PURE,
    Op,
    Operand,
    OptionalOperand,
    all_types_match,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.arith import FastMathAttr
from brogue.dialects.vector.attributes import KindAttr, can_combine
from brogue.dialects.vector.constraints import (
    RANKED_VECTOR,
    VECTOR,
    dimensions,
    keeps_element_type,
    mask_for,
    require,
    vector_or_scalar,
    vector_with,
)
from brogue.dialects.vector.masks import Maskable
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import VectorType
from brogue.support.hints import Any, Self


class Reduction(
    Op,
    Maskable,
    name="vector.reduction",
    traits=(
        PURE,
        keeps_element_type("source operand"),
        types_match_with("dest and acc have the same type", "dest", "acc", lambda type: type),
    ),
    syntax="$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($vector) `into` type($dest)",
):
    """Combines the elements of a 0-D or 1-D vector, and `acc`, into a scalar."""

    kind: str = prop(KindAttr)
    vector: Operand[VectorType] = operand(VECTOR)
    acc: OptionalOperand[Type] = operand(default=None)
    fastmath: frozenset[str] = prop(FastMathAttr, default=frozenset())
    dest: Value[Type] = result()

    @classmethod
    def build(cls, kind: str, vector: ValueLike, acc: ValueLike | None = None, **keywords: Any) -> Self:
        return cls(kind, vector, acc, result_types=[as_value(vector).type.element_type], **keywords)

    def expected_mask_type(self) -> VectorType:
        return mask_for(self.vector.type)

    def verify_signature(self) -> None:
        rank, type = self.vector.type.rank, self.dest.type
        require(self, rank < 2, f"unsupported reduction rank: {rank}")
        if not can_combine(self.kind, type):
            raise self.error(f"unsupported reduction type ''{type}'' for kind '{self.kind}'")


class MultiReduction(
    Op,
    Maskable,
    name="vector.multi_reduction",
    traits=(PURE, all_types_match("dest", "acc"), keeps_element_type("source operand")),
    syntax="$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
):
    """Combines elements along some dimensions, and `acc`, keeping the others. Along none, it gives `source`."""

    kind: str = prop(KindAttr)
    source: Operand[VectorType] = operand(RANKED_VECTOR)
    acc: Operand[Type] = operand()
    reduction_dims: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    dest: Value[Type] = result()

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        source = known["source"]
        kept = [each for at, each in enumerate(dimensions(source)) if at not in self.reduction_dims]
        return {"acc": vector_with(kept, source.element_type) if kept else source.element_type}

    def expected_mask_type(self) -> VectorType:
        return mask_for(self.source.type)

    def reduces_nothing(self) -> bool:
        """Along no dimension, the result is `source` itself, whatever `acc` and a mask hold."""
        return self.dest.type is self.source.type

    def verify_signature(self) -> None:
        source, dest = self.source.type, self.dest.type
        kept = [dimension for index, dimension in enumerate(dimensions(source)) if index not in self.reduction_dims]
        if dest is not vector_or_scalar(kept, source.element_type):
            raise self.error(f"destination type '{dest}' is incompatible with source type '{source}'")


class Scan(
    Op,
    name="vector.scan",
    traits=(PURE, all_types_match("source", "dest"), all_types_match("initial_value", "accumulated_value")),
    syntax="$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
):
    """The running totals along one dimension, and the last of them."""

    kind: str = prop(KindAttr)
    source: Operand[VectorType] = operand(RANKED_VECTOR)
    initial_value: Operand[VectorType] = operand(VECTOR)
    reduction_dim: int = prop(I64_ATTR)
    inclusive: bool = prop(BOOL_ATTR)
    dest: Value[VectorType] = result(RANKED_VECTOR)
    accumulated_value: Value[VectorType] = result(VECTOR)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        source = known["source"]
        kept = [each for at, each in enumerate(dimensions(source)) if at != self.reduction_dim]
        return {"initial_value": vector_with(kept, source.element_type)}

    def result_names(self) -> Sequence[str]:
        return "dest", "accumulated_value"

    def verify_signature(self) -> None:
        source, initial, along = self.source.type, self.initial_value.type, self.reduction_dim
        require(self, along < source.rank, f"reduction dimension {along} has to be less than {source.rank}")
        if initial.rank != source.rank - 1:
            raise self.error(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}")
        kept = tuple(size for index, size in enumerate(source.shape) if index != along)
        require(self, initial.shape == kept, "incompatible input/initial value shapes")
        if not can_combine(self.kind, source.element_type):
            raise self.error(f"unsupported reduction type '{source.element_type}' for kind '{self.kind}'")
