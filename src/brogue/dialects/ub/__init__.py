"""The `ub` dialect: undefined behaviour.

`ops` declares poison and unreachable code. A fold in `arith`, for one, may give the poison attribute, and the op that
is made to hold that constant is this dialect's.
"""

from brogue.dialects.ub import ops
from brogue.dialects.ub.ops import POISON, Poison, PoisonAttr, PoisonLike, Unreachable
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.term import Attribute, Type


def _make_constant(value: Attribute, type: Type) -> Operation | None:
    return Poison(value, result_types=[type]) if isinstance(value, PoisonLike) else None


DIALECT = Dialect(
    "ub", [ops], make_constant=_make_constant, lowering="brogue.conversions.to_llvm.ub", summary="Undefined behaviour"
)

__all__ = ["DIALECT", "POISON", "Poison", "PoisonAttr", "PoisonLike", "Unreachable"]
