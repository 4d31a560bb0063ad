"""The hints to bufferization and deallocation that functions' arguments and allocations may carry."""

from __future__ import annotations

from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import IntegerAttr, StringAttr
from brogue.ir.core import Operation
from brogue.ir.effects import ALLOCATE, FREE, own_effects
from brogue.ir.shaped_types import is_memref_layout
from brogue.ir.term import Attribute
from brogue.ir.types import I1

WRITABLE = "bufferization.writable"
ACCESS = "bufferization.access"
BUFFER_LAYOUT = "bufferization.buffer_layout"
MANUAL_DEALLOCATION = "bufferization.manual_deallocation"


def verify_attribute(op: Operation, name: str, value: Attribute) -> None:
    if name != MANUAL_DEALLOCATION:
        message = f"attribute '{StringAttr(name)}' not supported as an op attribute by the bufferization dialect"
        raise op.error(message, named=False)
    if not any(effect.kind in (ALLOCATE, FREE) for effect in own_effects(op) or ()):
        raise op.error(f"attribute '{name}' can be used only on ops that have an allocation and/or free side effect")


def verify_signature_attribute(op: Operation, name: str, value: Attribute, index: int, is_result: bool) -> None:
    if is_result:
        return
    fault = _argument_fault(op, name, value)
    if fault is not None:
        raise op.error(fault, named=False)


def _argument_fault(op: Operation, name: str, value: Attribute) -> str | None:
    if name == WRITABLE:
        if not (isinstance(value, IntegerAttr) and value.type is I1):
            return f"'{name}' is expected to be a boolean attribute"
        if op.regions[0].is_empty:
            return f"'{name}' is invalid on external functions"
    elif name == ACCESS:
        if not isinstance(value, StringAttr):
            return f"'{name}' is expected to be a string attribute"
        if value.value not in ("none", "read", "write", "read-write"):
            return f"invalid value for '{name}'"
    elif name == BUFFER_LAYOUT:
        if not is_memref_layout(value):
            return f"'{name}' is expected to be a memref layout attribute"
    else:
        return f"attribute '{BUFFER_LAYOUT}' not supported as a region arg attribute by the bufferization dialect"
    if not isinstance(op, FunctionLike):
        return f"expected '{name}' to be used on function-like operations"
    return None
