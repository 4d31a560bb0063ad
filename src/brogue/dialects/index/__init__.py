"""The `index` dialect: arithmetic on integers whose width the target decides.

`ops` declares the ops, and `rules` folds them where the result is the same for 32 and 64 bits. They keep the type
`index` until a lowering gives it a width.
"""

from brogue.dialects.index import ops
from brogue.dialects.index.ops import (
    Add,
    And,
    BoolConstant,
    CastS,
    CastU,
    CeilDivS,
    CeilDivU,
    Cmp,
    CmpPredicateAttr,
    Constant,
    DivS,
    DivU,
    FloorDivS,
    MaxS,
    MaxU,
    MinS,
    MinU,
    Mul,
    Or,
    RemS,
    RemU,
    Shl,
    ShrS,
    ShrU,
    SizeOf,
    Sub,
    XOr,
)
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, INDEX


def _make_constant(value: Attribute, type: Type) -> Operation | None:
    if isinstance(value, IntegerAttr) and value.type is type:
        if type is I1:
            return BoolConstant(value.value != 0)
        if type is INDEX:
            return Constant(value.value)
    return None


DIALECT = Dialect(
    "index",
    [ops],
    make_constant=_make_constant,
    rules="brogue.dialects.index.rules",
    lowering="brogue.conversions.to_llvm.index",
    summary="Arithmetic on indices",
)

__all__ = [
    "DIALECT",
    "Add",
    "And",
    "BoolConstant",
    "CastS",
    "CastU",
    "CeilDivS",
    "CeilDivU",
    "Cmp",
    "CmpPredicateAttr",
    "Constant",
    "DivS",
    "DivU",
    "FloorDivS",
    "MaxS",
    "MaxU",
    "MinS",
    "MinU",
    "Mul",
    "Or",
    "RemS",
    "RemU",
    "Shl",
    "ShrS",
    "ShrU",
    "SizeOf",
    "Sub",
    "XOr",
]
