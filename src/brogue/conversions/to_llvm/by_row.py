"""The rules that `elementwise` makes. Most ops of a program pass through these, so they are compiled."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import is_split
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.types import row_type
from brogue.dialects.llvm.types import is_float
from brogue.ir.access import operand_at, operand_count, stored_properties
from brogue.ir.basic_types import F32, F64, FloatType, IndexType, IntegerType
from brogue.ir.construction import Template
from brogue.ir.core import Operation, Value, result_at, result_count
from brogue.ir.shaped_types import BaseMemRefType, element_type_or_self
from brogue.ir.term import Type
from brogue.support.interning import memoized


@memoized
def _is_small_float(type: Type) -> bool:
    element = element_type_or_self(type)
    return isinstance(element, FloatType) and not is_float(element)


def _require_llvm_float(op: Operation, type: Type) -> None:
    is_usual = isinstance(type, (IntegerType, IndexType)) or type is F32 or type is F64
    if not is_usual and _is_small_float(type):
        raise op.error(f"cannot be lowered: LLVM has no arithmetic on '{element_type_or_self(type)}'")


def require_llvm_floats(op: Operation) -> None:
    """Floats such as `f8E5M2` are held in integers, so LLVM cannot compute with them."""
    for at in range(operand_count(op)):
        _require_llvm_float(op, operand_at(op, at).type)
    for at in range(result_count(op)):
        _require_llvm_float(op, result_at(op, at).type)


class RowRule:
    """Lowers an op that works on scalars, and on vectors row by row."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def row(self, op: Operation, lowering: LLVMLowering, operands: list[Value]) -> Any:
        """One row of each result."""
        return self.function(op, lowering, *operands)

    def lower(self, op: Operation, lowering: LLVMLowering) -> Any:
        require_llvm_floats(op)
        type = result_at(op, 0).type
        if not is_split(type):
            return self.row(op, lowering, [lowering.get(operand_at(op, at)) for at in range(operand_count(op))])
        if isinstance(type, BaseMemRefType):
            raise lowering.refuse("it would change each element of a memref")
        columns = [lowering.rows(operand) for operand in op.operands]
        rows = [self.row(op, lowering, list(each)) for each in zip(*columns, strict=True)]
        return rows if result_count(op) == 1 else tuple([list(each) for each in zip(*rows, strict=True)])


@final
class Counterpart(RowRule):
    """Makes `llvm.TARGET` for each row. `function(op)` gives its properties, from nothing but those of `op`."""

    def __init__(self, target: str, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.target = target
        self.templates: dict[object, Template] = {}

    def row(self, op: Operation, lowering: LLVMLowering, operands: list[Value]) -> Any:
        template = self.templates.get(stored_properties(op))
        if template is None:
            template = self.templates[stored_properties(op)] = Template(make.op_class(self.target), self.function(op))
        return template.value(operands, row_type(result_at(op, 0).type))
