"""Ops that view a buffer in another shape."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    I64_ARRAY_ATTR,
    PURE,
    READ,
    SIGNLESS_INTEGER_OR_INDEX,
    Op,
    Operand,
    VariadicOperand,
    array_attr,
    memref_of,
    of_rank,
    operand,
    prop,
    result,
)
from brogue.dialects.memref.constraints import ANY_MEMREF, STRIDED_MEMREF
from brogue.dialects.memref.layouts import collapsed_type, expanded_type, has_identity_layout
from brogue.interfaces.index_lists import IndexLike, as_indices, statics_of, values_of
from brogue.interfaces.reshapes import CollapseLike, ExpandLike, Reassociation, group_size, verify_shape_operand
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, INDEX, BaseMemRefType, IndexType, MemRefType
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Self


class Reshape(
    Op,
    name="memref.reshape",
    traits=(PURE,),
    syntax="$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
):
    """A view of a row-major buffer with the sizes that another buffer holds."""

    source: Operand[BaseMemRefType] = operand(ANY_MEMREF)
    shape: Operand[MemRefType] = operand(of_rank(memref_of(SIGNLESS_INTEGER_OR_INDEX), 1), effects=[READ])
    result: Value[BaseMemRefType] = result(ANY_MEMREF)

    @classmethod
    def build(cls, source: ValueLike, shape: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, shape, result_types=[type], **keywords)

    def result_names(self) -> str:
        return "reshape"

    def verify_signature(self) -> None:
        if self.source.type.element_type is not self.result.type.element_type:
            raise self.error("element types of source and destination memref types should be the same")
        for noun, type in (("source", self.source.type), ("result", self.result.type)):
            if isinstance(type, MemRefType) and not has_identity_layout(type):
                raise self.error(f"{noun} memref type should have identity affine map")
        verify_shape_operand(self, self.shape.type, "memref")


class _Regroup(Op, traits=(PURE,)):
    src: Operand[MemRefType] = operand(STRIDED_MEMREF)
    reassociation: Reassociation = prop(array_attr(I64_ARRAY_ATTR, "Array of 64-bit integer array attributes"))
    result: Value[MemRefType] = result(STRIDED_MEMREF)

    def _verify_groups(self, collapsed: Sequence[int], expanded: Sequence[int], claim: str) -> None:
        if len(collapsed) > len(expanded):
            old, new = self.src.type.rank, self.result.type.rank
            message = f"has source rank {old} and result rank {new}. This is not {claim}"
            raise self.error(f"{message} ({old} {'>' if old > new else '<'} {new}).")
        groups = self.reassociation
        if len(groups) != len(collapsed):
            raise self.error(f"invalid number of reassociation groups: found {len(groups)}, expected {len(collapsed)}")
        count = 0
        for at, (group, stated) in enumerate(zip(groups, collapsed, strict=True)):
            for index in group:
                if index != count:
                    raise self.error("reassociation indices must be contiguous")
                if index >= len(expanded):
                    raise self.error(f"reassociation index {index} is out of bounds")
                count += 1
            size = group_size([expanded[index] for index in group])
            if (size == DYNAMIC) != (stated == DYNAMIC):
                raise self.error(f"collapsed dim ({at}) must be dynamic if and only if reassociation group is dynamic")
            if size != stated:
                raise self.error(f"collapsed dim size ({stated}) must equal reassociation group size ({size})")
        if not collapsed and set(expanded) - {1}:
            raise self.error("rank 0 memrefs can only be extended/collapsed with/from ones")
        if collapsed and count != len(expanded):
            message = f"expanded rank ({len(expanded)}) inconsistent with number of reassociation indices ({count})"
            raise self.error(message)


class ExpandShape(
    _Regroup,
    ExpandLike,
    name="memref.expand_shape",
    syntax="$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)"
    " attr-dict `:` type($src) `into` type($result)",
):
    """A view in which each dimension is split into a group."""

    output_shape: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_output_shape: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)

    @classmethod
    def build(cls, source: ValueLike, groups: Reassociation, sizes: Sequence[IndexLike], **keywords: Any) -> Self:
        shape = as_indices(sizes)
        type = expanded_type(as_value(source).type, statics_of(shape), groups)
        return cls(source, groups, values_of(shape), statics_of(shape), result_types=[type], **keywords)

    def result_names(self) -> str:
        return "expand_shape"

    def verify_signature(self) -> None:
        type = self.result.type
        self._verify_groups(self.src.type.shape, type.shape, "an expansion")
        wanted = expanded_type(self.src.type, type.shape, self.reassociation)
        if wanted is not type:
            raise self.error(f"expected expanded type to be '{wanted}' but found '{type}'")
        self.verify_output_shape("bounds")
        for at, size in enumerate(type.shape):
            if size not in (DYNAMIC, self.static_output_shape[at]):
                raise self.error(f"invalid output shape provided at pos {at}")


class CollapseShape(
    _Regroup,
    CollapseLike,
    name="memref.collapse_shape",
    syntax="$src $reassociation attr-dict `:` type($src) `into` type($result)",
):
    """A view in which each group of contiguous dimensions is one."""

    @classmethod
    def build(cls, source: ValueLike, groups: Reassociation, **keywords: Any) -> Self:
        type = collapsed_type(as_value(source).type, groups)
        if type is None:
            raise Error(f"cannot collapse dimensions of '{as_value(source).type}' that are not contiguous")
        return cls(source, groups, result_types=[type], **keywords)

    def result_names(self) -> str:
        return "collapse_shape"

    def verify_signature(self) -> None:
        type = self.result.type
        self._verify_groups(type.shape, self.src.type.shape, "a collapse")
        wanted = collapsed_type(self.src.type, self.reassociation)
        if wanted is None:
            raise self.error("invalid source layout map or collapsing non-contiguous dims")
        if wanted is not type:
            raise self.error(f"expected collapsed type to be '{wanted}' but found '{type}'")
