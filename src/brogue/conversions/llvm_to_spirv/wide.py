"""Integers of more than 64 bits: OpenCL C's `long long`, and what LLVM makes of loops and of small structs.

Each is an array of 64-bit limbs, the lowest first, with zeros above its own bits.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Final

from brogue.conversions.llvm_to_spirv.arithmetic import BITWISE, narrow, widen
from brogue.conversions.llvm_to_spirv.rules import stem
from brogue.conversions.llvm_to_spirv.types import convert_type, is_wide, width
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.dialects.spirv.make import number
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, I1, I32, I64, NONE, IntegerType
from brogue.support.diagnostics import Error

Limbs = list[Value]

_EXTREMES: Final = {"umin": "ult", "umax": "ugt", "smin": "slt", "smax": "sgt"}


class _Arithmetic:
    """On as many limbs as `bits` need. Results may have anything above those bits."""

    def __init__(self, bits: int) -> None:
        self.count = -(-bits // 64)
        self.zero = make.constant(0, I64)

    def limbs(self, value: Value, type: Type, signed: bool) -> Limbs:
        """Extended to fill all the limbs."""
        if is_wide(type):
            *low, top = make.elements(value)
            if signed and (spare := -width(type) % 64):
                top = (top << spare) >> spare
            given = [*low, top]
        else:
            given = [make.resize(widen(value, width(type), signed), I64, signed)]
        return given + [self.sign(given) if signed else self.zero] * (self.count - len(given))

    def value(self, x: Limbs, type: Type) -> Value:
        if not is_wide(type):
            return narrow(x[0], type)
        *low, top = x[: -(-width(type) // 64)]
        top = top & ((1 << (width(type) % 64)) - 1) if width(type) % 64 else top
        return make.construct(convert_type(type), [*low, top])

    def sign(self, x: Limbs) -> Value:
        return x[-1] >> 63

    def select(self, condition: Value, yes: Limbs, no: Limbs) -> Limbs:
        return [make.select(condition, *pair) for pair in zip(yes, no, strict=True)]

    def add(self, x: Limbs, y: Limbs, carry: Value | None = None) -> Limbs:
        total = []
        for first, second in zip(x, y, strict=True):
            partial = first + second
            total.append(partial + (self.zero if carry is None else carry))
            wraps = spirv.ULessThan(partial, first) | spirv.ULessThan(total[-1], partial)
            carry = make.resize(wraps, I64)
        return total

    def sub(self, x: Limbs, y: Limbs) -> Limbs:
        return self.add(x, [spirv.Not(each).result for each in y], make.constant(1, I64))

    def negate_if(self, sign: Value, x: Limbs) -> Limbs:
        """`sign` is 0 or -1."""
        return self.sub([each ^ sign for each in x], [sign] * self.count)

    def mul(self, x: Limbs, y: Limbs) -> Limbs:
        rows = [
            [self.zero] * (at + high) + [make.same(name, factor, each) for each in y[: self.count - at - high]]
            for at, factor in enumerate(x)
            for high, name in enumerate(("IMul", "CL.u_mul_hi"))
        ]
        return reduce(self.add, rows)

    def divide(self, x: Limbs, y: Limbs) -> tuple[Limbs, Limbs]:
        """The quotient and the remainder, a bit at a time."""
        count = self.count
        loop, after = make.new_block(I32, *[I64] * 2 * count), make.new_block()
        spirv.Branch(loop, [make.constant(64 * count, I32), *x, *[self.zero] * count])
        make.continue_in(loop)
        steps, *both = loop.arguments
        both = self.shift(both, 1, self.zero)
        quotient, rest = both[:count], both[count:]
        fits = self.compare("uge", rest, y)
        quotient[0] = quotient[0] | make.resize(fits, I64)
        rest, steps = self.select(fits, self.sub(rest, y), rest), steps - 1
        spirv.BranchConditional(make.truth(steps), loop, after, [steps, *quotient, *rest])
        make.continue_in(after)
        return quotient, rest

    def shift(self, x: Limbs, left: int, fill: Value) -> Limbs:
        """To the right if `left` is negative, and then `fill` comes in at the top."""
        whole, part = divmod(-left, 64)

        def limb(at: int) -> Value:
            return self.zero if at < 0 else x[at] if at < len(x) else fill

        def joined(at: int) -> Value:
            above = limb(at + 1) << (64 - part)
            return spirv.ShiftRightLogical(limb(at), part) | above

        return [(joined if part else limb)(at + whole) for at in range(len(x))]

    def shift_by(self, x: Limbs, amount: Value, direction: int, fill: Value) -> Limbs:
        if (known := number(amount)) is not None:
            return self.shift(x, direction * known, fill)
        for bit in range((64 * self.count - 1).bit_length()):
            is_set = make.truth(amount & (1 << bit))
            x = self.select(is_set, self.shift(x, direction << bit, fill), x)
        return x

    def compare(self, predicate: str, x: Limbs, y: Limbs) -> Value:
        outcome = make.constant(predicate in ("eq", "ule", "uge", "sle", "sge"), I1)
        for at, pair in enumerate(zip(x, y, strict=True)):
            if predicate in ("eq", "ne"):
                unequal = make.constant(predicate == "ne", I1)
            else:
                kind = "S" if predicate[0] == "s" and at == self.count - 1 else "U"
                unequal = make.test(kind + ("LessThan" if predicate[1] == "l" else "GreaterThan"), *pair)
            outcome = make.select(spirv.IEqual(*pair).result, outcome, unequal)
        return outcome

    def leading_zeros(self, x: Limbs) -> Value:
        count = self.zero
        for limb in x:
            count = make.select(make.truth(limb), make.same("CL.clz", limb), count + 64)
        return count

    def to_float(self, x: Limbs, type: Type) -> Value:
        """Of an unsigned number. The bits below the top 64 only break ties, so that it is rounded once."""
        zeros = self.leading_zeros(x)
        *low, top = self.shift_by(x, zeros, 1, self.zero)
        sticky = make.resize(make.truth(reduce(or_, low)), I64)
        rounded = spirv.ConvertUToF(top | sticky, result_types=[F32 if type is F16 else type]).result
        scaled = make.same("CL.ldexp", rounded, make.constant(64 * len(low), I32) - make.resize(zeros, I32))
        return spirv.FConvert(scaled, result_types=[type]).result if type is F16 else scaled

    def from_float(self, value: Value) -> Limbs:
        rest, limbs = spirv.CLFabs(value).result, []
        for at in reversed(range(self.count)):
            part = make.same("CL.trunc", make.same("CL.ldexp", rest, make.constant(-64 * at, I32)))
            rest = rest - make.same("CL.ldexp", part, make.constant(64 * at, I32))
            limbs.append(spirv.ConvertFToU(part, result_types=[I64]).result)
        return self.negate_if(make.resize(spirv.FOrdLessThan(value, 0.0).result, I64, True), limbs[::-1])


def saturate(value: Value, type: Type, is_signed: bool) -> Value:
    """A float as the nearest integer of the type, or 0 for a NaN."""
    a, bits = _Arithmetic(width(type)), width(type) - is_signed

    def constant(number: int) -> Limbs:
        return [make.constant(number >> 64 * at, I64) for at in range(a.count)]

    # The bound may be too large for the float's type, so the value is scaled down instead.
    scaled = make.same("CL.ldexp", value, make.constant(-bits, I32))
    limbs = a.select(spirv.FOrdGreaterThanEqual(scaled, 1.0).result, constant((1 << bits) - 1), a.from_float(value))
    if is_signed:
        limbs = a.select(spirv.FOrdLessThanEqual(scaled, -1.0).result, constant(-1 << bits), limbs)
    is_zero = spirv.Unordered(value, value).result if is_signed else spirv.FUnordLessThan(value, 0.0).result
    return a.value(a.select(is_zero, constant(0), limbs), type)


def convert_wide(op: Operation, converted: Callable[[Value], Value]) -> Value:
    """An op that computes with such integers."""
    name, type = stem(op), op.result.type if op.results else NONE
    predicate = op.predicate if isinstance(op, llvm.ICmp) else _EXTREMES.get(name, "")
    signed = name in ("sext", "sdiv", "srem", "ashr", "sitofp", "abs") or predicate.startswith("s")
    a = _Arithmetic(max(width(each) for each in (*op.operand_types, *op.result_types) if is_wide(each)))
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
        return make.select(make.truth(sign), -magnitude, magnitude)
    if name in ("shl", "lshr", "ashr"):
        amount = make.elements(converted(op.operands[1]))[0]
        fill = a.sign(given[0]) if signed else a.zero
        return a.value(a.shift_by(given[0], amount, 1 if name == "shl" else -1, fill), type)
    return a.value(_compute(a, name, given), type)


def _compute(a: _Arithmetic, name: str, given: list[Limbs]) -> Limbs:
    if name in ("zext", "sext", "trunc"):
        return given[0]
    if name in BITWISE:
        return [BITWISE[name](*pair) for pair in zip(*given, strict=True)]
    if name in ("add", "sub", "mul"):
        computed: Limbs = getattr(a, name)(*given)
        return computed
    if name in ("udiv", "urem"):
        return a.divide(*given)[name == "urem"]
    if name in ("sdiv", "srem"):
        signs = [a.sign(each) for each in given]
        quotient, rest = a.divide(*map(a.negate_if, signs, given))
        return a.negate_if(signs[0], rest) if name == "srem" else a.negate_if(spirv.BitwiseXor(*signs).result, quotient)
    if name in _EXTREMES:
        return a.select(a.compare(_EXTREMES[name], *given), *given)
    if name == "abs":
        return a.negate_if(a.sign(given[0]), given[0])
    raise Error(f"SPIR-V has no '{name}' for integers of more than 64 bits")
