"""The dialect's enumerations. An op gives and takes each as its keyword, such as `"LT"`."""

from __future__ import annotations

from brogue.declare import Constraint, Enum, EnumAttr, TermParser, TermPrinter
from brogue.ir.term import Attribute

PRECISION = Enum("::mlir::stablehlo::Precision", ["DEFAULT", "HIGH", "HIGHEST"])
COMPARISON_DIRECTION = Enum("::mlir::stablehlo::ComparisonDirection", ["EQ", "NE", "GE", "GT", "LE", "LT"])
COMPARISON_TYPE = Enum("::mlir::stablehlo::ComparisonType", ["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"])
FFT_TYPE = Enum("::mlir::stablehlo::FftType", ["FFT", "IFFT", "RFFT", "IRFFT"])
TRANSPOSE = Enum("::mlir::stablehlo::Transpose", ["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"])
RNG_DISTRIBUTION = Enum("::mlir::stablehlo::RngDistribution", {"UNIFORM": 1, "NORMAL": 2})
RNG_ALGORITHM = Enum("::mlir::stablehlo::RngAlgorithm", ["DEFAULT", "THREE_FRY", "PHILOX"])
ACCURACY_MODE = Enum("::mlir::stablehlo::ResultAccuracyMode", ["DEFAULT", "HIGHEST", "TOLERANCE"])
_API_VERSIONS = "UNSPECIFIED ORIGINAL STATUS_RETURNING STATUS_RETURNING_UNIFIED TYPED_FFI".split()
API_VERSION = Enum(
    "::mlir::stablehlo::CustomCallApiVersion",
    [f"API_VERSION_{name}" for name in _API_VERSIONS],
    "Custom call API version",
)


class _KeywordSyntax:
    """jaxlib writes one space before an enum's keyword, where MLIR 22 would write two."""

    def __init__(self, cls: type[EnumAttr]) -> None:
        self.cls = cls

    def parse(self, p: TermParser) -> Attribute:
        return p.parse_stripped(self.cls)

    def accept(self, p: TermParser) -> Attribute | None:
        return self.parse(p) if p.spelling in self.cls.enum.cases or p.spelling.startswith("#") else None

    def print(self, p: TermPrinter, attribute: EnumAttr) -> None:
        p.write(attribute.value)


class _Keyword(EnumAttr):
    @classmethod
    def constraint(cls) -> Constraint:
        return super().constraint().replace(syntax=_KeywordSyntax(cls))


class PrecisionAttr(_Keyword, name="stablehlo.precision", enum=PRECISION):
    """How exactly an accelerator is to treat one operand of a product."""


class ComparisonDirectionAttr(_Keyword, name="stablehlo.comparison_direction", enum=COMPARISON_DIRECTION):
    """The relation that a comparison tests."""


class ComparisonTypeAttr(_Keyword, name="stablehlo.comparison_type", enum=COMPARISON_TYPE):
    """The order that a comparison uses."""


class FftTypeAttr(_Keyword, name="stablehlo.fft_type", enum=FFT_TYPE):
    """The direction of a Fourier transform, and whether one side of it is real."""


class TransposeAttr(_Keyword, name="stablehlo.transpose", enum=TRANSPOSE):
    """What a triangular solve first does to its matrix."""


class RngDistributionAttr(_Keyword, name="stablehlo.rng_distribution", enum=RNG_DISTRIBUTION):
    """The distribution that random numbers are drawn from."""


class RngAlgorithmAttr(_Keyword, name="stablehlo.rng_algorithm", enum=RNG_ALGORITHM):
    """The generator of random bits."""


class ResultAccuracyModeAttr(
    EnumAttr, name="stablehlo.result_accuracy_mode", enum=ACCURACY_MODE, syntax="`<` $value `>`"
):
    """How the accuracy of a function is asked for."""
