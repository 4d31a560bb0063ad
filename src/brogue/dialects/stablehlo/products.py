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
from brogue.dialects.stablehlo.agreement import (
    known_size,
    shapes_agree,
    sizes_agree,
)
from brogue.dialects.stablehlo.attributes import (
    DotAlgorithm,
    DotDimensionNumbers,
    bracketed,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_bounds,
    check_dimensions,
    check_result_shape,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    PRECISIONS,
    TENSOR,
)
from brogue.dialects.stablehlo.enums import (
    PrecisionAttr,
)
from brogue.dialects.stablehlo.quantization import check_axis, check_product_elements, check_symmetric
from brogue.dialects.stablehlo.syntax import SIGNATURE
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import RankedTensorType
from brogue.support.hints import Any


def _parse_precisions(p: OpParser) -> list[str]:
    p.expect("precision")
    p.expect("=")
    return p.parse_list(lambda: PrecisionAttr.parse(p).value, "[")


def check_precisions(op: Operation, precisions: Sequence[str] | None) -> None:
    require(op, len(precisions or ()) <= 2, "expects precision config to be empty or have <= 2 elements")


def check_product(op: Any, inferred: Sequence[Any]) -> None:
    """A product's result may have any element type."""
    check_bounds(op)
    check_result_shape(op, inferred[0].shape)


def split_product(
    op: Operation, numbers: Any, lhs: Sequence[int], rhs: Sequence[int]
) -> tuple[list[int], dict[int, int], dict[int, int]]:
    """The sizes of the batches; and for each operand, those of the dimensions that it alone has, by their index."""
    free = []
    for side, shape in (("lhs", lhs), ("rhs", rhs)):
        named = [*getattr(numbers, f"{side}_batching_dimensions"), *getattr(numbers, f"{side}_contracting_dimensions")]
        check_dimensions(op, f"the batching and contracting dimensions of {side}", named, len(shape))
        free.append({at: size for at, size in enumerate(shape) if at not in named})
    for kind in ("contracting", "batching"):
        left = [lhs[at] for at in getattr(numbers, f"lhs_{kind}_dimensions")]
        right = [rhs[at] for at in getattr(numbers, f"rhs_{kind}_dimensions")]
        if not shapes_agree(left, right):
            raise op.error(
                f"{kind} dimension sizes must match for lhs/rhs, but got {bracketed(left)} and {bracketed(right)}"
            )
    return [known_size(pair) for pair in zip(left, right, strict=True)], free[0], free[1]


class _Product(Op, traits=[NO_MEMORY_EFFECT, REPEATABLE_SYNTAX]):
    lhs: Tensor = operand(TENSOR)
    rhs: Tensor = operand(ANY_TENSOR)
    result: TensorResult = result(ANY_TENSOR)


class Dot(
    _Product,
    Inferring,
    name="stablehlo.dot",
    syntax=f"$lhs `,` $rhs `` custom<Precisions>($precision_config) {SIGNATURE}",
):
    """The product of two vectors or matrices."""

    precision_config: Sequence[str] | None = prop(PRECISIONS, default=None)

    @staticmethod
    def parse_precisions(p: OpParser) -> list[str] | None:
        return _parse_precisions(p) if p.accept(",") else None

    @staticmethod
    def print_precisions(p: OpPrinter, op: Operation, precisions: Sequence[str] | None) -> None:
        p.write("" if precisions is None else f", precision = {bracketed(precisions)}")

    def infer_types(self) -> list[Type]:
        lhs, rhs = self.lhs.type, self.rhs.type
        require(self, {lhs.rank, rhs.rank} <= {1, 2}, "expects both operands to be vectors or matrices")
        require(self, sizes_agree(lhs.shape[-1], rhs.shape[0]), "requires the same size for the contracting dimensions")
        check_precisions(self, self.precision_config)
        return [RankedTensorType([*lhs.shape[:-1], *rhs.shape[1:]], lhs.element_type)]

    def verify_signature(self) -> None:
        check_product(self, self.infer_types())


class DotGeneral(
    _Product,
    Inferring,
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

    def infer_types(self) -> list[Type]:
        check_precisions(self, self.precision_config)
        if self.algorithm is not None and set(self.precision_config or ()) - {"DEFAULT"}:
            raise self.error("must specify DEFAULT precision config when algorithm is set")
        batches, left, right = split_product(self, self.dot_dimension_numbers, self.lhs.type.shape, self.rhs.type.shape)
        return [RankedTensorType([*batches, *left.values(), *right.values()], self.lhs.type.element_type)]

    def verify_signature(self) -> None:
        check_product(self, self.infer_types())
        check_product_elements(self)
        check_symmetric(self, "rhs")
        summed = self.dot_dimension_numbers.rhs_contracting_dimensions
        check_axis(self, "rhs", [at for at in range(self.rhs.type.rank) if at not in summed])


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
