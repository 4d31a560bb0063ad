"""Ops that give another view of the same memory."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    AFFINE_MAP_ATTR,
    DENSE_I64_ARRAY_ATTR,
    PURE,
    SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    memref_of,
    of_rank,
    operand,
    prop,
    result,
)
from brogue.dialects.memref.constraints import ANY_MEMREF, STRIDED_MEMREF, verify_same_element, verify_same_space
from brogue.dialects.memref.layouts import (
    canonical_type,
    dropped_by_strides,
    has_identity_layout,
    keeps_layout,
    strided_layout,
    subview_type,
    transposed_type,
    with_layout,
)
from brogue.interfaces.casts import CAST, CastLike
from brogue.interfaces.index_lists import IndexLike, as_indices, statics_of, values_of
from brogue.interfaces.views import (
    SliceLike,
    could_be_equal,
    dropped_unit_dims,
    reduction_mismatch,
    slice_of,
    verify_dynamic_sizes,
)
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import AffineMapAttr, StridedLayoutAttr
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import (
    DYNAMIC,
    I8,
    INDEX,
    BaseMemRefType,
    IndexType,
    MemRefType,
    compatible_shapes,
)
from brogue.support.hints import Any, Self
from brogue.text.parsing.affine_parser import parse_map_or_set


class _Cast(Op, CastLike, traits=(CAST, PURE), syntax="$source attr-dict `:` type($source) `to` type($dest)"):
    source: Operand[BaseMemRefType] = operand(ANY_MEMREF)
    dest: Value[BaseMemRefType] = result(ANY_MEMREF)

    @classmethod
    def build(cls, source: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, result_types=[type], **keywords)


def _layouts_could_agree(first: MemRefType, second: MemRefType) -> bool:
    if first.layout is second.layout:
        return True
    left, right = first.strides_and_offset(), second.strides_and_offset()
    if left is None or right is None or not could_be_equal(left[1], right[1]):
        return False
    columns = zip(first.shape, second.shape, left[0], right[0], strict=True)
    return all(1 in column[:2] or could_be_equal(*column[2:]) for column in columns)


class Cast(_Cast, name="memref.cast", traits=(SAME_OPERANDS_AND_RESULT_SHAPE,)):
    """The same buffer, under a type that says more or less about its shape and layout."""

    def result_names(self) -> str:
        return "cast"

    @classmethod
    def can_cast(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        (old,), (new,) = inputs, outputs
        if (
            not isinstance(old, BaseMemRefType)
            or not isinstance(new, BaseMemRefType)
            or not compatible_shapes(old, new)
        ):
            return False
        if old.element_type is not new.element_type or old.memory_space is not new.memory_space:
            return False
        if isinstance(old, MemRefType) and isinstance(new, MemRefType):
            return _layouts_could_agree(old, new)
        return old.has_rank or new.has_rank


class MemorySpaceCast(
    _Cast,
    name="memref.memory_space_cast",
    traits=(SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE, SAME_OPERANDS_AND_RESULT_SHAPE),
):
    """The same buffer, addressed in another memory space."""

    def result_names(self) -> str:
        return "memspacecast"

    @classmethod
    def can_cast(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        parts = ("has_rank", "shape", "element_type", "layout")
        return all(getattr(inputs[0], part, None) == getattr(outputs[0], part, None) for part in parts)


class _Strided(Op, SliceLike, traits=(PURE,)):
    source: Operand[BaseMemRefType] = operand(ANY_MEMREF)
    offsets: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    sizes: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    strides: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_offsets: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    static_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    static_strides: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)


class ReinterpretCast(
    _Strided,
    name="memref.reinterpret_cast",
    syntax="$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)"
    " `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)"
    " `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)"
    " attr-dict `:` type($source) `to` type($result)",
):
    """A view of the memory under `source` with a new offset, sizes and strides; the old ones do not count."""

    result: Value[MemRefType] = result(STRIDED_MEMREF)

    @classmethod
    def build(
        cls,
        source: ValueLike,
        offset: IndexLike,
        sizes: Sequence[IndexLike],
        strides: Sequence[IndexLike],
        **keywords: Any,
    ) -> Self:
        part, whole = slice_of([offset], sizes, strides), as_value(source).type
        layout = StridedLayoutAttr(statics_of(part.strides), statics_of(part.offsets)[0])
        type = MemRefType(statics_of(part.sizes), whole.element_type, layout, whole.memory_space)
        return cls(source, result_types=[type], **part.fields(), **keywords)

    def result_names(self) -> str:
        return "reinterpret_cast"

    def list_lengths(self) -> tuple[int, int, int]:
        return 1, self.result.type.rank, self.result.type.rank

    def verify_signature(self) -> None:
        type = self.result.type
        verify_same_space(self, self.source.type, type, ("source", "result memref"))
        verify_same_element(self, self.source.type, type, ("source", "result memref"))
        strides, offset = strided_layout(type)
        for noun, given, stated in (
            ("size", self.static_sizes, type.shape),
            ("offset", self.static_offsets, (offset,)),
            ("stride", self.static_strides, strides),
        ):
            for at, (wanted, found) in enumerate(zip(given, stated, strict=True)):
                if found not in (wanted, DYNAMIC):
                    message = f"expected result type with {noun} = {'dynamic' if wanted == DYNAMIC else wanted}"
                    place = "" if noun == "offset" else f" in dim = {at}"
                    raise self.error(f"{message} instead of {found}{place}", named=False)


class SubView(
    _Strided,
    name="memref.subview",
    syntax="$source `` custom<DynamicIndexList>($offsets, $static_offsets)"
    " custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)"
    " attr-dict `:` type($source) `to` type($result)",
):
    """A view of a strided part of a buffer. Its type may leave out dimensions of size 1."""

    source: Operand[MemRefType] = operand(MemRefType)
    result: Value[MemRefType] = result(MemRefType)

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
        type = subview_type(as_value(source).type, part, dropped)
        return cls(source, result_types=[type], **part.fields(), **keywords)

    def result_names(self) -> str:
        return "subview"

    def list_lengths(self) -> tuple[int, int, int]:
        return (self.source.type.rank,) * 3

    def dropped_dims(self) -> set[int]:
        """The dimensions of the source that the result leaves out; where several could be, those that MLIR takes."""
        full, type = subview_type(self.source.type, self.slice), self.result.type
        if full.rank == type.rank:
            return set()
        unscaled = StridedLayoutAttr(strided_layout(self.source.type)[0], 0)
        chosen = dropped_by_strides(with_layout(full, full.shape, unscaled), type)
        if chosen is not None and subview_type(self.source.type, self.slice, chosen) is type:
            return chosen
        kept = list(zip(type.shape, strided_layout(type)[0], strict=True))
        dropped = set()
        for at, column in reversed(list(enumerate(zip(full.shape, strided_layout(full)[0], strict=True)))):
            if kept and kept[-1] == column:
                kept.pop()
            else:
                dropped.add(at)
        return (dropped_unit_dims(full.shape, type.shape) or set()) if kept else dropped

    def verify_signature(self) -> None:
        source, type = self.source.type, self.result.type
        verify_same_space(self, source, type, ("base memref", "subview memref"))
        if source.strides_and_offset() is None:
            raise self.error(f"base type '{source}' is not strided", named=False)
        full = subview_type(source, self.slice)
        fault = reduction_mismatch(full, type) or (None if keeps_layout(full, type) else "layout")
        if fault is not None:
            wanted = {
                "rank": "rank to be smaller or equal to the source rank",
                "element": f"element type to be '{full.element_type}'",
            }.get(fault, f"type to be '{full}' or a rank-reduced version. (mismatch of result {fault})")
            raise self.error(f"expected result {wanted}, but got '{type}'", named=False)
        self.verify_bounds(source.shape)


class Transpose(Op, name="memref.transpose", traits=(PURE,)):
    """A view with the dimensions in another order."""

    in_: Operand[MemRefType] = operand(STRIDED_MEMREF)
    permutation: AffineMap = prop(AFFINE_MAP_ATTR)
    result: Value[MemRefType] = result(STRIDED_MEMREF)

    @classmethod
    def build(cls, source: ValueLike, order: Sequence[int], **keywords: Any) -> Self:
        permutation = AffineMap.of_dims(len(order), order)
        return cls(source, permutation, result_types=[transposed_type(as_value(source).type, permutation)], **keywords)

    def result_names(self) -> str:
        return "transpose"

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        source, permutation = p.parse_operand(), parse_map_or_set(p)
        if not isinstance(permutation, AffineMap):
            raise p.syntax_error("expected AffineMap, but got IntegerSet", p.name_start)
        state.attributes = p.accept_attribute_dict() | {"permutation": AffineMapAttr(permutation)}
        state.operands = [p.resolve(source, p.parse_colon_type())]
        p.expect("to")
        state.result_types = [p.parse_type()]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operand(self.in_)
        p.write(f" {self.permutation}")
        p.op_attributes(self, ("permutation",))
        p.write(" : ")
        p.type(self.in_.type)
        p.write(" to ")
        p.type(self.result.type)

    def verify_signature(self) -> None:
        if not self.permutation.is_permutation:
            raise self.error("expected a permutation map")
        if self.permutation.num_dims != self.in_.type.rank:
            raise self.error("expected a permutation map of same rank as the input")
        wanted = canonical_type(transposed_type(self.in_.type, self.permutation))
        if canonical_type(self.result.type) is not wanted:
            message = f"result type '{self.result.type}' is not equivalent to the canonical transposed input type"
            raise self.error(f"{message} '{wanted}'")


class View(
    Op,
    name="memref.view",
    traits=(PURE,),
    syntax="$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type(results)",
):
    """A row-major view, of any element type, into a buffer of bytes."""

    source: Operand[MemRefType] = operand(of_rank(memref_of(I8), 1))
    byte_shift: Operand[IndexType] = operand(INDEX)
    sizes: VariadicOperand[IndexType] = operand(INDEX, default=())
    result: Value[MemRefType] = result(MemRefType)

    @classmethod
    def build(
        cls, source: ValueLike, byte_shift: ValueLike, sizes: Sequence[IndexLike], element_type: Type, **keywords: Any
    ) -> Self:
        shape = as_indices(sizes)
        type = MemRefType(statics_of(shape), element_type, memory_space=as_value(source).type.memory_space)
        return cls(source, byte_shift, values_of(shape), result_types=[type], **keywords)

    def result_names(self) -> str:
        return "view"

    def verify_signature(self) -> None:
        base, view = self.source.type, self.result.type
        for noun, type in (("base", base), ("result", view)):
            if not has_identity_layout(type):
                raise self.error(f"unsupported map for {noun} memref type '{type}'", named=False)
        verify_same_space(self, base, view, ("base memref", "view memref"))
        verify_dynamic_sizes(self, view, self.sizes)
