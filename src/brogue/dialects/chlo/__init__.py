"""The `chlo` dialect: special functions, and other ops that JAX uses and `stablehlo` lacks.

`functions` has the elementwise ops, `ops` those on whole tensors, and `broadcasting` those that other frameworks emit.
They are checked with the helpers of `stablehlo`, and lowered together with it.
"""

from importlib import import_module

from brogue.dialects.chlo import attributes
from brogue.dialects.chlo.attributes import (
    ComparisonDirectionAttr,
    ComparisonTypeAttr,
    PrecisionAttr,
    RaggedDotDimensionNumbers,
)
from brogue.ir.dialect import Dialect, LazyOps
from brogue.support.hints import TYPE_CHECKING

DIALECT = Dialect(
    "chlo",
    [attributes],
    lowering="brogue.conversions.stablehlo_to_linalg",
    decode_attribute=lambda r: import_module(f"{__name__}.bytecode").ATTRIBUTES.read(r),
    summary="The functions that JAX uses beside StableHLO",
)
_ops = LazyOps(DIALECT, globals(), "functions ops broadcasting")

if TYPE_CHECKING:
    from brogue.dialects.chlo.broadcasting import (
        BroadcastAdd,
        BroadcastAnd,
        BroadcastAtan2,
        BroadcastCompare,
        BroadcastComplex,
        BroadcastDivide,
        BroadcastMaximum,
        BroadcastMinimum,
        BroadcastMultiply,
        BroadcastNextAfter,
        BroadcastOr,
        BroadcastPolygamma,
        BroadcastPower,
        BroadcastRemainder,
        BroadcastSelect,
        BroadcastShiftLeft,
        BroadcastShiftRightArithmetic,
        BroadcastShiftRightLogical,
        BroadcastSubtract,
        BroadcastXor,
        BroadcastZeta,
        Constant,
        ConstantLike,
    )
    from brogue.dialects.chlo.functions import (
        Acos,
        Acosh,
        Asin,
        AsinAcosKernel,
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
    from brogue.dialects.chlo.ops import RaggedDot, Scan, TopK
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "Acos",
    "Acosh",
    "Asin",
    "AsinAcosKernel",
    "Asinh",
    "Atan",
    "Atanh",
    "BesselI1e",
    "Binary",
    "BroadcastAdd",
    "BroadcastAnd",
    "BroadcastAtan2",
    "BroadcastCompare",
    "BroadcastComplex",
    "BroadcastDivide",
    "BroadcastMaximum",
    "BroadcastMinimum",
    "BroadcastMultiply",
    "BroadcastNextAfter",
    "BroadcastOr",
    "BroadcastPolygamma",
    "BroadcastPower",
    "BroadcastRemainder",
    "BroadcastSelect",
    "BroadcastShiftLeft",
    "BroadcastShiftRightArithmetic",
    "BroadcastShiftRightLogical",
    "BroadcastSubtract",
    "BroadcastXor",
    "BroadcastZeta",
    "ComparisonDirectionAttr",
    "ComparisonTypeAttr",
    "Conj",
    "Constant",
    "ConstantLike",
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
    "Scan",
    "Sinh",
    "Square",
    "Tan",
    "TopK",
    "Unary",
    "Zeta",
]
