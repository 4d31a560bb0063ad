"""The `arith` dialect: arithmetic on integers and floats, and on each element of vectors and tensors.

`integers`, `floats`, `comparisons`, `casts` and `constants` declare the ops, and `operators` says which of them
Python's operators make. `rules` folds them: `folding` takes constants apart into bit patterns, and `integer_math` or
`ir.float_math` computes with those. `expand` is the pass that spells out the harder ops with simpler ones.
"""

from typing import TYPE_CHECKING

from brogue.dialects.arith import attributes, constants, floats, integers
from brogue.dialects.arith.attributes import FastMathAttr, OverflowAttr
from brogue.dialects.arith.constants import Constant, constant, make_constant
from brogue.dialects.arith.floats import AddF, DivF, MaximumF, MaxNumF, MinimumF, MinNumF, MulF, NegF, RemF, SubF
from brogue.dialects.arith.integers import (
    AddI,
    AddUIExtended,
    AndI,
    CeilDivSI,
    CeilDivUI,
    DivSI,
    DivUI,
    FloorDivSI,
    MaxSI,
    MaxUI,
    MinSI,
    MinUI,
    MulI,
    MulSIExtended,
    MulUIExtended,
    OrI,
    RemSI,
    RemUI,
    ShLI,
    ShRSI,
    ShRUI,
    SubI,
    XOrI,
)
from brogue.dialects.arith.operators import OPERATORS
from brogue.ir.dialect import Dialect, LazyOps

DIALECT = Dialect(
    "arith",
    [attributes, constants, floats, integers],
    make_constant=make_constant,
    operators=OPERATORS,
    rules="brogue.dialects.arith.rules",
    lowering="brogue.conversions.to_llvm.arith",
    summary="Arithmetic on integers and floats",
)
_ops = LazyOps(DIALECT, globals(), "comparisons casts")

if TYPE_CHECKING:
    from brogue.dialects.arith.casts import (
        Bitcast,
        ExtF,
        ExtSI,
        ExtUI,
        FPToSI,
        FPToUI,
        IndexCast,
        IndexCastUI,
        ScalingExtF,
        ScalingTruncF,
        SIToFP,
        TruncF,
        TruncI,
        UIToFP,
    )
    from brogue.dialects.arith.comparisons import CmpF, CmpI, Select
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "AddF",
    "AddI",
    "AddUIExtended",
    "AndI",
    "Bitcast",
    "CeilDivSI",
    "CeilDivUI",
    "CmpF",
    "CmpI",
    "Constant",
    "DivF",
    "DivSI",
    "DivUI",
    "ExtF",
    "ExtSI",
    "ExtUI",
    "FPToSI",
    "FPToUI",
    "FastMathAttr",
    "FloorDivSI",
    "IndexCast",
    "IndexCastUI",
    "MaxNumF",
    "MaxSI",
    "MaxUI",
    "MaximumF",
    "MinNumF",
    "MinSI",
    "MinUI",
    "MinimumF",
    "MulF",
    "MulI",
    "MulSIExtended",
    "MulUIExtended",
    "NegF",
    "OrI",
    "OverflowAttr",
    "RemF",
    "RemSI",
    "RemUI",
    "SIToFP",
    "ScalingExtF",
    "ScalingTruncF",
    "Select",
    "ShLI",
    "ShRSI",
    "ShRUI",
    "SubF",
    "SubI",
    "TruncF",
    "TruncI",
    "UIToFP",
    "XOrI",
    "constant",
]
