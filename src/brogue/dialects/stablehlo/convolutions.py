"""Convolutions."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_BOOL_ARRAY_ATTR,
    DENSE_I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    REPEATABLE_SYNTAX,
    Op,
    OpParser,
    OpPrinter,
    of_rank,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.attributes import (
    ConvDimensionNumbers,
    bracketed,
    parse_entries,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    COUNT,
    INTEGER_TENSOR,
    PRECISIONS,
    TABLE,
    TENSOR,
    static,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE
from brogue.ir.core import Operation
from brogue.support.hints import Any

_WINDOW_KEYS = ("stride", "pad", "lhs_dilate", "rhs_dilate", "reverse")


class _Convolving(Op, traits=[NO_MEMORY_EFFECT]):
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
