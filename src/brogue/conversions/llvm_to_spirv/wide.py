"""Integers of more than 64 bits: OpenCL C's `long long`, and what LLVM makes of loops and of small structs.

Each is an array of 64-bit limbs, the lowest first, with zeros above its own bits.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.arithmetic import narrow, widen
from brogue.conversions.llvm_to_spirv.builder import Builder, V, number
from brogue.conversions.llvm_to_spirv.rules import stem
from brogue.conversions.llvm_to_spirv.types import convert_type, is_wide
from brogue.dialects import spirv
from brogue.ir.types import F16, F32, I1, I32, I64, IntegerType
from brogue.support.diagnostics import Error

Limbs = list[V]

_BITWISE: Final = {"and": "BitwiseAnd", "or": "BitwiseOr", "xor": "BitwiseXor"}
_EXTREMES: Final = {"umin": "ult", "umax": "ugt", "smin": "slt", "smax": "sgt"}


class _Arithmetic:
    """On as many limbs as `bits` need. Results may have anything above those bits."""

    def __init__(self, b: Builder, bits: int) -> None:
        self.b = b
        self.count = -(-bits // 64)
        self.zero = b.constant(0, I64)

    def limbs(self, value: V, type: Any, signed: bool) -> Limbs:
        """Extended to fill all the limbs."""
        b = self.b
        if is_wide(type):
            *low, top = b.elements(value)
            if signed and (spare := -type.width % 64):
                top = b.same("ShiftRightArithmetic", b.same("ShiftLeftLogical", top, spare), spare)
            given = [*low, top]
        else:
            given = [b.resize(widen(b, value, type.width, signed), I64, signed)]
        return given + [self.sign(given) if signed else self.zero] * (self.count - len(given))

    def value(self, x: Limbs, type: Any) -> V:
        b = self.b
        if not is_wide(type):
            return narrow(b, x[0], type)
        *low, top = x[: -(-type.width // 64)]
        top = b.same("BitwiseAnd", top, (1 << type.width % 64) - 1) if type.width % 64 else top
        return b.construct(convert_type(type), [*low, top])

    def sign(self, x: Limbs) -> V:
        return self.b.same("ShiftRightArithmetic", x[-1], 63)

    def select(self, condition: V, yes: Limbs, no: Limbs) -> Limbs:
        return [self.b.select(condition, *pair) for pair in zip(yes, no, strict=True)]

    def add(self, x: Limbs, y: Limbs, carry: V | None = None) -> Limbs:
        b, total = self.b, []
        for first, second in zip(x, y, strict=True):
            partial = b.same("IAdd", first, second)
            total.append(b.same("IAdd", partial, self.zero if carry is None else carry))
            wraps = b.same("LogicalOr", b.test("ULessThan", partial, first), b.test("ULessThan", total[-1], partial))
            carry = b.resize(wraps, I64)
        return total

    def sub(self, x: Limbs, y: Limbs) -> Limbs:
        return self.add(x, [self.b.same("Not", each) for each in y], self.b.constant(1, I64))

    def negate_if(self, sign: V, x: Limbs) -> Limbs:
        """`sign` is 0 or -1."""
        return self.sub([self.b.same("BitwiseXor", each, sign) for each in x], [sign] * self.count)

    def mul(self, x: Limbs, y: Limbs) -> Limbs:
        rows = [
            [self.zero] * (at + high) + [self.b.same(name, factor, each) for each in y[: self.count - at - high]]
            for at, factor in enumerate(x)
            for high, name in enumerate(("IMul", "CL.u_mul_hi"))
        ]
        return reduce(self.add, rows)

    def divide(self, x: Limbs, y: Limbs) -> tuple[Limbs, Limbs]:
        """The quotient and the remainder, a bit at a time."""
        b, count = self.b, self.count
        loop, after = b.new_block(I32, *[I64] * 2 * count), b.new_block()
        b.add(spirv.Branch(loop, [b.constant(64 * count, I32), *x, *[self.zero] * count]))
        b.block = loop
        steps, *both = loop.arguments
        both = self.shift(both, 1, self.zero)
        quotient, rest = both[:count], both[count:]
        fits = self.compare("uge", rest, y)
        quotient[0] = b.same("BitwiseOr", quotient[0], b.resize(fits, I64))
        rest, steps = self.select(fits, self.sub(rest, y), rest), b.same("ISub", steps, 1)
        b.add(spirv.BranchConditional(b.truth(steps), loop, after, [steps, *quotient, *rest]))
        b.block = after
        return quotient, rest

    def shift(self, x: Limbs, left: int, fill: V) -> Limbs:
        """To the right if `left` is negative, and then `fill` comes in at the top."""
        b, (whole, part) = self.b, divmod(-left, 64)

        def limb(at: int) -> V:
            return self.zero if at < 0 else x[at] if at < len(x) else fill

        def joined(at: int) -> V:
            above = b.same("ShiftLeftLogical", limb(at + 1), 64 - part)
            return b.same("BitwiseOr", b.same("ShiftRightLogical", limb(at), part), above)

        return [(joined if part else limb)(at + whole) for at in range(len(x))]

    def shift_by(self, x: Limbs, amount: V, direction: int, fill: V) -> Limbs:
        if (known := number(amount)) is not None:
            return self.shift(x, direction * known, fill)
        for bit in range((64 * self.count - 1).bit_length()):
            is_set = self.b.truth(self.b.same("BitwiseAnd", amount, 1 << bit))
            x = self.select(is_set, self.shift(x, direction << bit, fill), x)
        return x

    def compare(self, predicate: str, x: Limbs, y: Limbs) -> V:
        b = self.b
        outcome = b.constant(predicate in ("eq", "ule", "uge", "sle", "sge"), I1)
        for at, pair in enumerate(zip(x, y, strict=True)):
            if predicate in ("eq", "ne"):
                unequal = b.constant(predicate == "ne", I1)
            else:
                kind = "S" if predicate[0] == "s" and at == self.count - 1 else "U"
                unequal = b.test(kind + ("LessThan" if predicate[1] == "l" else "GreaterThan"), *pair)
            outcome = b.select(b.test("IEqual", *pair), outcome, unequal)
        return outcome

    def leading_zeros(self, x: Limbs) -> V:
        b, count = self.b, self.zero
        for limb in x:
            count = b.select(b.truth(limb), b.same("CL.clz", limb), b.same("IAdd", count, 64))
        return count

    def to_float(self, x: Limbs, type: Any) -> V:
        """Of an unsigned number. The bits below the top 64 only break ties, so that it is rounded once."""
        b, zeros = self.b, self.leading_zeros(x)
        *low, top = self.shift_by(x, zeros, 1, self.zero)
        sticky = b.resize(b.truth(reduce(lambda p, q: b.same("BitwiseOr", p, q), low)), I64)
        rounded = b.op("ConvertUToF", F32 if type is F16 else type, b.same("BitwiseOr", top, sticky))
        scaled = b.same("CL.ldexp", rounded, b.same("ISub", b.constant(64 * len(low), I32), b.resize(zeros, I32)))
        return b.op("FConvert", type, scaled) if type is F16 else scaled

    def from_float(self, value: V) -> Limbs:
        b = self.b
        rest, limbs = b.same("CL.fabs", value), []
        for at in reversed(range(self.count)):
            part = b.same("CL.trunc", b.same("CL.ldexp", rest, b.constant(-64 * at, I32)))
            rest = b.same("FSub", rest, b.same("CL.ldexp", part, b.constant(64 * at, I32)))
            limbs.append(b.op("ConvertFToU", I64, part))
        return self.negate_if(b.resize(b.test("FOrdLessThan", value, 0.0), I64, True), limbs[::-1])


def saturate(b: Builder, value: V, type: Any, is_signed: bool) -> V:
    """A float as the nearest integer of the type, or 0 for a NaN."""
    a, bits = _Arithmetic(b, type.width), type.width - is_signed

    def constant(number: int) -> Limbs:
        return [b.constant(number >> 64 * at, I64) for at in range(a.count)]

    # The bound may be too large for the float's type, so the value is scaled down instead.
    scaled = b.same("CL.ldexp", value, b.constant(-bits, I32))
    limbs = a.select(b.test("FOrdGreaterThanEqual", scaled, 1.0), constant((1 << bits) - 1), a.from_float(value))
    if is_signed:
        limbs = a.select(b.test("FOrdLessThanEqual", scaled, -1.0), constant(-1 << bits), limbs)
    is_zero = b.test("Unordered", value, value) if is_signed else b.test("FUnordLessThan", value, 0.0)
    return a.value(a.select(is_zero, constant(0), limbs), type)


def convert_wide(b: Builder, op: Any, converted: Callable[[V], V]) -> V:
    """An op that computes with such integers."""
    name, type = stem(op), op.result.type if op.results else None
    predicate = op.predicate if name == "icmp" else _EXTREMES.get(name, "")
    signed = name in ("sext", "sdiv", "srem", "ashr", "sitofp", "abs") or predicate.startswith("s")
    a = _Arithmetic(b, max(each.width for each in (*op.operand_types, *op.result_types) if is_wide(each)))
    if getattr(op, "roundingmode", "dynamic") not in ("dynamic", "tonearest"):
        raise Error("an integer of more than 64 bits can be rounded only to nearest")
    if name in ("fptosi", "fptoui"):
        return a.value(a.from_float(converted(op.operands[0])), type)
    given = [a.limbs(converted(each), each.type, signed) for each in op.operands if isinstance(each.type, IntegerType)]
    if name == "icmp":
        return a.compare(predicate, *given)
    if name == "uitofp":
        return a.to_float(given[0], type)
    if name == "sitofp":
        sign = a.sign(given[0])
        magnitude = a.to_float(a.negate_if(sign, given[0]), type)
        return b.select(b.truth(sign), b.same("FNegate", magnitude), magnitude)
    if name in ("shl", "lshr", "ashr"):
        amount = b.elements(converted(op.operands[1]))[0]
        fill = a.sign(given[0]) if signed else a.zero
        return a.value(a.shift_by(given[0], amount, 1 if name == "shl" else -1, fill), type)
    return a.value(_compute(a, name, given), type)


def _compute(a: _Arithmetic, name: str, given: list[Limbs]) -> Limbs:
    if name in ("zext", "sext", "trunc"):
        return given[0]
    if name in _BITWISE:
        return [a.b.same(_BITWISE[name], *pair) for pair in zip(*given, strict=True)]
    if name in ("add", "sub", "mul"):
        computed: Limbs = getattr(a, name)(*given)
        return computed
    if name in ("udiv", "urem"):
        return a.divide(*given)[name == "urem"]
    if name in ("sdiv", "srem"):
        signs = [a.sign(each) for each in given]
        quotient, rest = a.divide(*map(a.negate_if, signs, given))
        return a.negate_if(signs[0], rest) if name == "srem" else a.negate_if(a.b.same("BitwiseXor", *signs), quotient)
    if name in _EXTREMES:
        return a.select(a.compare(_EXTREMES[name], *given), *given)
    if name == "abs":
        return a.negate_if(a.sign(given[0]), given[0])
    raise Error(f"SPIR-V has no '{name}' for integers of more than 64 bits")
