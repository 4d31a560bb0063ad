"""Ops that ask for a tensor's shape, or give its elements another shape or type."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ANY_FLOAT,
    ANY_INTEGER,
    DENSE_I64_ARRAY_ATTR,
    I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    SIGNLESS_INTEGER_OR_INDEX,
    Constraint,
    Op,
    Operand,
    VariadicOperand,
    array_attr,
    of_rank,
    operand,
    prop,
    ranked_tensor_of,
    result,
    tensor_of,
)
from brogue.interfaces.casts import CastLike
from brogue.interfaces.index_lists import IndexLike, as_indices, constant_index, statics_of, values_of
from brogue.interfaces.reshapes import CollapseLike, ExpandLike, Reassociation, collapsed_shape, verify_shape_operand
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import (
    DYNAMIC,
    INDEX,
    IndexType,
    RankedTensorType,
    TensorType,
    bit_width,
    compatible_shapes,
    element_type_or_self,
)
from brogue.support.hints import Any, Self

_WITH_DIMENSIONS = Constraint(
    "non-0-ranked or unranked tensor", lambda type: isinstance(type, TensorType) and (type.rank or not type.has_rank)
)
_OF_NUMBERS = tensor_of(
    ANY_INTEGER,
    ANY_FLOAT,
    summary="tensor of signless integer or unsigned integer or signed integer or floating-point values",
)
_CAST_SYNTAX = "$source attr-dict `:` type($source) `to` type($dest)"


class Dim(Op, name="tensor.dim", traits=(NO_MEMORY_EFFECT,), syntax="attr-dict $source `,` $index `:` type($source)"):
    """The size of one dimension."""

    source: Operand[TensorType] = operand(_WITH_DIMENSIONS)
    index: Operand[IndexType] = operand(INDEX)
    result: Value[IndexType] = result(INDEX)

    def result_names(self) -> str:
        return "dim"

    def is_speculatable(self) -> bool:
        index = constant_index(self.index)
        return index is not None and 0 <= index < self.source.type.rank


class Rank(Op, name="tensor.rank", traits=(PURE,), syntax="$tensor attr-dict `:` type($tensor)"):
    """The number of dimensions."""

    tensor: Operand[TensorType] = operand(TensorType)
    result: Value[IndexType] = result(INDEX)

    def result_names(self) -> str:
        return "rank"


class Cast(Op, CastLike, name="tensor.cast", traits=(PURE,), syntax=_CAST_SYNTAX):
    """The same tensor, under a type that says more or less about its shape."""

    source: Operand[TensorType] = operand(TensorType)
    dest: Value[TensorType] = result(TensorType)

    @classmethod
    def build(cls, source: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, result_types=[type], **keywords)

    def result_names(self) -> str:
        return "cast"

    @classmethod
    def can_cast(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        (old,), (new,) = inputs, outputs
        return element_type_or_self(old) is element_type_or_self(new) and compatible_shapes(old, new)


class Bitcast(Op, CastLike, name="tensor.bitcast", traits=(PURE,), syntax=_CAST_SYNTAX):
    """The same bits, read as elements of another type of the same width."""

    source: Operand[TensorType] = operand(_OF_NUMBERS)
    dest: Value[TensorType] = result(_OF_NUMBERS)

    @classmethod
    def build(cls, source: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, result_types=[type], **keywords)

    @classmethod
    def can_cast(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        (old,), (new,) = inputs, outputs
        same_width = bit_width(element_type_or_self(old)) == bit_width(element_type_or_self(new))
        return same_width and compatible_shapes(old, new)


class Reshape(
    Op,
    name="tensor.reshape",
    traits=(PURE,),
    syntax="$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
):
    """The same elements, with the sizes that another tensor holds."""

    source: Operand[TensorType] = operand(TensorType)
    shape: Operand[RankedTensorType] = operand(
        of_rank(ranked_tensor_of(SIGNLESS_INTEGER_OR_INDEX), 1, summary="1D tensor of signless integer or index values")
    )
    result: Value[TensorType] = result(TensorType)

    @classmethod
    def build(cls, source: ValueLike, shape: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, shape, result_types=[type], **keywords)

    def result_names(self) -> str:
        return "reshape"

    def verify_signature(self) -> None:
        old, new = self.source.type, self.result.type
        if old.element_type is not new.element_type:
            raise self.error("element types of source and destination tensor types should be the same")
        if old.has_static_shape and new.has_static_shape and old.num_elements != new.num_elements:
            raise self.error("source and destination tensor should have the same number of elements")
        verify_shape_operand(self, self.shape.type, "tensor")


class _Regroup(Op, traits=(PURE,)):
    src: Operand[RankedTensorType] = operand(TensorType)
    reassociation: Reassociation = prop(array_attr(I64_ARRAY_ATTR, "Array of 64-bit integer array attributes"))
    result: Value[RankedTensorType] = result(TensorType)

    def _verify_ranked(self) -> None:
        for noun, type in (("operand", self.src.type), ("result", self.result.type)):
            if not type.has_rank:
                raise self.error(f"{noun} #0 must be ranked tensor of any type values, but got '{type}'")

    def _verify_groups(self, collapsed: RankedTensorType, expanded: RankedTensorType) -> None:
        groups = self.reassociation
        if expanded.rank < collapsed.rank:
            message = f"expected the expanded type, '{expanded}' to have a higher (or same) rank"
            raise self.error(f"{message} than the collapsed type, '{collapsed}'.")
        if len(groups) != collapsed.rank:
            message = f"expected collapsed rank ({collapsed.rank}) to equal the number of reassociation maps"
            raise self.error(f"{message} ({len(groups)}).")
        span = 1 + max((index % 2**32 for group in groups for index in group), default=0)
        if groups and span != expanded.rank:
            message = f"expected reassociation map #0 to have size equal to the expanded rank ({expanded.rank})"
            raise self.error(f"{message}, but it is  {span % 2**32}.")
        count = 0
        for at, group in enumerate(groups):
            if list(group) != list(range(count, count + len(group))):
                raise self.error(f"expected reassociation map #{at} to be valid and contiguous.")
            count += len(group)
        if groups and count != span:
            raise self.error(f"expected reassociation map #{len(groups) - 1} to be valid and contiguous.")
        for at, size in enumerate(collapsed_shape(expanded.shape, groups)):
            if size != collapsed.shape[at]:
                why = "dynamic since one or more of the corresponding dimensions in the expanded type is dynamic"
                wanted = why if size == DYNAMIC else f"static value of {size}"
                raise self.error(f"expected dimension {at} of collapsed type to be {wanted}")
        if collapsed.element_type is not expanded.element_type:
            type = RankedTensorType(collapsed.shape, expanded.element_type)
            raise self.error(f"expected collapsed type to be '{type}', but got '{collapsed}'")


class ExpandShape(
    _Regroup,
    ExpandLike,
    name="tensor.expand_shape",
    syntax="$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)"
    " attr-dict `:` type($src) `into` type($result)",
):
    """The same elements, with each dimension split into a group."""

    output_shape: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_output_shape: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    @classmethod
    def build(cls, source: ValueLike, groups: Reassociation, sizes: Sequence[IndexLike], **keywords: Any) -> Self:
        shape = as_indices(sizes)
        type = as_value(source).type.clone(statics_of(shape))
        return cls(source, groups, values_of(shape), statics_of(shape), result_types=[type], **keywords)

    def result_names(self) -> str:
        return "expanded"

    def verify_signature(self) -> None:
        self._verify_ranked()
        self.verify_output_shape("dims")
        self._verify_groups(self.src.type, self.result.type)


class CollapseShape(
    _Regroup,
    CollapseLike,
    name="tensor.collapse_shape",
    syntax="$src $reassociation attr-dict `:` type($src) `into` type($result)",
):
    """The same elements, with each group of dimensions made one."""

    @classmethod
    def build(cls, source: ValueLike, groups: Reassociation, **keywords: Any) -> Self:
        type = as_value(source).type
        return cls(source, groups, result_types=[type.clone(collapsed_shape(type.shape, groups))], **keywords)

    def result_names(self) -> str:
        return "collapsed"

    def verify_signature(self) -> None:
        if not all(self.reassociation):
            raise self.error("reassociation indices must not be empty")
        self._verify_ranked()
        self._verify_groups(self.result.type, self.src.type)
