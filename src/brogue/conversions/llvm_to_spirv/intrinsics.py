"""LLVM's intrinsics on numbers."""

from __future__ import annotations

from functools import reduce
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.arithmetic import compare, integer_op, narrow, widen
from brogue.conversions.llvm_to_spirv.builder import Builder, V
from brogue.conversions.llvm_to_spirv.rules import rule, stem
from brogue.conversions.llvm_to_spirv.types import convert_type, lanes, scalar, shaped_like, width
from brogue.dialects import llvm
from brogue.ir.core import Operation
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
def _math(b: Builder, op: Any, *operands: V) -> V:
    return b.same(f"CL.{_MATH[stem(op)]}", *operands)


@rule("powi ldexp", "intr.")
def _with_exponent(b: Builder, op: Any, value: V, power: V) -> V:
    power = widen(b, power, width(op.operands[1].type), True)
    if width(power.type) > 32:  # larger exponents give the same, if they stay odd or even
        bounded = b.same("CL.s_clamp", power, -(1 << 31), (1 << 31) - 1)
        power = b.same("BitwiseOr", b.same("BitwiseAnd", bounded, -2), b.same("BitwiseAnd", power, 1))
    power = b.splat(b.resize(power, shaped_like(power.type, I32), True), lanes(value.type))
    return b.same("CL.pown" if stem(op) == "powi" else "CL.ldexp", value, power)


@rule("frexp sincos", "intr.")
def _two_results(b: Builder, op: Any, value: V) -> V:
    type: Any = convert_type(op.result.type)
    is_frexp = stem(op) == "frexp"
    second = b.variable(shaped_like(value.type, I32) if is_frexp else value.type)
    first = b.same(f"CL.{stem(op)}", value, second)
    return b.construct(type, [first, b.resize(b.load(second, second.type.pointee), type.body[1], True)])


@rule("lround llround lrint llrint", "intr.")
def _round_to_integer(b: Builder, op: Any, value: V) -> V:
    rounded = b.same(f"CL.{stem(op).lstrip('l')}", value)
    return narrow(b, b.op("ConvertFToS", convert_type(op.result.type), rounded), op.result.type)


def _bits(b: Builder, value: V) -> V:
    return b.bitcast(value, shaped_like(value.type, IntegerType(width(value.type))))


def _ieee_extreme(b: Builder, name: str, x: V, y: V) -> V:
    """A NaN wins, and -0 is less than +0."""
    tie = b.bitcast(b.same("BitwiseAnd" if name == "maximum" else "BitwiseOr", _bits(b, x), _bits(b, y)), x.type)
    chosen = b.select(b.test("FOrdEqual", x, y), tie, b.same(f"CL.f{name[:3]}", x, y))
    return b.select(b.test("Unordered", x, y), b.same("FAdd", x, y), chosen)


@rule("maximum minimum", "intr.")
def _float_extreme(b: Builder, op: Any, x: V, y: V) -> V:
    return _ieee_extreme(b, stem(op), x, y)


@rule("intr.is.fpclass")
def _classify(b: Builder, op: Any, value: V) -> V:
    size, bits = width(value.type), _bits(b, value)
    normal = 1 << {16: 10, 32: 23, 64: 52}[size]
    sign = 1 << (size - 1)
    infinity = sign - normal
    magnitude = b.same("BitwiseAnd", bits, sign - 1)
    finite = [(0, 1), (1, normal), (normal, infinity), (infinity, infinity + 1)]
    classes = [(magnitude, infinity + 1, infinity + normal // 2), (magnitude, infinity + normal // 2, sign)]
    classes += [(bits, sign + low, sign + high) for low, high in reversed(finite)]
    classes += [(bits, low, high) for low, high in finite]
    found = b.constant(0, shaped_like(value.type, I1))
    for index, (tested, low, high) in enumerate(classes):
        if op.properties["bit"].value >> index & 1:
            found = b.same("LogicalOr", found, b.test("ULessThan", b.same("ISub", tested, low), high - low))
    return found


def _extreme(b: Builder, name: str, type: Type, x: V, y: V) -> V:
    x, y = (widen(b, each, width(type), name[0] == "s") for each in (x, y))
    return narrow(b, b.same(f"CL.{name[0]}_{name[1:]}", x, y), type)


@rule("smax smin umax umin", "intr.")
def _integer_extreme(b: Builder, op: Any, x: V, y: V) -> V:
    return _extreme(b, stem(op), op.result.type, x, y)


@rule("intr.abs")
def _absolute(b: Builder, op: Any, value: V) -> V:
    return narrow(b, b.same("CL.s_abs", widen(b, value, width(op.result.type), True)), op.result.type)


def _at_top(b: Builder, bits: int, *values: V) -> tuple[list[V], int]:
    """Integers moved to the top of their type, where they overflow as it does, and by how much."""
    wide = [widen(b, each, bits, False) for each in values]
    spare = width(wide[0].type) - bits
    return [b.same("ShiftLeftLogical", each, spare) if spare else each for each in wide], spare


def _from_top(b: Builder, value: V, spare: int, type: Type) -> V:
    return b.resize(b.same("ShiftRightLogical", value, spare) if spare else value, convert_type(type))


@rule("sadd.sat uadd.sat ssub.sat usub.sat", "intr.")
def _saturating(b: Builder, op: Any, x: V, y: V) -> V:
    name = stem(op)
    operands, spare = _at_top(b, width(op.result.type), x, y)
    return _from_top(b, b.same(f"CL.{name[0]}_{name[1:4]}_sat", *operands), spare, op.result.type)


@rule("sshl.sat ushl.sat", "intr.")
def _saturating_shift(b: Builder, op: Any, value: V, amount: V) -> V:
    (value,), spare = _at_top(b, width(op.result.type), value)
    amount, limit = b.resize(amount, value.type), b.constant(-1, value.type)
    moved = b.same("ShiftLeftLogical", value, amount)
    back = "ShiftRightArithmetic" if stem(op)[0] == "s" else "ShiftRightLogical"
    if stem(op)[0] == "s":
        top = width(value.type) - 1
        limit = b.same("BitwiseXor", b.same(back, value, top), (1 << top) - 1)
    fits = b.test("IEqual", b.same(back, moved, amount), value)
    return _from_top(b, b.select(fits, moved, limit), spare, op.result.type)


@rule(" ".join(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")), "intr.")
def _with_overflow(b: Builder, op: Any, x: V, y: V) -> V:
    sign, name, type = stem(op)[0], stem(op)[1:4], op.operands[0].type
    (first, second), spare = _at_top(b, width(type), x, y)
    if name == "mul":
        second = widen(b, y, width(type), sign == "s")
        value = b.same("IMul", first, second)
        fill: V | int = b.same("ShiftRightArithmetic", value, width(value.type) - 1) if sign == "s" else 0
        overflow = b.test("INotEqual", b.same(f"CL.{sign}_mul_hi", first, second), fill)
    else:
        value = b.same("IAdd" if name == "add" else "ISub", first, second)
        overflow = b.test("INotEqual", b.same(f"CL.{sign}_{name}_sat", first, second), value)
    return b.construct(convert_type(op.result.type), [_from_top(b, value, spare, type), overflow])


@rule("ctpop ctlz cttz", "intr.")
def _count_bits(b: Builder, op: Any, value: V) -> V:
    bits, name = width(op.result.type), stem(op)
    value = widen(b, value, bits, False)
    spare = width(value.type) - bits
    if name == "cttz" and spare:
        value = b.same("BitwiseOr", value, 1 << bits)
    count = b.same({"ctpop": "CL.popcount", "ctlz": "CL.clz", "cttz": "CL.ctz"}[name], value)
    return narrow(b, b.same("ISub", count, spare) if name == "ctlz" and spare else count, op.result.type)


@rule("bswap bitreverse", "intr.")
def _reverse(b: Builder, op: Any, value: V) -> V:
    """By swapping ever larger neighbours: `OpBitReverse` needs an extension that few devices have."""
    bits = width(op.result.type)
    value = widen(b, value, bits, False)
    size, step = width(value.type), 8 if stem(op) == "bswap" else 1
    while step < size:
        mask = ((1 << size) - 1) // ((1 << step) + 1)
        low = b.same("ShiftLeftLogical", b.same("BitwiseAnd", value, mask), step)
        value = b.same("BitwiseOr", low, b.same("BitwiseAnd", b.same("ShiftRightLogical", value, step), mask))
        step *= 2
    return _from_top(b, value, size - bits, op.result.type)


@rule("fshl fshr", "intr.")
def _funnel_shift(b: Builder, op: Any, high: V, low: V, amount: V) -> V:
    bits = width(op.result.type)
    high, low, amount = (widen(b, each, bits, False) for each in (high, low, amount))
    amount = b.same("UMod", amount, bits)
    rest = b.same("ISub", b.constant(bits - 1, amount.type), amount)
    # The other half moves in two steps, since a shift by the whole width is undefined.
    if stem(op) == "fshl":
        low, up, down = b.same("ShiftRightLogical", low, 1), amount, rest
    else:
        high, up, down = b.same("ShiftLeftLogical", high, 1), rest, amount
    joined = b.same("BitwiseOr", b.same("ShiftLeftLogical", high, up), b.same("ShiftRightLogical", low, down))
    return narrow(b, joined, op.result.type)


@rule("scmp ucmp", "intr.")
def _three_way(b: Builder, op: Any, x: V, y: V) -> V:
    type, bits = convert_type(op.result.type), width(op.operands[0].type)
    above, below = (b.resize(compare(b, stem(op)[0] + side, bits, x, y), type) for side in ("gt", "lt"))
    return narrow(b, b.same("ISub", above, below), op.result.type)


@rule("add mul and or xor smax smin umax umin fadd fmul fmax fmin fmaximum fminimum", "intr.vector.reduce.")
def _reduce(b: Builder, op: Any, *operands: V) -> V:
    name, type = op.name.rpartition(".")[2], scalar(op.result.type)

    def combine(x: V, y: V) -> V:
        if name.endswith("imum"):
            return _ieee_extreme(b, name[1:], x, y)
        if name[0] == "f":
            return b.same({"fadd": "FAdd", "fmul": "FMul"}.get(name, f"CL.{name}"), x, y)
        return _extreme(b, name, type, x, y) if name[0] in "su" else integer_op(b, name, type, x, y)

    return reduce(combine, [element for each in operands for element in b.elements(each)])


@rule("expect expect.with.probability ssa.copy annotation ptr.annotation", "intr.")
@rule("launder.invariant.group strip.invariant.group", "intr.")
def _first_operand(b: Builder, op: Any, value: V, *rest: V) -> V:
    return value


@rule("trap debugtrap ubsantrap", "intr.")
def _trap(b: Builder, op: Any) -> None:
    if stem(op) == "debugtrap":
        op.warn("SPIR-V has no trap, so this one is dropped")
        return
    raise Error("SPIR-V for OpenCL has no trap; return from the kernel, and tell of the fault in a buffer")


@rule("invariant.start is.constant", "intr.")
def _nothing_known(b: Builder, op: Any, *operands: V) -> V:
    return b.null(convert_type(op.result.type))
