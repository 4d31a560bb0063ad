"""Ops that take vectors apart and put them together by position."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    I64_ATTR,
    PURE,
    Constraint,
    Op,
    Operand,
    Trait,
    VariadicOperand,
    all_element_types_match,
    all_types_match,
    fixed_vector_of,
    of_rank,
    operand,
    predicate_trait,
    prop,
    result,
    scalable_vector_of,
)
from brogue.dialects.vector.constraints import (
    POISON_INDEX,
    VECTOR,
    dimensions,
    keeps_element_type,
    require,
    vector_or_scalar,
)
from brogue.interfaces.index_lists import Index, IndexLike, as_indices, mix, statics_of, values_of
from brogue.ir.core import Operation, Value
from brogue.ir.operands import ValueLike, as_values_of_one_type
from brogue.ir.spec import TypeRule
from brogue.ir.term import Type
from brogue.ir.type_traits import type_of_field
from brogue.ir.types import DYNAMIC, INDEX, IndexType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Self

_MAX_SCALARS = 1 << 24
_MARKER_MISMATCH = (
    "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position)"
    " -- this can only happen due to an incorrect fold/rewrite"
)


def _check_bounds(op: Operation, position: Sequence[int], type: VectorType, bound: str) -> None:
    for number, (index, size) in enumerate(zip(position, type.shape, strict=False), 1):
        if index != DYNAMIC and not POISON_INDEX <= index < size:
            wanted = f"a non-negative integer smaller than the corresponding {bound}"
            raise op.error(f"expected position attribute #{number} to be {wanted}")


def _refuse_rank_zero(op: Operation, type: Type, role: str) -> None:
    if isinstance(type, VectorType) and not type.shape:
        raise op.error(f"expected a scalar instead of a 0-d vector as the {role}", named=False)


class Extract(
    Op,
    name="vector.extract",
    traits=(PURE, keeps_element_type("operand")),
    syntax="$source `` custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict"
    " `:` type($result) `from` type($source)",
):
    """The element or inner vector at a position."""

    source: Operand[VectorType] = operand(VECTOR)
    dynamic_position: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_position: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: Value[Type] = result()

    @classmethod
    def build(cls, source: ValueLike, position: Sequence[IndexLike], **keywords: Any) -> Self:
        indices = as_indices(position)
        return cls(source, values_of(indices), statics_of(indices), **keywords)

    @property
    def position(self) -> list[Index]:
        return mix(self.static_position, self.dynamic_position)

    def infer_types(self) -> list[Type]:
        type = self.source.type
        return [vector_or_scalar(dimensions(type)[len(self.static_position) :], type.element_type)]

    def accepts_inferred_types(self, inferred: Sequence[Type]) -> bool:
        """A scalar and a vector of one element may stand for each other."""
        found = {inferred[0], self.result.type}
        return len(found) == 1 or any(
            isinstance(type, VectorType) and type.shape == (1,) and type.element_type in found for type in found
        )

    def verify_signature(self) -> None:
        position, type = self.static_position, self.source.type
        _refuse_rank_zero(self, self.result.type, "result type")
        require(self, position.count(DYNAMIC) == len(self.dynamic_position), _MARKER_MISMATCH)
        require(self, len(position) <= type.rank, "expected position attribute of rank no greater than vector rank")
        _check_bounds(self, position, type, "vector dimension or poison (-1)")


class Insert(
    Op,
    name="vector.insert",
    traits=(PURE, keeps_element_type("source operand"), all_types_match("dest", "result")),
    syntax="$valueToStore `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict"
    " `:` type($valueToStore) `into` type($dest)",
):
    """A vector with the element or inner vector at a position replaced."""

    value_to_store: Operand[Type] = operand(name="valueToStore")
    dest: Operand[VectorType] = operand(VECTOR)
    dynamic_position: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_position: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: Value[VectorType] = result(VECTOR)

    @classmethod
    def build(cls, value: ValueLike, dest: ValueLike, position: Sequence[IndexLike], **keywords: Any) -> Self:
        indices = as_indices(position)
        return cls(value, dest, values_of(indices), statics_of(indices), **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        dest = known["dest"]
        return {"valueToStore": vector_or_scalar(dimensions(dest)[len(self.static_position) :], dest.element_type)}

    @property
    def position(self) -> list[Index]:
        return mix(self.static_position, self.dynamic_position)

    def verify_signature(self) -> None:
        position, stored, dest = self.static_position, self.value_to_store.type, self.dest.type
        _refuse_rank_zero(self, stored, "source operand")
        require(self, position.count(DYNAMIC) <= len(self.dynamic_position), _MARKER_MISMATCH)
        if len(position) > dest.rank:
            raise self.error("expected position attribute of rank no greater than dest vector rank")
        if len(position) + len(dimensions(stored)) != dest.rank:
            wanted = "+ source rank to match" if isinstance(stored, VectorType) else "to match the"
            raise self.error(f"expected position attribute rank {wanted} dest vector rank")
        _check_bounds(self, position, dest, "dest vector dimension")


def _scalar_types(type: VectorType) -> list[Type]:
    if type.num_elements > _MAX_SCALARS:
        raise Error(f"'{type}' has too many elements to name one by one; the limit is {_MAX_SCALARS}")
    return [type.element_type] * type.num_elements


def _lists_elements_of(name: str) -> Trait:
    def test(op: Operation) -> bool:
        whole, parts = type_of_field(op, name), type_of_field(op, "elements")
        return whole.num_elements == len(parts) and set(parts) == {whole.element_type}

    summary = f"shaped type '{name}' matches 'elements' element count and types"
    return predicate_trait(summary, test, [TypeRule(name, "elements", _scalar_types)])


class ToElements(
    Op,
    name="vector.to_elements",
    traits=(PURE, _lists_elements_of("source")),
    syntax="$source attr-dict `:` type($source)",
):
    """Every element of a vector, in row-major order."""

    source: Operand[VectorType] = operand(VECTOR)
    elements: Sequence[Value[Type]] = result(variadic=True)


class FromElements(
    Op,
    name="vector.from_elements",
    traits=(PURE, _lists_elements_of("dest")),
    syntax="$elements attr-dict `:` type($dest)",
):
    """The vector of these elements, in row-major order."""

    elements: VariadicOperand[Type] = operand(variadic=True)
    dest: Value[VectorType] = result(fixed_vector_of())

    @classmethod
    def build(cls, elements: Sequence[ValueLike], shape: Sequence[int] | None = None, **keywords: Any) -> Self:
        """Without `shape`, the result has one dimension."""
        values = as_values_of_one_type(elements)
        type = VectorType([len(values)] if shape is None else shape, values[0].type)
        return cls(values, result_types=[type], **keywords)


def _one_dimensional(vector: Constraint) -> Constraint:
    return of_rank(vector, 1, summary=" of ranks 1")


def _aligned_to(name: str, noun: str) -> Trait:
    return predicate_trait(
        f"position is a multiple of the {noun} length.",
        lambda op: op.get_attribute("pos").unsigned % type_of_field(op, name).num_elements == 0,
    )


_ROW = _one_dimensional(VECTOR)
_SCALABLE_ROW = _one_dimensional(scalable_vector_of())


class ScalableInsert(
    Op,
    name="vector.scalable.insert",
    traits=(
        PURE,
        all_element_types_match("valueToStore", "dest"),
        all_types_match("dest", "result"),
        _aligned_to("valueToStore", "source"),
    ),
    syntax="$valueToStore `,` $dest `[` $pos `]` attr-dict `:` type($valueToStore) `into` type($dest)",
):
    """A scalable vector with a run of its elements replaced."""

    value_to_store: Operand[VectorType] = operand(_ROW, name="valueToStore")
    dest: Operand[VectorType] = operand(_SCALABLE_ROW)
    pos: int = prop(I64_ATTR)
    result: Value[VectorType] = result(_SCALABLE_ROW)


class ScalableExtract(
    Op,
    name="vector.scalable.extract",
    traits=(PURE, all_element_types_match("source", "result"), _aligned_to("result", "result")),
    syntax="$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
):
    """A run of the elements of a scalable vector."""

    source: Operand[VectorType] = operand(_SCALABLE_ROW)
    pos: int = prop(I64_ATTR)
    result: Value[VectorType] = result(_ROW)
