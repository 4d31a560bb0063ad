"""The syntax of `alloca` and of the indices of `getelementptr`. It stands apart so that it can be compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.dialects.llvm.types import PointerType
from brogue.ir.attributes import UNIT, IntegerAttr, TypeAttr
from brogue.ir.core import Value
from brogue.ir.types import FunctionType
from brogue.text.parsing.op_parser import OperandName, OpParser, OpState
from brogue.text.printing.op_printer import OpPrinter

DYNAMIC_INDEX: Final = -(1 << 31)
"""In the constant indices of a `GEP`, stands for the next dynamic one."""


def parse_alloca(p: OpParser, state: OpState) -> None:
    if p.accept("inalloca"):
        state.attributes["inalloca"] = UNIT
    size = p.parse_operand()
    p.expect("x")
    element = p.parse_type()
    state.attributes.update(p.accept_attribute_dict())
    p.expect(":")
    start = p.start
    type = p.parse_type()
    alignment = state.attributes.get("alignment")
    if alignment is not None and not isinstance(alignment, IntegerAttr):
        raise p.error("expected integer alignment", p.name_start)
    if alignment is not None and alignment.value == 0:
        del state.attributes["alignment"]
    if not isinstance(type, FunctionType) or len(type.inputs) != 1 or len(type.results) != 1:
        raise p.error("expected trailing function type with one argument and one result", start)
    state.operands = [p.resolve(size, type.inputs[0])]
    if isinstance(type.results[0], PointerType):
        state.attributes["elem_type"] = TypeAttr(element)
    state.result_types = list(type.results)


def print_alloca(p: OpPrinter, op: Any) -> None:
    p.write(" inalloca " if op.inalloca else " ")
    p.operand(op.size)
    p.write(" x ")
    p.type(op.elem_type)
    p.op_attributes(op, ("elem_type", "inalloca", "" if op.alignment else "alignment"))
    p.write(" : ")
    p.signature(op)


def parse_indices(p: OpParser) -> tuple[list[OperandName], list[int]]:
    """The dynamic indices, and all indices with `DYNAMIC_INDEX` for those."""
    dynamic: list[OperandName] = []
    constant: list[int] = []
    while not constant or p.accept(","):
        start = p.start
        number = p.accept_integer(32)
        if number is None:
            dynamic.append(p.parse_operand())
        elif number >= 1 << 31:
            raise p.error("integer value too large", start)
        constant.append(DYNAMIC_INDEX if number is None else number)
    return dynamic, constant


def print_indices(p: OpPrinter, constant: Sequence[int], dynamic: Sequence[Value]) -> None:
    taken = 0
    for at, index in enumerate(constant):
        if at:
            p.write(", ")
        if index == DYNAMIC_INDEX:
            p.operand(dynamic[taken])
            taken += 1
        else:
            p.write(str(index))
