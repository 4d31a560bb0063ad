"""Ops that repeat, reorder or reinterpret the elements of vectors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    PURE,
    Op,
    Operand,
    all_ranks_match,
    all_types_match,
    fixed_vector_of,
    operand,
    predicate_trait,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.vector.constraints import (
    POISON_INDEX,
    RANKED_VECTOR,
    VECTOR,
    Dimension,
    dimensions,
    keeps_element_type,
    require,
    row_bits,
    vector_of_shape,
    vector_with,
)
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import VectorType, element_type_or_self
from brogue.support.hints import Any, Self

_CONVERSION = "$source attr-dict `:` type($source) `to` type($result)"


def _spelled(dimension: Dimension) -> str:
    size, scalable = dimension
    return f"[{size}]" if scalable else str(size)


def broadcast_obstacle(source: Type, target: VectorType) -> str | None:
    """Why `source` cannot be broadcast to `target`; None if it can."""
    if not isinstance(source, VectorType):
        return None if source is target.element_type else "source type is not a vector"
    if source.rank > target.rank:
        return "source rank higher than destination rank"
    for given, wanted in zip(dimensions(source), dimensions(target)[target.rank - source.rank :], strict=True):
        if given not in (wanted, (1, False)):
            return f"dimension mismatch ({_spelled(given)} vs. {_spelled(wanted)})"
    return None


class Broadcast(
    Op,
    name="vector.broadcast",
    traits=(PURE, keeps_element_type("source operand")),
    syntax="$source attr-dict `:` type($source) `to` type($vector)",
):
    """Repeats a scalar or a vector along new leading dimensions and along those of size one."""

    source: Operand[Type] = operand()
    vector: Value[VectorType] = result(VECTOR)

    @classmethod
    def build(cls, source: ValueLike, shape: Sequence[int] | VectorType, **keywords: Any) -> Self:
        value = as_value(source, shape.element_type if isinstance(shape, VectorType) else None)
        return cls(value, result_types=[vector_of_shape(shape, element_type_or_self(value.type))], **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"source": known["vector"].element_type}

    def verify_signature(self) -> None:
        obstacle = broadcast_obstacle(self.source.type, self.vector.type)
        if obstacle is not None:
            raise self.error(obstacle)


class ShapeCast(Op, name="vector.shape_cast", traits=(PURE,), syntax=_CONVERSION):
    """The same elements, in the same order, in another shape."""

    source: Operand[VectorType] = operand(VECTOR)
    result: Value[VectorType] = result(VECTOR)

    @classmethod
    def build(cls, source: ValueLike, shape: Sequence[int] | VectorType, **keywords: Any) -> Self:
        return cls(source, result_types=[vector_of_shape(shape, as_value(source).type.element_type)], **keywords)

    def verify_signature(self) -> None:
        source, target = self.source.type, self.result.type
        require(self, source.element_type is target.element_type, "has different source and result element types")
        for what, before, after in (
            ("elements", source.num_elements, target.num_elements),
            ("scalable dims", sum(source.scalable), sum(target.scalable)),
        ):
            require(self, before == after, f"has different number of {what} at source ({before}) and result ({after})")


class BitCast(Op, name="vector.bitcast", traits=(PURE, all_ranks_match("source", "result")), syntax=_CONVERSION):
    """The bits of each innermost row, read as elements of another type."""

    source: Operand[VectorType] = operand(VECTOR)
    result: Value[VectorType] = result(VECTOR)

    @classmethod
    def build(cls, source: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, result_types=[type], **keywords)

    def verify_signature(self) -> None:
        source, target = self.source.type, self.result.type
        for index, size in enumerate(source.shape[:-1]):
            require(self, size == target.shape[index], f"dimension size mismatch at: {index}")

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        what = "minor 1-D vectors" if source.shape else "0-D vector element types"
        require(
            self,
            row_bits(source, self) == row_bits(target, self),
            f"source/result bitwidth of the {what} must be equal",
        )


class Transpose(
    Op,
    name="vector.transpose",
    traits=(PURE, keeps_element_type("operand")),
    syntax="$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
):
    """Reorders dimensions: the result's dimension `i` is the operand's `permutation[i]`."""

    vector: Operand[VectorType] = operand(VECTOR)
    permutation: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: Value[VectorType] = result(VECTOR)

    @classmethod
    def build(cls, vector: ValueLike, permutation: Sequence[int], **keywords: Any) -> Self:
        source = as_value(vector).type
        type = vector_with([dimensions(source)[at] for at in permutation], source.element_type)
        return cls(vector, permutation, result_types=[type], **keywords)

    def verify_signature(self) -> None:
        source, target, order = self.vector.type, self.result.type, self.permutation
        require(self, source.rank == target.rank, f"vector result rank mismatch: {target.rank}")
        require(self, len(order) == target.rank, f"transposition length mismatch: {len(order)}")
        for index, origin in enumerate(order):
            require(self, 0 <= origin < target.rank, f"transposition index out of range: {origin}")
            require(self, origin not in order[:index], f"duplicate position index: {origin}")
            require(self, target.shape[index] == source.shape[origin], f"dimension size mismatch at: {origin}")


def row_count(type: VectorType) -> int:
    """The size of the outermost dimension; a 0-D vector has one row."""
    return type.shape[0] if type.shape else 1


class Shuffle(
    Op,
    name="vector.shuffle",
    traits=(PURE, keeps_element_type("first operand v1"), keeps_element_type("second operand v2", 1)),
    syntax="operands $mask attr-dict `:` type(operands)",
):
    """Picks outermost rows by number from two vectors laid end to end."""

    v1: Operand[VectorType] = operand(fixed_vector_of())
    v2: Operand[VectorType] = operand(fixed_vector_of())
    mask: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    vector: Value[VectorType] = result(RANKED_VECTOR)

    def infer_types(self) -> list[Type]:
        type = self.operand_types[0] if self.operands else None
        if not isinstance(type, VectorType):
            raise self.error("expected vector type", named=False)
        return [VectorType([max(1, len(self.mask)), *type.shape[1:]], type.element_type)]

    def verify_signature(self) -> None:
        first, second, target = self.v1.type, self.v2.type, self.vector.type
        require(self, first.rank == second.rank and max(first.rank, 1) == target.rank, "rank mismatch")
        require(self, first.shape[1:] == second.shape[1:] == target.shape[1:], "dimension mismatch")
        require(self, self.mask, "invalid mask length")
        require(self, len(self.mask) == target.shape[0], "mask length mismatch")
        rows = row_count(first) + row_count(second)
        for number, row in enumerate(self.mask, 1):
            if not POISON_INDEX <= row < rows:
                raise self.error(f"mask index #{number} out of range")


def _doubled(type: VectorType) -> VectorType:
    return type.clone([*type.shape[:-1], 2 * (type.shape[-1] if type.shape else 1)])


def _halved(type: VectorType) -> VectorType:
    return type.clone([*type.shape[:-1], type.shape[-1] // 2 or 1])


class Interleave(
    Op,
    name="vector.interleave",
    traits=(
        PURE,
        all_types_match("lhs", "rhs"),
        types_match_with("type of 'result' is double the width of the inputs", "lhs", "result", _doubled),
    ),
    syntax="$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
):
    """Takes elements from two vectors in turn, along the innermost dimension."""

    lhs: Operand[VectorType] = operand(VECTOR)
    rhs: Operand[VectorType] = operand(VECTOR)
    result: Value[VectorType] = result(RANKED_VECTOR)


class Deinterleave(
    Op,
    name="vector.deinterleave",
    traits=(
        PURE,
        predicate_trait(
            "the trailing dimension of the source vector has an even number of elements",
            lambda op: op.source.type.shape[-1] % 2 == 0,
        ),
        types_match_with(
            "the trailing dimension of the results is half the width of source trailing dimension",
            "source",
            "res1",
            _halved,
        ),
        all_types_match("res1", "res2"),
    ),
    syntax="$source attr-dict `:` type($source) `->` type($res1)",
):
    """The even and the odd elements of the innermost dimension."""

    source: Operand[VectorType] = operand(RANKED_VECTOR)
    res1: Value[VectorType] = result(RANKED_VECTOR)
    res2: Value[VectorType] = result(RANKED_VECTOR)

    def result_names(self) -> Sequence[str]:
        return "res1", "res2"
