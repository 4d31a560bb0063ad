"""Linear algebra, Fourier transforms and batch normalization."""

from __future__ import annotations

from collections.abc import Sequence

from brogue import declare
from brogue.declare import (
    BOOL_ATTR,
    DENSE_I64_ARRAY_ATTR,
    F32_ATTR,
    NO_MEMORY_EFFECT,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    real_part,
    shapes_agree,
    sizes_agree,
    types_agree,
)
from brogue.dialects.stablehlo.attributes import bracketed
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_dimensions,
    check_same_element,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    DIMENSION,
    FEATURES,
    FLOAT_OR_COMPLEX_TENSOR,
    INEXACT_TENSOR,
    REAL_TENSOR,
)
from brogue.dialects.stablehlo.enums import (
    FftTypeAttr,
    TransposeAttr,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, ComplexType, RankedTensorType


class Cholesky(
    Directives,
    Inferring,
    name="stablehlo.cholesky",
    traits=[NO_MEMORY_EFFECT],
    syntax="$a (`,` `lower` `=` $lower^)? attr-dict `:` custom<UnaryTypes>(type($a), type($result))",
):
    """The lower or upper Cholesky factor of each matrix."""

    a: Tensor = operand(INEXACT_TENSOR)
    lower: bool = prop(BOOL_ATTR, optional=True, default=False)
    result: TensorResult = result(INEXACT_TENSOR)

    def infer_types(self) -> list[Type]:
        _check_square(self, self.a.type)
        return [self.a.type]


class TriangularSolve(Inferring, name="stablehlo.triangular_solve", traits=[NO_MEMORY_EFFECT]):
    """Solves `a @ x = b`, or `x @ a = b`, for triangular matrices `a`."""

    a: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)
    b: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)
    left_side: bool = prop(BOOL_ATTR)
    lower: bool = prop(BOOL_ATTR)
    unit_diagonal: bool = prop(BOOL_ATTR)
    transpose_a: str = prop(TransposeAttr)
    result: TensorResult = result(FLOAT_OR_COMPLEX_TENSOR)

    def infer_types(self) -> list[Type]:
        a, b = self.a.type, self.b.type
        _check_square(self, a)
        check_same_element(self, "both operands", [self.a, self.b])
        require(
            self, a.rank == b.rank and shapes_agree(a.shape[:-2], b.shape[:-2]), "requires the same batches for a and b"
        )
        require(self, sizes_agree(a.shape[-1], b.shape[-2 if self.left_side else -1]), f"cannot solve '{a}' for '{b}'")
        require(self, self.transpose_a != "TRANSPOSE_INVALID", "has an invalid transpose option")
        return [b]


class Fft(
    Inferring,
    name="stablehlo.fft",
    traits=[NO_MEMORY_EFFECT],
    syntax=f"$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length {SIGNATURE}",
):
    """A Fourier transform over the last one, two or three dimensions."""

    operand: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)
    fft_type: str = prop(FftTypeAttr)
    fft_length: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: TensorResult = result(FLOAT_OR_COMPLEX_TENSOR)

    def infer_types(self) -> list[Type]:
        kind, lengths, type = self.fft_type, list(self.fft_length), self.operand.type
        require(self, 1 <= len(lengths) <= min(3, type.rank), "expects 1 to 3 lengths, and a dimension for each")
        require(self, min(lengths) >= 0, "expects fft_length to be non-negative")
        is_real = type.element_type in (F32, F64)
        is_right = is_real if kind == "RFFT" else isinstance(type.element_type, ComplexType)
        require(self, is_right, f"cannot apply {kind} to elements of type '{type.element_type}'")
        if kind in ("FFT", "IFFT"):
            return [type]
        halved = [*lengths[:-1], lengths[-1] and lengths[-1] // 2 + 1]
        given, made = (lengths, halved) if is_real else (halved, lengths)
        require(
            self, shapes_agree(type.shape[-len(given) :], given), f"expects its last sizes to be {bracketed(given)}"
        )
        element = ComplexType(type.element_type) if is_real else real_part(type.element_type)
        return [RankedTensorType([*type.shape[: -len(made)], *made], element)]


class _BatchNorm(Inferring, traits=[NO_MEMORY_EFFECT]):
    operand: Tensor = operand(REAL_TENSOR)
    scale: Tensor = declare.operand(FEATURES)
    epsilon: float = prop(F32_ATTR, kw_only=True)
    feature_index: int = prop(DIMENSION, kw_only=True)

    def _check_features(self, *others: TensorResult) -> Type:
        """Gives the type that has a number for each feature."""
        check_dimensions(self, "feature_index", [self.feature_index], self.operand.type.rank)
        check_same_element(self, "all operands", [self.operand, self.scale, *others])
        count = self.operand.type.shape[self.feature_index]
        for each in (self.scale, *others):
            require(self, shapes_agree(each.type.shape, [count]), f"has {count} features, but an operand '{each.type}'")
        return RankedTensorType([count], self.operand.type.element_type)


class BatchNormInference(_BatchNorm, name="stablehlo.batch_norm_inference"):
    """Normalizes each feature with a given mean and variance."""

    offset: Tensor = operand(FEATURES)
    mean: Tensor = operand(FEATURES)
    variance: Tensor = operand(FEATURES)
    result: TensorResult = result(REAL_TENSOR)

    def infer_types(self) -> list[Type]:
        self._check_features(self.offset, self.mean, self.variance)
        return [self.operand.type]


class BatchNormTraining(_BatchNorm, name="stablehlo.batch_norm_training"):
    """Normalizes each feature with its own mean and variance, and gives those too."""

    offset: Tensor = operand(FEATURES)
    output: TensorResult = result(REAL_TENSOR)
    batch_mean: TensorResult = result(FEATURES)
    batch_var: TensorResult = result(FEATURES)

    def infer_types(self) -> list[Type]:
        return [self.operand.type, *[self._check_features(self.offset)] * 2]

    def result_names(self) -> tuple[str, ...]:
        return "output", "batch_mean", "batch_var"


class BatchNormGrad(_BatchNorm, name="stablehlo.batch_norm_grad"):
    """The gradients of `batch_norm_training`."""

    mean: Tensor = operand(FEATURES)
    variance: Tensor = operand(FEATURES)
    grad_output: Tensor = operand(REAL_TENSOR)
    grad_operand: TensorResult = result(REAL_TENSOR)
    grad_scale: TensorResult = result(FEATURES)
    grad_offset: TensorResult = result(FEATURES)

    def infer_types(self) -> list[Type]:
        require(
            self, types_agree(self.operand.type, self.grad_output.type), "requires one type for operand and grad_output"
        )
        return [self.operand.type, *[self._check_features(self.mean, self.variance)] * 2]

    def result_names(self) -> tuple[str, ...]:
        return "grad_operand", "grad_scale", "grad_offset"


def _check_square(op: Operation, type: RankedTensorType) -> None:
    require(op, type.rank >= 2 and sizes_agree(*type.shape[-2:]), f"expects square matrices, but got '{type}'")
