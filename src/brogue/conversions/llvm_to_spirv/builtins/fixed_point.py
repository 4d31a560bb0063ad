"""Fixed point of arbitrary precision.

An integer's width is part of what these instructions mean. So the operand and the result have types of exactly their
widths, and are converted from and to the wider types that hold such integers everywhere else.
"""

from __future__ import annotations

import re
from functools import reduce
from typing import Final

from brogue.conversions.llvm_to_spirv import memory
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import convert_type, exact_integer, width
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.ir.attributes import TypeAttr
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import I1, I8, I64, IntegerType
from brogue.support.diagnostics import Error

_FUNCTIONS: Final = "Sqrt Recip Rsqrt Sin Cos SinCos SinPi CosPi SinCosPi Log Exp"
_WIDTHS: Final = re.compile(r"(?:INTEL|ALTERA)ILi(\d{1,4})ELi(\d{1,4})E")  # of the operand, and of one result


def to_exact(value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if not isinstance(value.type, spirv.ArrayType):
        return make.instruction("OpUConvert", type, make.resize(value, I8) if value.type is I1 else value).result
    parts = [
        make.instruction("OpShiftLeftLogical", type, to_exact(word, type), 64 * at).result
        for at, word in enumerate(make.elements(value))
    ]
    return reduce(lambda low, high: make.instruction("OpBitwiseOr", type, low, high).result, parts)


def _from_exact(value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if type is I1:
        return make.truth(_from_exact(value, I8))
    if not isinstance(type, spirv.ArrayType):
        return make.instruction("OpUConvert", type, value).result
    moved = [make.instruction("OpShiftRightLogical", value.type, value, 64 * at).result for at in range(type.size)]
    return make.construct(type, [_from_exact(each, I64) for each in moved])


def _held(lowering: OpenCLLowering, call: Call, index: int, is_result: bool) -> Type:
    """The integer that an argument points to, by its `sret` or `byval`, or by the template's arguments."""
    callee = call.op.callee or ""
    for listed in (call.op.arg_attrs, lowering.sources[callee].arg_attrs):
        found = listed[index].get("llvm.sret" if is_result else "llvm.byval") if listed else None
        if isinstance(found, TypeAttr):
            return found.value
    widths = _WIDTHS.search(callee)
    if widths is None:
        raise Error(f"'{call.name}' takes a pointer that has neither 'sret' nor 'byval', so its width is unknown")
    return IntegerType(int(widths[2]) * (1 + ("SinCos" in call.name)) if is_result else int(widths[1]))


@builtin(f"__spirv_Fixed{one_of(_FUNCTIONS)}(?:INTEL|ALTERA)")
def _fixed_point(lowering: OpenCLLowering, call: Call, *arguments: Value) -> Value | None:
    """A number of more than 64 bits may be passed, or returned, in memory."""
    first = int(call.type is None)
    value, *literals = arguments[first:]
    source = call.op.callee_operands[first].type
    if isinstance(source, llvm.PointerType):
        source = _held(lowering, call, first, False)
        value = memory.read(lowering, value, None, source, 0)
    target = _held(lowering, call, 0, True) if first else call.op.result.type
    operand = to_exact(value, exact_integer(width(source)))
    made = make.instruction(f"ALTERA.Fixed{call.words[0]}", exact_integer(width(target)), operand, *literals)
    result = _from_exact(made.result, convert_type(target))
    if not first:
        return result
    memory.write(lowering, arguments[0], None, target, 0, result)
    return None
