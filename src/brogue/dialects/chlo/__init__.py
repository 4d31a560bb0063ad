"""The `chlo` dialect, as far as JAX emits it: special functions and other ops that `stablehlo` lacks."""

from brogue.dialects.chlo import attributes
from brogue.dialects.chlo.attributes import PrecisionAttr, RaggedDotDimensionNumbers
from brogue.ir.dialect import Dialect, LazyOps
from brogue.support.hints import TYPE_CHECKING

DIALECT = Dialect(
    "chlo",
    [attributes],
    lowering="brogue.conversions.stablehlo_to_linalg",
    summary="The functions that JAX uses beside StableHLO",
)
_ops = LazyOps(DIALECT, globals(), "functions ops")

if TYPE_CHECKING:
    from brogue.dialects.chlo.functions import (
        Acos,
        Acosh,
        Asin,
        Asinh,
        Atan,
        Atanh,
        BesselI1e,
        Binary,
        Conj,
        Cosh,
        Digamma,
        Erf,
        Erfc,
        ErfInv,
        IsInf,
        IsNegInf,
        IsPosInf,
        Lgamma,
        Mulhi,
        NextAfter,
        Polygamma,
        Sinh,
        Square,
        Tan,
        Unary,
        Zeta,
    )
    from brogue.dialects.chlo.ops import RaggedDot, TopK
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "Acos",
    "Acosh",
    "Asin",
    "Asinh",
    "Atan",
    "Atanh",
    "BesselI1e",
    "Binary",
    "Conj",
    "Cosh",
    "Digamma",
    "Erf",
    "ErfInv",
    "Erfc",
    "IsInf",
    "IsNegInf",
    "IsPosInf",
    "Lgamma",
    "Mulhi",
    "NextAfter",
    "Polygamma",
    "PrecisionAttr",
    "RaggedDot",
    "RaggedDotDimensionNumbers",
    "Sinh",
    "Square",
    "Tan",
    "TopK",
    "Unary",
    "Zeta",
]
