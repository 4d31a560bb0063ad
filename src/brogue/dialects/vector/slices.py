"""Ops on a rectangular part of a vector."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    I64_ARRAY_ATTR,
    PURE,
    Op,
    Operand,
    all_types_match,
    operand,
    prop,
    result,
)
from brogue.dialects.vector.constraints import RANKED_VECTOR, keeps_element_type, require
from brogue.ir.core import Operation, Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.types import VectorType
from brogue.support.hints import Any, Self


def _confine(op: Operation, what: str, numbers: Sequence[int], shape: Sequence[int], low: int, floor: int) -> None:
    """Each number picks one of a dimension's `size` values, counted from `low`; but `floor` is low enough."""
    for index, (number, size) in enumerate(zip(numbers, shape, strict=False)):
        if not floor <= number < size + low:
            raise op.error(f"expected {what} dimension {index} to be confined to [{low}, {size + low})")


def _check_fit(
    op: Operation, offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int], shape: Sequence[int], name: str
) -> None:
    require(op, set(strides) <= {1}, "expected strides to be confined to [1, 2)")
    ends = [offset + size for offset, size in zip(offsets, sizes, strict=True)]
    _confine(op, f"sum(offsets, {name})", ends, shape, 1, 0)


def _check_whole(op: Operation, index: int, size: int, base: int) -> None:
    """A scalable dimension cannot be cut."""
    if size != base:
        wanted = f"to match the corresponding base size from the input vector ({size} vs {base})"
        raise op.error(f"expected size at idx={index} {wanted}")


class ExtractStridedSlice(
    Op,
    name="vector.extract_strided_slice",
    traits=(PURE, keeps_element_type("operand")),
    syntax="$source attr-dict `:` type($source) `to` type(results)",
):
    """A box of a vector. Dimensions without an offset are taken whole."""

    source: Operand[VectorType] = operand(RANKED_VECTOR)
    offsets: Sequence[int] = prop(I64_ARRAY_ATTR)
    sizes: Sequence[int] = prop(I64_ARRAY_ATTR)
    strides: Sequence[int] = prop(I64_ARRAY_ATTR)
    result: Value[VectorType] = result(RANKED_VECTOR)

    @classmethod
    def build(cls, source: ValueLike, offsets: Sequence[int], sizes: Sequence[int], **keywords: Any) -> Self:
        whole = as_value(source).type
        type = VectorType([*sizes, *whole.shape[len(sizes) :]], whole.element_type, whole.scalable)
        return cls(source, offsets, sizes, [1] * len(sizes), result_types=[type], **keywords)

    def verify_signature(self) -> None:
        offsets, sizes, type = self.offsets, self.sizes, self.source.type
        if not len(offsets) == len(sizes) == len(self.strides):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        require(self, len(offsets) <= type.rank, "expected offsets attribute of rank no greater than vector rank")
        _confine(self, "offsets", offsets, type.shape, 0, 0)
        _confine(self, "sizes", sizes, type.shape, 1, 1)
        _check_fit(self, offsets, sizes, self.strides, type.shape, "sizes")
        expected = type.clone([*sizes, *type.shape[len(sizes) :]])
        if self.result.type is not expected:
            raise self.error(f"expected result type to be '{expected}'")
        for index, size in enumerate(sizes):
            if type.scalable[index]:
                _check_whole(self, index, size, type.shape[index])


class InsertStridedSlice(
    Op,
    name="vector.insert_strided_slice",
    traits=(PURE, keeps_element_type("operand #0"), all_types_match("dest", "result")),
    syntax="$valueToStore `,` $dest attr-dict `:` type($valueToStore) `into` type($dest)",
):
    """A vector with a box of it replaced."""

    value_to_store: Operand[VectorType] = operand(RANKED_VECTOR, name="valueToStore")
    dest: Operand[VectorType] = operand(RANKED_VECTOR)
    offsets: Sequence[int] = prop(I64_ARRAY_ATTR)
    strides: Sequence[int] = prop(I64_ARRAY_ATTR)
    result: Value[VectorType] = result(RANKED_VECTOR)

    def verify_signature(self) -> None:
        stored, dest = self.value_to_store.type, self.dest.type
        leading = dest.rank - stored.rank
        require(self, len(self.offsets) == dest.rank, "expected offsets of same size as destination vector rank")
        require(self, len(self.strides) == stored.rank, "expected strides of same size as source vector rank")
        require(self, leading >= 0, "expected source rank to be no greater than destination rank")
        _confine(self, "offsets", self.offsets, dest.shape, 0, 0)
        _check_fit(self, self.offsets, (0,) * leading + stored.shape, self.strides, dest.shape, "source vector shape")
        for index, scalable in enumerate(stored.scalable):
            if scalable != dest.scalable[leading + index]:
                raise self.error(f"mismatching scalable flags (at source vector idx={index})")
            if scalable:
                _check_whole(self, index, stored.shape[index], dest.shape[leading + index])
