"""Ops that read or replace a strided part of a tensor. The part's type may leave out dimensions of size 1."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    PURE,
    Op,
    Operand,
    VariadicOperand,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import IndexLike, statics_of
from brogue.interfaces.loops import ParallelCombiningLike
from brogue.interfaces.views import SliceLike, reduction_mismatch, slice_of
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.types import INDEX, IndexType, RankedTensorType
from brogue.support.hints import Any, Self

_LISTS = (
    "`` custom<DynamicIndexList>($offsets, $static_offsets) custom<DynamicIndexList>($sizes, $static_sizes)"
    " custom<DynamicIndexList>($strides, $static_strides) attr-dict"
)


class _Source(Op):
    source: Operand[RankedTensorType] = operand(RankedTensorType)


class _SourceAndDest(_Source):
    dest: Operand[RankedTensorType] = operand(RankedTensorType)


class SliceOp(Op, SliceLike):
    """The three lists. They follow the operands of the base class that is named after this one."""

    offsets: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    sizes: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    strides: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_offsets: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    static_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    static_strides: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    def whole_and_part(self) -> tuple[RankedTensorType, RankedTensorType]:
        raise NotImplementedError

    def list_lengths(self) -> tuple[int, int, int]:
        return (self.whole_and_part()[0].rank,) * 3

    def dropped_dims(self) -> set[int]:
        """The dimensions of the whole that the part leaves out; later ones are kept first."""
        shape = list(self.whole_and_part()[1].shape)
        dropped = set()
        for at, size in reversed(list(enumerate(self.static_sizes))):
            if shape and (size != 1 or shape[-1] == 1):
                shape.pop()
            else:
                dropped.add(at)
        return dropped

    def _verify_part(self) -> None:
        whole, part = self.whole_and_part()
        full = whole.clone(self.static_sizes)
        fault = reduction_mismatch(full, part)
        if fault is not None:
            wanted = {
                "rank": "rank to be smaller or equal to the other rank. ",
                "sizes": f"type to be '{full}' or a rank-reduced version. (size mismatch) ",
                "element": f"element type to be '{full.element_type}'",
            }
            raise self.error(f"expected {wanted[fault]}", named=False)
        self.verify_bounds(whole.shape)


class ExtractSlice(
    SliceOp,
    _Source,
    name="tensor.extract_slice",
    traits=(PURE,),
    syntax=f"$source {_LISTS} `:` type($source) `to` type($result)",
):
    """A part of a tensor."""

    result: Value[RankedTensorType] = result(RankedTensorType)

    @classmethod
    def build(
        cls,
        source: ValueLike,
        offsets: Sequence[IndexLike],
        sizes: Sequence[IndexLike],
        strides: Sequence[IndexLike] | None = None,
        dropped: Sequence[int] = (),
        **keywords: Any,
    ) -> Self:
        """The result lacks the dimensions `dropped`, whose sizes must be 1."""
        part = slice_of(offsets, sizes, strides)
        shape = [size for at, size in enumerate(statics_of(part.sizes)) if at not in dropped]
        return cls(source, result_types=[as_value(source).type.clone(shape)], **part.fields(), **keywords)

    def result_names(self) -> str:
        return "extracted_slice"

    def whole_and_part(self) -> tuple[RankedTensorType, RankedTensorType]:
        return self.source.type, self.result.type

    def verify_signature(self) -> None:
        self._verify_part()


class InsertSliceLike(
    SliceOp, _SourceAndDest, syntax=f"$source `into` $dest {_LISTS} `:` type($source) `into` type($dest)"
):
    """What the ops that put `source` in place of a part of `dest` share."""

    @classmethod
    def build(
        cls,
        source: ValueLike,
        dest: ValueLike,
        offsets: Sequence[IndexLike],
        sizes: Sequence[IndexLike],
        strides: Sequence[IndexLike] | None = None,
        **keywords: Any,
    ) -> Self:
        return cls(source, dest, **slice_of(offsets, sizes, strides).fields(), **keywords)

    def whole_and_part(self) -> tuple[RankedTensorType, RankedTensorType]:
        return self.dest.type, self.source.type


class InsertSlice(
    InsertSliceLike,
    DestinationStyle,
    name="tensor.insert_slice",
    traits=(PURE, types_match_with("expected result type to match dest type", "dest", "result", lambda type: type)),
):
    """A copy of a tensor with a part replaced."""

    result: Value[RankedTensorType] = result(RankedTensorType)

    def result_names(self) -> str:
        return "inserted_slice"

    def destination_indices(self) -> Sequence[int]:
        return (1,)

    def verify_signature(self) -> None:
        self._verify_part()


class ParallelInsertSlice(InsertSliceLike, ParallelCombiningLike, name="tensor.parallel_insert_slice"):
    """One thread's share of a tensor that a parallel loop makes."""

    def updated_destinations(self) -> Sequence[Value[RankedTensorType]]:
        return (self.dest,)

    def verify(self) -> None:
        parent = self.parent_op
        if parent is None or not (parent.name == "scf.forall.in_parallel" or parent.has_trait("InParallelOpInterface")):
            raise self.error(f"expected InParallelOpInterface parent, got:{parent}", named=False)
        self._verify_part()
