"""The `arith` dialect: arithmetic on integers and floats, and on each element of vectors and tensors.

`integers`, `floats`, `comparisons`, `casts` and `constants` declare the ops. `rules` folds them: `folding` takes
constants apart into bit patterns, and `integer_math` or `ir.float_math` computes with those. `expand`
is the pass that spells out the harder ops with simpler ones.
"""

from brogue.dialects.arith import attributes, constants
from brogue.dialects.arith.attributes import FastMathAttr, OverflowAttr
from brogue.dialects.arith.constants import Constant, constant, make_constant
from brogue.ir.dialect import Dialect, LazyOps
from brogue.support.hints import TYPE_CHECKING, Any

# The ops that Python's operators make of values. Integers are signed, and divide as Python's do.
_OPERATORS: dict[tuple[str, str], Any] = {
    ("+", "integer"): "arith.addi",
    ("-", "integer"): "arith.subi",
    ("*", "integer"): "arith.muli",
    ("//", "integer"): "arith.floordivsi",
    ("%", "integer"): lambda lhs, rhs: lhs - lhs // rhs * rhs,
    ("&", "integer"): "arith.andi",
    ("|", "integer"): "arith.ori",
    ("^", "integer"): "arith.xori",
    ("<<", "integer"): "arith.shli",
    (">>", "integer"): "arith.shrsi",
    ("negate", "integer"): lambda value: 0 - value,
    ("+", "float"): "arith.addf",
    ("-", "float"): "arith.subf",
    ("*", "float"): "arith.mulf",
    ("/", "float"): "arith.divf",
    ("negate", "float"): "arith.negf",
}

DIALECT = Dialect(
    "arith",
    [attributes, constants],
    make_constant=make_constant,
    operators=_OPERATORS,
    rules="brogue.dialects.arith.rules",
    lowering="brogue.conversions.to_llvm.arith",
    summary="Arithmetic on integers and floats",
)
_ops = LazyOps(DIALECT, globals(), "integers floats comparisons casts")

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
