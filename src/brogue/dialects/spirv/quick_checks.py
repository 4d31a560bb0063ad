"""The parts of the verifiers that run for very many ops. They stand apart so that they can be compiled."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.ir.access import operand_at, operand_count, stored_properties
from brogue.ir.core import Operation, inner_ops
from brogue.support.interning import remember

_sound: Final[dict[object, bool]] = {}


def check_once(op: Operation, check: Callable[[Any], None]) -> None:
    """Skip `check` if a like op has passed it. It may look at types, and at the constants among the operands."""
    parts: list[object] = [op.spec, op.result.type]
    for index in range(operand_count(op)):
        value = operand_at(op, index)
        source = value.op
        parts.append(value.type)
        if source is not None and source.spec.name == "spirv.Constant":
            parts.append(stored_properties(source)[0])
        else:
            parts.append(None)
    key = tuple(parts)
    if key not in _sound:
        check(op)
        remember(_sound, key, True)


def foreign_op_in(owner: Operation) -> Operation | None:
    """The first op of another dialect that stands directly in a region of `owner`."""
    for op in inner_ops(owner):
        if op.spec.dialect_name != "spirv":
            return op
    return None
