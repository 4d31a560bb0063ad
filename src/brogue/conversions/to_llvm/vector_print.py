"""`vector.print`, as calls of `printf` that write what MLIR's runtime library writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.elementwise import require_llvm_floats
from brogue.conversions.to_llvm.lanes import lanes_of, require_fixed
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.dialects import vector
from brogue.ir.types import F64, I32, I64, INDEX, FloatType, IntegerType, VectorType, element_type_or_self

_PUNCTUATION: Final = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


def _is_signed(type: Any) -> bool:
    return isinstance(type, IntegerType) and type.width > 1 and not type.is_unsigned


def _promoted(b: Lowering, value: V, type: Any) -> V:
    if isinstance(type, FloatType):
        return value if type is F64 else b.emit("fpext", [value], F64)
    return b.resize(value, I64, _is_signed(type))


def _nested(shape: Sequence[int], conversion: str) -> str:
    return f"( {', '.join([_nested(shape[1:], conversion)] * shape[0])} )" if shape else conversion


@lowers("vector.print")
def _print(op: vector.Print, b: Lowering) -> None:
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
            values = [b.lane(*lane) for lane in lanes_of(b, source).values()]
            conversion = _nested(source.type.shape or (1,), conversion)
        else:
            values = [b.get(source)]
        values, text = [_promoted(b, value, type) for value in values], conversion + text
    b.library.call(b, "printf", [b.library.string(b, text), *values], I32, fixed=1)
