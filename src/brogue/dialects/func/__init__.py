"""The `func` dialect: functions, calls and returns.

`ops` declares them, with the interfaces through which passes follow a call to its callee. `defining` runs a decorated
Python function on the arguments of a new `func.func`, and so fills its body. `rules` has the canonical forms.
"""

from brogue.dialects.func import ops
from brogue.dialects.func.defining import define
from brogue.dialects.func.ops import Call, CallIndirect, Constant, Func, Return
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FunctionType


def _make_constant(value: Attribute, type: Type) -> Operation | None:
    if isinstance(value, SymbolRefAttr) and not value.nested and isinstance(type, FunctionType):
        return Constant(value.root, result_types=[type])
    return None


DIALECT = Dialect(
    "func",
    [ops],
    make_constant=_make_constant,
    rules="brogue.dialects.func.rules",
    lowering="brogue.conversions.to_llvm.func",
    summary="Functions and calls",
)

__all__ = ["DIALECT", "Call", "CallIndirect", "Constant", "Func", "Return", "define"]
