"""Products of matrices and of tensors."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    NO_MEMORY_EFFECT,
    PURE,
    REPEATABLE_SYNTAX,
    STRING_ATTR,
    Op,
    OpParser,
    OpPrinter,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.attributes import (
    DotAlgorithm,
    DotDimensionNumbers,
    bracketed,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    PRECISIONS,
    TENSOR,
)
from brogue.dialects.stablehlo.enums import (
    PrecisionAttr,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE
from brogue.ir.core import Operation


def _parse_precisions(p: OpParser) -> list[str]:
    p.expect("precision")
    p.expect("=")
    return p.parse_list(lambda: PrecisionAttr.parse(p).value, "[")


class _Product(Op, traits=[NO_MEMORY_EFFECT, REPEATABLE_SYNTAX]):
    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(ANY_TENSOR)
    result: TensorResult = result(ANY_TENSOR)


class Dot(_Product, name="stablehlo.dot", syntax=f"$lhs `,` $rhs `` custom<Precisions>($precision_config) {SIGNATURE}"):
    """The product of two vectors or matrices."""

    precision_config: Sequence[str] | None = prop(PRECISIONS, default=None)

    @staticmethod
    def parse_precisions(p: OpParser) -> list[str] | None:
        return _parse_precisions(p) if p.accept(",") else None

    @staticmethod
    def print_precisions(p: OpPrinter, op: Operation, precisions: Sequence[str] | None) -> None:
        p.write("" if precisions is None else f", precision = {bracketed(precisions)}")


class DotGeneral(
    _Product,
    name="stablehlo.dot_general",
    syntax=f"$lhs `,` $rhs `,` custom<Options>($dot_dimension_numbers, $precision_config, $algorithm) {SIGNATURE}",
):
    """Sums products over the contracting dimensions. The result has the batches, the rest of `lhs`, then of `rhs`."""

    dot_dimension_numbers: DotDimensionNumbers = prop(DotDimensionNumbers)
    precision_config: Sequence[str] | None = prop(PRECISIONS, default=None)
    algorithm: DotAlgorithm | None = prop(DotAlgorithm, default=None)

    @staticmethod
    def parse_options(p: OpParser) -> tuple[DotDimensionNumbers, list[str] | None, DotAlgorithm | None]:
        def pair() -> list[list[int]]:
            p.expect("=")
            left = p.parse_list(p.parse_integer, "[")
            p.expect("x")
            return [left, p.parse_list(p.parse_integer, "[")]

        batching: list[list[int]] = [[], []]
        if p.accept("batching_dims"):
            batching = pair()
            p.expect(",")
        p.expect("contracting_dims")
        numbers, precisions = DotDimensionNumbers(*batching, *pair()), None
        more = p.accept(",")
        if more and p.spelling != "algorithm":
            precisions, more = _parse_precisions(p), p.accept(",")
        if not more:
            return numbers, precisions, None
        p.expect("algorithm")
        p.expect("=")
        return numbers, precisions, p.parse_stripped(DotAlgorithm)

    @staticmethod
    def print_options(
        p: OpPrinter,
        op: Operation,
        numbers: DotDimensionNumbers,
        precisions: Sequence[str] | None,
        algorithm: DotAlgorithm | None,
    ) -> None:
        batching = numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions
        contracting = numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions
        if any(batching):
            p.write(f"batching_dims = {' x '.join(map(bracketed, batching))}, ")
        p.write(f"contracting_dims = {' x '.join(map(bracketed, contracting))}")
        Dot.print_precisions(p, op, precisions)
        if algorithm is not None:
            p.write(", algorithm = ")
            p.stripped(algorithm)


class Einsum(_Product, name="stablehlo.einsum", syntax=f"$lhs `,` $rhs `,` `config` `=` $einsum_config {SIGNATURE}"):
    """A product in Einstein's notation, such as `"ab,bc->ac"`."""

    einsum_config: str = prop(STRING_ATTR)


class UnaryEinsum(
    Op, name="stablehlo.unary_einsum", traits=[PURE], syntax=f"$operand `,` `config` `=` $einsum_config {SIGNATURE}"
):
    """Sums or transposes one tensor, in Einstein's notation."""

    operand: Tensor = operand(TENSOR)
    einsum_config: str = prop(STRING_ATTR)
    result: TensorResult = result(TENSOR)
