"""The `complex` dialect: arithmetic on complex numbers whose parts are floats.

`ops` declares the ops, and `rules` simplifies them. To run, they become ops of `arith` and `math` on the two parts.
"""

from brogue.dialects.complex import attributes, ops
from brogue.dialects.complex.attributes import NumberAttr
from brogue.dialects.complex.ops import (
    Abs,
    Add,
    Angle,
    Atan2,
    Bitcast,
    Conj,
    Constant,
    Cos,
    Create,
    Div,
    Equal,
    Exp,
    Expm1,
    Im,
    Log,
    Log1p,
    Mul,
    Neg,
    NotEqual,
    Pow,
    Powi,
    Re,
    Rsqrt,
    Sign,
    Sin,
    Sqrt,
    Sub,
    Tan,
    Tanh,
    constant,
    make_constant,
)
from brogue.ir.dialect import Dialect

DIALECT = Dialect(
    "complex",
    [attributes, ops],
    make_constant=make_constant,
    rules="brogue.dialects.complex.rules",
    summary="Complex numbers",
)

__all__ = [
    "DIALECT",
    "Abs",
    "Add",
    "Angle",
    "Atan2",
    "Bitcast",
    "Conj",
    "Constant",
    "Cos",
    "Create",
    "Div",
    "Equal",
    "Exp",
    "Expm1",
    "Im",
    "Log",
    "Log1p",
    "Mul",
    "Neg",
    "NotEqual",
    "NumberAttr",
    "Pow",
    "Powi",
    "Re",
    "Rsqrt",
    "Sign",
    "Sin",
    "Sqrt",
    "Sub",
    "Tan",
    "Tanh",
    "constant",
]
