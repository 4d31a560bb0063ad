"""`vector.print`, as calls of `printf` that write what MLIR's runtime library writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.by_row import require_llvm_floats
from brogue.conversions.to_llvm.lanes import lanes_of, require_fixed
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.dialects import llvm, vector
from brogue.ir.types import F64, I32, I64, INDEX, FloatType, IntegerType, VectorType, element_type_or_self
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_PUNCTUATION: Final = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


def _is_signed(type: Any) -> bool:
    return isinstance(type, IntegerType) and type.width > 1 and not type.is_unsigned


def _promoted(value: V, type: Any) -> V:
    if isinstance(type, FloatType):
        return value if type is F64 else llvm.FPExt.build(value, F64).result
    return make.resize(value, I64, _is_signed(type))


def _nested(shape: Sequence[int], conversion: str) -> str:
    return f"( {', '.join([_nested(shape[1:], conversion)] * shape[0])} )" if shape else conversion


@RULES.lower("vector.print")
def _print(op: vector.Print, lowering: LLVMLowering) -> None:
    require_llvm_floats(op)
    require_fixed(op)
    source, text = op.source, _PUNCTUATION[op.punctuation]
    values: list[V] = []
    if op.string_literal is not None:
        text = op.string_literal.replace("%", "%%")
    elif source is not None:
        type: Any = element_type_or_self(source.type)
        if type is not INDEX and not (isinstance(type, IntegerType | FloatType) and type.width <= 64):
            raise op.error(f"cannot be lowered: there is no way to print '{type}'")
        conversion = "%g" if isinstance(type, FloatType) else "%lld" if _is_signed(type) else "%llu"
        if isinstance(source.type, VectorType):
            values = [make.lane(*lane) for lane in lanes_of(lowering, source).values()]
            conversion = _nested(source.type.shape or (1,), conversion)
        else:
            values = [lowering.get(source)]
        values, text = [_promoted(value, type) for value in values], conversion + text
    lowering.call("printf", [lowering.library.string(text), *values], I32, fixed=1)
