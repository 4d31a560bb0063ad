"""What Python's operators make where a builder's dialect is `spirv`.

`//` and `%` are left out: Vulkan does not define a remainder of negative numbers.
"""

from __future__ import annotations

from collections.abc import Callable

from brogue.dialects.spirv.base import TableOp
from brogue.ir.core import Operation, Value
from brogue.ir.types import I1, element_type_or_self


def operators(op_class: Callable[[str], type[TableOp]]) -> dict[tuple[str, str], Callable[..., Operation]]:
    """`op_class` gives a class by its name. It is asked late, since the classes are made on first use."""

    def maker(name: str, for_booleans: str = "") -> Callable[..., Operation]:
        def make(*operands: Value) -> Operation:
            is_logical = for_booleans and element_type_or_self(operands[0].type) is I1
            return op_class(for_booleans if is_logical else name)(*operands)

        return make

    return {
        ("+", "integer"): maker("IAdd"),
        ("-", "integer"): maker("ISub"),
        ("*", "integer"): maker("IMul"),
        ("&", "integer"): maker("BitwiseAnd", "LogicalAnd"),
        ("|", "integer"): maker("BitwiseOr", "LogicalOr"),
        ("^", "integer"): maker("BitwiseXor", "LogicalNotEqual"),
        ("<<", "integer"): maker("ShiftLeftLogical"),
        (">>", "integer"): maker("ShiftRightArithmetic"),
        ("negate", "integer"): maker("SNegate"),
        ("+", "float"): maker("FAdd"),
        ("-", "float"): maker("FSub"),
        ("*", "float"): maker("FMul"),
        ("/", "float"): maker("FDiv"),
        ("negate", "float"): maker("FNegate"),
    }
