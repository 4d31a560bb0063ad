"""Which memref arguments a function may write to, so that the others can be read-only arrays; and what it returns."""

from __future__ import annotations

from typing import Final

from brogue.conversions.gpu_to_vulkan.protocol import READ_ONLY
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Operation, Use, Value
from brogue.ir.types import BaseMemRefType

_VIEWS: Final = frozenset(
    """memref.cast memref.memory_space_cast memref.reinterpret_cast memref.subview memref.transpose memref.view
    memref.expand_shape memref.collapse_shape memref.reshape memref.extract_strided_metadata memref.assume_alignment
    vector.type_cast""".split()
)
# These only read a memref operand, or pass it on as a result.
_HARMLESS: Final = _VIEWS.union(
    """memref.load memref.dim memref.rank memref.prefetch memref.distinct_objects memref.dealloc memref.realloc
    vector.load vector.maskedload vector.expandload vector.gather vector.transfer_read
    arith.select func.return""".split()
)


def may_write(argument: Value, functions: dict[str, FunctionLike]) -> bool:
    """For IR whose loops have become branches. A use that is not understood counts as a write."""
    seen, pending = {argument}, [argument]
    while pending:
        for use in pending.pop().uses:
            passed = _passed_to(use, functions)
            if passed is None:
                return True
            for value in (*passed, *use.op.results):
                if isinstance(value.type, BaseMemRefType) and value not in seen:
                    seen.add(value)
                    pending.append(value)
    return False


def reject_returned_stack(function: FunctionLike) -> None:
    """An array over memory that the return has freed would show wrong numbers."""
    ends = [block.last_op for block in function.function_body]
    pending = [value for end in ends if end is not None and end.name == "func.return" for value in end.operands]
    seen = set()
    while pending:
        value = pending.pop()
        if value in seen or not isinstance(value.type, BaseMemRefType):
            continue
        seen.add(value)
        source = value.op
        if source is not None and source.name == "memref.alloca":
            raise source.error("is freed when its function returns, so it cannot be a result; use 'memref.alloc'")
        if source is not None and source.name in _VIEWS:
            pending.append(source.operands[0])


def _passed_to(use: Use, functions: dict[str, FunctionLike]) -> list[Value] | None:
    """The block arguments that receive the operand; None if the op itself may write to it."""
    op: Operation = use.op
    if op.name in _HARMLESS or (op.name == "memref.copy" and use.index == 0) or READ_ONLY in op.attributes:
        return []
    if isinstance(op, BranchLike):
        return [
            argument
            for at, block in enumerate(op.successors)
            for argument, value in zip(block.arguments, op.successor_operands(at), strict=True)
            if value is use.value
        ]
    callee = op.get_attribute("callee")
    if op.name == "func.call" and isinstance(callee, SymbolRefAttr) and callee.root in functions:
        return [functions[callee.root].function_body.arguments[use.index]]
    return None
