"""Arithmetic, comparisons and casts of numbers."""

from __future__ import annotations

from functools import reduce
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, decorate
from brogue.conversions.llvm_to_spirv.rules import rule, stem
from brogue.conversions.llvm_to_spirv.types import convert_type, is_bool, lanes, scalar, shaped_like, width
from brogue.dialects import llvm, spirv
from brogue.ir.term import Type
from brogue.ir.types import I1, I8, I64, IntegerType

FLOAT_OPS: Final = {"fadd": "FAdd", "fsub": "FSub", "fmul": "FMul", "fdiv": "FDiv", "frem": "FRem", "fneg": "FNegate"}
_INTEGER: Final = (
    {"add": "IAdd", "sub": "ISub", "mul": "IMul", "udiv": "UDiv", "sdiv": "SDiv", "urem": "UMod", "srem": "SRem"}
    | {"shl": "ShiftLeftLogical", "lshr": "ShiftRightLogical", "ashr": "ShiftRightArithmetic"}
    | {"and": "BitwiseAnd", "or": "BitwiseOr", "xor": "BitwiseXor"}
)
_LOGICAL: Final = {"and": "LogicalAnd", "or": "LogicalOr", "xor": "LogicalNotEqual"}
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


@rule(" ".join(FLOAT_OPS))
def _float(b: Builder, op: Any, *operands: V) -> V:
    return b.same(FLOAT_OPS[stem(op)], *operands)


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
        decorate(value.op, *[(name,) for flag, name in _WRAPS.items() if flag in getattr(op, "overflow", ())])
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


@rule("bitcast")
def _bitcast(b: Builder, op: Any, value: V) -> V:
    source, target = op.arg.type, op.result.type
    if isinstance(target, llvm.PointerType) or source is target:
        return value
    if all(width(each) in (8, 16, 32, 64) for each in (source, target)):
        return b.bitcast(value, convert_type(target))
    if width(source) * lanes(source) > 64:
        raise op.error(f"from '{source}' to '{target}' has no counterpart in SPIR-V")
    parts = []
    for index, element in enumerate(b.elements(value)):
        bits = b.bitcast(element, convert_type(IntegerType(width(source))))
        parts.append(b.same("ShiftLeftLogical", b.resize(bits, I64), index * width(source)))
    whole = reduce(lambda x, y: b.same("BitwiseOr", x, y), parts)
    pieces = [b.same("ShiftRightLogical", whole, index * width(target)) for index in range(lanes(target))]
    element_type = convert_type(scalar(target))
    return b.gather([b.bitcast(narrow(b, piece, IntegerType(width(target))), element_type) for piece in pieces])
