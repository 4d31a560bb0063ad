"""Convolutions."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_BOOL_ARRAY_ATTR,
    DENSE_I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    REPEATABLE_SYNTAX,
    OpParser,
    OpPrinter,
    of_rank,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    real_part,
    sizes_agree,
)
from brogue.dialects.stablehlo.attributes import (
    ConvDimensionNumbers,
    bracketed,
    parse_entries,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_dimensions,
    check_length,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    COUNT,
    INTEGER_TENSOR,
    PRECISIONS,
    TABLE,
    TENSOR,
    is_quantized,
    static,
)
from brogue.dialects.stablehlo.products import check_precisions, check_product
from brogue.dialects.stablehlo.quantization import check_axis, check_product_elements
from brogue.dialects.stablehlo.syntax import SIGNATURE
from brogue.dialects.stablehlo.windows import window_counts
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, FloatType, RankedTensorType
from brogue.support.hints import Any

_WINDOW_KEYS = ("stride", "pad", "lhs_dilate", "rhs_dilate", "reverse")


class _Convolving(Inferring, traits=[NO_MEMORY_EFFECT]):
    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(ANY_TENSOR)
    dimension_numbers: ConvDimensionNumbers = prop(ConvDimensionNumbers)
    window_strides: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None, kw_only=True)
    lhs_dilation: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None, kw_only=True)
    rhs_dilation: Sequence[int] | None = prop(DENSE_I64_ARRAY_ATTR, default=None, kw_only=True)
    window_reversal: Sequence[bool] | None = prop(DENSE_BOOL_ARRAY_ATTR, default=None, kw_only=True)
    feature_group_count: int = prop(COUNT, kw_only=True)
    batch_group_count: int = prop(COUNT, kw_only=True)
    precision_config: Sequence[str] | None = prop(PRECISIONS, default=None, kw_only=True)
    result: TensorResult = result(ANY_TENSOR)

    def _counts(self, sizes: Sequence[int], window: Sequence[int]) -> list[int]:
        return window_counts(self, sizes, window, "lhs_dilation", "rhs_dilation")

    def infer_types(self) -> list[Type]:
        lhs, rhs, layouts = self.lhs.type, self.rhs.type, self.dimension_numbers.layouts
        require(self, lhs.rank == rhs.rank, "requires the same rank for both operands")
        for name, layout in zip(["input", "kernel", "output"], layouts, strict=True):
            check_length(self, f"the {name}'s layout", len(layout), lhs.rank)
            check_dimensions(self, f"the {name}'s layout", layout, lhs.rank)
        elements = lhs.element_type, rhs.element_type
        is_mixed = all(isinstance(real_part(each), FloatType) for each in elements) or is_quantized(elements[1])
        require(self, is_mixed or elements[0] is elements[1], "requires the same element type for both operands")
        check_precisions(self, self.precision_config)
        batch, features, *sizes = (lhs.shape[at] for at in layouts[0])
        inputs, outputs, *window = (rhs.shape[at] for at in layouts[1])
        if self.window_reversal:
            check_length(self, "window_reversal", len(self.window_reversal), len(window))
        feature_groups, batch_groups = self.feature_group_count, self.batch_group_count
        require(self, 1 in (feature_groups, batch_groups), "expects feature_group_count or batch_group_count to be 1")
        if not sizes_agree(self._share("input features", features, feature_groups), inputs):
            raise self.error(f"has {features} input features in {feature_groups} groups, but a kernel for {inputs}")
        self._share("output features", outputs, feature_groups * batch_groups)
        made = [self._share("batches", batch, batch_groups), outputs, *self._counts(sizes, window)]
        return [RankedTensorType([size for _, size in sorted(zip(layouts[2], made, strict=True))], lhs.element_type)]

    def _share(self, what: str, size: int, groups: int) -> int:
        require(
            self, size == DYNAMIC or (groups and size % groups == 0), f"cannot split {size} {what} into {groups} groups"
        )
        return size if size == DYNAMIC else size // groups

    def verify_signature(self) -> None:
        check_product(self, self.infer_types())
        check_product_elements(self)
        check_axis(self, "rhs", [self.dimension_numbers.kernel_output_feature_dimension])
        check_axis(self, "result", [self.dimension_numbers.output_feature_dimension])


class Convolution(
    _Convolving,
    name="stablehlo.convolution",
    traits=[REPEATABLE_SYNTAX],
    syntax="`(` operands `)` `dim_numbers` `=` custom<Layouts>($dimension_numbers) `,` `window` `=`"
    f" custom<Window>($window_strides, $padding, $lhs_dilation, $rhs_dilation, $window_reversal) {SIGNATURE}",
):
    """Sums the products of the kernel `rhs` with each window of `lhs`."""

    padding: Sequence[Sequence[int]] | None = prop(TABLE, default=None, kw_only=True)

    @staticmethod
    def parse_layouts(p: OpParser) -> ConvDimensionNumbers:
        return ConvDimensionNumbers.parse_letters(p)

    @staticmethod
    def print_layouts(p: OpPrinter, op: Operation, numbers: ConvDimensionNumbers) -> None:
        p.write(numbers.letters or "")

    @staticmethod
    def parse_window(p: OpParser) -> tuple[Any, ...]:
        def integers() -> list[int]:
            return p.parse_list(p.parse_integer, "[")

        def pair() -> list[int]:
            start, found = p.start, integers()
            if len(found) != 2:
                raise p.error(f"Expected array with 2 elements, got {len(found)} elements instead", start)
            return found

        def flag() -> bool:
            word = p.accept_keyword(("true", "false"))
            return bool(p.parse_integer()) if word is None else word == "true"

        readers: dict[str, Any] = dict.fromkeys(_WINDOW_KEYS, integers)
        readers |= {"pad": lambda: p.parse_list(pair, "["), "reverse": lambda: p.parse_list(flag, "[")}
        p.expect("{")
        return tuple(map(parse_entries(p, readers, "}").get, _WINDOW_KEYS))

    @staticmethod
    def print_window(p: OpPrinter, op: Operation, *parts: Sequence[Any] | None) -> None:
        given = {key: part for key, part in zip(_WINDOW_KEYS, parts, strict=True) if part is not None}
        if "pad" in given:
            given["pad"] = [bracketed(pair) for pair in given["pad"]]
        if "reverse" in given:
            given["reverse"] = ["true" if each else "false" for each in given["reverse"]]
        p.write("{" + ", ".join(f"{key} = {bracketed(part)}" for key, part in given.items()) + "}")


class DynamicConv(_Convolving, name="stablehlo.dynamic_conv"):
    """A `convolution` whose padding is an operand."""

    padding: Tensor = operand(static(of_rank(INTEGER_TENSOR, 2)))

    def _counts(self, sizes: Sequence[int], window: Sequence[int]) -> list[int]:
        require(self, tuple(self.padding.type.shape) == (len(sizes), 2), f"expects padding of shape {len(sizes)}x2")
        return super()._counts([DYNAMIC] * len(sizes), window)
