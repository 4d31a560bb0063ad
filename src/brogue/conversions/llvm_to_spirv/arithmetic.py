"""Arithmetic, comparisons and casts of numbers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, decorate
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
from brogue.dialects.spirv.types import member_count
from brogue.ir.term import Type
from brogue.ir.types import I1, I8, I64, IntegerType, VectorType

FLOAT_OPS: Final = {"fadd": "FAdd", "fsub": "FSub", "fmul": "FMul", "fdiv": "FDiv", "frem": "FRem", "fneg": "FNegate"}
_INTEGER: Final = (
    {"add": "IAdd", "sub": "ISub", "mul": "IMul", "udiv": "UDiv", "sdiv": "SDiv", "urem": "UMod", "srem": "SRem"}
    | {"shl": "ShiftLeftLogical", "lshr": "ShiftRightLogical", "ashr": "ShiftRightArithmetic"}
    | {"and": "BitwiseAnd", "or": "BitwiseOr", "xor": "BitwiseXor"}
)
_LOGICAL: Final = {"and": "LogicalAnd", "or": "LogicalOr", "xor": "LogicalNotEqual"}
_FAST: Final = {"nnan": 1, "ninf": 2, "nsz": 4, "arcp": 8}
_ALL_FAST: Final = {*_FAST, "contract", "afn", "reassoc"}
_WRAPS: Final = {"nsw": "NoSignedWrap", "nuw": "NoUnsignedWrap"}
_RELATIONS: Final = {"eq": "Equal", "ne": "NotEqual", "lt": "LessThan", "le": "LessThanEqual"} | {
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
}


def widen(b: Builder, value: V, bits: int, signed: bool) -> V:
    """An integer of `bits` bits, extended to fill a type that has arithmetic."""
    if bits == 1:
        return b.resize(value, shaped_like(value.type, I8), signed)
    spare = width(value.type) - bits
    if signed and spare:
        return b.same("ShiftRightArithmetic", b.same("ShiftLeftLogical", value, spare), spare)
    return value


def narrow(b: Builder, value: V, type: Type) -> V:
    """Cuts an integer, or extends it with zeros, to what stands for LLVM's `type`."""
    value = b.resize(value, convert_type(type))
    return value if width(value.type) == width(type) else b.same("BitwiseAnd", value, (1 << width(type)) - 1)


def cleared(b: Builder, value: V, type: Type) -> V:
    """A value from outside, or from an aggregate in memory, with zeros above its bits if its width is odd."""
    if not is_integer(type) or is_split(type) or width(type) in (1, 8, 16, 32) or not width(type) % 64:
        return value
    if not is_wide(type):
        return narrow(b, value, type)
    *low, top = b.elements(value)
    return b.construct(value.type, [*low, b.same("BitwiseAnd", top, (1 << width(type) % 64) - 1)])


@rule(" ".join(FLOAT_OPS))
def _float(b: Builder, op: Any, *operands: V) -> V:
    value = b.same(FLOAT_OPS[stem(op)], *operands)
    flags = op.fastmath
    mode = 0x1F if "fast" in flags or flags >= _ALL_FAST else sum(bit for flag, bit in _FAST.items() if flag in flags)
    if mode and len(operands) == 2:  # before SPIR-V 1.6, only these five can say it
        decorate(value.op, ("FPFastMathMode", mode))
    return value


def integer_op(b: Builder, name: str, type: Type, x: V, y: V) -> V:
    if name in _LOGICAL:
        return b.same((_LOGICAL if is_bool(type) else _INTEGER)[name], x, y)
    signed = name in ("sdiv", "srem", "ashr")
    x, y = widen(b, x, width(type), signed), widen(b, y, width(type), signed and name != "ashr")
    return narrow(b, b.same(_INTEGER[name], x, y), type)


@rule(" ".join(_INTEGER))
def _integer(b: Builder, op: Any, x: V, y: V) -> V:
    value = integer_op(b, stem(op), op.result.type, x, y)
    if value.type is op.result.type and not is_bool(value.type):
        promises = [(name,) for flag, name in _WRAPS.items() if flag in getattr(op, "overflow", ())]
        decorate(value.op, *b.target.usable(promises))
    return value


def compare(b: Builder, predicate: str, bits: int, x: V, y: V) -> V:
    if predicate in ("eq", "ne"):
        return b.test(("Logical" if bits == 1 else "I") + _RELATIONS[predicate], x, y)
    x, y = (widen(b, each, bits, predicate[0] == "s") for each in (x, y))
    return b.test(predicate[0].upper() + _RELATIONS[predicate[1:]], x, y)


@rule("icmp")
def _icmp(b: Builder, op: llvm.ICmp, x: V, y: V) -> V:
    if isinstance(x.type, spirv.PointerType):
        x, y = (b.op("ConvertPtrToU", b.target.size_type, each) for each in (x, y))
        return compare(b, op.predicate, width(x.type), x, y)
    return compare(b, op.predicate, width(op.lhs.type), x, y)


@rule("fcmp")
def _fcmp(b: Builder, op: llvm.FCmp, x: V, y: V) -> V:
    return compare_floats(b, op.predicate.lstrip("_"), x, y)


def compare_floats(b: Builder, predicate: str, x: V, y: V) -> V:
    if predicate in ("true", "false"):
        return b.constant(predicate == "true", shaped_like(x.type, I1))
    if predicate in ("ord", "uno"):
        return b.test("Ordered" if predicate == "ord" else "Unordered", x, y)
    return b.test(("FOrd" if predicate[0] == "o" else "FUnord") + _RELATIONS[predicate[1:]], x, y)


@rule("select")
def _select(b: Builder, op: Any, condition: V, yes: V, no: V) -> V:
    return b.select(condition, yes, no)


@rule("freeze")
def _freeze(b: Builder, op: Any, value: V) -> V:
    return b.null(value.type) if isinstance(value.op, spirv.Undef) else value


@rule("trunc")
def _truncate(b: Builder, op: Any, value: V) -> V:
    return narrow(b, value, op.result.type)


@rule("zext")
def _zero_extend(b: Builder, op: Any, value: V) -> V:
    return b.resize(value, convert_type(op.result.type))


@rule("sext")
def _sign_extend(b: Builder, op: Any, value: V) -> V:
    filled = value if is_bool(value.type) else widen(b, value, width(op.arg.type), True)
    return narrow(b, b.resize(filled, convert_type(op.result.type), True), op.result.type)


@rule("sitofp uitofp")
def _to_float(b: Builder, op: Any, value: V) -> Any:
    signed, type = stem(op) == "sitofp", convert_type(op.result.type)
    if is_bool(value.type):
        return b.select(value, b.constant(-1.0 if signed else 1.0, type), b.constant(0.0, type))
    return b.op("ConvertSToF" if signed else "ConvertUToF", type, widen(b, value, width(op.arg.type), signed))


@rule("fptosi fptoui")
def _to_integer(b: Builder, op: Any, value: V) -> V:
    type = convert_type(op.result.type)
    name = "ConvertFToS" if stem(op) == "fptosi" else "ConvertFToU"
    return narrow(b, b.op(name, shaped_like(type, I8) if is_bool(type) else type, value), op.result.type)


@rule("fpext fptrunc")
def _resize_float(b: Builder, op: Any, value: V) -> Any:
    return b.op("FConvert", convert_type(op.result.type), value)


def _pieces(type: Type) -> list[Type]:
    """The numbers of at most 64 bits that a number or a vector consists of, the lowest first."""
    element, bits = scalar(type), width(type)
    limbs = [IntegerType(min(64, bits - at)) for at in range(0, bits, 64)] if is_wide(element) else [element]
    return limbs * lanes(type)


def _take_apart(b: Builder, value: V) -> list[V]:
    parts = b.elements(value)
    return parts if parts == [value] else [piece for each in parts for piece in _take_apart(b, each)]


def _put_together(b: Builder, type: Type, parts: Iterator[V]) -> V:
    if not isinstance(type, VectorType | spirv.ArrayType):
        part = next(parts)
        return b.resize(part, type) if is_integer(type) else b.bitcast(part, type)
    return b.construct(type, [_put_together(b, type.element_type, parts) for _ in range(member_count(type) or 0)])


@rule("bitcast")
def _bitcast(b: Builder, op: Any, value: V) -> V:
    source, target = op.arg.type, op.result.type
    if isinstance(scalar(target), llvm.PointerType) or source is target:
        return b.assemble(convert_type(target), b.elements(value)) if is_split(target) or is_split(source) else value
    if all(width(each) in (8, 16, 32, 64) and not is_split(each) for each in (source, target)):
        return b.bitcast(value, convert_type(target))
    given, start = [], 0
    for part, bits in zip(_take_apart(b, value), map(width, _pieces(source)), strict=True):
        part = part if is_integer(part.type) else b.bitcast(part, IntegerType(bits))
        given.append((b.resize(part, I64), start, start + bits))
        start += bits
    made, start = [], 0
    for bits in map(width, _pieces(target)):
        moved = [
            b.same("ShiftLeftLogical" if low > start else "ShiftRightLogical", part, abs(low - start))
            for part, low, high in given
            if low < start + bits and high > start
        ]
        made.append(narrow(b, reduce(lambda x, y: b.same("BitwiseOr", x, y), moved), IntegerType(bits)))
        start += bits
    return _put_together(b, convert_type(target), iter(made))
