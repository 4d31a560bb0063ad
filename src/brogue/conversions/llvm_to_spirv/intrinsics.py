"""LLVM's intrinsics on numbers."""

from __future__ import annotations

from functools import reduce
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.arithmetic import compare, integer_op, narrow, widen
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.rules import integer_property, rule, stem
from brogue.conversions.llvm_to_spirv.types import convert_type, lanes, scalar, shaped_like, width
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, IntegerType
from brogue.support.diagnostics import Error

_HINTS: Final = frozenset(
    f"llvm.intr.{name}"
    for name in "lifetime.start lifetime.end assume invariant.end prefetch var.annotation dbg.value dbg.declare"
    " dbg.label experimental.noalias.scope.decl".split()
)
_CALLED_HINTS: Final = tuple(
    f"llvm.{name}"
    for name in "instrprof. donothing sideeffect pcmarker codeview.annotation fake.use pseudoprobe dbg.".split()
)

_UNCHANGED: Final = (
    "exp exp2 exp10 log log2 log10 sqrt sin cos tan asin acos atan sinh cosh tanh fabs ceil floor round trunc rint"
    " copysign pow atan2 fma"
)
_MATH: Final = {name: name for name in _UNCHANGED.split()} | {
    "roundeven": "rint",
    "nearbyint": "rint",
    "maxnum": "fmax",
    "minnum": "fmin",
    "fmuladd": "fma",
}


def is_dropped(op: Operation) -> bool:
    """Hints, and counters for profiling."""
    if isinstance(op, llvm.CallIntrinsic):
        return not op.results and op.intrin.startswith(_CALLED_HINTS)
    return op.name in _HINTS


@rule(" ".join(_MATH), "intr.")
def _math(op: Operation, lowering: OpenCLLowering, *operands: Value) -> Value:
    return make.same(f"CL.{_MATH[stem(op)]}", *operands)


@rule("powi ldexp", "intr.")
def _with_exponent(op: Operation, lowering: OpenCLLowering, value: Value, power: Value) -> Value:
    power = widen(power, width(op.operands[1].type), True)
    if width(power.type) > 32:  # larger exponents give the same, if they stay odd or even
        bounded = make.same("CL.s_clamp", power, -(1 << 31), (1 << 31) - 1)
        power = (bounded & -2) | (power & 1)
    power = make.splat(make.resize(power, shaped_like(power.type, I32), True), lanes(value.type))
    return make.same("CL.pown" if stem(op) == "powi" else "CL.ldexp", value, power)


@rule("frexp sincos", "intr.")
def _two_results(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    type: Any = convert_type(op.result.type)
    is_frexp = stem(op) == "frexp"
    second = make.variable(shaped_like(value.type, I32) if is_frexp else value.type)
    first = make.same(f"CL.{stem(op)}", value, second)
    return make.construct(type, [first, make.resize(make.load(second, second.type.pointee), type.body[1], True)])


@rule("lround llround lrint llrint", "intr.")
def _round_to_integer(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    rounded = make.same(f"CL.{stem(op).lstrip('l')}", value)
    return narrow(spirv.ConvertFToS(rounded, result_types=[convert_type(op.result.type)]).result, op.result.type)


def _bits(value: Value) -> Value:
    return make.bitcast(value, shaped_like(value.type, IntegerType(width(value.type))))


def _ieee_extreme(name: str, x: Value, y: Value) -> Value:
    """A NaN wins, and -0 is less than +0."""
    tie = make.bitcast(make.same("BitwiseAnd" if name == "maximum" else "BitwiseOr", _bits(x), _bits(y)), x.type)
    chosen = make.select(spirv.FOrdEqual(x, y).result, tie, make.same(f"CL.f{name[:3]}", x, y))
    return make.select(spirv.Unordered(x, y).result, x + y, chosen)


@rule("maximum minimum", "intr.")
def _float_extreme(op: Operation, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    return _ieee_extreme(stem(op), x, y)


@rule("intr.is.fpclass")
def _classify(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    size, bits = width(value.type), _bits(value)
    normal = 1 << {16: 10, 32: 23, 64: 52}[size]
    sign = 1 << (size - 1)
    infinity = sign - normal
    magnitude = bits & (sign - 1)
    finite = [(0, 1), (1, normal), (normal, infinity), (infinity, infinity + 1)]
    classes = [(magnitude, infinity + 1, infinity + normal // 2), (magnitude, infinity + normal // 2, sign)]
    classes += [(bits, sign + low, sign + high) for low, high in reversed(finite)]
    classes += [(bits, low, high) for low, high in finite]
    wanted = integer_property(op, "bit")
    found = make.constant(0, shaped_like(value.type, I1))
    for index, (tested, low, high) in enumerate(classes):
        if (wanted >> index) & 1:
            found = found | spirv.ULessThan(tested - low, high - low)
    return found


def _extreme(name: str, type: Type, x: Value, y: Value) -> Value:
    x, y = (widen(each, width(type), name[0] == "s") for each in (x, y))
    return narrow(make.same(f"CL.{name[0]}_{name[1:]}", x, y), type)


@rule("smax smin umax umin", "intr.")
def _integer_extreme(op: Operation, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    return _extreme(stem(op), op.result.type, x, y)


@rule("intr.abs")
def _absolute(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    return narrow(spirv.CLSAbs(widen(value, width(op.result.type), True)).result, op.result.type)


def _at_top(bits: int, *values: Value) -> tuple[list[Value], int]:
    """Integers moved to the top of their type, where they overflow as it does, and by how much."""
    wide = [widen(each, bits, False) for each in values]
    spare = width(wide[0].type) - bits
    return [each << spare if spare else each for each in wide], spare


def _from_top(value: Value, spare: int, type: Type) -> Value:
    return make.resize(spirv.ShiftRightLogical(value, spare).result if spare else value, convert_type(type))


@rule("sadd.sat uadd.sat ssub.sat usub.sat", "intr.")
def _saturating(op: Operation, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    name = stem(op)
    operands, spare = _at_top(width(op.result.type), x, y)
    return _from_top(make.same(f"CL.{name[0]}_{name[1:4]}_sat", *operands), spare, op.result.type)


@rule("sshl.sat ushl.sat", "intr.")
def _saturating_shift(op: Operation, lowering: OpenCLLowering, value: Value, amount: Value) -> Value:
    (value,), spare = _at_top(width(op.result.type), value)
    amount, limit = make.resize(amount, value.type), make.constant(-1, value.type)
    moved = value << amount
    back = "ShiftRightArithmetic" if stem(op)[0] == "s" else "ShiftRightLogical"
    if stem(op)[0] == "s":
        top = width(value.type) - 1
        limit = make.same(back, value, top) ^ ((1 << top) - 1)
    fits = spirv.IEqual(make.same(back, moved, amount), value).result
    return _from_top(make.select(fits, moved, limit), spare, op.result.type)


@rule(" ".join(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")), "intr.")
def _with_overflow(op: Operation, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    sign, name, type = stem(op)[0], stem(op)[1:4], op.operands[0].type
    (first, second), spare = _at_top(width(type), x, y)
    if name == "mul":
        second = widen(y, width(type), sign == "s")
        value = first * second
        fill: Value | int = value >> (width(value.type) - 1) if sign == "s" else 0
        overflow = spirv.INotEqual(make.same(f"CL.{sign}_mul_hi", first, second), fill).result
    else:
        value = make.same("IAdd" if name == "add" else "ISub", first, second)
        overflow = spirv.INotEqual(make.same(f"CL.{sign}_{name}_sat", first, second), value).result
    return make.construct(convert_type(op.result.type), [_from_top(value, spare, type), overflow])


@rule("ctpop ctlz cttz", "intr.")
def _count_bits(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    bits, name = width(op.result.type), stem(op)
    value = widen(value, bits, False)
    spare = width(value.type) - bits
    if name == "cttz" and spare:
        value = value | (1 << bits)
    count = make.same({"ctpop": "CL.popcount", "ctlz": "CL.clz", "cttz": "CL.ctz"}[name], value)
    return narrow(count - spare if name == "ctlz" and spare else count, op.result.type)


@rule("bswap bitreverse", "intr.")
def _reverse(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    """By swapping ever larger neighbours: `OpBitReverse` needs an extension that few devices have."""
    bits = width(op.result.type)
    value = widen(value, bits, False)
    size, step = width(value.type), 8 if stem(op) == "bswap" else 1
    while step < size:
        mask = ((1 << size) - 1) // ((1 << step) + 1)
        low = (value & mask) << step
        value = low | (spirv.ShiftRightLogical(value, step) & mask)
        step *= 2
    return _from_top(value, size - bits, op.result.type)


@rule("fshl fshr", "intr.")
def _funnel_shift(op: Operation, lowering: OpenCLLowering, high: Value, low: Value, amount: Value) -> Value:
    bits = width(op.result.type)
    high, low, amount = (widen(each, bits, False) for each in (high, low, amount))
    amount = spirv.UMod(amount, bits).result
    rest = make.constant(bits - 1, amount.type) - amount
    # The other half moves in two steps, since a shift by the whole width is undefined.
    if stem(op) == "fshl":
        low, up, down = spirv.ShiftRightLogical(low, 1).result, amount, rest
    else:
        high, up, down = high << 1, rest, amount
    joined = (high << up) | spirv.ShiftRightLogical(low, down)
    return narrow(joined, op.result.type)


@rule("scmp ucmp", "intr.")
def _three_way(op: Operation, lowering: OpenCLLowering, x: Value, y: Value) -> Value:
    type, bits = convert_type(op.result.type), width(op.operands[0].type)
    above, below = (make.resize(compare(stem(op)[0] + side, bits, x, y), type) for side in ("gt", "lt"))
    return narrow(above - below, op.result.type)


@rule("add mul and or xor smax smin umax umin fadd fmul fmax fmin fmaximum fminimum", "intr.vector.reduce.")
def _reduce(op: Operation, lowering: OpenCLLowering, *operands: Value) -> Value:
    name, type = op.name.rpartition(".")[2], scalar(op.result.type)

    def combine(x: Value, y: Value) -> Value:
        if name.endswith("imum"):
            return _ieee_extreme(name[1:], x, y)
        if name[0] == "f":
            return make.same({"fadd": "FAdd", "fmul": "FMul"}.get(name, f"CL.{name}"), x, y)
        return _extreme(name, type, x, y) if name[0] in "su" else integer_op(name, type, x, y)

    return reduce(combine, [element for each in operands for element in make.elements(each)])


@rule("expect expect.with.probability ssa.copy annotation ptr.annotation", "intr.")
@rule("launder.invariant.group strip.invariant.group", "intr.")
def _first_operand(op: Operation, lowering: OpenCLLowering, value: Value, *rest: Value) -> Value:
    return value


@rule("trap debugtrap ubsantrap", "intr.")
def _trap(op: Operation, lowering: OpenCLLowering) -> None:
    if stem(op) == "debugtrap":
        op.warn("SPIR-V has no trap, so this one is dropped")
        return
    raise Error("SPIR-V for OpenCL has no trap; return from the kernel, and tell of the fault in a buffer")


@rule("invariant.start is.constant", "intr.")
def _nothing_known(op: Operation, lowering: OpenCLLowering, *operands: Value) -> Value:
    return make.null(convert_type(op.result.type))
