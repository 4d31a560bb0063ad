"""Ops that read or replace elements picked by their indices."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    PURE,
    SIGNLESS_INTEGER_OR_INDEX,
    UNIT_ATTR,
    Op,
    Operand,
    VariadicOperand,
    operand,
    prop,
    ranked_tensor_of,
    result,
    types_match_with,
)
from brogue.interfaces.destinations import DestinationStyle
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.types import INDEX, IndexType, RankedTensorType
from brogue.support.hints import Any, Self

_element_type = attrgetter("element_type")
_COORDINATES = ranked_tensor_of(SIGNLESS_INTEGER_OR_INDEX)


class Extract(
    Op,
    name="tensor.extract",
    traits=(PURE, types_match_with("result type matches element type of tensor", "tensor", "result", _element_type)),
    syntax="$tensor `[` $indices `]` attr-dict `:` type($tensor)",
):
    """One element of a tensor."""

    tensor: Operand[RankedTensorType] = operand(RankedTensorType)
    indices: VariadicOperand[IndexType] = operand(INDEX, default=())
    result: Value = result()

    def result_names(self) -> str:
        return "extracted"

    def verify_signature(self) -> None:
        if len(self.indices) != self.tensor.type.rank:
            raise self.error("incorrect number of indices for extract_element")


class Insert(
    Op,
    DestinationStyle,
    name="tensor.insert",
    traits=(
        PURE,
        types_match_with("result type matches type of dest", "dest", "result", lambda type: type),
        types_match_with("scalar type matches element type of dest", "dest", "scalar", _element_type),
    ),
    syntax="$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
):
    """A copy of a tensor with one element replaced."""

    scalar: Operand[Any] = operand()
    dest: Operand[RankedTensorType] = operand(RankedTensorType)
    indices: VariadicOperand[IndexType] = operand(INDEX, default=())
    result: Value[RankedTensorType] = result(RankedTensorType)

    def result_names(self) -> str:
        return "inserted"

    def destination_indices(self) -> Sequence[int]:
        return (1,)

    def verify_signature(self) -> None:
        if len(self.indices) != self.dest.type.rank:
            raise self.error("incorrect number of indices")


def _verify_dims(op: Gather | Scatter, dims: Sequence[int], rank: int, noun: str) -> None:
    """`dims` are dimensions of the operand `noun`, in order, and the indices have a coordinate for each."""
    field = f"{op.result_names()}_dims"
    if not dims:
        raise op.error(f"{field} must be non-empty")
    if len(dims) > rank:
        raise op.error(f"{field} overflow {noun} rank")
    if op.indices.type.shape[-1:] != (len(dims),):
        raise op.error(f"{field} length must match the size of last dimension of indices")
    for dim in dims:
        if not 0 <= dim < rank:
            raise op.error(f"{field} value must be {'non-negative' if dim < 0 else f'smaller than {noun} rank'}")
    if any(first >= second for first, second in pairwise(dims)):
        raise op.error(f"{field} values must be strictly increasing")


def _verify_parts(
    op: Gather | Scatter, dims: Sequence[int], whole: RankedTensorType, parts: RankedTensorType, noun: str
) -> None:
    """The operand or result `noun` holds one part of `whole` for each set of coordinates."""
    batch = op.indices.type.shape[:-1]
    full = whole.clone([*batch, *[1 if at in dims else size for at, size in enumerate(whole.shape)]])
    reduced = whole.clone([*batch, *[size for at, size in enumerate(whole.shape) if at not in dims]])
    if parts not in (full, reduced):
        message = f"{noun} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}'"
        raise op.error(f"{message} (got: '{parts}')")


class Gather(
    Op,
    name="tensor.gather",
    traits=(PURE,),
    syntax="$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)?"
    " attr-dict `:` functional-type(operands, results)",
):
    """The parts of a tensor at many sets of coordinates."""

    source: Operand[RankedTensorType] = operand(RankedTensorType)
    indices: Operand[RankedTensorType] = operand(_COORDINATES)
    gather_dims: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    unique: bool = prop(UNIT_ATTR, default=False)
    result: Value[RankedTensorType] = result(RankedTensorType)

    @classmethod
    def build(cls, source: ValueLike, indices: ValueLike, dims: Sequence[int], **keywords: Any) -> Self:
        """The result keeps each of `dims`, with size 1."""
        whole = as_value(source).type
        part = [1 if at in dims else size for at, size in enumerate(whole.shape)]
        type = whole.clone([*as_value(indices).type.shape[:-1], *part])
        return cls(source, indices, dims, result_types=[type], **keywords)

    def result_names(self) -> str:
        return "gather"

    def verify_signature(self) -> None:
        _verify_dims(self, self.gather_dims, self.source.type.rank, "source")
        _verify_parts(self, self.gather_dims, self.source.type, self.result.type, "result")


class Scatter(
    Op,
    name="tensor.scatter",
    traits=(PURE,),
    syntax="$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)?"
    " attr-dict `:` functional-type(operands, results)",
):
    """A copy of a tensor with the parts at many sets of coordinates replaced."""

    source: Operand[RankedTensorType] = operand(RankedTensorType)
    dest: Operand[RankedTensorType] = operand(RankedTensorType)
    indices: Operand[RankedTensorType] = operand(_COORDINATES)
    scatter_dims: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    unique: bool = prop(UNIT_ATTR, default=False)
    result: Value[RankedTensorType] = result(RankedTensorType)

    @classmethod
    def build(
        cls, source: ValueLike, dest: ValueLike, indices: ValueLike, dims: Sequence[int], **keywords: Any
    ) -> Self:
        return cls(source, dest, indices, dims, result_types=[as_value(dest).type], **keywords)

    def result_names(self) -> str:
        return "scatter"

    def verify_signature(self) -> None:
        _verify_dims(self, self.scatter_dims, self.dest.type.rank, "dest")
        if not self.unique:
            raise self.error("requires 'unique' attribute to be set")
        _verify_parts(self, self.scatter_dims, self.dest.type, self.source.type, "source")
