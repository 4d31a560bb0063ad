"""Arithmetic, comparisons and casts of numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_, or_, xor
from typing import Final

from brogue.conversions.llvm_to_spirv.decorations import decorate
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.rules import rule, stem
from brogue.conversions.llvm_to_spirv.types import (
    convert_type,
    is_bool,
    is_integer,
    is_split,
    is_wide,
    lanes,
    scalar,
    shaped_like,
    width,
)
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.dialects.spirv.types import member_count
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import BF16, F32, I1, I8, I64, IntegerType, VectorType
from brogue.support.interning import memoized

_FloatOp = llvm.FAdd | llvm.FSub | llvm.FMul | llvm.FDiv | llvm.FRem | llvm.FNeg
FLOAT_OPS: Final = {"fadd": "FAdd", "fsub": "FSub", "fmul": "FMul", "fdiv": "FDiv", "frem": "FRem", "fneg": "FNegate"}
_INTEGER: Final = {
    "add": "IAdd",
    "sub": "ISub",
    "mul": "IMul",
    "udiv": "UDiv",
    "sdiv": "SDiv",
    "urem": "UMod",
    "srem": "SRem",
} | {"shl": "ShiftLeftLogical", "lshr": "ShiftRightLogical", "ashr": "ShiftRightArithmetic"}
BITWISE: Final[dict[str, Callable[[Value, Value], Value]]] = {"and": and_, "or": or_, "xor": xor}
_FAST: Final = {"nnan": 1, "ninf": 2, "nsz": 4, "arcp": 8}
_FASTEST: Final = 0x1F
_ALL_FAST: Final = {*_FAST, "contract", "afn", "reassoc"}
_WRAPS: Final = {"nsw": "NoSignedWrap", "nuw": "NoUnsignedWrap"}
_RELATIONS: Final = {"eq": "Equal", "ne": "NotEqual", "lt": "LessThan", "le": "LessThanEqual"} | {
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
}


def widen(value: Value, bits: int, signed: bool) -> Value:
    """An integer of `bits` bits, extended to fill a type that has arithmetic."""
    if bits == 1:
        return make.resize(value, shaped_like(value.type, I8), signed)
    spare = width(value.type) - bits
    if signed and spare:
        return (value << spare) >> spare
    return value


def narrow(value: Value, type: Type) -> Value:
    """Cuts an integer, or extends it with zeros, to what stands for LLVM's `type`."""
    value = make.resize(value, convert_type(type))
    return value if width(value.type) == width(type) else value & ((1 << width(type)) - 1)


def cleared(value: Value, type: Type) -> Value:
    """A value from outside, or from an aggregate in memory, with zeros above its bits if its width is odd."""
    if not is_integer(type) or is_split(type) or width(type) in (1, 8, 16, 32) or not width(type) % 64:
        return value
    if not is_wide(type):
        return narrow(value, type)
    *low, top = make.elements(value)
    return make.construct(value.type, [*low, top & ((1 << (width(type) % 64)) - 1)])


@memoized
def _is_bfloat(type: Type) -> bool:
    return scalar(type) is BF16


def _computable(value: Value) -> Value:
    """SPIR-V only stores and converts a bfloat16."""
    if not _is_bfloat(value.type):
        return value
    return spirv.FConvert(value, result_types=[shaped_like(value.type, F32)]).result


@rule(" ".join(FLOAT_OPS))
def _float(op: _FloatOp, lowering: OpenCLLowering, *operands: Value) -> Value:
    if _is_bfloat(op.result.type):  # a float has enough bits that rounding twice changes nothing
        wide = make.same(FLOAT_OPS[stem(op)], *map(_computable, operands))
        return spirv.FConvert(wide, result_types=[operands[0].type]).result
    value = make.same(FLOAT_OPS[stem(op)], *operands)
    flags = op.fastmath
    mode = sum(bit for flag, bit in _FAST.items() if flag in flags)
    if "fast" in flags or flags >= _ALL_FAST:
        mode |= _FASTEST
    if mode and len(operands) == 2:  # before SPIR-V 1.6, only these five can say it
        decorate(value.op, ("FPFastMathMode", mode))
    return value


def integer_op(name: str, type: Type, x: Value, y: Value) -> Value:
    if name in BITWISE:
        return BITWISE[name](x, y)
    signed = name in ("sdiv", "srem", "ashr")
    x, y = widen(x, width(type), signed), widen(y, width(type), signed and name != "ashr")
    return narrow(make.same(_INTEGER[name], x, y), type)


@rule(" ".join([*_INTEGER, *BITWISE]))
def _integer(op: Operation, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    value = integer_op(stem(op), op.result.type, x, y)
    if value.type is op.result.type and not is_bool(value.type):
        promises = [(name,) for flag, name in _WRAPS.items() if flag in getattr(op, "overflow", ())]
        decorate(value.op, *lowering.usable(promises))
    return value


def compare(predicate: str, bits: int, x: Value, y: Value) -> Value:
    if predicate in ("eq", "ne"):
        return make.test(("Logical" if bits == 1 else "I") + _RELATIONS[predicate], x, y)
    x, y = (widen(each, bits, predicate[0] == "s") for each in (x, y))
    return make.test(predicate[0].upper() + _RELATIONS[predicate[1:]], x, y)


@rule("icmp")
def _icmp(op: llvm.ICmp, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    if isinstance(x.type, spirv.PointerType):
        x, y = (spirv.ConvertPtrToU(each, result_types=[lowering.size_type]).result for each in (x, y))
        return compare(op.predicate, width(x.type), x, y)
    return compare(op.predicate, width(op.lhs.type), x, y)


@rule("fcmp")
def _fcmp(op: llvm.FCmp, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    return compare_floats(op.predicate.lstrip("_"), _computable(x), _computable(y))


def compare_floats(predicate: str, x: Value, y: Value) -> Value:
    if predicate in ("true", "false"):
        return make.constant(predicate == "true", shaped_like(x.type, I1))
    if predicate in ("ord", "uno"):
        return make.test("Ordered" if predicate == "ord" else "Unordered", x, y)
    return make.test(("FOrd" if predicate[0] == "o" else "FUnord") + _RELATIONS[predicate[1:]], x, y)


@rule("select")
def _select(op: Operation, lowering: OpenCLLowering, condition: Value, yes: Value, no: Value) -> Value:
    return make.select(condition, yes, no)


@rule("freeze")
def _freeze(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    return make.null(value.type) if isinstance(value.op, spirv.Undef) else value


@rule("trunc")
def _truncate(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    return narrow(value, op.result.type)


@rule("zext")
def _zero_extend(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    return make.resize(value, convert_type(op.result.type))


@rule("sext")
def _sign_extend(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    filled = value if is_bool(value.type) else widen(value, width(op.operands[0].type), True)
    return narrow(make.resize(filled, convert_type(op.result.type), True), op.result.type)


@rule("sitofp uitofp")
def _to_float(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    signed, type = stem(op) == "sitofp", convert_type(op.result.type)
    if is_bool(value.type):
        return make.select(value, make.constant(-1.0 if signed else 1.0, type), make.constant(0.0, type))
    convert = spirv.ConvertSToF if signed else spirv.ConvertUToF
    return convert(widen(value, width(op.operands[0].type), signed), result_types=[type]).result


@rule("fptosi fptoui")
def _to_integer(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    type = convert_type(op.result.type)
    convert = spirv.ConvertFToS if stem(op) == "fptosi" else spirv.ConvertFToU
    held = shaped_like(type, I8) if is_bool(type) else type
    return narrow(convert(value, result_types=[held]).result, op.result.type)


@rule("fpext fptrunc")
def _resize_float(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    return spirv.FConvert(value, result_types=[convert_type(op.result.type)]).result


def _pieces(type: Type) -> list[Type]:
    """The numbers of at most 64 bits that a number or a vector consists of, the lowest first."""
    element, bits = scalar(type), width(type)
    limbs = [IntegerType(min(64, bits - at)) for at in range(0, bits, 64)] if is_wide(element) else [element]
    return limbs * lanes(type)


def _take_apart(value: Value) -> list[Value]:
    parts = make.elements(value)
    return parts if parts == [value] else [piece for each in parts for piece in _take_apart(each)]


def _put_together(type: Type, parts: Iterator[Value]) -> Value:
    if not isinstance(type, VectorType | spirv.ArrayType):
        part = next(parts)
        return make.resize(part, type) if is_integer(type) else make.bitcast(part, type)
    return make.construct(type, [_put_together(type.element_type, parts) for _ in range(member_count(type) or 0)])


@rule("bitcast")
def _bitcast(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    source, target = op.operands[0].type, op.result.type
    if isinstance(scalar(target), llvm.PointerType) or source is target:
        is_array = is_split(target) or is_split(source)
        return make.assemble(convert_type(target), make.elements(value)) if is_array else value
    if all(width(each) in (8, 16, 32, 64) and not is_split(each) for each in (source, target)):
        return make.bitcast(value, convert_type(target))
    given, start = [], 0
    for part, bits in zip(_take_apart(value), map(width, _pieces(source)), strict=True):
        part = part if is_integer(part.type) else make.bitcast(part, IntegerType(bits))
        given.append((make.resize(part, I64), start, start + bits))
        start += bits
    made, start = [], 0
    for bits in map(width, _pieces(target)):
        moved = [
            make.same("ShiftLeftLogical" if low > start else "ShiftRightLogical", part, abs(low - start))
            for part, low, high in given
            if low < start + bits and high > start
        ]
        made.append(narrow(reduce(or_, moved), IntegerType(bits)))
        start += bits
    return _put_together(convert_type(target), iter(made))
