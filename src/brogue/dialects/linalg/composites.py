"""Ops that stand for several nests of loops, and so are not structured: softmax and the Winograd transforms."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    I64_ATTR,
    READ,
    WRITE,
    Constraint,
    Effect,
    Enum,
    Op,
    Operand,
    all_element_types_match,
    enum_attr,
    of_rank,
    operand,
    predicate_trait,
    prop,
    result,
)
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.views import could_be_equal
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, MemRefType, RankedTensorType, ShapedType, TensorType


class IntoOutput(Op, DestinationStyle):
    """A base for ops whose second operand is their one destination."""

    def destination_indices(self) -> Sequence[int]:
        return (1,)

    def infer_types(self) -> list[Type]:
        return [type for type in self.operand_types[1:] if isinstance(type, TensorType)]

    def accepts_inferred_types(self, types: Sequence[Type]) -> bool:
        return True  # the interface has compared them, and says more about a mismatch


def _has_one_element_type(op: Softmax) -> bool:
    return op.input.type.element_type is op.output.type.element_type


class Softmax(
    IntoOutput,
    name="linalg.softmax",
    traits=(predicate_trait("input and output have same element type", _has_one_element_type),),
    syntax="attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)`"
    " `outs` `(` $output `:` type($output) `)` (`->` type($result)^)?",
):
    """The exponential of each element, divided by the sum of those along one axis."""

    input: Operand[ShapedType] = operand(ShapedType)
    output: Operand[ShapedType] = operand(ShapedType)
    dimension: int = prop(I64_ATTR)
    result_tensors: Sequence[Value[RankedTensorType]] = result(RankedTensorType, variadic=True, name="result")

    def effects(self) -> list[Effect]:
        reads = [Effect(READ, value) for value in self.operands if isinstance(value.type, MemRefType)]
        return [*reads, Effect(WRITE, self.output)] if isinstance(self.output.type, MemRefType) else reads

    def verify_signature(self) -> None:
        source, target = self.input.type, self.output.type
        if not (source.has_rank and target.has_rank and _agree(source.shape, target.shape)):
            raise self.error("incompatible output shape")
        if not 0 <= self.dimension < source.rank:
            raise self.error("incorrect dimension specified")


def _agree(first: Sequence[int], second: Sequence[int]) -> bool:
    return len(first) == len(second) and all(map(could_be_equal, first, second))


def _tensor(rank: int) -> Constraint:
    return of_rank(RankedTensorType, rank, summary=f"{rank}D tensor of any type values")


def _syntax(source: str) -> str:
    ins, outs = f"`ins` `(` ${source} `:` type(${source}) `)`", "`outs` `(` $output `:` type($output) `)`"
    return f"attr-dict `fmr` `(` $fmr `)` {ins} {outs} `->` type($result)"


_FMR = enum_attr(Enum("mlir::linalg::WinogradConv2DFmr", ["F_2_3", "F_4_3", "F_2_5"]), 32)


def _m_and_r(fmr: str) -> tuple[int, int]:
    _, m, r = fmr.split("_")
    return int(m), int(r)


class _Winograd(IntoOutput):
    """A step of the convolution F(m, r), which makes tiles of m outputs with a filter of r elements."""

    def _expect(self, shape: Sequence[int]) -> None:
        if not _agree(shape, self.operands[1].type.shape):
            raise self.error("the output shape is not expected")


class WinogradFilterTransform(
    _Winograd,
    name="linalg.winograd_filter_transform",
    traits=(all_element_types_match("filter", "output"),),
    syntax=_syntax("filter"),
):
    """Takes a filter of shape (F, H, W, C) to the domain in which Winograd's convolution multiplies."""

    filter: Operand[RankedTensorType] = operand(_tensor(4))
    output: Operand[RankedTensorType] = operand(_tensor(4))
    fmr: str = prop(_FMR)
    result: Value[RankedTensorType] = result(_tensor(4))

    def verify_signature(self) -> None:
        (m, r), (features, height, width, channels) = _m_and_r(self.fmr), self.filter.type.shape
        for noun, size in (("height", height), ("width", width)):
            if size not in (r, 1):
                raise self.error(f"expect filter {noun} either equals to r or 1")
        if height == width == 1:
            raise self.error("expect either filter height or width equals to r")
        self._expect([m + r - 1 if size == r else 1 for size in (height, width)] + [channels, features])


class WinogradInputTransform(
    _Winograd,
    name="linalg.winograd_input_transform",
    traits=(all_element_types_match("input", "output"),),
    syntax=_syntax("input"),
):
    """Cuts an input of shape (N, H, W, C) into tiles, and takes each to Winograd's domain."""

    input: Operand[RankedTensorType] = operand(_tensor(4))
    output: Operand[RankedTensorType] = operand(_tensor(6))
    fmr: str = prop(_FMR)
    result: Value[RankedTensorType] = result(_tensor(6))

    def verify_signature(self) -> None:
        (m, r), (batch, *sizes, channels) = _m_and_r(self.fmr), self.input.type.shape
        tiles, counts = [], []
        for size, stated in zip(sizes, self.output.type.shape, strict=False):
            is_transformed = stated != 1 or size == DYNAMIC
            tiles.append(m + r - 1 if is_transformed else 1)
            counts.append(max(size - r + 1, 0) // m if is_transformed and size != DYNAMIC else size)
        self._expect([*tiles, *counts, batch, channels])


class WinogradOutputTransform(
    _Winograd,
    name="linalg.winograd_output_transform",
    traits=(all_element_types_match("value", "output"),),
    syntax=_syntax("value"),
):
    """Takes the multiplied tiles back from Winograd's domain, into an output of shape (N, H, W, F)."""

    value: Operand[RankedTensorType] = operand(_tensor(6))
    output: Operand[RankedTensorType] = operand(_tensor(4))
    fmr: str = prop(_FMR)
    result: Value[RankedTensorType] = result(_tensor(4))

    def verify_signature(self) -> None:
        (m, r), shape = _m_and_r(self.fmr), self.value.type.shape
        sizes = []
        for noun, tile, count in zip(("height", "width"), shape[:2], shape[2:4], strict=True):
            if DYNAMIC in (tile, count):
                sizes.append(DYNAMIC)
            elif tile in (1, m + r - 1):
                sizes.append(count if tile == 1 else m * count)
            else:
                raise self.error(f"expect input {noun} equals to input tile size")
        self._expect([shape[4], *sizes, shape[5]])
