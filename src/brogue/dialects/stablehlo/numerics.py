"""Linear algebra, Fourier transforms and batch normalization."""

from __future__ import annotations

from collections.abc import Sequence

from brogue import declare
from brogue.declare import (
    BOOL_ATTR,
    DENSE_I64_ARRAY_ATTR,
    F32_ATTR,
    NO_MEMORY_EFFECT,
    Op,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult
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


class Cholesky(
    Directives,
    name="stablehlo.cholesky",
    traits=[NO_MEMORY_EFFECT],
    syntax="$a (`,` `lower` `=` $lower^)? attr-dict `:` custom<UnaryTypes>(type($a), type($result))",
):
    """The lower or upper Cholesky factor of each matrix."""

    a: Tensor = operand(INEXACT_TENSOR)
    lower: bool = prop(BOOL_ATTR, optional=True, default=False)
    result: TensorResult = result(INEXACT_TENSOR)


class TriangularSolve(Op, name="stablehlo.triangular_solve", traits=[NO_MEMORY_EFFECT]):
    """Solves `a @ x = b`, or `x @ a = b`, for triangular matrices `a`."""

    a: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)
    b: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)
    left_side: bool = prop(BOOL_ATTR)
    lower: bool = prop(BOOL_ATTR)
    unit_diagonal: bool = prop(BOOL_ATTR)
    transpose_a: str = prop(TransposeAttr)
    result: TensorResult = result(FLOAT_OR_COMPLEX_TENSOR)


class Fft(
    Op,
    name="stablehlo.fft",
    traits=[NO_MEMORY_EFFECT],
    syntax=f"$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length {SIGNATURE}",
):
    """A Fourier transform over the last one, two or three dimensions."""

    operand: Tensor = operand(FLOAT_OR_COMPLEX_TENSOR)
    fft_type: str = prop(FftTypeAttr)
    fft_length: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: TensorResult = result(FLOAT_OR_COMPLEX_TENSOR)


class _BatchNorm(Op, traits=[NO_MEMORY_EFFECT]):
    operand: Tensor = operand(REAL_TENSOR)
    scale: Tensor = declare.operand(FEATURES)
    epsilon: float = prop(F32_ATTR, kw_only=True)
    feature_index: int = prop(DIMENSION, kw_only=True)


class BatchNormInference(_BatchNorm, name="stablehlo.batch_norm_inference"):
    """Normalizes each feature with a given mean and variance."""

    offset: Tensor = operand(FEATURES)
    mean: Tensor = operand(FEATURES)
    variance: Tensor = operand(FEATURES)
    result: TensorResult = result(REAL_TENSOR)


class BatchNormTraining(_BatchNorm, name="stablehlo.batch_norm_training"):
    """Normalizes each feature with its own mean and variance, and gives those too."""

    offset: Tensor = operand(FEATURES)
    output: TensorResult = result(REAL_TENSOR)
    batch_mean: TensorResult = result(FEATURES)
    batch_var: TensorResult = result(FEATURES)


class BatchNormGrad(_BatchNorm, name="stablehlo.batch_norm_grad"):
    """The gradients of `batch_norm_training`."""

    mean: Tensor = operand(FEATURES)
    variance: Tensor = operand(FEATURES)
    grad_output: Tensor = operand(REAL_TENSOR)
    grad_operand: TensorResult = result(REAL_TENSOR)
    grad_scale: TensorResult = result(FEATURES)
    grad_offset: TensorResult = result(FEATURES)
