"""Integers of 65 to 128 bits, which LLVM makes when it sums a loop in closed form. Each is a vector of its halves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.conversions.llvm_to_spirv.arithmetic import narrow
from brogue.conversions.llvm_to_spirv.builder import Builder, V, known
from brogue.conversions.llvm_to_spirv.rules import stem
from brogue.dialects import llvm
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import I64, IntegerType
from brogue.support.diagnostics import Error


def _is_wide(type: Type) -> bool:
    return isinstance(type, IntegerType) and 64 < type.width <= 128


def has_wide_integers(op: Operation) -> bool:
    return any(map(_is_wide, (*op.operand_types, *op.result_types)))


def convert_wide(b: Builder, op: Any, converted: Callable[[V], V]) -> V:
    def halves(value: V) -> list[V]:
        if not _is_wide(value.type):
            return [b.resize(converted(value), I64), b.constant(0, I64)]
        if isinstance(value.op, llvm.Constant) and isinstance(value.op.value, IntegerAttr):
            return [b.constant(value.op.value.unsigned >> shift, I64) for shift in (0, 64)]
        return b.elements(converted(value))

    name = stem(op)
    if name not in ("zext", "trunc", "add", "mul", "lshr"):
        raise Error(f"SPIR-V has no '{name}' for integers of more than 64 bits")
    (low, high), *rest = map(halves, op.operands)
    if name == "add":
        total = b.same("IAdd", low, rest[0][0])
        carry = b.resize(b.test("ULessThan", total, low), I64)
        low, high = total, b.same("IAdd", b.same("IAdd", high, rest[0][1]), carry)
    elif name == "mul":
        crossed = b.same("IAdd", b.same("IMul", low, rest[0][1]), b.same("IMul", high, rest[0][0]))
        low, high = b.same("IMul", low, rest[0][0]), b.same("IAdd", b.same("CL.u_mul_hi", low, rest[0][0]), crossed)
    elif name == "lshr" and (shift := known(rest[0][0], "shift of an integer of more than 64 bits")):
        if shift >= 64:
            low, high = b.same("ShiftRightLogical", high, shift % 64), b.constant(0, I64)
        else:
            moved = b.same("ShiftLeftLogical", high, 64 - shift)
            low = b.same("BitwiseOr", b.same("ShiftRightLogical", low, shift), moved)
            high = b.same("ShiftRightLogical", high, shift)
    type = op.result.type
    if not _is_wide(type):
        return narrow(b, low, type)
    return b.gather([low, b.same("BitwiseAnd", high, (1 << type.width - 64) - 1)])
